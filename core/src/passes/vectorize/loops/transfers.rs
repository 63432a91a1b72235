//! The vector loop's loads and stores, in each of their [patterns](Pattern).

use super::memory::{self, Group, Pattern};
use super::plan::Induction;
use super::report::Treatment;
use super::round::Round;
use crate::analysis::evolution::Affine;
use crate::ir::*;
use crate::passes::vectorize::lanes::Shuffle;
use crate::trace::Step;

pub fn treatment(group: &Group) -> Treatment {
    match group.pattern {
        Pattern::Consecutive if group.is_masked => Treatment::Masked,
        Pattern::Consecutive => Treatment::Consecutive,
        Pattern::Interleaved(_) => Treatment::Interleaved,
        Pattern::Uniform => Treatment::Uniform,
        Pattern::LaneByLane => Treatment::LaneByLane,
    }
}

pub fn emit(round: &mut Round, step: &mut Step, group: &Group) {
    let first = group.members[0].inst;
    let mut transfer = Transfer {
        round,
        step,
        group,
        first,
    };
    match (group.pattern, group.is_store()) {
        (Pattern::Consecutive, false) => transfer.load_consecutive(),
        (Pattern::Consecutive, true) => transfer.store_consecutive(),
        (Pattern::Interleaved(elements), false) => transfer.load_interleaved(elements),
        (Pattern::Interleaved(elements), true) => transfer.store_interleaved(elements),
        (Pattern::Uniform, _) => transfer.load_uniform(),
        (Pattern::LaneByLane, false) => transfer.gather(),
        (Pattern::LaneByLane, true) => transfer.scatter(),
    }
}

struct Transfer<'a, 'b> {
    round: &'a mut Round<'b>,
    step: &'a mut Step,
    group: &'a Group,
    first: Inst,
}

impl Transfer<'_, '_> {
    fn load_consecutive(&mut self) {
        let ty = self.round.vector_type(self.step, self.group.ty);
        let address = self.lowest_address();
        let loaded = match self.mask() {
            Some(mask) => {
                let arguments = [
                    address,
                    self.align(),
                    mask,
                    self.step.pool().poison(ty).into(),
                ];
                self.masked("masked.load", ty, ty, address, &arguments)
            }
            None => self.load(ty, address),
        };
        let vector = self.in_other_order(loaded);
        self.round.define(self.first, vector);
    }

    fn store_consecutive(&mut self) {
        let mut value = self.stored(self.first);
        for member in &self.group.members[1..] {
            let later = self.stored(member.inst);
            value = match self.round.mask(self.step, member.block) {
                Some(mask) => self
                    .round
                    .select(self.step, member.inst, [mask, later, value]),
                None => later,
            };
        }
        let (value, address) = (self.in_other_order(value), self.lowest_address());
        match self.mask() {
            Some(mask) => {
                let ty = self.step.type_of(value);
                self.masked(
                    "masked.store",
                    ty,
                    Type::VOID,
                    address,
                    &[value, address, self.align(), mask],
                );
            }
            None => self.store(value, address),
        }
    }

    /// Two loads cover the stretch. The second ends at the last element that the scalar loop reads.
    fn load_interleaved(&mut self, elements: usize) {
        let (group, width) = (self.group, self.round.width);
        let slots = group.members.iter().map(|member| group.slot(member));
        let (half, unread) = (
            elements * width / 2,
            elements - 1 - slots.max().unwrap_or(0),
        );
        let ty = self.step.pool().vector_type(group.ty, half as u32);
        let halves = [0, half - unread].map(|skipped| {
            let address = self.address(0, skipped as i128 * group.members[0].size);
            self.load(ty, address)
        });
        for member in &group.members {
            let places =
                (0..width).map(|lane| self.round.lane(lane) * elements + group.slot(member));
            let mask = places.map(|place| if place < half { place } else { place + unread });
            let vector = self.shuffle(Shuffle::new(halves.to_vec(), mask));
            self.round.define(member.inst, vector);
        }
    }

