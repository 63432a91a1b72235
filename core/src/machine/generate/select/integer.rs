//! Arithmetic on integers of up to 64 bits.
//!
//! A narrow integer is computed in a 32-bit register, whose upper bits then hold anything.
//! Adding and multiplying do not mind. What does mind extends it first.

use super::*;

/// What an integer of this width is computed in.
pub fn working_size(bits: u32) -> Size {
    if bits <= 32 { 4 } else { 8 }
}

pub fn two_address_mnemonic(op: BinaryOp) -> Option<Mnemonic> {
    Some(match op {
        BinaryOp::Add => Add,
        BinaryOp::Sub => Sub,
        BinaryOp::And => And,
        BinaryOp::Or => Or,
        BinaryOp::Xor => Xor,
        _ => return None,
    })
}

impl Selector<'_> {
    /// If the type is an integer that fills a register or a named part of one.
    pub(super) fn exact_size(&self, ty: Type) -> Option<Size> {
        match self.shape(ty) {
            Shape::Integer(bits @ (8 | 16 | 32 | 64)) => Some((bits / 8) as Size),
            _ => None,
        }
    }

    pub(super) fn register_or_immediate(&mut self, term: Term, size: Size) -> Operand {
        match self.as_number(term) {
            Some(number) => self.number_operand(number, size),
            None => Read(self.register(term), size),
        }
    }

    pub(super) fn register_or_memory(&mut self, term: Term, size: Size) -> Operand {
        match self.foldable_load(term) {
            Some(address) if self.pool.store_size(term.ty) >= size.into() => Memory(address, size),
            _ if term.value().is_some_and(|it| self.parts.contains_key(&it)) => {
                ReadAnywhere(self.register(term), size)
            }
            _ => Read(self.register(term), size),
        }
    }

    pub(super) fn any_input(&mut self, term: Term, size: Size) -> Operand {
        match self.as_number(term) {
            Some(number) => self.number_operand(number, size),
            None => self.register_or_memory(term, size),
        }
    }

    pub(super) fn shift_by(
        &mut self,
        mnemonic: Mnemonic,
        value: VReg,
        count: u32,
        size: Size,
    ) -> VReg {
        if count == 0 {
            return value;
        }
        let result = self.update(mnemonic, size, value, [Immediate(count.into())]);
        match mnemonic {
            Shr => self.note_bits(result, self.bits_in(value, size).saturating_sub(count), 8),
            _ => result,
        }
    }

    pub(super) fn shift_by_register(
        &mut self,
        mnemonic: Mnemonic,
        value: VReg,
        count: VReg,
        size: Size,
    ) -> VReg {
        self.update(
            mnemonic,
            size,
            value,
            [Physical(Register::CL), Takes(count, Register::RCX)],
        )
    }

    pub(super) fn multiply_by(&mut self, value: VReg, factor: i64, size: Size) -> VReg {
        let twos = factor.trailing_zeros() % 64;
        let odd = match factor >> twos {
            1 if twos == 1 => return self.sum_of(value, value, 1, size),
            1 => value,
            odd @ (3 | 5 | 9) => self.sum_of(value, value, odd as u8 - 1, size),
            _ => {
                return match self.number_operand(factor, size) {
                    Read(factor, _) => self.update(Imul, size, factor, [Read(value, size)]),
                    factor => self.compute(Imul, size, [ReadAnywhere(value, size), factor]),
                };
            }
        };
        self.shift_by(Shl, odd, twos, size)
    }

    /// `base + index * scale`, in a third register.
    fn sum_of(&mut self, base: VReg, index: VReg, scale: u8, size: Size) -> VReg {
        let index = Some((index, scale));
        self.compute(
            Lea,
            size,
            [Memory(
                Address {
                    index,
                    ..Address::in_register(base)
                },
                size,
            )],
        )
    }

    /// A guess at whether this is the term's last use, so that overwriting it costs no copy.
    fn dies_here(&self, term: Term) -> bool {
        match term.value() {
            Some(Value::Inst(inst)) => self.is_for_one_user_here(inst),
            Some(value @ Value::Arg(_)) => {
                self.function.has_one_use(value) && self.current == Label(0)
            }
            _ => true,
        }
    }

    /// Puts last what can be an immediate or a memory operand, and first what may be overwritten.
    pub(super) fn commuted(&self, left: Term, right: Term) -> (Term, Term) {
        let fitness = |term: Term| match () {
            _ if term.constant().is_some() => 0,
            _ if self.foldable_load(term).is_some() => 1,
            _ if !self.dies_here(term) => 2,
            // A sum that goes round a loop then stays in one register.
            _ if term
                .inst()
                .is_some_and(|it| self.function.op(it) == Op::Phi) =>
            {
                4
            }
            _ => 3,
        };
        if fitness(right) > fitness(left) {
            (right, left)
        } else {
            (left, right)
        }
    }

    pub(super) fn integer_binary(
        &mut self,
        op: BinaryOp,
        bits: u32,
        left: Term,
        right: Term,
    ) -> Term {
        let size = working_size(bits);
        let (left, right) = if op.is_commutative() {
            self.commuted(left, right)
        } else {
            (left, right)
        };
        let result = match (op, self.as_number(right)) {
            (BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, _) => {
                self.shift(op, left, right, size)
            }
            (BinaryOp::Add, _) if let Some(sum) = self.add_by_lea(left, right, size) => sum,
            (BinaryOp::Sub, Some(number)) => {
                return self.binary(BinaryOp::Add, left, self.int(left.ty, -i128::from(number)));
            }
            (BinaryOp::Sub, _) if self.as_number(left) == Some(0) => {
                let value = self.register(right);
                self.update(Neg, size, value, [])
            }
            (BinaryOp::Xor, Some(-1)) if bits > 1 => {
                let value = self.register(left);
                self.update(Not, size, value, [])
            }
            (BinaryOp::Mul, Some(factor)) => {
                let value = self.register(left);
                self.multiply_by(
                    value,
                    if bits <= 32 {
                        (factor as u32).into()
                    } else {
                        factor
                    },
                    size,
                )
            }
            (BinaryOp::And, Some(mask)) if bits < 32 || mask >= 0 => {
                let value = self.register(left);
                self.masked(value, mask as u64 & low_mask(bits) as u64)
            }
            _ => {
                let first = self.register(left);
                let second = match bits {
                    1 if let Some(bit) = self.as_unsigned(right) => Immediate(bit as i64),
                    _ => self.any_input(right, size),
                };
                self.two_address(
                    two_address_mnemonic(op).unwrap_or(Imul),
                    first,
                    second,
                    size,
                )
            }
        };
        self.made(left.ty, [result])
    }

    fn two_address(
        &mut self,
        mnemonic: Mnemonic,
        first: VReg,
        second: Operand,
        size: Size,
    ) -> VReg {
        let is_bit = match second {
            Read(register, _) | ReadAnywhere(register, _) => self.bits_in(register, 1) <= 1,
            Immediate(value) => value == 0 || value == 1,
            _ => false,
        };
        let result = self.update(mnemonic, size, first, [second]);
        let is_only_a_bit = self.known[first.vreg()].is_some_and(|it| it.bits <= 1);
        match matches!(mnemonic, And | Or | Xor) && is_bit && is_only_a_bit {
            true => self.note_bits(result, 1, 1),
            false => result,
        }
    }

    pub(super) fn masked(&mut self, value: VReg, mask: u64) -> VReg {
        let bits = 64 - mask.leading_zeros();
        if matches!(mask, 0xff | 0xffff | 0xffff_ffff) {
            return self.extend_register(value, bits, false, 8);
        }
        let size = working_size(bits);
        let mask = self.number_operand(mask as i64, size);
        let result = self.update(And, size, value, [mask]);
        self.note_bits(result, bits, 8)
    }

    fn add_by_lea(&mut self, left: Term, right: Term, size: Size) -> Option<VReg> {
        if let Some(number) = self.as_number(right) {
            let displacement = i32::try_from(number).ok()?;
            let base = Address::in_register(self.register(left));
            return Some(self.compute(
                Lea,
                size,
                [Memory(
                    Address {
                        displacement,
                        ..base
                    },
                    size,
                )],
            ));
        }
        for (base, shifted) in [(left, right), (right, left)] {
            if let Some((index, count)) = self.sole_use_of(BinaryOp::Shl, shifted)
                && let Some(count @ 1..=3) = self.as_unsigned(count)
            {
                let (base, index) = (self.register(base), self.register(index));
                return Some(self.sum_of(base, index, 1 << count, size));
            }
        }
        (!self.dies_here(left) && self.foldable_load(right).is_none()).then(|| {
            let (base, index) = (self.register(left), self.register(right));
            self.sum_of(base, index, 1, size)
        })
    }

    fn shift(&mut self, op: BinaryOp, value: Term, mut count: Term, size: Size) -> VReg {
        let (mnemonic, value) = match op {
            BinaryOp::Shl => (Shl, self.register(value)),
            BinaryOp::LShr => (Shr, self.extended(value, false, size)),
            _ => (Sar, self.extended(value, true, size)),
        };
        // The processor looks only at these bits of the count.
        let heeded = 8 * u64::from(size) - 1;
        if let Some(count) = self.as_unsigned(count) {
            return self.shift_by(mnemonic, value, (count & heeded) as u32, size);
        }
        if let Some((unmasked, mask)) = self.sole_use_of(BinaryOp::And, count)
            && self.as_unsigned(mask) == Some(heeded)
        {
            count = unmasked;
        }
        let count = if self.bits(count.ty) < 8 {
            self.extended(count, false, 4)
        } else {
            self.register(count)
        };
        self.shift_by_register(mnemonic, value, count, size)
    }

    /// `mul` or `imul` of two words: the low word of the product, and the high one.
    pub(super) fn full_product(
        &mut self,
        mnemonic: Mnemonic,
        left: VReg,
        right: VReg,
        size: Size,
    ) -> (VReg, VReg) {
        let (low, high) = (self.fresh(size), self.fresh(size));
        let hidden = [
            Takes(left, Register::RAX),
            Gives(low, Register::RAX),
            Gives(high, Register::RDX),
        ];
        self.push(
            Action::Plain(mnemonic),
            [Read(right, size)].into_iter().chain(hidden),
        );
        (low, high)
    }

    /// With a constant on the right.
    pub(super) fn binary_with(&mut self, op: BinaryOp, left: Term, right: impl Into<i128>) -> Term {
        self.binary(op, left, self.int(left.ty, right.into()))
    }
}
