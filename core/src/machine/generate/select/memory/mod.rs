//! Addresses, the stack frame, and what reads or writes memory.

pub mod access;
pub mod address;
pub mod atomic;
pub mod stack;

use super::*;
