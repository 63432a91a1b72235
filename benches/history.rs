//! A rollback and a seek cost what they change, and not what the module holds.

pub mod support;

use std::time::{Duration, Instant};

use passwalk_core::playground::*;
use support::{best_of, duktape, report};

const CHANGES: u32 = 100;
const ROUNDS: u32 = 200;

/// A function in which `dce` makes exactly that many changes.
fn dead_code() -> String {
    let dead: String = (0..CHANGES)
        .map(|index| format!("  %d{index} = add i32 %x, {index}\n"))
        .collect();
    format!("define i32 @dead(i32 %x) {{\n{dead}  ret i32 %x\n}}\n")
}

/// A playground that will save, erase the dead code and roll back, once in each round.
fn prepared(source: String) -> Playground {
    let mut playground = Playground::open(&[SourceFile::new("bench.ll", source)]).unwrap();
    playground.set_plan(Plan::of_passes(["dce"])).unwrap();
    playground.finish().unwrap();
    playground.go(Move::ToStep(CHANGES));
    let mut plan = playground
        .fork(Fork::RollBack)
        .map_or_else(|_| playground.plan().clone(), |(plan, _)| plan);
    let actions = &mut plan.branches[plan.current].actions;
    let round = [
        Action::pass("checkpoint-save"),
        actions.remove(0),
        Action::pass("checkpoint-rollback"),
    ];
    *actions = (0..ROUNDS).flat_map(|_| round.clone()).collect();
    playground.set_plan(plan).unwrap();
    playground
}

fn next_rollback(playground: &mut Playground) -> Duration {
    loop {
        let start = Instant::now();
        let Progress::Running { pass, .. } = playground.advance() else {
            panic!("no rollback is left")
        };
        if pass == "checkpoint-rollback" {
            return start.elapsed();
        }
    }
}

/// Going to a step and getting a screen of its lines.
fn seek(playground: &mut Playground) -> Duration {
    let mut query = LineQuery::default();
    (query.scope, query.count) = (Scope::Function("@dead".to_owned()), 50);
    playground.go(Move::Start);
    lines::of(playground.snapshot(), &query);
    let start = Instant::now();
    playground.go(Move::ToStep(CHANGES / 2));
    assert_eq!(lines::of(playground.snapshot(), &query).changed.len(), 1);
    start.elapsed()
}

fn main() {
    let mut large = prepared(dead_code() + &std::fs::read_to_string(duktape()).unwrap());
    let mut tiny = prepared(dead_code());
    let times = best_of(
        ROUNDS,
        || next_rollback(&mut large),
        || next_rollback(&mut tiny),
    );
    for playground in [&mut large, &mut tiny] {
        assert_eq!(
            rollback::rollbacks(playground.snapshot())[0].kinds,
            [(rollback::ChangeKind::EraseInstruction, CHANGES)]
        );
    }
    report(
        &format!("Duktape, rolling back {CHANGES} changes"),
        times,
        "a module of one function",
    );
    let times = best_of(ROUNDS, || seek(&mut large), || seek(&mut tiny));
    report(
        "Duktape, seeking a step and getting its lines",
        times,
        "a module of one function",
    );
}
