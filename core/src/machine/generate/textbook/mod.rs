//! The register allocators of the textbooks. Each gives every value one home for all its life.
//!
//! | File | Job |
//! | --- | --- |
//! | [`coloring`], [`linear_scan`] | The algorithms. Start reading there |
//! | [`problem`], [`phis`] | Leave SSA form, and turn all that x86 demands into copies |
//! | [`liveness`] | Intervals, spill costs and the interference graph |
//! | [`nodes`] | The graph and the worklists while it is being coloured |
//! | [`rewrite`] | From homes to the places of operands, with spill code |

mod coloring;
mod linear_scan;
mod liveness;
mod nodes;
mod phis;
mod problem;
mod rewrite;

use cranelift_entity::SecondaryMap;
pub use liveness::Interference;
pub use phis::ParallelCopy;
pub use problem::{Problem, Temp};
pub(super) use rewrite::whereabouts;

use super::decision::Witness;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Coloring,
    LinearScan,
    Script,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Home {
    Register(Temp),
    /// A stack slot of its own.
    #[default]
    Stack,
    /// The stack slot of a value that it is coalesced with.
    StackWith(Temp),
}

/// An allocator's answer.
pub type Homes = SecondaryMap<Temp, Home>;

pub type Allocator = fn(&Problem, &mut dyn Witness) -> Homes;
pub use coloring::color;
pub use linear_scan::linear_scan;
