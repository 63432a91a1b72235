//! Recipes, the tree of steps that a recipe gives, and seeking in it.
//!
//! Each action of a branch is run once, and leaves a [`Run`]. Branches that begin with the same
//! actions share those runs, so the runs form a tree, and editing the end of a pipeline costs only
//! what is new.

pub mod audit;
mod bookmark;
pub mod check;
mod choices;
pub mod explain;
mod fork;
mod hand;
mod keyframes;
mod navigate;
pub mod recipe;

use std::cell::OnceCell;
use std::rc::Rc;

pub use bookmark::{Arrival, Bookmark};
pub use fork::Fork;
pub use hand::{HandEdit, Spot};
pub use navigate::{Move, Point, Stride};
use recipe::{Action, PassRun, Plan};

use crate::analysis::Validity;
use crate::ir::{Complaint, Module};
use crate::journal::{Journal, Position};
use crate::passes::{Driver, Invocation, Registry, Status};
use crate::trace::anchor::Input;
use crate::trace::{Environment, Permissions, Recorder, RunLog, State, StateChange, Workbench};

/// What one action did.
pub struct Run {
    parent: Option<usize>,
    pub action: Action,
    pub start: Position,
    pub end: Position,
    pub size_before: u32,
    pub size_after: u32,
    pub log: RunLog,
    /// The bytes that it takes.
    footprint: u64,
    /// Why it stopped short. Nothing runs after it.
    pub failure: Option<Complaint>,
}

impl Run {
    /// How many entries of the journal it holds.
    pub fn length(&self) -> u32 {
        self.end.since(self.start)
    }
}

/// The run that is under way.
struct Running {
    driver: Driver,
    start: Position,
    /// Where it has got to. The cursor may have been moved away since.
    reached: Position,
}

pub enum Advance {
    /// Some work was done on this action, and this much of the branch is done, from 0 to 1.
    Worked(Action, f32),
    Finished,
    Failed(Complaint),
}

pub struct History {
    workbench: Workbench,
    registry: Rc<Registry>,
    input_size: u32,
    /// Made only for anchors, since a copy makes every later change to a body copy it.
    input: OnceCell<Input>,
    plan: Plan,
    /// The actions of each branch, with named pipelines spelled out.
    branches: Vec<Vec<Action>>,
    runs: Vec<Run>,
    /// The runs of the current branch so far.
    path: Vec<usize>,
    running: Option<Running>,
    keyframes: keyframes::Keyframes,
}

impl History {
    pub fn new(state: State, registry: Rc<Registry>) -> Self {
        Self {
            input_size: state.module.size(),
            input: OnceCell::new(),
            workbench: Workbench::new(state),
            registry,
            plan: Plan::default(),
            branches: Vec::new(),
            runs: Vec::new(),
            path: Vec::new(),
            running: None,
            keyframes: Default::default(),
        }
    }

    /// The passes that a plan can name.
    pub fn registry(&self) -> Rc<Registry> {
        self.registry.clone()
    }

    pub fn recorder(&self) -> &Recorder {
        self.workbench.recorder()
    }

    pub fn module(&self) -> &Module {
        self.recorder().module()
    }

    pub fn journal(&self) -> &Journal<StateChange> {
        &self.recorder().journal
    }

    fn seek(&mut self, position: Position) {
        let Recorder {
            cursor, journal, ..
        } = self.workbench.recorder_mut();
        cursor.seek(journal, position);
    }

