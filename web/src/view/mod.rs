//! What a view tells the shell about itself.
//!
//! To add a view, give it a [`ViewId`], a folder that exports `VIEW` and `QUERIES`, a stylesheet in
//! `static/styles`, and a row in the table in `lib.rs`.

mod state;

use yew::Html;

pub use state::{StateFormat, read_strictly, require_among};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewId {
    Source,
    Ir,
    Assembly,
    Compare,
    Cfg,
    Analyses,
    Heap,
    Vector,
    Pools,
    Outliner,
    Run,
    Rollback,
}

impl ViewId {
    const ALL: [Self; 12] = [
        Self::Source,
        Self::Ir,
        Self::Assembly,
        Self::Compare,
        Self::Cfg,
        Self::Analyses,
        Self::Heap,
        Self::Vector,
        Self::Pools,
        Self::Outliner,
        Self::Run,
        Self::Rollback,
    ];

    /// The view with this [`Self::name`], in upper or lower case.
    pub fn named(name: &str) -> Option<Self> {
        let mut ids = Self::ALL.into_iter();
        ids.find(|id| id.name().eq_ignore_ascii_case(name))
    }

    pub fn pane(self) -> Pane {
        match self {
            Self::Source | Self::Ir | Self::Assembly | Self::Compare => Pane::Middle,
            _ => Pane::Right,
        }
    }

    /// What links, drafts and lessons call the view. A tab's title may change, but this never does.
    pub fn name(self) -> &'static str {
        match self {
            Self::Source => "Source",
            Self::Ir => "IR",
            Self::Assembly => "Assembly",
            Self::Compare => "Compare",
            Self::Cfg => "CFG",
            Self::Analyses => "Analyses",
            Self::Heap => "Heap",
            Self::Vector => "Vector",
            Self::Pools => "Pools",
            Self::Outliner => "Outliner",
            Self::Run => "Run",
            Self::Rollback => "Rollback",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    /// The program as text.
    Middle,
    /// Pictures of it.
    Right,
}

impl Pane {
    pub fn views(self) -> impl Iterator<Item = &'static View> {
        crate::VIEWS
            .iter()
            .filter(move |view| view.id.pane() == self)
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

/// Makes two tables of one list, so that the page links only the drawing and the worker only the
/// answering.
macro_rules! views {
    ($($view:ident,)*) => {
        pub const VIEWS: &[$crate::view::View] = &[$($view::VIEW),*];
        pub const VIEW_QUERIES: &[&[$crate::worker::Route]] = &[$($view::QUERIES),*];
    };
}
pub(crate) use views;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_view_is_found_by_its_name() {
        for view in crate::VIEWS {
            assert_eq!(ViewId::named(view.id.name()), Some(view.id));
        }
    }
}
