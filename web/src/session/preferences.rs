//! How the user likes the page, kept in the browser's local storage.

use serde::{Deserialize, Serialize};

use super::Origin;
use crate::browser;

/// The number is the format's version. A field that is added needs only a default.
const KEY: &str = "passwalk.preferences.1";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Light,
    Dark,
}

/// How the program is shown. These are the preferences that a link carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Looks {
    /// Changes are shown in two columns, and not inline.
    pub side_by_side: bool,
    /// The source stays in view above the middle pane's other views. `None` means only for C.
    pub pin_source: Option<bool>,
    /// Each instruction shows its cost on the target.
    pub shows_costs: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// `None` follows the system.
    pub theme: Option<Theme>,
    /// Widths of the outer panes, in percent of the page's.
    pub history_width: f64,
    pub right_width: f64,
    #[serde(flatten)]
    own_looks: Looks,
    /// Those of a link's sender. They hold while the link is open, and are never stored.
    #[serde(skip)]
    pub(super) borrowed_looks: Option<Looks>,
    pub last_opened: Origin,
    /// The address of a copy of the page that others can reach, for links.
    pub public_base: String,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: None,
            history_width: 21.0,
            right_width: 36.0,
            own_looks: Looks::default(),
            borrowed_looks: None,
            last_opened: Origin::default(),
            public_base: String::new(),
        }
    }
}

impl Preferences {
    pub fn looks(&self) -> Looks {
        self.borrowed_looks.unwrap_or(self.own_looks)
    }

    /// What the user chooses shows now, and is theirs from now on.
    pub fn choose_looks(&mut self, choose: impl Fn(&mut Looks)) {
        choose(&mut self.own_looks);
        self.borrowed_looks.iter_mut().for_each(choose);
    }

    pub(super) fn load() -> Self {
        let stored = browser::local_storage().and_then(|storage| storage.get_item(KEY).ok()?);
        let preferences = stored.and_then(|text| browser::from_json(&text));
        preferences.unwrap_or_default()
    }

    pub(super) fn store(&self) {
        if let Some(storage) = browser::local_storage() {
            // Where storage is refused, preferences last as long as the page.
            let _ = storage.set_item(KEY, &browser::to_json(self));
        }
    }
}
