//! Calls, as the System V ABI for x86-64 has them.

pub mod calls;
pub mod convention;
pub mod entry;
pub mod varargs;

use super::*;
