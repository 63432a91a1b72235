//! Inlining: replaces a call by a copy of the callee's body.
//!
//! ```text
//! define i32 @twice(i32 %x) {
//!   %y = shl i32 %x, 1
//!   ret i32 %y
//! }
//! ...
//!   %r = call i32 @twice(i32 %a)    =>    %y.i = shl i32 %a, 1
//! ```
//!
//! What inlining costs depends on how much of the copy folds away once its arguments are known.
//! So this does not estimate. It inlines inside a checkpoint, simplifies the copy, counts how much
//! the caller has really grown, and rolls back if that is more than the call is worth.
//!
//! Callees are finished before their callers. A call that arrives with a copy is not tried again,
//! so recursion is never unrolled without end.
//!
//! Works best after `mem2reg`. Erases the local functions that it has made unused.

mod allowance;
mod debug_info;
mod legality;
mod splice;
mod unwinding;

use std::rc::Rc;

use allowance::{Allowance, Site};
use legality::Callee;
use rustc_hash::{FxHashMap, FxHashSet};

use super::globaldce;
use crate::analysis::call_graph::CallGraph;
use crate::ir::*;
use crate::passes::PassOption;
use crate::passes::scalar::control::tidy;
use crate::trace::{Context, Rule, Step, Verdict, facts};

/// By how many instructions an ordinary call may make its caller grow.
pub const THRESHOLD: PassOption = PassOption {
    name: "inline-threshold",
    default: "30",
    is_input_file: false,
};

/// How many instructions may be copied in vain for one callee, with constants in the same places.
const MOST_WASTED: u32 = 200;
/// The last call of a function is nearly free to inline, as its code only moves. But in a long chain
/// of such calls the same code would move again at every link. This is how often it may, on average.
const MOST_MOVES: f64 = 8.0;
/// Inlining moves the rest of the call's block aside, so a block longer than this is cut up first.
const LONGEST_BLOCK: usize = 256;

static INLINE: Rule = Rule {
    name: "inline",
    facts: "call callee size limit kind growth",
    title: "inline {callee}",
    why: "Once simplified, a copy of {callee} (size {size}) in place of {call} changes the caller's instruction count by {growth}. The limit is {limit} for {kind}.",
};

static REFUSED: Rule = Rule {
    name: "cannot-inline",
    facts: "call callee obstacle",
    title: "do not inline {callee}",
    why: "{callee} cannot be inlined here: {obstacle}.",
};

static HOPELESS: Rule = Rule {
    name: "hopeless",
    facts: "call callee size limit",
    title: "do not try inlining {callee}",
    why: "{callee} has {size} instructions, the limit is {limit}, and inlining it has not paid at calls like this one.",
};

static CUT: Rule = Rule {
    name: "cut",
    facts: "block",
    title: "cut the long block {block} into pieces",
    why: "Each attempt moves aside what follows its call, which is quick only in a short block. simplifycfg will join the pieces again.",
};

struct Inliner {
    threshold: i64,
    graph: Rc<CallGraph>,
    callees: FxHashMap<Global, Rc<Callee>>,
    /// How many direct calls each function has now.
    calls_to: FxHashMap<Global, i64>,
    /// By callee, and by which of the arguments were constants.
    wasted: FxHashMap<(Global, Vec<bool>), u32>,
    inlined: FxHashSet<Global>,
    /// For each function, how often its instructions have been copied, added up.
    moves: FxHashMap<Global, f64>,
}

pub fn run(cx: &mut Context) -> Result<(), Complaint> {
    let threshold = THRESHOLD.value(cx.environment());
    let threshold: i32 = threshold.parse().map_err(|_| {
        Complaint::without_place(format!(
            "-inline-threshold takes a number of instructions, not '{threshold}'"
        ))
    })?;
    let mut inliner = Inliner::new(cx.analyses().of_module(cx.module()), threshold.into());
    for caller in inliner.graph.bottom_up() {
        if cx.module().body(caller).is_some() {
            cx.focus_on(caller);
            inliner.inline_into_focus(cx);
        }
    }
    if !inliner.inlined.is_empty() {
        globaldce::erase_dead(cx, |global| inliner.inlined.contains(&global));
    }
    Ok(())
}

/// Inlines one call of the function in focus, whatever that costs. Gives whether it could.
pub fn force(step: &mut Step, call: Inst, callee: Global) -> bool {
    let (callee, cx) = (Callee::new(step.module(), callee), step.context());
    let is_legal = legality::obstacle(&cx, call, &callee).is_none()
        && legality::unsplittable_entry(&cx).is_none();
    if is_legal {
        splice::splice(step, call, &callee);
    }
    is_legal
}

