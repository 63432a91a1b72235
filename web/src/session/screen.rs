//! What is on the screen, as links and drafts store it among the views' states.

use serde::{Deserialize, Serialize};

use super::{Snapshot, ViewState};
use crate::view::Pane;
use crate::{VIEWS, browser};

const KEY: &str = "page";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    pub title: String,
    /// The titles of the views that were showing.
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
        let screen = Self {
            title: snapshot.document.title.clone(),
            views: vec![snapshot.tabs.middle.into(), snapshot.tabs.right.into()],
            file: snapshot.file,
            function: snapshot.function.clone(),
            shows_module: snapshot.shows_module,
            side_by_side: snapshot.preferences.side_by_side,
            pin_source: snapshot.preferences.pin_source,
            shows_costs: snapshot.preferences.shows_costs,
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
        snapshot.preferences.side_by_side = self.side_by_side;
        snapshot.preferences.pin_source = self.pin_source;
        snapshot.preferences.shows_costs = self.shows_costs;
        self.restore_views(snapshot);
    }

    /// For a draft, whose owner may have changed preferences since.
    pub fn restore_views(self, snapshot: &mut Snapshot) {
        for view in VIEWS
            .iter()
            .filter(|view| self.views.iter().any(|it| it == view.title))
        {
            match view.pane {
                Pane::Middle => snapshot.tabs.middle = view.title,
                Pane::Right => snapshot.tabs.right = view.title,
            }
        }
        if self.file < snapshot.document.files.len() {
            snapshot.file = self.file;
        }
        snapshot.function = self.function;
        snapshot.shows_module = self.shows_module;
    }
}
