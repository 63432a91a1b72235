//! Events: all that can be seen from outside. They are the calls that may write or not return, the
//! volatile and atomic accesses, and the return.
//!
//! In the old version an event gives unknowns. In the new one it must be the event that the old
//! version has next, with operands and memory that refine its. It then gives the same unknowns.

use super::control::Arrival;
use super::*;
use crate::analysis::address::alloca_size;
use crate::analysis::effects::{self, KnownCall};
use crate::analysis::{alias, library};
use crate::ir::semantics::Intrinsic;
use crate::prove::values::memory::{Cause, Change, Cloud};
use crate::prove::values::objects::{Kind, Object, Region, is_of_kind};
use crate::prove::values::refines;

pub struct Event {
    inst: Inst,
    /// How many executions of the instruction came before.
    number: usize,
    before: State,
    operands: Vec<Lanes>,
    sight: Sight,
    /// What it does to visible memory.
    change: Option<Change>,
    clock: Term,
    result: Lanes,
    /// When control never comes back, and when an `invoke` unwinds.
    exits: Lanes,
}

/// The memory whose contents matter to an event.
enum Sight {
    Visible,
    /// After a return, the stack slots are gone.
    AllButSlots,
    /// The visible objects with these ids.
    Only(Vec<Term>),
    /// That of a volatile access, which may be private.
    One(Object),
}

impl Walk<'_, '_> {
    pub(super) fn is_event(&self, inst: Inst) -> bool {
        let body = self.body;
        match (body.op(inst), effects::known_call(body, inst)) {
            (Op::Ret | Op::Invoke(_) | Op::LandingPad, _) => true,
            (Op::Alloca(..), _) => !body.is_fixed_slot(inst) || alloca_size(&body, inst).is_none(),
            (Op::Load(_) | Op::Store(_), _) => body.flags(inst).contains(Flags::VOLATILE),
            (_, Some(KnownCall::Hint)) => self.intrinsic_of(inst) != Some(Intrinsic::Assume),
            (_, Some(_)) => false,
            _ => {
                effects::of(body, inst).has_side_effects()
                    || effects::call_attr(body, inst, "convergent").is_some()
            }
        }
    }

    /// Whether it may write memory that some pointer reaches.
    pub(super) fn may_write(&self, inst: Inst) -> bool {
        let effects = effects::of(self.body, inst);
        (effects.operands | effects.elsewhere).contains(Access::WRITE) || effects.sets_errno
    }

    pub(super) fn event(&mut self, inst: Inst, operands: &[Lanes]) -> Attempt<Lanes> {
        let (t, op) = (self.t, self.body.op(inst));
        if op.signature().is_some() {
            self.undefined_if_ill(&operands[0])?;
            if let (None, Some(callee)) = (self.old, operands[0][0].object()) {
                self.undefined_if(t.is_zero(callee.id))?;
            }
        }
        let operands = self.vouch_for_operands(inst, operands)?;
        self.doubt_event(inst, &operands);
        self.record.has_returned |= op == Op::Ret;
        let outcome = match self.old {
            None => Some(self.old_event(inst, operands.clone())?),
            Some(old) => self.new_event(inst, &operands, old)?,
        };
        let Some(Arrival { state, values }) = outcome else {
            self.here.reach = Term::FALSE;
            return self.unknown_from_outside(self.body.type_of(inst));
        };
        let ([result, exits], reach) = ([&values[0], &values[1]], self.here.reach);
        self.here = State { reach, ..state };
        if let Op::Store(_) = op {
            self.store(inst, &operands[0], operands[1][0], None)?;
        }
        self.here.reach = t.and(reach, t.not(exits[0].bits));
        self.unwinds = exits[1].bits;
        self.doubt_origin(result);
        self.vouch_for_result(inst, result.clone())
    }

    /// The state after an event, with its result and its exits as the values.
    fn after(&mut self, event: &Event, reach: Term) -> Arrival {
        let mut memory = self.here.memory;
        if let Some(change) = &event.change {
            memory[Region::Visible] = self
                .world
                .memories
                .on_top(memory[Region::Visible], change.clone());
        }
        Arrival {
            state: State {
                reach,
                clock: event.clock,
                memory,
            },
            values: vec![event.result.clone(), event.exits.clone()],
        }
    }

