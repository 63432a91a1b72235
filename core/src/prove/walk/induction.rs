//! Loops of any length, by induction.
//!
//! At a header, the phis and all memory that the loop may write become unknowns. So one walk through
//! the body stands for every iteration, and what follows the loop sees the last. The new version gets
//! the *same* unknowns. It earns them by showing that it agrees with the old version when it enters
//! the loop, and again each time that it comes back to the header.
//!
//! Some invariants are guessed: that the loop leaves a place alone, or that a new phi holds what an
//! old place in memory does. A guess is checked in the same way, and dropped if it fails.

use super::control::Arrival;
use super::*;
use crate::analysis::address::{Address, fixed_size};
use crate::analysis::effects::{self, KnownCall};
use crate::analysis::loops::Loop;
use crate::analysis::{loop_hints, tbaa};
use crate::prove::values::memory::{Byte, Cause, Change, Cloud, Contents, Place};
use crate::prove::values::objects::{Object, Provenance, Region};
use crate::prove::values::{Sort, refines};

const MOST_WATCHED: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Guess {
    /// The loop with this header leaves alone what this load reads.
    Untouched(Block, Inst),
    /// A phi of the new version holds what this old phi does, or what this old load would read.
    Holds(Inst, Inst),
}

/// A loop of the old version.
pub struct Induction {
    entry: Arrival,
    /// At the header in any iteration.
    inside: Arrival,
    back: Option<Arrival>,
    /// The changed loads whose place is known before the loop.
    watched: Vec<(Inst, Place)>,
}

