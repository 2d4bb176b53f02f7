// The captions of the scenes that are written as formulas: each claim on ten seeds, early and after two minutes.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  assertSays,
  builtInScene,
  choosePreset,
  figureScene,
  mean,
  moveSlider,
  onSeeds,
  sample,
  share,
  TWO_MINUTES,
  watch,
} from "./captions-support.js";

function assertAbove(value, least, what) {
  assert.ok(value > least, `${what} is ${value}, which is not above ${least}.`);
}

function assertBelow(value, most, what) {
  assert.ok(value < most, `${what} is ${value}, which is not below ${most}.`);
}

/** Presses a preset, and checks that the caption which it shows has these words. */
function press(world, label, words) {
  choosePreset(world, label);
  assertSays(world, words);
}

/** Runs `check` on each seed of a scene, which must run without a warning. */
function onEachSeed(scene, check) {
  return onSeeds(scene, (world) => {
    const result = check(world);
    assert.deepEqual(world.messages(), []);
    return result;
  });
}

/** Watches for `seconds`, and calls `check` then and again two minutes later. */
function earlyAndLate(world, seconds, check) {
  watch(world, seconds);
  check();
  watch(world, TWO_MINUTES);
  check();
}

/** A formula's value after each `every` seconds of the next `seconds`. */
function series(world, formula, seconds, every = 1) {
  return sample(world, { seconds, every }, () => world.measure(formula));
}

/** How much a formula's value grows in the next `seconds`. */
function gain(world, formula, seconds) {
  const before = world.measure(formula);
  watch(world, seconds);
  return world.measure(formula) - before;
}

/** The agents as a list of records, with their vars among their fields. */
function listOf(world, group) {
  const { count, id, x, y, heading, vars } = world.agents(group);
  const columns = Object.entries({ ...vars, id, x, y, heading });
  return Array.from({ length: count }, (_, at) => Object.fromEntries(columns.map(([key, all]) => [key, all[at]])));
}

const distanceBetween = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/** How well angles agree: 1 if all are the same, and about 0 if they are spread evenly. */
const coherence = (angles) => Math.hypot(mean(angles.map(Math.cos)), mean(angles.map(Math.sin)));

function standardDeviation(values) {
  const middle = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - middle) ** 2)));
}

/** Pearson's correlation of two lists, from −1 to 1. */
function correlation(first, second) {
  const covariance = mean(first.map((value, at) => value * second[at])) - mean(first) * mean(second);
  return covariance / (standardDeviation(first) * standardDeviation(second));
}

describe("epidemic", () => {
  const scene = builtInScene("epidemic");
  const CROWD = 200;

  /** Watches until nobody is sick, and gives the share of the crowd that has had the illness. */
  function finishOutbreak(world) {
    for (let second = 0; world.measure("sick") > 0; second++) {
      assertBelow(second, TWO_MINUTES, "The outbreak's length");
      watch(world, 1);
    }
    return world.measure("immune") / CROWD;
  }

  /** Follows one outbreak after another, until one that began after two minutes is over. Gives the reach of each. */
  function followOutbreaks(world) {
    const reaches = [];
    for (let start = 0; start <= TWO_MINUTES; ) {
      start = world.time;
      assert.deepEqual(world.measures(), { healthy: CROWD - 10, sick: 10, immune: 0 });
      reaches.push(finishOutbreak(world));
      const end = world.time;
      while (world.measure("sick") === 0 && world.time < end + 10) world.step();
    }
    return reaches;
  }

  test("ten sick people reach most of the crowd but not all, and then it starts over", () =>
    onEachSeed(scene, (world) => {
      assertSays(world, "Ten sick people start an outbreak. It reaches most of the crowd, and burns out before it");
      assertSays(world, "reaches all. Then the figure starts over");
      for (const reach of followOutbreaks(world)) {
        assertAbove(reach, 0.5, "The share reached");
        assertBelow(reach, 1, "The share reached");
      }
    }));

  test("when nobody strolls, most of the crowd is spared", () =>
    onEachSeed(scene, (world) => {
      press(world, "Stay put", "When nobody strolls, the same illness reaches only the neighbours of the sick");
      assertSays(world, "most are spared");
      for (const reach of followOutbreaks(world)) assertBelow(reach, 0.5, "The share reached");
    }));

  test("when immunity wears off, the illness stays without starting over", () =>
    onEachSeed(scene, (world) => {
      press(world, "Endemic", "When immunity wears off, the illness stays");
      // The figure starts over only after some seconds in which nobody is sick.
      assertAbove(Math.min(...series(world, "sick", TWO_MINUTES + 30)), 0, "The fewest sick");
    }));
});

