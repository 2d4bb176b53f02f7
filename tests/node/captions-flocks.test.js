// Holds the flocking scenes, and the manual's figures of steering rules, to what their captions say.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  assertSays,
  builtInScene,
  choosePreset,
  figureScene,
  goToStage,
  mean,
  moveSlider,
  onSeeds,
  releasedScene,
  SEEDS,
  sample,
  share,
  TWO_MINUTES,
  watch,
} from "./captions-support.js";
import {
  bearingOf,
  birdsOf,
  cellCounts,
  centerOf,
  circling,
  distance,
  distanceWithin,
  flicker,
  isInside,
  isPartingRound,
  largestFlockShare,
  nearestGaps,
  nearestTo,
  polarization,
  shareInView,
  turnBetween,
} from "./flock-measures.js";

const ORIGIN = { x: 0, y: 0 };
const COLORS = ["orange", "blue", "green"];
/** Birds that are closer than this, which is under three wingspans, look like one flock. */
const FLOCK_LINK = 2.5;
/** To show that a check can fail, these seeds are enough. */
const FEW_SEEDS = [1, 2];

function assertAbove(value, least) {
  assert.ok(value > least, `${value} is not above ${least}`);
}

function assertBelow(value, most) {
  assert.ok(value < most, `${value} is not below ${most}`);
}

/** Runs `check` on what each seed gave, and gives a line for each seed on which an assertion failed. */
function failuresOf(runs, check) {
  return runs.flatMap((run, index) => {
    try {
      check(run);
      return [];
    } catch (error) {
      if (!(error instanceof assert.AssertionError)) throw error;
      return [`seed ${SEEDS[index]}: ${error.message}`];
    }
  });
}

/** Gives a function for the result of `run` on each seed. They are run once, however many claims look at them. */
function runsOf(scene, run, seeds = SEEDS) {
  let runs;
  return () => {
    runs ??= onSeeds(scene, run, seeds);
    return runs;
  };
}

/**
 * Tests that a caption has some words, and that `check` passes on each of the `runs`. It must fail
 * on one of the `falseRuns`, if there are any. Those are mostly of the first release, where the words were false.
 */
function claim(source, words, { runs, falseRuns }, check) {
  test(words, async () => {
    assertSays(source, words);
    assert.deepEqual(failuresOf(await runs(), check), []);
    if (falseRuns) assert.notDeepEqual(failuresOf(await falseRuns(), check), []);
  });
}

/** Cuts a list of frames into so many stretches of equal length. */
function stretchesOf(frames, count) {
  const length = Math.floor(frames.length / count);
  return Array.from({ length: count }, (_, index) => frames.slice(index * length, (index + 1) * length));
}

/** What `measure` gives early, from `delay` seconds on, and again after two minutes. Each is a list of ten. */
function earlyAndLate(world, delay, measure) {
  const SECONDS = 10;
  watch(world, delay);
  const early = sample(world, { seconds: SECONDS }, measure);
  watch(world, TWO_MINUTES - SECONDS - delay);
  return [early, sample(world, { seconds: SECONDS }, measure)];
}

const meanOf = (frames, key) => mean(frames.map((frame) => frame[key]));
const labelled = (entries, label) => entries.find((entry) => entry.label === label);
const flocksOf = (world) => Object.fromEntries(COLORS.map((color) => [color, birdsOf(world, color)]));
const everyBird = (flocks) => COLORS.flatMap((color) => flocks[color]);

/** The share of the birds whose nearest neighbour is of another colour. It is 2/3 when they are fully mixed. */
function mixing(flocks) {
  const birds = COLORS.flatMap((color) => flocks[color].map((bird) => ({ ...bird, color })));
  return share(birds, (bird) => nearestTo(bird, birds).color !== bird.color);
}

/** Where the orange birds are after ten more seconds, with the other flocks and without them. */
async function orangeWithAndWithoutOthers(scene, prepare) {
  const run = (isAlone) => (world) => {
    prepare(world);
    if (isAlone) world.remove([...world.agents("blue").id, ...world.agents("green").id]);
    watch(world, 10);
    return birdsOf(world, "orange");
  };
  const together = await onSeeds(scene, run(false));
  const alone = await onSeeds(scene, run(true));
  return together.map((birds, index) => [birds, alone[index]]);
}

