//! When a run surely differs from the input's.
//!
//! The input may have more than one right behaviour, because the language leaves some things open.
//! Its *variants* are runs that choose otherwise in those. Wherever a variant parts from the usual
//! run, a pass may do anything; the rest must be the same.
//!
//! ```text
//! usual      order -3, total 10
//! variant    order -1, total 10
//! right      order -7, total 10
//! wrong      order -3, total 11
//! ```

use super::{Behaviour, Stream};
use crate::exec::{Ending, Returned};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    /// With the number of lines that come before the difference, at least.
    Output(Stream, usize),
    Ending,
    /// It has run for far longer than the input, and has not ended.
    Endless,
}

/// What the input may do. Its usual run is finished.
#[derive(Clone, Copy)]
pub struct Allowed<'a> {
    pub usual: &'a Behaviour,
    pub variants: &'a [&'a Behaviour],
}

impl<'a> Allowed<'a> {
    pub fn exactly(usual: &'a Behaviour) -> Self {
        Self {
            usual,
            variants: &[],
        }
    }

    /// Whether the input ends, however it chooses.
    pub fn always_finishes(self) -> bool {
        self.variants.iter().all(|variant| variant.is_finished())
    }

    /// A run that met a limit differs only if it had already written something else by then.
    pub fn difference(self, after: &Behaviour) -> Option<Difference> {
        if std::ptr::eq(self.usual, after) {
            return None;
        }
        let faults = matches!(&after.ending, Ending::Fault(fault) if !fault.kind.is_limit());
        if faults && self.always_finishes() {
            return Some(Difference::Ending);
        }
        let mut streams = [Stream::Stdout, Stream::Stderr].into_iter();
        let in_streams = streams.find_map(|stream| self.in_output(stream, after));
        if !after.is_finished() || !self.always_finishes() {
            return in_streams;
        }
        let mut names = self.usual.file_names().chain(after.file_names());
        in_streams
            .or_else(|| names.find_map(|name| self.in_file(name, after)))
            .or_else(|| (!self.allows_ending(&after.ending)).then_some(Difference::Ending))
    }

    fn in_file(self, name: &str, after: &Behaviour) -> Option<Difference> {
        let is_as_usual = |run: &Behaviour| run.keeps_file(name) == self.usual.keeps_file(name);
        let stream = Stream::File(name.to_owned());
        match self.variants.iter().copied().all(is_as_usual) {
            true if is_as_usual(after) => self.in_output(stream, after),
            true => Some(Difference::Output(stream, 0)),
            false => None,
        }
    }

    fn in_output(self, stream: Stream, after: &Behaviour) -> Option<Difference> {
        let (usual, found) = (self.usual.output(&stream), after.output(&stream));
        let is_whole = after.is_finished();
        if usual == found || (!is_whole && usual.starts_with(found)) {
            return None;
        }
        let variants = self.variants.iter().map(|variant| variant.output(&stream));
        let variants: Vec<&[u8]> = variants.filter(|&variant| variant != usual).collect();
        if variants.is_empty() && self.always_finishes() {
            return Some(Difference::Output(stream, 0));
        }
        // Only text has words to tell apart. A run that was cut short may have stopped in one.
        str::from_utf8(usual).ok().filter(|it| !it.contains('\0'))?;
        let mut found = words(found);
        if !is_whole {
            found.pop();
        }
        let usual = words(usual);
        let variants: Vec<Vec<&[u8]>> = variants.into_iter().map(words).collect();
        let is_whole = is_whole && self.always_finishes();
        let index = first_misfit(&usual, &variants, &found, is_whole, |old, new| old == new)?;
        let lines = usual[..index].iter().filter(|&word| word == b"\n").count();
        Some(Difference::Output(stream, lines))
    }

    fn allows_ending(self, found: &Ending) -> bool {
        let mut variants = self.variants.iter().map(|variant| &variant.ending);
        let (Ending::Returned(usual), Ending::Returned(found)) = (&self.usual.ending, found) else {
            return *found == self.usual.ending || variants.any(|it| *it != self.usual.ending);
        };
        let variants = variants.map(|ending| match ending {
            Ending::Returned(returned) => Some(scalars(returned)),
            _ => None,
        });
        variants.collect::<Option<Vec<_>>>().is_none_or(|variants| {
            first_misfit(&scalars(usual), &variants, &scalars(found), true, refines).is_none()
        })
    }
}

