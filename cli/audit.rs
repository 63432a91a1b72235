//! `--audit` and `passwalk audit`

use std::path::PathBuf;
use std::process::ExitCode;

use passwalk_core::playground::rollback::{self, Finding};
use passwalk_core::playground::{Snapshot, file_audit};

use crate::files;
use crate::report::{self, Failure};

#[derive(clap::Args)]
pub struct Arguments {
    /// The IR at the save; `-` is standard input
    #[arg(value_name = "A")]
    saved: PathBuf,
    /// The IR after the revert
    #[arg(value_name = "B")]
    reverted: PathBuf,
}

pub fn run(snapshot: Snapshot) -> Result<(), Failure> {
    let audits = rollback::audit_all(snapshot);
    let Some(failed) = audits.iter().find(|audit| !audit.is_exact()) else {
        match audits.first() {
            None => eprintln!(
                "audit: nothing was rolled back; put the passes between checkpoint-save and checkpoint-rollback"
            ),
            Some(first) => {
                let facets: Vec<String> = first
                    .verdicts
                    .iter()
                    .map(|(facet, _)| facet.to_string())
                    .collect();
                let plural = if audits.len() == 1 { "" } else { "s" };
                eprintln!(
                    "audit: {} rollback{plural}, exact in {}",
                    audits.len(),
                    facets.join(", ")
                );
            }
        }
        return Ok(());
    };
    let findings: String = failed.findings.iter().map(describe).collect();
    Err(Failure::input(format!(
        "the rollback in \"{}\" was not exact\n{}",
        failed.step,
        findings.trim_end()
    )))
}

/// The report goes to standard output, and a difference fails the command, as with `diff`.
pub fn of_files(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let sources = [
        files::read_source(&arguments.saved)?,
        files::read_source(&arguments.reverted)?,
    ];
    let audit =
        file_audit::of(&sources).map_err(|errors| Failure::diagnostics(&sources, &errors))?;
    eprint!("{}", report::render_all(&sources, &audit.notes));
    let mut text: String = audit
        .findings
        .iter()
        .map(|it| describe(it) + "\n")
        .collect();
    for &(facet, count) in &audit.verdicts {
        let listed = audit.findings.iter().filter(|it| it.facet == facet).count();
        let verdict = match count as usize {
            0 => "the same".to_owned(),
            1 => "1 difference".to_owned(),
            all if all == listed => format!("{all} differences"),
            all => format!("{all} differences, of which {listed} are listed"),
        };
        text += &format!("{:20} {verdict}\n", facet.to_string());
    }
    files::write(None, text.as_bytes())?;
    match audit.is_exact() {
        true => Ok(ExitCode::SUCCESS),
        false => Err(Failure::input("the rollback was not exact")),
    }
}

fn describe(finding: &Finding) -> String {
    let Finding {
        facet,
        what,
        expected,
        found,
        ..
    } = finding;
    let function = finding.function.as_deref().unwrap_or("the module");
    format!("{facet}: in {function}, {what}\n  at the save: {expected}\n  now:         {found}\n")
}
