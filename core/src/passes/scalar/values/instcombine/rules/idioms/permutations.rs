//! Shifts and masks that only put the bits of one value in another order.

use super::super::{Rewrite, Site};
use super::form::*;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;
use crate::trace::facts;

/// `x << n | x >> (32 - n)`
pub fn rotation(site: &Site) -> Option<Rewrite> {
    let [first, second] = as_binary(site, BinaryOp::Or, site.inst.into())?;
    let shifts =
        |up, down| as_binary(site, BinaryOp::Shl, up).zip(as_binary(site, BinaryOp::LShr, down));
    let ([value, up], [same, down]) = shifts(first, second).or_else(|| shifts(second, first))?;
    let width = width_of(site, value).filter(|it| it.is_power_of_two() && value == same)?;
    let (stem, count) = match () {
        _ if is_complement(site, up, down, width) => ("fshl", up),
        _ if is_complement(site, down, up, width) => ("fshr", down),
        _ => return None,
    };
    // A rotation looks only at the low bits of its count.
    let count = unmasked(site, count, width).unwrap_or(count);
    Form::call(stem, &[value, value, count]).replacing(site, facts![value])
}

/// Whether the two counts add up to a multiple of the width. A count that is not below the width
/// makes its shift poison, so the sum is the width, or both are 0.
fn is_complement(site: &Site, count: Value, other: Value, width: u32) -> bool {
    let is_multiple = |number: u128| number.is_multiple_of(width.into());
    if let (Some(count), Some(other)) = (site.pool().as_int(count), site.pool().as_int(other)) {
        return is_multiple(count + other);
    }
    let difference = as_binary(site, BinaryOp::Sub, low_bits_from(site, other, width));
    difference.is_some_and(|[whole, part]| {
        site.pool().as_int(whole).is_some_and(is_multiple)
            && low_bits_from(site, part, width) == low_bits_from(site, count, width)
    })
}

fn unmasked(site: &Site, count: Value, width: u32) -> Option<Value> {
    let [inner, mask] = as_binary(site, BinaryOp::And, count)?;
    (site.pool().as_int(mask)? == u128::from(width - 1)).then_some(inner)
}

/// Looks through what does not change a count's remainder by the width.
fn low_bits_from(site: &Site, mut count: Value, width: u32) -> Value {
    const MOST_LAYERS: usize = 3;
    for _ in 0..MOST_LAYERS {
        let is_wide_enough =
            |&it: &Value| width_of(site, it).is_some_and(|bits| bits >= width.ilog2());
        let extended = as_extension(site, count)
            .map(|it| it.1)
            .filter(is_wide_enough);
        count = extended
            .or_else(|| unmasked(site, count, width))
            .unwrap_or(count);
    }
    count
}

/// For each byte of a value, the lowest first: the byte of the source that it is. `None` is zero.
type Bytes = Vec<Option<usize>>;

/// `x << 24 | (x & 0xff00) << 8 | x >> 8 & 0xff00 | x >> 24`. Of two bytes it is a rotation.
pub fn byte_swap(site: &Site) -> Option<Rewrite> {
    /// Eight bytes, each with a shift, a mask, an `or` and the source, and some to spare.
    const MOST_LOOKED_AT: u32 = 48;
    let root = site.inst.into();
    let length = width_of(site, root).filter(|it| matches!(it, 32 | 64))? as usize / 8;
    let mut tracer = Tracer {
        site,
        length,
        source: None,
        budget: MOST_LOOKED_AT,
    };
    let is_reversed = tracer
        .trace(root)?
        .into_iter()
        .eq((0..length).rev().map(Some));
    let source = tracer.source.filter(|_| is_reversed)?;
    Form::call("bswap", &[source]).replacing(site, facts![source])
}

struct Tracer<'a> {
    site: &'a Site<'a>,
    length: usize,
    source: Option<Value>,
    budget: u32,
}

impl Tracer<'_> {
    fn trace(&mut self, value: Value) -> Option<Bytes> {
        self.budget = self.budget.checked_sub(1)?;
        let (site, length) = (self.site, self.length);
        let with_constant = |op| {
            let [inner, constant] = as_binary(site, op, value)?;
            Some((inner, site.pool().as_int(constant)?))
        };
        let in_bytes = |(inner, bits): (Value, u128)| {
            (bits.is_multiple_of(8) && bits / 8 < length as u128)
                .then_some((inner, bits as usize / 8))
        };
        if let Some([left, right]) = as_binary(site, BinaryOp::Or, value) {
            let pairs = self.trace(left)?.into_iter().zip(self.trace(right)?);
            let either = |(left, right): (Option<usize>, Option<usize>)| {
                (left.is_none() || right.is_none()).then_some(left.or(right))
            };
            return pairs.map(either).collect();
        }
        let mut bytes;
        if let Some((inner, count)) = with_constant(BinaryOp::Shl).and_then(in_bytes) {
            bytes = self.trace(inner)?;
            bytes.rotate_right(count);
            bytes[..count].fill(None);
        } else if let Some((inner, count)) = with_constant(BinaryOp::LShr).and_then(in_bytes) {
            bytes = self.trace(inner)?;
            bytes[..count].fill(None);
            bytes.rotate_left(count);
        } else if let Some((inner, count)) = constant_rotation(site, value).and_then(in_bytes) {
            bytes = self.trace(inner)?;
            bytes.rotate_right(count);
        } else if let Some((inner, mask)) = with_constant(BinaryOp::And) {
            bytes = self.trace(inner)?;
            for (byte, kept) in bytes.iter_mut().zip(mask.to_le_bytes()) {
                match kept {
                    0 => *byte = None,
                    0xff => {}
                    _ => return None,
                }
            }
        } else {
            (*self.source.get_or_insert(value) == value).then_some(())?;
            bytes = (0..length).map(Some).collect();
        }
        Some(bytes)
    }
}

/// What is rotated to the left, and by how much.
fn constant_rotation(site: &Site, value: Value) -> Option<(Value, u128)> {
    match as_intrinsic(site, value)? {
        (Intrinsic::FShl, &[high, low, count]) if high == low => {
            Some((high, site.pool().as_int(count)?))
        }
        _ => None,
    }
}
