//! What a picture of a graph shows, before it is laid out.

use std::fmt;

use petgraph::graph::DiGraph;
use serde::{Deserialize, Serialize};

use crate::trace::Token;

/// The first node goes on top, and the edges that leave a node do so from left to right in the
/// order in which they were added.
#[derive(Default)]
pub struct Diagram {
    pub title: String,
    pub function: Option<String>,
    pub graph: DiGraph<GraphNode, GraphEdge>,
    pub caption: Vec<Token>,
    pub legend: Vec<LegendEntry>,
    pub stage: Option<Stage>,
    pub equations: Vec<Equation>,
    pub form: Form,
}

/// What sort of graph it is, which decides how it is arranged and how it can be made smaller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Form {
    /// Control flow. It always runs downwards, and its loops fold.
    #[default]
    Flow,
    /// Its subtrees fold, and it can be turned to run from left to right.
    Tree,
    /// Any other graph in one piece. It can be turned.
    Network,
    /// Memory. Its separate parts are packed, and pointers fold into what they point to.
    Memory,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphNode {
    /// What the node stands for, as the IR spells a use of it: `%loop`. It is unique in the graph,
    /// and the same from step to step.
    pub key: String,
    pub title: String,
    pub lines: Vec<GraphLine>,
    pub mark: Mark,
    pub tags: Vec<Tag>,
    /// A few words beside the title.
    pub badge: String,
    /// How often it ran.
    pub count: Option<u64>,
    /// These make it a record: they go below the lines, and an edge can leave from each.
    #[serde(default)]
    pub fields: Vec<GraphField>,
    /// The keys of the nodes that are folded into it.
    pub holds: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphField {
    pub name: String,
    /// Shown with the name: its type, say.
    pub detail: String,
    /// Drawing a diagram sets this.
    pub has_edge: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphLine {
    pub tokens: Vec<Token>,
    /// The whole line, if `tokens` is a shortened form of it.
    pub unabridged: Option<String>,
    /// It is what an analysis says about the code, and is set apart from that.
    pub is_note: bool,
    /// It stays when the node's other lines are dropped to save room.
    pub is_essential: bool,
    pub mark: Mark,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphEdge {
    /// Empty for an edge that needs none.
    pub label: String,
    pub mark: Mark,
    pub tags: Vec<Tag>,
    /// How often it was taken.
    pub count: Option<u64>,
    /// The index of the source's field that it leaves from.
    #[serde(default)]
    pub port: Option<usize>,
}

/// Something that holds of a node or an edge, and changes its look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tag {
    /// No path leads to the block from the entry.
    Unreachable,
    /// It did not run, or is not known to.
    NotRun,
    /// The function has no body.
    Declared,
    /// How often it ran, from 1 to 5.
    Heat(u8),
    /// How many loops hold the block, from 1 to 3 or more.
    Depth(u8),
    /// The edge closes a natural loop.
    Back,
    Critical,
    /// The edge is on the spanning tree, and needs no counter.
    OnTree,
    /// The node stands for SSA values, and the edge for where they point.
    Scalar,
    /// The node stands for a call that is yet to be resolved.
    Call,
    /// Which disjoint heap structure the node is part of, from 1 to 6 and then round again.
    Structure(u8),
    /// The node stands for several.
    Folded,
    /// The edge is a dependence: of a read on a write, of a write on a read, or of two writes.
    Flow,
    Anti,
    Output,
    /// No test has ruled the dependence out, but it may not exist.
    Possible,
    /// Which lane of a vector the node is in, from 0 to 7 and then round again.
    Lane(u8),
    /// The edge has no direction. Its ends cannot share a register, or else a copy joins them.
    Interferes,
    Copy,
}

/// The greatest [`Tag::Structure`].
pub const STRUCTURE_COLOURS: u8 = 6;

/// The greatest [`Tag::Heat`].
pub const HOTTEST: u8 = 5;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LegendEntry {
    /// What to show a sample of.
    pub tag: Option<Tag>,
    pub text: String,
    /// Few readers need it, so the page shows it only when asked.
    pub is_aside: bool,
}

/// How far an analysis has got: 0 is before its first round or move, and `count` its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stage {
    pub at: u32,
    pub count: u32,
    pub unit: StageUnit,
    /// How many blocks a round visits. 0 if a stage cannot be taken apart.
    pub visits: u32,
    /// How many of those stage `at` has visited, if it is being walked block by block.
    pub visited: Option<u32>,
}

/// What an analysis calls one of its stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum StageUnit {
    Round,
    Move,
    Stage,
    Instruction,
}

/// One equation of an analysis, as it was just applied: `left = formula = values = result`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Equation {
    pub left: Vec<Token>,
    pub formula: Vec<Token>,
    /// The formula with each term's value in its place. Empty if that would say nothing new.
    pub values: Vec<Token>,
    /// Empty if the equation is only being stated.
    pub result: Vec<Token>,
    /// The result differs from what `left` was before.
    pub has_changed: bool,
}

