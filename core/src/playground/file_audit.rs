//! The audit of two files: the IR at a save, and the IR after some other compiler has reverted to it.

use serde::{Deserialize, Serialize};

use super::rollback::{Facet, Finding, by_facet};
use super::sources::Sources;
use super::{Diagnostic, Severity, SourceFile};
use crate::history::audit::{Difference, files};

const MOST_OF_A_FACET: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileAudit {
    /// Each facet, with how many differences it has.
    pub verdicts: Vec<(Facet, u32)>,
    /// The first few differences of each facet.
    pub findings: Vec<Finding>,
    /// The reader's warnings, and what the files cannot show.
    pub notes: Vec<Diagnostic>,
}

impl FileAudit {
    pub fn is_exact(&self) -> bool {
        self.findings.is_empty()
    }
}

/// The files are not verified, since a bad rollback may well leave invalid IR.
pub fn of(files: &[SourceFile; 2]) -> Result<FileAudit, Vec<Diagnostic>> {
    let sources = Sources::new(files.clone().into()).map_err(|error| vec![error])?;
    let mut notes = Vec::new();
    let saved = read(&sources, &files[0], 0, &mut notes)?;
    let now = read(
        &sources,
        &files[1],
        files[0].text.len() as u32 + 1,
        &mut notes,
    )?;
    if !files.iter().any(|file| file.text.contains("uselistorder")) {
        let message = "neither file has a `uselistorder` line, so only the `preds` comments can show a use list that is out of order. LLVM writes those lines when it prints with `-preserve-ll-uselistorder`";
        notes.push(Diagnostic {
            severity: Severity::Note,
            ..Diagnostic::error(message)
        });
    }
    let differences = files::differences([&saved, &now]);
    let (verdicts, listed) = by_facet(&Facet::OF_FILES, &differences, MOST_OF_A_FACET);
    let finding = |difference: &Difference| Finding {
        facet: difference.facet,
        function: difference.global.map(|global| saved.module.spell(global)),
        what: difference.what.clone(),
        expected: difference.expected.clone(),
        found: difference.found.clone(),
        cause: None,
        other_causes: Vec::new(),
    };
    Ok(FileAudit {
        verdicts,
        findings: listed.into_iter().map(finding).collect(),
        notes,
    })
}

fn read<'a>(
    sources: &Sources,
    file: &'a SourceFile,
    base: u32,
    notes: &mut Vec<Diagnostic>,
) -> Result<files::File<'a>, Vec<Diagnostic>> {
    let refusal = |cause: &str| vec![Diagnostic::error(format!("{} {cause}", file.name))];
    if file.read_as() != super::Language::Ir {
        return Err(refusal(
            "is not one module of LLVM IR, which is what the audit compares",
        ));
    }
    let (read, warnings) = files::File::read(&file.text, base)
        .map_err(|errors| sources.diagnostics(Severity::Error, &errors))?;
    if read.module.globals().next().is_none() {
        return Err(refusal(
            "has no function and no global, so there is nothing to audit",
        ));
    }
    notes.extend(sources.diagnostics(Severity::Warning, &warnings));
    Ok(read)
}
