//! The sets of an analysis by name, whether it is built in or a script.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::trial;
use crate::analysis::dataflow::{FactSet, Solver};
use crate::analysis::frontier::Frontiers;
use crate::ir::{Block, Dominators, Function};
use crate::playground::analyses::dataflow::Flow;
use crate::playground::graphs::{self, GraphKind, GraphQuery};
use crate::playground::lesson::{Lesson, SetName, member_key, pass_names, places};
use crate::playground::{Action, Move, Recipe, Snapshot, analyses};

/// Each with its members, in the order of the text.
pub type Sets = Vec<(SetName, Vec<String>)>;

/// Each under the name that `passwalk graph` has for it.
const BUILT_IN: [(&str, GraphKind); 4] = [
    ("liveness", GraphKind::Liveness),
    ("reaching", GraphKind::ReachingDefinitions),
    ("available", GraphKind::AvailableExpressions),
    ("dom", GraphKind::Dominators),
];

pub fn is_built_in(analysis: &str) -> bool {
    BUILT_IN.iter().any(|it| it.0 == analysis)
}

/// Those of a built-in analysis at the cursor, or else those that scripts have shown.
pub fn of(snapshot: Snapshot, analysis: &str) -> Result<Sets, String> {
    let Some(&(_, kind)) = BUILT_IN.iter().find(|it| it.0 == analysis) else {
        return Ok(shown(snapshot));
    };
    let mut sets = Sets::new();
    for (global, function) in snapshot.module().functions() {
        let name = snapshot.module().spell(global);
        let mut add = |block: Block, label: &str, members: Vec<String>| {
            let (function, block, label) = (name.clone(), function.spell(block), label.into());
            sets.push((
                SetName {
                    function,
                    block,
                    label,
                },
                members,
            ));
        };
        let Some(flow) = Flow::of(kind) else {
            dominance(function, &mut add);
            continue;
        };
        let query = GraphQuery {
            function: Some(name.clone()),
            ..GraphQuery::default()
        };
        let problem = graphs::valid_subject(snapshot, &query).and_then(|it| flow.problem(it));
        let problem = problem.map_err(|error| error.message)?;
        let mut solver = Solver::new(&problem, function);
        while solver.round() {}
        let members = |set: &FactSet| set.ones().map(|it| problem.facts[it].clone()).collect();
        for block in function.blocks() {
            if let (Some([start, end]), Some(own)) = (solver.in_and_out(block), solver.sets(block))
            {
                let all = [
                    ("in", start),
                    ("out", end),
                    ("gen", &own.generated),
                    ("kill", &own.killed),
                ];
                all.into_iter()
                    .for_each(|(label, set)| add(block, label, members(set)));
            }
        }
    }
    Ok(sets)
}

fn dominance(function: &Function, add: &mut impl FnMut(Block, &str, Vec<String>)) {
    let dominators = Dominators::new(function);
    let frontiers = Frontiers::new(function, &dominators);
    for block in function.blocks().filter(|&it| dominators.is_reachable(it)) {
        let above = std::iter::successors(Some(block), |&it| dominators.parent(it));
        add(
            block,
            "dominators",
            above.map(|it| function.spell(it)).collect(),
        );
        let frontier = frontiers.of(block).iter();
        add(
            block,
            "frontier",
            frontier.map(|&it| function.spell(it)).collect(),
        );
    }
}

/// What the scripts of the branch have shown on blocks.
pub fn shown(snapshot: Snapshot) -> Sets {
    let mut sets = Sets::new();
    for analysis in analyses::own_analyses(snapshot) {
        for set in analysis
            .sets
            .into_iter()
            .filter(|it| it.instruction.is_none())
        {
            let (function, block, label) = (analysis.function.clone(), set.block, set.label);
            sets.push((
                SetName {
                    function,
                    block,
                    label,
                },
                set.members,
            ));
        }
    }
    // A later analysis takes the place of an earlier one.
    Sets::from_iter(sets.into_iter().collect::<IndexMap<_, _, FxBuildHasher>>())
}

/// With no labels, those that are called `in` and `out`.
pub fn with_labels(mut sets: Sets, labels: &[String]) -> Result<Sets, String> {
    let usual = ["in".to_owned(), "out".to_owned()];
    let labels = if labels.is_empty() { &usual } else { labels };
    let known = BTreeSet::from_iter(sets.iter().map(|it| it.0.label.as_str()));
    if let Some(label) = labels.iter().find(|it| !known.contains(it.as_str())) {
        let known = Vec::from_iter(known).join(", ");
        return Err(format!(
            "the analysis has no sets called `{label}`; it has: {known}"
        ));
    }
    sets.retain(|it| labels.contains(&it.0.label));
    Ok(sets)
}

/// The error is about the first set that differs.
pub fn compare(right: &Sets, found: &Sets) -> Result<(), String> {
    let found = BTreeMap::from_iter(found.iter().map(|(name, members)| (name, members)));
    let beyond = |one: &[String], other: &[String]| {
        let keys = BTreeSet::from_iter(other.iter().map(|it| member_key(it)));
        let extra = one.iter().filter(|it| !keys.contains(&member_key(it)));
        Vec::from_iter(extra.map(String::as_str)).join(", ")
    };
    for (name, members) in right {
        let found = found.get(name).ok_or(format!("{name} is not shown"))?;
        match (
            beyond(members, found).as_str(),
            beyond(found, members).as_str(),
        ) {
            ("", "") => {}
            (missing, "") => return Err(format!("{name} lacks {missing}")),
            ("", extra) => return Err(format!("{name} should not have {extra}")),
            (missing, extra) => {
                return Err(format!(
                    "{name} lacks {missing}, and should not have {extra}"
                ));
            }
        }
    }
    Ok(())
}

/// One set at a page's step. A script runs after the page's passes, unless it is one of them.
pub fn at_page(
    lesson: &Lesson,
    page: usize,
    analysis: &str,
    name: &SetName,
) -> Result<Vec<String>, String> {
    let scene = &lesson.pages[page].scene;
    let (mut files, mut plan) = (lesson.files_for(page), scene.plan());
    files.retain(|file| file.pass_name().is_none());
    let passes = pass_names(&scene.passes).chain([analysis]);
    files.extend(trial::pass_files(lesson, passes, super::solutions(lesson)));
    if !is_built_in(analysis) && pass_names(&scene.passes).all(|it| it != analysis) {
        plan.branches[0].actions.push(Action::pass(analysis));
    }
    let mut playground = trial::run_to_end(&Recipe { files, plan })?;
    let missing = || format!("this page's history has no step “{}”", scene.at);
    let point = places::find(&mut playground, lesson.pages[page].place()).ok_or_else(missing)?;
    playground.set_cursor(if is_built_in(analysis) {
        Move::To(point)
    } else {
        Move::End
    });
    let mut sets = of(playground.snapshot(), analysis)?.into_iter();
    let set = sets.find(|it| it.0 == *name).map(|it| it.1);
    set.ok_or(format!("{analysis} has no {name} at this page's step"))
}
