//! Conversions of whole vectors, where the target has instructions for them.

use super::lanes::INTERLEAVE_LOW;
use super::*;

pub fn lower(cx: &mut Selector, op: CastOp, value: Term, ty: Type) -> Option<Term> {
    let to = cx.ir.packed(ty)?;
    if cx.ir.bits(value.ty) == 1 && matches!(op, CastOp::SExt | CastOp::ZExt) {
        let mask = masks::mask_like(cx, compare::question_of(cx.ir, value), ty)?;
        let mask = cx.reinterpret(mask, ty);
        return Some(if op == CastOp::SExt {
            mask
        } else {
            integer::binary_with(cx, BinaryOp::And, mask, 1)
        });
    }
    let from = cx.ir.packed(value.ty)?;
    let mnemonic = match (op, from.size, to.size) {
        (CastOp::PtrToInt | CastOp::IntToPtr, 8, 8) => {
            return Some(cx.reinterpret(value, ty));
        }
        (CastOp::Trunc, ..) => {
            let kept = |index| {
                Some((
                    0,
                    index / usize::from(to.size) * usize::from(from.size)
                        + index % usize::from(to.size),
                ))
            };
            return shuffle::gather_bytes(
                cx,
                ty,
                &[value],
                &Vec::from_iter((0..to.bytes()).map(kept)),
            );
        }
        (CastOp::SiToFp | CastOp::UiToFp, ..4, _) => {
            let extension = if op == CastOp::SiToFp {
                CastOp::SExt
            } else {
                CastOp::ZExt
            };
            let words = cast::convert(
                cx,
                extension,
                value,
                cx.ir.pool.with_scalar_type(ty, Type::I32),
            );
            return lower(cx, CastOp::SiToFp, words, ty);
        }
        (CastOp::ZExt | CastOp::SExt, ..) if !cx.emit.out.uses_vex => {
            return Some(convert_registers(cx, value, ty, XMM, |cx, input, _| {
                widen(&mut cx.emit, input, from.size, to.size, op == CastOp::SExt)
            }));
        }
        (CastOp::ZExt | CastOp::SExt, ..) => {
            extension(from.size, to.size)[usize::from(op == CastOp::SExt)]
        }
        (CastOp::SiToFp, 4, 4) => Cvtdq2ps,
        (CastOp::SiToFp, 4, 8) => Cvtdq2pd,
        (CastOp::FpToSi, 4, 4) => Cvttps2dq,
        (CastOp::FpExt, 4, 8) => Cvtps2pd,
        (CastOp::FpTrunc, 8, 4) => return Some(narrowed(cx, Cvtpd2ps, value, ty)),
        (CastOp::FpToSi, 8, 4) => return Some(narrowed(cx, Cvttpd2dq, value, ty)),
        _ => return None,
    };
    if from.size == to.size {
        let result = packed::each_register(cx, value, |cx, part, size| {
            cx.emit.compute(mnemonic, size, [Read(part, size)])
        });
        return Some(cx.reinterpret(result, ty));
    }
    let step = if cx.ir.target == Target::Avx2 {
        YMM
    } else {
        XMM
    };
    Some(convert_registers(cx, value, ty, step, |cx, input, size| {
        cx.emit.compute(mnemonic, size, [Read(input, XMM)])
    }))
}

/// Makes wider lanes, `step` bytes of the result at a time, from the start of a register.
fn convert_registers(
    cx: &mut Selector,
    value: Term,
    ty: Type,
    step: Size,
    mut convert: impl FnMut(&mut Selector, VReg, Size) -> VReg,
) -> Term {
    let (halves, length) = (
        lanes::halves_of(cx, value),
        cx.ir.pool.store_size(ty) as usize,
    );
    let growth = (cx.ir.bits(ty) / cx.ir.bits(value.ty)) as usize;
    let piece = |start: usize| {
        let input = lanes::bytes_from(
            &mut cx.emit,
            halves[start / growth / 16],
            start / growth % 16,
        );
        convert(cx, input, if length - start > 16 { step } else { XMM })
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
fn widen(emit: &mut Emitter, mut lanes: VReg, from: Size, to: Size, is_signed: bool) -> VReg {
    for power in from.ilog2() as usize..to.ilog2() as usize {
        let mut upper = emit.vector_constant(&[0]);
        if is_signed {
            upper = emit.combine(
                [Pcmpgtb, Pcmpgtw, Pcmpgtd][power],
                XMM,
                upper,
                [Read(lanes, XMM)],
            );
        }
        lanes = emit.combine(INTERLEAVE_LOW[power], XMM, lanes, [Read(upper, XMM)]);
    }
    lanes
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
