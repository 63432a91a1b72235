//! What is on the screen, as links and drafts store it among the views' states.

use serde::{Deserialize, Serialize};

use super::preferences::Looks;
use super::{Snapshot, ViewState};
use crate::browser;
use crate::view::{Arrangement, Layout, Side, ViewId};

const KEY: &str = "page";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    pub title: String,
    /// The names of the views that were showing. It is all that release 0.1 knows of the layout.
    views: Vec<String>,
    file: usize,
    function: Option<String>,
    shows_module: bool,
    side_by_side: bool,
    pin_source: Option<bool>,
    shows_costs: bool,
    /// It is a state of its own, so that a lesson can `set` it.
    #[serde(skip)]
    arrangement: Option<Arrangement>,
}

/// The view states of a link that opens with the IR beside this view.
pub fn screen_showing(title: &str, view: ViewId) -> ViewState {
    let screen = Screen {
        title: title.to_owned(),
        views: [ViewId::Ir, view].map(|it| it.name().into()).into(),
        ..Screen::default()
    };
    ViewState::from([(KEY.into(), browser::to_json(&screen))])
}

impl Screen {
    /// The document's view states, with the screen as one more.
    pub fn with_view_states(snapshot: &Snapshot) -> ViewState {
        let (layout, looks) = (&snapshot.layout, snapshot.preferences.looks());
        let screen = Self {
            title: snapshot.document.title.clone(),
            views: Side::BOTH
                .map(|side| layout.view_on(side).name().into())
                .into(),
            file: snapshot.file,
            function: snapshot.function.clone(),
            shows_module: snapshot.shows_module,
            side_by_side: looks.side_by_side,
            pin_source: looks.pin_source,
            shows_costs: looks.shows_costs,
            arrangement: None,
        };
        let mut states = ViewState::clone(&snapshot.document.view);
        states.insert(KEY.into(), browser::to_json(&screen));
        let arrangement = browser::to_json(&Arrangement::of(layout));
        states.insert(Arrangement::STATE.key.into(), arrangement);
        states
    }

    pub fn stored_in(states: &ViewState) -> Option<Self> {
        browser::from_json(states.get(KEY)?)
    }

    pub fn take_from(states: &mut ViewState) -> Option<Self> {
        let arrangement = states.remove(Arrangement::STATE.key);
        Some(Self {
            arrangement: arrangement.and_then(|text| serde_json::from_str(&text).ok()),
            ..browser::from_json(&states.remove(KEY)?)?
        })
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
        snapshot.layout = self.layout();
        if self.file < snapshot.document.files.len() {
            snapshot.file = self.file;
        }
        snapshot.function = self.function;
        snapshot.shows_module = self.shows_module;
    }

    fn layout(&self) -> Layout {
        let mut layout = Layout::default();
        if let Some(arrangement) = &self.arrangement {
            arrangement.apply_to(&mut layout);
        } else {
            for view in self.views.iter().filter_map(|name| ViewId::named(name)) {
                layout.put(view.home(), view);
            }
        }
        layout
    }
}
