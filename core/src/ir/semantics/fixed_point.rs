//! Fixed-point products and quotients: `llvm.smul.fix` and its seven relatives.
//!
//! An operand stands for itself divided by two to the power `scale`. LLVM leaves the rounding to
//! the target, and on x86-64 it is towards minus infinity.

use super::{Intrinsic, Trap, wide};
use crate::ir::low_mask;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedPoint {
    pub is_signed: bool,
    pub divides: bool,
    pub saturates: bool,
}

/// A magnitude rounded towards zero, and whether that lost anything. `None` needs over 128 bits.
type Truncated = Option<(u128, bool)>;

impl FixedPoint {
    pub fn of(intrinsic: Intrinsic) -> Option<Self> {
        use Intrinsic::*;
        let (is_signed, divides, saturates) = match intrinsic {
            SMulFix => (true, false, false),
            UMulFix => (false, false, false),
            SMulFixSat => (true, false, true),
            UMulFixSat => (false, false, true),
            SDivFix => (true, true, false),
            UDivFix => (false, true, false),
            SDivFixSat => (true, true, true),
            UDivFixSat => (false, true, true),
            _ => return None,
        };
        Some(Self {
            is_signed,
            divides,
            saturates,
        })
    }

    /// `None` is poison. The result may have stray bits above its width.
    pub(super) fn apply(self, width: u32, [x, y, scale]: [u128; 3]) -> Result<Option<u128>, Trap> {
        if scale > width.into() {
            return Err(Trap::Unsupported);
        }
        let split = |bits| match wide::signed(bits, width) {
            negative @ ..0 if self.is_signed => (true, negative.unsigned_abs()),
            _ => (false, bits),
        };
        let [(x_is_negative, x), (y_is_negative, y)] = [x, y].map(split);
        let is_negative = x_is_negative != y_is_negative;
        let truncated = match self.divides {
            true if y == 0 => return Err(Trap::DivisionByZero),
            true => quotient(x, y, scale as u32),
            false => product(x, y, scale as u32),
        };
        let largest = match self.is_signed {
            true => low_mask(width) / 2 + u128::from(is_negative),
            false => low_mask(width),
        };
        let magnitude = truncated
            .and_then(|(whole, is_inexact)| whole.checked_add((is_inexact && is_negative).into()))
            .filter(|&magnitude| magnitude <= largest)
            .or(self.saturates.then_some(largest));
        Ok(magnitude.map(|it| if is_negative { it.wrapping_neg() } else { it }))
    }
}

fn product(x: u128, y: u128, scale: u32) -> Truncated {
    let (low, high) = x.carrying_mul(y, 0);
    let whole = high.unbounded_shl(128 - scale) | low.unbounded_shr(scale);
    (high.unbounded_shr(scale) == 0).then_some((whole, low.unbounded_shl(128 - scale) != 0))
}

/// Long division, with one more bit for each place of the scale.
fn quotient(x: u128, y: u128, scale: u32) -> Truncated {
    let (mut whole, mut rest) = (x / y, x % y);
    for _ in 0..scale {
        let goes_in = rest >= y - rest;
        rest = if goes_in { rest - (y - rest) } else { 2 * rest };
        whole = whole.checked_mul(2)? | u128::from(goes_in);
    }
    Some((whole, rest != 0))
}
