//! LLVM IR as text: the `.ll` reader and printer.
//!
//! - [`decode`] turns a file's bytes into text, and [`read_all`] turns texts into a module. It does
//!   not verify: it refuses only what a module cannot hold.
//! - [`print`] writes a module out for LLVM to read, with everything renumbered.
//! - [`view`] writes single items for the screen, where everything keeps its number.
//! - [`highlight`] splits such a line into coloured tokens.

mod differences;
mod encoding;
mod escape;
mod float;
mod highlight;
#[cfg(test)]
mod import_tests;
mod keywords;
mod lexer;
mod print;
mod read;
#[cfg(test)]
mod tests;
pub mod view;

pub use differences::{agreements, differences};
pub use encoding::{ABOUT_BAD_BYTES, BAD_BYTES, decode, fenced_code, line_ends};
pub use escape::{escaped, unescape};
pub use highlight::{Class, highlight};
pub use print::{print, print_functions};
#[cfg(test)]
pub use read::read;
pub use read::{
    ConstantOrder, Reading, Revised, Vocabulary, nearest, read_all, read_and_link, read_constant,
    read_inst, read_operand, read_type, read_with_use_order, shuffled, uses_as_llvm_reads,
};
