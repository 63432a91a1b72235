//! What a picture of a graph shows, before it is laid out.

use petgraph::graph::DiGraph;
use serde::{Deserialize, Serialize};

use crate::trace::Token;

/// The first node goes on top, and the edges that leave a node do so from left to right in the
/// order in which they were added.
pub struct Diagram {
    pub title: String,
    pub function: Option<String>,
    pub graph: DiGraph<GraphNode, GraphEdge>,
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
    /// No path leads to it from the entry.
    pub unreachable: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphLine {
    pub tokens: Vec<Token>,
    /// The whole line, if `tokens` is a shortened form of it.
    pub unabridged: Option<String>,
    pub mark: Mark,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphEdge {
    /// Empty for an edge that needs none.
    pub label: String,
    pub mark: Mark,
}

/// What the pass, step or change at the cursor did to a node, a line or an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mark {
    #[default]
    Same,
    Added,
    Changed,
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
        }
    }

    /// A word for it, which is also its CSS class.
    pub fn word(self) -> Option<&'static str> {
        match self {
            Mark::Same => None,
            Mark::Added => Some("added"),
            Mark::Changed => Some("changed"),
        }
    }
}
