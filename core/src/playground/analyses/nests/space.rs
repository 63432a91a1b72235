//! The picture of an iteration space: the first iterations of one or two loops, and an arrow from
//! each to the nearest that depends on it.

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use crate::analysis::dependence::{Dependence, Direction, Finding, Kind, Level, Reference};
use crate::analysis::evolution::{Atom, Evolution, Expr};
use crate::graph::{Diagram, Drawing, GraphEdge, GraphNode, Tag};
use crate::ir::Block;

/// How many iterations each axis has room for, if there is one and if there are two.
const ROOM: [&[i128]; 2] = [&[7], &[4, 5]];

/// An iteration of each axis's loop, counted from 0.
type Iteration = Vec<i128>;

pub(super) struct Space<'a> {
    pub evolution: &'a Evolution<'a>,
    /// The headers of one or two loops, the outer first.
    pub axes: &'a [Block],
    /// Each axis must be around both accesses of each.
    pub dependences: &'a [(&'a Finding, Dependence)],
}

/// The iterations that an axis shows, each with its place. If the distance is too long for the room,
/// it leaves a gap and goes on at that distance.
pub fn axis(distance: i128, room: i128) -> Vec<(i128, i32)> {
    let half = room / 2;
    match distance < room {
        true => (0..room).zip(0..).collect(),
        false => {
            let far = (distance..distance + half).zip(half as i32 + 1..);
            (0..half).zip(0..).chain(far).collect()
        }
    }
}

pub fn arrow(kind: Kind, is_sure: bool) -> GraphEdge {
    let kind = match kind {
        Kind::Flow => Tag::Flow,
        Kind::Anti => Tag::Anti,
        Kind::Output => Tag::Output,
    };
    GraphEdge {
        tags: [kind]
            .into_iter()
            .chain((!is_sure).then_some(Tag::Possible))
            .collect(),
        ..GraphEdge::default()
    }
}

pub fn explain_arrows(diagram: &mut Diagram) {
    diagram.explain(Tag::Flow, "flow: write, then read");
    diagram.explain(Tag::Anti, "anti: read, then write");
    diagram.explain(Tag::Output, "output: two writes");
    if diagram
        .graph
        .edge_weights()
        .any(|it| it.tags.contains(&Tag::Possible))
    {
        diagram.note("▷ only possible");
    }
}

