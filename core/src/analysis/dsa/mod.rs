//! Data Structure Analysis (Lattner, Lenharth and Adve, PLDI 2007): which memory objects may each
//! pointer reach, and how do those point to each other?
//!
//! The answer is a graph for each function. A node stands for a set of objects, and has an edge for
//! each field that holds a pointer. Three choices make it both fast and sharp:
//!
//! - **Unification.** A field has one edge. Two things that it may point to become one node (`unify`).
//! - **Field sensitivity.** Fields are told apart by byte offset and stride (`memory`, `arrays`), and a union's
//!   members by its tag (`tags`, `variants`).
//! - **Heap cloning.** Each call gets its own copy of the callee's graph (`inlining`, `contexts`, `wrappers`).
//!
//! The phases are Local (`local`), Bottom-up and Top-down (`inlining`). `solver` runs them, and
//! `query` reads the result. What keeps it right on real C is in `numbers`, `disguises`, `library`
//! and `surroundings`, and what keeps it fast is in `budget` and `hubs`. `causes` keeps why a node has
//! lost precision.

mod arrays;
mod binding;
mod budget;
mod bumping;
mod causes;
mod constants;
mod contexts;
mod disguises;
mod events;
mod first_writes;
mod graph;
mod heap;
mod helpers;
mod hubs;
mod inlining;
mod library;
mod listener;
mod local;
mod losses;
mod members;
mod memory;
mod node;
mod notes;
mod numbers;
mod program;
mod query;
mod solver;
mod surroundings;
mod tag_facts;
mod tag_values;
mod tags;
mod targets;
#[cfg(test)]
mod tests;
mod unify;
mod variants;
mod wrappers;

pub use causes::Cause;
pub use events::{Action, Event, Phase};
pub use graph::{Call, FunctionGraph, HeapUse};
pub use heap::{Heap, NodeSet};
pub use listener::{Scene, Sink};
pub use node::{Cell, ENDLESS, Field, Node, NodeFlags, NodeId, Variant};
pub use notes::{Note, Site};
pub use solver::Dsa;

pub(super) use constants::is_sentinel;
pub(super) use numbers::{Flow, flow, is_pointer_like};
