//! The SIMD grid against a plain O(n²) reference, bit for bit.

use crate::*;
use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone, Debug)]
struct Flock {
    count: u32,
    /// Whether its birds with even ids bear a label, which makes two kinds of it.
    is_split: bool,
    radius: f32,
    avoidance: f32,
    view: Option<f32>,
    nearest: Option<usize>,
    /// Each rule's type, filter and weight.
    rules: Vec<(&'static str, &'static str, f32)>,
}

#[derive(Clone, Copy)]
struct Bird {
    id: u32,
    flock: usize,
    is_even: bool,
    at: [f32; 2],
    dir: [f32; 2],
}

fn flock() -> impl Strategy<Value = Flock> {
    let rule = (
        select(&["cohesion", "steeredCohesion", "alignment", "avoidance"][..]),
        select(&["all", "sameFlock", "otherFlocks", "even"][..]),
        -1f32..4.0,
    );
    let perception =
        (proptest::option::weighted(0.3, 0.5f32..6.0), proptest::option::weighted(0.2, 1usize..9));
    (
        (0u32..70, any::<bool>()),
        prop_oneof![0.05f32..4.0, Just(1.0), Just(40.0)],
        0.1f32..1.3,
        perception,
        proptest::collection::vec(rule, 1..5),
    )
        .prop_map(|((count, is_split), radius, share, (view, nearest), rules)| Flock {
            count,
            is_split,
            radius,
            avoidance: radius * share,
            view,
            nearest,
            rules,
        })
}

fn birds(world: &World, evens: &[u32]) -> Vec<Bird> {
    let (view, looks) = (world.view(), world.looks());
    let bird = |i: usize| Bird {
        id: view.id[i],
        flock: looks[view.look[i] as usize].prefab.parse().unwrap(),
        is_even: evens.contains(&view.id[i]),
        at: [view.x[i], view.y[i]],
        dir: [view.dir_x[i], view.dir_y[i]],
    };
    let mut birds: Vec<Bird> = (0..view.id.len()).map(bird).collect();
    birds.sort_by_key(|bird| bird.id);
    birds
}

fn dot(a: [f32; 2], b: [f32; 2]) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

/// The sum of terms that are each rounded to a whole number of steps.
fn sum(terms: impl Iterator<Item = [f32; 2]> + Clone, step: f32) -> [f32; 2] {
    [0, 1].map(|axis| {
        terms.clone().map(|term| (term[axis] / step).round_ties_even() as i64).sum::<i64>() as f32
            * step
    })
}

fn wanted(me: Bird, all: &[Bird], flock: &Flock, wrap: Option<[f32; 2]>) -> [f32; 2] {
    let offset = |other: &Bird| {
        [0, 1].map(|axis| match (other.at[axis] - me.at[axis], wrap) {
            (d, Some(size)) if d.abs() > size[axis] / 2.0 => d - size[axis] * d.signum(),
            (d, _) => d,
        })
    };
    let sees = |d: [f32; 2]| {
        flock.view.is_none_or(|view| {
            let (cosine, ahead) = ((f64::from(view) / 2.0).cos(), dot(me.dir, d));
            ahead * ahead.abs() >= (cosine * cosine.abs()) as f32 * dot(d, d)
        })
    };
    let mut total = [0.0; 2];
    for &(rule, filter, weight) in &flock.rules {
        let passes = |other: &&Bird| match filter {
            "sameFlock" => other.flock == me.flock,
            "otherFlocks" => other.flock != me.flock,
            "even" => other.is_even,
            _ => true,
        };
        let mut near: Vec<_> = all
            .iter()
            .filter(passes)
            .filter(|it| it.id != me.id && sees(offset(it)))
            .map(|it| (offset(it), it.dir))
            .collect();
        match flock.nearest {
            Some(count) => {
                near.sort_by(|a, b| dot(a.0, a.0).total_cmp(&dot(b.0, b.0)));
                near.truncate(count);
            }
            None => near.retain(|(d, _)| dot(*d, *d) < flock.radius * flock.radius),
        }
        let (count, unit) = (near.len() as f32, 1.0 / 65536.0);
        let centre = sum(
            near.iter().map(|it| it.0),
            f64::from(flock.radius).log2().ceil().exp2() as f32 * unit,
        )
        .map(|it| it / count);
        let step = match rule {
            "avoidance" => {
                let close = near
                    .iter()
                    .map(|it| it.0)
                    .filter(|&d| dot(d, d) < flock.avoidance * flock.avoidance);
                sum(
                    close
                        .map(|d| d.map(|it| it * (1.0 / flock.avoidance - 1.0 / dot(d, d).sqrt()))),
                    unit,
                )
            }
            "cohesion" if near.is_empty() => [0.0; 2],
            _ if near.is_empty() => me.dir,
            "cohesion" => centre,
            "alignment" => sum(near.iter().map(|it| it.1), unit).map(|it| it / count),
            _ => {
                [0, 1].map(|axis| me.dir[axis] + (centre[axis] - me.dir[axis]) * (1.0 / 60.0 / 0.5))
            }
        };
        total =
            [0, 1].map(|axis| total[axis] + step[axis] / dot(step, step).sqrt().max(1.0) * weight);
    }
    total.map(|it| it * 10.0)
}

