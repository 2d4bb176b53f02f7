//! Rounds, and claims that several contend for.

use super::*;

/// Runs one tick with every kind of body. The agents stand on the x axis, each as a prefab and its
/// x, and their ids count from 1. All have the vars `a` (their id) and `won` (0), and the senses
/// `near` (all within 3) and `sheep` (the sheep within 3).
fn after_a_tick(prefabs: Value, agents: &[(&str, f64)], check: impl Fn(&World)) {
    for body in BODIES {
        for is_hive in [false, true] {
            let mut scene = json!({
                "bounds": { "type": "wrap", "min": [-10, -1], "max": [10, 1] },
                "patches": { "size": 2, "vars": { "food": 1 } },
                "vars": { "total": 0 },
                "assets": { "idle.behavior": "running" },
                "groups": [{ "label": "all", "hive": { "behavior": "idle", "unison": true } }],
                "prefabs": { "base": {
                    "body": { "type": body, "radius": 0.05 },
                    "vars": { "a": "id", "won": 0 },
                    "senses": { "near": { "radius": 3 }, "sheep": { "radius": 3, "filter": { "group": "sheep" } } },
                } },
                "spawn": agents.iter().map(|(prefab, x)| {
                    json!({ "prefab": prefab, "at": [x, 0], "hive": is_hive.then_some("all") })
                }).collect::<Value>(),
            });
            for (name, steps) in prefabs.as_object().unwrap() {
                scene["prefabs"][name] =
                    json!({ "parent": "base", "groups": [name], "update": steps });
            }
            let mut world = world(scene);
            world.step(1);
            println!("with the body of a {body}; in a hive: {is_hive}");
            check(&world);
        }
    }
}

fn hunt() -> Value {
    json!({ "claim": "sheep", "set": { "won": "other.id" }, "other": { "die": true } })
}

#[test]
fn the_writes_of_a_step_land_together() {
    let prefabs = json!({ "p": [{ "set": { "a": "won", "won": "a" } }] });
    after_a_tick(prefabs, &[("p", 0.0)], |world| {
        assert_eq!(var(world, "a"), [0.0]);
        assert_eq!(var(world, "won"), [1.0]);
    });
}

#[test]
fn prefabs_read_each_other_as_the_round_began_and_the_next_round_sees_the_writes() {
    let steps = json!([{ "set": { "a": "sum(near, other.a)" } }, { "set": { "won": "10 * sum(near, other.a)" } }]);
    after_a_tick(json!({ "p": steps, "q": steps }), &[("q", 0.0), ("p", 1.0)], |world| {
        assert_eq!(var(world, "a"), [2.0, 1.0]);
        assert_eq!(var(world, "won"), [10.0, 20.0]);
    });
}

#[test]
fn a_write_is_hidden_from_every_kind_of_formula_in_its_round() {
    let readers = [
        json!({ "when": "sum(near, other.a) == 1", "set": { "won": 1 } }),
        json!({ "claim": "near", "set": { "won": "other.a" } }),
        json!({ "add": { "world.total": "sum(near, other.a)" } }),
    ];
    for reader in readers {
        for [writing, reading] in [["p", "q"], ["q", "p"]] {
            let prefabs = json!({ writing: [{ "set": { "a": 50 } }], reading: [reader] });
            after_a_tick(prefabs, &[(writing, 0.0), (reading, 1.0)], |world| {
                assert_eq!(measure(world, "sum(agents, won) + world.total"), 1.0, "{reader}");
            });
        }
    }
}

#[test]
fn a_long_row_passes_its_values_along_by_one_place_a_round() {
    let mut world = world(json!({
        "patches": {
            "min": [0, 0], "max": [2000, 1], "vars": { "v": "floor(x)" },
            "update": [{ "set": { "patch.v": "sample(patch.v, position - [1, 0])" } }],
        },
        "prefabs": { "p": {
            "vars": { "v": "id" },
            "senses": { "near": { "radius": 1.5 } },
            "update": [{ "set": { "v": "sum(near, offset.x < 0 ? other.v : 0)" } }],
        } },
        "spawn": (0..2000).map(|x| json!({ "prefab": "p", "at": [x, 0] })).collect::<Value>(),
    }));
    world.step(3);
    let shifted_by =
        |places: i32| (0..2000).map(|x| (x - places).max(0) as f32).collect::<Vec<_>>();
    assert_eq!(var(&world, "v"), shifted_by(2));
    assert_eq!(patch_var(&world, "v"), shifted_by(3));
}

