//! Contacts in seeded random worlds, beside a plain test of all pairs.

use crate::*;
use flockwork::boundary::shuffle_storage;
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};

const EDGES: [&str; 3] = ["open", "walls", "wrap"];
const HALF_SIZE: DVec3 = DVec3::new(9.0, 7.0, 2.0);
/// Each is a circle in the plane and a sphere in space. The first reaches the edge of the bounds.
const OBSTACLES: [(DVec3, f64); 2] =
    [(DVec3::new(8.0, 1.0, 0.0), 1.0), (DVec3::new(-3.0, -2.0, 0.0), 1.5)];
const SMALLEST_SOLID_RADIUS: f64 = 0.25;

struct Setting {
    edge: &'static str,
    has_z: bool,
    /// The most that any body moves in a tick, which lasts a second.
    step: f64,
}

impl Setting {
    fn all(step: f64) -> impl Iterator<Item = Self> {
        EDGES
            .into_iter()
            .flat_map(move |edge| [false, true].map(|has_z| Self { edge, has_z, step }))
    }

    fn point(&self, point: DVec3) -> Vec<f64> {
        point.to_array()[..if self.has_z { 3 } else { 2 }].to_vec()
    }

    /// It has every body, radii from 0.03 to 4, and births, deaths, jumps and changes of size.
    fn scene(&self) -> Value {
        let Self { edge, has_z, step } = *self;
        let inward = json!({ "drive": 1, "rules": [{ "type": "formula", "move": "-position" }] });
        let jump = json!({ "position": "[random(-9, 9), random(-7, 7)]" });
        let mut gnat = glider(0.03, step);
        gnat["update"] = json!([{ "rate": 0.1, "set": jump }, { "rate": 0.02, "become": "gull" }]);
        let mut gull = glider(0.4, step);
        gull["update"] = json!([{ "rate": 0.03, "die": true, "spawn": { "prefab": "gnat" } }]);
        let walker =
            json!({ "type": "walker", "radius": 0.5, "speed": step, "speedMultiplier": 1 });
        let spawn = |prefab, count| {
            let (min, max) = (self.point(-HALF_SIZE), self.point(HALF_SIZE));
            json!({ "prefab": prefab, "count": count, "min": min, "max": max, "speed": step })
        };
        let shape = if has_z { "sphere" } else { "circle" };
        json!({
            "dt": 1,
            "dimensions": if has_z { 3 } else { 2 },
            "bounds": { "type": edge, "min": self.point(-HALF_SIZE), "max": self.point(HALF_SIZE) },
            "obstacles": OBSTACLES.map(|(at, radius)| json!({ "shape": shape, "at": self.point(at), "radius": radius })),
            "prefabs": {
                "gnat": gnat,
                "gull": gull,
                "roc": glider(4.0, step),
                "cow": { "body": walker, "steering": inward, "update": [{ "rate": 0.05, "set": jump }] },
                "puck": { "body": { "type": "bug", "radius": SMALLEST_SOLID_RADIUS, "drag": 0 } },
            },
            "spawn": [spawn("gnat", 30), spawn("cow", 25), spawn("roc", 2), spawn("puck", 30), spawn("gull", 30)],
        })
    }

    fn offset(&self, from: DVec3, to: DVec3) -> DVec3 {
        let size = 2.0 * HALF_SIZE;
        let direct = to - from;
        if self.edge == "wrap" { direct - (direct / size).round() * size } else { direct }
    }

    /// Every agent with each later agent, each obstacle and the walls.
    fn pairs(&self, world: &World) -> BTreeMap<(u32, Other), Spacing> {
        let looks = world.looks();
        let view = world.view();
        let center = |slot: usize| {
            let z = view.z.get(slot).copied().unwrap_or(0.0);
            DVec3::new(view.x[slot].into(), view.y[slot].into(), z.into())
        };
        let look = |slot: usize| &looks[view.look[slot] as usize];
        let mut pairs = BTreeMap::new();
        for (slot, &id) in view.id.iter().enumerate() {
            let radius = look(slot).radius;
            let is_solid = look(slot).body != "bird";
            let mut add = |other, spacing: Spacing| {
                if spacing.distance < 1.02 * spacing.radii + 4.0 * self.step {
                    pairs.insert((id, other), spacing);
                }
            };
            for (other, &other_id) in view.id.iter().enumerate().filter(|&(_, &other)| other > id) {
                let distance = self.offset(center(slot), center(other)).length();
                let can_stop = is_solid && look(other).body != "bird";
                add(
                    Other::Agent(other_id),
                    Spacing { distance, radii: radius + look(other).radius, can_stop },
                );
            }
            for (obstacle, (at, size)) in (1..).zip(OBSTACLES) {
                let distance = self.offset(center(slot), at).length() - size;
                add(
                    Other::Obstacle(obstacle),
                    Spacing { distance, radii: radius, can_stop: is_solid },
                );
            }
            if self.edge == "walls" {
                let gaps = HALF_SIZE - center(slot).abs();
                let can_climb = self.has_z && !is_solid;
                let distance = if can_climb { gaps.min_element() } else { gaps.x.min(gaps.y) };
                add(Other::Walls, Spacing { distance, radii: radius, can_stop: true });
            }
        }
        pairs
    }
}

