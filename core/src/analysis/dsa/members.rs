//! What the types and TBAA tags of an instruction show of the struct member that it reaches.

use std::iter::successors;

use super::arrays::Member;
use super::memory::size_of;
use super::numbers::is_number;
use crate::analysis::tbaa;
use crate::ir::*;

/// How many `getelementptr`s in a row are followed to the uses of an address.
const DEEPEST: u32 = 6;

/// The struct, its fields and the position, if the pointer is plainly the address of a member.
fn as_member(function: &Function, pointer: Value) -> Option<(Type, &[Type], usize)> {
    let (inst, pool) = (pointer.as_inst()?, function.pool());
    let (Op::Gep(stepped), &[_, _, index]) = (function.op(inst), function.operands(inst)) else {
        return None;
    };
    let TypeKind::Struct { fields, .. } = pool.shape(stepped) else {
        return None;
    };
    Some((stepped, fields, pool.as_int(index)? as usize))
}

/// The member's type and its struct's size, if it is a number in a struct that has pointers too.
pub fn number_among_pointers(function: &Function, pointer: Value) -> Option<(Type, i64)> {
    let (pool, (whole, fields, position)) = (function.pool(), as_member(function, pointer)?);
    let declared = *fields.get(position)?;
    (is_number(pool, declared) && fields.contains(&Type::PTR))
        .then_some((declared, size_of(pool, whole)?))
}

/// Whether the pointer is into a member that is a union.
pub fn is_in_union(function: &Function, pointer: Value) -> bool {
    let is_union = |ty| function.pool().is_union(ty);
    let outer = |&inner: &Value| {
        as_member(function, inner).and(inner.as_inst().map(|it| function.operand(it, 0)))
    };
    (successors(Some(pointer), outer).take(DEEPEST as usize))
        .filter_map(|it| as_member(function, it))
        .any(|(_, fields, position)| fields.get(position).copied().is_some_and(is_union))
}

/// Whether a load or store has the tag of a struct's member, and moves just what that tag says.
pub fn is_tagged(function: &Function, access: Inst, ty: Type) -> bool {
    let pool = function.pool();
    let path = (function.attachment(access, tbaa::KIND)).and_then(|tag| tbaa::Path::of(pool, tag));
    let is_scalar = ty == Type::PTR || is_number(pool, ty) && pool.scalar_type(ty) == ty;
    is_scalar && path.is_some_and(|it| it.is_member() && it.is_pointer(pool) == (ty == Type::PTR))
}

/// Whether a `getelementptr` that steps over `array` from this base is in a struct's array member.
pub fn array_at(function: Body, base: Value, array: Type) -> Option<Member> {
    let pool = function.pool();
    let is_array = |ty| matches!(pool.kind(ty), TypeKind::Array { .. });
    if let Some((_, fields, position)) = as_member(&function, base) {
        // In a union, or after a cast, the array may be larger than the member that it lies on.
        return is_array(*fields.get(position)?).then(|| Member::at(pool, fields, position));
    }
    let is_in_struct = match base {
        Value::Const(constant) => {
            let (global, _) = semantics::base_and_offset(pool, constant)?;
            let kind = &function.module.header(global).kind;
            matches!(*kind, GlobalKind::Variable { ty, .. } if pool.struct_name(ty).is_some())
        }
        // An optimizer turns a member's address into a number of bytes.
        Value::Inst(inst) => {
            function.op(inst) == Op::Gep(Type::I8)
                && pool.as_signed(*function.operands(inst).get(1)?) > Some(0)
        }
        _ => false,
    };
    (is_in_struct && is_array(array)).then_some(Member::Last)
}

/// Whether an address may be moved on, or is used for more than to load and store.
pub fn gets_away(function: &Function, address: Inst) -> bool {
    gets_away_within(function, address, DEEPEST)
}

fn gets_away_within(function: &Function, address: Inst, depth: u32) -> bool {
    function.uses(address).any(|operand| {
        let user = function.user(operand);
        let is_fixed = || {
            function.operands(user)[1..]
                .iter()
                .all(|it| it.as_const().is_some())
        };
        match function.op(user) {
            Op::Gep(_) if depth > 0 && is_fixed() => gets_away_within(function, user, depth - 1),
            _ => LoadOrStore::through(function, operand).is_none(),
        }
    })
}

/// Whether an index is what `p - n` makes of `n`.
pub fn is_negated(function: &Function, index: Value) -> bool {
    let pool = function.pool();
    index
        .as_inst()
        .is_some_and(|inst| match (function.op(inst), function.operands(inst)) {
            (Op::Binary(BinaryOp::Sub), &[zero, _]) => pool.is_zero(zero),
            (Op::Binary(BinaryOp::Mul | BinaryOp::Xor), &[_, factor]) => {
                pool.as_signed(factor).is_some_and(|it| it < 0)
            }
            _ => false,
        })
}
