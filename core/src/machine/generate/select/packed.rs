//! Operations on whole vector registers, where the target has an instruction for them.
//!
//! A vector of `i1` has no register of its own. But one that comes from a comparison can be had as
//! a *mask*, with all ones in each lane where it holds, and that is what `select` and `sext` ask for.

use super::emit::repeated;
use super::lanes::INTERLEAVE_LOW;
use super::*;

/// For lanes of 1, 2, 4 and 8 bytes. `NO` where x86 has none.
type BySize = [Mnemonic; 4];
const NO: Mnemonic = INVALID;

/// These came after SSE2. Every processor with AVX has them.
const AFTER_SSE2: &[Mnemonic] = &[
    Pmulld, Pcmpeqq, Pcmpgtq, Pminsb, Pminsd, Pminuw, Pminud, Pmaxsb, Pmaxsd, Pmaxuw, Pmaxud,
];

/// How many `and`s and `or`s deep a mask is looked for.
const DEEPEST_MASK: u32 = 3;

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

    fn available(&self, mnemonics: BySize, ty: Type) -> Option<Mnemonic> {
        let mnemonic = mnemonics[self.packed(ty)?.size.ilog2() as usize];
        (mnemonic != NO && (self.out.uses_vex || !AFTER_SSE2.contains(&mnemonic)))
            .then_some(mnemonic)
    }

    /// AVX without AVX2 computes on integers only 16 bytes at a time.
    fn must_halve(&self, ty: Type) -> bool {
        self.target == Target::Avx && self.pool.bit_size(ty) > 128
    }

    fn on_integers(&mut self, mnemonics: BySize, left: Term, right: Term) -> Option<Term> {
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

    /// Its lanes are as wide as those that were compared.
    fn mask(&mut self, question: Question, depth: u32) -> Option<Term> {
        match question {
            Question::Floats(predicate, left, right) => self.float_mask(predicate, left, right),
            Question::Integers(predicate, left, right) => self.integer_mask(predicate, left, right),
            Question::Holds(bits) => {
                let inst = bits
                    .inst()
                    .filter(|_| depth > 0 && self.pool.is_vector(bits.ty))?;
                let mnemonic = match self.function.op(inst) {
                    Op::Binary(BinaryOp::And) => Andps,
                    Op::Binary(BinaryOp::Or) => Orps,
                    Op::Binary(BinaryOp::Xor) => Xorps,
                    _ => return None,
                };
                let left = self.mask(self.question(self.operand(inst, 0)), depth - 1)?;
                if mnemonic == Xorps && self.as_number(self.operand(inst, 1)) == Some(-1) {
                    return Some(self.inverted(left));
                }
                let right = self.mask(self.question(self.operand(inst, 1)), depth - 1)?;
                (self.bits(left.ty) == self.bits(right.ty))
                    .then(|| self.bitwise(mnemonic, left, right))
            }
        }
    }

    fn inverted(&mut self, mask: Term) -> Term {
        self.each_register(mask, |this, part, size| {
            this.combine(Xorps, size, part, [repeated(u64::MAX, 8, size)])
        })
    }

    /// x86 has only "equal" and "greater, signed".
    fn integer_mask(&mut self, predicate: IntPredicate, left: Term, right: Term) -> Option<Term> {
        use IntPredicate::*;
        let lane = self.packed(left.ty)?.size;
        match predicate {
            Eq => self.on_integers([Pcmpeqb, Pcmpeqw, Pcmpeqd, Pcmpeqq], left, right),
            Sgt => self.on_integers([Pcmpgtb, Pcmpgtw, Pcmpgtd, Pcmpgtq], left, right),
            Slt | Ult => self.integer_mask(predicate.swapped(), right, left),
            Ugt => {
                let [left, right] = [left, right].map(|side| {
                    self.each_register(side, |this, part, size| {
                        this.combine(
                            Xorps,
                            size,
                            part,
                            [repeated(1 << (8 * lane - 1), lane, size)],
                        )
                    })
                });
                self.integer_mask(Sgt, left, right)
            }
            Ne | Sge | Sle | Uge | Ule => {
                let opposite = self.integer_mask(predicate.inverse(), left, right)?;
                Some(self.inverted(opposite))
            }
        }
    }

    /// With lanes as wide as those of `ty`.
    fn mask_like(&mut self, question: Question, ty: Type) -> Option<Term> {
        let mask = self.mask(question, DEEPEST_MASK)?;
        let (from, to) = (self.bits(mask.ty), self.bits(ty));
        if self.pool.lanes(mask.ty) != self.pool.lanes(ty) {
            return None;
        }
        let [narrow, wide] =
            [from, to].map(|bits| self.pool.with_scalar_type(ty, self.pool.int_type(bits)));
        match from.cmp(&to) {
            std::cmp::Ordering::Equal => Some(mask),
            _ if !self.pool.is_vector(ty) => None,
            order => {
                let mask = self.reinterpret(mask, narrow);
                self.packed_cast(
                    if order.is_lt() {
                        CastOp::SExt
                    } else {
                        CastOp::Trunc
                    },
                    mask,
                    wide,
                )
            }
        }
    }

    pub(super) fn choose_by_mask(
        &mut self,
        question: Question,
        yes: Term,
        no: Term,
    ) -> Option<Term> {
        if !matches!(self.shape(yes.ty), Shape::Float(_) | Shape::Packed(_)) {
            return None;
        }
        if let Some(extreme) = self.float_extreme(question, yes, no) {
            return Some(extreme);
        }
        let mask = self.mask_like(question, yes.ty)?;
        let (taken, left) = (
            self.bitwise(Andps, mask, yes),
            self.bitwise(Andnps, mask, no),
        );
        let chosen = self.bitwise(Orps, taken, left);
        Some(self.reinterpret(chosen, yes.ty))
    }

    /// A bit for each lane of a vector of `i1`.
    pub(super) fn mask_bits(&mut self, bits: Term) -> Option<VReg> {
        let mask = self
            .mask(self.question(bits), DEEPEST_MASK)
            .filter(|_| self.bits(bits.ty) == 1)?;
        let mnemonic = self.available([Pmovmskb, NO, Movmskps, Movmskpd], mask.ty)?;
        match self.sizes(mask.ty)[..] {
            [size] if !self.must_halve(mask.ty) => {
                let input = Read(self.register(mask), size);
                Some(self.compute(mnemonic, 4, [input]))
            }
            _ => None,
        }
    }

    pub(super) fn packed_cast(&mut self, op: CastOp, value: Term, ty: Type) -> Option<Term> {
        let to = self.packed(ty)?;
        if self.bits(value.ty) == 1 && matches!(op, CastOp::SExt | CastOp::ZExt) {
            let mask = self.mask_like(self.question(value), ty)?;
            let mask = self.reinterpret(mask, ty);
            return Some(if op == CastOp::SExt {
                mask
            } else {
                self.binary_with(BinaryOp::And, mask, 1)
            });
        }
        let from = self.packed(value.ty)?;
        let mnemonic = match (op, from.size, to.size) {
            (CastOp::PtrToInt | CastOp::IntToPtr, 8, 8) => {
                return Some(self.reinterpret(value, ty));
            }
            (CastOp::Trunc, ..) => {
                let kept = |index| {
                    Some((
                        0,
                        index / usize::from(to.size) * usize::from(from.size)
                            + index % usize::from(to.size),
                    ))
                };
                return self.gather_bytes(ty, &[value], &Vec::from_iter((0..to.bytes()).map(kept)));
            }
            (CastOp::SiToFp | CastOp::UiToFp, ..4, _) => {
                let extension = if op == CastOp::SiToFp {
                    CastOp::SExt
                } else {
                    CastOp::ZExt
                };
                let words = self.cast(extension, value, self.pool.with_scalar_type(ty, Type::I32));
                return self.packed_cast(CastOp::SiToFp, words, ty);
            }
            (CastOp::ZExt | CastOp::SExt, ..) if !self.out.uses_vex => {
                return Some(self.converted(value, ty, XMM, |this, input, _| {
                    this.widen(input, from.size, to.size, op == CastOp::SExt)
                }));
            }
            (CastOp::ZExt | CastOp::SExt, ..) => {
                extension(from.size, to.size)[usize::from(op == CastOp::SExt)]
            }
            (CastOp::SiToFp, 4, 4) => Cvtdq2ps,
            (CastOp::SiToFp, 4, 8) => Cvtdq2pd,
            (CastOp::FpToSi, 4, 4) => Cvttps2dq,
            (CastOp::FpExt, 4, 8) => Cvtps2pd,
            (CastOp::FpTrunc, 8, 4) => return Some(self.narrowed(Cvtpd2ps, value, ty)),
            (CastOp::FpToSi, 8, 4) => return Some(self.narrowed(Cvttpd2dq, value, ty)),
            _ => return None,
        };
        if from.size == to.size {
            let result = self.each_register(value, |this, part, size| {
                this.compute(mnemonic, size, [Read(part, size)])
            });
            return Some(self.reinterpret(result, ty));
        }
        let step = if self.target == Target::Avx2 {
            YMM
        } else {
            XMM
        };
        Some(self.converted(value, ty, step, |this, input, size| {
            this.compute(mnemonic, size, [Read(input, XMM)])
        }))
    }

    /// Makes wider lanes, `step` bytes of the result at a time, from the start of a register.
    fn converted(
        &mut self,
        value: Term,
        ty: Type,
        step: Size,
        mut convert: impl FnMut(&mut Self, VReg, Size) -> VReg,
    ) -> Term {
        let (halves, length) = (self.halves(value), self.pool.store_size(ty) as usize);
        let growth = (self.bits(ty) / self.bits(value.ty)) as usize;
        let piece = |start: usize| {
            let input = self.bytes_from(halves[start / growth / 16], start / growth % 16);
            convert(self, input, if length - start > 16 { step } else { XMM })
        };
        let pieces: Vec<VReg> = (0..length).step_by(step.into()).map(piece).collect();
        if step == YMM {
            self.made(ty, pieces)
        } else {
            self.of_halves(ty, &pieces)
        }
    }

    /// From lanes of 8 bytes to lanes of 4.
    fn narrowed(&mut self, mnemonic: Mnemonic, value: Term, ty: Type) -> Term {
        let inputs = self.parts(value).into_iter().zip(self.sizes(value.ty));
        let mut pieces: Vec<VReg> = inputs
            .map(|(part, size)| self.compute(mnemonic, XMM, [Read(part, size)]))
            .collect();
        if !self.out.uses_vex {
            let join = |pair: &[VReg]| match *pair {
                [low, high] => self.combine(Movlhps, XMM, low, [Read(high, XMM)]),
                _ => pair[0],
            };
            pieces = pieces.chunks(2).map(join).collect();
        }
        self.of_halves(ty, &pieces)
    }

    /// SSE2 doubles the width of lanes by interleaving them with their upper halves.
    fn widen(&mut self, mut lanes: VReg, from: Size, to: Size, is_signed: bool) -> VReg {
        for power in from.ilog2() as usize..to.ilog2() as usize {
            let mut upper = self.vector_constant(&[0]);
            if is_signed {
                upper = self.combine(
                    [Pcmpgtb, Pcmpgtw, Pcmpgtd][power],
                    XMM,
                    upper,
                    [Read(lanes, XMM)],
                );
            }
            lanes = self.combine(INTERLEAVE_LOW[power], XMM, lanes, [Read(upper, XMM)]);
        }
        lanes
    }
}

/// With zeros, and with the sign.
fn extension(from: Size, to: Size) -> [Mnemonic; 2] {
    match (from, to) {
        (1, 2) => [Pmovzxbw, Pmovsxbw],
        (1, 4) => [Pmovzxbd, Pmovsxbd],
        (1, _) => [Pmovzxbq, Pmovsxbq],
        (2, 4) => [Pmovzxwd, Pmovsxwd],
        (2, _) => [Pmovzxwq, Pmovsxwq],
        _ => [Pmovzxdq, Pmovsxdq],
    }
}