describe("three-flocks", () => {
  const scene = builtInScene("three-flocks");
  /** The film is judged in stretches of 30 s. The first is early, and the last comes after two minutes. */
  const film = (world) => ({
    view: world.get("/view"),
    obstacles: world.obstacles(),
    stretches: stretchesOf(sample(world, { seconds: TWO_MINUTES + 30, every: 0.25 }, flocksOf), 5),
  });
  const runs = runsOf(scene, film);
  const falseRuns = runsOf(releasedScene("three-flocks"), film, FEW_SEEDS);
  const everyTwoSeconds = (frames) => frames.filter((_, index) => index % 8 === 0);

  claim(
    scene,
    "Each bird minds its own colour",
    { runs: () => orangeWithAndWithoutOthers(scene, () => {}) },
    ([together, alone]) => assert.deepEqual(together, alone),
  );

  claim(scene, "Orange parts round obstacles", { runs, falseRuns }, ({ obstacles, stretches }) => {
    for (const frames of stretches) {
      assert.ok(frames.some(({ orange }) => obstacles.some((obstacle) => isPartingRound(orange, obstacle))));
      for (const obstacle of obstacles) {
        assert.ok(frames.every(({ orange }) => !orange.some((bird) => isInside(bird, obstacle))));
      }
    }
  });

  claim(scene, "the others fly over", { runs, falseRuns }, ({ obstacles, stretches }) => {
    const isOver = (bird) => obstacles.some((obstacle) => isInside(bird, obstacle));
    for (const frames of stretches) {
      assertAbove(Math.max(...frames.map(({ blue, green }) => [...blue, ...green].filter(isOver).length)), 10);
    }
  });

  test("each colour is one flock, and not a heap", async () => {
    const wingspan = 2 * scene.prefabs.orangeBird.body.radius;
    const isOneFlock = ({ stretches }) => {
      for (const frames of stretches.map(everyTwoSeconds)) {
        for (const color of COLORS) {
          assertAbove(mean(frames.map((flocks) => largestFlockShare(flocks[color], FLOCK_LINK))), 0.8);
          assertAbove(mean(frames.flatMap((flocks) => nearestGaps(flocks[color]))), 0.6 * wingspan);
        }
      }
    };
    assert.deepEqual(failuresOf(await runs(), isOneFlock), []);
    assert.notDeepEqual(failuresOf(await falseRuns(), isOneFlock), []);
  });

  test("the flocks fill the view, stay in it, and each wheels through the middle", async () => {
    const fillsTheView = ({ view, stretches }) => {
      for (const frames of stretches) {
        const birds = everyTwoSeconds(frames).flatMap(everyBird);
        assertAbove(shareInView(birds, view), 0.93);
        assertAbove(cellCounts(birds, 3).size * 3 ** 2, 0.5 * 4 * view.max[0] * view.max[1]);
      }
      for (const frames of stretchesOf(stretches.flat(), 3)) {
        for (const color of COLORS) {
          assert.ok(frames.some((flocks) => flocks[color].some((bird) => distance(bird, ORIGIN) < 2)));
        }
      }
    };
    assert.deepEqual(failuresOf(await runs(), fillsTheView), []);
    assert.notDeepEqual(failuresOf(await falseRuns(), fillsTheView), []);
  });

  test("Click a bird", async () => {
    assertSays(scene, "Click a bird");
    const [{ show }] = await onSeeds(scene, (world) => world.get("/highlight"), [1]);
    assert.ok(show.includes("rules"));
  });
});