describe("ecosystem", () => {
  const scene = builtInScene("ecosystem");

  /** The indices at which the counts have risen from well under their mean to well over it. */
  function boomsOf(counts) {
    const usual = mean(counts);
    const booms = [];
    let wasScarce = true;
    for (const [index, count] of counts.entries()) {
      wasScarce ||= count < 0.8 * usual;
      if (!wasScarce || count < 1.2 * usual) continue;
      booms.push(index);
      wasScarce = false;
    }
    return booms;
  }

  /** The rate at which the counts grow about each index, as a share of the count there. */
  const growthOf = (counts) =>
    counts.map((count, at) => ((counts[at + 1] ?? count) - (counts[at - 1] ?? count)) / count);

  test("sheep boom again and again with the wolves behind them, and on a poor pasture the swings die down", () =>
    onEachSeed(scene, (world) => {
      assertSays(world, "Sheep multiply, wolves follow and eat them down, and then the wolves starve");
      assertSays(world, "The cycle repeats");
      const counts = series(world, "[count('sheep'), count('wolves')]", TWO_MINUTES + 40);
      const sheep = counts.map(([count]) => count);
      const wolves = counts.map(([, count]) => count);
      // So it is not the strays that keep them going.
      assertAbove(Math.min(...sheep, ...wolves), 1, "The smallest herd or pack");

      const booms = boomsOf(sheep);
      assertAbove(booms.length, 5, "The number of booms");
      assertBelow(booms[0], 15, "The second of the first boom");
      assertAbove(booms.at(-1), TWO_MINUTES, "The second of the last boom");
      for (const start of [0, TWO_MINUTES - 20]) {
        const herd = sheep.slice(start, start + 60);
        const pack = wolves.slice(start, start + 60);
        assertAbove(correlation(herd, growthOf(pack)), 0.5, "The correlation of sheep with the pack's growth");
        assertBelow(correlation(pack, growthOf(herd)), -0.5, "The correlation of wolves with the herd's growth");
      }

      press(world, "Poor pasture", "With less grass the sheep cannot boom, and the swings die down");
      const poor = series(world, "sheep", TWO_MINUTES + 40);
      for (const stretch of [poor.slice(30, 70), poor.slice(TWO_MINUTES)]) {
        assertBelow(standardDeviation(stretch), standardDeviation(sheep) / 2, "The swing");
        assertBelow(Math.max(...stretch), 0.75 * Math.max(...sheep), "The largest herd");
        assertAbove(Math.min(...stretch), 1, "The smallest herd");
      }
    }));
});

