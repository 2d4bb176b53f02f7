//! A prefab's senses, compiled.

use super::formulas::{Formulas, Usage};
use super::input::Input;
use super::scope::{Context, Purpose};
use super::settings::Sense;
use crate::base::error::{Error, Result, Within};
use crate::base::limits::LARGEST_NUMBER;
use crate::base::math::clamp;
use crate::json::name::add_name;
use crate::json::quantity::SMALLEST_POSITIVE;
use crate::minds::rules::selectors::Filter;
use crate::minds::steering::plan::{PlanOwner, compile_filter};
use crate::minds::steering::settings::check_nearest;
use crate::neighbors::perception::Perception;
use crate::neighbors::rows::{Neighborhood, Sensed};
use crate::neighbors::sets::{NeighborSets, Searcher};
use flockwork_formula::{Column, Load, Machine, Members, SetId, Source, Type, splat};

pub struct CompiledSense {
    settings: Sense,
    /// Present if the radius is not a plain number.
    radius: Option<Formulas>,
}

impl CompiledSense {
    pub fn new(name: &str, settings: &Sense, context: Context, usage: &mut Usage) -> Result<Self> {
        check(settings).within(name).within("senses")?;
        if let Some(Filter::Group(label)) = &settings.filter {
            add_name(&mut usage.labels, label);
        }
        let context = Context { purpose: Purpose::Radius, ..context };
        let pointer = format!("/senses/{name}/radius");
        let radius = settings.radius.as_ref().filter(|radius| radius.number().is_none());
        let radius =
            radius.map(|radius| Formulas::single(radius, &pointer, Type::Number, context, usage));
        usage.has_radius_formulas |= radius.is_some();
        Ok(Self { settings: settings.clone(), radius: radius.transpose()? })
    }

    /// Whether it searches all agents, and not some flock or group.
    pub fn searches_everyone(&self) -> bool {
        self.settings.layer.is_none()
            && matches!(self.settings.filter, None | Some(Filter::All | Filter::OtherFlocks))
    }

    /// The sense for one archetype and these values of the params. It adds to `sets` what it searches.
    pub fn resolve(
        &self,
        params: &[f32],
        owner: &PlanOwner,
        sets: &mut NeighborSets,
    ) -> Neighborhood {
        let Sense { filter, field_of_view, nearest, layer, .. } = &self.settings;
        let radius = self.radius(params);
        let mut perception = Perception { radius, ..Perception::new(1.0, 0.0) };
        perception.nearest = *nearest;
        if let Some(angle) = field_of_view {
            perception.set_field_of_view(angle.get());
        }
        if let Some(layer) = layer {
            return Neighborhood { perception, sensed: Sensed::Obstacles(layer.clone()) };
        }
        // A search for the nearest does not go as far as its radius, so no grid is tuned for that.
        let searcher =
            Searcher { archetype: owner.archetype, radius: radius.max(SMALLEST_POSITIVE as f32) };
        let searcher = nearest.is_none().then_some(searcher);
        let filter = compile_filter(filter.as_ref().unwrap_or(&Filter::All), owner, searcher, sets);
        Neighborhood { perception, sensed: Sensed::Agents(filter) }
    }

    /// A formula's radius is held to the range that a number's may have.
    fn radius(&self, params: &[f32]) -> f32 {
        let Some(formulas) = &self.radius else {
            let number = self.settings.radius.as_ref().and_then(|radius| radius.number());
            return number.map_or(f32::INFINITY, |number| number as f32);
        };
        let mut machine = Machine::default();
        machine.run(
            &formulas.program,
            1,
            &mut ParamSource { inputs: &formulas.reads.inputs, params },
        );
        let radius = machine.read(formulas.outputs[0].x).get(0);
        if radius.is_nan() { 0.0 } else { clamp(radius, 0.0, LARGEST_NUMBER as f32) }
    }
}

fn check(sense: &Sense) -> Result<()> {
    check_nearest(sense.nearest)?;
    match &sense.radius {
        None if sense.layer.is_some() => {
            return Err(Error::invalid("A sense of obstacles needs a \"radius\".").within("radius"));
        }
        None if sense.nearest.is_none() => {
            return Err(Error::invalid("A sense needs \"radius\", \"nearest\" or both."));
        }
        Some(radius)
            if radius.number().is_some_and(|number| !(0.0..=LARGEST_NUMBER).contains(&number)) =>
        {
            return Err(Error::invalid("Expected a radius from 0 to 1000000.").within("radius"));
        }
        _ => {}
    }
    if sense.layer.is_some() && sense.filter.is_some() {
        return Err(Error::invalid(
            "A sense has a \"filter\" for agents or a \"layer\" for obstacles, not both.",
        )
        .within("filter"));
    }
    Ok(())
}

/// Supplies a formula that reads nothing but params.
struct ParamSource<'a> {
    inputs: &'a [Input],
    params: &'a [f32],
}

impl Source for ParamSource<'_> {
    fn load(&mut self, load: &Load, into: &mut Column) {
        if let Input::Param(param) = self.inputs[load.input as usize] {
            into.groups[0].fill(splat(self.params[param]));
        }
    }

    fn gather(&mut self, _: SetId, _: &mut Members) {
        unreachable!("a radius goes over no set")
    }

    fn gather_shared(&mut self, _: SetId, _: usize) -> usize {
        unreachable!("a radius goes over no set")
    }
}