    fn old_event(&mut self, inst: Inst, operands: Vec<Lanes>) -> Attempt<Arrival> {
        let (t, op, effects) = (self.t, self.body.op(inst), effects::of(self.body, inst));
        let mut reached = Vec::from_iter(
            operands
                .iter()
                .flatten()
                .filter_map(|it| Some(it.object()?.id)),
        );
        reached.retain(|_| !effects.operands.is_empty());
        if effects.sets_errno {
            reached.push(self.errno()?.id);
        }
        let is_volatile_access = matches!(op, Op::Load(_) | Op::Store(_));
        let sight = match operands.last().and_then(|it| it.first()?.object()) {
            Some(object) if is_volatile_access => Sight::One(object),
            _ if matches!(op, Op::Ret | Op::Resume) => Sight::AllButSlots,
            _ if effects.elsewhere.is_empty() && effects.always_continues() => {
                Sight::Only(reached.clone())
            }
            _ => Sight::Visible,
        };
        let only = (!effects.elsewhere.contains(Access::WRITE)).then_some(reached);
        let writes = self.may_write(inst) && !is_volatile_access;
        let is_invoke = matches!(op, Op::Invoke(_));
        let exits = [
            effects.may_not_return || effects.may_unwind && !is_invoke,
            effects.may_unwind && is_invoke,
        ];
        let event = Event {
            inst,
            number: self.record.count(inst),
            before: self.here,
            operands,
            sight,
            change: writes.then(|| Change::Cloud(Cloud::new(t), Cause::Call { only })),
            clock: self.world.tick(),
            result: self.result_of(inst)?,
            exits: exits
                .iter()
                .map(|&may| Lane::integer(if may { t.unknown(1) } else { Term::FALSE }))
                .collect(),
        };
        let after = self.after(&event, self.here.reach);
        self.record.events.push(event);
        Ok(after)
    }

    fn errno(&mut self) -> Attempt<Object> {
        let object = self
            .world
            .errno
            .map_or_else(|| self.declare(Kind::empty(), Some(4), 4), Ok)?;
        Ok(*self.world.errno.insert(object))
    }

    /// An allocation gives null or a new object.
    fn result_of(&mut self, inst: Inst) -> Attempt<Lanes> {
        let (t, mut result) = (self.t, self.unknown_from_outside(self.body.type_of(inst))?);
        let (is_new, align) = match self.body.op(inst) {
            Op::Alloca(_, align) => (true, align.bytes()),
            _ => (alias::is_allocation(self.body, inst), 1),
        };
        if let [pointer] = &mut result[..]
            && is_new
            && pointer.object().is_some()
        {
            let objects = &self.world.memories.objects;
            let new =
                objects.start_of(objects.declare(Region::Visible, Kind::LOCAL, None, align)?);
            pointer.sort = Lane::choose(t, t.unknown(1), objects.null(), new).sort;
        }
        Ok(match self.body.op(inst) {
            Op::Load(_) | Op::AtomicLoad(_) | Op::AtomicRmw(..) | Op::CmpXchg(..) => {
                self.vague_if(self.is_vague_in_memory(), result)
            }
            _ => result,
        })
    }

    /// `None` if the old version has no such event, so that this one must not be reached.
    fn new_event(
        &mut self,
        inst: Inst,
        operands: &[Lanes],
        old: &Record,
    ) -> Attempt<Option<Arrival>> {
        let (t, old_body) = (self.t, self.world.prover.question.old);
        let duty = if self.body.op(inst) == Op::Ret {
            Duty::Result
        } else {
            Duty::Event
        };
        let partner = (
            self.world.prover.pairing.old_inst(inst),
            self.record.count(inst),
        );
        let is_next =
            |it: &Event, here: State| t.and(it.before.reach, t.equal(it.before.clock, here.clock));
        let (body, is_searching) = (self.body, self.is_searching());
        let is_usable = |it: &&Event| {
            contract::are_alike(old_body, it.inst, body, inst)
                && (is_searching || contract::is_covered(old_body, it.inst, body, inst))
        };
        let likeliest = old
            .events
            .iter()
            .filter(|it| (Some(it.inst), it.number) == partner)
            .find(is_usable);
        let mut candidates = Vec::new();
        match likeliest {
            Some(event) if self.can_show(is_next(event, self.here)) => {
                candidates.push((event, Term::TRUE))
            }
            _ => {
                let usable = old.events.iter().filter(is_usable);
                candidates.extend(
                    usable
                        .map(|it| (it, is_next(it, self.here)))
                        .filter(|it| it.1 != Term::FALSE),
                );
                self.require(t.any(candidates.iter().map(|it| it.1)), Duty::Event)?;
            }
        }
        let (start, mut outcomes) = (self.here, Vec::new());
        for (event, is_it) in candidates {
            self.here = State {
                reach: t.and(start.reach, is_it),
                ..start
            };
            self.match_event(event, operands, duty)?;
            outcomes.push(self.after(event, is_it));
        }
        self.here = start;
        Ok(self.merge(outcomes))
    }