impl<'a> Walk<'_, 'a> {
    pub(super) fn induct(&mut self, current: &'a Loop, entry: Arrival) -> Attempt<()> {
        self.here = entry.state;
        self.current = self.body.insts(current.header).next();
        match self.old {
            None => self.induct_old(current, entry),
            Some(old) => self.induct_new(current, entry, old),
        }
    }

    fn induct_old(&mut self, current: &'a Loop, entry: Arrival) -> Attempt<()> {
        let (header, function) = (current.header, self.body.function);
        let (before, watched) = (entry.state.memory, self.watched(header)?);
        let mut memory = self.after_earlier_iterations(current, before);
        let cloudy = memory;
        let mut kept = watched.clone();
        kept.retain(|&(load, _)| {
            cloudy != before && !self.world.refuted.contains(&Guess::Untouched(header, load))
        });
        for &(_, place) in &kept {
            let keeping = Change::Write(place, Contents::Kept(before));
            memory = self.world.memories.changed(memory, place.object, &keeping);
        }
        for region in Region::ALL
            .into_iter()
            .filter(|&it| cloudy[it] == before[it])
        {
            memory[region] = before[region];
        }
        let phis = function.phis(header).zip(&entry.values);
        let values = phis.map(|(phi, first)| self.any_iteration_of(phi, first));
        let inside = Arrival {
            values: values.collect::<Attempt<_>>()?,
            state: State {
                clock: self.world.tick(),
                memory,
                ..entry.state
            },
        };

        let back = self.iterate(current, inside.clone())?;
        if let Some(back) = &back {
            self.require_rest_untouched(&Region::ALL, [before, cloudy, back.state.memory])?;
            for (load, place) in kept {
                let [old, new] = [before, back.state.memory]
                    .map(|it| self.world.memories.reader(None).read(it, place));
                let is_same = |(a, b): (&Byte, &Byte)| {
                    self.t
                        .and(a.is_refined_by(self.t, *b), b.is_refined_by(self.t, *a))
                };
                let claim = self.t.all(old.iter().zip(&new).map(is_same));
                if !self.can_show_where(back.state.reach, claim) {
                    self.world.refuted.insert(Guess::Untouched(header, load));
                }
            }
        }
        let induction = Induction {
            entry,
            inside,
            back,
            watched,
        };
        self.record.loops.insert(header, induction);
        Ok(())
    }

    fn induct_new(&mut self, current: &'a Loop, entry: Arrival, old: &Record) -> Attempt<()> {
        let (t, function) = (self.t, self.body.function);
        let Some((old_header, theirs)) = self.old_loop(current.header, old) else {
            return self.require(Term::FALSE, Duty::Loop);
        };
        let before = &self.world.prover.versions[0];
        let had_to_end = |it| loop_hints::must_progress(before.body, it);
        let promises_end = |latch| loop_hints::must_progress_at(self.body, latch, true);
        if function.predecessors(current.header).any(promises_end)
            && !before.loops.around(old_header).is_some_and(had_to_end)
        {
            return unsupported("a new promise that a loop ends");
        }
        self.keep_in_step(theirs.entry.state)?;
        let mut inside = entry.clone();
        let mut guesses = Vec::new();
        for (index, phi) in function.phis(current.header).enumerate() {
            if Phi::of(function, phi).and_then(Phi::only_value).is_none() {
                let found = self.counterpart(phi, &entry.values[index], old_header, theirs)?;
                guesses.extend(found.map(|it| (index, phi, it)));
                inside.values[index] = match found {
                    Some(it) => self.value_on(&theirs.inside, it, old_header, theirs)?,
                    None => self.any_iteration_of(phi, &entry.values[index])?,
                };
            }
        }
        let cloudy = self.after_earlier_iterations(current, entry.state.memory);
        inside.state.clock = theirs.inside.state.clock;
        inside.state.memory = theirs.inside.state.memory;
        inside.state.memory[Region::Own] = cloudy[Region::Own];

        let Some(back) = self.iterate(current, inside)? else {
            return Ok(());
        };
        self.require_rest_untouched(
            &[Region::Own],
            [entry.state.memory, cloudy, back.state.memory],
        )?;
        (self.here, self.current) = (back.state, function.insts(current.header).next());
        let Some(their_back) = &theirs.back else {
            return self.require(Term::FALSE, Duty::Loop);
        };
        self.keep_in_step(their_back.state)?;
        for (index, phi, counterpart) in guesses {
            let expected = self.value_on(their_back, counterpart, old_header, theirs)?;
            if !self.can_show(refines(t, &expected, &back.values[index])) {
                self.world.refuted.insert(Guess::Holds(phi, counterpart));
                return Err(Obstacle::WrongGuess);
            }
        }
        Ok(())
    }

    /// The partner of a header, or else the old loop that has the same place among the loops.
    fn old_loop<'r>(&self, header: Block, old: &'r Record) -> Option<(Block, &'r Induction)> {
        let by_place = || {
            let place = self
                .version
                .loops
                .all()
                .iter()
                .position(|it| it.header == header)?;
            Some(self.world.prover.versions[0].loops.all().get(place)?.header)
        };
        let partner = self
            .world
            .prover
            .pairing
            .old_value(header.into())
            .and_then(Value::as_block);
        let old_header = partner
            .filter(|it| old.loops.contains_key(it))
            .or_else(by_place)?;
        Some((old_header, old.loops.get(&old_header)?))
    }

    /// The old version must be at this state too, after the same events and with the same memory.
    fn keep_in_step(&mut self, theirs: State) -> Attempt<()> {
        self.require(theirs.reach, Duty::Loop)?;
        self.require(self.t.equal(theirs.clock, self.here.clock), Duty::Loop)?;
        for region in Region::SHARED {
            self.require_same_memory(theirs.memory, region, &|_| Term::TRUE)?;
        }
        Ok(())
    }

    /// An old phi or watched load that agrees with a new phi on entry, and may go on to.
    fn counterpart(
        &mut self,
        phi: Inst,
        first: &Lanes,
        old_header: Block,
        theirs: &Induction,
    ) -> Attempt<Option<Inst>> {
        let (old, partner) = (
            self.world.prover.question.old.function,
            self.world.prover.pairing.old_inst(phi),
        );
        let loads = theirs.watched.iter().map(|it| it.0);
        let mut candidates = Vec::from_iter(loads.chain(old.phis(old_header)));
        candidates.sort_by_key(|&it| Some(it) != partner);
        for candidate in candidates {
            if old.type_of(candidate) == self.body.type_of(phi)
                && !self.world.refuted.contains(&Guess::Holds(phi, candidate))
            {
                let expected = self.value_on(&theirs.entry, candidate, old_header, theirs)?;
                if self.can_show(refines(self.t, &expected, first)) {
                    return Ok(Some(candidate));
                }
            }
        }
        Ok(None)
    }

    /// What an old phi gets on an edge, or what a watched load would read there.
    fn value_on(
        &mut self,
        edge: &Arrival,
        inst: Inst,
        old_header: Block,
        theirs: &Induction,
    ) -> Attempt<Lanes> {
        let old = self.world.prover.question.old;
        if let Some(index) = old.phis(old_header).position(|it| it == inst) {
            return Ok(edge.values[index].clone());
        }
        let watched = theirs.watched.iter().find(|it| it.0 == inst);
        let place = watched.expect("a counterpart is a phi or is watched").1;
        self.read(
            edge.state.memory,
            Place { tag: None, ..place },
            old.type_of(inst),
        )
    }

    fn watched(&mut self, header: Block) -> Attempt<Vec<(Inst, Place)>> {
        let (t, function, dominators) = (self.t, self.body.function, &self.version.dominators);
        let is_ready = |value: Value| {
            let home = value.as_inst().map(|inst| function.block_of(inst));
            home.is_none_or(|home| home != header && dominators.dominates(home, header))
        };
        let mut watched = Vec::<(Inst, Place)>::new();
        for &inst in &self.world.prover.pairing.changed {
            let Some(load) = Load::of(function, inst).filter(|_| watched.len() < MOST_WATCHED)
            else {
                continue;
            };
            let address = Address::of(function, load.address);
            let (base, offset) = match address.constant_offset() {
                Some(offset) if !is_ready(load.address) => (address.base, offset),
                _ => (load.address, 0),
            };
            let Some(size) =
                fixed_size(self.pool(), load.ty).filter(|&size| size > 0 && is_ready(base))
            else {
                continue;
            };
            let (pointer, objects) = (self.operand(base)?[0], &self.world.memories.objects);
            let place = Place {
                object: pointer.object().expect("a load takes a pointer"),
                offset: t.add(pointer.bits, objects.offset(offset as u64)),
                length: objects.offset(size),
                tag: function.attachment(inst, tbaa::KIND),
            };
            if watched.iter().all(|it| it.1 != place) {
                watched.push((inst, place));
            }
        }
        Ok(watched)
    }

    /// An unknown for a phi of a header. A pointer that only moves stays in its object.
    fn any_iteration_of(&mut self, phi: Inst, first: &Lanes) -> Attempt<Lanes> {
        let (t, function) = (self.t, self.body.function);
        if Phi::of(function, phi).and_then(Phi::only_value).is_some() {
            return Ok(first.clone());
        }
        let (ty, pool) = (function.type_of(phi), self.pool());
        let is_vague = match self.version.comes_from_undef(phi.into()) {
            true => t.unknown(1),
            false => t.any(first.iter().map(|it| it.vague)),
        };
        if !pool.is_pointer(pool.scalar_type(ty)) {
            let value = self.unknown(ty, Provenance::Any)?;
            return Ok(self.vague_if(is_vague, value));
        }
        let bases = self.version.bases(phi.into());
        let may_be_named = |&base: &Value| match base {
            Value::Inst(inst) => function.is_fixed_slot(inst),
            Value::Arg(_) => self
                .body
                .module
                .has_param_attr(function.global(), "noalias"),
            _ => !pool.is_zero(base) && !pool.is_undef_or_poison(base),
        };
        let provenance = if bases.iter().any(may_be_named) {
            Provenance::Any
        } else {
            Provenance::Foreign
        };
        let mut value = self.unknown(ty, provenance)?;
        let is_slot = |base: &Value| base.as_inst().is_some_and(|it| function.is_fixed_slot(it));
        for (lane, first) in value.iter_mut().zip(first) {
            lane.sort = match lane.sort {
                Sort::Pointer(_) if bases.len() == 1 && !self.is_undef(bases[0]) => first.sort,
                Sort::Pointer(Object { id, .. }) if bases.iter().any(is_slot) => {
                    Sort::Pointer(Object {
                        region: t.unknown(Region::BITS),
                        id,
                    })
                }
                sort => sort,
            };
        }
        Ok(self.vague_if(is_vague, value))
    }

    /// The memory with a cloud over each region that the loop may write.
    fn after_earlier_iterations(&mut self, current: &Loop, mut memory: Memory) -> Memory {
        let (t, body) = (self.t, self.body);
        let (mut written, mut frees) = (Vec::new(), false);
        for inst in current
            .insts(body.function)
            .filter(|&it| self.may_write(it))
        {
            let known = effects::known_call(body, inst);
            let pointer = match known {
                Some(KnownCall::Copy | KnownCall::Fill) => Some(Transfer::of(&body, inst).to),
                Some(KnownCall::LifetimeStart | KnownCall::LifetimeEnd) => {
                    body.arguments(inst).last().copied()
                }
                _ => Store::of(&body, inst).map(|store| store.address),
            };
            frees |= pointer.is_none() || effects::is_lifetime_marker(body, inst);
            written.extend(pointer.is_none().then_some(Region::Visible));
            for base in pointer.iter().flat_map(|&it| self.version.bases(it)) {
                let slot = self
                    .values
                    .get(&base)
                    .filter(|_| base.as_inst().is_some_and(|it| body.is_fixed_slot(it)));
                let is_home = |&region: &Region| {
                    slot.and_then(|it| it[0].object())
                        .is_some_and(|it| it.is_in(t, region) == Term::TRUE)
                };
                written.push(
                    Region::ALL
                        .into_iter()
                        .find(is_home)
                        .unwrap_or(Region::Visible),
                );
            }
        }
        for region in Region::ALL.into_iter().filter(|it| written.contains(it)) {
            let cloud = Change::Cloud(Cloud::new(t), Cause::Loop { frees });
            memory[region] = self.world.memories.on_top(memory[region], cloud);
        }
        memory
    }

    /// A region that got no cloud must come back to the header as the very same layer.
    fn require_rest_untouched(
        &self,
        regions: &[Region],
        [before, cloudy, back]: [Memory; 3],
    ) -> Attempt<()> {
        match regions
            .iter()
            .all(|&it| cloudy[it] != before[it] || back[it] == before[it])
        {
            true => Ok(()),
            false => unsupported(
                "a loop that writes through a pointer to one of several kinds of memory",
            ),
        }
    }
}
