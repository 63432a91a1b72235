//! Passes that reshape the control-flow graph.

mod block_copies;
mod jump_threading;
pub mod simplifycfg;
mod tail_duplicate;
pub mod tidy;

use crate::passes::Builtin;

pub const PASSES: &[Builtin] = &[
    Builtin::function(
        "simplifycfg",
        simplifycfg::run,
        "Removes and merges blocks, folds branches, and forms selects and switches",
    ),
    Builtin::function(
        "jump-threading",
        jump_threading::run,
        "Copies a small block for the paths that settle its branch, and drops the test there",
    ),
    Builtin::function(
        "tailduplicate",
        tail_duplicate::run,
        "Replaces a jump to a very small block with a copy of that block",
    ),
];
