//! Formulas as text, with recurrences written as the books write them: `{%a,+,4}<%loop>`.

use super::{Atom, Evolution, Expr, Term};
use crate::ir::{Block, Value};
use crate::text;

impl Evolution<'_> {
    pub fn show(&self, expr: &Expr) -> String {
        let header_of = |atom: &Atom| match *atom {
            Atom::Iteration(header, _) => Some(header),
            _ => None,
        };
        let atoms = expr.terms().iter().flat_map(|term| &term.factors);
        let headers = atoms.filter_map(header_of);
        match headers.max_by_key(|&header| self.loops.depth(header)) {
            Some(innermost) => self.show_recurrence(expr, innermost),
            None => self.show_sum(expr),
        }
    }

    fn show_recurrence(&self, expr: &Expr, header: Block) -> String {
        let links: Vec<String> = expr.chain(header).iter().map(|it| self.show(it)).collect();
        format!("{{{}}}<{}>", links.join(",+,"), self.body.spell(header))
    }

    /// A pointer comes first, then what is added, then what is taken away.
    fn show_sum(&self, expr: &Expr) -> String {
        let mut terms = expr.terms().to_vec();
        let constant = expr.constant_part();
        if constant != 0 || terms.is_empty() {
            terms.push(Term {
                coefficient: constant,
                factors: [].into_iter().collect(),
            });
        }
        terms.sort_by_key(|term| {
            (
                self.base(&term.clone().into()).is_none(),
                term.coefficient < 0,
            )
        });
        let mut text = String::new();
        for term in terms {
            text += match (text.is_empty(), term.coefficient < 0) {
                (true, true) => "-",
                (true, false) => "",
                (false, true) => " - ",
                (false, false) => " + ",
            };
            let size = term.coefficient.unsigned_abs();
            let number = (size != 1 || term.factors.is_empty()).then(|| size.to_string());
            let factors = term.factors.iter().map(|atom| self.show_atom(atom));
            text += &Vec::from_iter(number.into_iter().chain(factors)).join(" * ");
        }
        text
    }

    fn show_atom(&self, atom: &Atom) -> String {
        match *atom {
            Atom::Value(value, reading) => {
                let name = match value {
                    Value::Const(constant) => text::view::constant(self.body.module, constant),
                    local => self.body.spell(local),
                };
                match reading.is_signed || self.is_pointer(value) {
                    true => name,
                    false => format!("u{}({name})", reading.bits),
                }
            }
            Atom::Iteration(..) => self.show(&atom.clone().into()),
            Atom::Wrapped(ref inner, reading) => {
                let sign = if reading.is_signed { 'i' } else { 'u' };
                format!("{sign}{}({})", reading.bits, self.show(inner))
            }
            Atom::Max(ref both, _) => {
                format!("max({}, {})", self.show(&both[0]), self.show(&both[1]))
            }
            Atom::Quotient(ref inner, divisor, _) => {
                format!("floor(({}) / {divisor})", self.show(inner))
            }
            Atom::Unknown => "?".to_owned(),
        }
    }
}
