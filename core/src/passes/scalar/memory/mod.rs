//! Passes that keep values out of memory, and reuse them.

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[];
