//! Shorter spellings that show only once registers are chosen, and it is known who reads the flags.
//!
//! ```text
//! mov eax, 0                      xor eax, eax
//! lea eax, [rax+4]          =>    add eax, 4
//! add eax, 1                      inc eax
//! sub eax, ecx; test eax, eax     sub eax, ecx
//! ```

use iced_x86::{Code, Instruction, Mnemonic, OpKind, Register, RflagsBits};

use super::forms::{RealOperand, instruction, sized_register};
use crate::machine::{MachineInst, Role};

/// One block's instructions. No flags live from one block into another.
pub fn improve(
    mut insts: Vec<MachineInst>,
    ends_in_branch: Option<Instruction>,
) -> Vec<MachineInst> {
    let mut live_flags = ends_in_branch.map_or(0, |branch| branch.rflags_read());
    let mut reversed = Vec::with_capacity(insts.len());
    while let Some(mut inst) = insts.pop() {
        let only_zero_or_sign = live_flags & !(RflagsBits::ZF | RflagsBits::SF) == 0;
        if only_zero_or_sign && insts.last().is_some_and(|it| repeats(&inst.code, &it.code)) {
            continue;
        }
        if inst.role == Role::Plain && inst.reference.is_none() {
            if live_flags == 0 {
                inst.code = with_other_flags(&inst.code).unwrap_or(inst.code);
            }
            if live_flags & RflagsBits::CF == 0 {
                inst.code = as_step(&inst.code).unwrap_or(inst.code);
            }
        }
        live_flags = (live_flags & !inst.code.rflags_modified()) | inst.code.rflags_read();
        reversed.push(inst);
    }
    reversed.reverse();
    reversed
}

/// Whether a `test` only asks about the result of the arithmetic before it.
fn repeats(test: &Instruction, earlier: &Instruction) -> bool {
    use Mnemonic::*;
    let tested = test.op0_register();
    test.mnemonic() == Test
        && tested != Register::None
        && test.op1_register() == tested
        && matches!(earlier.mnemonic(), Add | Sub | And | Or | Xor | Neg)
        && earlier.op0_register() == tested
}

/// A shorter instruction that differs only in changing the flags.
fn with_other_flags(code: &Instruction) -> Option<Instruction> {
    let result = code.op0_register();
    let make =
        |mnemonic, input| instruction(mnemonic, false, &[RealOperand::Register(result), input]);
    match code.code() {
        Code::Mov_r32_imm32 if code.immediate32() == 0 => {
            Some(make(Mnemonic::Xor, RealOperand::Register(result)))
        }
        Code::Lea_r32_m | Code::Lea_r64_m if code.memory_index_scale() == 1 => {
            let (base, index) = (code.memory_base(), code.memory_index());
            let displacement = code.memory_displacement64() as i64;
            let other = match result.full_register() {
                whole if whole == base => index,
                whole if whole == index => base,
                _ => return None,
            };
            let addend = match (other, displacement) {
                (Register::None, _) => RealOperand::Immediate(displacement),
                (_, 0) => {
                    RealOperand::Register(sized_register(other.number(), result.size() as u8))
                }
                _ => return None,
            };
            Some(make(Mnemonic::Add, addend))
        }
        _ => None,
    }
}

/// `inc` and `dec` leave the carry as it was.
fn as_step(code: &Instruction) -> Option<Instruction> {
    let is_constant = !matches!(code.op1_kind(), OpKind::Register | OpKind::Memory);
    if code.mnemonic() != Mnemonic::Add || !is_constant {
        return None;
    }
    let mut step = *code;
    step.set_code(match (code.code(), code.immediate(1) as i64) {
        (Code::Add_rm32_imm8, 1) => Code::Inc_rm32,
        (Code::Add_rm64_imm8, 1) => Code::Inc_rm64,
        (Code::Add_rm32_imm8, -1) => Code::Dec_rm32,
        (Code::Add_rm64_imm8, -1) => Code::Dec_rm64,
        _ => return None,
    });
    step.set_immediate32(0);
    step.set_op1_kind(OpKind::Register);
    Some(step)
}
