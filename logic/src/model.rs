//! A value for every unknown, and so for every term.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::term::{Function, Op, Term, Terms};
use crate::{Number, numbers};

/// An unknown that it says nothing of is 0, and so is a function where it says nothing.
#[derive(Default)]
pub struct Model {
    pub(crate) results: FxHashMap<(Function, Vec<Number>), Number>,
    /// Those of the unknowns, and of the terms that have been worked out from them.
    values: RefCell<FxHashMap<Term, Number>>,
}

impl Model {
    /// Every unknown must be set before any value is asked for.
    pub fn set(&mut self, unknown: Term, value: Number) {
        self.values.get_mut().insert(unknown, value);
    }

    pub fn value(&self, terms: &Terms, term: Term) -> Number {
        let missing = terms.cone(&[term], |it| !self.values.borrow().contains_key(&it));
        for term in missing {
            if !self.values.borrow().contains_key(&term) {
                let value = self.compute(terms, term);
                self.values.borrow_mut().insert(term, value);
            }
        }
        self.values.borrow()[&term].clone()
    }

    pub fn holds(&self, terms: &Terms, condition: Term) -> bool {
        self.value(terms, condition).bit(0)
    }

    /// For a term whose operands have their values.
    pub(crate) fn compute(&self, terms: &Terms, term: Term) -> Number {
        let (node, values) = (terms.node(term), self.values.borrow());
        let operands: SmallVec<[&Number; 3]> = node.operands.iter().map(|it| &values[it]).collect();
        let given = || match &node.op {
            Op::Constant(value) => Some(value.clone()),
            &Op::Apply(function) => {
                let arguments = operands.iter().copied().cloned().collect();
                self.results.get(&(function, arguments)).cloned()
            }
            _ => None,
        };
        let computed = numbers::compute(terms, node, &operands);
        computed.or_else(given).unwrap_or_default()
    }
}
