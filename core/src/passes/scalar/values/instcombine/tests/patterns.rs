//! Checks a pattern on every instance of it: each width, each set of flags, each constant, and
//! then each input, poison included. The rule runs on real IR, as it does in the pass.

use std::rc::Rc;

use super::super::pattern::questions::Question;
use super::super::pattern::{InstTerm, Literal, Pattern, Term, Variable, parse};
use super::super::{Edit, Rewrite, Site, carry_out, dce};
use crate::ir::semantics::{Computation, Format, Operation, Scalar, float};
use crate::ir::*;
use crate::trace::{State, Workbench};

/// A pattern is checked up to the greatest width, of 4 at most, at which its variables together
/// have no more bits than this.
const MOST_BITS: usize = 12;

/// Floats cannot be enumerated at a small width, so these stand for them, each with both signs.
const FLOATS: [f64; 10] = [
    0.0,
    0.1,
    1.0,
    2.0,
    3.0,
    1e-45,
    1e-310,
    1.7e38,
    f64::INFINITY,
    f64::NAN,
];

pub fn check(line: &'static str) -> Result<(), String> {
    let pool = Pool::new(DataLayout::default());
    for pattern in parse(line) {
        check_uses(&pattern)?;
        let mut choices = Choices::default();
        let mut fired = false;
        while choices.advance() {
            if let Some(instance) = Instance::choose(&pool, &pattern, &mut choices) {
                fired |= instance.check(&pattern)?;
            }
        }
        if !fired {
            return Err(format!("never fired as {:?}", pattern.left));
        }
    }
    Ok(())
}

pub fn binds(term: &Term, name: &str) -> bool {
    let variable = Variable::named(name);
    matches!(term, Term::Variable(own) if Some(*own) == variable)
        || matches!(term, Term::Inst(inst) if inst.name.is_some() && inst.name == variable)
        || term.operands().iter().any(|operand| binds(operand, name))
}

/// Each use of `undef` may see another value, so a rule must not use a value more often than before.
fn check_uses(pattern: &Pattern) -> Result<(), String> {
    let is_copied = |name: &&str| {
        let variable = Variable::named(name).expect("it is a variable");
        let before = pattern.left.uses_of(variable);
        pattern
            .right
            .as_ref()
            .is_some_and(|right| right.uses_of(variable) > before)
    };
    match ["c", "x", "y", "z"].into_iter().find(is_copied) {
        Some(name) => Err(format!("is wrong where {name} is undef")),
        None => Ok(()),
    }
}

/// Goes through every way of answering a series of questions, like an odometer.
#[derive(Default)]
struct Choices {
    /// Each answer, and how many there were to choose from.
    made: Vec<(usize, usize)>,
    asked: usize,
    has_begun: bool,
}

impl Choices {
    fn advance(&mut self) -> bool {
        self.asked = 0;
        while self
            .made
            .pop_if(|(answer, count)| *answer + 1 == *count)
            .is_some()
        {}
        match self.made.last_mut() {
            Some((answer, _)) => *answer += 1,
            None if self.has_begun => return false,
            None => {}
        }
        self.has_begun = true;
        true
    }

    fn below(&mut self, count: usize) -> usize {
        if self.asked == self.made.len() {
            self.made.push((0, count));
        }
        self.asked += 1;
        self.made[self.asked - 1].0
    }

    fn among<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| options[self.below(options.len())])
    }
}

/// One way to fill in a pattern's left side, as a list of instructions.
struct Instance<'a> {
    pool: &'a Rc<Pool>,
    pattern: &'a Pattern,
    choices: &'a mut Choices,
    widest: u32,
    parameters: Vec<Type>,
    /// Their operands are numbered as the function that is built from them will number its values.
    insts: Vec<InstData>,
    bound: [Option<(Value, Type)>; Variable::NAMES.len()],
}

