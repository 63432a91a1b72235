//! Vector comparisons, and what is done with their results.
//!
//! No register holds a vector of `i1` as it is. So one is kept as a *mask*, with all ones in each
//! lane where it holds, and with lanes as wide as those that were compared. That is what `select`
//! and `sext` ask for. Its lanes are taken out only for a user that has no other way.

use super::packed::NO;
use super::*;

#[derive(Clone, Copy)]
pub struct Mask {
    pub lanes: Term,
    /// The ones stand where it does not hold. Most users can make up for that at no cost.
    is_inverted: bool,
}

impl Mask {
    pub fn plain(lanes: Term) -> Self {
        Self {
            lanes,
            is_inverted: false,
        }
    }

    fn inverted(self) -> Self {
        Self {
            is_inverted: !self.is_inverted,
            ..self
        }
    }

    /// With the ones where it holds.
    pub fn upright(self, cx: &mut Selector) -> Term {
        match self.is_inverted {
            true => integer::binary_with(cx, BinaryOp::Xor, self.lanes, -1),
            false => self.lanes,
        }
    }

    /// 1 where it holds, and 0 elsewhere.
    pub fn as_numbers(self, cx: &mut Selector) -> Term {
        let op = if self.is_inverted {
            BinaryOp::Add
        } else {
            BinaryOp::And
        };
        integer::binary_with(cx, op, self.lanes, 1)
    }

    /// With lanes as wide as those of `ty`.
    fn resized(self, cx: &mut Selector, ty: Type) -> Self {
        let ty = cx.ir.with_lane_bits(ty, cx.ir.bits(ty));
        let lanes = match cx.ir.bits(self.lanes.ty).cmp(&cx.ir.bits(ty)) {
            std::cmp::Ordering::Less => cast::convert(cx, CastOp::SExt, self.lanes, ty),
            std::cmp::Ordering::Equal => self.lanes,
            std::cmp::Ordering::Greater => truncate::signed(cx, self.lanes, ty),
        };
        Self { lanes, ..self }
    }
}

pub fn is_mask_type(ir: Input, ty: Type) -> bool {
    ir.pool.is_vector(ty) && ir.bits(ty) == 1
}

pub fn recorded(cx: &Selector, bits: Term) -> Option<Mask> {
    cx.places.masks.get(&bits.value()?).copied()
}

/// The mask for an instruction that gives a vector of `i1`, if there is a good way to one.
pub fn of_instruction(cx: &mut Selector, inst: Inst, terms: &[Term]) -> Option<Mask> {
    let ty = Some(cx.ir.function.type_of(inst)).filter(|&it| is_mask_type(cx.ir, it))?;
    let model = terms
        .iter()
        .find_map(|&it| recorded(cx, it))
        .map(|it| it.lanes.ty);
    match (cx.ir.function.op(inst), terms) {
        (Op::ICmp(predicate), &[left, right]) => integer_mask(cx, predicate, left, right),
        (Op::FCmp(predicate), &[left, right]) => float_mask(cx, predicate, left, right),
        (Op::Freeze, &[bits]) => recorded(cx, bits),
        (Op::Cast(CastOp::Trunc), &[value]) if cx.ir.packed(value.ty).is_some() => {
            let low = integer::binary_with(cx, BinaryOp::And, value, 1);
            integer_mask(cx, IntPredicate::Ne, low, cx.ir.int(value.ty, 0))
        }
        (Op::Binary(BinaryOp::Xor), &[bits, ones]) if cx.ir.as_number(ones) == Some(-1) => {
            recorded(cx, bits).map(Mask::inverted)
        }
        (Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)), &[left, right]) => {
            let model = model?;
            let [left, right] = [left, right].map(|it| like(cx, it, model));
            Some(logic(cx, op, left, right))
        }
        (Op::Select, &[condition, yes, no]) if condition.ty == ty => {
            let model = model?;
            let [test, if_true, if_false] = [condition, yes, no].map(|it| like(cx, it, model));
            Some(match (cx.ir.as_number(yes), cx.ir.as_number(no)) {
                (_, Some(0)) => logic(cx, BinaryOp::And, test, if_true),
                (Some(-1), _) => logic(cx, BinaryOp::Or, test, if_false),
                _ => {
                    let [yes, no] = [if_true, if_false].map(|it| it.upright(cx));
                    Mask::plain(blend(cx, test, yes, no))
                }
            })
        }
        (Op::ShuffleVector, &[first, second, _]) => {
            let model = model.unwrap_or_else(|| likely_type(cx.ir, first));
            let [first, second] = [first, second].map(|it| like(cx, it, model).upright(cx));
            // A lane that may be anything must still be all ones or all zeros.
            let places = cx.ir.function.shuffle_mask(inst)?.into_iter();
            let places: Vec<Option<u32>> = places.map(|it| it.or(Some(0))).collect();
            Some(Mask::plain(shuffle::lower(cx, first, second, &places)))
        }
        _ => None,
    }
}

