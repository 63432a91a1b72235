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

impl Selector<'_> {
    pub(super) fn question(&self, bit: Term) -> Question {
        let Some(inst) = bit.inst() else {
            return Question::Holds(bit);
        };
        let operands = || (self.operand(inst, 0), self.operand(inst, 1));
        match self.function.op(inst) {
            Op::ICmp(predicate) => Question::Integers(predicate, operands().0, operands().1),
            Op::FCmp(predicate) => Question::Floats(predicate, operands().0, operands().1),
            _ => Question::Holds(bit),
        }
    }

    /// Compares with a constant.
    pub(super) fn is(&self, term: Term, predicate: IntPredicate, number: i128) -> Question {
        Question::Integers(predicate, term, self.int(term.ty, number))
    }

    /// Sets the flags so that the condition holds if the answer is yes.
    pub(super) fn flags(&mut self, question: Question) -> Condition {
        match question {
            Question::Holds(bit) => {
                let bit = self.register(bit);
                let mask = if self.bits_in(bit, 1) <= 1 {
                    Read(bit, 1)
                } else {
                    Immediate(1)
                };
                let bit = if mask == Immediate(1) {
                    ReadAnywhere(bit, 1)
                } else {
                    Read(bit, 1)
                };
                self.set_flags(Test, bit, mask);
                Condition::NotEqual
            }
            Question::Integers(predicate, left, right) => {
                self.integer_flags(predicate, left, right)
            }
            Question::Floats(predicate, left, right) => self.float_flags(predicate, left, right),
        }
    }

    fn integer_flags(&mut self, predicate: IntPredicate, left: Term, right: Term) -> Condition {
        let Shape::Integer(bits) = self.shape(left.ty) else {
            return self.wide_flags(predicate, left, right);
        };
        if self.as_number(left).is_some() && self.as_number(right).is_none() {
            return self.integer_flags(predicate.swapped(), right, left);
        }
        let Some(size) = self.exact_size(left.ty) else {
            let size = working_size(bits);
            let [left, right] =
                [left, right].map(|it| self.extended(it, predicate.is_signed(), size));
            self.set_flags(Cmp, Read(left, size), Read(right, size));
            return condition_for(predicate);
        };
        let (number, is_load) = (self.as_number(right), self.foldable_load(left).is_some());
        if number == Some(0)
            && matches!(predicate, IntPredicate::Eq | IntPredicate::Ne)
            && let Some((value, mask)) = self.sole_use_of(BinaryOp::And, left)
        {
            self.test_bits(value, mask, size);
        } else if !is_load && let Some(condition) = against_zero(predicate, number) {
            let value = self.register(left);
            self.set_flags(Test, Read(value, size), Read(value, size));
            return condition;
        } else if is_load || number.is_some() {
            let operands = (
                self.register_or_memory(left, size),
                self.register_or_immediate(right, size),
            );
            self.set_flags(Cmp, operands.0, operands.1);
        } else {
            let operands = (
                Read(self.register(left), size),
                self.register_or_memory(right, size),
            );
            self.set_flags(Cmp, operands.0, operands.1);
        }
        condition_for(predicate)
    }

    fn test_bits(&mut self, value: Term, mask: Term, size: Size) {
        let size = match self.as_unsigned(mask) {
            Some(..=0xff) => 1,
            Some(..=0xffff_ffff) => size.min(4),
            _ => size,
        };
        let operands = (
            self.register_or_memory(value, size),
            self.register_or_immediate(mask, size),
        );
        self.set_flags(Test, operands.0, operands.1);
    }

    /// `ucomisd` answers like an unsigned comparison. For a NaN it says below, equal and parity.
    fn float_flags(&mut self, predicate: FloatPredicate, left: Term, right: Term) -> Condition {
        use FloatPredicate::*;
        let (condition, left, right) = match predicate {
            False | True => {
                return self.flags(Question::Holds(
                    self.int(Type::I1, (predicate == True).into()),
                ));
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
        let mnemonic = if left.ty == Type::FLOAT {
            Ucomiss
        } else {
            Ucomisd
        };
        let operands = (
            Read(self.register(left), XMM),
            self.vector_inputs(right).remove(0),
        );
        self.set_flags(mnemonic, operands.0, operands.1);
        if matches!(predicate, Oeq | Une) {
            let (differs, is_nan) = (
                self.bit_if(Condition::NotEqual),
                self.bit_if(Condition::Parity),
            );
            self.update(Or, 1, differs, [Read(is_nan, 1)]);
        }
        condition
    }

    pub(super) fn bit_if(&mut self, condition: Condition) -> VReg {
        let bit = self.compute(condition.set(), 1, []);
        self.note_bits(bit, 1, 1)
    }

    /// As an `i1`, or a vector of them.
    pub(super) fn answer(&mut self, question: Question) -> Term {
        let terms = question.terms();
        if self.pool.is_vector(terms[0].ty) {
            let ty = self.pool.with_scalar_type(terms[0].ty, Type::I1);
            return self.each_lane(ty, &terms, |this, lanes| this.answer(question.about(lanes)));
        }
        let condition = self.flags(question);
        let bit = self.bit_if(condition);
        self.made(Type::I1, [bit])
    }

    pub(super) fn choose(&mut self, question: Question, yes: Term, no: Term) -> Term {
        let mut terms = question.terms();
        if let Some(chosen) = self.choose_by_mask(question, yes, no) {
            return chosen;
        }
        if self.pool.is_vector(terms[0].ty) {
            let count = terms.len();
            terms.extend([yes, no]);
            return self.each_lane(yes.ty, &terms, |this, lanes| {
                this.choose(question.about(lanes), lanes[count], lanes[count + 1])
            });
        }
        // Nothing that computes may come between a comparison and what reads its flags.
        let (yes_parts, no_parts) = (self.parts(yes), self.parts(no));
        let condition = self.flags(question);
        let parts = match self.shape(yes.ty) {
            Shape::Integer(bits) | Shape::Wide(bits) => {
                self.moved_if(condition, &yes_parts, &no_parts, working_size(bits))
            }
            _ => self.choose_by_branch(condition, yes.ty, [yes_parts, no_parts]),
        };
        self.made(yes.ty, parts)
    }

    pub(super) fn moved_if(
        &mut self,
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
            let result = self.update(
                condition.conditional_move(),
                size,
                kept,
                [ReadAnywhere(moved, size)],
            );
            self.note_bits(
                result,
                self.bits_in(yes, size).max(self.bits_in(no, size)),
                8,
            )
        };
        yes.iter().zip(no).map(choose).collect()
    }

    fn choose_by_branch(&mut self, condition: Condition, ty: Type, sides: [Parts; 2]) -> Parts {
        let heat = self.here().heat;
        let half = Heat {
            frequency: heat.frequency / 2.0,
            ..heat
        };
        let (arms, join) = (
            [self.new_block(half), self.new_block(half)],
            self.new_block(heat),
        );
        self.end_with(Action::Branch(condition), [], &arms);
        for (arm, side) in arms.into_iter().zip(sides) {
            self.start(arm);
            self.jump(join, side.to_vec());
        }
        self.start(join);
        let parts = self.fresh_parts(ty);
        self.here().parameters = parts.to_vec();
        parts
    }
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
