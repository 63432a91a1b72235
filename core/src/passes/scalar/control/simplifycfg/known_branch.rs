//! Replaces a branch or switch whose outcome is known by a jump.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::Region;
use crate::ir::{Block, Branch, Function, IntPredicate, Op, Value, low_mask};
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

/// What `asked` must be, given that `known` is `held`.
fn implication(function: &Function, known: Value, held: bool, asked: Value) -> Option<bool> {
    if known == asked {
        return Some(held);
    }
    let comparison = |value: Value| match function.op(value.as_inst()?) {
        Op::ICmp(predicate) => Some((predicate, function.operands(value.as_inst()?))),
        _ => None,
    };
    let ((fact, known), (question, asked)) = (comparison(known)?, comparison(asked)?);
    let fact = if held { fact } else { fact.inverse() };
    let forces = |conclusion: IntPredicate| match (known, asked) {
        _ if known == asked => includes_orders(conclusion, fact),
        (&[value, bound], &[same, other_bound]) if value == same => {
            let narrow = Interval::satisfying(function, fact, bound);
            let wide = Interval::satisfying(function, conclusion, other_bound);
            narrow
                .zip(wide)
                .is_some_and(|(narrow, wide)| wide.includes(narrow))
        }
        _ => false,
    };
    if forces(question) {
        Some(true)
    } else {
        forces(question.inverse()).then_some(false)
    }
}

/// For the same two operands: whether `wide` holds whenever `narrow` does.
fn includes_orders(wide: IntPredicate, narrow: IntPredicate) -> bool {
    let is_equality = |predicate| matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    let is_comparable =
        is_equality(wide) || is_equality(narrow) || wide.is_signed() == narrow.is_signed();
    is_comparable
        && orders(narrow)
            .iter()
            .all(|order| orders(wide).contains(order))
}

fn orders(predicate: IntPredicate) -> &'static [Ordering] {
    use IntPredicate::*;
    match predicate {
        Eq => &[Equal],
        Ne => &[Less, Greater],
        Ult | Slt => &[Less],
        Ule | Sle => &[Less, Equal],
        Ugt | Sgt => &[Greater],
        Uge | Sge => &[Greater, Equal],
    }
}

/// `count` numbers from `first` upward, wrapping around at `modulus`.
#[derive(Clone, Copy)]
struct Interval {
    first: u128,
    count: u128,
    modulus: u128,
}

impl Interval {
    /// The numbers that stand in this relation to a constant of at most 64 bits.
    fn satisfying(function: &Function, predicate: IntPredicate, bound: Value) -> Option<Self> {
        use IntPredicate::*;
        let pool = function.pool();
        let bits = pool
            .int_bits(function.type_of(bound))
            .filter(|&bits| bits <= 64)?;
        let (bound, modulus) = (pool.as_int(bound)?, low_mask(bits) + 1);
        let least = if predicate.is_signed() {
            modulus / 2
        } else {
            0
        };
        let below = (bound + modulus - least) % modulus;
        let (first, count) = match predicate {
            Eq => (bound, 1),
            Ne => (bound + 1, modulus - 1),
            Ult | Slt => (least, below),
            Ule | Sle => (least, below + 1),
            Ugt | Sgt => (bound + 1, modulus - below - 1),
            Uge | Sge => (bound, modulus - below),
        };
        Some(Self {
            first: first % modulus,
            count,
            modulus,
        })
    }

    fn includes(self, inner: Self) -> bool {
        let distance = (inner.first + self.modulus - self.first) % self.modulus;
        distance + inner.count <= self.count
    }
}
