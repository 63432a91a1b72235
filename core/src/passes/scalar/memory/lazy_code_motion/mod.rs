//! Lazy code motion, by Knoop, Rüthing and Steffen: an expression that only some paths have computed
//! is computed on the others too, and then it is redundant.
//!
//! ```text
//! then:                            then:
//!   %x = add i32 %a, %b              %x = add i32 %a, %b
//! else:                            else:
//!                            =>      %y.lazy = add i32 %a, %b
//! join:                            join:
//!   %y = add i32 %a, %b              %y = phi i32 [ %x, %then ], [ %y.lazy, %else ]
//! ```
//!
//! No path computes the expression more often than before, and each computes it as late as it can.
//! That covers common subexpressions and loop invariants too. [`sets`] has the algorithm, which runs
//! for one expression at a time on the [`region`] of the CFG that matters to it.
//!
//! Splits an edge where it needs to. Moves no loads or calls.

mod region;
mod sets;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use self::region::{Place, Region, Survey, Unfit};
use self::sets::Placement;
use super::reuse::{self, Expression};
use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::ssa_repair::{LastPhis, Variable};

static MOVE: Rule = Rule {
    name: "move-expression",
    facts: "inst added removed",
    title: "remove the redundancy of {inst}",
    why: "Some path computes the expression of {inst} more than once. With new computations at its latest places ({added}), the redundant ones can go ({removed}).",
};

static INSERT: Rule = Rule {
    name: "insert",
    facts: "from to copy",
    title: "compute it between {from} and {to}",
    why: "Every path from this edge computes the expression, and none to it has. It cannot be postponed into {to}, where other paths join, so {copy} computes it here.",
};

static REPLACE: Rule = Rule {
    name: "replace",
    facts: "inst value",
    title: "replace {inst} with {value}",
    why: "Every path to {inst} has now computed the same, and the result is {value}.",
};

static PLACE_PHI: Rule = Rule {
    name: "place-phi",
    facts: "block inst",
    title: "place a phi in {block}",
    why: "Paths that compute the expression of {inst} in different places meet in {block}.",
};

static NOT_ANTICIPATED: Rule = Rule {
    name: "not-anticipated",
    facts: "inst advice",
    title: "{inst} stays",
    why: "Some path to {inst} has computed the same, but the others cannot do so earlier: from there, a path might never need it.{advice}",
};

static MAY_TRAP: Rule = Rule {
    name: "may-trap",
    facts: "inst",
    title: "{inst} stays",
    why: "Some path to {inst} has computed the same. But it may trap, so the others can compute it earlier only if they are sure to get here, with no exit, loop or call in between.",
};

static TOO_FAR: Rule = Rule {
    name: "too-far",
    facts: "inst",
    title: "{inst} stays",
    why: "The expression of {inst} may be computed more than once, but too many blocks lie in between to solve its equations.",
};

static FIXED_EDGE: Rule = Rule {
    name: "fixed-edge",
    facts: "inst block",
    title: "{inst} stays",
    why: "The expression of {inst} may be computed more than once, but no code can be put on an edge into {block}.",
};

pub fn run(cx: &mut Context) {
    let survey = Survey::new(cx);
    let order = survey.dominators.reverse_postorder().iter();
    let all = order.flat_map(|&block| cx.insts(block)).collect();
    for alike in by_expression(cx, all) {
        // An earlier step may have given some of them other operands.
        for occurrences in by_expression(cx, alike) {
            optimize(cx, &survey, &occurrences);
        }
    }
}

/// The instructions that compute each expression, in the order in which they come.
fn by_expression(cx: &Context, insts: Vec<Inst>) -> Vec<Vec<Inst>> {
    let mut groups = IndexMap::<Expression, Vec<Inst>, FxBuildHasher>::default();
    for inst in insts {
        if let op @ (Op::Binary(_)
        | Op::FNeg
        | Op::Cast(_)
        | Op::ICmp(_)
        | Op::FCmp(_)
        | Op::Gep(_)
        | Op::Select) = cx.op(inst)
        {
            let expression = Expression::new(op, cx.type_of(inst), cx.operands(inst));
            groups.entry(expression).or_default().push(inst);
        }
    }
    groups.into_values().collect()
}

