//! One instruction, many encodings: this picks the one that the GNU assembler picks.
//!
//! ```text
//! add eax, 1      81 C0 01 00 00 00      05 01 00 00 00      83 C0 01  <- the shortest
//! ```
//!
//! Assembly text does not say which is meant, so our sizes are true only if we choose alike. It
//! also makes instructions that read the same compare equal, which the outliner needs.

use iced_x86::Code::{self, *};
use iced_x86::{Instruction, OpKind, Register};

use super::MachineInst;

/// Pairs of a general form and a special one.
type Forms = &'static [(Code, Code)];

#[rustfmt::skip]
const BYTE_IMMEDIATE: Forms = &[
    (Add_rm16_imm16, Add_rm16_imm8), (Add_rm32_imm32, Add_rm32_imm8), (Add_rm64_imm32, Add_rm64_imm8),
    (Or_rm16_imm16, Or_rm16_imm8), (Or_rm32_imm32, Or_rm32_imm8), (Or_rm64_imm32, Or_rm64_imm8),
    (Adc_rm16_imm16, Adc_rm16_imm8), (Adc_rm32_imm32, Adc_rm32_imm8), (Adc_rm64_imm32, Adc_rm64_imm8),
    (Sbb_rm16_imm16, Sbb_rm16_imm8), (Sbb_rm32_imm32, Sbb_rm32_imm8), (Sbb_rm64_imm32, Sbb_rm64_imm8),
    (And_rm16_imm16, And_rm16_imm8), (And_rm32_imm32, And_rm32_imm8), (And_rm64_imm32, And_rm64_imm8),
    (Sub_rm16_imm16, Sub_rm16_imm8), (Sub_rm32_imm32, Sub_rm32_imm8), (Sub_rm64_imm32, Sub_rm64_imm8),
    (Xor_rm16_imm16, Xor_rm16_imm8), (Xor_rm32_imm32, Xor_rm32_imm8), (Xor_rm64_imm32, Xor_rm64_imm8),
    (Cmp_rm16_imm16, Cmp_rm16_imm8), (Cmp_rm32_imm32, Cmp_rm32_imm8), (Cmp_rm64_imm32, Cmp_rm64_imm8),
    (Imul_r16_rm16_imm16, Imul_r16_rm16_imm8), (Imul_r32_rm32_imm32, Imul_r32_rm32_imm8),
    (Imul_r64_rm64_imm32, Imul_r64_rm64_imm8), (Pushq_imm32, Pushq_imm8),
];

/// The first operand is AL, AX, EAX or RAX, and so needs no byte to name it.
#[rustfmt::skip]
const ACCUMULATOR: Forms = &[
    (Add_rm8_imm8, Add_AL_imm8), (Add_rm16_imm16, Add_AX_imm16),
    (Add_rm32_imm32, Add_EAX_imm32), (Add_rm64_imm32, Add_RAX_imm32),
    (Or_rm8_imm8, Or_AL_imm8), (Or_rm16_imm16, Or_AX_imm16),
    (Or_rm32_imm32, Or_EAX_imm32), (Or_rm64_imm32, Or_RAX_imm32),
    (Adc_rm8_imm8, Adc_AL_imm8), (Adc_rm16_imm16, Adc_AX_imm16),
    (Adc_rm32_imm32, Adc_EAX_imm32), (Adc_rm64_imm32, Adc_RAX_imm32),
    (Sbb_rm8_imm8, Sbb_AL_imm8), (Sbb_rm16_imm16, Sbb_AX_imm16),
    (Sbb_rm32_imm32, Sbb_EAX_imm32), (Sbb_rm64_imm32, Sbb_RAX_imm32),
    (And_rm8_imm8, And_AL_imm8), (And_rm16_imm16, And_AX_imm16),
    (And_rm32_imm32, And_EAX_imm32), (And_rm64_imm32, And_RAX_imm32),
    (Sub_rm8_imm8, Sub_AL_imm8), (Sub_rm16_imm16, Sub_AX_imm16),
    (Sub_rm32_imm32, Sub_EAX_imm32), (Sub_rm64_imm32, Sub_RAX_imm32),
    (Xor_rm8_imm8, Xor_AL_imm8), (Xor_rm16_imm16, Xor_AX_imm16),
    (Xor_rm32_imm32, Xor_EAX_imm32), (Xor_rm64_imm32, Xor_RAX_imm32),
    (Cmp_rm8_imm8, Cmp_AL_imm8), (Cmp_rm16_imm16, Cmp_AX_imm16),
    (Cmp_rm32_imm32, Cmp_EAX_imm32), (Cmp_rm64_imm32, Cmp_RAX_imm32),
    (Test_rm8_imm8, Test_AL_imm8), (Test_rm16_imm16, Test_AX_imm16),
    (Test_rm32_imm32, Test_EAX_imm32), (Test_rm64_imm32, Test_RAX_imm32),
];

