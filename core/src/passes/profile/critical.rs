//! Breaks critical edges: those from a block with several ways out to a block with several ways in.
//!
//! ```text
//! a:  br i1 %c, label %b, label %join        a:  br i1 %c, label %b, label %a.join_crit_edge
//!                                       =>   a.join_crit_edge:  br label %join
//! b:  br label %join                         b:  br label %join
//! ```
//!
//! Code that must run on just that edge has no place: the source also leads elsewhere, and the
//! target is also reached from elsewhere. Each successor slot is an edge of its own.

use crate::ir::*;
use crate::trace::{Context, Rule, facts};

static SPLIT: Rule = Rule {
    name: "split",
    facts: "from to middle",
    title: "split the edge {from} → {to}",
    why: "{from} has other ways out and {to} has other ways in, so code for just this edge had no place; now it has {middle}.",
};

static UNSPLITTABLE: Rule = Rule {
    name: "unsplittable",
    facts: "from to obstacle",
    title: "cannot split the edge {from} → {to}",
    why: "The edge from {from} to {to} is critical, but no block can go on it, since {obstacle}.",
};

pub fn run(cx: &mut Context) {
    for edge in critical_edges(cx).collect::<Vec<_>>() {
        let (source, target) = ends(cx, edge);
        if let Some(obstacle) = obstacle(cx, edge) {
            cx.missed(&UNSPLITTABLE, facts![source, target, obstacle]);
            continue;
        }
        cx.step(&SPLIT, facts![source, target], |step| {
            let middle = step.split_edge(edge, middle_name(step, source, target));
            step.note(middle);
        });
    }
}

pub fn is_critical(function: &Function, source: Block, target: Block) -> bool {
    function.successors(source).nth(1).is_some() && function.single_predecessor(target).is_none()
}

/// The operand slot of each critical edge.
pub(super) fn critical_edges(function: &Function) -> impl Iterator<Item = Use> {
    let edges = function
        .blocks()
        .flat_map(|block| function.outgoing_edges(block));
    edges.filter(|&edge| {
        let (source, target) = ends(function, edge);
        is_critical(function, source, target)
    })
}

pub(super) fn ends(function: &Function, edge: Use) -> (Block, Block) {
    let target = function.used_value(edge).as_block();
    (
        function.block_of(function.user(edge)),
        target.expect("an edge leads to a block"),
    )
}

/// Why no block can be put on the edge, if none can.
pub(super) fn obstacle(function: &Function, edge: Use) -> Option<&'static str> {
    match function.op(function.user(edge)) {
        Op::IndirectBr => Some("an indirectbr jumps to its target's own address"),
        Op::CallBr(_) => Some("inline assembly jumps to its target's own address"),
        _ if function.is_pad(ends(function, edge).1) => {
            Some("an exception must land on its pad directly")
        }
        _ => None,
    }
}

/// As LLVM names it.
fn middle_name(function: &Function, source: Block, target: Block) -> Name {
    let pool = function.pool();
    match [source, target].map(|block| pool.name_text(function.name(block))) {
        ["", _] | [_, ""] => pool.name("crit_edge"),
        [source, target] => pool.name(&format!("{source}.{target}_crit_edge")),
    }
}
