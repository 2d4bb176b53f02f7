//! Births, deaths, and changes of prefab and place.

use super::*;
use flockwork::Assignment;

fn eastward() -> Value {
    json!({ "drive": 1, "rules": [{ "type": "formula", "move": "[2, 0]" }] })
}

#[test]
fn a_child_starts_at_rest_where_its_parent_has_moved_to_even_if_that_died() {
    let mut world = world(json!({
        "dt": 0.5,
        "prefabs": {
            "parent": { "steering": eastward(), "update": [{ "die": true, "spawn": { "prefab": "child", "count": 400.9 } }] },
            "child": { "steering": eastward(), "vars": { "born": "x" } },
        },
        "spawn": [{ "prefab": "parent", "at": [1, 3] }],
    }));
    world.step(1);
    assert_eq!(positions(&world, None), [[2.0, 3.0]; 400]);
    assert_eq!(world.agents(None).speed, [0.0; 400]);
    assert_eq!(var(&world, "born"), [2.0; 400]);
    // The mean of 400 random directions is about 0.05 long.
    assert!(world.metrics(None).polarization < 0.15);
}

#[test]
fn a_litters_formulas_are_the_parents_and_each_child_rolls_for_itself() {
    let litter = json!({
        "prefab": "child", "count": "n", "at": "position + [n, 0]", "heading": "n / 4",
        "vars": { "n": "n + random()" },
    });
    let mut world = world(json!({
        "prefabs": {
            "parent": { "vars": { "n": 3 }, "update": [{ "spawn": litter, "set": { "n": 0 } }] },
            "child": { "groups": ["young"], "vars": { "n": 50, "double": "2 * n" } },
        },
        "spawn": [{ "prefab": "parent", "at": [1, 1] }, { "prefab": "parent", "vars": { "n": -2 } }],
    }));
    world.step(2);
    assert_eq!(positions(&world, Some("young")), [[4.0, 1.0]; 3]);
    assert!(
        world.agents(Some("young")).heading.iter().all(|heading| (heading - 0.75).abs() < 1e-6)
    );
    let values = &var(&world, "n")[2..];
    assert!(values.iter().all(|n| (3.0..4.0).contains(n)));
    assert!(values[0] != values[1] && values[1] != values[2]);
    assert_eq!(var(&world, "double")[2..], values.iter().map(|n| 2.0 * n).collect::<Vec<_>>());
}

#[test]
fn patches_and_the_world_spawn_after_the_agents() {
    let mut world = world(json!({
        "update": [{ "spawn": { "prefab": "bird", "at": "[7, 7]" } }],
        "patches": { "min": [0, 0], "max": [2, 2], "update": [{ "when": "x > 1", "spawn": { "prefab": "bird" } }] },
        "prefabs": { "p": { "update": [{}, {}, { "spawn": { "prefab": "bird" }, "die": true }] } },
        "spawn": [{ "prefab": "p", "at": [-3, 0] }],
    }));
    world.step(1);
    assert_eq!(positions(&world, None), [[-3.0, 0.0], [1.5, 0.5], [1.5, 1.5], [7.0, 7.0]]);
}

#[test]
fn births_stop_at_max_agents_and_the_dead_make_room_first() {
    let litter = json!({ "prefab": "child", "count": 2, "vars": { "parent": "id" } });
    let mut world = world(json!({
        "maxAgents": 6,
        "prefabs": {
            "p": { "update": [{ "spawn": litter }, { "when": "id == 4", "die": true }] },
            "child": { "vars": { "parent": 0 } },
        },
        "spawn": [{ "prefab": "p", "count": 4 }],
    }));
    world.step(5);
    assert_eq!(world.agents(None).id, [1, 2, 3, 5, 6, 7]);
    assert_eq!(var(&world, "parent")[3..], [1.0, 1.0, 2.0]);
    assert_one_message(&mut world, "maxAgents");
}

#[test]
fn a_box_fills_with_solid_children_that_never_overlap_and_then_says_so() {
    for body in [
        json!({ "type": "walker", "radius": 0.3 }),
        json!({ "type": "bug", "radius": 0.3, "drag": 1 }),
    ] {
        let mut world = world(json!({
            "bounds": { "type": "walls", "min": [-2, -2], "max": [2, 2] },
            "obstacles": [{ "shape": "circle", "at": [1, 1], "radius": 0.5 }],
            "prefabs": { "p": { "body": body, "update": [{ "spawn": { "prefab": "p" } }] } },
            "spawn": [{ "prefab": "p", "at": [0, 0] }],
        }));
        for tick in 0..10 {
            world.step(1);
            assert_solids_are_apart(&world, &format!("tick {tick}"));
        }
        for place in positions(&world, None) {
            assert!(
                place[0].abs().max(place[1].abs()) < 1.7001 && distance(place, [1.0, 1.0]) > 0.7999
            );
        }
        // Discs that are dropped at random jam when they cover 0.55 of a plane, which is 28 here.
        assert!(world.count() > 20, "{}", world.count());
        assert_one_message(&mut world, "no room");
    }
}