describe("ants", () => {
  const scene = builtInScene("ants");
  /** The scent at which a cell is plainly coloured: a quarter of the top of its scale. */
  const VISIBLE = scene.patches.show[0].max / 4;

  /** The places and values of the cells whose var `name` is above `least`. */
  function cellsWith(world, name, least) {
    const { columns, min, size, vars } = world.patches();
    const cells = [];
    for (const [index, value] of vars[name].entries()) {
      if (value <= least) continue;
      const x = min[0] + size * ((index % columns) + 0.5);
      const y = min[1] + size * (Math.floor(index / columns) + 0.5);
      cells.push({ x, y, value });
    }
    return cells;
  }

  /** Whether scent shows at each of several points on the way from the nest to a place. */
  function hasTrailTo(world, { x, y }) {
    return [0.3, 0.5, 0.7].every((part) => world.measure(`sample(patch.scent, [${part * x}, ${part * y}])`) > VISIBLE);
  }

  test("ants that follow the scent bring home over twice as much as ants that ignore it", () =>
    onEachSeed(scene, (world) => {
      assertSays(world, "Ants lay a scent as they carry food to the nest. Others follow it");
      const harvests = () => {
        const early = gain(world, "harvest", 60);
        watch(world, TWO_MINUTES - 60);
        return [early, gain(world, "harvest", 60)];
      };
      const byScent = harvests();
      press(world, "No nose", "Ants that ignore the scent find food only by luck, and bring home far less");
      for (const [index, byLuck] of harvests().entries()) assertAbove(byScent[index], 2 * byLuck, "The harvest");
    }));

  test("trails form between the food and the nest, and fade where the food has gone", async () => {
    const fadedCells = await onEachSeed(scene, (world) => {
      assertSays(world, "a trail forms. When a pile is eaten up, its trail fades");
      const moments = sample(world, { seconds: TWO_MINUTES + 60, every: 2 }, () => {
        const food = cellsWith(world, "food", 0);
        return { food, scent: cellsWith(world, "scent", VISIBLE), hasTrail: food.some((at) => hasTrailTo(world, at)) };
      });
      for (const stretch of [moments.slice(0, 15), moments.slice(60)]) {
        const timeWithTrail = share(stretch, ({ hasTrail }) => hasTrail);
        assertAbove(timeWithTrail, 0.5, "The share of the time with a trail");
      }

      // A cell is forsaken once no food has lain in its direction from the nest for 20 seconds.
      const leadsTo = (cell, food) => Math.cos(Math.atan2(cell.y, cell.x) - Math.atan2(food.y, food.x)) > 0.95;
      let forsaken = 0;
      for (let now = 10; now < moments.length; now += 2) {
        const food = moments.slice(now - 10, now + 1).flatMap((moment) => moment.food);
        const isForsaken = (cell) => Math.hypot(cell.x, cell.y) > 4 && !food.some((at) => leadsTo(cell, at));
        forsaken += moments[now - 10].scent.filter(isForsaken).length;
        assert.deepEqual(moments[now].scent.filter(isForsaken), []);
      }
      return forsaken;
    });
    // A new pile may fall where the last one lay, so a seed can pass with no trail that had to fade. Most must have one.
    assertAbove(share(fadedCells, Boolean), 0.5, "The share of seeds with a forsaken trail");
  });
});

describe("swarmalators", () => {
  const scene = builtInScene("swarmalators");

  /** `ring` is 1 if phase follows the angle round the middle, and `core` is the share of motes near the middle. */
  function stateOf(world) {
    const motes = listOf(world);
    const middle = { x: mean(motes.map(({ x }) => x)), y: mean(motes.map(({ y }) => y)) };
    const angleOf = ({ x, y }) => Math.atan2(y - middle.y, x - middle.x);
    const rings = [1, -1].map((sense) => coherence(motes.map((mote) => angleOf(mote) + sense * mote.phase)));
    return {
      ring: Math.max(...rings),
      core: share(motes, (mote) => distanceBetween(mote, middle) < 0.35),
      sync: coherence(motes.map(({ phase }) => phase)),
      speed: world.metrics().meanSpeed,
    };
  }

  /** An even disc of radius 1 has 12% of its motes in the core, and a ring has under half as many. */
  const HOLLOW = 0.06;
  /** Motes that are slower than this take more than a second of the reader's time to move by their radius. */
  const AT_REST = 0.013;

  function checkPreset(label, words, check) {
    return onEachSeed(scene, (world) => {
      press(world, label, words);
      watch(world, 35);
      check(stateOf(world));
      watch(world, TWO_MINUTES - 35);
      check(stateOf(world));
    });
  }

  test("motes coloured by phase form a ring that never rests", () => {
    assertSays(scene, "Colour shows each mote's phase");
    assert.equal(scene.prefabs.mote.colorBy.value, "phase");
    return checkPreset("Restless ring", "they form a ring that never rests", ({ ring, core, speed }) => {
      assertAbove(ring, 0.5, "The order round the ring");
      assertBelow(core, HOLLOW, "The share in the core");
      assertAbove(speed, 0.1, "The speed");
    });
  });

  test("with fixed phases they sort themselves into a ring of colours, and stop", () =>
    checkPreset("Ring", "sort themselves into a ring of colours, and stop", ({ ring, core, speed }) => {
      assertAbove(ring, 0.9, "The order round the ring");
      assertBelow(core, HOLLOW, "The share in the core");
      assertBelow(speed, AT_REST, "The speed");
    }));

  test("when phases pull together they settle into a disc of one phase", () =>
    checkPreset("In step", "settle into a disc of one phase", ({ sync, core, speed }) => {
      assertAbove(sync, 0.99, "The synchrony");
      assertAbove(core, HOLLOW, "The share in the core");
      assertBelow(speed, AT_REST, "The speed");
    }));

  test("when phases push apart they settle into a disc with every colour everywhere", () =>
    checkPreset("Mixed", "settle into a disc with every colour everywhere", ({ sync, ring, core, speed }) => {
      assertBelow(Math.max(sync, ring), 0.1, "The order");
      assertAbove(core, HOLLOW, "The share in the core");
      assertBelow(speed, AT_REST, "The speed");
    }));
});

