//! Inputs that carry their own test. Each `RUN:` comment of a file under `tests/scripts/TOPIC/` is
//! a line of bash that must succeed in an empty folder, with `%s` standing for the file.
//!
//! `SCRIPTS=pools cargo test --test scripts` keeps only the files whose path contains that.

pub mod support;

use std::path::{Path, PathBuf};

use support::tool;

fn scripts() -> Vec<PathBuf> {
    let filter = std::env::var("SCRIPTS").unwrap_or_default();
    let entries = |folder: PathBuf| {
        let entries = folder.read_dir().unwrap();
        entries.map(|entry| entry.unwrap().path())
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scripts");
    let mut paths: Vec<PathBuf> = entries(root).flat_map(entries).collect();
    paths.retain(|path| path.to_string_lossy().contains(&filter));
    paths.sort();
    assert!(!paths.is_empty(), "no script matches '{filter}'");
    paths
}

/// What went wrong with each of the file's lines that failed.
fn failures(path: &Path) -> Vec<String> {
    const PRELUDE: &str = r#"set -o pipefail; PATH=$1:$PATH; file=$2"#;
    let text = std::fs::read_to_string(path).unwrap();
    let lines: Vec<&str> = text
        .lines()
        .filter_map(|line| {
            line.strip_prefix("; RUN: ")
                .or(line.strip_prefix("// RUN: "))
        })
        .collect();
    assert!(!lines.is_empty(), "{} has no RUN line", path.display());
    let commands = Path::new(env!("CARGO_BIN_EXE_passwalk")).parent().unwrap();
    let failure = |line: &str| {
        let folder = tempfile::tempdir().unwrap();
        let script = format!("{PRELUDE}\n{}", line.replace("%s", r#""$file""#));
        let outcome = tool("bash")
            .args(["-c", &script, "script"])
            .args([commands, path])
            .in_folder(&folder)
            .run();
        let (name, stdout, stderr) = (path.display(), &outcome.stdout, &outcome.stderr);
        (!outcome.succeeded()).then(|| format!("{name}: {line}\n{stdout}{stderr}"))
    };
    lines.into_iter().filter_map(failure).collect()
}

#[test]
fn every_run_line_succeeds() {
    let failed: Vec<String> = scripts().iter().flat_map(|path| failures(path)).collect();
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}
