//! Dominance frontiers.
