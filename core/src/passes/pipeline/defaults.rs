//! The standard pipelines.

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[Pass::pipeline("default<O0>", &[], "Does nothing")];
