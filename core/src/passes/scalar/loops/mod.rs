//! Passes over loops.

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[];
