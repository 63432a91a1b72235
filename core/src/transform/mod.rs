//! Edits that many passes need, each of which keeps the IR valid. With these a pass reads as its algorithm.
//!
//! | Module | Gives |
//! | --- | --- |
//! | [`edges`] | Edits to edges that keep phis in step |
//! | [`cloning`] | Copies of blocks, within a function or into another |
//! | [`loop_copies`] | Copies of loops, and mending the uses of their values |
//! | [`rounds`] | A loop that does several iterations at a time, before one that does the rest |
//! | [`expand`] | The instructions for a formula of scalar evolution |
//! | [`ssa_repair`] | The phis for a value that has several definitions |
//! | [`sweep`] | Erasing an instruction with all that was computed only for it |
//! | [`speculate`] | Running an instruction where the program did not |
//! | [`matching`] | Turning a function into another version of it, by the fewest edits that are easy to find |
//! | [`branch_metadata`] | Writing weights, and moving a loop's hints with its back edge |

pub mod branch_metadata;
pub mod cloning;
pub mod edges;
pub mod expand;
pub mod loop_copies;
pub mod matching;
pub mod rounds;
pub mod speculate;
pub mod ssa_repair;
pub mod sweep;