describe("door", () => {
  const scene = builtInScene("door");

  /** The people who pass each second from now on, over the first minute and over the second. */
  const flowsOf = (world) => [gain(world, "out", 60) / 60, gain(world, "out", 60) / 60];

  /** Checks that most people are at the door, and that those within two metres of it are the most hemmed in. */
  function assertPressing(world) {
    const people = sample(world, { seconds: 5 }, () => {
      const crowd = listOf(world, "inside");
      return crowd.map((one) => {
        const gaps = crowd.filter((other) => other !== one).map((other) => distanceBetween(one, other) - other.size);
        // The push of the social force model falls by a factor of e with each 8 cm of room.
        const push = gaps.reduce((sum, gap) => sum + Math.exp((one.size - gap) / 0.08), 0);
        return { toDoor: Math.hypot(one.x, one.y), push };
      });
    }).flat();
    const between = (near, far) => people.filter(({ toDoor }) => toDoor >= near && toDoor < far);
    const pushOn = (some) => mean(some.map(({ push }) => push));
    assertAbove(between(0, 4).length, people.length / 2, "The crowd at the door");
    assertAbove(pushOn(between(0, 2)), 1.5 * pushOn(between(2, 4)), "The push near the door");
  }

  test("a crowd presses round the door and trickles through; a rush gains less than its haste, and a stroll loses", () =>
    onEachSeed(scene, (world) => {
      assertSays(world, "A crowd presses round a narrow door, and trickles through");
      assertSays(world, "Those near it are pushed hardest. Whoever leaves comes back from the left");
      watch(world, 10);
      assertPressing(world);
      const walking = flowsOf(world);
      assertPressing(world);
      for (const flow of walking) assert.ok(flow > 0.8 && flow < 2, `${flow} people a second are no trickle.`);
      assertAbove(world.measure("out"), 2 * world.count, "The number of exits");

      const walkingHurry = world.get("/params/hurry");
      press(world, "Rush", "more than twice as fast, but the door lets far less than twice as many through");
      assertAbove(world.get("/params/hurry"), 2 * walkingHurry, "The hurry");
      for (const flow of flowsOf(world)) assertBelow(flow, 1.7 * mean(walking), "The flow in a rush");

      press(world, "Stroll", "the door lets fewer through");
      for (const flow of flowsOf(world)) {
        assertBelow(flow, 0.8 * mean(walking), "The flow at a stroll");
        assertAbove(flow, 0, "The flow at a stroll");
      }
    }));
});

