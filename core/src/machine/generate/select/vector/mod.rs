//! Operations on vectors: on whole registers where the target can, and else lane by lane.

pub mod lanes;
pub mod masks;
pub mod packed;
pub mod packed_cast;
pub mod shuffle;

use super::*;
