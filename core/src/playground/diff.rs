//! Lining up two versions of a list.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};
use rustc_hash::FxHashMap;

use super::LineChange;

/// The stretches in which the lists differ: each as a range of `old` and a range of `new`.
pub fn differences<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<(Range<usize>, Range<usize>)> {
    // Most steps change a few lines of a long function, and this way the rest is not even hashed.
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[head..], &new[head..]);
    let tail = old
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let mut input = InternedInput {
        before: Vec::new(),
        after: Vec::new(),
        interner: Interner::new(0),
    };
    input.update_before(old[..old.len() - tail].iter());
    input.update_after(new[..new.len() - tail].iter());
    let shifted = |range: Range<u32>| head + range.start as usize..head + range.end as usize;
    Diff::compute(Algorithm::Myers, &input)
        .hunks()
        .map(|hunk| (shifted(hunk.before), shifted(hunk.after)))
        .collect()
}

/// One list that holds both versions. Each entry is an index into `old` if it is `Removed` or
/// `Old`, and into `new` otherwise. Lines that differ but have the same `identity` count as altered.
pub fn merge<T: Hash + Eq, K: Hash + Eq>(
    old: &[T],
    new: &[T],
    identity: impl Fn(&T) -> K,
) -> Vec<(LineChange, usize)> {
    let all = |change, range: Range<usize>| range.map(move |index| (change, index));
    let mut merged = Vec::with_capacity(new.len());
    let mut done = 0;
    for (mut removed, mut added) in differences(old, new) {
        merged.extend(all(LineChange::Same, done..added.start));
        let old_places: FxHashMap<K, usize> = removed
            .clone()
            .rev()
            .map(|index| (identity(&old[index]), index))
            .collect();
        for index in added.clone() {
            if let Some(&partner) = old_places
                .get(&identity(&new[index]))
                .filter(|partner| removed.contains(partner))
            {
                merged.extend(all(LineChange::Removed, removed.start..partner));
                merged.extend(all(LineChange::Added, added.start..index));
                merged.extend([(LineChange::Old, partner), (LineChange::New, index)]);
                (removed.start, added.start) = (partner + 1, index + 1);
            }
        }
        done = added.end;
        merged.extend(all(LineChange::Removed, removed).chain(all(LineChange::Added, added)));
    }
    merged.extend(all(LineChange::Same, done..new.len()));
    merged
}
