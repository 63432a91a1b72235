//! Integer intrinsics on whole vectors.

use super::emit::{pooled, repeated};
use super::packed::NO;
use super::*;
use crate::ir::semantics::Intrinsic;

/// Gives nothing for what is better done lane by lane, or in the same way as for a scalar.
pub fn lower(cx: &mut Selector, intrinsic: Intrinsic, arguments: &[Term]) -> Option<Term> {
    use Intrinsic::*;
    let value = *arguments.first()?;
    cx.ir.packed(value.ty).filter(|lanes| !lanes.is_float)?;
    match (intrinsic, arguments) {
        (Abs, _) => absolute(cx, value),
        (SAddSat, &[_, right]) => Some(saturating_signed(cx, BinaryOp::Add, value, right)),
        (SSubSat, &[_, right]) => Some(saturating_signed(cx, BinaryOp::Sub, value, right)),
        (UAddSat, &[_, right]) => Some(saturating_unsigned(cx, BinaryOp::Add, value, right)),
        (USubSat, &[_, right]) => Some(saturating_unsigned(cx, BinaryOp::Sub, value, right)),
        (BSwap, _) => Some(bytes_swapped(cx, value)),
        (BitReverse, _) => Some(bits_reversed(cx, value)),
        (CtPop, _) => Some(count_ones(cx, value)),
        (Ctlz, _) => Some(leading_zeros(cx, value)),
        (Cttz, _) => {
            let below = integer::binary_with(cx, BinaryOp::Add, value, -1);
            let trailing = packed::bitwise(cx, Andnps, value, below);
            Some(count_ones(cx, trailing))
        }
        _ => None,
    }
}

fn absolute(cx: &mut Selector, value: Term) -> Option<Term> {
    if let Some(narrow) = distance(cx, value) {
        return Some(cast::convert(cx, CastOp::ZExt, narrow, value.ty));
    }
    let mnemonic = packed::available(cx, [Pabsb, Pabsw, Pabsd, NO], value.ty)?;
    Some(packed::each_piece(cx, [value], |emit, [piece], size| {
        emit.compute(mnemonic, size, [Read(piece, size)])
    }))
}

/// For a difference of two values that were extended alike: its magnitude, in their own type.
pub fn distance(cx: &mut Selector, difference: Term) -> Option<Term> {
    let [left, right] = cx.ir.binary(BinaryOp::Sub, difference)?;
    let (op, left) = cx.ir.extension(left)?;
    let right = cx.ir.before(op, right, left.ty)?;
    let [left, right] = [left, right].map(|it| bits::loaded_once(cx, it));
    let greater = if op == CastOp::SExt {
        IntPredicate::Sgt
    } else {
        IntPredicate::Ugt
    };
    let most = packed::packed_extreme(cx, greater, left, right)?;
    let least = packed::packed_extreme(cx, greater.swapped(), left, right)?;
    Some(dispatch::binary(cx, BinaryOp::Sub, most, least))
}

/// For wider lanes, one operand is first limited to what leaves room for the other.
fn saturating_unsigned(cx: &mut Selector, op: BinaryOp, left: Term, right: Term) -> Term {
    let [bytes, pairs] = if op == BinaryOp::Add {
        [Paddusb, Paddusw]
    } else {
        [Psubusb, Psubusw]
    };
    packed::on_integers(cx, [bytes, pairs, NO, NO], left, right).unwrap_or_else(|| {
        let right = bits::loaded_once(cx, right);
        let limited = if op == BinaryOp::Add {
            let room = integer::binary_with(cx, BinaryOp::Xor, right, -1);
            bits::min_or_max(cx, IntPredicate::Ult, room, left)
        } else {
            bits::min_or_max(cx, IntPredicate::Ugt, right, left)
        };
        dispatch::binary(cx, op, limited, right)
    })
}

/// For wider lanes: it has overflowed if the result lies on the wrong side of the left operand.
fn saturating_signed(cx: &mut Selector, op: BinaryOp, left: Term, right: Term) -> Term {
    let [bytes, pairs] = if op == BinaryOp::Add {
        [Paddsb, Paddsw]
    } else {
        [Psubsb, Psubsw]
    };
    packed::on_integers(cx, [bytes, pairs, NO, NO], left, right).unwrap_or_else(|| {
        let [left, right] = [left, right].map(|it| bits::loaded_once(cx, it));
        let (wrapped, bits) = (dispatch::binary(cx, op, left, right), cx.ir.bits(left.ty));
        let changed = dispatch::binary(cx, BinaryOp::Xor, left, wrapped);
        let other = if op == BinaryOp::Add { wrapped } else { left };
        let differs = dispatch::binary(cx, BinaryOp::Xor, right, other);
        let overflow = dispatch::binary(cx, BinaryOp::And, changed, differs);
        let sign = integer::binary_with(cx, BinaryOp::LShr, left, bits - 1);
        let limit = integer::binary_with(cx, BinaryOp::Add, sign, (1i128 << (bits - 1)) - 1);
        compare::choose(
            cx,
            compare::is(cx.ir, overflow, IntPredicate::Slt, 0),
            limit,
            wrapped,
        )
    })
}

