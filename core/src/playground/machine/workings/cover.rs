//! One pattern of instruction selection: the tree of IR that it covers, and its code.

use petgraph::graph::NodeIndex;

use super::{MOST_ROWS, Subject, Table, TableRow, Workings, window};
use crate::graph::{Diagram, Form, GraphEdge, GraphNode, Mark, Tag};
use crate::ir::{Inst, Name, Value};
use crate::machine::Patterns;
use crate::playground::{Diagnostic, tokens};
use crate::text::view;

const MOST_OPERANDS: usize = 6;
/// A pattern that covers more is too wide for a pane, without zooming.
const MOST_SEEN_AT_ONCE: usize = 5;
const LONGEST_CONSTANT: usize = 20;

pub fn show(subject: &Subject, latest: Inst) -> Result<Workings, Diagnostic> {
    let patterns = Patterns::new(subject.selected, subject.function);
    let roots = Vec::from_iter(patterns.roots());
    let step = subject.snapshot.history.step(subject.snapshot.point);
    // Outside the patterns' own steps, the largest that can be seen at once says most.
    let size =
        |&root: &Inst| Some(patterns.covered(root).len()).filter(|&it| it <= MOST_SEEN_AT_ONCE);
    let largest = || roots.iter().copied().rev().max_by_key(size);
    let root = match step.is_some_and(|it| it.depth > 0) {
        true => latest,
        false => largest().unwrap_or(latest),
    };
    let code = subject.code(patterns.sites(root).iter().copied().take(MOST_ROWS))?;
    let code = code
        .iter()
        .map(|it| TableRow::new([tokens::joined(it)], false));
    let row = |&other: &Inst| {
        let covered = patterns
            .covered(other)
            .into_iter()
            .map(|it| title(subject, it));
        let count = patterns.sites(other).len().to_string();
        TableRow::new([Vec::from_iter(covered).join(", "), count], other == root)
    };
    let current = roots.iter().position(|&it| it == root).unwrap_or(0);
    let rows = roots[window(roots.len(), current)].iter().map(row);
    let workings = Workings {
        title: format!("Instruction selection in {}", subject.name()),
        note: "One pattern covers the marked nodes. The leaves are its inputs.".to_owned(),
        tables: vec![
            Table::new("Its code", &[], code),
            Table::new("Patterns", &["Covers", "Instructions"], rows),
        ],
        ..Workings::default()
    };
    Ok(workings.with_drawing(tree(subject, &patterns.covered(root)).draw()))
}

fn title(subject: &Subject, inst: Inst) -> String {
    let (function, operation) = (subject.function, subject.function.op(inst).mnemonic());
    match function.name(inst) {
        Name::NONE => operation.to_owned(),
        _ => format!("{} = {operation}", function.spell(inst)),
    }
}

/// Each covered instruction comes after one of its users. With a second user it is a leaf.
fn tree(subject: &Subject, covered: &[Inst]) -> Diagram {
    let mut diagram = Diagram::of_function("Pattern", &subject.name());
    // As a tree it would be folded to save room.
    diagram.form = Form::Network;
    for (index, &inst) in covered.iter().enumerate() {
        diagram.graph.add_node(GraphNode {
            mark: Mark::Changed,
            ..GraphNode::new(&format!("covered {index}"), &title(subject, inst))
        });
    }
    let mut has_parent = vec![false; covered.len()];
    for (user, &inst) in covered.iter().enumerate() {
        let operands = subject.function.operands(inst).iter();
        let values = operands.filter(|it| it.as_block().is_none());
        for (count, &operand) in values.enumerate() {
            let inner = covered.iter().position(|&it| Value::Inst(it) == operand);
            let child = match inner.filter(|&it| it > user && !has_parent[it]) {
                Some(inner) => {
                    has_parent[inner] = true;
                    NodeIndex::new(inner)
                }
                None if count >= MOST_OPERANDS => continue,
                None => diagram.graph.add_node(GraphNode {
                    tags: vec![Tag::Scalar],
                    ..GraphNode::new(&format!("leaf {user}.{count}"), &leaf(subject, operand))
                }),
            };
            (diagram.graph).add_edge(NodeIndex::new(user), child, GraphEdge::default());
        }
    }
    diagram
}

fn leaf(subject: &Subject, value: Value) -> String {
    let Value::Const(constant) = value else {
        return subject.function.spell(value);
    };
    let mut text = view::constant(subject.snapshot.module(), constant);
    if let Some((cut, _)) = text.char_indices().nth(LONGEST_CONSTANT) {
        text.replace_range(cut.., "…");
    }
    text
}
