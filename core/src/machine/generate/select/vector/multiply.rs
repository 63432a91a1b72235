//! Products of integer vectors, and division by a constant, which is a product too.
//!
//! x86 multiplies lanes of 16 bits, and since SSE4.1 of 32. The other widths are put together from
//! those, and from `pmuludq`, which makes 64-bit products of the even 32-bit lanes.

use super::emit::repeated;
use super::packed::{NO, each_piece};
use super::*;

pub fn product(cx: &mut Selector, left: Term, right: Term) -> Option<Term> {
    if let Some(factor) = cx.ir.as_unsigned(right).filter(|it| it.is_power_of_two()) {
        return Some(integer::binary_with(
            cx,
            BinaryOp::Shl,
            left,
            factor.ilog2(),
        ));
    }
    // Only lanes of 16 bits multiply about as fast as they add.
    let below = cx.ir.as_unsigned(right).map(|it| it.wrapping_sub(1));
    if let Some(power) = below.filter(|it| it.is_power_of_two() && cx.ir.bits(left.ty) != 16) {
        let left = bits::loaded_once(cx, left);
        let shifted = integer::binary_with(cx, BinaryOp::Shl, left, power.ilog2());
        return Some(dispatch::binary(cx, BinaryOp::Add, shifted, left));
    }
    let ir = cx.ir;
    let both_fit = |bits, is_signed| [left, right].iter().all(|&it| ir.fits(it, bits, is_signed));
    let any_fits = |bits| [left, right].iter().any(|&it| ir.fits(it, bits, false));
    let mnemonic = match ir.packed(left.ty)?.size {
        1 => return Some(of_bytes(cx, left, right)),
        2 => Pmullw,
        // It adds the product of the upper halves, of which one is 0.
        4 if both_fit(16, true) && any_fits(15) => Pmaddwd,
        4 if cx.emit.out.uses_vex => Pmulld,
        4 => return Some(half_of_products(cx, Pmuludq, left, right, false)),
        _ if both_fit(32, false) => Pmuludq,
        _ if both_fit(32, true) && cx.emit.out.uses_vex => Pmuldq,
        _ => return Some(of_long_lanes(cx, left, right)),
    };
    packed::on_integers(cx, [mnemonic; 4], left, right)
}

/// The even bytes and the odd ones are multiplied apart, in lanes of 16 bits.
fn of_bytes(cx: &mut Selector, left: Term, right: Term) -> Term {
    each_piece(cx, [left, right], |emit, [left, right], size| {
        let even = emit.combine(Pmullw, size, left, [Read(right, size)]);
        let even = emit.combine(Pand, size, even, [repeated(0x00ff, 2, size)]);
        let lowered = emit.combine(Psrlw, size, left, [Immediate(8)]);
        let raised = emit.combine(Pand, size, right, [repeated(0xff00, 2, size)]);
        let odd = emit.combine(Pmullw, size, lowered, [Read(raised, size)]);
        emit.combine(Por, size, even, [Read(odd, size)])
    })
}

/// Long multiplication, with digits of 32 bits.
fn of_long_lanes(cx: &mut Selector, left: Term, right: Term) -> Term {
    let is_short = [left, right].map(|it| cx.ir.fits(it, 32, false));
    each_piece(cx, [left, right], |emit, sides, size| {
        let mut total = emit.combine(Pmuludq, size, sides[0], [Read(sides[1], size)]);
        for side in (0..2).filter(|&side| !is_short[side]) {
            let high = emit.combine(Psrlq, size, sides[side], [Immediate(32)]);
            let cross = emit.combine(Pmuludq, size, high, [Read(sides[1 - side], size)]);
            let raised = emit.combine(Psllq, size, cross, [Immediate(32)]);
            total = emit.combine(Paddq, size, total, [Read(raised, size)]);
        }
        total
    })
}

/// The low or the high 32 bits of each 64-bit product.
fn half_of_products(
    cx: &mut Selector,
    mnemonic: Mnemonic,
    left: Term,
    right: Term,
    is_high: bool,
) -> Term {
    let halves = if is_high {
        0b11_01_11_01
    } else {
        0b10_00_10_00
    };
    each_piece(cx, [left, right], |emit, [left, right], size| {
        let [odd_left, odd_right] = [left, right]
            .map(|it| emit.compute(Pshufd, size, [Read(it, size), Immediate(0b11_11_01_01)]));
        let even = emit.combine(mnemonic, size, left, [Read(right, size)]);
        let odd = emit.combine(mnemonic, size, odd_left, [Read(odd_right, size)]);
        let words = emit.combine(Shufps, size, even, [Read(odd, size), Immediate(halves)]);
        emit.compute(Pshufd, size, [Read(words, size), Immediate(0b11_01_10_00)])
    })
}

