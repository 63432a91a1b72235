//! The behaviour check: run the program before and after each pass, and on a difference bisect to
//! the step that made it.
//!
//! [`check`] is written as if runs were instant. It asks an [`Observer`] what the program does at
//! some position; the observer either remembers, or runs it for a while and perhaps says
//! [`Unfinished`]. So the caller just calls again, and gets a little further each time.
//!
//! A program that faults has no behaviour to keep, so a pass after a fault is never blamed.

mod behaviour;
mod observer;

use std::rc::Rc;

pub use behaviour::{Behaviour, Difference, Stream};
pub use observer::{Addresses, Observation, Observer, Session, Unfinished};

use super::{History, Point, Run};
use crate::exec::Ending;
use crate::passes::machine::is_machine_pass;

/// What is known so far.
#[derive(Default)]
pub struct Findings {
    /// The run of the input.
    pub original: Option<Rc<Observation>>,
    pub depends_on_addresses: bool,
    /// One for each pass that has been looked at.
    pub passes: Vec<PassFinding>,
    /// The first step that changes the behaviour.
    pub culprit: Option<Culprit>,
    pub is_complete: bool,
}

pub struct PassFinding {
    pub after: Rc<Observation>,
    pub judgement: Judgement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    Same,
    Differs,
    /// The run after the pass met a limit, or its IR is invalid.
    Inconclusive,
    /// An earlier pass left a program that faults.
    FaultedBefore,
    DependsOnAddresses,
    /// The pass works on machine code, which the interpreter cannot run.
    MachineCode,
}

pub struct Culprit {
    pub point: Point,
    pub before: Rc<Observation>,
    pub after: Rc<Observation>,
}

/// Checks the current branch, as far as the session's budget goes.
pub fn check(session: &mut Session) -> Findings {
    let mut findings = Findings::default();
    findings.is_complete = investigate(session, &mut findings).is_ok();
    findings
}

fn investigate(session: &mut Session, findings: &mut Findings) -> Result<(), Unfinished> {
    let history: &History = session.history();
    let original = session.observe(Default::default(), Addresses::Usual)?;
    findings.original = Some(original.clone());
    if !original.behaviour.is_finished() {
        return Ok(());
    }
    let shifted = session.observe(Default::default(), Addresses::Shifted)?;
    findings.depends_on_addresses = shifted.behaviour != original.behaviour;

    // The latest run that was not inconclusive. Hand edits, say, may pass through invalid IR.
    let mut before = original;
    for (run, pass) in history.runs().zip(0..) {
        let after = session.observe(run.end, Addresses::Usual)?;
        let is_machine_code = (run.action.as_pass()).is_some_and(|it| is_machine_pass(&it.name));
        let judgement = match findings.depends_on_addresses {
            _ if is_machine_code => Judgement::MachineCode,
            true => Judgement::DependsOnAddresses,
            false => judge(&before.behaviour, &after.behaviour),
        };
        if judgement == Judgement::Differs && findings.culprit.is_none() {
            findings.culprit = Some(bisect(session, run, pass, &before, &after)?);
        }
        if judgement != Judgement::Inconclusive {
            before = after.clone();
        }
        findings.passes.push(PassFinding { after, judgement });
    }
    Ok(())
}

fn judge(before: &Behaviour, after: &Behaviour) -> Judgement {
    match (before.is_finished(), &after.ending) {
        (false, _) => Judgement::FaultedBefore,
        _ if before.difference(after).is_some() => Judgement::Differs,
        (_, Ending::Exited(_) | Ending::Returned(_)) => Judgement::Same,
        _ => Judgement::Inconclusive,
    }
}

/// The step of a pass after which the program first behaves otherwise than `before`.
///
/// A later step may hide what an earlier one broke, and then halving finds some wrong step but not
/// the first. So a few short runs are simply tried in order.
fn bisect(
    session: &mut Session,
    run: &Run,
    pass: u32,
    before: &Rc<Observation>,
    at_end: &Rc<Observation>,
) -> Result<Culprit, Unfinished> {
    const MOST_TRIED_IN_ORDER: usize = 64;
    const SHORT_RUN: u64 = 1 << 20;
    let steps = run.log.top_level.iter().copied();
    let steps: Vec<u32> = steps.filter(|&step| run.step(step).length() > 0).collect();
    let is_short = before.instructions < SHORT_RUN && u64::from(run.size_after) * 100 < SHORT_RUN;
    let in_order = is_short && steps.len() <= MOST_TRIED_IN_ORDER;

    // The steps before `low` are cleared, and the program is wrong after the one at `high`.
    let (mut low, mut high) = (0, steps.len().saturating_sub(1));
    let mut after = at_end.clone();
    while low < high {
        let middle = if in_order { low } else { low.midpoint(high) };
        let seen = session.observe(run.step(steps[middle]).end, Addresses::Usual)?;
        match before.behaviour.difference(&seen.behaviour) {
            Some(_) => (high, after) = (middle, seen),
            None => low = middle + 1,
        }
    }
    let at_step = |&step: &u32| Point::at_step(pass, step);
    Ok(Culprit {
        point: steps.get(high).map_or(Point::at_pass(pass), at_step),
        before: before.clone(),
        after,
    })
}
