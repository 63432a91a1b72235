//! Code generation as steps: one for each function and stage.
//!
//! ```text
//! %s = add i32 %a, %b   =>   mov v3, v1   =>   mov eax, edi   =>   89 f8
//!                            add v3, v2        add eax, esi        01 f0
//! ```
//!
//! The work is done in `machine`. These steps cannot be vetoed: a function needs its code.

use super::{patterns, regalloc};
use crate::ir::Complaint;
use crate::machine::{MachineChange, Placement, Stages, needs_code};
use crate::trace::{Context, Fact, Rule, facts};

static SELECT: Rule = Rule {
    name: "select",
    facts: "function before after",
    title: "select instructions",
    why: "The {before} IR instructions of {function} become {after} of x86-64, on virtual registers, of which there is no shortage.",
};

static ALLOCATE: Rule = Rule {
    name: "allocate",
    facts: "function copies",
    title: "allocate registers",
    why: "Every value of {function} has a real register for as long as it lives, so nothing is spilled; copies between registers: {copies}.",
};

static ALLOCATE_WITH_SPILLS: Rule = Rule {
    name: "allocate",
    facts: "function copies spills reloads",
    title: "allocate registers",
    why: "Not every value of {function} can keep a register, so some wait on the stack; spills: {spills}, reloads: {reloads}, copies: {copies}.",
};

static FINISH: Rule = Rule {
    name: "finish",
    facts: "function instructions bytes",
    title: "lay out the frame",
    why: "With its prologue and epilogues, and each branch as short as will reach, {function} takes {bytes} bytes; instructions: {instructions}.",
};

pub fn select(cx: &mut Context) {
    run(cx, |stages| stages.selected.is_some());
}

pub fn finish(cx: &mut Context) {
    run(cx, |stages| stages.finished.is_some());
}

fn run(cx: &mut Context, is_done: fn(&Stages) -> bool) {
    if let Err(complaint) = advance_until(cx, is_done) {
        cx.fail(complaint);
    }
}

/// Takes the function in focus through the stages that it lacks.
pub fn advance_until(cx: &mut Context, is_done: fn(&Stages) -> bool) -> Result<(), Complaint> {
    let function = cx.global();
    let mut stages = cx.machine().stages(function);
    while needs_code(cx.module(), function) && !is_done(&stages) {
        let limit = regalloc::limit(cx.environment())?;
        stages.advance(cx.module(), function, cx.environment().target, limit)?;
        install(cx, &stages);
    }
    Ok(())
}

/// The step that gives the function in focus its newest stage.
pub fn install(cx: &mut Context, stages: &Stages) {
    let function = cx.global();
    let (rule, facts) = report(cx, stages);
    cx.required_step(rule, &facts, |step| {
        step.edit_machine_code(MachineChange::SetStages(function, stages.clone()));
        if let (Some(selected), None) = (&stages.selected, &stages.allocated) {
            patterns::explain(step, selected);
        }
    });
}

/// What to say of the newest stage.
fn report(cx: &mut Context, stages: &Stages) -> (&'static Rule, Vec<Fact>) {
    let function = cx.global();
    if let Some(code) = &stages.finished {
        let bytes = Placement::of(code).size();
        cx.count("bytes of code", bytes.into());
        (
            &FINISH,
            facts![function, code.insts().count(), bytes].to_vec(),
        )
    } else if let Some(code) = &stages.allocated {
        let (spills, reloads) = (code.spills(), code.reloads());
        cx.count("spills", spills as u64);
        cx.count("reloads", reloads as u64);
        let rule = match spills + reloads {
            0 => &ALLOCATE,
            _ => &ALLOCATE_WITH_SPILLS,
        };
        (
            rule,
            facts![function, code.copies(), spills, reloads].to_vec(),
        )
    } else {
        let size = stages.selected.as_ref().map_or(0, |code| code.size());
        (&SELECT, facts![function, cx.size(), size].to_vec())
    }
}