    fn store_interleaved(&mut self, elements: usize) {
        let (group, width) = (self.group, self.round.width);
        let mut members: Vec<_> = group.members.iter().collect();
        members.sort_by_key(|member| group.slot(member));
        let mut parts: Vec<Value> = members
            .iter()
            .map(|member| self.stored(member.inst))
            .collect();
        let mut lanes = width;
        while parts.len() > 2 {
            lanes *= 2;
            let join = |pair: &[Value]| {
                let mask = (0..lanes as u32)
                    .map(|lane| (lane as usize * 2 < lanes * pair.len()).then_some(lane));
                self.shuffle(Shuffle {
                    sources: pair.to_vec(),
                    mask: mask.collect(),
                })
            };
            parts = parts.chunks(2).map(join).collect();
        }
        let sources = (0..elements * width)
            .map(|place| place % elements * width + self.round.lane(place / elements));
        let value = self.shuffle(Shuffle::new(parts, sources));
        let address = self.address(0, 0);
        self.store(value, address);
    }

    fn load_uniform(&mut self) {
        let address = self.address(0, 0);
        let scalar = self.load(self.group.ty, address);
        let vector = self
            .round
            .emitter(self.step, self.first)
            .splat(scalar, self.round.width);
        self.round.define(self.first, vector);
    }

    fn gather(&mut self) {
        let width = self.round.width;
        let load = |lane| {
            let address = self.address_in_lane(lane);
            self.load(self.group.ty, address)
        };
        let lanes: Vec<Value> = (0..width).map(load).collect();
        let vector = self.round.emitter(self.step, self.first).pack(&lanes);
        self.round.define(self.first, vector);
    }

    /// In the order of the iterations, since two may store to the same place.
    fn scatter(&mut self) {
        let vector = self.stored(self.first);
        for iteration in 0..self.round.width {
            let lane = self.round.lane(iteration);
            let address = self.address_in_lane(lane);
            let value = self
                .round
                .emitter(self.step, self.first)
                .unpack(vector, lane);
            self.store(value.into(), address);
        }
    }

    fn address_in_lane(&mut self, lane: usize) -> Value {
        match self.group.stream {
            Some(_) => self.address(self.round.lane(lane), 0),
            None => self.recompute(self.step.address(self.first), lane),
        }
    }

    /// A part of an address that has no formula, for one lane.
    fn recompute(&mut self, value: Value, lane: usize) -> Value {
        match value.as_inst() {
            _ if self.round.current.is_invariant(self.step, value) => value,
            Some(inst) if memory::is_address_step(self.step, inst) => {
                let InstData {
                    op, ty, operands, ..
                } = self.step.inst(inst).clone();
                let operands: Operands = operands
                    .iter()
                    .map(|&it| self.recompute(it, lane))
                    .collect();
                self.round
                    .emitter(self.step, inst)
                    .emit("", op, Flags::empty(), ty, &operands)
                    .into()
            }
            _ => {
                let vector = self.round.vector(self.step, value, self.first);
                self.round
                    .emitter(self.step, self.first)
                    .unpack(vector, lane)
                    .into()
            }
        }
    }

    fn goes_down(&self) -> bool {
        self.group.stride().is_some_and(|stride| stride < 0)
    }

    fn lowest_address(&mut self) -> Value {
        self.address(
            if self.goes_down() {
                self.round.width - 1
            } else {
                0
            },
            0,
        )
    }

    /// From the order of the lanes to that of memory, or back.
    fn in_other_order(&mut self, vector: Value) -> Value {
        let width = self.round.width;
        let place = |lane| {
            if self.goes_down() {
                width - 1 - self.round.lane(lane)
            } else {
                self.round.lane(lane)
            }
        };
        self.shuffle(Shuffle::new(vec![vector], (0..width).map(place)))
    }

