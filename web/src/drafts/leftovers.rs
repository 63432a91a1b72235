//! Changes that a closing page leaves in local storage, for the next tab to submit.
//!
//! So work outlives its page even while the database is blocked or refused. Local storage is
//! written at once, though it has room for only a few megabytes.

use web_sys::Storage;

use super::{Change, Work};
use crate::browser;

/// The number is the format's version. The tab's name follows.
const PREFIX: &str = "passwalk.leftovers.2.";

pub type Leftover = (Change, Option<Work>);

pub fn leave(tab: &str, leftovers: &[Leftover]) {
    if let Some(storage) = browser::local_storage() {
        // There is nobody left to tell. If the database was in trouble, the user has been asked.
        let _ = storage.set_item(&format!("{PREFIX}{tab}"), &browser::to_json(&leftovers));
    }
}

pub fn take() -> Vec<Leftover> {
    browser::local_storage().map_or_else(Vec::new, |storage| take_from(&storage))
}

fn take_from(storage: &Storage) -> Vec<Leftover> {
    let keys = (0..).map_while(|index| storage.key(index).ok()?);
    let keys = Vec::from_iter(keys.filter(|key| key.starts_with(PREFIX)));
    let take = |key: String| {
        let leftovers: Vec<Leftover> = browser::from_json(&storage.get_item(&key).ok()??)?;
        storage.remove_item(&key).ok().map(|()| leftovers)
    };
    keys.into_iter().filter_map(take).flatten().collect()
}
