//! Comparisons, and choosing by them.
//!
//! The flags never outlive the IR instruction that needs them. A branch or a `select` compares
//! again, right where it stands, and the comparison's own 0 or 1 is usually left unused.

use super::integer::working_size;
use super::*;

#[derive(Clone, Copy)]
pub enum Question {
    /// Whether an `i1` is true.
    Holds(Term),
    Integers(IntPredicate, Term, Term),
    Floats(FloatPredicate, Term, Term),
}

impl Question {
    fn terms(self) -> SmallVec<[Term; 4]> {
        match self {
            Self::Holds(bit) => smallvec![bit],
            Self::Integers(_, left, right) | Self::Floats(_, left, right) => smallvec![left, right],
        }
    }

    /// The same question about the first of these.
    fn about(self, terms: &[Term]) -> Self {
        match self {
            Self::Holds(_) => Self::Holds(terms[0]),
            Self::Integers(predicate, ..) => Self::Integers(predicate, terms[0], terms[1]),
            Self::Floats(predicate, ..) => Self::Floats(predicate, terms[0], terms[1]),
        }
    }
}

pub fn condition_for(predicate: IntPredicate) -> Condition {
    match predicate {
        IntPredicate::Eq => Condition::Equal,
        IntPredicate::Ne => Condition::NotEqual,
        IntPredicate::Ugt => Condition::Above,
        IntPredicate::Uge => Condition::AboveOrEqual,
        IntPredicate::Ult => Condition::Below,
        IntPredicate::Ule => Condition::BelowOrEqual,
        IntPredicate::Sgt => Condition::Greater,
        IntPredicate::Sge => Condition::GreaterOrEqual,
        IntPredicate::Slt => Condition::Less,
        IntPredicate::Sle => Condition::LessOrEqual,
    }
}

/// A vector is not compared again, since its mask can stay in a register.
pub fn question_of(ir: Input, bit: Term) -> Question {
    match ir.pool.is_vector(bit.ty) {
        true => Question::Holds(bit),
        false => comparison_of(ir, bit),
    }
}

/// A `long double` is not compared again, since x87 code stays even if nothing needs it.
pub fn comparison_of(ir: Input, bit: Term) -> Question {
    let Some(inst) = bit.inst() else {
        return Question::Holds(bit);
    };
    let operands = || (ir.operand(inst, 0), ir.operand(inst, 1));
    match ir.function.op(inst) {
        Op::ICmp(predicate) => Question::Integers(predicate, operands().0, operands().1),
        Op::FCmp(predicate) if !ir.is_long_double(operands().0.ty) => {
            Question::Floats(predicate, operands().0, operands().1)
        }
        _ => Question::Holds(bit),
    }
}

/// Compares with a constant.
pub fn is(ir: Input, term: Term, predicate: IntPredicate, number: i128) -> Question {
    Question::Integers(predicate, term, ir.int(term.ty, number))
}

/// Sets the flags so that the condition holds if the answer is yes.
pub fn set_flags_for(cx: &mut Selector, question: Question) -> Condition {
    match question {
        Question::Holds(bit) => {
            let bit = cx.register(bit);
            let mask = if cx.emit.bits_in(bit, 1) <= 1 {
                Read(bit, 1)
            } else {
                Immediate(1)
            };
            let bit = if mask == Immediate(1) {
                ReadAnywhere(bit, 1)
            } else {
                Read(bit, 1)
            };
            cx.emit.set_flags(Test, bit, mask);
            Condition::NotEqual
        }
        Question::Integers(predicate, left, right) => integer_flags(cx, predicate, left, right),
        Question::Floats(predicate, left, right) => float_flags(cx, predicate, left, right),
    }
}

