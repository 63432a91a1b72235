//! Values and memory as terms, and what each operation computes on them.

pub mod floats;
mod integers;
mod intrinsics;
mod lane;
pub mod memory;
pub mod objects;
pub mod shape;
#[cfg(test)]
mod tests;

use passwalk_logic::{Term, Terms};

use self::integers::compare;
pub use self::integers::overflows;
pub use self::lane::{Lane, Lanes, Sort, refines};
use crate::ir::semantics::{Computation, Format, Operation};

pub struct Computed {
    pub lane: Lane,
    /// When the operation has undefined behaviour.
    pub trap: Term,
}

/// The bits of a result, and when the operation itself makes them poison.
type Bits = (Term, Term);

/// One lane of one operation on numbers: [`Computation::apply`] for all inputs at once. `None` for
/// what has no encoding, and for `freeze`, which needs a choice.
pub fn compute(t: &Terms, computation: &Computation, operands: &[Lane]) -> Option<Computed> {
    let bits = Vec::from_iter(operands.iter().map(|it| it.bits));
    let formats = computation.operands.iter().chain([&computation.result]);
    let has_floats = formats.into_iter().any(|it| matches!(it, Format::Float(_)));
    let (flags, mut trap) = (computation.flags, Term::FALSE);
    let (result, spoilt) = match (computation.operation, operands) {
        (Operation::Freeze, _) => return None,
        (Operation::Select, &[condition, if_true, if_false]) => {
            let chosen = Lane::choose(t, condition.bits, if_true, if_false);
            let lane = floats::under_flags(t, flags, chosen)?.spoilt_if(t, condition.poison);
            return Some(Computed { lane, trap });
        }
        _ if has_floats => floats::compute(t, computation, &bits)?,
        (Operation::Binary(op), &[x, y]) => {
            trap = integers::trap(t, op, x, y);
            integers::binary(t, op, flags, x.bits, y.bits)?
        }
        (Operation::ICmp(predicate), &[x, y]) => compare(t, predicate, flags, x.bits, y.bits),
        (Operation::Cast(op), &[x]) => {
            integers::resize(t, op, flags, x.bits, computation.result.bits())
        }
        (Operation::Intrinsic(intrinsic), _) => {
            intrinsics::compute(t, intrinsic, &bits, computation.result.bits())?
        }
        _ => return None,
    };
    let poison = t.any(operands.iter().map(|it| it.poison).chain([spoilt]));
    let lane = Lane::new(result, Sort::of(computation.result)).spoilt_if(t, poison);
    Some(Computed { lane, trap })
}
