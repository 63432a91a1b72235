//! Passes that simplify and remove computations.

pub mod dce;
pub mod instcombine;

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[
    Pass::function(
        "instcombine",
        instcombine::run,
        "Fold constants, and rewrite instructions by a table of algebraic rules",
    ),
    Pass::function(
        "dce",
        dce::run,
        "Erase instructions whose results nothing uses",
    ),
];
