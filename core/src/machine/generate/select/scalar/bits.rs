//! Integer intrinsics: counting and moving bits, and arithmetic that watches for overflow.

use super::integer::working_size;
use super::*;

/// The one that stands in this relation to the other: `smin`, `umax`.
pub fn min_or_max(cx: &mut Selector, predicate: IntPredicate, left: Term, right: Term) -> Term {
    (packed::packed_extreme(cx, predicate, left, right)).unwrap_or_else(|| {
        let [left, right] = [left, right].map(|it| loaded_once(cx, it));
        compare::choose(cx, Question::Integers(predicate, left, right), left, right)
    })
}

/// For a term that is read several times, and so must not be taken for a memory operand.
pub fn loaded_once(cx: &mut Selector, term: Term) -> Term {
    match cx.emit.foldable_load(term) {
        Some(_) => cx.reinterpret(term, term.ty),
        None => term,
    }
}

pub fn absolute(cx: &mut Selector, value: Term) -> Term {
    let value = loaded_once(cx, value);
    if let Some(size) = cx.ir.exact_size(value.ty) {
        let plain = cx.register(value);
        let negated = cx.emit.update(Neg, size, plain, []);
        let size = size.max(4);
        let chosen = compare::moved_if(&mut cx.emit, Condition::Sign, &[plain], &[negated], size);
        return cx.places.made(value.ty, chosen);
    }
    let negated = dispatch::binary(cx, BinaryOp::Sub, cx.ir.int(value.ty, 0), value);
    min_or_max(cx, IntPredicate::Sgt, negated, value)
}

/// -1, 0 or 1.
pub fn three_way(
    cx: &mut Selector,
    greater: IntPredicate,
    ty: Type,
    left: Term,
    right: Term,
) -> Term {
    let [above, below] = [greater, greater.swapped()].map(|predicate| {
        let bit = compare::answer(cx, Question::Integers(predicate, left, right));
        cast::convert(cx, CastOp::ZExt, bit, ty)
    });
    dispatch::binary(cx, BinaryOp::Sub, above, below)
}

/// The wrapped result, and whether it differs from the true one.
pub fn with_overflow(
    cx: &mut Selector,
    op: BinaryOp,
    is_signed: bool,
    left: Term,
    right: Term,
) -> [Term; 2] {
    let Some(size @ (4 | 8)) = cx.ir.exact_size(left.ty) else {
        let roomy = cx
            .ir
            .pool
            .int_type((2 * cx.ir.bits(left.ty)).next_power_of_two().max(32));
        let [wide_left, wide_right] =
            [left, right].map(|it| cast::resize(cx, it, roomy, is_signed));
        let exact = dispatch::binary(cx, op, wide_left, wide_right);
        let wrapped = cast::resize(cx, exact, left.ty, is_signed);
        let widened = cast::resize(cx, wrapped, roomy, is_signed);
        return [
            wrapped,
            compare::answer(cx, Question::Integers(IntPredicate::Ne, exact, widened)),
        ];
    };
    let (first, second) = (cx.register(left), cx.register(right));
    let result = match integer::two_address_mnemonic(op) {
        None if !is_signed => integer::full_product(&mut cx.emit, Mul, first, second, size).0,
        mnemonic => cx
            .emit
            .update(mnemonic.unwrap_or(Imul), size, first, [Read(second, size)]),
    };
    let overflowed = compare::bit_if(
        &mut cx.emit,
        if is_signed {
            Condition::Overflow
        } else {
            Condition::Below
        },
    );
    [
        cx.places.made(left.ty, [result]),
        cx.places.made(Type::I1, [overflowed]),
    ]
}

