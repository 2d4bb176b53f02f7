// The benchmark takes minutes, so no test runs it. This checks the one seam that its types do not cover.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as page from "../../bench/page.js";
import { read } from "../support.js";

test("the benchmark's page exports just the functions that its runner calls by name", () => {
  const called = [...read("bench/run.js").matchAll(/\bbench\.(\w+)\(/g)].map(([, name]) => name);
  assert.deepEqual(Object.keys(page).sort(), called.sort());
});
