//! The behaviour check.

#[derive(Default)]
pub struct Observer;
