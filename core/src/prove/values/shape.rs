//! How a value of each type is cut into lanes.

use crate::ir::semantics::{Format, has_elements_at_bytes};
use crate::ir::{Pool, Type, TypeKind};
use crate::prove::{Attempt, unsupported};

const MOST_LANES: usize = 256;
const WIDEST: u32 = 4096;

/// One lane of a type.
#[derive(Clone, Copy)]
pub struct Piece {
    /// Of a pointer, that of its offset. A token is just a number that nothing computes with.
    pub format: Format,
    pub is_pointer: bool,
    /// Where it lies in memory. The lanes of `<8 x i1>` have no bytes of their own.
    pub offset: Option<u64>,
}

pub fn pieces(pool: &Pool, ty: Type) -> Attempt<Vec<Piece>> {
    let (mut pieces, mut pending) = (Vec::new(), vec![(ty, Some(0))]);
    let refusal = || unsupported(format!("values of the type {}", pool.show_type(ty)));
    // Empty structs have no lanes, so the parts are counted too.
    for _ in 0..8 * MOST_LANES {
        let Some((ty, offset)) = pending.pop() else {
            return Ok(pieces);
        };
        let format = match *pool.shape(ty) {
            TypeKind::Void | TypeKind::Label => continue,
            TypeKind::Token | TypeKind::Metadata => Format::Int(32),
            TypeKind::Pointer(1..) | TypeKind::Vector { scalable: true, .. } => return refusal(),
            _ if let Some(count) = pool.element_count(ty) => {
                if count > MOST_LANES as u64 {
                    return refusal();
                }
                let offset = offset.filter(|_| has_elements_at_bytes(pool, ty));
                let element = |index| {
                    let start = offset.zip(pool.element_offset(ty, index));
                    Some((pool.element_type(ty, index)?, start.map(|(a, b)| a + b)))
                };
                pending.extend((0..count).rev().filter_map(element));
                continue;
            }
            _ if let Some(format) = Format::of(pool, ty) => format,
            _ => return refusal(),
        };
        if format.bits() > WIDEST || pieces.len() == MOST_LANES {
            return refusal();
        }
        pieces.push(Piece {
            format,
            is_pointer: pool.is_pointer(ty),
            offset,
        });
    }
    refusal()
}

/// Which lanes of an aggregate belong to the member that `extractvalue` would take.
pub fn member(pool: &Pool, mut ty: Type, path: &[u32]) -> Attempt<std::ops::Range<usize>> {
    let mut start = 0;
    for &index in path {
        let element = |index| pool.element_type(ty, index).unwrap_or(Type::VOID);
        for earlier in 0..index {
            start += pieces(pool, element(earlier.into()))?.len();
        }
        ty = element(index.into());
    }
    Ok(start..start + pieces(pool, ty)?.len())
}
