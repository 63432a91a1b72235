//! The call graph of a module.

use petgraph::visit::EdgeRef;

use super::{Diagram, Form, GraphEdge, GraphNode, Tag};
use crate::analysis::call_graph::CallGraph;
use crate::ir::{Global, Module};

/// Intrinsics are left out: they are instructions in all but spelling.
pub fn call_graph(module: &Module) -> Diagram {
    let calls = CallGraph::new(module);
    let mut diagram = Diagram {
        title: "Call graph".to_owned(),
        form: Form::Network,
        ..Diagram::default()
    };
    let mut shown: Vec<_> = calls.graph.node_indices().collect();
    shown.retain(|&node| !module.name_text(calls.graph[node]).starts_with("llvm."));
    // The first node goes on top.
    shown.sort_by_cached_key(|&node| {
        let mut callers = calls.graph.neighbors_directed(node, petgraph::Incoming);
        let function = calls.graph[node];
        let is_called = callers.any(|caller| caller != node);
        (
            module.name_text(function) != "main",
            module.body(function).is_none(),
            is_called,
        )
    });

    let mut nodes = vec![None; calls.graph.node_count()];
    for node in shown {
        let content = function_node(module, &calls, calls.graph[node]);
        nodes[node.index()] = Some(diagram.graph.add_node(content));
    }
    for edge in calls.graph.edge_references() {
        if let (Some(caller), Some(callee)) =
            (nodes[edge.source().index()], nodes[edge.target().index()])
        {
            let label = match edge.weight() {
                1 => String::new(),
                count => format!("×{count}"),
            };
            diagram.graph.add_edge(
                caller,
                callee,
                GraphEdge {
                    label,
                    ..GraphEdge::default()
                },
            );
        }
    }
    diagram.explain(Tag::Declared, "only declared");
    diagram
}

fn function_node(module: &Module, calls: &CallGraph, function: Global) -> GraphNode {
    let name = module.spell(function);
    let remarks = [
        (calls.is_recursive(function), "recursive"),
        (calls.is_address_taken(function), "address taken"),
        (calls.indirect_calls(function) > 0, "calls a pointer"),
    ];
    let remarks = remarks
        .into_iter()
        .filter_map(|(holds, words)| holds.then_some(words));
    GraphNode {
        badge: remarks.collect::<Vec<_>>().join(", "),
        tags: module
            .body(function)
            .is_none()
            .then_some(Tag::Declared)
            .into_iter()
            .collect(),
        ..GraphNode::new(&name, &name)
    }
}
