//! What a view tells the shell about itself, and where the views are on the screen.
//!
//! To add a view, write a folder that exports `VIEW` and `QUERIES`, a stylesheet in
//! `static/styles`, and a row in the table in `lib.rs`.

mod arrangement;
mod layout;
mod state;
#[cfg(test)]
mod tests;

use yew::Html;

pub use crate::ViewId;
pub use arrangement::Arrangement;
pub use layout::{Layout, Pane, Room, Side};
pub use state::{StateFormat, read_strictly, require_among};

/// Views that belong together. A pane has tabs for the whole of one group at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Program,
    Graphs,
    Passes,
    Results,
}

impl Group {
    pub fn title(self) -> &'static str {
        match self {
            Self::Program => "The program",
            Self::Graphs => "Graphs",
            Self::Passes => "Inside a pass",
            Self::Results => "Results",
        }
    }

    pub fn views(self) -> impl Iterator<Item = ViewId> {
        ViewId::all().filter(move |view| view.row().group == self)
    }
}

/// A view's row in the table in `lib.rs`: all that is known of it without drawing it.
pub struct Row {
    pub id: ViewId,
    /// What links, drafts and lessons call the view. A tab's title may change, but this never does.
    pub name: &'static str,
    pub group: Group,
    /// Its line in the menu of views.
    pub summary: &'static str,
    /// The passes that it comes forward for. A name without parameters stands for all its forms.
    pub suits: &'static [&'static str],
}

impl ViewId {
    pub fn all() -> impl Iterator<Item = Self> {
        crate::VIEW_ROWS.iter().map(|row| row.id)
    }

    /// The view with this [`Row::name`], in upper or lower case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|view| view.name().eq_ignore_ascii_case(name))
    }

    pub fn row(self) -> &'static Row {
        &crate::VIEW_ROWS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Where it opens, unless the user has put it elsewhere.
    pub fn home(self) -> Side {
        match self.row().group {
            Group::Program => Side::Middle,
            _ => Side::Right,
        }
    }

    /// The pass is written as in a pipeline, perhaps with parameters.
    pub fn suits(self, pass: &str) -> bool {
        let bare = pass.split_once('<').map_or(pass, |(bare, _)| bare);
        let suited = self.row().suits;
        suited.contains(&pass) || suited.contains(&bare)
    }

    pub fn view(self) -> &'static View {
        &crate::VIEWS[self as usize]
    }
}

pub struct View {
    pub id: ViewId,
    /// The text of its tab.
    pub title: &'static str,
    /// What it keeps with `use_view_state`, and so what a lesson can `set`.
    pub states: &'static [StateFormat],
    /// Draws it into a flex column that fills the pane. Only a view that is showing is drawn.
    pub render: fn() -> Html,
}

impl From<&View> for ViewId {
    fn from(view: &View) -> Self {
        view.id
    }
}

/// Makes the ids and three tables of one list. The tables are apart so that the page links only
/// the drawing, and the worker only the answering.
macro_rules! views {
    ($(
        $id:ident: $module:ident, $name:literal, $group:ident, $summary:literal
        $(, suits $suits:expr)?;
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ViewId {
            $($id),*
        }

        const VIEW_ROWS: &[$crate::view::Row] = &[$($crate::view::Row {
            id: ViewId::$id,
            name: $name,
            group: $crate::view::Group::$group,
            summary: $summary,
            suits: $crate::view::views!(@suits $($suits)?),
        }),*];
        pub const VIEWS: &[$crate::view::View] = &[$($module::VIEW),*];
        pub const VIEW_QUERIES: &[&[$crate::worker::Route]] = &[$($module::QUERIES),*];
    };
    (@suits) => { &[] };
    (@suits $passes:expr) => { &$passes };
}
pub(crate) use views;