    pub fn input_size(&self) -> u32 {
        self.input_size
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The runs of the current branch that have ended.
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = &Run> + ExactSizeIterator + Clone {
        self.path.iter().map(|&index| &self.runs[index])
    }

    pub fn run(&self, place: u32) -> &Run {
        &self.runs[self.path[place as usize]]
    }

    /// The actions of the current branch, with named pipelines spelled out.
    pub fn actions(&self) -> &[Action] {
        self.actions_of(self.plan.current)
    }

    pub fn actions_of(&self, branch: usize) -> &[Action] {
        self.branches.get(branch).map_or(&[], Vec::as_slice)
    }

    /// Each action of the current branch as the plan has it, with the actions that it stands for.
    pub fn written_actions(&self) -> impl Iterator<Item = (&Action, Vec<Action>)> {
        let actions = self
            .plan
            .branches
            .get(self.plan.current)
            .into_iter()
            .flat_map(|branch| &branch.actions);
        actions.map(|action| {
            (
                action,
                spell_out(&self.registry, std::slice::from_ref(action)).unwrap_or_default(),
            )
        })
    }

    /// The pass that an action runs.
    pub fn invocation(&self, action: &Action) -> Option<Invocation> {
        self.registry.invocation(&action.as_pass()?.name).ok()
    }

    /// What an action does, in a line.
    pub fn summary(&self, action: &Action) -> String {
        match self.invocation(action) {
            Some(invocation) => invocation.pass.about().summary.to_owned(),
            None => "An edit that was made by hand".to_owned(),
        }
    }

    /// What is wrong with the module as it is now.
    pub fn validity(&self) -> Rc<Validity> {
        self.recorder().analyses.of_module(self.module())
    }

    /// Turns to another plan. What has already run is kept wherever it still applies.
    pub fn set_plan(&mut self, plan: Plan) -> Result<(), Complaint> {
        if plan.current >= plan.branches.len().max(1) {
            return Err(Complaint::without_place(format!(
                "the plan has no branch {}",
                plan.current
            )));
        }

        let branches = plan
            .branches
            .iter()
            .map(|branch| spell_out(&self.registry, &branch.actions));
        self.branches = branches
            .collect::<Result<_, _>>()
            .map_err(Complaint::without_place)?;
        let environment = plan.environment();
        if environment != *self.recorder().environment {
            self.workbench.recorder_mut().environment = Rc::new(environment);
            self.runs.clear();
        }
        self.plan = plan;
        self.running = None;
        self.path.clear();
        self.follow_known_runs();
        Ok(())
    }

    /// Makes another branch of the same plan the current one.
    pub fn turn_to(&mut self, branch: usize) -> Result<(), Complaint> {
        if branch == self.plan.current {
            return Ok(());
        }
        self.set_plan(Plan {
            current: branch,
            ..self.plan.clone()
        })
    }

    /// Whether most of the history's memory belongs to runs that the current branch does not use.
    pub fn is_mostly_garbage(&self) -> bool {
        const WORTH_COLLECTING: u64 = 128 << 20;
        let live: u64 = self.runs().map(|run| run.footprint).sum();
        self.recorder().footprint() - live > WORTH_COLLECTING.max(live)
    }

    fn follow_known_runs(&mut self) {
        while let Some(action) = self.actions().get(self.path.len())
            && let parent = self.path.last().copied()
            && let Some(known) = (parent.map_or(0, |parent| parent + 1)..self.runs.len())
                .find(|&it| self.runs[it].parent == parent && self.runs[it].action == *action)
        {
            self.path.push(known);
        }
    }

    /// The position after the last run that has ended.
    pub fn tip(&self) -> Position {
        self.runs()
            .next_back()
            .map_or(Position::default(), |run| run.end)
    }

    /// Runs one pass on one function.
    pub fn advance(&mut self) -> Advance {
        if let Some(run) = self.runs().next_back()
            && let Some(failure) = &run.failure
        {
            return Advance::Failed(Complaint::new(
                failure.span,
                format!("{}: {}", run.action.title(), failure.message),
            ));
        }
        let Some(action) = self.actions().get(self.path.len()).cloned() else {
            return self
                .final_fault()
                .map_or(Advance::Finished, Advance::Failed);
        };
        let done = self.path.len() as f32;
        let fraction = match &action {
            Action::Pass(run) => self.advance_pass(run),
            Action::Edit(edit) => Ok(self.make_edit(edit)),
        };
        match fraction {
            Ok(fraction) => {
                Advance::Worked(action, (done + fraction) / self.actions().len() as f32)
            }
            Err(complaint) => Advance::Failed(complaint),
        }
    }

    /// Gives how much of the pass is done.
    fn advance_pass(&mut self, run: &PassRun) -> Result<f32, Complaint> {
        let mut running = match self.running.take() {
            Some(running) => running,
            None => self.begin_pass(run)?,
        };
        self.seek(running.reached);
        let status = running.driver.advance(&mut self.workbench);
        running.reached = self.recorder().cursor.position();
        let fraction = running.driver.fraction();
        match status {
            Status::Unfinished => self.running = Some(running),
            Status::Ended(log, failure) => self.end(running.start, *log, failure),
        }
        Ok(fraction)
    }

    fn begin_pass(&mut self, run: &PassRun) -> Result<Running, Complaint> {
        self.seek(self.tip());
        if self.ends_in_edit()
            && let Some(complaint) = self.validity().0.first()
        {
            let message = format!(
                "{} waits until the IR is valid again: {}",
                run.name, complaint.message
            );
            return Err(Complaint::without_place(message));
        }
        let invocation = self
            .registry
            .invocation(&run.name)
            .expect("the plan has been checked");
        let permissions = self.permissions(run);
        let start = self
            .workbench
            .recorder_mut()
            .begin_run(&invocation.parameter, permissions);
        Ok(Running {
            driver: Driver::new(self.module(), invocation.pass),
            start,
            reached: start,
        })
    }

    fn make_edit(&mut self, edit: &HandEdit) -> f32 {
        self.seek(self.tip());
        let start = self
            .workbench
            .recorder_mut()
            .begin_run("", Permissions::default());

        let open_checkpoints = self.recorder().cursor.checkpoints().len();
        let prepared =
            (self.relocated(edit)).and_then(|edit| edit.prepare(self.module(), open_checkpoints));
        let refusal = prepared
            .map(|prepared| prepared.perform(&mut self.workbench.context(None)))
            .err();
        let (log, failure) = self.workbench.recorder_mut().end_run();
        // Verifying after each step is for finding a pass's mistakes. The user may make some.
        let failure = failure.filter(|_| self.validity().0.is_empty());
        self.end(
            start,
            log,
            refusal.map(Complaint::without_place).or(failure),
        );
        1.0
    }

    fn ends_in_edit(&self) -> bool {
        self.runs()
            .next_back()
            .is_some_and(|run| run.action.as_pass().is_none())
    }

    /// Files the run of the next action.
    fn end(&mut self, start: Position, log: RunLog, failure: Option<Complaint>) {
        let size_before = self
            .runs()
            .next_back()
            .map_or(self.input_size, |run| run.size_after);
        self.runs.push(Run {
            parent: self.path.last().copied(),
            action: self.actions()[self.path.len()].clone(),
            start,
            end: self.recorder().cursor.position(),
            size_before,
            size_after: self.module().size(),
            footprint: self.recorder().footprint_of_run(),
            log,
            failure,
        });
        self.path.push(self.runs.len() - 1);
    }

    /// How many more steps the bisection limit allows.
    fn steps_left(&self) -> Option<u32> {
        let limit = self.recorder().environment.step_limit?;
        let taken = self
            .runs()
            .flat_map(|run| &run.log.steps)
            .filter(|step| step.asked)
            .count();
        Some(limit.saturating_sub(taken as u32))
    }

    /// What is wrong at the end of the branch.
    fn final_fault(&mut self) -> Option<Complaint> {
        self.seek(self.tip());
        let is_by_pass = |&save: &Position| {
            self.point_of(save)
                .pass
                .is_some_and(|pass| self.run(pass).action.as_pass().is_some())
        };
        if self.recorder().cursor.checkpoints().iter().any(is_by_pass) {
            let message = "checkpoint-save: the checkpoint is left open; end it with checkpoint-rollback or checkpoint-accept";
            return Some(Complaint::without_place(message));
        }
        let complaint = self
            .validity()
            .0
            .first()
            .filter(|_| !self.ends_in_edit())?
            .clone();
        let message = format!(
            "the passes left invalid IR (-verify-each finds the step): {}",
            complaint.message
        );
        Some(Complaint::new(complaint.span, message))
    }
}

impl Plan {
    fn environment(&self) -> Environment {
        Environment {
            target: self.target,
            options: self.options.clone(),
            files: self.data_files.clone(),
            input: self.input.clone(),
            verify_each: self.verify_each,
            step_limit: self.step_limit,
            change_limit: self.change_limit,
        }
    }
}

/// Checks the names of the passes, and replaces each named pipeline by the passes that it stands for.
fn spell_out(registry: &Registry, actions: &[Action]) -> Result<Vec<Action>, String> {
    let mut spelled = Vec::new();
    for action in actions {
        let Action::Pass(run) = action else {
            spelled.push(action.clone());
            continue;
        };
        let passes = registry.expand(&run.name)?;
        spelled.extend(passes.iter().map(|pass| {
            Action::Pass(PassRun {
                name: pass.text(),
                ..run.clone()
            })
        }));
    }
    Ok(spelled)
}
