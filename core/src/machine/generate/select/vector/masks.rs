//! Vector comparisons.
//!
//! A vector of `i1` has no register of its own. But one that comes from a comparison can be had as
//! a *mask*, with all ones in each lane where it holds. That is what `select` and `sext` ask for.

use super::emit::repeated;
use super::packed::NO;
use super::*;

/// How many `and`s and `or`s deep a mask is looked for.
const DEEPEST_MASK: u32 = 3;

/// Its lanes are as wide as those that were compared.
fn lane_mask(cx: &mut Selector, question: Question, depth: u32) -> Option<Term> {
    match question {
        Question::Floats(predicate, left, right) => float::float_mask(cx, predicate, left, right),
        Question::Integers(predicate, left, right) => integer_mask(cx, predicate, left, right),
        Question::Holds(bits) => {
            let inst = bits
                .inst()
                .filter(|_| depth > 0 && cx.ir.pool.is_vector(bits.ty))?;
            let mnemonic = match cx.ir.function.op(inst) {
                Op::Binary(BinaryOp::And) => Andps,
                Op::Binary(BinaryOp::Or) => Orps,
                Op::Binary(BinaryOp::Xor) => Xorps,
                _ => return None,
            };
            let left = lane_mask(
                cx,
                compare::question_of(cx.ir, cx.ir.operand(inst, 0)),
                depth - 1,
            )?;
            if mnemonic == Xorps && cx.ir.as_number(cx.ir.operand(inst, 1)) == Some(-1) {
                return Some(inverted(cx, left));
            }
            let right = lane_mask(
                cx,
                compare::question_of(cx.ir, cx.ir.operand(inst, 1)),
                depth - 1,
            )?;
            (cx.ir.bits(left.ty) == cx.ir.bits(right.ty))
                .then(|| packed::bitwise(cx, mnemonic, left, right))
        }
    }
}

fn inverted(cx: &mut Selector, mask: Term) -> Term {
    packed::each_register(cx, mask, |cx, part, size| {
        cx.emit
            .combine(Xorps, size, part, [repeated(u64::MAX, 8, size)])
    })
}

/// x86 has only "equal" and "greater, signed".
fn integer_mask(
    cx: &mut Selector,
    predicate: IntPredicate,
    left: Term,
    right: Term,
) -> Option<Term> {
    use IntPredicate::*;
    let lane = cx.ir.packed(left.ty)?.size;
    match predicate {
        Eq => packed::on_integers(cx, [Pcmpeqb, Pcmpeqw, Pcmpeqd, Pcmpeqq], left, right),
        Sgt => packed::on_integers(cx, [Pcmpgtb, Pcmpgtw, Pcmpgtd, Pcmpgtq], left, right),
        Slt | Ult => integer_mask(cx, predicate.swapped(), right, left),
        Ugt => {
            let [left, right] = [left, right].map(|side| {
                packed::each_register(cx, side, |cx, part, size| {
                    cx.emit.combine(
                        Xorps,
                        size,
                        part,
                        [repeated(1 << (8 * lane - 1), lane, size)],
                    )
                })
            });
            integer_mask(cx, Sgt, left, right)
        }
        Ne | Sge | Sle | Uge | Ule => {
            let opposite = integer_mask(cx, predicate.inverse(), left, right)?;
            Some(inverted(cx, opposite))
        }
    }
}

/// With lanes as wide as those of `ty`.
pub fn mask_like(cx: &mut Selector, question: Question, ty: Type) -> Option<Term> {
    let mask = lane_mask(cx, question, DEEPEST_MASK)?;
    let (from, to) = (cx.ir.bits(mask.ty), cx.ir.bits(ty));
    if cx.ir.pool.lanes(mask.ty) != cx.ir.pool.lanes(ty) {
        return None;
    }
    let [narrow, wide] =
        [from, to].map(|bits| cx.ir.pool.with_scalar_type(ty, cx.ir.pool.int_type(bits)));
    match from.cmp(&to) {
        std::cmp::Ordering::Equal => Some(mask),
        _ if !cx.ir.pool.is_vector(ty) => None,
        order => {
            let mask = cx.reinterpret(mask, narrow);
            packed_cast::lower(
                cx,
                if order.is_lt() {
                    CastOp::SExt
                } else {
                    CastOp::Trunc
                },
                mask,
                wide,
            )
        }
    }
}

pub fn choose_by_mask(cx: &mut Selector, question: Question, yes: Term, no: Term) -> Option<Term> {
    if !matches!(cx.ir.shape(yes.ty), Shape::Float(_) | Shape::Packed(_)) {
        return None;
    }
    if let Some(extreme) = float::float_extreme(cx, question, yes, no) {
        return Some(extreme);
    }
    let mask = mask_like(cx, question, yes.ty)?;
    let (taken, left) = (
        packed::bitwise(cx, Andps, mask, yes),
        packed::bitwise(cx, Andnps, mask, no),
    );
    let chosen = packed::bitwise(cx, Orps, taken, left);
    Some(cx.reinterpret(chosen, yes.ty))
}

/// A bit for each lane of a vector of `i1`.
pub fn mask_bits(cx: &mut Selector, bits: Term) -> Option<VReg> {
    let mask = lane_mask(cx, compare::question_of(cx.ir, bits), DEEPEST_MASK)
        .filter(|_| cx.ir.bits(bits.ty) == 1)?;
    let mnemonic = packed::available(cx, [Pmovmskb, NO, Movmskps, Movmskpd], mask.ty)?;
    match cx.sizes(mask.ty)[..] {
        [size] if !packed::must_halve(cx.ir, mask.ty) => {
            let input = Read(cx.register(mask), size);
            Some(cx.emit.compute(mnemonic, 4, [input]))
        }
        _ => None,
    }
}
