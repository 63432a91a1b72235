//! One handle for a function in its module.

use std::ops::Deref;

use super::{Function, Global, Module};

/// A function together with its module, which most questions about an instruction need: a call's
/// effects, say, depend on its callee's attributes. It dereferences to the function.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

impl<'a> Body<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        Self { module, function }
    }

    /// Of a function that is known to have a body.
    pub fn of(module: &'a Module, global: Global) -> Self {
        Self::new(module, module.function(global))
    }

    /// Whether the function as a whole has this attribute.
    pub fn has_attr(self, key: &str) -> bool {
        self.module.has_attr(self.global(), key)
    }

    pub fn is_optimized_for_size(self) -> bool {
        self.has_attr("optsize") || self.has_attr("minsize")
    }
}

impl Deref for Body<'_> {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        self.function
    }
}
