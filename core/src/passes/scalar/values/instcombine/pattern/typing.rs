//! A rule names no types. Its left side has those of what it matches, and they settle the rest.

use super::{Term, Variable};
use crate::ir::semantics::Format;
use crate::ir::*;

/// With the type of each variable.
pub struct Typing<F>(pub F);

impl<F: Fn(Variable) -> Type> Typing<F> {
    /// The type that a term has wherever it stands.
    pub fn own_type(&self, term: &Term) -> Option<Type> {
        match term {
            Term::Variable(variable) => Some(self.0(*variable)),
            Term::Literal(_) | Term::Question(..) => None,
            Term::Inst(inst) => match inst.op {
                Op::ICmp(_) => Some(Type::I1),
                Op::Cast(_) => inst.type_of.map(&self.0),
                Op::Select => self.common_type(&inst.operands[1..]),
                _ => self.common_type(&inst.operands),
            },
        }
    }

    fn common_type(&self, terms: &[Term]) -> Option<Type> {
        terms.iter().find_map(|term| self.own_type(term))
    }

    /// The type for operands that nothing around them settles: their own, or that of what they ask about.
    pub fn free_type(&self, terms: &[Term]) -> Option<Type> {
        let further_in = || {
            terms
                .iter()
                .find_map(|term| self.free_type(term.operands()))
        };
        self.common_type(terms).or_else(further_in)
    }
}

/// Whether a right side can make the operation with these types.
pub fn is_well_typed(pool: &Pool, op: Op, operand: Type, result: Type) -> bool {
    use {CastOp::*, TypeKind::*};
    match (op, pool.kind(operand), pool.kind(result)) {
        (_, Vector { .. }, _) | (_, _, Vector { .. }) => false,
        (Op::Binary(op), Int(_), _) => !op.is_float(),
        (Op::Binary(op), Float(_), _) => op.is_float(),
        (Op::Cast(Trunc), Int(from), Int(to)) => from > to,
        (Op::Cast(ZExt | SExt), Int(from), Int(to)) => from < to,
        (Op::Cast(SiToFp | UiToFp), Int(_), Float(_)) => true,
        (Op::FNeg, Float(_), _) | (Op::ICmp(_), Int(_) | Pointer(_), _) => true,
        (Op::Select | Op::Freeze, ..) => true,
        _ => false,
    }
}

/// Whether a left side can meet the operation with these types.
pub fn can_give(pool: &Pool, op: Op, operand: Type, result: Type) -> bool {
    use {CastOp::*, Format::*};
    let formats = (Format::of(pool, operand), Format::of(pool, result));
    let (Some(from), Some(to)) = formats else {
        return false;
    };
    match (op, from, to) {
        (Op::Cast(Trunc), Int(_), Int(_)) | (Op::Cast(FpTrunc), Float(_), Float(_)) => {
            from.bits() > to.bits()
        }
        (Op::Cast(ZExt | SExt), Int(_), Int(_)) | (Op::Cast(FpExt), Float(_), Float(_)) => {
            from.bits() < to.bits()
        }
        (Op::Cast(SiToFp | UiToFp), Int(_), Float(_)) | (Op::ICmp(_), Int(_), Int(1)) => true,
        (Op::Binary(op), ..) => from == to && op.is_float() == matches!(from, Float(_)),
        (Op::FNeg, Float(_), _) | (Op::Select | Op::Freeze | Op::Cast(BitCast), ..) => from == to,
        _ => false,
    }
}
