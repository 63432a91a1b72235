//! Conversions of whole vectors, where the target has instructions for them.

use super::lanes::{INTERLEAVE_HIGH, INTERLEAVE_LOW};
use super::*;

pub fn lower(cx: &mut Selector, op: CastOp, value: Term, ty: Type) -> Option<Term> {
    use CastOp::*;
    let to = cx.ir.packed(ty)?;
    let is_mask = masks::is_mask_type(cx.ir, value.ty);
    let from = if is_mask {
        0
    } else {
        cx.ir.packed(value.ty)?.size
    };
    let words = cx.ir.with_lane_bits(ty, 32);
    Some(match (op, from, to.size) {
        (SExt, 0, _) => masks::like(cx, value, ty).upright(cx),
        (ZExt, 0, _) => masks::like(cx, value, ty).as_numbers(cx),
        (PtrToInt | IntToPtr, 8, 8) => cx.reinterpret(value, ty),
        (Trunc, ..) => truncate::lower(cx, value, ty),
        (ZExt | SExt, ..) if !cx.emit.out.uses_vex => interleaved(cx, value, ty, op == SExt),
        (ZExt | SExt, ..) => widened(
            cx,
            extension(from, to.size)[usize::from(op == SExt)],
            value,
            ty,
        ),
        (SiToFp | UiToFp, ..4, _) => {
            let extended = cast::convert(cx, if op == SiToFp { SExt } else { ZExt }, value, words);
            lower(cx, SiToFp, extended, ty)?
        }
        (FpToSi | FpToUi, _, ..4) => {
            let converted = lower(cx, FpToSi, value, words)?;
            // What does not fit is poison, so it may as well saturate.
            match (op, to.size) {
                (FpToSi, _) => truncate::signed(cx, converted, ty),
                (_, 1) => truncate::unsigned(cx, converted, ty),
                _ => truncate::lower(cx, converted, ty),
            }
        }
        (UiToFp, 4, _) => from_unsigned(cx, value, ty)?,
        (FpToUi, _, 4) => to_unsigned(cx, value, ty)?,
        (SiToFp, 4, 4) => in_place(cx, Cvtdq2ps, value, ty),
        (FpToSi, 4, 4) => in_place(cx, Cvttps2dq, value, ty),
        (SiToFp, 4, 8) => widened(cx, Cvtdq2pd, value, ty),
        (FpExt, 4, 8) => widened(cx, Cvtps2pd, value, ty),
        (FpTrunc, 8, 4) => narrowed(cx, Cvtpd2ps, value, ty),
        (FpToSi, 8, 4) => narrowed(cx, Cvttpd2dq, value, ty),
        _ => return None,
    })
}

/// Each half of a word converts exactly, so only their sum rounds.
fn from_unsigned(cx: &mut Selector, value: Term, ty: Type) -> Option<Term> {
    let is_plain = |inst| cx.ir.function.flags(inst).contains(Flags::NNEG);
    if cx.emit.inst.is_some_and(is_plain) || cx.ir.fits(value, 31, false) {
        return lower(cx, CastOp::SiToFp, value, ty);
    }
    let high = integer::binary_with(cx, BinaryOp::LShr, value, 16);
    let low = integer::binary_with(cx, BinaryOp::And, value, 0xffff);
    let [high, low] = [high, low].map(|it| lower(cx, CastOp::SiToFp, it, ty));
    let scaled = dispatch::binary(
        cx,
        BinaryOp::FMul,
        high?,
        float::float_width(cx.ir, ty, 65536.0),
    );
    Some(dispatch::binary(cx, BinaryOp::FAdd, scaled, low?))
}

/// From 2^31 on the signed conversion gives just the top bit, and the rest is added to that.
fn to_unsigned(cx: &mut Selector, value: Term, ty: Type) -> Option<Term> {
    let value = bits::loaded_once(cx, value);
    let half_range = float::float_width(cx.ir, value.ty, 2f64.powi(31));
    let excess = dispatch::binary(cx, BinaryOp::FSub, value, half_range);
    let [direct, excess] = [value, excess].map(|it| lower(cx, CastOp::FpToSi, it, ty));
    let is_large = integer::binary_with(cx, BinaryOp::AShr, direct?, 31);
    let rest = dispatch::binary(cx, BinaryOp::And, excess?, is_large);
    Some(dispatch::binary(cx, BinaryOp::Or, direct?, rest))
}

