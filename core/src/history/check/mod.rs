//! The behaviour check.
