//! Operations on one integer or float.

pub mod bits;
pub mod cast;
pub mod compare;
pub mod divide;
pub mod extend;
pub mod fixed_point;
pub mod float;
pub mod integer;
pub mod long_double;
pub mod wide;

use super::*;
