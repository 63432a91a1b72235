//! Passes that reshape the control-flow graph.

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[];
