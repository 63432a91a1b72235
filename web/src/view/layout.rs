//! Which view is in which pane, and which panes are on the screen. It is plain data, and nothing
//! here touches the page.

use serde::{Deserialize, Serialize};

use super::ViewId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pane {
    /// The steps, and any lesson's text.
    History,
    Middle,
    Right,
}

impl Pane {
    pub const ALL: [Self; 3] = [Self::History, Self::Middle, Self::Right];

    pub fn side(self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| side.pane() == self)
    }
}

/// One of the two panes that hold views.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Middle,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Middle, Self::Right];

    pub fn pane(self) -> Pane {
        match self {
            Self::Middle => Pane::Middle,
            Self::Right => Pane::Right,
        }
    }

    /// The views that have tabs while one is on show: all of its group, and the first of each other
    /// group that is at home here. So the row grows with the groups, and not with the views.
    pub fn tabs(self, shown: ViewId) -> impl Iterator<Item = ViewId> {
        ViewId::all().filter(move |&view| {
            let group = view.row().group;
            group == shown.row().group
                || (view.home() == self && group.views().next() == Some(view))
        })
    }

    fn other(self) -> Self {
        match self {
            Self::Middle => Self::Right,
            Self::Right => Self::Middle,
        }
    }
}

/// What a layout has to fit.
#[derive(Clone, Copy)]
pub struct Room<'a> {
    /// A frame in another page may have only some.
    pub panes: &'a [Pane],
    /// There is room for one pane only.
    pub is_narrow: bool,
    pub has_lesson: bool,
}

/// What one side holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub view: ViewId,
    /// The user asked for the view, so no pass brings another forward.
    pub is_chosen: bool,
    /// The view that suits the step's pass. It covers `view` for as long as that pass lasts.
    suited: Option<ViewId>,
}

impl Slot {
    fn of(view: ViewId, is_chosen: bool) -> Self {
        Self {
            view,
            is_chosen,
            suited: None,
        }
    }
}

/// The two sides never hold the same view, and some pane is always open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub(super) slots: [Slot; 2],
    pub(super) collapsed: [bool; 3],
    /// The pane that was used last. A narrow screen shows only this one.
    pub front: Pane,
    /// The side whose view has the whole window.
    pub filled: Option<Side>,
    /// Text is large, and the bars that a class need not see are hidden.
    pub presents: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            slots: [ViewId::Ir, ViewId::Cfg].map(|view| Slot::of(view, false)),
            collapsed: [false; 3],
            front: Pane::Middle,
            filled: None,
            presents: false,
        }
    }
}

impl Layout {
    pub fn view_on(&self, side: Side) -> ViewId {
        let slot = self.slots[side as usize];
        slot.suited.unwrap_or(slot.view)
    }

    pub fn side_of(&self, view: ViewId) -> Option<Side> {
        let mut sides = Side::BOTH.into_iter();
        sides.find(|&side| self.view_on(side) == view)
    }

    pub fn follows_pass(&self, side: Side) -> bool {
        !self.slots[side as usize].is_chosen
    }

    pub fn is_collapsed(&self, pane: Pane) -> bool {
        self.collapsed[pane as usize]
    }

    /// The panes on the screen, from left to right. There is always one.
    pub fn panes_in(&self, room: Room) -> Vec<Pane> {
        let is_open = |&pane: &Pane| match self.filled {
            Some(side) if pane == side.pane() => true,
            // Without its text, a lesson could not be read or turned.
            Some(_) if !(pane == Pane::History && room.has_lesson) => false,
            _ => !self.is_collapsed(pane),
        };
        let mut open = Vec::from_iter(room.panes.iter().copied().filter(is_open));
        if open.is_empty() {
            open = room.panes.to_vec();
        }
        if !room.is_narrow {
            return open;
        }
        let with_view = open.iter().find(|pane| pane.side().is_some());
        match room.panes.contains(&self.front) {
            true => vec![self.front],
            false => vec![*with_view.unwrap_or(&open[0])],
        }
    }

