//! Decides where in the array each global and each heap block lies.
//!
//! A small block is reused for the next request of its size. Large ones are merged with their
//! free neighbours, and the smallest that fits is split.

use std::collections::{BTreeMap, BTreeSet};

use super::MOST_POSITIONS;

/// Every block's position and size are multiples of this.
const GRAIN: u32 = 16;
const LARGEST_SMALL: u32 = 512;

pub struct Heap {
    /// The free small blocks, by their size in grains.
    small: Vec<Vec<u32>>,
    /// The free large blocks: the size at each position, and the same pairs in order of size.
    large: BTreeMap<u32, u32>,
    large_by_size: BTreeSet<(u32, u32)>,
    end: u32,
    /// Extra bytes for each block.
    padding: u64,
    smallest_block: u64,
}

impl Heap {
    pub fn new(start: u32, padding: u64) -> Self {
        let small = vec![Vec::new(); (LARGEST_SMALL / GRAIN) as usize + 1];
        Self {
            small,
            large: BTreeMap::new(),
            large_by_size: BTreeSet::new(),
            end: start,
            padding,
            smallest_block: 0,
        }
    }

    /// As glibc's on a 64-bit machine: each block has 8 bytes of header, and takes at least 32.
    pub fn like_malloc(start: u32) -> Self {
        Self {
            smallest_block: 32,
            ..Self::new(start, 8)
        }
    }

    /// No block has ever reached this position.
    pub fn end(&self) -> u32 {
        self.end
    }

    /// A large block has up to a sixteenth to spare, so that growing it bit by bit seldom moves it.
    pub fn block_size(&self, size: u64) -> u32 {
        let size = (size.clamp(1, MOST_POSITIONS) + self.padding).max(self.smallest_block);
        size.next_multiple_of((size.next_power_of_two() / 32).max(GRAIN.into())) as u32
    }

    pub fn take(&mut self, size: u64, align: u64) -> Option<u32> {
        let size = self.block_size(size);
        if align <= GRAIN.into()
            && let Some(position) = self.reuse(size)
        {
            return Some(position);
        }
        let position = u64::from(self.end).checked_next_multiple_of(align)?;
        self.end = position
            .checked_add(size.into())
            .filter(|&end| end <= MOST_POSITIONS)? as u32;
        Some(position as u32)
    }

    fn reuse(&mut self, size: u32) -> Option<u32> {
        if let Some(position) = self
            .small
            .get_mut((size / GRAIN) as usize)
            .and_then(Vec::pop)
        {
            return Some(position);
        }
        let &(found, position) = self.large_by_size.range((size, 0)..).next()?;
        self.remove_large(position);
        if found > size {
            self.add_large(position + size, found - size);
        }
        Some(position)
    }

    pub fn give_back(&mut self, mut position: u32, size: u64) {
        let mut size = self.block_size(size);
        if size <= LARGEST_SMALL {
            return self.small[(size / GRAIN) as usize].push(position);
        }
        size += self.remove_large(position + size);
        if let Some((&before, &length)) = self.large.range(..position).next_back()
            && before + length == position
        {
            size += self.remove_large(before);
            position = before;
        }
        self.add_large(position, size);
    }

    fn add_large(&mut self, position: u32, size: u32) {
        self.large.insert(position, size);
        self.large_by_size.insert((size, position));
    }

    /// The size of the free block that was at this position, or 0 if there was none.
    fn remove_large(&mut self, position: u32) -> u32 {
        let size = self.large.remove(&position).unwrap_or(0);
        self.large_by_size.remove(&(size, position));
        size
    }
}