fn integer_flags(cx: &mut Selector, predicate: IntPredicate, left: Term, right: Term) -> Condition {
    let Shape::Integer(bits) = cx.ir.shape(left.ty) else {
        return wide::wide_flags(cx, predicate, left, right);
    };
    if cx.ir.as_number(left).is_some() && cx.ir.as_number(right).is_none() {
        return integer_flags(cx, predicate.swapped(), right, left);
    }
    let Some(size) = cx.ir.exact_size(left.ty) else {
        let size = working_size(bits);
        let [left, right] =
            [left, right].map(|it| extend::extended(cx, it, predicate.is_signed(), size));
        cx.emit.set_flags(Cmp, Read(left, size), Read(right, size));
        return condition_for(predicate);
    };
    let (number, is_load) = (
        cx.ir.as_number(right),
        cx.emit.foldable_load(left).is_some(),
    );
    if number == Some(0)
        && matches!(predicate, IntPredicate::Eq | IntPredicate::Ne)
        && let Some((value, mask)) = cx.sole_use_of(BinaryOp::And, left)
    {
        test_bits(cx, value, mask, size);
    } else if !is_load && let Some(condition) = against_zero(predicate, number) {
        let value = cx.register(left);
        cx.emit
            .set_flags(Test, Read(value, size), Read(value, size));
        return condition;
    } else if is_load || number.is_some() {
        let operands = (
            integer::register_or_memory(cx, left, size),
            integer::register_or_immediate(cx, right, size),
        );
        cx.emit.set_flags(Cmp, operands.0, operands.1);
    } else {
        let operands = (
            Read(cx.register(left), size),
            integer::register_or_memory(cx, right, size),
        );
        cx.emit.set_flags(Cmp, operands.0, operands.1);
    }
    condition_for(predicate)
}

fn test_bits(cx: &mut Selector, value: Term, mask: Term, size: Size) {
    let size = match cx.ir.as_unsigned(mask) {
        Some(..=0xff) => 1,
        Some(..=0xffff_ffff) => size.min(4),
        _ => size,
    };
    let operands = (
        integer::register_or_memory(cx, value, size),
        integer::register_or_immediate(cx, mask, size),
    );
    cx.emit.set_flags(Test, operands.0, operands.1);
}

/// `ucomisd` answers like an unsigned comparison. For a NaN it says below, equal and parity.
fn float_flags(cx: &mut Selector, predicate: FloatPredicate, left: Term, right: Term) -> Condition {
    use FloatPredicate::*;
    let (condition, left, right) = match predicate {
        False | True => {
            return set_flags_for(
                cx,
                Question::Holds(cx.ir.int(Type::I1, (predicate == True).into())),
            );
        }
        Ogt => (Condition::Above, left, right),
        Oge => (Condition::AboveOrEqual, left, right),
        Olt => (Condition::Above, right, left),
        Ole => (Condition::AboveOrEqual, right, left),
        Ult => (Condition::Below, left, right),
        Ule => (Condition::BelowOrEqual, left, right),
        Ugt => (Condition::Below, right, left),
        Uge => (Condition::BelowOrEqual, right, left),
        Ueq | Oeq => (Condition::Equal, left, right),
        One | Une => (Condition::NotEqual, left, right),
        Ord => (Condition::NoParity, left, right),
        Uno => (Condition::Parity, left, right),
    };
    compare_floats(cx, left, right);
    if matches!(predicate, Oeq | Une) {
        let (differs, is_nan) = (
            bit_if(&mut cx.emit, Condition::NotEqual),
            bit_if(&mut cx.emit, Condition::Parity),
        );
        cx.emit.update(Or, 1, differs, [Read(is_nan, 1)]);
    }
    condition
}

fn compare_floats(cx: &mut Selector, left: Term, right: Term) {
    let mnemonic = match left.ty {
        Type::FLOAT => Ucomiss,
        Type::DOUBLE => Ucomisd,
        _ => return long_double::compare(cx, left, right),
    };
    let operands = (
        Read(cx.register(left), XMM),
        constants::vector_inputs(cx, right).remove(0),
    );
    cx.emit.set_flags(mnemonic, operands.0, operands.1);
}

