//! Reads the claims that attributes and metadata make of a value.

use crate::exec::promise::Claim;
use crate::ir::*;

/// The words of `nofpclass`, as masks of `llvm.is.fpclass`.
#[rustfmt::skip]
const FLOAT_CLASSES: [(&str, u128); 16] = [
    ("snan", 0x1), ("qnan", 0x2), ("nan", 0x3), ("all", 0x3ff),
    ("ninf", 0x4), ("pinf", 0x200), ("inf", 0x204),
    ("nnorm", 0x8), ("pnorm", 0x100), ("norm", 0x108),
    ("nsub", 0x10), ("psub", 0x80), ("sub", 0x90),
    ("nzero", 0x20), ("pzero", 0x40), ("zero", 0x60),
];

pub fn of_attributes(pool: &Pool, set: AttrSet) -> impl Iterator<Item = Claim> {
    // These name the alignment of an object that the call copies or fills.
    let is_accessed = pool.has_attr(set, "byval") || pool.has_attr(set, "sret");
    pool.attrs(set).iter().filter_map(move |attribute| {
        let key = pool.text(attribute.key);
        match (key, attribute.value) {
            (_, AttrValue::None) => bare(key),
            ("align", AttrValue::Number(align)) if is_accessed => {
                Align::new(align).map(|_| Claim::AlignedAccess(align))
            }
            (_, AttrValue::Number(number)) => with_number(key, number),
            ("range", AttrValue::Arguments(text)) => range(pool.text(text)),
            ("nofpclass", AttrValue::Arguments(text)) => float_classes(pool.text(text)),
            (_, AttrValue::Arguments(text)) => {
                with_number(key, pool.text(text).trim().parse().ok()?)
            }
            _ => None,
        }
    })
}

pub fn of_metadata(pool: &Pool, attachments: Attachments) -> impl Iterator<Item = Claim> {
    let list = pool.attachment_list(attachments).iter();
    list.filter_map(|&(kind, node)| {
        let number = |&(_, field): &(Symbol, Meta)| match field {
            Meta::Const(constant) => pool.as_int(constant),
            _ => None,
        };
        let fields = pool.node_data(node).fields.iter();
        let numbers: Vec<u128> = fields.map(number).collect::<Option<_>>()?;
        match (pool.text(kind), &numbers[..]) {
            ("range", bounds) => Some(Claim::Range(bounds.as_chunks().0.to_vec())),
            ("nofpclass", &[mask]) => Some(Claim::NotOfClass(mask)),
            (kind, &[number]) => with_number(kind, number as u64),
            (kind, _) => bare(kind),
        }
    })
}

/// Attributes, metadata and the operand bundles of `llvm.assume` spell these alike.
pub fn bare(key: &str) -> Option<Claim> {
    match key {
        "noundef" => Some(Claim::Defined),
        "nonnull" => Some(Claim::NonNull),
        _ => None,
    }
}

pub fn with_number(key: &str, number: u64) -> Option<Claim> {
    let dereferenceable = |or_null| Claim::Dereferenceable {
        size: number,
        or_null,
    };
    match key {
        "align" if number > 1 && number.is_power_of_two() => Some(Claim::Aligned(number)),
        "dereferenceable" => Some(dereferenceable(false)),
        "dereferenceable_or_null" => Some(dereferenceable(true)),
        _ => None,
    }
}

/// `i32 -1, 10`
fn range(text: &str) -> Option<Claim> {
    let bound = |text: &str| {
        let signed = text.trim().parse::<i128>().map(i128::cast_unsigned);
        signed.or_else(|_| text.trim().parse()).ok()
    };
    let (from, to) = text.split_once(' ')?.1.split_once(',')?;
    Some(Claim::Range(vec![[bound(from)?, bound(to)?]]))
}

/// `nan inf`, or a mask.
fn float_classes(text: &str) -> Option<Claim> {
    let mask_of = |word: &str| {
        let named = FLOAT_CLASSES.iter().find(|&&(name, _)| name == word);
        named.map(|&(_, mask)| mask).or_else(|| word.parse().ok())
    };
    let mut words = text.split_whitespace();
    let mask = words.try_fold(0, |mask, word| Some(mask | mask_of(word)?));
    mask.map(Claim::NotOfClass)
}
