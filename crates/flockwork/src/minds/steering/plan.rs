//! A composite, compiled for one kind of agent.

use super::Steering;
use super::rules::Rule;
use super::sets::{SetKey, Sets};
use super::settings::{Filter, Target};
use crate::base::math::fast_min;
use crate::base::simd::splat;
use crate::json::name::Name;
use crate::state::archetype::Archetype;
use std::rc::Rc;
use wide::f32x4;

/// The neighbours that one filter lets through.
#[derive(Clone, Copy, PartialEq)]
pub struct Source {
    pub set: usize,
    /// Its own flock, for `otherFlocks`. Sums are exact, so that flock is simply subtracted.
    pub except: Option<usize>,
    /// Whether the agent itself is among them. With `except`, it cancels out.
    pub has_self: bool,
}

/// One pass over the candidates. It serves every rule with the same filter.
#[derive(Clone)]
pub struct Pass {
    pub source: Source,
    /// Whether any rule reads the pass's sums, and whether one reads the costly avoidance sum.
    pub is_summed: bool,
    pub avoids: bool,
}

#[derive(Clone)]
pub struct Plan {
    pub steering: Rc<Steering>,
    pub archetype: u32,
    pub radius: f32,
    pub avoidance_radius: f32,
    /// Offsets are summed in steps of this size: 2⁻¹⁶ of the radius, rounded up to a power of two.
    pub step: f32,
    /// With `c` the cosine of half the field of view, `c · |c|`.
    pub view: Option<f32>,
    pub passes: Vec<Pass>,
    /// The pass of each rule. A rule that has no filter never looks at its entry.
    pub rule_passes: Vec<usize>,
    /// A set that holds the plan's agents, and so gives them a good order.
    pub driver: usize,
    /// The layers of its `avoidObstacles` rules.
    pub layers: Vec<Name>,
}

impl Plan {
    pub fn new(
        steering: &Rc<Steering>,
        (archetype, traits): (u32, &Archetype),
        sets: &mut Sets,
    ) -> Self {
        let radius = steering.neighbor_radius.get();
        let asker = steering.nearest.is_none().then_some((archetype, radius));
        let own = || SetKey::Flock(traits.flock().clone());
        let (mut passes, mut rule_passes, mut layers) =
            (Vec::<Pass>::new(), Vec::new(), Vec::new());
        for rule in &steering.rules {
            for target in rule.targets() {
                if let Some(Target::Group(label)) = target {
                    sets.of_group(label, None);
                }
            }
            if let Rule::AvoidObstacles(rule) = rule {
                layers.push(rule.layer.clone());
            }
            let Some(filter) = rule.filter() else {
                rule_passes.push(0);
                continue;
            };
            let set = match filter {
                Filter::All | Filter::OtherFlocks => sets.of(SetKey::All, asker),
                Filter::SameFlock => sets.of(own(), asker),
                Filter::Group(label) => sets.of_group(label, asker),
            };
            let except = (*filter == Filter::OtherFlocks).then(|| sets.of(own(), asker));
            let has_self = if let Filter::Group(label) = filter {
                traits.carries(label)
            } else {
                except.is_none()
            };
            let source = Source { set, except, has_self };
            let index =
                passes.iter().position(|pass| pass.source == source).unwrap_or(passes.len());
            if index == passes.len() {
                passes.push(Pass { source, is_summed: false, avoids: false });
            }
            passes[index].is_summed |= !matches!(rule, Rule::Zones(_));
            passes[index].avoids |= matches!(rule, Rule::Avoidance(_));
            rule_passes.push(index);
        }
        let sees_all = steering.rules.iter().any(|rule| rule.filter() == Some(&Filter::All));
        let driver = sets.of(if sees_all { SetKey::All } else { own() }, None);
        sets.drive(driver);
        let is_narrow = |angle: &f64| *angle < std::f64::consts::TAU - 1e-6;
        let cosine = steering
            .field_of_view
            .map(|it| f64::from(it.get()))
            .filter(is_narrow)
            .map(|it| libm::cos(it / 2.0));
        Self {
            steering: steering.clone(),
            archetype,
            radius,
            avoidance_radius: steering.avoidance_radius().get(),
            step: f32::from_bits((radius.to_bits() + 0x007F_FFFF) & 0xFF80_0000) / 65536.0,
            view: cosine.map(|c| (c * c.abs()) as f32),
            passes,
            rule_passes,
            driver,
            layers,
        }
    }

    /// Adding this to a component of an offset leaves a whole number of steps in its low bits.
    #[inline(always)]
    pub fn magic(&self) -> f32x4 {
        splat(self.step * (3 << 22) as f32)
    }

    /// The square of the distance within which a neighbour adds to the avoidance sum.
    #[inline(always)]
    pub fn squared_near(&self, avoids: bool) -> f32x4 {
        let near = if avoids { fast_min(self.avoidance_radius, self.radius) } else { 0.0 };
        splat(near * near)
    }

    /// Whether an agent that faces `dir` sees something at `offset`.
    pub fn sees(&self, dir: glam::Vec2, offset: glam::Vec2) -> bool {
        let ahead = dir.dot(offset);
        self.view.is_none_or(|view| ahead * ahead.abs() >= view * offset.length_squared())
    }
}
