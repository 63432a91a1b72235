//! Fits the left side of a rule to an instruction.

use super::super::{Edit, Site};
use super::draft::Draft;
use super::{Author, InstTerm, Pattern, Term, Variable};
use crate::ir::{ConstKind, Flags, Inst, Pool, Value};

/// What the variables of a rule stand for.
pub struct Bindings {
    values: [Option<Value>; Variable::MOST],
    /// The flags that some matched instruction could have, and does not.
    pub(super) lacking: Flags,
}

impl Pattern {
    /// What to do to the instruction, if the rule applies to it.
    pub fn apply(&self, site: &Site) -> Option<(Bindings, Edit)> {
        let mut bindings = Bindings {
            values: Default::default(),
            lacking: Flags::empty(),
        };
        bindings.bind(Variable::ROOT, site.inst.into());
        if !bindings.fit(site, &self.left, site.inst.into()) {
            return None;
        }
        let mut draft = Draft::new(site, &bindings);
        if !self
            .conditions
            .iter()
            .all(|condition| draft.holds(condition))
        {
            return None;
        }
        let Some(right) = &self.right else {
            return Some((bindings, Edit::Nothing));
        };
        let result = draft.add(right, Some(site.type_of(site.inst)))?;
        let is_pointless = match self.author {
            Author::Passwalk => draft.size() > left_unused(site, &self.left, site.inst, right),
            Author::User => draft.changes_nothing(result),
        };
        if is_pointless {
            return None;
        }
        let edit = draft.into_edit(result);
        Some((bindings, edit))
    }
}

impl Bindings {
    pub fn get(&self, variable: Variable) -> Value {
        self.values[variable.index].expect("a rule mentions only what its left side names")
    }

    fn bind(&mut self, variable: Variable, value: Value) -> bool {
        *self.values[variable.index].get_or_insert(value) == value
    }

    fn fit(&mut self, site: &Site, term: &Term, value: Value) -> bool {
        let pool = site.pool();
        match term {
            Term::Variable(variable) => {
                (!variable.is_constant || is_number(pool, value)) && self.bind(*variable, value)
            }
            Term::Literal(literal) => bits_of(pool, value)
                .is_some_and(|bits| literal.bits(pool, site.type_of(value)) == Some(bits)),
            Term::Inst(term) => value
                .as_inst()
                .is_some_and(|inst| self.fit_inst(site, term, inst)),
            Term::Question(..) => false,
        }
    }

    fn fit_inst(&mut self, site: &Site, term: &InstTerm, inst: Inst) -> bool {
        let data = site.inst(inst);
        if data.op != term.op || !data.flags.contains(term.flags) {
            return false;
        }
        self.lacking |= data.op.allowed_flags() - data.flags;
        let mut operands = term.operands.iter().zip(&data.operands);
        // In code that cannot be reached, an instruction may be built on itself.
        operands.all(|(term, &value)| value != site.inst.into() && self.fit(site, term, value))
            && term.name.is_none_or(|name| self.bind(name, inst.into()))
    }
}

fn is_number(pool: &Pool, value: Value) -> bool {
    matches!(
        pool.as_const_kind(value),
        Some(ConstKind::Int(_) | ConstKind::Float(_))
    )
}

/// The bits of a constant number or null pointer.
pub(super) fn bits_of(pool: &Pool, value: Value) -> Option<u128> {
    match *pool.as_const_kind(value)? {
        ConstKind::Int(bits) | ConstKind::Float(bits) => Some(bits),
        ConstKind::Zero => Some(0),
        _ => None,
    }
}

/// How many of the matched instructions go away when `inst` does.
fn left_unused(site: &Site, term: &Term, inst: Inst, right: &Term) -> usize {
    let below = |(term, &value): (&Term, &Value)| match (term, value) {
        (Term::Inst(inner), Value::Inst(inst))
            if site.has_one_use(inst) && inner.name.is_none_or(|name| right.uses_of(name) == 0) =>
        {
            left_unused(site, term, inst, right)
        }
        _ => 0,
    };
    1 + term
        .operands()
        .iter()
        .zip(site.operands(inst))
        .map(below)
        .sum::<usize>()
}
