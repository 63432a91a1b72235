//! The operations whose terms may be regrouped, so that a reduction can be done in lanes.

use super::lanes::Emitter;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Combiner {
    Binary(BinaryOp),
    /// With the name of its intrinsic, and that of the intrinsic's reduction.
    MinMax(&'static str, &'static str),
}

impl Combiner {
    pub const UNSIGNED_MAX: Self = Self::MinMax("umax", "umax");

    pub fn of(function: Body, inst: Inst) -> Option<Self> {
        use BinaryOp::*;
        let flags = function.flags(inst);
        let is_orderly = flags.contains(Flags::NNAN | Flags::NSZ);
        match function.op(inst) {
            Op::Binary(op @ (Add | Mul | And | Or | Xor)) => Some(Self::Binary(op)),
            Op::Binary(op @ (FAdd | FMul)) if flags.contains(Flags::REASSOC) => {
                Some(Self::Binary(op))
            }
            Op::Call(_) => match Intrinsic::of(function.module, function.callee(inst)?)? {
                Intrinsic::SMin => Some(Self::MinMax("smin", "smin")),
                Intrinsic::SMax => Some(Self::MinMax("smax", "smax")),
                Intrinsic::UMin => Some(Self::MinMax("umin", "umin")),
                Intrinsic::UMax => Some(Self::UNSIGNED_MAX),
                Intrinsic::MinNum if is_orderly => Some(Self::MinMax("minnum", "fmin")),
                Intrinsic::MaxNum if is_orderly => Some(Self::MinMax("maxnum", "fmax")),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Binary(op) => op.into(),
            Self::MinMax(_, verb) => verb,
        }
    }

    /// A term that changes nothing. A minimum needs none, since any of its own terms will do.
    pub fn identity(self, pool: &Pool, ty: Type) -> Option<Const> {
        use BinaryOp::*;
        let float = |value: f32| match ty {
            Type::FLOAT => pool.float(ty, value.to_bits().into()),
            _ => pool.float(ty, f64::from(value).to_bits().into()),
        };
        Some(match self {
            Self::Binary(FAdd) => float(-0.0),
            Self::Binary(FMul) => float(1.0),
            Self::Binary(Mul) => pool.int(ty, 1),
            Self::Binary(And) => pool.int(ty, -1),
            Self::Binary(_) => pool.int(ty, 0),
            Self::MinMax(..) => return None,
        })
    }

    /// Combines two scalars, or two vectors lane by lane.
    pub fn combine(
        self,
        emitter: &mut Emitter,
        name: &str,
        flags: Flags,
        terms: [Value; 2],
    ) -> Value {
        let ty = emitter.step.type_of(terms[0]);
        let combined = match self {
            Self::Binary(op) => emitter.emit(name, Op::Binary(op), flags, ty, &terms),
            Self::MinMax(stem, _) => emitter.intrinsic(stem, ty, flags, ty, &terms),
        };
        combined.into()
    }

    /// Combines the lanes of a vector into one scalar.
    pub fn reduce(self, emitter: &mut Emitter, flags: Flags, vector: Value) -> Value {
        let (pool, ty) = (emitter.step.pool(), emitter.step.type_of(vector));
        let element = pool.scalar_type(ty);
        // A sum or a product of floats takes a first term of its own.
        let first = (self.identity(pool, element)).filter(|_| pool.float_kind(element).is_some());
        let arguments: Vec<Value> = first
            .into_iter()
            .map(Value::Const)
            .chain([vector])
            .collect();
        let stem = format!("vector.reduce.{}", self.verb());
        (emitter.intrinsic(&stem, ty, flags, element, &arguments)).into()
    }
}

/// The operands of an operation, or the arguments of an intrinsic.
pub fn terms_of(function: &Function, inst: Inst) -> &[Value] {
    match function.op(inst) {
        Op::Call(_) => function.arguments(inst),
        _ => function.operands(inst),
    }
}