/// The first item of `usual` that all the variants share, and that `found` does not match.
fn first_misfit<T: PartialEq>(
    usual: &[T],
    variants: &[Vec<T>],
    found: &[T],
    is_whole: bool,
    matches: fn(&T, &T) -> bool,
) -> Option<usize> {
    let is_fixed = |&index: &usize| variants.iter().all(|it| it.get(index) == usual.get(index));
    let misfits = |&index: &usize| {
        found
            .get(index)
            .map_or(is_whole, |it| !matches(&usual[index], it))
    };
    let lengths_agree = variants.iter().all(|variant| variant.len() == usual.len());
    if is_whole && lengths_agree && found.len() == usual.len() {
        return (0..usual.len()).filter(is_fixed).find(misfits);
    }
    // With items added or dropped, only the two ends still line up.
    let at_start = (0..usual.len()).take_while(is_fixed).find(misfits);
    let from_end = |items: &'_ [T], back: usize| items.len().checked_sub(back + 1);
    let is_fixed_at_end = |&(back, index): &(usize, usize)| {
        let shares = |it: &Vec<T>| from_end(it, back).is_some_and(|own| it[own] == usual[index]);
        variants.iter().all(shares)
    };
    let misfits_at_end = |&(back, index): &(usize, usize)| {
        from_end(found, back).is_none_or(|own| !matches(&usual[index], &found[own]))
    };
    let at_end = (0..usual.len())
        .rev()
        .enumerate()
        .take_while(is_fixed_at_end);
    at_start.or_else(|| Some(at_end.filter(|_| is_whole).find(misfits_at_end)?.1))
}

/// Words and numbers, and every other character but a space alone. A number that is wider moves
/// the spaces around it, so those do not count.
fn words(text: &[u8]) -> Vec<&[u8]> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-._".contains(byte);
    let words = text.chunk_by(|first, second| is_in_word(first) && is_in_word(second));
    words.filter(|&word| word != b" ").collect()
}

/// A pass may make `poison` into anything, and `undef` into anything but `poison`.
fn refines(old: &&str, new: &&str) -> bool {
    match *old {
        "poison" => true,
        "undef" => *new != "poison",
        _ => old == new,
    }
}

/// Those of the result, and then those of each array.
fn scalars(returned: &Returned) -> Vec<&str> {
    let arrays = returned.arrays.iter().map(|(_, held)| held);
    let values = [&returned.value].into_iter().chain(arrays);
    values.flat_map(|value| parts(value)).collect()
}

/// The scalars in a value such as `{ 1, [undef, "a, b"] }`.
fn parts(value: &str) -> Vec<&str> {
    let (mut in_string, mut escaped) = (false, false);
    let is_separator = |character: char| {
        in_string ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        !in_string && ",[]{}<>".contains(character)
    };
    let parts = value.split(is_separator).map(str::trim);
    parts.filter(|part| !part.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undefined_parts_may_become_defined_but_not_the_reverse() {
        let allows =
            |old, new| first_misfit(&parts(old), &[], &parts(new), true, refines).is_none();
        assert!(allows("{ 1, undef }", "{ 1, 7 }"));
        assert!(allows("[poison, 2]", "[undef, 2]"));
        assert!(!allows("[undef, 2]", "[poison, 2]"));
        assert!(!allows("{ 1, 7 }", "{ 1, undef }"));
        assert!(!allows("{ 1, undef }", "{ 2, 7 }"));
        assert!(!allows(r#""a, undef, b""#, r#""a, 7, b""#));
    }

    #[test]
    fn only_the_words_that_vary_are_free() {
        let misfit = |usual: &str, variant: &str, found: &str| {
            let [usual, variant, found] = [usual, variant, found].map(|it| words(it.as_bytes()));
            first_misfit(&usual, &[variant], &found, true, |old, new| old == new)
        };
        assert_eq!(misfit("a -3 b -3", "a -1 b -1", "a  -77 b 0"), None);
        assert_eq!(misfit("a -3 b -3", "a -1 b -1", "a -3 c -3"), Some(2));
        assert_eq!(misfit("a x y b", "a z b", "a p q r b"), None);
        assert_eq!(misfit("a x y b", "a z b", "a z c"), Some(3));
        assert_eq!(misfit("a x y b", "a z b", ""), Some(0));
    }
}
