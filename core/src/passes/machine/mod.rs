//! The passes that work on machine code. None of them changes the IR.
//!
//! ```text
//! IR  --x86-isel-->  --regalloc-->  --prologepilog-->  finished code  --machine-outliner-->
//! ```
//!
//! Each first runs the stages before it that have not run, so any one of them can stand alone.

mod codegen;
pub mod outline;

use crate::passes::{Builtin, PassLevel, rare_pass};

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
            "regalloc",
            codegen::allocate,
            "Puts each value in a real register, or spills it to the stack",
        )
        .at_level(PassLevel::Machine)
    ),
    rare_pass!(
        Builtin::function(
            "prologepilog",
            codegen::finish,
            "Lays out the stack frame, and gives each instruction its bytes",
        )
        .at_level(PassLevel::Machine)
    ),
    rare_pass!(
        Builtin::module(
            outline::NAME,
            outline::run,
            "Moves repeated machine instructions into functions of their own",
        )
        .at_level(PassLevel::Machine)
        .with_options(&[outline::HOT_COUNT])
    ),
];
