//! Floating point. One float and a packed vector of them differ only in the mnemonic's ending.

use super::emit::repeated;
use super::*;
use crate::ir::semantics::Intrinsic;

/// For one `float`, one `double`, and vectors of each.
type Variants = [Mnemonic; 4];

const MINIMUM: Variants = [Minss, Minsd, Minps, Minpd];
const MAXIMUM: Variants = [Maxss, Maxsd, Maxps, Maxpd];

impl Selector<'_> {
    pub(super) fn float(&self, ty: Type, value: f64) -> Term {
        let bits = match self.bits(ty) {
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits().into(),
        };
        self.term(self.pool.float(ty, bits))
    }

    fn variant(&self, variants: Variants, ty: Type) -> Mnemonic {
        variants[2 * usize::from(self.pool.is_vector(ty)) + usize::from(self.bits(ty) == 64)]
    }

    pub(super) fn float_binary(&mut self, op: BinaryOp, left: Term, right: Term) -> Term {
        let variants = match op {
            BinaryOp::FAdd => [Addss, Addsd, Addps, Addpd],
            BinaryOp::FSub => [Subss, Subsd, Subps, Subpd],
            BinaryOp::FMul => [Mulss, Mulsd, Mulps, Mulpd],
            BinaryOp::FDiv => [Divss, Divsd, Divps, Divpd],
            _ => return self.math_library(["fmodf", "fmod"], left.ty, &[left, right]),
        };
        let (left, right) = if op.is_commutative() {
            self.commuted(left, right)
        } else {
            (left, right)
        };
        self.registerwise(self.variant(variants, left.ty), left, right, None)
    }

    /// With the names for `float` and for `double`.
    pub(super) fn math_library(
        &mut self,
        names: [&'static str; 2],
        ty: Type,
        arguments: &[Term],
    ) -> Term {
        let name = names[usize::from(self.bits(arguments[0].ty) == 64)];
        let result = self.pool.scalar_type(ty);
        self.each_lane(ty, arguments, |this, lanes| {
            this.library(name, result, lanes)
        })
    }

    /// Logic on each lane's sign bit, or on all its other bits.
    fn with_sign_mask(&mut self, mnemonic: Mnemonic, value: Term, is_inverted: bool) -> Term {
        let bits = self.bits(value.ty);
        let sign = 1u64 << (bits - 1);
        let mask = if is_inverted { !sign } else { sign };
        self.each_register(value, |this, part, size| {
            this.combine(
                mnemonic,
                size,
                part,
                [repeated(mask, (bits / 8) as Size, size)],
            )
        })
    }

    pub(super) fn negate_float(&mut self, value: Term) -> Term {
        self.with_sign_mask(Xorps, value, false)
    }

    pub(super) fn absolute_float(&mut self, value: Term) -> Term {
        self.with_sign_mask(Andps, value, true)
    }

    pub(super) fn copy_sign(&mut self, magnitude: Term, sign: Term) -> Term {
        let (magnitude, sign) = (
            self.absolute_float(magnitude),
            self.with_sign_mask(Andps, sign, false),
        );
        self.bitwise(Orps, magnitude, sign)
    }

    pub(super) fn square_root(&mut self, value: Term) -> Term {
        self.float_unary([Sqrtss, Sqrtsd, Sqrtps, Sqrtpd], value, None)
    }

    fn float_unary(&mut self, variants: Variants, value: Term, mode: Option<i64>) -> Term {
        let (mnemonic, is_vector) = (
            self.variant(variants, value.ty),
            self.pool.is_vector(value.ty),
        );
        self.each_register(value, |this, part, size| {
            match (is_vector, mode.map(Immediate)) {
                (true, None) => this.compute(mnemonic, size, [Read(part, size)]),
                (true, Some(mode)) => this.compute(mnemonic, size, [Read(part, size), mode]),
                (false, None) => this.combine(mnemonic, size, part, [Read(part, size)]),
                (false, Some(mode)) => this.combine(mnemonic, size, part, [Read(part, size), mode]),
            }
        })
    }

    /// SSE2 has no instruction for it.
    pub(super) fn rounded(&mut self, value: Term, mode: i64, names: [&'static str; 2]) -> Term {
        match self.out.uses_vex {
            true => self.float_unary([Roundss, Roundsd, Roundps, Roundpd], value, Some(mode)),
            false => self.math_library(names, value.ty, &[value]),
        }
    }

    fn has_feature(&self, feature: &str) -> bool {
        let attrs = self.module.function_attrs(self.global);
        match self.pool.attr(attrs, "target-features") {
            Some(AttrValue::Quoted(list)) => {
                self.pool.text(list).split(',').any(|it| it == feature)
            }
            _ => false,
        }
    }

    /// `fmuladd` may round once or twice, and `fma` must round once.
    pub(super) fn multiply_add(
        &mut self,
        intrinsic: Intrinsic,
        [left, right, addend]: [Term; 3],
    ) -> Term {
        if self.out.uses_vex && self.has_feature("+fma") {
            let mnemonic = self.variant(
                [Vfmadd231ss, Vfmadd231sd, Vfmadd231ps, Vfmadd231pd],
                left.ty,
            );
            let (left, right) = self.commuted(left, right);
            let (mut factors, mut inputs) = (self.parts(left), self.vector_inputs(right));
            return self.each_register(addend, |this, sum, size| {
                this.update(
                    mnemonic,
                    size,
                    sum,
                    [Read(factors.remove(0), size), inputs.remove(0)],
                )
            });
        }
        if intrinsic == Intrinsic::Fma {
            return self.math_library(["fmaf", "fma"], left.ty, &[left, right, addend]);
        }
        let product = self.binary(BinaryOp::FMul, left, right);
        self.binary(BinaryOp::FAdd, product, addend)
    }

    /// `left < right ? left : right` is one instruction, NaNs and all.
    pub(super) fn float_extreme(
        &mut self,
        question: Question,
        yes: Term,
        no: Term,
    ) -> Option<Term> {
        let Question::Floats(predicate @ (FloatPredicate::Olt | FloatPredicate::Ogt), left, right) =
            question
        else {
            return None;
        };
        let is_straight = (left, right) == (yes, no);
        let variants = if (predicate == FloatPredicate::Olt) == is_straight {
            MINIMUM
        } else {
            MAXIMUM
        };
        (is_straight || (left, right) == (no, yes))
            .then(|| self.registerwise(self.variant(variants, yes.ty), yes, no, None))
    }

    /// `minnum` and `maxnum`, which pass over a NaN.
    pub(super) fn extreme_number(&mut self, is_minimum: bool, left: Term, right: Term) -> Term {
        let mnemonic = self.variant(if is_minimum { MINIMUM } else { MAXIMUM }, left.ty);
        let extreme = self.registerwise(mnemonic, right, left, None);
        self.choose(
            Question::Floats(FloatPredicate::Uno, left, left),
            right,
            extreme,
        )
    }

    /// `minimum` and `maximum`, which pass a NaN on, and put -0 below 0.
    pub(super) fn strict_extreme(&mut self, is_minimum: bool, left: Term, right: Term) -> Term {
        let extreme = self.extreme_number(is_minimum, left, right);
        let of_equals = self.bitwise(if is_minimum { Orps } else { Andps }, left, right);
        let extreme = self.choose(
            Question::Floats(FloatPredicate::Oeq, left, right),
            of_equals,
            extreme,
        );
        let nan = self.binary(BinaryOp::FAdd, left, right);
        self.choose(
            Question::Floats(FloatPredicate::Uno, left, right),
            nan,
            extreme,
        )
    }

    /// All ones where the comparison holds.
    pub(super) fn float_mask(
        &mut self,
        predicate: FloatPredicate,
        left: Term,
        right: Term,
    ) -> Option<Term> {
        use FloatPredicate::*;
        let (code, left, right) = match predicate {
            Oeq => (0, left, right),
            Olt => (1, left, right),
            Ogt => (1, right, left),
            Ole => (2, left, right),
            Oge => (2, right, left),
            Uno => (3, left, right),
            Une => (4, left, right),
            Uge => (5, left, right),
            Ule => (5, right, left),
            Ugt => (6, left, right),
            Ult => (6, right, left),
            Ord => (7, left, right),
            One | Ueq | False | True => return None,
        };
        let mnemonic = self.variant([Cmpss, Cmpsd, Cmpps, Cmppd], left.ty);
        Some(self.registerwise(mnemonic, left, right, Some(code)))
    }

    /// `llvm.is.fpclass`. Read as integers, the floats of each class are one range.
    pub(super) fn is_in_classes(&mut self, value: Term, classes: u64) -> Term {
        let integer = self.integer_like(value.ty);
        let (bits, width) = (self.bit_cast(value, integer), self.bits(value.ty));
        let (normal, sign) = (
            1i128 << if width == 32 { 23 } else { 52 },
            1i128 << (width - 1),
        );
        let (infinity, magnitude) = (
            sign - normal,
            self.binary_with(BinaryOp::And, bits, sign - 1),
        );
        let quiet = infinity + normal / 2;
        let positive = [
            (0, 1),
            (1, normal),
            (normal, infinity),
            (infinity, infinity + 1),
        ];
        let mut ranges = vec![(magnitude, infinity + 1, quiet), (magnitude, quiet, sign)];
        ranges.extend(
            positive
                .iter()
                .rev()
                .map(|&(start, end)| (bits, sign + start, sign + end)),
        );
        ranges.extend(positive.map(|(start, end)| (bits, start, end)));
        let mut found = self.int(Type::I1, 0);
        for (class, (subject, start, end)) in ranges.into_iter().enumerate() {
            if classes >> class & 1 == 1 {
                let offset = self.binary_with(BinaryOp::Sub, subject, start);
                let is_inside = self.answer(self.is(offset, IntPredicate::Ult, end - start));
                found = self.binary(BinaryOp::Or, is_inside, found);
            }
        }
        found
    }

    /// `fptosi.sat` and `fptoui.sat`.
    pub(super) fn saturated_integer(&mut self, value: Term, ty: Type, is_signed: bool) -> Term {
        let magnitude_bits = self.bits(ty) - u32::from(is_signed);
        let (limit, ones) = (2f64.powi(magnitude_bits as i32), self.int(ty, -1));
        let largest = self.binary_with(BinaryOp::LShr, ones, is_signed);
        let smallest = self.binary_with(BinaryOp::Xor, largest, -1);
        let mut result = self.cast(
            if is_signed {
                CastOp::FpToSi
            } else {
                CastOp::FpToUi
            },
            value,
            ty,
        );
        let cases = [
            (FloatPredicate::Oge, limit, largest),
            (
                FloatPredicate::Olt,
                if is_signed { -limit } else { 0.0 },
                smallest,
            ),
            (FloatPredicate::Uno, 0.0, self.int(ty, 0)),
        ];
        for (predicate, bound, instead) in cases {
            result = self.choose(
                Question::Floats(predicate, value, self.float(value.ty, bound)),
                instead,
                result,
            );
        }
        result
    }
}