describe("fireflies", () => {
  const scene = builtInScene("fireflies");

  /** The share of the fireflies that are alight, on each tick of the next two flashes. */
  const litShares = (world) => series(world, "count('lit') / count(agents)", 3.2, world.dt);
  const syncOf = (world) => coherence(listOf(world).map(({ phase }) => phase));

  /** Presses a preset, which starts the field afresh, and watches until the clocks agree or two minutes are up. */
  function secondsToAgree(world, label) {
    choosePreset(world, label);
    let seconds = 0;
    for (; seconds < TWO_MINUTES && syncOf(world) < 0.95; seconds += 0.5) watch(world, 0.5);
    return seconds;
  }

  test("soon the whole field flashes as one", () =>
    onEachSeed(scene, (world) => {
      assertSays(world, "Soon the whole field flashes as one");
      assertBelow(syncOf(world), 0.25, "The synchrony at the start");
      earlyAndLate(world, 25, () => {
        const lit = litShares(world);
        assertAbove(Math.max(...lit), 0.9, "The share alight in a flash");
        assert.equal(Math.min(...lit), 0);
      });
    }));

  test("with short sight they take longer to agree", () =>
    onEachSeed(scene, (world) => {
      const withLongSight = secondsToAgree(world, "In step");
      assertAbove(secondsToAgree(world, "Short sight"), withLongSight, "The seconds to agree");
      assertSays(world, "see only their nearest neighbours take longer to agree");
    }));

  test("with no coupling the field twinkles: some are always alight, and never most", () =>
    onEachSeed(scene, (world) => {
      press(world, "Each alone", "each keeps its own time, and the field twinkles");
      // Their sight does nothing here, and a short one makes the test quicker.
      moveSlider(world, "Sight", 1);
      earlyAndLate(world, 10, () => {
        const lit = litShares(world);
        assertAbove(Math.min(...lit), 0.05, "The least share alight");
        assertBelow(Math.max(...lit), 0.4, "The greatest share alight");
      });
    }));
});

describe("lanes", () => {
  const scene = builtInScene("lanes");

  /** Of the pairs who walk on the same line, the share who go the same way. It is a half in a mixed crowd. */
  function laneOrder(world) {
    const people = listOf(world);
    const pairs = people.flatMap((one) =>
      people
        .filter((other) => other.id > one.id && Math.abs(other.y - one.y) < 0.3)
        .map((other) => other.way === one.way),
    );
    return share(pairs, Boolean);
  }

  test("two crowds that face opposite ways form lanes, which jitter breaks up, and that slows them", () =>
    onEachSeed(scene, (world) => {
      assertSays(world, "Two crowds walk opposite ways");
      assertSays(world, "Lanes form by themselves");
      assertBelow(laneOrder(world), 0.6, "The order at the start");
      earlyAndLate(world, 40, () => {
        assertAbove(laneOrder(world), 0.8, "The order");
        assert.equal(world.measure("count('eastbound', direction.x <= 0) + count('westbound', direction.x >= 0)"), 0);
      });
      const calmProgress = world.measure("progress");

      press(world, "Jittery", "lanes break up and everyone gets on more slowly");
      earlyAndLate(world, 30, () => {
        assertBelow(mean(sample(world, { seconds: 10, every: 2 }, laneOrder)), 0.7, "The order");
        assertBelow(mean(series(world, "progress", 10)), 0.9 * calmProgress, "The progress");
      });
    }));
});

describe("leaders", () => {
  const scene = builtInScene("leaders");

  /** The mean velocity of the followers over the next five seconds. They swim at a speed of 1. */
  function courseOf(world) {
    const velocities = series(world, "mean('followers', velocity)", 5);
    return { east: mean(velocities.map(([x]) => x)), north: mean(velocities.map(([, y]) => y)) };
  }

  /** The view follows the school's middle, so a fish that strays is lost to the reader. */
  function assertAllInView(world) {
    const [x, y] = world.measure("mean(agents, position)");
    const farthest = Math.max(...listOf(world).map((fish) => distanceBetween(fish, { x, y })));
    assertBelow(farthest, scene.view.max[1], "The distance of the farthest fish");
  }

  test("the whole school goes east with its informed tenth, and swings north with them", () =>
    onEachSeed(scene, (world) => {
      assertSays(world, "One fish in ten wants to go east. The others cannot tell which, yet the whole school goes");
      assert.equal(world.agents("informed").count, world.count / 10);
      for (const sense of Object.values(world.get("/prefabs/follower/senses"))) assert.ok(!sense.filter);
      earlyAndLate(world, 20, () => {
        assertAbove(courseOf(world).east, 0.85, "The eastward speed");
        assertAllInView(world);
      });

      press(world, "North", "now want to go north, and the school swings round with them");
      earlyAndLate(world, 20, () => {
        assertAbove(courseOf(world).north, 0.85, "The northward speed");
        assertAllInView(world);
      });

      assertSays(scene, "Drag Bearing to change their minds");
      moveSlider(world, "Bearing", -1.57);
      watch(world, 30);
      assertBelow(courseOf(world).north, -0.85, "The northward speed after an about-turn");
    }));

  test("when the informed do not care, the school stays in line and may go any way", async () => {
    const courses = await onEachSeed(scene, (world) => {
      press(world, "Indifferent", "the school stays in line but may go any way");
      earlyAndLate(world, 20, () => {
        assertAbove(coherence(listOf(world).map(({ heading }) => heading)), 0.85, "The alignment");
        assertAllInView(world);
      });
      return courseOf(world).east;
    });
    assert.ok(Math.min(...courses) < -0.5 && Math.max(...courses) > 0.5, String(courses));
  });
});

