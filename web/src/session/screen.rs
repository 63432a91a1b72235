//! What is on the screen, as links and drafts store it among the views' states.

use serde::{Deserialize, Serialize};

use super::preferences::Looks;
use super::{Snapshot, ViewState};
use crate::browser;
use crate::view::ViewId;

const KEY: &str = "page";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    pub title: String,
    /// The names of the views that were showing.
    views: Vec<String>,
    file: usize,
    function: Option<String>,
    shows_module: bool,
    side_by_side: bool,
    pin_source: Option<bool>,
    shows_costs: bool,
}

impl Screen {
    /// The document's view states, with the screen as one more.
    pub fn with_view_states(snapshot: &Snapshot) -> ViewState {
        let (tabs, looks) = (snapshot.tabs, snapshot.preferences.looks());
        let screen = Self {
            title: snapshot.document.title.clone(),
            views: vec![tabs.middle.name().into(), tabs.right.name().into()],
            file: snapshot.file,
            function: snapshot.function.clone(),
            shows_module: snapshot.shows_module,
            side_by_side: looks.side_by_side,
            pin_source: looks.pin_source,
            shows_costs: looks.shows_costs,
        };
        let mut states = ViewState::clone(&snapshot.document.view);
        states.insert(KEY.into(), browser::to_json(&screen));
        states
    }

    pub fn stored_in(states: &ViewState) -> Option<Self> {
        browser::from_json(states.get(KEY)?)
    }

    pub fn take_from(states: &mut ViewState) -> Option<Self> {
        browser::from_json(&states.remove(KEY)?)
    }

    /// For a link, which shows what its sender saw.
    pub fn restore(self, snapshot: &mut Snapshot) {
        snapshot.preferences.borrowed_looks = Some(Looks {
            side_by_side: self.side_by_side,
            pin_source: self.pin_source,
            shows_costs: self.shows_costs,
        });
        self.restore_views(snapshot);
    }

    /// For a draft, whose owner may have changed preferences since.
    pub fn restore_views(self, snapshot: &mut Snapshot) {
        for view in self.views.iter().filter_map(|name| ViewId::named(name)) {
            snapshot.tabs.choose(view);
        }
        if self.file < snapshot.document.files.len() {
            snapshot.file = self.file;
        }
        snapshot.function = self.function;
        snapshot.shows_module = self.shows_module;
    }
}
