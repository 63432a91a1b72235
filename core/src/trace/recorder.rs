//! The recorder owns the state and its journal, and writes down the steps of the pass that is running.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::*;
use crate::analysis::Analyses;
use crate::analysis::private_globals::PrivateGlobals;
use crate::exec::{Bytes, ProgramInput};
use crate::ir::{Change, Complaint, Global, Module, Name, Span};
use crate::journal::{Cursor, Journal, Position};
use crate::machine::{MachineChange, Program};
use crate::target::Target;

/// What passes can know of the world outside the module.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Environment {
    pub target: Target,
    /// Options, by the name that the command gives them.
    pub options: BTreeMap<String, String>,
    /// The files that a pass may read, by name.
    pub files: BTreeMap<String, Bytes>,
    /// What a pass that runs the program runs it on.
    pub input: ProgramInput,
    /// Verify after each top-level step.
    pub verify_each: bool,
    /// The most steps that a branch may take.
    pub step_limit: Option<u32>,
    /// The most entries that the journal may hold.
    pub change_limit: Option<u32>,
}

/// Tells a step from the others of its run: its function, rule and subject.
pub(super) type Identity = (Option<Global>, SharedRule, Option<Fact>);

/// A function with more missed steps than this would only bury the others.
const MOST_MISSED_IN_A_FUNCTION: usize = 40;

/// The run of a pass that is under way.
#[derive(Default)]
pub struct Recording {
    pub log: RunLog,
    pub permissions: Permissions,
    /// The text between `<` and `>` after the pass's name.
    pub parameter: String,
    /// For a pass with a parameter such as `dsa`: those analyses, made once for the whole run.
    pub(super) oracles: std::cell::OnceCell<Vec<std::rc::Rc<dyn crate::analysis::oracle::Oracle>>>,
    /// Likewise, for a pass that asks about aliases.
    pub(super) private_globals: std::cell::OnceCell<std::rc::Rc<PrivateGlobals>>,
    /// Where in a user's own pass the next step is taken.
    pub(super) site: Span,
    /// What the pass keeps from one function to the next.
    pub(super) kept: Option<Box<dyn std::any::Any>>,
    /// Why the run cannot go on.
    pub failure: Option<Complaint>,
    /// The steps that have begun and not ended, outermost first, each with where its facts start
    /// in `open_facts`.
    open: Vec<(usize, usize)>,
    open_facts: Vec<Captured>,
    missed: FxHashSet<Identity>,
    missed_in: rustc_hash::FxHashMap<Option<Global>, usize>,
}

impl Recording {
    /// Only the first failure counts, and no step is allowed after it.
    pub(super) fn fail(&mut self, complaint: Complaint) {
        self.failure.get_or_insert(complaint);
        self.permissions.stop();
    }

    pub(super) fn reword(&mut self, rule: SharedRule) {
        if let Some(&(index, _)) = self.open.last() {
            debug_assert_eq!(
                self.log.steps[index].rule, rule,
                "the step's key would change"
            );
            self.log.steps[index].rule = rule;
        }
    }
}

pub struct Recorder {
    pub cursor: Cursor<State>,
    pub journal: Journal<StateChange>,
    pub analyses: Analyses,
    pub environment: Rc<Environment>,
    pub recording: Recording,
    /// The bytes that the history takes, apart from the journal's entries.
    kept_bytes: u64,
    footprint_before_run: u64,
}

impl Recorder {
    pub fn new(state: State) -> Self {
        Self {
            cursor: Cursor::new(state),
            journal: Journal::default(),
            analyses: Analyses::default(),
            environment: Rc::default(),
            recording: Recording::default(),
            kept_bytes: 0,
            footprint_before_run: 0,
        }
    }

    #[inline]
    pub fn module(&self) -> &Module {
        &self.cursor.state().module
    }

    pub(super) fn commit(&mut self, change: Change) {
        debug_assert!(self.is_in_step(), "a pass edits only inside a step");
        if !self.cursor.state().machine.is_empty() {
            self.commit_machine(MachineChange::SetProgram(Program::default()));
        }
        self.record(StateChange::Ir(change));
    }

    pub(super) fn commit_machine(&mut self, change: MachineChange) {
        self.record(StateChange::Machine(Rc::new(change)));
    }

    pub(super) fn record(&mut self, change: StateChange) {
        self.kept_bytes += footprint::of_change(self.module(), &change);
        self.cursor.record(&mut self.journal, change);
    }

    /// About how many bytes the history takes, on all its branches.
    pub fn footprint(&self) -> u64 {
        let entries = self.journal.end().since(Position::default());
        self.kept_bytes + u64::from(entries) * footprint::JOURNAL_ENTRY
    }

    /// The share of the latest run.
    pub fn footprint_of_run(&self) -> u64 {
        self.footprint() - self.footprint_before_run
    }

    /// A copy of the state that can be moved through the journal without moving this one.
    pub fn copy_at(&self, position: Position) -> Cursor<State> {
        let mut copy = self.cursor.clone();
        copy.seek(&self.journal, position);
        copy
    }

    /// Begins a run at the cursor, and gives the position at which it starts.
    pub fn begin_run(&mut self, parameter: &str, permissions: Permissions) -> Position {
        self.recording = Recording {
            parameter: parameter.to_owned(),
            permissions,
            ..Recording::default()
        };
        self.footprint_before_run = self.footprint();
        self.cursor.mark(&mut self.journal);
        self.cursor.position()
    }

