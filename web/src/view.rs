//! What a view tells the shell about itself.
//!
//! To add a view, give it a folder that exports `VIEW` and `QUERIES`, a stylesheet in
//! `static/styles`, and a row in the table in `lib.rs`.

use yew::Html;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    /// The program as text.
    Middle,
    /// Pictures of it.
    Right,
}

impl Pane {
    pub fn views(self) -> impl Iterator<Item = &'static View> {
        crate::VIEWS.iter().filter(move |view| view.pane == self)
    }
}

pub struct View {
    /// The text of its tab.
    pub title: &'static str,
    pub pane: Pane,
    /// Draws it into a flex column that fills the pane. Only a view that is showing is drawn.
    pub render: fn() -> Html,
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
