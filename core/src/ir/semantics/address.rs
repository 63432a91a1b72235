//! Constant addresses: a global, and an offset from it.

use super::{narrow, wide};
use crate::ir::*;

/// Looks through constant `getelementptr`s to the global that an address is based on.
pub fn base_and_offset(pool: &Pool, mut address: Const) -> Option<(Global, i64)> {
    if !pool.has_usual_offsets(pool.const_type(address)) {
        return Some((pool.as_global(address)?, 0));
    }
    let mut offset = 0u64;
    loop {
        match pool.const_kind(address) {
            ConstKind::Global(global) => {
                return Some((*global, narrow::signed(offset, pointer_width(pool))));
            }
            ConstKind::Expr(ConstExpr {
                op: Op::Gep(stepped),
                operands,
                ..
            }) => {
                let (&base, indices) = operands.split_first()?;
                offset = offset.wrapping_add(offset_of(pool, *stepped, indices)?);
                address = base;
            }
            _ => return None,
        }
    }
}

fn pointer_width(pool: &Pool) -> u32 {
    pool.layout().index_bits.min(64)
}

fn offset_of(pool: &Pool, mut ty: Type, indices: &[Const]) -> Option<u64> {
    let Some((&first, rest)) = indices.split_first() else {
        return Some(0);
    };
    let mut offset = pool
        .alloc_size(ty)
        .wrapping_mul(pool.as_signed(first)? as u64);
    for &index in rest {
        let index = pool.as_signed(index)? as u64;
        offset = offset.wrapping_add(pool.element_offset(ty, index)?);
        ty = pool.element_type(ty, index)?;
    }
    Some(offset)
}

pub(super) fn fold_gep(
    module: &Module,
    stepped: Type,
    flags: Flags,
    result: Type,
    operands: &[Const],
) -> Option<Const> {
    let pool = module.pool();
    let (&base, indices) = operands.split_first()?;
    if operands
        .iter()
        .any(|&operand| *pool.const_kind(operand) == ConstKind::Poison)
    {
        return Some(pool.poison(result));
    }
    if !pool.is_pointer(result)
        || matches!(pool.kind(stepped), TypeKind::Vector { scalable: true, .. })
    {
        return None;
    }
    let step = offset_of(pool, stepped, indices)?;
    if step == 0 {
        return Some(base);
    }
    let (global, start) = base_and_offset(pool, base)?;
    let gep = |stepped, flags, operands: &[Const]| {
        let expr = ConstExpr {
            op: Op::Gep(stepped),
            flags,
            operands: operands.into(),
            in_range: None,
        };
        pool.constant(result, ConstKind::Expr(expr))
    };
    if pool.as_global(base).is_some() {
        return Some(gep(stepped, flags, operands));
    }
    // One step in bytes, so that constants do not nest ever deeper as a loop is unrolled.
    let offset = start.wrapping_add(step as i64);
    if offset == 0 {
        return Some(module.address(global));
    }
    let stays_within = size_of(module, global).is_some_and(|size| (0..=size).contains(&offset));
    let flags = if stays_within {
        flags & (Flags::INBOUNDS | Flags::NUSW)
    } else {
        Flags::empty()
    };
    let index = pool.int(pool.int_type(pointer_width(pool)), offset.into());
    Some(gep(Type::I8, flags, &[module.address(global), index]))
}

/// How many bytes a global surely has. A function counts as one byte.
fn size_of(module: &Module, global: Global) -> Option<i64> {
    let header = module.header(global);
    match header.kind {
        _ if header.linkage == Linkage::ExternWeak || header.address_space != 0 => None,
        GlobalKind::Variable { ty, .. } => module.pool().alloc_size(ty).try_into().ok(),
        GlobalKind::Function { .. } => Some(1),
        GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => None,
    }
}

/// Whether the linker may give another global the same address.
fn may_be_merged(module: &Module, global: Global) -> bool {
    let header = module.header(global);
    module.is_replaceable(global)
        || header
            .qualifiers
            .iter()
            .any(|&word| module.pool().text(word) == "unnamed_addr")
}

/// Compares two addresses, if the answer is the same wherever the globals end up.
pub(super) fn compare(
    module: &Module,
    predicate: IntPredicate,
    left: Const,
    right: Const,
) -> Option<bool> {
    let pool = module.pool();
    if pool.is_zero(left) && !pool.is_zero(right) {
        return compare(module, predicate.swapped(), right, left);
    }
    let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    let answer = |left: i64, right: i64| {
        wide::compare(predicate, Flags::empty(), 128, left as u128, right as u128)
    };
    let is_inside =
        |global, offset| size_of(module, global).is_some_and(|size| (0..size).contains(&offset));
    let is_inside_or_at_end =
        |global, offset| size_of(module, global).is_some_and(|size| (0..=size).contains(&offset));

    let (global, offset) = base_and_offset(pool, left).filter(|_| !predicate.is_signed())?;
    if pool.is_zero(right) {
        return answer(1, 0).filter(|_| is_inside_or_at_end(global, offset));
    }
    let (other, other_offset) = base_and_offset(pool, right)?;
    if global == other {
        let cannot_wrap =
            is_inside_or_at_end(global, offset) && is_inside_or_at_end(global, other_offset);
        return answer(offset, other_offset).filter(|_| is_equality || cannot_wrap);
    }
    // The end of one global may be the start of the next, so both must be strictly inside.
    let is_own = |global, offset| is_inside(global, offset) && !may_be_merged(module, global);
    answer(0, 1).filter(|_| is_equality && is_own(global, offset) && is_own(other, other_offset))
}