describe("the figures of the tutorial", () => {
  test("people turn a little at random on every tick", () =>
    onEachSeed(figureScene("epidemic-stroll"), (world) => {
      assertSays(world, "Each turns a little at random on every tick");
      earlyAndLate(world, 1, () => {
        const before = world.agents().heading;
        world.step();
        const turns = Array.from(world.agents().heading, (heading, at) => Math.sin(heading - before[at]));
        assertBelow(Math.abs(mean(turns)), 0.05, "The mean turn");
        assertBelow(Math.abs(standardDeviation(turns) - 0.2), 0.05, "The error in the spread of turns");
      });
    }));

  test("the slider changes the pace of the same people", () =>
    onEachSeed(figureScene("epidemic-pace"), (world) => {
      assertSays(world, "The slider changes the param while they walk");
      const ids = world.agents().id;
      for (const pace of [3, 0.5]) {
        moveSlider(world, "Pace", pace);
        world.step();
        assertBelow(Math.abs(world.metrics().meanSpeed - pace), 0.01, "The error in the pace");
        watch(world, TWO_MINUTES / 2);
      }
      assert.deepEqual(world.agents().id, ids);
    }));

  test("five are sick at the start, and only those in contact with the sick catch it", () =>
    onEachSeed(figureScene("epidemic-catch"), (world) => {
      assertSays(world, "Five are sick at the start, and it spreads by contact");
      assert.equal(world.agents("sick").count, 5);
      for (let tick = 0; tick < 60; tick++) {
        const outOfContact = [...world.agents("healthy").id].filter(
          (id) => id % 10 === 0 && world.inspect(id).senses.contacts.length === 0,
        );
        world.step();
        const sick = world.agents("sick").id;
        assert.ok(!outOfContact.some((id) => sick.includes(id)));
      }
      watch(world, TWO_MINUTES);
      assert.equal(world.agents("sick").count, world.count);
    }));

  test("an outbreak with recovery burns out before it has reached everyone", () =>
    onEachSeed(figureScene("epidemic-recover"), (world) => {
      assertSays(world, "The outbreak burns out before it has reached everyone");
      watch(world, TWO_MINUTES);
      const { healthy, sick, immune } = world.measures();
      assert.equal(sick, 0);
      assertAbove(healthy, 0, "The number spared");
      assertAbove(immune, healthy, "The number reached");
    }));

  test("when the immune become healthy again, the disease stays", () =>
    onEachSeed(figureScene("epidemic-wane"), (world) => {
      assertSays(world, "The immune become healthy again, and the disease stays");
      earlyAndLate(world, 20, () => assertAbove(world.measure("sick"), 0, "The number of sick"));
    }));

  test("births make up for those who die", () =>
    onEachSeed(figureScene("epidemic-births"), (world) => {
      assertSays(world, "Births make up for those who die of it");
      const atStart = world.count;
      earlyAndLate(world, 20, () => assertAbove(world.count, 0.9 * atStart, "The head count"));
      assertAbove(world.measure("deaths"), atStart / 4, "The number of deaths");
    }));
});

test("foragers keep eating, and new food keeps appearing", () =>
  onEachSeed(figureScene("forage"), (world) => {
    assertSays(world, "Each bug drives to the nearest food and eats it. New food keeps appearing");
    earlyAndLate(world, 0, () => assertAbove(gain(world, "eaten", 30), 30, "The food eaten in half a minute"));
    assert.ok(listOf(world, "bugs").every(({ eaten }) => eaten > 0));
  }));
