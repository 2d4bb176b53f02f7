// What `flockwork/element` is where there is no DOM, as in server-side rendering. The tags are
// rendered as they stand, and the browser's bundle brings them to life.

export class FlockWork {}
export class FlockSlider {}
export class FlockPlot {}
