//! What the walks of the two versions have in common.

use passwalk_logic::{Budget, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Guess, Record, Walk};
use crate::analysis::private_globals::PrivateGlobals;
use crate::ir::{Arg, Const, Inst};
use crate::prove::oracle::Oracle;
use crate::prove::values::memory::{Layer, Memories, Unknowns};
use crate::prove::values::objects::Object;
use crate::prove::values::{Lane, Lanes};
use crate::prove::{Attempt, Obstacle, Prover};

/// Against 1 for telling the solver of a gate.
const WORK_PER_TERM: u64 = 2;

#[derive(Clone, Copy)]
pub struct Strategy {
    pub aim: Aim,
    pub detail: Detail,
    pub repetition: Repetition,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Proof,
    /// A counterexample that can be typed into the interpreter.
    RunnableInput,
    AnyInput,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// An instruction that is far from every change is just an unknown that both versions share.
    NearChanges,
    Everywhere,
    /// The new version keeps its own terms, which may be more defined than the old ones.
    Unshared,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repetition {
    Induction,
    /// Runs that enter a header more often than this in a row are left out.
    Unrolled(u32),
}

/// What the new version has to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    Defined,
    Result,
    Event,
    Memory,
    Read,
    Write,
    Promise,
    Loop,
}

impl Duty {
    /// The rest of a sentence about an instruction.
    pub fn goal(self) -> &'static str {
        match self {
            Self::Defined => "has no undefined behaviour",
            Self::Result => "returns the same value",
            Self::Event => "is what the old code does next",
            Self::Memory => "finds the same contents in memory",
            Self::Read => "reads only what the function's attributes allow",
            Self::Write => "writes only where the old code does",
            Self::Promise => "promises no more than the old code",
            Self::Loop => "keeps in step with a loop of the old code",
        }
    }
}

/// A way in which the new version might fail in a duty.
pub struct Difference {
    pub when: Term,
    pub duty: Duty,
    pub inst: Option<Inst>,
    pub clock: Term,
    /// For a difference in memory: the byte's address, and what each version has in it.
    pub byte: Option<[Lane; 3]>,
    /// How many instructions the walk had been through.
    pub visits: usize,
}

pub struct World<'a> {
    pub t: &'a Terms,
    pub(in crate::prove) prover: Prover<'a>,
    pub strategy: Strategy,
    pub oracle: Oracle<'a>,
    pub memories: Memories<'a>,
    /// The layers from this one on are the new version's.
    pub first_new_layer: Layer,
    /// The pairs of layers that could not be shown to agree, and are not worth another try.
    pub unlike_layers: FxHashSet<(Layer, Layer)>,
    /// The arguments, before any attribute has had its say.
    pub arguments: Vec<Lanes>,
    /// The array that is made for each pointer parameter of a runnable input.
    pub arrays: Vec<(Arg, Object)>,
    pub constants: FxHashMap<Const, Lanes>,
    pub private_globals: Option<PrivateGlobals>,
    /// The ids of the objects that `dereferenceable` keeps alive.
    pub lasting: Vec<Term>,
    pub errno: Option<Object>,
    ticks: u32,

    /// The invariants that have turned out not to hold.
    pub refuted: FxHashSet<Guess>,
    pub has_cut_a_loop_short: bool,

    // For a search.
    pub differences: Vec<Difference>,
    pub doubts: Vec<Term>,
    /// What the old version's `freeze`s choose, each with when it gets to choose.
    pub choices: Vec<(Term, Term)>,
}

impl<'a> World<'a> {
    pub(in crate::prove) fn new(
        t: &'a Terms,
        prover: Prover<'a>,
        strategy: Strategy,
        budget: &'a mut Budget,
    ) -> Self {
        let unknowns = match strategy.aim {
            Aim::Proof => Unknowns::Anything,
            Aim::AnyInput => Unknowns::NeverPoison,
            Aim::RunnableInput => Unknowns::OnlyNumbers,
        };
        let module = prover.question.old.module;
        let mut memories = Memories::new(t, module.pool(), unknowns);
        memories.may_hold_undef =
            strategy.aim == Aim::Proof && prover.versions.iter().any(|it| it.makes_undef);
        Self {
            t,
            prover,
            strategy,
            oracle: Oracle::new(t, budget),
            first_new_layer: memories.next_layer(),
            memories,
            unlike_layers: FxHashSet::default(),
            arguments: Vec::new(),
            arrays: Vec::new(),
            constants: FxHashMap::default(),
            // Finding them takes a look at the whole module.
            private_globals: (strategy.detail != Detail::NearChanges)
                .then(|| PrivateGlobals::new(module)),
            lasting: Vec::new(),
            errno: None,
            ticks: 0,
            refuted: FxHashSet::default(),
            has_cut_a_loop_short: false,
            differences: Vec::new(),
            doubts: Vec::new(),
            choices: Vec::new(),
        }
    }

    /// What the old version does, and the new. For a proof, this is the proof.
    pub fn walk_both(&mut self) -> Attempt<[Record; 2]> {
        if !self.oracle.budget.spend(1) {
            return Err(Obstacle::OutOfBudget);
        }
        let records = self.walk_in_turn();
        self.oracle
            .budget
            .spend(u64::from(self.t.count()) * WORK_PER_TERM);
        records
    }

    fn walk_in_turn(&mut self) -> Attempt<[Record; 2]> {
        let ([old, new], refuted) = (self.prover.versions, self.refuted.len());
        let old = Walk::run(self, old, None)?;
        if self.refuted.len() > refuted {
            return Err(Obstacle::WrongGuess);
        }
        self.first_new_layer = self.memories.next_layer();
        let new = Walk::run(self, new, Some(&old))?;
        Ok([old, new])
    }

    /// A new reading of the clock, which says what the latest event was.
    pub fn tick(&mut self) -> Term {
        const CLOCK_BITS: u32 = 20;
        self.ticks += 1;
        self.t.number(CLOCK_BITS, self.ticks.into())
    }
}
