//! Steps and their reasons, and the context that a pass works through.
//!
//! A pass reads the IR through a [`Context`], and can edit it only inside a step:
//!
//! ```text
//! static UNUSED: Rule = Rule { name: "unused", title: "erase {0}", why: "Nothing uses {0}." };
//!
//! cx.step(&UNUSED, facts![inst], |step| step.erase(inst));
//! ```
//!
//! The step may be refused, and then the closure is not called. So each top-level step must leave
//! a module that verifies and behaves as before, whichever other steps were refused.

pub mod anchor;
mod context;
mod footprint;
mod log;
mod permission;
pub mod profiles;
mod reason;
mod recorder;
mod state;

pub use context::*;
pub use log::*;
pub use permission::*;
pub use reason::*;
pub use recorder::*;
pub use state::*;
