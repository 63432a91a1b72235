//! Passes that optimize nothing.

pub mod checkpoint;
mod instnamer;
mod mergereturn;
pub mod strip_o0;

use crate::analysis::Validity;
use crate::ir::Complaint;
use crate::passes::{Builtin, PassLevel};
use crate::trace::Context;

pub const PASSES: &[Builtin] = &[
    Builtin::module(
        "strip-o0",
        strip_o0::run,
        "Removes the optnone and noinline that clang -O0 puts on every function",
    ),
    Builtin::function(
        "instnamer",
        instnamer::run,
        "Names unnamed values and blocks, from debug information if there is any",
    ),
    Builtin::function(
        "mergereturn",
        mergereturn::run,
        "Gives each function a single return",
    ),
    Builtin::module("checkpoint-save", checkpoint::save, "Opens a checkpoint")
        .at_level(PassLevel::Any),
    Builtin::module(
        "checkpoint-rollback",
        checkpoint::rollback,
        "Undoes everything since the innermost checkpoint",
    )
    .at_level(PassLevel::Any),
    Builtin::module(
        "checkpoint-accept",
        checkpoint::accept,
        "Closes the innermost checkpoint and keeps its changes",
    )
    .at_level(PassLevel::Any),
    Builtin::module("verify", verify, "Checks that the IR is well formed").at_level(PassLevel::Any),
];

fn verify(cx: &mut Context) -> Result<(), Complaint> {
    let validity = cx.analyses().of_module::<Validity>(cx.module());
    validity.0.first().cloned().map_or(Ok(()), Err)
}
