//! Goes through a function once, and makes a term for each value and for each condition under which
//! a block is reached. The old version goes first, and leaves a [`Record`] and the facts that it has no
//! undefined behaviour. The new version must then show, at each instruction, that it has none either.
//!
//! All that the world can see of a function is its [`events`]: calls, volatile accesses and the
//! return. Each event of the new version must be the next one of the old. Loops are cut open at their
//! headers, by [`induction`]. Where the versions agree again after a change, the new one takes over
//! the old one's terms, by [`sharing`]. So the questions stay small.

mod accesses;
mod addresses;
mod arithmetic;
mod calls;
mod control;
mod events;
mod induction;
mod operands;
mod parameters;
mod promises;
mod record;
mod sharing;
mod slots;
mod undef;
mod version;
mod world;

use passwalk_logic::{Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use self::control::Arrival;
pub use self::induction::Guess;
pub use self::parameters::ARRAY_BYTES;
pub use self::record::{Record, State, Visit};
pub use self::version::Version;
pub use self::world::{Aim, Detail, Difference, Duty, Repetition, Strategy, World};
use super::values::memory::Memory;
use super::values::{Lane, Lanes};
use super::{Attempt, Obstacle, contract, unsupported};
use crate::ir::*;
use crate::text::view;

/// Past this many terms, making them takes longer than the solver is given.
const MOST_TERMS: u32 = 400_000;

struct Walk<'w, 'a> {
    t: &'a Terms,
    world: &'w mut World<'a>,
    version: &'a Version<'a>,
    body: Body<'a>,
    /// What the old version did, if this is the new one.
    old: Option<&'w Record>,
    record: Record,
    here: State,
    /// The instruction that is being looked at.
    current: Option<Inst>,
    values: FxHashMap<Value, Lanes>,
    /// The edges that have been taken into blocks that have not been entered yet.
    arrivals: FxHashMap<Block, Vec<Arrival>>,
    /// When the latest `invoke` unwinds.
    unwinds: Term,
    /// Each stack slot that escapes, with when a call has been given it.
    escaping: Vec<(Term, Term)>,
    frozen_parameters: FxHashSet<Value>,
    /// The address of the byte that was compared last, and what each version has in it.
    probe: Option<[Lane; 3]>,
}

impl<'w, 'a> Walk<'w, 'a> {
    fn run(
        world: &'w mut World<'a>,
        version: &'a Version<'a>,
        old: Option<&'w Record>,
    ) -> Attempt<Record> {
        version.require_supported()?;
        let mut walk = Self {
            t: world.t,
            body: version.body,
            here: State {
                reach: Term::TRUE,
                clock: world.tick(),
                memory: Memory::AT_ENTRY,
            },
            world,
            version,
            old,
            record: Record::default(),
            current: None,
            values: FxHashMap::default(),
            arrivals: FxHashMap::default(),
            unwinds: Term::FALSE,
            escaping: Vec::new(),
            frozen_parameters: FxHashSet::default(),
            probe: None,
        };
        walk.here.clock = old.map_or(walk.here.clock, |old| old.entry().clock);
        walk.bind_parameters()?;
        walk.walk_function()?;
        Ok(walk.record)
    }

    fn pool(&self) -> &'a Pool {
        self.body.module.pool()
    }

    fn execute(&mut self, inst: Inst) -> Attempt<()> {
        if self.t.count() > MOST_TERMS {
            return Err(Obstacle::OutOfBudget);
        }
        self.current = Some(inst);
        let (before, mut operands) = (self.here, self.operands(inst)?);
        let value = match self.share(inst, &mut operands) {
            Some(value) => value,
            None => {
                self.tell_new_parts_apart(inst, &mut operands);
                self.evaluate(inst, &operands)?
            }
        };
        self.bind(inst, before, operands, value);
        Ok(())
    }

    fn bind(&mut self, inst: Inst, before: State, operands: Vec<Lanes>, value: Lanes) {
        if self.is_searching() && contract::has_unchecked_metadata(self.body, inst) {
            self.doubt(Term::TRUE);
        }
        self.values.insert(inst.into(), value.clone());
        self.record.add_visit(Visit {
            inst,
            before,
            after: self.here.memory,
            operands,
            value,
        });
    }

    fn evaluate(&mut self, inst: Inst, operands: &[Lanes]) -> Attempt<Lanes> {
        let data = self.body.function.inst(inst);
        if self.is_event(inst) {
            return self.event(inst, operands);
        } else if let Some(unknown) = self.unknown_if_far(inst, operands)? {
            return Ok(unknown);
        }
        match data.op {
            Op::Br | Op::Switch | Op::Unreachable => self.branch(inst, operands),
            Op::Alloca(..) => self.slot(inst),
            Op::Load(align) => self.load(inst, operands[0][0], align),
            Op::Store(align) => self.store(inst, &operands[0], operands[1][0], Some(align)),
            Op::Freeze => self.freeze(inst, &operands[0]),
            Op::Call(_) => self.quiet_call(inst, operands),
            _ if contract::has_unchecked_metadata(self.body, inst) && !self.is_searching() => {
                // An unknown pointer would not reach the stack slot that this one may.
                match self.pool().is_pointer(self.pool().scalar_type(data.ty)) {
                    true => unsupported("this metadata on a pointer"),
                    false => self.opaque(inst, operands),
                }
            }
            _ => match self.operate(data, operands)? {
                Some(value) => Ok(value),
                None => self.opaque(inst, operands),
            },
        }
    }

    fn is_searching(&self) -> bool {
        self.world.strategy.aim != Aim::Proof
    }

    /// The old version is taken not to get here when the condition holds. The new one must show that.
    fn undefined_if(&mut self, condition: Term) -> Attempt<()> {
        if self.old.is_some() {
            return self.require(self.t.not(condition), Duty::Defined);
        }
        self.world
            .oracle
            .assume(self.t.implies(self.here.reach, self.t.not(condition)));
        Ok(())
    }

    fn undefined_if_ill(&mut self, lanes: &[Lane]) -> Attempt<()> {
        lanes
            .iter()
            .try_for_each(|lane| self.demand(Term::TRUE, *lane))
    }

    /// The claim must hold here. A search notes where it might not.
    fn require(&mut self, claim: Term, duty: Duty) -> Attempt<()> {
        let (t, reach, oracle) = (self.t, self.here.reach, &mut self.world.oracle);
        if self.world.strategy.aim != Aim::Proof {
            if !oracle.knows(reach, claim) {
                self.world.differences.push(Difference {
                    when: t.and(reach, t.not(claim)),
                    duty,
                    inst: self.current,
                    clock: self.here.clock,
                    byte: self.probe.filter(|_| duty == Duty::Memory),
                    visits: self.record.visits.len(),
                });
            }
            return Ok(());
        }
        match oracle.shows(reach, claim, u64::MAX) {
            true => Ok(()),
            false if oracle.has_given_up => Err(Obstacle::OutOfBudget),
            false => Err(self.unproved(duty)),
        }
    }

    fn unproved(&self, duty: Duty) -> Obstacle {
        let shown = |inst| {
            format!(
                "`{}`",
                view::inst(self.body.module, &self.body, inst).trim()
            )
        };
        let subject = self.current.map_or("the new header".to_owned(), shown);
        Obstacle::Unproved(format!("{subject} {}", duty.goal()))
    }

    /// Whether the claim can be shown to hold here. The proof can go on without it.
    fn can_show(&mut self, claim: Term) -> bool {
        self.can_show_where(self.here.reach, claim)
    }

    fn can_show_where(&mut self, guard: Term, claim: Term) -> bool {
        let (is_searching, oracle) = (self.is_searching(), &mut self.world.oracle);
        let half = oracle.budget.0 / 2;
        oracle.knows(guard, claim) || !is_searching && oracle.shows(guard, claim, half)
    }

    /// When the condition holds here, the terms allow what no real run does. A proof can live with
    /// that, but a counterexample then needs the interpreter's word.
    fn doubt(&mut self, condition: Term) {
        if self.is_searching() {
            self.world
                .doubts
                .push(self.t.and(self.here.reach, condition));
        }
    }
}
