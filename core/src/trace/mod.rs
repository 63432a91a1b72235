//! Steps and their reasons, and the context that a pass works through.
//!
//! A pass reads the IR through a [`Context`], and can edit it only inside a step:
//!
//! ```text
//! static UNUSED: Rule = Rule { name: "unused", facts: "inst", title: "erase {inst}", why: "Nothing uses {inst}." };
//!
//! cx.step(&UNUSED, facts![inst], |step| step.erase(inst));
//! ```
//!
//! The step may be refused, and then the closure is not called. So each top-level step must leave
//! a module that verifies and behaves as before, whichever other steps were refused.

pub mod anchor;
mod console;
mod context;
mod footprint;
mod log;
mod permission;
pub mod profiles;
mod reason;
mod recorder;
mod rule;
mod state;
mod verifying;
mod workbench;

pub use console::*;
pub use context::*;
pub use log::*;
pub use permission::*;
pub use reason::*;
pub use recorder::*;
pub use rule::*;
pub use state::*;
pub use workbench::*;
