//! Operations on vectors: on whole registers where the target can, and else lane by lane.

pub mod lanes;
pub mod masked;
pub mod masks;
pub mod multiply;
pub mod packed;
pub mod packed_bits;
pub mod packed_cast;
pub mod shift;
pub mod shuffle;
pub mod sums;
pub mod truncate;

use super::*;
