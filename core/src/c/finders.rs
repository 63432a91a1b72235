//! Which file an `#include` means, if it is not built in.
//!
//! The core does no I/O. So the command first preprocesses with [`OnDisk`], which adds each header
//! to the input and notes who asked for it. Compiling then looks only [`Among`] the input.

use std::cell::RefCell;
use std::fmt;

use elsa::FrozenVec;

use super::diagnostics::Diagnostics;
use super::preprocess::preprocess;
use super::token::Texts;
use super::{File, Language};

/// What an `#include` asks for.
pub struct Request<'a> {
    pub name: String,
    pub search: Search,
    /// The name of the file in which it stands.
    pub includer: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Search {
    /// `"name"`: first beside the includer.
    Quoted,
    /// `<name>`: first in the folders.
    Angled,
    /// `#include_next`: in the folders after the includer's own.
    Next,
}

/// Links store this spelling.
impl fmt::Display for Request<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.search {
            Search::Quoted => write!(out, "\"{}\"", self.name),
            Search::Angled => write!(out, "<{}>", self.name),
            Search::Next => write!(out, "next <{}>", self.name),
        }
    }
}

impl Request<'_> {
    fn path_beside_includer(&self) -> String {
        match self.name.starts_with('/') {
            true => tidy_path(&self.name),
            false => tidy_path(&format!("{}{}", folder_of(self.includer), self.name)),
        }
    }
}

pub trait Finder<'a> {
    fn find(&mut self, request: &Request) -> Option<File<'a>>;

    /// A file that will do if there is no other, and no built-in header either.
    fn find_loosely(&mut self, _request: &Request) -> Option<File<'a>> {
        None
    }
}

/// Finds headers among the input files.
pub struct Among<'a>(pub &'a [File<'a>]);

impl<'a> Among<'a> {
    /// The file beside the includer, or else in any folder, or else with the same last name.
    fn best_named(
        &self,
        request: &Request,
        admits: impl Fn(&File, Fit) -> bool,
    ) -> Option<File<'a>> {
        let (beside, name) = (request.path_beside_includer(), tidy_path(&request.name));
        let ending = format!("/{}", name.trim_start_matches("../"));
        let fit = |file: &File| match tidy_path(file.name) {
            _ if file.language == Language::Ir => None,
            _ if request.search == Search::Next && file.name == request.includer => None,
            path if path == beside => Some(Fit::Beside),
            path if path == name || path.ends_with(&ending) => Some(Fit::InFolder),
            path if without_folder(&path) == without_folder(&name) => Some(Fit::LastName),
            _ => None,
        };
        let fitting = self.0.iter().filter_map(|file| Some((file, fit(file)?)));
        let admitted = fitting.filter(|&(file, fit)| admits(file, fit));
        admitted.min_by_key(|&(_, fit)| fit).map(|(&file, _)| file)
    }
}

/// How well a file's name suits a request. The best is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Beside,
    InFolder,
    LastName,
}

impl<'a> Finder<'a> for Among<'a> {
    /// A header from disk answers what it answered there. Any other file goes by its name.
    fn find(&mut self, request: &Request) -> Option<File<'a>> {
        let asked = (request.includer.to_owned(), request.to_string());
        let noted = self.0.iter().find(|file| file.included_by.contains(&asked));
        noted.copied().or_else(|| {
            self.best_named(request, |file, fit| {
                file.included_by.is_empty() && fit != Fit::LastName
            })
        })
    }

    /// Files that are dropped on the page have lost their folders, and a header from a link may
    /// have got a new includer.
    fn find_loosely(&mut self, request: &Request) -> Option<File<'a>> {
        self.best_named(request, |_, _| true)
    }
}

pub struct FoundHeader {
    pub path: String,
    pub text: String,
    pub included_by: RefCell<Vec<(String, String)>>,
}

/// Each file that `files` include. `read` gives the text at a path.
pub fn included_files(
    files: &[File],
    folders: &[String],
    read: &mut dyn FnMut(&str) -> Option<String>,
) -> Vec<FoundHeader> {
    let found = FrozenVec::new();
    for &file in files.iter().filter(|file| file.language == Language::C) {
        let mut disk = OnDisk {
            folders,
            read,
            found: &found,
        };
        let (texts, mut ignored) = (Texts::default(), Diagnostics::default());
        preprocess(file, &mut disk, &texts, &mut ignored);
    }
    found.into_vec().into_iter().map(|file| *file).collect()
}

/// Finds headers as a compiler does.
struct OnDisk<'a, 'r> {
    folders: &'a [String],
    read: &'r mut dyn FnMut(&str) -> Option<String>,
    found: &'a FrozenVec<Box<FoundHeader>>,
}

impl<'a> OnDisk<'a, '_> {
    fn paths_to_try(&self, request: &Request) -> Vec<String> {
        let in_folder = |folder| tidy_path(&format!("{folder}/{}", request.name));
        let mut paths: Vec<String> = self.folders.iter().map(in_folder).collect();
        match request.search {
            Search::Quoted => paths.insert(0, request.path_beside_includer()),
            Search::Angled => paths.push(request.path_beside_includer()),
            Search::Next => {
                let own = paths.iter().position(|path| path == request.includer);
                paths.drain(..own.map_or(0, |own| own + 1));
            }
        }
        paths
    }

    fn header_at(&mut self, path: String) -> Option<&'a FoundHeader> {
        let known = self.found.iter().find(|header| header.path == path);
        known.or_else(|| {
            Some(self.found.push_get(Box::new(FoundHeader {
                text: (self.read)(&path)?,
                path,
                included_by: RefCell::default(),
            })))
        })
    }
}

impl<'a> Finder<'a> for OnDisk<'a, '_> {
    fn find(&mut self, request: &Request) -> Option<File<'a>> {
        let mut paths = self.paths_to_try(request).into_iter();
        let header = paths.find_map(|path| self.header_at(path))?;
        let asked = (request.includer.to_owned(), request.to_string());
        let mut included_by = header.included_by.borrow_mut();
        if !included_by.contains(&asked) {
            included_by.push(asked);
        }
        Some(File {
            name: &header.path,
            text: &header.text,
            language: Language::CHeader,
            defines: &[],
            no_strict_aliasing: false,
            included_by: &[],
            base: 0,
        })
    }
}

/// The start of a path, up to and with its last slash.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]
}

pub fn without_folder(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// The same path, without the steps that go nowhere: `a/./b/../c` is `a/c`.
fn tidy_path(path: &str) -> String {
    let mut steps: Vec<&str> = Vec::new();
    for step in path.split(['/', '\\']) {
        match (step, steps.last()) {
            (".", _) | ("", Some(_)) => {}
            ("..", Some(&last)) if last != ".." && !last.is_empty() => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
