//! Loop unrolling: copies a loop's body, so that it branches less often or not at all.
//!
//! ```text
//! for (i = 0; i < 3; i++) a[i] = i;        =>    a[0] = 0; a[1] = 1; a[2] = 2;
//! for (i = 0; i < 800; i++) a[i] = 0;      =>    for (i = 0; i < 800; i += 8) { a[i] = 0; ... a[i + 7] = 0; }
//! ```
//!
//! How much folds away afterwards is hard to predict, so this does not predict. It unrolls inside a
//! checkpoint, simplifies, counts what is really left, and rolls back if that is too much.
//!
//! Makes its own preheaders. Needs a trip count: if constants do not decide it, a [remainder](runtime)
//! loop stays. Leaves a loop that still holds another.

mod copy;
mod runtime;

use copy::FixedExit;
use rustc_hash::FxHashSet;

use super::{Visit, lcssa, simplify};
use crate::analysis::evolution::CountedExit;
use crate::analysis::frequency::{Frequencies, Heat};
use crate::analysis::{effects, loop_hints};
use crate::ir::*;
use crate::passes::scalar::control::tidy;
use crate::passes::scalar::memory::mem2reg;
use crate::trace::{Context, Rule, Step, Verdict, facts};
use crate::transform::branch_metadata;
use crate::transform::cloning;

/// By how many instructions one loop may make its function grow.
const ORDINARY_ALLOWANCE: i64 = 120;
const HOT_ALLOWANCE: i64 = 400;
const REQUESTED_ALLOWANCE: i64 = 8000;
/// A full unrolling is tried if, before simplifying, it comes to no more than this many allowances.
const HOPEFULNESS: i64 = 4;
const LARGEST_FACTOR: u64 = 8;
/// A partial unrolling must save this many of every 100 instructions that the loop executes.
const LEAST_SAVING: i64 = 5;
/// Most loops of unknown length are short, and a longer round would seldom be filled.
const RUNTIME_FACTOR: u32 = 4;

const HINTS: &str = "llvm.loop.unroll.";
const DISABLE: &str = "llvm.loop.unroll.disable";

static FULLY: Rule = Rule {
    name: "unroll-fully",
    facts: "header tests size kind limit new_size",
    title: "unroll the loop at {header} fully",
    why: "The loop makes its test {tests} times. Unrolled and simplified, its {size} instructions become {new_size}, and {kind} may grow by {limit}.",
};

static PARTLY: Rule = Rule {
    name: "unroll-partly",
    facts: "header factor size kind limit new_size",
    title: "unroll the loop at {header} by {factor}",
    why: "{factor} iterations of {size} instructions each become one of {new_size}. That must save a twentieth of the work, and {kind} may grow by {limit}.",
};

static AT_RUN_TIME: Rule = Rule {
    name: "unroll-at-run-time",
    facts: "header factor size kind limit trips new_size growth",
    title: "unroll the loop at {header} by {factor}, with a remainder",
    why: "The loop runs {trips} times. {factor} iterations of {size} instructions each become one of {new_size}, and the function grows by {growth}. That must save a twentieth of the work, and {kind} may grow by {limit}.",
};

static NOT_AT_BOTTOM: Rule = Rule {
    name: "tested-early",
    facts: "header block",
    title: "do not unroll the loop at {header}",
    why: "Constants do not decide how often it runs, and its test is in {block} and not at its bottom. Run loop-rotate first.",
};

static CALLS: Rule = Rule {
    name: "calls",
    facts: "header call",
    title: "do not unroll the loop at {header}",
    why: "Constants do not decide how often it runs, and beside {call} a few tests less would hardly count.",
};

static UNCOUNTED: Rule = Rule {
    name: "uncounted",
    facts: "header advice",
    title: "do not unroll the loop at {header}",
    why: "There is no formula for how often it runs.{advice}",
};

static TOO_LARGE: Rule = Rule {
    name: "large-body",
    facts: "header size kind limit",
    title: "do not unroll the loop at {header}",
    why: "Its body has {size} instructions, and {kind} may grow by only {limit}.",
};

static UNIQUE: Rule = Rule {
    name: "unique-body",
    facts: "header culprit",
    title: "do not unroll the loop at {header}",
    why: "Unrolling would copy {culprit}, which may not be copied.",
};

static DISABLED: Rule = Rule {
    name: "disabled",
    facts: "header",
    title: "do not unroll the loop at {header}",
    why: "Its metadata says not to: the source asked for that, or it has been unrolled already.",
};

struct Candidate<'a> {
    visit: &'a Visit<'a>,
    preheader: Block,
    latch: Block,
    exits: Vec<CountedExit>,
    size: i64,
    allowance: Allowance,
    /// The factor that `#pragma unroll N` asks for.
    requested_factor: Option<u64>,
}

