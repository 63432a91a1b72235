//! Passes that keep values out of memory, and reuse them.

mod bits;
mod debug;
mod dse;
mod early_cse;
mod gvn;
mod lazy_code_motion;
pub mod mem2reg;

mod reg2mem;
mod reuse;
mod slsr;
mod sroa;

pub use mem2reg::is_promotable;

use crate::passes::{Builtin, rare_pass};

pub const PASSES: &[Builtin] = &[
    Builtin::function(
        "mem2reg",
        mem2reg::run,
        "Keeps local variables in SSA registers instead of stack slots",
    ),
    Builtin::function(
        "sroa",
        sroa::run,
        "Splits local structs and arrays into variables, and keeps those in registers",
    ),
    Builtin::function(
        "early-cse",
        early_cse::run,
        "Reuses what a dominating instruction has already computed or loaded",
    ),
    Builtin::function(
        "gvn",
        gvn::run,
        "Merges equal values, and removes loads whose result is known on every path",
    )
    .with_parameters(&["dsa", "andersen", "steensgaard", "pre"]),
    rare_pass!(Builtin::function(
        "lazy-code-motion",
        lazy_code_motion::run,
        "Removes what is redundant on only some paths, by computing it on the others",
    )),
    Builtin::function(
        "slsr",
        slsr::run,
        "Computes an address from an earlier one that lies a constant distance away",
    ),
    Builtin::function("dse", dse::run, "Erases stores that nothing can read"),
    rare_pass!(Builtin::function(
        "reg2mem",
        reg2mem::run,
        "Turns phis, and values that cross blocks, back into stack slots",
    )),
];
