//! Sparse conditional constant propagation: find the values that are constant on all paths that
//! can run, and the paths that can run given those constants.
//!
//! ```text
//! loop:
//!   %x = phi i32 [ 1, %entry ], [ %y, %loop ]          loop:
//!   %y = sub i32 2, %x                           =>      use(1)
//!   use(%y)
//! ```
//!
//! Folding alone never finds that, since each of the two waits for the other. The [`solver`] does
//! the thinking, and this file acts on its answers. Each answer is true of the function as it was,
//! so it stays true whichever steps are refused.

pub mod solver;

use crate::analysis::effects;
use crate::ir::{Block, Inst, Op};
use crate::trace::{Context, Rule, facts};
use crate::transform::edges;
use crate::transform::sweep;
use solver::{Lattice, Solution};

static CONSTANT: Rule = Rule {
    name: "constant",
    facts: "inst constant",
    title: "{inst} is {constant}",
    why: "On every path that can run, the operands of {inst} make it {constant}.",
};

static CONSTANT_PHI: Rule = Rule {
    name: "constant-phi",
    facts: "phi constant block",
    title: "{phi} is {constant}",
    why: "Every edge into {block} that can run brings {phi} the value {constant}.",
};

static ONE_WAY: Rule = Rule {
    name: "one-way",
    facts: "block target constant",
    title: "jump from {block} to {target}",
    why: "What {block} tests is always {constant}, so only the edge to {target} can run.",
};

static NEVER_RUNS: Rule = Rule {
    name: "never-runs",
    facts: "blocks",
    title: "erase {blocks..}",
    why: "No edge that can run leads to {blocks..}.",
};

static DISAGREE: Rule = Rule {
    name: "disagree",
    facts: "phi one other",
    title: "keep {phi}",
    why: "Every input of {phi} is a constant, but one edge that can run brings {one} and another {other}.",
};

pub fn run(cx: &mut Context) {
    let solution = solver::solve(cx.body(), None);
    let (running, idle): (Vec<Block>, Vec<Block>) =
        cx.blocks().partition(|&block| solution.block_runs(block));
    let insts: Vec<Inst> = running.iter().flat_map(|&block| cx.insts(block)).collect();
    for inst in insts {
        replace_constant(cx, &solution, inst);
    }
    for block in running {
        fold_branch(cx, &solution, block);
    }
    erase_blocks(cx, &solution, idle);
}

fn replace_constant(cx: &mut Context, solution: &Solution, inst: Inst) {
    if !cx.contains(inst) {
        return;
    }
    let is_phi = cx.op(inst) == Op::Phi;
    match solution.value(inst.into()) {
        Lattice::Constant(constant) if effects::is_removable(cx.body(), inst) => {
            let rule = if is_phi { &CONSTANT_PHI } else { &CONSTANT };
            cx.step(rule, facts![inst, constant, cx.block_of(inst)], |step| {
                sweep::replace(step, inst, constant)
            });
        }
        Lattice::Varying if is_phi => explain_phi(cx, solution, inst),
        _ => {}
    }
}

fn explain_phi(cx: &mut Context, solution: &Solution, phi: Inst) {
    let block = cx.block_of(phi);
    let inputs = cx
        .incoming(phi)
        .filter(|&(_, from)| solution.edge_runs(from, block));
    let constants: Option<Vec<_>> = inputs.map(|(input, _)| input.as_const()).collect();
    if let Some(&[first, ref others @ ..]) = constants.as_deref()
        && let Some(&other) = others.iter().find(|&&other| other != first)
    {
        cx.missed(&DISAGREE, facts![phi, first, other]);
    }
}

fn fold_branch(cx: &mut Context, solution: &Solution, block: Block) {
    let terminator = edges::terminator(cx, block);
    if let Some(tested) = cx.tested_value(terminator)
        && let Lattice::Constant(constant) = solution.value(tested)
        && let Some(target) = cx.target_for(terminator, constant.into())
    {
        cx.step(&ONE_WAY, facts![block, target, constant], |step| {
            edges::jump_instead(step, block, target)
        });
    }
}

/// They go together, since they may branch to each other.
fn erase_blocks(cx: &mut Context, solution: &Solution, idle: Vec<Block>) {
    // That is so if a step above was refused.
    let is_held = |&block: &Block| {
        edges::is_pinned(cx, block)
            || cx
                .predecessors(block)
                .any(|source| solution.block_runs(source))
    };
    if idle.is_empty() || idle.iter().any(is_held) {
        return;
    }
    let facts: Vec<_> = idle.iter().map(|&block| block.into()).collect();
    cx.step(&NEVER_RUNS, &facts, |step| {
        for block in idle {
            step.erase_block(block);
        }
    });
}
