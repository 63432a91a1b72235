//! Operations on whole vector registers, where the target has an instruction for them.

use super::*;

/// For lanes of 1, 2, 4 and 8 bytes. `NO` where x86 has none.
type BySize = [Mnemonic; 4];
pub const NO: Mnemonic = INVALID;

/// These came after SSE2. Every processor with AVX has them.
const AFTER_SSE2: &[Mnemonic] = &[
    Pmulld, Pcmpeqq, Pcmpgtq, Pminsb, Pminsd, Pminuw, Pminud, Pmaxsb, Pmaxsd, Pmaxuw, Pmaxud,
];

pub fn each_register(
    cx: &mut Selector,
    value: Term,
    mut compute: impl FnMut(&mut Selector, VReg, Size) -> VReg,
) -> Term {
    let registers = cx.parts(value).into_iter().zip(cx.sizes(value.ty));
    let parts: Parts = registers
        .map(|(part, size)| compute(cx, part, size))
        .collect();
    cx.places.made(value.ty, parts)
}

pub fn registerwise(
    cx: &mut Selector,
    mnemonic: Mnemonic,
    left: Term,
    right: Term,
    mode: Option<i64>,
) -> Term {
    let mut inputs = constants::vector_inputs(cx, right);
    each_register(cx, left, |cx, part, size| match mode {
        None => cx.emit.combine(mnemonic, size, part, [inputs.remove(0)]),
        Some(mode) => cx
            .emit
            .combine(mnemonic, size, part, [inputs.remove(0), Immediate(mode)]),
    })
}

/// Logic reads whole registers, so a single float cannot be left in memory for it.
pub fn bitwise(cx: &mut Selector, mnemonic: Mnemonic, left: Term, right: Term) -> Term {
    if cx.ir.pool.is_vector(right.ty) {
        return registerwise(cx, mnemonic, left, right, None);
    }
    let right = cx.register(right);
    each_register(cx, left, |cx, part, size| {
        cx.emit.combine(mnemonic, size, part, [Read(right, size)])
    })
}

pub fn available(cx: &Selector, mnemonics: BySize, ty: Type) -> Option<Mnemonic> {
    let mnemonic = mnemonics[cx.ir.packed(ty)?.size.ilog2() as usize];
    (mnemonic != NO && (cx.emit.out.uses_vex || !AFTER_SSE2.contains(&mnemonic)))
        .then_some(mnemonic)
}

/// AVX without AVX2 computes on integers only 16 bytes at a time.
pub fn must_halve(ir: Input, ty: Type) -> bool {
    ir.target == Target::Avx && ir.pool.bit_size(ty) > 128
}

pub fn on_integers(cx: &mut Selector, mnemonics: BySize, left: Term, right: Term) -> Option<Term> {
    let mnemonic = available(cx, mnemonics, left.ty)?;
    if !must_halve(cx.ir, left.ty) {
        return Some(registerwise(cx, mnemonic, left, right, None));
    }
    let pairs = lanes::halves_of(cx, left)
        .into_iter()
        .zip(lanes::halves_of(cx, right));
    let halves: Vec<VReg> = pairs
        .map(|(left, right)| cx.emit.combine(mnemonic, XMM, left, [Read(right, XMM)]))
        .collect();
    Some(lanes::of_halves(cx, left.ty, &halves))
}

fn shift_lanes(cx: &mut Selector, mnemonics: BySize, value: Term, count: u64) -> Option<Term> {
    let (mnemonic, count) = (
        available(cx, mnemonics, value.ty)?,
        Immediate(count.min(255) as i64),
    );
    if !must_halve(cx.ir, value.ty) {
        return Some(each_register(cx, value, |cx, part, size| {
            cx.emit.combine(mnemonic, size, part, [count.clone()])
        }));
    }
    let halves = lanes::halves_of(cx, value).into_iter();
    let halves: Vec<VReg> = halves
        .map(|half| cx.emit.combine(mnemonic, XMM, half, [count.clone()]))
        .collect();
    Some(lanes::of_halves(cx, value.ty, &halves))
}

pub fn binary(cx: &mut Selector, op: BinaryOp, left: Term, right: Term) -> Term {
    if op.is_float() {
        return float::binary(cx, op, left, right);
    }
    packed_binary(cx, op, left, right).unwrap_or_else(|| {
        lanes::each_lane(cx, left.ty, &[left, right], |cx, lanes| {
            dispatch::binary(cx, op, lanes[0], lanes[1])
        })
    })
}

