//! Operations on one integer or float.

pub mod bits;
pub mod cast;
pub mod compare;
pub mod divide;
pub mod extend;
pub mod fixed_point;
pub mod float;
pub mod integer;
pub mod wide;

use super::*;
