//! Passes that simplify and remove computations.

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[];
