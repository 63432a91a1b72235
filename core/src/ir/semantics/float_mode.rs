//! How a function has set up the processor's floating point, as its attributes say.

use super::{float, fold};
use crate::ir::*;

/// Whether a denormal number counts as itself in this function, and not as zero.
pub fn keeps_denormals(module: &Module, function: Global) -> bool {
    let (pool, attrs) = (module.pool(), module.function_attrs(function));
    ["denormal-fp-math", "denormal-fp-math-f32"]
        .iter()
        .all(|key| match pool.attr(attrs, key) {
            Some(AttrValue::Quoted(modes)) => pool
                .text(modes)
                .split(',')
                .all(|mode| matches!(mode, "" | "ieee")),
            _ => true,
        })
}

/// As [`fold`], for an instruction of a function. What that function's mode could change is left
/// for the processor.
pub fn fold_in(
    module: &Module,
    function: Global,
    op: Op,
    flags: Flags,
    result: Type,
    operands: &[Const],
) -> Option<Const> {
    let (pool, folded) = (module.pool(), fold(module, op, flags, result, operands)?);
    let computes = match op {
        Op::Cast(cast) => cast != CastOp::BitCast,
        _ => matches!(op, Op::Binary(_) | Op::FCmp(_) | Op::Call(_)),
    };
    let involved = || operands.iter().chain([&folded]).copied();
    let is_float = |constant| {
        pool.float_kind(pool.scalar_type(pool.const_type(constant)))
            .is_some()
    };
    let depends_on_mode = computes
        && involved().any(is_float)
        && (module.has_attr(function, "strictfp")
            || !keeps_denormals(module, function)
                && involved().any(|constant| holds_denormal(pool, constant)));
    (!depends_on_mode).then_some(folded)
}

fn holds_denormal(pool: &Pool, constant: Const) -> bool {
    /// The classes of `llvm.is.fpclass` for negative and positive denormal numbers.
    const DENORMAL: u128 = 1 << 4 | 1 << 7;
    match (
        pool.const_kind(constant),
        pool.float_kind(pool.const_type(constant)),
    ) {
        (&ConstKind::Float(bits), Some(kind)) => float::class(kind, bits) & DENORMAL != 0,
        _ => pool
            .const_operands(constant)
            .iter()
            .any(|&part| holds_denormal(pool, part)),
    }
}
