import { readFileSync } from "node:fs";

export const read = (path, encoding = "utf8") => readFileSync(new URL(`../${path}`, import.meta.url), encoding);

export const golden = JSON.parse(read("tests/fixtures/golden.json"));

/** The code blocks of a Markdown file. */
export const blocksOf = (path) =>
  [...read(path).matchAll(/^```(\w*) ?(.*)\n([\s\S]*?)^```/gm)].map(([, language, title, code]) => ({
    language,
    title,
    code,
  }));

/** A seeded way to pick from a list. */
export function picker(seed) {
  let state = seed;
  return (list) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return list[Math.floor((state / 2 ** 32) * list.length)];
  };
}