/// How a pair stands. Only those that a few steps could bring together are listed.
struct Spacing {
    distance: f64,
    radii: f64,
    can_stop: bool,
}

fn touching(pairs: &BTreeMap<(u32, Other), Spacing>) -> BTreeSet<(u32, Other)> {
    let touch = pairs.iter().filter(|(_, spacing)| spacing.distance < 1.02 * spacing.radii);
    touch.map(|(&pair, _)| pair).collect()
}

/// Steps are so short that a solid body is stopped only by what it touches.
#[test]
fn contacts_of_slow_bodies_are_just_the_pairs_that_begin_to_touch() {
    for setting in Setting::all(0.005 * SMALLEST_SOLID_RADIUS) {
        let mut world = watched(setting.scene());
        let mut before = BTreeSet::new();
        let mut total = 0;
        for tick in 1..=40 {
            let reported = contacts_in(&mut world, 1);
            let now = touching(&setting.pairs(&world));
            let mut expected: Vec<_> =
                now.difference(&before).map(|&(id, other)| (tick, id, other)).collect();
            expected.sort_by_key(|(.., other)| !matches!(other, Other::Agent(_)));
            assert_eq!(reported, expected, "{} bounds, z: {}", setting.edge, setting.has_z);
            total += expected.len();
            before = now;
        }
        assert!(total > 150, "only {total} contacts");
    }
}

#[test]
fn fast_bodies_add_only_the_pairs_of_which_one_could_stop_the_other() {
    let mut stop_count = 0;
    for setting in Setting::all(0.3) {
        let mut world = watched(setting.scene());
        let mut before = BTreeSet::new();
        // Those that were reported without touching, and have stayed close since.
        let mut stopped = BTreeSet::new();
        for _ in 0..40 {
            let list = contacts_in(&mut world, 1);
            let reported: BTreeSet<_> = list.iter().map(|&(_, id, other)| (id, other)).collect();
            assert_eq!(reported.len(), list.len(), "a pair came twice");
            let pairs = setting.pairs(&world);
            let now = touching(&pairs);
            assert!(reported.is_disjoint(&before), "a pair came again before it had parted");
            for pair in now.difference(&before) {
                assert!(reported.contains(pair) || stopped.contains(pair), "{pair:?} is missing");
            }
            for pair in reported.difference(&now) {
                // One that is not listed any more has jumped away at the end of the tick.
                assert!(pairs.get(pair).is_none_or(|spacing| spacing.can_stop), "{pair:?}");
                stop_count += 1;
            }
            stopped.extend(reported.union(&before));
            stopped.retain(|pair| pairs.get(pair).is_some_and(|spacing| spacing.can_stop));
            before = now;
        }
    }
    assert!(stop_count > 100, "only {stop_count} stops");
}

#[test]
fn events_do_not_depend_on_storage_and_change_no_byte_of_a_snapshot() {
    for setting in Setting::all(0.3) {
        let mut unwatched = world(setting.scene());
        let mut plain = watched(setting.scene());
        let mut shuffled = watched(setting.scene());
        for tick in 0..40 {
            shuffle_storage(&mut shuffled, tick);
            for world in [&mut unwatched, &mut plain, &mut shuffled] {
                world.step(1);
            }
            assert_eq!(take(&mut shuffled), take(&mut plain));
        }
        assert_eq!(plain.hash(), unwatched.hash());
        assert_eq!(plain.snapshot(), unwatched.snapshot());
    }
}

#[test]
fn a_restored_or_replayed_world_goes_on_with_the_same_events() {
    for setting in Setting::all(0.005 * SMALLEST_SOLID_RADIUS) {
        let mut original = watched(setting.scene());
        assert!(!contacts_in(&mut original, 10).is_empty());
        let replayed = World::replay(&original.recording(), flockwork::Functions::new(), None);
        let copies = [restored(&original), replayed.unwrap()];
        original.step(20);
        let expected = take(&mut original);
        for mut copy in copies {
            copy.keep_events(true);
            copy.step(20);
            assert_eq!(take(&mut copy), expected);
        }
    }
}

#[test]
fn a_large_flock_in_clumps_has_the_contacts_of_all_its_pairs() {
    for setting in Setting::all(0.05) {
        let mut scene = setting.scene();
        let mut dice = Dice(3);
        let mut clump = |prefab| {
            let at =
                HALF_SIZE * DVec3::new(dice.pick(&[-1.0, 0.3, 1.0]), dice.between(-1.0, 1.0), 0.9);
            json!({ "prefab": prefab, "count": 50, "at": setting.point(at), "radius": dice.pick(&[0.0, 0.2, 2.0]) })
        };
        scene["spawn"] = ["gnat", "gull", "gull", "gnat", "gull", "gull"].map(&mut clump).into();
        let mut world = watched(scene);
        let mut before = BTreeSet::new();
        for tick in 1..=8 {
            let is_agent = |other: &Other| matches!(other, Other::Agent(_));
            let mut reported = contacts_in(&mut world, 1);
            reported.retain(|(.., other)| is_agent(other));
            let now = touching(&setting.pairs(&world));
            let begun = now.difference(&before).filter(|(_, other)| is_agent(other));
            assert_eq!(reported, begun.map(|&(id, other)| (tick, id, other)).collect::<Vec<_>>());
            before = now;
        }
        assert!(before.len() > 1000);
    }
}
