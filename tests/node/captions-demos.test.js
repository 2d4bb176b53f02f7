// The captions of the deer, the meadow, the menagerie and the swarm: each claim on ten seeds, early and late.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  assertSays,
  builtInScene,
  choosePreset,
  mean,
  onSeeds,
  sample,
  share,
  TWO_MINUTES,
  watch,
} from "./captions-support.js";

/** A deer that is slower than this is standing. */
const STANDING = 0.05;

/** Presses a button whose caption has these words, and gives the ids of the agents that it adds. */
function press(world, label, words) {
  const button = world.get("/buttons").find((each) => each.label === label);
  if (words) assertSays(button, words);
  const before = world.agents().id;
  world.command(button.command);
  return [...world.agents().id].filter((id) => !before.includes(id));
}

const idsOf = (world, group) => [...world.agents(group).id];
const inspectAll = (world, ids) => ids.map((id) => world.inspect(id));
const distanceBetween = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
const middleOf = (agents) => ({ x: mean(agents.map(({ x }) => x)), y: mean(agents.map(({ y }) => y)) });

/** The agents as a list of records. */
function listOf(world, group) {
  const { id, x, y, heading, speed } = world.agents(group);
  return Array.from(id, (_, at) => ({ id: id[at], x: x[at], y: y[at], heading: heading[at], speed: speed[at] }));
}

/** Calls `check` now, and again two minutes later. */
function earlyAndLate(world, check) {
  check();
  watch(world, TWO_MINUTES);
  check();
}

/** Those agents, four times a second over the next `seconds`. */
function film(world, ids, seconds) {
  return sample(world, { seconds, every: 0.25 }, () => listOf(world).filter(({ id }) => ids.includes(id)));
}

/** The mean length of the agents' summed directions: 1 if all face one way. */
function alignmentOf(agents) {
  const headings = agents.map(({ heading }) => heading);
  return Math.hypot(mean(headings.map(Math.cos)), mean(headings.map(Math.sin)));
}

