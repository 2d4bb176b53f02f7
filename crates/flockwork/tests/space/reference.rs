//! The SIMD grid against a plain reference that looks at all pairs, bit for bit.

use crate::support::all_pairs::*;
use crate::*;
use flockwork::boundary::shuffle_storage;
use proptest::prelude::*;
use proptest::sample::select;

prop_compose! {
    fn any_field()(
        edge in any_edge(),
        corner in select(&[0.0f32, -7.3, 4000.0][..]),
        width in prop_oneof![0.5f32..3.0, 3f32..20.0],
        depth in prop_oneof![3 => 0.5f32..3.0, 3 => 3f32..20.0, 1 => Just(3000.0)],
        height in prop_oneof![3 => 0.5f32..3.0, 3 => 3f32..20.0, 1 => Just(3000.0)],
    ) -> Field {
        Field::new(edge, corner, [width, depth, height])
    }
}

fn any_flocks(
    rule_types: BoxedStrategy<RuleType>,
    chance_of_nearest: f64,
) -> impl Strategy<Value = Vec<Flock>> {
    proptest::collection::vec(any_flock(rule_types, chance_of_nearest), 1..4)
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 200, ..seeded(200) })]

    #[test]
    fn a_tick_has_the_bits_of_the_plain_reference(
        field in any_field(),
        flocks in any_flocks(any_flocking_rule(), 0.2),
        layout in any_layout(),
    ) {
        check(field, &flocks, layout)?;
    }

    #[test]
    fn zones_have_the_bits_of_the_plain_reference(
        field in any_field(),
        flocks in any_flocks(mostly_zones(), 0.3),
        layout in any_layout(),
    ) {
        check(field, &flocks, layout)?;
    }

    #[test]
    fn the_nearest_and_group_targets_in_uneven_crowds_have_the_bits_of_the_plain_reference(
        field in any_field(),
        flocks in any_flocks(any_rule_type(), 0.8),
        layout in select(&UNEVEN_LAYOUTS[..]),
    ) {
        check(field, &flocks, layout)?;
    }

    #[test]
    fn on_a_lattice_ties_in_nearest_go_by_id_and_radii_leave_out_their_edges(
        edge in any_edge(),
        flocks in prop_oneof![any_flocks(any_flocking_rule(), 0.8), any_flocks(mostly_zones(), 0.5)],
    ) {
        let side = (LATTICE_SIDE / 2) as f32;
        check(Field::new(edge, 0.0, [side, side, side / 2.0]), &flocks, Layout::Lattice)?;
    }

    #[test]
    fn birds_sense_the_walkers_below_them_as_the_plain_reference_does(
        edge in any_edge(),
        flocks in any_flocks(any_rule_type(), 0.4),
    ) {
        let field = Field::new(edge, -2.0, [9.0, 8.0, 5.0]);
        let mut world = populate(&field, &flocks, Layout::Scattered);
        let name = flocks.len().to_string();
        let walker = json!({
            "body": { "type": "walker" },
            "groups": ["walkers", "even"],
            "steering": { "rules": [{ "type": "cohesion" }, { "type": "wander" }] },
        });
        world.set(&format!("/prefabs/{name}"), &walker.to_string()).unwrap();
        world.spawn(&name, Placement::between([-1.0, -1.0], [6.0, 5.0]).count(25)).unwrap();
        check_world(&mut world, field, &flocks)?;
    }

    #[test]
    fn shuffling_the_storage_of_flocks_changes_no_bit(
        field in any_field(),
        flocks in any_flocks(prop_oneof![any_rule_type(), mostly_zones()].boxed(), 0.4),
        layout in prop_oneof![any_layout(), select(&UNEVEN_LAYOUTS[..])],
    ) {
        let [mut plain, mut shuffled] = [(); 2].map(|()| populate(&field, &flocks, layout));
        for seed in 0..3 {
            shuffle_storage(&mut shuffled, seed);
            shuffled.step(1);
            plain.step(1);
        }
        prop_assert_eq!(plain.hash(), shuffled.hash());
    }
}

#[test]
fn shuffling_the_storage_of_every_kind_of_agent_changes_no_bit() {
    let mut plain = medley();
    let mut shuffled = medley();
    for seed in 0..150 {
        shuffle_storage(&mut shuffled, seed);
        shuffled.step(1);
        plain.step(1);
        assert_eq!(plain.hash(), shuffled.hash(), "tick {seed}");
    }
    assert_eq!(plain.metrics(None), shuffled.metrics(None));
}

#[test]
fn a_world_large_enough_to_be_stored_by_place_matches_the_reference() {
    let flock = Flock { is_split: true, ..usual_flock(2100, Filter::All) };
    let field = Field::new("wrap", 0.0, [16.0, 12.0, 10.0]);
    check(field, &[flock.clone(), flock], Layout::Scattered).unwrap();
}

#[test]
fn flocks_that_are_needles_or_sheets_along_any_axis_match_the_reference() {
    let needles = [[90.0, 2.0, 2.0], [2.0, 90.0, 2.0], [2.0, 2.0, 90.0]];
    let sheets = [[0.1, 20.0, 20.0], [20.0, 0.1, 20.0], [20.0, 20.0, 0.1]];
    for size in [needles, sheets].concat() {
        let flocks = [usual_flock(500, Filter::SameFlock)];
        check(Field::new("open", 0.0, size), &flocks, Layout::Scattered).unwrap();
    }
}

#[test]
fn flocks_with_a_thousand_candidates_a_bird_match_the_reference() {
    let flocks = [usual_flock(1200, Filter::SameFlock), usual_flock(50, Filter::OtherFlocks)];
    check(Field::new("open", 0.0, [2.5; 3]), &flocks, Layout::Scattered).unwrap();
}

#[test]
fn a_flock_that_a_stray_makes_fold_its_grid_matches_the_reference() {
    let field = Field::new("open", -7.3, [20.0, 14.0, 17.0]);
    check(field, &[usual_flock(1000, Filter::SameFlock)], Layout::WithStray).unwrap();
}

/// These crowds are too large for a grid to search whole, so they come to need a k-d tree.
#[test]
fn large_uneven_flocks_that_mind_their_nearest_match_the_reference() {
    let flock = |count, nearest, field_of_view| Flock {
        is_split: true,
        nearest: Some(nearest),
        field_of_view,
        rules: vec![
            Rule { rule_type: RuleType::Alignment, filter: Filter::All, weight: 1.0 },
            Rule { rule_type: RuleType::Cohesion, filter: Filter::OtherFlocks, weight: 1.0 },
            Rule { rule_type: RuleType::SeekEven, filter: Filter::All, weight: 0.5 },
        ],
        ..usual_flock(count, Filter::All)
    };
    for layout in UNEVEN_LAYOUTS {
        for (edge, field_of_view) in [("open", Some(0.6)), ("open", Some(4.0)), ("wrap", None)] {
            let flocks =
                [flock(520, 7, field_of_view), flock(3, 32, None), flock(2, 33, Some(4.0))];
            check(Field::new(edge, -7.3, [30.0, 20.0, 25.0]), &flocks, layout).unwrap();
        }
    }
}

#[test]
fn neighbours_too_far_for_sums_of_32_bits_match_the_reference() {
    let flock =
        Flock { nearest: Some(32), neighbor_radius: 0.125, ..usual_flock(400, Filter::All) };
    check(Field::new("open", 0.0, [20.0; 3]), &[flock], Layout::Scattered).unwrap();
}
