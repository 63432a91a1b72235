//! What a user's script has printed during one run, tied to that run's steps.

use serde::{Deserialize, Serialize};

use crate::ir::Span;

const MOST_BYTES: usize = 1 << 20;
const MOST_PIECES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tone {
    Plain,
    Error,
}

pub struct Printed {
    /// The top-level step that it was printed in or after.
    pub step: Option<u32>,
    /// The line of the script.
    pub site: Span,
    pub tone: Tone,
    pub text: String,
}

#[derive(Default)]
pub struct Console {
    pieces: Vec<Printed>,
    bytes: usize,
    is_full: bool,
}

impl Console {
    pub fn pieces(&self) -> &[Printed] {
        &self.pieces
    }

    /// An error is never left out.
    pub(super) fn write(&mut self, mut piece: Printed) {
        self.bytes = self.bytes.saturating_add(piece.text.len());
        if piece.tone == Tone::Plain
            && (self.bytes > MOST_BYTES || self.pieces.len() >= MOST_PIECES)
        {
            if std::mem::replace(&mut self.is_full, true) {
                return;
            }
            piece.tone = Tone::Error;
            piece.text = format!(
                "\nThe rest is left out: a pass can print {MOST_PIECES} times, and {} MiB in all.\n",
                MOST_BYTES >> 20
            );
        }
        self.pieces.push(piece);
    }
}
