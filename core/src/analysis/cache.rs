//! The cache of analyses.
//!
//! A result is filed under the stamp of what it was computed from. So nothing is ever invalidated,
//! none can be stale, and a rollback or a seek revives the results from before.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::ir::{self, Complaint, Dominators, Global, Module};
use crate::journal::Stamp;

/// An analysis of one function.
pub trait FunctionAnalysis: Any {
    /// The stamp of all that the result depends on: that of the function's CFG, of its body, or of the module.
    fn stamp(module: &Module, function: Global) -> Stamp;

    /// `analyses` gives the other analyses that this one builds on.
    fn compute(module: &Module, function: Global, analyses: &Analyses) -> Self;
}

/// An analysis of the whole module.
pub trait ModuleAnalysis: Any {
    fn compute(module: &Module, analyses: &Analyses) -> Self;
}

/// How many versions of each result are kept: the present one, and the one before an attempt.
const VERSIONS_KEPT: usize = 2;

/// The versions of one result, the most recently used first.
type Versions = Vec<(Stamp, Rc<dyn Any>)>;

#[derive(Clone, Default)]
pub struct Analyses {
    results: RefCell<FxHashMap<(TypeId, Option<Global>), Versions>>,
}

impl Analyses {
    pub fn of_function<A: FunctionAnalysis>(&self, module: &Module, function: Global) -> Rc<A> {
        let stamp = A::stamp(module, function);
        self.cached(Some(function), stamp, || A::compute(module, function, self))
    }

    pub fn of_module<A: ModuleAnalysis>(&self, module: &Module) -> Rc<A> {
        self.cached(None, module.stamp(), || A::compute(module, self))
    }

    fn cached<A: Any>(
        &self,
        function: Option<Global>,
        stamp: Stamp,
        compute: impl FnOnce() -> A,
    ) -> Rc<A> {
        let key = (TypeId::of::<A>(), function);
        let mut versions = self.results.borrow_mut().remove(&key).unwrap_or_default();
        let result = match versions.iter().position(|&(filed, _)| filed == stamp) {
            Some(found) => versions.remove(found).1,
            None => Rc::new(compute()),
        };
        versions.truncate(VERSIONS_KEPT - 1);
        versions.insert(0, (stamp, result.clone()));
        self.results.borrow_mut().insert(key, versions);
        result.downcast().expect("a result is filed under its type")
    }
}

impl FunctionAnalysis for Dominators {
    fn stamp(module: &Module, function: Global) -> Stamp {
        module.function(function).cfg_stamp()
    }

    fn compute(module: &Module, function: Global, _: &Analyses) -> Self {
        Self::new(module.function(function))
    }
}

/// The verifier's complaints about the module.
pub struct Validity(pub Vec<Complaint>);

impl ModuleAnalysis for Validity {
    fn compute(module: &Module, _: &Analyses) -> Self {
        Self(ir::verify::module(module))
    }
}
