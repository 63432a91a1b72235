//! The page's address, and the browser's Back and Forward.
//!
//! Each document that is opened is one entry in the browser's history; steps are not. A link's
//! entry keeps the link in its fragment. Any other has a bare address, and the document's origin as
//! its state, so each tab reloads to its own document.

use wasm_bindgen::JsValue;
use web_sys::{Event, UrlSearchParams};

use super::{Origin, Session, drafts};
use crate::browser;
use crate::view::Pane;

/// The panes that a page framed in another shows, as `?embed=history,program,graph` chooses them.
#[derive(Clone, PartialEq)]
pub struct Embed {
    /// `None` is the history.
    pub panes: Vec<Option<Pane>>,
}

impl Embed {
    pub const PANES: [(&str, Option<Pane>); 3] = [
        ("history", None),
        ("program", Some(Pane::Middle)),
        ("graph", Some(Pane::Right)),
    ];

    pub(super) fn from_address() -> Option<Self> {
        let query = browser::window().location().search().ok()?;
        let names = UrlSearchParams::new_with_str(&query).ok()?.get("embed")?;
        let chosen = Self::PANES
            .iter()
            .filter(|(name, _)| names.split(',').any(|it| it == *name));
        let mut panes: Vec<_> = chosen.map(|&(_, pane)| pane).collect();
        if panes.is_empty() {
            panes.push(Some(Pane::Middle));
        }
        Some(Self { panes })
    }

    /// The query that chooses these panes.
    pub fn to_query(&self) -> String {
        let chosen = Self::PANES
            .iter()
            .filter(|(_, pane)| self.panes.contains(pane));
        let names: Vec<_> = chosen.map(|&(name, _)| name).collect();
        format!("?embed={}", names.join(","))
    }
}

fn fragment() -> Option<String> {
    let fragment = browser::window().location().hash().ok()?;
    (fragment.len() > 1).then_some(fragment)
}

/// The document of the browser's current entry.
fn entry_origin() -> Option<Origin> {
    let state = browser::window().history().ok()?.state().ok()?;
    browser::from_json(&state.as_string()?)
}

/// Gives the document an entry with a bare address: a new one, or the current one.
fn write_entry(origin: &Origin, is_new: bool) -> Result<(), JsValue> {
    let (history, location) = (browser::window().history()?, browser::window().location());
    let state = browser::to_json(origin).into();
    let address = location.pathname()? + &location.search()?;
    match is_new {
        true => history.push_state_with_url(&state, "", Some(&address)),
        false => history.replace_state_with_url(&state, "", Some(&address)),
    }
}

impl Session {
    /// Opens what the address says, now and whenever it changes.
    pub(super) async fn follow_address(self) {
        if self.snapshot().embed.is_none() {
            let stored = drafts::list().await;
            self.update(|snapshot| snapshot.drafts = stored);
        }
        let session = self.clone();
        let follow = move |_: &Event| session.spawn(Self::open_address);
        browser::listen("popstate", follow).forget();
        self.open_address().await;
    }

    async fn open_address(self) {
        self.0.is_following_address.set(true);
        let is_link_open = match fragment() {
            Some(fragment) => self.open_fragment(fragment).await,
            None => false,
        };
        if !is_link_open {
            let snapshot = self.snapshot();
            let is_first = snapshot.edition == 0;
            let last = is_first.then(|| snapshot.preferences.last_opened.clone());
            let origin = entry_origin().filter(|it| *it != Origin::Link).or(last);
            if let Some(origin) = origin.filter(|it| is_first || *it != snapshot.document.origin) {
                self.reopen(&origin).await;
            }
            // Where the browser refuses, Back and Forward merely do less.
            let _ = write_entry(&self.snapshot().document.origin, false);
        }
        self.0.is_following_address.set(false);
    }

    /// Notes which document is open, for Back, for a reload, and for the next visit.
    pub(super) fn record_origin(&self) {
        let origin = self.snapshot().document.origin.clone();
        if origin != Origin::Link {
            self.prefer(|preferences| preferences.last_opened = origin.clone());
        }
        let is_recorded = fragment().is_none() && entry_origin().as_ref() == Some(&origin);
        if !is_recorded && !self.0.is_following_address.get() && self.snapshot().embed.is_none() {
            let _ = write_entry(&origin, true);
        }
    }
}
