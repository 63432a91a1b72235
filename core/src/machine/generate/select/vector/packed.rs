//! Operations on whole vector registers, where the target has an instruction for them.

use super::*;

/// For lanes of 1, 2, 4 and 8 bytes. `NO` where x86 has none.
type BySize = [Mnemonic; 4];
pub const NO: Mnemonic = INVALID;

/// These came after SSE2. Every processor with AVX has them.
const AFTER_SSE2: &[Mnemonic] = &[
    Pmulld, Pcmpeqq, Pcmpgtq, Pminsb, Pminsd, Pminuw, Pminud, Pmaxsb, Pmaxsd, Pmaxuw, Pmaxud,
    Pabsb, Pabsw, Pabsd,
];

/// Those of which either operand can be the one in memory.
const COMMUTATIVE: &[Mnemonic] = &[
    Addps, Addpd, Mulps, Mulpd, Andps, Orps, Xorps, Paddb, Paddw, Paddd, Paddq, Pmullw, Pmulld,
    Pcmpeqb, Pcmpeqw, Pcmpeqd,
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
    // The constant can stay in a register throughout a loop, and the load cannot.
    let is_reversed = cx.emit.out.uses_vex
        && COMMUTATIVE.contains(&mnemonic)
        && (left.ty == right.ty && right.constant().is_some())
        && cx.emit.foldable_load(left).is_some();
    let (left, right) = if is_reversed {
        (right, left)
    } else {
        (left, right)
    };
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
    Some(each_piece(
        cx,
        [left, right],
        |emit, [left, right], size| emit.combine(mnemonic, size, left, [Read(right, size)]),
    ))
}

/// For instructions on integers: goes through the terms' registers, or under AVX their halves.
pub fn each_piece<const N: usize>(
    cx: &mut Selector,
    terms: [Term; N],
    mut compute: impl FnMut(&mut Emitter, [VReg; N], Size) -> VReg,
) -> Term {
    let ty = terms[0].ty;
    if must_halve(cx.ir, ty) {
        let halves = terms.map(|it| lanes::halves_of(cx, it));
        let half = |index| {
            compute(
                &mut cx.emit,
                halves.each_ref().map(|it: &Vec<VReg>| it[index]),
                XMM,
            )
        };
        let results: Vec<VReg> = (0..halves[0].len()).map(half).collect();
        return lanes::of_halves(cx, ty, &results);
    }
    let (parts, sizes) = (terms.map(|it| cx.parts(it)), cx.sizes(ty));
    let part = |(index, size): (usize, Size)| {
        compute(&mut cx.emit, parts.each_ref().map(|it| it[index]), size)
    };
    let results: Parts = sizes.into_iter().enumerate().map(part).collect();
    cx.places.made(ty, results)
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
    cx.ir.packed(left.ty)?;
    let (left, right) = if op.is_commutative() {
        integer::commuted(cx, left, right)
    } else {
        (left, right)
    };
    match op {
        BinaryOp::And => Some(bitwise(cx, Andps, left, right)),
        BinaryOp::Or => Some(bitwise(cx, Orps, left, right)),
        BinaryOp::Xor => Some(bitwise(cx, Xorps, left, right)),
        BinaryOp::Add => sums::shortcut(cx, left, right)
            .or_else(|| sums::shortcut(cx, right, left))
            .or_else(|| on_integers(cx, [Paddb, Paddw, Paddd, Paddq], left, right)),
        BinaryOp::Sub => on_integers(cx, [Psubb, Psubw, Psubd, Psubq], left, right),
        BinaryOp::Mul => multiply::product(cx, left, right),
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => shift::lower(cx, op, left, right),
        _ => multiply::division(cx, op, left, right),
    }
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
    let (left, right) = integer::commuted(cx, left, right);
    on_integers(cx, mnemonics, left, right)
}