/// How much a loop may grow, and what kind of loop that makes it.
#[derive(Clone, Copy)]
struct Allowance {
    instructions: i64,
    kind: &'static str,
}

pub fn run(cx: &mut Context) {
    simplify::run(cx);
    let mut tried = FxHashSet::default();
    // A loop becomes innermost when those inside it have been unrolled away.
    let mut has_unrolled = true;
    while std::mem::take(&mut has_unrolled) {
        let frequencies = cx.analysis::<Frequencies>();
        super::visit_innermost(cx, |cx, visit| {
            if tried.insert(visit.current.header)
                && let Some(candidate) = Candidate::examine(cx, visit, &frequencies)
            {
                has_unrolled |= match candidate.fixed_exit() {
                    Some(exit) => candidate.try_unrolling(cx, exit),
                    None => candidate.try_at_run_time(cx),
                };
            }
        });
    }
}

impl<'a> Candidate<'a> {
    fn examine(cx: &mut Context, visit: &'a Visit, frequencies: &Frequencies) -> Option<Self> {
        let (current, header) = (visit.current, visit.current.header);
        let preheader = super::require_preheader(cx, current)?;
        let latch = current.latch(cx)?;
        if loop_hints::hint(cx, latch, DISABLE).is_some() {
            cx.missed(&DISABLED, facts![header]);
            return None;
        }
        let exits = visit.evolution(cx.body()).counted_exits(current);
        if exits.is_empty() {
            let advice = mem2reg::advice(cx.body(), cx.insts(header).chain(cx.insts(latch)));
            cx.missed(&UNCOUNTED, facts![header, advice]);
            return None;
        }
        let unique = |&block: &Block| cloning::unique_instruction(cx.body(), block);
        if let Some(unique) = current.blocks.iter().find_map(unique) {
            cx.missed(&UNIQUE, facts![header, unique]);
            return None;
        }
        let count = loop_hints::hint(cx, latch, "llvm.loop.unroll.count").flatten();
        Some(Self {
            visit,
            preheader,
            latch,
            exits,
            size: current.insts(cx).count() as i64,
            allowance: Allowance::of(cx, latch, frequencies.heat(header)),
            requested_factor: count.and_then(|count| u64::try_from(count).ok()),
        })
    }

    /// Of the exits whose counts are constants, the one that ends the loop soonest.
    fn fixed_exit(&self) -> Option<FixedExit> {
        let fixed = |exit: &CountedExit| {
            Some(FixedExit {
                block: exit.block,
                leave: exit.leave,
                tests: u64::try_from(exit.repeats.as_constant()? + 1).ok()?,
            })
        };
        self.exits
            .iter()
            .filter_map(fixed)
            .min_by_key(|exit| exit.tests)
    }

    /// Gives whether the loop is gone.
    fn try_unrolling(&self, cx: &mut Context, exit: FixedExit) -> bool {
        let Allowance { instructions, kind } = self.allowance;
        let (header, tests) = (self.visit.current.header, exit.tests);
        let facts = |count: u64| *facts![header, count, self.size, kind, instructions];
        let is_hopeful = self.fits(tests, HOPEFULNESS * instructions.max(ORDINARY_ALLOWANCE))
            && self
                .requested_factor
                .is_none_or(|factor| factor + 1 >= tests);
        if is_hopeful && cx.attempt(&FULLY, &facts(tests), |step| self.unroll(step, exit, tests)) {
            return true;
        }
        match self.partial_factor(exit) {
            _ if cx.has_parameter("no-partial") => {}
            Some(factor) => {
                cx.attempt(&PARTLY, &facts(factor), |step| {
                    self.unroll(step, exit, factor)
                });
            }
            None if is_hopeful => {}
            None => cx.missed(&TOO_LARGE, facts![header, self.size, kind, instructions]),
        }
        false
    }

    /// Gives false, since a loop remains.
    fn try_at_run_time(&self, cx: &mut Context) -> bool {
        let Allowance { instructions, kind } = self.allowance;
        let (current, header) = (self.visit.current, self.visit.current.header);
        let requested = self
            .requested_factor
            .map(|factor| 1 << factor.clamp(1, 64).ilog2());
        let mut factors = requested.into_iter().chain([RUNTIME_FACTOR, 2]);
        let factor = factors.find(|&factor| self.fits(u64::from(factor) + 1, instructions));
        let is_call = |&inst: &Inst| {
            cx.op(inst).signature().is_some() && effects::known_call(cx.body(), inst).is_none()
        };
        let call = current
            .insts(cx)
            .find(is_call)
            .filter(|_| requested.is_none());
        match (
            self.exits.iter().find(|exit| exit.block == self.latch),
            call,
            factor,
        ) {
            _ if cx.has_parameter("no-runtime") || requested == Some(1) => {}
            (None, ..) => cx.missed(&NOT_AT_BOTTOM, facts![header, self.exits[0].block]),
            (_, Some(call), _) => cx.missed(&CALLS, facts![header, call]),
            (.., None) => cx.missed(&TOO_LARGE, facts![header, self.size, kind, instructions]),
            (Some(exit), None, Some(factor)) => {
                if lcssa::require_own_exits(cx, self.visit) {
                    let trips = self.visit.words(cx.body(), &exit.repeats.offset(1));
                    let facts = facts![header, factor, self.size, kind, instructions, trips];
                    cx.attempt(&AT_RUN_TIME, facts, |step| {
                        self.unroll_at_run_time(step, exit, factor)
                    });
                }
            }
        }
        false
    }

