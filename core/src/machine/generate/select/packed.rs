//! Operations on whole vector registers, where the target has an instruction for them.

use super::*;

/// For lanes of 1, 2, 4 and 8 bytes. `NO` where x86 has none.
type BySize = [Mnemonic; 4];
pub const NO: Mnemonic = INVALID;

/// These came after SSE2. Every processor with AVX has them.
const AFTER_SSE2: &[Mnemonic] = &[
    Pmulld, Pcmpeqq, Pcmpgtq, Pminsb, Pminsd, Pminuw, Pminud, Pmaxsb, Pmaxsd, Pmaxuw, Pmaxud,
];

impl Selector<'_> {
    pub(super) fn each_register(
        &mut self,
        value: Term,
        mut compute: impl FnMut(&mut Self, VReg, Size) -> VReg,
    ) -> Term {
        let registers = self.parts(value).into_iter().zip(self.sizes(value.ty));
        let parts: Parts = registers
            .map(|(part, size)| compute(self, part, size))
            .collect();
        self.made(value.ty, parts)
    }

    pub(super) fn registerwise(
        &mut self,
        mnemonic: Mnemonic,
        left: Term,
        right: Term,
        mode: Option<i64>,
    ) -> Term {
        let mut inputs = self.vector_inputs(right);
        self.each_register(left, |this, part, size| match mode {
            None => this.combine(mnemonic, size, part, [inputs.remove(0)]),
            Some(mode) => this.combine(mnemonic, size, part, [inputs.remove(0), Immediate(mode)]),
        })
    }

    /// Logic reads whole registers, so a single float cannot be left in memory for it.
    pub(super) fn bitwise(&mut self, mnemonic: Mnemonic, left: Term, right: Term) -> Term {
        if self.pool.is_vector(right.ty) {
            return self.registerwise(mnemonic, left, right, None);
        }
        let right = self.register(right);
        self.each_register(left, |this, part, size| {
            this.combine(mnemonic, size, part, [Read(right, size)])
        })
    }

    pub(super) fn available(&self, mnemonics: BySize, ty: Type) -> Option<Mnemonic> {
        let mnemonic = mnemonics[self.packed(ty)?.size.ilog2() as usize];
        (mnemonic != NO && (self.out.uses_vex || !AFTER_SSE2.contains(&mnemonic)))
            .then_some(mnemonic)
    }

    /// AVX without AVX2 computes on integers only 16 bytes at a time.
    pub(super) fn must_halve(&self, ty: Type) -> bool {
        self.target == Target::Avx && self.pool.bit_size(ty) > 128
    }

    pub(super) fn on_integers(
        &mut self,
        mnemonics: BySize,
        left: Term,
        right: Term,
    ) -> Option<Term> {
        let mnemonic = self.available(mnemonics, left.ty)?;
        if !self.must_halve(left.ty) {
            return Some(self.registerwise(mnemonic, left, right, None));
        }
        let pairs = self.halves(left).into_iter().zip(self.halves(right));
        let halves: Vec<VReg> = pairs
            .map(|(left, right)| self.combine(mnemonic, XMM, left, [Read(right, XMM)]))
            .collect();
        Some(self.of_halves(left.ty, &halves))
    }

    fn shift_lanes(&mut self, mnemonics: BySize, value: Term, count: u64) -> Option<Term> {
        let (mnemonic, count) = (
            self.available(mnemonics, value.ty)?,
            Immediate(count.min(255) as i64),
        );
        if !self.must_halve(value.ty) {
            return Some(self.each_register(value, |this, part, size| {
                this.combine(mnemonic, size, part, [count.clone()])
            }));
        }
        let halves = self.halves(value).into_iter();
        let halves: Vec<VReg> = halves
            .map(|half| self.combine(mnemonic, XMM, half, [count.clone()]))
            .collect();
        Some(self.of_halves(value.ty, &halves))
    }

    pub(super) fn vector_binary(&mut self, op: BinaryOp, left: Term, right: Term) -> Term {
        if op.is_float() {
            return self.float_binary(op, left, right);
        }
        self.packed_binary(op, left, right).unwrap_or_else(|| {
            self.each_lane(left.ty, &[left, right], |this, lanes| {
                this.binary(op, lanes[0], lanes[1])
            })
        })
    }

    fn packed_binary(&mut self, op: BinaryOp, left: Term, right: Term) -> Option<Term> {
        let lanes = self.packed(left.ty)?;
        let (left, right) = if op.is_commutative() {
            self.commuted(left, right)
        } else {
            (left, right)
        };
        let (by_constant, by_lane) = match op {
            BinaryOp::And => return Some(self.bitwise(Andps, left, right)),
            BinaryOp::Or => return Some(self.bitwise(Orps, left, right)),
            BinaryOp::Xor => return Some(self.bitwise(Xorps, left, right)),
            BinaryOp::Add => return self.on_integers([Paddb, Paddw, Paddd, Paddq], left, right),
            BinaryOp::Sub => return self.on_integers([Psubb, Psubw, Psubd, Psubq], left, right),
            BinaryOp::Mul if lanes.size == 4 && !self.out.uses_vex => {
                return Some(self.multiply_words(left, right));
            }
            BinaryOp::Mul => return self.on_integers([NO, Pmullw, Pmulld, NO], left, right),
            BinaryOp::Shl => ([Psllw, Psllw, Pslld, Psllq], [NO, NO, Vpsllvd, Vpsllvq]),
            BinaryOp::LShr => ([Psrlw, Psrlw, Psrld, Psrlq], [NO, NO, Vpsrlvd, Vpsrlvq]),
            BinaryOp::AShr => ([NO, Psraw, Psrad, NO], [NO, NO, Vpsravd, NO]),
            _ => return None,
        };
        let Some(count) = self.as_unsigned(right) else {
            return (self.target == Target::Avx2)
                .then(|| self.on_integers(by_lane, left, right))?;
        };
        let shifted = self.shift_lanes(by_constant, left, count)?;
        // Bytes are shifted in pairs, and what one has lost to the other is cleared.
        Some(match (lanes.size, op) {
            (1, BinaryOp::Shl) => self.binary_with(BinaryOp::And, shifted, 0xff << count.min(8)),
            (1, _) => self.binary_with(BinaryOp::And, shifted, 0xff >> count.min(8)),
            _ => shifted,
        })
    }

    /// SSE2 multiplies only the even lanes of 32 bits, into 64.
    fn multiply_words(&mut self, left: Term, right: Term) -> Term {
        let mut others = self.parts(right);
        self.each_register(left, |this, left, _| {
            let right = others.remove(0);
            let [odd_left, odd_right] = [left, right]
                .map(|it| this.compute(Pshufd, XMM, [Read(it, XMM), Immediate(0b11_11_01_01)]));
            let even = this.combine(Pmuludq, XMM, left, [Read(right, XMM)]);
            let odd = this.combine(Pmuludq, XMM, odd_left, [Read(odd_right, XMM)]);
            let low_words = this.combine(
                Shufps,
                XMM,
                even,
                [Read(odd, XMM), Immediate(0b10_00_10_00)],
            );
            this.compute(
                Pshufd,
                XMM,
                [Read(low_words, XMM), Immediate(0b11_01_10_00)],
            )
        })
    }

    pub(super) fn packed_extreme(
        &mut self,
        predicate: IntPredicate,
        left: Term,
        right: Term,
    ) -> Option<Term> {
        let mnemonics = match predicate {
            IntPredicate::Slt => [Pminsb, Pminsw, Pminsd, NO],
            IntPredicate::Sgt => [Pmaxsb, Pmaxsw, Pmaxsd, NO],
            IntPredicate::Ult => [Pminub, Pminuw, Pminud, NO],
            _ => [Pmaxub, Pmaxuw, Pmaxud, NO],
        };
        self.on_integers(mnemonics, left, right)
    }

    pub(super) fn packed_saturating(
        &mut self,
        op: BinaryOp,
        is_signed: bool,
        left: Term,
        right: Term,
    ) -> Option<Term> {
        let [bytes, pairs] = match (op, is_signed) {
            (BinaryOp::Add, true) => [Paddsb, Paddsw],
            (BinaryOp::Add, false) => [Paddusb, Paddusw],
            (BinaryOp::Sub, true) => [Psubsb, Psubsw],
            (BinaryOp::Sub, false) => [Psubusb, Psubusw],
            _ => return None,
        };
        self.on_integers([bytes, pairs, NO, NO], left, right)
    }
}
