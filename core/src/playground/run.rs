//! Running the program at the cursor.
//!
//! ```
//! use passwalk_core::playground::run::{self, RunEnding};
//! use passwalk_core::playground::{Playground, ProgramInput, SourceFile};
//!
//! let source = "define i32 @main() {\n  ret i32 7\n}\n";
//! let mut playground = Playground::open(&[SourceFile::new("seven.ll", source)]).unwrap();
//! let mut execution = run::start(playground.snapshot(), &ProgramInput::default());
//! while !execution.resume(1_000_000) {}
//! let report = run::report(playground.snapshot(), &execution);
//! assert_eq!(report.ending, Some(RunEnding::Exited(7)));
//! ```

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Bytes, Diagnostic, Place, ProgramInput, Snapshot};
pub use crate::exec::{Channel, FaultKind, Returned, Surroundings};
use crate::exec::{Ending, Fault, Run, RunOptions, Site};
use crate::ir::Module;
use crate::text;

/// A run of the IR as it was when the run began. The cursor may move on meanwhile.
pub struct Execution {
    run: Run,
}

/// What a run has done so far.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunReport {
    /// `None` while it goes on.
    pub ending: Option<RunEnding>,
    pub stdout: Bytes,
    pub stderr: Bytes,
    /// Every file that there is now.
    pub files: BTreeMap<String, Bytes>,
    /// The files that the program wrote or removed.
    pub changed_files: Vec<String>,
    pub instructions: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RunEnding {
    Exited(u8),
    /// A function that was run alone returned.
    Returned(Returned),
    Fault(FaultReport),
    FuelSpent,
    /// There is nothing to run, or the program reached something that the interpreter lacks.
    CannotRun(FaultReport),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FaultReport {
    pub kind: FaultKind,
    /// The cause, at the instruction's place in the input.
    pub error: Diagnostic,
    /// The instruction at fault, and then the calls that led to it.
    pub stack: Vec<Spot>,
    /// How many more calls there are.
    pub calls_left_off: usize,
    /// Other instructions that played a part, each with how: "it was freed here".
    pub notes: Vec<(String, Spot)>,
}

/// An instruction of the IR that ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spot {
    pub function: String,
    pub block: String,
    /// As the IR view spells it.
    pub instruction: String,
    /// The name of its result, if it has one.
    #[serde(default)]
    pub value: Option<String>,
    /// Where in the input it comes from.
    pub place: Option<Place>,
    /// What its `!dbg` says, as `sum.c:12`.
    pub debug_line: Option<String>,
}

impl Execution {
    /// Runs about `slice` more instructions, and says whether the run has ended.
    pub fn resume(&mut self, slice: u64) -> bool {
        self.run.resume(slice).is_some()
    }

    /// How many instructions have run.
    pub fn instructions(&self) -> u64 {
        self.run.instructions()
    }

    pub(super) fn run(&self) -> &Run {
        &self.run
    }
}

/// Begins a run that keeps its output, and finds only what `input` gives it.
pub fn start(snapshot: Snapshot, input: &ProgramInput) -> Execution {
    Execution {
        run: Run::new(snapshot.module().clone(), input),
    }
}

/// Begins a run that hands over its output as it goes, and asks for input and files as it needs them.
pub fn start_in(
    snapshot: Snapshot,
    input: &ProgramInput,
    surroundings: Box<dyn Surroundings>,
) -> Execution {
    let options = RunOptions {
        surroundings: Some(surroundings),
        ..RunOptions::default()
    };
    Execution {
        run: Run::with_options(snapshot.module().clone(), input, options),
    }
}

/// For a run that this playground began.
pub fn report(snapshot: Snapshot, execution: &Execution) -> RunReport {
    let run = execution.run();
    RunReport {
        ending: run
            .ending()
            .map(|ending| report_ending(snapshot, run.module(), ending)),
        stdout: Bytes(run.stdout().to_vec()),
        stderr: Bytes(run.stderr().to_vec()),
        files: run
            .files()
            .map(|(name, bytes)| (name.to_owned(), Bytes(bytes.to_vec())))
            .collect(),
        changed_files: run
            .changed_files()
            .map(|(name, _)| name.to_owned())
            .collect(),
        instructions: run.instructions(),
    }
}

/// `module` is the one that ran.
pub(super) fn report_ending(snapshot: Snapshot, module: &Module, ending: &Ending) -> RunEnding {
    match ending {
        Ending::Exited(status) => RunEnding::Exited(*status),
        Ending::Returned(returned) => RunEnding::Returned(returned.clone()),
        Ending::Fault(fault) => RunEnding::Fault(report_fault(snapshot, module, fault)),
        Ending::FuelSpent => RunEnding::FuelSpent,
        Ending::CannotRun(fault) => RunEnding::CannotRun(report_fault(snapshot, module, fault)),
    }
}

fn report_fault(snapshot: Snapshot, module: &Module, fault: &Fault) -> FaultReport {
    let spot = |site: &Site| {
        let function = module.function(site.function);
        Spot {
            function: module.spell(site.function),
            block: function.spell(function.block_of(site.inst)),
            instruction: text::view::inst(module, function, site.inst)
                .trim()
                .to_owned(),
            value: (function.name(site.inst) != crate::ir::Name::NONE)
                .then(|| function.spell(site.inst)),
            place: snapshot.sources.place(site.span),
            debug_line: super::origins::debug_line(function, site.inst),
        }
    };
    let stack: Vec<Spot> = fault.stack.iter().map(spot).collect();
    FaultReport {
        kind: fault.kind,
        error: Diagnostic {
            place: stack.first().and_then(|spot| spot.place),
            ..Diagnostic::error(&fault.message)
        },
        stack,
        calls_left_off: fault.calls_left_off,
        notes: fault
            .notes
            .iter()
            .map(|(note, site)| (note.clone(), spot(site)))
            .collect(),
    }
}
