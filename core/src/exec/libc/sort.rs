//! `qsort` and `bsearch`. Each is a state that waits for the program's comparison to return, and
//! makes the same comparisons in the same order as glibc.

use std::ops::Range;

use super::*;

pub enum Callback {
    Sort(Box<Sort>),
    Search(Search),
}

impl Callback {
    pub fn resume(self, memory: &mut Memory, order: i32) -> Attempt<Reply> {
        match self {
            Self::Sort(mut sort) => {
                let run = if order <= 0 {
                    &mut sort.left
                } else {
                    &mut sort.right
                };
                sort.merged
                    .extend(run.next().map(|place| sort.order[place]));
                sort.advance(memory)
            }
            Self::Search(search) if order == 0 => give(search.array.element(search.middle())),
            Self::Search(search) if order < 0 => Search {
                range: search.range.start..search.middle(),
                ..search
            }
            .advance(),
            Self::Search(search) => Search {
                range: search.middle() + 1..search.range.end,
                ..search
            }
            .advance(),
        }
    }
}

struct Array {
    base: u64,
    element_size: u64,
    compare: u64,
}

impl Array {
    fn element(&self, index: u64) -> u64 {
        self.base
            .wrapping_add(index.wrapping_mul(self.element_size))
    }
}

/// A stable merge sort of the elements' indices. The elements themselves move once, at the end.
pub struct Sort {
    array: Array,
    order: Vec<u32>,
    /// The stretches still to do, the next one last, each with whether its halves are sorted.
    pending: Vec<(Range<usize>, bool)>,
    /// What remains of the two runs being merged, and what has been taken from them.
    left: Range<usize>,
    right: Range<usize>,
    merged: Vec<u32>,
}

pub fn sort(call: &mut Call) -> Attempt<Reply> {
    let (count, array) = (
        call.unsigned(1)?,
        Array {
            base: call.unsigned(0)?,
            element_size: call.unsigned(2)?,
            compare: call.unsigned(3)?,
        },
    );
    if count < 2 || array.element_size == 0 {
        return give(0);
    }
    call.memory
        .read_with_shadow(array.base, count.saturating_mul(array.element_size))?;
    let (order, pending) = (
        (0..count as u32).collect(),
        vec![(0..count as usize, false)],
    );
    Box::new(Sort {
        array,
        order,
        pending,
        left: 0..0,
        right: 0..0,
        merged: Vec::new(),
    })
    .advance(call.memory)
}

impl Sort {
    fn advance(mut self: Box<Self>, memory: &mut Memory) -> Attempt<Reply> {
        while self.left.is_empty() || self.right.is_empty() {
            // What remains of the right run is in its place already.
            self.merged.extend(&self.order[self.left.clone()]);
            self.order[self.right.start - self.merged.len()..self.right.start]
                .copy_from_slice(&self.merged);
            self.merged.clear();
            if !self.begin_merge() {
                memory.permute(
                    self.array.base,
                    self.array.element_size as usize,
                    &self.order,
                )?;
                return give(0);
            }
        }
        let arguments = [self.left.start, self.right.start]
            .map(|place| self.array.element(self.order[place].into()));
        Ok(Reply::CallBack {
            function: self.array.compare,
            arguments,
            then: Callback::Sort(self),
        })
    }

    /// Says whether there was one left to begin.
    fn begin_merge(&mut self) -> bool {
        while let Some((range, has_sorted_halves)) = self.pending.pop() {
            let middle = range.start + range.len() / 2;
            let (left, right) = (range.start..middle, middle..range.end);
            if has_sorted_halves {
                (self.left, self.right) = (left, right);
                return true;
            }
            if range.len() > 1 {
                self.pending
                    .extend([(range, true), (right, false), (left, false)]);
            }
        }
        false
    }
}

pub struct Search {
    array: Array,
    key: u64,
    range: Range<u64>,
}

pub fn search(call: &mut Call) -> Attempt<Reply> {
    let array = Array {
        base: call.unsigned(1)?,
        element_size: call.unsigned(3)?,
        compare: call.unsigned(4)?,
    };
    Search {
        array,
        key: call.unsigned(0)?,
        range: 0..call.unsigned(2)?,
    }
    .advance()
}

impl Search {
    fn middle(&self) -> u64 {
        self.range.start.midpoint(self.range.end)
    }

    fn advance(self) -> Attempt<Reply> {
        if self.range.is_empty() {
            return give(0);
        }
        let arguments = [self.key, self.array.element(self.middle())];
        Ok(Reply::CallBack {
            function: self.array.compare,
            arguments,
            then: Callback::Search(self),
        })
    }
}
