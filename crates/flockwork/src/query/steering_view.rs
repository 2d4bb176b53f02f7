//! Explains why a steering agent is about to move as it does.

use super::inspection::{MindView, RuleView, to_pair, to_z};
use crate::base::dimensions::{Dimensions, Plane, Space};
use crate::json::formula::Weight;
use crate::minds::model::evaluator::{Evaluator, ModelView};
use crate::minds::rules::Rule;
use crate::minds::steering::composite::{Composite, RuleShare, Surroundings};
use crate::minds::steering::plan::SteeringPlan;
use crate::minds::steering::settings::Steering;
use crate::neighbors::batch::BatchBuilder;
use crate::neighbors::index::{NeighborContext, SpatialIndex};
use crate::neighbors::nearest_scan::find_nearest;
use crate::state::State;

/// Runs a plan for one agent, exactly as the next tick will.
pub fn steering_view(state: &State, slot: usize, plan_index: u32) -> MindView {
    if state.has_z() {
        explain::<Space>(state, slot, plan_index)
    } else {
        explain::<Plane>(state, slot, plan_index)
    }
}

fn explain<D: Dimensions>(state: &State, slot: usize, plan_index: u32) -> MindView {
    let State { environment, agents, .. } = state;
    let archetypes = state.table();
    let plan = &archetypes.plans[plan_index as usize];
    let columns = &agents.columns;
    let mut index = SpatialIndex::default();
    index.build(agents, &archetypes.sets, &environment.bounds);
    let context = NeighborContext {
        columns,
        bounds: &environment.bounds,
        sets: &archetypes.sets,
        index: &index,
    };
    let mut builder = BatchBuilder::<D>::default();
    builder.try_add(slot as u32, columns.position_xyz(slot), plan.perception.radius);
    let block = [builder.build(columns, plan_index)];

    let mut shares = Vec::new();
    let model = ModelView { index: Some((&index, &archetypes.sets)), ..state.model_view() };
    let surroundings = Surroundings { environment, neighbors: context, model };
    let mut composite = Composite::default();
    let velocities =
        composite.run(plan, &block, &surroundings, &mut Evaluator::default(), &mut |share| {
            shares.push(share)
        });

    let mut view = idle_steering_view(&plan.settings, D::HAS_Z);
    if let MindView::Steering { neighbors, rules, wanted, wanted_z, .. } = &mut view {
        *neighbors = perceived_ids(&context, plan, slot);
        *wanted = to_pair(velocities[0].lane(0));
        *wanted_z = to_z(velocities[0].lane_xyz(0), D::HAS_Z);
        for ((rule, settings), share) in rules.iter_mut().zip(&plan.settings.rules).zip(shares) {
            let RuleShare { raw_move, weight, weighted } = share;
            if let Weight::Formula(_) = settings.weight() {
                rule.weight = weight.to_array()[0].into();
            }
            rule.step = to_pair(raw_move.lane(0));
            rule.step_z = to_z(raw_move.lane_xyz(0), D::HAS_Z);
            rule.weighted = to_pair(weighted.lane(0));
            rule.weighted_z = to_z(weighted.lane_xyz(0), D::HAS_Z);
        }
    }
    view
}

/// A mind that is not in charge, and so has no moves.
pub fn idle_steering_view(settings: &Steering, has_z: bool) -> MindView {
    let zero_z = has_z.then_some(0.0);
    let rules = settings.rules.iter().map(|rule| RuleView {
        rule: rule.name(),
        label: if let Rule::Formula(rule) = rule { rule.label.clone() } else { None },
        weight: if let Weight::Fixed(weight) = rule.weight() { weight.precise() } else { 0.0 },
        step: [0.0; 2],
        step_z: zero_z,
        weighted: [0.0; 2],
        weighted_z: zero_z,
    });
    MindView::Steering {
        neighbors: Vec::new(),
        rules: rules.collect(),
        wanted: [0.0; 2],
        wanted_z: zero_z,
        neighbor_radius: settings.neighbor_radius.precise(),
        avoidance_radius: settings.avoidance_radius().precise(),
        field_of_view: settings.field_of_view.map(|angle| angle.precise()),
    }
}

/// The ids of those whom an agent perceives, in order, before any filter. With `nearest`, each
/// filter has nearest ones of its own, and these are all of them.
fn perceived_ids(context: &NeighborContext, plan: &SteeringPlan, slot: usize) -> Vec<u32> {
    let columns = context.columns;
    let perception = &plan.perception;
    if perception.nearest.is_some() {
        let mut ids = Vec::new();
        let mut found = Vec::new();
        for pass in &plan.passes {
            find_nearest(context, perception, pass.filter, slot, &mut found);
            ids.extend(found.iter().map(|neighbor| columns.id[neighbor.slot]));
        }
        ids.sort_unstable();
        ids.dedup();
        return ids;
    }
    let is_neighbor = |&other: &usize| {
        let offset =
            context.bounds.offset_xyz(columns.position_xyz(slot), columns.position_xyz(other));
        other != slot
            && offset.length_squared() < perception.radius * perception.radius
            && perception.is_in_view(columns.direction_xyz(slot), offset)
    };
    columns.in_id_order().filter(is_neighbor).map(|other| columns.id[other]).collect()
}
