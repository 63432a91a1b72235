//! A set-associative cache that evicts the line used longest ago.
//!
//! A line's number, modulo the number of sets, says which set it must go in. There is one level
//! and no prefetching, so this counts misses and does not predict time.

pub const LINE_BYTES: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CacheShape {
    pub sets: u32,
    pub ways: u32,
}

pub struct Cache {
    ways: usize,
    /// The lines in each set, the most recently used first.
    sets: Vec<Vec<u32>>,
}

impl Cache {
    pub fn new(shape: CacheShape) -> Self {
        Self {
            ways: shape.ways.max(1) as usize,
            sets: vec![Vec::new(); shape.sets.max(1) as usize],
        }
    }

    /// Uses a line, and says whether it was there already.
    pub fn hits(&mut self, line: u32) -> bool {
        let index = line as usize % self.sets.len();
        let set = &mut self.sets[index];
        if let Some(way) = set.iter().position(|&held| held == line) {
            set[..=way].rotate_right(1);
            return true;
        }
        set.truncate(self.ways - 1);
        set.insert(0, line);
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_set_evicts_its_least_recently_used_line_and_no_other_sets() {
        let mut cache = Cache::new(CacheShape { sets: 2, ways: 2 });
        let hits = [1, 0, 2, 0, 4, 0, 2, 1].map(|line| cache.hits(line));
        assert_eq!(hits, [false, false, false, true, false, true, false, true]);
    }
}
