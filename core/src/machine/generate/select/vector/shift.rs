//! Shifts of vectors. All lanes can be shifted alike, unless they are bytes. A count for each lane
//! came with AVX2, and only for lanes of 32 and 64 bits.

use super::emit::pooled;
use super::packed::NO;
use super::*;

pub fn lower(cx: &mut Selector, op: BinaryOp, value: Term, count: Term) -> Option<Term> {
    let (alike, by_lane) = match op {
        BinaryOp::Shl => ([NO, Psllw, Pslld, Psllq], [NO, NO, Vpsllvd, Vpsllvq]),
        BinaryOp::LShr => ([NO, Psrlw, Psrld, Psrlq], [NO, NO, Vpsrlvd, Vpsrlvq]),
        _ => ([NO, Psraw, Psrad, NO], [NO, NO, Vpsravd, NO]),
    };
    let (size, alike) = (
        cx.ir.packed(value.ty)?.size,
        packed::available(cx, alike, value.ty),
    );
    let has_avx2 = cx.ir.target == Target::Avx2;
    match (cx.ir.as_unsigned(count), alike) {
        (Some(0), _) => Some(cx.reinterpret(value, value.ty)),
        (Some(1), _) if op == BinaryOp::Shl => {
            let value = bits::loaded_once(cx, value);
            Some(dispatch::binary(cx, BinaryOp::Add, value, value))
        }
        (Some(count), Some(mnemonic)) => Some(all_by(
            cx,
            mnemonic,
            value,
            Immediate(count.min(255) as i64),
        )),
        (Some(count), None) if op != BinaryOp::AShr => Some(of_bytes(cx, op, value, count.min(8))),
        (None, _) if has_avx2 && packed::available(cx, by_lane, value.ty).is_some() => {
            packed::on_integers(cx, by_lane, value, count)
        }
        (None, Some(mnemonic)) if is_splat(cx.ir, count) => {
            let (first, lane) = (cx.register(count), pooled(&[0xff; 8][..size.into()], XMM));
            let count = cx.emit.combine(Pand, XMM, first, [lane]);
            Some(all_by(cx, mnemonic, value, Read(count, XMM)))
        }
        (None, _) if has_avx2 && size < 4 => Some(in_wider_lanes(cx, op, value, count)),
        _ if op == BinaryOp::AShr => from_logical(cx, value, count),
        _ => None,
    }
}

fn is_splat(ir: Input, term: Term) -> bool {
    let places = term.inst().and_then(|inst| ir.function.shuffle_mask(inst));
    places.is_some_and(|places| places.iter().all(|&it| it == Some(0)))
}

fn all_by(cx: &mut Selector, mnemonic: Mnemonic, value: Term, count: Operand) -> Term {
    packed::each_piece(cx, [value], |emit, [piece], size| {
        emit.combine(mnemonic, size, piece, [count.clone()])
    })
}

/// Bytes are shifted in pairs, and what one has lost to the other is cleared.
fn of_bytes(cx: &mut Selector, op: BinaryOp, value: Term, count: u64) -> Term {
    let (mnemonic, kept) = match op {
        BinaryOp::Shl => (Psllw, 0xff << count),
        _ => (Psrlw, 0xff >> count),
    };
    let shifted = all_by(cx, mnemonic, value, Immediate(count as i64));
    integer::binary_with(cx, BinaryOp::And, shifted, kept)
}

fn in_wider_lanes(cx: &mut Selector, op: BinaryOp, value: Term, count: Term) -> Term {
    let wide = cx.ir.with_lane_bits(value.ty, 32);
    let extension = if op == BinaryOp::AShr {
        CastOp::SExt
    } else {
        CastOp::ZExt
    };
    let [wide_value, wide_count] = [value, count].map(|it| cast::convert(cx, extension, it, wide));
    let shifted = dispatch::binary(cx, op, wide_value, wide_count);
    cast::convert(cx, CastOp::Trunc, shifted, value.ty)
}

/// Flipping the bit that the sign has moved to, and subtracting it, copies it to the bits above.
fn from_logical(cx: &mut Selector, value: Term, count: Term) -> Option<Term> {
    let highest = 1i128 << (cx.ir.bits(value.ty) - 1);
    let sign = match cx.ir.as_unsigned(count) {
        Some(count) => cx.ir.int(value.ty, highest >> count.min(64)),
        None => lower(cx, BinaryOp::LShr, cx.ir.int(value.ty, highest), count)?,
    };
    let shifted = lower(cx, BinaryOp::LShr, value, count)?;
    let flipped = dispatch::binary(cx, BinaryOp::Xor, shifted, sign);
    Some(dispatch::binary(cx, BinaryOp::Sub, flipped, sign))
}
