// What a hint calls the agents of a figure. It goes by how they are drawn, since a bird's body may look like an ant.

/** @import { Look } from "../api/types.js" */

/** @type {Record<string, string>} */
const NOUNS_BY_SILHOUETTE = {
  swallow: "a bird",
  gull: "a bird",
  dart: "a bird",
  hawk: "a bird",
  dot: "a dot",
  arrow: "an arrow",
  person: "a person",
  ant: "an ant",
  fish: "a fish",
  sheep: "a sheep",
  wolf: "a wolf",
  deer: "a deer",
  bug: "a bug",
};
const NOUNS_BY_BODY = { bird: "a bird", walker: "a deer", bug: "a bug" };

/**
 * The words that follow "Click".
 * @param {Look[]} looks
 */
export function agentNoun(looks) {
  const nouns = looks.map(({ body, silhouette }) =>
    silhouette ? NOUNS_BY_SILHOUETTE[silhouette] : NOUNS_BY_BODY[body],
  );
  return (new Set(nouns).size === 1 && nouns[0]) || "an agent";
}
