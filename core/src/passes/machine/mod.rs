//! The passes that work on machine code. None of them changes the IR.
//!
//! ```text
//! IR  --x86-isel-->  --machine-scheduler-->  --regalloc-->  --prologepilog-->  --machine-outliner-->
//! ```
//!
//! Each first runs the stages before it that have not run, so any one of them can stand alone.
//! The scheduler and the outliner run only if they are asked for.

mod codegen;
pub mod outline;
mod patterns;
pub mod regalloc;
mod scheduler;

use crate::passes::{Builtin, PassLevel, rare_pass};

/// The rule of selection's sub-steps. No script can give a rule this name.
pub const PATTERN: &str = "x86-pattern";

pub const PASSES: &[Builtin] = &[
    Builtin::pipeline(
        "codegen",
        &[&["x86-isel", "regalloc", "prologepilog"]],
        "Generates x86-64 code: x86-isel, regalloc and prologepilog",
    )
    .at_level(PassLevel::Machine),
    rare_pass!(
        Builtin::function(
            "x86-isel",
            codegen::select,
            "Chooses x86-64 instructions, on as many registers as they like",
        )
        .at_level(PassLevel::Machine)
    ),
    rare_pass!(
        Builtin::function(
            "machine-scheduler",
            scheduler::run,
            "Reorders each block's instructions so that the processor waits less",
        )
        .at_level(PassLevel::Machine)
    ),
    rare_pass!(
        Builtin::function(
            "regalloc",
            regalloc::run,
            "Puts each value in a real register, or spills it to the stack",
        )
        .at_level(PassLevel::Machine)
        .with_parameters(&[regalloc::COLORING, regalloc::LINEAR_SCAN])
        .with_options(&[regalloc::REGISTERS])
    ),
    rare_pass!(
        Builtin::function(
            "prologepilog",
            codegen::finish,
            "Lays out the stack frame, and gives each instruction its bytes",
        )
        .at_level(PassLevel::Machine)
        .with_options(&[regalloc::REGISTERS])
    ),
    rare_pass!(
        Builtin::module(
            outline::NAME,
            outline::run,
            "Moves repeated machine instructions into functions of their own",
        )
        .at_level(PassLevel::Machine)
        .with_options(&[outline::HOT_COUNT, regalloc::REGISTERS])
    ),
];
