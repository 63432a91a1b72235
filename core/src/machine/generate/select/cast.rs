//! Conversions between types.

use super::integer::working_size;
use super::*;

impl Selector<'_> {
    pub(super) fn cast(&mut self, op: CastOp, value: Term, ty: Type) -> Term {
        match op {
            CastOp::BitCast | CastOp::AddrSpaceCast => self.bit_cast(value, ty),
            _ if self.pool.is_vector(ty) => self.packed_cast(op, value, ty).unwrap_or_else(|| {
                let lane = self.pool.scalar_type(ty);
                self.each_lane(ty, &[value], |this, lanes| this.cast(op, lanes[0], lane))
            }),
            CastOp::FpTrunc | CastOp::FpExt => {
                let mnemonic = if ty == Type::FLOAT {
                    Cvtsd2ss
                } else {
                    Cvtss2sd
                };
                let input = self.register(value);
                let result = self.combine(mnemonic, XMM, input, [Read(input, XMM)]);
                self.made(ty, [result])
            }
            CastOp::SiToFp | CastOp::UiToFp => {
                self.integer_to_float(value, ty, op == CastOp::SiToFp)
            }
            CastOp::FpToSi | CastOp::FpToUi => {
                self.float_to_integer(value, ty, op == CastOp::FpToSi)
            }
            _ => self.resize(value, ty, op == CastOp::SExt),
        }
    }

    /// From one width of integer or pointer to another.
    pub(super) fn resize(&mut self, value: Term, ty: Type, is_signed: bool) -> Term {
        let (from, to) = (self.bits(value.ty), self.bits(ty));
        if value.ty == ty {
            return value;
        }
        let mut words = match to {
            _ if to <= from => self.parts(value),
            ..=64 => smallvec![self.extended(value, is_signed, working_size(to))],
            _ => self.extended_words(value, is_signed),
        };
        let count = to.div_ceil(64) as usize;
        if count > words.len() {
            let above = self.word_above(&words, is_signed);
            words.resize(count, above);
        }
        self.made(ty, words.into_iter().take(count))
    }

    /// The integer with as many bits.
    pub(super) fn integer_like(&self, ty: Type) -> Type {
        self.pool.int_type(self.pool.bit_size(ty) as u32)
    }

    pub(super) fn bit_cast(&mut self, value: Term, ty: Type) -> Term {
        let (from, to) = (self.sizes(value.ty), self.sizes(ty));
        let size = working_size(self.pool.bit_size(ty) as u32);
        let across = if size == 4 { Movd } else { Movq };
        let result = match (&from[..], &to[..]) {
            _ if value.ty == ty => return value,
            _ if self.shape(value.ty) == Shape::Loose => {
                let bits = self.lanes_as_bits(value);
                return self.bit_cast(bits, ty);
            }
            _ if self.shape(ty) == Shape::Loose => {
                let bits = self.bit_cast(value, self.integer_like(ty));
                return self.bits_as_lanes(bits, ty);
            }
            _ if from == to => return self.reinterpret(value, ty),
            ([8], [XMM]) => {
                let input = Read(self.register(value), size);
                self.compute(across, XMM, [input])
            }
            ([XMM], [8]) => {
                let input = Read(self.register(value), XMM);
                self.compute(across, size, [input])
            }
            _ => {
                let slot = self.temporary(ty);
                self.store(value, &slot);
                return self.load(ty, &slot);
            }
        };
        self.made(ty, [result])
    }

    fn lanes_as_bits(&mut self, vector: Term) -> Term {
        let (ty, width) = (self.integer_like(vector.ty), self.bits(vector.ty));
        if let Some(bits) = self.mask_bits(vector) {
            return self.made(ty, [bits]);
        }
        let mut bits = self.int(ty, 0);
        for (lane, index) in self.lanes(vector).into_iter().zip(0..) {
            let widened = self.resize(lane, ty, false);
            let placed = self.binary_with(BinaryOp::Shl, widened, index * width);
            bits = self.binary(BinaryOp::Or, bits, placed);
        }
        bits
    }

    fn bits_as_lanes(&mut self, bits: Term, ty: Type) -> Term {
        let (lane_type, width) = (self.pool.scalar_type(ty), self.bits(ty));
        let mut index = 0;
        self.each_lane(ty, &[], |this, _| {
            let lowered = this.binary_with(BinaryOp::LShr, bits, index * width);
            index += 1;
            this.resize(lowered, lane_type, false)
        })
    }

    fn integer_to_float(&mut self, value: Term, ty: Type, is_signed: bool) -> Term {
        let bits = self.bits(value.ty);
        let is_plain = |inst| self.function.flags(inst).contains(Flags::NNEG);
        let is_signed = is_signed || self.inst.is_some_and(is_plain);
        match bits + u32::from(!is_signed) {
            signed_bits @ ..=64 => {
                let size = working_size(signed_bits);
                let input = ReadAnywhere(self.extended(value, is_signed, size), size);
                // The instruction keeps the upper lanes, and would wait for whatever wrote them.
                let blank = self.vector_constant(&[0]);
                let result = self.combine(
                    if ty == Type::FLOAT {
                        Cvtsi2ss
                    } else {
                        Cvtsi2sd
                    },
                    XMM,
                    blank,
                    [input],
                );
                self.made(ty, [result])
            }
            // Too large a number is halved, with the lost bit kept so that it rounds alike.
            _ if bits == 64 => {
                let is_large = self.is(value, IntPredicate::Slt, 0);
                let half = self.binary_with(BinaryOp::LShr, value, 1);
                let lost = self.binary_with(BinaryOp::And, value, 1);
                let half = self.binary(BinaryOp::Or, half, lost);
                let small = self.choose(is_large, half, value);
                let converted = self.integer_to_float(small, ty, true);
                let doubled = self.binary(BinaryOp::FAdd, converted, converted);
                self.choose(is_large, doubled, converted)
            }
            _ if bits <= 128 => {
                let names = [
                    ["__floatuntidf", "__floatuntisf"],
                    ["__floattidf", "__floattisf"],
                ];
                let whole = self.resize(value, self.pool.int_type(128), is_signed);
                self.library(
                    names[usize::from(is_signed)][usize::from(ty == Type::FLOAT)],
                    ty,
                    &[whole],
                )
            }
            _ => self.unsupported(ty, "conversion of more than 128 bits is not supported"),
        }
    }

    fn float_to_integer(&mut self, value: Term, ty: Type, is_signed: bool) -> Term {
        let (bits, is_single) = (self.bits(ty), value.ty == Type::FLOAT);
        match bits + u32::from(!is_signed) {
            signed_bits @ ..=64 => {
                let input = self.vector_inputs(value).remove(0);
                let result = self.compute(
                    if is_single { Cvttss2si } else { Cvttsd2si },
                    working_size(signed_bits),
                    [input],
                );
                self.made(ty, [result])
            }
            // From 2^63 on the conversion gives just the top bit, and the rest is added to that.
            _ if bits == 64 => {
                let direct = self.float_to_integer(value, ty, true);
                let excess =
                    self.binary(BinaryOp::FSub, value, self.float(value.ty, 2f64.powi(63)));
                let excess = self.float_to_integer(excess, ty, true);
                let is_large = self.binary_with(BinaryOp::AShr, direct, 63);
                let rest = self.binary(BinaryOp::And, excess, is_large);
                self.binary(BinaryOp::Or, direct, rest)
            }
            _ if bits <= 128 => {
                let names = [["__fixunsdfti", "__fixunssfti"], ["__fixdfti", "__fixsfti"]];
                self.library(
                    names[usize::from(is_signed)][usize::from(is_single)],
                    ty,
                    &[value],
                )
            }
            _ => self.unsupported(ty, "conversion to more than 128 bits is not supported"),
        }
    }
}