impl<'a> Instance<'a> {
    fn choose(pool: &'a Rc<Pool>, pattern: &'a Pattern, choices: &'a mut Choices) -> Option<Self> {
        let variables = ["x", "y", "z", "C", "D", "E"]
            .into_iter()
            .filter(|name| binds(&pattern.left, name));
        let widest = (MOST_BITS / variables.count().max(1)).min(4) as u32;
        let mut instance = Self {
            pool,
            pattern,
            choices,
            widest,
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
        let integers = (1..=self.widest).map(|width| self.pool.int_type(width));
        integers.chain([Type::FLOAT, Type::DOUBLE]).collect()
    }

    fn add(&mut self, term: &Term, ty: Type) -> Option<Value> {
        match term {
            Term::Literal(literal) => self.literal(*literal, ty),
            Term::Inst(inst) => self.add_inst(inst, ty),
            Term::Question(..) => None,
            Term::Variable(variable) => {
                let (value, own_type) = match self.bound[variable.0] {
                    Some(earlier) => earlier,
                    None => (self.fresh(*variable, ty)?, ty),
                };
                self.bound[variable.0] = Some((value, own_type));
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
        if variable.is_constant() {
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
            self.bound[name.0] = Some((value, ty));
        }
        Some(value)
    }

    fn push(&mut self, data: InstData) -> Value {
        self.insts.push(data);
        Inst::from_u32(self.insts.len() as u32 - 1).into()
    }

    /// A function that returns the instance, and the instruction that it returns.
    fn build(&self) -> (Module, Global, Inst) {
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

    /// Gives whether the rule fired.
    fn check(&self, pattern: &Pattern) -> Result<bool, String> {
        let (module, global, root) = self.build();
        let Some((_, edit)) = pattern.apply(&Site::new(Body::of(&module, global), root, None))
        else {
            return Ok(false);
        };
        if matches!(edit, Edit::Nothing) {
            return Ok(true);
        }
        let before = Program::new(module.function(global));
        let mut workbench = Workbench::new(State::new(module));
        let cx = &mut workbench.context(Some(global));
        carry_out(
            cx,
            root,
            &(&dce::UNUSED).into(),
            Rewrite {
                facts: Default::default(),
                edit,
            },
        );
        let after = Program::new(cx);
        let domains: Vec<Vec<Scalar>> = self
            .parameters
            .iter()
            .map(|&ty| inputs_of(self.pool, ty))
            .collect();
        let (mut choices, mut inputs) = (Choices::default(), Vec::new());
        while choices.advance() {
            inputs.clear();
            inputs.extend(domains.iter().filter_map(|domain| choices.among(domain)));
            let (old, new) = (before.run(&inputs), after.run(&inputs));
            if !before.is_refined(old, new) {
                let shown: Vec<_> = self.insts.iter().map(|data| self.show(data)).collect();
                return Err(format!(
                    "{shown:?} gives {old:?} and then {new:?} on {inputs:?}"
                ));
            }
        }
        Ok(true)
    }

    fn show(&self, data: &InstData) -> String {
        let constants: Vec<_> = data
            .operands
            .iter()
            .map(|&operand| self.pool.as_const_kind(operand))
            .collect();
        format!(
            "{:?} {:?} {} {constants:?}",
            data.op,
            data.flags,
            self.pool.show_type(data.ty)
        )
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

fn can_give(pool: &Pool, op: Op, operand: Type, result: Type) -> bool {
    use {CastOp::*, Format::*};
    let formats = (Format::of(pool, operand), Format::of(pool, result));
    let (Some(from), Some(to)) = formats else {
        return false;
    };
    match (op, from, to) {
        (Op::Cast(Trunc), Int(_), Int(_)) | (Op::Cast(FpTrunc), Float(_), Float(_)) => {
            from.bits() > to.bits()
        }
        (Op::Cast(ZExt | SExt), Int(_), Int(_)) | (Op::Cast(FpExt), Float(_), Float(_)) => {
            from.bits() < to.bits()
        }
        (Op::Cast(SiToFp | UiToFp), Int(_), Float(_)) | (Op::ICmp(_), Int(_), Int(1)) => true,
        (Op::Binary(op), ..) => from == to && op.is_float() == matches!(from, Float(_)),
        (Op::FNeg, Float(_), _) | (Op::Select | Op::Freeze | Op::Cast(BitCast), ..) => from == to,
        _ => false,
    }
}

fn values_of(pool: &Pool, ty: Type) -> Vec<u128> {
    match pool.float_kind(ty) {
        Some(kind) => FLOATS
            .iter()
            .flat_map(|&value| [value, -value])
            .map(|value| float::from_f64(kind, value))
            .collect(),
        None => (0..1 << pool.bit_size(ty)).collect(),
    }
}

fn inputs_of(pool: &Pool, ty: Type) -> Vec<Scalar> {
    let known = values_of(pool, ty).into_iter().map(Scalar::known);
    known
        .chain([Scalar::poison(pool.bit_size(ty) as u32)])
        .collect()
}

/// A function of one block, ready to be run many times.
struct Program {
    computations: Vec<(Computation, [Operand; 3])>,
    result: Operand,
    format: Format,
    ignores_sign_of_zero: bool,
}

#[derive(Clone, Copy)]
enum Operand {
    Input(usize),
    Computed(usize),
    Constant(u128),
}

impl Program {
    fn new(function: &Function) -> Self {
        let pool = function.pool();
        let mut insts: Vec<Inst> = function.all_insts().collect();
        let returned = function.operand(insts.pop().expect("it ends in a return"), 0);
        let format =
            |value: Value| Format::of(pool, function.type_of(value)).expect("it is a number");
        let source = |value: Value| match (value, pool.as_const_kind(value)) {
            (Value::Arg(arg), _) => Operand::Input(arg.position()),
            (_, Some(&(ConstKind::Int(bits) | ConstKind::Float(bits)))) => Operand::Constant(bits),
            _ => Operand::Computed(
                insts
                    .iter()
                    .position(|&inst| value == inst.into())
                    .expect("it is defined"),
            ),
        };
        let compile = |&inst: &Inst| {
            let operand = |index: usize| function.operands(inst).get(index).copied();
            let computation = Computation {
                operation: Operation::of(function.op(inst)).expect("it computes"),
                flags: function.flags(inst),
                operands: [0, 1, 2].map(|index| format(operand(index).unwrap_or(inst.into()))),
                result: format(inst.into()),
            };
            (
                computation,
                [0, 1, 2].map(|index| operand(index).map_or(Operand::Constant(0), source)),
            )
        };
        Self {
            computations: insts.iter().map(compile).collect(),
            result: source(returned),
            format: format(returned),
            ignores_sign_of_zero: returned
                .as_inst()
                .is_some_and(|root| function.flags(root).contains(Flags::NSZ)),
        }
    }

    /// `None` if it traps.
    fn run(&self, inputs: &[Scalar]) -> Option<Scalar> {
        let mut computed = [Scalar::known(0); 8];
        let read = |source, computed: &[Scalar]| match source {
            Operand::Input(index) => inputs[index],
            Operand::Computed(index) => computed[index],
            Operand::Constant(bits) => Scalar::known(bits),
        };
        for (index, (computation, sources)) in self.computations.iter().enumerate() {
            computed[index] = computation
                .apply(sources.map(|source| read(source, &computed)))
                .ok()?;
        }
        Some(read(self.result, &computed))
    }

    fn is_refined(&self, old: Option<Scalar>, new: Option<Scalar>) -> bool {
        let (Some(old), Some(new)) = (old, new) else {
            return old.is_none();
        };
        let is_alike = |kind| {
            let are_zeros = (old.bits | new.bits) & !float::sign_bit(kind) == 0;
            (float::is_nan(kind, old.bits) && float::is_nan(kind, new.bits))
                || (are_zeros && self.ignores_sign_of_zero)
        };
        old.poison
            || old == new
            || (!new.poison && matches!(self.format, Format::Float(kind) if is_alike(kind)))
    }
}
