//! The worker's side of running the program. No request runs it for longer than a short slice.

use std::cell::RefCell;

use passwalk_core::playground::check::{CheckReport, Verdict};
use passwalk_core::playground::run::{Execution, RunEnding};
use passwalk_core::playground::weights::{FunctionCount, WeightQuery, Weights};
use passwalk_core::playground::{Bytes, Diagnostic, Playground, ProfileFit, ProgramInput};
use serde::{Deserialize, Serialize};

use super::profiles::JudgeProfile;
use crate::browser;

/// How long the worker runs the program before it lets other requests in.
const SLICE_MS: f64 = 25.0;
/// How many instructions run between two looks at the clock.
const STRIDE: u64 = 200_000;
/// The view gets only the end of a longer output.
const SHOWN_OF_OUTPUT: usize = 32 << 10;

crate::queries! {
    AdvanceCheck => CheckReport, |playground, _| advance_check(playground);
    AdvanceCounts => bool, |playground, _| count_for_a_slice(playground);
    WeightsNow => Weights, weights_now;
    AdvanceRun => Option<RunAnswer>, advance_run;
    Fetch => Option<Bytes>, fetch;
    JudgeProfile => Result<ProfileFit, Diagnostic>, |playground, query| playground.judge_profile(&query.name, &query.content.0);
    Callable => Callables, callables;
    PassFiles => Vec<(String, usize)>, |playground, _| pass_files(playground).map(|(name, it)| (name, it.0.len())).collect();
}

thread_local! {
    /// The user's latest run. It stays after its end, so that its files can be fetched.
    static EXECUTION: RefCell<Option<Execution>> = const { RefCell::new(None) };
}

/// Repeats some work until it says that it is over, or the slice is. Gives whether it is over.
fn for_a_slice(mut work: impl FnMut() -> bool) -> bool {
    let deadline = browser::now() + SLICE_MS;
    loop {
        let is_over = work();
        if is_over || browser::now() >= deadline {
            return is_over;
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct AdvanceCheck;

fn advance_check(playground: &mut Playground) -> CheckReport {
    let mut report = CheckReport::default();
    for_a_slice(|| {
        report = playground.check(STRIDE);
        report.verdict != Verdict::Checking
    });
    report
}

#[derive(Serialize, Deserialize)]
pub struct AdvanceCounts;

/// Runs the IR at the cursor for its counts, and gives whether that is over. A query calls this
/// first, so that a short program's counts keep pace with the steps.
pub fn count_for_a_slice(playground: &mut Playground) -> bool {
    for_a_slice(|| playground.advance_counts(STRIDE))
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WeightsNow {
    pub function: String,
    pub counting: Option<u32>,
}

fn weights_now(playground: &mut Playground, asked: WeightsNow) -> Weights {
    let mut query = WeightQuery::default();
    query.function = asked.function;
    query.from_run = asked.counting.is_some();
    if query.from_run {
        count_for_a_slice(playground);
    }
    playground.weights(&query)
}

/// Carries the user's run on, or starts a new one at the cursor.
#[derive(Serialize, Deserialize)]
pub struct AdvanceRun {
    pub start_on: Option<ProgramInput>,
}

#[derive(Serialize, Deserialize)]
pub struct RunAnswer {
    pub ending: Option<RunEnding>,
    pub instructions: u64,
    pub stdout: Tail,
    pub stderr: Tail,
    /// The name and size of each file that the program wrote.
    pub written: Vec<(String, usize)>,
    pub functions: Vec<FunctionCount>,
}

/// The end of an output.
#[derive(Serialize, Deserialize)]
pub struct Tail {
    pub text: String,
    pub bytes_left_out: usize,
}

impl Tail {
    fn of(Bytes(output): &Bytes) -> Self {
        let bytes_left_out = output.len().saturating_sub(SHOWN_OF_OUTPUT);
        Self {
            text: String::from_utf8_lossy(&output[bytes_left_out..]).into_owned(),
            bytes_left_out,
        }
    }
}

/// `None` if the run was lost with an earlier worker.
fn advance_run(playground: &mut Playground, query: AdvanceRun) -> Option<RunAnswer> {
    if let Some(input) = &query.start_on {
        EXECUTION.set(None);
        EXECUTION.set(Some(playground.start_run(input)));
    }
    EXECUTION.with_borrow_mut(|execution| {
        let execution = execution.as_mut()?;
        for_a_slice(|| execution.resume(STRIDE));
        let report = playground.report_run(execution);
        let with_size = |name: &String| Some((name.clone(), report.files.get(name)?.0.len()));
        Some(RunAnswer {
            written: report.changed_files.iter().filter_map(with_size).collect(),
            ending: report.ending,
            instructions: report.instructions,
            stdout: Tail::of(&report.stdout),
            stderr: Tail::of(&report.stderr),
            functions: execution.function_counts(),
        })
    })
}

/// The whole of something that the user's run, or a pass, wrote.
#[derive(Clone, Serialize, Deserialize)]
pub enum Fetch {
    Stdout,
    Stderr,
    RunFile(String),
    PassFile(String),
}

fn fetch(playground: &mut Playground, query: Fetch) -> Option<Bytes> {
    let report =
        || EXECUTION.with_borrow(|execution| Some(playground.report_run(execution.as_ref()?)));
    match query {
        Fetch::Stdout => Some(report()?.stdout),
        Fetch::Stderr => Some(report()?.stderr),
        Fetch::RunFile(name) => report()?.files.remove(&name),
        Fetch::PassFile(name) => pass_files(playground)
            .find(|file| file.0 == name)
            .map(|file| file.1),
    }
}

/// The name and size of each file that the passes wrote.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PassFiles;

/// Where two passes write one name, the later one wins.
fn pass_files(playground: &Playground) -> impl Iterator<Item = (String, Bytes)> + use<> {
    let files = playground
        .pass_reports()
        .into_iter()
        .flat_map(|report| report.files);
    std::collections::BTreeMap::from_iter(files).into_iter()
}

/// Asks what can be run, and what the function that is chosen takes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Callable(pub Option<String>);

#[derive(Default, Serialize, Deserialize)]
pub struct Callables {
    /// Each with its `@`.
    pub functions: Vec<String>,
    pub parameters: Vec<String>,
}

fn callables(playground: &mut Playground, Callable(chosen): Callable) -> Callables {
    let functions = playground.functions().into_iter();
    Callables {
        functions: functions.map(|function| function.name).collect(),
        parameters: chosen
            .map(|name| playground.parameters(&name))
            .unwrap_or_default(),
    }
}
