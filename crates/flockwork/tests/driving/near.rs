//! Who is near a point, against a look at everyone.

use crate::*;

const SIZE: [f64; 3] = [30.0, 12.0, 5.0];

/// The answer of `near`, worked out from copies of all agents.
fn scan(world: &World, at: &[f64], radius: f64, group: Option<&str>, wraps: bool) -> Vec<u32> {
    let agents = world.agents(group);
    let columns = [&agents.x, &agents.y, &agents.z];
    let mut found = Vec::new();
    for (row, &id) in agents.id.iter().enumerate() {
        let mut distance_squared = 0.0;
        for (axis, &coordinate) in at.iter().enumerate() {
            let direct = (f64::from(columns[axis][row]) - coordinate).abs();
            let short = if wraps { direct.min(SIZE[axis] - direct) } else { direct };
            distance_squared += short * short;
        }
        if distance_squared <= radius * radius {
            found.push((distance_squared, id));
        }
    }
    found.sort_by(|a, b| a.partial_cmp(b).unwrap());
    found.into_iter().map(|(_, id)| id).collect()
}

/// A point within the bounds, on a lattice, so that many agents are equally near.
fn lattice_point(dice: &mut Dice) -> [f64; 3] {
    SIZE.map(|size| dice.below(4 * size as usize) as f64 / 4.0)
}

#[test]
fn near_equals_a_scan_through_any_run_of_edits_and_ticks() {
    let mut ids_found = 0;
    for seed in 0..18 {
        let mut dice = Dice(seed);
        let edge = ["open", "walls", "wrap"][seed as usize % 3];
        let axes = 2 + seed as usize % 2;
        let mut world = world(json!({
            "dimensions": axes,
            "bounds": { "type": edge, "min": vec![0; axes], "max": SIZE[..axes] },
            "spawn": [{ "prefab": "blueBird", "count": 150 }, { "prefab": "deer", "count": 20, "groups": ["herd"] }],
        }));
        for _ in 0..300 {
            let id = dice.pick(&world.agents(None).id);
            let [x, y, z] = lattice_point(&mut dice);
            // A solid agent may be refused its place, which must leave the answers right too.
            match dice.below(100) {
                0 => world.step(1),
                1 => world.set("/spawn/0/count", "140").unwrap(),
                2..10 => world.remove(&[id]).unwrap(),
                10..25 => {
                    _ = world.spawn(
                        dice.pick(&BODIES),
                        Placement::at([x, y]).count(dice.pick(&[1, 1, 20])),
                    )
                }
                25..40 => _ = world.set_agent(id, change().at([x, y])),
                40..55 => _ = world.set_agent(id, change().at([x, y, z])),
                _ => {}
            }
            // There are enough questions between two ticks for the later ones to use grids.
            for _ in 0..12 {
                let at = &lattice_point(&mut dice)[..axes];
                let radius =
                    dice.pick(&[0.0, 0.25, 0.5, 1.0, 1.0, 1.25, 2.0, 7.0, 40.0, f64::INFINITY]);
                let group = dice.pick(&[None, None, Some("herd"), Some("nobody")]);
                let expected = scan(&world, at, radius, group, edge == "wrap");
                assert_eq!(world.near(at, radius, group).unwrap(), expected, "seed {seed}");
                ids_found += if radius < 3.0 { expected.len() } else { 0 };
            }
        }
    }
    assert!(ids_found > 2000, "small searches must find some: {ids_found}");
}

#[test]
fn near_reads_only_and_refuses_bad_arguments() {
    let mut world = world(
        json!({ "bounds": { "type": "wrap" }, "spawn": [{ "prefab": "bird", "at": [19, 0] }] }),
    );
    let before = world.snapshot();
    for _ in 0..100 {
        assert_eq!(world.near([-61.0, 40.0], 0.5, None).unwrap(), [1]);
    }
    assert!(world.snapshot() == before);
    assert_eq!(world.near([0.0, 0.0], -1.0, None).unwrap_err().pointer(), Some("/radius"));
    assert!(world.near([0.0, 0.0], f64::NAN, None).is_err());
    assert!(world.near([f64::NAN, 0.0], 1.0, None).is_err());
    assert!(world.near([0.0, 0.0, 1.0], 1.0, None).is_err());
    assert!(world.near([0.0], 1.0, None).is_err());

    assert!(world.has(1) && !world.has(0) && !world.has(2));
    world.remove(&[1]).unwrap();
    assert!(!world.has(1));
}