#[test]
fn a_solid_child_that_finds_no_room_leaves_its_turn_to_a_later_one() {
    let mut world = world(json!({
        "maxAgents": 3,
        "bounds": { "type": "walls", "min": [-1, -1], "max": [1, 1] },
        "prefabs": { "giant": { "body": { "type": "walker", "radius": 0.9 } } },
        "update": [{ "spawn": { "prefab": "giant", "count": 2 } }, { "spawn": { "prefab": "bird" } }],
    }));
    world.step(1);
    assert_eq!(prefabs_of(&world), ["giant", "bird"]);
}

#[test]
fn a_new_place_is_held_within_walls_and_a_solid_agent_takes_the_nearest_free_spot() {
    let moved = |body: &str, to: &str| {
        let mut world = world(json!({
            "bounds": { "type": "walls", "min": [-5, -5], "max": [5, 5] },
            "obstacles": [{ "shape": "circle", "at": [0, 3], "radius": 1 }],
            "prefabs": {
                "post": { "body": { "type": "walker", "radius": 0.5 } },
                "p": { "body": { "type": body, "radius": 0.05 }, "update": [{ "set": { "position": to } }] },
            },
            "spawn": [{ "prefab": "post", "at": [0, 0] }, { "prefab": "p", "at": [-3, -3] }],
        }));
        world.step(1);
        assert_eq!(position(&world, 1), [0.0, 0.0]);
        position(&world, 2)
    };
    assert_near(moved("bird", "[1e30, 1]"), [5.0, 1.0]);
    assert_near(moved("bird", "[0.2, 0]"), [0.2, 0.0]);
    for body in ["walker", "bug"] {
        for (wanted, nearest) in
            [("[99, 1]", [4.95, 1.0]), ("[0.3, 0]", [0.55, 0.0]), ("[0, 3.5]", [0.0, 4.05])]
        {
            let place = moved(body, wanted);
            // The search goes in steps of about a radius.
            assert!(distance(place, nearest) < 0.15, "a {body} for {wanted} is at {place:?}");
        }
    }
}

#[test]
fn a_place_however_far_leaves_a_world_that_runs_and_can_be_saved() {
    for edge in ["open", "walls", "wrap"] {
        for body in BODIES {
            let far = "[3e38, -1e20] * random()";
            let mut world = world(json!({
                "bounds": { "type": edge },
                "prefabs": { "p": {
                    "body": { "type": body },
                    "steering": { "rules": [{ "type": "formula", "move": far }, { "type": "cohesion", "weight": "3e38 * random()" }] },
                    "senses": { "few": { "nearest": 2 } },
                    "update": [{ "set": { "position": far }, "claim": "few", "spawn": { "prefab": "p", "at": far, "heading": "1e30 * id" } }],
                } },
                "spawn": [{ "prefab": "p", "count": 5 }],
            }));
            world.step(4);
            let agents = world.agents(None);
            let numbers = [agents.x, agents.y, agents.heading, agents.speed].concat();
            assert!(numbers.iter().all(|number| number.is_finite()), "{edge} {body}");
            assert_eq!(restored(&world).hash(), world.hash(), "{edge} {body}");
        }
    }
}

#[test]
fn become_keeps_id_place_velocity_and_vars_and_takes_all_else() {
    for old_body in BODIES {
        for new_body in BODIES {
            let scene = |steps: Value| {
                json!({
                    "prefabs": {
                        "old": { "body": { "type": old_body }, "steering": eastward(), "groups": ["old"], "vars": { "kept": 1, "shared": 2 }, "update": steps },
                        "new": {
                            "body": { "type": new_body, "radius": 0.05 }, "groups": ["new"], "skin": "#123456",
                            "vars": { "shared": 20, "gained": "shared + 1" }, "update": [{ "set": { "gained": 9 } }],
                        },
                    },
                    "spawn": [{ "prefab": "old", "at": [1, 2], "heading": 0.5, "speed": 0.5 }],
                })
            };
            let mut unchanged = world(scene(json!([])));
            let mut world = world(scene(json!([{ "become": "new" }])));
            unchanged.step(1);
            world.step(1);
            let old = unchanged.inspect(1).unwrap();
            let new = world.inspect(1).unwrap();
            assert_eq!(
                [new.x, new.y, new.heading, new.speed],
                [old.x, old.y, old.heading, old.speed]
            );
            assert_eq!(
                (new.body, new.radius, &*new.skin, new.mind),
                (new_body, 0.05, "#123456", None)
            );
            assert_eq!(new.groups, ["new"]);
            assert_eq!(
                ["kept", "shared", "gained"].map(|name| var(&world, name)[0]),
                [1.0, 2.0, 3.0]
            );
            assert_eq!(world.looks()[world.view().look[0] as usize].prefab, "new");
            world.step(1);
            assert_eq!(var(&world, "gained"), [9.0]);
        }
    }
}