/// The upper half of each whole product, for lanes of 16 and 32 bits.
pub fn high_product(cx: &mut Selector, left: Term, right: Term, is_signed: bool) -> Option<Term> {
    if cx.ir.bits(left.ty) != 32 {
        let mnemonic = if is_signed { Pmulhw } else { Pmulhuw };
        return packed::on_integers(cx, [NO, mnemonic, NO, NO], left, right);
    }
    if is_signed && cx.emit.out.uses_vex {
        return Some(half_of_products(cx, Pmuldq, left, right, true));
    }
    let mut high = half_of_products(cx, Pmuludq, left, right, true);
    // A negative factor has counted as 2^32 more than it is.
    for (factor, other) in [(left, right), (right, left)]
        .into_iter()
        .filter(|_| is_signed)
    {
        let sign = integer::binary_with(cx, BinaryOp::AShr, factor, 31);
        let excess = dispatch::binary(cx, BinaryOp::And, sign, other);
        high = dispatch::binary(cx, BinaryOp::Sub, high, excess);
    }
    Some(high)
}

/// By the same constant in every lane, in the way of [`divide`].
pub fn division(cx: &mut Selector, op: BinaryOp, left: Term, right: Term) -> Option<Term> {
    let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
    let divisor = match is_signed {
        true => i128::from(cx.ir.as_number(right)?),
        false => i128::from(cx.ir.as_unsigned(right)?),
    };
    let magnitude = Some(divisor.unsigned_abs() as u64).filter(|&it| it > 1)?;
    let left = bits::loaded_once(cx, left);
    if op == BinaryOp::URem && magnitude.is_power_of_two() {
        return Some(integer::binary_with(cx, BinaryOp::And, left, magnitude - 1));
    }
    if cx.ir.bits(left.ty) == 8 && !magnitude.is_power_of_two() {
        let wide = cx.ir.with_lane_bits(left.ty, 16);
        let extension = if is_signed {
            CastOp::SExt
        } else {
            CastOp::ZExt
        };
        let widened = cast::convert(cx, extension, left, wide);
        let result = division(cx, op, widened, cx.ir.int(wide, divisor))?;
        return Some(cast::convert(cx, CastOp::Trunc, result, left.ty));
    }
    let mut quotient = match is_signed {
        true => signed_quotient(cx, left, magnitude)?,
        false => unsigned_quotient(cx, left, magnitude)?,
    };
    if matches!(op, BinaryOp::SRem | BinaryOp::URem) {
        let whole = integer::binary_with(cx, BinaryOp::Mul, quotient, magnitude);
        return Some(dispatch::binary(cx, BinaryOp::Sub, left, whole));
    }
    if divisor < 0 {
        quotient = dispatch::binary(cx, BinaryOp::Sub, cx.ir.int(left.ty, 0), quotient);
    }
    Some(quotient)
}

fn unsigned_quotient(cx: &mut Selector, dividend: Term, divisor: u64) -> Option<Term> {
    if divisor.is_power_of_two() {
        return Some(integer::binary_with(
            cx,
            BinaryOp::LShr,
            dividend,
            divisor.ilog2(),
        ));
    }
    let bits = cx.ir.bits(dividend.ty);
    let (factor, shift) = divide::reciprocal(divisor, bits, bits);
    let high = high_product(cx, dividend, cx.ir.int(dividend.ty, factor as i128), false)?;
    if factor >> bits == 0 {
        return Some(integer::binary_with(cx, BinaryOp::LShr, high, shift - bits));
    }
    let difference = dispatch::binary(cx, BinaryOp::Sub, dividend, high);
    let half = integer::binary_with(cx, BinaryOp::LShr, difference, 1);
    let mean = dispatch::binary(cx, BinaryOp::Add, half, high);
    Some(integer::binary_with(
        cx,
        BinaryOp::LShr,
        mean,
        shift - bits - 1,
    ))
}

fn signed_quotient(cx: &mut Selector, dividend: Term, divisor: u64) -> Option<Term> {
    let bits = cx.ir.bits(dividend.ty);
    let sign = integer::binary_with(cx, BinaryOp::AShr, dividend, bits - 1);
    if divisor.is_power_of_two() {
        let bias = integer::binary_with(cx, BinaryOp::LShr, sign, bits - divisor.ilog2());
        let biased = dispatch::binary(cx, BinaryOp::Add, bias, dividend);
        return Some(integer::binary_with(
            cx,
            BinaryOp::AShr,
            biased,
            divisor.ilog2(),
        ));
    }
    let (factor, shift) = divide::reciprocal(divisor, bits - 1, bits);
    let mut high = high_product(cx, dividend, cx.ir.int(dividend.ty, factor as i128), true)?;
    if factor >> (bits - 1) != 0 {
        high = dispatch::binary(cx, BinaryOp::Add, high, dividend);
    }
    let rounded_down = integer::binary_with(cx, BinaryOp::AShr, high, shift - bits);
    Some(dispatch::binary(cx, BinaryOp::Sub, rounded_down, sign))
}
