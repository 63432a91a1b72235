//! Keyframes make a long jump as quick as a short one.
//!
//! A seek costs what it undoes and redoes, and a drag of the slider across a large module crosses
//! hundreds of thousands of changes. So the first such jump leaves copies of the state along the
//! branch, and later ones start from the nearest. Copies share the functions that they have in common.

use super::History;
use crate::journal::{Cursor, Position};
use crate::trace::State;

/// Starting from a keyframe costs about as much as replaying this many changes.
const SHORT_JUMP: u32 = 8192;
const MOST_KEYFRAMES: u32 = 64;
/// Together the copies hold about this many instructions at most.
const MOST_INSTRUCTIONS: u32 = 1 << 20;

#[derive(Default)]
pub struct Keyframes {
    /// In order.
    frames: Vec<Cursor<State>>,
    /// The end of the journal when they were made. A copy lacks the handles made since.
    journal_end: Position,
}

impl History {
    /// Seeks, by way of a keyframe if that is quicker.
    pub fn jump(&mut self, target: Position) {
        let distance = |from: Position| from.max(target).since(from.min(target));
        let direct = distance(self.recorder().cursor.position());
        if direct > SHORT_JUMP && self.path.len() == self.actions().len() {
            if self.keyframes.journal_end != self.journal().end() {
                self.make_keyframes();
            }
            let nearest = self
                .keyframes
                .frames
                .iter()
                .min_by_key(|frame| distance(frame.position()));
            if let Some(frame) = nearest
                .filter(|frame| distance(frame.position()) + SHORT_JUMP < direct)
                .cloned()
            {
                self.workbench.recorder_mut().cursor = frame;
            }
        }
        self.seek(target);
    }

    fn make_keyframes(&mut self) {
        // A pass goes through the module once, so the frames within it add up to one copy.
        let affordable = (MOST_INSTRUCTIONS / self.input_size.max(1)).min(MOST_KEYFRAMES);
        let count = if self.path.len() as u32 <= affordable {
            MOST_KEYFRAMES
        } else {
            affordable.max(1)
        };
        let entries = self.entries_up_to(self.tip());
        let places = (0..entries).step_by((entries / count).max(SHORT_JUMP) as usize);
        let mut walker = self.recorder().cursor.clone();
        let frame_at = |position| {
            walker.seek(self.journal(), position);
            walker.clone()
        };
        let frames = places
            .filter_map(|index| self.position_of_entry(index))
            .map(frame_at)
            .collect();
        self.keyframes = Keyframes {
            frames,
            journal_end: self.journal().end(),
        };
    }
}
