//! The interpreter.

mod input;
mod outcome;

pub use input::*;
pub use outcome::*;
