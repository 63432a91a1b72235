//! Profilers, and the passes that read their counts.

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[];