/// What happened to a node, a line or an edge: at the cursor, or in an analysis's latest stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mark {
    #[default]
    Same,
    Added,
    Changed,
    /// The step is about it, but this picture shows no change there.
    Subject,
}

impl Diagram {
    /// `function` has its `@`.
    pub fn of_function(what: &str, function: &str) -> Self {
        Diagram {
            title: format!("{what} of {function}"),
            function: Some(function.to_owned()),
            ..Diagram::default()
        }
    }

    /// Adds the tag to the legend, if anything has it.
    pub fn explain(&mut self, tag: Tag, text: &str) {
        let of_nodes = self.graph.node_weights().map(|node| &node.tags);
        let of_edges = self.graph.edge_weights().map(|edge| &edge.tags);
        if of_nodes.chain(of_edges).any(|tags| tags.contains(&tag)) {
            self.legend.push(LegendEntry {
                tag: Some(tag),
                text: text.to_owned(),
                is_aside: false,
            });
        }
    }

    /// Adds to the legend something that needs no sample.
    pub fn note(&mut self, text: &str) {
        self.legend.push(LegendEntry {
            tag: None,
            text: text.to_owned(),
            is_aside: false,
        });
    }
}

impl Stage {
    pub(crate) fn new(at: u32, count: u32, unit: StageUnit) -> Self {
        Stage {
            at,
            count,
            unit,
            visits: 0,
            visited: None,
        }
    }
}

/// "round 2 of 3", or "round 2 of 3, block 4 of 7".
impl fmt::Display for Stage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {} of {}", self.unit, self.at, self.count)?;
        match self.visited {
            Some(visited) => write!(out, ", block {visited} of {}", self.visits),
            None => Ok(()),
        }
    }
}

impl GraphNode {
    pub(crate) fn new(key: &str, title: &str) -> Self {
        GraphNode {
            key: key.to_owned(),
            title: title.to_owned(),
            ..GraphNode::default()
        }
    }
}

impl Tag {
    /// A word for it, which is also its CSS class.
    pub fn word(self) -> String {
        match self {
            Tag::Unreachable => "unreachable".to_owned(),
            Tag::NotRun => "not-run".to_owned(),
            Tag::Declared => "declared".to_owned(),
            Tag::Heat(heat) => format!("heat-{heat}"),
            Tag::Depth(depth) => format!("depth-{depth}"),
            Tag::Back => "back".to_owned(),
            Tag::Critical => "critical".to_owned(),
            Tag::OnTree => "on-tree".to_owned(),
            Tag::Scalar => "scalar".to_owned(),
            Tag::Call => "call".to_owned(),
            Tag::Structure(number) => format!("structure-{number}"),
            Tag::Folded => "folded".to_owned(),
            Tag::Flow => "flow".to_owned(),
            Tag::Anti => "anti".to_owned(),
            Tag::Output => "output".to_owned(),
            Tag::Possible => "possible".to_owned(),
            Tag::Lane(lane) => format!("lane-{lane}"),
            Tag::Interferes => "interferes".to_owned(),
            Tag::Copy => "copy".to_owned(),
        }
    }

    /// Whether only edges have it, so that its sample in a legend is a line.
    pub fn is_for_edges(self) -> bool {
        matches!(self, Tag::Back | Tag::Critical | Tag::OnTree) || self.is_dependence()
    }

    pub fn is_dependence(self) -> bool {
        matches!(self, Tag::Flow | Tag::Anti | Tag::Output)
    }
}

impl GraphLine {
    pub fn text(&self) -> String {
        self.tokens.iter().map(|token| &*token.text).collect()
    }
}

impl Mark {
    /// What is drawn in the margin, so that colour is not the only clue.
    pub fn sign(self) -> &'static str {
        match self {
            Mark::Same => "",
            Mark::Added => "+",
            Mark::Changed => "~",
            Mark::Subject => "▸",
        }
    }

    /// A word for it, which is also its CSS class.
    pub fn word(self) -> Option<&'static str> {
        match self {
            Mark::Same => None,
            Mark::Added => Some("added"),
            Mark::Changed => Some("changed"),
            Mark::Subject => Some("subject"),
        }
    }
}

/// Exact up to five digits, and rounded down to tenths of a unit above that.
pub fn short_count(count: u64) -> String {
    const UNITS: [(u32, char); 4] = [(12, 'T'), (9, 'G'), (6, 'M'), (3, 'k')];
    let tenths = |(power, unit): (u32, char)| (count / 10u64.pow(power - 1), unit);
    match UNITS
        .into_iter()
        .map(tenths)
        .find(|&(tenths, _)| tenths >= 10)
    {
        Some((tenths, unit)) if count >= 100_000 => {
            format!("{}.{}{unit}", tenths / 10, tenths % 10)
        }
        _ => count.to_string(),
    }
}
