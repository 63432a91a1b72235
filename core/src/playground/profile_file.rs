//! Judges a `.prof` file before it is loaded.

use serde::{Deserialize, Serialize};

use super::*;
use crate::journal::Position;
use crate::passes::profile::format::ProfileFile;

/// How much of a sound profile is about the current branch's program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProfileFit {
    /// How many functions it has counts for.
    pub functions: u32,
    /// How many of those have the CFG that was profiled: in the input, after some pass, or at the cursor.
    pub fitting: u32,
}

/// The error says, after the file's name, why it is no profile or is damaged.
pub fn judge(snapshot: Snapshot, name: &str, content: &[u8]) -> Result<ProfileFit, Diagnostic> {
    let refusal = |reason: String| Diagnostic::error(format!("{name} {reason}"));
    let file = ProfileFile::read(content).map_err(refusal)?;
    let ends = snapshot.history.runs().map(|run| run.end);
    let here = snapshot.stretch().1;
    let mut cursor = snapshot.history.recorder().copy_at(here);
    let mut fitting = rustc_hash::FxHashSet::default();
    for position in [here, Position::default()].into_iter().chain(ends) {
        cursor.seek(snapshot.history.journal(), position);
        let module = &cursor.state().module;
        for (function, _) in module
            .functions()
            .filter(|it| file.has_cfg_of(module, it.0))
        {
            file.for_function(module, function).map_err(refusal)?;
            fitting.insert(module.spell(function));
        }
    }
    Ok(ProfileFit {
        functions: file.function_count() as u32,
        fitting: fitting.len() as u32,
    })
}
