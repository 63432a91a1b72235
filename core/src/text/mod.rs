//! The `.ll` reader and printer.
