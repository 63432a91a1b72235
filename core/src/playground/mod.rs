//! The one facade. The worker, the command and most tests use only this.

mod data;
pub mod graphs;
pub mod run;

pub use crate::history::recipe::{Action, Branch, PassRun, Plan, Recipe, SourceFile, StepKey};
pub use data::*;
