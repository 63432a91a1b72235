//! Passes over calls and the call graph.

mod function_attrs;
mod globaldce;
mod inline;
mod tailcallelim;

use crate::passes::Pass;

pub const PASSES: &[Pass] = &[
    Pass::module(
        "inline",
        inline::run,
        "Tries replacing each call by the callee's body, and keeps what pays",
    )
    .with_options(&[inline::THRESHOLD]),
    Pass::function(
        "tailcallelim",
        tailcallelim::run,
        "Turns tail recursion into a loop, and marks other tail calls",
    ),
    Pass::module(
        "function-attrs",
        function_attrs::run,
        "Marks the functions that write no memory, never throw or always return",
    ),
    Pass::module(
        "globaldce",
        globaldce::run,
        "Erases the functions and variables that nothing can reach",
    ),
];
