//! Code that most visits to the page never use, and that its first worker therefore leaves out.
//!
//! Such code stands behind a call of [`require`]. The first worker never calls [`link`], so its link-time
//! optimizer knows that `require` always fails, and drops all that only a success leads to.
//! Outside WebAssembly, `require` always succeeds.

use std::cell::Cell;

use crate::ir::Complaint;

thread_local! {
    static IS_LINKED: Cell<bool> = const { Cell::new(false) };
    static WAS_MISSED: Cell<bool> = const { Cell::new(false) };
}

/// This program lacks the rare code. It has no fields, so that the optimizer sees through a `?`.
#[derive(Debug)]
pub struct Absent;

impl From<Absent> for Complaint {
    fn from(_: Absent) -> Self {
        Self::without_place("this needs a part of the compiler that has not been downloaded")
    }
}

/// Makes the rare code part of the program that calls this.
pub fn link() {
    IS_LINKED.set(true);
}

/// Call it before changing anything: after a failure, the page asks again in the whole worker.
#[inline(always)]
pub fn require() -> Result<(), Absent> {
    if !cfg!(target_family = "wasm") || IS_LINKED.get() {
        return Ok(());
    }
    WAS_MISSED.set(true);
    Err(Absent)
}

/// Whether [`require`] has failed since this was last asked.
pub fn was_missed() -> bool {
    WAS_MISSED.take()
}
