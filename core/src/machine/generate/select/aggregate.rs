//! Structs and arrays as values. Their registers are those of each field in turn.

use super::*;

/// The type at the end of a path into an aggregate, and which of its registers hold it.
fn field_at(cx: &mut Selector, mut ty: Type, path: &[u32]) -> (Type, std::ops::Range<usize>) {
    let mut start = 0;
    for &index in path {
        let fields = cx.ir.fields(ty);
        for &(earlier, _) in &fields[..index as usize] {
            start += cx.sizes(earlier).len();
        }
        ty = fields[index as usize].0;
    }
    (ty, start..start + cx.sizes(ty).len())
}

pub fn extract_value(cx: &mut Selector, whole: Term, path: &[u32]) -> Term {
    let (ty, range) = field_at(cx, whole.ty, path);
    let parts = cx.parts(whole);
    cx.places.made(ty, parts[range].iter().copied())
}

pub fn insert_value(cx: &mut Selector, whole: Term, field: Term, path: &[u32]) -> Term {
    let (_, range) = field_at(cx, whole.ty, path);
    let mut parts = cx.parts(whole);
    parts[range].copy_from_slice(&cx.parts(field));
    cx.places.made(whole.ty, parts)
}

/// An aggregate, or a loose vector.
pub fn joined(cx: &mut Selector, ty: Type, fields: &[Term]) -> Term {
    let parts: Parts = fields.iter().flat_map(|&it| cx.parts(it)).collect();
    cx.places.made(ty, parts)
}
