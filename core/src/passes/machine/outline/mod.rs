//! The machine outliner: instructions that occur again and again become a function, and each copy
//! a call to it.
//!
//! ```text
//! f:  mov edi, [rbx+8]       f:  call OUT       OUT:  mov edi, [rbx+8]
//!     shl edi, 4                                      shl edi, 4
//!     call log          =>                            jmp log
//! g:  mov edi, [rbx+8]       g:  call OUT
//!     shl edi, 4
//!     call log
//! ```
//!
//! A round maps the module to a string ([`text`]), finds its [`repeats`] in a [`suffix_tree`], prices
//! each [`candidate`] in real bytes, and takes the best that do not overlap ([`round`]). The calls
//! that one round leaves can be part of new repeats, so there are several.
//!
//! Every step makes the code smaller. It needs finished machine code, and makes any that is missing.

mod body;
pub mod candidate;
mod edits;
pub mod heat;
pub mod legality;
mod parameter;
mod repeats;
pub mod round;
pub mod suffix_tree;
mod survey;
#[cfg(test)]
mod tests;
pub mod text;

use std::rc::Rc;

use body::Form;
use candidate::Candidate;
use edits::Edits;
use heat::Heat;
use legality::Obstacle;
use round::Round;
pub use survey::Survey;
use text::{Text, forbids_outlining};

use super::codegen;
use crate::ir::{Complaint, Global};
use crate::machine::{Owner, outlined_name};
use crate::passes::PassOption;
use crate::trace::{Context, Fact, Rule, Step, facts};

pub const NAME: &str = "machine-outliner";

pub const HOT_COUNT: PassOption = PassOption {
    name: "outliner-hot-count",
    default: "1000",
    is_input_file: false,
};

pub const BYTES_BEFORE: &str = "bytes before";
pub const BYTES_AFTER: &str = "bytes after";

/// Each round saves a fraction of what the one before did.
const MOST_ROUNDS: u32 = 4;
/// The Outliner view lists more.
const MOST_MISSED_IN_A_ROUND: usize = 12;

static SEARCH: Rule = Rule {
    name: "search",
    facts: "round symbols kinds repeats candidates",
    title: "round {round}: find the repeats",
    why: "The code is now a string of {symbols} symbols, with {kinds} different instructions; its suffix tree has {repeats} repeats, and {candidates} of them can pay without overlapping.",
};

static OUTLINE: Rule = Rule {
    name: "outline",
    facts: "name count copy_bytes call_bytes calls body_bytes saving difference",
    title: "outline {count} copies, saving {saving} bytes",
    why: "{count} copies take {copy_bytes} bytes, against {call_bytes} for the {calls} and {body_bytes} for {name}{difference}.",
};

static ADD_FUNCTION: Rule = Rule {
    name: "add-function",
    facts: "name remarks",
    title: "add {name}",
    why: "{name} holds one copy of the instructions, and {remarks}.",
};

static REPLACE: Rule = Rule {
    name: "replace",
    facts: "function before after",
    title: "replace the copy in {function}",
    why: "This copy takes {before} bytes, and what stands in for it takes {after}.",
};

static REJECT: Rule = Rule {
    name: "reject",
    facts: "rank length places obstacle",
    title: "{length} instructions in {places} places stay",
    why: "This repeat of {length} instructions is not outlined, because {obstacle}.",
};

static FORBIDDEN: Rule = Rule {
    name: "nooutline",
    facts: "function",
    title: "leave {function} alone",
    why: "{function} has the attribute nooutline.",
};

