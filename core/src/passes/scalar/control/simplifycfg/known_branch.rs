//! Replaces a branch or switch whose outcome is known by a jump.

use super::Region;
use crate::analysis::implication::implication;
use crate::ir::{Block, Branch, Function, Value};
use crate::trace::{Context, Fact, Rule, facts};
use crate::transform::branch_metadata;
use crate::transform::edges::{jump_instead, terminator};

/// How far up a chain of single predecessors an earlier test is looked for.
const FURTHEST_TEST: usize = 4;

static CONSTANT: Rule = Rule {
    name: "constant-branch",
    facts: "block target condition",
    title: "jump from {block} straight to {target}",
    why: "{block} branches on the constant {condition}, so it always goes to {target}.",
};

static ONE_TARGET: Rule = Rule {
    name: "one-target",
    facts: "block target",
    title: "jump from {block} straight to {target}",
    why: "Every edge out of {block} leads to {target}, so there is nothing to decide.",
};

static IMPLIED: Rule = Rule {
    name: "implied-branch",
    facts: "block target condition earlier held outcome",
    title: "jump from {block} straight to {target}",
    why: "{block} is only reached when {earlier} is {held}, and then {condition} must be {outcome}.",
};

pub fn fold(cx: &mut Context, region: &Region, block: Block) -> bool {
    let last = terminator(cx, block);
    let Some(condition) = cx.tested_value(last) else {
        return false;
    };
    if let Some(target) = cx.target_for(last, condition) {
        return jump(
            cx,
            region,
            &CONSTANT,
            facts![block, target, condition],
            block,
            target,
        );
    }
    if let Some(target) = only_target(cx, block) {
        return jump(
            cx,
            region,
            &ONE_TARGET,
            facts![block, target],
            block,
            target,
        );
    }
    if let Some(branch) = Branch::ending(cx, block)
        && let Some((earlier, held, outcome)) = settled_earlier(cx, block, condition)
    {
        let target = branch.target(outcome);
        let (held, outcome) = (cx.pool().bool(held), cx.pool().bool(outcome));
        let facts = facts![block, target, condition, earlier, held, outcome];
        return jump(cx, region, &IMPLIED, facts, block, target);
    }
    false
}

fn jump(
    cx: &mut Context,
    region: &Region,
    rule: &'static Rule,
    facts: &[Fact],
    from: Block,
    to: Block,
) -> bool {
    let taken = cx.step(rule, facts, |step| {
        jump_instead(step, from, to);
        if region.rank(to) > region.rank(from) {
            branch_metadata::remove_loop(step, from);
        }
    });
    taken.is_some()
}

fn only_target(function: &Function, block: Block) -> Option<Block> {
    let mut targets = function.successors(block);
    let first = targets.next()?;
    targets.all(|target| target == first).then_some(first)
}

/// An earlier condition on the only way here, what it was, and what that makes `condition`.
fn settled_earlier(
    function: &Function,
    start: Block,
    condition: Value,
) -> Option<(Value, bool, bool)> {
    let mut block = start;
    for _ in 0..FURTHEST_TEST {
        let above = function
            .single_predecessor(block)
            .filter(|&above| above != start)?;
        if let Some(branch) = Branch::ending(function, above) {
            let held = branch.if_true == block;
            if let Some(outcome) = implication(function, branch.condition, held, condition) {
                return Some((branch.condition, held, outcome));
            }
        }
        block = above;
    }
    None
}
