//! Loads and stores of every type, and copies of known length.

use super::*;

/// Longer copies and fills are left to the C library.
const LONGEST_INLINE: u64 = 128;

/// Powers of two that make up a length of at most 8, each with its offset.
fn pieces(length: u64) -> impl Iterator<Item = (u64, Size)> {
    let sizes = [8, 4, 2, 1]
        .into_iter()
        .filter(move |size| length & size != 0);
    sizes.map(move |size| (length & !(2 * size - 1), size as Size))
}

/// Accesses of one size that cover a length. The last may overlap the one before it.
fn covering(length: u64) -> impl Iterator<Item = (u64, Size)> {
    let size = 1 << length.clamp(1, 16).ilog2();
    (0..length)
        .step_by(size)
        .map(move |offset| (offset.min(length - size as u64), size as Size))
}

impl Selector<'_> {
    pub(super) fn load_inst(&mut self, inst: Inst) -> Term {
        let address = self.address_of(self.operand(inst, 0));
        let start = self.here().insts.len();
        let loaded = self.load(self.function.type_of(inst), &address);
        if self.function.flags(inst).contains(Flags::VOLATILE) {
            self.keep_from(start);
        } else if self.function.has_one_use(inst) {
            self.fresh_loads.insert(inst, address);
        }
        loaded
    }

    /// Where the term can be read from, if it is a load that may as well happen now.
    pub(super) fn foldable_load(&self, term: Term) -> Option<Address> {
        self.fresh_loads.get(&term.inst()?).cloned()
    }

    pub(super) fn load(&mut self, ty: Type, address: &Address) -> Term {
        let length = self.pool.store_size(ty);
        let mut parts = Parts::new();
        match self.shape(ty) {
            _ if self.sizes(ty).is_empty() => {}
            Shape::Aggregate => {
                for (field, offset) in self.fields(ty) {
                    let loaded = self.load(field, &address.plus(offset));
                    parts.extend(self.parts(loaded));
                }
            }
            Shape::Loose => {
                let bits = self.load(self.integer_like(ty), address);
                return self.bit_cast(bits, ty);
            }
            _ => {
                let mut offset = 0;
                for size in self.sizes(ty) {
                    let (at, step) = (address.plus(offset), (length - offset).min(size.into()));
                    parts.push(if size < XMM {
                        self.load_word(&at, step)
                    } else {
                        self.load_vector(&at, step)
                    });
                    offset += step;
                }
            }
        }
        self.made(ty, parts)
    }

    fn load_word(&mut self, address: &Address, length: u64) -> VReg {
        let mut word = None;
        for (offset, size) in pieces(length) {
            let mnemonic = if size < 4 { Movzx } else { Mov };
            let piece = self.compute(mnemonic, size.max(4), [Memory(address.plus(offset), size)]);
            word = Some(word.map_or(piece, |low| {
                let high = self.update(Shl, 8, piece, [Immediate(8 * offset as i64)]);
                self.update(Or, 8, high, [Read(low, 8)])
            }));
        }
        let word = word.expect("a word has at least one byte");
        self.note_bits(word, 8 * length as u32, 8)
    }

    fn load_vector(&mut self, address: &Address, length: u64) -> VReg {
        let whole = Memory(address.clone(), length as Size);
        match length {
            4 => self.compute(Movss, XMM, [whole]),
            8 => self.compute(Movsd, XMM, [whole]),
            16 | 32 => self.compute(Movups, length as Size, [whole]),
            ..8 => {
                let word = self.load_word(address, length);
                self.compute(Movq, XMM, [Read(word, 8)])
            }
            _ => {
                let half = 1 << length.ilog2();
                let low = self.load_vector(address, half);
                let high = self.load_vector(&address.plus(half), length - half);
                match half {
                    8 => self.combine(Movlhps, XMM, low, [Read(high, XMM)]),
                    _ => self.join_halves(low, high),
                }
            }
        }
    }

    pub(super) fn store_inst(&mut self, inst: Inst) {
        let value = self.operand(inst, 0);
        let address = self.address_of(self.operand(inst, 1));
        if self.function.flags(inst).contains(Flags::VOLATILE)
            || self.modify(value, &address).is_none()
        {
            self.store(value, &address);
        }
    }

    /// A load, an operation and a store to the same place: `add [a], b`.
    fn modify(&mut self, value: Term, address: &Address) -> Option<()> {
        let size = self.exact_size(value.ty)?;
        let inst = value.inst().filter(|&it| self.is_for_one_user_here(it))?;
        let Op::Binary(op) = self.function.op(inst) else {
            return None;
        };
        let mnemonic = integer::two_address_mnemonic(op)?;
        let (left, right) = (self.operand(inst, 0), self.operand(inst, 1));
        let is_old = |term| self.foldable_load(term).as_ref() == Some(address);
        let other = match (is_old(left), is_old(right) && op.is_commutative()) {
            (true, _) => right,
            (_, true) => left,
            _ => return None,
        };
        let other = self.register_or_immediate(other, size);
        self.perform(mnemonic, [Memory(address.clone(), size), other]);
        Some(())
    }

    pub(super) fn store(&mut self, value: Term, address: &Address) {
        let length = self.pool.store_size(value.ty);
        if let Some(size) = self.exact_size(value.ty) {
            let value = self.register_or_immediate(value, size);
            return self.perform(Mov, [Memory(address.clone(), size), value]);
        }
        let parts = match self.shape(value.ty) {
            _ if self.sizes(value.ty).is_empty() => return,
            Shape::Aggregate => {
                for ((_, offset), index) in self.fields(value.ty).into_iter().zip(0..) {
                    let field = self.extract_value(value, &[index]);
                    self.store(field, &address.plus(offset));
                }
                return;
            }
            Shape::Loose => {
                let bits = self.bit_cast(value, self.integer_like(value.ty));
                return self.store(bits, address);
            }
            Shape::Float(size)
                if let Some(words) = value.constant().and_then(|it| self.words_of(it)) =>
            {
                return self.store(
                    self.int(self.pool.int_type(8 * u32::from(size)), words[0].into()),
                    address,
                );
            }
            Shape::Integer(bits) | Shape::Wide(bits) if bits % 8 != 0 => {
                self.extended_words(value, false)
            }
            _ => self.parts(value),
        };
        let mut offset = 0;
        for (part, size) in parts.into_iter().zip(self.sizes(value.ty)) {
            let (at, step) = (address.plus(offset), (length - offset).min(size.into()));
            match size < XMM {
                true => self.store_word(part, &at, step),
                false => self.store_vector(part, &at, step),
            }
            offset += step;
        }
    }

    fn store_word(&mut self, word: VReg, address: &Address, length: u64) {
        for (offset, size) in pieces(length) {
            let piece = self.shift_by(Shr, word, 8 * offset as u32, 8);
            self.perform(Mov, [Memory(address.plus(offset), size), Read(piece, size)]);
        }
    }

    fn store_vector(&mut self, vector: VReg, address: &Address, length: u64) {
        let whole = Memory(address.clone(), length as Size);
        match length {
            4 => self.perform(Movss, [whole, Read(vector, XMM)]),
            8 => self.perform(Movsd, [whole, Read(vector, XMM)]),
            16 | 32 => self.perform(Movups, [whole, Read(vector, length as Size)]),
            ..8 => {
                let word = self.compute(Movq, 8, [Read(vector, XMM)]);
                self.store_word(word, address, length);
            }
            _ => {
                let half = 1 << length.ilog2();
                self.store_vector(vector, address, half);
                let high = match half {
                    8 => self.bytes_from(vector, 8),
                    _ => self.upper_half(vector),
                };
                self.store_vector(high, &address.plus(half), length - half);
            }
        }
    }

    /// `memcpy` or `memmove`.
    pub(super) fn copy_memory(
        &mut self,
        name: &'static str,
        to: Address,
        from: Address,
        length: Term,
    ) {
        let Some(length @ ..=LONGEST_INLINE) = self.as_unsigned(length) else {
            let (to, from) = (self.pointer_to(to), self.pointer_to(from));
            let length = self.resize(length, Type::I64, false);
            self.library(name, Type::VOID, &[to, from, length]);
            return;
        };
        let accesses: Vec<(u64, Size)> = covering(length).collect();
        // If the two may overlap, all is read before anything is written.
        for batch in accesses.chunks(if name == "memmove" {
            accesses.len().max(1)
        } else {
            2
        }) {
            let load = |&(offset, size): &(u64, Size)| match size {
                XMM => self.load_vector(&from.plus(offset), 16),
                _ => self.load_word(&from.plus(offset), size.into()),
            };
            let loaded: Vec<VReg> = batch.iter().map(load).collect();
            for (&(offset, size), piece) in batch.iter().zip(loaded) {
                let mnemonic = if size == XMM { Movups } else { Mov };
                self.perform(mnemonic, [Memory(to.plus(offset), size), Read(piece, size)]);
            }
        }
    }

    pub(super) fn fill_memory(&mut self, to: Term, byte: Term, length: Term) {
        let (Some(byte), Some(length @ ..=LONGEST_INLINE)) =
            (self.as_unsigned(byte), self.as_unsigned(length))
        else {
            let (byte, length) = (
                self.resize(byte, Type::I32, false),
                self.resize(length, Type::I64, false),
            );
            self.library("memset", Type::VOID, &[to, byte, length]);
            return;
        };
        let (to, bytes) = (self.address_of(to), [byte as u8; 16]);
        let vector = self.vector_constant(&bytes);
        for (offset, size) in covering(length) {
            let (mnemonic, value) = match size {
                XMM => (Movups, Read(vector, XMM)),
                _ => (
                    Mov,
                    self.number_operand(i64::from_le_bytes([byte as u8; 8]), size),
                ),
            };
            self.perform(mnemonic, [Memory(to.plus(offset), size), value]);
        }
    }

    /// A lane that is masked off goes to a slot of our own, so that no branch is needed.
    pub(super) fn masked_access(
        &mut self,
        value: Term,
        pointers: Term,
        mask: Term,
        is_store: bool,
    ) -> Term {
        let lane_type = self.pool.scalar_type(value.ty);
        let spare = self.temporary(lane_type);
        let mut offset = 0;
        self.each_lane(value.ty, &[value, pointers, mask], |this, lane| {
            let address = this.address_of(lane[1]).plus(offset);
            if !this.pool.is_vector(pointers.ty) {
                offset += this.pool.store_size(lane_type);
            }
            let (real, unused) = (this.pointer_to(address), this.pointer_to(spare.clone()));
            let chosen = this.choose(Question::Holds(lane[2]), real, unused);
            let chosen = this.address_of(chosen);
            this.store(lane[0], if is_store { &chosen } else { &spare });
            this.load(lane_type, &chosen)
        })
    }
}
