//! Finds the hand-ins that the arguments stand for, and reads their files.

use std::path::{Path, PathBuf};

use passwalk_core::playground::grading::HandedFile;
use passwalk_core::playground::{Bytes, Link};
use walkdir::WalkDir;

use crate::report::Failure;

pub struct HandIn {
    pub name: String,
    /// Its file or its folder. Empty for a link.
    pub path: PathBuf,
    sources: Vec<Source>,
}

enum Source {
    Link(String),
    File(PathBuf),
}

/// In the order of the arguments, and within a folder by name.
pub fn find(arguments: &[PathBuf], assignment: &Path) -> Result<Vec<HandIn>, Failure> {
    let (mut hand_ins, assignment) = (Vec::new(), assignment.canonicalize().ok());
    for (path, number) in arguments.iter().zip(1..) {
        let text = path.to_string_lossy();
        if path.is_dir() {
            let entries = visible_entries(WalkDir::new(path).min_depth(1).max_depth(1));
            for entry in entries.filter(|it| it.path().canonicalize().ok() != assignment) {
                let files = visible_entries(WalkDir::new(entry.path()).follow_root_links(false));
                let files = files.filter(|it| it.file_type().is_file());
                hand_ins.push(HandIn {
                    name: entry.file_name().to_string_lossy().into_owned(),
                    path: entry.path().to_owned(),
                    sources: files.map(|it| Source::File(it.into_path())).collect(),
                });
            }
        } else if path.is_file() {
            let (name, sources) = (text.into_owned(), vec![Source::File(path.clone())]);
            let path = path.clone();
            hand_ins.push(HandIn {
                name,
                path,
                sources,
            });
        } else if text.contains("://") || Link::is_meant_by(&text) {
            let (name, sources) = (format!("link {number}"), vec![Source::Link(text.into())]);
            let path = PathBuf::new();
            hand_ins.push(HandIn {
                name,
                path,
                sources,
            });
        } else {
            return Err(Failure::input(format!("{text} is no file, folder or link")));
        }
    }
    Ok(hand_ins)
}

/// Symbolic links are not followed: one in a hand-in could lead to the solution, or to another's work.
fn visible_entries(walk: WalkDir) -> impl Iterator<Item = walkdir::DirEntry> {
    let is_visible =
        |entry: &walkdir::DirEntry| !HandedFile::is_litter(&entry.file_name().to_string_lossy());
    let entries = walk
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible);
    entries.filter_map(|entry| {
        entry
            .inspect_err(|error| eprintln!("warning: {error}"))
            .ok()
    })
}

impl HandIn {
    pub fn of_all(hand_ins: Vec<Self>) -> Self {
        Self {
            name: "submission".into(),
            path: hand_ins
                .first()
                .map(|it| it.path.clone())
                .unwrap_or_default(),
            sources: hand_ins.into_iter().flat_map(|it| it.sources).collect(),
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().filter_map(|source| match source {
            Source::File(path) => Some(path.as_path()),
            Source::Link(_) => None,
        })
    }

    /// The error says why it cannot be graded.
    pub fn read(&self) -> Result<Vec<HandedFile>, String> {
        let sizes = self
            .paths()
            .filter_map(|path| Some(path.metadata().ok()?.len()));
        HandedFile::check_size(sizes.fold(0, u64::saturating_add))?;
        let read = |source: &Source| {
            let (name, content) = match source {
                Source::Link(link) => ("the link".to_owned(), Ok(link.clone().into_bytes())),
                Source::File(path) => (path.to_string_lossy().into_owned(), std::fs::read(path)),
            };
            let content =
                Bytes(content.map_err(|error| format!("{name} cannot be read: {error}"))?);
            Ok(HandedFile { name, content })
        };
        self.sources.iter().map(read).collect()
    }
}
