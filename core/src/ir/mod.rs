//! LLVM IR, held so that every change can be undone.
//!
//! - A [`Module`] lists [`Global`]s. One that is a function with a body has a [`Function`].
//! - A [`Pool`] holds what never changes: types, constants, attributes, metadata, text.
//! - Everything else is private, and changes only through a [`Change`]. An [`Editor`] builds
//!   every larger edit out of those.

mod assembly;
mod attributes;
mod body;
mod cfg;
mod change;
mod constant;
mod data_layout;
mod dominators;
mod edit;
mod function;
mod global;
mod handles;
mod list;
mod memory_use;
mod metadata;
mod module;
mod name;
mod op;
mod pool;
pub mod semantics;
mod source;
mod types;
pub mod verify;
mod views;

pub use assembly::*;
pub use attributes::*;
pub use body::*;
pub use cfg::*;
pub use change::*;
pub use constant::*;
pub use data_layout::*;
pub use dominators::*;
pub use edit::*;
pub use function::*;
pub use global::*;
pub use handles::*;
pub use memory_use::*;
pub use metadata::*;
pub use module::*;
pub use name::*;
pub use op::*;
pub use pool::*;
pub use source::*;
pub use types::*;
pub use views::*;