describe("flock-steps", () => {
  const scene = builtInScene("flock-steps");
  const stage = (label) => labelled(scene.stages, label);
  /** The seconds for which a reader stays on a stage before going on. Each seed has its own order of them. */
  const LINGERING = [3, 8, 60, 4, 25, 5, 14];

  /** Runs `run` on a world that a reader has just taken to a stage, in this release and in the first. */
  function atStage(label, run) {
    const reach = (world, seed) => {
      for (const [index, earlier] of scene.stages.slice(0, scene.stages.indexOf(stage(label))).entries()) {
        goToStage(world, earlier.label);
        watch(world, LINGERING[(seed + index) % LINGERING.length]);
      }
      goToStage(world, label);
      return run(world);
    };
    return { runs: runsOf(scene, reach), falseRuns: runsOf(releasedScene("flock-steps"), reach, FEW_SEEDS) };
  }

  function flight(world) {
    const birds = birdsOf(world);
    return {
      inView: shareInView(birds, world.get("/view")),
      together: largestFlockShare(birds, FLOCK_LINK, distanceWithin(world.get("/bounds"))),
      polarization: polarization(birds),
      flicker: flicker(world),
    };
  }

  const plain = atStage("Three rules", (world) => earlyAndLate(world, 3, flight));
  claim(stage("Three rules"), "The birds flock, but flicker", plain, (spells) => {
    for (const frames of spells) {
      assertAbove(meanOf(frames, "inView"), 0.95);
      assertAbove(meanOf(frames, "together"), 0.5);
      assertAbove(meanOf(frames, "flicker"), 0.3);
    }
  });

  const steered = atStage("Steered cohesion", (world) => earlyAndLate(world, 1, flight));
  claim(stage("Steered cohesion"), "makes the flight smooth", { runs: steered.runs }, (spells) => {
    for (const frames of spells) assertBelow(meanOf(frames, "flicker"), 0.01);
  });
  claim(stage("Steered cohesion"), "They fly off one edge, and in at the other", steered, (spells) => {
    for (const frames of spells) {
      assertAbove(meanOf(frames, "polarization"), 0.7);
      assert.equal(meanOf(frames, "inView"), 1);
    }
  });

  const held = atStage("Stay in radius", (world) => {
    assert.equal(world.get("/bounds/type"), "open");
    return earlyAndLate(world, 4, flight);
  });
  claim(stage("Stay in radius"), "brings them back", held, (spells) => {
    for (const frames of spells) assertAbove(meanOf(frames, "inView"), 0.85);
  });

  const colors = (world) => {
    const flocks = flocksOf(world);
    const birds = everyBird(flocks);
    return {
      inView: shareInView(birds, world.get("/view")),
      together: largestFlockShare(birds, FLOCK_LINK),
      mixing: mixing(flocks),
    };
  };
  const unfiltered = atStage("Three flocks", (world) => earlyAndLate(world, 5, colors));
  claim(stage("Three flocks"), "they mix into one", { runs: unfiltered.runs }, (spells) => {
    for (const frames of spells) {
      assertAbove(meanOf(frames, "inView"), 0.8);
      assertAbove(meanOf(frames, "together"), 0.9);
      assertAbove(meanOf(frames, "mixing"), 0.4);
    }
  });

  const filtered = atStage("Same-flock filter", (world) => earlyAndLate(world, 2, colors));
  claim(stage("Same-flock filter"), "The flocks ignore each other", filtered, (spells) => {
    for (const frames of spells) {
      assertAbove(meanOf(frames, "inView"), 0.9);
      assertBelow(meanOf(frames, "mixing"), 0.35);
    }
  });
  claim(
    stage("Same-flock filter"),
    "each bird sees only its own colour",
    { runs: () => orangeWithAndWithoutOthers(scene, (world) => goToStage(world, "Same-flock filter")) },
    ([together, alone]) => assert.deepEqual(together, alone),
  );

  const obstructed = atStage("An obstacle", (world) => {
    // The other flocks have no effect on the orange one, and would only take time.
    world.remove([...world.agents("blue").id, ...world.agents("green").id]);
    const [disc] = world.obstacles();
    return sample(world, { seconds: TWO_MINUTES + 30, every: 0.25 }, () => isPartingRound(birdsOf(world), disc));
  });
  claim(stage("An obstacle"), "the orange flock parts round the disc", obstructed, (frames) => {
    for (const stretch of stretchesOf(frames, 6)) assert.ok(stretch.includes(true));
  });
});

