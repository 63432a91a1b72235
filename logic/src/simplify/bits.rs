//! Operations that move bits. Cutting a value into bytes and joining them gives the same term back.

use super::polynomial::Polynomial;
use crate::Number;
use crate::term::{Op, Sign, Term, Terms};

impl Terms {
    /// So many bits, from bit `low` up.
    pub fn extract(&self, mut x: Term, mut low: u32, width: u32) -> Term {
        assert!(width > 0 && low + width <= self.width(x), "the bits exist");
        while width < self.width(x) {
            let node = self.node(x);
            let fits = |part: Term| low + width <= self.width(part);
            (x, low) = match (&node.op, &node.operands[..]) {
                (&Op::Extract(skipped), &[whole]) => (whole, low + skipped),
                (Op::Concat, &[_, part]) | (Op::SignExtend, &[part]) if fits(part) => (part, low),
                (Op::Concat, &[high, part]) if low >= self.width(part) => {
                    (high, low - self.width(part))
                }
                (Op::SignExtend, &[part]) if width == 1 => (part, self.width(part) - 1),
                _ => return self.make(Op::Extract(low), &[x], width),
            };
        }
        x
    }

    pub fn bit(&self, x: Term, index: u32) -> Term {
        self.extract(x, index, 1)
    }

    pub fn concat(&self, high: Term, low: Term) -> Term {
        let width = self.width(high) + self.width(low);
        if let (&Op::Extract(from), &[whole]) = (&self.node(high).op, &self.node(high).operands[..])
            && let Some(start) = from.checked_sub(self.width(low))
            && self.extract(whole, start, self.width(low)) == low
        {
            return self.extract(whole, start, width);
        }
        self.make(Op::Concat, &[high, low], width)
    }

    /// The parts as one, with the first lowest.
    pub fn join(&self, parts: impl IntoIterator<Item = Term>) -> Term {
        let joined = parts.into_iter().reduce(|low, high| self.concat(high, low));
        joined.expect("there is a part")
    }

    /// Extends or truncates.
    pub fn extend(&self, sign: Sign, x: Term, width: u32) -> Term {
        let node = self.node(x);
        match (sign, &node.op, &node.operands[..]) {
            _ if width <= node.width => self.extract(x, 0, width),
            (_, Op::Concat, &[high, low]) if self.as_number(high) == Some(0) => {
                self.concat(self.number(width - self.width(low), 0), low)
            }
            (Sign::Unsigned, ..) => self.concat(self.number(width - node.width, 0), x),
            (Sign::Signed, Op::SignExtend, &[inner]) => self.make(Op::SignExtend, &[inner], width),
            (Sign::Signed, ..) => self.make(Op::SignExtend, &[x], width),
        }
    }

    /// A constant amount of shifting, which is at most the width.
    fn fixed_amount(&self, amount: Term) -> Option<u32> {
        let width = self.width(amount);
        let amount = u32::try_from(self.as_constant(amount)?);
        Some(amount.map_or(width, |amount| amount.min(width)))
    }

    pub fn shift_left(&self, x: Term, amount: Term) -> Term {
        let width = self.common_width(x, amount);
        let shifted = |x| self.make(Op::ShiftLeft, &[x, amount], width);
        let factor = match self.fixed_amount(amount) {
            Some(amount) => Polynomial::constant(width, Number::from(1_u8) << amount),
            None => Polynomial::variable(width, shifted(self.number(width, 1))),
        };
        self.equal_to(self.polynomial(x).times(&factor), |_| shifted(x))
    }

    pub fn shift_right(&self, sign: Sign, x: Term, amount: Term) -> Term {
        let width = self.common_width(x, amount);
        let keep_from = |low: u32| self.extend(sign, self.extract(x, low, width - low), width);
        match (self.fixed_amount(amount), sign) {
            (Some(amount), _) if amount < width => keep_from(amount),
            (Some(_), Sign::Signed) => keep_from(width - 1),
            (Some(_), Sign::Unsigned) => self.number(width, 0),
            (None, _) => self.make(Op::ShiftRight(sign), &[x, amount], width),
        }
    }
}
