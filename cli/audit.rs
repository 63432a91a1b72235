//! `--audit`

use passwalk_core::playground::{Snapshot, rollback};

use crate::report::Failure;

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
    let mut message = format!("the rollback in \"{}\" was not exact", failed.step);
    for finding in &failed.findings {
        let function = finding.function.as_deref().unwrap_or("the module");
        message += &format!(
            "\n{}: in {function}, {}: expected {}, found {}",
            finding.facet, finding.what, finding.expected, finding.found
        );
    }
    Err(Failure::input(message))
}
