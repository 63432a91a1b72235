//! The behaviour check, as plain data.
//!
//! ```
//! use passwalk_core::playground::check::{self, Verdict};
//! use passwalk_core::playground::{Plan, Playground, SourceFile};
//!
//! let source = "define i32 @main() {\n  %sum = add i32 1, 2\n  ret i32 %sum\n}\n";
//! let mut playground = Playground::open(&[SourceFile::new("main.ll", source)]).unwrap();
//! playground.set_plan(Plan::of_passes(["instcombine"])).unwrap();
//! playground.finish().unwrap();
//!
//! while check::advance(playground.snapshot(), 1_000_000).verdict == Verdict::Checking {}
//! assert_eq!(check::advance(playground.snapshot(), 0).verdict, Verdict::Same);
//! ```

use serde::{Deserialize, Serialize};

use super::{Diagnostic, Place, Point, ProgramInput, Snapshot};
use crate::exec::{Ending, Fault};
use crate::history::check::{
    self, Behaviour, Culprit, Difference, Findings, Judgement, Observation, PassFinding, Stream,
};
use crate::ir::Type;

const SAME: &str = "same on this input";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// There is more to run.
    #[default]
    Checking,
    /// The same on this input, which proves nothing about others.
    Same,
    Differs,
    NotChecked,
    /// The program faults before any pass has touched it.
    OriginalFaults,
}

/// What the check has found on the current branch so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckReport {
    pub verdict: Verdict,
    /// The verdict in a line, with its reason.
    pub summary: String,
    /// How many instructions the input runs, if it runs to its end.
    pub executed_at_start: Option<u64>,
    /// One for each pass that has been looked at, in order.
    pub passes: Vec<PassCheck>,
    /// Where the original program faults.
    pub fault: Option<Diagnostic>,
    /// The step since which the program differs from the input, if it still does at the end.
    pub wrong_step: Option<WrongStep>,
    /// What the user should know besides the verdict, each in a line.
    pub remarks: Vec<String>,
    /// How many instructions the run that is under way has got through.
    pub progress: u64,
}

/// The program after a pass, against the input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PassCheck {
    pub pass: String,
    pub verdict: Verdict,
    pub summary: String,
    /// How many instructions the program runs after the pass, if it runs to its end.
    pub executed: Option<u64>,
    /// The step since which the program differs, in this pass or in an earlier one.
    pub wrong_since: Option<Point>,
}

/// A step that changes what the program does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WrongStep {
    pub point: Point,
    /// Its number among the branch's top-level steps.
    pub number: u32,
    pub pass: String,
    pub title: String,
    pub function: Option<String>,
    /// What `before` and `after` quote: "standard output", or a file.
    pub stream: String,
    pub before: Conduct,
    pub after: Conduct,
}

/// What one run did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conduct {
    /// How it ended: "exits with status 0".
    pub ending: String,
    /// Where in the input it faults.
    pub fault: Option<Place>,
    /// The lines of its output around the first difference, each with its number.
    pub lines: Vec<(u32, String)>,
    /// The number of the first line that differs, if one does.
    pub differing_line: Option<u32>,
}

/// Carries the check of the current branch on by about `slice` instructions, on the plan's
/// input. The cursor stays where it is. States that have been run once are not run again.
pub fn advance(snapshot: Snapshot, slice: u64) -> CheckReport {
    advance_on(snapshot, &snapshot.plan().input, slice)
}

/// The same on any input. The passes do not run again.
pub(super) fn advance_on(snapshot: Snapshot, input: &ProgramInput, slice: u64) -> CheckReport {
    let mut observer = snapshot.memo.observer.borrow_mut();
    let findings = check::check(&mut observer.session_on(snapshot.history, input, slice));
    let passes = snapshot.history.runs().zip(&findings.passes);
    let mut report = CheckReport {
        executed_at_start: findings.original.as_deref().and_then(Observation::executed),
        passes: passes
            .map(|(run, found)| pass_check(run.action.title(), found))
            .collect(),
        wrong_step: (findings.original.as_ref().zip(findings.culprit.as_ref()))
            .filter(|_| findings.is_complete)
            .map(|(original, culprit)| wrong_step(snapshot, original, culprit)),
        remarks: remarks(snapshot, &findings),
        progress: observer.progress(),
        ..CheckReport::default()
    };
    (report.verdict, report.summary) = conclusion(&findings, &report);
    if report.verdict == Verdict::OriginalFaults
        && let Some(original) = &findings.original
    {
        report.fault = Some(Diagnostic {
            place: place_of_ending(snapshot, &original.behaviour),
            ..Diagnostic::error(report.summary.clone())
        });
    }
    report
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Such as `i32 %n`.
    pub text: String,
    /// What could be typed as its argument.
    pub suggestion: String,
}

