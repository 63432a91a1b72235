//! Splits an instruction that holds a constant or an address in two: one that loads it into a
//! register, and one that takes it from there. Sequences that differ only in it can then share a
//! function.
//!
//! ```text
//! each place            the function                 was
//! mov ecx, 7            add [rbx], ecx               add dword ptr [rbx], 7
//! lea rcx, [rip+x]      mov eax, [rcx]               mov eax, [rip+x]
//! lea rcx, [rip+f]      call rcx                     call f
//! mov esi, 7                                         mov esi, 7
//! ```

use iced_x86::Code::{self, *};
use iced_x86::{Instruction, MemoryOperand, Mnemonic, OpKind, Register};

use crate::machine::{Access, MachineInst, Reference, has_memory_operand, immediate};

/// The registers that may carry a parameter. The first five need no prefix byte.
pub const CARRIERS: [Register; 9] = {
    use Register::*;
    [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11]
};

/// The forms that take a register in place of an immediate, for 1, 2, 4 and 8 bytes.
#[rustfmt::skip]
const FROM_REGISTER: &[(Mnemonic, [Code; 4])] = &[
    (Mnemonic::Mov, [Mov_rm8_r8, Mov_rm16_r16, Mov_rm32_r32, Mov_rm64_r64]),
    (Mnemonic::Add, [Add_rm8_r8, Add_rm16_r16, Add_rm32_r32, Add_rm64_r64]),
    (Mnemonic::Sub, [Sub_rm8_r8, Sub_rm16_r16, Sub_rm32_r32, Sub_rm64_r64]),
    (Mnemonic::And, [And_rm8_r8, And_rm16_r16, And_rm32_r32, And_rm64_r64]),
    (Mnemonic::Or, [Or_rm8_r8, Or_rm16_r16, Or_rm32_r32, Or_rm64_r64]),
    (Mnemonic::Xor, [Xor_rm8_r8, Xor_rm16_r16, Xor_rm32_r32, Xor_rm64_r64]),
    (Mnemonic::Cmp, [Cmp_rm8_r8, Cmp_rm16_r16, Cmp_rm32_r32, Cmp_rm64_r64]),
    (Mnemonic::Test, [Test_rm8_r8, Test_rm16_r16, Test_rm32_r32, Test_rm64_r64]),
];

pub struct Split {
    /// For each place.
    pub load: MachineInst,
    /// For the function.
    pub taker: MachineInst,
}

impl Split {
    /// `None` if the instruction holds nothing that a register could stand for.
    pub fn new(inst: &MachineInst, carrier: Register) -> Option<Self> {
        let mut split = match immediate(&inst.code) {
            Some(value) => of_immediate(inst, value, carrier).or_else(|| of_address(inst, carrier)),
            None => of_address(inst, carrier),
        }?;
        split.load.origin = inst.origin;
        split.load.shorten();
        split.taker.shorten();
        Some(split)
    }

    /// The register that the taker only copies the parameter to. If the load goes straight there,
    /// the taker is not needed.
    pub fn destination(&self) -> Option<Register> {
        let code = &self.taker.code;
        let is_copy =
            matches!(code.code(), Mov_rm32_r32 | Mov_rm64_r64) && !has_memory_operand(code);
        is_copy.then(|| code.op0_register().full_register())
    }
}

fn of_immediate(inst: &MachineInst, value: i64, carrier: Register) -> Option<Split> {
    let (_, forms) = FROM_REGISTER
        .iter()
        .find(|it| it.0 == inst.code.mnemonic())?;
    let target = inst.code.op0_register();
    // No instruction can name both AH and a register that needs a prefix.
    if (Register::AH..=Register::BH).contains(&target) {
        return None;
    }
    let is_memory = has_memory_operand(&inst.code);
    let width = if is_memory {
        inst.code.memory_size().size()
    } else {
        target.size()
    };
    let (form, source) = (forms[width.ilog2() as usize], part(carrier, width));
    let mut taker = inst.clone();
    if is_memory {
        taker.code.set_code(form);
        taker.code.set_immediate32(0);
        taker.code.set_op1_kind(OpKind::Register);
        taker.code.set_op1_register(source);
    } else {
        taker.code = Instruction::with2(form, target, source).ok()?;
    }
    let load = match width {
        1 => Instruction::with2(Mov_r8_imm8, source, u32::from(value as u8)),
        8 if u32::try_from(value).is_err() => Instruction::with2(Mov_r64_imm64, carrier, value),
        _ => Instruction::with2(Mov_r32_imm32, part(carrier, 4), value as u32),
    };
    let load = MachineInst::new(load.ok()?);
    Some(Split { load, taker })
}

fn of_address(inst: &MachineInst, carrier: Register) -> Option<Split> {
    let reference = inst.reference.clone()?;
    let access = match reference {
        Reference::Global { access, .. } => access,
        Reference::Constant(_) => Access::Direct,
        _ => return None,
    };
    let mut code = inst.code;
    let loader = match (access, code.code()) {
        (Access::Direct, Lea_r64_m) | (Access::Got, Mov_r64_rm64) => {
            code = Instruction::with2(Mov_rm64_r64, code.op0_register(), carrier).ok()?;
            inst.code.code()
        }
        (Access::Direct, _) if inst.is_direct_branch() => {
            let indirect = if code.is_call_near() {
                Call_rm64
            } else {
                Jmp_rm64
            };
            code = Instruction::with1(indirect, carrier).ok()?;
            Lea_r64_m
        }
        (Access::Direct, _) if code.memory_base() == Register::RIP => {
            code.set_memory_base(carrier);
            Lea_r64_m
        }
        _ => return None,
    };
    let load = Instruction::with2(loader, carrier, MemoryOperand::with_base(Register::RIP));
    Some(Split {
        load: MachineInst::new(load.ok()?).referring_to(reference),
        taker: MachineInst::new(code).with_role(inst.role),
    })
}

/// The lowest `width` bytes of a register.
fn part(register: Register, width: usize) -> Register {
    let number = register.number() as u32;
    match width {
        // AH to BH come between BL and SPL.
        1 => Register::AL + number + if number < 4 { 0_u32 } else { 4 },
        2 => Register::AX + number,
        4 => Register::EAX + number,
        _ => register,
    }
}
