//! Runs the program in the interpreter and annotates it with the counts, in one go.
//!
//! The interpreter counts every edge itself, so this needs no counters, no file, and no
//! `break-crit-edges`. What the program prints is dropped.

use super::places::Kind;
use super::{annotate, load};
use crate::exec::{Ending, ProgramInput, Run};
use crate::ir::{Complaint, Global};
use crate::trace::profiles::FunctionProfile;
use crate::trace::{Context, Rule, facts};

/// How many instructions a run for counts or for a check may take, unless its input says.
pub const DEFAULT_FUEL: u64 = 250_000_000;

static RUN: Rule = Rule {
    name: "run",
    facts: "instructions",
    title: "run the program",
    why: "The interpreter counted each block and edge over a run of {instructions} instructions; the IR does not change yet.",
};

pub fn run(cx: &mut Context) -> Result<(), Complaint> {
    let mut run = Run::new(cx.module().clone(), &with_fuel(&cx.environment().input));
    let failure = match run.finish() {
        Ending::Exited(_) | Ending::Returned(_) => None,
        Ending::Fault(fault) | Ending::CannotRun(fault) => {
            let span = fault.stack.first().map(|site| site.span);
            let message = format!("the program did not run to its end: {}", fault.message);
            Some(Complaint::new(span.unwrap_or_default(), message))
        }
        Ending::FuelSpent => Some(Complaint::without_place(format!(
            "the program had not ended after {} instructions; --run-fuel allows more",
            run.instructions()
        ))),
    };
    failure.map_or(Ok(()), Err)?;
    let functions = run.module().functions();
    let profile = functions
        .map(|(global, _)| (global, counts(&run, global)))
        .collect();
    let instructions = run.instructions();
    // The run shares the module's bodies, which annotating would otherwise have to copy.
    drop(run);
    cx.required_step(&RUN, facts![instructions], |step| {
        load::install(step, Kind::Edges, profile);
    });
    cx.count("instructions run", instructions);
    annotate::run(cx)
}

/// The input, with a limit that ends an endless loop.
pub fn with_fuel(input: &ProgramInput) -> ProgramInput {
    ProgramInput {
        fuel: input.fuel.or(Some(DEFAULT_FUEL)),
        ..input.clone()
    }
}

/// What the interpreter has counted in one function so far.
pub fn counts(run: &Run, function: Global) -> FunctionProfile {
    let counted = run.counts(function);
    let mut profile = FunctionProfile::new(run.module().function(function), counted.calls);
    for block in counted.blocks {
        profile.set_block_count(block.block, block.count);
        profile.set_edge_counts(block.block, &block.edges);
    }
    profile
}
