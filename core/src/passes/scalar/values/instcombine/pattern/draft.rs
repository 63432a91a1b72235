//! Works out the right side of a rule without touching the IR, since the rule may yet turn out not
//! to apply, and its step may be refused.

use smallvec::SmallVec;

use super::super::{Edit, Site, rewrite_in_place};
use super::questions::{Answer, Question};
use super::typing::{Typing, is_well_typed};
use super::{Bindings, InstTerm, Literal, Term, Variable};
use crate::ir::*;
use crate::trace::Step;

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Existing(Value),
    /// A place among the draft's instructions.
    Drafted(usize),
}

struct DraftedInst {
    op: Op,
    flags: Flags,
    ty: Type,
    operands: SmallVec<[Operand; 3]>,
}

pub struct Draft<'a> {
    site: &'a Site<'a>,
    bindings: &'a Bindings,
    /// Each after those that it uses.
    insts: Vec<DraftedInst>,
}

impl<'a> Draft<'a> {
    pub fn new(site: &'a Site, bindings: &'a Bindings) -> Self {
        Self {
            site,
            bindings,
            insts: Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.insts.len()
    }

    /// Whether the result is the very instruction that is there.
    pub fn changes_nothing(&self, result: Operand) -> bool {
        let (Operand::Drafted(index), root) = (result, self.site.data()) else {
            return false;
        };
        let (made, operands) = (&self.insts[index], root.operands.iter().copied());
        (made.op, made.flags) == (root.op, root.flags)
            && operands
                .map(Operand::Existing)
                .eq(made.operands.iter().copied())
    }

    pub fn holds(&mut self, condition: &Term) -> bool {
        let answer = self.existing(condition, Some(Type::I1));
        answer.and_then(|answer| self.site.pool().as_int(answer)) == Some(1)
    }

    /// Gives `None` if the term cannot have the type that is wanted, or folds to poison.
    pub fn add(&mut self, term: &Term, wanted: Option<Type>) -> Option<Operand> {
        let operand = match term {
            Term::Variable(variable) => Operand::Existing(self.bindings.get(*variable)),
            Term::Literal(literal) => Operand::Existing(self.literal(*literal, wanted?)?.into()),
            Term::Question(question, terms) => {
                Operand::Existing(self.answer(*question, terms, wanted)?.into())
            }
            Term::Inst(inst) => self.add_inst(inst, self.typing().own_type(term).or(wanted)?)?,
        };
        wanted
            .is_none_or(|wanted| wanted == self.type_of(operand))
            .then_some(operand)
    }

    fn existing(&mut self, term: &Term, wanted: Option<Type>) -> Option<Value> {
        match self.add(term, wanted)? {
            Operand::Existing(value) => Some(value),
            Operand::Drafted(_) => None,
        }
    }

    fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Existing(value) => self.site.type_of(value),
            Operand::Drafted(index) => self.insts[index].ty,
        }
    }

    fn typing(&self) -> Typing<impl Fn(Variable) -> Type + use<'a>> {
        let (site, bindings) = (self.site, self.bindings);
        Typing(move |variable| site.type_of(bindings.get(variable)))
    }

    fn literal(&self, literal: Literal, ty: Type) -> Option<Const> {
        let pool = self.site.pool();
        Some(match literal.bits(pool, ty)? {
            0 => pool.zero(ty),
            bits if matches!(literal, Literal::Float(_)) => pool.float(ty, bits),
            bits => pool.int(ty, bits as i128),
        })
    }

    fn answer(
        &mut self,
        question: Question,
        terms: &[Term],
        wanted: Option<Type>,
    ) -> Option<Const> {
        let pool = self.site.pool();
        let common = self.typing().free_type(terms);
        let values = terms
            .iter()
            .map(|term| self.existing(term, self.typing().own_type(term).or(common)));
        let values: SmallVec<[Value; 2]> = values.collect::<Option<_>>()?;
        match question.ask(self.site, &values)? {
            Answer::Truth(truth) => Some(pool.bool(truth)),
            Answer::Number(number) => {
                let ty = wanted.or(common)?;
                let width = pool.int_bits(ty).filter(|&width| width <= 128)?;
                (number <= low_mask(width)).then(|| pool.int(ty, number as i128))
            }
        }
    }

    fn add_inst(&mut self, term: &InstTerm, ty: Type) -> Option<Operand> {
        let operand_type = match term.op {
            Op::ICmp(_) | Op::Cast(_) => self.typing().free_type(&term.operands)?,
            _ => ty,
        };
        if !is_well_typed(self.site.pool(), term.op, operand_type, ty) {
            return None;
        }
        let mut operands = SmallVec::new();
        for (index, operand) in term.operands.iter().enumerate() {
            let is_condition = term.op == Op::Select && index == 0;
            operands.push(self.add(
                operand,
                Some(if is_condition { Type::I1 } else { operand_type }),
            )?);
        }
        let flags = term.flags | (term.inherited_flags - self.bindings.lacking);
        let inst = DraftedInst {
            op: term.op,
            flags: flags & term.op.allowed_flags(),
            ty,
            operands,
        };
        if let Some(constants) = inst.constant_operands() {
            let folded = self.site.fold(inst.op, inst.flags, ty, &constants)?;
            return (!self.site.pool().is_undef_or_poison(folded))
                .then_some(Operand::Existing(folded.into()));
        }
        self.insts.push(inst);
        Some(Operand::Drafted(self.insts.len() - 1))
    }

    pub fn into_edit(self, result: Operand) -> Edit {
        let (root, insts) = (self.site.inst, self.insts);
        match result {
            Operand::Existing(value) => Edit::Replace(value),
            Operand::Drafted(_) => Edit::with(move |step| build(step, root, &insts)),
        }
    }
}

impl DraftedInst {
    fn constant_operands(&self) -> Option<SmallVec<[Const; 3]>> {
        let as_constant = |operand: &Operand| match operand {
            Operand::Existing(value) => value.as_const(),
            Operand::Drafted(_) => None,
        };
        self.operands.iter().map(as_constant).collect()
    }
}

/// The last instruction takes the place of `root`, and so keeps its name.
fn build(step: &mut Step, root: Inst, insts: &[DraftedInst]) {
    let mut built: SmallVec<[Value; 3]> = SmallVec::new();
    for (index, inst) in insts.iter().enumerate() {
        let resolve = |operand: &Operand| match *operand {
            Operand::Existing(value) => value,
            Operand::Drafted(index) => built[index],
        };
        let operands: Operands = inst.operands.iter().map(resolve).collect();
        if index + 1 == insts.len() {
            rewrite_in_place(step, root, inst.op, inst.flags, &operands);
        } else {
            let builder = step.build(At::Before(root)).flags(inst.flags);
            built.push(builder.op(inst.op, inst.ty, &operands).into());
        }
    }
}
