//! Floating-point literals.
//!
//! A decimal literal, or `0x` and sixteen digits, is always a `double`. For a narrower type it must
//! convert exactly. Each other format has a letter after the `0x`, and then its own bits.

use std::fmt::Write;

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::ir::{FloatKind, low_mask};

const DOUBLE_FRACTION_BITS: u32 = 52;

fn letter(kind: FloatKind) -> &'static str {
    match kind {
        FloatKind::Half => "H",
        FloatKind::BFloat => "R",
        FloatKind::Float | FloatKind::Double => "",
        FloatKind::X86Fp80 => "K",
        FloatKind::Fp128 => "L",
        FloatKind::PpcFp128 => "M",
    }
}

/// The bits of a literal in the format `kind`, or why it has none.
pub fn parse(text: &str, kind: FloatKind) -> Result<u128, String> {
    let name: &str = kind.into();
    let misspelled = || {
        format!(
            "a constant of type {name} is written like `{}`",
            spell(0, kind)
        )
    };
    let double = match text.strip_prefix("0x") {
        Some(digits) if digits.starts_with(['H', 'R', 'K', 'L', 'M']) => {
            let own = digits.strip_prefix(letter(kind));
            return own
                .and_then(|digits| own_bits(digits, kind))
                .ok_or_else(misspelled);
        }
        Some(digits) => u64::from_str_radix(digits, 16).map_err(|_| misspelled())?,
        None => text.parse::<f64>().map_err(|_| misspelled())?.to_bits(),
    };
    let (bits, is_exact) = match kind {
        FloatKind::Double => (double.into(), true),
        FloatKind::Float => narrow::<Single>(double),
        FloatKind::Half => narrow::<Half>(double),
        FloatKind::BFloat => narrow::<BFloat>(double),
        _ => return Err(misspelled()),
    };
    if !is_exact {
        return Err(format!(
            "no {name} is exactly this number; the nearest is written `{}`",
            spell(bits, kind)
        ));
    }
    Ok(bits)
}

fn own_bits(digits: &str, kind: FloatKind) -> Option<u128> {
    let bits = u128::from_str_radix(digits, 16)
        .ok()
        .filter(|&bits| bits <= low_mask(kind.bits()))?;
    // The 128-bit formats are written with their low half first.
    Some(if kind.bits() == 128 {
        bits.rotate_left(64)
    } else {
        bits
    })
}

/// The nearest value of a narrower format, and whether it is the same number.
fn narrow<Narrow: Float>(double: u64) -> (u128, bool)
where
    Double: FloatConvert<Narrow>,
{
    // Converting a NaN would make it quiet, so its payload is moved by hand.
    if f64::from_bits(double).is_nan() {
        let dropped = DOUBLE_FRACTION_BITS + 1 - Narrow::PRECISION as u32;
        let payload = u128::from(double) & low_mask(DOUBLE_FRACTION_BITS);
        let sign = u128::from(double >> 63) << (Narrow::BITS - 1);
        return (
            sign | Narrow::INFINITY.to_bits() | payload >> dropped,
            payload & low_mask(dropped) == 0,
        );
    }
    let mut loses_digits = false;
    let narrow: Narrow = Double::from_bits(double.into())
        .convert(&mut loses_digits)
        .value;
    (narrow.to_bits(), !loses_digits)
}

fn widen(single: u32) -> u64 {
    let value = f32::from_bits(single);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    let (sign, payload) = (u64::from(single >> 31), u64::from(single & 0x7f_ffff));
    sign << 63 | f64::INFINITY.to_bits() | payload << 29
}

/// The literal that LLVM writes for these bits.
pub fn spell(bits: u128, kind: FloatKind) -> String {
    match kind {
        FloatKind::Float => spell_double(widen(bits as u32)),
        FloatKind::Double => spell_double(bits as u64),
        FloatKind::Fp128 | FloatKind::PpcFp128 => {
            format!("0x{}{:032X}", letter(kind), bits.rotate_left(64))
        }
        _ => format!(
            "0x{}{bits:0width$X}",
            letter(kind),
            width = kind.bits() as usize / 4
        ),
    }
}

/// In decimal if six digits are enough to get the same bits back.
fn spell_double(bits: u64) -> String {
    let value = f64::from_bits(bits);
    let mut decimal = format!("{value:.5e}");
    if decimal.parse() == Ok(value)
        && let Some((digits, exponent)) = decimal.split_once('e')
        && let Ok(exponent) = exponent.parse::<i32>()
    {
        decimal.truncate(digits.len());
        let _ = write!(decimal, "0e{exponent:+03}");
        return decimal;
    }
    format!("0x{bits:X}")
}