describe("couzin", () => {
  const scene = builtInScene("couzin");
  const preset = (label) => labelled(scene.presets, label);

  function school(world) {
    const fish = birdsOf(world);
    const center = centerOf(fish);
    const distances = fish.map((one) => distance(one, center));
    return {
      polarization: polarization(fish),
      circling: Math.abs(circling(fish)),
      inCore: share(distances, (away) => away < 2),
      near: share(distances, (away) => away < 20),
    };
  }
  const afterPreset = (label, delay) => (world) => {
    watch(world, 5);
    choosePreset(world, label);
    return earlyAndLate(world, delay, school);
  };

  function isMill(spells) {
    for (const frames of spells) {
      assertAbove(meanOf(frames, "circling"), 0.7);
      assertBelow(meanOf(frames, "inCore"), 0.025);
      assertAbove(meanOf(frames, "near"), 0.95);
    }
  }
  const opened = (world) => earlyAndLate(world, 15, school);
  const falseRuns = runsOf(releasedScene("couzin"), opened);
  claim(scene, "they soon circle an empty core", { runs: runsOf(scene, opened), falseRuns }, isMill);
  claim(preset("Mill"), "circle an empty core", { runs: runsOf(scene, afterPreset("Mill", 15)) }, isMill);

  claim(
    preset("Swarm"),
    "they stay together, in no order",
    { runs: runsOf(scene, afterPreset("Swarm", 3)) },
    (spells) => {
      for (const frames of spells) {
        assertAbove(meanOf(frames, "near"), 0.9);
        assertBelow(meanOf(frames, "polarization"), 0.35);
        assertBelow(meanOf(frames, "circling"), 0.35);
      }
    },
  );

  const runs = runsOf(scene, (world) => {
    const wide = afterPreset("Parallel", 3)(world);
    moveSlider(world, "Orientation", 1);
    watch(world, 10);
    return { wide, narrow: sample(world, { seconds: 10 }, school) };
  });
  claim(preset("Parallel"), "they keep travelling as one", { runs }, ({ wide }) => {
    for (const frames of wide) {
      assertAbove(meanOf(frames, "polarization"), 0.75);
      assertAbove(meanOf(frames, "near"), 0.95);
    }
  });
  claim(preset("Parallel"), "Narrow it, and the order breaks", { runs }, ({ narrow }) => {
    assertBelow(meanOf(narrow, "polarization"), 0.35);
  });
});

