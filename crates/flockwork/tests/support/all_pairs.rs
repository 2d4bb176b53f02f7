//! A plain reference for steering that looks at all pairs, and the random worlds that it checks.
//!
//! The reference follows `docs/steering.md`. Like the engine, it rounds each term of a sum to a
//! whole number of steps, so the order of the terms does not matter.

use super::world;
use flockwork::{Placement, World};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

/// In the plane, every z is 0.
type Vector = [f32; 3];

// The defaults of a scene, which these worlds leave alone.
const DT: f32 = 1.0 / 60.0;
const DRIVE: f32 = 10.0;
const MAX_SPEED: f32 = 5.0;
const SMOOTH_TIME: f32 = 0.5;

/// The step in which vectors of at most unit length are summed.
const UNIT_STEP: f32 = 1.0 / 65536.0;

#[derive(Clone, Copy, Debug)]
pub enum RuleType {
    Cohesion,
    SteeredCohesion,
    Alignment,
    Avoidance,
    /// Its two radii are given as shares of the flock's neighbour radius.
    Zones {
        repulsion: f32,
        orientation: f32,
    },
    /// Seeks the nearest carrier of the label `even`. It has no filter.
    SeekEven,
}

#[derive(Clone, Copy, Debug)]
pub enum Filter {
    All,
    SameFlock,
    OtherFlocks,
    /// The carriers of the label `even`.
    Even,
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub rule_type: RuleType,
    pub filter: Filter,
    pub weight: f32,
}

#[derive(Clone, Debug)]
pub struct Flock {
    pub count: u32,
    /// Whether its birds with even ids carry the label `even`, which splits it into two archetypes.
    pub is_split: bool,
    pub neighbor_radius: f32,
    pub avoidance_radius: f32,
    pub field_of_view: Option<f32>,
    pub nearest: Option<usize>,
    pub rules: Vec<Rule>,
}

/// The bounds of a world.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    edge: &'static str,
    min: Vector,
    max: Vector,
    /// 2 or 3.
    axes: usize,
}

/// Where the birds start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Scattered,
    /// In an open field, one more bird is a million units away from the others.
    WithStray,
    /// On the points of a square lattice, so that many neighbours are equally far.
    Lattice,
    /// In four clumps at the corners of the field, each a tenth as wide as the last.
    Clumps,
    /// Each flock is in a small patch of its own, along the field's diagonal.
    FlocksApart,
    /// On only five points, so that many birds are on each.
    Coincident,
}

#[derive(Clone, Copy)]
struct Bird {
    id: u32,
    flock: usize,
    is_even: bool,
    at: Vector,
    dir: Vector,
}

/// Another bird, as the one that steers perceives it.
struct Neighbor {
    id: u32,
    offset: Vector,
    squared_distance: f32,
    dir: Vector,
    is_in_view: bool,
}

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn length(vector: Vector) -> f32 {
    dot(vector, vector).sqrt()
}

fn add(a: Vector, b: Vector) -> Vector {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

fn scale(vector: Vector, factor: f32) -> Vector {
    vector.map(|part| part * factor)
}

fn divide(vector: Vector, divisor: f32) -> Vector {
    vector.map(|part| part / divisor)
}

fn direction(vector: Vector) -> Option<Vector> {
    (length(vector) > 0.0).then(|| divide(vector, length(vector)))
}

/// The sum of terms that are each rounded to a whole number of steps.
fn rounded_sum(terms: impl Iterator<Item = Vector>, step: f32) -> Vector {
    let mut steps = [0i64; 3];
    for term in terms {
        for axis in 0..3 {
            steps[axis] += (term[axis] / step).round_ties_even() as i64;
        }
    }
    steps.map(|count| count as f32 * step)
}

impl Field {
    /// It has as many dimensions as `size` has sides.
    pub fn new<const AXES: usize>(edge: &'static str, corner: f32, size: [f32; AXES]) -> Self {
        let mut field = Self { edge, min: [0.0; 3], max: [0.0; 3], axes: AXES };
        field.min[..AXES].fill(corner);
        field.max[..AXES].copy_from_slice(&size.map(|side| corner + side));
        field
    }

    /// A spawn at a point, whose z the plane leaves out.
    fn at(&self, [x, y, z]: [f64; 3]) -> Placement {
        if self.axes == 3 { Placement::at_xyz([x, y, z]) } else { Placement::at([x, y]) }
    }

    /// A spawn in a box, whose height the plane leaves out.
    fn between(&self, min: [f64; 3], max: [f64; 3]) -> Placement {
        if self.axes == 3 {
            Placement::between_xyz(min, max)
        } else {
            Placement::between([min[0], min[1]], [max[0], max[1]])
        }
    }

    /// The offset between two points, which is the short way round if the field wraps.
    fn offset(&self, from: Vector, to: Vector) -> Vector {
        [0, 1, 2].map(|axis| {
            let gap = to[axis] - from[axis];
            let side = self.max[axis] - self.min[axis];
            let goes_round = self.edge == "wrap" && gap.abs() > side / 2.0;
            if goes_round { gap - side * gap.signum() } else { gap }
        })
    }

    /// The point that is these shares of the way across the field.
    fn point_at(&self, shares: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|axis| {
            f64::from(self.min[axis]) + shares[axis] * f64::from(self.max[axis] - self.min[axis])
        })
    }

    /// Whether a bird that flies to this point meets no wall and no wrapped edge.
    fn is_clear_at(&self, point: Vector) -> bool {
        let is_inside = |axis: usize| self.min[axis] < point[axis] && point[axis] < self.max[axis];
        self.edge == "open" || (0..self.axes).all(is_inside)
    }
}

