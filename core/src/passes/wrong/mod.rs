//! Passes that are wrong on purpose, for teaching. Each makes a mistake that real optimizers have
//! made, leaves IR that verifies, and gives the reason that fooled its author. Many of their steps
//! do no harm; the behaviour check finds the one that does.

mod hoist_division;
mod keep_nsw;
mod swap_phi;

use crate::passes::Builtin;

pub const PASSES: &[Builtin] = &[
    Builtin::function(
        "wrong-hoist-division",
        hoist_division::run,
        "Wrong on purpose: hoists arithmetic out of loops, even a division that may trap",
    ),
    Builtin::function(
        "wrong-keep-nsw",
        keep_nsw::run,
        "Wrong on purpose: regroups sums, and keeps their nsw",
    ),
    Builtin::function(
        "wrong-swap-phi",
        swap_phi::run,
        "Wrong on purpose: exchanges the blocks of a phi, and forgets its values",
    ),
];
