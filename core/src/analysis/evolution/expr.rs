//! Polynomials over the whole numbers, which never wrap: `4 * k + 8 * %n - 8`.
//!
//! The iteration that a loop is in is a variable like any other. So the recurrence `{a,+,b}` is
//! simply `a + b * k`, and adding or multiplying recurrences needs no rules of its own.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use crate::ir::{Block, Value, low_mask, sign_extend};

/// A larger polynomial is given up, so that no question takes long.
const MOST_TERMS: usize = 12;
const MOST_FACTORS: usize = 4;
/// A sum of squares has this order.
pub const HIGHEST_ORDER: u32 = 3;

/// A way to read a pattern of at most 64 bits as a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub bits: u32,
    pub is_signed: bool,
}

impl Reading {
    pub fn new(bits: u32, is_signed: bool) -> Self {
        Self { bits, is_signed }
    }

    pub fn least(self) -> i128 {
        -(i128::from(self.is_signed) << (self.bits - 1))
    }

    pub fn greatest(self) -> i128 {
        self.least() + low_mask(self.bits) as i128
    }

    /// The number that has the same low bits as `number`.
    pub fn wrap(self, number: i128) -> i128 {
        let low = number as u128 & low_mask(self.bits);
        match self.is_signed {
            true => sign_extend(low, self.bits),
            false => low as i128,
        }
    }
}

/// A variable of a polynomial.
#[derive(Clone, Debug)]
pub enum Atom {
    /// A value that is not looked into.
    Value(Value, Reading),
    /// With order 1, how many iterations the loop with this header has finished: k. A higher order
    /// is the binomial coefficient "k choose order", which is the running sum of the order below.
    Iteration(Block, u32),
    /// What is left of a number in the bits of a reading.
    Wrapped(Rc<Expr>, Reading),
    /// The greater of two numbers, both of which fit the reading.
    Max(Rc<[Expr; 2]>, Reading),
    /// A number that fits the unsigned reading, divided by a positive one and rounded down.
    Quotient(Rc<Expr>, i128, Reading),
    /// What is left of a polynomial that grew too large. It does not even equal itself.
    Unknown,
}

impl PartialEq for Atom {
    fn eq(&self, other: &Self) -> bool {
        use Atom::*;
        match (self, other) {
            (Value(a, b), Value(c, d)) => (a, b) == (c, d),
            (Iteration(a, b), Iteration(c, d)) => (a, b) == (c, d),
            (Wrapped(a, b), Wrapped(c, d)) => (a, b) == (c, d),
            (Max(a, _), Max(b, _)) => a == b,
            (Quotient(a, b, _), Quotient(c, d, _)) => (a, b) == (c, d),
            _ => false,
        }
    }
}

