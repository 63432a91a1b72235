//! Passes that reshape the control-flow graph.

pub mod simplifycfg;
pub mod tidy;

use crate::passes::Builtin;

pub const PASSES: &[Builtin] = &[Builtin::function(
    "simplifycfg",
    simplifycfg::run,
    "Removes and merges blocks, folds branches, and forms selects and switches",
)];