pub fn run(cx: &mut Context) -> Result<(), Complaint> {
    let threshold = (HOT_COUNT.number(cx.environment())).map_err(Complaint::without_place)?;
    let functions: Vec<Global> = cx.module().functions().map(|(global, _)| global).collect();
    for function in functions {
        cx.focus_on(function);
        codegen::advance_until(cx, |stages| stages.finished.is_some())?;
        if forbids_outlining(cx.module(), Owner::Ir(function)) {
            cx.missed(&FORBIDDEN, facts![function]);
        }
    }
    cx.count(BYTES_BEFORE, cx.machine().size(cx.module()));
    let mut heat = Heat::new(cx, threshold);
    let mut edits = Edits::default();
    let mut first_number = cx.machine().next_outlined_number();
    for count in 1..=MOST_ROUNDS {
        let round = Round::plan(&Text::new(cx.module(), cx.machine(), &edits.vetoed), &heat);
        if round.chosen.is_empty() && count > 1 {
            break;
        }
        let survey = Rc::new(Survey {
            round,
            first_number,
            module: cx.module().clone(),
            program: cx.machine().clone(),
            heat: heat.clone(),
            rehearsals: Default::default(),
        });
        let round = &survey.round;
        cx.set_focus(None);
        let facts = facts![
            count,
            round.symbols,
            round.kinds,
            round.repeats,
            round.chosen.len()
        ];
        cx.required_step(&SEARCH, facts, |step| step.attach(survey.clone()));
        let mut has_changed = false;
        for (candidate, number) in round.chosen.iter().zip(first_number..) {
            if outline(cx, &mut edits, candidate, number) {
                heat.add_outlined(number, candidate);
                has_changed = true;
            } else {
                edits.veto(candidate);
            }
        }
        if count == 1 {
            report_rejected(cx, round);
        }
        if !has_changed {
            break;
        }
        first_number += round.chosen.len() as u32;
        edits.end_round();
    }
    cx.count(BYTES_AFTER, cx.machine().size(cx.module()));
    Ok(())
}

/// Gives whether the step was allowed.
fn outline(cx: &mut Context, edits: &mut Edits, candidate: &Candidate, number: u32) -> bool {
    let name = cx.pool().symbol(&outlined_name(number));
    let calls = match candidate.body.form {
        Form::Exit => "jumps",
        Form::LastCall | Form::Returning => "calls",
    };
    let difference = candidate.parameter.map_or(String::new(), |(_, register)| {
        format!("; the copies differ in one constant, which each passes in {register:?}")
            .to_lowercase()
    });
    let facts = facts![
        name,
        candidate.sites.len(),
        candidate.bytes_of_copies(),
        candidate.bytes_of_calls(),
        calls,
        candidate.body_bytes,
        candidate.saving(),
        cx.pool().symbol(&difference),
    ];
    let remarks = cx.pool().symbol(&remarks(candidate));
    cx.set_focus(candidate.sites[0].at.owner.global());
    let done = cx.step(&OUTLINE, facts, |step| {
        step.sub_step(&ADD_FUNCTION, facts![name, remarks], |step| {
            step.edit_machine_code(Edits::add_function(candidate, number));
        });
        for site in &candidate.sites {
            step.set_focus(site.at.owner.global());
            let facts = facts![owner_fact(step, site.at.owner), site.bytes, site.call_bytes];
            step.sub_step(&REPLACE, facts, |step| {
                let change = edits.replace(step.context().machine(), candidate, site, number);
                step.edit_machine_code(change);
            });
        }
    });
    done.is_some()
}

/// How the function differs from the sequence, as a clause.
pub fn remarks(candidate: &Candidate) -> String {
    let body = &candidate.body;
    let ending = match body.form {
        Form::Exit => "ends as its callers did, so they jump to it and the stack stays as it is",
        Form::LastCall => "ends in a jump in place of their last call, so it needs no return",
        Form::Returning => "returns with the registers and the flags as they leave them",
    };
    let slots = match body.corrected_slots {
        0 => "",
        _ => "; its stack offsets are corrected for the return address",
    };
    let padding = match body.realigns {
        true => "; a push and a pop keep the stack aligned at its calls",
        false => "",
    };
    [ending, slots, padding].concat()
}

fn owner_fact(step: &Step, owner: Owner) -> Fact {
    match owner {
        Owner::Ir(global) => global.into(),
        Owner::Outlined(number) => step.pool().symbol(&outlined_name(number)).into(),
    }
}

fn report_rejected(cx: &mut Context, round: &Round) {
    let is_blocked = |why| !matches!(why, Obstacle::Overlaps | Obstacle::DoesNotPay);
    let blocked = round
        .rejected
        .iter()
        .enumerate()
        .filter(|(_, it)| is_blocked(it.1));
    for (index, (candidate, obstacle)) in blocked.take(MOST_MISSED_IN_A_ROUND) {
        cx.set_focus(candidate.sites[0].at.owner.global());
        let facts = facts![
            index,
            candidate.length,
            candidate.sites.len(),
            obstacle.reason()
        ];
        cx.missed(&REJECT, facts);
    }
}
