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

/// One list that holds both versions. Lines whose `content` differs but that have the same
/// `identity` count as one line, altered.
pub fn merge<'a, T, C: Hash + Eq, K: Hash + Eq>(
    old: &'a [T],
    new: &'a [T],
    content: impl Fn(&'a T) -> C,
    identity: impl Fn(&T) -> K,
) -> Vec<(LineChange, &'a T)> {
    let all = |change, lines: &'a [T]| lines.iter().map(move |line| (change, line));
    let contents = |lines: &'a [T]| lines.iter().map(&content).collect::<Vec<C>>();
    let mut merged = Vec::with_capacity(new.len());
    let mut done = 0;
    for (mut removed, mut added) in differences(&contents(old), &contents(new)) {
        merged.extend(all(LineChange::Same, &new[done..added.start]));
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
                merged.extend(all(LineChange::Removed, &old[removed.start..partner]));
                merged.extend(all(LineChange::Added, &new[added.start..index]));
                merged.extend([
                    (LineChange::Old, &old[partner]),
                    (LineChange::New, &new[index]),
                ]);
                (removed.start, added.start) = (partner + 1, index + 1);
            }
        }
        done = added.end;
        merged.extend(
            all(LineChange::Removed, &old[removed]).chain(all(LineChange::Added, &new[added])),
        );
    }
    merged.extend(all(LineChange::Same, &new[done..]));
    merged
}
