//! The current branch and its module in plain text and numbers.

use std::collections::BTreeMap;

use super::moment::{function_of, reason};
use super::*;
use crate::history::Run;
use crate::ir::{Function, Global};
use crate::passes::poolalloc;

/// What each pass has done.
pub fn of_passes(snapshot: Snapshot) -> Vec<PassReport> {
    snapshot
        .history
        .runs()
        .map(|run| pass_report(snapshot.history, run))
        .collect()
}

/// Every step and sub-step, in the order in which they began.
pub fn of_steps(snapshot: Snapshot) -> impl Iterator<Item = StepReport> {
    let module = snapshot.module();
    let steps = snapshot.history.runs().zip(0..).flat_map(|(run, pass)| {
        let steps = run.log.steps.iter().zip(0..);
        steps.map(move |(step, index)| (run, step, Point::at_step(pass, index)))
    });
    let mut number = 0;
    steps.map(move |(run, step, point)| {
        number += u32::from(step.depth == 0);
        StepReport {
            pass: run.action.title(),
            number,
            depth: step.depth.into(),
            function: function_of(step, module),
            rule: step.rule.name().to_owned(),
            outcome: step.outcome,
            title: run.log.title(module, step),
            why: tokens::joined(&reason(snapshot, run, step)),
            changes: step.length(),
            growth: step.growth(),
            point,
            proof: None,
        }
    })
}

fn pass_report(history: &History, run: &Run) -> PassReport {
    let drawn = graphs::ordered::files_of(history, run);
    let announced: String = drawn
        .iter()
        .map(|(name, _)| format!("Writing '{name}'...\n"))
        .collect();
    let mut by_rule = BTreeMap::<(u8, &str), (Outcome, u64)>::new();
    for step in run.log.top_level.iter().map(|&index| run.step(index)) {
        by_rule
            .entry((step.outcome as u8, step.rule.name()))
            .or_insert((step.outcome, 0))
            .1 += 1;
    }
    let own = run
        .log
        .counters
        .iter()
        .map(|(&name, &count)| (name.to_owned(), count));
    let steps = by_rule
        .into_iter()
        .map(|((_, rule), (outcome, count))| (format!("{rule} ({outcome})"), count));
    PassReport {
        pass: run.action.title(),
        size_before: run.size_before,
        size_after: run.size_after,
        changes: run.length(),
        counters: own.chain(steps).collect(),
        output: announced
            + &run.log.output
            + &String::from_iter(run.log.console.pieces().iter().map(|it| &*it.text)),
        files: run
            .log
            .files
            .iter()
            .map(|(name, content)| (name.clone(), Bytes(content.clone())))
            .chain(drawn)
            .collect(),
    }
}

/// The functions that have a body at the point.
pub fn functions(snapshot: Snapshot) -> Vec<FunctionInfo> {
    let module = snapshot.module();
    let info = |(global, function): (Global, &Function)| FunctionInfo {
        name: module.spell(global),
        instructions: function.size(),
        is_runtime: poolalloc::runtime_name(module, global).is_some(),
    };
    module.functions().map(info).collect()
}

/// For each action of the current branch, how many passes there are up to its end. A named
/// pipeline counts as the passes that it stands for, as it does in a [`Point`].
pub fn action_ends(snapshot: Snapshot) -> Vec<u32> {
    let lengths = snapshot
        .history
        .written_actions()
        .map(|(_, passes)| passes.len() as u32);
    let end = |sum: &mut u32, length| {
        *sum += length;
        Some(*sum)
    };
    lengths.scan(0, end).collect()
}
