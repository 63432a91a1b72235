//! Which values may carry a pointer?
//!
//! Not only those of pointer type. C hides pointers in integers, copies them byte by byte, and
//! reads them through unions as doubles. So every number is followed as if it were a pointer, but
//! only if its bits can get somewhere that matters: into memory, another function, or a pointer.
//! An address that is merely hashed into an index, or tested for alignment, costs nothing.

use rustc_hash::FxHashSet;

use super::library;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;

/// How the result of an instruction comes from its operands.
pub enum Flow<'a> {
    /// It is one of these, or some of their bits.
    Copy(&'a [Value]),
    /// It is computed from these, so it may point anywhere in what they point to.
    Arithmetic(&'a [Value]),
    /// It is the distance between two pointers, which are therefore into one object.
    Distance(&'a [Value]),
    Other,
}

pub fn flow<'a>(module: &Module, function: &'a Function, inst: Inst) -> Flow<'a> {
    use {BinaryOp::*, CastOp::*};
    let (pool, operands) = (module.pool(), function.operands(inst));
    let scalar = || pool.scalar_type(function.type_of(inst));
    let is_wide = || {
        pool.int_bits(scalar())
            .is_some_and(|bits| bits >= pool.layout().pointer_bits)
    };
    let is_address = |operand: &Value| {
        let op = operand.as_inst().map(|inst| function.op(inst));
        matches!(op, Some(Op::Cast(PtrToInt | PtrToAddr)))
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
        Op::Binary(And | Or | Xor) => Flow::Arithmetic(operands),
        Op::Binary(Shl | LShr | AShr) => Flow::Arithmetic(&operands[..1]),
        Op::Binary(Add | Sub | Mul) if is_wide() => Flow::Arithmetic(operands),
        Op::Binary(UDiv | SDiv) if is_wide() => Flow::Arithmetic(&operands[..1]),
        Op::Call(_) => match function
            .callee(inst)
            .and_then(|callee| Intrinsic::of(module, callee))
        {
            Some(Intrinsic::ThreadLocalAddress | Intrinsic::Expect) => {
                Flow::Copy(function.arguments(inst))
            }
            Some(intrinsic) if intrinsic.is_pure() && pool.float_kind(scalar()).is_none() => {
                Flow::Arithmetic(function.arguments(inst))
            }
            _ => Flow::Other,
        },
        _ => Flow::Other,
    }
}

pub fn is_pointer_like(pool: &Pool, ty: Type) -> bool {
    pool.is_pointer(pool.scalar_type(ty))
}

/// The values of one function that are followed.
pub struct Carriers<'a> {
    function: &'a Function,
    numbers: FxHashSet<Value>,
}

impl<'a> Carriers<'a> {
    pub fn new(module: &Module, function: &'a Function) -> Self {
        let mut carriers = Self {
            function,
            numbers: FxHashSet::default(),
        };
        let mut pending: Vec<Value> = Vec::new();
        for inst in function.all_insts() {
            pending.extend(match function.op(inst) {
                Op::Store(_) | Op::AtomicStore(_) => &function.operands(inst)[..1],
                Op::Ret | Op::AtomicRmw(..) | Op::CmpXchg(..) | Op::InsertValue(_) => {
                    function.operands(inst)
                }
                _ if carriers.is_always_followed(inst.into())
                    && let Some(sources) = sources(module, function, inst) =>
                {
                    sources
                }
                op if op.signature().is_some()
                    && !library::ignores_numbers(module, function, inst) =>
                {
                    function.arguments(inst)
                }
                _ => &[],
            });
        }
        while let Some(value) = pending.pop() {
            let is_number = matches!(value, Value::Inst(_) | Value::Arg(_))
                && function.type_of(value) != Type::I1
                && !carriers.is_always_followed(value);
            if is_number
                && carriers.numbers.insert(value)
                && let Some(inst) = value.as_inst()
            {
                pending.extend(sources(module, function, inst).unwrap_or_default());
            }
        }
        carriers
    }

    fn is_always_followed(&self, value: Value) -> bool {
        let (pool, ty) = (self.function.pool(), self.function.type_of(value));
        is_pointer_like(pool, ty) || pool.is_aggregate(ty)
    }

    pub fn contains(&self, value: impl Into<Value>) -> bool {
        let value = value.into();
        self.is_always_followed(value) || self.numbers.contains(&value)
    }
}

fn sources<'a>(module: &Module, function: &'a Function, inst: Inst) -> Option<&'a [Value]> {
    match flow(module, function, inst) {
        Flow::Copy(sources) | Flow::Arithmetic(sources) | Flow::Distance(sources) => Some(sources),
        Flow::Other => None,
    }
}