describe("vicsek", () => {
  const scene = builtInScene("vicsek");
  const preset = (label) => labelled(scene.presets, label);
  const order = (world) => polarization(birdsOf(world));

  /** The order early and late, and then soon after the noise has been changed. */
  function orderAroundChange(world, noise) {
    const before = earlyAndLate(world, 5, order).map(mean);
    moveSlider(world, "Noise", noise);
    watch(world, 5);
    return { before, after: mean(sample(world, { seconds: 5 }, order)) };
  }
  function melts({ before, after }) {
    assertAbove(Math.min(...before), 0.9);
    assertBelow(after, 0.25);
  }
  /** Presses a preset in the large world, which it must undo. */
  const afterBands = (label, noise) => (world) => {
    choosePreset(world, "Bands");
    world.step(1);
    choosePreset(world, label);
    for (const pointer of ["/bounds/max", "/timeScale", "/prefabs/particle/body/maxSpeed", "/sliders/1/max"]) {
      const written = pointer.split("/").reduce((part, key) => (key ? part[key] : part), scene);
      assert.deepEqual(world.get(pointer), written);
    }
    assert.equal(world.count, scene.spawn[0].count);
    return orderAroundChange(world, noise);
  };

  const opened = runsOf(scene, (world) => orderAroundChange(world, 5));
  claim(scene, "Raise the noise, and the order melts", { runs: opened }, melts);
  claim(
    preset("Order"),
    "they all come to head one way. Raise the noise, and the order melts",
    { runs: runsOf(scene, afterBands("Order", 5)) },
    melts,
  );
  claim(
    preset("Disorder"),
    "no heading wins. Lower the noise, and the order comes back",
    { runs: runsOf(scene, afterBands("Disorder", 0.5)) },
    ({ before, after }) => {
      assertBelow(Math.max(...before), 0.25);
      assertAbove(after, 0.9);
    },
  );

  const SLABS = 16;
  /** The particles in each of the slabs into which the world's length is cut. */
  function slabsOf(world) {
    const length = world.get("/bounds/max/0");
    const slabs = Array.from({ length: SLABS }, () => []);
    for (const particle of birdsOf(world)) slabs[Math.floor((SLABS * particle.x) / length) % SLABS].push(particle);
    return slabs;
  }

  /** Compares the fullest slabs with the emptiest half, and sees whether the fullest has moved on a moment later. */
  function band(world) {
    const slabs = slabsOf(world);
    const ranked = slabs.toSorted((a, b) => b.length - a.length);
    const dense = ranked.slice(0, 2);
    const gas = ranked.slice(SLABS / 2);
    const density = (some) => mean(some.map((slab) => slab.length));
    watch(world, 0.5);
    const slabsAhead = 2 * Math.sign(mean(ranked[0].map(({ heading }) => Math.cos(heading))));
    const from = slabs.indexOf(ranked[0]);
    const later = slabsOf(world);
    return {
      contrast: density(dense) / density(gas),
      extraOrder: polarization(dense.flat()) - polarization(gas.flat()),
      hasMovedOn: later.at((from + slabsAhead) % SLABS).length > later[from].length,
    };
  }

  // To save time, this runs a strip of the world. It has the full length and the same density.
  const STRIP_SHARE = 1 / 4;
  const inStrip = (noise) => (world) => {
    choosePreset(world, "Bands");
    if (noise) moveSlider(world, "Noise", noise);
    world.set({
      "/bounds/max/1": STRIP_SHARE * world.get("/bounds/max/1"),
      "/spawn/0/count": STRIP_SHARE * world.count,
    });
    return earlyAndLate(world, 20, band);
  };
  const strips = { runs: runsOf(scene, inStrip()), falseRuns: runsOf(scene, inStrip(3), [1]) };
  claim(preset("Bands"), "dense bands, which sweep through a thin, disordered gas", strips, (spells) => {
    for (const frames of spells) {
      assertAbove(meanOf(frames, "contrast"), 2.5);
      assertAbove(meanOf(frames, "extraOrder"), 0.15);
      assertAbove(meanOf(frames, "hasMovedOn"), 0.65);
    }
  });
});

