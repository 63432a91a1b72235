//! How the result of an instruction comes from its operands.
//!
//! C hides pointers in integers, copies them byte by byte, and reads them through unions as
//! doubles. So a number that is only *copied* is followed as if it were a pointer. One that is
//! *computed* points nowhere, and `disguises` sees to the programs that use it as a pointer anyway.

use crate::ir::semantics::Intrinsic;
use crate::ir::*;

pub enum Flow<'a> {
    /// It is one of these, or some of their bits.
    Copy(&'a [Value]),
    /// It is this pointer with some bits cleared.
    Masked(Value),
    /// It is the distance between two pointers, which are therefore into one object.
    Distance(&'a [Value]),
    /// It is a new number. `may_move` says that programs step or tag addresses this way.
    Arithmetic {
        may_move: bool,
    },
    Other,
}

pub fn flow(body: Body<'_>, inst: Inst) -> Flow<'_> {
    use {BinaryOp::*, CastOp::*};
    let function = body.function;
    let (pool, operands) = (function.pool(), function.operands(inst));
    let bits = || pool.int_bits(pool.scalar_type(function.type_of(inst)));
    let is_address = |operand: &Value| {
        operand.as_inst().is_some_and(|cast| {
            matches!(function.op(cast), Op::Cast(PtrToInt | PtrToAddr))
                && !pool.is_zero(function.operand(cast, 0))
        })
    };
    match function.op(inst) {
        Op::Phi | Op::Freeze => Flow::Copy(operands),
        Op::Select => Flow::Copy(&operands[1..]),
        Op::ExtractElement => Flow::Copy(&operands[..1]),
        Op::InsertElement | Op::ShuffleVector => Flow::Copy(&operands[..2]),
        Op::Cast(
            Trunc | ZExt | SExt | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast,
        ) => Flow::Copy(operands),
        Op::Binary(Sub) if operands.iter().all(is_address) => Flow::Distance(operands),
        Op::Binary(And | Or | Xor | Shl | LShr | AShr) => Flow::Arithmetic { may_move: true },
        Op::Binary(_) => Flow::Arithmetic {
            may_move: bits().is_some_and(|bits| bits == 8 || bits >= pool.layout().pointer_bits),
        },
        Op::Cast(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) => Flow::Arithmetic { may_move: false },
        Op::Call(_) => flow_of_call(body, inst),
        _ => Flow::Other,
    }
}

fn flow_of_call(body: Body<'_>, call: Inst) -> Flow<'_> {
    let Body { module, function } = body;
    let is_intrinsic = |&callee: &Global| module.is_intrinsic(callee);
    let Some(callee) = function.callee(call).filter(is_intrinsic) else {
        return Flow::Other;
    };
    let (pool, arguments) = (module.pool(), function.arguments(call));
    let is_number = |&value: &Value| is_number(pool, function.type_of(value));
    let arithmetic = Flow::Arithmetic {
        may_move: (pool.float_kind(pool.scalar_type(function.type_of(call)))).is_none(),
    };
    match (Intrinsic::of(module, callee), arguments) {
        (Some(Intrinsic::ThreadLocalAddress | Intrinsic::Expect), [_, ..]) => {
            Flow::Copy(&arguments[..1])
        }
        (Some(Intrinsic::PtrMask), &[pointer, _]) => Flow::Masked(pointer),
        _ if is_pointer_like(pool, function.type_of(call)) => Flow::Other,
        (Some(intrinsic), _) if intrinsic.is_pure() => arithmetic,
        // Most of a processor's own intrinsics.
        (None, _) if arguments.iter().all(is_number) && is_number(&call.into()) => arithmetic,
        _ => Flow::Other,
    }
}

pub fn is_pointer_like(pool: &Pool, ty: Type) -> bool {
    pool.is_pointer(pool.scalar_type(ty))
}

/// An integer or a float, or a vector of them.
pub fn is_number(pool: &Pool, ty: Type) -> bool {
    let scalar = pool.scalar_type(ty);
    pool.int_bits(scalar).is_some() || pool.float_kind(scalar).is_some()
}
