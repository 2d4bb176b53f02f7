// Colour is never the only thing that tells two groups of a legend apart.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { scenes } from "flockwork";
import { builtInScene, figureScene, openScene } from "./captions-support.js";

/** Two agents of one silhouette are clearly of different sizes if one is this much wider: 1.7 times the area. */
const CLEARLY_WIDER = 1.3;

const DEFAULT_SILHOUETTES = { bird: "swallow", walker: "deer", bug: "bug" };

/** The scenes whose groups look alike but for colour, each with what tells them apart. */
const OTHER_CUES = {
  lanes: "The two crowds face and walk opposite ways, and their trails show it.",
  deer:
    "The tests repaint the deer, so no look belongs to a label. " +
    "The legend's buttons put rings round a group, as tests/browser/overlays.test.js checks.",
};

const figureNames = readdirSync(new URL("../../scenes/figures", import.meta.url)).map((file) =>
  basename(file, ".json"),
);
const sceneFiles = [
  ...scenes.map((name) => ({ name, scene: builtInScene(name) })),
  ...figureNames.map((name) => ({ name: `the figure ${name}`, scene: figureScene(name) })),
];

/** The silhouettes and radii that each group of the legend has, among the agents and the scene's own prefabs. */
function shapesOfGroups(world, scene) {
  const prefabs = Object.keys(scene.prefabs ?? {}).map((name) => world.get(`/prefabs/${name}`));
  const prefabLooks = prefabs.map((prefab) => ({ ...prefab, body: prefab.body.type, radius: prefab.body.radius }));
  return scene.legend.map(({ group }) => {
    const isMember = ({ groups }) => groups.includes(group);
    const living = world.looks().filter(isMember);
    const looks = living.length > 0 ? living : prefabLooks.filter(isMember);
    assert.ok(looks.length > 0, `Nothing has the label "${group}".`);
    const shapes = looks.map(({ silhouette, body, radius }) => ({
      silhouette: silhouette ?? DEFAULT_SILHOUETTES[body],
      radius,
    }));
    return { group, shapes };
  });
}

function looksAlike(one, other) {
  const ratio = Math.max(one.radius, other.radius) / Math.min(one.radius, other.radius);
  return one.silhouette === other.silhouette && ratio < CLEARLY_WIDER;
}

/** The pairs of groups that only colour tells apart, each as "one and other". */
function pairsAlike(groups) {
  return groups.flatMap((one, index) =>
    groups
      .slice(index + 1)
      .filter((other) => one.shapes.some((shape) => other.shapes.some((each) => looksAlike(shape, each))))
      .map((other) => `${one.group} and ${other.group}`),
  );
}

for (const { name, scene } of sceneFiles.filter((file) => file.scene.legend?.length > 1)) {
  test(`more than colour tells apart the groups of ${name}`, async () => {
    const world = await openScene(scene, 1);
    const alike = pairsAlike(shapesOfGroups(world, scene));
    world.free();
    if (name in OTHER_CUES) assert.notDeepEqual(alike, [], "The scene no longer needs its exception.");
    else assert.deepEqual(alike, []);
  });
}
