//! The behaviour check, as plain data.
//!
//! ```
//! use passwalk_core::playground::check::Verdict;
//! use passwalk_core::playground::{Plan, Playground, SourceFile};
//!
//! let source = "define i32 @main() {\n  %sum = add i32 1, 2\n  ret i32 %sum\n}\n";
//! let mut playground = Playground::open(&[SourceFile::new("main.ll", source)]).unwrap();
//! playground.set_plan(Plan::of_passes(["instcombine"])).unwrap();
//! playground.finish().unwrap();
//!
//! while playground.check(1_000_000).verdict == Verdict::Checking {}
//! assert_eq!(playground.check(0).verdict, Verdict::Same);
//! ```

use serde::{Deserialize, Serialize};

use super::{Diagnostic, Place, Playground, Point};
use crate::exec::Ending;
use crate::history::check::{
    self, Behaviour, Culprit, Difference, Findings, Judgement, Observation, PassFinding, Stream,
};

const SAME: &str = "same on this input";
const DEPENDS_ON_ADDRESSES: &str = "not checked: what the program does depends on addresses";
const MACHINE_CODE: &str = "not checked: the interpreter cannot run machine code";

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
    pub wrong_step: Option<WrongStep>,
    /// How many instructions the run that is under way has got through.
    pub progress: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PassCheck {
    pub pass: String,
    pub verdict: Verdict,
    pub summary: String,
    /// How many instructions the program runs after the pass, if it runs to its end.
    pub executed: Option<u64>,
}

/// The first step that changes what the program does.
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

impl Playground {
    /// Carries the check of the current branch on by about `slice` instructions, on the plan's
    /// input. The cursor stays where it is. States that have been run once are not run again.
    pub fn check(&mut self, slice: u64) -> CheckReport {
        let findings = check::check(&mut self.observer.session(&self.history, slice));
        let passes = self.history.runs().zip(&findings.passes);
        let mut report = CheckReport {
            executed_at_start: findings.original.as_deref().and_then(Observation::executed),
            passes: passes
                .map(|(run, found)| pass_check(run.action.title(), found))
                .collect(),
            wrong_step: findings
                .culprit
                .as_ref()
                .map(|culprit| self.wrong_step(culprit)),
            progress: self.observer.progress(),
            ..CheckReport::default()
        };
        (report.verdict, report.summary) = conclusion(&findings, &report);
        if report.verdict == Verdict::OriginalFaults
            && let Some(original) = &findings.original
        {
            report.fault = Some(Diagnostic {
                place: self.place_of_fault(&original.behaviour),
                ..Diagnostic::error(report.summary.clone())
            });
        }
        report
    }

    /// The parameters of a function at the cursor, such as `i32 %n`. To be run or checked alone, it
    /// needs an argument for each.
    pub fn parameters(&mut self, function: &str) -> Vec<String> {
        let module = self.module_at_cursor();
        let Some(function) = module
            .function_named(function)
            .map(|it| module.function(it))
        else {
            return Vec::new();
        };
        let spell = |parameter| {
            let ty = module.pool().show_type(function.type_of(parameter));
            format!("{ty} {}", function.spell(parameter))
        };
        function.args().map(spell).collect()
    }

    fn wrong_step(&self, culprit: &Culprit) -> WrongStep {
        let run = self.history.run(culprit.point.pass.unwrap_or_default());
        let (module, step) = (self.history.module(), self.history.step(culprit.point));
        let (before, after) = (&culprit.before.behaviour, &culprit.after.behaviour);
        let stream = match before.difference(after) {
            Some(Difference::Output(stream)) => stream,
            _ => Stream::Stdout,
        };
        let outputs = [before, after].map(|behaviour| behaviour.output(&stream));
        let conduct = |behaviour: &Behaviour| {
            let (lines, differing_line) = excerpt(behaviour.output(&stream), outputs);
            Conduct {
                ending: describe(&behaviour.ending),
                fault: self.place_of_fault(behaviour),
                lines,
                differing_line,
            }
        };
        WrongStep {
            point: culprit.point,
            number: self.history.step_number(culprit.point),
            pass: run.action.title(),
            title: step.map_or(run.action.title(), |step| run.log.title(module, step)),
            function: step.and_then(|step| super::moment::function_of(step, module)),
            before: conduct(before),
            after: conduct(after),
            stream: match &stream {
                Stream::Stdout => "standard output".to_owned(),
                Stream::Stderr => "standard error".to_owned(),
                Stream::File(name) => format!("the file {name}"),
            },
        }
    }