pub fn saturating(
    cx: &mut Selector,
    op: BinaryOp,
    is_signed: bool,
    left: Term,
    right: Term,
) -> Term {
    let [left, right] = [left, right].map(|it| loaded_once(cx, it));
    match op {
        BinaryOp::Shl => {}
        _ if !is_signed => return saturating_unsigned(cx, op, left, right),
        _ if cx.ir.bits(left.ty) <= 32 => return clamped_in_wider_type(cx, op, left, right),
        _ => {}
    }
    let [wrapped, overflowed] = if op == BinaryOp::Shl {
        let shifted = dispatch::binary(cx, op, left, right);
        let back = dispatch::binary(
            cx,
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
            compare::answer(cx, Question::Integers(IntPredicate::Ne, back, left)),
        ]
    } else {
        with_overflow(cx, op, is_signed, left, right)
    };
    let limit = match is_signed {
        false => cx.ir.int(left.ty, -1),
        true => {
            let largest = integer::binary_with(cx, BinaryOp::LShr, cx.ir.int(left.ty, -1), 1);
            let sign = integer::binary_with(cx, BinaryOp::AShr, left, cx.ir.bits(left.ty) - 1);
            dispatch::binary(cx, BinaryOp::Xor, largest, sign)
        }
    };
    compare::choose(cx, Question::Holds(overflowed), limit, wrapped)
}

fn saturating_unsigned(cx: &mut Selector, op: BinaryOp, left: Term, right: Term) -> Term {
    let wrapped = dispatch::binary(cx, op, left, right);
    let (lesser, greater, limit) = match op {
        BinaryOp::Add => (wrapped, left, -1),
        _ => (left, right, 0),
    };
    let has_wrapped = Question::Integers(IntPredicate::Ult, lesser, greater);
    compare::choose(cx, has_wrapped, cx.ir.int(left.ty, limit), wrapped)
}

fn clamped_in_wider_type(cx: &mut Selector, op: BinaryOp, left: Term, right: Term) -> Term {
    let bits = cx.ir.bits(left.ty);
    let (roomy, limit) = (
        if bits < 32 { Type::I32 } else { Type::I64 },
        1 << (bits - 1),
    );
    let [wide_left, wide_right] = [left, right].map(|it| cast::resize(cx, it, roomy, true));
    let exact = dispatch::binary(cx, op, wide_left, wide_right);
    let raised = min_or_max(cx, IntPredicate::Sgt, exact, cx.ir.int(roomy, -limit));
    let clamped = min_or_max(cx, IntPredicate::Slt, raised, cx.ir.int(roomy, limit - 1));
    cast::resize(cx, clamped, left.ty, true)
}

pub fn count_ones(cx: &mut Selector, value: Term) -> Term {
    let mut total = cx.ir.int(Type::I64, 0);
    for (index, word) in wide::extended_words(cx, value, false)
        .into_iter()
        .enumerate()
    {
        let ones = ones_in(cx, word);
        total = if index == 0 {
            ones
        } else {
            dispatch::binary(cx, BinaryOp::Add, total, ones)
        };
    }
    cast::resize(cx, total, value.ty, false)
}

/// Every processor with AVX has `popcnt`. Without it, bits are added in ever wider fields.
fn ones_in(cx: &mut Selector, word: VReg) -> Term {
    if cx.emit.out.uses_vex {
        let count = cx.emit.compute(Popcnt, 8, [Read(word, 8)]);
        return cx.places.made(Type::I64, [count]);
    }
    let mut sums = cx.places.made(Type::I64, [word]);
    for width in [1, 2, 4] {
        let [even, odd] = alternate_fields(cx, sums, width);
        sums = dispatch::binary(cx, BinaryOp::Add, even, odd);
    }
    let running = integer::binary_with(cx, BinaryOp::Mul, sums, u64::MAX / 255);
    integer::binary_with(cx, BinaryOp::LShr, running, 56)
}

/// The even fields of this width, and the odd ones moved down into their places.
pub fn alternate_fields(cx: &mut Selector, word: Term, width: u32) -> [Term; 2] {
    let mask = u64::MAX / ((1 << width) + 1);
    let lowered = integer::binary_with(cx, BinaryOp::LShr, word, width);
    [word, lowered].map(|it| integer::binary_with(cx, BinaryOp::And, it, mask))
}

