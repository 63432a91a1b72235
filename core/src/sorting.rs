//! Sorting by a key, with one copy of the algorithm.
//!
//! The standard library compiles its sort afresh for each closure, at some 6 kB a time. With fifty
//! callers that would be a twelfth of the code that the page downloads.

use std::cmp::Ordering;

use smallvec::SmallVec;

pub trait OrderByKey<T> {
    /// Does what `sort_by_key` does: items with equal keys keep their order.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> OrderByKey<T> for [T] {
    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        if self.len() < 2 {
            return;
        }
        let mut keys = Vec::with_capacity(self.len());
        for item in self.iter() {
            keys.push(key(item));
        }
        let compare = |a: usize, b: usize| keys[a].cmp(&keys[b]);
        sort(keys.len(), &compare, &mut |a, b| self.swap(a, b));
    }
}

/// `compare` takes the places that two items had at the start.
#[inline(never)]
fn sort(
    length: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
    swap: &mut dyn FnMut(usize, usize),
) {
    let mut sources: SmallVec<[usize; 16]> = (0..length).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    // Each cycle of the permutation is walked once. A place that is done is its own source.
    for start in 0..length {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn it_agrees_with_the_standard_sort(mut items: Vec<u8>) {
        let mut expected = items.clone();
        expected.sort_by_key(|item| item % 16);
        items.order_by_key(|item| item % 16);
        assert_eq!(items, expected);
    }
}