    fn match_event(&mut self, event: &Event, operands: &[Lanes], duty: Duty) -> Attempt<()> {
        let (t, theirs) = (self.t, event.before.memory);
        for (old, new) in event.operands.iter().zip(operands) {
            let lanes = old.iter().zip(new);
            let claim = match self.is_searching() {
                true => t.all(lanes.map(|(old, &new)| old.looks_refined_by(t, new))),
                false => refines(t, old, new),
            };
            self.require(claim, duty)?;
        }
        match &event.sight {
            Sight::Visible => self.require_same_memory(theirs, Region::Visible, &|_| Term::TRUE),
            Sight::AllButSlots => self.require_same_memory(theirs, Region::Visible, &|id| {
                t.not(is_of_kind(t, id, Kind::SLOT))
            }),
            Sight::Only(ids) if ids.is_empty() => Ok(()),
            // The access sees only some of the object's bytes.
            Sight::One(_) if self.is_searching() => Ok(()),
            Sight::Only(ids) => self.require_same_memory(theirs, Region::Visible, &|id| {
                t.any(ids.iter().map(|&it| t.equal(id, it)))
            }),
            Sight::One(object) => {
                Region::ALL
                    .into_iter()
                    .try_for_each(|region| match object.is_in(t, region) {
                        Term::FALSE => Ok(()),
                        _ => self.require_same_memory(theirs, region, &|id| t.equal(id, object.id)),
                    })
            }
        }
    }

    /// A search may take a callee to do anything only if nothing is known of it.
    fn doubt_event(&mut self, inst: Inst, operands: &[Lanes]) {
        let (t, body, op) = (self.t, self.body, self.body.op(inst));
        if !self.is_searching() || op == Op::Ret {
            return;
        } else if let Op::Load(_) | Op::Store(_) = op {
            // Nothing outside can tell which stack slot a volatile access goes to.
            let object = operands.last().and_then(|it| it[0].object());
            return self.doubt(t.any(object.map(|it| is_of_kind(t, it.id, Kind::SLOT))));
        }
        let is_known = |callee| {
            body.module.body(callee).is_some()
                || body.module.is_intrinsic(callee)
                || library::describe(body.module, callee).is_some()
        };
        let has_promise = effects::signatures(body, inst)
            .any(|it| contract::has_unchecked_promise(self.pool(), it));
        let mut conventions = effects::signatures(body, inst).map(|it| it.convention);
        let is_odd = conventions
            .next()
            .zip(conventions.next())
            .is_some_and(|(a, b)| a != b)
            || body.flags(inst).intersects(Flags::FAST);
        self.doubt(t.truth(
            !matches!(op, Op::Call(_))
                || has_promise
                || is_odd
                || body.callee(inst).is_some_and(is_known),
        ));
        // The terms let it reach a slot before that has been given out.
        let given = Vec::from_iter(
            operands
                .iter()
                .flatten()
                .filter_map(|it| Some(it.object()?.id)),
        );
        for (slot, is_out) in &mut self.escaping {
            *is_out = t.or(
                *is_out,
                t.and(
                    self.here.reach,
                    t.any(given.iter().map(|&it| t.equal(it, *slot))),
                ),
            );
        }
        self.doubt(t.not(t.all(self.escaping.iter().map(|it| it.1))));
    }
}
