//! Folds several nodes into one: a loop into its header, a subtree into its root, and pointers into
//! what they point to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;
use serde::{Deserialize, Serialize};

use super::drawing::Graph;
use super::{Drawing, Form, GraphEdge, GraphLine, GraphNode, Mark, Tag, short_count};
use crate::text::Class as TokenClass;
use crate::trace::Token;

/// A line of pointers' names ends about here.
const POINTER_COLUMNS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fold {
    Open,
    Closed,
}

/// The folds that the user has opened or closed, by the key of the node that heads each.
pub type FoldChoices = BTreeMap<String, Fold>;

impl Drawing {
    /// The heads of the folds in the order in which they close, each with the number of nodes that
    /// closing it then hides. Inner folds come first, and among equals those that hide most.
    pub(super) fn folds(&self) -> Vec<(usize, usize)> {
        let mut members = vec![0; self.nodes.len()];
        for head in self.nodes.iter().filter_map(|node| node.within) {
            members[head] += 1;
        }
        let (mut waiting, mut heights) = (members.clone(), vec![0; members.len()]);
        let mut ready: Vec<usize> = (0..members.len()).filter(|&it| members[it] == 0).collect();
        while let Some(node) = ready.pop() {
            if let Some(head) = self.nodes[node].within {
                heights[head] = heights[head].max(heights[node] + 1);
                waiting[head] -= 1;
                ready.extend((waiting[head] == 0).then_some(head));
            }
        }
        let mut folds: Vec<_> = members
            .into_iter()
            .enumerate()
            .filter(|&(_, count)| count > 0)
            .collect();
        folds.sort_by_key(|&(head, count)| (heights[head], Reverse(count)));
        folds
    }

    /// For each node, the head of the outermost closed fold around it, or else itself.
    pub(super) fn hosts(&self, is_closed: &[bool]) -> Vec<usize> {
        let mut hosts: Vec<usize> = (0..self.nodes.len()).collect();
        let mut members = vec![Vec::new(); hosts.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(head) = node.within {
                members[head].push(index);
            }
        }
        for (head, _) in self.folds().into_iter().rev() {
            if is_closed[head] || hosts[head] != head {
                for &member in &members[head] {
                    hosts[member] = hosts[head];
                }
            }
        }
        hosts
    }

    /// For each node, what it points to if it is a mere pointer, or else itself. That is a box of SSA
    /// values, or a variable with one edge that only such boxes point to.
    pub(super) fn pointees(&self) -> Vec<usize> {
        let has = |node: usize, wanted: fn(&Tag) -> bool| {
            self.nodes[node].content.tags.iter().any(wanted)
        };
        // Only values and variables are shown by their keys.
        let is_named = |node: usize| self.nodes[node].content.title == self.nodes[node].content.key;
        let mut is_pointer: Vec<bool> = (0..self.nodes.len())
            .map(|node| {
                is_named(node) && !has(node, |tag| matches!(tag, Tag::Structure(_) | Tag::Call))
            })
            .collect();
        let mut targets = vec![None; self.nodes.len()];
        for edge in &self.edges {
            is_pointer[edge.target] &= has(edge.source, |tag| *tag == Tag::Scalar);
            is_pointer[edge.source] &= targets[edge.source].replace(edge.target).is_none();
        }
        let step = |node: usize| {
            targets[node]
                .filter(|_| is_pointer[node] && self.nodes[node].content.fields.len() <= 1)
                .unwrap_or(node)
        };
        (0..self.nodes.len()).map(|node| step(step(node))).collect()
    }

