//! The CFG view.
