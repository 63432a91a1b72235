//! The page and its worker.
//!
//! The compiler runs in the [`worker`]. The [`session`] owns the recipe and keeps the worker in
//! step with it. The [`shell`] draws the frame, and each view in it asks the worker for the plain
//! data that it shows.

mod assembly;
mod back_end;
pub mod browser;
mod compare;
mod console;
pub mod drafts;
mod examples;
mod grading;
pub mod graph;
mod history;
pub mod ir;
pub mod lesson;
mod outliner;
mod overview;
mod pipeline;
mod pools;
mod proof;
mod reduce;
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

// The views, in the order of their tabs, and with each group's together. A row has the id, the module
// that exports `VIEW` and `QUERIES`, and then the fields of a `view::Row`.
view::views! {
    Source: source, "Source", Program, "The C or IR that you edit";
    Ir: ir, "IR", Program, "What this step changed";
    Assembly: assembly, "Assembly", Program, "The x86-64 code",
        suits ["x86-isel", "machine-scheduler", "regalloc", "prologepilog", "machine-outliner"];
    Compare: compare, "Compare", Program, "Two moments side by side";
    Cfg: graph, "CFG", Graphs, "Blocks and branches",
        suits ["simplifycfg", "loop-simplify", "loop-rotate", "loop-unroll", "break-crit-edges"];
    Analyses: analyses, "Analyses", Graphs, "Dominators, loops, dataflow, dependences";
    Heap: heap, "Heap", Graphs, "What points to what", suits ["licm<dsa>", "gvn<dsa>"];
    BackEnd: back_end, "Back end", Graphs, "Patterns, schedules and registers",
        suits ["x86-isel", "machine-scheduler", "regalloc<coloring>", "regalloc<linear-scan>"];
    Run: run, "Run", Results, "Input, output and files";
    Proof: proof, "Proof", Results, "Whether a step is right for all inputs";
    Overview: overview, "Overview", Results, "Passes against functions";
    Console: console, "Console", Results, "What your scripts print";
    Vector: vector, "Vector", Passes, "Lanes and their costs",
        suits ["loop-vectorize", "sandbox-vectorizer"];
    Pools: pools, "Pools", Passes, "Where objects lie in memory", suits ["poolalloc"];
    Outliner: outliner, "Outliner", Passes, "Repeated machine code", suits ["machine-outliner"];
    Rollback: rollback, "Rollback", Passes, "The journal and its checkpoints",
        suits ["checkpoint-save", "checkpoint-rollback", "checkpoint-accept"];
}
