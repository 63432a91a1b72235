//! Passes over calls and the call graph.

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[];