#[test]
fn agents_go_first_then_patches_and_then_the_world() {
    let append = |digit: u8| json!({ "add": { "world.log": format!("9 * world.log + {digit}") } });
    let mut world = world(json!({
        "vars": { "log": 0 },
        "update": [append(5), append(6)],
        "patches": { "min": [0, 0], "max": [1, 1], "update": [append(3), append(4)] },
        "prefabs": { "p": { "update": [append(1), append(2)] } },
        "spawn": [{ "prefab": "p" }],
    }));
    world.step(1);
    assert_eq!(measure(&world, "world.log"), 123_456.0);
}

#[test]
fn the_nearest_who_asks_wins_whatever_its_prefab_and_a_loser_tries_no_other() {
    let prefabs = json!({ "wolf": [hunt()], "fox": [hunt()], "sheep": [] });
    let agents = [("wolf", 1.0), ("fox", -0.5), ("sheep", 0.0), ("sheep", 2.5)];
    after_a_tick(prefabs, &agents, |world| {
        assert_eq!(world.agents(None).id, [1, 2, 4]);
        assert_eq!(var(world, "won"), [0.0, 3.0, 0.0]);
    });
}

#[test]
fn a_tie_between_claimers_goes_to_the_lower_id() {
    for [first, second] in [["wolf", "fox"], ["fox", "wolf"]] {
        let prefabs = json!({ "wolf": [hunt()], "fox": [hunt()], "sheep": [] });
        // One of them reaches across the edge of the world.
        after_a_tick(prefabs, &[(first, -9.5), (second, 8.5), ("sheep", 9.5)], |world| {
            assert_eq!(var(world, "won"), [3.0, 0.0]);
        });
    }
}

#[test]
fn of_two_that_are_equally_near_a_claimer_picks_the_lower_id() {
    for side in [-1.0, 1.0] {
        let agents = [("wolf", 0.0), ("sheep", side), ("sheep", -side)];
        after_a_tick(json!({ "wolf": [hunt()], "sheep": [] }), &agents, |world| {
            assert_eq!(world.agents(None).id, [1, 3]);
        });
    }
}

#[test]
fn one_whose_when_fails_does_not_ask_and_does_not_try_another() {
    let mut picky = hunt();
    picky["when"] = "other.id == 4".into();
    let agents = [("fox", 0.5), ("wolf", -2.0), ("sheep", 0.0), ("sheep", 2.0)];
    after_a_tick(json!({ "fox": [picky], "wolf": [hunt()], "sheep": [] }), &agents, |world| {
        assert_eq!(var(world, "won"), [0.0, 3.0, 0.0]);
    });
}

#[test]
fn a_step_with_nobody_to_claim_does_not_happen() {
    after_a_tick(
        json!({ "p": [{ "claim": "near", "die": true }] }),
        &[("p", 0.0), ("p", 3.0)],
        |world| {
            assert_eq!(world.count(), 2);
        },
    );
}

#[test]
fn of_two_who_win_each_other_only_the_lower_id_acts() {
    let duel = json!([{ "claim": "near", "other": { "die": true } }]);
    for [first, second] in [["p", "q"], ["q", "p"], ["p", "p"]] {
        after_a_tick(json!({ "p": duel, "q": duel }), &[(first, 1.0), (second, 0.0)], |world| {
            assert_eq!(world.agents(None).id, [1]);
        });
    }
}

#[test]
fn one_that_is_eaten_in_a_round_still_eats_in_it() {
    let eat = json!({ "claim": "near", "when": "is(other, 'wolf')", "other": { "die": true } });
    let agents = [("bear", 2.0), ("wolf", 0.0), ("sheep", -1.0)];
    after_a_tick(json!({ "bear": [eat], "wolf": [hunt()], "sheep": [] }), &agents, |world| {
        assert_eq!(world.agents(None).id, [1]);
    });
}

