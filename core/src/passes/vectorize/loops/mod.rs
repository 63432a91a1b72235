//! The loop vectorizer: do several iterations of a loop at once, one in each lane.
//!
//! ```text
//! for (i = 0; i < n; i++)        =>    for (i = 0; i + 8 <= n; i += 8) y[i:8] += a * x[i:8];
//!   y[i] += a * x[i];                  for (; i < n; i++) y[i] += a * x[i];
//! ```
//!
//! A [`Plan`] says what each instruction becomes, and [`safety`] how many iterations may run side by
//! side. Nothing is predicted beyond that. The real vector loop is built for each width, costed, and
//! rolled back. Then the cheapest is built again, and stays.
//!
//! Makes its own preheaders and exits. Needs an innermost loop that is tested only at its bottom.

mod build;
mod carried;
mod checks;
mod masks;
mod memory;
mod obstacles;
mod plan;
pub mod report;
mod round;
mod safety;
mod transfers;

use std::rc::Rc;

use build::Shape;
use plan::Plan;
use report::{Estimate, LoopReport};

use super::processor;
use crate::analysis::loop_hints;
use crate::ir::*;
use crate::passes::scalar::loops::{self, Visit, lcssa, simplify};
use crate::target::Target;
use crate::trace::{Context, Rule, Step, Verdict, facts};

pub const NAME: &str = "loop-vectorize";

/// Interleaving makes a round of about this cost, so that the loop's own test hardly counts.
const IDEAL_ROUND: u32 = 40;
const MOST_COPIES: u32 = 4;
/// Half of the vector registers may hold sums.
const MOST_ACCUMULATORS: u32 = 8;
/// The widest values may take this many registers each.
const MOST_REGISTERS: u32 = 4;
/// A pragma may ask for no more lanes or copies than this.
const LARGEST_REQUEST: u128 = 64;

static TRY: Rule = Rule {
    name: "try-width",
    facts: "header width target round scalar trips total scalar_total",
    title: "try {width} lanes for the loop at {header}",
    why: "On {target} a round of {width} iterations costs {round}, and one scalar iteration {scalar}. With the work before and after the loop, {trips} iterations cost {total} instead of {scalar_total}. Unless it is forced, it is rolled back to try the next width.",
};

static KEEP: Rule = Rule {
    name: "vectorize-loop",
    facts: "header width copies choice",
    title: "vectorize the loop at {header} with {width} lanes",
    why: "{choice} Each round does the vector code {copies} times.",
};

static DOES_NOT_PAY: Rule = Rule {
    name: "does-not-pay",
    facts: "header target",
    title: "do not vectorize the loop at {header}",
    why: "On {target} no width is cheaper than the scalar loop. Any of the attempts can be forced.",
};

static TOO_SHORT: Rule = Rule {
    name: "too-short",
    facts: "header trips",
    title: "do not vectorize the loop at {header}",
    why: "It runs at most {trips} times, which does not fill a vector.",
};

static TOO_WIDE: Rule = Rule {
    name: "refused-width",
    facts: "header width",
    title: "do not give the loop at {header} {width} lanes",
    why: "The source asks for that width, but it is not a power of two up to 64 that the loop's dependences and length allow.",
};

pub fn run(cx: &mut Context) {
    let Some(target) = processor::target_for(cx) else {
        return;
    };
    simplify::run(cx);
    let aliases = cx.aliases();
    loops::visit_innermost(cx, |cx, visit| {
        if loops::require_preheader(cx, visit.current).is_none()
            || !lcssa::require_own_exits(cx, visit)
        {
            return;
        }
        match Plan::new(&visit.evolution(cx.body()), visit.current, &aliases) {
            Ok(plan) => Vectorizer {
                visit,
                plan,
                target,
            }
            .choose(cx),
            Err(obstacle) => obstacle.report(cx, visit.current.header),
        }
    });
}

struct Vectorizer<'a> {
    visit: &'a Visit<'a>,
    plan: Plan,
    target: Target,
}

