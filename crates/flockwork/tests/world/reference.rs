//! The SIMD grid against a plain reference that looks at all pairs, bit for bit.

use crate::support::all_pairs::*;
use crate::*;
use proptest::prelude::*;
use proptest::sample::select;

prop_compose! {
    fn any_field()(
        edge in any_edge(),
        corner in select(&[0.0f32, -7.3, 4000.0][..]),
        width in prop_oneof![0.5f32..3.0, 3f32..40.0],
        height in prop_oneof![0.5f32..3.0, 3f32..40.0, Just(3000.0)],
    ) -> Field {
        Field::new(edge, corner, [width, height])
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_tick_has_the_bits_of_the_plain_reference(
        field in any_field(),
        flocks in proptest::collection::vec(any_flock(any_flocking_rule(), 0.2), 1..4),
        layout in any_layout(),
    ) {
        check(field, &flocks, layout)?;
    }

    #[test]
    fn zones_have_the_bits_of_the_plain_reference(
        field in any_field(),
        flocks in proptest::collection::vec(any_flock(mostly_zones(), 0.3), 1..4),
        layout in any_layout(),
    ) {
        check(field, &flocks, layout)?;
    }

    #[test]
    fn the_nearest_and_group_targets_in_uneven_crowds_have_the_bits_of_the_plain_reference(
        field in any_field(),
        flocks in proptest::collection::vec(any_flock(any_rule_type(), 0.8), 1..4),
        layout in select(&UNEVEN_LAYOUTS[..]),
    ) {
        check(field, &flocks, layout)?;
    }

    #[test]
    fn on_a_lattice_ties_in_nearest_go_by_id_and_radii_leave_out_their_edges(
        edge in any_edge(),
        flocks in proptest::collection::vec(
            prop_oneof![any_flock(any_flocking_rule(), 0.8), any_flock(mostly_zones(), 0.5)],
            1..4,
        ),
    ) {
        check(Field::new(edge, 0.0, [LATTICE_SIDE as f32; 2]), &flocks, Layout::Lattice)?;
    }
}

#[test]
fn a_world_large_enough_to_be_stored_by_place_matches_the_reference() {
    let flock = Flock { is_split: true, ..usual_flock(2100, Filter::All) };
    let field = Field::new("wrap", 0.0, [40.0, 30.0]);
    check(field, &[flock.clone(), flock], Layout::Scattered).unwrap();
}

#[test]
fn a_flock_so_narrow_that_its_batches_span_rows_matches_the_reference() {
    let field = Field::new("open", 0.0, [2.0, 150.0]);
    check(field, &[usual_flock(1500, Filter::SameFlock)], Layout::Scattered).unwrap();
}

#[test]
fn flocks_with_a_thousand_candidates_a_bird_match_the_reference() {
    let flocks = [usual_flock(1200, Filter::SameFlock), usual_flock(50, Filter::OtherFlocks)];
    check(Field::new("open", 0.0, [3.0, 3.0]), &flocks, Layout::Scattered).unwrap();
}

#[test]
fn a_flock_that_a_stray_makes_fold_its_grid_matches_the_reference() {
    let field = Field::new("open", -7.3, [60.0, 40.0]);
    check(field, &[usual_flock(1000, Filter::SameFlock)], Layout::WithStray).unwrap();
}

/// These crowds are too large for a grid to search whole, so they come to need a k-d tree.
#[test]
fn large_uneven_flocks_that_mind_their_nearest_match_the_reference() {
    let rules = vec![
        Rule { rule_type: RuleType::Alignment, filter: Filter::All, weight: 1.0 },
        Rule { rule_type: RuleType::Cohesion, filter: Filter::OtherFlocks, weight: 1.0 },
        Rule { rule_type: RuleType::SeekEven, filter: Filter::All, weight: 0.5 },
    ];
    let flock = |count, nearest, field_of_view| Flock {
        is_split: true,
        nearest: Some(nearest),
        field_of_view,
        rules: rules.clone(),
        ..usual_flock(count, Filter::All)
    };
    for layout in UNEVEN_LAYOUTS {
        for (edge, field_of_view) in [("open", Some(0.6)), ("open", Some(2.5)), ("wrap", None)] {
            // The large flock has fewer others than it looks for.
            let flocks =
                [flock(520, 7, field_of_view), flock(3, 32, None), flock(2, 33, Some(4.0))];
            check(Field::new(edge, -7.3, [60.0, 40.0]), &flocks, layout).unwrap();
        }
    }
}

#[test]
fn neighbours_too_far_for_sums_of_32_bits_match_the_reference() {
    // The nearest are tens of radii away, on both sides of the longest offset that lanes can round.
    let flock =
        Flock { nearest: Some(32), neighbor_radius: 0.125, ..usual_flock(400, Filter::All) };
    check(Field::new("open", 0.0, [35.0, 35.0]), &[flock], Layout::Scattered).unwrap();
}

#[test]
fn a_hundred_small_flocks_that_mind_each_other_match_the_reference() {
    let flock = Flock { nearest: Some(7), ..usual_flock(4, Filter::OtherFlocks) };
    check(Field::new("wrap", 0.0, [12.0, 9.0]), &vec![flock; 100], Layout::Scattered).unwrap();
}

#[test]
fn birds_on_one_point_part_alike_whoever_shares_their_batch() {
    let after_a_tick = |is_split: bool| {
        let mut world = steering_world(json!([{ "type": "avoidance" }]));
        world.spawn("me", Placement::between([0.0, 0.0], [9.0, 9.0]).count(300)).unwrap();
        for id in (1..300).step_by(7) {
            let place = position(&world, id);
            spawn_at(&mut world, "me", place, 0.0);
        }
        // A label gives every second bird another archetype, and so other batches.
        if is_split {
            world.tag(&(1..300).step_by(2).collect::<Vec<_>>(), "odd").unwrap();
        }
        world.step(1);
        (1..=world.count()).map(|id| position(&world, id as u32)).collect::<Vec<_>>()
    };
    let places = after_a_tick(false);
    assert_eq!(places, after_a_tick(true));
    assert!((0..places.len()).all(|index| !places[..index].contains(&places[index])));
}

#[test]
fn a_bird_with_forty_thousand_neighbours_gets_the_right_mean() {
    let mut world = steering_world(
        json!([{ "type": "cohesion" }, { "type": "alignment" }, { "type": "avoidance" }]),
    );
    world.set("/prefabs/me/steering/neighborRadius", "1").unwrap();
    spawn_at(&mut world, "me", [0.0, 0.0], 1.0);
    world.spawn("them", Placement::at([0.99, 0.0]).heading(0.0).count(40_000)).unwrap();
    let [cohesion, alignment, _] = rule_moves(&world, 1)[..] else { panic!("it has three rules") };
    assert_near(cohesion, [0.99, 0.0]);
    assert_eq!(alignment, [1.0, 0.0]);
    world.step(1);
    assert_near(position(&world, 1), [5.0 / 60.0, 0.0]);
}
