//! What can be seen of a run from outside.

use std::collections::BTreeMap;

use crate::exec::{Ending, Run};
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

    /// The files that were written or removed.
    pub(super) fn file_names(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }

    /// Whether a file was written, was removed, or with `None` was left alone.
    pub(super) fn keeps_file(&self, name: &str) -> Option<bool> {
        self.files.get(name).map(Option::is_some)
    }
}
