//! Analyses as text, laid out much as `opt` lays them out.

use crate::analysis::call_graph::CallGraph;
use crate::analysis::frontier::Frontiers;
use crate::analysis::loops::{Loop, Loops};
use crate::analysis::post_dominators::PostDominators;
use crate::ir::{Block, Complaint, Dominators, Function};
use crate::text;
use crate::trace::{Context, Fact, Rule, facts};

static PRINT: Rule = Rule {
    name: "print",
    facts: "subject what",
    title: "print {what} of {subject}",
    why: "The command prints {what} of {subject} on standard error, and the page offers the text in the Run view.",
};

pub fn print(cx: &mut Context, subject: impl Into<Fact>, what: &'static str, text: &str) {
    cx.required_step(&PRINT, facts![subject.into(), what], |step| {
        step.context().print(text)
    });
}

pub fn print_lines(cx: &mut Context, what: &'static str, heading: &str, lines: &[String]) {
    let name = cx.module().spell(cx.global());
    let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
    print(
        cx,
        cx.global(),
        what,
        &format!("{heading} for function: {}\n{lines}", &name[1..]),
    );
}

pub fn module(cx: &mut Context) -> Result<(), Complaint> {
    print(cx, "the module", "the IR", &text::print(cx.module()));
    Ok(())
}

pub fn dominators(cx: &mut Context) {
    let tree = cx.analysis::<Dominators>();
    let lines = tree_lines(cx, cx.entry().as_slice(), |block| tree.children(block));
    print_lines(cx, "the dominator tree", "DominatorTree", &lines);
}

pub fn post_dominators(cx: &mut Context) {
    let tree = cx.analysis::<PostDominators>();
    let lines = tree_lines(cx, tree.top(), |block| tree.children(block));
    print_lines(cx, "the post-dominator tree", "PostDominatorTree", &lines);
}

/// A line for each block, with its depth, after its parent's.
fn tree_lines<'a>(
    function: &Function,
    top: &[Block],
    children: impl Fn(Block) -> &'a [Block],
) -> Vec<String> {
    let mut lines = Vec::new();
    let mut pending: Vec<(Block, usize)> = top.iter().rev().map(|&block| (block, 1)).collect();
    while let Some((block, depth)) = pending.pop() {
        lines.push(format!(
            "{}[{depth}] {}",
            indent(depth),
            function.spell(block)
        ));
        pending.extend(
            children(block)
                .iter()
                .rev()
                .map(|&child| (child, depth + 1)),
        );
    }
    lines
}

/// Without a limit, a long chain of blocks would print a square of spaces.
fn indent(depth: usize) -> String {
    "  ".repeat(depth.min(40))
}

pub fn frontiers(cx: &mut Context) {
    let (tree, frontiers) = (cx.analysis::<Dominators>(), cx.analysis::<Frontiers>());
    let line = |block| {
        let members = frontiers.of(block).iter();
        let members: String = members
            .map(|&member| format!(" {}", cx.spell(member)))
            .collect();
        format!("  DomFrontier for BB {} is:{members}", cx.spell(block))
    };
    let lines: Vec<String> = cx
        .blocks()
        .filter(|&block| tree.is_reachable(block))
        .map(line)
        .collect();
    print_lines(cx, "the dominance frontiers", "DominanceFrontier", &lines);
}

pub fn loops(cx: &mut Context) {
    let loops = cx.analysis::<Loops>();
    let all = loops.all();
    // Sorting by the way down from the outermost loop puts each loop just before those inside it.
    let way_to = |index| {
        let mut way: Vec<usize> =
            std::iter::successors(Some(index), |&inner: &usize| all[inner].parent).collect();
        way.reverse();
        way
    };
    let mut order: Vec<usize> = (0..all.len()).collect();
    order.sort_by_cached_key(|&index| way_to(index));
    let lines: Vec<String> = order
        .into_iter()
        .map(|index| loop_line(cx, &all[index]))
        .collect();
    print_lines(cx, "the loops", "Loop info", &lines);
}

fn loop_line(function: &Function, current: &Loop) -> String {
    let latches = current.latches(function);
    let with_roles = |&block: &Block| {
        let roles = [
            (block == current.header, "<header>"),
            (latches.contains(&block), "<latch>"),
            (current.is_exiting(function, block), "<exiting>"),
        ];
        let held = roles
            .into_iter()
            .filter_map(|(holds, role)| holds.then_some(role));
        function.spell(block) + &held.collect::<String>()
    };
    let blocks: Vec<String> = current.blocks.iter().map(with_roles).collect();
    let depth = current.depth as usize;
    format!(
        "{}Loop at depth {depth} containing: {}",
        indent(depth),
        blocks.join(",")
    )
}

pub fn calls(cx: &mut Context) -> Result<(), Complaint> {
    let module = cx.module();
    let calls = cx.analyses().of_module::<CallGraph>(module);
    let mut text = String::new();
    for caller in calls.graph.node_indices() {
        let function = calls.graph[caller];
        text += &format!("Call graph node for function: {}\n", module.spell(function));
        let mut callees: Vec<_> = calls.graph.neighbors(caller).collect();
        callees.sort();
        for callee in callees {
            text += &format!("  calls function {}\n", module.spell(calls.graph[callee]));
        }
        if calls.indirect_calls(function) > 0 {
            text += "  calls through a pointer\n";
        }
    }
    print(cx, "the module", "the call graph", &text);
    Ok(())
}
