//! Passes over calls and the call graph.

pub(super) mod function_attrs;
mod globaldce;
pub mod inline;
mod tailcallelim;

use crate::passes::Builtin;

pub const PASSES: &[Builtin] = &[
    Builtin::module(
        "inline",
        inline::run,
        "Tries replacing each call by the callee's body, and keeps what pays",
    )
    .with_options(&[inline::THRESHOLD]),
    Builtin::function(
        "tailcallelim",
        tailcallelim::run,
        "Turns tail recursion into a loop, and marks other tail calls",
    ),
    Builtin::module(
        "function-attrs",
        function_attrs::run,
        "Marks the functions that write no memory, never throw or always return",
    ),
    Builtin::module(
        "globaldce",
        globaldce::run,
        "Erases the functions and variables that nothing can reach",
    ),
];
