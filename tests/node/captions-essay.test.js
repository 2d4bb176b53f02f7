// Holds the essay "Why flocks turn" to what their prose says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { read } from "../support.js";
import { figureScene, mean, onSeeds, sample, share, TWO_MINUTES, watch } from "./captions-support.js";

const essay = read("docs/why-flocks-turn.md");

/** The seconds from one fright to the next, in the figures of the swerve and of the wave. */
const FRIGHT_SECONDS = 7;

/** Asserts that the essay still makes the claims that a test checks. */
function assertClaims(...claims) {
  for (const words of claims) assert.ok(essay.includes(words), `The essay no longer says "${words}".`);
}

function assertBelow(value, limit, what) {
  assert.ok(value < limit, `${what} is ${value}, and not below ${limit}.`);
}

function assertAbove(value, limit, what) {
  assert.ok(value > limit, `${what} is ${value}, and not above ${limit}.`);
}

/** Drags a slider of the essay to one of its ends, which is "min" or "max". */
function dragToEnd(world, figureId, param, end) {
  const tag = essay.match(new RegExp(`<flock-slider for="${figureId}" pointer="/params/${param}"[^>]*>`))[0];
  world.set(`/params/${param}`, Number(tag.match(new RegExp(`${end}="(.*?)"`))[1]));
}

/** The share of the agents that are within the scene's view, which may follow them. */
function shareInView(world) {
  const { min, max, follow } = world.get("/view");
  const [x, y] = follow ? world.measure("mean(agents, position)") : [0, 0];
  const isInside = `abs(x - ${x}) < ${(max[0] - min[0]) / 2} && abs(y - ${y}) < ${(max[1] - min[1]) / 2}`;
  return world.measure(`mean(agents, ${isInside})`);
}

test("one bird: it has seven neighbours and four pulls, of which flying along is the longest", async () => {
  assertClaims("the seven birds nearest", "The long arrow, flying along", "the birds huddle", "they spread out");
  await onSeeds(figureScene("turn-pulls"), (world) => {
    const spacing = () => mean(sample(world, { seconds: 10 }, () => world.metrics().nearestDistance));
    const longestPulls = sample(world, { seconds: TWO_MINUTES }, () => {
      const { senses, mind } = world.inspect(world.get("/highlight/agent"));
      assert.equal(senses.neighbours.length, 7);
      assert.equal(shareInView(world), 1);
      const [longest] = mind.rules.toSorted((a, b) => Math.hypot(...b.weighted) - Math.hypot(...a.weighted));
      return longest.label;
    });
    assertAbove(
      share(longestPulls, (label) => label === "fly along"),
      0.9,
      "How often flying along is the longest",
    );

    const usual = spacing();
    dragToEnd(world, "pulls", "apart", "min");
    assertBelow(spacing(), 0.75 * usual, "The spacing of a huddle");
    world.set("/params/apart", 1);
    dragToEnd(world, "pulls", "together", "min");
    watch(world, 5);
    assertAbove(spacing(), 1.25 * usual, "The spacing of a loose flock");
    assertAbove(mean(sample(world, { seconds: 30 }, shareInView)), 0.9, "The share of a loose flock in view");
  });
});

test("two birds: they meet halfway in every flight, unless one does not give way", async () => {
  assertClaims("meet halfway", "repeats every five seconds", "It holds its course, and the blue one comes");
  await onSeeds(figureScene("turn-pair"), (world) => {
    const fly = () => {
      watch(world, 0.5);
      const start = world.measures();
      watch(world, 4.4);
      const end = world.measures();
      assert.equal(shareInView(world), 1);
      watch(world, 0.1);
      assertAbove(start.orange - start.blue, 25, "The angle between them at the start");
      assertBelow(Math.abs(end.orange - end.blue), 1, "The angle between them at the end");
      return { start, end };
    };
    for (let flight = 0; flight < TWO_MINUTES / 5; flight++) {
      const { start, end } = fly();
      assertBelow(Math.abs(end.orange - (start.orange + start.blue) / 2), 0.5, "The angle from halfway");
    }
    dragToEnd(world, "pair", "readiness", "min");
    const { start, end } = fly();
    assert.equal(end.orange, start.orange);
  });
});

test("three hundred birds: one heading wins, noise melts it, and another comes back", async () => {
  assertClaims("until one heading has won", "melts into confetti", "order returns, usually in a new colour");
  const changes = await onSeeds(figureScene("turn-order"), (world) => {
    const order = (seconds) => mean(sample(world, { seconds }, () => world.measure("order")));
    const heading = () => world.measure("angle(mean(agents, direction))");
    assert.equal(world.count, 300);
    assertBelow(world.measure("order"), 0.2, "The order at the start");
    watch(world, 40);
    assertAbove(order(TWO_MINUTES - 40), 0.85, "The order");
    const before = heading();
    const noise = world.get("/params/noise");
    dragToEnd(world, "order", "noise", "max");
    watch(world, 10);
    assertBelow(order(5), 0.25, "The order in full noise");
    world.set("/params/noise", noise);
    watch(world, 40);
    assertAbove(order(5), 0.7, "The order afterwards");
    return Math.acos(Math.cos(heading() - before));
  });
  assertAbove(
    share(changes, (angle) => angle > Math.PI / 6),
    0.5,
    "How often the colour is new",
  );
});

