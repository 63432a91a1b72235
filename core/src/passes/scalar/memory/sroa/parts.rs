//! Decides where to cut a slot, and what type each part gets.
//!
//! A load or store must lie within one part. A `memcpy` or `memset` can be cut anywhere, and so can
//! an integer that only bundles smaller fields, as when a pair of `int`s is passed as one `i64`.

use std::ops::Range;

use super::Obstacle;
use super::accesses::{Access, Kind};
use crate::analysis::address::alloca_size;
use crate::ir::*;
use crate::passes::scalar::memory::bits::{self, WIDEST_INTEGER};
use crate::passes::scalar::memory::mem2reg::obstacles::{self, obstacles};
use crate::trace::Rule;

obstacles! {
    TOO_MANY_PIECES "too-many-pieces"
    "Splitting {slot} would turn its copies into far more code than there is now."
    NO_REGISTER_FITS "no-register-fits"
    "Nothing shows where to cut {slot}, and no one register type suits all its accesses, such as {culprit}."
}

/// Bytes that are only ever copied go into a register if there are at most this many.
const LARGEST_UNTYPED: u64 = 8;

/// How many more accesses a split may leave than it found.
const MOST_ADDED_PIECES: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// A slot that is only loaded and stored whole, and so can be promoted.
    Register(Type),
    /// A slot that stays.
    Memory(Type),
    /// Nothing reads these bytes, so they need no slot.
    Nowhere,
}

pub struct Part {
    pub bytes: Range<u64>,
    pub home: Home,
}

/// The indices of the parts that these bytes reach into.
pub fn overlapping(parts: &[Part], bytes: &Range<u64>) -> Range<usize> {
    let first = parts.partition_point(|part| part.bytes.end <= bytes.start);
    let count = parts[first..].partition_point(|part| part.bytes.start < bytes.end);
    first..first + if bytes.is_empty() { 0 } else { count }
}

/// The parts in order. Bytes that nothing touches belong to none.
pub fn choose(function: Body, slot: Inst, accesses: &[Access]) -> Result<Vec<Part>, Obstacle> {
    let between = |pair: &[u64]| Part {
        bytes: pair[0]..pair[1],
        home: Home::Nowhere,
    };
    let mut parts: Vec<Part> = cuts(&function, accesses).windows(2).map(between).collect();
    let pieces: usize = accesses
        .iter()
        .map(|each| overlapping(&parts, &each.bytes).len())
        .sum();
    if pieces > 4 * accesses.len() + MOST_ADDED_PIECES {
        return Err((&TOO_MANY_PIECES, slot));
    }
    let mut visitors: Vec<Vec<&Access>> = vec![Vec::new(); parts.len()];
    for access in accesses {
        for index in overlapping(&parts, &access.bytes) {
            visitors[index].push(access);
        }
    }
    for (part, visitors) in parts.iter_mut().zip(&visitors) {
        part.home = home(function, slot, &part.bytes, visitors);
    }
    if let [
        Part {
            bytes,
            home: Home::Memory(_),
        },
    ] = &parts[..]
        && Some(bytes.end - bytes.start) == alloca_size(&function, slot)
    {
        return Err(
            match accesses
                .iter()
                .find(|access| is_volatile(&function, access))
            {
                Some(access) => (&obstacles::VOLATILE, access.inst),
                None => (&NO_REGISTER_FITS, accesses[0].inst),
            },
        );
    }
    let mut is_touched = visitors.iter().map(|visitors| !visitors.is_empty());
    parts.retain(|_| is_touched.next() == Some(true));
    Ok(parts)
}

fn is_volatile(function: &Function, access: &Access) -> bool {
    function.flags(access.inst).contains(Flags::VOLATILE)
}

/// The ends of all accesses, but for those that lie inside an access that cannot be cut.
fn cuts(function: &Function, accesses: &[Access]) -> Vec<u64> {
    let pool = function.pool();
    let typed = || accesses.iter().filter(|access| access.ty().is_some());
    let clusters = merged(typed());
    let can_be_cut = |access: &Access| {
        let is_integer = |ty| pool.int_bits(ty).is_some() && bits::is_plain(pool, ty);
        let spans_its_cluster =
            !is_inside(&clusters, access.bytes.start) && !is_inside(&clusters, access.bytes.end);
        access.ty().is_some_and(is_integer) && spans_its_cluster && !is_volatile(function, access)
    };
    let solid = merged(typed().filter(|access| !can_be_cut(access)));
    let is_own_cluster = |cluster: &Range<u64>| {
        let first = solid.partition_point(|range| range.end <= cluster.start);
        solid
            .get(first)
            .is_none_or(|range| range.start >= cluster.end)
    };
    // An integer that bundles nothing is not worth cutting for the sake of a copy.
    let lone: Vec<Range<u64>> = clusters
        .iter()
        .filter(|&each| is_own_cluster(each))
        .cloned()
        .collect();
    let ends = accesses
        .iter()
        .flat_map(|access| [access.bytes.start, access.bytes.end]);
    let mut cuts: Vec<u64> = ends
        .filter(|&cut| !is_inside(&solid, cut) && !is_inside(&lone, cut))
        .collect();
    cuts.sort_unstable();
    cuts.dedup();
    cuts
}

