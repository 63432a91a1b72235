//! What each operation computes.
