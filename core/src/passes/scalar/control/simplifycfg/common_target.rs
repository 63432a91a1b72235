//! Joins two branches in a row that share a target: the shape of `a && b` and `a || b`.
//!
//! ```text
//! first:
//!   br i1 %a, label %second, label %no          first:
//! second:                                 =>      %both = select i1 %a, i1 %b, i1 false
//!   br i1 %b, label %yes, label %no               br i1 %both, label %yes, label %no
//! ```
//!
//! It is a `select` and not an `and`, because `%b` may be poison where `%a` is false.

use super::Region;
use crate::analysis::weights;
use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::branch_metadata;
use crate::transform::edges;
use crate::transform::speculate;

/// The second condition, and one simple operation that feeds it.
const BUDGET: u32 = 2;

static JOIN: Rule = Rule {
    name: "common-target",
    facts: "second first shared condition",
    title: "fold the branch in {second} into {first}",
    why: "{first} and {second} both branch to {shared}, and {condition} is cheap and safe to compute early, so one branch can test both conditions.",
};

struct Pair {
    blocks: [Block; 2],
    first: Branch,
    second: Branch,
    /// The outcome of each condition that leads to the shared target.
    shared_when: [bool; 2],
}

pub fn join_branches(cx: &mut Context, region: &Region, block: Block) -> bool {
    [false, true].into_iter().any(|side| {
        let Some(pair) = Pair::find(cx, region, block, side) else {
            return false;
        };
        let below = pair.blocks[1];
        let mut budget = BUDGET;
        let Ok(body) = speculate::cheap_body(cx.body(), below, &mut budget) else {
            return false;
        };
        let facts = facts![below, block, pair.first.target(side), pair.second.condition];
        cx.step(&JOIN, facts, |step| pair.join(step, &body))
            .is_some()
    })
}

impl Pair {
    fn find(function: &Function, region: &Region, block: Block, side: bool) -> Option<Self> {
        let first = Branch::ending(function, block)?;
        let (shared, below) = (first.target(side), first.target(!side));
        let second = Branch::ending(function, below)?;
        let second_side = [true, false]
            .into_iter()
            .find(|&side| second.target(side) == shared && second.target(!side) != shared)?;
        let fits = region.is_private_to(function, below, block)
            && edges::phis_agree(function, shared, block, below);
        fits.then_some(Self {
            blocks: [block, below],
            first,
            second,
            shared_when: [side, second_side],
        })
    }

    /// The joined branch has the targets of the second.
    fn join(&self, step: &mut Step, body: &[Inst]) {
        let [block, below] = self.blocks;
        let weights = self.joined_weights(step);
        let branch = self.first.inst;
        for &inst in body {
            speculate::hoist(step, inst, At::Before(branch));
        }
        let condition = self.joined_condition(step);
        edges::copy_phi_inputs(step, self.second.target(!self.shared_when[1]), below, block);
        step.set_branch(Branch {
            inst: branch,
            condition: condition.into(),
            ..self.second
        });
        branch_metadata::set_weights(step, branch, weights.as_ref().map(|both| &both[..]));
        branch_metadata::hand_on_loop(step, self.second.inst, branch);
        step.erase_block(below);
    }

    fn joined_condition(&self, step: &mut Step) -> Inst {
        let [mut first_side, second_side] = self.shared_when;
        // With both the same way round, the select reads as a plain "and" or "or".
        if first_side != second_side
            && let Value::Inst(comparison) = self.first.condition
            && let Op::ICmp(predicate) = step.op(comparison)
            && step.has_one_use(comparison)
        {
            step.set_op(comparison, Op::ICmp(predicate.inverse()));
            first_side = second_side;
        }
        let settled = step.pool().bool(second_side).into();
        let [if_true, if_false] = match first_side {
            true => [settled, self.second.condition],
            false => [self.second.condition, settled],
        };
        let name = if second_side { "either" } else { "both" };
        let builder = step.build(At::Before(self.first.inst)).named(name);
        builder.select(self.first.condition, if_true, if_false)
    }

    fn joined_weights(&self, function: &Function) -> Option<Vec<u64>> {
        let [first, second] = self.blocks.map(|block| weights::of(function, block));
        let [first_shared, second_shared] = self.shared_when.map(|side| usize::from(!side));
        let first = first?;
        let mut joined = weights::share_out(first[1 - first_shared], &second?);
        joined[second_shared] += first[first_shared];
        Some(joined)
    }
}