describe("deer", () => {
  const scene = builtInScene("deer");
  const TESTS = ["Load test data", "1 Group", "2 Hive", "3 Unison", "4 Memory", "5 Flock"];

  /** Runs `check` on each seed, once the buttons before `label` have been pressed at a reader's pace. */
  function before(label, check) {
    return onSeeds(scene, (world) => {
      for (const earlier of TESTS.slice(0, TESTS.indexOf(label))) {
        press(world, earlier);
        watch(world, 5);
      }
      check(world);
    });
  }

  /** Of the frames in which most walk, the mean alignment of the walkers. */
  function walkingAlignment(frames) {
    const walkers = frames.map((deer) => deer.filter(({ speed }) => speed > 0.5));
    return mean(walkers.filter((some) => some.length >= 3).map(alignmentOf));
  }

  function assertStandStill(world, ids) {
    const speeds = film(world, ids, 10).flatMap((deer) => deer.map(({ speed }) => speed));
    assert.ok(Math.max(...speeds) < STANDING);
  }

  function assertAll(world, ids, expected) {
    assert.ok(ids.length > 0);
    for (const { skin, hive, mind } of inspectAll(world, ids)) {
      const actual = { skin, hive, tree: mind?.name ?? null };
      assert.deepEqual({ ...actual, ...expected }, actual);
    }
  }

  const topSpeed = (frames) => Math.max(...frames.flat().map(({ speed }) => speed));

  test("the tests need the test data, which registers four groups and two empty hives", () =>
    onSeeds(scene, (world) => {
      assertSays(world, "Load the test data, then run the tests in order");
      for (const label of TESTS.slice(1)) assert.throws(() => press(world, label), /loadTestData/);
      press(world, "Load test data", "Registers the four groups and two empty hives. The tests need this first");
      const groups = world.groups();
      assert.deepEqual(groups.map(({ label }) => label).sort(), ["black", "cyan", "magenta", "yellow"]);
      const hives = groups.filter(({ hive }) => hive).map(({ hive }) => hive.members);
      assert.deepEqual(hives, [[], []]);
    }));

  test("in a group the yellow deer turn magenta and share a tree, yet each goes its own way", () =>
    before("1 Group", (world) => {
      press(world, "1 Group", "the yellow deer turn magenta and get the same tree, yet each goes its own way");
      const yellow = idsOf(world, "yellow");
      earlyAndLate(world, () => {
        assertAll(world, yellow, { skin: "magenta", tree: "critter", hive: null });
        assert.ok(walkingAlignment(film(world, yellow, 60)) < 0.8);
      });
    }));

  test("a hive's members turn yellow and speed up, each on its own", () =>
    before("2 Hive", (world) => {
      const formerSpeed = topSpeed(film(world, idsOf(world, "yellow"), 20));
      press(world, "2 Hive", "its linked members turn yellow and speed up, still each on its own");
      const members = [...idsOf(world, "yellow"), ...idsOf(world, "cyan")];
      earlyAndLate(world, () => {
        assertAll(world, members, { skin: "yellow", hive: "cyan" });
        const frames = film(world, members, 40);
        assert.ok(topSpeed(frames) > 2 * formerSpeed);
        assert.ok(walkingAlignment(frames) < 0.8);
      });
    }));

  test("in unison they walk, stop and turn together, and all flee when one is clicked", () =>
    before("3 Unison", (world) => {
      press(world, "3 Unison", "they walk, stop and turn together. Click one, and all flee");
      const members = [...idsOf(world, "yellow"), ...idsOf(world, "magenta")];
      earlyAndLate(world, () => {
        const frames = film(world, members, 60);
        assert.ok(walkingAlignment(frames) > 0.85, `The alignment is ${walkingAlignment(frames)}.`);
        // A few are held up by a wall or a rock, or go round one, so "together" allows a third to differ.
        const walkingShares = frames.map((deer) => share(deer, ({ speed }) => speed > STANDING));
        const together = share(walkingShares, (walking) => walking <= 1 / 3 || walking >= 2 / 3);
        assert.ok(together > 0.85, `They are together for ${together} of the time.`);

        const { id, x, y } = world.inspect(members[0]);
        world.setPlayer([x, y]);
        world.hit(id);
        world.step(2);
        for (const { mind } of inspectAll(world, members)) assert.equal(mind.state.speedMultiplier, 1.2);
        world.setPlayer(null);
      });
    }));

  test("the yellow-tagged deer leave the hive for their old minds, and keep their skins", () =>
    before("4 Memory", (world) => {
      const yellow = idsOf(world, "yellow");
      const [{ skin, hive }] = inspectAll(world, yellow);
      assert.equal(hive, "magenta");
      press(world, "4 Memory", "leave the hive and get their old minds back. Their skins stay");
      // A yellow deer began with no mind.
      earlyAndLate(world, () => assertAll(world, yellow, { skin, hive: null, tree: null }));
    }));

  test("the black deer turn cyan and gather, and a newcomer joins them at the next press", () =>
    before("5 Flock", (world) => {
      const assertGathered = () => {
        const deer = listOf(world, "black");
        assertAll(world, idsOf(world, "black"), { skin: "cyan" });
        const farthest = Math.max(...deer.map((one) => distanceBetween(one, middleOf(deer))));
        assert.ok(farthest < 2, `One is ${farthest} from the middle.`);
      };
      press(world, "5 Flock", "The black deer turn cyan and gather. Add another and press again: it joins them");
      watch(world, 15);
      earlyAndLate(world, assertGathered);
      assertStandStill(world, press(world, "+black", "stands still until test 5 calls it"));
      press(world, "5 Flock");
      watch(world, 25);
      earlyAndLate(world, assertGathered);
    }));

  test("a nuke takes every deer with a label and the hives, and leaves a green deer", () =>
    before("5 Flock", (world) => {
      const green = press(world, "+green", "has no label and no mind. Nuke leaves it alone");
      assert.deepEqual(world.inspect(green[0]).groups, []);
      assertAll(world, green, { tree: null });
      press(world, "+steel");
      press(world, "Nuke", "Every deer with a label is gone, and so are the hives");
      earlyAndLate(world, () => assert.deepEqual(idsOf(world), green));
      assert.ok(world.groups().every(({ hive }) => !hive));
    }));

  test("an added deer waits for the test that names its label, and a steel one for ever", () =>
    before("1 Group", (world) => {
      const yellow = press(world, "+yellow", "has no mind until a test gives it one");
      const cyan = press(world, "+cyan", "carries two labels, cyan and magenta, and answers to both");
      const magenta = press(world, "+magenta", "stands still until the hive takes it in");
      const steel = press(world, "+steel", "No test names the steel group, so this one only watches");
      earlyAndLate(world, () => assertStandStill(world, [...yellow, ...magenta, ...steel]));
      assertAll(world, yellow, { tree: null });
      press(world, "1 Group");
      assertAll(world, yellow, { tree: "critter" });
      press(world, "2 Hive");
      assertAll(world, cyan, { hive: "cyan" });
      assertAll(world, magenta, { tree: "still" });
      press(world, "3 Unison");
      assertAll(world, [...cyan, ...magenta], { hive: "magenta" });
      assert.ok(topSpeed(film(world, magenta, 40)) > 0.5);
      press(world, "4 Memory");
      press(world, "5 Flock");
      assertAll(world, steel, { skin: "steel", tree: "still", hive: null });
    }));

  test("a wild deer strays, and flees when it is clicked", () =>
    onSeeds(scene, (world) => {
      const wild = press(world, "+wild", "it strays, and flees when you click it");
      earlyAndLate(world, () => {
        const strayingSpeed = topSpeed(film(world, wild, 40));
        assert.ok(strayingSpeed > 0.5);
        const { id, x, y } = world.inspect(wild[0]);
        world.setPlayer([x, y]);
        world.hit(id);
        assert.ok(topSpeed(film(world, wild, 3)) > 2 * strayingSpeed);
        world.setPlayer(null);
      });
    }));
});