#[test]
fn become_loses_tags_and_an_assigned_mind_and_skin() {
    let mut world = world(json!({
        "prefabs": { "p": { "groups": ["us"], "skin": "#123456", "steering": eastward(), "update": [{ "become": "p" }] } },
        "spawn": [{ "prefab": "p" }],
    }));
    world.tag(&[1], "marked").unwrap();
    world.assign("us", Assignment::Tree("critter"), Some("red")).unwrap();
    world.step(1);
    let agent = world.inspect(1).unwrap();
    assert_eq!(agent.groups, ["us"]);
    assert_eq!((&*agent.skin, agent.assigned, agent.remembered), ("#123456", false, None));
    assert!(matches!(agent.mind, Some(MindView::Steering { .. })));
}

#[test]
fn members_of_a_hive_in_unison_leave_it_by_become_and_by_death_as_the_rest_carry_on() {
    for body in BODIES {
        let mut world = world(json!({
            "dt": 0.1,
            "assets": { "march.behavior": "{ steer: { rules: [{ type: formula, move: '[0, 1]' }] } }" },
            "groups": [{ "label": "herd", "hive": { "behavior": "march", "unison": true } }],
            "prefabs": {
                "loner": { "body": { "type": body } },
                "member": { "parent": "loner", "update": [
                    { "when": "id == 1", "die": true },
                    { "when": "id == 2", "become": "loner", "spawn": { "prefab": "member" } },
                    { "when": "time > 2", "die": true },
                ] },
            },
            "spawn": (0..4).map(|x| json!({ "prefab": "member", "at": [3 * x, 0], "heading": 1.5, "hive": "herd" })).collect::<Value>(),
        }));
        world.step(1);
        let hives = [2, 3, 4, 5].map(|id| world.inspect(id).unwrap().hive.is_some());
        assert_eq!(hives, [false, true, true, false]);
        assert_eq!(world.inspect(2).unwrap().mind, None);
        let before = position(&world, 3);
        world.step(10);
        assert!(position(&world, 3)[1] > before[1] + 0.01, "{body}");
        world.step(20);
        assert_eq!(world.agents(None).id, [2]);
        assert_eq!(restored(&world).hash(), world.hash());
    }
}

#[test]
fn birds_that_become_solid_in_a_heap_are_parted() {
    let mut world = world(json!({
        "prefabs": { "p": { "update": [{ "become": "deer" }] } },
        "spawn": [{ "prefab": "p", "count": 50, "at": [0, 0] }],
    }));
    world.step(1);
    assert_eq!(prefabs_of(&world), ["deer"; 50]);
    assert_solids_are_apart(&world, "after one tick");
}

#[test]
fn what_agents_take_trade_and_bequeath_adds_up_exactly() {
    for body in BODIES {
        let mut world = world(json!({
            "dt": 0.1,
            "bounds": { "type": "wrap", "min": [-6, -6], "max": [6, 6] },
            "vars": { "bank": 0 },
            "patches": { "vars": { "coins": 10 } },
            "prefabs": { "p": {
                "body": { "type": body, "radius": 0.05 },
                "steering": { "rules": [{ "type": "wander" }] },
                "vars": { "coins": 0 },
                "senses": { "near": { "radius": 1 } },
                "update": [
                    { "claim": "patch", "when": "patch.coins > 0", "add": { "patch.coins": -1 }, "set": { "coins": "coins + 1" } },
                    // The givers of a round are never among its takers, whose own writes would be lost.
                    { "claim": "near", "when": "id % 2 && !(other.id % 2)", "set": { "coins": 0 }, "other": { "set": { "coins": "other.coins + coins" } } },
                    { "rate": 0.3, "set": { "coins": "coins - floor(coins / 2)" }, "spawn": { "prefab": "p", "vars": { "coins": "floor(coins / 2)" } } },
                    { "rate": 0.3, "die": true, "add": { "world.bank": "coins % 2", "patch.coins": "coins - coins % 2" } },
                ],
            } },
            "spawn": [{ "prefab": "p", "count": 100 }],
        }));
        let total = |world: &World| {
            measure(world, "sum(agents, coins) + sum(patches, patch.coins) + world.bank")
        };
        assert!(samples(&mut world, 1, total).take(100).all(|total| total == 1440.0), "{body}");
        assert!(measure(&world, "world.bank") > 20.0);
    }
}

