//! Passes that simplify and remove computations.

mod adce;
pub mod dce;
pub mod instcombine;
mod reassociate;
pub mod sccp;
mod sink;

use crate::passes::Builtin;

pub const PASSES: &[Builtin] = &[
    Builtin::function(
        "instcombine",
        instcombine::run,
        "Folds constants, and rewrites instructions by a table of algebraic rules",
    ),
    Builtin::function(
        "dce",
        dce::run,
        "Erases instructions whose results nothing uses",
    ),
    Builtin::function(
        "adce",
        adce::run,
        "Erases everything that no effect depends on, dead cycles and branches too",
    ),
    Builtin::function(
        "sccp",
        sccp::run,
        "Finds the constants and the branches that can run, each with the help of the other",
    ),
    Builtin::function(
        "reassociate",
        reassociate::run,
        "Regroups sums and products so that what is known earliest comes first",
    ),
    Builtin::function(
        "sink",
        sink::run,
        "Moves an instruction down to the only paths that use its result",
    ),
];