test("the meadow is the deer's field with nobody in it, and its buttons spawn deer", () => {
  const meadow = builtInScene("meadow");
  const deer = builtInScene("deer");
  assertSays(meadow, "The deer's field with nobody in it. Spawn deer");
  assert.deepEqual([meadow.bounds, meadow.obstacles], [deer.bounds, deer.obstacles]);
  return onSeeds(meadow, (world) => {
    earlyAndLate(world, () => assert.equal(world.count, 0));
    for (const { label } of meadow.buttons.filter((button) => button.label.startsWith("+"))) {
      const added = inspectAll(world, press(world, label)).map(({ body }) => body);
      assert.deepEqual(added, ["walker"]);
    }
  });
});

describe("menagerie", () => {
  const scene = builtInScene("menagerie");
  const nearestOf = (one, others) => Math.min(...others.map((other) => distanceBetween(one, other)));

  /** What the animals do in the next 30 seconds, twice a second. */
  function filmAnimals(world) {
    return sample(world, { seconds: 30, every: 0.5 }, () => {
      const herd = listOf(world, "herd");
      const birds = ["orange", "blue", "green"].flatMap((flock) => listOf(world, flock));
      const gapsOf = (group) => listOf(world, group).map((bug) => nearestOf(bug, herd));
      return {
        birdsAtDeer: birds.filter((bird) => nearestOf(bird, herd) < 1).length,
        beetleGaps: gapsOf("beetles"),
        roamerGaps: gapsOf("roamers"),
        bolting: share(inspectAll(world, idsOf(world, "herd")), ({ mind }) => mind.state.speedMultiplier > 2),
      };
    });
  }

  test("birds keep off the deer, beetles trail them, and the herd bolts as one from a beetle", () =>
    onSeeds(scene, (world) => {
      assertSays(world, "Birds scatter from the deer, beetles trail after them");
      assertSays(world, "the herd bolts as one when a beetle gets too close");
      // The beetles start all over the field, and take a while to find the herd.
      watch(world, 20);
      const early = filmAnimals(world);
      watch(world, TWO_MINUTES - 50);
      const late = filmAnimals(world);
      for (const frames of [early, late]) {
        // The roamers have the same body as the beetles, and take no notice of the deer.
        const meanOf = (gaps) => mean(frames.flatMap((frame) => frame[gaps]));
        assert.ok(meanOf("beetleGaps") < meanOf("roamerGaps"), "Beetles stay nearer than roamers.");
        assert.ok(frames.every(({ bolting }) => bolting === 0 || bolting === 1));
        const alarms = frames.filter(({ beetleGaps }) => Math.min(...beetleGaps) < 1.3);
        assert.ok(alarms.length > 0, "A beetle gets too close.");
        assert.ok(share(alarms, ({ bolting }) => bolting === 1) > 0.9, "The herd bolts.");
      }

      for (const bird of ["orangeBird", "blueBird", "greenBird"]) {
        assert.equal(world.get(`/prefabs/${bird}/steering/rules/4/type`), "flee");
        world.set(`/prefabs/${bird}/steering/rules/4/weight`, 0);
      }
      const birdsAtDeer = (frames) => mean(frames.map((frame) => frame.birdsAtDeer));
      const fearless = birdsAtDeer([...filmAnimals(world), ...filmAnimals(world)]);
      for (const wary of [early, late].map(birdsAtDeer)) {
        assert.ok(wary < fearless / 2, `${wary} birds are at the deer, against ${fearless} that do not flee.`);
      }
    }));

  test("the blue birds amble and rest on a deer's tree, and then flock again", () =>
    onSeeds(scene, (world) => {
      // The other flocks do not bear on the blue one, and take most of the time.
      world.remove([...idsOf(world, "orange"), ...idsOf(world, "green")]);
      const blue = idsOf(world, "blue");
      const restingShare = () => share(film(world, blue, 10).flat(), ({ speed }) => speed < STANDING);
      press(world, "Birds stray like deer", "the blue birds now run a deer's tree");
      earlyAndLate(world, () => {
        assert.ok(inspectAll(world, blue).every(({ mind }) => mind.name === "stray"));
        assert.ok(restingShare() > 0.25);
      });
      press(world, "Birds flock again", "The blue birds have their steering back");
      earlyAndLate(world, () => {
        assert.ok(inspectAll(world, blue).every(({ mind }) => mind.type === "steering"));
        assert.ok(restingShare() < 0.02);
      });
    }));
});

