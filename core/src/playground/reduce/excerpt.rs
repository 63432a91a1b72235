//! "Share only this function": a link that holds one function, and what that needs.

use serde::{Deserialize, Serialize};

use super::{cuts, stage, with_program};
use crate::ir::{Donor, Global, Linkage, Module};
use crate::playground::{
    Action, Arrival, Diagnostic, Link, Move, Plan, Playground, ProgramInput, SourceFile,
};
use crate::trace::{State, Workbench};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excerpt {
    pub link: Link,
    /// What it holds, in a line, and then each way in which it differs from the whole.
    pub notes: Vec<String>,
}

/// Where the new link leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Landing {
    /// Where the old one does, if the passes still take that step.
    SameStep,
    LastStep,
}

/// The link with a smaller input: the function as IR, with all that it calls or refers to. It keeps
/// the current branch.
pub fn only_function(link: &Link, function: &str, landing: Landing) -> Result<Excerpt, Diagnostic> {
    if link
        .recipe
        .files
        .iter()
        .any(SourceFile::has_recorded_passes)
    {
        return Err(Diagnostic::error(
            "the passes of a dump cannot run on a part of its program; have LLVM dump one function, with -filter-print-funcs",
        ));
    }
    let open = |files| Playground::open(files).map_err(|mut errors| errors.remove(0));
    let whole = open(&link.recipe.files)?.history.module().clone();
    let Some(global) = whole.function_named(function) else {
        let cause = format!(
            "the input does not define @{}",
            function.trim_start_matches('@')
        );
        return Err(Diagnostic::error(cause));
    };
    let part = part_of(&whole, global);
    let (count, all) = (part.functions().count(), whole.functions().count());
    let mut notes = vec![format!(
        "{} and what it needs: {count} of {all} functions, as IR",
        whole.spell(global)
    )];

    let plan = plan_for(&part, &link.recipe.plan);
    let mut recipe = with_program(
        &link.recipe.files,
        plan,
        "function.ll",
        crate::text::print(&part),
    );
    let mut playground = Playground::open(&recipe.files).map_err(|mut errors| errors.remove(0))?;
    if let Err(error) = run_without_lost_edits(&mut playground, &mut recipe.plan) {
        notes.push(format!("the pipeline stops there: {}", error.message));
    }
    playground.store_external_results(&mut recipe.files);
    if landing == Landing::LastStep {
        playground.set_cursor(Move::ToStep(playground.history.step_count()));
    } else if !matches!(
        playground.go_to_bookmark(&link.bookmark),
        Arrival::Exact | Arrival::SameStep
    ) {
        notes.push("the passes do not take this step there, so the link opens near it".to_owned());
    }
    let mut excerpt = Link::new(recipe, playground.bookmark());
    excerpt.view.clone_from(&link.view);
    Ok(Excerpt {
        link: excerpt,
        notes,
    })
}

fn part_of(whole: &Module, function: Global) -> Module {
    let needed = Donor::new(whole.clone()).needed_for(&[function]);
    let needed = rustc_hash::FxHashSet::from_iter(needed);
    let mut workbench = Workbench::new(State::new(whole.clone()));
    stage::edit(&mut workbench, |step| {
        cuts::erase_unneeded(step, |global| !needed.contains(&global));
        // With its callers gone, a pass would erase a function that is not exported.
        step.edit_header(function, |header| {
            if !matches!(header.linkage, Linkage::Weak | Linkage::WeakOdr) {
                header.linkage = Linkage::External;
            }
        });
        cuts::prune_preamble(step);
    });
    workbench.recorder().module().clone()
}

/// The current branch, without what is about code that has gone.
fn plan_for(part: &Module, whole: &Plan) -> Plan {
    let mut plan = Plan {
        branches: Vec::from_iter(whole.branches.get(whole.current).cloned()),
        current: 0,
        ..whole.clone()
    };
    for branch in &mut plan.branches {
        branch.label.clear();
        for action in &mut branch.actions {
            if let Action::Pass(run) = action {
                run.retain_choices(|_, key| {
                    key.function.is_empty() || part.function_named(&key.function).is_some()
                });
            }
        }
    }
    if part
        .function_named(plan.input.function.as_deref().unwrap_or("main"))
        .is_none()
    {
        plan.input = ProgramInput::default();
    }
    plan
}

/// Runs the plan, and takes out of it each hand edit that was made on code that has gone.
fn run_without_lost_edits(playground: &mut Playground, plan: &mut Plan) -> Result<(), Diagnostic> {
    loop {
        playground.set_plan(plan.clone())?;
        let result = playground.finish();
        let last = playground.history.runs().next_back();
        match last
            .filter(|run| run.failure.is_some())
            .map(|run| &run.action)
        {
            Some(lost @ Action::Edit(_)) => plan.branches[0].actions.retain(|it| it != lost),
            _ => return result,
        }
    }
}
