//! Passwalk's compiler. It does no I/O and has no clock or randomness, so it gives the same
//! bytes natively and in the browser.
//!
//! [`playground`] is the whole public surface. `docs/architecture.md` is the map of the rest.

mod analysis;
mod c;
mod exec;
mod graph;
mod history;
mod ir;
mod journal;
mod machine;
mod passes;
pub mod playground;
mod prove;
mod rare;
mod target;
mod text;
mod trace;
mod transform;
