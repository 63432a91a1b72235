//! Loop deletion: a loop that surely ends, changes no memory and whose values nothing uses does nothing.
//!
//! ```text
//! for (i = 0; i < n; i++) s += a[i];      =>    return 0;
//! return 0;
//! ```
//!
//! `indvars` makes more loops like that, by computing their results with a formula. A loop that
//! never gets to a second iteration loses its back edge.

use super::{Visit, simplify};
use crate::analysis::loops::Loop;
use crate::analysis::{effects, loop_hints};
use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::{branch_metadata, edges, loop_copies};

static DELETE: Rule = Rule {
    name: "delete",
    facts: "header ending",
    title: "delete the loop at {header}",
    why: "The loop has no effect, nothing after it uses its values, and {ending}.",
};

static RUNS_ONCE: Rule = Rule {
    name: "runs-once",
    facts: "header block",
    title: "remove the back edge to {header}",
    why: "The test in {block} ends the loop the first time that it is made.",
};

static MAY_NOT_END: Rule = Rule {
    name: "may-not-end",
    facts: "header",
    title: "keep the loop at {header}",
    why: "It has no effect, but it may run for ever: it has no trip count, and is not marked mustprogress.",
};

static IS_USED: Rule = Rule {
    name: "result-used",
    facts: "header value",
    title: "keep the loop at {header}",
    why: "It changes no memory, but {value} is used after it. If that has a formula, run indvars first.",
};

pub fn run(cx: &mut Context) {
    simplify::run(cx);
    // A loop becomes innermost when those inside it have been deleted.
    let mut deleted_inner = true;
    let mut tried = rustc_hash::FxHashSet::default();
    while std::mem::take(&mut deleted_inner) {
        super::visit_innermost(cx, |cx, visit| {
            if tried.insert(visit.current.header) && try_deleting(cx, visit) {
                deleted_inner |= visit.current.depth > 1;
            }
        });
    }
}

fn try_deleting(cx: &mut Context, visit: &Visit) -> bool {
    let (current, header) = (visit.current, visit.current.header);
    let exits = visit.evolution(cx.body()).counted_exits(current);
    if let Some(exit) = exits.iter().find(|exit| exit.repeats.is_zero())
        && current.latch(cx) == Some(exit.block)
    {
        let cut = |step: &mut Step| {
            branch_metadata::remove_loop(step, exit.block);
            edges::jump_instead(step, exit.block, exit.leave);
        };
        return cx
            .step(&RUNS_ONCE, facts![header, exit.block], cut)
            .is_some();
    }
    let (Some(preheader), Some(exit)) = (current.preheader(cx), loop_copies::gateway(cx, current))
    else {
        return false;
    };
    if has_effect(cx.body(), current) || !current.is_acyclic_inside(cx) {
        return false;
    }
    if let Some(value) = result(cx, current, exit) {
        cx.missed(&IS_USED, facts![header, value]);
        return false;
    }
    let ending = if !exits.is_empty() {
        "its trip count shows that it ends"
    } else if loop_hints::must_progress(cx.body(), current) {
        "the source promises that such a loop ends"
    } else {
        cx.missed(&MAY_NOT_END, facts![header]);
        return false;
    };
    let bypass = |step: &mut Step| delete(step, current, preheader, exit);
    cx.step(&DELETE, facts![header, ending], bypass).is_some()
}

pub fn has_effect(function: Body, current: &Loop) -> bool {
    current.insts(&function).any(|inst| {
        !matches!(function.op(inst), Op::Br | Op::Switch) && !effects::is_removable(function, inst)
    })
}

/// A value that depends on what the loop did, and is used after it.
fn result(function: &Function, current: &Loop, exit: Block) -> Option<Inst> {
    let is_outside = |user| !current.contains(function.block_of(user));
    let chooses = |&phi: &Inst| Phi::of(function, phi).and_then(Phi::only_value).is_none();
    (current.insts(function))
        .find(|&inst| function.users(inst).any(is_outside))
        .or_else(|| function.phis(exit).find(chooses))
}

fn delete(step: &mut Step, current: &Loop, preheader: Block, exit: Block) {
    let exiting = step
        .predecessors(exit)
        .next()
        .expect("the loop leads there");
    edges::copy_phi_inputs(step, exit, exiting, preheader);
    step.set_operand(edges::terminator(step, preheader), 0, exit);
    edges::erase_blocks(step, &current.blocks);
}
