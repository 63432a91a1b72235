//! What is computed from a phi in a loop, and whether that only gathers terms, as a sum does.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::combiner::{Combiner, terms_of};
use crate::ir::semantics::Intrinsic;
use crate::ir::*;

/// A phi, and then all that is computed from it.
pub type Members = IndexSet<Inst, FxBuildHasher>;

/// Follows uses for as long as `is_within` holds of the users.
pub fn computed_from(function: &Function, phi: Inst, is_within: impl Fn(Inst) -> bool) -> Members {
    let (mut members, mut done) = (Members::from_iter([phi]), 0);
    while let Some(&member) = members.get_index(done) {
        members.extend(function.users(member).filter(|&user| is_within(user)));
        done += 1;
    }
    members
}

pub struct Links<'a> {
    pub function: Body<'a>,
    pub chain: &'a Members,
}

impl Links<'_> {
    pub fn has(&self, value: Value) -> bool {
        value
            .as_inst()
            .is_some_and(|inst| self.chain.contains(&inst))
    }

    /// The values that a phi or a select chooses between, if the choice does not depend on the chain.
    pub fn choices(&self, inst: Inst) -> Option<Vec<Value>> {
        match (self.function.op(inst), self.function.operands(inst)) {
            (Op::Select, &[condition, first, second]) if !self.has(condition) => {
                Some(vec![first, second])
            }
            _ => Some(Phi::of(&self.function, inst)?.values().collect()),
        }
    }

    fn is_multiply_add(&self, inst: Inst) -> bool {
        let callee = self.function.callee(inst);
        callee.and_then(|it| Intrinsic::of(self.function.module, it)) == Some(Intrinsic::FMulAdd)
    }

    pub fn is_ordered_arithmetic(&self, inst: Inst) -> bool {
        use BinaryOp::*;
        (matches!(self.function.op(inst), Op::Binary(FAdd | FSub | FMul))
            || self.is_multiply_add(inst))
            && !self.function.flags(inst).contains(Flags::REASSOC)
    }

    /// How the instruction combines one value of the chain with others.
    pub fn combiner(&self, inst: Inst) -> Option<Combiner> {
        let terms: Vec<bool> = terms_of(&self.function, inst)
            .iter()
            .map(|&it| self.has(it))
            .collect();
        match (self.function.op(inst), &terms[..]) {
            (Op::Binary(BinaryOp::Sub), [true, false]) => Some(Combiner::Binary(BinaryOp::Add)),
            (Op::Binary(BinaryOp::FSub), [true, false]) => Some(Combiner::Binary(BinaryOp::FAdd)),
            (_, [false, false, true]) if self.is_multiply_add(inst) => {
                Some(Combiner::Binary(BinaryOp::FAdd))
            }
            (_, [true, false] | [false, true]) => Combiner::of(self.function, inst),
            _ => None,
        }
    }
}