    fn unroll_at_run_time(&self, step: &mut Step, exit: &CountedExit, factor: u32) -> Verdict {
        let (size_before, start) = (i64::from(step.size()), step.context().now());
        let unrolled = runtime::unroll(step, self.visit, self.preheader, exit, factor);
        for latch in [self.latch, unrolled.latch] {
            branch_metadata::replace_hints(step, latch, HINTS, DISABLE);
        }
        tidy::tidy(step, &unrolled.blocks, start);
        let left = unrolled
            .blocks
            .iter()
            .filter(|&&block| step.contains(block));
        let new_size = left.flat_map(|&block| step.insts(block)).count() as i64;
        let growth = i64::from(step.size()) - size_before;
        step.note(new_size);
        step.note(growth);
        self.judge(self.saves_enough(new_size, factor.into()), growth)
    }

    fn saves_enough(&self, new_size: i64, factor: u64) -> bool {
        100 * new_size <= (100 - LEAST_SAVING) * self.size * factor as i64
    }

    fn judge(&self, pays: bool, growth: i64) -> Verdict {
        match (pays || self.requested_factor.is_some()) && growth <= self.allowance.instructions {
            true => Verdict::Keep,
            false => Verdict::Revert,
        }
    }

    /// Whether this many copies, unsimplified, add no more than `room` instructions.
    fn fits(&self, copies: u64, room: i64) -> bool {
        (copies - 1).saturating_mul(self.size as u64) <= room as u64
    }

    /// The largest that fits, and that divides the iterations evenly if any does.
    fn partial_factor(&self, exit: FixedExit) -> Option<u64> {
        let tests = exit.tests;
        let iterations = if exit.block == self.latch {
            tests
        } else {
            tests - 1
        };
        let fits = |&factor: &u64| {
            factor > 1 && factor < tests && self.fits(factor, self.allowance.instructions)
        };
        if self.requested_factor.is_some() {
            return self.requested_factor.filter(fits);
        }
        // Powers of two come first, since they suit the lanes of a vector.
        let powers = (1..=LARGEST_FACTOR.ilog2())
            .rev()
            .map(|exponent| 1 << exponent);
        let mut preferred = powers
            .clone()
            .chain((2..=LARGEST_FACTOR).rev())
            .filter(fits);
        let even = preferred.find(|factor| iterations % factor == 0);
        even.or_else(|| powers.filter(fits).find(|factor| 4 * factor <= iterations))
    }

    fn unroll(&self, step: &mut Step, exit: FixedExit, factor: u64) -> Verdict {
        let (size_before, start) = (i64::from(step.size()), step.context().now());
        let is_full = factor == exit.tests;
        let mut unrolled = copy::unroll(step, self.visit.current, self.latch, exit, factor);
        if is_full {
            branch_metadata::remove_loop(step, unrolled.latch);
        } else {
            branch_metadata::replace_hints(step, unrolled.latch, HINTS, DISABLE);
        }
        unrolled.blocks.insert(0, self.preheader);
        tidy::tidy(step, &unrolled.blocks, start);

        let growth = i64::from(step.size()) - size_before;
        let new_size = (self.size + growth).max(0);
        step.note(new_size);
        self.judge(is_full || self.saves_enough(new_size, factor), growth)
    }
}

impl Allowance {
    fn of(cx: &Context, latch: Block, heat: Heat) -> Self {
        let is_asked_for =
            |what: &&str| loop_hints::hint(cx, latch, &format!("{HINTS}{what}")).is_some();
        let (instructions, kind) = match heat {
            _ if ["full", "enable", "count"].iter().any(is_asked_for) => {
                (REQUESTED_ALLOWANCE, "a loop that the source wants unrolled")
            }
            _ if cx.body().is_optimized_for_size() => (0, "a function that is optimized for size"),
            Heat::Cold => (0, "a loop that the profile shows to be cold"),
            Heat::Hot => (HOT_ALLOWANCE, "a loop that the profile shows to be hot"),
            Heat::Ordinary => (ORDINARY_ALLOWANCE, "a loop"),
        };
        Self { instructions, kind }
    }
}
