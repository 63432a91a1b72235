//! Moves only the low half of a register if nothing reads the high half. That needs no REX prefix.
//!
//! ```text
//! mov rcx, rbx      48 89 d9              mov ecx, ebx      89 d9
//! shr ecx, 4                      =>      shr ecx, 4
//! ```

use iced_x86::{Code as Form, OpKind};

use super::Code;
use super::flow::{Places, backward};
use super::line::Line;
use crate::machine::generate::forms::sized_register;
use crate::machine::generate::virtual_code::Selected;

pub fn narrow(function: &Selected, code: &mut Code) {
    let needed = backward(function, code, step_back);
    for (lines, needed) in code.iter_mut().zip(needed) {
        let mut wide = needed.at_end;
        for line in lines.iter_mut().rev() {
            if is_narrow_move(wide, line) {
                move_low_half(line);
            }
            step_back(&mut wide, line);
        }
    }
}

/// `wide` holds the places of which more than 32 bits may still be read.
fn step_back(wide: &mut Places, line: &Line) {
    if is_narrow_move(*wide, line) {
        return;
    }
    line.writes().for_each(|it| wide.remove(it.place));
    let wide_reads = line.reads().filter(|it| it.size > 4);
    wide_reads.for_each(|it| wide.insert(it.place));
}

fn is_narrow_move(wide: Places, line: &Line) -> bool {
    (line.as_move()).is_some_and(|(to, _)| !wide.contains(to) && line.mentions[0].size == 8)
}

fn move_low_half(line: &mut Line) {
    let Some(code) = line.inst.as_mut().map(|it| &mut it.code) else {
        return;
    };
    code.set_code(match code.op0_kind() {
        OpKind::Memory => Form::Mov_rm32_r32,
        _ => Form::Mov_r32_rm32,
    });
    for position in 0..2 {
        if code.op_kind(position) == OpKind::Register {
            let number = code.op_register(position).number();
            code.set_op_register(position, sized_register(number, 4));
        }
    }
}