/// `bsr` and `bsf` give the place of the highest or lowest set bit, or say that there is none.
pub fn count_zeros(cx: &mut Selector, value: Term, from_top: bool, may_be_zero: bool) -> Term {
    let bits = cx.ir.bits(value.ty);
    let mut words: Vec<_> = (0..)
        .step_by(64)
        .zip(wide::extended_words(cx, value, false))
        .collect();
    if !from_top {
        words.reverse();
    }
    let none = if from_top { u32::MAX } else { bits };
    let mut place = may_be_zero.then(|| cx.emit.number(none.into()));
    for (start, word) in words {
        let mut found = cx
            .emit
            .compute(if from_top { Bsr } else { Bsf }, 8, [Read(word, 8)]);
        if start > 0 {
            found = cx
                .emit
                .compute(Lea, 4, [Memory(Address::in_register(found).plus(start), 4)]);
        }
        place = Some(place.map_or(found, |it| {
            compare::moved_if(&mut cx.emit, Condition::NotEqual, &[found], &[it], 4)[0]
        }));
    }
    let mut count = cx.places.made(Type::I32, place);
    if from_top {
        count = dispatch::binary(
            cx,
            BinaryOp::Sub,
            cx.ir.int(Type::I32, (bits - 1).into()),
            count,
        );
    }
    cast::resize(cx, count, value.ty, false)
}

/// `bswap`, or `bitreverse`, which goes on to reverse each byte.
pub fn reversed(cx: &mut Selector, value: Term, each_bit: bool) -> Term {
    let bits = cx.ir.bits(value.ty);
    if bits == 16 && !each_bit {
        return funnel_shift(cx, true, [value, value, cx.ir.int(value.ty, 8)]);
    }
    let size = working_size(bits);
    let (word_type, mut words) = (cx.ir.pool.int_type(8 * u32::from(size)), Parts::new());
    for word in cx.parts(value).into_iter().rev() {
        let swapped = cx.emit.update(Bswap, size, word, []);
        let mut word = cx.places.made(word_type, [swapped]);
        for width in [4, 2, 1].into_iter().filter(|_| each_bit) {
            let [even, odd] = alternate_fields(cx, word, width);
            let raised = integer::binary_with(cx, BinaryOp::Shl, even, width);
            word = dispatch::binary(cx, BinaryOp::Or, raised, odd);
        }
        words.push(cx.register(word));
    }
    let all = 8 * u32::from(size) * words.len() as u32;
    let whole = cx.places.made(cx.ir.pool.int_type(all), words);
    let lowered = integer::binary_with(cx, BinaryOp::LShr, whole, all - bits);
    cast::resize(cx, lowered, value.ty, false)
}

/// `fshl` and `fshr`: a window on `high` and `low` side by side. Of equals, it is a rotation.
pub fn funnel_shift(cx: &mut Selector, is_left: bool, [high, low, count]: [Term; 3]) -> Term {
    let (bits, constant) = (cx.ir.bits(high.ty), cx.ir.as_unsigned(count));
    if high == low
        && let Some(size) = cx.ir.exact_size(high.ty)
    {
        let (mnemonic, value) = (if is_left { Rol } else { Ror }, cx.register(high));
        let rotated = match constant {
            Some(count) => integer::shift_by(
                &mut cx.emit,
                mnemonic,
                value,
                (count % u64::from(bits)) as u32,
                size,
            ),
            None => {
                let count = cx.register(count);
                integer::shift_by_register(&mut cx.emit, mnemonic, value, count, size)
            }
        };
        return cx.places.made(high.ty, [rotated]);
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
            cx.ir.int(high.ty, count.into()),
            integer::binary_with(cx, away, entering, u64::from(bits) - count),
        ),
        // In two steps, since a shift by the whole width is not defined.
        None => {
            let count = match bits.is_power_of_two() {
                true => integer::binary_with(cx, BinaryOp::And, count, bits - 1),
                false => integer::binary_with(cx, BinaryOp::URem, count, bits),
            };
            let rest = dispatch::binary(
                cx,
                BinaryOp::Sub,
                cx.ir.int(high.ty, (bits - 1).into()),
                count,
            );
            let entering = integer::binary_with(cx, away, entering, 1);
            (count, dispatch::binary(cx, away, entering, rest))
        }
    };
    let kept = dispatch::binary(cx, toward, kept, count);
    dispatch::binary(cx, BinaryOp::Or, kept, entering)
}