pub fn bit_if(emit: &mut Emitter, condition: Condition) -> VReg {
    let bit = emit.compute(condition.set(), 1, []);
    emit.note_bits(bit, 1, 1)
}

/// As an `i1`, or a vector of them.
pub fn answer(cx: &mut Selector, question: Question) -> Term {
    let terms = question.terms();
    if cx.ir.pool.is_vector(terms[0].ty) {
        let ty = cx.ir.pool.with_scalar_type(terms[0].ty, Type::I1);
        return lanes::each_lane(cx, ty, &terms, |cx, lanes| {
            answer(cx, question.about(lanes))
        });
    }
    let condition = set_flags_for(cx, question);
    let bit = bit_if(&mut cx.emit, condition);
    cx.places.made(Type::I1, [bit])
}

pub fn choose(cx: &mut Selector, question: Question, yes: Term, no: Term) -> Term {
    let mut terms = question.terms();
    if let Some(chosen) = masks::choose_by_mask(cx, question, yes, no) {
        return chosen;
    }
    if cx.ir.pool.is_vector(terms[0].ty) {
        let count = terms.len();
        terms.extend([yes, no]);
        return lanes::each_lane(cx, yes.ty, &terms, |cx, lanes| {
            choose(cx, question.about(lanes), lanes[count], lanes[count + 1])
        });
    }
    // Nothing that computes may come between a comparison and what reads its flags.
    let (yes_parts, no_parts) = (cx.parts(yes), cx.parts(no));
    let condition = set_flags_for(cx, question);
    let parts = match cx.ir.shape(yes.ty) {
        Shape::Integer(bits) | Shape::Wide(bits) => moved_if(
            &mut cx.emit,
            condition,
            &yes_parts,
            &no_parts,
            working_size(bits),
        ),
        _ => choose_by_branch(cx, condition, yes.ty, [yes_parts, no_parts]),
    };
    cx.places.made(yes.ty, parts)
}

pub fn moved_if(
    emit: &mut Emitter,
    condition: Condition,
    yes: &[VReg],
    no: &[VReg],
    size: Size,
) -> Parts {
    let choose = |(&yes, &no)| {
        // Overwrite the one that was made last, as it is the likelier to be needed no more.
        let (condition, kept, moved) = match VReg::vreg(yes) > VReg::vreg(no) {
            true => (condition.inverse(), yes, no),
            false => (condition, no, yes),
        };
        let result = emit.update(
            condition.conditional_move(),
            size,
            kept,
            [ReadAnywhere(moved, size)],
        );
        emit.note_bits(
            result,
            emit.bits_in(yes, size).max(emit.bits_in(no, size)),
            8,
        )
    };
    yes.iter().zip(no).map(choose).collect()
}

fn choose_by_branch(cx: &mut Selector, condition: Condition, ty: Type, sides: [Parts; 2]) -> Parts {
    let heat = cx.emit.here().heat;
    let half = Heat {
        frequency: heat.frequency / 2.0,
        ..heat
    };
    let (arms, join) = (
        [cx.emit.new_block(half), cx.emit.new_block(half)],
        cx.emit.new_block(heat),
    );
    cx.emit.end_with(Action::Branch(condition), [], &arms);
    for (arm, side) in arms.into_iter().zip(sides) {
        cx.emit.start(arm);
        cx.emit.jump(join, side.to_vec());
    }
    cx.emit.start(join);
    let parts = cx.fresh_parts(ty);
    cx.emit.here().parameters = parts.to_vec();
    parts
}

/// The condition after `test x, x`, if that answers the question.
fn against_zero(predicate: IntPredicate, number: Option<i64>) -> Option<Condition> {
    match (predicate, number?) {
        (IntPredicate::Slt, 0) => Some(Condition::Sign),
        (IntPredicate::Sgt, -1) => Some(Condition::NoSign),
        (IntPredicate::Slt, 1) => Some(Condition::LessOrEqual),
        (_, 0) => Some(condition_for(predicate)),
        _ => None,
    }
}