/** Watches one fright, and gives the peak of each line of the plot, with its time. */
function watchFright(world) {
  const rows = sample(world, { seconds: FRIGHT_SECONDS, every: 0.1 }, () => ({
    time: world.time,
    ...world.measures(),
  }));
  assert.equal(shareInView(world), 1);
  const peakOf = (name) => {
    const row = rows.reduce((best, each) => (each[name] > best[name] ? each : best));
    return { height: row[name], time: row.time };
  };
  return { near: peakOf("near"), middle: peakOf("middle"), far: peakOf("far") };
}

test("a swerve dies among birds that copy headings, however keenly", async () => {
  assertClaims("Every seven seconds, a few birds", "the far side hardly stirs", "smooths the swerve away sooner");
  await onSeeds(figureScene("turn-fades"), (world) => {
    const assertDies = () => {
      const { near, middle, far } = watchFright(world);
      assertBelow(world.measure(`count(agents, age < ${FRIGHT_SECONDS})`), 15, "The number of frightened birds");
      assertAbove(near.height, 25, "The swerve");
      assertBelow(Math.max(middle.height, far.height), near.height / 4, "The turning further in");
      assertAbove(world.metrics().polarization, 0.99, "The order afterwards");
      return near.height;
    };
    const swerves = [];
    while (world.time < TWO_MINUTES) swerves.push(assertDies());
    dragToEnd(world, "fades", "copying", "max");
    assertBelow(mean([assertDies(), assertDies()]), mean(swerves), "The swerve among keen copiers");
  });
});

test("a turn crosses birds that copy turns at full strength, and at over twice their speed", async () => {
  assertClaims("the last is no lower than the first", "more than twice as fast as the birds fly");
  assertClaims("across in about half a second");
  await onSeeds(figureScene("turn-wave"), (world) => {
    // A bird's age counts from the start of its turn.
    const crossingSeconds = () => world.measure("maxOf(agents, age) - minOf(agents, age)");
    while (world.time < TWO_MINUTES) {
      const width = world.measure("maxOf(agents, y) - minOf(agents, y)");
      const { near, middle, far } = watchFright(world);
      assert.ok(near.time < middle.time && middle.time < far.time, "The peaks come one after another.");
      assertAbove(far.height, near.height, "The last peak");
      assertAbove(width / crossingSeconds(), 2 * world.measure("maxOf(agents, speed)"), "The speed of the wave");
    }
    dragToEnd(world, "wave", "reaction", "min");
    watchFright(world);
    assertBelow(Math.abs(crossingSeconds() - 0.5), 0.2, "The crossing's difference from half a second");
    dragToEnd(world, "wave", "reaction", "max");
    watchFright(world);
    watchFright(world);
    assertBelow(world.measure("maxOf(agents, age)"), FRIGHT_SECONDS, "The longest time since a turn");
  });
});

test("over the roost, a few birds at the rim start each turn, and the lead changes hands", async () => {
  assertClaims("Only a few birds have a reason", "in two minutes, more than a dozen", "start at the rim");
  await onSeeds(figureScene("turn-roost"), (world) => {
    const rows = sample(world, { seconds: TWO_MINUTES, every: 0.5 }, () => ({
      inView: shareInView(world),
      clusters: world.metrics().clusters,
      starters: world.measure("count('starters')"),
      startersOut: world.measure("mean('starters', length(toFlock)) / mean(agents, length(toFlock))"),
    }));
    const turns = rows.filter(({ starters }) => starters > 0);
    assertAbove(Math.min(...rows.map(({ inView }) => inView)), 0.9, "The least share in view");
    assertAbove(
      share(rows, ({ clusters }) => clusters === 1),
      0.9,
      "How often they are one flock",
    );
    assertBelow(Math.max(...turns.map(({ starters }) => starters)), 10, "The most starters of a turn");
    assertAbove(mean(turns.map(({ startersOut }) => startersOut)), 1.25, "How far out the starters are");
    assertAbove(world.measure("starters"), 12, "The number of birds that have led");
  });
});

test("a handful see the hawk and the whole flock turns, but a blind flock flies straight on", async () => {
  assertClaims("the whole flock turns", "More than nine in ten", "the flock flies straight on");
  await onSeeds(figureScene("turn-hawk"), (world) => {
    for (let halfMinute = 0; halfMinute < TWO_MINUTES / 30; halfMinute++) {
      const rows = sample(world, { seconds: 30, every: 0.5 }, () => ({
        ...world.measures(),
        inView: shareInView(world),
      }));
      const column = (name) => rows.map((row) => row[name]);
      assert.equal(Math.min(...column("inView")), 1);
      assertBelow(world.measure("maxOf('birds', age)"), 20, "The longest time since a turn");
      assertBelow(Math.max(...column("alarmed")), 8, "The most that are alarmed");
      assertBelow(mean(column("alarmed")) / mean(column("turning")), 0.1, "The share of turns that are not copies");
    }
    dragToEnd(world, "hawk", "sight", "min");
    watch(world, 5);
    const heading = () => world.measure("angle(mean('birds', direction))");
    const before = heading();
    watch(world, 20);
    assertAbove(Math.cos(heading() - before), 0.98, "The cosine of a blind flock's turn");
  });
});
