//! The recipe: everything that determines a history. Drafts and links store one, so a field
//! that is added here needs a default, and none may change its meaning.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::HandEdit;
pub use crate::c::Language;
pub use crate::exec::{Bytes, ProgramInput};
pub use crate::target::Target;
use crate::trace::Choice;
pub use crate::trace::StepKey;

/// The input files, and what to do with them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Recipe {
    pub files: Vec<SourceFile>,
    pub plan: Plan,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    /// How to read the file, whatever its name and text suggest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    /// For C, the macros that `-D` defines: each is `NAME` or `NAME=VALUE`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defines: Vec<String>,
    /// For C, `-fno-strict-aliasing`: its accesses get no type tags.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_strict_aliasing: bool,
    /// For a header that was found on disk, the `#include`s that led to it: each includer's name,
    /// with what it asked for. So it is found again where there are no folders.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub included_by: Vec<(String, String)>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            ..Self::default()
        }
    }

    /// How the file is read: as `language` says, or else by its extension, or else by its text.
    pub fn read_as(&self) -> Language {
        self.language
            .unwrap_or_else(|| Language::of(&self.name, &self.text))
    }
}

/// What to do with the input. Branches that begin alike share that part of their history, so
/// together they form a tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Plan {
    /// The cost model and the instruction set.
    pub target: Target,
    /// Options for passes, by the name that the command gives them, without the dash.
    pub options: BTreeMap<String, String>,
    /// What the program is run on.
    pub input: ProgramInput,
    /// Files that passes read, such as profiles, by name.
    pub data_files: BTreeMap<String, Bytes>,
    /// Verify the IR after each top-level step, and stop at the first that breaks it.
    pub verify_each: bool,
    /// Allow only this many steps on a branch, for bisecting.
    pub step_limit: Option<u32>,
    /// Stop once the history holds this many changes.
    pub change_limit: Option<u32>,
    pub branches: Vec<Branch>,
    /// The branch being walked.
    pub current: usize,
}

impl Plan {
    /// A plan of one branch, which runs these passes.
    pub fn of_passes(passes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let actions = passes.into_iter().map(Action::pass).collect();
        Self {
            branches: vec![Branch {
                label: String::new(),
                actions,
            }],
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Branch {
    /// How the branch came about: "veto: promote %i". Empty for the first.
    pub label: String,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    Pass(PassRun),
    Edit(HandEdit),
}

impl Action {
    /// A plain run of one element of a pipeline, such as `mem2reg` or `default<O2>`.
    pub fn pass(name: impl Into<String>) -> Self {
        Self::Pass(PassRun {
            name: name.into(),
            ..PassRun::default()
        })
    }

    pub fn as_pass(&self) -> Option<&PassRun> {
        match self {
            Self::Pass(run) => Some(run),
            Self::Edit(_) => None,
        }
    }

    /// A few words for the history list.
    pub fn title(&self) -> String {
        match self {
            Self::Pass(run) => run.name.clone(),
            Self::Edit(_) => "by hand".to_owned(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PassRun {
    pub name: String,
    /// Steps that the pass is refused.
    pub vetoes: Vec<StepKey>,
    /// Steps that are kept whatever they cost.
    pub forces: Vec<StepKey>,
    /// The last step that the pass is allowed.
    pub stop_after: Option<StepKey>,
}

impl PassRun {
    pub(crate) fn choices(&self) -> impl Iterator<Item = (Choice, &StepKey)> {
        let vetoes = self.vetoes.iter().map(|key| (Choice::Veto, key));
        let forces = self.forces.iter().map(|key| (Choice::Force, key));
        let stop = self.stop_after.iter().map(|key| (Choice::StopAfter, key));
        vetoes.chain(forces).chain(stop)
    }

    pub(crate) fn retain_choices(&mut self, keep: impl Fn(Choice, &StepKey) -> bool) {
        self.vetoes.retain(|key| keep(Choice::Veto, key));
        self.forces.retain(|key| keep(Choice::Force, key));
        self.stop_after.take_if(|key| !keep(Choice::StopAfter, key));
    }
}
