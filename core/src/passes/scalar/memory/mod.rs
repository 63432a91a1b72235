//! Passes that keep values out of memory, and reuse them.

mod bits;
mod debug;
mod mem2reg;
mod placement;
mod sroa;

pub use mem2reg::{is_promotable, promote};

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[Pass::function(
    "mem2reg",
    mem2reg::run,
    "Keeps local variables in SSA registers instead of stack slots",
), Pass::function("sroa", sroa::run, "Splits local structs and arrays into variables, and keeps those in registers")];