/// Sixteen walkers with these steps, which all but fill a box.
fn full_box(steps: Value) -> World {
    let places =
        (0..16).map(|index| [index % 4, index / 4].map(|place| 0.51 + 1.01 * f64::from(place)));
    world(json!({
        "bounds": { "type": "walls", "min": [0, 0], "max": [4.05, 4.05] },
        "prefabs": { "p": { "body": { "type": "walker", "radius": 0.5 }, "update": steps } },
        "spawn": places.map(|at| json!({ "prefab": "p", "at": at })).collect::<Value>(),
    }))
}

#[test]
fn a_child_is_born_where_it_fits_though_an_earlier_one_found_no_room() {
    let mut world = full_box(json!([
        { "when": "id == 1", "spawn": { "prefab": "p" } },
        { "when": "id == 16", "spawn": { "prefab": "p" }, "die": true },
    ]));
    world.step(1);
    assert_eq!(world.count(), 16);
    assert_solids_are_apart(&world, "after the birth");
}

#[test]
fn solid_agents_that_all_jump_in_a_full_box_never_overlap() {
    let mut world =
        full_box(json!([{ "rate": 60, "set": { "position": "[random(0, 4), random(0, 4)]" } }]));
    for tick in 0..20 {
        world.step(1);
        assert_solids_are_apart(&world, &format!("tick {tick}"));
    }
}

#[test]
fn thousands_of_solid_children_of_one_spot_pack_round_it() {
    let mut world = world(json!({
        "bounds": { "type": "walls", "min": [-60, -60], "max": [60, 60] },
        "update": [{ "spawn": { "prefab": "walker", "count": 2000, "at": "[0, 0]" } }],
        "prefabs": { "walker": { "body": { "type": "walker", "radius": 0.3 } } },
    }));
    world.step(1);
    let places = positions(&world, None);
    assert_eq!(places.len(), 2000);
    // Discs dropped at random cover up to 55% of the ground. These, at 30%, would reach out to 24.5.
    let farthest = places.iter().map(|[x, y]| x.hypot(*y)).fold(0.0, f64::max);
    assert!(farthest < 24.5, "{farthest}");
    assert_solids_are_apart(&world, "after birth");
}

#[test]
fn a_crowd_of_solid_agents_who_all_breed_stops_searching_far_and_says_so() {
    let mut world = world(json!({
        "prefabs": { "p": { "body": { "type": "walker", "radius": 0.3 }, "update": [{ "spawn": { "prefab": "p" } }] } },
        "spawn": [{ "prefab": "p", "at": [0, 0] }],
    }));
    world.step(9);
    assert_eq!(world.count(), 512);
    world.step(5);
    assert!((2048..16_384).contains(&world.count()), "{}", world.count());
    assert_one_message(&mut world, "none near enough");
    assert_solids_are_apart(&world, "after the explosion");
}

#[test]
fn walkers_never_overlap_while_some_are_born_and_some_die_on_every_tick() {
    let steps = |prefab: &str| {
        json!([
            { "rate": 0.5, "spawn": { "prefab": prefab, "at": "position + 2 * randomDirection()" } },
            { "rate": 0.5, "die": true },
        ])
    };
    let wandering = json!({ "drive": 1, "rules": [{ "type": "formula", "move": "rotate(direction, random(-1, 1))" }] });
    for edge in ["wrap", "walls"] {
        let scene = json!({
            "bounds": { "type": edge, "min": [-15, -15], "max": [15, 15] },
            "prefabs": {
                "small": { "body": { "type": "walker", "radius": 0.2 }, "steering": wandering, "update": steps("large") },
                "large": { "body": { "type": "walker", "radius": 0.5 }, "steering": wandering, "update": steps("small") },
            },
            "spawn": [{ "prefab": "small", "count": 400, "min": [-14, -14], "max": [14, 14] }],
        });
        let mut world = world(scene);
        for tick in 0..120 {
            // A restored world starts with a new broad phase, where this one has a patched one.
            let mut copy = restored(&world);
            world.step(1);
            copy.step(1);
            assert_eq!(world.hash(), copy.hash(), "tick {tick}");
            assert_solids_are_apart(&world, &format!("tick {tick}"));
        }
    }
}

#[test]
fn a_walker_that_becomes_a_bird_no_longer_collides() {
    let mut world = world(json!({
        "bounds": { "type": "walls", "min": [-2, -2], "max": [2, 2] },
        "prefabs": {
            "walker": {
                "body": { "type": "walker" },
                "steering": eastward(),
                "update": [{ "when": "collided", "become": "bird" }],
            },
        },
        "spawn": [{ "prefab": "walker", "at": [0, 0] }],
    }));
    world.step(300);
    assert_eq!(prefabs_of(&world), ["bird"]);
    assert_eq!(measure(&world, "sum(agents, collided)"), 0.0);
}
