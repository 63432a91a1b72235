//! What can be seen of a run from outside, and when two runs differ.

use std::collections::BTreeMap;

use crate::exec::{Ending, Returned, Run};
use crate::passes::profile::format::is_profile;

/// Of a run that was cut short, only this much of each stream is kept.
const KEPT_OF_UNFINISHED: usize = 1 << 20;

#[derive(Debug, PartialEq, Eq)]
pub struct Behaviour {
    pub ending: Ending,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    /// The files that were written, and with `None` those that were removed.
    files: BTreeMap<String, Option<Vec<u8>>>,
}

/// Somewhere that a program writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
    File(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    Output(Stream),
    Ending,
}

impl Behaviour {
    /// A run that wrote nothing.
    pub(super) fn silent(ending: Ending) -> Self {
        Self {
            ending,
            stdout: Vec::new(),
            stderr: Vec::new(),
            files: BTreeMap::new(),
        }
    }

    pub(super) fn of(run: &Run, ending: Ending) -> Self {
        let mut behaviour = Self::silent(ending);
        let is_finished = behaviour.is_finished();
        let kept = |bytes: &[u8]| match is_finished {
            true => bytes.to_vec(),
            false => bytes[..bytes.len().min(KEPT_OF_UNFINISHED)].to_vec(),
        };
        // Writing a profile is what a profiler is for, and no change of behaviour.
        let files = run.changed_files();
        let files = files.filter(|(_, content)| is_finished && !content.is_some_and(is_profile));
        behaviour.files = files
            .map(|(name, content)| (name.to_owned(), content.map(kept)))
            .collect();
        behaviour.stdout = kept(run.stdout());
        behaviour.stderr = kept(run.stderr());
        behaviour
    }

    /// Whether the program ran to its end with no fault.
    pub fn is_finished(&self) -> bool {
        matches!(self.ending, Ending::Exited(_) | Ending::Returned(_))
    }

    pub fn output(&self, stream: &Stream) -> &[u8] {
        match stream {
            Stream::Stdout => &self.stdout,
            Stream::Stderr => &self.stderr,
            Stream::File(name) => self
                .files
                .get(name)
                .and_then(Option::as_deref)
                .unwrap_or_default(),
        }
    }

    /// How `after` surely differs from this run, which is finished. One that met a limit differs
    /// only if it had already written something else by then.
    pub fn difference(&self, after: &Self) -> Option<Difference> {
        if std::ptr::eq(self, after) {
            return None;
        }
        let differs = |stream: &Stream| match after.is_finished() {
            true => self.output(stream) != after.output(stream),
            false => !self.output(stream).starts_with(after.output(stream)),
        };
        let ends_otherwise = match (&self.ending, &after.ending) {
            (_, Ending::Fault(fault)) if !fault.kind.is_limit() => return Some(Difference::Ending),
            (_, Ending::Fault(_) | Ending::FuelSpent | Ending::CannotRun(_)) => false,
            (Ending::Returned(old), Ending::Returned(new)) => !is_refinement(old, new),
            (old, new) => old != new,
        };
        let stream = [Stream::Stdout, Stream::Stderr].into_iter().find(differs);
        let stream = stream.or_else(|| self.differing_file(after));
        let ending = ends_otherwise.then_some(Difference::Ending);
        stream.map(Difference::Output).or(ending)
    }

    fn differing_file(&self, after: &Self) -> Option<Stream> {
        let mut names = self.files.keys().chain(after.files.keys());
        let name = names.find(|&name| self.files.get(name) != after.files.get(name))?;
        after.is_finished().then(|| Stream::File(name.clone()))
    }
}

fn is_refinement(old: &Returned, new: &Returned) -> bool {
    let mut arrays = old.arrays.iter().zip(&new.arrays);
    refines(&old.value, &new.value) && arrays.all(|((_, old), (_, new))| refines(old, new))
}

/// Whether two values are equal part by part, where a pass may make `poison` into anything, and
/// `undef` into anything but `poison`.
fn refines(old: &str, new: &str) -> bool {
    let (old, new) = (parts(old), parts(new));
    let is_allowed = |(&old, &new): (&&str, &&str)| match old {
        "poison" => true,
        "undef" => new != "poison",
        _ => old == new,
    };
    match old.as_slice() {
        [whole @ ("poison" | "undef")] => new.iter().all(|part| is_allowed((whole, part))),
        _ => old.len() == new.len() && old.iter().zip(&new).all(is_allowed),
    }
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
    use super::refines;

    #[test]
    fn undefined_parts_may_become_defined_but_not_the_reverse() {
        assert!(refines("{ 1, undef }", "{ 1, 7 }"));
        assert!(refines("poison", "<1, 2>"));
        assert!(refines("[poison, 2]", "[undef, 2]"));
        assert!(!refines("[undef, 2]", "[poison, 2]"));
        assert!(!refines("{ 1, 7 }", "{ 1, undef }"));
        assert!(!refines("{ 1, undef }", "{ 2, 7 }"));
        assert!(!refines(r#""a, undef, b""#, r#""a, 7, b""#));
    }
}
