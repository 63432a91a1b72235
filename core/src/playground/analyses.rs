//! The workings of analyses, to look at.