/// The bytes of these accesses in order, with those that overlap joined.
fn merged<'a>(accesses: impl Iterator<Item = &'a Access>) -> Vec<Range<u64>> {
    let mut ranges: Vec<Range<u64>> = accesses.map(|access| access.bytes.clone()).collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}

fn is_inside(ranges: &[Range<u64>], point: u64) -> bool {
    let first = ranges.partition_point(|range| range.end <= point);
    ranges.get(first).is_some_and(|range| range.start < point)
}

fn home(function: Body, slot: Inst, bytes: &Range<u64>, visitors: &[&Access]) -> Home {
    let pool = function.pool();
    let size = bytes.end - bytes.start;
    let declared = declared_type(&function, slot, bytes);
    let in_memory = Home::Memory(declared.unwrap_or_else(|| pool.array_type(Type::I8, size)));
    if visitors.iter().any(|access| is_volatile(&function, access)) {
        return in_memory;
    }
    if !visitors.iter().any(|access| access.reads()) {
        return Home::Nowhere;
    }
    let suits = |ty: Type, access: &Access| match access.kind {
        Kind::Load(own) | Kind::Store(own) => bits::can_reinterpret(pool, ty, own),
        Kind::Fill(byte) if access.bytes.start <= bytes.start && access.bytes.end >= bytes.end => {
            bits::can_splat(pool, byte, ty)
        }
        // A copy of only some of the bytes moves them as an integer.
        _ if access.bytes.start > bytes.start || access.bytes.end < bytes.end => {
            bits::can_reinterpret(pool, ty, Type::I8)
        }
        _ => bits::is_plain(pool, ty),
    };
    match register_type(pool, bytes, declared, visitors) {
        Some(ty)
            if visitors.iter().all(|access| suits(ty, access))
                && !would_spread_poison(function, ty, bytes, visitors) =>
        {
            Home::Register(ty)
        }
        _ => in_memory,
    }
}

/// A copy moves each byte on its own, but in a register one byte of poison spoils the others. That
/// shows if bytes are copied in, and then leave other than as one whole value.
fn would_spread_poison(function: Body, ty: Type, bytes: &Range<u64>, visitors: &[&Access]) -> bool {
    let pool = function.pool();
    let brings_unknown_bytes = |access: &&Access| {
        access.kind == Kind::CopyIn
            && !bits::is_free_of_poison(function, Transfer::of(&function, access.inst).from)
    };
    let takes_apart = |access: &&Access| match access.kind {
        Kind::Load(own) => {
            own != ty && (pool.is_vector(own) || pool.store_size(own) < pool.store_size(ty))
        }
        kind => kind == Kind::CopyOut,
    };
    bytes.end - bytes.start > 1
        && visitors.iter().any(brings_unknown_bytes)
        && visitors.iter().any(takes_apart)
}

/// The type that needs the fewest conversions.
fn register_type(
    pool: &Pool,
    bytes: &Range<u64>,
    declared: Option<Type>,
    visitors: &[&Access],
) -> Option<Type> {
    let size = bytes.end - bytes.start;
    let integer = (size <= WIDEST_INTEGER).then(|| bits::integer_of_size(pool, size));
    let declared = declared.filter(|&ty| bits::is_plain(pool, ty) && pool.store_size(ty) == size);
    let exact = visitors.iter().filter(|access| access.bytes == *bytes);
    let mut whole_types = exact.filter_map(|access| access.ty());
    let first = whole_types.next();
    let is_partial =
        |access: &&Access| access.bytes.start > bytes.start || access.bytes.end < bytes.end;
    if visitors.iter().any(is_partial) {
        return first.filter(|&ty| pool.is_vector(ty)).or(integer);
    }
    match first {
        Some(ty) if whole_types.all(|other| other == ty) => Some(ty),
        Some(ty) => declared.or(Some(ty)),
        None => {
            let is_in_an_integer = visitors.iter().any(|access| access.ty().is_some());
            declared.or(integer.filter(|_| size <= LARGEST_UNTYPED || is_in_an_integer))
        }
    }
}

/// The innermost field or element of the slot's own type that is exactly these bytes.
fn declared_type(function: &Function, slot: Inst, bytes: &Range<u64>) -> Option<Type> {
    let pool = function.pool();
    let Op::Alloca(ty, _) = function.op(slot) else {
        return None;
    };
    let enclosing = std::iter::successors(Some((ty, bytes.start)), |&(ty, offset)| {
        let index = match pool.shape(ty) {
            TypeKind::Struct { .. } => {
                let starts = &pool.struct_layout(ty).offsets;
                starts
                    .partition_point(|&start| start <= offset)
                    .checked_sub(1)? as u64
            }
            TypeKind::Array { element, .. } => offset.checked_div(pool.alloc_size(*element))?,
            _ => return None,
        };
        Some((
            pool.element_type(ty, index)?,
            offset - pool.element_offset(ty, index)?,
        ))
    });
    let is_exact =
        |&(ty, offset): &(Type, u64)| offset == 0 && pool.alloc_size(ty) == bytes.end - bytes.start;
    enclosing.filter(is_exact).last().map(|(ty, _)| ty)
}