    /// Makes the view the choice for a side. If the other side has it, the two trade views.
    pub fn put(&mut self, side: Side, view: ViewId) {
        let (displaced, other) = (self.view_on(side), side.other());
        if self.view_on(other) == view {
            self.slots[other as usize] = Slot::of(displaced, !self.follows_pass(side));
        } else if self.slots[other as usize].view == view {
            self.hold(other);
        }
        self.slots[side as usize] = Slot::of(view, true);
    }

    /// Brings the view into sight: where it is, or else at its home.
    pub fn show(&mut self, view: ViewId) {
        self.show_on(self.side_of(view).unwrap_or(view.home()), view);
    }

    pub fn show_on(&mut self, side: Side, view: ViewId) {
        self.put(side, view);
        self.collapsed[side.pane() as usize] = false;
        self.front = side.pane();
        self.filled = self.filled.and(Some(side));
    }

    /// The user is at work in this side. A view that a pass brought forward then outlasts that pass,
    /// since its own buttons may go to another.
    pub fn touch(&mut self, side: Side) {
        self.hold(side);
        self.front = side.pane();
    }

    /// Brings forward the views that suit a pass, on the sides where the user has not chosen.
    pub fn follow(&mut self, pass: &str) {
        for side in Side::BOTH {
            let elsewhere = self.slots[side.other() as usize].view;
            let is_apt =
                |&view: &ViewId| view.home() == side && view != elsewhere && view.suits(pass);
            let suited = ViewId::all().find(is_apt);
            self.slots[side as usize].suited = suited.filter(|_| self.follows_pass(side));
        }
    }

    pub fn set_following(&mut self, side: Side, follows: bool) {
        self.hold(side);
        self.slots[side as usize].is_chosen = !follows;
    }

    /// Choices were made for one document, and the next is followed again.
    pub fn forget_choices(&mut self) {
        self.slots = self.slots.map(|slot| Slot::of(slot.view, false));
    }

    /// Goes from the editor to the IR, unless the user has made room for the editor elsewhere.
    pub fn leave_source(&mut self) {
        let is_in_the_way = self.side_of(ViewId::Source) == Some(Side::Middle)
            && self.slots[Side::Right as usize].view != ViewId::Ir;
        if is_in_the_way && self.filled.is_none() {
            self.slots[Side::Middle as usize] = Slot::of(ViewId::Ir, false);
        }
    }

    /// Opens or collapses a pane, unless it is the last one open. No view fills the window after it.
    pub fn toggle_pane(&mut self, pane: Pane) {
        if self.filled.take().is_some() {
            self.collapsed[pane as usize] = false;
        } else {
            self.set_collapsed(pane, !self.is_collapsed(pane));
        }
    }

    pub fn toggle_filling(&mut self, side: Side) {
        if self.filled.take().is_none() {
            self.show_on(side, self.view_on(side));
            self.filled = Some(side);
        }
    }

    /// A presentation begins without the history, whose room the larger text needs.
    pub fn toggle_presenting(&mut self, has_lesson: bool) {
        self.presents = !self.presents;
        if !has_lesson {
            self.set_collapsed(Pane::History, self.presents);
        }
    }

    /// Opens the pane that has a lesson's text, and brings it to the front of a narrow screen.
    pub fn show_history(&mut self) {
        self.collapsed[Pane::History as usize] = false;
        self.front = Pane::History;
    }

    pub(super) fn set_collapsed(&mut self, pane: Pane, is_collapsed: bool) {
        let mut others = [Pane::Middle, Pane::Right, Pane::History].into_iter();
        let Some(open) = others.find(|&it| it != pane && !self.is_collapsed(it)) else {
            return;
        };
        self.collapsed[pane as usize] = is_collapsed;
        if is_collapsed && self.front == pane {
            self.front = open;
        }
    }

    /// The view on show becomes the side's own.
    fn hold(&mut self, side: Side) {
        self.slots[side as usize].view = self.view_on(side);
        self.slots[side as usize].suited = None;
    }
}