/// Between lanes of one width.
fn in_place(cx: &mut Selector, mnemonic: Mnemonic, value: Term, ty: Type) -> Term {
    let inputs = constants::vector_inputs(cx, value)
        .into_iter()
        .zip(cx.sizes(ty));
    let parts: Parts = inputs
        .map(|(input, size)| cx.emit.compute(mnemonic, size, [input]))
        .collect();
    cx.places.made(ty, parts)
}

/// Makes each register of the result from a few bytes, in memory or at the start of a register.
fn widened(cx: &mut Selector, mnemonic: Mnemonic, value: Term, ty: Type) -> Term {
    let step = match (cx.ir.target, mnemonic) {
        (Target::Avx2, _) | (Target::Avx, Cvtdq2pd | Cvtps2pd) => YMM,
        _ => XMM,
    };
    let length = cx.ir.pool.store_size(ty) as usize;
    let growth = (cx.ir.bits(ty) / cx.ir.bits(value.ty)) as usize;
    let loaded = (cx.emit.foldable_load(value)).filter(|_| length.is_multiple_of(16));
    let halves = lanes::halves_of(cx, value);
    let piece = |start: usize| {
        let (size, offset) = (if length - start > 16 { step } else { XMM }, start / growth);
        let input = match &loaded {
            Some(address) => Memory(address.plus(offset as u64), size / growth as Size),
            None => Read(
                lanes::bytes_from(&mut cx.emit, halves[offset / 16], offset % 16),
                XMM,
            ),
        };
        cx.emit.compute(mnemonic, size, [input])
    };
    let pieces: Vec<VReg> = (0..length).step_by(step.into()).map(piece).collect();
    if step == YMM {
        cx.places.made(ty, pieces)
    } else {
        lanes::of_halves(cx, ty, &pieces)
    }
}

/// From lanes of 8 bytes to lanes of 4.
fn narrowed(cx: &mut Selector, mnemonic: Mnemonic, value: Term, ty: Type) -> Term {
    let inputs = cx.parts(value).into_iter().zip(cx.sizes(value.ty));
    let mut pieces: Vec<VReg> = inputs
        .map(|(part, size)| cx.emit.compute(mnemonic, XMM, [Read(part, size)]))
        .collect();
    if !cx.emit.out.uses_vex {
        let join = |pair: &[VReg]| match *pair {
            [low, high] => cx.emit.combine(Movlhps, XMM, low, [Read(high, XMM)]),
            _ => pair[0],
        };
        pieces = pieces.chunks(2).map(join).collect();
    }
    lanes::of_halves(cx, ty, &pieces)
}

/// SSE2 doubles the width of lanes by interleaving them with their upper halves.
fn interleaved(cx: &mut Selector, value: Term, ty: Type, is_signed: bool) -> Term {
    let power_of = |ty| (cx.ir.bits(ty) / 8).ilog2() as usize;
    let (powers, count) = (power_of(value.ty)..power_of(ty), cx.sizes(ty).len());
    let mut registers = cx.parts(value);
    for power in powers {
        for lanes in std::mem::take(&mut registers) {
            let mut upper = cx.emit.vector_constant(&[0]);
            if is_signed {
                upper = cx.emit.combine(
                    [Pcmpgtb, Pcmpgtw, Pcmpgtd][power],
                    XMM,
                    upper,
                    [Read(lanes, XMM)],
                );
            }
            for mnemonics in [INTERLEAVE_LOW, INTERLEAVE_HIGH] {
                registers.push(
                    cx.emit
                        .combine(mnemonics[power], XMM, lanes, [Read(upper, XMM)]),
                );
            }
        }
        registers.truncate(count);
    }
    cx.places.made(ty, registers)
}

/// With zeros, and with the sign.
fn extension(from: Size, to: Size) -> [Mnemonic; 2] {
    match (from, to) {
        (1, 2) => [Pmovzxbw, Pmovsxbw],
        (1, 4) => [Pmovzxbd, Pmovsxbd],
        (1, _) => [Pmovzxbq, Pmovsxbq],
        (2, 4) => [Pmovzxwd, Pmovsxwd],
        (2, _) => [Pmovzxwq, Pmovsxwq],
        _ => [Pmovzxdq, Pmovsxdq],
    }
}
