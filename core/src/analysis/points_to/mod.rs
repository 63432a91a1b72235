//! Andersen's and Steensgaard's points-to analyses: which objects may each pointer point to?
//!
//! Both turn the whole module into four kinds of constraint, and solve those in any order:
//!
//! ```text
//!             Andersen: inclusion                      Steensgaard: unification
//! p = &a      a ∈ pts(p)                               a ∈ pts(p)
//! p = q       pts(p) ⊇ pts(q)                          pts(p) = pts(q)
//! p = *q      pts(p) ⊇ pts(o) for each o ∈ pts(q)      pts(p) = pts(o) for each o ∈ pts(q)
//! *p = q      pts(o) ⊇ pts(q) for each o ∈ pts(p)      pts(o) = pts(q) for each o ∈ pts(p)
//! ```
//!
//! An object is an allocation site. Unlike [DSA](super::dsa), neither tells its fields apart, nor
//! one call of a function from another.

mod andersen;
mod calls;
mod constraints;
mod generate;
mod steensgaard;

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use self::andersen::Andersen;
pub use self::constraints::{Constraint, Place, Pointer, Relation, System, Var};
use self::generate::Generator;
use self::steensgaard::Steensgaard;
use super::dsa::{Dsa, Site};
use super::oracle::{Bytes, Oracle};
use super::{Analyses, ModuleAnalysis};
use crate::ir::{Global, Inst, Module, Value};

/// How many objects are searched for what a call can reach.
const MOST_SEARCHED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Method {
    Andersen,
    Steensgaard,
}

pub trait Solver {
    /// Makes the constraint hold, and says whether that has changed anything.
    fn apply(&mut self, constraint: &Constraint) -> bool;

    fn points_to(&self, var: Var) -> &[Var];

    /// Whether the two sets have an object in common.
    fn intersect(&self, first: Var, second: Var) -> bool;

    fn contains(&self, var: Var, object: Var) -> bool;

    /// One object for all that the solver cannot tell apart from this one.
    fn representative(&self, object: Var) -> Var {
        object
    }

    fn begin_round(&mut self) {}

    fn has_given_up(&self) -> bool {
        false
    }
}

impl Method {
    pub fn solver(self) -> Box<dyn Solver> {
        match self {
            Self::Andersen => Box::<Andersen>::default(),
            Self::Steensgaard => Box::<Steensgaard>::default(),
        }
    }
}

pub struct PointsTo {
    /// Andersen's analysis falls back on Steensgaard's if it is too much work.
    pub method: Method,
    pub system: System,
    pub solution: Box<dyn Solver>,
    /// What any function can reach, from a global or from outside.
    public: OnceCell<FxHashSet<Var>>,
}

struct Cached<const IS_ANDERSEN: bool>(Rc<PointsTo>);

impl<const IS_ANDERSEN: bool> ModuleAnalysis for Cached<IS_ANDERSEN> {
    fn compute(module: &Module, analyses: &Analyses) -> Self {
        let method = if IS_ANDERSEN {
            Method::Andersen
        } else {
            Method::Steensgaard
        };
        Self(Rc::new(PointsTo::new(
            method,
            module,
            &analyses.of_module(module),
        )))
    }
}

impl PointsTo {
    pub fn of(method: Method, module: &Module, analyses: &Analyses) -> Rc<Self> {
        match method {
            Method::Andersen => analyses.of_module::<Cached<true>>(module).0.clone(),
            Method::Steensgaard => analyses.of_module::<Cached<false>>(module).0.clone(),
        }
    }

    /// Goes round all constraints until none changes anything. A call through a pointer brings
    /// more constraints with each target that is found.
    pub fn new(method: Method, module: &Module, dsa: &Dsa) -> Self {
        let (mut generator, mut solution) = (Generator::new(module, dsa), method.solver());
        let mut has_changed = true;
        while has_changed {
            solution.begin_round();
            has_changed = false;
            for constraint in &generator.system.constraints {
                has_changed |= solution.apply(constraint);
            }
            if solution.has_given_up() {
                return Self::new(Method::Steensgaard, module, dsa);
            }
            has_changed |= generator.bind_new_targets(&*solution);
        }
        Self {
            method,
            system: generator.system,
            solution,
            public: OnceCell::new(),
        }
    }

    /// `None` if nothing is known of the value, or if it points nowhere.
    fn pointer(&self, function: Global, value: Value) -> Option<Pointer> {
        let pointer = self.system.pointer(function, value)?;
        (!self.objects(&pointer).is_empty()).then_some(pointer)
    }

    pub fn objects<'a>(&'a self, pointer: &'a Pointer) -> &'a [Var] {
        match pointer {
            Pointer::To(object) => std::slice::from_ref(object),
            &Pointer::In(var) => self.solution.points_to(var),
        }
    }

    /// It gives up soon after `most` objects.
    fn reachable(
        &self,
        roots: impl IntoIterator<Item = Var>,
        skipped: &FxHashSet<Var>,
        most: usize,
    ) -> FxHashSet<Var> {
        let (mut found, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
        // Many objects share one set.
        let mut sets = FxHashSet::default();
        while let Some(object) = pending.pop().filter(|_| found.len() <= most) {
            let set = self.solution.points_to(object);
            if !skipped.contains(&object) && found.insert(object) && sets.insert(set.as_ptr()) {
                pending.extend(set);
            }
        }
        found
    }

    fn public(&self) -> &FxHashSet<Var> {
        let is_root = |&var: &Var| {
            matches!(
                self.system.place(var),
                Place::Object(Site::Global(_)) | Place::Outside | Place::Blurred
            )
        };
        let find = || {
            self.reachable(
                self.system.vars().filter(is_root),
                &FxHashSet::default(),
                usize::MAX,
            )
        };
        self.public.get_or_init(find)
    }
}

impl Oracle for PointsTo {
    fn may_overlap(&self, function: Global, first: Bytes, second: Bytes) -> bool {
        let [first, second] =
            [first, second].map(|(address, _)| self.pointer(function, address.base));
        match first.zip(second) {
            Some((Pointer::To(one), Pointer::To(other))) => one == other,
            Some((Pointer::In(one), Pointer::In(other))) => self.solution.intersect(one, other),
            Some(
                (Pointer::In(var), Pointer::To(object)) | (Pointer::To(object), Pointer::In(var)),
            ) => self.solution.contains(var, object),
            None => true,
        }
    }

    fn call_may_reach(&self, function: Global, call: Inst, pointer: Value) -> bool {
        let (Some(pointer), Some(passed)) = (
            self.pointer(function, pointer),
            self.system.passed.get(&(function, call)),
        ) else {
            return true;
        };
        let roots = passed.iter().flat_map(|it| self.objects(it)).copied();
        let reached = self.reachable(roots, self.public(), MOST_SEARCHED);
        reached.len() > MOST_SEARCHED
            || (self.objects(&pointer).iter())
                .any(|it| reached.contains(it) || self.public().contains(it))
    }
}
