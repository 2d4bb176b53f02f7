// Generates the type `SceneDefinition` from the scene schema, so that the two cannot drift apart.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "json-schema-to-typescript";
import { root } from "./process.js";

const TYPE_NAME = "SceneDefinition";
const SCHEMA_PATH = "scenes/scene.schema.json";
/** Git ignores this file. */
const TYPE_PATH = "www/api/scene-definition.ts";

/** A schema with no keywords but these allows any value. */
const ANNOTATIONS = ["description", "default"];

/**
 * Prepares one part of the schema for the generator. It is a reviver for `JSON.parse`.
 * @param {string} _key
 * @param {any} part
 */
function prepare(_key, part) {
  if (typeof part?.description !== "string") return part;
  const { default: defaultValue, ...prepared } = part;
  // The generator would narrow a type to that of its default, and a weight could then be no formula.
  if (defaultValue != null) prepared.description += `\n@default ${JSON.stringify(defaultValue)}`;
  // It would also take a setting that may have any value for an object.
  if (Object.keys(part).every((keyword) => ANNOTATIONS.includes(keyword))) prepared.tsType = "unknown";
  return prepared;
}

export async function writeSceneType() {
  const schema = JSON.parse(readFileSync(join(root, SCHEMA_PATH), "utf8"), prepare);
  const bannerComment = `// The build generates this file from ${SCHEMA_PATH}.`;
  const source = await compile({ ...schema, title: TYPE_NAME }, TYPE_NAME, { bannerComment });
  writeFileSync(join(root, TYPE_PATH), source);
}
