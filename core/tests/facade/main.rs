//! Tests that use the core as the page and the command do.

mod allocation;
mod anchors;
mod grading;
mod hand_edits;
mod history;
mod layers;
mod links;
mod machine;
mod own_rules;
mod rollback;
mod views;
mod wayfinding;

use passwalk_core::playground::*;

/// As clang -O0 writes a loop, with a switch that only ever goes one way.
const SUM: &str = include_str!("sum.ll");

const FIRST_PASSES: &[&str] = &["mem2reg", "instcombine", "simplifycfg", "dce"];

/// A playground whose passes have run, with the cursor at the start.
fn open(source: &str, passes: &[&str]) -> Playground {
    let mut playground = Playground::open(&[SourceFile::new("test.ll", source)]).unwrap();
    playground
        .set_plan(Plan::of_passes(passes.iter().copied()))
        .unwrap();
    playground.finish().unwrap();
    playground
}

/// Follows a fork or an edit.
fn follow(playground: &mut Playground, (plan, point): (Plan, Point)) -> Moment {
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground.go(Move::To(point))
}

fn edit(playground: &mut Playground, edit: HandEdit) -> Moment {
    let edited = playground.edit(edit).unwrap();
    follow(playground, edited)
}

fn fork(playground: &mut Playground, fork: Fork) -> Moment {
    let forked = playground.fork(fork).unwrap();
    follow(playground, forked)
}

fn spot(block: &str, index: u32) -> Spot {
    Spot::new("@sum", block, index)
}

fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

fn whole_function() -> LineQuery {
    let mut query = LineQuery::default();
    query.scope = Scope::Function("@sum".to_owned());
    query.first = Some(0);
    query.count = u32::MAX;
    query
}

/// The lines as a patch shows them, without those that are the same.
fn patch(lines: &Lines) -> Vec<String> {
    let mark = |line: &Line| match line.change {
        LineChange::Same => None,
        LineChange::Added => Some('+'),
        LineChange::Removed => Some('-'),
        LineChange::Old => Some('<'),
        _ => Some('>'),
    };
    lines
        .lines
        .iter()
        .filter_map(|line| Some(format!("{} {}", mark(line)?, joined(&line.tokens).trim())))
        .collect()
}