/// The type for a mask that must be chosen before the mask is made, as for a phi: that of a
/// comparison near behind it, or else the one that fills a register.
pub fn likely_type(ir: Input, bits: Term) -> Type {
    const MOST_LOOKED_AT: usize = 12;
    let mut pending = std::collections::VecDeque::from([bits]);
    for _ in 0..MOST_LOOKED_AT {
        let Some(term) = pending.pop_front() else {
            break;
        };
        match term.inst() {
            _ if ir.packed(term.ty).is_some() => {
                return ir.with_lane_bits(bits.ty, ir.bits(term.ty));
            }
            Some(inst) if term.ty == bits.ty && ir.function.op(inst) != Op::ShuffleVector => {
                let operands = ir.function.operands(inst).iter().take(4);
                pending.extend(operands.map(|&it| ir.term(it)));
            }
            _ => {}
        }
    }
    let register = if ir.target == Target::Avx2 { 256 } else { 128 };
    let lanes = ir.pool.lanes(bits.ty).unwrap_or(1).next_power_of_two();
    ir.with_lane_bits(bits.ty, (register / lanes).clamp(8, 64))
}

/// The mask for any vector of `i1`, with lanes as wide as those of `ty`.
pub fn like(cx: &mut Selector, bits: Term, ty: Type) -> Mask {
    if let Some(mask) = recorded(cx, bits) {
        return mask.resized(cx, ty);
    }
    let ty = cx.ir.with_lane_bits(ty, cx.ir.bits(ty));
    let lane = cx.ir.pool.scalar_type(ty);
    Mask::plain(lanes::each_lane(cx, ty, &[bits], |cx, bit| {
        match cx.ir.as_number(bit[0]) {
            _ if cx.ir.is_undefined(bit[0]) => cx.ir.int(lane, 0),
            Some(number) => cx.ir.int(lane, number.into()),
            None => cast::resize(cx, bit[0], lane, true),
        }
    }))
}

fn logic(cx: &mut Selector, op: BinaryOp, left: Mask, right: Mask) -> Mask {
    let mut with = |mnemonic, first: Mask, second: Mask| {
        Mask::plain(packed::bitwise(cx, mnemonic, first.lanes, second.lanes))
    };
    match (op, left.is_inverted, right.is_inverted) {
        (BinaryOp::Xor, first, second) if first == second => with(Xorps, left, right),
        (BinaryOp::Xor, ..) => with(Xorps, left, right).inverted(),
        (BinaryOp::And, false, false) => with(Andps, left, right),
        (BinaryOp::And, true, false) => with(Andnps, left, right),
        (BinaryOp::And, false, true) => with(Andnps, right, left),
        (BinaryOp::And, true, true) => with(Orps, left, right).inverted(),
        _ => logic(cx, BinaryOp::And, left.inverted(), right.inverted()).inverted(),
    }
}

fn float_mask(
    cx: &mut Selector,
    predicate: FloatPredicate,
    left: Term,
    right: Term,
) -> Option<Mask> {
    let lanes = float::float_mask(cx, predicate, left, right)?;
    let ty = cx.ir.with_lane_bits(lanes.ty, cx.ir.bits(lanes.ty));
    Some(Mask::plain(cx.reinterpret(lanes, ty)))
}