describe("swarm", () => {
  const scene = builtInScene("swarm");
  const MIDDLE = { x: 0.5, y: 0.5 };
  const RADIUS = 0.02;

  /** Each bug as it is before and after each tick of the next `seconds`. */
  function movesOf(world, seconds) {
    const ids = idsOf(world);
    const first = inspectAll(world, ids);
    const frames = [first, ...sample(world, { seconds, every: world.dt }, () => inspectAll(world, ids))];
    return frames.slice(1).flatMap((bugs, tick) => bugs.map((to, at) => ({ from: frames[tick][at], to })));
  }

  /** The turn, within ±π, that would make a bug face a point. */
  function turnToward(bug, { x, y }) {
    const turn = Math.atan2(y - bug.y, x - bug.x) - bug.heading;
    return Math.atan2(Math.sin(turn), Math.cos(turn));
  }

  function choose(world, label, words) {
    choosePreset(world, label);
    assertSays(world, words);
  }

  test("bugs move only along their heading, and stop dead when they touch", () =>
    onSeeds(scene, (world) => {
      assertSays(world, "Bugs can only thrust and turn, and stop dead when they touch");
      watch(world, 20);
      earlyAndLate(world, () => {
        const moves = movesOf(world, 2);
        for (const { from, to } of moves) {
          const sideways = (to.y - from.y) * Math.cos(from.heading) - (to.x - from.x) * Math.sin(from.heading);
          assert.ok(Math.abs(sideways) < 1e-6);
        }
        const touches = moves.filter(({ to }) => to.mind.collided);
        assert.ok(touches.length > 0);
        assert.ok(touches.every(({ to }) => to.speed === 0));
      });
    }));

  test("with center, each bug turns to the middle and drives there gently", () =>
    onSeeds(scene, (world) => {
      choose(world, "center", "Each bug turns to the middle and drives there gently, until another is in its way");
      // Full thrust would take a bug to 0.48.
      const speeds = film(world, idsOf(world), 40).flatMap((bugs) => bugs.map(({ speed }) => speed));
      assert.ok(Math.max(...speeds) < 0.05);
      earlyAndLate(world, () => {
        const bugs = listOf(world);
        const isBlocked = (bug) => bugs.some((other) => other !== bug && distanceBetween(bug, other) < 2.1 * RADIUS);
        assert.ok(bugs.every((bug) => distanceBetween(bug, MIDDLE) < RADIUS || isBlocked(bug)));
        assert.ok(share(bugs, (bug) => distanceBetween(bug, MIDDLE) < 10 * RADIUS) > 0.5);
        assert.ok(share(bugs, (bug) => Math.abs(turnToward(bug, MIDDLE)) < 0.3) >= 0.9);
      });
    }));

  test("with chase, each bug ends up against the nearest one, and faces it", () =>
    onSeeds(scene, (world) => {
      choose(world, "chase", "Each bug goes for the nearest one that it senses");
      watch(world, 20);
      earlyAndLate(world, () => {
        const bugs = listOf(world);
        const hasCaught = (bug) =>
          bugs.some(
            (prey) =>
              prey !== bug && distanceBetween(bug, prey) < 2.5 * RADIUS && Math.abs(turnToward(bug, prey)) < 0.6,
          );
        assert.ok(share(bugs, hasCaught) >= 0.9);
      });
    }));

  test("with unstick, each bug roams, and backs up and turns after a collision", () =>
    onSeeds(scene, (world) => {
      choose(
        world,
        "unstick",
        "Each bug roams, and after a collision backs up and turns away. That mostly gets it free",
      );
      earlyAndLate(world, () => {
        const frames = film(world, idsOf(world), 20);
        const hasRoamed = (start, at) => frames.some((bugs) => distanceBetween(bugs[at], start) > 10 * RADIUS);
        assert.ok(share(frames[0], hasRoamed) >= 0.7);
        // A bug that touches again at once has its thrust cut, so only those that move can show what they do.
        const crashes = movesOf(world, 4).filter(({ from, to }) => from.mind.collided && !to.mind.collided);
        assert.ok(crashes.length > 0);
        assert.ok(crashes.every(({ to }) => to.mind.accel < 0 && Math.abs(to.mind.turn) > 2));
      });
    }));
});