fn packed_binary(cx: &mut Selector, op: BinaryOp, left: Term, right: Term) -> Option<Term> {
    let lanes = cx.ir.packed(left.ty)?;
    let (left, right) = if op.is_commutative() {
        integer::commuted(cx, left, right)
    } else {
        (left, right)
    };
    let (by_constant, by_lane) = match op {
        BinaryOp::And => return Some(bitwise(cx, Andps, left, right)),
        BinaryOp::Or => return Some(bitwise(cx, Orps, left, right)),
        BinaryOp::Xor => return Some(bitwise(cx, Xorps, left, right)),
        BinaryOp::Add => return on_integers(cx, [Paddb, Paddw, Paddd, Paddq], left, right),
        BinaryOp::Sub => return on_integers(cx, [Psubb, Psubw, Psubd, Psubq], left, right),
        BinaryOp::Mul if lanes.size == 4 && !cx.emit.out.uses_vex => {
            return Some(multiply_words(cx, left, right));
        }
        BinaryOp::Mul => return on_integers(cx, [NO, Pmullw, Pmulld, NO], left, right),
        BinaryOp::Shl => ([Psllw, Psllw, Pslld, Psllq], [NO, NO, Vpsllvd, Vpsllvq]),
        BinaryOp::LShr => ([Psrlw, Psrlw, Psrld, Psrlq], [NO, NO, Vpsrlvd, Vpsrlvq]),
        BinaryOp::AShr => ([NO, Psraw, Psrad, NO], [NO, NO, Vpsravd, NO]),
        _ => return None,
    };
    let Some(count) = cx.ir.as_unsigned(right) else {
        return (cx.ir.target == Target::Avx2).then(|| on_integers(cx, by_lane, left, right))?;
    };
    let shifted = shift_lanes(cx, by_constant, left, count)?;
    // Bytes are shifted in pairs, and what one has lost to the other is cleared.
    Some(match (lanes.size, op) {
        (1, BinaryOp::Shl) => {
            integer::binary_with(cx, BinaryOp::And, shifted, 0xff << count.min(8))
        }
        (1, _) => integer::binary_with(cx, BinaryOp::And, shifted, 0xff >> count.min(8)),
        _ => shifted,
    })
}

/// SSE2 multiplies only the even lanes of 32 bits, into 64.
fn multiply_words(cx: &mut Selector, left: Term, right: Term) -> Term {
    let mut others = cx.parts(right);
    each_register(cx, left, |cx, left, _| {
        let right = others.remove(0);
        let [odd_left, odd_right] = [left, right].map(|it| {
            cx.emit
                .compute(Pshufd, XMM, [Read(it, XMM), Immediate(0b11_11_01_01)])
        });
        let even = cx.emit.combine(Pmuludq, XMM, left, [Read(right, XMM)]);
        let odd = cx
            .emit
            .combine(Pmuludq, XMM, odd_left, [Read(odd_right, XMM)]);
        let low_words = cx.emit.combine(
            Shufps,
            XMM,
            even,
            [Read(odd, XMM), Immediate(0b10_00_10_00)],
        );
        cx.emit.compute(
            Pshufd,
            XMM,
            [Read(low_words, XMM), Immediate(0b11_01_10_00)],
        )
    })
}

pub fn packed_extreme(
    cx: &mut Selector,
    predicate: IntPredicate,
    left: Term,
    right: Term,
) -> Option<Term> {
    let mnemonics = match predicate {
        IntPredicate::Slt => [Pminsb, Pminsw, Pminsd, NO],
        IntPredicate::Sgt => [Pmaxsb, Pmaxsw, Pmaxsd, NO],
        IntPredicate::Ult => [Pminub, Pminuw, Pminud, NO],
        _ => [Pmaxub, Pmaxuw, Pmaxud, NO],
    };
    on_integers(cx, mnemonics, left, right)
}

pub fn packed_saturating(
    cx: &mut Selector,
    op: BinaryOp,
    is_signed: bool,
    left: Term,
    right: Term,
) -> Option<Term> {
    let [bytes, pairs] = match (op, is_signed) {
        (BinaryOp::Add, true) => [Paddsb, Paddsw],
        (BinaryOp::Add, false) => [Paddusb, Paddusw],
        (BinaryOp::Sub, true) => [Psubsb, Psubsw],
        (BinaryOp::Sub, false) => [Psubusb, Psubusw],
        _ => return None,
    };
    on_integers(cx, [bytes, pairs, NO, NO], left, right)
}
