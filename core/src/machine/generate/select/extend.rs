//! Filling a register's upper bits with zeros or with the sign, unless they are known to be clear.

use super::*;

/// The low `size` bytes of a register hold a number of at most `bits` bits.
#[derive(Clone, Copy)]
pub struct Known {
    pub bits: u32,
    pub size: Size,
}

impl Selector<'_> {
    pub(super) fn note_bits(&mut self, register: VReg, bits: u32, size: Size) -> VReg {
        self.known[register.vreg()] = Some(Known { bits, size });
        register
    }

    /// How many of the low `size` bytes' bits may be set.
    pub(super) fn bits_in(&self, register: VReg, size: Size) -> u32 {
        let all = 8 * u32::from(size);
        let known = self.known[register.vreg()].filter(|known| known.size >= size);
        known.map_or(all, |known| known.bits.min(all))
    }

    /// The term's value in all of `size` bytes. Of a wider one, the low bytes.
    pub(super) fn extended(&mut self, term: Term, is_signed: bool, size: Size) -> VReg {
        let (bits, all) = (self.bits(term.ty), 8 * u32::from(size));
        if bits >= all {
            return self.register(term);
        }
        if let Some(number) = self.as_number(term) {
            let kept = if is_signed { all } else { bits };
            return self.number(number as u64 & low_mask(kept) as u64);
        }
        if is_signed
            && let (Some(address), Some(from)) =
                (self.foldable_load(term), self.exact_size(term.ty))
        {
            return self.compute(
                if from == 4 { Movsxd } else { Movsx },
                size,
                [Memory(address, from)],
            );
        }
        let register = self.register(term);
        self.extend_register(register, bits, is_signed, size)
    }

    pub(super) fn extend_register(
        &mut self,
        register: VReg,
        bits: u32,
        is_signed: bool,
        size: Size,
    ) -> VReg {
        let (unused, from) = (
            (8 * u32::from(size)).saturating_sub(bits),
            (bits / 8) as Size,
        );
        if unused == 0 || self.bits_in(register, size) + u32::from(is_signed) <= bits {
            return register;
        }
        let result = match (is_signed, bits) {
            (true, 8 | 16) => return self.compute(Movsx, size, [ReadAnywhere(register, from)]),
            (true, 32) => return self.compute(Movsxd, size, [ReadAnywhere(register, 4)]),
            (true, 1) => {
                let bit = self.extend_register(register, 1, false, size);
                return self.update(Neg, size, bit, []);
            }
            (true, _) => {
                let raised = self.shift_by(Shl, register, unused, size);
                return self.shift_by(Sar, raised, unused, size);
            }
            (false, 8 | 16) => self.compute(Movzx, 4, [ReadAnywhere(register, from)]),
            (false, 32) => self.compute(Mov, 4, [ReadAnywhere(register, 4)]),
            (false, ..8) if self.bits_in(register, 1) <= bits => {
                self.compute(Movzx, 4, [Read(register, 1)])
            }
            (false, ..32) => self.update(And, 4, register, [Immediate(low_mask(bits) as i64)]),
            (false, _) => {
                let raised = self.shift_by(Shl, register, unused, size);
                self.shift_by(Shr, raised, unused, size)
            }
        };
        self.note_bits(result, bits, 8)
    }
}
