//! What passes there are, and how a pipeline names them.

use super::{Action, Diagnostic, PassInfo, Plan};
use crate::passes::{self, Invocation};

/// Every pass and named pipeline.
pub fn passes() -> Vec<PassInfo> {
    let info = |(family, pass): (&str, &passes::Pass)| PassInfo {
        name: pass.name.to_owned(),
        family: family.to_owned(),
        summary: pass.summary.to_owned(),
        options: pass
            .options
            .iter()
            .map(|option| option.name.to_owned())
            .collect(),
    };
    passes::all().map(info).collect()
}

/// The passes of a pipeline as `opt` takes it, each under its own name and without wrappers.
pub fn parse_pipeline(text: &str) -> Result<Vec<String>, Diagnostic> {
    passes::parse(text)
        .map(|passes| names(&passes))
        .map_err(Diagnostic::error)
}

/// The pipeline on the `RUN:` line of an LLVM test.
pub fn suggested_pipeline(source: &str) -> Option<Vec<String>> {
    passes::from_run_line(source).map(|passes| names(&passes))
}

fn names(passes: &[Invocation]) -> Vec<String> {
    passes.iter().map(Invocation::text).collect()
}

impl Plan {
    /// The names of the files that the plan's passes look for in `data_files`.
    pub fn files_read(&self) -> Vec<String> {
        let runs = self
            .branches
            .iter()
            .flat_map(|branch| &branch.actions)
            .filter_map(Action::as_pass);
        let passes = runs
            .filter_map(|run| Invocation::parse(&run.name).ok())
            .flat_map(Invocation::expand);
        let options = passes
            .flat_map(|invocation| invocation.pass.options)
            .filter(|option| option.is_input_file);
        options
            .map(|option| {
                self.options
                    .get(option.name)
                    .map_or(option.default, String::as_str)
                    .to_owned()
            })
            .collect()
    }
}
