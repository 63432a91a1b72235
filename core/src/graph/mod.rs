//! Pictures of graphs.
//!
//! A builder such as [`cfg`] makes a [`Diagram`]: a petgraph graph that says what to show, and
//! nothing about where. Drawing it runs the [`layout`], and gives a [`Drawing`], which is plain
//! data. A new kind of graph needs only a new builder.
//!
//! A drawing can be redrawn at smaller [`levels`] of detail. At any level, [`shapes`] gives the SVG
//! elements of its nodes and edges. The page shows those, and [`export`] writes them to a file.

mod abridge;
mod boxes;
mod calls;
mod cfg;
mod diagram;
mod drawing;
mod export;
mod folding;
mod geometry;
mod grid;
mod layout;
mod levels;
mod packing;
mod ring;
mod shapes;
mod trees;
mod wires;

pub use abridge::{MOST_COLUMNS, abridge};
pub use boxes::FONT_SIZE;
pub use calls::call_graph;
pub use cfg::{BlockText, control_flow};
pub use diagram::{
    Diagram, Equation, Form, GraphEdge, GraphField, GraphLine, GraphNode, HOTTEST, LegendEntry,
    Mark, STRUCTURE_COLOURS, Stage, StageUnit, Tag, short_count,
};
pub use drawing::{Drawing, DrawnEdge, DrawnNode};
pub use export::GraphFormat;
pub use folding::{Fold, FoldChoices};
pub use geometry::{Position, Rect};
pub use levels::Level;
pub use shapes::{Content, Shape};
pub use trees::{dominator_tree, post_dominator_tree};