impl Filter {
    fn passes(self, me: &Bird, other: &Bird) -> bool {
        match self {
            Self::All => true,
            Self::SameFlock => other.flock == me.flock,
            Self::OtherFlocks => other.flock != me.flock,
            Self::Even => other.is_even,
        }
    }
}

impl Flock {
    fn sees(&self, me: &Bird, offset: Vector) -> bool {
        self.field_of_view.is_none_or(|angle| {
            // Both sides are squared, with their signs kept, so that no square root is needed.
            let cosine = (f64::from(angle) / 2.0).cos();
            let ahead = dot(me.dir, offset);
            ahead * ahead.abs() >= (cosine * cosine.abs()) as f32 * dot(offset, offset)
        })
    }

    /// Those within the radius, in view or not; or with `nearest`, the nearest of those in view.
    fn neighbors(&self, me: &Bird, birds: &[Bird], filter: Filter, field: &Field) -> Vec<Neighbor> {
        let others = birds.iter().filter(|other| other.id != me.id && filter.passes(me, other));
        let perceived = others.map(|other| {
            let offset = field.offset(me.at, other.at);
            Neighbor {
                id: other.id,
                offset,
                squared_distance: dot(offset, offset),
                dir: other.dir,
                is_in_view: self.sees(me, offset),
            }
        });
        let Some(count) = self.nearest else {
            return perceived.filter(|other| other.is_within(self.neighbor_radius)).collect();
        };
        let mut nearest: Vec<Neighbor> = perceived.filter(|other| other.is_in_view).collect();
        nearest.sort_by(|a, b| {
            a.squared_distance.total_cmp(&b.squared_distance).then(a.id.cmp(&b.id))
        });
        nearest.truncate(count);
        nearest
    }

    /// One rule's move, before it is shortened and weighted.
    fn move_of(&self, rule_type: RuleType, me: &Bird, neighbors: &[Neighbor]) -> Vector {
        let seen = || neighbors.iter().filter(|other| other.is_in_view);
        let mean = |sum: Vector| (seen().count() > 0).then(|| divide(sum, seen().count() as f32));
        let offset_step = f64::from(self.neighbor_radius).log2().ceil().exp2() as f32 * UNIT_STEP;
        let to_center = mean(rounded_sum(seen().map(|other| other.offset), offset_step));
        match rule_type {
            RuleType::Cohesion => to_center.unwrap_or_default(),
            RuleType::SteeredCohesion => to_center.map_or(me.dir, |to_center| {
                let change = add(to_center, scale(me.dir, -1.0));
                add(me.dir, scale(change, DT / SMOOTH_TIME))
            }),
            RuleType::Alignment => {
                mean(rounded_sum(seen().map(|other| other.dir), UNIT_STEP)).unwrap_or(me.dir)
            }
            RuleType::Avoidance => {
                let too_close = seen().filter(|other| other.is_within(self.avoidance_radius));
                let push = |other: &Neighbor| {
                    scale(other.offset, 1.0 / self.avoidance_radius - 1.0 / length(other.offset))
                };
                rounded_sum(too_close.map(push), UNIT_STEP)
            }
            RuleType::Zones { repulsion, orientation } => {
                let repulsion_radius = repulsion * self.neighbor_radius;
                let orientation_radius = orientation * self.neighbor_radius;
                zones(neighbors, repulsion_radius, orientation_radius).unwrap_or(me.dir)
            }
            RuleType::SeekEven => {
                neighbors.first().and_then(|target| direction(target.offset)).unwrap_or_default()
            }
        }
    }