    /// The graph with each node folded into its host. `trim` is applied to each node that stays.
    pub(super) fn folded(&self, hosts: &[usize], trim: impl Fn(&mut GraphNode)) -> Graph {
        let mut guests = vec![Vec::new(); hosts.len()];
        for (index, &host) in hosts
            .iter()
            .enumerate()
            .filter(|&(index, &host)| index != host)
        {
            guests[host].push(&self.nodes[index].content);
        }
        let mut graph = Graph::new();
        let mut places = vec![NodeIndex::end(); hosts.len()];
        for index in (0..hosts.len()).filter(|&index| hosts[index] == index) {
            let mut node = self.nodes[index].content.clone();
            if !guests[index].is_empty() {
                take_in(&mut node, &guests[index], self.form);
            }
            trim(&mut node);
            places[index] = graph.add_node(node);
        }
        let mut merged = BTreeMap::new();
        for edge in &self.edges {
            let ends = [edge.source, edge.target].map(|end| hosts[end]);
            let is_fold = |node: usize| self.form != Form::Memory && !guests[node].is_empty();
            if ends[0] == ends[1] && (edge.source != edge.target || is_fold(ends[0])) {
                continue;
            }
            let [source, target] = ends.map(|end| places[end]);
            match merged.get(&ends).filter(|_| is_fold(ends[0])) {
                Some(&earlier) => merge(&mut graph[earlier], &edge.content),
                None => {
                    merged.insert(ends, graph.add_edge(source, target, edge.content.clone()));
                }
            }
        }
        graph
    }
}

fn take_in(host: &mut GraphNode, guests: &[&GraphNode], form: Form) {
    host.holds
        .extend(guests.iter().map(|guest| guest.key.clone()));
    let mut marks = guests.iter().map(|guest| guest.mark);
    match marks.find(|&mark| mark != Mark::Same) {
        Some(Mark::Subject) if host.mark == Mark::Same => host.mark = Mark::Subject,
        Some(_) if host.mark == Mark::Same => host.mark = Mark::Changed,
        _ => {}
    }
    let size = match form {
        Form::Memory => return host.lines.push(pointer_line(guests)),
        Form::Flow => format!("loop of {}", guests.len() + 1),
        Form::Tree | Form::Network => format!("+{}", guests.len()),
    };
    host.badge = match host.count {
        Some(count) => format!("{} ({size})", short_count(count)),
        None => size,
    };
    host.lines.clear();
    host.tags.push(Tag::Folded);
}

/// "← %list %p …". Variables come first, since they have the program's own names.
fn pointer_line(pointers: &[&GraphNode]) -> GraphLine {
    let token = |text: &str, class| Token {
        text: text.to_owned(),
        class,
        marked: false,
    };
    let mut pointers = pointers.to_vec();
    pointers.sort_by_key(|it| it.tags.contains(&Tag::Scalar));
    let mut line = GraphLine {
        tokens: vec![token("←", TokenClass::Comment)],
        is_essential: true,
        ..GraphLine::default()
    };
    let mut is_whole = pointers.iter().all(|it| it.lines.is_empty());
    for (index, pointer) in pointers.iter().enumerate() {
        if index > 0 && line.text().chars().count() + pointer.title.len() > POINTER_COLUMNS {
            is_whole = false;
            break;
        }
        let class = if pointer.title == pointer.key {
            TokenClass::Local
        } else {
            TokenClass::Plain
        };
        line.tokens
            .extend([token(" ", TokenClass::Plain), token(&pointer.title, class)]);
    }
    if !is_whole {
        let names = pointers.iter().flat_map(|it| {
            std::iter::once(it.title.clone()).chain(it.lines.iter().map(GraphLine::text))
        });
        line.unabridged = Some(names.collect::<Vec<_>>().join(" "));
        line.tokens.push(token(" …", TokenClass::Comment));
    }
    line
}

/// Two ways out of one fold to one place. Their conditions differ, so only their count is kept.
fn merge(edge: &mut GraphEdge, other: &GraphEdge) {
    if other.count > edge.count {
        edge.tags.clone_from(&other.tags);
    }
    edge.count = edge
        .count
        .zip(other.count)
        .map(|(one, other)| one.saturating_add(other));
    edge.label = edge.count.map(short_count).unwrap_or_default();
    if edge.mark == Mark::Same {
        edge.mark = other.mark;
    }
}