describe("murmuration", () => {
  const scene = builtInScene("murmuration");

  /** How many times as long as it is wide a cloud is, from the axes of its covariance. */
  function elongation(birds) {
    const center = centerOf(birds);
    const xx = mean(birds.map(({ x }) => (x - center.x) ** 2));
    const yy = mean(birds.map(({ y }) => (y - center.y) ** 2));
    const xy = mean(birds.map(({ x, y }) => (x - center.x) * (y - center.y)));
    const difference = Math.hypot(xx - yy, 2 * xy);
    return Math.sqrt((xx + yy + difference) / (xx + yy - difference));
  }
  /** Measures a cloud whose sky is `shrink` times smaller than the scene's. */
  function cloud(world, shrink) {
    const CELL_SIDE = 20;
    const birds = birdsOf(world).map((bird) => ({ ...bird, x: shrink * bird.x, y: shrink * bird.y }));
    const cellsInView = (4 * scene.view.max[0] * scene.view.max[1]) / CELL_SIDE ** 2;
    return {
      inView: shareInView(birds, scene.view),
      skyCovered: cellCounts(birds, CELL_SIDE).size / cellsInView,
      elongation: elongation(birds),
      polarization: polarization(birds),
    };
  }
  /** A cloud is folded when its parts fly different ways, so that its polarization is low. */
  function stretchesAndFolds(frames) {
    const all = (key) => frames.map((frame) => frame[key]);
    assertAbove(meanOf(frames, "inView"), 0.85);
    assertBelow(meanOf(frames, "skyCovered"), 0.5);
    assertAbove(Math.max(...all("elongation")) / Math.min(...all("elongation")), 1.3);
    assertAbove(Math.max(...all("polarization")) - Math.min(...all("polarization")), 0.2);
  }

  // To save time, ten seeds run a model of the scene at the same density. Its lengths and times are
  // a fifth of the scene's, but for the spacing of the birds. One seed runs the whole, early on.
  const SHRINK = 5;
  const model = runsOf(scene, (world) => {
    choosePreset(world, "Roost");
    const starling = "/prefabs/starling";
    const roostRule = `${starling}/steering/rules/3`;
    const scaled = (pointer, factor) => ({ [pointer]: factor * world.get(pointer) });
    const rewritten = (pointer) => ({ [pointer]: world.get(pointer).replace(/time|position/g, `(${SHRINK} * $&)`) });
    world.set({
      ...rewritten("/define/roost"),
      ...rewritten(`${roostRule}/move`),
      ...scaled(`${roostRule}/weight`, SHRINK),
      ...scaled(`${starling}/body/maxTurnRate`, SHRINK),
      ...scaled("/timeScale", 1 / SHRINK),
      ...scaled("/spawn/0/at/0", 1 / SHRINK),
      ...scaled("/spawn/0/radius", 1 / SHRINK),
      ...scaled("/spawn/0/count", 1 / SHRINK ** 2),
    });
    const frames = sample(world, { seconds: TWO_MINUTES + 20 }, () => cloud(world, SHRINK));
    return [frames.slice(0, 20), frames.slice(-20)];
  });
  claim(labelled(scene.presets, "Roost"), "the cloud stretches and folds", { runs: model }, (spells) => {
    for (const frames of spells) stretchesAndFolds(frames);
  });
  const whole = runsOf(scene, (world) => sample(world, { seconds: 12 }, () => cloud(world, 1)), [1]);
  claim(scene, "the cloud stretches and folds", { runs: whole }, stretchesAndFolds);

  // This runs a part of the sky, an eighth as long and as high, at the same density.
  const wideSky = runsOf(scene, (world) => {
    choosePreset(world, "Wide sky");
    assert.equal(world.get("/sliders/0/max"), 500_000);
    const shrunk = (corner) => world.get(corner).map((part) => part / 8);
    const bounds = { type: "wrap", min: shrunk("/bounds/min"), max: shrunk("/bounds/max") };
    world.set({ "/bounds": bounds, "/spawn/0/count": Math.round(world.count / 8 ** 2) });
    const crowding = () => world.count / cellCounts(birdsOf(world), 2).size;
    const atFirst = crowding();
    return earlyAndLate(world, 3, () => crowding() / atFirst);
  });
  claim(labelled(scene.presets, "Wide sky"), "they gather into flocks", { runs: wideSky }, (spells) => {
    for (const gains of spells) assertAbove(mean(gains), 2);
  });
});

describe("predator", () => {
  const scene = builtInScene("predator");
  const runs = runsOf(scene, (world) =>
    sample(world, { seconds: TWO_MINUTES + 40, every: 1 }, () => {
      const starlings = birdsOf(world, "starlings");
      const [hawk] = birdsOf(world, "hawks");
      const threatened = starlings.filter((bird) => distance(bird, hawk) < 3);
      return {
        together: largestFlockShare(starlings, 1.5),
        inView: shareInView(starlings, scene.view),
        awayFromHawk: threatened.map((bird) => -Math.cos(bearingOf(hawk, bird))),
      };
    }),
  );

  claim(scene, "switches each starling between flocking and fleeing", { runs }, (frames) => {
    for (const stretch of stretchesOf(frames, 4)) {
      assertAbove(mean(stretch.flatMap(({ awayFromHawk }) => awayFromHawk)), 0.5);
      assertAbove(mean(stretch.map(({ inView }) => inView)), 0.95);
    }
  });

  claim(scene, "The hawk splits the flock, and it joins up again", { runs }, (frames) => {
    for (const stretch of stretchesOf(frames, 4)) {
      const split = stretch.findIndex(({ together }) => together < 0.85);
      assert.ok(split >= 0, "it is never split");
      assert.ok(
        stretch.slice(split).some(({ together }) => together > 0.97),
        "it never joins up",
      );
    }
  });
});

