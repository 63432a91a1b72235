//! Vector comparisons.
//!
//! A vector of `i1` has no register of its own. But one that comes from a comparison can be had as
//! a *mask*, with all ones in each lane where it holds. That is what `select` and `sext` ask for.

use super::emit::repeated;
use super::packed::NO;
use super::*;

/// How many `and`s and `or`s deep a mask is looked for.
const DEEPEST_MASK: u32 = 3;

impl Selector<'_> {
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
    pub(super) fn mask_like(&mut self, question: Question, ty: Type) -> Option<Term> {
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
}
