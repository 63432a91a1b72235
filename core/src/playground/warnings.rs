//! What a branch asks for and does not get, although it runs to its end.

use super::machine::OUTLINER;
use super::*;
use crate::history::Run;
use crate::passes::vectorize::processor::OTHER_PROCESSOR;
use crate::trace::Choice;

/// Each veto or force of the current branch that no longer applies, outlining that is lost, and
/// vectorizers that have no model of the processor.
pub fn all(snapshot: Snapshot) -> Vec<Diagnostic> {
    let lapsed = snapshot.history.runs().flat_map(|run| {
        let choices = snapshot.history.lapsed_choices(run).into_iter();
        choices.map(move |(choice, key)| lapse(run, choice, key))
    });
    let lost = end_of_outlining(snapshot).filter(|end| !end.is_rollback);
    let lost = lost.map(|end| {
        let (culprit, cure) = match end.run.action.as_pass() {
            Some(pass) => (pass.name.as_str(), "Put it before the passes on machine code"),
            None => ("A hand edit", "Run the outliner after it"),
        };
        format!("{culprit} changes the IR after {OUTLINER}, which drops the machine code, so the final assembly is not outlined. {cure}.")
    });
    let warning = |message| Diagnostic {
        severity: Severity::Warning,
        ..Diagnostic::error(message)
    };
    (lapsed.chain(lost).chain(other_processor(snapshot)))
        .map(warning)
        .collect()
}

fn other_processor(snapshot: Snapshot) -> Option<String> {
    let module = snapshot.module();
    let triple = module
        .preamble()
        .triple
        .filter(|_| !module.is_for_x86_64())?;
    let was_refused = |run: &Run| {
        run.log
            .steps
            .iter()
            .any(|step| step.rule.name() == OTHER_PROCESSOR.name)
    };
    snapshot.history.runs().any(was_refused).then(|| {
        let triple = module.pool().text(triple);
        format!("Nothing is vectorized: the cost models are for x86-64, and this module is for {triple}.")
    })
}

/// The plan without the current branch's choices that no longer apply, if it has any.
pub fn without_lapsed_choices(snapshot: Snapshot) -> Option<Plan> {
    let mut plan = snapshot.plan().clone();
    let actions = &mut plan.branches.get_mut(plan.current)?.actions;
    for (action, end) in actions.iter_mut().zip(reports::action_ends(snapshot)) {
        let run = end
            .checked_sub(1)
            .and_then(|last| snapshot.history.runs().nth(last as usize));
        if let (Action::Pass(asked), Some(run)) = (action, run) {
            let lapsed = snapshot.history.lapsed_choices(run);
            asked.retain_choices(|choice, key| !lapsed.contains(&(choice, key)));
        }
    }
    (plan != *snapshot.plan()).then_some(plan)
}

/// The run after which the branch's outlined code is gone for good, if that is so.
pub(super) fn end_of_outlining(snapshot: Snapshot<'_>) -> Option<EndOfOutlining<'_>> {
    let first = (snapshot.history.runs())
        .position(|run| catalog::is_run_of(snapshot, &run.action, OUTLINER))?;
    let later = snapshot.history.runs().skip(first + 1);
    later.clone().next()?;
    let mut cursor = snapshot.history.recorder().copy_at(snapshot.history.tip());
    for run in later.rev() {
        let open_after = cursor.checkpoints().len();
        if cursor.state().machine.next_outlined_number() > 0 {
            return None;
        }
        cursor.seek(snapshot.history.journal(), run.start);
        if cursor.state().machine.next_outlined_number() > 0 {
            let is_rollback = cursor.checkpoints().len() > open_after;
            return Some(EndOfOutlining { run, is_rollback });
        }
    }
    None
}

pub(super) struct EndOfOutlining<'a> {
    pub run: &'a Run,
    /// It was meant to be undone.
    pub is_rollback: bool,
}

fn lapse(run: &Run, choice: Choice, key: &StepKey) -> String {
    let step = match &key.anchor {
        Some(anchor) => anchor.title.clone(),
        None => format!("{} {}", key.rule, key.subject)
            .trim_end()
            .to_owned(),
    };
    let place = match key.function.as_str() {
        "" => String::new(),
        function => format!(" in {function}"),
    };
    let (what, consequence) = match choice {
        Choice::Veto => ("veto of", "nothing is refused"),
        Choice::Force => ("forcing of", "nothing is forced"),
        Choice::StopAfter => ("rollback to", "it runs to its end"),
    };
    let pass = run.action.title();
    format!(
        "The {what} “{step}”{place} no longer applies: {pass} does not meet that step as it was, so {consequence}."
    )
}
