//! The page and its worker.
//!
//! The compiler runs in the [`worker`]. The [`session`] owns the recipe and keeps the worker in
//! step with it. The [`shell`] draws the frame, and each view in it asks the worker for the plain
//! data that it shows.

mod assembly;
pub mod browser;
mod compare;
pub mod drafts;
mod examples;
pub mod graph;
mod history;
pub mod ir;
pub mod lesson;
mod outliner;
mod pipeline;
mod pools;
mod rollback;
mod run;
pub mod selection;
pub mod session;
mod share;
pub mod shell;
mod source;
mod vector;
pub mod view;
pub mod widgets;
pub mod worker;

use graph::{analyses, heap};

// The views, in the order of their tabs. Each module exports a `VIEW` and its `QUERIES`.
view::views! {
    source,
    ir,
    assembly,
    compare,
    graph,
    analyses,
    heap,
    vector,
    pools,
    outliner,
    run,
    rollback,
}
