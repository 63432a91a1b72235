//! The worker that holds the core, and the page's way of asking it things.
//!
//! A request is the array `[name, query]`, and each gets one [`Reply`], in order. The worker never
//! speaks unasked and never works for long: even a pipeline runs as a series of short requests.
//!
//! A visit begins with a worker that lacks what most visits never use, such as the back end. When that is
//! asked for, the page downloads the *whole* worker and puts it in the first one's place.

mod aside;
mod client;
mod hook;
pub mod host;
mod python;
pub mod queries;

pub use aside::{Aside, use_aside};
pub use client::{Client, Event, Failure};
pub use hook::{use_following_query, use_history_query, use_query};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

/// Something that the page can ask. [`queries!`](crate::queries) implements it.
pub trait Query: Serialize + DeserializeOwned + 'static {
    type Answer: Serialize + DeserializeOwned + 'static;
    const NAME: &'static str;
}

/// How the worker answers one kind of query.
pub struct Route {
    pub name: &'static str,
    pub serve: fn(&mut host::Host, JsValue) -> Reply,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The worker has loaded. Requests sent before this would be lost.
    Ready,
    Answer(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue),
    /// The query needs a program, and none has been read.
    NothingOpen,
    /// It is no answer: the oldest request waits for the page to send the Python engine.
    NeedsPython,
    /// Only the whole worker can answer this.
    NeedsWhole,
    /// The worker cannot go on, for this reason.
    Dying(String),
}

/// Declares a module's `QUERIES`, one to a line: the query, its answer, and how to get that from
/// a snapshot at the cursor.
///
/// ```text
/// queries! {
///     RowQuery => Rows, |snapshot, query| rows::of(snapshot, &query);
/// }
/// ```
///
/// A table that begins `QUERIES through with_playground:` may also move the cursor.
#[macro_export]
macro_rules! queries {
    ($($query:ty => $answer:ty, $serve:expr;)*) => {
        $crate::queries! { QUERIES through with_snapshot: $($query => $answer, $serve;)* }
    };
    ($table:ident through $access:ident: $($query:ty => $answer:ty, $serve:expr;)*) => {
        $(impl $crate::worker::Query for $query {
            type Answer = $answer;
            const NAME: &'static str = concat!(module_path!(), "::", stringify!($query));
        })*

        pub const $table: &[$crate::worker::Route] = &[$($crate::worker::Route {
            name: <$query as $crate::worker::Query>::NAME,
            serve: |host, body| host.$access::<$query>(body, $serve),
        }),*];
    };
}
