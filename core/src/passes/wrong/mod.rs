//! Passes that are wrong on purpose, for teaching.

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[];
