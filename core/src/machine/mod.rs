//! The x86-64 back end: from IR to machine code, and from there to bytes and assembly text.
//!
//! The code follows the System V convention and is position-independent. It uses no red zone, so
//! a call can be put in at any place.

mod code;
mod effects;
mod encode;
mod file;
mod generate;
mod names;
mod print;
mod program;
mod shorten;

pub use code::*;
pub use effects::*;
pub use encode::*;
pub use file::assembly;
pub use generate::*;
pub use names::*;
pub use print::*;
pub use program::*;
pub use shorten::*;
