//! Passes that change nothing, and only show the IR or an analysis of it, under `opt`'s names.

mod heap;
mod listings;
mod nests;

use std::rc::Rc;

use crate::ir::Complaint;
use crate::passes::{Builtin, PassLevel, rare_pass};
use crate::trace::{Context, Rule, facts};

pub const PASSES: &[Builtin] = &[
    of_module("print", listings::module, "Prints the IR"),
    of_function(
        "print<domtree>",
        listings::dominators,
        "Prints the dominator tree",
    ),
    of_function(
        "print<postdomtree>",
        listings::post_dominators,
        "Prints the post-dominator tree",
    ),
    of_function(
        "print<domfrontier>",
        listings::frontiers,
        "Prints each block's dominance frontier",
    ),
    of_function("print<loops>", listings::loops, "Prints the natural loops"),
    of_function(
        "print<scalar-evolution>",
        nests::evolution,
        "Prints the formula of each value in a loop, and the trip counts",
    ),
    rare_pass!(of_function(
        "print<da>",
        nests::dependences,
        "Prints the dependences in each loop nest",
    )),
    rare_pass!(of_function(
        "aa-eval",
        heap::alias_table,
        "Prints what each of five alias analyses says of each pair of accesses",
    )),
    rare_pass!(of_module(
        "print<dsa>",
        heap::survey,
        "Prints how many accesses DSA follows precisely, and what collapsed the largest nodes",
    )),
    of_module(
        "print-callgraph",
        listings::calls,
        "Prints which function calls which",
    ),
    of_module(
        "dot-cfg",
        |cx| draw(cx, Picture::Cfg, "", true),
        "Writes each function's CFG to .NAME.dot",
    ),
    of_module(
        "dot-cfg-only",
        |cx| draw(cx, Picture::Cfg, "", false),
        "The same, with only the names of the blocks",
    ),
    of_module(
        "dot-dom",
        |cx| draw(cx, Picture::Dominators, "dom", true),
        "Writes each function's dominator tree, with frontiers, to dom.NAME.dot",
    ),
    of_module(
        "dot-dom-only",
        |cx| draw(cx, Picture::Dominators, "domonly", false),
        "The same without frontiers, to domonly.NAME.dot",
    ),
    of_module(
        "dot-post-dom",
        |cx| draw(cx, Picture::PostDominators, "postdom", true),
        "Writes each function's post-dominator tree, with control dependences, to postdom.NAME.dot",
    ),
    of_module(
        "dot-post-dom-only",
        |cx| draw(cx, Picture::PostDominators, "postdomonly", false),
        "The same without control dependences, to postdomonly.NAME.dot",
    ),
    of_module(
        "dot-callgraph",
        |cx| draw(cx, Picture::Calls, "callgraph", true),
        "Writes the call graph to callgraph.dot",
    ),
];

const fn of_module(
    name: &'static str,
    run: fn(&mut Context) -> Result<(), Complaint>,
    summary: &'static str,
) -> Builtin {
    Builtin::module(name, run, summary).at_level(PassLevel::Any)
}

const fn of_function(name: &'static str, run: fn(&mut Context), summary: &'static str) -> Builtin {
    Builtin::function(name, run, summary).at_level(PassLevel::Any)
}

static DRAW: Rule = Rule {
    name: "draw",
    facts: "",
    title: "draw the IR as it is here",
    why: "The command writes the pictures as .dot files, and the page offers them in the Run view.",
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picture {
    Cfg,
    Dominators,
    PostDominators,
    Calls,
}

/// Asks for pictures of the state at its step. They are drawn only when someone wants the files.
pub struct Order {
    pub picture: Picture,
    /// How each file's name begins.
    pub prefix: &'static str,
    pub is_detailed: bool,
}

fn draw(
    cx: &mut Context,
    picture: Picture,
    prefix: &'static str,
    is_detailed: bool,
) -> Result<(), Complaint> {
    let order = Order {
        picture,
        prefix,
        is_detailed,
    };
    cx.required_step(&DRAW, facts![], |step| step.attach(Rc::new(order)));
    Ok(())
}