impl Space<'_> {
    pub fn draw(&self, mut diagram: Diagram) -> Drawing {
        let (iterations, cells): (Vec<Iteration>, Vec<(i32, i32)>) =
            self.iterations().into_iter().unzip();
        for iteration in &iterations {
            let title = Vec::from_iter(iteration.iter().map(i128::to_string)).join(",");
            diagram.graph.add_node(GraphNode::new(&title, &title));
        }
        for (finding, dependence) in self.dependences {
            for (source, sink, is_sure) in self.meetings(finding, dependence, &iterations) {
                let (source, sink) = (NodeIndex::new(source), NodeIndex::new(sink));
                let edge = arrow(dependence.kind, is_sure);
                let twin = (diagram.graph.edges_connecting(source, sink))
                    .find(|it| it.weight().tags[0] == edge.tags[0])
                    .map(|it| it.id());
                match twin {
                    Some(twin) if is_sure => diagram.graph[twin] = edge,
                    Some(_) => {}
                    None => {
                        diagram.graph.add_edge(source, sink, edge);
                    }
                }
            }
        }
        let signs = ["↓", "→"][2 - self.axes.len()..].iter();
        for (sign, &header) in signs.zip(self.axes) {
            diagram.note(&format!("{sign} {}", self.evolution.body().spell(header)));
        }
        explain_arrows(&mut diagram);
        if diagram.graph.edge_count() == 0 && !self.dependences.is_empty() {
            diagram.note("no dependence joins two of these");
        }
        diagram.draw_on_grid(&cells)
    }

    /// Each with its row and its column.
    fn iterations(&self) -> Vec<(Iteration, (i32, i32))> {
        let mut found = vec![(Iteration::new(), (0, 0))];
        for (&header, &room) in self.axes.iter().zip(ROOM[self.axes.len() - 1]) {
            let distances = self
                .dependences
                .iter()
                .filter_map(|(finding, dependence)| level_at(finding, dependence, header).distance);
            let shown = axis(distances.map(i128::abs).max().unwrap_or(0), room);
            let mut longer = Vec::new();
            for (outer, (_, row)) in found {
                for &(number, column) in shown.iter().filter(|it| self.runs(header, &outer, it.0)) {
                    longer.push(([&outer[..], &[number]].concat(), (row, column)));
                }
            }
            found = longer;
        }
        found
    }

    /// Whether a loop may get to this iteration. It is false beyond the end of a short or a triangular loop.
    fn runs(&self, header: Block, outer: &[i128], number: i128) -> bool {
        let evolution = self.evolution;
        evolution.loops_around(header).take(1).all(|current| {
            evolution.counted_exits(current).iter().all(|exit| {
                let is_at_bottom = current.latches(&evolution.body()).contains(&exit.block);
                let trips = self.at(&exit.repeats, outer).offset(is_at_bottom.into());
                trips.as_constant().is_none_or(|trips| number < trips)
            })
        })
    }

    fn at(&self, expr: &Expr, iteration: &[i128]) -> Expr {
        let axes = self.axes.iter().zip(iteration);
        axes.fold(expr.clone(), |expr, (&header, &number)| {
            self.evolution.in_iteration(&expr, header, &number.into())
        })
    }

    /// For each iteration, by its place: the nearest that depends on it, and whether the addresses
    /// surely meet there.
    fn meetings(
        &self,
        finding: &Finding,
        dependence: &Dependence,
        iterations: &[Iteration],
    ) -> Vec<(usize, usize, bool)> {
        let (source, sink) = match dependence.source == finding.first.inst {
            true => (&finding.first, &finding.second),
            false => (&finding.second, &finding.first),
        };
        let sink_address = self.along_hidden_loops(finding, dependence, [source, sink]);
        let [from, to] = [&source.address, &sink_address]
            .map(|address| Vec::from_iter(iterations.iter().map(|it| self.at(address, it))));
        let mut meetings = Vec::new();
        for (start, earlier) in iterations.iter().enumerate() {
            let mut candidates = Vec::new();
            for (end, later) in iterations.iter().enumerate() {
                let steps = || earlier.iter().zip(later).map(|(one, other)| other - one);
                let mut levels = self
                    .axes
                    .iter()
                    .map(|&it| level_at(finding, dependence, it))
                    .zip(steps());
                if start == end || !levels.all(|(level, step)| allows(level, step)) {
                    continue;
                }
                let gap = to[end].minus(&from[start]).as_constant();
                if gap.is_none_or(|gap| -sink.size < gap && gap < source.size) {
                    candidates.push((steps().map(i128::abs).sum::<i128>(), end, gap.is_some()));
                }
            }
            meetings.extend(
                candidates
                    .into_iter()
                    .min()
                    .map(|(_, end, is_sure)| (start, end, is_sure)),
            );
        }
        meetings
    }

    /// The sink's address, in terms of the source's iteration of the loops that are no axes.
    fn along_hidden_loops(
        &self,
        finding: &Finding,
        dependence: &Dependence,
        [source, sink]: [&Reference; 2],
    ) -> Expr {
        let mut address = sink.address.clone();
        let levels = finding.loops.iter().zip(&dependence.levels);
        for (&header, level) in levels.filter(|(header, _)| !self.axes.contains(header)) {
            let moves = |it: &Reference| it.address.chain(header).len() > 1;
            match level.distance {
                Some(distance) => {
                    let later = Expr::iteration(header).offset(distance);
                    address = self.evolution.in_iteration(&address, header, &later);
                }
                None if moves(source) || moves(sink) => return Atom::Unknown.into(),
                None => {}
            }
        }
        address
    }
}

fn level_at(finding: &Finding, dependence: &Dependence, header: Block) -> Level {
    let place = finding.loops.iter().position(|&it| it == header);
    dependence.levels[place.expect("each axis is around both accesses")]
}

/// Whether the sink can be this many iterations after the source.
fn allows(level: Level, step: i128) -> bool {
    match (level.distance, level.direction) {
        (Some(distance), _) => step == distance,
        (None, Direction::Earlier) => step > 0,
        (None, Direction::Same) => step == 0,
        (None, Direction::Later) => step < 0,
    }
}
