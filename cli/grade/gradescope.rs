//! The zip that Gradescope builds an autograder from.

use std::io::Write;
use std::path::Path;

use rawzip::ZipArchiveWriter;

use super::child::Limits;
use crate::files;
use crate::report::Failure;

/// Gradescope unpacks the zip into /autograder/source, and runs this once. If the command cannot run
/// on its image, the teacher hears of that now.
const SETUP: &str = r#"#!/bin/sh
set -e
cd "${AUTOGRADER:-/autograder}/source"
chmod +x passwalk
./passwalk grade assignment.md
"#;

/// And this for each submission.
const RUN: &str = r#"#!/bin/sh
set -e
cd "${AUTOGRADER:-/autograder}"
exec source/passwalk grade source/assignment.md submission --results results/results.json"#;

/// `command` is the build to put in, if not this one.
pub fn zip(assignment: &str, command: Option<&Path>, limits: Limits) -> Result<Vec<u8>, Failure> {
    let own = std::env::current_exe().ok();
    let own = own.filter(|_| cfg!(all(target_os = "linux", target_arch = "x86_64")));
    let command = command.or(own.as_deref()).ok_or_else(|| {
        Failure::usage("Gradescope runs x86-64 Linux; give a build for that with --zip-command")
    })?;
    let run = format!("{RUN} {}\n", limits.as_arguments().join(" "));
    let entries = [
        ("setup.sh", 0o755, SETUP.as_bytes()),
        ("run_autograder", 0o755, run.as_bytes()),
        ("assignment.md", 0o644, assignment.as_bytes()),
        ("passwalk", 0o755, &files::read(command)?),
    ];
    pack(&entries).map_err(|error| Failure::input(format!("cannot make the zip: {error}")))
}

fn pack(entries: &[(&str, u32, &[u8])]) -> Result<Vec<u8>, rawzip::Error> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for &(name, mode, content) in entries {
        let (mut entry, config) = archive.new_file(name).unix_permissions(mode).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content)?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()
}