    /// `bytes` past where the group's lowest member is in an iteration of this copy. Accesses that
    /// differ only by a number share one moving pointer, and that number goes into the instruction.
    fn address(&mut self, iteration: usize, bytes: i128) -> Value {
        let stream = self
            .group
            .stream
            .as_ref()
            .expect("the address has a formula");
        let Affine { start, step } = &stream.formula;
        let shared = Induction {
            formula: Affine {
                start: start.varying_part(),
                step: step.clone(),
            },
            base: stream.base,
        };
        let known = self
            .round
            .pointers
            .iter()
            .find(|(known, _)| *known == shared)
            .map(|it| it.1);
        let pointer = known.unwrap_or_else(|| self.moving_pointer(shared));
        let iterations = (self.round.copy * self.round.width + iteration) as i128;
        match step
            .scaled(iterations)
            .offset(start.constant_part() + bytes)
        {
            offset if offset.is_zero() => pointer,
            offset => {
                let offset = self.round.before.integer(self.step, &offset, Type::I64);
                self.build().gep(Type::I8, pointer, &[offset]).into()
            }
        }
    }

    /// Where a stream is at the start of the round.
    fn moving_pointer(&mut self, stream: Induction) -> Value {
        let Affine { start, step } = &stream.formula;
        let origin = self
            .round
            .before
            .value(self.step, start, Type::I64, stream.base);
        // An x86 address can scale its index by these.
        let scale = [8, 4, 2, 1]
            .into_iter()
            .find_map(|scale| Some((scale, step.divided_exactly(scale)?)));
        let (scale, factor) = scale.expect("1 divides it");
        let index = self.round.rounds.index;
        let pointer = match factor.as_constant() {
            Some(0) => origin,
            number => {
                let factor = self.round.before.integer(self.step, &factor, Type::I64);
                let zero = self.step.pool().int(Type::I64, 0);
                let index = match number {
                    Some(1) => index,
                    Some(-1) => self.build().binary(BinaryOp::Sub, zero, index),
                    _ => self.build().binary(BinaryOp::Mul, index, factor),
                };
                let stepped = self.step.pool().int_type(8 * scale as u32);
                self.build().gep(stepped, origin, &[index.into()]).into()
            }
        };
        self.round.pointers.push((stream, pointer));
        pointer
    }

    /// In the order of memory.
    fn mask(&mut self) -> Option<Value> {
        let members = self.group.is_masked.then_some(&self.group.members)?;
        let masks: Option<Vec<Value>> = members
            .iter()
            .map(|it| self.round.mask(self.step, it.block))
            .collect();
        let any = self.round.any(self.step, self.first, masks?)?;
        Some(self.in_other_order(any))
    }

    fn stored(&mut self, store: Inst) -> Value {
        self.round
            .vector(self.step, self.step.stored_value(store), store)
    }

    fn align(&self) -> Value {
        self.step
            .pool()
            .int(Type::I32, self.group.align.bytes().into())
            .into()
    }

    fn masked(
        &mut self,
        stem: &str,
        vector: Type,
        result: Type,
        address: Value,
        arguments: &[Value],
    ) -> Value {
        let types = [vector, self.step.type_of(address)];
        self.build()
            .named("masked")
            .intrinsic(stem, &types, result, arguments)
            .into()
    }

    fn load(&mut self, ty: Type, address: Value) -> Value {
        let align = self.group.align;
        self.build().named("loaded").load(ty, address, align).into()
    }

    fn store(&mut self, value: Value, address: Value) {
        let align = self.group.align;
        self.build().store(value, address, align);
    }

    fn shuffle(&mut self, shuffle: Shuffle) -> Value {
        self.round.emitter(self.step, self.first).shuffle(&shuffle)
    }

    fn build(&mut self) -> Builder<'_, impl Door + use<>> {
        self.step
            .build(At::End(self.round.rounds.body))
            .like(self.first)
    }
}
