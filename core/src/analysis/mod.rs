//! Analyses: what can be known about the IR without changing it.

pub mod address;
pub mod alias;
pub mod alias_table;
mod cache;
pub mod call_graph;
pub mod dataflow;
pub mod dependence;
pub mod dsa;
pub mod effects;
pub mod evolution;
pub mod frequency;
pub mod frontier;
pub mod implication;
pub mod known_bits;
pub mod library;
pub mod loop_hints;
pub mod loops;
pub mod oracle;
pub mod points_to;
pub mod post_dominators;
pub mod private_globals;
pub mod tbaa;
pub mod value_numbering;
pub mod weights;

pub use cache::*;
