//! The layout as part of the session: what the window has room for, and the ways to change it.

use super::{Session, Snapshot};
use crate::browser;
use crate::view::{Layout, Pane, Room, Side, ViewId};

/// The stylesheets change at the same width.
const NARROW: &str = "(max-width: 760px)";
const LOW: &str = "(max-height: 600px), (max-width: 760px) and (max-height: 700px)";

/// The views above which the source can stay in sight.
const LISTINGS: [ViewId; 2] = [ViewId::Ir, ViewId::Assembly];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct WindowShape {
    /// It has room for one pane.
    pub is_narrow: bool,
    /// It has no room for two listings, one above the other.
    is_low: bool,
}

impl Snapshot {
    /// The panes that the page has at all.
    pub fn all_panes(&self) -> &[Pane] {
        self.embed.as_ref().map_or(&Pane::ALL, |embed| &embed.panes)
    }

    pub fn panes_on_screen(&self) -> Vec<Pane> {
        self.layout.panes_in(Room {
            panes: self.all_panes(),
            is_narrow: self.window.is_narrow,
            has_lesson: self.lesson.is_some(),
        })
    }

    pub fn sides_on_screen(&self) -> impl Iterator<Item = Side> + use<> {
        self.panes_on_screen().into_iter().filter_map(Pane::side)
    }

    /// Whether the view is on the screen.
    pub fn shows(&self, view: impl Into<ViewId>) -> bool {
        let view = view.into();
        let mut sides = self.sides_on_screen();
        sides.any(|side| self.layout.view_on(side) == view)
    }

    /// The side in which the source stays in sight, above a listing.
    pub fn side_with_pinned_source(&self) -> Option<Side> {
        let layout = &self.layout;
        let is_crowded =
            self.edits_by_hand || self.window.is_low || layout.presents || layout.filled.is_some();
        let by_default = self.embed.is_none() && !self.edits_ir() && !is_crowded;
        let is_wanted = self.preferences.looks().pin_source.unwrap_or(by_default);
        let mut sides = self.sides_on_screen();
        let listing = sides.find(|&side| LISTINGS.contains(&layout.view_on(side)));
        listing.filter(|_| is_wanted && !self.shows(ViewId::Source))
    }

    pub fn pins_source(&self) -> bool {
        self.side_with_pinned_source().is_some()
    }

    pub fn shows_source(&self) -> bool {
        self.pins_source() || self.shows(ViewId::Source)
    }
}

impl Session {
    /// Changes the layout, and stores it with the draft.
    pub fn arrange(&self, change: impl FnOnce(&mut Layout)) {
        let mut layout = self.snapshot().layout;
        change(&mut layout);
        if layout != self.snapshot().layout {
            self.update(|snapshot| snapshot.layout = layout);
            self.keep_cursor(self.snapshot().edition);
        }
    }

    /// Brings a view into sight, as the user's choice.
    pub fn show(&self, view: impl Into<ViewId>) {
        self.arrange(|layout| layout.show(view.into()));
    }

    /// Gives the whole window to the view that was used last, or takes it back.
    pub fn toggle_filling(&self) {
        let snapshot = self.snapshot();
        let sides = Vec::from_iter(snapshot.sides_on_screen());
        let front = snapshot.layout.front.side().filter(|it| sides.contains(it));
        let side = front.or(sides.first().copied()).unwrap_or(Side::Middle);
        self.arrange(|layout| layout.toggle_filling(side));
    }

    pub fn toggle_presenting(&self) {
        let has_lesson = self.snapshot().lesson.is_some();
        self.arrange(|layout| layout.toggle_presenting(has_lesson));
    }

    pub fn toggle_pane(&self, pane: Pane) {
        match self.snapshot().window.is_narrow {
            true => self.arrange(|layout| layout.front = pane),
            false => self.arrange(|layout| layout.toggle_pane(pane)),
        }
    }

    pub(super) fn follow_window(&self) {
        let session = self.clone();
        browser::listen("resize", move |_: &web_sys::Event| session.measure_window()).forget();
        self.measure_window();
    }

    fn measure_window(&self) {
        let [is_narrow, is_low] = [NARROW, LOW].map(browser::matches_media);
        let shape = WindowShape { is_narrow, is_low };
        if shape != self.snapshot().window {
            self.update(|snapshot| snapshot.window = shape);
        }
    }
}
