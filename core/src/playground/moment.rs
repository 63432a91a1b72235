//! What to say about the point that the cursor is at.

use rustc_hash::FxHashSet;

use super::*;
use crate::history::{History, Run, explain};
use crate::ir::{Global, Module};
use crate::target;
use crate::trace::StepRecord;

const MOST_COMPLAINTS: usize = 10;

pub fn of(snapshot: Snapshot) -> Moment {
    let (before, at) = snapshot.stretch();
    let mut moment = Moment {
        point: snapshot.point,
        whole_step: snapshot.history.whole_step(snapshot.point),
        step_number: snapshot.history.step_number(snapshot.point),
        step_count: snapshot.history.step_count(),
        size_at_start: snapshot.history.input_size(),
        size_before: snapshot.history.input_size(),
        changes: snapshot
            .history
            .step(snapshot.point)
            .map_or(at.since(before), StepRecord::length),
        shows_own_analysis: analyses::own::all_shown(snapshot).next().is_some(),
        forks: snapshot.history.possible_forks(snapshot.point),
        ..Moment::default()
    };
    match snapshot.point.pass.map(|pass| snapshot.history.run(pass)) {
        None => {
            moment.title = vec![Token::plain("input")];
            moment.why = vec![Token::plain(
                "This is the program as it was read, before any pass.",
            )];
        }
        Some(run) => match snapshot.point.step {
            None => describe_pass(run, snapshot.history, &mut moment),
            Some(step) => describe_step(snapshot, run, run.step(step), &mut moment),
        },
    }
    if let (Some(pass), Some(step)) = (snapshot.point.pass, snapshot.point.step) {
        let site = snapshot.history.run(pass).log.site(step);
        moment.site = site.and_then(|site| snapshot.sources.place(site));
    }
    if snapshot.point.change.is_some() {
        describe_change(snapshot, &mut moment);
    }
    moment.cost_growth = cost_growth(snapshot);
    moment.size = snapshot.module().size();
    moment.checkpoints = snapshot.history.recorder().cursor.checkpoints().len() as u32;
    if snapshot
        .point
        .pass
        .is_some_and(|pass| snapshot.history.run(pass).action.as_pass().is_none())
    {
        let validity = snapshot.history.validity();
        moment.complaints = validity
            .0
            .iter()
            .take(MOST_COMPLAINTS)
            .map(|complaint| snapshot.error(complaint))
            .collect();
    }
    moment
}

/// Only the functions that have changed are costed.
fn cost_growth(snapshot: Snapshot) -> i32 {
    let (before, at) = snapshot.stretch();
    let changes = snapshot.history.journal().changes(before, at);
    let changed: FxHashSet<Global> = changes
        .filter_map(|(change, _)| change.as_ir()?.global())
        .collect();
    let cost = |module| cost_of(snapshot.plan().target, module, changed.iter().copied());
    let [old, new] = snapshot.both_modules().map(cost);
    (new as i64 - old as i64).clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// The cost of those of the globals that are functions of the module.
pub(super) fn cost_of(
    target: Target,
    module: &Module,
    globals: impl Iterator<Item = Global>,
) -> u64 {
    let bodies = globals
        .filter(|&global| module.contains(global))
        .filter_map(|global| module.body(global));
    bodies
        .map(|body| target::function_cost(target, module, body))
        .sum()
}

/// A change has a title of its own, and the reason of its step.
fn describe_change(snapshot: Snapshot, moment: &mut Moment) {
    let (module, at) = (&snapshot.before().module, snapshot.stretch().1);
    let explained = explain::entry(module, snapshot.history.journal().entry(at));
    moment.size_before = module.size();
    moment.function = explained.function.map(|function| module.spell(function));
    moment.title = tokens::of_pieces(module.pool(), explained.sentence());
}

fn describe_pass(run: &Run, history: &History, moment: &mut Moment) {
    let module = history.module();
    let steps = || run.log.top_level.iter().map(|&index| run.step(index));
    let tally = |outcome: Outcome| {
        let count = steps().filter(|step| step.outcome == outcome).count();
        (count > 0).then(|| {
            format!(
                "{count} {} {outcome}",
                if count == 1 { "step" } else { "steps" }
            )
        })
    };
    let tallies: Vec<String> = [
        Outcome::Kept,
        Outcome::Reverted,
        Outcome::Missed,
        Outcome::Vetoed,
    ]
    .into_iter()
    .filter_map(tally)
    .collect();
    let result = match (tallies.join(", "), &run.failure) {
        (none, None) if none.is_empty() => "it found nothing to do".to_owned(),
        (none, Some(_)) if none.is_empty() => "it stopped with an error".to_owned(),
        (tallies, None) => tallies,
        (tallies, Some(_)) => format!("{tallies}, and then it stopped with an error"),
    };
    moment.pass = run.action.title();
    moment.title = vec![Token::plain(run.action.title())];
    moment.why = vec![Token::plain(format!(
        "{}: {result}.",
        history.summary(&run.action)
    ))];
    moment.size_before = run.size_before;
    moment.function = steps().rev().find_map(|step| function_of(step, module));
}

fn describe_step(snapshot: Snapshot, run: &Run, step: &StepRecord, moment: &mut Moment) {
    let module = snapshot.module();
    moment.pass = run.action.title();
    moment.rule = step.rule.name().to_owned();
    moment.title = tokens::of_pieces(module.pool(), step.rule.title(module, run.log.facts(step)));
    moment.why = reason(snapshot, run, step);
    moment.outcome = step.outcome;
    moment.size_before = step.size_before;
    moment.function = function_of(step, module);
}

pub(super) fn reason(snapshot: Snapshot, run: &Run, step: &StepRecord) -> Vec<Token> {
    if step.outcome == Outcome::Vetoed {
        return vec![Token::plain(
            "This step was vetoed, and the pass carried on without it.",
        )];
    }
    let (module, facts) = (snapshot.module(), run.log.facts(step));
    let mut why = tokens::of_reason(module, &step.rule, facts);
    glosses::add(&mut why, facts, module.pool(), snapshot.sources);
    why.extend(
        step.forced
            .then(|| Token::plain(" It was forced, so it stays all the same.")),
    );
    why
}

pub(super) fn function_of(step: &StepRecord, module: &Module) -> Option<String> {
    step.function
        .map(|(_, name)| module.pool().spell('@', name))
}
