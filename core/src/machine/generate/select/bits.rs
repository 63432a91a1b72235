//! Integer intrinsics: counting and moving bits, and arithmetic that watches for overflow.

use super::integer::working_size;
use super::*;

impl Selector<'_> {
    /// The one that stands in this relation to the other: `smin`, `umax`.
    pub(super) fn extreme(&mut self, predicate: IntPredicate, left: Term, right: Term) -> Term {
        (self.packed_extreme(predicate, left, right))
            .unwrap_or_else(|| self.choose(Question::Integers(predicate, left, right), left, right))
    }

    pub(super) fn absolute(&mut self, value: Term) -> Term {
        let negated = self.binary(BinaryOp::Sub, self.int(value.ty, 0), value);
        self.extreme(IntPredicate::Sgt, negated, value)
    }

    /// -1, 0 or 1.
    pub(super) fn three_way(
        &mut self,
        greater: IntPredicate,
        ty: Type,
        left: Term,
        right: Term,
    ) -> Term {
        let [above, below] = [greater, greater.swapped()].map(|predicate| {
            let bit = self.answer(Question::Integers(predicate, left, right));
            self.cast(CastOp::ZExt, bit, ty)
        });
        self.binary(BinaryOp::Sub, above, below)
    }

    /// The wrapped result, and whether it differs from the true one.
    pub(super) fn with_overflow(
        &mut self,
        op: BinaryOp,
        is_signed: bool,
        left: Term,
        right: Term,
    ) -> [Term; 2] {
        let Some(size @ (4 | 8)) = self.exact_size(left.ty) else {
            let roomy = self
                .pool
                .int_type((2 * self.bits(left.ty)).next_power_of_two().max(32));
            let [wide_left, wide_right] = [left, right].map(|it| self.resize(it, roomy, is_signed));
            let exact = self.binary(op, wide_left, wide_right);
            let wrapped = self.resize(exact, left.ty, is_signed);
            let widened = self.resize(wrapped, roomy, is_signed);
            return [
                wrapped,
                self.answer(Question::Integers(IntPredicate::Ne, exact, widened)),
            ];
        };
        let (first, second) = (self.register(left), self.register(right));
        let result = match integer::two_address_mnemonic(op) {
            None if !is_signed => self.full_product(Mul, first, second, size).0,
            mnemonic => self.update(mnemonic.unwrap_or(Imul), size, first, [Read(second, size)]),
        };
        let overflowed = self.bit_if(if is_signed {
            Condition::Overflow
        } else {
            Condition::Below
        });
        [
            self.made(left.ty, [result]),
            self.made(Type::I1, [overflowed]),
        ]
    }

    pub(super) fn saturating(
        &mut self,
        op: BinaryOp,
        is_signed: bool,
        left: Term,
        right: Term,
    ) -> Term {
        let [wrapped, overflowed] = if op == BinaryOp::Shl {
            let shifted = self.binary(op, left, right);
            let back = self.binary(
                if is_signed {
                    BinaryOp::AShr
                } else {
                    BinaryOp::LShr
                },
                shifted,
                right,
            );
            [
                shifted,
                self.answer(Question::Integers(IntPredicate::Ne, back, left)),
            ]
        } else {
            self.with_overflow(op, is_signed, left, right)
        };
        let limit = match (is_signed, op) {
            (false, BinaryOp::Sub) => self.int(left.ty, 0),
            (false, _) => self.int(left.ty, -1),
            (true, _) => {
                let largest = self.binary_with(BinaryOp::LShr, self.int(left.ty, -1), 1);
                let sign = self.binary_with(BinaryOp::AShr, left, self.bits(left.ty) - 1);
                self.binary(BinaryOp::Xor, largest, sign)
            }
        };
        self.choose(Question::Holds(overflowed), limit, wrapped)
    }

    pub(super) fn count_ones(&mut self, value: Term) -> Term {
        let mut total = self.int(Type::I64, 0);
        for (index, word) in self.extended_words(value, false).into_iter().enumerate() {
            let ones = self.ones_in(word);
            total = if index == 0 {
                ones
            } else {
                self.binary(BinaryOp::Add, total, ones)
            };
        }
        self.resize(total, value.ty, false)
    }

    /// Every processor with AVX has `popcnt`. Without it, bits are added in ever wider fields.
    fn ones_in(&mut self, word: VReg) -> Term {
        if self.out.uses_vex {
            let count = self.compute(Popcnt, 8, [Read(word, 8)]);
            return self.made(Type::I64, [count]);
        }
        let mut sums = self.made(Type::I64, [word]);
        for width in [1, 2, 4] {
            let [even, odd] = self.alternate_fields(sums, width);
            sums = self.binary(BinaryOp::Add, even, odd);
        }
        let running = self.binary_with(BinaryOp::Mul, sums, u64::MAX / 255);
        self.binary_with(BinaryOp::LShr, running, 56)
    }

    /// The even fields of this width, and the odd ones moved down into their places.
    fn alternate_fields(&mut self, word: Term, width: u32) -> [Term; 2] {
        let mask = u64::MAX / ((1 << width) + 1);
        let lowered = self.binary_with(BinaryOp::LShr, word, width);
        [word, lowered].map(|it| self.binary_with(BinaryOp::And, it, mask))
    }

    /// `bsr` and `bsf` give the place of the highest or lowest set bit, or say that there is none.
    pub(super) fn count_zeros(&mut self, value: Term, from_top: bool, may_be_zero: bool) -> Term {
        let bits = self.bits(value.ty);
        let mut words: Vec<_> = (0..)
            .step_by(64)
            .zip(self.extended_words(value, false))
            .collect();
        if !from_top {
            words.reverse();
        }
        let none = if from_top { u32::MAX } else { bits };
        let mut place = may_be_zero.then(|| self.number(none.into()));
        for (start, word) in words {
            let mut found = self.compute(if from_top { Bsr } else { Bsf }, 8, [Read(word, 8)]);
            if start > 0 {
                found = self.compute(Lea, 4, [Memory(Address::in_register(found).plus(start), 4)]);
            }
            place = Some(place.map_or(found, |it| {
                self.moved_if(Condition::NotEqual, &[found], &[it], 4)[0]
            }));
        }
        let mut count = self.made(Type::I32, place);
        if from_top {
            count = self.binary(BinaryOp::Sub, self.int(Type::I32, (bits - 1).into()), count);
        }
        self.resize(count, value.ty, false)
    }

    /// `bswap`, or `bitreverse`, which goes on to reverse each byte.
    pub(super) fn reversed(&mut self, value: Term, each_bit: bool) -> Term {
        let bits = self.bits(value.ty);
        let size = working_size(bits);
        let (word_type, mut words) = (self.pool.int_type(8 * u32::from(size)), Parts::new());
        for word in self.parts(value).into_iter().rev() {
            let swapped = self.update(Bswap, size, word, []);
            let mut word = self.made(word_type, [swapped]);
            for width in [4, 2, 1].into_iter().filter(|_| each_bit) {
                let [even, odd] = self.alternate_fields(word, width);
                let raised = self.binary_with(BinaryOp::Shl, even, width);
                word = self.binary(BinaryOp::Or, raised, odd);
            }
            words.push(self.register(word));
        }
        let all = 8 * u32::from(size) * words.len() as u32;
        let whole = self.made(self.pool.int_type(all), words);
        let lowered = self.binary_with(BinaryOp::LShr, whole, all - bits);
        self.resize(lowered, value.ty, false)
    }

    /// `fshl` and `fshr`: a window on `high` and `low` side by side. Of equals, it is a rotation.
    pub(super) fn funnel_shift(&mut self, is_left: bool, [high, low, count]: [Term; 3]) -> Term {
        let (bits, constant) = (self.bits(high.ty), self.as_unsigned(count));
        if high == low
            && let Some(size) = self.exact_size(high.ty)
        {
            let (mnemonic, value) = (if is_left { Rol } else { Ror }, self.register(high));
            let rotated = match constant {
                Some(count) => {
                    self.shift_by(mnemonic, value, (count % u64::from(bits)) as u32, size)
                }
                None => {
                    let count = self.register(count);
                    self.shift_by_register(mnemonic, value, count, size)
                }
            };
            return self.made(high.ty, [rotated]);
        }
        let (kept, entering, toward, away) = match is_left {
            true => (high, low, BinaryOp::Shl, BinaryOp::LShr),
            false => (low, high, BinaryOp::LShr, BinaryOp::Shl),
        };
        let (count, entering) = match constant
            .filter(|_| bits <= 64)
            .map(|it| it % u64::from(bits))
        {
            _ if bits == 1 => return kept,
            Some(0) => return kept,
            Some(count) => (
                self.int(high.ty, count.into()),
                self.binary_with(away, entering, u64::from(bits) - count),
            ),
            // In two steps, since a shift by the whole width is not defined.
            None => {
                let count = match bits.is_power_of_two() {
                    true => self.binary_with(BinaryOp::And, count, bits - 1),
                    false => self.binary_with(BinaryOp::URem, count, bits),
                };
                let rest = self.binary(BinaryOp::Sub, self.int(high.ty, (bits - 1).into()), count);
                let entering = self.binary_with(away, entering, 1);
                (count, self.binary(away, entering, rest))
            }
        };
        let kept = self.binary(toward, kept, count);
        self.binary(BinaryOp::Or, kept, entering)
    }
}
