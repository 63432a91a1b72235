//! The scheduler at work on one stretch of a block: its dependence graph and its ready list.

use std::cmp::Reverse;

use petgraph::graph::NodeIndex;

use super::{Subject, Table, TableRow, Workings, window};
use crate::graph::{Diagram, Form, GraphEdge, GraphNode, Mark, Tag};
use crate::machine::schedule::{Kind, Pipeline, Schedule};
use crate::playground::{Diagnostic, tokens};

/// So many of its instructions have been `issued`. The code is in its new order already.
pub fn show(subject: &Subject, schedule: &Schedule, issued: usize) -> Result<Workings, Diagnostic> {
    let (nodes, issues) = (&schedule.nodes, &schedule.issues[..issued]);
    let site = |place| (schedule.block, schedule.start + place);
    let code = subject.code((0..nodes.len()).map(site))?;
    let mut places = vec![0; nodes.len()];
    for (place, issue) in schedule.issues.iter().enumerate() {
        places[issue.node] = place;
    }
    let text = |node: usize| tokens::joined(&code[places[node]]);

    // The list is the one from which the latest instruction was chosen.
    let mut pipeline = Pipeline::new(nodes);
    for issue in issues.iter().take(issued.saturating_sub(1)) {
        pipeline.issue(issue.node);
    }
    let (latest, cycle) = (
        issues.last().map(|it| it.node),
        issues.last().map_or(0, |it| it.cycle),
    );
    let mut candidates = Vec::from_iter(pipeline.candidates());
    candidates.sort_by_key(|&(node, from)| (from > cycle, Reverse(nodes[node].path), node));
    let ready = candidates.iter().map(|&(node, from)| {
        let state = match from > cycle {
            true => format!("in cycle {from}"),
            false => "now".to_owned(),
        };
        let cells = [text(node), nodes[node].path.to_string(), state];
        TableRow::new(cells, Some(node) == latest)
    });
    let hundredths = |cycles: u32| (100 * cycles / schedule.cycles_after.max(1)) as u8;
    let order = issues[window(issued, issued)].iter().map(|issue| {
        let latency = nodes[issue.node].latency;
        let cells = [
            issue.cycle.to_string(),
            text(issue.node),
            latency.to_string(),
        ];
        TableRow {
            bar: Some([issue.cycle, latency].map(hundredths)),
            ..TableRow::new(cells, Some(issue.node) == latest)
        }
    });
    let tables = vec![
        Table::new(
            &format!("Ready list in cycle {cycle}"),
            &["Instruction", "Path", "Ready"],
            ready,
        ),
        Table::new("Issued", &["Cycle", "Instruction", "Latency", ""], order),
    ];
    let node = |index: usize| GraphNode {
        badge: format!("path {}", nodes[index].path),
        mark: if Some(index) == latest {
            Mark::Subject
        } else {
            Mark::Same
        },
        tags: Vec::from_iter((places[index] >= issued).then_some(Tag::NotRun)),
        ..GraphNode::new(
            &index.to_string(),
            &subject.selected.caption(site(places[index])),
        )
    };
    let block = (schedule.origin).map_or_else(|| subject.name(), |it| subject.function.spell(it));
    let workings = Workings {
        title: format!(
            "Scheduling {block}: {} → {} cycles",
            schedule.cycles_before, schedule.cycles_after
        ),
        note: format!(
            "An edge has the cycles to wait. The critical path is red, and takes {}. Dashed nodes are not issued yet.",
            schedule.critical_cycles()
        ),
        tables,
        ..Workings::default()
    };
    Ok(workings.with_drawing(graph(subject, schedule, node).draw()))
}

fn graph(subject: &Subject, schedule: &Schedule, node: impl Fn(usize) -> GraphNode) -> Diagram {
    let mut diagram = Diagram::of_function("Dependences", &subject.name());
    diagram.form = Form::Network;
    let graph = &mut diagram.graph;
    let start = graph.add_node(GraphNode {
        tags: vec![Tag::Scalar],
        ..GraphNode::new("start", "start")
    });
    for index in 0..schedule.nodes.len() {
        graph.add_node(node(index));
    }
    let (critical, at) = (schedule.critical_path(), |index| NodeIndex::new(index + 1));
    let edge = |label: String, is_critical: bool| GraphEdge {
        label,
        tags: Vec::from_iter(is_critical.then_some(Tag::Critical)),
        ..GraphEdge::default()
    };
    let mut roots = Vec::from_iter(Pipeline::new(&schedule.nodes).candidates());
    roots.sort_unstable();
    for (root, _) in roots {
        graph.add_edge(
            start,
            at(root),
            edge(String::new(), critical.first() == Some(&root)),
        );
    }
    for (from, node) in schedule.nodes.iter().enumerate() {
        for dependence in &node.successors {
            let label = match dependence.kind {
                Kind::Value => dependence.delay.to_string(),
                Kind::Memory => "memory".to_owned(),
                Kind::Flags => "flags".to_owned(),
            };
            let is_critical = critical.windows(2).any(|it| it == [from, dependence.to]);
            graph.add_edge(at(from), at(dependence.to), edge(label, is_critical));
        }
    }
    diagram
}
