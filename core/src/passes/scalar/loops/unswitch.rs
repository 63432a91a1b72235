//! Loop unswitching: test once, before the loop, what every iteration would test again.
//!
//! ```text
//! for (...) { if (c) a(); else b(); }      =>    if (c) for (...) a(); else for (...) b();
//! ```
//!
//! It copies the loop, tells each copy what the condition is, simplifies both, and rolls back if
//! too much is left. A test that leaves the loop is *trivial*: one of its copies is no loop at all.
//! With `<no-nontrivial>` only those are taken.
//!
//! Makes its own preheaders and exits.

use super::{Visit, lcssa, simplify};
use crate::analysis::loops::Loop;
use crate::ir::*;
use crate::passes::scalar::control::tidy;
use crate::trace::{Context, Rule, Step, Verdict, facts};
use crate::transform::expand::Expander;
use crate::transform::{cloning, edges, loop_copies};

/// By how many instructions one step may make its function grow.
const ALLOWANCE: i64 = 80;
const TRIVIAL_ALLOWANCE: i64 = 8;
/// A larger loop is not copied, even to try.
const LARGEST_LOOP: usize = 300;
/// Each round may double the number of loops.
const ROUNDS: usize = 2;

static UNSWITCH: Rule = Rule {
    name: "unswitch",
    facts: "condition header limit growth",
    title: "test {condition} before the loop at {header}",
    why: "{condition} does not change in the loop, so each of its values can have a loop of its own with no test. That adds {growth} instructions, and the limit is {limit}.",
};

static COPY: Rule = Rule {
    name: "copy-loop",
    facts: "header condition",
    title: "copy the loop at {header}",
    why: "The original runs if {condition} is true, and the copy if it is false.",
};

static TOO_LARGE: Rule = Rule {
    name: "large-loop",
    facts: "condition header limit",
    title: "leave the test of {condition} in the loop at {header}",
    why: "{condition} does not change in the loop, but a loop of more than {limit} instructions is not copied.",
};

static UNIQUE: Rule = Rule {
    name: "unique-loop",
    facts: "condition header culprit",
    title: "leave the test of {condition} in the loop at {header}",
    why: "{condition} does not change in the loop, but unswitching would copy {culprit}, which may not be copied.",
};

pub fn run(cx: &mut Context) {
    let only_trivial = cx.has_parameter("no-nontrivial") || cx.body().is_optimized_for_size();
    let mut tried = rustc_hash::FxHashSet::default();
    for _ in 0..ROUNDS {
        let mut has_changed = false;
        simplify::run(cx);
        super::visit_each(cx, |cx, visit| {
            let is_new = |test: &Branch| tried.insert((visit.current.header, test.condition));
            let test = invariant_tests(cx, visit.current, only_trivial).find(is_new);
            has_changed |= test.is_some_and(|test| try_unswitching(cx, visit, test, only_trivial));
        });
        if !has_changed {
            break;
        }
    }
}

fn invariant_tests(
    function: &Function,
    current: &Loop,
    only_trivial: bool,
) -> impl Iterator<Item = Branch> {
    let tests = current
        .blocks
        .iter()
        .filter_map(|&block| Branch::ending(function, block));
    tests.filter(move |test| {
        test.condition.as_const().is_none()
            && current.is_invariant(function, test.condition)
            && (!only_trivial || current.is_exiting(function, function.block_of(test.inst)))
    })
}

fn try_unswitching(cx: &mut Context, visit: &Visit, test: Branch, only_trivial: bool) -> bool {
    let (current, condition) = (visit.current, test.condition);
    let header = current.header;
    if current.insts(cx).nth(LARGEST_LOOP).is_some() {
        cx.missed(&TOO_LARGE, facts![condition, header, LARGEST_LOOP]);
        return false;
    }
    let unique = |&block: &Block| cloning::unique_instruction(cx.body(), block);
    if let Some(culprit) = current.blocks.iter().find_map(unique) {
        cx.missed(&UNIQUE, facts![condition, header, culprit]);
        return false;
    }
    simplify::one(cx, current);
    let Some(preheader) = super::require_preheader(cx, current) else {
        return false;
    };
    // Without one back edge, simplifying has added a block that `current` does not know.
    let is_known = |from| from == preheader || current.contains(from);
    if !cx.predecessors(header).all(is_known) || !lcssa::require_own_exits(cx, visit) {
        return false;
    }
    let limit = if only_trivial {
        TRIVIAL_ALLOWANCE
    } else {
        ALLOWANCE
    };
    cx.attempt(&UNSWITCH, facts![condition, header, limit], |step| {
        let (size_before, start) = (i64::from(step.size()), step.context().now());
        lcssa::close(step, visit);
        let blocks = step.sub_step(&COPY, facts![header, condition], |step| {
            split(step, current, preheader, condition)
        });
        tidy::tidy(step, &blocks, start);
        let growth = i64::from(step.size()) - size_before;
        step.note(growth);
        if growth <= limit {
            Verdict::Keep
        } else {
            Verdict::Revert
        }
    })
}

/// Gives the blocks of both loops.
fn split(step: &mut Step, current: &Loop, preheader: Block, condition: Value) -> Vec<Block> {
    let (header, pool) = (current.header, step.pool().clone());
    let copy = loop_copies::duplicate(step, current, ".else");
    for phi in step.phis(header).collect::<Vec<_>>() {
        let twin = copy.get(phi).as_inst().expect("a phi has been copied");
        step.push_pair(twin, edges::input(step, phi, preheader), preheader);
    }
    // The loop may never have come to test it, and a branch on poison is undefined behaviour.
    let chosen = Expander::at_end_of(step, preheader).frozen(step, condition);
    let jump = edges::terminator(step, preheader);
    step.build(At::Before(jump))
        .branch(chosen, header, copy.block(header));
    step.erase(jump);

    let mut blocks = Vec::new();
    for &block in &current.blocks {
        for (block, holds) in [(block, true), (copy.block(block), false)] {
            let slots = step.insts(block).flat_map(|inst| step.operand_slots(inst));
            let is_condition = |&slot: &Use| {
                step.used_value(slot) == condition && step.block_of_use(slot) != preheader
            };
            for slot in slots.copied().filter(is_condition).collect::<Vec<_>>() {
                step.set_use(slot, pool.bool(holds));
            }
            blocks.push(block);
        }
    }
    blocks
}
