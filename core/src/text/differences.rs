//! Where two versions of a list differ.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};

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

/// The places of the elements that the lists have in common: each in `old`, and in `new`.
pub fn agreements<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    let end = (old.len()..old.len(), new.len()..new.len());
    let (mut places, mut done) = (Vec::new(), (0, 0));
    for (removed, added) in differences(old, new).into_iter().chain([end]) {
        places.extend((done.0..removed.start).zip(done.1..));
        done = (removed.end, added.end);
    }
    places
}