    /// Whether it has a rule that parts two birds on one point.
    fn has_pushes(&self) -> bool {
        let pushes =
            |rule: &Rule| matches!(rule.rule_type, RuleType::Avoidance | RuleType::Zones { .. });
        self.rules.iter().any(pushes)
    }

    fn wanted_velocity(&self, me: &Bird, birds: &[Bird], field: &Field) -> Vector {
        let mut total = [0.0; 3];
        for rule in &self.rules {
            let neighbors = if matches!(rule.rule_type, RuleType::SeekEven) {
                // A target is the one nearest, at any distance and in any direction.
                let seeker = Flock { nearest: Some(1), field_of_view: None, ..self.clone() };
                seeker.neighbors(me, birds, Filter::Even, field)
            } else {
                self.neighbors(me, birds, rule.filter, field)
            };
            let step = self.move_of(rule.rule_type, me, &neighbors);
            let shortened = divide(step, length(step).max(1.0));
            total = add(total, scale(shortened, rule.weight));
        }
        scale(total, DRIVE)
    }

    /// The flock's settings in the scene format.
    fn steering(&self) -> Value {
        let rule_settings = |rule: &Rule| {
            let mut settings = match rule.rule_type {
                RuleType::Cohesion => json!({ "type": "cohesion" }),
                RuleType::SteeredCohesion => json!({ "type": "steeredCohesion" }),
                RuleType::Alignment => json!({ "type": "alignment" }),
                RuleType::Avoidance => json!({ "type": "avoidance" }),
                RuleType::Zones { repulsion, orientation } => json!({
                    "type": "zones",
                    "repulsionRadius": repulsion * self.neighbor_radius,
                    "orientationRadius": orientation * self.neighbor_radius,
                }),
                RuleType::SeekEven => {
                    return json!({ "type": "seek", "target": { "group": "even" }, "weight": rule.weight });
                }
            };
            settings["weight"] = json!(rule.weight);
            settings["filter"] = match rule.filter {
                Filter::All => json!("all"),
                Filter::SameFlock => json!("sameFlock"),
                Filter::OtherFlocks => json!("otherFlocks"),
                Filter::Even => json!({ "group": "even" }),
            };
            settings
        };
        json!({
            "neighborRadius": self.neighbor_radius,
            "avoidanceRadius": self.avoidance_radius,
            "fieldOfView": self.field_of_view,
            "nearest": self.nearest,
            "rules": self.rules.iter().map(rule_settings).collect::<Value>(),
        })
    }
}

impl Neighbor {
    fn is_within(&self, radius: f32) -> bool {
        self.squared_distance < radius * radius
    }

    fn bearing(&self) -> Vector {
        scale(self.offset, 1.0 / length(self.offset))
    }
}

/// The direction that Couzin's zones give, if they give one.
fn zones(neighbors: &[Neighbor], repulsion_radius: f32, orientation_radius: f32) -> Option<Vector> {
    // Those in the blind spot repel too.
    let repelling = || neighbors.iter().filter(|other| other.is_within(repulsion_radius));
    if repelling().count() > 0 {
        return direction(rounded_sum(
            repelling().map(|other| scale(other.bearing(), -1.0)),
            UNIT_STEP,
        ));
    }
    let seen = || neighbors.iter().filter(|other| other.is_in_view);
    let orienting = seen().filter(|other| other.is_within(orientation_radius));
    let attracting = seen().filter(|other| !other.is_within(orientation_radius));
    let along = direction(rounded_sum(orienting.map(|other| other.dir), UNIT_STEP));
    let toward = direction(rounded_sum(attracting.map(Neighbor::bearing), UNIT_STEP));
    direction(add(along.unwrap_or_default(), toward.unwrap_or_default()))
}

