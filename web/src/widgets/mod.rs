//! Parts that any view can use.

mod dialog;
mod empty;
mod glossary;
mod icon;
mod list;
mod picker;
mod rename;
mod select;
mod tokens;
mod viewport;
pub mod words;

pub use dialog::Dialog;
pub use empty::Empty;
pub use icon::{Icon, IconButton};
pub use list::{List, ScrollTo, Window, use_list, use_scroll};
pub use picker::{Choice, Menu, Picker};
pub use rename::Rename;
pub use select::Select;
pub use tokens::{Name, hoverable_tokens, plain_text, tokens};
pub use viewport::{Viewport, use_text_size, use_viewport};
