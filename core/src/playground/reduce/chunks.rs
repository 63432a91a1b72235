//! Delta debugging: try all the cuts at once, then each half, then each quarter, down to each alone.
//!
//! ```text
//! a b c d e f g h    the failure needs c
//! [-------------]    lost
//! [-----] [-----]    lost, stays
//! [-] [-]            stays, lost
//!     c d            lost, stays
//! ```

pub struct Chunks<C> {
    /// The cuts that have not been made.
    cuts: Vec<C>,
    size: usize,
    start: usize,
}

impl<C> Chunks<C> {
    pub fn new(cuts: Vec<C>) -> Self {
        Self {
            size: cuts.len(),
            start: 0,
            cuts,
        }
    }

    /// The cuts to try now, or `None` when each has been made, or has been tried alone.
    pub fn current(&self) -> Option<&[C]> {
        (self.start < self.cuts.len()).then(|| &self.cuts[self.start..self.end()])
    }

    fn end(&self) -> usize {
        (self.start + self.size).min(self.cuts.len())
    }

    /// Goes on to the next chunk.
    pub fn settle(&mut self, was_kept: bool) {
        match was_kept {
            true => drop(self.cuts.drain(self.start..self.end())),
            false => self.start = self.end(),
        }
        if self.start == self.cuts.len() && self.size > 1 {
            self.size = self.size.min(self.cuts.len()).div_ceil(2);
            self.start = 0;
        }
    }
}
