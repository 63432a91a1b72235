//! Adders, multipliers and the like, as a schoolbook has them. A word's lowest bit comes first.

use super::circuit::{Circuit, Wire};
use crate::Number;

pub type Word = Vec<Wire>;

pub fn constant(value: &Number, width: u32) -> Word {
    (0..width)
        .map(|bit| Wire::fixed(value.bit(bit.into())))
        .collect()
}

pub fn as_constant(word: &[Wire]) -> Option<Number> {
    let is_fixed = word.iter().all(|wire| wire.is_fixed());
    is_fixed.then(|| read(word, &[0]))
}

/// The word's value in the first of the 64 cases.
pub fn read(word: &[Wire], values: &[u64]) -> Number {
    let mut number = Number::ZERO;
    for (wire, bit) in word.iter().zip(0..) {
        number.set_bit(bit, wire.read(values) & 1 == 1);
    }
    number
}

pub fn inverted(word: &[Wire]) -> Word {
    word.iter().map(|&wire| !wire).collect()
}

/// Cut short, or filled up with `fill`.
pub fn resized(word: &[Wire], width: usize, fill: Wire) -> Word {
    let mut word = word.to_vec();
    word.resize(width, fill);
    word
}

/// How many bits it has, without the zeros in front.
pub fn significant(word: &[Wire]) -> usize {
    let highest = word.iter().rposition(|&wire| wire != Wire::OFF);
    highest.map_or(1, |index| index + 1)
}

impl Circuit {
    pub fn inputs(&mut self, width: usize) -> Word {
        (0..width).map(|_| self.input()).collect()
    }

    pub fn bitwise(
        &mut self,
        gate: fn(&mut Self, Wire, Wire) -> Wire,
        x: &[Wire],
        y: &[Wire],
    ) -> Word {
        x.iter().zip(y).map(|(&x, &y)| gate(self, x, y)).collect()
    }

    pub fn choose_word(&mut self, condition: Wire, if_on: &[Wire], if_off: &[Wire]) -> Word {
        let pairs = if_on.iter().zip(if_off);
        pairs.map(|(&x, &y)| self.choose(condition, x, y)).collect()
    }

    pub fn any(&mut self, word: &[Wire]) -> Wire {
        word.iter().fold(Wire::OFF, |any, &bit| self.or(any, bit))
    }

    pub fn equal(&mut self, x: &[Wire], y: &[Wire]) -> Wire {
        let differences = self.bitwise(Self::xor, x, y);
        !self.any(&differences)
    }

    /// As unsigned numbers.
    pub fn less(&mut self, x: &[Wire], y: &[Wire]) -> Wire {
        let pairs = x.iter().zip(y);
        !pairs.fold(Wire::ON, |carry, (&x, &y)| self.majority([x, !y, carry]))
    }

    pub fn add(&mut self, x: &[Wire], y: &[Wire], mut carry: Wire) -> Word {
        let mut sum = self.bitwise(Self::xor, x, y);
        for (index, bit) in sum.iter_mut().enumerate() {
            *bit = self.xor(*bit, carry);
            carry = self.majority([x[index], y[index], carry]);
        }
        sum
    }

    pub fn subtract(&mut self, x: &[Wire], y: &[Wire]) -> Word {
        self.add(x, &inverted(y), Wire::ON)
    }

    pub fn negate_if(&mut self, condition: Wire, x: &[Wire]) -> Word {
        let negated = self.subtract(&vec![Wire::OFF; x.len()], x);
        self.choose_word(condition, &negated, x)
    }

    pub fn multiply(&mut self, x: &[Wire], y: &[Wire]) -> Word {
        let mut product = vec![Wire::OFF; x.len()];
        for (shift, &bit) in y.iter().enumerate().filter(|it| *it.1 != Wire::OFF) {
            let row = self.bitwise(Self::and, x, &vec![bit; x.len() - shift]);
            let sum = self.add(&product[shift..], &row, Wire::OFF);
            product[shift..].copy_from_slice(&sum);
        }
        product
    }

    /// The quotient and then the remainder, in one word, for a divisor that is not 0.
    pub fn divide(&mut self, x: &[Wire], y: &[Wire]) -> Word {
        // The remainder is less than the divisor, so it needs no more bits.
        let room = significant(y);
        let divisor = resized(y, room + 1, Wire::OFF);
        let (mut quotient, mut remainder) = (x.to_vec(), vec![Wire::OFF; room]);
        for bit in quotient.iter_mut().rev() {
            remainder.insert(0, *bit);
            *bit = !self.less(&remainder, &divisor);
            let reduced = self.subtract(&remainder[..room], &divisor);
            remainder = self.choose_word(*bit, &reduced, &remainder);
        }
        [quotient, resized(&remainder, x.len(), Wire::OFF)].concat()
    }

    pub fn shift_right(&mut self, x: &[Wire], amount: &[Wire], fill: Wire) -> Word {
        let mut word = x.to_vec();
        for (&bit, index) in amount.iter().zip(0_u32..) {
            let distance = (1_usize << index.min(30)).min(word.len());
            let shifted = resized(&word[distance..], word.len(), fill);
            word = self.choose_word(bit, &shifted, &word);
        }
        word
    }
}
