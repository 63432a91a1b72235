//! Runs the program as it is at any position of the history, a slice at a time, and remembers.
//!
//! It seeks a copy of the state, so the cursor stays where the user left it. What it has seen is
//! filed under the module's stamp: a pass that changed nothing, or a rollback, costs no run.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Behaviour, Judgement};
use crate::exec::{
    Ending, Fault, FaultKind, Freedom, ProgramInput, Run, RunOptions, Strictness, Variation,
};
use crate::history::History;
use crate::ir::{Global, Module, Pool, verify};
use crate::journal::{Cursor, Position, Stamp};
use crate::passes::profile::run::{counts, with_fuel};
use crate::trace::State;
use crate::trace::profiles::Profile;

/// One run can be under way for the check, and one for the counts at the cursor.
const MOST_UNDER_WAY: usize = 2;

/// Once this many runs are remembered, the next plan starts afresh.
const MOST_REMEMBERED: usize = 256;

/// Verifying and loading an instruction takes about as long as running this many.
const COST_OF_LOADING: u64 = 50;

/// A run that has ended.
pub struct Observation {
    pub behaviour: Rc<Behaviour>,
    pub instructions: u64,
    /// The counts of the functions that were called.
    pub counts: Profile,
    /// How many of the instructions ran in each of those.
    pub executed_in: Vec<(Global, u64)>,
    /// How many instructions the module has.
    pub(super) size: u32,
    pub(super) freedoms_met: Vec<Freedom>,
    pub(super) broken_promises: Strictness,
    /// Comparing long outputs takes time, and the check asks again after every slice.
    pub(super) judgement: OnceCell<Judgement>,
}

impl Observation {
    /// How many instructions the program took, if it ran to its end.
    pub fn executed(&self) -> Option<u64> {
        self.behaviour.is_finished().then_some(self.instructions)
    }
}

/// How the program is run. By default, as it is for the user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Manner {
    pub strictness: Strictness,
    pub variation: Option<Variation>,
    /// In place of the input's.
    pub fuel: Option<u64>,
}

/// The budget is spent. Asking again carries on from there.
pub struct Unfinished;

type Key = (Stamp, Manner);

#[derive(Default)]
pub struct Observer {
    /// Stamps and positions mean something only within one history, which its pool identifies.
    pool: Option<Rc<Pool>>,
    input: ProgramInput,
    /// The end of the journal when `copy` was made. A copy lacks the handles made since.
    journal_end: Position,
    copy: Option<Cursor<State>>,
    stamps: FxHashMap<Position, Stamp>,
    seen: FxHashMap<Key, Rc<Observation>>,
    /// For each state, a run to its end that made the usual choices, however strict it was.
    finished: FxHashMap<Stamp, Rc<Observation>>,
    /// The one that was resumed last is last.
    under_way: Vec<(Key, Run)>,
    /// Most runs behave alike, and then share one copy of their output.
    latest: Option<Rc<Behaviour>>,
}

/// An observer at work on one history, with a budget of instructions.
pub struct Session<'a> {
    observer: &'a mut Observer,
    history: &'a History,
    budget: u64,
}

impl Observer {
    /// With a budget of 0 nothing runs, and the session tells only what is already known.
    pub fn session<'a>(&'a mut self, history: &'a History, budget: u64) -> Session<'a> {
        self.session_on(history, &history.plan().input, budget)
    }

    /// Runs the program on another input than the one that the passes had.
    pub fn session_on<'a>(
        &'a mut self,
        history: &'a History,
        input: &ProgramInput,
        budget: u64,
    ) -> Session<'a> {
        let pool = history.module().pool();
        let is_same_history = self.pool.as_ref().is_some_and(|own| Rc::ptr_eq(own, pool));
        let has_grown = self.journal_end != history.journal().end();
        let is_full = has_grown && self.seen.len() > MOST_REMEMBERED;
        if !is_same_history || self.input != *input || is_full {
            *self = Self {
                pool: Some(pool.clone()),
                input: input.clone(),
                ..Self::default()
            };
        }
        if has_grown {
            self.copy = None;
        }
        self.journal_end = history.journal().end();
        Session {
            observer: self,
            history,
            budget,
        }
    }

    /// How many instructions the latest unfinished run has got through.
    pub fn progress(&self) -> u64 {
        self.under_way
            .last()
            .map_or(0, |(_, run)| run.instructions())
    }

    fn remember(&mut self, key: Key, behaviour: Behaviour, run: Option<&Run>) -> Rc<Observation> {
        let shared = self.latest.take().filter(|latest| **latest == behaviour);
        let behaviour = shared.unwrap_or_else(|| Rc::new(behaviour));
        self.latest = Some(behaviour.clone());
        let observation = Rc::new(Observation {
            behaviour,
            instructions: run.map_or(0, Run::instructions),
            counts: run.map(counts_of_called).unwrap_or_default(),
            executed_in: run.map(Run::executed_by_function).unwrap_or_default(),
            size: run.map_or(0, |run| run.module().size()),
            freedoms_met: run.map(Run::freedoms_met).unwrap_or_default(),
            broken_promises: run.map(Run::broken_promises).unwrap_or_default(),
            judgement: OnceCell::new(),
        });
        let (stamp, manner) = key;
        if manner.variation.is_none() && observation.behaviour.is_finished() {
            self.finished.entry(stamp).or_insert(observation.clone());
        }
        self.seen.insert(key, observation.clone());
        observation
    }
}