/// The parameters of a function at the cursor. To be run or checked alone, it
/// needs an argument for each.
pub fn parameters(snapshot: Snapshot, function: &str) -> Vec<Parameter> {
    let module = snapshot.module();
    let Some(function) = module
        .function_named(function)
        .map(|it| module.function(it))
    else {
        return Vec::new();
    };
    let describe = |parameter| {
        let (pool, ty) = (module.pool(), function.type_of(parameter));
        let suggestion = match ty {
            Type::I1 => "true or false",
            _ if pool.is_pointer(ty) => "[3, 1, 2] or \"text\" or null",
            _ if pool.is_aggregate(ty) => "{1, 2, …}",
            _ if pool.scalar_type(ty) != ty => "<1, 2, …>",
            _ if pool.float_kind(ty).is_some() => "a number",
            _ => "a whole number",
        };
        Parameter {
            text: format!("{} {}", pool.show_type(ty), function.spell(parameter)),
            suggestion: suggestion.to_owned(),
        }
    };
    function.args().map(describe).collect()
}

fn wrong_step(snapshot: Snapshot, original: &Observation, culprit: &Culprit) -> WrongStep {
    let run = snapshot.history.run(culprit.point.pass.unwrap_or_default());
    let (module, step) = (snapshot.module(), snapshot.history.step(culprit.point));
    let (stream, right_lines) = match &culprit.difference {
        Difference::Output(stream, right_lines) => (stream.clone(), *right_lines),
        Difference::Ending | Difference::Endless => (Stream::Stdout, 0),
    };
    let outputs = [original, &culprit.after].map(|run| run.behaviour.output(&stream));
    let conduct = |run: &Observation| {
        let behaviour = &run.behaviour;
        let (lines, differing_line) = excerpt(behaviour.output(&stream), outputs, right_lines);
        let mut ending = describe(run);
        if culprit.difference == Difference::Endless && behaviour.is_finished() {
            ending += &format!(", after {} instructions", run.instructions);
        }
        Conduct {
            ending,
            fault: place_of_ending(snapshot, behaviour),
            lines,
            differing_line,
        }
    };
    WrongStep {
        point: culprit.point,
        number: snapshot.history.step_number(culprit.point),
        pass: run.action.title(),
        title: step.map_or(run.action.title(), |step| run.log.title(module, step)),
        function: step.and_then(|step| super::moment::function_of(step, module)),
        before: conduct(original),
        after: conduct(&culprit.after),
        stream: match &stream {
            Stream::Stdout => "standard output".to_owned(),
            Stream::Stderr => "standard error".to_owned(),
            Stream::File(name) => format!("the file {name}"),
        },
    }
}

fn place_of_ending(snapshot: Snapshot, behaviour: &Behaviour) -> Option<Place> {
    match &behaviour.ending {
        Ending::Fault(fault) => place_of_fault(snapshot, fault),
        _ => None,
    }
}

fn place_of_fault(snapshot: Snapshot, fault: &Fault) -> Option<Place> {
    let mut sites = fault.stack.iter();
    sites.find_map(|site| snapshot.sources.place(site.span))
}

fn remarks(snapshot: Snapshot, findings: &Findings) -> Vec<String> {
    let runs_to_its_end = findings.original.as_deref().and_then(Observation::executed);
    let excused = findings
        .excused
        .iter()
        .filter(|_| runs_to_its_end.is_some());
    let excuse = |fault: &Fault| {
        let line = place_of_fault(snapshot, fault).map(|it| format!(" at line {}", it.line));
        format!(
            "the input has undefined behaviour{}, which a pass may rely on, and which is not checked further ({})",
            line.unwrap_or_default(),
            fault.message
        )
    };
    let mending = |found: &PassFinding| {
        let wrong = found.wrong_before.filter(|_| found.wrong_after.is_none())?;
        let number = snapshot.history.step_number(wrong);
        Some(format!(
            "step {number} changed the behaviour, and a later step mended that"
        ))
    };
    let mended = findings.passes.iter().filter_map(mending);
    let mut judgements = findings
        .passes
        .iter()
        .filter_map(|it| it.judgement.as_ref());
    let open = match judgements.next_back() {
        Some(Judgement::SameBut(freedom)) => Some(format!(
            "the runs differ in {freedom}, which the language leaves open"
        )),
        _ => None,
    };
    excused.map(excuse).chain(mended).chain(open).collect()
}

fn pass_check(pass: String, found: &PassFinding) -> PassCheck {
    use Judgement::*;
    let was_wrong = found.wrong_before.is_some();
    let (verdict, summary) = match &found.judgement {
        Some(Same) if was_wrong => (Verdict::Same, format!("{SAME} again")),
        Some(Same) => (Verdict::Same, SAME.to_owned()),
        Some(Differs(_)) if was_wrong => (Verdict::Differs, "still differs from the input".into()),
        Some(Differs(_)) => (Verdict::Differs, "changes the behaviour".to_owned()),
        Some(DependsOn(freedom)) => (
            Verdict::NotChecked,
            format!("not checked: the runs differ only in what depends on {freedom}"),
        ),
        Some(SameBut(freedom)) => (
            Verdict::Same,
            format!("{SAME}, but for {freedom}, which the language leaves open"),
        ),
        Some(Inconclusive) => (Verdict::NotChecked, not_checked(&found.after)),
        None => (
            Verdict::NotChecked,
            "not checked: the interpreter cannot run machine code".to_owned(),
        ),
    };
    PassCheck {
        pass,
        verdict,
        summary,
        executed: found.after.executed(),
        wrong_since: found.wrong_after,
    }
}

