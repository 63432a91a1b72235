//! Builds the vector loop before the scalar one, and adds up what it costs.
//!
//! ```text
//! checks -> vector loop, interleaved -> vector loop -> scalar loop
//! ```
//!
//! Each loop does as many whole rounds as fit into what the one before has left.

use super::plan::Plan;
use super::report::{Estimate, LoopReport, SubSteps, Widened};
use super::round::Round;
use crate::ir::*;
use crate::journal::Position;
use crate::passes::scalar::loops::{Visit, lcssa};
use crate::passes::vectorize::narrowing;
use crate::passes::vectorize::report::{Bill, BillLine};
use crate::target::{self, Target};
use crate::trace::{Rule, Step, facts};
use crate::transform::expand::Expander;
use crate::transform::rounds::Remainder;
use crate::transform::{branch_metadata, sweep};

/// A loop of unknown length is costed as if it ran this often.
const ASSUMED_TRIPS: u64 = 128;
/// A load that overlaps a recent store only in part must wait until that has reached the cache.
const STALL: u32 = 12;
/// After this many rounds a store has got there.
const ROUNDS_IN_FLIGHT: u32 = 8;

static COUNT: Rule = Rule {
    name: "count-trips",
    facts: "header trips",
    title: "count the iterations",
    why: "The loop at {header} runs {trips} times. Vectors do as many whole rounds as fit, and the scalar loop stays for the rest.",
};

static CHECK: Rule = Rule {
    name: "check-overlap",
    facts: "count",
    title: "check the addresses before the loop",
    why: "Only when the loop starts is it known whether its accesses overlap, or an index wraps. So this is tested in {count} places, and if any test fails, the scalar loop does all the work.",
};

static EPILOGUE: Rule = Rule {
    name: "vector-epilogue",
    facts: "width round",
    title: "add a shorter vector loop for the remainder",
    why: "Fewer than {round} iterations are left after the long rounds, and those may still fill vectors of {width} lanes.",
};

#[derive(Clone, Copy)]
pub struct Shape {
    pub width: u32,
    /// How often a round repeats the vector code.
    pub copies: u32,
}

pub fn vectorize(
    step: &mut Step,
    visit: &Visit,
    plan: &Plan,
    shape: Shape,
    target: Target,
) -> LoopReport {
    let (current, start) = (visit.current, step.context().now());
    lcssa::close(step, visit);
    let preheader = current.preheader(step).expect("the loop has a preheader");
    let mut expander = Expander::at_end_of(step, preheader);
    let trips = plan.exit.repeats.offset(1);
    let words = visit.words(step.body(), &trips);
    let counting = step.steps_so_far();
    let count = step.sub_step(&COUNT, facts![current.header, words], |step| {
        expander.integer(step, &trips, Type::I64)
    });
    let checking = step.steps_so_far();
    let failure = check(step, plan, &mut expander, preheader, shape.width);

    let mut remainder = Remainder::new(step, current, &plan.exit, count);
    let (body, rows, built) = add_loop(step, visit, plan, &mut remainder, shape, failure);
    let mut bill = Bill::new(step, target, current.insts(step), step.insts(body));
    let is_stalled = |&&distance: &&u32| {
        distance % shape.width != 0 && distance < ROUNDS_IN_FLIGHT * shape.width
    };
    if let count @ 1.. =
        plan.safety.forwarded.iter().filter(is_stalled).count() as u32 * shape.copies
    {
        bill.vector.push(BillLine {
            item: "wait for a store".to_owned(),
            count,
            cost: count * STALL,
        });
    }
    let known = trips
        .as_constant()
        .and_then(|trips| u64::try_from(trips).ok());
    let round = shape.width * shape.copies;
    let assumed = known
        .unwrap_or(plan.most_trips.min(ASSUMED_TRIPS))
        .min(u32::MAX.into());
    let estimate = estimate(
        &bill,
        cost_outside(step, target, start, body),
        assumed,
        round.into(),
    );

    let has_epilogue = shape.copies > 1
        && known.is_none_or(|trips| trips % u64::from(round) >= shape.width.into());
    let sub_steps = SubSteps {
        count: counting,
        checks: failure.map(|_| checking),
        epilogue: has_epilogue.then(|| step.steps_so_far()),
    };
    if has_epilogue {
        step.sub_step(&EPILOGUE, facts![shape.width, round], |step| {
            add_loop(
                step,
                visit,
                plan,
                &mut remainder,
                Shape { copies: 1, ..shape },
                failure,
            )
        });
    }
    mark_as_vectorized(step, plan.exit.block);
    let evolution = visit.evolution(step.body());
    let checks = plan.safety.checks.iter();
    LoopReport {
        width: shape.width,
        copies: shape.copies,
        is_descending: plan.is_descending(),
        rows,
        bill,
        estimate,
        known_trips: known,
        checks: checks.map(|check| check.describe(&evolution)).collect(),
        sub_steps,
        body,
        built,
        limit: plan.safety.limit,
    }
}

