//! Edits that many passes need, each of which keeps the IR valid. With these a pass reads as its algorithm.
//!
//! | Module | Gives |
//! | --- | --- |
//! | [`edges`] | Edits to edges that keep phis in step |
//! | [`cloning`] | Copies of blocks, within a function or into another |
//! | [`ssa_repair`] | The phis for a value that has several definitions |
//! | [`sweep`] | Erasing an instruction with all that was computed only for it |
//! | [`speculate`] | Running an instruction where the program did not |
//! | [`branch_metadata`] | Writing weights, and moving a loop's hints with its back edge |

pub mod branch_metadata;
pub mod cloning;
pub mod edges;
pub mod speculate;
pub mod ssa_repair;
pub mod sweep;
