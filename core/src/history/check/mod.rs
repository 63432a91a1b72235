//! The behaviour check: run the program after each pass, and compare with the input. Where it
//! begins to differ, bisect to the step that made it.
//!
//! [`check`] is written as if runs were instant. It asks an [`Observer`] what the program does at
//! some position; the observer either remembers, or runs it for a while and perhaps says
//! [`Unfinished`]. So the caller just calls again, and gets a little further each time.
//!
//! An input that faults has no behaviour to keep, so then no pass is blamed.

mod behaviour;
mod difference;
mod judge;
mod observer;

use std::rc::Rc;

pub use behaviour::{Behaviour, Stream};
pub use difference::Difference;
use judge::Judge;
pub use judge::{Judgement, patience};
pub use observer::{Manner, Observation, Observer, Session, Unfinished};

use super::{Point, Run};
use crate::exec::Fault;
use crate::passes::PassLevel;

/// What is known so far.
#[derive(Default)]
pub struct Findings {
    /// The run of the input.
    pub original: Option<Rc<Observation>>,
    /// How the input breaks a promise that it works in spite of. That kind is then not checked.
    pub excused: Option<Fault>,
    /// One for each pass that has been looked at.
    pub passes: Vec<PassFinding>,
    /// The step since which the program differs, if it still does.
    pub culprit: Option<Culprit>,
    pub is_complete: bool,
}

pub struct PassFinding {
    pub after: Rc<Observation>,
    /// `None` if the pass works on machine code, which the interpreter cannot run.
    pub judgement: Option<Judgement>,
    /// The step that had made the program differ before this pass, if one had.
    pub wrong_before: Option<Point>,
    /// The same after this pass.
    pub wrong_after: Option<Point>,
}

pub struct Culprit {
    pub point: Point,
    pub after: Rc<Observation>,
    pub difference: Difference,
}

/// Checks the current branch, as far as the session's budget goes.
pub fn check(session: &mut Session) -> Findings {
    let mut findings = Findings::default();
    findings.is_complete = investigate(session, &mut findings).is_ok();
    findings
}

/// The first pass after which the program differs, and no more: it does not look for the step.
pub struct Suspect {
    pub pass: u32,
    /// How many instructions the input runs.
    pub executed: u64,
    /// The input breaks a promise, and works in spite of that.
    pub is_excused: bool,
}

pub fn first_suspect(session: &mut Session) -> Result<Option<Suspect>, Unfinished> {
    let judge = Judge::new(session)?;
    let Some(executed) = judge.original.executed() else {
        return Ok(None);
    };
    for (run, pass) in session.history().runs().zip(0..) {
        if let (_, Judgement::Differs(_)) = judge.at(session, run.end)? {
            return Ok(Some(Suspect {
                pass,
                executed,
                is_excused: judge.excused.is_some(),
            }));
        }
    }
    Ok(None)
}

fn investigate(session: &mut Session, findings: &mut Findings) -> Result<(), Unfinished> {
    let judge = Judge::new(session)?;
    findings.original = Some(judge.original.clone());
    findings.excused.clone_from(&judge.excused);
    if !judge.original.behaviour.is_finished() {
        return Ok(());
    }
    for (run, pass) in session.history().runs().zip(0..) {
        let (after, judgement) = judge.at(session, run.end)?;
        let wrong_before = findings.culprit.as_ref().map(|culprit| culprit.point);
        match &judgement {
            Judgement::Differs(difference) if wrong_before.is_none() => {
                let at_end = Culprit {
                    point: Point::at_pass(pass),
                    after: after.clone(),
                    difference: difference.clone(),
                };
                findings.culprit = Some(bisect(session, &judge, (run, pass), at_end)?);
            }
            // Hand edits, say, may pass through invalid IR, which neither breaks nor mends.
            Judgement::Differs(_) | Judgement::Inconclusive => {}
            _ => findings.culprit = None,
        }
        let is_machine_code = (session.history().invocation(&run.action))
            .is_some_and(|it| it.pass.about().level == PassLevel::Machine);
        findings.passes.push(PassFinding {
            after,
            judgement: (!is_machine_code).then_some(judgement),
            wrong_before,
            wrong_after: findings.culprit.as_ref().map(|culprit| culprit.point),
        });
    }
    Ok(())
}

/// The step of a pass after which the program first differs, as it does at the end.
///
/// A later step may hide what an earlier one broke, and then halving finds some wrong step but not
/// the first. So a few short runs are simply tried in order.
fn bisect(
    session: &mut Session,
    judge: &Judge,
    (run, pass): (&Run, u32),
    mut culprit: Culprit,
) -> Result<Culprit, Unfinished> {
    const MOST_TRIED_IN_ORDER: usize = 64;
    const SHORT_RUN: u64 = 1 << 20;
    let steps = run.log.top_level.iter().copied();
    let steps: Vec<u32> = steps.filter(|&step| run.step(step).length() > 0).collect();
    let is_short =
        judge.original.instructions < SHORT_RUN && u64::from(run.size_after) * 100 < SHORT_RUN;
    let in_order = is_short && steps.len() <= MOST_TRIED_IN_ORDER;

    // The steps before `low` are cleared, and the program is wrong after the one at `high`.
    let (mut low, mut high) = (0, steps.len().saturating_sub(1));
    while low < high {
        let middle = if in_order { low } else { low.midpoint(high) };
        match judge.at(session, run.step(steps[middle]).end)? {
            (after, Judgement::Differs(difference)) => {
                (high, culprit.after, culprit.difference) = (middle, after, difference);
            }
            _ => low = middle + 1,
        }
    }
    if let Some(&step) = steps.get(high) {
        culprit.point = Point::at_step(pass, step);
    }
    Ok(culprit)
}
