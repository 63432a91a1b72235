//! What each operation computes, defined once for the constant folder and the interpreter alike.
//!
//! There are three levels, each built on the one before:
//!
//! - [`narrow`], [`wide`] and [`float`] compute on plain bits.
//! - A [`Computation`] works on one lane, a [`Scalar`], which may have undefined bits or be poison.
//! - [`fold`] and [`load`] work on whole constants.

mod address;
mod computation;
mod fixed_point;
pub mod float;
mod float_mode;
mod fold;
mod integer;
mod intrinsic;
mod load;
mod partial;
mod scalar;
#[cfg(test)]
mod tests;

pub use address::base_and_offset;
pub use computation::{Computation, Operation, Trap};
pub use fixed_point::FixedPoint;
pub use float_mode::{fold_in, keeps_denormals};
pub use fold::fold;
pub use integer::{narrow, wide};
pub use intrinsic::Intrinsic;
pub use load::{byte_at, has_elements_at_bytes, load};
pub use scalar::{Format, Scalar, repack};