/// The agents of a world in id order. Each prefab is named for the index of its flock.
fn birds_of(world: &World) -> Vec<Bird> {
    let view = world.view();
    let looks = world.looks();
    let bird = |slot: usize| {
        let look = &looks[view.look[slot] as usize];
        let z_in = |column: &[f32]| column.get(slot).copied().unwrap_or(0.0);
        Bird {
            id: view.id[slot],
            flock: look.prefab.parse().unwrap(),
            is_even: look.groups.iter().any(|label| label == "even"),
            at: [view.x[slot], view.y[slot], z_in(view.z)],
            dir: [view.dir_x[slot], view.dir_y[slot], z_in(view.dir_z)],
        }
    };
    let mut birds: Vec<Bird> = (0..view.id.len()).map(bird).collect();
    birds.sort_by_key(|bird| bird.id);
    birds
}

/// The points along each side of the lattice. They are one unit apart.
pub const LATTICE_SIDE: u32 = 16;

/// A different point of the lattice for each of the first 256 indexes. The order is shuffled, so
/// that neither the grid's cells nor storage happen to be in id order. In space the points fill
/// four layers of eight rows of eight.
fn lattice_point(index: u32, axes: usize) -> [f64; 3] {
    const ODD_STRIDE: u32 = 37;
    let point = index * ODD_STRIDE % LATTICE_SIDE.pow(2);
    let side = if axes == 3 { LATTICE_SIDE / 2 } else { LATTICE_SIDE };
    [point % side, point / side % side, point / side / side].map(|line| f64::from(line) + 0.5)
}

/// Where the bird with this index goes, among all birds, if it is of the flock with that index.
fn placement(field: &Field, layout: Layout, bird: u32, flock: usize) -> Placement {
    let patch = |corner: [f64; 3], side: f64| {
        field.between(field.point_at(corner), field.point_at(corner.map(|share| share + side)))
    };
    match layout {
        Layout::Scattered | Layout::WithStray => {
            field.between(field.min.map(f64::from), field.max.map(f64::from))
        }
        Layout::Lattice => field.at(lattice_point(bird, field.axes)),
        Layout::Clumps => {
            let side = 0.3 * 0.1f64.powf((bird % 4).into());
            patch(
                [bird % 2, bird / 2 % 2, (bird + bird / 2) % 2]
                    .map(|end| f64::from(end) * (0.999 - side)),
                side,
            )
        }
        Layout::FlocksApart => patch([0.45 * flock as f64; 3], 0.05),
        Layout::Coincident => {
            let share = 0.1 + 0.2 * f64::from(bird % 5);
            field.at(field.point_at([share, 0.5, share]))
        }
    }
}

pub fn populate(field: &Field, flocks: &[Flock], layout: Layout) -> World {
    let axes = field.axes;
    let bounds = json!({ "type": field.edge, "min": field.min[..axes], "max": field.max[..axes] });
    let mut world = world(json!({ "dimensions": axes, "bounds": bounds }));
    let mut evens = Vec::new();
    for (index, flock) in flocks.iter().enumerate() {
        let name = index.to_string();
        let prefab = json!({ "groups": [format!("flock{index}")], "steering": flock.steering() });
        world.set(&format!("/prefabs/{name}"), &prefab.to_string()).unwrap();
        let mut ids = Vec::new();
        if matches!(layout, Layout::Lattice | Layout::Clumps | Layout::Coincident) {
            for _ in 0..flock.count {
                let place = placement(field, layout, world.count() as u32, index);
                ids.extend(world.spawn(&name, place).unwrap());
            }
        } else {
            ids =
                world.spawn(&name, placement(field, layout, 0, index).count(flock.count)).unwrap();
        }
        evens.extend(ids.into_iter().filter(|id| flock.is_split && id.is_multiple_of(2)));
    }
    world.tag(&evens, "even").unwrap();
    if layout == Layout::WithStray && field.edge == "open" {
        world.spawn("0", field.at([9e5, -7e5, 8e5]).heading(0.0)).unwrap();
    }
    world
}

/// Runs three ticks, and compares every bird's move with the reference.
pub fn check(field: Field, flocks: &[Flock], layout: Layout) -> Result<(), TestCaseError> {
    check_world(&mut populate(&field, flocks, layout), field, flocks)
}

