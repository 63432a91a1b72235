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
//! Makes its own preheaders. Needs a trip count that constants decide. Leaves a loop that still
//! holds another.

mod copy;
mod trip_count;

use rustc_hash::FxHashSet;
use trip_count::{CountedExit, Counter};

use super::simplify;
use crate::analysis::frequency::{Frequencies, Heat};
use crate::analysis::loop_hints;
use crate::analysis::loops::{Loop, Loops};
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

static UNCOUNTED: Rule = Rule {
    name: "uncounted",
    facts: "header advice",
    title: "do not unroll the loop at {header}",
    why: "Constants do not decide how often it runs.{advice}",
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
    current: &'a Loop,
    preheader: Block,
    latch: Block,
    exit: CountedExit,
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
    loop {
        let (loops, dominators) = (cx.analysis::<Loops>(), cx.analysis::<Dominators>());
        let is_new = |each: &&Loop| each.height == 0 && tried.insert(each.header);
        let innermost: Vec<&Loop> = loops.all().iter().filter(is_new).collect();
        if innermost.is_empty() {
            break;
        }
        let frequencies = cx.analysis::<Frequencies>();
        for current in innermost {
            if let Some(candidate) = Candidate::examine(cx, current, &dominators, &frequencies) {
                candidate.try_unrolling(cx);
            }
        }
    }
}

impl<'a> Candidate<'a> {
    fn examine(
        cx: &mut Context,
        current: &'a Loop,
        dominators: &Dominators,
        frequencies: &Frequencies,
    ) -> Option<Self> {
        let header = current.header;
        let preheader = super::require_preheader(cx, current)?;
        let latch = current.latch(cx)?;
        if loop_hints::hint(cx, latch, DISABLE).is_some() {
            cx.missed(&DISABLED, facts![header]);
            return None;
        }
        let counter = Counter {
            function: cx.body(),
            current,
            preheader,
            latch,
        };
        let Some(exit) = counter.counted_exit(dominators) else {
            let advice = mem2reg::advice(cx.body(), cx.insts(header).chain(cx.insts(latch)));
            cx.missed(&UNCOUNTED, facts![header, advice]);
            return None;
        };
        let unique = |&block: &Block| cloning::unique_instruction(cx.body(), block);
        if let Some(unique) = current.blocks.iter().find_map(unique) {
            cx.missed(&UNIQUE, facts![header, unique]);
            return None;
        }
        let count = loop_hints::hint(cx, latch, "llvm.loop.unroll.count").flatten();
        Some(Self {
            current,
            preheader,
            latch,
            exit,
            size: current.insts(cx).count() as i64,
            allowance: Allowance::of(cx, latch, frequencies.heat(header)),
            requested_factor: count.and_then(|count| u64::try_from(count).ok()),
        })
    }

    fn try_unrolling(&self, cx: &mut Context) {
        let Allowance { instructions, kind } = self.allowance;
        let (header, tests) = (self.current.header, self.exit.tests);
        let facts = |count: u64| *facts![header, count, self.size, kind, instructions];
        let is_hopeful = self.fits(tests, HOPEFULNESS * instructions.max(ORDINARY_ALLOWANCE))
            && self
                .requested_factor
                .is_none_or(|factor| factor + 1 >= tests);
        if is_hopeful && cx.attempt(&FULLY, &facts(tests), |step| self.unroll(step, tests)) {
            return;
        }
        match self.partial_factor() {
            Some(factor) => {
                cx.attempt(&PARTLY, &facts(factor), |step| self.unroll(step, factor));
            }
            None if is_hopeful => {}
            None => cx.missed(&TOO_LARGE, facts![header, self.size, kind, instructions]),
        }
    }

    /// Whether this many copies, unsimplified, add no more than `room` instructions.
    fn fits(&self, copies: u64, room: i64) -> bool {
        (copies - 1).saturating_mul(self.size as u64) <= room as u64
    }

    /// The largest that fits, and that divides the iterations evenly if any does.
    fn partial_factor(&self) -> Option<u64> {
        let tests = self.exit.tests;
        let iterations = if self.exit.block == self.latch {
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

    fn unroll(&self, step: &mut Step, factor: u64) -> Verdict {
        let (size_before, start) = (i64::from(step.size()), step.context().now());
        let is_full = factor == self.exit.tests;
        let mut unrolled = copy::unroll(step, self.current, self.latch, self.exit, factor);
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
        let saves_enough = 100 * new_size <= (100 - LEAST_SAVING) * self.size * factor as i64;
        let is_wanted = is_full || saves_enough || self.requested_factor.is_some();
        if is_wanted && growth <= self.allowance.instructions {
            Verdict::Keep
        } else {
            Verdict::Revert
        }
    }
}

impl Allowance {
    fn of(cx: &Context, latch: Block, heat: Heat) -> Self {
        let is_asked_for =
            |what: &&str| loop_hints::hint(cx, latch, &format!("{HINTS}{what}")).is_some();
        let has = |key: &&str| {
            cx.pool()
                .has_attr(cx.module().function_attrs(cx.global()), key)
        };
        let (instructions, kind) = match heat {
            _ if ["full", "enable", "count"].iter().any(is_asked_for) => {
                (REQUESTED_ALLOWANCE, "a loop that the source wants unrolled")
            }
            _ if ["optsize", "minsize"].iter().any(has) => {
                (0, "a function that is optimized for size")
            }
            Heat::Cold => (0, "a loop that the profile shows to be cold"),
            Heat::Hot => (HOT_ALLOWANCE, "a loop that the profile shows to be hot"),
            Heat::Ordinary => (ORDINARY_ALLOWANCE, "a loop"),
        };
        Self { instructions, kind }
    }
}
