//! The analyses that look at the whole module, and that a pass can ask about aliases.

use std::rc::Rc;

use strum::{EnumIter, EnumString, IntoStaticStr};

use super::Analyses;
use super::address::Address;
use super::dsa::Dsa;
use super::points_to::{Method, PointsTo};
use crate::ir::{Global, Inst, Module, Value};

/// Where an access begins, and how many bytes it has if that is known.
pub type Bytes<'a> = (&'a Address, Option<u64>);

/// It knows nothing of values that are newer than itself, and assumes the worst of them.
pub trait Oracle {
    /// Whether two accesses during one call of the function may touch the same byte.
    fn may_overlap(&self, function: Global, first: Bytes, second: Bytes) -> bool;

    /// Whether a call may touch what the pointer points to.
    fn call_may_reach(&self, function: Global, call: Inst, pointer: Value) -> bool;
}

/// Each name is also a parameter of the passes that ask about aliases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum OracleKind {
    Steensgaard,
    Andersen,
    Dsa,
}

impl OracleKind {
    /// Whether any is among a pass's parameters.
    pub fn is_named_in(parameters: &str) -> bool {
        parameters
            .split(';')
            .any(|word| word.parse::<Self>().is_ok())
    }

    pub fn run(self, module: &Module, analyses: &Analyses) -> Rc<dyn Oracle> {
        match self {
            Self::Steensgaard => PointsTo::of(Method::Steensgaard, module, analyses),
            Self::Andersen => PointsTo::of(Method::Andersen, module, analyses),
            Self::Dsa => analyses.of_module::<Dsa>(module),
        }
    }
}
