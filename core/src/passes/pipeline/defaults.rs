//! The standard pipelines.
//!
//! Both first get values out of memory, since every other pass sees only registers. After each
//! pass that makes new code or new constants, the cheap clean-ups run again.

use crate::passes::Builtin;

pub const PASSES: &[Builtin] = &[
    Builtin::pipeline("default<O0>", &[], "Does nothing"),
    Builtin::pipeline(
        "default<O1>",
        O1,
        "Optimizes each function on its own, and copies little code",
    ),
    Builtin::pipeline(
        "default<O2>",
        O2,
        "Optimizes fully, with inlining and unrolling",
    ),
];

const O1: &[&str] = &[
    "strip-o0",
    "sroa",
    "early-cse",
    "instcombine",
    "simplifycfg",
    "function-attrs",
    "sccp",
    "loop-rotate",
    "licm",
    "early-cse",
    "adce",
    "simplifycfg",
    "instcombine",
    "globaldce",
];

const O2: &[&str] = &[
    "strip-o0",
    "globaldce",
    // The inliner judges by size, so each function is first made small.
    "sroa",
    "early-cse",
    "instcombine",
    "simplifycfg",
    "tailcallelim",
    "inline",
    // A slot whose address went only to an inlined callee can now live in a register.
    "sroa",
    "function-attrs",
    "early-cse",
    "sccp",
    "instcombine",
    "simplifycfg",
    "reassociate",
    // Hoisting first leaves less of a header to copy. Rotating makes the rest safe to hoist.
    "licm",
    "loop-rotate",
    "licm",
    "gvn",
    "instcombine",
    "simplifycfg",
    "loop-unroll",
    // Unrolling makes indices constant, so arrays can be split up and their loads forwarded.
    "simplifycfg",
    "sroa",
    "gvn",
    "sccp",
    "instcombine",
    "dse",
    "adce",
    "simplifycfg",
    "instcombine",
    "globaldce",
];