/// The same for a world that has been populated. It may have further prefabs, numbered on from
/// the flocks. Their agents count as neighbours, but their own moves are not compared.
pub fn check_world(world: &mut World, field: Field, flocks: &[Flock]) -> Result<(), TestCaseError> {
    for _ in 0..3 {
        let before = birds_of(world);
        world.step(1);
        for (me, after) in before.iter().zip(birds_of(world)) {
            let Some(flock) = flocks.get(me.flock) else { continue };
            // Two birds on one point part by a hashed angle, which has a test of its own.
            let shares_point = before.iter().any(|other| other.id != me.id && other.at == me.at);
            if shares_point && flock.has_pushes() {
                continue;
            }
            let wanted = flock.wanted_velocity(me, &before, &field);
            let dir = direction(wanted).unwrap_or(me.dir);
            let destination = add(me.at, scale(dir, length(wanted).min(MAX_SPEED) * DT));
            if field.is_clear_at(destination) {
                prop_assert_eq!((after.at, after.dir), (destination, dir));
            } else {
                // A wall mirrors the heading, and a wrapped edge leaves it alone.
                prop_assert_eq!(after.dir.map(f32::abs), dir.map(f32::abs));
            }
        }
    }
    Ok(())
}

pub fn any_edge() -> impl Strategy<Value = &'static str> {
    select(&["open", "walls", "wrap"][..])
}

pub fn any_layout() -> impl Strategy<Value = Layout> {
    prop_oneof![3 => Just(Layout::Scattered), 1 => Just(Layout::WithStray)]
}

pub fn any_flocking_rule() -> BoxedStrategy<RuleType> {
    use RuleType::{Alignment, Avoidance, Cohesion, SteeredCohesion};
    select(&[Cohesion, SteeredCohesion, Alignment, Avoidance][..]).boxed()
}

/// Either zone may be the wider one, and either may reach past the neighbour radius. With a
/// radius of 4 the round shares put lattice points exactly on a zone's edge.
fn any_zones() -> BoxedStrategy<RuleType> {
    let repulsion = prop_oneof![4 => 0.01f32..0.4, 1 => Just(0.25), 1 => 0.4f32..1.3];
    let orientation = prop_oneof![4 => 0f32..1.3, 1 => Just(0.5)];
    (repulsion, orientation)
        .prop_map(|(repulsion, orientation)| RuleType::Zones { repulsion, orientation })
        .boxed()
}

/// Mostly zones, among other rules whose sums they must leave alone.
pub fn mostly_zones() -> BoxedStrategy<RuleType> {
    prop_oneof![2 => any_zones(), 1 => any_flocking_rule()].boxed()
}

/// Rules of every kind. Most have no pushes, so that birds on one point are compared too.
pub fn any_rule_type() -> BoxedStrategy<RuleType> {
    prop_oneof![6 => any_flocking_rule(), 2 => Just(RuleType::SeekEven), 1 => any_zones()].boxed()
}

pub const UNEVEN_LAYOUTS: [Layout; 4] =
    [Layout::WithStray, Layout::Clumps, Layout::FlocksApart, Layout::Coincident];

prop_compose! {
    fn any_rule(rule_types: BoxedStrategy<RuleType>)(
        rule_type in rule_types,
        filter in select(&[Filter::All, Filter::SameFlock, Filter::OtherFlocks, Filter::Even][..]),
        weight in -1f32..4.0,
    ) -> Rule {
        Rule { rule_type, filter, weight }
    }
}

prop_compose! {
    pub fn any_flock(rule_types: BoxedStrategy<RuleType>, chance_of_nearest: f64)(
        count in 0u32..70,
        is_split in any::<bool>(),
        neighbor_radius in prop_oneof![0.05f32..4.0, Just(1.0), Just(4.0), Just(40.0)],
        avoidance_share in 0.1f32..1.3,
        field_of_view in proptest::option::weighted(0.3, 0.5f32..6.0),
        nearest in proptest::option::weighted(chance_of_nearest, 1usize..9),
        rules in proptest::collection::vec(any_rule(rule_types), 1..5),
    ) -> Flock {
        let avoidance_radius = neighbor_radius * avoidance_share;
        Flock { count, is_split, neighbor_radius, avoidance_radius, field_of_view, nearest, rules }
    }
}

/// A flock with the usual three rules, which takes the fast scan.
pub fn usual_flock(count: u32, avoids: Filter) -> Flock {
    Flock {
        count,
        is_split: false,
        neighbor_radius: 1.5,
        avoidance_radius: 0.5,
        field_of_view: None,
        nearest: None,
        rules: vec![
            Rule { rule_type: RuleType::SteeredCohesion, filter: Filter::SameFlock, weight: 4.0 },
            Rule { rule_type: RuleType::Alignment, filter: Filter::SameFlock, weight: 1.0 },
            Rule { rule_type: RuleType::Avoidance, filter: avoids, weight: 2.0 },
        ],
    }
}