impl<'a> Session<'a> {
    pub fn history(&self) -> &'a History {
        self.history
    }

    pub fn input(&self) -> &ProgramInput {
        &self.observer.input
    }

    /// A run to take counts from: one that the check has made, or else a plain one.
    pub fn count(&mut self, position: Position) -> Result<Rc<Observation>, Unfinished> {
        let stamp = self.stamp_at(position)?;
        match self.observer.finished.get(&stamp) {
            Some(observation) => Ok(observation.clone()),
            None => self.observe(position, Manner::default()),
        }
    }

    /// What the program does as it is at this position.
    pub fn observe(
        &mut self,
        position: Position,
        manner: Manner,
    ) -> Result<Rc<Observation>, Unfinished> {
        let key = (self.stamp_at(position)?, manner);
        if let Some(observation) = self.observer.seen.get(&key) {
            return Ok(observation.clone());
        }
        self.require_budget()?;
        let under_way = &mut self.observer.under_way;
        let mut run = match under_way.iter().position(|(other, _)| *other == key) {
            Some(index) => under_way.remove(index).1,
            None => match self.start(position, manner) {
                Ok(run) => run,
                Err(refusal) => {
                    let behaviour = Behaviour::silent(Ending::CannotRun(*refusal));
                    return Ok(self.observer.remember(key, behaviour, None));
                }
            },
        };
        let executed_before = run.instructions();
        let ending = run.resume(self.budget.max(1)).cloned();
        self.spend(run.instructions().saturating_sub(executed_before));
        if let Some(ending) = ending {
            let behaviour = Behaviour::of(&run, ending);
            return Ok(self.observer.remember(key, behaviour, Some(&run)));
        }
        let under_way = &mut self.observer.under_way;
        under_way.push((key, run));
        under_way.drain(..under_way.len().saturating_sub(MOST_UNDER_WAY));
        Err(Unfinished)
    }

    fn stamp_at(&mut self, position: Position) -> Result<Stamp, Unfinished> {
        if position == self.history.recorder().cursor.position() {
            let stamp = self.history.module().stamp();
            self.observer.stamps.insert(position, stamp);
        }
        if let Some(&stamp) = self.observer.stamps.get(&position) {
            return Ok(stamp);
        }
        self.require_budget()?;
        let stamp = self.module_at(position).stamp();
        self.observer.stamps.insert(position, stamp);
        Ok(stamp)
    }

    fn module_at(&mut self, position: Position) -> &Module {
        let original = &self.history.recorder().cursor;
        if original.position() == position {
            return self.history.module();
        }
        let copy = self.observer.copy.get_or_insert_with(|| original.clone());
        copy.seek(self.history.journal(), position);
        &copy.state().module
    }

    fn start(&mut self, position: Position, manner: Manner) -> Result<Run, Box<Fault>> {
        let module = self.module_at(position).clone();
        self.spend(u64::from(module.size()) * COST_OF_LOADING);
        if let Some(complaint) = verify::module(&module).first() {
            return Err(Box::new(Fault {
                kind: FaultKind::Unsupported,
                message: format!("the IR is not valid here: {}", complaint.message),
                stack: Vec::new(),
                calls_left_off: 0,
                notes: Vec::new(),
            }));
        }
        let options = RunOptions {
            strictness: manner.strictness,
            variation: manner.variation,
            ..RunOptions::default()
        };
        let mut input = with_fuel(&self.observer.input);
        input.fuel = manner.fuel.or(input.fuel);
        Ok(Run::with_options(module, &input, options))
    }

    fn require_budget(&self) -> Result<(), Unfinished> {
        (self.budget > 0).then_some(()).ok_or(Unfinished)
    }

    fn spend(&mut self, instructions: u64) {
        self.budget = self.budget.saturating_sub(instructions);
    }
}

fn counts_of_called(run: &Run) -> Profile {
    let functions = run.module().functions();
    let all = functions.map(|(global, _)| (global, counts(run, global)));
    all.filter(|(_, counts)| counts.calls > 0).collect()
}
