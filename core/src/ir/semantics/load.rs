//! Folding a load from a constant global.

use super::fold::{build, to_constant, to_scalar};
use super::{Format, Scalar, base_and_offset, repack};
use crate::ir::*;

/// What a load of type `ty` gives, if the address lies in a global that can never change.
pub fn load(module: &Module, address: Const, ty: Type) -> Option<Const> {
    let pool = module.pool();
    let (global, offset) = base_and_offset(pool, address)?;
    let initializer = module.fixed_contents(global)?;
    let offset = u64::try_from(offset).ok()?;
    let fits =
        offset.checked_add(pool.store_size(ty))? <= pool.store_size(pool.const_type(initializer));
    fits.then(|| read(pool, initializer, offset, ty))?
}

fn read(pool: &Pool, whole: Const, offset: u64, ty: Type) -> Option<Const> {
    if let Some((found, _)) =
        parts_at(pool, whole, offset).find(|&(part, at)| at == 0 && pool.const_type(part) == ty)
    {
        return Some(found);
    }
    if pool.element_count(ty).is_some() {
        return build(pool, ty, |index| {
            let element = pool
                .element_type(ty, index)
                .filter(|_| has_elements_at_bytes(pool, ty))?;
            read(
                pool,
                whole,
                offset + pool.element_offset(ty, index)?,
                element,
            )
        });
    }
    // The load cuts across the initializer's own values, so it is put together from bytes.
    let width = Format::of(pool, ty).filter(|_| !pool.is_vector(ty))?.bits();
    if width > 128 || width % 8 != 0 || pool.layout().big_endian {
        return None;
    }
    let bytes = (0..u64::from(width / 8)).map(|index| byte_at(pool, whole, offset + index));
    to_constant(
        pool,
        ty,
        repack(&bytes.collect::<Option<Vec<_>>>()?, 8, width)[0],
    )
}

/// The lanes of a vector such as `<8 x i1>` are packed closer than the elements of an array.
pub fn has_elements_at_bytes(pool: &Pool, ty: Type) -> bool {
    let lane = pool.scalar_type(ty);
    !pool.is_vector(ty) || pool.bit_size(lane) == 8 * pool.alloc_size(lane)
}

/// The ever smaller parts of a constant that begin at or before an offset, each with the offset into it.
fn parts_at(pool: &Pool, whole: Const, offset: u64) -> impl Iterator<Item = (Const, u64)> {
    std::iter::successors(Some((whole, offset)), |&(whole, offset)| {
        let ty = pool.const_type(whole);
        let index = match pool.shape(ty) {
            TypeKind::Struct { .. } => pool
                .struct_layout(ty)
                .offsets
                .partition_point(|&start| start <= offset)
                .checked_sub(1)? as u64,
            _ if has_elements_at_bytes(pool, ty) => {
                offset.checked_div(pool.element_offset(ty, 1)?)?
            }
            _ => return None,
        };
        Some((
            pool.element(whole, index)?,
            offset - pool.element_offset(ty, index)?,
        ))
    })
}

/// One byte of a constant, unless it belongs to an address.
pub fn byte_at(pool: &Pool, whole: Const, offset: u64) -> Option<Scalar> {
    let (part, offset) = parts_at(pool, whole, offset).last()?;
    let ty = pool.const_type(part);
    if offset >= pool.store_size(ty) {
        // Padding, which the program's file holds as zeros.
        return Some(Scalar::known(0));
    }
    let scalar = to_scalar(pool, part)?;
    repack(&[scalar], pool.bit_size(ty) as u32, 8)
        .get(offset as usize)
        .copied()
}
