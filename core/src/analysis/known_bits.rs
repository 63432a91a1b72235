//! The bits of a value that are the same on every run.
