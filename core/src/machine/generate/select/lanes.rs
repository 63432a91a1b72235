//! Taking vectors apart and putting them together. With that, any operation can be done lane by lane.
//!
//! Few instructions move data between the two halves of a YMM register. So a vector is seen here as
//! a list of 16-byte halves, which under SSE2 are simply its registers.

use super::*;

/// Interleaves the low lanes of two registers, for lanes of 1, 2, 4 and 8 bytes.
pub const INTERLEAVE_LOW: [Mnemonic; 4] = [Punpcklbw, Punpcklwd, Punpckldq, Punpcklqdq];

impl Selector<'_> {
    pub(super) fn upper_half(&mut self, register: VReg) -> VReg {
        self.compute(Vextractf128, XMM, [Read(register, YMM), Immediate(1)])
    }

    pub(super) fn join_halves(&mut self, low: VReg, high: VReg) -> VReg {
        self.combine(Vinsertf128, YMM, low, [Read(high, XMM), Immediate(1)])
    }

    pub(super) fn halves(&mut self, vector: Term) -> Vec<VReg> {
        let mut halves = Vec::new();
        for (part, size) in self.parts(vector).into_iter().zip(self.sizes(vector.ty)) {
            halves.push(part);
            halves.extend((size == YMM).then(|| self.upper_half(part)));
        }
        halves
    }

    pub(super) fn of_halves(&mut self, ty: Type, halves: &[VReg]) -> Term {
        let groups = halves.chunks(if self.out.uses_vex { 2 } else { 1 });
        let join = |group: &[VReg]| match *group {
            [low, high] => self.join_halves(low, high),
            _ => group[0],
        };
        let parts: Parts = groups.map(join).collect();
        self.made(ty, parts)
    }

    /// A register that begins with the half's bytes from `offset` on.
    pub(super) fn bytes_from(&mut self, half: VReg, offset: usize) -> VReg {
        match offset {
            0 => half,
            _ if offset.is_multiple_of(4) => self.compute(
                Pshufd,
                XMM,
                [Read(half, XMM), Immediate(0b11_10_01_00 >> (offset / 2))],
            ),
            _ => self.combine(Psrldq, XMM, half, [Immediate(offset as i64)]),
        }
    }

    pub(super) fn lanes(&mut self, vector: Term) -> Vec<Term> {
        let count = self.pool.lanes(vector.ty).unwrap_or(0) as usize;
        self.some_lanes(vector, 0..count)
    }

    /// Those that nothing has to take out of a register.
    fn known_lanes(&mut self, vector: Term) -> Option<Vec<Term>> {
        let Some(constant) = vector.constant() else {
            let first = self.register(vector);
            return self.built.get(&(first, vector.ty)).cloned();
        };
        let lane = |index: u32| Some(self.term(self.pool.element(constant, index.into())?));
        (0..self.pool.lanes(vector.ty)?).map(lane).collect()
    }

    fn some_lanes(&mut self, vector: Term, range: std::ops::Range<usize>) -> Vec<Term> {
        if let Some(known) = self.known_lanes(vector) {
            return known[range].to_vec();
        }
        let ty = self.pool.scalar_type(vector.ty);
        let Some(lanes) = self.packed(vector.ty) else {
            let (parts, each) = (self.parts(vector), self.sizes(ty).len());
            return range
                .map(|index| self.made(ty, parts[index * each..][..each].iter().copied()))
                .collect();
        };
        let halves = self.halves(vector);
        let lane = |index| {
            let offset: usize = index * usize::from(lanes.size);
            let register = self.lane_at(halves[offset / 16], offset % 16, lanes);
            self.made(ty, [register])
        };
        range.map(lane).collect()
    }

    fn lane_at(&mut self, half: VReg, offset: usize, lanes: Lanes) -> VReg {
        if lanes.size < 4 {
            let pair = self.compute(Pextrw, 4, [Read(half, XMM), Immediate(offset as i64 / 2)]);
            self.note_bits(pair, 16, 8);
            return self.shift_by(Shr, pair, 8 * (offset as u32 % 2), 4);
        }
        let lowered = self.bytes_from(half, offset);
        match lanes.is_float {
            true => lowered,
            false => self.compute(
                if lanes.size == 4 { Movd } else { Movq },
                lanes.size,
                [Read(lowered, XMM)],
            ),
        }
    }

    pub(super) fn build(&mut self, ty: Type, lanes: &[Term]) -> Term {
        match lanes
            .iter()
            .map(|lane| lane.constant())
            .collect::<Option<Vec<Const>>>()
        {
            Some(constants) => self.term(self.pool.aggregate(ty, &constants)),
            None => self.build_in_registers(ty, lanes),
        }
    }

    pub(super) fn build_in_registers(&mut self, ty: Type, lanes: &[Term]) -> Term {
        let Some(packed) = self.packed(ty) else {
            return self.joined(ty, lanes);
        };
        let halves: Vec<VReg> = (lanes.chunks(16 / usize::from(packed.size)))
            .map(|lanes| {
                self.interleaved(lanes, packed)
                    .unwrap_or_else(|| self.undefined_register(XMM))
            })
            .collect();
        let vector = self.of_halves(ty, &halves);
        // Only a register made here is sure to stand for no other vector.
        if self.sizes(ty).len() == 1
            && (!packed.is_float || lanes.iter().skip(1).any(|&it| !self.is_undefined(it)))
        {
            let first = self.register(vector);
            self.built.insert((first, ty), lanes.to_vec());
        }
        vector
    }

    /// Joins lanes in pairs, pairs in fours, and so on. Gives nothing if all are undefined.
    fn interleaved(&mut self, terms: &[Term], lanes: Lanes) -> Option<VReg> {
        if let [only] = *terms {
            let register = (!self.is_undefined(only)).then(|| self.register(only))?;
            return Some(match lanes.size {
                _ if lanes.is_float => register,
                8 => self.compute(Movq, XMM, [Read(register, 8)]),
                _ => self.compute(Movd, XMM, [Read(register, 4)]),
            });
        }
        let (low, high) = terms.split_at(terms.len().next_power_of_two() / 2);
        let mnemonic = INTERLEAVE_LOW[(low.len() * usize::from(lanes.size)).ilog2() as usize];
        match (self.interleaved(low, lanes), self.interleaved(high, lanes)) {
            (low, Some(high)) => {
                Some(self.combine(mnemonic, XMM, low.unwrap_or(high), [Read(high, XMM)]))
            }
            (low, None) => low,
        }
    }

    /// Scalars among the terms go to every lane. If `ty` is a scalar, there is one lane.
    pub(super) fn each_lane(
        &mut self,
        ty: Type,
        terms: &[Term],
        mut compute: impl FnMut(&mut Self, &[Term]) -> Term,
    ) -> Term {
        let Some(count) = self.pool.lanes(ty) else {
            return compute(self, terms);
        };
        let column = |&term: &Term| match self.pool.is_vector(term.ty) {
            true => self.lanes(term),
            false => vec![term; count as usize],
        };
        let columns: Vec<Vec<Term>> = terms.iter().map(column).collect();
        let row = |index| {
            columns
                .iter()
                .map(|it: &Vec<Term>| it[index])
                .collect::<Vec<Term>>()
        };
        let results: Vec<Term> = (0..count as usize)
            .map(|index| compute(self, &row(index)))
            .collect();
        self.build(ty, &results)
    }

    pub(super) fn extract_element(&mut self, vector: Term, index: Term) -> Term {
        let (ty, count) = (
            self.pool.scalar_type(vector.ty),
            self.pool.lanes(vector.ty).unwrap_or(0),
        );
        match self.as_unsigned(index) {
            Some(index) if index < count.into() => {
                self.some_lanes(vector, index as usize..index as usize + 1)[0]
            }
            Some(_) => self.poison(ty),
            None => {
                let (_, place) = self.lane_in_memory(vector, index);
                self.load(ty, &place)
            }
        }
    }

    pub(super) fn insert_element(&mut self, vector: Term, element: Term, index: Term) -> Term {
        let count = self.pool.lanes(vector.ty).unwrap_or(0);
        let index = match self.as_unsigned(index) {
            Some(index) if index < count.into() => index as usize,
            Some(_) => return vector,
            None => {
                let (slot, place) = self.lane_in_memory(vector, index);
                self.store(element, &place);
                let (ty, mut offsets) = (
                    element.ty,
                    (0..).step_by(self.pool.alloc_size(element.ty) as usize),
                );
                return match self.packed(vector.ty) {
                    Some(_) => self.load(vector.ty, &slot),
                    None => self.each_lane(vector.ty, &[], |this, _| {
                        this.load(ty, &slot.plus(offsets.next().unwrap_or(0)))
                    }),
                };
            }
        };
        let mut lanes = self.lanes(vector);
        lanes[index] = element;
        self.build(vector.ty, &lanes)
    }

    /// Stores the lanes as an array, and gives its address and that of one lane. An index out of
    /// range yields poison, but must not reach other memory.
    fn lane_in_memory(&mut self, vector: Term, index: Term) -> (Address, Address) {
        let stride = self.pool.alloc_size(self.pool.scalar_type(vector.ty));
        let room = u64::from(self.pool.lanes(vector.ty).unwrap_or(0)).next_power_of_two();
        let slot = self.new_slot(room * stride, 8);
        let pieces = if self.packed(vector.ty).is_some() {
            vec![vector]
        } else {
            self.lanes(vector)
        };
        for (piece, number) in pieces.into_iter().zip(0..) {
            self.store(piece, &slot.plus(number * stride));
        }
        let index = self.extended(index, false, 4);
        let index = self.masked(index, room - 1);
        (slot.clone(), self.indexed(slot, index, stride))
    }
}
