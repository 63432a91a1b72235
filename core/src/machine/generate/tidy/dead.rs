//! Removes the copies, spills and reloads whose result is never read, or only by others like them.
//!
//! ```text
//! mov rdi, [rsp+8]
//! mov rdi, rbx          =>      mov rdi, rbx
//! ```

use super::Code;
use super::flow::{Places, backward, step_liveness};
use super::line::Line;
use crate::machine::generate::virtual_code::Selected;

pub fn remove(function: &Selected, code: &mut Code) {
    let needed = backward(function, code, |live, line| {
        step_back(live, line);
    });
    for (lines, needed) in code.iter_mut().zip(needed) {
        let mut live = needed.at_end;
        lines.reverse();
        lines.retain(|line| step_back(&mut live, line));
        lines.reverse();
    }
}

/// Gives whether the line is needed.
fn step_back(live: &mut Places, line: &Line) -> bool {
    let is_needed = line.as_move().is_none_or(|(to, _)| live.contains(to));
    if is_needed {
        step_liveness(live, line);
    }
    is_needed
}
