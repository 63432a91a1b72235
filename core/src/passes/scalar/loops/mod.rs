//! Passes over loops.

mod deletion;
mod idiom;
mod indvars;
mod interchange;
pub mod lcssa;
mod licm;
mod nest;
pub mod obstacle;
mod reduce;
mod rotate;
pub mod simplify;
mod tile;
mod unroll;
mod unswitch;
mod visit;

pub use visit::{Visit, visit_each, visit_innermost};

use crate::analysis::loops::Loop;
use crate::ir::Block;
use crate::passes::{Builtin, rare_pass};
use crate::trace::{Context, Rule, facts};

pub const PASSES: &[Builtin] = &[
    Builtin::function(
        "loop-simplify",
        simplify::run,
        "Gives each loop a preheader, one back edge and exits of its own",
    ),
    Builtin::function(
        "lcssa",
        lcssa::run,
        "Passes each value that leaves a loop through a phi at its exit",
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
    .with_parameters(&["dsa", "andersen", "steensgaard", "addresses"]),
    Builtin::function(
        "simple-loop-unswitch",
        unswitch::run,
        "Tries moving a test that never changes out of a loop, with a loop for each outcome",
    )
    .with_parameters(&["trivial", "nontrivial", "no-nontrivial"]),
    Builtin::function(
        "indvars",
        indvars::run,
        "Widens and merges counters, and computes their values after a loop by formula",
    ),
    Builtin::function(
        "loop-idiom",
        idiom::run,
        "Turns loops that fill or copy memory into memset and memcpy",
    )
    .with_parameters(&["dsa", "andersen", "steensgaard"]),
    Builtin::function(
        "loop-deletion",
        deletion::run,
        "Deletes loops that have no effect and no result",
    ),
    rare_pass!(
        Builtin::function(
            "loop-interchange",
            interchange::run,
            "Tries another order for the loops of a nest, and keeps it if the cache misses less",
        )
        .with_parameters(&["dsa", "andersen", "steensgaard"])
    ),
    rare_pass!(
        Builtin::function(
            "loop-tile",
            tile::run,
            "Tries running a nest in small blocks, and keeps that if the cache misses less",
        )
        .with_parameters(&["dsa", "andersen", "steensgaard"])
        .with_options(&[tile::SIZE])
    ),
    rare_pass!(Builtin::function(
        "loop-reduce",
        reduce::run,
        "Tries replacing multiplications by a counter with additions, and keeps what pays",
    )),
    Builtin::function(
        "loop-unroll",
        unroll::run,
        "Tries copying the body of a loop with a trip count, and keeps what pays",
    )
    .with_parameters(&["partial", "no-partial", "runtime", "no-runtime"]),
];

static NO_PREHEADER: Rule = Rule {
    name: "no-preheader",
    facts: "header",
    title: "leave the loop at {header}",
    why: "The loop at {header} has no preheader, so there is no place for code that must run once before it.",
};

/// The loop's preheader. Without one, the loop is reported as missed.
pub fn require_preheader(cx: &mut Context, current: &Loop) -> Option<Block> {
    let preheader = current.preheader(cx);
    if preheader.is_none() {
        cx.missed(&NO_PREHEADER, facts![current.header]);
    }
    preheader
}