impl Vectorizer<'_> {
    fn choose(&self, cx: &mut Context) {
        let header = self.visit.current.header;
        let target = cx.pool().symbol(&self.target.to_string().to_uppercase());
        let requested = self.requested_width(cx);
        let widths = requested.map_or_else(|| self.widths(), |width| vec![width]);
        if widths.is_empty() {
            return cx.missed(&TOO_SHORT, facts![header, self.plan.most_trips]);
        }
        let mut best: Option<(u32, Estimate)> = None;
        for width in widths {
            let is_forced = cx.attempt(&TRY, facts![header, width, target], |step| {
                let estimate = self.build(step, Shape { width, copies: 1 });
                let Estimate {
                    round,
                    scalar,
                    trips,
                    total,
                } = estimate;
                for number in [
                    round.into(),
                    scalar.into(),
                    trips,
                    total,
                    estimate.scalar_total(),
                ] {
                    step.note(number);
                }
                best = best
                    .filter(|(_, best)| best.total <= total)
                    .or(Some((width, estimate)));
                Verdict::Revert
            });
            if is_forced {
                return;
            }
        }
        let Some((width, estimate)) = best else {
            return;
        };
        let choice = match requested {
            Some(_) => "The source asks for this width.",
            None if estimate.total < estimate.scalar_total() => {
                "This width is the cheapest, and cheaper than the scalar loop."
            }
            None if self.hint(cx, "vectorize.enable") == Some(1) => {
                "This width is the cheapest, and the source asks for vectors."
            }
            None => return cx.missed(&DOES_NOT_PAY, facts![header, target]),
        };
        let copies = self.copies(cx, width, estimate.round);
        cx.step(&KEEP, facts![header, width, copies, choice], |step| {
            self.build(step, Shape { width, copies })
        });
    }

    /// The powers of two, up to the one at which the narrowest values fill a register.
    fn widths(&self) -> Vec<u32> {
        let lanes = || {
            self.plan
                .elements
                .iter()
                .map(|&it| self.target.register_bits(it) / it.bits())
        };
        let most = lanes()
            .max()
            .unwrap_or(0)
            .min(MOST_REGISTERS * lanes().min().unwrap_or(0));
        let powers = (1..=most.max(1).ilog2()).map(|exponent| 1 << exponent);
        powers.filter(|&width| self.allows(width)).collect()
    }

    fn allows(&self, width: u32) -> bool {
        width <= self.plan.safety.widest && u64::from(width) <= self.plan.most_trips
    }

    fn hint(&self, function: &Function, name: &str) -> Option<u128> {
        loop_hints::hint(function, self.plan.exit.block, &format!("llvm.loop.{name}"))?
    }

    fn requested_width(&self, cx: &mut Context) -> Option<u32> {
        let width = self.hint(cx, "vectorize.width")?;
        let is_possible =
            width.is_power_of_two() && width <= LARGEST_REQUEST && self.allows(width as u32);
        if !is_possible {
            cx.missed(&TOO_WIDE, facts![self.visit.current.header, width as u64]);
        }
        is_possible.then_some(width as u32)
    }

    /// Copies of the vector code, each with sums of its own, keep more of the processor busy.
    fn copies(&self, function: &Function, width: u32, round: u32) -> u32 {
        if let Some(count) = self.hint(function, "interleave.count") {
            return 1 << count.clamp(1, LARGEST_REQUEST).ilog2();
        }
        let registers =
            |phi| (function.pool().bit_size(function.type_of(phi)) as u32 * width).div_ceil(256);
        let accumulators: u32 = self
            .plan
            .reductions
            .iter()
            .map(|it| registers(it.phi))
            .sum();
        let vectors = u32::try_from(self.plan.most_trips / u64::from(width)).unwrap_or(u32::MAX);
        let limits = [
            MOST_COPIES,
            IDEAL_ROUND / round.max(1),
            MOST_ACCUMULATORS / accumulators.max(1),
            vectors,
        ];
        1 << limits.into_iter().min().unwrap_or(1).max(1).ilog2()
    }

    fn build(&self, step: &mut Step, shape: Shape) -> Estimate {
        let report: LoopReport = build::vectorize(step, self.visit, &self.plan, shape, self.target);
        let estimate = report.estimate;
        processor::add_feature(step, self.target);
        step.attach(Rc::new(report));
        estimate
    }
}
