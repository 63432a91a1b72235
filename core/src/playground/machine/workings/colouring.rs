//! The interference graph part of the way through colouring, with its stack and its spill costs.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::SecondaryMap;
use petgraph::graph::NodeIndex;

use super::{Subject, Table, TableRow, Workings, values_of};
use crate::graph::{Diagram, Form, GraphEdge, GraphNode, Mark, STRUCTURE_COLOURS, Tag};
use crate::machine::Choice;
use crate::machine::textbook::{Interference, Method, Problem, Temp};

/// Of a larger graph, only the part around the latest choice is drawn.
const MOST_NODES: usize = 20;
const LONGEST_NAME: usize = 9;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    InGraph,
    OnStack,
    Coloured(Temp),
    Spilled,
}

/// The graph after some choices.
struct Replay<'a> {
    problem: &'a Problem,
    graph: Interference,
    merged_into: SecondaryMap<Temp, Option<Temp>>,
    /// The values that each node stands for. A real register is a node once one is merged into it.
    members: BTreeMap<Temp, Vec<Temp>>,
    states: SecondaryMap<Temp, State>,
    stack: Vec<Temp>,
}

impl<'a> Replay<'a> {
    fn new(problem: &'a Problem, choices: &[Choice]) -> Self {
        let mut replay = Self {
            problem,
            graph: problem.interference(),
            merged_into: SecondaryMap::new(),
            members: BTreeMap::new(),
            states: SecondaryMap::new(),
            stack: Vec::new(),
        };
        for &choice in choices {
            match choice {
                Choice::Simplify { value, .. } | Choice::MaySpill { value, .. } => {
                    replay.states[value] = State::OnStack;
                    replay.stack.push(value);
                }
                Choice::Coalesce { kept, merged, .. } => replay.merged_into[merged] = Some(kept),
                Choice::Separate(one, other) => _ = replay.graph.add(one, other),
                Choice::Assign {
                    value, register, ..
                } => replay.states[value] = State::Coloured(register),
                Choice::Spill { value, .. } => replay.states[value] = State::Spilled,
                Choice::KeepCopy { .. } | Choice::Freeze(_) => {}
            }
        }
        replay
            .stack
            .retain(|&it| replay.states[it] == State::OnStack);
        for &value in &problem.values {
            let node = replay.node_of(value);
            replay.members.entry(node).or_default().push(value);
        }
        replay
    }

    fn node_of(&self, value: Temp) -> Temp {
        let chain = std::iter::successors(Some(value), |&it| self.merged_into[it]);
        chain.last().unwrap_or(value)
    }

    fn state(&self, node: Temp) -> State {
        match node.is_real() {
            true => State::Coloured(node),
            false => self.states[node],
        }
    }

    /// With the registers of its palette that it cannot have.
    fn neighbours(&self, node: Temp) -> BTreeSet<Temp> {
        let members = &self.members[&node];
        let near = members.iter().flat_map(|&it| self.graph.neighbours(it));
        let mut neighbours = BTreeSet::from_iter(near.map(|it| self.node_of(it)));
        let forbidden = (members.iter()).fold(0, |all, &it| all | self.problem.lives[it].forbidden);
        let palette = self.problem.palette(node).iter();
        neighbours.extend(palette.filter(|it| it.mask() & forbidden != 0));
        neighbours
    }

    /// In the order in which their intervals begin.
    fn shown(&self, latest: &[Temp]) -> Vec<Temp> {
        let mut shown = Vec::from_iter(self.members.keys().copied());
        let start = |node: &Temp| self.problem.lives[self.members[node][0]].start;
        if shown.len() > MOST_NODES {
            let centre = latest.first().or(shown.first()).copied();
            let near = centre.map(|it| self.neighbours(it)).unwrap_or_default();
            let middle = centre.as_ref().map_or(0, start);
            shown.sort_by_cached_key(|it| {
                (
                    !latest.contains(it),
                    !near.contains(it),
                    start(it).abs_diff(middle),
                )
            });
            shown.truncate(MOST_NODES);
        }
        shown.sort_by_key(start);
        shown
    }
}

