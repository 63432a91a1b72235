//! The dominator and post-dominator trees of a function.

use petgraph::graph::NodeIndex;

use super::cfg::block_node;
use super::{Diagram, Form, GraphEdge, GraphNode};
use crate::analysis::post_dominators::PostDominators;
use crate::ir::{Block, Dominators, Function};

/// `describe` fills in each block's node.
pub fn dominator_tree(
    name: &str,
    function: &Function,
    tree: &Dominators,
    describe: impl Fn(Block, &mut GraphNode),
) -> Diagram {
    let mut diagram = Diagram::of_function("Dominator tree", name);
    let roots: Vec<Block> = function.entry().into_iter().collect();
    let children = |block| tree.children(block);
    add_trees(&mut diagram, function, None, &roots, children, describe);
    diagram
}

/// Its root stands for leaving the function, by whichever way.
pub fn post_dominator_tree(
    name: &str,
    function: &Function,
    tree: &PostDominators,
    describe: impl Fn(Block, &mut GraphNode),
) -> Diagram {
    let mut diagram = Diagram::of_function("Post-dominator tree", name);
    let exit = diagram.graph.add_node(GraphNode::new("(exit)", "(exit)"));
    let children = |block| tree.children(block);
    add_trees(
        &mut diagram,
        function,
        Some(exit),
        tree.top(),
        children,
        describe,
    );
    diagram
}

fn add_trees<'a>(
    diagram: &mut Diagram,
    function: &Function,
    above: Option<NodeIndex>,
    roots: &[Block],
    children: impl Fn(Block) -> &'a [Block],
    describe: impl Fn(Block, &mut GraphNode),
) {
    diagram.form = Form::Tree;
    let mut pending: Vec<_> = roots.iter().rev().map(|&root| (above, root)).collect();
    while let Some((parent, block)) = pending.pop() {
        let mut content = block_node(function, block);
        describe(block, &mut content);
        let node = diagram.graph.add_node(content);
        if let Some(parent) = parent {
            diagram.graph.add_edge(parent, node, GraphEdge::default());
        }
        pending.extend(children(block).iter().rev().map(|&it| (Some(node), it)));
    }
}