fn conclusion(findings: &Findings, report: &CheckReport) -> (Verdict, String) {
    let original = findings.original.as_deref();
    let Some(original) = original.filter(|_| findings.is_complete) else {
        return (Verdict::Checking, "checking".to_owned());
    };
    if let Ending::Fault(fault) = &original.behaviour.ending
        && !fault.kind.is_limit()
    {
        let summary = format!(
            "the original program faults, before any pass: {}",
            fault.message
        );
        return (Verdict::OriginalFaults, summary);
    }
    if !original.behaviour.is_finished() {
        return (Verdict::NotChecked, not_checked(original));
    }
    if let Some(step) = &report.wrong_step {
        return (Verdict::Differs, blame(step));
    }
    let on_ir = |found: &PassFinding| found.judgement.is_some();
    let last = findings.passes.iter().rposition(on_ir);
    let Some(last) = last.or(findings.passes.len().checked_sub(1)) else {
        let summary = "not checked: no pass has run".to_owned();
        return (Verdict::NotChecked, summary);
    };
    let verdict = report.passes[last].verdict;
    let mut summary = match verdict {
        Verdict::Same => SAME.to_owned(),
        _ => report.passes[last].summary.clone(),
    };
    if verdict == Verdict::Same && last + 1 < findings.passes.len() {
        summary += "; the machine code is not checked";
    }
    (verdict, summary)
}

fn blame(step: &WrongStep) -> String {
    let function = step.function.as_ref().map(|name| format!(" in {name}"));
    format!(
        "{} changes the behaviour at step {}: {}{}",
        step.pass,
        step.number,
        step.title,
        function.unwrap_or_default()
    )
}

fn not_checked(observation: &Observation) -> String {
    format!("not checked: {}", why_unfinished(observation))
}

/// Why a run that did not finish did not.
pub(super) fn why_unfinished(observation: &Observation) -> String {
    match &observation.behaviour.ending {
        Ending::Fault(fault) | Ending::CannotRun(fault) => fault.message.clone(),
        _ => format!(
            "the program had not ended when its fuel was spent, after {} instructions",
            observation.instructions
        ),
    }
}

fn describe(run: &Observation) -> String {
    const LONGEST_VALUE: usize = 300;
    let shown = |value: &str| clip(value, 0, LONGEST_VALUE);
    match &run.behaviour.ending {
        Ending::Exited(status) => format!("exits with status {status}"),
        Ending::Returned(returned) => {
            let arrays = returned.arrays.iter();
            let arrays = arrays.map(|(name, held)| format!(", with {name} = {}", shown(held)));
            let result = format!("returns {}", shown(&returned.value));
            result.trim_end().to_owned() + &arrays.collect::<String>()
        }
        Ending::Fault(fault) => format!("faults: {}", fault.message),
        Ending::CannotRun(fault) => format!("stops: {}", fault.message),
        Ending::FuelSpent => format!("has not ended after {} instructions", run.instructions),
    }
}

/// The lines of `output` around the place where the two `outputs` part, after so many lines that are
/// right, and the number of that line. If they do not part, the last lines.
fn excerpt(
    output: &[u8],
    outputs: [&[u8]; 2],
    right_lines: usize,
) -> (Vec<(u32, String)>, Option<u32>) {
    const LINES_AROUND: usize = 3;
    const WIDTH: usize = 160;
    let [before, after] = outputs.map(|output| {
        let lines = output.split_inclusive(|&byte| byte == b'\n');
        &output[lines.take(right_lines).map(<[u8]>::len).sum()..]
    });
    let common = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let mut common_lines = before[..common].split(|&byte| byte == b'\n');
    let column = common_lines.next_back().map_or(0, <[u8]>::len);
    let line = right_lines + common_lines.count();
    let show = |(index, bytes): (usize, &[u8])| {
        let from = if index == line {
            column.saturating_sub(WIDTH / 2)
        } else {
            0
        };
        let text = String::from_utf8_lossy(bytes);
        (
            index as u32 + 1,
            clip(text.trim_end_matches('\n'), from, WIDTH),
        )
    };
    let first = line.saturating_sub(LINES_AROUND);
    let lines = output.split_inclusive(|&byte| byte == b'\n').enumerate();
    let shown = lines.take(line + LINES_AROUND + 1).skip(first).map(show);
    (
        shown.collect(),
        (before != after).then_some(line as u32 + 1),
    )
}

/// About `width` bytes from `from` on, with a mark where something is left out.
fn clip(text: &str, from: usize, width: usize) -> String {
    let (start, end) = (
        text.floor_char_boundary(from),
        text.floor_char_boundary(from + width),
    );
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    [mark(start > 0), &text[start..end], mark(end < text.len())].concat()
}
