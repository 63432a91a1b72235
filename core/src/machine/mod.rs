//! The x86-64 back end: from IR to machine code, and from there to bytes and assembly text.
//!
//! The code follows the System V convention and is position-independent. It uses no red zone, so
//! a call can be put in at any place.

mod code;

pub use code::*;
