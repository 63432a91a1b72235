//! The core's modules form layers, and each uses only those below it.

use std::path::{Path, PathBuf};

/// Lowest first.
const LAYERS: &[&str] = &[
    "journal",
    "ir",
    "rare",
    "text",
    "c",
    "analysis",
    "target",
    "exec",
    "prove",
    "machine",
    "trace",
    "transform",
    "passes",
    "history",
    "graph",
    "playground",
];

fn source_files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|entry| source_files(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The top-level modules that the code names after `crate::`, in braces too.
fn modules_used(code: &str) -> Vec<&str> {
    let first_word = |path: &'_ str| {
        path.trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .unwrap_or_default()
            .len()
    };
    let paths = code
        .split("crate::")
        .skip(1)
        .flat_map(|path| match path.strip_prefix('{') {
            Some(list) => list
                .split(';')
                .next()
                .unwrap_or_default()
                .split(',')
                .collect(),
            None => vec![path],
        });
    paths
        .map(|path| &path.trim_start()[..first_word(path)])
        .collect()
}

#[test]
fn no_module_uses_one_above_it() {
    assert_eq!(
        modules_used("use crate::ir::Op; use crate::{exec, text::view};"),
        ["ir", "exec", "text"]
    );
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut breaches = Vec::new();
    for file in source_files(&root)
        .into_iter()
        .filter(|file| !file.ends_with("lib.rs"))
    {
        let module = file
            .strip_prefix(&root)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_string_lossy()
            .replace(".rs", "");
        let level = LAYERS
            .iter()
            .position(|layer| *layer == module)
            .unwrap_or_else(|| panic!("{module} has no layer"));
        // Tests may use whatever helps them, such as the reader.
        let is_test = file.ends_with("tests.rs") || file.parent().unwrap().ends_with("tests");
        if is_test || file.extension() != Some("rs".as_ref()) {
            continue;
        }
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap_or_default();
        let above = modules_used(code)
            .into_iter()
            .filter(|used| LAYERS[level + 1..].contains(used));
        breaches.extend(above.map(|used| format!("{} uses {used}", file.display())));
    }
    assert_eq!(breaches, Vec::<String>::new());
}