fn check(
    edge: &str,
    size: [f32; 2],
    corner: f32,
    flocks: &[Flock],
    has_stray: bool,
) -> Result<(), TestCaseError> {
    let (min, max) = ([corner; 2], size.map(|side| corner + side));
    let mut world = world(json!({ "bounds": { "type": edge, "min": min, "max": max } }));
    let mut evens = Vec::new();
    for (index, flock) in flocks.iter().enumerate() {
        let filter = |name| if name == "even" { json!({ "group": name }) } else { json!(name) };
        let rules: Vec<_> = flock.rules.iter().map(|(rule, name, weight)| json!({ "type": rule, "filter": filter(*name), "weight": weight })).collect();
        let steering = json!({ "neighborRadius": flock.radius, "avoidanceRadius": flock.avoidance, "fieldOfView": flock.view, "nearest": flock.nearest, "rules": rules });
        world
            .set(
                &format!("/prefabs/{index}"),
                &json!({ "groups": [format!("flock{index}")], "steering": steering }).to_string(),
            )
            .unwrap();
        let ids = world
            .spawn(
                &index.to_string(),
                Placement::between(min.map(f64::from), max.map(f64::from)).count(flock.count),
            )
            .unwrap();
        evens.extend(ids.into_iter().filter(|id| flock.is_split && id.is_multiple_of(2)));
    }
    world.tag(&evens, "even").unwrap();
    if has_stray && edge == "open" && world.count().is_multiple_of(2) {
        put(&mut world, "0", [9e5, -7e5], 0.0);
    }
    let wrap = (edge == "wrap").then_some([0, 1].map(|axis| max[axis] - min[axis]));
    for _ in 0..3 {
        let before = birds(&world, &evens);
        world.step(1);
        for (me, after) in before.iter().zip(birds(&world, &evens)) {
            // Two on one point part by a hashed angle, which has a test of its own.
            if before.iter().any(|other| other.id != me.id && other.at == me.at) {
                continue;
            }
            let wanted = wanted(*me, &before, &flocks[me.flock], wrap);
            let speed = dot(wanted, wanted).sqrt();
            let dir = if speed > 0.0 { wanted.map(|it| it / speed) } else { me.dir };
            let to = [0, 1].map(|axis| me.at[axis] + dir[axis] * (speed.min(5.0) * (1.0 / 60.0)));
            if edge == "open" || (0..2).all(|axis| min[axis] < to[axis] && to[axis] < max[axis]) {
                prop_assert_eq!((after.at, after.dir), (to, dir));
            } else {
                prop_assert_eq!(after.dir.map(f32::abs), dir.map(f32::abs));
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_tick_has_the_bits_of_the_plain_reference(
        edge in select(&["open", "walls", "wrap"][..]),
        size in (prop_oneof![0.5f32..3.0, 3f32..40.0], prop_oneof![0.5f32..3.0, 3f32..40.0, Just(3000.0)]),
        corner in select(&[0.0f32, -7.3, 4000.0][..]),
        flocks in proptest::collection::vec(flock(), 1..4),
        has_stray: bool,
    ) {
        check(edge, size.into(), corner, &flocks, has_stray)?;
    }
}

fn plain(count: u32, avoids: &'static str) -> Flock {
    let rules = vec![
        ("steeredCohesion", "sameFlock", 4.0),
        ("alignment", "sameFlock", 1.0),
        ("avoidance", avoids, 2.0),
    ];
    Flock { count, is_split: false, radius: 1.5, avoidance: 0.5, view: None, nearest: None, rules }
}

#[test]
fn a_world_large_enough_to_be_stored_by_place_has_them_too() {
    let flock = Flock { is_split: true, ..plain(2100, "all") };
    check("wrap", [40.0, 30.0], 0.0, &[flock.clone(), flock], false).unwrap();
}

#[test]
fn a_flock_so_narrow_that_its_batches_span_rows_has_them_too() {
    check("open", [2.0, 150.0], 0.0, &[plain(1500, "sameFlock")], false).unwrap();
}

#[test]
fn flocks_with_a_thousand_candidates_a_bird_have_them_too() {
    check("open", [3.0, 3.0], 0.0, &[plain(1200, "sameFlock"), plain(50, "otherFlocks")], false)
        .unwrap();
}

#[test]
fn a_flock_that_a_stray_makes_fold_its_grid_has_them_too() {
    check("open", [60.0, 40.0], -7.3, &[plain(1000, "sameFlock")], true).unwrap();
}

#[test]
fn birds_on_one_point_part_alike_whoever_shares_their_batch() {
    let after_a_tick = |is_split: bool| {
        let mut world = steering(json!([{ "type": "avoidance" }]));
        world.spawn("me", Placement::between([0.0, 0.0], [9.0, 9.0]).count(300)).unwrap();
        for id in (1..300).step_by(7) {
            let place = at(&world, id);
            put(&mut world, "me", place, 0.0);
        }
        if is_split {
            world.tag(&(1..300).step_by(2).collect::<Vec<_>>(), "odd").unwrap();
        }
        world.step(1);
        (1..=world.count()).map(|id| at(&world, id as u32)).collect::<Vec<_>>()
    };
    let places = after_a_tick(false);
    assert_eq!(places, after_a_tick(true));
    assert!((0..places.len()).all(|index| !places[..index].contains(&places[index])));
}

#[test]
fn a_bird_with_forty_thousand_neighbours_gets_the_right_mean() {
    let mut world =
        steering(json!([{ "type": "cohesion" }, { "type": "alignment" }, { "type": "avoidance" }]));
    world.set("/prefabs/me/steering/neighborRadius", "1").unwrap();
    put(&mut world, "me", [0.0, 0.0], 1.0);
    world.spawn("them", Placement::at([0.99, 0.0]).heading(0.0).count(40_000)).unwrap();
    let moves = moves(&world, 1);
    assert_near(moves[0], [0.99, 0.0]);
    assert_eq!(moves[1], [1.0, 0.0]);
    world.step(1);
    assert_near(at(&world, 1), [5.0 / 60.0, 0.0]);
}
