// Reads what the page's address asks for: a shared run, a file that was opened, or a built-in scene.
import { scenes } from "../api/index.js";

const DEFAULT_SCENE = "three-flocks";

/**
 * Whether the fragment of an address holds a shared run.
 * @param {string} hash
 */
export function hasSharedRun(hash) {
  return hash.includes("run=");
}

/**
 * A scene is named as `#scene=deer&seed=1`, or in the same way in the query, or just as `#deer`.
 * @param {{ hash: string, search: string }} address
 * @returns {{ link: string } | { file: string } | { scene: string, seed: string | null }}
 */
export function readAddress({ hash, search }) {
  if (hasSharedRun(hash)) return { link: hash };
  const parameters = new URLSearchParams(hash.slice(1) || search);
  const file = parameters.get("file");
  if (file !== null) return { file };
  const [firstKey] = parameters.keys();
  const scene = parameters.get("scene") ?? (scenes.includes(firstKey) ? firstKey : DEFAULT_SCENE);
  return { scene, seed: parameters.get("seed") };
}