/// x86 has only "equal" and "greater, signed".
fn integer_mask(
    cx: &mut Selector,
    predicate: IntPredicate,
    left: Term,
    right: Term,
) -> Option<Mask> {
    use IntPredicate::*;
    let ty = cx
        .ir
        .with_lane_bits(left.ty, 8 * u32::from(cx.ir.packed(left.ty)?.size));
    let lanes = match predicate {
        Eq => {
            let (left, right) = integer::commuted(cx, left, right);
            packed::on_integers(cx, [Pcmpeqb, Pcmpeqw, Pcmpeqd, Pcmpeqq], left, right)
                .unwrap_or_else(|| equal_by_words(cx, left, right))
        }
        Sgt => packed::on_integers(cx, [Pcmpgtb, Pcmpgtw, Pcmpgtd, Pcmpgtq], left, right)
            .unwrap_or_else(|| greater_by_words(cx, left, right)),
        Slt | Ult => return integer_mask(cx, predicate.swapped(), right, left),
        Ne | Sge | Sle | Uge | Ule => {
            return integer_mask(cx, predicate.inverse(), left, right).map(Mask::inverted);
        }
        Ugt => {
            let [left, right] = [left, right].map(|it| cx.reinterpret(it, ty));
            if let Some(least) = packed::packed_extreme(cx, Ult, left, right) {
                return integer_mask(cx, Ne, least, left);
            }
            let sign = 1i128 << (cx.ir.bits(ty) - 1);
            let [left, right] =
                [left, right].map(|it| integer::binary_with(cx, BinaryOp::Xor, it, sign));
            return integer_mask(cx, Sgt, left, right);
        }
    };
    Some(Mask::plain(cx.reinterpret(lanes, ty)))
}

/// SSE2 compares lanes of 64 bits by their two words.
fn equal_by_words(cx: &mut Selector, left: Term, right: Term) -> Term {
    packed::each_piece(cx, [left, right], |emit, [left, right], size| {
        let words = emit.combine(Pcmpeqd, size, left, [Read(right, size)]);
        let others = emit.compute(Pshufd, size, [Read(words, size), Immediate(0b10_11_00_01)]);
        emit.combine(Pand, size, words, [Read(others, size)])
    })
}

/// Where the high words are equal, the borrow from the low ones decides.
fn greater_by_words(cx: &mut Selector, left: Term, right: Term) -> Term {
    packed::each_piece(cx, [left, right], |emit, [left, right], size| {
        let mut with =
            |mnemonic, first, second| emit.combine(mnemonic, size, first, [Read(second, size)]);
        let (borrow, equal) = (with(Psubq, right, left), with(Pcmpeqd, left, right));
        let (by_low, by_high) = (with(Pand, borrow, equal), with(Pcmpgtd, left, right));
        let high = with(Por, by_low, by_high);
        emit.compute(Pshufd, size, [Read(high, size), Immediate(0b11_11_01_01)])
    })
}

pub fn choose_by_mask(cx: &mut Selector, question: Question, yes: Term, no: Term) -> Option<Term> {
    if !matches!(cx.ir.shape(yes.ty), Shape::Float(_) | Shape::Packed(_)) {
        return None;
    }
    let comparison = match question {
        Question::Holds(bits) => compare::comparison_of(cx.ir, bits),
        _ => question,
    };
    if let Some(extreme) = float::float_extreme(cx, comparison, yes, no) {
        return Some(extreme);
    }
    let is_vector = |term: Term| cx.ir.pool.is_vector(term.ty);
    let mask = match question {
        Question::Holds(bits) if let Some(sum) = sums::conditional(cx, bits, yes, no) => {
            return Some(sum);
        }
        Question::Holds(bits) if is_vector(bits) => like(cx, bits, yes.ty),
        Question::Integers(predicate, left, right) => {
            integer_mask(cx, predicate, left, right)?.resized(cx, yes.ty)
        }
        Question::Floats(predicate, left, right) if is_vector(left) => {
            float_mask(cx, predicate, left, right)?.resized(cx, yes.ty)
        }
        Question::Floats(predicate, left, right) if left.ty == yes.ty => {
            Mask::plain(float::float_mask(cx, predicate, left, right)?)
        }
        _ => return None,
    };
    Some(blend(cx, mask, yes, no))
}

