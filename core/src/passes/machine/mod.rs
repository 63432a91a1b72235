//! The passes that work on machine code. None of them changes the IR.
//!
//! ```text
//! IR  --x86-isel-->  --regalloc-->  --prologepilog-->  finished code  --machine-outliner-->
//! ```
//!
//! Each first runs the stages before it that have not run, so any one of them can stand alone.

mod codegen;
pub mod outline;

use std::sync::OnceLock;

use crate::ir::Complaint;
use crate::passes::{Builtin, PassLevel};
use crate::trace::Context;

/// The passes reach their code only through this, so a program that never runs one is linked without it.
struct BackEnd {
    select: fn(&mut Context),
    allocate: fn(&mut Context),
    finish: fn(&mut Context),
    outline: fn(&mut Context) -> Result<(), Complaint>,
}

static BACK_END: OnceLock<BackEnd> = OnceLock::new();

/// In WebAssembly, this must be called before a plan that needs the back end runs.
pub fn link_back_end() {
    BACK_END.get_or_init(|| BackEnd {
        select: codegen::select,
        allocate: codegen::allocate,
        finish: codegen::finish,
        outline: outline::run,
    });
}

fn back_end() -> &'static BackEnd {
    if !cfg!(target_family = "wasm") {
        link_back_end();
    }
    BACK_END.get().expect("the back end has been linked")
}

pub const PASSES: &[Builtin] = &[
    Builtin::pipeline(
        "codegen",
        &[&["x86-isel", "regalloc", "prologepilog"]],
        "Generates x86-64 code: x86-isel, regalloc and prologepilog",
    )
    .at_level(PassLevel::Machine),
    Builtin::function(
        "x86-isel",
        |cx| (back_end().select)(cx),
        "Chooses x86-64 instructions, on as many registers as they like",
    )
    .at_level(PassLevel::Machine),
    Builtin::function(
        "regalloc",
        |cx| (back_end().allocate)(cx),
        "Puts each value in a real register, or spills it to the stack",
    )
    .at_level(PassLevel::Machine),
    Builtin::function(
        "prologepilog",
        |cx| (back_end().finish)(cx),
        "Lays out the stack frame, and gives each instruction its bytes",
    )
    .at_level(PassLevel::Machine),
    Builtin::module(
        outline::NAME,
        |cx| (back_end().outline)(cx),
        "Moves repeated machine instructions into functions of their own",
    )
    .at_level(PassLevel::Machine)
    .with_options(&[outline::HOT_COUNT]),
];
