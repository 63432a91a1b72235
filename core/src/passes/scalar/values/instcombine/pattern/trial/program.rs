//! A function of one block, ready to be run many times.

use crate::ir::semantics::{Computation, Format, Operation, Scalar, float};
use crate::ir::*;

pub struct Program {
    insts: Vec<Inst>,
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

impl Operand {
    fn of(pool: &Pool, insts: &[Inst], value: Value) -> Option<Self> {
        match value {
            Value::Arg(arg) => Some(Self::Input(arg.position())),
            Value::Inst(inst) => insts.iter().position(|&it| it == inst).map(Self::Computed),
            _ => super::super::matching::bits_of(pool, value).map(Self::Constant),
        }
    }

    fn read(self, inputs: &[Scalar], computed: &[Scalar]) -> Scalar {
        match self {
            Self::Input(index) => inputs[index],
            Self::Computed(index) => computed[index],
            Self::Constant(bits) => Scalar::known(bits),
        }
    }
}

type Computed = smallvec::SmallVec<[Scalar; 8]>;

impl Program {
    /// `None` if it does anything but compute with numbers.
    pub fn new(function: &Function) -> Option<Self> {
        let pool = function.pool();
        let mut insts: Vec<Inst> = function.all_insts().collect();
        let returned = function.operand(insts.pop()?, 0);
        let format = |value: Value| Format::of(pool, function.type_of(value));
        let compile = |&inst: &Inst| {
            let mut formats = [format(inst.into())?; 3];
            let mut operands = [Operand::Constant(0); 3];
            for (index, &operand) in function.operands(inst).iter().enumerate() {
                formats[index] = format(operand)?;
                operands[index] = Operand::of(pool, &insts, operand)?;
            }
            let computation = Computation {
                operation: Operation::of(function.op(inst))?,
                flags: function.flags(inst),
                operands: formats,
                result: format(inst.into())?,
            };
            Some((computation, operands))
        };
        Some(Self {
            computations: insts.iter().map(compile).collect::<Option<_>>()?,
            result: Operand::of(pool, &insts, returned)?,
            format: format(returned)?,
            ignores_sign_of_zero: (returned.as_inst())
                .is_some_and(|root| function.flags(root).contains(Flags::NSZ)),
            insts,
        })
    }

    fn compute(&self, inputs: &[Scalar]) -> Option<Computed> {
        let mut computed = Computed::new();
        for (computation, operands) in &self.computations {
            let operands = operands.map(|it| it.read(inputs, &computed));
            computed.push(computation.apply(operands).ok()?);
        }
        Some(computed)
    }

    /// `None` if it traps.
    pub fn run(&self, inputs: &[Scalar]) -> Option<Scalar> {
        Some(self.result.read(inputs, &self.compute(inputs)?))
    }

    /// What one of its values is in a run.
    pub fn value(&self, pool: &Pool, value: Value, inputs: &[Scalar]) -> Option<Scalar> {
        Some(Operand::of(pool, &self.insts, value)?.read(inputs, &self.compute(inputs)?))
    }

    /// Where the old result was poison or a trap, the new one may be anything but a new trap.
    pub fn is_refined(&self, old: Option<Scalar>, new: Option<Scalar>) -> bool {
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
