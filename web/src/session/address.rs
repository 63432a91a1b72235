//! The page's address, and the browser's Back and Forward.
//!
//! Each document that is opened is one entry in the browser's history; steps are not. A link's
//! entry keeps the link in its fragment. Any other has a bare address, and the document's origin as
//! its state, so each tab reloads to its own document.

use wasm_bindgen::JsValue;
use web_sys::{Event, UrlSearchParams};

use super::{Origin, Session};
use crate::view::Pane;
use crate::{browser, examples};

#[derive(Default)]
pub struct Address {
    /// The address is opening a document, and not the other way round.
    is_leading: bool,
    /// An example that became a draft only as Back or Forward left it, and that draft. It is too
    /// late then to give the draft an entry, so it takes the example's when that comes up again.
    heir: Option<(Origin, Origin)>,
}

/// The panes that a page framed in another shows, as `?embed=history,program,graph` chooses them.
#[derive(Clone, PartialEq)]
pub struct Embed {
    /// From left to right, and never none.
    pub panes: Vec<Pane>,
}

impl Embed {
    pub const PANES: [(&str, Pane); 3] = [
        ("history", Pane::History),
        ("program", Pane::Middle),
        ("graph", Pane::Right),
    ];

    pub(super) fn from_address() -> Option<Self> {
        let query = browser::window().location().search().ok()?;
        let names = UrlSearchParams::new_with_str(&query).ok()?.get("embed")?;
        let chosen = Self::PANES
            .iter()
            .filter(|(name, _)| names.split(',').any(|it| it == *name));
        let mut panes: Vec<_> = chosen.map(|&(_, pane)| pane).collect();
        if panes.is_empty() {
            panes.push(Pane::Middle);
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
    pub(super) fn follow_address(&self) {
        let session = self.clone();
        let follow = move |_: &Event| session.spawn(Self::open_address);
        browser::listen("popstate", follow).forget();
        self.spawn(Self::open_address);
    }

    async fn open_address(self) {
        self.0.address.borrow_mut().is_leading = true;
        let left = self.snapshot().document.origin.clone();
        self.finish_typing();
        self.await_no_draft();
        let heir = self.snapshot().document.origin.clone();
        let is_link_open = match fragment() {
            Some(fragment) => self.open_fragment(fragment).await,
            None => false,
        };
        if !is_link_open {
            self.open_entry();
        }
        let mut address = self.0.address.borrow_mut();
        address.is_leading = false;
        if heir != left {
            address.heir = Some((left, heir));
        }
    }

    /// Opens the document of the browser's entry, or on a first visit the last one used.
    fn open_entry(&self) {
        let snapshot = self.snapshot();
        let is_first = snapshot.edition == 0;
        let fallback = match is_first {
            true => &snapshot.preferences.last_opened,
            false => &snapshot.document.origin,
        };
        let origin = entry_origin().filter(|it| *it != Origin::Link);
        let origin = origin.unwrap_or_else(|| fallback.clone());
        let heir = self
            .0
            .address
            .borrow_mut()
            .heir
            .take_if(|it| it.0 == origin);
        let origin = heir.map_or(origin, |(_, draft)| draft);
        // Where the browser refuses, Back and Forward merely do less.
        let _ = write_entry(&origin, false);
        match &origin {
            _ if !is_first && origin == snapshot.document.origin => {}
            Origin::Draft(id) if snapshot.embed.is_none() => self.open_draft(id),
            Origin::Example(file) if let Some(example) = examples::find(file) => {
                self.open_example(example)
            }
            _ => {
                self.open_example(examples::FIRST);
                self.replace_origin();
            }
        }
    }

    /// Notes which document is open, for Back, for a reload, and for the next visit.
    pub(super) fn record_origin(&self) {
        let origin = self.remember_origin();
        let is_recorded = fragment().is_none() && entry_origin().as_ref() == Some(&origin);
        if !is_recorded && !self.0.address.borrow().is_leading && self.snapshot().embed.is_none() {
            let _ = write_entry(&origin, true);
        }
    }

    /// Like [`Self::record_origin`], but the document takes over the current entry.
    pub(super) fn replace_origin(&self) {
        let origin = self.remember_origin();
        if origin != Origin::Link {
            let _ = write_entry(&origin, false);
        }
    }

    fn remember_origin(&self) -> Origin {
        let origin = self.snapshot().document.origin.clone();
        if origin != Origin::Link {
            self.prefer(|preferences| preferences.last_opened = origin.clone());
        }
        origin
    }
}
