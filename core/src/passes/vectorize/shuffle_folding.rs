//! `shuffle-folding`: fewer shuffles for the same lanes.
//!
//! ```text
//! shuffle (shuffle %v, m), n              =>    shuffle %v, m after n
//! add (shuffle %a, m), (shuffle %b, m)    =>    shuffle (add %a, %b), m
//! ```

use super::lanes::{self, Emitter, Shuffle, Unpack};
use super::region::Region;
use super::sandbox::Sandbox;
use crate::ir::{Function, Inst, Op, Value};
use crate::trace::{Rule, Step, facts};

static COMPOSE: Rule = Rule {
    name: "compose-shuffles",
    facts: "shuffle source",
    title: "fold the shuffles in {shuffle}",
    why: "{shuffle} only moves lanes that have been moved before, so it can take them from {source} directly.",
};

static POSTPONE: Rule = Rule {
    name: "postpone-shuffle",
    facts: "operation",
    title: "shuffle after {operation}, not before it",
    why: "Both operands of {operation} are shuffled in the same way, and it works lane by lane, so one shuffle of its result will do.",
};

pub fn run(step: &mut Step, _: &mut Sandbox, region: &mut Region) {
    // Each fold takes a shuffle out of some chain, so this ends.
    loop {
        let folded = region
            .members()
            .into_iter()
            .filter(|&inst| step.contains(inst) && fold(step, inst))
            .count();
        region.listen(step);
        if folded == 0 {
            return;
        }
    }
}

fn fold(step: &mut Step, inst: Inst) -> bool {
    if let Some(shuffle) = composed(step, inst) {
        step.sub_step(&COMPOSE, facts![inst, shuffle.sources[0]], |step| {
            lanes::replace_by_shuffle(step, inst, &shuffle)
        });
    } else if let Some([left, right]) = shuffled_alike(step, inst) {
        step.sub_step(&POSTPONE, facts![inst], |step| {
            let (op, flags, ty) = (step.op(inst), step.flags(inst), step.type_of(inst));
            let result = Emitter::before(step, inst, inst).emit(
                "vec",
                op,
                flags,
                ty,
                &[left.sources[0], right.sources[0]],
            );
            lanes::replace_by_shuffle(
                step,
                inst,
                &Shuffle {
                    sources: vec![result.into()],
                    ..left
                },
            );
        });
    } else {
        return false;
    }
    true
}

/// One shuffle for `inst` and the shuffles that only it uses, or none if it moves nothing.
fn composed(function: &Function, inst: Inst) -> Option<Shuffle> {
    let mut looks_through = false;
    let mut origin = |outer: Unpack| match Shuffle::origins(function, outer.vector)
        .filter(|_| function.has_one_use(outer.vector))
    {
        Some(mut inner) => {
            looks_through = true;
            inner.swap_remove(outer.lane as usize)
        }
        None => Some(outer),
    };
    let lanes: Vec<Option<Unpack>> = Shuffle::origins(function, inst.into())?
        .into_iter()
        .map(|lane| lane.and_then(&mut origin))
        .collect();
    Shuffle::gathering(function, lanes)
        .filter(|shuffle| looks_through || shuffle.is_identity(function))
}

/// The operands' shuffles, if both are the same rearrangement of one vector each. A division is
/// left alone, since it would then also divide by lanes that were not chosen.
fn shuffled_alike(function: &Function, inst: Inst) -> Option<[Shuffle; 2]> {
    let (Op::Binary(op), &[left, right]) = (function.op(inst), function.operands(inst)) else {
        return None;
    };
    let shuffle_of = |operand: Value| {
        let shuffle = Shuffle::gathering(function, Shuffle::origins(function, operand)?)?;
        let is_plain = matches!(shuffle.sources[..], [source] if function.type_of(source) == function.type_of(inst));
        (is_plain && function.has_one_use(operand)).then_some(shuffle)
    };
    let (left, right) = (shuffle_of(left)?, shuffle_of(right)?);
    (left.mask == right.mask && !op.is_division()).then_some([left, right])
}
