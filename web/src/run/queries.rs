//! The worker's side of running the program. No request runs it for longer than a short slice.

use std::cell::RefCell;

use passwalk_core::playground::check::{self, CheckReport, Verdict};
use passwalk_core::playground::run::{self, Execution, RunEnding};
use passwalk_core::playground::weights::{self, FunctionCount, WeightQuery, Weights};
use passwalk_core::playground::{
    Bytes, Diagnostic, ProfileFit, ProgramInput, Snapshot, profile_file, reports,
};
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
    AdvanceCheck => CheckReport, |snapshot, _| advance_check(snapshot);
    AdvanceCounts => bool, |snapshot, _| count_for_a_slice(snapshot);
    WeightsNow => Weights, weights_now;
    AdvanceRun => Option<RunAnswer>, advance_run;
    Fetch => Option<Bytes>, fetch;
    JudgeProfile => Result<ProfileFit, Diagnostic>, |snapshot, query| profile_file::judge(snapshot, &query.name, &query.content.0);
    Callable => Callables, callables;
    PassFiles => Vec<(String, usize)>, |snapshot, _| pass_files(snapshot).map(|(name, it)| (name, it.0.len())).collect();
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

fn advance_check(snapshot: Snapshot) -> CheckReport {
    let mut report = CheckReport::default();
    for_a_slice(|| {
        report = check::advance(snapshot, STRIDE);
        report.verdict != Verdict::Checking
    });
    report
}

#[derive(Serialize, Deserialize)]
pub struct AdvanceCounts;

/// Runs the IR at the cursor for its counts, and gives whether that is over. A query calls this
/// first, so that a short program's counts keep pace with the steps.
pub fn count_for_a_slice(snapshot: Snapshot) -> bool {
    for_a_slice(|| weights::advance_counts(snapshot, STRIDE))
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WeightsNow {
    pub function: String,
    pub counting: Option<u32>,
}

fn weights_now(snapshot: Snapshot, asked: WeightsNow) -> Weights {
    let mut query = WeightQuery::default();
    query.function = asked.function;
    query.from_run = asked.counting.is_some();
    if query.from_run {
        count_for_a_slice(snapshot);
    }
    weights::of(snapshot, &query)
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
fn advance_run(snapshot: Snapshot, query: AdvanceRun) -> Option<RunAnswer> {
    if let Some(input) = &query.start_on {
        EXECUTION.set(None);
        EXECUTION.set(Some(run::start(snapshot, input)));
    }
    EXECUTION.with_borrow_mut(|execution| {
        let execution = execution.as_mut()?;
        for_a_slice(|| execution.resume(STRIDE));
        let report = run::report(snapshot, execution);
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

fn fetch(snapshot: Snapshot, query: Fetch) -> Option<Bytes> {
    let report =
        || EXECUTION.with_borrow(|execution| Some(run::report(snapshot, execution.as_ref()?)));
    match query {
        Fetch::Stdout => Some(report()?.stdout),
        Fetch::Stderr => Some(report()?.stderr),
        Fetch::RunFile(name) => report()?.files.remove(&name),
        Fetch::PassFile(name) => pass_files(snapshot)
            .find(|file| file.0 == name)
            .map(|file| file.1),
    }
}

const PRINTED: &str = "printed_by_passes.txt";

/// The name and size of each file that the passes wrote.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PassFiles;

/// Where two passes write one name, the later one wins. What passes print is one more file.
fn pass_files(snapshot: Snapshot) -> impl Iterator<Item = (String, Bytes)> + use<> {
    let reports = reports::of_passes(snapshot);
    let printed: String = reports.iter().map(|it| it.output.as_str()).collect();
    let printed = (!printed.is_empty()).then(|| (PRINTED.to_owned(), Bytes(printed.into_bytes())));
    let files = reports.into_iter().flat_map(|report| report.files);
    std::collections::BTreeMap::from_iter(files.chain(printed)).into_iter()
}

/// Asks what can be run, and what the function that is chosen takes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Callable(pub Option<String>);

#[derive(Default, Serialize, Deserialize)]
pub struct Callables {
    /// Each with its `@`.
    pub functions: Vec<String>,
    pub parameters: Vec<check::Parameter>,
}

fn callables(snapshot: Snapshot, Callable(chosen): Callable) -> Callables {
    let functions = reports::functions(snapshot).into_iter();
    Callables {
        functions: functions.map(|function| function.name).collect(),
        parameters: chosen
            .map(|name| check::parameters(snapshot, &name))
            .unwrap_or_default(),
    }
}