impl Atom {
    /// The polynomials that it is made from.
    pub fn parts(&self) -> &[Expr] {
        match self {
            Self::Wrapped(inner, _) | Self::Quotient(inner, ..) => std::slice::from_ref(inner),
            Self::Max(both, _) => &both[..],
            Self::Value(..) | Self::Iteration(..) | Self::Unknown => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Term {
    pub coefficient: i128,
    pub factors: SmallVec<[Atom; 1]>,
}

impl Term {
    /// Whether the two differ at most in their coefficients.
    pub fn is_like(&self, other: &Self) -> bool {
        let count = |term: &Self, atom| term.factors.iter().filter(|&it| it == atom).count();
        self.factors.len() == other.factors.len()
            && (self.factors.iter()).all(|atom| count(self, atom).max(1) == count(other, atom))
    }

    fn times(&self, other: &Self) -> Option<Expr> {
        let mut product = Self {
            coefficient: self.coefficient.checked_mul(other.coefficient)?,
            factors: self.factors.clone(),
        };
        let mut squares = Vec::new();
        for factor in &other.factors {
            let twin = (product.factors.iter()).position(
                |known| matches!((known, factor), (Atom::Iteration(a, _), Atom::Iteration(b, _)) if a == b),
            );
            match (twin.map(|twin| product.factors.remove(twin)), factor) {
                (None, _) => product.factors.push(factor.clone()),
                (Some(Atom::Iteration(header, 1)), Atom::Iteration(_, 1)) => squares.push(header),
                (Some(_), _) => return None,
            }
        }
        // k * k is 2 * (k choose 2) + k.
        let square = |product: Expr, &header: &Block| {
            let pairs = Expr::from(Atom::Iteration(header, 2));
            product.times(&pairs.scaled(2).plus(&Expr::iteration(header)))
        };
        (product.factors.len() <= MOST_FACTORS).then(|| squares.iter().fold(product.into(), square))
    }
}

/// A constant, plus terms of which no two are alike. The terms stay in the order in which they were
/// added, because handles cannot be sorted.
#[derive(Clone, Debug, Default)]
pub struct Expr {
    constant: i128,
    terms: Vec<Term>,
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        let is_shared = |term: &Term| {
            (other.terms.iter()).any(|it| it.coefficient == term.coefficient && it.is_like(term))
        };
        self.constant == other.constant
            && self.terms.len() == other.terms.len()
            && self.terms.iter().all(is_shared)
    }
}

impl From<i128> for Expr {
    fn from(constant: i128) -> Self {
        Self {
            constant,
            terms: Vec::new(),
        }
    }
}

impl From<Term> for Expr {
    fn from(term: Term) -> Self {
        match term.factors.is_empty() || term.coefficient == 0 {
            true => term.coefficient.into(),
            false => Self {
                constant: 0,
                terms: vec![term],
            },
        }
    }
}

impl From<Atom> for Expr {
    fn from(atom: Atom) -> Self {
        Self::from(Term {
            coefficient: 1,
            factors: smallvec![atom],
        })
    }
}

impl Expr {
    pub fn iteration(header: Block) -> Self {
        Atom::Iteration(header, 1).into()
    }

    pub fn wrapped(self, reading: Reading) -> Self {
        match self.as_constant() {
            Some(number) => reading.wrap(number).into(),
            None => Atom::Wrapped(Rc::new(self), reading).into(),
        }
    }

    pub fn max(self, other: Self, reading: Reading) -> Self {
        match self.minus(&other).as_constant() {
            Some(0..) => self,
            Some(_) => other,
            None => Atom::Max(Rc::new([self, other]), reading).into(),
        }
    }

    /// For a number that fits this many bits, unsigned.
    pub fn quotient(self, divisor: i128, bits: u32) -> Self {
        match self.varying_part().divided_exactly(divisor) {
            Some(part) => part.offset(self.constant.div_euclid(divisor)),
            None => Atom::Quotient(Rc::new(self), divisor, Reading::new(bits, false)).into(),
        }
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn constant_part(&self) -> i128 {
        self.constant
    }

    /// All but the constant.
    pub fn varying_part(&self) -> Self {
        Self {
            constant: 0,
            terms: self.terms.clone(),
        }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn is_zero(&self) -> bool {
        self.as_constant() == Some(0)
    }

    /// Whether any atom passes the test, those inside other atoms included.
    pub fn mentions(&self, test: &impl Fn(&Atom) -> bool) -> bool {
        let mut atoms = self.terms.iter().flat_map(|term| &term.factors);
        atoms.any(|atom| test(atom) || atom.parts().iter().any(|part| part.mentions(test)))
    }

    /// The values that it is made from, each once.
    pub fn values(&self) -> Vec<Value> {
        let mut values = Vec::new();
        for atom in self.terms.iter().flat_map(|term| &term.factors) {
            let found = match *atom {
                Atom::Value(value, _) => vec![value],
                _ => atom.parts().iter().flat_map(Self::values).collect(),
            };
            for value in found {
                if !values.contains(&value) {
                    values.push(value);
                }
            }
        }
        values
    }

    pub fn is_unknown(&self) -> bool {
        self.mentions(&|atom| matches!(atom, Atom::Unknown))
    }

    /// How many atoms it is written with.
    pub fn size(&self) -> usize {
        let atoms = self.terms.iter().flat_map(|term| &term.factors);
        let size = |atom: &Atom| 1 + atom.parts().iter().map(Self::size).sum::<usize>();
        atoms.map(size).sum()
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.checked_plus(other).unwrap_or(Atom::Unknown.into())
    }

    fn checked_plus(&self, other: &Self) -> Option<Self> {
        let mut terms = self.terms.clone();
        for term in &other.terms {
            match terms.iter_mut().find(|known| known.is_like(term)) {
                Some(known) => {
                    known.coefficient = known.coefficient.checked_add(term.coefficient)?
                }
                None => terms.push(term.clone()),
            }
        }
        terms.retain(|term| term.coefficient != 0);
        let constant = self.constant.checked_add(other.constant)?;
        (terms.len() <= MOST_TERMS).then_some(Self { constant, terms })
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.scaled(-1))
    }

    pub fn offset(&self, added: i128) -> Self {
        self.plus(&added.into())
    }

    pub fn scaled(&self, factor: i128) -> Self {
        self.with_coefficients(|coefficient| coefficient.checked_mul(factor))
            .unwrap_or(Atom::Unknown.into())
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = self.scaled(other.constant);
        product = product.plus(&other.varying_part().scaled(self.constant));
        for left in &self.terms {
            for right in &other.terms {
                product = product.plus(&left.times(right).unwrap_or(Atom::Unknown.into()));
            }
        }
        product
    }

    /// Only if each coefficient, and the constant, is a multiple of the divisor.
    pub fn divided_exactly(&self, divisor: i128) -> Option<Self> {
        self.with_coefficients(|it| (it.checked_rem(divisor)? == 0).then(|| it / divisor))
    }

    /// Changes the constant and each coefficient.
    pub fn with_coefficients(&self, change: impl Fn(i128) -> Option<i128>) -> Option<Self> {
        let mut changed = self.clone();
        changed.constant = change(self.constant)?;
        for term in &mut changed.terms {
            term.coefficient = change(term.coefficient)?;
        }
        changed.terms.retain(|term| term.coefficient != 0);
        Some(changed)
    }

    /// Gives `(rest, factor)` such that this is `rest + factor * atom`.
    pub fn split(&self, atom: &Atom) -> (Self, Self) {
        let (mut rest, mut factor) = (Self::from(self.constant), Self::default());
        for mut term in self.terms.iter().cloned() {
            match term.factors.iter().position(|known| known == atom) {
                Some(place) => {
                    term.factors.remove(place);
                    factor = factor.plus(&term.into());
                }
                None => rest.terms.push(term),
            }
        }
        (rest, factor)
    }

    /// The `a`, `b`, `c` and so on of the chain of recurrences `{a,+,b,+,c}` in one loop.
    pub fn chain(&self, header: Block) -> Vec<Self> {
        let mut chain = vec![self.clone()];
        for order in 1..=HIGHEST_ORDER {
            let (rest, factor) = chain[0].split(&Atom::Iteration(header, order));
            chain[0] = rest;
            chain.push(factor);
        }
        while chain.len() > 1 && chain.last().is_some_and(Self::is_zero) {
            chain.pop();
        }
        chain
    }

    /// Replaces each factor for which `replacement` gives something. It does not look inside atoms.
    pub fn with_factors(&self, replacement: &impl Fn(&Atom) -> Option<Self>) -> Self {
        let term = |term: &Term| {
            let factor = |atom: &Atom| replacement(atom).unwrap_or_else(|| atom.clone().into());
            let factors = term.factors.iter().map(factor);
            factors.fold(Self::from(term.coefficient), |all, next| all.times(&next))
        };
        let terms = self.terms.iter().map(term);
        terms.fold(self.constant.into(), |sum, next| sum.plus(&next))
    }

    /// Replaces atoms wherever they are.
    pub fn substitute(&self, replacement: &impl Fn(&Atom) -> Option<Self>) -> Self {
        let inside = |part: &Self| part.substitute(replacement);
        self.with_factors(&|atom| {
            replacement(atom).or_else(|| match atom {
                Atom::Wrapped(inner, reading) => Some(inside(inner).wrapped(*reading)),
                Atom::Max(both, reading) => Some(inside(&both[0]).max(inside(&both[1]), *reading)),
                Atom::Quotient(inner, by, reading) => {
                    Some(inside(inner).quotient(*by, reading.bits))
                }
                Atom::Value(..) | Atom::Iteration(..) | Atom::Unknown => None,
            })
        })
    }
}