    fn place_of_fault(&self, behaviour: &Behaviour) -> Option<Place> {
        let Ending::Fault(fault) = &behaviour.ending else {
            return None;
        };
        let mut sites = fault.stack.iter();
        sites.find_map(|site| self.sources.place(site.span))
    }
}

fn pass_check(pass: String, found: &PassFinding) -> PassCheck {
    let (verdict, summary) = match found.judgement {
        Judgement::Same => (Verdict::Same, SAME.to_owned()),
        Judgement::Differs => (Verdict::Differs, "changes the behaviour".to_owned()),
        Judgement::Inconclusive => (Verdict::NotChecked, not_checked(&found.after)),
        Judgement::DependsOnAddresses => (Verdict::NotChecked, DEPENDS_ON_ADDRESSES.to_owned()),
        Judgement::MachineCode => (Verdict::NotChecked, MACHINE_CODE.to_owned()),
        Judgement::FaultedBefore => (
            Verdict::NotChecked,
            "not checked: an earlier pass has broken the program".to_owned(),
        ),
    };
    PassCheck {
        pass,
        verdict,
        summary,
        executed: found.after.executed(),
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
    let is_on_ir = |pass: &&PassCheck| pass.summary != MACHINE_CODE;
    let ends_in_machine_code = report.passes.last().is_some_and(|last| !is_on_ir(&last));
    let last = report.passes.iter().rfind(is_on_ir);
    match (&report.wrong_step, last.or(report.passes.last())) {
        (Some(step), _) => (Verdict::Differs, blame(step)),
        (None, Some(last)) if ends_in_machine_code && last.verdict == Verdict::Same => (
            Verdict::Same,
            format!("{SAME}; the machine code is not checked"),
        ),
        (None, Some(last)) => (last.verdict, last.summary.clone()),
        (None, None) => (
            Verdict::NotChecked,
            "not checked: no pass has run".to_owned(),
        ),
    }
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

fn describe(ending: &Ending) -> String {
    const LONGEST_VALUE: usize = 300;
    let shown = |value: &str| clip(value, 0, LONGEST_VALUE);
    match ending {
        Ending::Exited(status) => format!("exits with status {status}"),
        Ending::Returned(returned) => {
            let arrays = returned.arrays.iter();
            let arrays = arrays.map(|(name, held)| format!(", with {name} = {}", shown(held)));
            let result = format!("returns {}", shown(&returned.value));
            result.trim_end().to_owned() + &arrays.collect::<String>()
        }
        Ending::Fault(fault) => format!("faults: {}", fault.message),
        Ending::CannotRun(fault) => format!("stops: {}", fault.message),
        Ending::FuelSpent => "is still running when its fuel is spent".to_owned(),
    }
}

/// The lines of `output` around the place where the two `outputs` part, and the number of that line.
/// If they do not part, the last lines.
fn excerpt(output: &[u8], outputs: [&[u8]; 2]) -> (Vec<(u32, String)>, Option<u32>) {
    const LINES_AROUND: usize = 3;
    const WIDTH: usize = 160;
    let [before, after] = outputs;
    let common = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let mut common_lines = output[..common].split(|&byte| byte == b'\n');
    let column = common_lines.next_back().map_or(0, <[u8]>::len);
    let line = common_lines.count();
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
