//! Making lanes narrower. x86 only *packs*: it halves the lanes of two registers into one, and
//! saturates those that do not fit. So a plain `trunc` first clears the bits that it drops.
//!
//! C computes on narrow values in `int`. Some of those computations are one instruction on the
//! narrow lanes, and they are recognized here, from the `trunc` that ends them.

use super::packed::NO;
use super::*;
use crate::ir::semantics::Intrinsic;

pub fn lower(cx: &mut Selector, value: Term, ty: Type) -> Term {
    let shortcut = average(cx, value, ty)
        .or_else(|| high_product(cx, value, ty))
        .or_else(|| clamped(cx, value, ty));
    if let Some(result) = shortcut {
        return result;
    }
    if let Some((Intrinsic::Abs, arguments)) = cx.ir.intrinsic(value)
        && let Some(distance) = packed_bits::distance(cx, arguments[0]).filter(|it| it.ty == ty)
    {
        return distance;
    }
    let (from, to) = (cx.ir.bits(value.ty), cx.ir.bits(ty));
    if cx.emit.out.uses_vex && cx.ir.pool.bit_size(value.ty) <= 128 {
        let (wide, narrow) = (from as usize / 8, to as usize / 8);
        let kept = |index| Some((0, index / narrow * wide + index % narrow));
        let bytes: Vec<_> = (0..cx.ir.pool.store_size(ty) as usize).map(kept).collect();
        if let Some(result) = shuffle::gather_bytes(cx, ty, &[value], &bytes) {
            return result;
        }
    }
    match (from, to) {
        (64, 32) => halved(cx, Shufps, value),
        (64, _) => {
            let words = halved(cx, Shufps, value);
            lower(cx, words, ty)
        }
        _ if cx.ir.fits(value, to, true) => signed(cx, value, ty),
        (_, 16) if !cx.emit.out.uses_vex => {
            let raised = integer::binary_with(cx, BinaryOp::Shl, value, 16);
            let extended = integer::binary_with(cx, BinaryOp::AShr, raised, 16);
            signed(cx, extended, ty)
        }
        _ if cx.ir.fits(value, to, false) => unsigned(cx, value, ty),
        _ => {
            let low = integer::binary_with(cx, BinaryOp::And, value, (1 << to) - 1);
            unsigned(cx, low, ty)
        }
    }
}

/// Saturates to signed lanes. Lanes of 64 bits must fit 32 already.
pub fn signed(cx: &mut Selector, mut value: Term, ty: Type) -> Term {
    while cx.ir.bits(value.ty) > cx.ir.bits(ty) {
        let mnemonic = [Packsswb, Packssdw, Shufps][cx.ir.bits(value.ty) as usize / 32];
        value = halved(cx, mnemonic, value);
    }
    value
}

/// Saturates signed lanes of 16 or 32 bits to unsigned ones. SSE2 can only make bytes.
pub fn unsigned(cx: &mut Selector, value: Term, ty: Type) -> Term {
    if cx.ir.bits(ty) == 16 {
        return halved(cx, Packusdw, value);
    }
    let pairs = signed(cx, value, cx.ir.with_lane_bits(ty, 16));
    halved(cx, Packuswb, pairs)
}

/// `Shufps` stands for taking the even words.
fn halved(cx: &mut Selector, mnemonic: Mnemonic, value: Term) -> Term {
    let ty = cx.ir.with_lane_bits(value.ty, cx.ir.bits(value.ty) / 2);
    let pack = |emit: &mut Emitter, pair: &[VReg], size| {
        let (low, high) = (pair[0], Read(pair[pair.len() - 1], size));
        match mnemonic {
            Shufps => emit.combine(Shufps, size, low, [high, Immediate(0b10_00_10_00)]),
            _ => emit.combine(mnemonic, size, low, [high]),
        }
    };
    if cx.ir.target != Target::Avx2 || !cx.ir.pool.store_size(value.ty).is_multiple_of(64) {
        let halves = lanes::halves_of(cx, value);
        let packed: Vec<VReg> = halves
            .chunks(2)
            .map(|pair| pack(&mut cx.emit, pair, XMM))
            .collect();
        return lanes::of_halves(cx, ty, &packed);
    }
    let mut parts = Parts::new();
    for pair in cx.parts(value).chunks(2) {
        // Each half is packed on its own, so the middle quarters must change places.
        let mixed = Read(pack(&mut cx.emit, pair, YMM), YMM);
        parts.push(
            cx.emit
                .compute(Vpermq, YMM, [mixed, Immediate(0b11_01_10_00)]),
        );
    }
    cx.places.made(ty, parts)
}

/// `min(max(x, least), most)`, with the limits of the narrow type, is what packing does anyway.
fn clamped(cx: &mut Selector, value: Term, ty: Type) -> Option<Term> {
    use Intrinsic::*;
    let limited = |term| {
        let (intrinsic, arguments) = cx.ir.intrinsic(term)?;
        Some((
            intrinsic,
            *arguments.first()?,
            cx.ir.as_number(*arguments.get(1)?)?,
        ))
    };
    let outer = limited(value).filter(|_| cx.ir.bits(value.ty) <= 32)?;
    let (source, least, most) = match (outer, limited(outer.1)?) {
        ((SMin, _, most), (SMax, source, least)) | ((SMax, _, least), (SMin, source, most)) => {
            (source, least, most)
        }
        ((UMin, _, most), (SMax, source, 0)) => (source, 0, most),
        _ => return None,
    };
    let count = 1 << cx.ir.bits(ty);
    if (least, most) == (-count / 2, count / 2 - 1) {
        return Some(signed(cx, source, ty));
    }
    let can_pack = cx.emit.out.uses_vex || cx.ir.bits(ty) == 8;
    ((least, most) == (0, count - 1) && can_pack).then(|| unsigned(cx, source, ty))
}

/// What is shifted right by this count, either way.
fn shifted_by(ir: Input, value: Term, count: u32) -> Option<Term> {
    let [inner, amount] = (ir.binary(BinaryOp::LShr, value)).or(ir.binary(BinaryOp::AShr, value))?;
    (ir.as_unsigned(amount) == Some(count.into())).then_some(inner)
}

/// `(a + b + 1) >> 1`, with the terms in any order.
fn average(cx: &mut Selector, value: Term, ty: Type) -> Option<Term> {
    let sum = cx.ir.binary(BinaryOp::Add, shifted_by(cx.ir, value, 1)?)?;
    let parts = |term| {
        cx.ir
            .binary(BinaryOp::Add, term)
            .map_or(vec![term], Vec::from)
    };
    let mut terms: Vec<Term> = sum.into_iter().flat_map(parts).collect();
    terms.swap_remove(
        terms
            .iter()
            .position(|&it| cx.ir.as_number(it) == Some(1))?,
    );
    let [left, right] = <[Term; 2]>::try_from(terms)
        .ok()?
        .map(|it| cx.ir.before(CastOp::ZExt, it, ty));
    packed::on_integers(cx, [Pavgb, Pavgw, NO, NO], left?, right?)
}

/// `(a * b) >> 16`, for lanes of 16 bits, and likewise for 32.
fn high_product(cx: &mut Selector, value: Term, ty: Type) -> Option<Term> {
    let factors = cx
        .ir
        .binary(BinaryOp::Mul, shifted_by(cx.ir, value, cx.ir.bits(ty))?)?;
    let (op, _) = cx
        .ir
        .extension(factors[0])
        .or(cx.ir.extension(factors[1]))?;
    let [left, right] = factors.map(|it| cx.ir.before(op, it, ty));
    multiply::high_product(cx, left?, right?, op == CastOp::SExt)
}
