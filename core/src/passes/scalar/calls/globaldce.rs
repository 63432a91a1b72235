//! Dead global elimination: erases the functions and variables that nothing can reach.
//!
//! ```text
//! define internal i32 @helper() { ... }     =>
//! define i32 @main() { ret i32 0 }                define i32 @main() { ret i32 0 }
//! ```
//!
//! What another module may need is live, and so is whatever a live global names. The rest goes,
//! users before what they use. Globals that name each other in a circle go in one step.
//!
//! Needs nothing. Keeps or erases a comdat as a whole.

use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use crate::analysis::call_graph::references;
use crate::ir::*;
use crate::trace::{Context, Fact, Rule};

static UNUSED: Rule = Rule {
    name: "unused",
    facts: "global",
    title: "erase {global}",
    why: "Nothing in this module uses {global}, and no other module depends on finding it here.",
};

static UNUSED_CIRCLE: Rule = Rule {
    name: "unused-circle",
    facts: "globals",
    title: "erase {globals..}",
    why: "{globals..} only keep each other alive, and no other module depends on finding them here.",
};

pub fn run(cx: &mut Context) -> Result<(), Complaint> {
    erase_dead(cx, |_| true);
    Ok(())
}

/// Erases the dead globals, as far as `may_go` allows.
pub fn erase_dead(cx: &mut Context, may_go: impl Fn(Global) -> bool) {
    let graph = reference_graph(cx.module());
    // Each group comes before all that it refers to.
    for mut group in kosaraju_scc(&graph).into_iter().rev() {
        group.sort();
        let is_needed = |&node: &NodeIndex| {
            let is_live_user =
                |user| group.binary_search(&user).is_err() && cx.module().contains(graph[user]);
            !may_go(graph[node])
                || !is_discardable(cx.module(), graph[node])
                || graph.neighbors_directed(node, Incoming).any(is_live_user)
        };
        if group.iter().any(is_needed) {
            continue;
        }
        let facts: Vec<Fact> = group.iter().map(|&node| graph[node].into()).collect();
        let rule = if group.len() == 1 {
            &UNUSED
        } else {
            &UNUSED_CIRCLE
        };
        cx.step(rule, &facts, |step| {
            for &node in &group {
                step.erase_global(graph[node]);
            }
        });
    }
}

/// An edge for each global that another names, and both ways between the members of a comdat.
fn reference_graph(module: &Module) -> DiGraph<Global, ()> {
    let mut graph = DiGraph::new();
    let nodes: FxHashMap<Global, NodeIndex> = module
        .globals()
        .map(|global| (global, graph.add_node(global)))
        .collect();
    let mut first_in_comdat = FxHashMap::default();
    for global in module.globals() {
        let node = nodes[&global];
        for named in references(module, global)
            .iter()
            .filter_map(|named| nodes.get(named))
        {
            graph.add_edge(node, *named, ());
        }
        if let Some(comdat) = module.header(global).comdat {
            let first = *first_in_comdat.entry(comdat).or_insert(node);
            graph.add_edge(first, node, ());
            graph.add_edge(node, first, ());
        }
    }
    graph
}

/// Whether every other module that needs the global has a copy of its own, or cannot name it.
fn is_discardable(module: &Module, global: Global) -> bool {
    use Linkage::*;
    let header = module.header(global);
    let is_declaration = match header.kind {
        GlobalKind::Variable { initializer, .. } => initializer.is_none(),
        GlobalKind::Function { .. } => module.body(global).is_none(),
        GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => false,
    };
    is_declaration
        || matches!(
            header.linkage,
            Private | Internal | Linkonce | LinkonceOdr | AvailableExternally
        )
}