/// Gives whether any check fails, if there are any.
fn check(
    step: &mut Step,
    plan: &Plan,
    expander: &mut Expander,
    preheader: Block,
    width: u32,
) -> Option<Value> {
    let (checks, at) = (&plan.safety.checks, At::BeforeTerminator(preheader));
    checks.first()?;
    step.sub_step(&CHECK, facts![checks.len()], |step| {
        let mut any = None;
        for check in checks {
            let mut fails = check.emit(step, expander, at, &plan.exit.repeats, width);
            // The address of an access that never runs may be poison.
            if !plan.conditional.is_empty() {
                fails = expander.frozen(step, fails);
            }
            any = Some(match any {
                Some(earlier) => step
                    .build(at)
                    .named("unsafe")
                    .binary(BinaryOp::Or, earlier, fails)
                    .into(),
                None => fails,
            });
        }
        any
    })
}

/// Gives its one block, what became of each instruction, and when that was done.
fn add_loop(
    step: &mut Step,
    visit: &Visit,
    plan: &Plan,
    remainder: &mut Remainder,
    shape: Shape,
    unless: Option<Value>,
) -> (Block, Vec<Widened>, Position) {
    let rounds = remainder.open_rounds(step, "vector", shape.width * shape.copies, unless);
    let mut round = Round::new(
        step,
        plan,
        visit.current,
        &rounds,
        remainder.done,
        shape.width,
    );
    let rows = round.fill(step, shape.copies);
    let built = step.context().now();
    remainder.close_rounds(step, &rounds, rounds.body, |step, value| {
        round.final_value(step, value)
    });
    mark_as_vectorized(step, rounds.body);
    let made: Vec<Inst> = step.insts(rounds.body).collect();
    narrowing::narrow_all(step, &made);
    // A select has no need of a negated mask, which would then count in the bill.
    let made: Vec<Value> = step.insts(rounds.body).map(Value::Inst).collect();
    sweep::erase_if_dead(step, &made);
    (rounds.body, rows, built)
}

/// Neither this pass nor LLVM's then takes the loop again, and it is short or unrolled enough.
fn mark_as_vectorized(step: &mut Step, latch: Block) {
    branch_metadata::replace_hints(step, latch, "llvm.loop.unroll.", "llvm.loop.unroll.disable");
    branch_metadata::add_hint(step, latch, "llvm.loop.isvectorized", 1);
}

/// The cost of the new code that runs only once.
fn cost_outside(step: &mut Step, target: Target, since: Position, body: Block) -> u32 {
    let cx = step.context();
    let made = cx
        .changes_since(since)
        .filter_map(|(change, _)| match *change {
            Change::Body(_, BodyChange::Attach { inst, .. }) => Some(inst),
            _ => None,
        });
    let outside = made.filter(|&inst| cx.contains(inst) && cx.block_of(inst) != body);
    outside
        .map(|inst| target::cost(target, cx.module(), &cx, inst))
        .sum()
}

fn estimate(bill: &Bill, once: u32, trips: u64, iterations_in_round: u64) -> Estimate {
    let (scalar, round) = bill.totals();
    let (rounds, left) = (trips / iterations_in_round, trips % iterations_in_round);
    Estimate {
        round,
        scalar,
        trips,
        total: u64::from(once) + rounds * u64::from(round) + left * u64::from(scalar),
    }
}
