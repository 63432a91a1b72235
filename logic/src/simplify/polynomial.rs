//! Polynomials whose arithmetic wraps round. Their variables are terms.

use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

use crate::term::Term;
use crate::{Number, numbers};

/// Multiplying out makes a polynomial grow quickly. One that is larger than this is not kept.
const MOST_SUMMANDS: usize = 24;
const MOST_FACTORS: usize = 12;

/// Factors in order. The product of none is 1.
pub type Product = SmallVec<[Term; 2]>;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Polynomial {
    pub width: u32,
    /// Each product with its coefficient, which is not 0.
    pub summands: BTreeMap<Product, Number>,
}

impl Polynomial {
    pub fn constant(width: u32, value: Number) -> Self {
        let mut constant = Self {
            width,
            summands: BTreeMap::new(),
        };
        constant.add_summand(Product::new(), value);
        constant
    }

    pub fn variable(width: u32, term: Term) -> Self {
        let summands = [(smallvec![term], 1_u8.into())].into();
        Self { width, summands }
    }

    fn add_summand(&mut self, product: Product, coefficient: Number) {
        let before = self.summands.remove(&product).unwrap_or_default();
        let sum = numbers::cut(before + coefficient, self.width);
        if sum != Number::ZERO {
            self.summands.insert(product, sum);
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        for (product, coefficient) in &other.summands {
            sum.add_summand(product.clone(), coefficient.clone());
        }
        sum
    }

    pub fn negated(&self) -> Self {
        let mut negated = self.clone();
        for coefficient in negated.summands.values_mut() {
            *coefficient = numbers::negated(coefficient, self.width);
        }
        negated
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut result = Self::constant(self.width, Number::ZERO);
        for (left, left_coefficient) in &self.summands {
            for (right, right_coefficient) in &other.summands {
                let mut product: Product = left.iter().chain(right).copied().collect();
                product.sort_unstable();
                result.add_summand(product, left_coefficient * right_coefficient);
            }
        }
        result
    }

    pub fn is_small(&self) -> bool {
        self.summands.len() <= MOST_SUMMANDS
            && self.summands.keys().all(|it| it.len() <= MOST_FACTORS)
    }

    pub fn is_linear(&self) -> bool {
        self.summands.keys().all(|product| product.len() <= 1)
    }

    pub fn as_constant(&self) -> Option<Number> {
        let is_constant = self.summands.keys().all(Product::is_empty);
        is_constant.then(|| self.summands.values().sum())
    }

    pub fn as_variable(&self) -> Option<Term> {
        let (product, coefficient) = self.summands.first_key_value()?;
        let is_alone = self.summands.len() == 1 && product.len() == 1 && coefficient.bits() == 1;
        is_alone.then(|| product[0])
    }
}
