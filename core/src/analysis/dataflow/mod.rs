//! Iterative dataflow analysis.