fn bytes_swapped(cx: &mut Selector, value: Term) -> Term {
    let bits = cx.ir.bits(value.ty);
    if !cx.emit.out.uses_vex {
        let widths = [8, 16, 32].into_iter().filter(|&it| it < bits);
        return widths.fold(value, |value, width| fields_swapped(cx, value, width));
    }
    let places: Vec<u8> = (0..32).map(|it| (it % 16) ^ (bits as u8 / 8 - 1)).collect();
    packed::each_piece(cx, [value], |emit, [piece], size| {
        emit.combine(Pshufb, size, piece, [pooled(&places, size)])
    })
}

fn bits_reversed(cx: &mut Selector, value: Term) -> Term {
    let swapped = bytes_swapped(cx, value);
    if !cx.emit.out.uses_vex {
        return [4, 2, 1]
            .into_iter()
            .fold(swapped, |value, width| fields_swapped(cx, value, width));
    }
    by_nibbles(cx, swapped, u8::reverse_bits)
}

/// Exchanges each even field of this many bits with the next.
fn fields_swapped(cx: &mut Selector, value: Term, width: u32) -> Term {
    let [even, odd] = bits::alternate_fields(cx, value, width);
    let raised = integer::binary_with(cx, BinaryOp::Shl, even, width);
    dispatch::binary(cx, BinaryOp::Or, raised, odd)
}

/// A function of a byte that is the sum of its values for the two halves. `pshufb` looks those up.
fn by_nibbles(cx: &mut Selector, value: Term, function: fn(u8) -> u8) -> Term {
    packed::each_piece(cx, [value], |emit, [piece], size| {
        let lowered = emit.combine(Psrlw, size, piece, [Immediate(4)]);
        let [low, high] = [(piece, 0), (lowered, 4)].map(|(source, shift)| {
            let entries: Vec<u8> = (0..size).map(|it| function((it % 16) << shift)).collect();
            let table = emit.vector_constant(&entries);
            let nibbles = emit.combine(Pand, size, source, [repeated(0x0f, 1, size)]);
            emit.combine(Pshufb, size, table, [Read(nibbles, size)])
        });
        emit.combine(Paddb, size, low, [Read(high, size)])
    })
}

/// Counts in each byte, and then adds up the bytes of each lane.
fn count_ones(cx: &mut Selector, value: Term) -> Term {
    let in_bytes = match cx.emit.out.uses_vex {
        true => by_nibbles(cx, value, |byte| byte.count_ones() as u8),
        false => [1, 2, 4].into_iter().fold(value, |sums, width| {
            let [even, odd] = bits::alternate_fields(cx, sums, width);
            dispatch::binary(cx, BinaryOp::Add, even, odd)
        }),
    };
    let bits = cx.ir.bits(value.ty);
    packed::each_piece(cx, [in_bytes], |emit, [mut sums], size| {
        if bits == 64 {
            return emit.combine(Psadbw, size, sums, [repeated(0, 8, size)]);
        }
        if bits >= 16 {
            let both = emit.combine(Pmullw, size, sums, [repeated(0x0101, 2, size)]);
            sums = emit.combine(Psrlw, size, both, [Immediate(8)]);
        }
        if bits == 32 {
            sums = emit.combine(Pmaddwd, size, sums, [repeated(1, 2, size)]);
        }
        sums
    })
}

/// Sets all bits below the highest one, and counts the rest.
fn leading_zeros(cx: &mut Selector, value: Term) -> Term {
    let mut filled = bits::loaded_once(cx, value);
    for power in 0..cx.ir.bits(value.ty).ilog2() {
        let lowered = integer::binary_with(cx, BinaryOp::LShr, filled, 1 << power);
        filled = dispatch::binary(cx, BinaryOp::Or, filled, lowered);
    }
    let leading = integer::binary_with(cx, BinaryOp::Xor, filled, -1);
    count_ones(cx, leading)
}
