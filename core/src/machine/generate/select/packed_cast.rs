//! Conversions of whole vectors, where the target has instructions for them.

use super::lanes::INTERLEAVE_LOW;
use super::*;

impl Selector<'_> {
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
