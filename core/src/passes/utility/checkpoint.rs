//! Checkpoints as passes, so that any stretch of a pipeline can be wrapped:
//!
//! ```text
//! checkpoint-save,mem2reg,instcombine,checkpoint-rollback
//! ```
//!
//! They nest. One that has no partner is an error.

use crate::ir::Complaint;
use crate::trace::{Context, Rule, facts};

static SAVE: Rule = Rule {
    name: "save",
    facts: "depth",
    title: "open checkpoint {depth}",
    why: "Nothing is copied: checkpoint {depth} is only a place in the journal, which records every change from here on.",
};

static ROLLBACK: Rule = Rule {
    name: "rollback",
    facts: "depth",
    title: "roll back to checkpoint {depth}",
    why: "Each change since checkpoint {depth} is undone, newest first, which leaves the IR exactly as it was then.",
};

static ACCEPT: Rule = Rule {
    name: "accept",
    facts: "depth",
    title: "accept checkpoint {depth}",
    why: "The changes since checkpoint {depth} stay, although rolling back a checkpoint around it would still undo them.",
};

pub fn save(cx: &mut Context) -> Result<(), Complaint> {
    cx.required_step(&SAVE, facts![cx.open_checkpoints() + 1], |step| step.save());
    Ok(())
}

pub fn rollback(cx: &mut Context) -> Result<(), Complaint> {
    let closed = cx.open_checkpoints() > 0
        && cx.required_step(&ROLLBACK, facts![cx.open_checkpoints()], |step| {
            step.rollback().is_ok()
        });
    closed.then_some(()).ok_or_else(unmatched)
}

pub fn accept(cx: &mut Context) -> Result<(), Complaint> {
    let closed = cx.open_checkpoints() > 0
        && cx.required_step(&ACCEPT, facts![cx.open_checkpoints()], |step| {
            step.accept().is_ok()
        });
    closed.then_some(()).ok_or_else(unmatched)
}

fn unmatched() -> Complaint {
    Complaint::without_place("no checkpoint is open; put checkpoint-save before it")
}
