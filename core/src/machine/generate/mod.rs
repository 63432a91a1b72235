//! The code generator: one function of IR becomes machine code, in three stages.
//!
//! ```text
//! select     add v3, [v1+v2*4]      x86's instructions, on any number of virtual registers
//! allocate   add eax, [rdi+rcx*4]   sixteen of each kind, and the stack for what does not fit
//! finish     push rbx ... ret       a frame around it, and the blocks in their best order
//! ```

mod allocate;
mod check;
mod decision;
mod estimate;
mod finish;
mod forms;
mod frame;
mod hoist;
mod isolate;
mod listing;
mod order;
mod patterns;
mod peephole;
mod prune;
mod registers;
mod render;
pub mod schedule;
mod select;
mod sink;
mod tails;
#[cfg(test)]
mod tests;
pub mod textbook;
mod tidy;
mod traffic;
mod virtual_code;

pub use allocate::{Allocated, allocate};
pub use decision::*;
pub use finish::finish;
pub use listing::*;
pub use patterns::{Patterns, Site};
pub use registers::RegisterLimit;
pub use select::select;
pub use traffic::Traffic;
pub use virtual_code::Selected;
