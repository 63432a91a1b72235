//! The ways to make a term. Each simplifies what it can.
//!
//! A SAT solver cannot show that `x * y` is `y * x` at 32 bits, so sharing matters more than solving.
//! Sums and products have a normal form, and so do conjunctions. Two terms with the same normal form
//! are one term: the one that was made first. So a term keeps the shape that the program gave it,
//! which is the easiest for the solver.

mod arithmetic;
mod bits;
mod logic;
mod polynomial;

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::polynomial::Polynomial;
use crate::term::Term;

#[derive(Default)]
pub(crate) struct NormalForms {
    polynomials: Table<Polynomial>,
    /// For an equation, the difference of its sides.
    equations: Table<Polynomial>,
    /// The terms that a conjunction is of, in order.
    conjunctions: Table<Vec<Term>>,
}

/// Terms with their normal forms of one kind.
struct Table<Form> {
    forms: RefCell<FxHashMap<Term, Rc<Form>>>,
    terms: RefCell<FxHashMap<Rc<Form>, Term>>,
}

impl<Form> Default for Table<Form> {
    fn default() -> Self {
        Self {
            forms: RefCell::default(),
            terms: RefCell::default(),
        }
    }
}

impl<Form: Eq + Hash> Table<Form> {
    fn form_of(&self, term: Term) -> Option<Rc<Form>> {
        self.forms.borrow().get(&term).cloned()
    }

    /// The term with this form. If there is none yet, `make` makes it.
    fn share(&self, form: Form, make: impl FnOnce(&Form) -> Term) -> Term {
        if let Some(&known) = self.terms.borrow().get(&form) {
            return known;
        }
        let (term, form) = (make(&form), Rc::new(form));
        self.forms.borrow_mut().entry(term).or_insert(form.clone());
        self.terms.borrow_mut().insert(form, term);
        term
    }
}
