//! The operations that work lane by lane. Both vectorizers ask here what can be widened, and how.

use smallvec::SmallVec;

use super::lanes::Emitter;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;
use crate::target::Element;

/// The intrinsics whose operands and result have one type, and that work on vectors of it too.
#[rustfmt::skip]
const WITH_VECTOR_FORM: &[Intrinsic] = {
    use Intrinsic::*;
    &[
        SMin, SMax, UMin, UMax, Abs, SAddSat, UAddSat, SSubSat, USubSat,
        FShl, FShr, BSwap, BitReverse, CtPop, Ctlz, Cttz,
        Fabs, CopySign, Sqrt, Fma, FMulAdd, MinNum, MaxNum, Minimum, Maximum,
        Floor, Ceil, Trunc, Round, RoundEven,
    ]
};

/// What a lane does, apart from its operands.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// With the type of the first operand, which casts and comparisons must share.
    Plain(Op, Type),
    Intrinsic(Global),
    /// Its one operand is its result.
    Unchanged,
}

#[derive(Clone)]
pub struct Lane {
    pub kind: Kind,
    pub flags: Flags,
    pub operands: SmallVec<[Value; 3]>,
}

/// The name of an intrinsic without `llvm.` and its types: `smax`.
pub fn intrinsic_stem(module: &Module, callee: Global) -> &str {
    let name = module.name_text(callee);
    let name = name.strip_prefix("llvm.").unwrap_or(name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether a vector register has lanes of this type.
pub fn fits_a_lane(pool: &Pool, ty: Type) -> bool {
    ty == Type::I1 || Element::of(pool, ty).is_some()
}

/// What the instruction does, if a vector instruction can do that in each lane.
pub fn lane_of(function: Body, inst: Inst) -> Option<Lane> {
    let (op, flags) = (function.op(inst), function.flags(inst));
    let (kind, operands) = match op {
        Op::Binary(_)
        | Op::FNeg
        | Op::Cast(_)
        | Op::ICmp(_)
        | Op::FCmp(_)
        | Op::Select
        | Op::Freeze => (
            Kind::Plain(op, function.type_of(function.operand(inst, 0))),
            function.operands(inst),
        ),
        Op::Call(signature) if function.pool().signature_data(signature).bundles.is_empty() => {
            let callee = function.callee(inst)?;
            let intrinsic = Intrinsic::of(function.module, callee)?;
            let has_vector_form = WITH_VECTOR_FORM.contains(&intrinsic);
            (
                has_vector_form.then_some(Kind::Intrinsic(callee))?,
                function.arguments(inst),
            )
        }
        _ => return None,
    };
    let fits = |&operand: &Value| fits_a_lane(function.pool(), function.type_of(operand));
    operands.iter().all(fits).then(|| Lane {
        kind,
        flags,
        operands: operands.into(),
    })
}

impl Kind {
    /// Whether this operand is a flag for the whole operation, and so never a vector. That of `abs`
    /// says whether the least integer gives poison, and that of `ctlz` whether 0 does. `false` is always a safe choice.
    pub fn has_flag_at(self, module: &Module, index: usize) -> bool {
        let Self::Intrinsic(callee) = self else {
            return false;
        };
        let intrinsic = Intrinsic::of(module, callee);
        index == 1
            && matches!(
                intrinsic,
                Some(Intrinsic::Abs | Intrinsic::Ctlz | Intrinsic::Cttz)
            )
    }

    /// Does it on vectors, with a result of type `ty`.
    pub fn emit(
        self,
        emitter: &mut Emitter,
        name: &str,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Value {
        match self {
            Self::Unchanged => operands[0],
            Self::Plain(op, _) => emitter.emit(name, op, flags, ty, operands).into(),
            Self::Intrinsic(callee) => {
                let stem = intrinsic_stem(emitter.step.module(), callee).to_owned();
                emitter.intrinsic(&stem, ty, flags, ty, operands).into()
            }
        }
    }
}
