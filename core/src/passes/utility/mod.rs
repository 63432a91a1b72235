//! Passes that optimize nothing.

mod checkpoint;
mod instnamer;
mod mergereturn;
pub mod strip_o0;

use crate::analysis::Validity;
use crate::ir::Complaint;
use crate::passes::{Pass, PassLevel};
use crate::trace::Context;

pub const PASSES: &[Pass] = &[
    Pass::module(
        "strip-o0",
        strip_o0::run,
        "Removes the optnone and noinline that clang -O0 puts on every function",
    ),
    Pass::function(
        "instnamer",
        instnamer::run,
        "Names unnamed values and blocks, from debug information if there is any",
    ),
    Pass::function(
        "mergereturn",
        mergereturn::run,
        "Gives each function a single return",
    ),
    Pass::module("checkpoint-save", checkpoint::save, "Opens a checkpoint")
        .at_level(PassLevel::Any),
    Pass::module(
        "checkpoint-rollback",
        checkpoint::rollback,
        "Undoes everything since the innermost checkpoint",
    )
    .at_level(PassLevel::Any),
    Pass::module(
        "checkpoint-accept",
        checkpoint::accept,
        "Closes the innermost checkpoint and keeps its changes",
    )
    .at_level(PassLevel::Any),
    Pass::module("verify", verify, "Checks that the IR is well formed").at_level(PassLevel::Any),
];

fn verify(cx: &mut Context) -> Result<(), Complaint> {
    let validity = cx.analyses().of_module::<Validity>(cx.module());
    validity.0.first().cloned().map_or(Ok(()), Err)
}
