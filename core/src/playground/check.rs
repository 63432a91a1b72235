//! The behaviour check, as plain data.