impl Inliner {
    fn new(graph: Rc<CallGraph>, threshold: i64) -> Self {
        let mut calls_to = FxHashMap::default();
        for edge in graph.graph.raw_edges() {
            *calls_to.entry(graph.graph[edge.target()]).or_default() += i64::from(edge.weight);
        }
        Self {
            threshold,
            graph,
            callees: FxHashMap::default(),
            calls_to,
            wasted: FxHashMap::default(),
            inlined: FxHashSet::default(),
            moves: FxHashMap::default(),
        }
    }

    fn inline_into_focus(&mut self, cx: &mut Context) {
        let mut sites = Site::all(cx);
        if let Some(entry) = legality::unsplittable_entry(cx) {
            let stuck: Vec<Site> = sites
                .extract_if(.., |site| cx.block_of(site.call) == entry)
                .collect();
            for Site { call, callee, .. } in stuck {
                cx.missed(
                    &REFUSED,
                    facts![
                        call,
                        callee,
                        "the entry block makes a call that may not leave it"
                    ],
                );
            }
        }
        cut_long_blocks(cx, &sites);
        for site in &sites {
            // Simplifying an earlier copy may have shown that this call never runs.
            if cx.contains(site.call) {
                self.consider(cx, site);
            }
        }
        self.callees.remove(&cx.global());
    }

    fn consider(&mut self, cx: &mut Context, site: &Site) {
        let (call, target) = (site.call, site.callee);
        let summarize = || Rc::new(Callee::new(cx.module(), target));
        let callee = self.callees.entry(target).or_insert_with(summarize).clone();
        if let Some(obstacle) = legality::obstacle(cx, call, &callee) {
            return cx.missed(&REFUSED, facts![call, target, obstacle]);
        }
        let is_last_use = self.calls_to.get(&target) == Some(&1)
            && cx.module().header(target).linkage.is_local()
            && !self.graph.is_address_taken(target);
        let is_recursive = self.graph.is_recursive(cx.global());
        let size = cx.module().function(target).size();
        let moves_each = self
            .moves
            .get(&target)
            .map_or(0.0, |moves| moves / f64::from(size));
        let may_move = is_last_use && moves_each < MOST_MOVES;
        let allowance = Allowance::of(cx, site, &callee, self.threshold, may_move, is_recursive);
        let constants = cx
            .arguments(call)
            .iter()
            .map(|argument| argument.as_const().is_some());
        let wasted = self
            .wasted
            .entry((target, constants.collect()))
            .or_default();
        let facts = facts![call, target, size, allowance.instructions, allowance.kind];
        if i64::from(size) > allowance.instructions && *wasted > MOST_WASTED {
            return cx.missed(&HOPELESS, facts);
        }
        let size_before = cx.size();
        if cx.attempt(&INLINE, facts, |step| {
            try_inlining(step, call, &callee, allowance)
        }) {
            self.inlined.insert(target);
            let growth = f64::from(cx.size().saturating_sub(size_before));
            *self.moves.entry(cx.global()).or_default() += growth * (moves_each + 1.0);
            *self.calls_to.entry(target).or_default() -= 1;
            // The callee's own calls now have twins, unless it is about to be erased.
            for &inner in callee.calls.iter().filter(|_| !is_last_use) {
                *self.calls_to.entry(inner).or_default() += 1;
            }
        } else {
            *wasted += size;
        }
    }
}

fn try_inlining(step: &mut Step, call: Inst, callee: &Callee, allowance: Allowance) -> Verdict {
    let (size_before, start) = (i64::from(step.size()), step.context().now());
    let blocks = splice::splice(step, call, callee);
    tidy::tidy(step, &blocks, start);
    let growth = i64::from(step.size()) - size_before;
    step.note(growth);
    if growth <= allowance.instructions {
        Verdict::Keep
    } else {
        Verdict::Revert
    }
}

fn cut_long_blocks(cx: &mut Context, sites: &[Site]) {
    let calls: FxHashSet<Inst> = sites.iter().map(|site| site.call).collect();
    let mut blocks: Vec<Block> = sites.iter().map(|site| cx.block_of(site.call)).collect();
    blocks.dedup();
    for block in blocks {
        let mut cuts = Vec::new();
        let mut length = 0;
        for inst in cx.insts(block).rev() {
            length += 1;
            if length > LONGEST_BLOCK && calls.contains(&inst) {
                cuts.push(inst);
                length = 0;
            }
        }
        if cuts.len() > 1 {
            cx.step(&CUT, facts![block], |step| {
                for first in cuts {
                    splice::split_before(step, first, step.name(block));
                }
            });
        }
    }
}
