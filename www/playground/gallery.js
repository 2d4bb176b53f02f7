// The built-in scenes in groups, and the moment at which the build takes the picture of each.

/**
 * @typedef {object} GalleryEntry
 * @property {string} name
 * @property {number} seconds How long a reader would have watched the scene by then.
 * @property {number} [zoom] A picture is small, so some scenes are seen from closer than they open.
 */

/** @type {{ title: string, scenes: GalleryEntry[] }[]} */
export const GALLERY = [
  {
    title: "The three demos",
    scenes: [
      { name: "three-flocks", seconds: 41, zoom: 1.15 },
      { name: "flock-steps", seconds: 0.7, zoom: 1.3 },
      { name: "deer", seconds: 10, zoom: 1.5 },
      { name: "swarm", seconds: 10, zoom: 1.6 },
      { name: "menagerie", seconds: 10 },
      { name: "meadow", seconds: 0 },
    ],
  },
  {
    title: "Flocking",
    scenes: [
      { name: "murmuration", seconds: 13 },
      { name: "predator", seconds: 10 },
      { name: "couzin", seconds: 30 },
      { name: "vicsek", seconds: 0.15 },
      { name: "leaders", seconds: 10 },
      { name: "swarmalators", seconds: 20 },
    ],
  },
  {
    title: "Three dimensions",
    scenes: [
      { name: "starlings", seconds: 26 },
      { name: "three-flocks-3d", seconds: 60 },
      { name: "couzin-3d", seconds: 30, zoom: 1.2 },
    ],
  },
  {
    title: "Crowds",
    scenes: [
      { name: "door", seconds: 10 },
      { name: "lanes", seconds: 40 },
    ],
  },
  {
    title: "Living things",
    scenes: [
      { name: "epidemic", seconds: 12 },
      { name: "ecosystem", seconds: 10 },
      { name: "ants", seconds: 12 },
      { name: "fireflies", seconds: 10 },
    ],
  },
];

/**
 * The name of a picture's file in the site's `gallery` folder.
 * @param {string} scene
 * @param {"light" | "dark"} theme
 */
export function pictureName(scene, theme) {
  return `${scene}-${theme}.webp`;
}
