//! Floats as `printf` writes them. Every binary fraction has a finite decimal expansion, so the
//! digits are found exactly and then rounded once, to even on a tie.

use rustc_apfloat::Float;

use crate::ir::FloatKind;
use crate::ir::semantics::float;

/// `0.digits` times ten to the power `point`. Zero has no digits, and no other ends in a zero.
struct Decimal {
    digits: Vec<u8>,
    point: i64,
}

/// A finite magnitude as an integer times a power of two.
fn split(kind: FloatKind, bits: u128) -> (u128, i32) {
    const FRACTION_BITS: u32 = 112;
    let wide = float::widen(kind, bits).abs().to_bits();
    let (fraction, biased) = (
        wide & ((1 << FRACTION_BITS) - 1),
        (wide >> FRACTION_BITS) as i32,
    );
    let mantissa = fraction | u128::from(biased != 0) << FRACTION_BITS;
    if mantissa == 0 {
        return (0, 0);
    }
    let zeros = mantissa.trailing_zeros();
    (
        mantissa >> zeros,
        biased.max(1) - 16383 - FRACTION_BITS as i32 + zeros as i32,
    )
}

impl Decimal {
    fn new(kind: FloatKind, bits: u128) -> Self {
        const BASE: u64 = 1_000_000_000;
        let (mut mantissa, exponent) = split(kind, bits);
        let mut limbs = Vec::new();
        while mantissa != 0 {
            limbs.push((mantissa % u128::from(BASE)) as u64);
            mantissa /= u128::from(BASE);
        }
        // To halve is to multiply by five and move the point.
        let (factor, mut remaining) =
            (if exponent < 0 { 5u64 } else { 2 }, exponent.unsigned_abs());
        while remaining > 0 {
            let (multiplier, mut carry) = (factor.pow(remaining.min(12)), 0);
            for limb in &mut limbs {
                carry += *limb * multiplier;
                (*limb, carry) = (carry % BASE, carry / BASE);
            }
            limbs.extend(Some(carry).filter(|&carry| carry != 0));
            remaining = remaining.saturating_sub(12);
        }
        let digits_of = |&limb: &u64| {
            (0..9)
                .rev()
                .map(move |place| b'0' + (limb / 10u64.pow(place) % 10) as u8)
        };
        let digits: Vec<u8> = limbs
            .iter()
            .rev()
            .flat_map(digits_of)
            .skip_while(|&digit| digit == b'0')
            .collect();
        let point = if digits.is_empty() {
            1
        } else {
            digits.len() as i64 + i64::from(exponent.min(0))
        };
        let mut decimal = Self { digits, point };
        decimal.trim();
        decimal
    }

    fn trim(&mut self) {
        while self.digits.pop_if(|digit| *digit == b'0').is_some() {}
    }

    fn digit(&self, index: i64) -> u8 {
        usize::try_from(index)
            .ok()
            .and_then(|index| self.digits.get(index))
            .copied()
            .unwrap_or(b'0')
    }

    /// Keeps the first `count` digits.
    fn round(&mut self, count: i64) {
        let is_tie = self.digit(count) == b'5' && self.digits.len() as i64 == count + 1;
        let goes_up = if is_tie {
            self.digit(count - 1) % 2 == 1
        } else {
            self.digit(count) >= b'5'
        };
        self.digits.truncate(count.max(0) as usize);
        if goes_up {
            while self.digits.pop_if(|digit| *digit == b'9').is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => (self.digits, self.point) = (vec![b'1'], self.point + 1),
            }
        }
        self.trim();
    }

    /// With the point after `whole` digits, and `places` more after it.
    fn spell(&self, whole: i64, places: i64, keeps_point: bool) -> String {
        let mut text: String = (whole.min(1) - 1..whole)
            .map(|index| char::from(self.digit(index)))
            .collect();
        if places > 0 || keeps_point {
            text.push('.');
        }
        text.extend((whole..whole + places).map(|index| char::from(self.digit(index))));
        text
    }

    fn scientific(&self, places: i64, keeps_point: bool) -> String {
        format!(
            "{}e{:+03}",
            self.spell(1, places, keeps_point),
            self.point - 1
        )
    }
}

/// The magnitude of a finite float, for the conversion `e`, `f` or `g`.
pub fn decimal(
    kind: FloatKind,
    bits: u128,
    conversion: u8,
    precision: i64,
    is_alternate: bool,
) -> String {
    let mut number = Decimal::new(kind, bits);
    match conversion {
        b'f' => {
            number.round(number.point + precision);
            number.spell(number.point, precision, is_alternate)
        }
        b'e' => {
            number.round(precision + 1);
            number.scientific(precision, is_alternate)
        }
        _ => {
            let precision = precision.max(1);
            number.round(precision);
            let shown = if is_alternate {
                precision
            } else {
                number.digits.len() as i64
            };
            match (-3..=precision).contains(&number.point) {
                true => number.spell(number.point, shown - number.point, is_alternate),
                false => number.scientific(shown - 1, is_alternate),
            }
        }
    }
}

/// The magnitude of a finite float for `%a`, without the `0x`.
pub fn hexadecimal(
    kind: FloatKind,
    bits: u128,
    precision: Option<usize>,
    is_alternate: bool,
) -> String {
    // The x87 format has no hidden bit, and glibc puts four of its bits before the point.
    let (stored_bits, mut places, bias) = match kind {
        FloatKind::X86Fp80 => (64, 15, 16383 + 3),
        FloatKind::Fp128 => (112, 28, 16383),
        _ => (52, 13, 1023),
    };
    let biased = ((bits & !float::sign_bit(kind)) >> stored_bits) as i32;
    let hidden = u128::from(biased != 0 && kind != FloatKind::X86Fp80) << stored_bits;
    let mut mantissa = bits & ((1 << stored_bits) - 1) | hidden;
    let mut exponent = if mantissa == 0 {
        0
    } else {
        biased.max(1) - bias
    };
    if let Some(wanted) = precision.filter(|&wanted| wanted < places) {
        let dropped = 4 * (places - wanted);
        mantissa = (mantissa + (1 << (dropped - 1)) - 1 + (mantissa >> dropped & 1)) >> dropped;
        places = wanted;
        if mantissa >> (4 * places) == 16 {
            (mantissa, exponent) = (mantissa >> 4, exponent + 4);
        }
    }
    let digits = format!("{mantissa:0length$x}", length = places + 1);
    let (whole, fraction) = digits.split_at(1);
    let fraction = precision.map_or(fraction.trim_end_matches('0').to_owned(), |wanted| {
        fraction.to_owned() + &"0".repeat(wanted - places)
    });
    let point = if fraction.is_empty() && !is_alternate {
        ""
    } else {
        "."
    };
    format!("{whole}{point}{fraction}p{exponent:+}")
}