fn optimize(cx: &mut Context, survey: &Survey, occurrences: &[Inst]) {
    let last = occurrences[occurrences.len() - 1];
    let region = match Region::around(cx.body(), survey, occurrences) {
        Ok(region) => region,
        Err(Unfit::Alone) => return,
        Err(Unfit::TooFar) => return cx.missed(&TOO_FAR, facts![last]),
        Err(Unfit::FixedEdge(block)) => return cx.missed(&FIXED_EDGE, facts![last, block]),
    };
    let placement = sets::solve(&region);
    let removed = placement.redundant.len() + region.repeats.len();
    let first_repeat = region.repeats.first().map(|(repeat, _)| repeat);
    if let Some(&subject) = placement.redundant.first().or(first_repeat) {
        let facts = facts![subject, placement.insertions.len(), removed];
        cx.step(&MOVE, facts, |step| rewrite(step, &region, &placement));
    }
    for &inst in &placement.partly_redundant {
        if region.may_trap {
            cx.missed(&MAY_TRAP, facts![inst]);
        } else {
            let advice = match survey.is_behind_loop_test(cx, inst) {
                true => " Run loop-rotate first.",
                false => "",
            };
            cx.missed(&NOT_ANTICIPATED, facts![inst, advice]);
        }
    }
}

fn rewrite(step: &mut Step, region: &Region, placement: &Placement) {
    for &(repeat, first) in &region.repeats {
        reuse::keep_common_promises(step, first, repeat);
        replace(step, repeat, first.into());
    }
    let Some((&model, others)) = placement.redundant.split_first() else {
        return;
    };
    // Whatever stands in for the redundant ones may promise only what all of them did.
    for &other in others {
        reuse::keep_common_promises(step, model, other);
    }
    // The book's temporary. In SSA form each assignment to it is a value, and phis join them.
    let name = step.pool().derived_name(step.name(model), ".phi");
    let mut temporary =
        Variable::new(step.type_of(model), name).explained_by(&PLACE_PHI, model.into());
    for &provider in &placement.providers {
        reuse::keep_common_promises(step, provider, model);
        temporary.define(step.block_of(provider), provider.into());
    }
    for &place in &placement.insertions {
        let copy = insert(step, place, model);
        temporary.define(step.block_of(copy), copy.into());
    }
    for &block in &region.never_run {
        temporary.define(block, step.pool().poison(step.type_of(model)).into());
    }
    let homes: Vec<Block> = placement
        .redundant
        .iter()
        .map(|&it| step.block_of(it))
        .collect();
    temporary.place_phis(step, &mut LastPhis::default(), homes.iter().copied());
    for (&inst, home) in placement.redundant.iter().zip(homes) {
        replace(
            step,
            inst,
            temporary.at_start(home).expect("it was asked for"),
        );
    }
}

fn insert(step: &mut Step, place: Place, model: Inst) -> Inst {
    let Place::Edge { edge, from, to } = place else {
        unreachable!("a block without a use can postpone into its edges");
    };
    step.sub_step(&INSERT, facts![from, to], |step| {
        let block = match step.jump_target(from) {
            Some(_) => from,
            None => {
                let name = step.pool().derived_name(step.name(from), ".edge");
                step.split_edge(edge, name)
            }
        };
        let data = InstData {
            name: step.pool().derived_name(step.name(model), ".lazy"),
            ..step.inst(model).clone()
        };
        let copy = step.insert(At::BeforeTerminator(block), data);
        step.note(copy);
        copy
    })
}

fn replace(step: &mut Step, inst: Inst, value: Value) {
    step.sub_step(&REPLACE, facts![inst, value], |step| {
        step.replace(inst, value)
    });
}
