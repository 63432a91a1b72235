//! Passes in Python, through the facade and with the real engine.

mod api;
mod docs;
mod steps;
#[path = "../support/mod.rs"]
pub mod support;

use passwalk_core::playground::check::{self, Verdict};
use passwalk_core::playground::{
    Diagnostic, Move, Plan, Playground, SourceFile, own_passes, reports,
};

const PROGRAM: &str = include_str!("program.c");

fn open(program: SourceFile, script: &str, passes: &[&str]) -> Playground {
    own_passes::set_python(passwalk_python::start);
    let mut playground = Playground::open(&[program, SourceFile::new("mine.py", script)]).unwrap();
    playground
        .set_plan(Plan::of_passes(passes.iter().copied()))
        .unwrap();
    playground
}

/// The script as the pass after `mem2reg`, with the cursor after it.
fn run(script: &str) -> (Playground, Result<(), Diagnostic>) {
    let program = SourceFile::new("program.c", PROGRAM);
    let mut playground = open(program, script, &["mem2reg", "mine"]);
    let result = playground.finish();
    playground.set_cursor(Move::End);
    (playground, result)
}

/// A script whose `run` has this body, and acts only on `@work`. `named` has its values and blocks.
/// The body begins on line 5.
fn on_work(body: &str) -> String {
    let lines = body.lines().map(|line| format!("    {line}\n"));
    format!(
        "def run(f):\n    if f.name != '@work':\n        return\n    \
         named = {{'load' if it.name[1].isdigit() else it.name[1:]: it for it in f.instructions + f.blocks + f.parameters}}\n{}",
        String::from_iter(lines)
    )
}

fn printed(playground: &mut Playground) -> String {
    let passes = reports::of_passes(playground.snapshot());
    passes.into_iter().map(|pass| pass.output).collect()
}

/// Each of the script's steps, as `outcome: title`, with a `>` for each level of depth.
fn steps_of(playground: &mut Playground) -> Vec<String> {
    let own = reports::of_steps(playground.snapshot()).filter(|step| step.pass == "mine");
    own.map(|it| {
        format!(
            "{}{}: {}",
            ">".repeat(it.depth as usize),
            it.outcome,
            it.title
        )
    })
    .collect()
}

fn verdict(playground: &mut Playground) -> Verdict {
    let verdicts =
        std::iter::repeat_with(|| check::advance(playground.snapshot(), u64::MAX).verdict);
    verdicts
        .into_iter()
        .find(|it| *it != Verdict::Checking)
        .unwrap()
}
