//! Named columns of numbers: the vars of agents, of patches or of the world.

use std::ops::Deref;
use std::sync::Arc;

/// Stands for the value of an agent that lacks a var. No real value is ever NaN.
pub const ABSENT: f32 = f32::from_bits(0x7fc0_0000);

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// One for each agent's slot, or for each cell. The world has just one.
    pub values: Vec<f32>,
}

/// Some variables, in the order of their names. A clone shares them until either is changed.
///
/// A brain's view of itself holds a clone, and may be sent to another thread, so this is an `Arc`.
#[derive(Clone, Default)]
pub struct Variables(Option<Arc<Vec<Variable>>>);

impl Variables {
    pub fn has_names(&self, names: &[String]) -> bool {
        self.iter().map(|variable| &variable.name).eq(names)
    }

    /// The variables of these names, for so many holders. Those that are here already keep their
    /// values if `keeps` says so, and the rest are [`ABSENT`].
    pub fn arrange(&mut self, names: &[String], length: usize, keeps: &dyn Fn(&str) -> bool) {
        if self.has_names(names) && names.iter().all(|name| keeps(name)) {
            return;
        }
        let mut old = self.0.take().map(Arc::unwrap_or_clone).unwrap_or_default();
        let mut variable = |name: &String| match old.iter().position(|kept| kept.name == *name) {
            Some(index) if keeps(name) => old.swap_remove(index),
            _ => Variable { name: name.clone(), values: vec![ABSENT; length] },
        };
        *self = names.iter().map(&mut variable).collect::<Vec<_>>().into();
    }

    #[inline(always)]
    pub fn as_mut(&mut self) -> &mut [Variable] {
        match &mut self.0 {
            Some(list) => Arc::make_mut(list).as_mut_slice(),
            None => &mut [],
        }
    }

    /// The name and the value of each that one holder has.
    pub fn of(&self, holder: usize) -> impl Iterator<Item = (&str, f32)> {
        let all =
            self.iter().map(move |variable| (variable.name.as_str(), variable.values[holder]));
        all.filter(|(_, value)| !value.is_nan())
    }
}

impl From<Vec<Variable>> for Variables {
    fn from(list: Vec<Variable>) -> Self {
        Self((!list.is_empty()).then(|| Arc::new(list)))
    }
}

impl Deref for Variables {
    type Target = [Variable];

    #[inline(always)]
    fn deref(&self) -> &[Variable] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}
