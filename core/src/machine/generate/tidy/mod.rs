//! Tidies the code that register allocation leaves.
//!
//! An allocator decides for one stretch of a value's life at a time, and joins the stretches with
//! moves. Seen as a whole, many of those moves are not needed:
//!
//! ```text
//! mov r10, [rsp+8]                mov rax, [rsp+8]
//! mov r8, [r10]           =>      mov rdi, [rax]
//! mov r11, [rsp+8]                add rdi, [rax+8]
//! add r8, [r11+8]                 call f
//! mov rdi, r8
//! call f
//! ```
//!
//! | Part | Job |
//! | --- | --- |
//! | [`line`](mod@line) | An instruction, with the places that it reads and writes |
//! | [`redundant`] | Removes moves to a place that has the value already |
//! | [`dead`] | Removes moves whose result is never read |
//! | [`webs`], [`rename`] | Choose the registers again, so that copies vanish and like code looks alike |
//! | [`narrow`] | Moves 32 bits where the other 32 are never read |

mod dead;
mod flow;
mod line;
mod narrow;
mod redundant;
mod rename;
mod webs;

pub use line::Line;

use super::virtual_code::Selected;
use crate::machine::RegisterSet;

/// The lines of each block of the function.
type Code = [Vec<Line>];

/// Gives the general-purpose registers that the code then uses. Of those that a callee must save,
/// it uses no more than before.
pub fn tidy(function: &Selected, code: &mut Code) -> RegisterSet {
    redundant::remove(function, code);
    dead::remove(function, code);
    rename::rename(function, code);
    // Values that now share a register can make more moves needless.
    redundant::remove(function, code);
    dead::remove(function, code);
    narrow::narrow(function, code);
    line::used_registers(code)
}
