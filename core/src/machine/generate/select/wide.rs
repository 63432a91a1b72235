//! Integers of more than 64 bits, a word at a time, as on paper.

use super::*;

impl Selector<'_> {
    /// Its words, with the last one's unused bits filled in.
    pub(super) fn extended_words(&mut self, term: Term, is_signed: bool) -> Parts {
        let Shape::Wide(bits) = self.shape(term.ty) else {
            return smallvec![self.extended(term, is_signed, 8)];
        };
        let mut words = self.parts(term);
        let last = words.len() - 1;
        words[last] = self.extend_register(words[last], bits - 64 * last as u32, is_signed, 8);
        words
    }

    /// What lies above these words.
    pub(super) fn word_above(&mut self, words: &[VReg], is_signed: bool) -> VReg {
        match words.last() {
            Some(&top) if is_signed => self.shift_by(Sar, top, 63, 8),
            _ => self.number(0),
        }
    }

    pub(super) fn wide_binary(&mut self, op: BinaryOp, bits: u32, left: Term, right: Term) -> Term {
        let words = match op {
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => self.wide_shift(op, left, right),
            _ if op.is_division() => return self.wide_divide(op, bits, left, right),
            _ => {
                let (left, right) = (self.parts(left), self.parts(right));
                match integer::two_address_mnemonic(op) {
                    Some(mnemonic) => self.word_by_word(mnemonic, &left, &right),
                    None => self.wide_product(&left, &right),
                }
            }
        };
        self.made(left.ty, words)
    }

    pub(super) fn word_by_word(
        &mut self,
        mut mnemonic: Mnemonic,
        left: &[VReg],
        right: &[VReg],
    ) -> Parts {
        let mut result = Parts::new();
        for (&left, &right) in left.iter().zip(right) {
            result.push(self.update(mnemonic, 8, left, [ReadAnywhere(right, 8)]));
            mnemonic = match mnemonic {
                Add => Adc,
                Sub => Sbb,
                other => other,
            };
        }
        result
    }

    fn wide_product(&mut self, left: &[VReg], right: &[VReg]) -> Parts {
        let count = left.len();
        let mut sum: Parts = (0..count).map(|_| self.number(0)).collect();
        for (row, &factor) in left.iter().enumerate() {
            for (place, &other) in (row..count).zip(right) {
                if self.bits_in(factor, 8) == 0 || self.bits_in(other, 8) == 0 {
                    continue;
                }
                let mut product: Parts = if place + 1 == count {
                    smallvec![self.update(Imul, 8, factor, [Read(other, 8)])]
                } else {
                    let (low, high) = self.full_product(Mul, factor, other, 8);
                    smallvec![low, high]
                };
                product.resize_with(count - place, || self.number(0));
                if place > 0 {
                    product = self.word_by_word(Add, &sum[place..], &product);
                }
                sum[place..].copy_from_slice(&product);
            }
        }
        sum
    }

    /// A left shift is a right shift of the words in reverse.
    fn wide_shift(&mut self, op: BinaryOp, value: Term, count: Term) -> Parts {
        let (is_left, is_signed) = (op == BinaryOp::Shl, op == BinaryOp::AShr);
        let (single, double) = match op {
            BinaryOp::Shl => (Shl, Shld),
            BinaryOp::LShr => (Shr, Shrd),
            _ => (Sar, Shrd),
        };
        let mut words = match is_left {
            true => self.parts(value).into_iter().rev().collect(),
            false => self.extended_words(value, is_signed),
        };
        let (fill, length) = (self.word_above(&words, is_signed), words.len());
        let constant = count
            .constant()
            .and_then(|it| self.words_of(it))
            .map(|it| it[0]);
        let count = self.register(count);
        for index in 0..length {
            let (word, next) = (words[index], words.get(index + 1).map(|&it| Read(it, 8)));
            words[index] = match (constant.map(|it| it % 64), next) {
                (Some(0), _) => word,
                (Some(bits), None) => self.shift_by(single, word, bits as u32, 8),
                (Some(bits), Some(next)) => {
                    self.update(double, 8, word, [next, Immediate(bits as i64)])
                }
                (None, None) => self.shift_by_register(single, word, count, 8),
                (None, Some(next)) => self.update(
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
                    self.set_flags(Test, Read(count, 4), Immediate(64 * step as i64));
                    words = self.moved_if(Condition::NotEqual, &moved, &words, 8);
                }
            }
        }
        if is_left {
            words.reverse();
        }
        words
    }

    fn wide_divide(&mut self, op: BinaryOp, bits: u32, left: Term, right: Term) -> Term {
        if bits > 128 {
            return self.unsupported(left.ty, "division of more than 128 bits is not supported");
        }
        let (name, is_signed) = match op {
            BinaryOp::UDiv => ("__udivti3", false),
            BinaryOp::URem => ("__umodti3", false),
            BinaryOp::SDiv => ("__divti3", true),
            _ => ("__modti3", true),
        };
        let whole = self.pool.int_type(128);
        let arguments = [left, right].map(|it| self.resize(it, whole, is_signed));
        let result = self.library(name, whole, &arguments);
        self.reinterpret(result, left.ty)
    }

    pub(super) fn wide_flags(
        &mut self,
        predicate: IntPredicate,
        left: Term,
        right: Term,
    ) -> Condition {
        use IntPredicate::*;
        // A subtraction's borrow runs through all words, but its zero flag tells only of the last.
        if matches!(predicate, Ugt | Ule | Sgt | Sle) {
            return self.wide_flags(predicate.swapped(), right, left);
        }
        let [left, right] = [left, right].map(|it| self.extended_words(it, predicate.is_signed()));
        if matches!(predicate, Eq | Ne) {
            let differences = self.word_by_word(Xor, &left, &right).into_iter();
            differences.reduce(|any, word| self.update(Or, 8, any, [Read(word, 8)]));
        } else {
            self.word_by_word(Sub, &left, &right);
        }
        compare::condition_for(predicate)
    }
}
