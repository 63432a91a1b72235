//! The classical optimizations.

pub mod calls;
pub mod control;
pub mod loops;
pub mod memory;
pub mod values;
