//! A steering mind, compiled for one archetype.

use super::settings::Steering;
use crate::json::name::Name;
use crate::minds::model::rule_formulas::RuleFormulas;
use crate::minds::rules::Rule;
use crate::minds::rules::context::BodyTraits;
use crate::minds::rules::selectors::{Filter, Target};
use crate::neighbors::perception::{NeighborFilter, Perception, Terms};
use crate::neighbors::rows::Neighborhood;
use crate::neighbors::sets::{NeighborSets, Searcher, SetKey};
use crate::neighbors::sums::NeighborPass;
use std::rc::Rc;

#[derive(Clone)]
pub struct SteeringPlan {
    pub settings: Rc<Steering>,
    pub body: BodyTraits,
    pub perception: Perception,
    /// The passes over its neighbours. Rules with the same filter share one.
    pub passes: Vec<NeighborPass>,
    /// For each rule, the index of its pass. A rule that has none never reads the sums it is given.
    pub pass_of_rule: Vec<usize>,
    /// A set that holds its agents. They are put into batches in the order of that set's grid.
    pub batching_set: usize,
    /// The layers of its `avoidObstacles` rules. A bird never enters an obstacle of one of these.
    pub avoided_layers: Vec<Name>,
    /// Present if any move or weight is a formula.
    pub formulas: Option<Rc<RuleFormulas>>,
    /// The senses of its archetype, which those may go over.
    pub senses: Rc<[Neighborhood]>,
}

/// The archetype that a plan is compiled for.
pub struct PlanOwner<'a> {
    pub archetype: u32,
    pub flock: &'a Name,
    pub groups: &'a [Name],
    pub body: BodyTraits,
    pub senses: Rc<[Neighborhood]>,
    /// Whether one of those searches all agents.
    pub senses_everyone: bool,
}

impl PlanOwner<'_> {
    /// A set that holds its agents, whose grid gives an order to take them in. Batches that follow the
    /// grid which they search read it from front to back.
    pub fn batching_set(&self, searches_everyone: bool, sets: &mut NeighborSets) -> usize {
        let is_all = searches_everyone || self.senses_everyone;
        sets.require(if is_all { SetKey::All } else { SetKey::Flock(self.flock.clone()) }, None)
    }
}

impl SteeringPlan {
    /// Compiles a mind, and adds to `sets` those that it searches.
    pub fn new(
        settings: &Rc<Steering>,
        formulas: Option<Rc<RuleFormulas>>,
        owner: &PlanOwner,
        sets: &mut NeighborSets,
    ) -> Self {
        let perception = perception(settings);
        // A search for the nearest has no radius to tune a grid for.
        let searcher = Searcher { archetype: owner.archetype, radius: perception.radius };
        let searcher = settings.nearest.is_none().then_some(searcher);

        let mut passes = Vec::new();
        let mut pass_of_rule = Vec::new();
        let mut searches_everyone = false;
        for rule in &settings.rules {
            let mut pass_index = 0;
            if let Some(request) = rule.as_steer().sums_needed() {
                searches_everyone |= *request.filter == Filter::All;
                let filter = compile_filter(request.filter, owner, searcher, sets);
                pass_index = share_pass(&mut passes, NeighborPass { filter, terms: request.terms });
            }
            pass_of_rule.push(pass_index);
        }
        for target in settings.targets() {
            if let Target::Group(label) = target {
                sets.require(SetKey::Group(label.clone()), None);
            }
        }

        let batching_set = owner.batching_set(searches_everyone, sets);
        sets.list[batching_set].orders_batches = true;

        Self {
            settings: settings.clone(),
            body: owner.body,
            perception,
            passes,
            pass_of_rule,
            batching_set,
            avoided_layers: avoided_layers(settings),
            formulas,
            senses: owner.senses.clone(),
        }
    }
}

/// The layers of the `avoidObstacles` rules.
pub fn avoided_layers(settings: &Steering) -> Vec<Name> {
    let layer_of = |rule: &Rule| match rule {
        Rule::AvoidObstacles(rule) => Some(rule.layer.clone()),
        _ => None,
    };
    settings.rules.iter().filter_map(layer_of).collect()
}

fn perception(settings: &Steering) -> Perception {
    let mut perception =
        Perception::new(settings.neighbor_radius.get(), settings.avoidance_radius().get());
    perception.nearest = settings.nearest;
    if let Some(angle) = settings.field_of_view {
        perception.set_field_of_view(angle.get());
    }
    perception
}

pub fn compile_filter(
    filter: &Filter,
    owner: &PlanOwner,
    searcher: Option<Searcher>,
    sets: &mut NeighborSets,
) -> NeighborFilter {
    let own_flock = SetKey::Flock(owner.flock.clone());
    let mut require = |key| sets.require(key, searcher);
    match filter {
        Filter::All => {
            NeighborFilter { set: require(SetKey::All), except: None, includes_self: true }
        }
        Filter::SameFlock => {
            NeighborFilter { set: require(own_flock), except: None, includes_self: true }
        }
        Filter::OtherFlocks => NeighborFilter {
            set: require(SetKey::All),
            except: Some(require(own_flock)),
            includes_self: false,
        },
        Filter::Group(label) => NeighborFilter {
            set: require(SetKey::Group(label.clone())),
            except: None,
            includes_self: owner.groups.contains(label),
        },
    }
}

/// The index of a pass that gives what `wanted` does. One is widened or added if need be.
fn share_pass(passes: &mut Vec<NeighborPass>, wanted: NeighborPass) -> usize {
    for (index, pass) in passes.iter_mut().enumerate() {
        if pass.filter == wanted.filter
            && let Terms::Flocking { with_pushes } = &mut pass.terms
            && let Terms::Flocking { with_pushes: needs_pushes } = wanted.terms
        {
            *with_pushes |= needs_pushes;
            return index;
        }
    }
    passes.push(wanted);
    passes.len() - 1
}
