//! A layout as links, drafts and lessons store it, among the views' states.

use serde::{Deserialize, Serialize};

use super::{Layout, Pane, Side, StateFormat, ViewId, read_strictly, require_among};

/// A link gives every field. A lesson's page gives those that it cares about, and the others stay
/// as the reader has them.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Arrangement {
    /// Views go by name, so that one which only a later release has is merely passed over.
    middle: Option<String>,
    right: Option<String>,
    following: Option<Vec<Side>>,
    collapsed: Option<Vec<Pane>>,
    front: Option<Pane>,
    filled: Option<Side>,
    presents: Option<bool>,
}

impl Arrangement {
    pub const STATE: StateFormat = StateFormat {
        key: "layout",
        check: |json| read_strictly::<Self>(json)?.check(),
    };

    pub fn of(layout: &Layout) -> Self {
        let [middle, right] = layout.slots.map(|slot| Some(slot.view.name().to_owned()));
        let following = Side::BOTH.into_iter().filter(|&it| layout.follows_pass(it));
        let collapsed = Pane::ALL.into_iter().filter(|&it| layout.is_collapsed(it));
        Self {
            middle,
            right,
            following: Some(following.collect()),
            collapsed: Some(collapsed.collect()),
            front: Some(layout.front),
            filled: layout.filled,
            presents: Some(layout.presents),
        }
    }

    pub fn apply_to(&self, layout: &mut Layout) {
        for (side, name) in self.views() {
            if let Some(view) = ViewId::named(name) {
                layout.put(side, view);
            }
        }
        if let Some(following) = &self.following {
            for side in Side::BOTH {
                layout.set_following(side, following.contains(&side));
            }
        }
        layout.front = self.front.unwrap_or(layout.front);
        if let Some(collapsed) = &self.collapsed {
            layout.collapsed = [false; 3];
            for &pane in collapsed {
                layout.set_collapsed(pane, true);
            }
        }
        layout.filled = self.filled.or(layout.filled);
        layout.presents = self.presents.unwrap_or(layout.presents);
    }

    /// Gives each field that this sets its usual value again, for when a lesson's page is left.
    pub fn withdraw_from(&self, layout: &mut Layout) {
        let usual = Layout::default();
        for (side, _) in self.views() {
            layout.put(side, usual.view_on(side));
            layout.set_following(side, true);
        }
        if self.collapsed.is_some() {
            layout.collapsed = usual.collapsed;
        }
        layout.filled.take_if(|_| self.filled.is_some());
        layout.presents &= self.presents.is_none();
    }

    fn views(&self) -> impl Iterator<Item = (Side, &str)> {
        let names = [&self.middle, &self.right].map(Option::as_deref);
        let sides = Side::BOTH.into_iter().zip(names);
        sides.filter_map(|(side, name)| Some((side, name?)))
    }

    /// Finds what [`Self::apply_to`] would pass over.
    fn check(&self) -> Result<(), String> {
        let mut views = Vec::new();
        for (_, name) in self.views() {
            match ViewId::named(name) {
                Some(view) if views.contains(&view) => {
                    return Err(format!("{name} cannot be in both panes"));
                }
                Some(view) => views.push(view),
                None => require_among(name, ViewId::all().map(ViewId::name))?,
            }
        }
        let collapsed = self.collapsed.as_deref().unwrap_or_default();
        match Pane::ALL.iter().all(|pane| collapsed.contains(pane)) {
            true => Err("one pane must stay open".into()),
            false => Ok(()),
        }
    }
}
