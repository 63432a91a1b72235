//! The session: it owns the recipe, and keeps the worker in step with it.

use std::cell::RefCell;
use std::rc::Rc;

use passwalk_core::playground::Moment;
use yew::prelude::*;

use crate::worker::Client;

#[derive(Clone, Default, PartialEq)]
pub struct Snapshot {
    /// Grows whenever the worker's answers may have changed.
    pub revision: u64,
    pub moment: Moment,
    /// The function being looked at, with its `@`.
    pub function: Option<String>,
}

#[derive(Clone, Default)]
pub struct Session {
    client: Client,
    snapshot: Rc<RefCell<Rc<Snapshot>>>,
}

impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.snapshot, &other.snapshot)
    }
}

impl Session {
    pub fn client(&self) -> &Client {
        &self.client
    }

    pub fn snapshot(&self) -> Rc<Snapshot> {
        self.snapshot.borrow().clone()
    }
}

#[hook]
pub fn use_session() -> Session {
    use_context().expect("the shell provides the session")
}

#[hook]
pub fn use_snapshot() -> Rc<Snapshot> {
    use_context().expect("the shell provides the snapshot")
}
