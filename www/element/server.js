// What `flockwork/element` is where there is no DOM, as in server-side rendering. The tag is
// rendered as it stands, and the browser's bundle brings it to life.

export class FlockWork {}