#[test]
fn the_dead_take_no_steps_and_cannot_be_claimed_but_are_still_counted() {
    let prefabs = json!({
        "sheep": [{ "when": "id == 2", "die": true }, { "add": { "world.total": "id" } }],
        "wolf": [{}, hunt(), { "set": { "a": "count(sheep)" } }],
    });
    after_a_tick(prefabs, &[("wolf", 0.0), ("sheep", 1.0), ("sheep", 2.0)], |world| {
        assert_eq!(var(world, "won"), [3.0]);
        assert_eq!(var(world, "a"), [2.0]);
        assert_eq!(measure(world, "world.total"), 3.0);
    });
}

#[test]
fn what_is_set_for_the_other_uses_the_claimers_names_and_lands_last() {
    let mark = json!({ "claim": "sheep", "other": { "set": { "won": "100 * a + 10 * other.a + distance" } } });
    let prefabs = json!({ "wolf": [mark], "sheep": [{ "set": { "won": -1, "a": 7 } }] });
    after_a_tick(prefabs, &[("sheep", 0.0), ("wolf", 1.0)], |world| {
        assert_eq!(var(world, "won"), [211.0, 0.0]);
        assert_eq!(var(world, "a"), [7.0, 2.0]);
    });
}

#[test]
fn a_cell_goes_to_the_one_nearest_its_middle() {
    let graze = json!([{ "claim": "patch", "set": { "won": 1 }, "add": { "patch.food": -1 } }]);
    let agents = [("p", 0.25), ("q", 1.25), ("q", 3.5), ("p", 2.5)];
    after_a_tick(json!({ "p": graze, "q": graze }), &agents, |world| {
        assert_eq!(var(world, "won"), [0.0, 1.0, 1.0, 0.0]);
        assert_eq!(patch_var(world, "food")[4..8], [1.0, 0.0, 0.0, 1.0]);
    });
}

#[test]
fn outside_the_grid_a_claim_fails_and_an_add_is_dropped() {
    let mut world = world(json!({
        "patches": { "min": [0, 0], "max": [2, 1], "vars": { "food": 0 } },
        "prefabs": { "p": { "update": [{ "add": { "patch.food": 1 } }, { "claim": "patch", "die": true }] } },
        "spawn": [{ "prefab": "p", "at": [-0.5, 0.5] }, { "prefab": "p", "at": [1.5, 0.5] }],
    }));
    world.step(1);
    assert_eq!(patch_var(&world, "food"), [0.0, 1.0]);
    assert_eq!(world.agents(None).id, [1]);
}

#[test]
fn the_last_change_of_prefab_counts_and_labels_change_only_as_the_tick_ends() {
    let prefabs = json!({
        "sheep": [{ "become": "q" }, { "become": "r", "set": { "won": "is('sheep')" } }],
        "wolf": [{}, { "claim": "sheep", "other": { "become": "s" } }],
        "q": [], "r": [{ "die": true }], "s": [],
    });
    after_a_tick(prefabs, &[("sheep", 0.0), ("sheep", 5.0), ("wolf", 6.0)], |world| {
        assert_eq!(prefabs_of(world), ["r", "s", "wolf"]);
        assert_eq!(var(world, "won"), [1.0, 1.0, 0.0]);
    });
}

#[test]
fn the_last_change_of_place_counts_and_formulas_see_it_only_on_the_next_tick() {
    let steps = json!([{ "set": { "position": "[5, 0]" } }, { "set": { "position": "position + [22, 0.5]" } }]);
    after_a_tick(json!({ "p": steps }), &[("p", 1.0)], |world| {
        assert_near(position(world, 1), [3.0, 0.5])
    });
}

#[test]
fn two_solid_agents_can_change_places() {
    let swap = json!({ "claim": "near", "set": { "position": "other.position" }, "other": { "set": { "position": "position" } } });
    after_a_tick(json!({ "p": [swap] }), &[("p", 0.0), ("p", 1.0)], |world| {
        assert_eq!(positions(world, None), [[1.0, 0.0], [0.0, 0.0]]);
    });
}

