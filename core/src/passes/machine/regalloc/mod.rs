//! Register allocation as steps.
//!
//! ```text
//! add v3, v1, v2     =>     mov eax, edi
//!                           add eax, [rsp+8]
//! ```
//!
//! Plain `regalloc` is regalloc2, and one step. The allocators of the textbooks are in
//! `machine/generate/textbook`, and each of their choices is a step. A spill or a coalescing can be
//! vetoed. Whoever allocates, the checker has the last word.

mod reasons;

use std::rc::Rc;

pub use reasons::Narrator;

use super::codegen;
use crate::ir::Complaint;
use crate::machine::textbook::{Allocator, Homes, Method, Problem, color, linear_scan};
use crate::machine::{RegisterLimit, Stages};
use crate::passes::PassOption;
use crate::trace::{Context, Environment, Rule, facts};

pub const COLORING: &str = "coloring";
pub const LINEAR_SCAN: &str = "linear-scan";

pub const ALLOCATORS: [(&str, Method, Allocator); 2] = [
    (COLORING, Method::Coloring, color),
    (LINEAR_SCAN, Method::LinearScan, linear_scan),
];

pub const REGISTERS: PassOption = PassOption {
    name: "regalloc-registers",
    default: "15",
    is_input_file: false,
};

static TOO_LATE: Rule = Rule {
    name: "too-late",
    facts: "function",
    title: "{function} keeps its registers",
    why: "An earlier pass has allocated the registers of {function}; take that pass out, or put this one before it.",
};

pub fn limit(environment: &Environment) -> Result<RegisterLimit, Complaint> {
    parse_limit(REGISTERS.value(environment))
}

pub fn parse_limit(given: &str) -> Result<RegisterLimit, Complaint> {
    given
        .parse()
        .ok()
        .and_then(RegisterLimit::new)
        .ok_or_else(|| {
            let (name, fewest, most) = (REGISTERS.name, RegisterLimit::FEWEST, RegisterLimit::MOST);
            Complaint::without_place(format!(
                "-{name} takes a number from {fewest} to {most}, not '{given}'"
            ))
        })
}

pub fn run(cx: &mut Context) {
    if let Err(complaint) = allocate(cx) {
        cx.fail(complaint);
    }
}

fn allocate(cx: &mut Context) -> Result<(), Complaint> {
    let asked = ALLOCATORS.iter().filter(|it| cx.has_parameter(it.0));
    match Vec::from_iter(asked)[..] {
        [] => codegen::advance_until(cx, |stages| stages.allocated.is_some()),
        [&(_, method, allocator)] => {
            let Some(problem) = begin(cx, method)? else {
                return Ok(());
            };
            let homes = allocator(&problem, &mut Narrator::new(cx, &problem, method));
            end(cx, &problem, homes)
        }
        _ => Err(Complaint::without_place(format!(
            "regalloc takes {COLORING} or {LINEAR_SCAN}, and not both"
        ))),
    }
}

/// The steps that lead up to an allocator's choices. `None` if there is nothing to allocate.
pub fn begin(cx: &mut Context, method: Method) -> Result<Option<Problem>, Complaint> {
    codegen::advance_until(cx, |stages| stages.selected.is_some())?;
    let stages = cx.machine().stages(cx.global());
    if stages.allocated.is_some() {
        cx.missed(&TOO_LATE, facts![cx.global()]);
    }
    let Some(selected) = stages.selected.filter(|_| stages.allocated.is_none()) else {
        return Ok(None);
    };
    let problem = Problem::new(selected, limit(cx.environment())?);
    Narrator::new(cx, &problem, method).introduce();
    Ok(Some(problem))
}

/// Writes the spill code, and has the result checked.
pub fn end(cx: &mut Context, problem: &Problem, homes: Homes) -> Result<(), Complaint> {
    let allocated = problem.rewrite(homes).checked(cx.module(), cx.global())?;
    let stages = Stages {
        allocated: Some(Rc::new(allocated)),
        ..cx.machine().stages(cx.global())
    };
    codegen::install(cx, &stages);
    Ok(())
}
