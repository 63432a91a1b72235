//! The docs stay true to the files that they quote and link to, and to the command.

pub mod support;

use std::path::{Path, PathBuf};

use support::tool;

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// The text inside each fence of one language.
fn fenced<'a>(doc: &'a str, language: &str) -> Vec<&'a str> {
    let parts = doc.split("```");
    let blocks: Vec<&str> = parts
        .filter_map(|part| part.strip_prefix(language)?.strip_prefix('\n'))
        .collect();
    assert!(!blocks.is_empty(), "no block of {language}");
    blocks
}

#[test]
fn the_worked_example_is_the_code_that_is_compiled() {
    let (doc, code) = (
        read("docs/writing-a-pass.md"),
        read("core/src/passes/utility/mergereturn.rs"),
    );
    for piece in fenced(&doc, "rust") {
        assert!(code.contains(piece), "{piece}");
    }
}

#[test]
fn the_tutorials_commands_print_what_it_shows() {
    let (doc, folder) = (read("docs/tutorial.md"), tempfile::tempdir().unwrap());
    for name in ["sum.c", "wrong_phi.c"] {
        let text = read(format!("static/examples/{name}"));
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    assert!(read("static/examples/sum.c").contains(fenced(&doc, "c")[0]));

    let commands = Path::new(env!("CARGO_BIN_EXE_passwalk")).parent().unwrap();
    for block in fenced(&doc, "console") {
        let (line, shown) = block.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        let script = format!("PATH=$1:$PATH; exec 2>&1; {line}");
        let bash = tool("bash").args(["-c", &script, "tutorial"]).arg(commands);
        let printed = bash.in_folder(&folder).run().stdout;
        let mut rest = printed.as_str();
        for piece in shown.split("...\n") {
            let Some((_, after)) = rest.split_once(piece) else {
                panic!("`{line}` should print\n{piece}but printed\n{printed}");
            };
            rest = after;
        }
    }
}

#[test]
fn the_reading_order_names_files_that_exist() {
    let doc = read("docs/architecture.md");
    let (_, section) = doc.split_once("## Reading the code").unwrap();
    let words = section.split("\n## ").next().unwrap().split('`');
    let files: Vec<&str> = words.filter(|word| word.ends_with(".rs")).collect();
    assert!(!files.is_empty());
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("core/src");
    for file in files {
        assert!(sources.join(file).exists(), "{file}");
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
        .chain(["README.md", "CHANGELOG.md"].map(|name| root.join(name)))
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
