//! Which function calls which.
