//! Passes that reshape the control-flow graph.

pub mod simplifycfg;
pub mod tidy;

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[Pass::function(
    "simplifycfg",
    simplifycfg::run,
    "Removes and merges blocks, folds branches, and forms selects and switches",
)];
