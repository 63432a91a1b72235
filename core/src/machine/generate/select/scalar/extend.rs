//! Filling a register's upper bits with zeros or with the sign, unless they are known to be clear.

use super::*;

/// The term's value in all of `size` bytes. Of a wider one, the low bytes.
pub fn extended(cx: &mut Selector, term: Term, is_signed: bool, size: Size) -> VReg {
    let (bits, all) = (cx.ir.bits(term.ty), 8 * u32::from(size));
    if bits >= all {
        return cx.register(term);
    }
    if let Some(number) = cx.ir.as_number(term) {
        let kept = if is_signed { all } else { bits };
        return cx.emit.number(number as u64 & low_mask(kept) as u64);
    }
    if is_signed
        && let (Some(address), Some(from)) =
            (cx.emit.foldable_load(term), cx.ir.exact_size(term.ty))
    {
        return cx.emit.compute(
            if from == 4 { Movsxd } else { Movsx },
            size,
            [Memory(address, from)],
        );
    }
    let register = cx.register(term);
    extend_register(&mut cx.emit, register, bits, is_signed, size)
}

pub fn extend_register(
    emit: &mut Emitter,
    register: VReg,
    bits: u32,
    is_signed: bool,
    size: Size,
) -> VReg {
    let (unused, from) = (
        (8 * u32::from(size)).saturating_sub(bits),
        (bits / 8) as Size,
    );
    if unused == 0 || emit.bits_in(register, size) + u32::from(is_signed) <= bits {
        return register;
    }
    let result = match (is_signed, bits) {
        (true, 8 | 16) => return emit.compute(Movsx, size, [ReadAnywhere(register, from)]),
        (true, 32) => return emit.compute(Movsxd, size, [ReadAnywhere(register, 4)]),
        (true, 1) => {
            let bit = extend_register(emit, register, 1, false, size);
            return emit.update(Neg, size, bit, []);
        }
        (true, _) => {
            let raised = integer::shift_by(emit, Shl, register, unused, size);
            return integer::shift_by(emit, Sar, raised, unused, size);
        }
        (false, 8 | 16) => emit.compute(Movzx, 4, [ReadAnywhere(register, from)]),
        (false, 32) => emit.compute(Mov, 4, [ReadAnywhere(register, 4)]),
        (false, ..8) if emit.bits_in(register, 1) <= bits => {
            emit.compute(Movzx, 4, [Read(register, 1)])
        }
        (false, ..32) => emit.update(And, 4, register, [Immediate(low_mask(bits) as i64)]),
        (false, _) => {
            let raised = integer::shift_by(emit, Shl, register, unused, size);
            integer::shift_by(emit, Shr, raised, unused, size)
        }
    };
    emit.note_bits(result, bits, 8)
}
