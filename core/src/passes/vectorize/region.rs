//! A region: the instructions that the sub-passes are working on, and what they cost.
//!
//! No sub-pass reports what it makes or erases. The region listens to the stream of changes, so it
//! is right after a rollback too.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::report::{Bill, Report};
use super::seeds::Seed;
use crate::ir::{BodyChange, Change, Inst, MetaNode};
use crate::journal::Position;
use crate::target::Target;
use crate::trace::{Context, Fact, Outcome, Rule, Step};

pub struct Region {
    /// Where `bottom-up-vec` starts. It is used up by that, or by a revert.
    pub seed: Option<Seed>,
    /// Its instructions, each with whether a sub-pass made it.
    members: IndexMap<Inst, bool, FxBuildHasher>,
    /// What was there before and has been erased, each with whether it was a member.
    erased: IndexMap<Inst, bool, FxBuildHasher>,
    /// How far into the journal the above is current.
    heard: Position,
    /// Its `!sandboxvec` node, if it was read from metadata.
    pub tag: Option<MetaNode>,
    /// It is to leave no metadata behind.
    pub is_forgotten: bool,

    /// The user has asked to keep it whatever it costs.
    pub may_be_forced: bool,
    /// That has made a difference.
    pub is_forced: bool,
    pub outcome: Outcome,
    /// The reason for the outcome, with the facts that it adds.
    pub conclusion: Option<(&'static Rule, Vec<Fact>)>,
    pub report: Report,
}

impl Region {
    pub fn new(cx: &Context, members: impl IntoIterator<Item = Inst>, seed: Option<Seed>) -> Self {
        Self {
            seed,
            members: members.into_iter().map(|inst| (inst, false)).collect(),
            erased: IndexMap::default(),
            heard: cx.now(),
            tag: None,
            is_forgotten: false,
            may_be_forced: false,
            is_forced: false,
            outcome: Outcome::Kept,
            conclusion: None,
            report: Report::default(),
        }
    }

    pub fn members(&self) -> Vec<Inst> {
        self.members.keys().copied().collect()
    }

    pub fn new_code(&self) -> impl Iterator<Item = Inst> {
        self.members
            .iter()
            .filter(|&(_, &is_new)| is_new)
            .map(|(&inst, _)| inst)
    }

    /// Catches up with the changes since it last listened.
    pub fn listen(&mut self, step: &mut Step) {
        let cx = step.context();
        for (change, _) in cx.changes_since(self.heard) {
            match *change {
                Change::Body(_, BodyChange::Attach { inst, .. }) => self.attached(inst),
                Change::Body(_, BodyChange::Detach { inst, .. }) => self.detached(inst),
                _ => {}
            }
        }
        self.heard = cx.now();
    }

    fn attached(&mut self, inst: Inst) {
        match self.erased.swap_remove(&inst) {
            Some(true) => drop(self.members.insert(inst, false)),
            Some(false) => {}
            None => drop(self.members.insert(inst, true)),
        }
    }

    fn detached(&mut self, inst: Inst) {
        match self.members.swap_remove(&inst) {
            Some(true) => {}
            member => drop(self.erased.insert(inst, member.is_some())),
        }
    }

    /// What has been erased against what has been made.
    pub fn bill(&mut self, step: &mut Step, target: Target) -> Bill {
        self.listen(step);
        Bill::new(step, target, self.erased.keys().copied(), self.new_code())
    }
}
