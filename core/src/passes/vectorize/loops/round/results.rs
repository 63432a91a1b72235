//! What the rounds leave for the code after them: last values, and the totals of reductions.

use super::Round;
use super::counters::in_iteration_before;
use crate::ir::*;
use crate::passes::vectorize::combiner::Combiner;
use crate::passes::vectorize::lanes::Emitter;
use crate::passes::vectorize::loops::carried::{Kind, Reduction};
use crate::trace::Step;
use crate::transform::edges;

impl Round<'_> {
    /// What a value of the scalar loop was in the last iteration of the last round.
    pub fn final_value(&mut self, step: &mut Step, value: Value) -> Value {
        let Some(inst) = value
            .as_inst()
            .filter(|_| !self.current.is_invariant(step, value))
        else {
            return value;
        };
        if let Some(&known) = self.finals.get(&value) {
            return known;
        }
        let next = edges::terminator(step, self.rounds.middle);
        let last = if let Some(induction) = self.plan.inductions.get(&inst) {
            in_iteration_before(step, next, induction, step.type_of(inst), self.rounds.end)
        } else if let Some(reduction) = self.plan.reduction_with(inst) {
            self.reduce(step, reduction, next)
        } else {
            Emitter::before(step, next, inst)
                .unpack(self.vectors[&value], self.lane(self.width - 1))
                .into()
        };
        self.finals.insert(value, last);
        last
    }

    fn reduce(&self, step: &mut Step, reduction: &Reduction, next: Inst) -> Value {
        let (combiner, flags) = match reduction.kind {
            Kind::Combined(combiner, flags) => (combiner, flags),
            Kind::LastChosen(..) if step.type_of(reduction.phi) == Type::I1 => {
                (Combiner::Binary(BinaryOp::Or), Flags::empty())
            }
            Kind::LastChosen(..) => (Combiner::UNSIGNED_MAX, Flags::empty()),
        };
        let (start, ty) = (
            self.start_of(step, reduction.phi),
            step.type_of(reduction.phi),
        );
        let mut emitter = Emitter::before(step, next, reduction.result);
        let copies = self.sums[&reduction.phi].iter().map(|relay| relay.latest);
        let vector =
            copies.reduce(|sum, next| combiner.combine(&mut emitter, "copies", flags, [sum, next]));
        let lanes = combiner.reduce(&mut emitter, flags, vector.expect("there is a copy"));
        match &reduction.kind {
            Kind::Combined(Combiner::MinMax(..), _) => lanes,
            Kind::Combined(..) => combiner.combine(&mut emitter, "total", flags, [lanes, start]),
            Kind::LastChosen(_, chosen) => {
                let value = in_iteration_before(step, next, chosen, ty, lanes);
                let zero = step.pool().int(ty, 0);
                let never =
                    step.build(At::Before(next))
                        .named("never")
                        .icmp(IntPredicate::Eq, lanes, zero);
                step.build(At::Before(next))
                    .named("chosen")
                    .select(never, start, value)
                    .into()
            }
        }
    }
}