#[test]
fn children_are_born_in_the_order_of_round_and_parents_id() {
    let litter = |round: u8| json!({ "spawn": { "prefab": "child", "vars": { "won": format!("{round} * 10 + id") } } });
    let prefabs = json!({ "p": [litter(1), litter(2)], "q": [litter(1), litter(2)], "child": [{ "die": true }] });
    after_a_tick(prefabs, &[("q", 4.0), ("p", 2.0), ("q", 0.0)], |world| {
        assert_eq!(var(world, "won")[3..], [11.0, 12.0, 13.0, 21.0, 22.0, 23.0]);
        assert_eq!(var(world, "a")[3..], [4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
        assert_solids_are_apart(world, "after the births");
    });
}

#[test]
fn in_a_crowd_claims_go_as_a_look_at_all_pairs_says() {
    let steps =
        json!([{ "claim": "near", "when": "(id + other.id) % 5", "set": { "won": "other.id" } }]);
    let prefab =
        json!({ "vars": { "won": 0 }, "senses": { "near": { "radius": 2 } }, "update": steps });
    let dice = &mut dice_of(1);
    let places: Vec<[f64; 2]> =
        (0..1500).map(|_| [(); 2].map(|()| dice.below(120) as f64 / 2.0)).collect();
    let spawn = places.iter().map(|at| json!({ "prefab": dice.pick(&["p", "q"]), "at": at }));
    let mut world = world(
        json!({ "prefabs": { "p": prefab, "q": prefab }, "spawn": spawn.collect::<Value>() }),
    );
    world.step(1);

    let all = || 0..places.len();
    let gap = |a: usize, b: usize| {
        (0..2).map(|axis| (places[a][axis] - places[b][axis]).powi(2)).sum::<f64>()
    };
    // Of equals, `min_by` gives the first.
    let nearest_to = |me: usize, passes: &dyn Fn(usize) -> bool| {
        all().filter(|&other| passes(other)).min_by(|&a, &b| gap(me, a).total_cmp(&gap(me, b)))
    };
    let asks_for = |me: usize| {
        let picked = nearest_to(me, &|other| other != me && gap(me, other) < 4.0);
        picked.filter(|other| !(me + other + 2).is_multiple_of(5))
    };
    let asked: Vec<_> = all().map(asks_for).collect();
    let holders: Vec<_> =
        all().map(|me| nearest_to(me, &|other| asked[other] == Some(me))).collect();
    let won = |me: usize| {
        let other = asked[me].filter(|&other| holders[other] == Some(me))?;
        (holders[me] != Some(other) || me < other).then_some(other as f32 + 1.0)
    };
    assert_eq!(var(&world, "won"), all().map(|me| won(me).unwrap_or(0.0)).collect::<Vec<_>>());
}

#[test]
fn another_who_lacks_a_var_that_is_set_for_it_gains_that_var() {
    let mut world = world(json!({
        "prefabs": { "p": {
            "vars": { "mark": 1 },
            "senses": { "near": { "radius": 2 } },
            "update": [{ "claim": "near", "other": { "set": { "mark": "other.mark + 5" } } }],
        } },
        "spawn": [{ "prefab": "p", "at": [0, 0] }, { "prefab": "bird", "at": [1, 0] }],
    }));
    world.step(1);
    assert_eq!(var(&restored(&world), "mark"), [1.0, 5.0]);
}

#[test]
fn money_is_conserved_when_agents_pay_and_are_paid_in_one_round() {
    let pay = json!({
        "when": "money >= 1", "rate": 30, "claim": "near",
        "set": { "money": "money - 1" }, "other": { "add": { "money": 1 } },
    });
    let trader =
        json!({ "vars": { "money": 5 }, "senses": { "near": { "radius": 3 } }, "update": [pay] });
    let mut world = world(json!({
        "prefabs": { "trader": trader },
        "spawn": [{ "prefab": "trader", "count": 200 }],
    }));
    world.step(60);
    assert_eq!(measure(&world, "sum(agents, money)"), 1000.0);
    assert!(measure(&world, "maxOf(agents, money)") > 8.0);
}

#[test]
fn a_claim_of_a_patch_has_the_offset_to_its_middle() {
    let mut world = world(json!({
        "patches": { "min": [0, 0], "max": [4, 4], "size": 2 },
        "prefabs": { "p": { "update": [{ "claim": "patch", "set": { "position": "position + offset" } }] } },
        "spawn": [{ "prefab": "p", "at": [2.5, 0.25] }],
    }));
    world.step(1);
    assert_eq!(positions(&world, None), [[3.0, 1.0]]);
}
