//! Inductions: their vectors in a round, and their scalar values in any iteration.

use super::Round;
use crate::ir::*;
use crate::passes::scalar::values::instcombine;
use crate::passes::vectorize::loops::plan::Induction;
use crate::trace::Step;
use crate::transform::expand::Expander;

impl Round<'_> {
    /// The lanes of an induction of the type of `like`, in this copy.
    pub(super) fn counter(&mut self, step: &mut Step, induction: &Induction, like: Inst) -> Value {
        let element = step.type_of(like);
        if induction.formula.step.is_zero() {
            let value = self.before.integer(step, &induction.formula.start, element);
            return self.vector(step, value, like);
        }
        let ty = self.vector_type(step, element);
        let known = self
            .counters
            .iter()
            .position(|it| it.0 == *induction && step.type_of(it.1.phi) == ty);
        let place = known.unwrap_or_else(|| self.add_counter(step, induction, like));
        self.advance_counter(step, place, self.copy)
    }

    fn add_counter(&mut self, step: &mut Step, induction: &Induction, like: Inst) -> usize {
        let (pool, element) = (step.pool().clone(), step.type_of(like));
        let at = At::BeforeTerminator(self.rounds.entry);
        let first = in_iteration(step, &mut self.before, at, induction, element, self.done);
        let stride = self.before.integer(step, &induction.formula.step, element);
        let stride = self.before.frozen(step, stride);
        let places: Vec<Const> = (0..self.width)
            .map(|lane| pool.int(element, self.lane(lane) as i128))
            .collect();
        let places = pool.aggregate(self.vector_type(step, element), &places);
        let [firsts, strides] = [first, stride].map(|value| self.vector(step, value, like));
        let offsets = folded(step, at, BinaryOp::Mul, strides, places.into());
        let start = folded(step, at, BinaryOp::Add, offsets, firsts);
        let leap = folded(
            step,
            at,
            BinaryOp::Mul,
            stride,
            pool.int(element, self.width as i128).into(),
        );
        let (relay, leap) = (self.relay(step, like, start), self.vector(step, leap, like));
        self.counters.push((induction.clone(), relay, leap, 0));
        self.counters.len() - 1
    }

    pub(super) fn advance_counter(&mut self, step: &mut Step, place: usize, copy: usize) -> Value {
        let (_, relay, leap, reached) = &mut self.counters[place];
        while *reached < copy {
            let builder = step
                .build(At::End(self.rounds.body))
                .like(relay.phi)
                .named("lanes.next");
            (relay.latest, *reached) = (
                builder.binary(BinaryOp::Add, relay.latest, *leap).into(),
                *reached + 1,
            );
        }
        relay.latest
    }
}

pub(super) fn in_iteration_before(
    step: &mut Step,
    next: Inst,
    induction: &Induction,
    ty: Type,
    iteration: Value,
) -> Value {
    let minus_one = step.pool().int(step.type_of(iteration), -1);
    let last = folded(
        step,
        At::Before(next),
        BinaryOp::Add,
        iteration,
        minus_one.into(),
    );
    in_iteration(
        step,
        &mut Expander::before(next),
        At::Before(next),
        induction,
        ty,
        last,
    )
}

/// The value of an induction of type `ty` in an iteration, which is at least as wide.
fn in_iteration(
    step: &mut Step,
    expander: &mut Expander,
    at: At,
    induction: &Induction,
    ty: Type,
    iteration: Value,
) -> Value {
    let start = expander.value(step, &induction.formula.start, ty, induction.base);
    let counted = if induction.base.is_some() {
        Type::I64
    } else {
        ty
    };
    let stride = expander.integer(step, &induction.formula.step, counted);
    let iteration = match step.type_of(iteration) == counted {
        true => iteration,
        false => {
            let cut = step.build(at).cast(CastOp::Trunc, iteration, counted);
            simplified(step, cut)
        }
    };
    let offset = folded(step, at, BinaryOp::Mul, iteration, stride);
    match induction.base {
        Some(_) => step.build(at).gep(Type::I8, start, &[offset]).into(),
        None => folded(step, at, BinaryOp::Add, offset, start),
    }
}

fn folded(step: &mut Step, at: At, op: BinaryOp, left: Value, right: Value) -> Value {
    let inst = step.build(at).binary(op, left, right);
    simplified(step, inst)
}

/// Takes back an instruction that has just been made, if its result is there already.
fn simplified(step: &mut Step, inst: Inst) -> Value {
    let known = instcombine::simplify(step.body(), inst);
    known.inspect(|_| step.erase(inst)).unwrap_or(inst.into())
}
