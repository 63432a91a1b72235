//! Sums, products, quotients and comparisons.

use std::rc::Rc;

use super::polynomial::Polynomial;
use crate::term::{Op, Sign, Term, Terms};
use crate::{Number, numbers};

impl Terms {
    pub(super) fn polynomial(&self, term: Term) -> Rc<Polynomial> {
        let (node, width) = (self.node(term), self.width(term));
        if let Op::Constant(value) = &node.op {
            return Rc::new(Polynomial::constant(width, value.clone()));
        }
        self.forms.polynomials.form_of(term).unwrap_or_else(|| {
            Rc::new(match node.op {
                Op::Not => Polynomial::constant(width, numbers::all_ones(width))
                    .minus(&self.polynomial(node.operands[0])),
                _ => Polynomial::variable(width, term),
            })
        })
    }

    /// The term that equals a polynomial. `make` gives one, if there is none yet.
    pub(super) fn equal_to(
        &self,
        form: Polynomial,
        make: impl FnOnce(&Polynomial) -> Term,
    ) -> Term {
        if let Some(value) = form.as_constant() {
            self.constant(form.width, value)
        } else if let Some(variable) = form.as_variable() {
            variable
        } else if form.is_small() {
            self.forms.polynomials.share(form, make)
        } else {
            make(&form)
        }
    }

    pub fn add(&self, x: Term, y: Term) -> Term {
        self.sum(Op::Add, x, y)
    }

    pub fn sub(&self, x: Term, y: Term) -> Term {
        self.sum(Op::Sub, x, y)
    }

    pub fn negate(&self, x: Term) -> Term {
        self.sub(self.number(self.width(x), 0), x)
    }

    fn sum(&self, op: Op, x: Term, y: Term) -> Term {
        let width = self.common_width(x, y);
        if width == 1 {
            return self.xor(x, y);
        }
        let (left, right) = (self.polynomial(x), self.polynomial(y));
        let sum = match op {
            Op::Add => left.plus(&right),
            _ => left.minus(&right),
        };
        let has_shrunk = sum.summands.len() < left.summands.len() + right.summands.len();
        self.equal_to(sum, |sum| match has_shrunk && sum.is_linear() {
            true => self.spell_out(sum),
            false => self.make(op, &[x, y], width),
        })
    }

    /// A linear polynomial as a term, in which what has cancelled no longer stands.
    fn spell_out(&self, sum: &Polynomial) -> Term {
        let summand = |(product, coefficient): (&super::polynomial::Product, &Number)| {
            let factor = self.constant(sum.width, coefficient.clone());
            match product.first() {
                None => factor,
                Some(&variable) if coefficient.bits() == 1 => variable,
                Some(&variable) => self.make(Op::Mul, &[variable, factor], sum.width),
            }
        };
        let summands = sum.summands.iter().rev().map(summand);
        let total = summands.reduce(|x, y| self.make(Op::Add, &[x, y], sum.width));
        total.expect("a constant is not spelled out")
    }

    pub fn mul(&self, x: Term, y: Term) -> Term {
        let width = self.common_width(x, y);
        if width == 1 {
            return self.and(x, y);
        }
        let product = self.polynomial(x).times(&self.polynomial(y));
        self.equal_to(product, |_| {
            self.make(Op::Mul, &[x.min(y), x.max(y)], width)
        })
    }

    /// Dividing by 0 gives 0.
    pub fn div(&self, sign: Sign, x: Term, y: Term) -> Term {
        let width = self.common_width(x, y);
        let zero = self.number(width, 0);
        if x == zero || y == zero {
            zero
        } else if x == y {
            self.extend(Sign::Unsigned, self.is_nonzero(x), width)
        } else if self.as_number(y) == Some(1) {
            x
        } else {
            self.make(Op::Div(sign), &[x, y], width)
        }
    }

    /// What [`Self::div`] leaves over.
    pub fn rem(&self, sign: Sign, x: Term, y: Term) -> Term {
        let width = self.common_width(x, y);
        let taken = self.polynomial(self.div(sign, x, y));
        let left_over = self.polynomial(x).minus(&taken.times(&self.polynomial(y)));
        self.equal_to(left_over, |_| self.make(Op::Rem(sign), &[x, y], width))
    }

    pub fn equal(&self, x: Term, y: Term) -> Term {
        let width = self.common_width(x, y);
        if x == y {
            return Term::TRUE;
        } else if width == 1 {
            return self.not(self.xor(x, y));
        }
        let difference = self.polynomial(x).minus(&self.polynomial(y));
        if let Some(constant) = difference.as_constant() {
            return self.truth(constant == Number::ZERO);
        }
        let piecewise = self.equal_by_parts(x, y);
        piecewise.or(self.equal_by_parts(y, x)).unwrap_or_else(|| {
            let either_way = difference.negated().min(difference);
            let make = |_: &Polynomial| self.make(Op::Equal, &[x.min(y), x.max(y)], 1);
            self.forms.equations.share(either_way, make)
        })
    }

    /// For a constant `y`, and an `x` that is partly constant.
    fn equal_by_parts(&self, x: Term, y: Term) -> Option<Term> {
        self.as_constant(y)?;
        let is_constant = |term| self.as_constant(term).is_some();
        match (&self.node(x).op, &self.node(x).operands[..]) {
            (Op::Choose, &[condition, first, second])
                if is_constant(first) && is_constant(second) =>
            {
                Some(self.choose(condition, self.equal(first, y), self.equal(second, y)))
            }
            (Op::Concat, &[high, low]) if is_constant(high) => {
                let (low_width, high_width) = (self.width(low), self.width(high));
                let highs = self.equal(high, self.extract(y, low_width, high_width));
                Some(self.and(highs, self.equal(low, self.extract(y, 0, low_width))))
            }
            _ => None,
        }
    }

    pub fn is_zero(&self, x: Term) -> Term {
        self.equal(x, self.number(self.width(x), 0))
    }

    pub fn is_nonzero(&self, x: Term) -> Term {
        self.not(self.is_zero(x))
    }

    pub fn is_negative(&self, x: Term) -> Term {
        self.bit(x, self.width(x) - 1)
    }

    pub fn less(&self, sign: Sign, x: Term, y: Term) -> Term {
        self.common_width(x, y);
        match (sign, self.as_number(y)) {
            _ if x == y => Term::FALSE,
            (Sign::Unsigned, Some(0)) => Term::FALSE,
            (Sign::Unsigned, Some(1)) => self.is_zero(x),
            (Sign::Signed, Some(0)) => self.is_negative(x),
            _ => self.make(Op::Less(sign), &[x, y], 1),
        }
    }

    pub fn at_most(&self, sign: Sign, x: Term, y: Term) -> Term {
        self.not(self.less(sign, y, x))
    }

    pub(super) fn common_width(&self, x: Term, y: Term) -> u32 {
        assert_eq!(self.width(x), self.width(y), "operands are equally wide");
        self.width(x)
    }
}