pub fn show(subject: &Subject, problem: &Problem, method: Method, choices: &[Choice]) -> Workings {
    let replay = Replay::new(problem, choices);
    let latest = choices.last().into_iter().flat_map(|&it| values_of(it));
    let mut latest = Vec::from_iter(latest.map(|it| replay.node_of(it)));
    latest.retain(|it| replay.members.contains_key(it));
    let shown = replay.shown(&latest);
    let stack = replay.stack.iter().rev().map(|it| it.name());
    let rows = shown
        .iter()
        .map(|&node| row(subject, &replay, node, latest.contains(&node)));
    let columns = ["Node", "Degree", "Cost", "Cost ÷ degree", "Not in"];
    let mut tables = Vec::from_iter(
        (method == Method::Coloring).then(|| Table::list("Stack of nodes, top first", stack)),
    );
    tables.push(Table::new("Spill costs", &columns, rows));
    let mut note = "A line joins values that interfere, and a dotted one the ends of a copy. Dashed nodes are on the stack.".to_owned();
    if shown.len() < replay.members.len() {
        note += &format!(
            " These are {} of {} nodes.",
            shown.len(),
            replay.members.len()
        );
    }
    Workings {
        title: format!(
            "Interference in {}, with K = {}",
            subject.name(),
            problem.general().len()
        ),
        note,
        drawing: Some(diagram(subject, &replay, &shown, &latest).draw_on_ring()),
        is_fixed: true,
        tables,
        ..Workings::default()
    }
}

fn row(subject: &Subject, replay: &Replay, node: Temp, is_current: bool) -> TableRow {
    const MOST_NAMED: usize = 4;
    let (problem, members) = (replay.problem, &replay.members[&node]);
    let others = Vec::from_iter(members.iter().filter(|&&it| it != node));
    let mut names = vec![problem.label(node, subject.function)];
    names.extend(others.iter().take(MOST_NAMED).map(|it| it.name()));
    names.extend((others.len() > MOST_NAMED).then(|| "…".to_owned()));
    let mut cells = vec![names.join(" + ")];
    if !node.is_real() {
        let neighbours = replay.neighbours(node);
        let present = neighbours
            .iter()
            .filter(|&&it| replay.state(it) != State::OnStack);
        let degree = present.count();
        let cost: f32 = members.iter().map(|&it| problem.lives[it].cost).sum();
        let registers = Vec::from_iter(
            neighbours
                .iter()
                .filter(|it| it.is_real())
                .map(|it| it.name()),
        );
        cells.extend([
            degree.to_string(),
            format!("{cost:.1}"),
            format!("{:.1}", cost / degree.max(1) as f32),
            match registers.len() {
                ..=MOST_NAMED => registers.join(", "),
                count => format!("{count} registers"),
            },
        ]);
    }
    TableRow::new(cells, is_current)
}

fn diagram(subject: &Subject, replay: &Replay, shown: &[Temp], latest: &[Temp]) -> Diagram {
    let mut diagram = Diagram::of_function("Interference graph", &subject.name());
    diagram.form = Form::Network;
    for &node in shown {
        diagram.graph.add_node(GraphNode {
            mark: if latest.contains(&node) {
                Mark::Subject
            } else {
                Mark::Same
            },
            ..picture(subject, replay, node)
        });
    }
    let place = |node: Temp| {
        let index = shown.iter().position(|&it| it == node)?;
        (replay.state(node) != State::OnStack).then_some(NodeIndex::new(index))
    };
    let mut join = |one: Temp, other: Temp, tag: Tag| {
        if let Some((one, other)) = place(one).zip(place(other))
            && one != other
            && diagram.graph.find_edge_undirected(one, other).is_none()
        {
            let edge = GraphEdge {
                tags: vec![tag],
                ..GraphEdge::default()
            };
            diagram.graph.add_edge(one, other, edge);
        }
    };
    for &node in shown {
        (replay.neighbours(node).into_iter()).for_each(|other| join(node, other, Tag::Interferes));
    }
    for (_, to, from) in replay.problem.copies() {
        join(replay.node_of(to), replay.node_of(from), Tag::Copy);
    }
    diagram
}

fn picture(subject: &Subject, replay: &Replay, node: Temp) -> GraphNode {
    let problem = replay.problem;
    let mut members = [node]
        .into_iter()
        .chain(replay.members[&node].iter().copied());
    let mut title = node.name();
    if let Some(name) = members.find_map(|it| problem.ir_name(it, subject.function)) {
        title.push(' ');
        title.extend(name.chars().take(LONGEST_NAME));
    }
    let (badge, tag) = match replay.state(node) {
        State::InGraph => (String::new(), None),
        State::OnStack => (String::new(), Some(Tag::NotRun)),
        State::Spilled => ("spill".to_owned(), Some(Tag::Scalar)),
        State::Coloured(register) => {
            let colour = problem.palette(node).iter().position(|&it| it == register);
            let tag = colour.map(|it| Tag::Structure(1 + it as u8 % STRUCTURE_COLOURS));
            (
                if node.is_real() {
                    String::new()
                } else {
                    register.name()
                },
                tag,
            )
        }
    };
    GraphNode {
        badge,
        tags: Vec::from_iter(tag),
        ..GraphNode::new(&node.name(), &title)
    }
}
