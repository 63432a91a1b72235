//! If-conversion: where the two sides of a branch only compute values, compute both and select.
//!
//! ```text
//!    head             head
//!   /    \           /    |
//! then  else   or  then   |      =>      head, with a select for each phi of the join
//!   \    /           \    |
//!    join             join
//! ```

use super::Region;
use crate::analysis::weights;
use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::branch_metadata;
use crate::transform::edges;
use crate::transform::speculate::{self, Obstacle};

/// How many simple operations may run for nothing, to save one branch.
const BUDGET: u32 = 4;
const MOST_SELECTS: usize = 3;
/// A branch that goes one way this often costs the processor next to nothing.
const PREDICTABLE: f64 = 0.99;

static SELECT: Rule = Rule {
    name: "select",
    facts: "head join condition",
    title: "turn the branch in {head} into a select",
    why: "The paths from {head} to {join} only compute values, cheaply and safely, so both can run and {condition} can choose the result.",
};

static UNSAFE: Rule = Rule {
    name: "select-unsafe",
    facts: "head join culprit",
    title: "keep the branch in {head}",
    why: "A select would run both paths to {join}, but {culprit} has an effect or may fault.",
};

static WELL_PREDICTED: Rule = Rule {
    name: "select-predictable",
    facts: "head",
    title: "keep the branch in {head}",
    why: "Its weights say that it nearly always goes the same way, so it is cheaper than a select.",
};

struct Diamond {
    head: Block,
    branch: Branch,
    /// The last block before the join, if the condition holds and if not. One may be the head.
    sides: [Block; 2],
    join: Block,
}

pub fn flatten(cx: &mut Context, region: &Region, head: Block) -> bool {
    let Some(diamond) = Diamond::below(cx, region, head) else {
        return false;
    };
    let differs = |&phi: &Inst| {
        let [if_true, if_false] = diamond.inputs(cx, phi);
        if_true != if_false
    };
    let choices: Vec<Inst> = cx.phis(diamond.join).filter(differs).collect();
    if choices.len() > MOST_SELECTS {
        return false;
    }
    let body = match diamond.body(cx) {
        Ok(body) => body,
        Err(Obstacle::Unsafe(inst)) if !choices.is_empty() => {
            cx.missed(&UNSAFE, facts![head, diamond.join, inst]);
            return false;
        }
        Err(_) => return false,
    };
    let chances = weights::chances(cx, head).unwrap_or_default();
    if !body.is_empty() && chances.iter().any(|&chance| chance > PREDICTABLE) {
        cx.missed(&WELL_PREDICTED, facts![head]);
        return false;
    }
    let facts = facts![head, diamond.join, diamond.branch.condition];
    cx.step(&SELECT, facts, |step| {
        diamond.flatten(step, &body, &choices)
    })
    .is_some()
}

impl Diamond {
    fn below(function: &Function, region: &Region, head: Block) -> Option<Self> {
        let branch = Branch::ending(function, head)?;
        let beyond = |arm: Block| {
            let is_arm = region.is_private_to(function, arm, head);
            function.jump_target(arm).filter(|_| is_arm)
        };
        let (if_true, if_false) = (branch.if_true, branch.if_false);
        let (sides, join) = match (beyond(if_true), beyond(if_false)) {
            (Some(join), Some(same)) if join == same => ([if_true, if_false], join),
            (Some(join), _) if join == if_false => ([if_true, head], join),
            (_, Some(join)) if join == if_true => ([head, if_false], join),
            _ => return None,
        };
        Some(Self {
            head,
            branch,
            sides,
            join,
        })
    }

    fn arms(&self) -> impl Iterator<Item = Block> {
        self.sides.into_iter().filter(|&side| side != self.head)
    }

    fn inputs(&self, function: &Function, phi: Inst) -> [Value; 2] {
        self.sides.map(|side| edges::input(function, phi, side))
    }

    fn body(&self, cx: &Context) -> Result<Vec<Inst>, Obstacle> {
        let mut budget = BUDGET;
        let mut body = Vec::new();
        for arm in self.arms() {
            body.extend(speculate::cheap_body(cx.body(), arm, &mut budget)?);
        }
        Ok(body)
    }

    fn flatten(&self, step: &mut Step, body: &[Inst], choices: &[Inst]) {
        for &inst in body {
            speculate::hoist(step, inst, At::Before(self.branch.inst));
        }
        if !self.sides.contains(&self.head) {
            edges::copy_phi_inputs(step, self.join, self.sides[0], self.head);
        }
        let selects: Vec<Value> = choices
            .iter()
            .map(|&phi| self.select_for(step, phi))
            .collect();
        for (&phi, &select) in choices.iter().zip(&selects) {
            edges::set_input(step, phi, self.head, select);
        }
        edges::jump_instead(step, self.head, self.join);
        for arm in self.arms() {
            let [old, new] = [arm, self.head].map(|block| edges::terminator(step, block));
            branch_metadata::hand_on_loop(step, old, new);
            step.erase_block(arm);
        }
        if step.single_predecessor(self.join) == Some(self.head) && self.join != self.head {
            for &phi in choices {
                replace_by_its_select(step, phi);
            }
        }
    }

    fn select_for(&self, step: &mut Step, phi: Inst) -> Value {
        let [if_true, if_false] = self.inputs(step, phi);
        let pool = step.pool();
        if [if_true, if_false] == [true, false].map(|truth| pool.bool(truth).into()) {
            return self.branch.condition;
        }
        let weights = weights::of(step, self.head);
        let flags = step.flags(phi);
        let builder = step.build(At::Before(self.branch.inst)).flags(flags);
        let select = builder.select(self.branch.condition, if_true, if_false);
        branch_metadata::set_weights(step, select, weights.as_deref());
        select.into()
    }
}

/// For a phi with one input left. A select that has no name yet takes the phi's.
fn replace_by_its_select(step: &mut Step, phi: Inst) {
    match step.operand(phi, 0) {
        Value::Inst(select)
            if step.op(select) == Op::Select && step.name(select).symbol().is_none() =>
        {
            step.supersede(phi, select);
        }
        value => step.replace(phi, value),
    }
}
