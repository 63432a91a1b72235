//! Fills in the left side of a pattern with types, flags and constants, as real IR.

use std::rc::Rc;

use super::super::choices::Choices;
use super::super::questions::Question;
use super::super::typing::can_give;
use super::super::{InstTerm, Literal, Pattern, Term, Variable};
use crate::ir::*;
use crate::prove::values::floats::special_values;

/// An integer up to this width is tried with every value.
pub const SMALL_WIDTH: u32 = 4;

/// One way to fill in a pattern's left side, as a list of instructions.
pub struct Instance<'a> {
    pool: &'a Rc<Pool>,
    pattern: &'a Pattern,
    choices: &'a mut Choices,
    widths: &'a [u32],
    pub parameters: Vec<Type>,
    /// Their operands are numbered as the function that is built from them will number its values.
    pub insts: Vec<InstData>,
    pub bound: [Option<(Value, Type)>; Variable::MOST],
}

impl<'a> Instance<'a> {
    /// Its integers have these widths. `None` if the choices do not fit together.
    pub fn choose(
        pool: &'a Rc<Pool>,
        pattern: &'a Pattern,
        widths: &'a [u32],
        choices: &'a mut Choices,
    ) -> Option<Self> {
        let mut instance = Self {
            pool,
            pattern,
            choices,
            widths,
            parameters: Vec::new(),
            insts: Vec::new(),
            bound: Default::default(),
        };
        let types = instance.types();
        let ty = instance.choices.among(&types)?;
        instance.add(&pattern.left, ty)?;
        Some(instance)
    }

    fn types(&self) -> Vec<Type> {
        let integers = self.widths.iter().map(|&width| self.pool.int_type(width));
        integers.chain([Type::FLOAT, Type::DOUBLE]).collect()
    }

    fn add(&mut self, term: &Term, ty: Type) -> Option<Value> {
        match term {
            Term::Literal(literal) => self.literal(*literal, ty),
            Term::Inst(inst) => self.add_inst(inst, ty),
            Term::Question(..) => None,
            Term::Variable(variable) => {
                let (value, own_type) = match self.bound[variable.index] {
                    Some(earlier) => earlier,
                    None => (self.fresh(*variable, ty)?, ty),
                };
                self.bound[variable.index] = Some((value, own_type));
                (own_type == ty).then_some(value)
            }
        }
    }

    fn literal(&self, literal: Literal, ty: Type) -> Option<Value> {
        Some(self.constant(ty, literal.bits(self.pool, ty)?))
    }

    fn constant(&self, ty: Type, bits: u128) -> Value {
        match self.pool.float_kind(ty) {
            Some(_) => self.pool.float(ty, bits).into(),
            None => self.pool.int(ty, bits as i128).into(),
        }
    }

    fn any_constant(&mut self, ty: Type) -> Option<Value> {
        let bits = self.choices.among(&values_of(self.pool, ty))?;
        Some(self.constant(ty, bits))
    }

    /// A value that a condition asks about is given each shape that makes something known of it.
    fn fresh(&mut self, variable: Variable, ty: Type) -> Option<Value> {
        if variable.is_constant {
            return self.any_constant(ty);
        }
        self.parameters.push(ty);
        let parameter = Value::Arg(Arg::from_u32(self.parameters.len() as u32 - 1));
        let is_asked = |condition| asks_about(condition, variable, false);
        if !self.pattern.conditions.iter().any(is_asked) {
            return Some(parameter);
        }
        let shapes = [BinaryOp::And, BinaryOp::Or, BinaryOp::AShr].map(Op::Binary);
        let op = self.choices.among(&[&shapes[..], &[Op::Freeze]].concat())?;
        let mut operands = vec![parameter];
        if op != Op::Freeze {
            self.pool.int_bits(ty)?;
            operands.push(self.any_constant(ty)?);
        }
        Some(self.push(InstData::new(op, ty, &operands)))
    }

    fn add_inst(&mut self, term: &InstTerm, ty: Type) -> Option<Value> {
        let mut types = self.types();
        types.retain(|&operand| can_give(self.pool, term.op, operand, ty));
        let operand_type = self.choices.among(&types)?;
        let mut data = InstData::new(term.op, ty, &[]);
        for (index, operand) in term.operands.iter().enumerate() {
            let is_condition = term.op == Op::Select && index == 0;
            data.operands
                .push(self.add(operand, if is_condition { Type::I1 } else { operand_type })?);
        }
        let is_integer_select = term.op == Op::Select && self.pool.float_kind(ty).is_none();
        let optional =
            (term.op.allowed_flags() & (Flags::POISON_GENERATING | Flags::NSZ)) - term.flags;
        data.flags = term.flags;
        for flag in optional.iter().filter(|_| !is_integer_select) {
            data.flags.set(flag, self.choices.below(2) == 1);
        }
        let value = self.push(data);
        if let Some(name) = term.name {
            self.bound[name.index] = Some((value, ty));
        }
        Some(value)
    }

    fn push(&mut self, data: InstData) -> Value {
        self.insts.push(data);
        Inst::from_u32(self.insts.len() as u32 - 1).into()
    }

    /// A function that returns the instance, and the instruction that it returns.
    pub fn build(&self) -> (Module, Global, Inst) {
        let (pool, mut module) = (self.pool, Module::new(self.pool.clone()));
        let root = Inst::from_u32(self.insts.len() as u32 - 1);
        let ty = pool.function_type(self.insts[self.insts.len() - 1].ty, &self.parameters, false);
        let kind = GlobalKind::Function {
            signature: pool.signature(SignatureData::plain(ty)),
            extras: Vec::new(),
        };
        let body = Function::new(
            pool.clone(),
            self.parameters.iter().map(|&ty| (ty, Name::NONE)),
        );
        let mut editor = Editor::new(&mut module, None);
        let global = editor.add_global(
            Header::new(pool.name("f"), Linkage::External, kind),
            Some(body),
        );
        editor.focus_on(global);
        let block = editor.add_block(Name::NONE, None);
        for data in &self.insts {
            editor.insert(At::End(block), data.clone());
        }
        editor.build(At::End(block)).ret(Some(root.into()));
        (module, global, root)
    }
}

/// Whether a condition depends on what is known of a variable's bits.
fn asks_about(term: &Term, variable: Variable, is_asked: bool) -> bool {
    match term {
        Term::Variable(own) => is_asked && (*own == variable || *own == Variable::ROOT),
        Term::Question(Question::Width | Question::Mask | Question::Integer, _) => false,
        Term::Question(Question::Ufits | Question::Sfits, operands) => {
            asks_about(&operands[0], variable, true)
        }
        _ => {
            let is_question = matches!(term, Term::Question(..));
            term.operands()
                .iter()
                .any(|operand| asks_about(operand, variable, is_question))
        }
    }
}

/// Every value of a small integer. Of any other type, those at which rules tend to fail.
pub fn values_of(pool: &Pool, ty: Type) -> Vec<u128> {
    if let Some(kind) = pool.float_kind(ty) {
        return special_values(kind).collect();
    }
    let width = pool.bit_size(ty) as u32;
    if width <= SMALL_WIDTH {
        return (0..1 << width).collect();
    }
    let (ones, sign) = (low_mask(width), 1 << (width - 1));
    let (half, last_bit) = (1 << (width / 2), u128::from(width - 1));
    vec![
        0,
        1,
        2,
        3,
        last_bit,
        half,
        ones / 3,
        sign - 1,
        sign,
        ones - 2,
        ones,
    ]
}
