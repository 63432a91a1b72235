//! Passes that keep values out of memory, and reuse them.

mod debug;
mod mem2reg;
mod placement;

pub use mem2reg::{is_promotable, promote};

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[Pass::function(
    "mem2reg",
    mem2reg::run,
    "Keeps local variables in SSA registers instead of stack slots",
)];
