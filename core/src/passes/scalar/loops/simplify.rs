//! Puts loops into the form that the other loop passes need. Each of those starts with these steps.
//!
//! ```text
//!  a   b                 a   b
//!   \ /                   \ /
//!  header <-+-+   =>   preheader
//!   / \     | |            |
//!  c   d ---+ |         header <---- backedge
//!  +----------+          / \          |  |
//!                       c   d --------+  |
//!                       +----------------+
//! ```
//!
//! Afterwards one block enters each loop, one branches back, and only the loop leads to its exits.
//! An edge that cannot be split, as that of an exception or a computed goto, is left as it is.

use crate::analysis::loops::{BlockSet, Loop};
use crate::ir::*;
use crate::trace::{Context, Fact, Rule, Step, facts};
use crate::transform::branch_metadata;
use crate::transform::edges;

static PREHEADER: Rule = Rule {
    name: "preheader",
    facts: "header entries",
    title: "give the loop at {header} a preheader",
    why: "The loop at {header} is entered from {entries..}. A block of its own on the way in is a place for code that runs once, and only if the loop does.",
};

static OWN_EXIT: Rule = Rule {
    name: "own-exit",
    facts: "exit header",
    title: "give the loop at {header} its own way to {exit}",
    why: "{exit} is also reached from outside the loop at {header}. A block of its own on the way out is a place for code that runs only after the loop.",
};

static ONE_LATCH: Rule = Rule {
    name: "one-latch",
    facts: "header latches",
    title: "give the loop at {header} one back edge",
    why: "Several edges lead back to {header}, from {latches..}. Leading them through one block gives each iteration a single end.",
};

pub fn run(cx: &mut Context) {
    super::visit_each(cx, |cx, visit| one(cx, visit.current));
}

pub fn one(cx: &mut Context, current: &Loop) {
    add_preheader(cx, current);
    for exit in current.exits(cx) {
        add_own_exit(cx, current, exit);
    }
    join_back_edges(cx, current);
}

fn add_preheader(cx: &mut Context, current: &Loop) {
    let (header, entries) = (current.header, current.entries(cx));
    if current.preheader(cx).is_none() && edges::can_funnel(cx, &entries, header) {
        cx.step(&PREHEADER, &with_blocks(header, &entries), |step| {
            funnel(step, &entries, header, ".preheader", Some(header));
        });
    }
}

fn add_own_exit(cx: &mut Context, current: &Loop, exit: Block) {
    if cx.predecessors(exit).all(|from| current.contains(from)) {
        return;
    }
    let sources: BlockSet = cx
        .predecessors(exit)
        .filter(|&from| current.contains(from))
        .collect();
    if edges::can_funnel(cx, &sources, exit) {
        cx.step(&OWN_EXIT, facts![exit, current.header], |step| {
            funnel(step, &sources, exit, ".loopexit", Some(exit));
        });
    }
}

fn join_back_edges(cx: &mut Context, current: &Loop) {
    let (header, latches) = (current.header, current.latches(cx));
    if current.latch(cx).is_some() || !edges::can_funnel(cx, &latches, header) {
        return;
    }
    cx.step(&ONE_LATCH, &with_blocks(header, &latches), |step| {
        let after_last = latches.last().and_then(|&last| step.next_block(last));
        let latch = funnel(step, &latches, header, ".backedge", after_last);
        let back_edge = edges::terminator(step, latch);
        for &old in &latches {
            let branch = edges::terminator(step, old);
            branch_metadata::hand_on_loop(step, branch, back_edge);
            branch_metadata::remove_loop(step, old);
        }
    });
}

fn with_blocks(subject: Block, blocks: &BlockSet) -> Vec<Fact> {
    let all = std::iter::once(&subject).chain(blocks);
    all.copied().map(Fact::from).collect()
}

fn funnel(
    step: &mut Step,
    sources: &BlockSet,
    target: Block,
    suffix: &str,
    before: Option<Block>,
) -> Block {
    let name = step.pool().derived_name(step.name(target), suffix);
    edges::funnel(step, sources, target, name, before)
}
