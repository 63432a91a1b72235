//! File tests for the passes. A test is a file `tests/passes/PASS/NAME.ll` whose first line gives
//! the pipeline: `; RUN: opt -passes=mem2reg`.
//!
//! `INSTA_UPDATE=always cargo test --test passes` blesses the output, and `PASS_TESTS=licm` keeps
//! only the files whose path contains that.

pub mod support;

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use passwalk_core::playground::{
    self, Fork, Move, Plan, Playground, SourceFile, moment, reports, rollback,
};

use support::tool;

struct Case {
    path: PathBuf,
    source: String,
    passes: Vec<String>,
}

fn cases() -> Vec<Case> {
    let filter = std::env::var("PASS_TESTS").unwrap_or_default();
    let entries = |folder: &Path| {
        folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes");
    let mut paths: Vec<PathBuf> = entries(&root).flat_map(|folder| entries(&folder)).collect();
    paths.retain(|path| {
        path.extension() == Some("ll".as_ref()) && path.to_string_lossy().contains(&filter)
    });
    paths.sort();
    assert!(!paths.is_empty(), "no file test matches '{filter}'");
    let read = |path: PathBuf| {
        let source = std::fs::read_to_string(&path).unwrap();
        let passes = playground::suggested_pipeline(&source)
            .unwrap_or_else(|| panic!("{path:?} has no usable RUN line"));
        Case {
            path,
            source,
            passes,
        }
    };
    paths.into_iter().map(read).collect()
}

/// Runs a check on every case, and names all that fail it.
fn for_each_case(check: impl Fn(&Case) + std::panic::RefUnwindSafe) {
    let fails = |case: &Case| std::panic::catch_unwind(|| check(case)).is_err();
    let failed: Vec<PathBuf> = cases()
        .into_iter()
        .filter(fails)
        .map(|case| case.path)
        .collect();
    assert!(failed.is_empty(), "these failed: {failed:#?}");
}

impl Case {
    /// The playground after these passes, each step of which has been verified.
    fn after(&self, passes: &[String]) -> Playground {
        let mut playground = Playground::open(&[SourceFile::new("test.ll", &self.source)]).unwrap();
        let mut plan = Plan::of_passes(passes);
        plan.verify_each = true;
        // Any other `-name=value` on the RUN line is a pass's option.
        let words = self.source.lines().next().unwrap_or_default().split(' ');
        let options = words.filter_map(|word| word.strip_prefix('-')?.split_once('='));
        plan.options = options
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        run(&mut playground, plan);
        playground
    }
}

fn run(playground: &mut Playground, plan: Plan) {
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
}

fn in_checkpoint(passes: &[String]) -> Vec<String> {
    [
        &["checkpoint-save".to_owned()],
        passes,
        &["checkpoint-rollback".to_owned()],
    ]
    .concat()
}

#[test]
fn output_and_reasons_are_as_blessed() {
    for_each_case(|case| {
        let mut playground = case.after(&case.passes);
        let mut report = String::new();
        for step in reports::of_steps(playground.snapshot()) {
            let indent = "  ".repeat(step.depth as usize);
            writeln!(
                report,
                "; {indent}[{}] {}: {}",
                step.outcome, step.title, step.why
            )
            .unwrap();
        }
        for pass in reports::of_passes(playground.snapshot()) {
            report.extend(pass.output.lines().map(|line| format!("; {line}\n")));
        }
        report += &format!("\n{}", playground.text());
        let settings = (
            case.path.parent().unwrap(),
            case.path.file_stem().unwrap().to_string_lossy(),
        );
        insta::with_settings!({ snapshot_path => settings.0, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(settings.1.as_ref(), report);
        });
    });
}

#[test]
fn llvm_accepts_the_result_and_main_succeeds() {
    for_each_case(|case| {
        let folder = tempfile::tempdir().unwrap();
        let (ir, program) = (
            folder.path().join("result.ll"),
            folder.path().join("result"),
        );
        let text = case.after(&case.passes).text();
        std::fs::write(&ir, &text).unwrap();
        tool("opt-22")
            .args(["-passes=verify", "-disable-output"])
            .arg(&ir)
            .output();
        if text
            .lines()
            .any(|line| line.starts_with("define") && line.contains("@main("))
        {
            tool("clang-22")
                .args(["-w", "-lm", "-o"])
                .args([&program, &ir])
                .output();
            tool(&program).in_folder(folder.path()).output();
        }
    });
}

#[test]
fn a_rollback_leaves_no_trace() {
    for_each_case(|case| {
        let undone = in_checkpoint(&case.passes);
        assert_eq!(case.after(&undone).text(), case.after(&[]).text());
        let again = [undone, case.passes.clone()].concat();
        assert_eq!(case.after(&again).text(), case.after(&case.passes).text());
    });
}

#[test]
fn any_step_can_be_vetoed_or_forced() {
    const MOST_TRIED: u32 = 25;
    for_each_case(|case| {
        let mut playground = case.after(&case.passes);
        let count = moment::of(playground.snapshot()).step_count;
        for number in (1..=count).step_by(count.div_ceil(MOST_TRIED).max(1) as usize) {
            let moment = playground.go(Move::ToStep(number));
            for &fork in moment.forks.iter().filter(|&&fork| fork != Fork::RollBack) {
                let (mut plan, point) = playground.fork(fork).unwrap();
                run(&mut playground, plan.clone());
                assert_ne!(
                    playground.go(Move::To(point)).outcome,
                    moment.outcome,
                    "{fork:?} of step {number}"
                );
                plan.current = 0;
                run(&mut playground, plan);
            }
        }
    });
}

/// A pass may refuse an input, as a loader does with no profile. It may not break one.
#[test]
fn every_pass_verifies_and_rolls_back_on_every_input() {
    let passes: Vec<String> = playground::passes(&[])
        .into_iter()
        .map(|pass| pass.name)
        .collect();
    for_each_case(|case| {
        let mut playground = case.after(&[]);
        let input = playground.text();
        for pass in passes
            .iter()
            .filter(|pass| !pass.starts_with("checkpoint-"))
        {
            let mut plan = Plan::of_passes(in_checkpoint(std::slice::from_ref(pass)));
            plan.verify_each = true;
            plan.input.fuel = Some(100_000);
            playground.set_plan(plan).unwrap();
            if let Err(refusal) = playground.finish() {
                assert!(
                    !refusal.message.contains("broke the IR"),
                    "{}",
                    refusal.message
                );
                continue;
            }
            playground.go(Move::End);
            assert_eq!(playground.text(), input, "{pass}");
            assert!(
                rollback::audit_all(playground.snapshot())
                    .iter()
                    .all(|audit| audit.is_exact()),
                "{pass}"
            );
        }
    });
}
