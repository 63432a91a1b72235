//! The profiles that have been loaded. They are part of the state, so a rollback unloads them.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profiles {}