#[rustfmt::skip]
const SHIFT_BY_ONE: Forms = &[
    (Rol_rm8_imm8, Rol_rm8_1), (Rol_rm16_imm8, Rol_rm16_1),
    (Rol_rm32_imm8, Rol_rm32_1), (Rol_rm64_imm8, Rol_rm64_1),
    (Ror_rm8_imm8, Ror_rm8_1), (Ror_rm16_imm8, Ror_rm16_1),
    (Ror_rm32_imm8, Ror_rm32_1), (Ror_rm64_imm8, Ror_rm64_1),
    (Shl_rm8_imm8, Shl_rm8_1), (Shl_rm16_imm8, Shl_rm16_1),
    (Shl_rm32_imm8, Shl_rm32_1), (Shl_rm64_imm8, Shl_rm64_1),
    (Shr_rm8_imm8, Shr_rm8_1), (Shr_rm16_imm8, Shr_rm16_1),
    (Shr_rm32_imm8, Shr_rm32_1), (Shr_rm64_imm8, Shr_rm64_1),
    (Sar_rm8_imm8, Sar_rm8_1), (Sar_rm16_imm8, Sar_rm16_1),
    (Sar_rm32_imm8, Sar_rm32_1), (Sar_rm64_imm8, Sar_rm64_1),
];

/// With no operand in memory. Where both forms are equally long, the assembler takes the second.
#[rustfmt::skip]
const IN_REGISTERS: Forms = &[
    (Mov_rm8_imm8, Mov_r8_imm8), (Mov_rm16_imm16, Mov_r16_imm16), (Mov_rm32_imm32, Mov_r32_imm32),
    (Push_rm64, Push_r64), (Pop_rm64, Pop_r64),
    (Add_r8_rm8, Add_rm8_r8), (Add_r16_rm16, Add_rm16_r16),
    (Add_r32_rm32, Add_rm32_r32), (Add_r64_rm64, Add_rm64_r64),
    (Or_r8_rm8, Or_rm8_r8), (Or_r16_rm16, Or_rm16_r16),
    (Or_r32_rm32, Or_rm32_r32), (Or_r64_rm64, Or_rm64_r64),
    (Adc_r8_rm8, Adc_rm8_r8), (Adc_r16_rm16, Adc_rm16_r16),
    (Adc_r32_rm32, Adc_rm32_r32), (Adc_r64_rm64, Adc_rm64_r64),
    (Sbb_r8_rm8, Sbb_rm8_r8), (Sbb_r16_rm16, Sbb_rm16_r16),
    (Sbb_r32_rm32, Sbb_rm32_r32), (Sbb_r64_rm64, Sbb_rm64_r64),
    (And_r8_rm8, And_rm8_r8), (And_r16_rm16, And_rm16_r16),
    (And_r32_rm32, And_rm32_r32), (And_r64_rm64, And_rm64_r64),
    (Sub_r8_rm8, Sub_rm8_r8), (Sub_r16_rm16, Sub_rm16_r16),
    (Sub_r32_rm32, Sub_rm32_r32), (Sub_r64_rm64, Sub_rm64_r64),
    (Xor_r8_rm8, Xor_rm8_r8), (Xor_r16_rm16, Xor_rm16_r16),
    (Xor_r32_rm32, Xor_rm32_r32), (Xor_r64_rm64, Xor_rm64_r64),
    (Cmp_r8_rm8, Cmp_rm8_r8), (Cmp_r16_rm16, Cmp_rm16_r16),
    (Cmp_r32_rm32, Cmp_rm32_r32), (Cmp_r64_rm64, Cmp_rm64_r64),
    (Mov_r8_rm8, Mov_rm8_r8), (Mov_r16_rm16, Mov_rm16_r16),
    (Mov_r32_rm32, Mov_rm32_r32), (Mov_r64_rm64, Mov_rm64_r64),
];

#[rustfmt::skip]
const IN_MEMORY: Forms = &[
    (Movq_xmm_rm64, Movq_xmm_xmmm64), (VEX_Vmovq_xmm_rm64, VEX_Vmovq_xmm_xmmm64),
    (Movq_rm64_xmm, Movq_xmmm64_xmm), (VEX_Vmovq_rm64_xmm, VEX_Vmovq_xmmm64_xmm),
];

