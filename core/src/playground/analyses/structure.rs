//! The analyses that follow from the edges alone: dominance and loops.

use super::Subject;
use super::sentence::{Sentence, local, set_rows};
use crate::analysis::frontier::Frontiers;
use crate::analysis::loops::Loops;
use crate::analysis::post_dominators::PostDominators;
use crate::graph::{self, BlockText, Diagram, GraphLine, GraphNode, Tag};
use crate::ir::{Block, Cfg, Dominators, Function};
use crate::playground::graphs::Detail;

/// Loops that are nested deeper all look the same.
const DEEPEST_SHADE: u32 = 3;

pub fn dominators(subject: Subject) -> Diagram {
    let function = subject.function();
    let tree = Dominators::new(function);
    let frontiers = Frontiers::new(function, &tree);
    let describe = |block, node: &mut GraphNode| {
        node.lines = frontier_rows(subject, "DF", frontiers.of(block))
    };
    let mut diagram = graph::dominator_tree(&subject.name(), function, &tree, describe);
    let caption = "Every path to a block passes all those above it. DF is its dominance frontier.";
    diagram.caption = Sentence::default().words(caption).0;
    diagram
}

pub fn post_dominators(subject: Subject) -> Diagram {
    let function = subject.function();
    let tree = PostDominators::new(function);
    let describe = |block, node: &mut GraphNode| {
        node.lines = frontier_rows(subject, "PDF", tree.controllers(block))
    };
    let mut diagram = graph::post_dominator_tree(&subject.name(), function, &tree, describe);
    let caption = "Every path from a block to the exit passes all those above it. PDF holds the branches that decide whether it runs.";
    diagram.caption = Sentence::default().words(caption).0;
    diagram
}

fn frontier_rows(subject: Subject, label: &str, frontier: &[Block]) -> Vec<GraphLine> {
    if subject.detail == Detail::Names {
        return Vec::new();
    }
    let member = |&block: &Block| vec![local(&subject.function().spell(block))];
    let mut rows = set_rows(label, frontier.iter().map(member), subject.detail);
    // There is no code here to set them apart from.
    rows.iter_mut().for_each(|row| row.is_note = false);
    rows
}

pub fn loops(subject: Subject) -> Diagram {
    let function = subject.function();
    let loops = Loops::new(function, &Dominators::new(function));
    let describe = |block| BlockText {
        lines: match subject.detail {
            Detail::Auto | Detail::Names => Vec::new(),
            _ => function
                .insts(block)
                .flat_map(|inst| subject.code(inst))
                .collect(),
        },
        ..BlockText::default()
    };
    let mut diagram = graph::control_flow("Loops", &subject.name(), function, describe);
    let cfg = Cfg::new(function);
    for (node, &block) in diagram
        .graph
        .node_weights_mut()
        .zip(cfg.graph.node_weights())
    {
        let shade = loops.depth(block).min(DEEPEST_SHADE) as u8;
        node.tags.extend((shade > 0).then_some(Tag::Depth(shade)));
        node.badge = roles(function, &loops, block).join(", ");
    }
    for (edge, ends) in diagram.graph.edge_weights_mut().zip(cfg.graph.raw_edges()) {
        if closes_loop(&loops, cfg.graph[ends.source()], cfg.graph[ends.target()]) {
            edge.tags.push(Tag::Back);
        }
    }
    for (shade, words) in [(1, "depth 1"), (2, "depth 2"), (3, "deeper")] {
        diagram.explain(Tag::Depth(shade), words);
    }
    diagram.explain(Tag::Back, "back edge");
    let caption = match loops.all().iter().map(|it| it.depth).max() {
        None => "There is no natural loop: no edge leads to a block that dominates its source."
            .to_owned(),
        Some(_) if loops.all().len() == 1 => "There is one natural loop.".to_owned(),
        Some(depth) => format!(
            "There are {} natural loops, to a depth of {depth}.",
            loops.all().len()
        ),
    };
    diagram.caption = Sentence::default().words(&caption).0;
    diagram
}

fn closes_loop(loops: &Loops, source: Block, target: Block) -> bool {
    loops
        .around(target)
        .is_some_and(|it| it.header == target && it.contains(source))
}

fn roles(function: &Function, loops: &Loops, block: Block) -> Vec<String> {
    let entered = function
        .jump_target(block)
        .filter(|&it| loops.is_header(it));
    let is_preheader = entered.and_then(|it| loops.around(it)?.preheader(function)) == Some(block);
    let is_latch = function
        .successors(block)
        .any(|it| closes_loop(loops, block, it));
    let is_exiting = loops
        .around(block)
        .is_some_and(|it| it.is_exiting(function, block));
    let roles = [
        (loops.is_header(block), "header"),
        (is_latch, "latch"),
        (is_exiting, "exiting"),
        (is_preheader, "preheader"),
    ];
    let depth = (loops.depth(block) > 0).then(|| format!("depth {}", loops.depth(block)));
    let held = roles.into_iter().filter(|(holds, _)| *holds);
    let mut roles: Vec<String> = held.map(|(_, role)| role.to_owned()).collect();
    // Colour alone must not say how deep a block is.
    if roles.is_empty() || loops.is_header(block) {
        roles.extend(depth);
    }
    roles
}
