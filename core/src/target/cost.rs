//! What one instruction costs: which row of the tables applies to it.

use super::tables::{self, Arithmetic, Conversion};
use super::{Shape, Target, movement};
use crate::ir::*;

/// An operation that the C library has to do.
pub(super) const LIBRARY_CALL: u32 = 10;

/// The sum over a function's instructions, however often each runs.
pub fn function_cost(target: Target, module: &Module, function: &Function) -> u64 {
    function
        .all_insts()
        .map(|inst| u64::from(cost(target, module, function, inst)))
        .sum()
}

/// It also copes with an instruction that is erased, or invalid.
pub fn cost(target: Target, module: &Module, function: &Function, inst: Inst) -> u32 {
    let pricer = Pricer {
        target,
        module,
        function,
        pool: module.pool(),
        inst,
    };
    pricer.price().unwrap_or(1)
}

pub(super) struct Pricer<'a> {
    pub target: Target,
    pub module: &'a Module,
    pub function: &'a Function,
    pub pool: &'a Pool,
    pub inst: Inst,
}

impl Pricer<'_> {
    fn price(&self) -> Option<u32> {
        let result = self.shape(self.inst.into());
        match self.function.op(self.inst) {
            Op::Phi | Op::Freeze | Op::Alloca(..) | Op::Unreachable | Op::Debug { .. } => Some(0),
            Op::ExtractValue(_) | Op::InsertValue(_) => Some(0),
            Op::Gep(_) => Some(self.address()),
            Op::Load(_) => Some(self.registers(result)),
            Op::Store(_) => Some(self.registers(self.shape(self.operand(0)?))),
            Op::Binary(_) | Op::Select if self.is_mask(self.inst.into()) => Some(self.mask_logic()),
            Op::Binary(op) => self.binary(op, result, self.operand(1)?),
            Op::FNeg => self.look_up(Arithmetic::FloatSign, result),
            Op::Cast(op @ (CastOp::ZExt | CastOp::SExt | CastOp::UiToFp | CastOp::SiToFp))
                if self.is_mask(self.operand(0)?) =>
            {
                let to_numbers = u32::from(op != CastOp::SExt) * self.registers(result);
                Some(self.fit_mask(self.operand(0)?, result) + to_numbers)
            }
            Op::Cast(op) => self.cast(op, self.shape(self.operand(0)?), result),
            Op::ICmp(predicate) => {
                self.look_up(comparison(predicate), self.shape(self.operand(0)?))
            }
            Op::FCmp(_) => self.look_up(Arithmetic::Compare, self.shape(self.operand(0)?)),
            Op::Select => {
                let choosing = self.look_up(Arithmetic::Select, result)?;
                Some(self.fit_mask(self.operand(0)?, result) + choosing)
            }
            Op::InsertElement => movement::insert(self.target, self.function, self.inst, result),
            Op::ExtractElement => Some(movement::extract(
                self.target,
                self.shape(self.operand(0)?),
                self.pool.as_int(self.operand(1)?),
            )),
            Op::ShuffleVector => movement::shuffle(
                self.target,
                self.shape(self.operand(0)?),
                &self.function.shuffle_mask(self.inst)?,
            ),
            Op::Call(_) | Op::Invoke(_) => self.call(result),
            _ => Some(1),
        }
    }

    fn operand(&self, index: usize) -> Option<Value> {
        self.function.operands(self.inst).get(index).copied()
    }

    pub fn shape(&self, value: Value) -> Shape {
        Shape::of(self.pool, self.function.type_of(value))
    }

    pub fn registers(&self, shape: Shape) -> u32 {
        tables::read([1; 6], self.target, shape)
    }

    pub fn look_up(&self, wanted: Arithmetic, shape: Shape) -> Option<u32> {
        let fits = |(kind, elements, _): &&(Arithmetic, &[_], _)| {
            *kind == wanted && elements.contains(&shape.element)
        };
        Some(tables::read(
            tables::ARITHMETIC.iter().find(fits)?.2,
            self.target,
            shape,
        ))
    }

    /// What the target lacks is done lane by lane, which also means taking each out and putting it back.
    pub fn lane_by_lane(&self, each: u32, shape: Shape) -> u32 {
        shape
            .lanes
            .map_or(each, |lanes| lanes.saturating_mul(each + 3))
    }

    /// A base, a constant and one scaled index fit into any memory operand.
    fn address(&self) -> u32 {
        let indices = self.function.operands(self.inst).iter().skip(1);
        (indices.filter(|index| index.as_const().is_none()).count() as u32).saturating_sub(1)
    }

    /// The left operand makes no difference.
    pub fn binary(&self, op: BinaryOp, shape: Shape, right: Value) -> Option<u32> {
        use BinaryOp::*;
        let uniform = match self.pool.as_const_kind(right) {
            Some(&ConstKind::Splat(element)) => self.pool.as_int(element),
            _ => self.pool.as_int(right),
        };
        let is_splat = |inst| {
            self.function
                .shuffle_mask(inst)
                .is_some_and(|mask| mask.iter().all(|&lane| lane == Some(0)))
        };
        let is_alike = uniform.is_some() || right.as_inst().is_some_and(is_splat);
        let kind = match op {
            Add | Sub => Arithmetic::Add,
            And | Or | Xor => Arithmetic::Logic,
            Mul => Arithmetic::Multiply,
            Shl | LShr if is_alike => Arithmetic::ShiftAlike,
            AShr if is_alike => Arithmetic::ShiftAlikeSigned,
            Shl if right.as_const().is_some() && shape.lanes.is_some() => {
                return self
                    .look_up(Arithmetic::Multiply, shape)
                    .min(self.look_up(Arithmetic::ShiftLeft, shape));
            }
            Shl => Arithmetic::ShiftLeft,
            LShr => Arithmetic::ShiftRight,
            AShr => Arithmetic::ShiftRightSigned,
            UDiv | URem if uniform.is_some_and(u128::is_power_of_two) => Arithmetic::ShiftAlike,
            SDiv | SRem if uniform.is_some_and(u128::is_power_of_two) => {
                Arithmetic::DivideByPowerOfTwo
            }
            UDiv | SDiv if right.as_const().is_some() => Arithmetic::DivideByConstant,
            URem | SRem if right.as_const().is_some() => {
                return Some(
                    self.look_up(Arithmetic::DivideByConstant, shape)? + 2 * self.registers(shape),
                );
            }
            UDiv | SDiv | URem | SRem => {
                return Some(self.lane_by_lane(tables::SCALAR_DIVISION, shape));
            }
            FAdd | FSub => Arithmetic::FloatAdd,
            FMul => Arithmetic::FloatMultiply,
            FDiv => Arithmetic::FloatDivide,
            FRem => return Some(self.lane_by_lane(LIBRARY_CALL, shape)),
        };
        self.look_up(kind, shape)
    }

    fn cast(&self, op: CastOp, from: Shape, to: Shape) -> Option<u32> {
        let wanted = match op {
            CastOp::ZExt | CastOp::SExt => Conversion::Extend,
            CastOp::Trunc => Conversion::Truncate,
            CastOp::SiToFp | CastOp::FpToSi => Conversion::Signed,
            CastOp::UiToFp | CastOp::FpToUi => Conversion::Unsigned,
            CastOp::FpExt | CastOp::FpTrunc => Conversion::Resize,
            _ => {
                return Some(u32::from(
                    from.lanes.is_none() && from.element.is_float() != to.element.is_float(),
                ));
            }
        };
        // A load can widen what it reads at no cost.
        let is_loaded = |source: Inst| matches!(self.function.op(source), Op::Load(_));
        let is_free = wanted == Conversion::Extend
            && to.lanes.is_none()
            && self.operand(0)?.as_inst().is_some_and(is_loaded);
        Some(if is_free {
            0
        } else {
            self.conversion(wanted, from, to)
        })
    }

    pub fn conversion(&self, wanted: Conversion, from: Shape, to: Shape) -> u32 {
        let wider = if from.bits() > to.bits() { from } else { to };
        let fits = |(kind, sources, results, _): &&(Conversion, &[_], &[_], _)| {
            *kind == wanted && sources.contains(&from.element) && results.contains(&to.element)
        };
        let row = tables::CONVERSIONS.iter().find(fits);
        tables::read(row.map_or([1; 6], |row| row.3), self.target, wider)
    }
}

fn comparison(predicate: IntPredicate) -> Arithmetic {
    use IntPredicate::*;
    match predicate {
        Eq | Sgt | Slt => Arithmetic::Compare,
        Ne | Sge | Sle | Uge | Ule => Arithmetic::CompareInverted,
        Ugt | Ult => Arithmetic::CompareUnsigned,
    }
}
