// What a step can have besides its label, `when` and `rate`: a claim, and each of its effects.

/** @import { World } from "../../api/index.js" */

/** @typedef {Record<string, any>} Step A step as the scene has it. */

/**
 * Whose steps they are.
 * @typedef {{ kind: "agent" | "patch" | "world", pointer: string }} Owner
 */

/**
 * A part is a choice if it has `choices`, a plain fact if its first value is `true`, and otherwise a formula.
 * @typedef {object} Part
 * @property {string[]} path Its keys within the step.
 * @property {string} label
 * @property {string | number | true} firstValue What it is when it is added. A formula's changes nothing yet.
 * @property {string[]} [choices]
 */

/**
 * @param {Step} step
 * @param {string[]} path
 * @returns {any}
 */
export function valueAt(step, path) {
  return path.reduce((object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined), step);
}

/**
 * A copy of a step without one part, and without any object that held only that.
 * @param {Step} step
 * @param {string[]} path
 * @returns {Step}
 */
export function withoutPart(step, [key, ...rest]) {
  const { [key]: part, ...others } = step;
  // The other settings of a spawn mean nothing without its prefab.
  if (rest.length === 0 || (key === "spawn" && rest[0] === "prefab")) return others;
  const inner = withoutPart(part, rest);
  return Object.keys(inner).length > 0 ? { ...step, [key]: inner } : others;
}

/**
 * Returns a function that lists every part that one of an owner's steps has or could be given,
 * in the order in which they are shown.
 * @param {World} world
 * @param {Owner} owner
 * @returns {(step: Step) => Part[]}
 */
export function partsFor(world, { kind, pointer }) {
  const prefabs = world.get("/prefabs");
  const own = kind === "agent" ? world.get(pointer) : {};
  const patches = world.get("/patches");
  const patchVars = Object.keys(patches?.vars ?? {}).map((name) => `patch.${name}`);
  const worldVars = Object.keys(world.get("/vars")).map((name) => `world.${name}`);
  const agentVars = [...Object.values(prefabs).flatMap((prefab) => Object.keys(prefab.vars ?? {})), "position"];
  const settable = { agent: [...Object.keys(own.vars ?? {}), "position"], patch: patchVars, world: worldVars }[kind];
  const addable = { agent: [...patchVars, ...worldVars], patch: worldVars, world: [] }[kind];
  const agentSenses = Object.keys(own.senses ?? {}).filter((name) => !own.senses[name].layer);
  const claimable = patches ? [...agentSenses, "patch"] : agentSenses;
  const prefabNames = [...new Set([...Object.keys(prefabs), ...world.names().prefabs])];

  return (step) => {
    /** @type {Part[]} */
    const parts = [];
    /** @type {(path: string[], label: string, firstValue: Part["firstValue"]) => void} */
    const offer = (path, label, firstValue) => void parts.push({ path, label, firstValue });
    /** @type {(path: string[], label: string, choices: string[]) => void} */
    const offerChoice = (path, label, choices) => void parts.push({ path, label, firstValue: choices[0], choices });
    /**
     * The names that the step has in one of its tables, and then the given ones.
     * @type {(path: string[], names: string[]) => Set<string>}
     */
    const namesIn = (path, names) => new Set([...Object.keys(valueAt(step, path) ?? {}), ...names]);

    if (step.claim || (kind === "agent" && claimable.length > 0)) offerChoice(["claim"], "Claim", claimable);
    for (const name of namesIn(["set"], settable)) offer(["set", name], `Set ${name}`, name);
    for (const name of namesIn(["add"], addable)) offer(["add", name], `Add to ${name}`, 0);
    if (kind === "agent") offerChoice(["become"], "Become", prefabNames);
    offerChoice(["spawn", "prefab"], "Spawn", prefabNames);
    if (step.spawn) {
      offer(["spawn", "count"], "Spawn count", 1);
      offer(["spawn", "at"], "Spawn at", kind === "world" ? "[0, 0]" : "position");
      offer(["spawn", "heading"], "Spawn heading", 0);
      if (world.dimensions === 3) offer(["spawn", "pitch"], "Spawn pitch", 0);
      const childVars = Object.keys(prefabs[step.spawn.prefab]?.vars ?? {});
      for (const name of namesIn(["spawn", "vars"], childVars)) offer(["spawn", "vars", name], `Child's ${name}`, 0);
    }
    if (kind === "agent") offer(["die"], "Die", true);
    if (agentSenses.includes(step.claim)) {
      for (const name of namesIn(["other", "set"], agentVars)) {
        offer(["other", "set", name], `Set other.${name}`, `other.${name}`);
      }
      offerChoice(["other", "become"], "Other becomes", prefabNames);
      offer(["other", "die"], "Other dies", true);
    }
    return parts;
  };
}