describe("the figures of steering rules", () => {
  /**
   * Tests that `measure` is, on average, above `least` or below `most`, early and after two minutes.
   * It must not be so once the figure's own rule has been switched off.
   */
  function figure(name, words, { least = -Infinity, most = Infinity, delay = 10, switchOff }, measure) {
    test(`${name}: ${words}`, async () => {
      const scene = figureScene(name);
      assertSays(scene, words);
      const run = (world) => earlyAndLate(world, delay, measure).map((values) => mean(values.flat()));
      const check = (means) => {
        for (const value of means) {
          assertAbove(value, least);
          assertBelow(value, most);
        }
      };
      assert.deepEqual(failuresOf(await onSeeds(scene, run), check), []);
      const runWithout = (world) => {
        if (switchOff) world.set(switchOff);
        else moveSlider(world, "Weight", 0);
        return run(world);
      };
      assert.notDeepEqual(failuresOf(await onSeeds(scene, runWithout, FEW_SEEDS), check), []);
    });
  }

  const followers = (world) => birdsOf(world, "birds");
  const gullOf = (world) => birdsOf(world, "leader")[0];
  const gapIn = (world) => distanceWithin(world.get("/bounds"));
  const meanGap = (world) => mean(nearestGaps(followers(world), gapIn(world)));
  const ahead = ({ x, y, heading }, forward, left = 0) => ({
    x: x + forward * Math.cos(heading) - left * Math.sin(heading),
    y: y + forward * Math.sin(heading) + left * Math.cos(heading),
  });
  /** The cosine of the angle between each bird's heading and its nearest neighbour's. */
  function likeness(world) {
    const birds = followers(world);
    return birds.map((bird) => Math.cos(bird.heading - nearestTo(bird, birds, gapIn(world)).heading));
  }

  figure("alignment", "heads the way its neighbours do", { least: 0.8 }, likeness);
  figure("cohesion", "heads for its neighbours' centre", { most: 1.4 }, meanGap);
  figure("avoidance", "keeps clear of the others", { least: 2.2 }, meanGap);
  figure("steeredCohesion", "The same pull, taken as a smooth turn", { most: 1.2 }, (world) =>
    flicker(world) > 0.2 ? Infinity : meanGap(world),
  );
  figure("zones", "Repulsion, orientation and attraction", { least: 0.5 }, (world) =>
    meanGap(world) > 0.6 && meanGap(world) < 1.6 ? likeness(world) : 0,
  );
  figure(
    "perception",
    "follows its seven nearest, however far off",
    { least: 0.9, switchOff: { "/prefabs/follower/steering/nearest": null } },
    (world) => Array.from(world.agents().id, (id) => Number(world.inspect(id).mind.neighbors.length === 7)),
  );

  figure("stayInRadius", "A pull near the rim turns them back", { least: 0.95 }, (world) =>
    share(followers(world), (bird) => distance(bird, ORIGIN) < 7),
  );
  figure("avoidWalls", "They turn before the wall", { most: 0.02 }, (world) =>
    share(followers(world), ({ x, y }) => Math.abs(x) > 11.5 || Math.abs(y) > 5.5),
  );
  figure("avoidObstacles", "They turn along what lies ahead, and never enter it", { most: 0.01 }, (world) => {
    const isInAny = (point) => world.obstacles().some((obstacle) => isInside(point, obstacle));
    assert.ok(!followers(world).some(isInAny));
    return share(followers(world), (bird) => isInAny(ahead(bird, 0.6)));
  });
  figure("wander", "drifts left and right at random", { least: 0.15 }, (world) => {
    const before = followers(world);
    watch(world, 0.2);
    const turns = followers(world).map(({ heading }, index) => turnBetween(before[index].heading, heading));
    return Math.min(
      share(turns, (turn) => turn > 0.05),
      share(turns, (turn) => turn < -0.05),
    );
  });
  // On a figure of eight, a bird goes one way round the right half and the other way round the left.
  figure("followPath", "They fly a figure of eight", { least: 0.6 }, (world) =>
    followers(world).map((bird) => {
      const side = Math.sign(bird.x);
      return side * circling([bird], { x: 6 * side, y: 0 });
    }),
  );
  figure("flowField", "They ride a whirl", { least: 0.7 }, (world) => circling(followers(world), ORIGIN));
  figure(
    "formula",
    "sends them round a ring",
    { least: 0.9, switchOff: { "/prefabs/follower/steering/rules/0/weight": 0 } },
    (world) =>
      followers(world).map((bird) => (Math.abs(distance(bird, ORIGIN) - 4) < 1 ? circling([bird], ORIGIN) : 0)),
  );

  figure("seek", "They head straight for the gull", { most: 0.2 }, (world) =>
    followers(world).map((bird) => Math.abs(bearingOf(gullOf(world), bird))),
  );
  figure("pursue", "They head for where the gull is about to be", { least: 0.1 }, (world) => {
    const gull = gullOf(world);
    const soon = ahead(gull, gull.speed);
    return followers(world).map((bird) => Math.abs(bearingOf(gull, bird)) - Math.abs(bearingOf(soon, bird)));
  });
  figure("evade", "They get out of the gull's way", { most: 0.03 }, (world) =>
    share(followers(world), (bird) => distance(bird, ahead(gullOf(world), 1)) < 2),
  );
  figure("flee", "They scatter from your pointer", { most: 0.02 }, (world) => {
    world.setPlayer([0, 0]);
    watch(world, 1);
    return share(followers(world), (bird) => distance(bird, ORIGIN) < 3);
  });
  figure("arrive", "It slows to a stop at your pointer", { most: 0.3 }, (world) => {
    world.setPlayer([3, -4]);
    watch(world, 5);
    const [bird] = followers(world);
    world.setPlayer(null);
    return distance(bird, { x: 3, y: -4 }) + bird.speed;
  });
  claim(
    figureScene("arrive"),
    "or else at each end in turn",
    { runs: runsOf(figureScene("arrive"), (world) => sample(world, { seconds: 132, every: 6 }, followers).flat()) },
    (stops) => {
      for (const [index, { x, speed }] of stops.entries()) {
        assertAbove(index % 2 === 0 ? x : -x, 7.5);
        assertBelow(speed, 0.3);
      }
    },
  );
  figure("followLeader", "Each keeps its own place behind the gull", { most: 1 }, (world) => {
    const birds = followers(world);
    const offsetOf = (prefab) => world.get(`/prefabs/${prefab}/steering/rules/0/offset`);
    const places = ["follower", "right", "farLeft", "farRight"].map((name) => ahead(gullOf(world), ...offsetOf(name)));
    return places.map((place, index) => distance(birds[index], place));
  });
  figure("interpose", "keeps midway between the other two", { most: 1.2 }, (world) =>
    distance(followers(world)[0], centerOf([gullOf(world), ...birdsOf(world, "ward")])),
  );
  figure("hide", "They keep an obstacle between themselves and the gull", { least: 0.6 }, (world) => {
    const gull = gullOf(world);
    const obstacles = world.obstacles();
    const STEPS = 40;
    const lineOfSight = (bird) =>
      Array.from({ length: STEPS }, (_, step) => ({
        x: bird.x + ((gull.x - bird.x) * step) / STEPS,
        y: bird.y + ((gull.y - bird.y) * step) / STEPS,
      }));
    const isBlocked = (point) => obstacles.some((obstacle) => isInside(point, obstacle));
    return share(followers(world), (bird) => lineOfSight(bird).some(isBlocked));
  });
});
