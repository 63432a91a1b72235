//! The draft store: it keeps the user's work in the browser, and shares it between tabs.
//!
//! The decisions are in `shelf`, `checkout` and `outbox`, which are plain data and are tested
//! natively. `store` and `database` carry them out. Nothing here knows the session or the views.

mod checkout;
mod database;
mod leftovers;
mod outbox;
mod records;
mod shelf;
mod store;
#[cfg(test)]
mod tests;
mod version1;

use std::collections::BTreeMap;
use std::rc::Rc;

use passwalk_core::playground::{Plan, SourceFile};
use serde::{Deserialize, Serialize};

pub use checkout::{Checkout, Standing};
pub use shelf::{Change, Conflict, DAYS_IN_BIN, Draft, Revision, Shelf};
pub use store::{Event, Store, Trouble};

use crate::browser;

/// Each view's state as JSON, under a key of its choice.
pub type ViewState = BTreeMap<String, String>;

/// What the user typed and built.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Work {
    pub files: Rc<[SourceFile]>,
    pub plan: Rc<Plan>,
    pub scratch: Rc<Scratch>,
}

/// What was typed, but is no part of the recipe just now. Links leave it out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scratch {
    /// Text for the pipeline that has not been read yet, or that could not be.
    pub pipeline: Option<String>,
    /// The arguments of functions that were run earlier. Those of the program are under "".
    pub arguments: BTreeMap<String, Vec<String>>,
}

/// A name that no other tab will choose. Later ones sort later.
pub fn new_id() -> String {
    let salt = js_sys::Math::random() * 1e9;
    format!("{}-{}", browser::now() as u64, salt as u32)
}
