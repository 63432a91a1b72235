//! From a mnemonic and real operands to one of iced's encodings.
//!
//! `add` alone has some twenty forms. iced describes the operands that each accepts, so the right
//! one is simply the first that fits.

use std::sync::LazyLock;

use iced_x86::{
    Code, CpuidFeature, EncodingKind, Instruction, MemoryOperand, Mnemonic,
    OpCodeOperandKind as Kind, OpKind, Register,
};
use rustc_hash::FxHashMap;

use super::virtual_code::{Size, XMM, YMM};

#[derive(Clone, Copy, Debug)]
pub enum RealOperand {
    Register(Register),
    Memory(MemoryOperand, Size),
    Immediate(i64),
    /// Where a branch or a call goes.
    Target,
}

#[derive(Default)]
struct Forms {
    legacy: Vec<Code>,
    vex: Vec<Code>,
}

/// The forms of `vaddps` are filed under `addps` too. Smaller immediates come first.
static FORMS: LazyLock<FxHashMap<Mnemonic, Forms>> = LazyLock::new(|| {
    let name = |mnemonic: Mnemonic| format!("{mnemonic:?}").to_ascii_lowercase();
    let with_v = |mnemonic| (format!("v{}", name(mnemonic)), mnemonic);
    let sse_names: FxHashMap<String, Mnemonic> = Mnemonic::values().map(with_v).collect();
    // No operand tells the 16-bit `ret` from the true one.
    let is_wanted = |code: &Code| code.op_code().mode64() && *code != Code::Retnw;
    let mut codes: Vec<Code> = Code::values().filter(is_wanted).collect();
    codes.sort_by_cached_key(|code| {
        let immediates = code.op_code().op_kinds().iter();
        let widths = immediates.filter_map(|&kind| Some(immediate_kind(kind)?.1));
        widths.max()
    });
    let mut forms = FxHashMap::<Mnemonic, Forms>::default();
    for code in codes {
        let mnemonic = code.mnemonic();
        match code.encoding() {
            EncodingKind::Legacy => forms.entry(mnemonic).or_default().legacy.push(code),
            EncodingKind::VEX => {
                let sse_name = sse_names.get(&name(mnemonic)).copied();
                for mnemonic in sse_name.into_iter().chain([mnemonic]) {
                    forms.entry(mnemonic).or_default().vex.push(code);
                }
            }
            _ => {}
        }
    }
    forms
});

/// The part of a register that is `size` bytes wide.
pub fn sized_register(number: usize, size: Size) -> Register {
    let first = match size {
        // AH, CH, DH and BH lie between BL and SPL.
        1 if number >= 4 => Register::AH,
        1 => Register::AL,
        2 => Register::AX,
        4 => Register::EAX,
        8 => Register::RAX,
        XMM => Register::XMM0,
        _ => Register::YMM0,
    };
    first + number as u32
}

/// `[base + displacement]`
pub fn memory_at(base: Register, displacement: i32) -> MemoryOperand {
    let size = u32::from(displacement != 0);
    MemoryOperand::with_base_displ_size(base, displacement.into(), size)
}

/// Selection asks only for instructions that exist, whatever the input.
pub fn instruction(mnemonic: Mnemonic, uses_vex: bool, operands: &[RealOperand]) -> Instruction {
    let forms = &FORMS[&mnemonic];
    let vex = forms.vex.iter().filter(|_| uses_vex);
    let fits = |code: &&Code| {
        let kinds = code.op_code().op_kinds();
        kinds.len() == operands.len()
            && kinds.iter().zip(operands).all(accepts)
            && has_right_width(**code, operands)
    };
    let Some(&code) = vex.chain(&forms.legacy).find(fits) else {
        unreachable!("x86 has no {mnemonic:?} {operands:?}");
    };
    let mut made = Instruction::default();
    made.set_code(code);
    for (index, operand) in (0..).zip(operands) {
        match *operand {
            RealOperand::Register(register) => made.set_op_register(index, register),
            RealOperand::Target => made.set_op_kind(index, OpKind::NearBranch64),
            RealOperand::Immediate(value) => {
                let kind = immediate_kind(code.op_code().op_kind(index));
                made.set_op_kind(index, kind.map_or(OpKind::Immediate8, |(kind, _)| kind));
                made.set_immediate_i64(index, value);
            }
            RealOperand::Memory(memory, _) => {
                made.set_op_kind(index, OpKind::Memory);
                made.set_memory_base(memory.base);
                made.set_memory_index(memory.index);
                made.set_memory_index_scale(memory.scale);
                made.set_memory_displacement64(memory.displacement as u64);
                made.set_memory_displ_size(memory.displ_size);
                made.set_segment_prefix(memory.segment_prefix);
            }
        }
    }
    made
}

