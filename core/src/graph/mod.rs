//! Pictures of graphs.
//!
//! A builder such as [`cfg`] makes a [`Diagram`]: a petgraph graph that says what to show, and
//! nothing about where. Drawing it runs the [`layout`], and gives a [`Drawing`]: plain data that
//! the page shows and that [`export`] writes as DOT, SVG or JSON. A new kind of graph needs only a
//! new builder.

mod abridge;
mod calls;
mod cfg;
mod diagram;
mod drawing;
mod export;
mod geometry;
mod layout;
mod trees;

pub use abridge::{MOST_COLUMNS, abridge};
pub use calls::call_graph;
pub use cfg::{BlockText, control_flow};
pub use diagram::{
    Diagram, GraphEdge, GraphField, GraphLine, GraphNode, HOTTEST, LegendEntry, Mark, Stage, Tag,
};
pub use drawing::{Drawing, DrawnEdge, DrawnNode};
pub use export::GraphFormat;
pub use geometry::{Position, Rect};
pub use trees::{dominator_tree, post_dominator_tree};
