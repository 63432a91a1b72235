//! The work of other programs: LLVM's dumps, two files as before and after, and external commands.
//!
//! A dump is first read into a small file that holds its differences. That file opens like any IR,
//! and brings the pipeline [`PIPELINE`] with it.

use super::{Diagnostic, Language, Playground, Severity, SourceFile, Sources};
use crate::ir::Complaint;
use crate::passes::Registry;
use crate::passes::recorded::{dump, external, replay};
use crate::{rare, text};

pub use crate::passes::recorded::dump::{are_remarks, is_dump};
pub use crate::passes::recorded::external::set_runner;
pub use crate::passes::recorded::replay::PIPELINE;

const FAMILY: &str = "Recorded";
/// Such a pass can stand only in its own place, so no menu lists it.
pub(super) const FAMILY_OF_MEMBERS: &str = "In the dump";

/// Reads a dump of any size, a piece at a time.
#[derive(Default)]
pub struct DumpReader(dump::DumpReader);

impl DumpReader {
    /// Takes the next bytes. They may end anywhere.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.0.feed(bytes).map_err(Diagnostic::error)
    }

    /// Takes a file of `-fsave-optimization-record` from the same run.
    pub fn add_remarks(&mut self, yaml: &str) -> Result<(), Diagnostic> {
        self.0.add_remarks(yaml).map_err(Diagnostic::error)
    }

    pub fn finish(self, name: &str) -> Result<SourceFile, Diagnostic> {
        stored(name, self.0.finish())
    }
}

fn stored(name: &str, text: Result<String, String>) -> Result<SourceFile, Diagnostic> {
    Ok(SourceFile {
        language: Some(Language::Ir),
        ..SourceFile::new(name, text.map_err(Diagnostic::error)?)
    })
}

/// A file that holds the first as its program, and a pass that turns that into the second.
/// The places of the errors are in `files`.
pub fn before_and_after(files: &[SourceFile; 2]) -> Result<SourceFile, Vec<Diagnostic>> {
    let print = |index: usize| {
        let sources = Sources::new(files[index..=index].into()).map_err(|error| vec![error])?;
        let (module, _) = sources.read().map_err(|complaints| {
            let mut errors = sources.diagnostics(Severity::Error, &complaints);
            for place in errors.iter_mut().filter_map(|error| error.place.as_mut()) {
                place.file = index;
            }
            errors
        })?;
        Ok::<_, Vec<Diagnostic>>(text::print(&module))
    };
    let text = dump::before_and_after(&print(0)?, &print(1)?);
    stored(&files[0].name, text).map_err(|error| vec![error])
}

impl SourceFile {
    /// The file of a pass whose command has not run yet. [`set_runner`] says how it is run.
    pub fn external(name: &str) -> Self {
        Self {
            language: Some(Language::External),
            ..Self::new(format!("{name}.external"), external::FIRST_LINE)
        }
    }

    /// Whether a [`DumpReader`] or [`before_and_after`] has made it.
    pub fn has_recorded_passes(&self) -> bool {
        dump::is_stored(&self.text) && self.read_as() == Language::Ir
    }
}

impl Playground {
    /// A copy of the input, with the results of its external passes.
    pub fn files(&self) -> Vec<SourceFile> {
        let mut files = Vec::from_iter(self.sources.files().cloned());
        self.store_external_results(&mut files);
        files
    }

    /// Puts what the external commands have printed so far into the files of their passes. A recipe
    /// with these files needs no command.
    pub fn store_external_results(&self, files: &mut [SourceFile]) {
        let registry = self.history.registry();
        for file in files {
            let pass = file.pass_name().and_then(|name| registry.find(name));
            if let Some(text) = pass.and_then(|pass| pass.text_of_file()) {
                file.text = text;
            }
        }
    }
}

/// Adds the passes that the files have recorded, and gives what the user should know of those.
pub(super) fn add_passes<'a>(
    registry: &mut Registry,
    files: impl Iterator<Item = &'a SourceFile> + Clone,
) -> Result<Vec<Complaint>, Complaint> {
    let Some(file) = files.clone().find(|file| file.has_recorded_passes()) else {
        return Ok(Vec::new());
    };
    rare::require()?;
    let refusal = |cause: String| Complaint::without_place(format!("{}: {cause}", file.name));
    if files.filter(|file| !file.read_as().is_pass()).count() > 1 {
        return Err(refusal("a dump cannot be linked with other files".into()));
    }
    let recorded = dump::File::read(&file.text).map_err(refusal)?;
    for pass in replay::passes(&recorded) {
        let family = pass.members().map_or(FAMILY_OF_MEMBERS, |_| FAMILY);
        registry.add(family, pass).map_err(refusal)?;
    }
    let notes = recorded.notes.into_iter();
    Ok(notes.map(Complaint::without_place).collect())
}

/// Why a file that is no C and no IR cannot be read, if it has to do with dumps.
pub(super) fn misplaced(file: &SourceFile) -> Option<Complaint> {
    let cause = if is_dump(&file.text) {
        "is a dump of LLVM's, which cannot be read among other text: open it as a file of its own"
    } else if are_remarks("", &file.text) {
        "holds LLVM's remarks: open it together with the dump of the same run"
    } else if file.has_recorded_passes() {
        "may lack something that its functions use. If so, dump again with -print-module-scope"
    } else {
        return None;
    };
    Some(Complaint::without_place(format!("{} {cause}", file.name)))
}
