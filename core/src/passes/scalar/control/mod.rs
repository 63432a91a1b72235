//! Passes that reshape the control-flow graph, and the tools that other passes do it with.

pub mod cloning;
pub mod edges;
pub mod heat;
pub mod loop_metadata;
pub mod simplifycfg;
pub mod speculate;
pub mod ssa_repair;
pub mod tidy;
pub mod weights;

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[Pass::function(
    "simplifycfg",
    simplifycfg::run,
    "Removes and merges blocks, folds branches, and forms selects and switches",
)];
