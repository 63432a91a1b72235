//! The docs stay true to the files that they quote and link to.

use std::path::{Path, PathBuf};

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

#[test]
fn the_worked_example_is_the_code_that_is_compiled() {
    let (doc, code) = (
        read("docs/writing-a-pass.md"),
        read("core/src/passes/utility/mergereturn.rs"),
    );
    let quoted: Vec<&str> = doc
        .split("```rust\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .collect();
    assert!(!quoted.is_empty());
    for piece in quoted {
        assert!(code.contains(piece), "{piece}");
    }
}

#[test]
fn links_lead_to_files_and_headings_that_exist() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let in_folder = |folder| {
        root.join(folder)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let pages: Vec<PathBuf> = in_folder("docs")
        .chain(in_folder("docs/passes"))
        .chain([root.join("README.md")])
        .collect();
    for page in pages
        .iter()
        .filter(|page| page.extension().is_some_and(|it| it == "md"))
    {
        let text = read(page);
        let targets = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, heading) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            assert!(file.exists(), "{page:?} links to {target}");
            let anchor = |line: &str| {
                let words = line
                    .trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-");
                words.replace(
                    |letter: char| !letter.is_alphanumeric() && letter != '-',
                    "",
                )
            };
            let has_heading = || {
                read(&file)
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(
                heading.is_empty() || has_heading(),
                "{page:?} links to {target}"
            );
        }
    }
}
