//! Division. By a constant it is a multiplication, after Granlund and Montgomery:
//!
//! ```text
//! x / 10   =   (x * 3435973837) >> 35        for any unsigned x of 32 bits
//! ```
//!
//! The factor is 2^35 / 10, rounded up. The shift is the least for which that rounding can never
//! reach the quotient's last bit.

use super::integer::working_size;
use super::*;

/// The factor and the shift that divide any number of `bits` bits. The factor may have one bit more.
pub fn reciprocal(divisor: u64, bits: u32, least_shift: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let mut shift = least_shift;
    loop {
        let factor = low_mask(shift) / divisor + 1;
        let error = divisor - 1 - low_mask(shift) % divisor;
        if error <= 1 << (shift - bits) {
            return (factor, shift);
        }
        shift += 1;
    }
}

pub fn lower(cx: &mut Selector, op: BinaryOp, bits: u32, left: Term, right: Term) -> Term {
    let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
    let wants_quotient = matches!(op, BinaryOp::SDiv | BinaryOp::UDiv);
    let size = working_size(bits);
    let dividend = extend::extended(cx, left, is_signed, size);
    let constant = match is_signed {
        true => cx.ir.as_number(right).map(i128::from),
        false => cx.ir.as_unsigned(right).map(i128::from),
    };
    let result = match constant.map(|it| (it.unsigned_abs() as u64, it < 0)) {
        None | Some((0, _)) => {
            let divisor = extend::extended(cx, right, is_signed, size);
            let (quotient, remainder) =
                divide_registers(&mut cx.emit, dividend, divisor, is_signed, size);
            if wants_quotient { quotient } else { remainder }
        }
        Some((divisor, _)) if op == BinaryOp::URem && divisor.is_power_of_two() => {
            integer::masked(&mut cx.emit, dividend, divisor - 1)
        }
        Some((divisor, is_negative)) => {
            let quotient = match is_signed {
                true => signed_quotient(&mut cx.emit, dividend, divisor, size),
                false => unsigned_quotient(&mut cx.emit, dividend, divisor, size),
            };
            match (wants_quotient, is_negative) {
                (true, false) => quotient,
                (true, true) => cx.emit.update(Neg, size, quotient, []),
                (false, _) => {
                    let whole = integer::multiply_by(&mut cx.emit, quotient, divisor as i64, size);
                    cx.emit.update(Sub, size, dividend, [Read(whole, size)])
                }
            }
        }
    };
    cx.places.made(left.ty, [result])
}

fn divide_registers(
    emit: &mut Emitter,
    dividend: VReg,
    divisor: VReg,
    is_signed: bool,
    size: Size,
) -> (VReg, VReg) {
    use Register::{RAX, RDX};
    let high = if is_signed {
        let sign = emit.fresh(size);
        emit.push(
            Action::Plain(if size == 4 { Cdq } else { Cqo }),
            [Takes(dividend, RAX), Gives(sign, RDX)],
        );
        sign
    } else {
        emit.number(0)
    };
    let (quotient, remainder) = (emit.fresh(size), emit.fresh(size));
    let operands = [
        ReadAnywhere(divisor, size),
        Takes(dividend, RAX),
        Takes(high, RDX),
        Gives(quotient, RAX),
        Gives(remainder, RDX),
    ];
    emit.push(Action::Plain(if is_signed { Idiv } else { Div }), operands);
    (quotient, remainder)
}

fn unsigned_quotient(emit: &mut Emitter, dividend: VReg, divisor: u64, size: Size) -> VReg {
    let bits = 8 * u32::from(size);
    if divisor.is_power_of_two() {
        return integer::shift_by(emit, Shr, dividend, divisor.ilog2(), size);
    }
    let (factor, shift) = reciprocal(divisor, bits, bits);
    let low_factor = (factor & low_mask(bits)) as u64;
    let fits = u128::from(low_factor) == factor;
    let high = if size == 4 {
        let widened = extend::extend_register(emit, dividend, 32, false, 8);
        let product = integer::multiply_by(emit, widened, low_factor as i64, 8);
        if fits {
            return integer::shift_by(emit, Shr, product, shift, 8);
        }
        integer::shift_by(emit, Shr, product, 32, 8)
    } else {
        let factor = emit.number(low_factor);
        integer::full_product(emit, Mul, factor, dividend, 8).1
    };
    if fits {
        return integer::shift_by(emit, Shr, high, shift - bits, size);
    }
    // The factor's top bit adds the dividend once more. Halving first keeps the sum in range.
    let difference = emit.update(Sub, size, dividend, [Read(high, size)]);
    let half = integer::shift_by(emit, Shr, difference, 1, size);
    let mean = emit.update(Add, size, half, [Read(high, size)]);
    integer::shift_by(emit, Shr, mean, shift - bits - 1, size)
}

/// Shifts round down, and division rounds toward zero, so a negative dividend is corrected.
fn signed_quotient(emit: &mut Emitter, dividend: VReg, divisor: u64, size: Size) -> VReg {
    let bits = 8 * u32::from(size);
    if divisor == 1 {
        return dividend;
    }
    let sign = integer::shift_by(emit, Sar, dividend, bits - 1, size);
    if divisor.is_power_of_two() {
        let bias = integer::shift_by(emit, Shr, sign, bits - divisor.ilog2(), size);
        let biased = emit.update(Add, size, bias, [Read(dividend, size)]);
        return integer::shift_by(emit, Sar, biased, divisor.ilog2(), size);
    }
    let (factor, shift) = reciprocal(divisor, bits - 1, bits);
    let rounded_down = if size == 4 {
        let widened = extend::extend_register(emit, dividend, 32, true, 8);
        let product = integer::multiply_by(emit, widened, factor as i64, 8);
        integer::shift_by(emit, Sar, product, shift, 8)
    } else {
        let register = emit.number(factor as u64);
        let (_, mut high) = integer::full_product(emit, Imul, register, dividend, 8);
        if (factor as i64) < 0 {
            high = emit.update(Add, 8, high, [Read(dividend, 8)]);
        }
        integer::shift_by(emit, Sar, high, shift - 64, 8)
    };
    emit.update(Sub, size, rounded_down, [Read(sign, size)])
}
