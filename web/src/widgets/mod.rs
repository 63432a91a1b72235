//! Parts that any view can use.

mod empty;
mod icon;
mod tokens;
mod viewport;

pub use empty::Empty;
pub use icon::{Icon, IconButton};
pub use tokens::{Name, plain_text, tokens};
pub use viewport::{Viewport, use_viewport};
