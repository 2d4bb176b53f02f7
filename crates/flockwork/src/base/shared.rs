//! A value that is copied only when it is changed.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

/// Cloning it is free. The first change after that pays for the copy, so an edit that is tried on
/// a clone of the state copies only the large parts that it really changes.
#[derive(Clone, Default)]
pub struct Shared<T>(Rc<T>);

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    fn deref_mut(&mut self) -> &mut T {
        Rc::make_mut(&mut self.0)
    }
}
