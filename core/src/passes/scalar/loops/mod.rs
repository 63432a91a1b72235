//! Passes over loops.

mod copies;

mod licm;
mod rotate;
mod simplify;
mod unroll;

use crate::analysis::loops::{Loop, Loops};
use crate::ir::Block;
use crate::passes::Builtin;
use crate::trace::{Context, Rule, facts};

pub const PASSES: &[Builtin] = &[
    Builtin::function(
        "loop-simplify",
        simplify::run,
        "Gives each loop a preheader, one back edge and exits of its own",
    ),
    Builtin::function(
        "loop-rotate",
        rotate::run,
        "Moves a loop's test from the top to the bottom, behind a guard",
    ),
    Builtin::function(
        "licm",
        licm::run,
        "Hoists invariant code out of loops, and keeps memory in registers while they run",
    )
    .with_parameters(&["dsa"]),
    Builtin::function(
        "loop-unroll",
        unroll::run,
        "Tries copying the body of a loop with a known trip count, and keeps what pays",
    ),
];

static NO_PREHEADER: Rule = Rule {
    name: "no-preheader",
    facts: "header",
    title: "leave the loop at {header}",
    why: "The loop at {header} has no preheader, so there is no place for code that must run once before it.",
};

/// The loop's preheader. Without one, the loop is reported as missed.
fn require_preheader(cx: &mut Context, current: &Loop) -> Option<Block> {
    let preheader = current.preheader(cx);
    if preheader.is_none() {
        cx.missed(&NO_PREHEADER, facts![current.header]);
    }
    preheader
}

/// Visits each loop after those inside it, for a pass that adds or removes blocks. Loops of one
/// height share no block, so the loops need to be found anew only once for each height.
fn for_each_inside_out(cx: &mut Context, mut visit: impl FnMut(&mut Context, &Loop)) {
    for height in 0.. {
        let loops = cx.analysis::<Loops>();
        let level: Vec<&Loop> = loops
            .all()
            .iter()
            .filter(|each| each.height == height)
            .collect();
        if level.is_empty() {
            break;
        }
        for current in level {
            visit(cx, current);
        }
    }
}
