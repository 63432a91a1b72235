//! Settings of a view that belong to the document, and so go into its draft and its links.

use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use yew::prelude::*;

use super::{use_session, use_snapshot};
use crate::browser;

/// The state stored under the key, and the way to change it.
///
/// It may come from anyone's link. What cannot be read as a `T` counts as absent.
#[hook]
pub fn use_view_state<T>(key: &'static str) -> (Option<T>, Callback<Option<T>>)
where
    T: Serialize + DeserializeOwned + 'static,
{
    let (session, snapshot) = (use_session(), use_snapshot());
    let set = use_callback(key, move |state: Option<T>, &key| {
        session.update(|snapshot| {
            let view = Rc::make_mut(&mut snapshot.document.view);
            match state {
                Some(state) => view.insert(key.to_owned(), browser::to_json(&state)),
                None => view.remove(key),
            };
        });
        session.keep_cursor(session.snapshot().edition);
    });
    let stored = snapshot.document.view.get(key);
    (stored.and_then(|text| browser::from_json(text)), set)
}
