//! The control-flow graph of a function, which need not be valid.

use petgraph::visit::{Dfs, EdgeRef, VisitMap};

use super::{Diagram, GraphEdge, GraphLine, GraphNode, Mark, Tag};
use crate::ir::{Block, Cfg, Function, Op};

/// What to show in a block, and what happened to it.
#[derive(Default)]
pub struct BlockText {
    pub lines: Vec<GraphLine>,
    pub mark: Mark,
    /// The successors that it did not have before.
    pub new_successors: Vec<Block>,
}

/// `name` is the function's, with its `@`. Nodes and edges have the indices that they have in a [`Cfg`].
pub fn control_flow(
    what: &str,
    name: &str,
    function: &Function,
    mut describe: impl FnMut(Block) -> BlockText,
) -> Diagram {
    let cfg = Cfg::new(function).graph;
    let mut search = Dfs::empty(&cfg);
    search.stack.extend(cfg.node_indices().next());
    while search.next(&cfg).is_some() {}

    let mut diagram = Diagram::of_function(what, name);
    let graph = &mut diagram.graph;
    let mut new_successors = Vec::new();
    for node in cfg.node_indices() {
        let text = describe(cfg[node]);
        let is_reachable = search.discovered.is_visited(&node);
        new_successors.push(text.new_successors);
        graph.add_node(GraphNode {
            lines: text.lines,
            mark: text.mark,
            tags: Vec::from_iter((!is_reachable).then_some(Tag::Unreachable)),
            ..block_node(function, cfg[node])
        });
    }
    for edge in cfg.edge_references() {
        let is_new = new_successors[edge.source().index()].contains(&cfg[edge.target()]);
        let content = GraphEdge {
            label: edge_label(function, cfg[edge.source()], *edge.weight() as usize),
            mark: if is_new { Mark::Added } else { Mark::Same },
            ..GraphEdge::default()
        };
        graph.add_edge(edge.source(), edge.target(), content);
    }
    diagram.explain(Tag::Unreachable, "unreachable");
    diagram
}

pub(super) fn block_node(function: &Function, block: Block) -> GraphNode {
    let key = function.spell(block);
    // A bare number would read as a count, so an unnamed block keeps its `%`.
    let is_word = |name: &&str| !name.starts_with(|it: char| it.is_ascii_digit());
    GraphNode::new(&key, key.strip_prefix('%').filter(is_word).unwrap_or(&key))
}

/// When control takes the edge in this slot among the block's successors.
fn edge_label(function: &Function, block: Block, slot: usize) -> String {
    let Some(terminator) = function.terminator(block) else {
        return String::new();
    };
    let operands = function.operands(terminator);
    let word = match (function.op(terminator), slot) {
        (Op::Br, 0) if operands.len() > 1 => "T",
        (Op::Br, 1) => "F",
        (Op::Switch, 0) => "default",
        (Op::Switch, _) => {
            let case = operands.get(2 * slot);
            let case = case.and_then(|&case| function.pool().as_signed(case));
            return case.map_or("case".to_owned(), |case| case.to_string());
        }
        (Op::Invoke(_) | Op::CallBr(_), 0) => "normal",
        (Op::Invoke(_), _) | (Op::CleanupRet, _) => "unwind",
        (Op::CallBr(_), _) => "indirect",
        (Op::CatchSwitch { unwinds_to_caller }, _) => {
            let is_last = slot + 2 == operands.len();
            if is_last && !unwinds_to_caller {
                "unwind"
            } else {
                "catch"
            }
        }
        _ => "",
    };
    word.to_owned()
}
