//! Lining up two versions of a list.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::LineChange;
pub use crate::text::differences;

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