pub fn blend(cx: &mut Selector, mask: Mask, yes: Term, no: Term) -> Term {
    let (yes, no) = if mask.is_inverted {
        (no, yes)
    } else {
        (yes, no)
    };
    // AVX blends bytes only 16 at a time.
    let instruction = match cx.ir.packed(yes.ty).filter(|_| cx.emit.out.uses_vex) {
        Some(lanes) if lanes.size >= 4 => Some(Vblendvps),
        Some(_) if !packed::must_halve(cx.ir, yes.ty) => Some(Vpblendvb),
        _ => None,
    };
    let chosen = match (cx.ir.as_number(yes), cx.ir.as_number(no), instruction) {
        (_, Some(0), _) => packed::bitwise(cx, Andps, mask.lanes, yes),
        (Some(0), ..) => packed::bitwise(cx, Andnps, mask.lanes, no),
        (Some(-1), ..) => packed::bitwise(cx, Orps, mask.lanes, no),
        (.., Some(mnemonic)) => {
            let (mut inputs, mut masks) = (constants::vector_inputs(cx, yes), cx.parts(mask.lanes));
            packed::each_register(cx, no, |cx, part, size| {
                let rest = [inputs.remove(0), Read(masks.remove(0), size)];
                cx.emit.combine(mnemonic, size, part, rest)
            })
        }
        _ => {
            let taken = packed::bitwise(cx, Andps, mask.lanes, yes);
            let left = packed::bitwise(cx, Andnps, mask.lanes, no);
            packed::bitwise(cx, Orps, taken, left)
        }
    };
    cx.reinterpret(chosen, yes.ty)
}

/// An integer with a bit for each lane of a vector of `i1`.
pub fn as_bits(cx: &mut Selector, bits: Term) -> Option<Term> {
    let ty = cx.ir.integer_like(bits.ty);
    let mut mask = recorded(cx, bits).filter(|_| cx.ir.bits(ty) <= 64)?;
    let gathering = [Pmovmskb, NO, Movmskps, Movmskpd];
    let mut mnemonic = packed::available(cx, gathering, mask.lanes.ty).unwrap_or(Pmovmskb);
    if mnemonic == Pmovmskb || cx.sizes(mask.lanes.ty).len() > 1 {
        mask = mask.resized(cx, cx.ir.with_lane_bits(bits.ty, 8));
        mnemonic = Pmovmskb;
    }
    let pieces: Vec<(VReg, Size)> =
        match mnemonic == Pmovmskb && packed::must_halve(cx.ir, mask.lanes.ty) {
            true => lanes::halves_of(cx, mask.lanes)
                .into_iter()
                .map(|it| (it, XMM))
                .collect(),
            false => cx
                .parts(mask.lanes)
                .into_iter()
                .zip(cx.sizes(mask.lanes.ty))
                .collect(),
        };
    let (mut all, mut place) = (None, 0);
    for (piece, size) in pieces {
        let signs = cx.emit.compute(mnemonic, 4, [Read(piece, size)]);
        let placed = integer::shift_by(&mut cx.emit, Shl, signs, place, 8);
        all = Some(all.map_or(placed, |lower| {
            cx.emit.update(Or, 8, placed, [Read(lower, 8)])
        }));
        place += u32::from(size);
    }
    let all = cx.places.made(ty, all);
    Some(Mask { lanes: all, ..mask }.upright(cx))
}

/// `x + zext m` is `x - mask`, since a true lane of a mask is -1.
pub fn counting(cx: &mut Selector, total: Term, addend: Term) -> Option<Term> {
    let (CastOp::ZExt, bits) = cx.ir.extension(addend)? else {
        return None;
    };
    let mask = recorded(cx, bits)?;
    let mask = Mask::plain(mask.upright(cx)).resized(cx, total.ty);
    Some(dispatch::binary(cx, BinaryOp::Sub, total, mask.lanes))
}
