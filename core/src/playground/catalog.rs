//! What passes there are, and how a pipeline names them.

use serde::{Deserialize, Serialize};

use super::{Action, Diagnostic, PassInfo, Plan, Snapshot, SourceFile, own_passes, recordings};
use crate::history::Run;
use crate::passes::{About, Invocation, PassOption, Registry};

/// Every pass and named pipeline, with those that `files` define.
pub fn passes(files: &[SourceFile]) -> Vec<PassInfo> {
    let info = |family: &str, pass: About| PassInfo {
        name: pass.name.to_owned(),
        family: family.to_owned(),
        summary: pass.summary.to_owned(),
        level: pass.level,
        options: pass
            .options
            .iter()
            .map(|option| option.name.to_owned())
            .collect(),
    };
    own_passes::names_beside(files)
        .all()
        .filter(|&(family, _)| family != recordings::FAMILY_OF_MEMBERS)
        .map(|(family, pass)| info(family, pass.about()))
        .collect()
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pipeline {
    /// Each under its own name, and without wrappers.
    pub passes: Vec<String>,
    /// What it asks for that will have no effect, such as a parameter that only LLVM has.
    pub notes: Vec<String>,
}

/// Reads a pipeline as `opt` takes it. It may name the passes that `files` define.
pub fn parse_pipeline(text: &str, files: &[SourceFile]) -> Result<Pipeline, Diagnostic> {
    let parsed = own_passes::names_beside(files)
        .parse(text)
        .map_err(Diagnostic::error)?;
    Ok(Pipeline {
        passes: names(&parsed.passes),
        notes: parsed.notes,
    })
}

/// The pipeline on the `RUN:` line of an LLVM test.
pub fn suggested_pipeline(source: &str) -> Option<Vec<String>> {
    Registry::default()
        .on_run_line(source)
        .map(|passes| names(&passes))
}

fn names(passes: &[Invocation]) -> Vec<String> {
    passes.iter().map(Invocation::text).collect()
}

/// How far the current branch has got with some pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Standing {
    Absent,
    NotReached,
    Failed(String),
    Ran,
}

/// Whether an action runs this pass. Aliases and named pipelines are spelled out in a history.
pub(super) fn is_run_of(snapshot: Snapshot, action: &Action, pass: &str) -> bool {
    snapshot
        .history
        .invocation(action)
        .is_some_and(|it| it.pass.about().name == pass)
}

/// It counts however it is written: with parameters, by an alias, or in a named pipeline.
pub fn standing_of(snapshot: Snapshot, pass: &str) -> Standing {
    let is_meant = |action: &Action| is_run_of(snapshot, action, pass);
    match snapshot.history.runs().find(|run| is_meant(&run.action)) {
        Some(run) => {
            (run.failure.as_ref()).map_or(Standing::Ran, |it| Standing::Failed(it.message.clone()))
        }
        None if snapshot.history.actions().iter().any(is_meant) => Standing::NotReached,
        None => Standing::Absent,
    }
}

/// The pass's last run at or before the cursor, or else its first, with its place on the branch.
pub(super) fn nearest_run_of<'a>(snapshot: Snapshot<'a>, pass: &str) -> Option<(u32, &'a Run)> {
    let mut runs = (0..)
        .zip(snapshot.history.runs())
        .filter(|(_, run)| is_run_of(snapshot, &run.action, pass));
    let reached = runs
        .clone()
        .take_while(|&(place, _)| Some(place) <= snapshot.point.pass);
    reached.last().or_else(|| runs.next())
}

/// Whether each pass of some plan exists here, and takes the parameters that it is given.
pub fn check_passes(snapshot: Snapshot, plan: &Plan) -> Result<(), Diagnostic> {
    let actions = plan.branches.iter().flat_map(|branch| &branch.actions);
    let mut runs = actions.filter_map(Action::as_pass);
    let registry = snapshot.history.registry();
    runs.try_for_each(|run| registry.invocation(&run.name).map(drop))
        .map_err(Diagnostic::error)
}

impl Plan {
    /// The names of the files that the plan's passes look for in `data_files`.
    pub fn files_read(&self) -> Vec<String> {
        let value = |option: PassOption| {
            self.options
                .get(option.name)
                .map_or(option.default, String::as_str)
                .to_owned()
        };
        self.options_of_passes()
            .filter(|option| option.is_input_file)
            .map(value)
            .collect()
    }

    /// The names of the options that are set, although none of the plan's passes has them.
    pub fn unused_options(&self) -> Vec<String> {
        let is_unused =
            |name: &&String| self.options_of_passes().all(|option| option.name != *name);
        self.options.keys().filter(is_unused).cloned().collect()
    }

    fn options_of_passes(&self) -> impl Iterator<Item = PassOption> {
        // Only built-in passes have options.
        let registry = Registry::default();
        let options = |invocation: Invocation| invocation.pass.about().options.to_vec();
        Vec::from_iter(self.invocations(&registry).flat_map(options)).into_iter()
    }

    /// The passes of all branches, without those that the registry lacks.
    fn invocations(&self, registry: &Registry) -> impl Iterator<Item = Invocation> {
        let actions = self.branches.iter().flat_map(|branch| &branch.actions);
        let passes = actions.filter_map(|action| registry.expand(&action.as_pass()?.name).ok());
        passes.flatten()
    }
}

/// Whether any branch has a pass that runs [rare](crate::rare) code.
pub(super) fn has_rare_pass(plan: &Plan, registry: &Registry) -> bool {
    plan.invocations(registry).any(|it| it.is_rare())
}
