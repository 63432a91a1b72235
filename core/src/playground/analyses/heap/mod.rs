//! Data Structure Analysis to look at: one function's graph after a phase, or at any stage of it.

mod facts;
mod legend;
mod names;
mod picture;
mod relevance;
mod stages;
mod words;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use facts::{HeapFact, HeapFacts, HeapNode, HeapNodeQuery, heap_node};

use crate::analysis::dsa::{Dsa, NodeId, Phase};
use crate::graph::{Diagram, Mark, Stage, StageUnit};
use crate::ir::{Global, Module};
use crate::playground::graphs;
use crate::playground::graphs::{Detail, GraphKind, GraphQuery};
use crate::playground::{Diagnostic, Snapshot};
use names::Names;
pub(super) use names::clipped;
use picture::Picture;
pub(super) use picture::rows;
use stages::Walk;

/// One function's graph in one phase.
struct Study<'a> {
    module: &'a Module,
    dsa: Rc<Dsa>,
    function: Global,
    phase: Phase,
    /// Variables that have no edge are drawn too, and memory that leads to no heap is not folded.
    shows_plain_variables: bool,
    names: Names<'a>,
}

fn heap_study<'a>(snapshot: Snapshot<'a>, query: &GraphQuery) -> Result<Study<'a>, Diagnostic> {
    let function = graphs::valid_subject(snapshot, query)?.global;
    let module = snapshot.module();
    Ok(Study {
        module,
        dsa: snapshot.history.recorder().analyses.of_module(module),
        function,
        phase: match query.kind {
            GraphKind::DsaLocal => Phase::Local,
            GraphKind::DsaBottomUp => Phase::BottomUp,
            _ => Phase::TopDown,
        },
        shows_plain_variables: query.detail == Detail::Full,
        names: Names::new(module),
    })
}

pub(in crate::playground) fn heap_diagram(
    snapshot: Snapshot,
    query: &GraphQuery,
) -> Result<Diagram, Diagnostic> {
    let study = heap_study(snapshot, query)?;
    let walk = Walk::new(&study, query.stage);
    let picture = Picture::new(&study, &walk.now);
    let caption = match walk.now.event {
        Some(event) => words::event(&study, event, walk.merges()),
        None => words::summary(&study, picture.structures),
    };
    let mut diagram = picture.diagram;
    if let Some(before) = &walk.before {
        mark_against(&mut diagram, &Picture::new(&study, before).diagram);
    }
    legend::add(&study, &mut diagram, picture.left_out, picture.flags);
    diagram.caption = caption;
    diagram.stage = Some(Stage::new(walk.at, walk.count, StageUnit::Stage));
    Ok(diagram)
}

/// The colour of each heap node in the function's bottom-up graph.
pub(in crate::playground) fn structure_colours(
    module: &Module,
    dsa: Rc<Dsa>,
    function: Global,
) -> FxHashMap<NodeId, u8> {
    let study = Study {
        module,
        dsa,
        function,
        phase: Phase::BottomUp,
        shows_plain_variables: false,
        names: Names::new(module),
    };
    Picture::new(&study, &Walk::new(&study, None).now).colours
}

/// Marks the nodes and edges that are new since the stage before, and the nodes that changed.
pub(super) fn mark_against(diagram: &mut Diagram, before: &Diagram) {
    let (now, before) = (&mut diagram.graph, &before.graph);
    for node in now.node_weights_mut() {
        node.mark = match before.node_weights().find(|old| old.key == node.key) {
            None => Mark::Added,
            Some(old)
                if (&old.badge, &old.fields, &old.lines)
                    != (&node.badge, &node.fields, &node.lines) =>
            {
                Mark::Changed
            }
            Some(_) => Mark::Same,
        };
    }
    for edge in now.edge_indices() {
        let new = &now.raw_edges()[edge.index()];
        let ends = (&now[new.source()].key, &now[new.target()].key);
        let mut old_edges = before.raw_edges().iter();
        if !old_edges.any(|old| (&before[old.source()].key, &before[old.target()].key) == ends) {
            now[edge].mark = Mark::Added;
        }
    }
}