/// The forms of an x87 instruction differ only in how many bytes of memory they touch.
fn has_right_width(code: Code, operands: &[RealOperand]) -> bool {
    match *operands {
        [RealOperand::Memory(_, size)] if code.cpuid_features().contains(&CpuidFeature::FPU) => {
            code.op_code().memory_size().size() == usize::from(size)
        }
        _ => true,
    }
}

fn accepts((&kind, operand): (&Kind, &RealOperand)) -> bool {
    match *operand {
        RealOperand::Register(Register::CL) if kind == Kind::cl => true,
        RealOperand::Register(Register::ST0) if kind == Kind::st0 => true,
        RealOperand::Register(register) if register.is_st() => kind == Kind::sti_opcode,
        RealOperand::Register(register) => {
            register_size(kind).or(register_or_memory_size(kind)) == Some(register.size() as Size)
        }
        RealOperand::Memory(_, size) => match register_or_memory_size(kind) {
            Some(XMM) => size <= XMM,
            Some(wanted) => size == wanted,
            None => kind == Kind::mem,
        },
        RealOperand::Immediate(value) => immediate_kind(kind).is_some_and(|(_, bits)| {
            let fills_its_operand = matches!(kind, Kind::imm8 | Kind::imm16 | Kind::imm32);
            matches!(value >> (bits - 1), 0 | -1) || (fills_its_operand && value >> bits == 0)
        }),
        RealOperand::Target => kind == Kind::br64_4,
    }
}

fn register_size(kind: Kind) -> Option<Size> {
    Some(match kind {
        Kind::r8_reg | Kind::r8_opcode => 1,
        Kind::r16_reg | Kind::r16_opcode => 2,
        Kind::r32_reg | Kind::r32_opcode => 4,
        Kind::r64_reg | Kind::r64_opcode => 8,
        Kind::xmm_reg | Kind::xmm_rm | Kind::xmm_vvvv | Kind::xmm_is4 => XMM,
        Kind::ymm_reg | Kind::ymm_rm | Kind::ymm_vvvv | Kind::ymm_is4 => YMM,
        _ => return None,
    })
}

fn register_or_memory_size(kind: Kind) -> Option<Size> {
    Some(match kind {
        Kind::r8_or_mem => 1,
        Kind::r16_or_mem => 2,
        Kind::r32_or_mem => 4,
        Kind::r64_or_mem => 8,
        Kind::xmm_or_mem => XMM,
        Kind::ymm_or_mem => YMM,
        _ => return None,
    })
}

/// With how many bits it has.
fn immediate_kind(kind: Kind) -> Option<(OpKind, u32)> {
    Some(match kind {
        Kind::imm8 => (OpKind::Immediate8, 8),
        Kind::imm8sex16 => (OpKind::Immediate8to16, 8),
        Kind::imm8sex32 => (OpKind::Immediate8to32, 8),
        Kind::imm8sex64 => (OpKind::Immediate8to64, 8),
        Kind::imm16 => (OpKind::Immediate16, 16),
        Kind::imm32 => (OpKind::Immediate32, 32),
        Kind::imm32sex64 => (OpKind::Immediate32to64, 32),
        Kind::imm64 => (OpKind::Immediate64, 64),
        _ => return None,
    })
}