    /// What the run did, and why it was stopped if it was.
    pub fn end_run(&mut self) -> (RunLog, Option<Complaint>) {
        let recording = std::mem::take(&mut self.recording);
        (recording.log, recording.failure)
    }

    pub(super) fn is_in_step(&self) -> bool {
        !self.recording.open.is_empty()
    }

    pub(super) fn ask(
        &mut self,
        focus: Option<Global>,
        rule: &SharedRule,
        facts: &[Fact],
    ) -> Permit {
        let module = &self.cursor.state().module;
        let Recording {
            permissions, log, ..
        } = &mut self.recording;
        permissions.ask(
            (focus, rule.clone(), facts.first().copied()),
            |permissions| {
                let capture = |&fact: &Fact| Captured::new(module, focus, fact);
                let question = Question {
                    function: with_name(module, focus),
                    rule,
                    facts: &Vec::from_iter(facts.iter().map(capture)),
                };
                let (step, met) = (
                    log.steps.len() as u32,
                    permissions.take_choices(&question, module),
                );
                let choices = met.iter().map(|&(choice, _)| choice).collect();
                log.choices
                    .extend(met.into_iter().map(|(choice, key)| (step, choice, key)));
                choices
            },
        )
    }

    /// Whether a missed step is worth a row: it is new, and there are not too many.
    pub(super) fn admits_missed(
        &mut self,
        focus: Option<Global>,
        rule: &SharedRule,
        facts: &[Fact],
    ) -> bool {
        if self.is_in_step() || self.recording.permissions.is_stopped() {
            return false;
        }
        let count = self.recording.missed_in.entry(focus).or_default();
        let admitted = *count < MOST_MISSED_IN_A_FUNCTION
            && self
                .recording
                .missed
                .insert((focus, rule.clone(), facts.first().copied()));
        *count += usize::from(admitted);
        admitted
    }

    pub(super) fn begin(
        &mut self,
        focus: Option<Global>,
        rule: SharedRule,
        facts: &[Fact],
        asked: bool,
    ) {
        let module = &self.cursor.state().module;
        let Recording {
            log,
            open,
            open_facts,
            site,
            ..
        } = &mut self.recording;
        if open.is_empty() {
            log.top_level.push(log.steps.len() as u32);
        }
        if site.is_known() {
            log.sites.push((log.steps.len() as u32, *site));
        }
        log.steps.push(StepRecord {
            rule,
            function: with_name(module, focus),
            outcome: Outcome::Kept,
            asked,
            forced: false,
            depth: open.len() as u8,
            descendants: 0,
            start: self.cursor.position(),
            end: self.cursor.position(),
            size_before: module.size(),
            size_after: module.size(),
            facts: 0..0,
        });
        open.push((log.steps.len() - 1, open_facts.len()));
        open_facts.extend(facts.iter().map(|&fact| Captured::new(module, focus, fact)));
    }

    pub(super) fn note(&mut self, focus: Option<Global>, fact: Fact) {
        let captured = Captured::new(self.module(), focus, fact);
        self.recording.open_facts.push(captured);
    }

    pub(super) fn end(&mut self, outcome: Outcome, forced: bool) {
        let size = self.module().size();
        let Recording {
            log,
            open,
            open_facts,
            ..
        } = &mut self.recording;
        let (index, own_facts) = open.pop().expect("a step has begun");
        let first_fact = log.facts.len() as u32;
        log.facts.extend(open_facts.drain(own_facts..));
        let descendants = (log.steps.len() - index - 1) as u32;
        self.kept_bytes +=
            footprint::STEP + footprint::FACT * (log.facts.len() as u64 - u64::from(first_fact));
        let step = &mut log.steps[index];
        (step.outcome, step.forced, step.descendants) = (outcome, forced, descendants);
        (step.end, step.size_after) = (self.cursor.position(), size);
        step.facts = first_fact..log.facts.len() as u32;
        if open.is_empty()
            && let Some(failure) = self.fault_after(&self.recording.log.steps[index])
        {
            self.recording.fail(failure);
        }
    }

    /// What is wrong after a top-level step, if anything is.
    fn fault_after(&self, step: &StepRecord) -> Option<Complaint> {
        if let Some(limit) = self.environment.change_limit
            && self.journal.end().since(Default::default()) > limit
        {
            return Some(Complaint::without_place(format!(
                "the history has outgrown its limit of {limit} changes"
            )));
        }
        if self.footprint() > footprint::LIMIT {
            return Some(Complaint::without_place(format!(
                "the history has outgrown its limit of {} MiB",
                footprint::LIMIT >> 20
            )));
        }
        if !self.environment.verify_each {
            return None;
        }
        let complaint = self.verify_changes(step.start, step.end)?;
        let title = self.recording.log.title(self.module(), step);
        Some(Complaint::new(
            complaint.span,
            format!("the step \"{title}\" broke the IR: {}", complaint.message),
        ))
    }

    pub(super) fn title_of_open_step(&self) -> String {
        let Recording {
            log,
            open,
            open_facts,
            ..
        } = &self.recording;
        let title = |&(step, first_fact): &(usize, usize)| {
            (log.steps[step].rule).title(self.module(), &open_facts[first_fact..])
        };
        let pieces = open.last().map(title).unwrap_or_default();
        pieces.iter().map(Piece::text).collect()
    }
}

fn with_name(module: &Module, function: Option<Global>) -> Option<(Global, Name)> {
    function.map(|global| (global, module.header(global).name))
}
