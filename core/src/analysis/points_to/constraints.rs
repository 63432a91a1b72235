//! The constraints, and the variables that they are about.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::dsa::Site;
use crate::ir::{Global, Inst, Value};

/// Something that has a points-to set. An object's set is that of all the pointers in it. Variables
/// are numbered in the order of the module's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub(super) u32);

impl Var {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a variable stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Value(Global, Value),
    /// What a function returns.
    Result(Global),
    Object(Site),
    /// The memory that holds a function's arguments for `...`.
    Varargs(Global),
    /// All memory that is not the module's. It points to everything that has escaped.
    Outside,
    /// What a pointer may point to that is made from numbers.
    Blurred,
    /// For the middle of `*p = *q`, say.
    Temporary(usize),
}

/// What is known of a value before anything is solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointer {
    /// It is the address of this object, or of a part of it.
    To(Var),
    /// It has this variable's set.
    In(Var),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// `left = &right`
    Address,
    /// `left = right`
    Copy,
    /// `left = *right`
    Load,
    /// `*left = right`
    Store,
}

#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub relation: Relation,
    pub left: Var,
    pub right: Var,
    /// The global that it comes from, and the instruction there. `None` if it holds in every program.
    pub origin: Option<(Global, Option<Inst>)>,
}

#[derive(Default)]
pub struct System {
    places: IndexSet<Place, FxBuildHasher>,
    pub constraints: Vec<Constraint>,
    pub(super) pointers: FxHashMap<(Global, Value), Option<Pointer>>,
    /// The arguments and result of each call, unless it may return twice.
    pub(super) passed: FxHashMap<(Global, Inst), Vec<Pointer>>,
}

impl System {
    pub fn vars(&self) -> impl Iterator<Item = Var> + use<> {
        (0..self.places.len() as u32).map(Var)
    }

    pub fn place(&self, var: Var) -> Place {
        self.places[var.index()]
    }

    pub fn find(&self, place: Place) -> Option<Var> {
        Some(Var(self.places.get_index_of(&place)? as u32))
    }

    pub fn pointer(&self, function: Global, value: Value) -> Option<Pointer> {
        *self.pointers.get(&(function, value))?
    }

    pub(super) fn var(&mut self, place: Place) -> Var {
        Var(self.places.insert_full(place).0 as u32)
    }

    pub(super) fn temporary(&mut self) -> Var {
        self.var(Place::Temporary(self.places.len()))
    }
}
