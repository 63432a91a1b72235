//! Integers of more than 64 bits, a word at a time, as on paper.

use super::*;

/// Its words, with the last one's unused bits filled in.
pub fn extended_words(cx: &mut Selector, term: Term, is_signed: bool) -> Parts {
    let Shape::Wide(bits) = cx.ir.shape(term.ty) else {
        return smallvec![extend::extended(cx, term, is_signed, 8)];
    };
    let mut words = cx.parts(term);
    let last = words.len() - 1;
    words[last] = extend::extend_register(
        &mut cx.emit,
        words[last],
        bits - 64 * last as u32,
        is_signed,
        8,
    );
    words
}

/// What lies above these words.
pub fn word_above(emit: &mut Emitter, words: &[VReg], is_signed: bool) -> VReg {
    match words.last() {
        Some(&top) if is_signed => integer::shift_by(emit, Sar, top, 63, 8),
        _ => emit.number(0),
    }
}

pub fn binary(cx: &mut Selector, op: BinaryOp, bits: u32, left: Term, right: Term) -> Term {
    let words = match op {
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => wide_shift(cx, op, left, right),
        _ if op.is_division() => return wide_divide(cx, op, bits, left, right),
        _ => {
            let (left, right) = (cx.parts(left), cx.parts(right));
            match integer::two_address_mnemonic(op) {
                Some(mnemonic) => word_by_word(&mut cx.emit, mnemonic, &left, &right),
                None => wide_product(&mut cx.emit, &left, &right),
            }
        }
    };
    cx.places.made(left.ty, words)
}

fn word_by_word(
    emit: &mut Emitter,
    mut mnemonic: Mnemonic,
    left: &[VReg],
    right: &[VReg],
) -> Parts {
    let mut result = Parts::new();
    for (&left, &right) in left.iter().zip(right) {
        result.push(emit.update(mnemonic, 8, left, [ReadAnywhere(right, 8)]));
        mnemonic = match mnemonic {
            Add => Adc,
            Sub => Sbb,
            other => other,
        };
    }
    result
}

fn wide_product(emit: &mut Emitter, left: &[VReg], right: &[VReg]) -> Parts {
    let count = left.len();
    let mut sum: Parts = (0..count).map(|_| emit.number(0)).collect();
    for (row, &factor) in left.iter().enumerate() {
        for (place, &other) in (row..count).zip(right) {
            if emit.bits_in(factor, 8) == 0 || emit.bits_in(other, 8) == 0 {
                continue;
            }
            let mut product: Parts = if place + 1 == count {
                smallvec![emit.update(Imul, 8, factor, [Read(other, 8)])]
            } else {
                let (low, high) = integer::full_product(emit, Mul, factor, other, 8);
                smallvec![low, high]
            };
            product.resize_with(count - place, || emit.number(0));
            if place > 0 {
                product = word_by_word(emit, Add, &sum[place..], &product);
            }
            sum[place..].copy_from_slice(&product);
        }
    }
    sum
}

/// A left shift is a right shift of the words in reverse.
fn wide_shift(cx: &mut Selector, op: BinaryOp, value: Term, count: Term) -> Parts {
    let (is_left, is_signed) = (op == BinaryOp::Shl, op == BinaryOp::AShr);
    let (single, double) = match op {
        BinaryOp::Shl => (Shl, Shld),
        BinaryOp::LShr => (Shr, Shrd),
        _ => (Sar, Shrd),
    };
    let mut words = match is_left {
        true => cx.parts(value).into_iter().rev().collect(),
        false => extended_words(cx, value, is_signed),
    };
    let (fill, length) = (word_above(&mut cx.emit, &words, is_signed), words.len());
    let constant = count
        .constant()
        .and_then(|it| constants::words_of(cx.ir, it))
        .map(|it| it[0]);
    let count = cx.register(count);
    for index in 0..length {
        let (word, next) = (words[index], words.get(index + 1).map(|&it| Read(it, 8)));
        words[index] = match (constant.map(|it| it % 64), next) {
            (Some(0), _) => word,
            (Some(bits), None) => integer::shift_by(&mut cx.emit, single, word, bits as u32, 8),
            (Some(bits), Some(next)) => {
                cx.emit
                    .update(double, 8, word, [next, Immediate(bits as i64)])
            }
            (None, None) => integer::shift_by_register(&mut cx.emit, single, word, count, 8),
            (None, Some(next)) => cx.emit.update(
                double,
                8,
                word,
                [next, Physical(Register::CL), Takes(count, Register::RCX)],
            ),
        };
    }
    for step in (0..)
        .map(|power| 1 << power)
        .take_while(|&step| step < length)
    {
        let moved: Parts = (step..step + length)
            .map(|it| *words.get(it).unwrap_or(&fill))
            .collect();
        match constant {
            Some(constant) if constant & (64 * step as u64) == 0 => {}
            Some(_) => words = moved,
            None => {
                cx.emit
                    .set_flags(Test, Read(count, 4), Immediate(64 * step as i64));
                words = compare::moved_if(&mut cx.emit, Condition::NotEqual, &moved, &words, 8);
            }
        }
    }
    if is_left {
        words.reverse();
    }
    words
}

fn wide_divide(cx: &mut Selector, op: BinaryOp, bits: u32, left: Term, right: Term) -> Term {
    if bits > 128 {
        return cx.unsupported(left.ty, "division of more than 128 bits is not supported");
    }
    let (name, is_signed) = match op {
        BinaryOp::UDiv => ("__udivti3", false),
        BinaryOp::URem => ("__umodti3", false),
        BinaryOp::SDiv => ("__divti3", true),
        _ => ("__modti3", true),
    };
    let whole = cx.ir.pool.int_type(128);
    let arguments = [left, right].map(|it| cast::resize(cx, it, whole, is_signed));
    let result = calls::library(cx, name, whole, &arguments);
    cx.reinterpret(result, left.ty)
}

pub fn wide_flags(
    cx: &mut Selector,
    predicate: IntPredicate,
    left: Term,
    right: Term,
) -> Condition {
    use IntPredicate::*;
    // A subtraction's borrow runs through all words, but its zero flag tells only of the last.
    if matches!(predicate, Ugt | Ule | Sgt | Sle) {
        return wide_flags(cx, predicate.swapped(), right, left);
    }
    let [left, right] = [left, right].map(|it| extended_words(cx, it, predicate.is_signed()));
    if matches!(predicate, Eq | Ne) {
        let differences = word_by_word(&mut cx.emit, Xor, &left, &right).into_iter();
        differences.reduce(|any, word| cx.emit.update(Or, 8, any, [Read(word, 8)]));
    } else {
        word_by_word(&mut cx.emit, Sub, &left, &right);
    }
    compare::condition_for(predicate)
}