/// The short VEX prefix reaches registers 8 to 15 in only one operand. A move's store form has its
/// source there.
#[rustfmt::skip]
const FROM_HIGH_VECTOR: Forms = &[
    (VEX_Vmovaps_xmm_xmmm128, VEX_Vmovaps_xmmm128_xmm),
    (VEX_Vmovaps_ymm_ymmm256, VEX_Vmovaps_ymmm256_ymm),
    (VEX_Vmovapd_xmm_xmmm128, VEX_Vmovapd_xmmm128_xmm),
    (VEX_Vmovapd_ymm_ymmm256, VEX_Vmovapd_ymmm256_ymm),
    (VEX_Vmovups_xmm_xmmm128, VEX_Vmovups_xmmm128_xmm),
    (VEX_Vmovups_ymm_ymmm256, VEX_Vmovups_ymmm256_ymm),
    (VEX_Vmovupd_xmm_xmmm128, VEX_Vmovupd_xmmm128_xmm),
    (VEX_Vmovupd_ymm_ymmm256, VEX_Vmovupd_ymmm256_ymm),
    (VEX_Vmovdqa_xmm_xmmm128, VEX_Vmovdqa_xmmm128_xmm),
    (VEX_Vmovdqa_ymm_ymmm256, VEX_Vmovdqa_ymmm256_ymm),
    (VEX_Vmovdqu_xmm_xmmm128, VEX_Vmovdqu_xmmm128_xmm),
    (VEX_Vmovdqu_ymm_ymmm256, VEX_Vmovdqu_ymmm256_ymm),
    (VEX_Vmovss_xmm_xmm_xmm, VEX_Vmovss_xmm_xmm_xmm_0F11),
    (VEX_Vmovsd_xmm_xmm_xmm, VEX_Vmovsd_xmm_xmm_xmm_0F11),
    (VEX_Vmovq_xmm_xmmm64, VEX_Vmovq_xmmm64_xmm),
];

impl MachineInst {
    /// Turns to the assembler's encoding. The meaning stays the same.
    pub fn shorten(&mut self) {
        let code = &mut self.code;
        let Some(last) = code.op_count().checked_sub(1) else {
            return;
        };
        if has_memory_operand(code) {
            let is_full = self.reference.is_some()
                || matches!(code.memory_base(), Register::None | Register::RIP);
            // To iced, a size of 1 means as short as will do.
            let size = u32::from(code.memory_displacement64() != 0);
            code.set_memory_displ_size(if is_full { 8 } else { size });
            specialize(code, IN_MEMORY);
        } else {
            specialize(code, IN_REGISTERS);
            let is_high = |operand| code.op_register(operand).number() >= 8;
            if is_high(last) && !is_high(0) {
                specialize(code, FROM_HIGH_VECTOR);
            }
        }
        if let Some(value) = immediate(code) {
            shorten_immediate(code, last, value);
        }
    }
}

fn shorten_immediate(code: &mut Instruction, operand: u32, value: i64) {
    if let Some(&(general, _)) = ACCUMULATOR.iter().find(|forms| forms.1 == code.code()) {
        code.set_code(general);
    }
    let narrower = if code.code() == Mov_r64_imm64 && i32::try_from(value).is_ok() {
        code.set_code(Mov_rm64_imm32);
        Some(OpKind::Immediate32to64)
    } else if i8::try_from(value).is_ok() && specialize(code, BYTE_IMMEDIATE) {
        Some(match code.op_kind(operand) {
            OpKind::Immediate16 => OpKind::Immediate8to16,
            OpKind::Immediate32 => OpKind::Immediate8to32,
            _ => OpKind::Immediate8to64,
        })
    } else {
        None
    };
    if let Some(kind) = narrower {
        code.set_op_kind(operand, kind);
        code.set_immediate_i64(operand, value);
    }
    if code.op0_kind() == OpKind::Register && code.op0_register().full_register() == Register::RAX {
        specialize(code, ACCUMULATOR);
    }
    if value == 1 {
        specialize(code, SHIFT_BY_ONE);
    }
}

/// Gives whether the instruction has a special form among these.
fn specialize(code: &mut Instruction, forms: Forms) -> bool {
    let found = forms.iter().find(|forms| forms.0 == code.code());
    found.inspect(|forms| code.set_code(forms.1)).is_some()
}

pub fn has_memory_operand(code: &Instruction) -> bool {
    code.op_kinds().any(|kind| kind == OpKind::Memory)
}

/// The last operand as a signed number, if it is a constant.
pub fn immediate(code: &Instruction) -> Option<i64> {
    let last = code.op_count().checked_sub(1)?;
    let bits = code.try_immediate(last).ok()?;
    Some(match code.op_kind(last) {
        OpKind::Immediate8 => (bits as i8).into(),
        OpKind::Immediate16 => (bits as i16).into(),
        OpKind::Immediate32 => (bits as i32).into(),
        _ => bits as i64,
    })
}
