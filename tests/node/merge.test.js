// How a draft of the Scene tab is joined with what has happened to the world meanwhile.
import assert from "node:assert/strict";
import { test } from "node:test";
import { merge } from "../../www/playground/code/merge.js";

const disc = (x, radius = 1) => ({ shape: "circle", at: [x, 0], radius });
const box = { shape: "box", at: [0, 0], size: [1, 1] };
const rule = (type, weight = 1, others = {}) => ({ type, weight, ...others });

test("an edited obstacle joins those that were drawn and deleted meanwhile", () => {
  assert.deepEqual(merge([disc(0), box], [disc(0, 5), box], [disc(0), disc(7), disc(8)]), [
    disc(0, 5),
    disc(7),
    disc(8),
  ]);
});

test("an edited rule is followed through moves, removals and tuning", () => {
  const base = [rule("cohesion"), rule("alignment"), rule("avoidance")];
  const mine = [rule("cohesion", 1, { smoothTime: 9 }), rule("alignment"), rule("avoidance"), rule("wander")];
  assert.deepEqual(merge(base, mine, [rule("avoidance"), rule("cohesion", 7)]), [
    rule("avoidance"),
    rule("cohesion", 7, { smoothTime: 9 }),
    rule("wander"),
  ]);
});

test("my order and my deletions hold, and what they added comes last", () => {
  const base = [rule("a"), rule("b"), rule("c")];
  assert.deepEqual(merge(base, [rule("c"), rule("a")], [rule("a", 2), rule("b", 3), rule("c"), rule("d")]), [
    rule("c"),
    rule("a", 2),
    rule("d"),
  ]);
  assert.deepEqual(merge(base, [rule("a"), rule("b")], [rule("c"), rule("b"), rule("a")]), [rule("b"), rule("a")]);
});

test("what I edited is kept even if they deleted it", () => {
  assert.deepEqual(merge([disc(0), box], [disc(0, 5), box], [box]), [box, disc(0, 5)]);
});

test("a renamed slider takes the pointer that it was given meanwhile", () => {
  const slider = (label, pointer) => ({ label, pointer });
  assert.deepEqual(merge([slider("A", "/0")], [slider("B", "/0")], [slider("A", "/1")]), [slider("B", "/1")]);
});

test("members are joined by name, whatever the name, and a point is never half mine", () => {
  const base = { at: [1, 2], constructor: 1, gone: 1 };
  assert.deepEqual(merge(base, { at: [5, 2], constructor: 1 }, { at: [1, 6], gone: 1, toString: 2 }), {
    at: [5, 2],
    toString: 2,
  });
});
