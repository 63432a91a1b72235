//! Levels of detail. Text that shrinks cannot be read, so a graph gets smaller by showing less, and
//! each level has a layout of its own.

use super::drawing::{Arrangement, Graph};
use super::{Diagram, Drawing, Fold, FoldChoices, Form, GraphNode, Rect};

/// The folds close in this many stages.
const FOLD_STAGES: u8 = 8;
/// A picture of fewer nodes than this says too little to be worth folding for.
const FEWEST_NODES: usize = 6;
/// Where only names are shown, a longer one is cut.
const LONGEST_NAME: usize = 28;

/// How much of a drawing to show. A greater level shows less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level {
    inside: Inside,
    /// How many of the [`FOLD_STAGES`] have closed.
    folded: u8,
    is_turned: bool,
}

/// What is shown inside the nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Inside {
    #[default]
    Everything,
    /// The same, with less room between nodes, and with pointers folded into their targets.
    Compact,
    /// The essential lines, and the names of the fields that have edges.
    Essentials,
    /// Titles and badges. Edges keep their labels at every level.
    Names,
}

impl Level {
    fn of(inside: Inside) -> Level {
        Level {
            inside,
            ..Level::default()
        }
    }
}

impl Drawing {
    /// The levels that are worth showing in a pane of this width and height, each with its bounds.
    /// The first shows everything, the last only names, and each fits better than the one before.
    pub fn levels(&self, pane: [i32; 2]) -> Vec<(Level, Rect)> {
        let overflow = |bounds: Rect| {
            (i64::from(bounds.width) * i64::from(pane[1]))
                .max(i64::from(bounds.height) * i64::from(pane[0]))
        };
        let mut levels: Vec<(Level, Rect)> = Vec::new();
        for level in self.possible_levels() {
            let bounds = self.at(level, &FoldChoices::new(), pane).bounds;
            let is_smaller = levels
                .last()
                .is_none_or(|&(_, last)| overflow(bounds) < overflow(last));
            if is_smaller || level == Level::of(Inside::Names) {
                levels.push((level, bounds));
            }
        }
        levels
    }

    fn possible_levels(&self) -> Vec<Level> {
        let nodes = || self.nodes.iter().map(|node| &node.content);
        let has_inside = nodes().any(|node| !node.lines.is_empty() || !node.fields.is_empty());
        let has_essentials = nodes()
            .any(|node| !node.fields.is_empty() || node.lines.iter().any(|it| it.is_essential));
        let mut levels = vec![Level::default()];
        levels.extend(has_inside.then_some(Level::of(Inside::Compact)));
        levels.extend(has_essentials.then_some(Level::of(Inside::Essentials)));
        let folds = self.worthwhile_folds().len();
        let closes_more =
            |&stage: &u8| stage == 0 || closed_count(folds, stage) > closed_count(folds, stage - 1);
        for folded in (0..=FOLD_STAGES).filter(closes_more) {
            let upright = Level {
                folded,
                ..Level::of(Inside::Names)
            };
            levels.push(upright);
            levels.extend((self.form != Form::Flow).then_some(Level {
                is_turned: true,
                ..upright
            }));
        }
        levels
    }

    /// The heads of the folds that close by themselves as room runs out, in that order.
    fn worthwhile_folds(&self) -> Vec<usize> {
        let mut left = self.nodes.len();
        let folds = self.folds().into_iter().take_while(|&(_, hidden)| {
            left -= hidden;
            left >= FEWEST_NODES
        });
        folds.map(|(head, _)| head).collect()
    }

    /// The graph at a level, laid out anew for a pane of this width and height. It has no caption
    /// and no legend.
    pub fn at(&self, level: Level, choices: &FoldChoices, pane: [i32; 2]) -> Drawing {
        let hosts = match self.form {
            Form::Memory if level.inside > Inside::Everything => self.pointees(),
            _ => self.hosts(&self.closed_folds(level, choices)),
        };
        let mut graph = self.folded(&hosts, |node| level.inside.keep(node));
        if level.inside >= Inside::Essentials {
            drop_fields(&mut graph, level.inside == Inside::Essentials);
        }
        let diagram = Diagram {
            title: self.title.clone(),
            function: self.function.clone(),
            form: self.form,
            graph,
            ..Diagram::default()
        };
        let mut drawing = diagram.arrange(Arrangement {
            is_tight: level.inside > Inside::Everything,
            is_turned: level.is_turned,
            pane,
        });
        for node in drawing
            .nodes
            .iter_mut()
            .filter(|_| self.form != Form::Memory)
        {
            if !node.content.holds.is_empty() {
                node.fold = Some(Fold::Closed);
            }
        }
        drawing
    }

    /// By node.
    fn closed_folds(&self, level: Level, choices: &FoldChoices) -> Vec<bool> {
        let folds = self.worthwhile_folds();
        let mut is_closed = vec![false; self.nodes.len()];
        for &head in &folds[..closed_count(folds.len(), level.folded)] {
            is_closed[head] = true;
        }
        for (node, is_closed) in self.nodes.iter().zip(&mut is_closed) {
            if let Some(&choice) = choices.get(&node.content.key) {
                *is_closed = choice == Fold::Closed;
            }
        }
        is_closed
    }
}

fn closed_count(folds: usize, stage: u8) -> usize {
    (folds * usize::from(stage)).div_ceil(FOLD_STAGES.into())
}

impl Inside {
    fn keep(self, node: &mut GraphNode) {
        match self {
            Inside::Everything | Inside::Compact => {}
            Inside::Essentials => node.lines.retain(|line| line.is_essential),
            Inside::Names => {
                node.lines.clear();
                if let Some((end, _)) = node.title.char_indices().nth(LONGEST_NAME) {
                    node.title.replace_range(end.., "…");
                }
            }
        }
    }
}

/// Drops all fields, or all but the names of those that have edges.
fn drop_fields(graph: &mut Graph, keeps_pointers: bool) {
    for edge in graph.edge_indices() {
        let source = graph.raw_edges()[edge.index()].source();
        let place = |port| {
            graph[source].fields[..port]
                .iter()
                .filter(|it| it.has_edge)
                .count()
        };
        graph[edge].port = graph[edge].port.filter(|_| keeps_pointers).map(place);
    }
    for node in graph.node_weights_mut() {
        node.fields.retain(|field| keeps_pointers && field.has_edge);
        node.fields
            .iter_mut()
            .for_each(|field| field.detail.clear());
    }
}
