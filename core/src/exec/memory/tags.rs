//! Gives out the tags that tell objects apart.
//!
//! A dead object's tag waits a long while before it is used again, so that a dangling pointer
//! still leads to the record of what it pointed at. Tags stay small otherwise: programs that keep
//! pointers in 48 bits work until they have tens of thousands of objects.

use std::collections::VecDeque;

/// Stack objects wait in a queue of their own, or calls would soon flush out the heap's tags.
#[derive(Clone, Copy)]
pub enum Lifetime {
    Short,
    Long,
}

/// How many later deaths a tag waits for, by lifetime.
const QUARANTINE: [usize; 2] = [1 << 9, 1 << 14];

pub struct Tags {
    retired: [VecDeque<u32>; 2],
    /// How many tags have been made. Those below the first are for null and for small integers.
    made: u32,
    /// Is xored into each new tag, to change their order.
    scramble: u32,
}

impl Tags {
    pub fn new(made: u32, scramble: u32) -> Self {
        Self {
            retired: Default::default(),
            made,
            scramble,
        }
    }

    #[inline]
    pub fn take(&mut self, lifetime: Lifetime) -> u32 {
        let retired = &mut self.retired[lifetime as usize];
        if retired.len() > QUARANTINE[lifetime as usize]
            && let Some(tag) = retired.pop_front()
        {
            return tag;
        }
        self.made += 1;
        (self.made - 1) ^ self.scramble
    }

    #[inline]
    pub fn retire(&mut self, tag: u32, lifetime: Lifetime) {
        self.retired[lifetime as usize].push_back(tag);
    }
}
