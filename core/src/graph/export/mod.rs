//! Writes a drawing to a file's worth of text.

mod dot;
mod json;
mod svg;

use serde::{Deserialize, Serialize};

use super::Drawing;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GraphFormat {
    /// For Graphviz, which makes a layout of its own.
    Dot,
    /// A picture that needs no other file.
    Svg,
    /// Text and coordinates, for scripts.
    Json,
}

impl Drawing {
    /// The title, and how far the analysis had got.
    fn heading(&self) -> String {
        match self.stage {
            Some(stage) => format!("{}, {stage}", self.title),
            None => self.title.clone(),
        }
    }

    pub fn export(&self, format: GraphFormat) -> String {
        match format {
            GraphFormat::Dot => dot::Dot(self).to_string(),
            GraphFormat::Svg => svg::Svg(self).to_string(),
            GraphFormat::Json => json::write(self),
        }
    }
}

/// Replaces the characters that XML forbids, or that would break a line.
fn printable(character: char) -> char {
    if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') {
        char::REPLACEMENT_CHARACTER
    } else {
        character
    }
}
