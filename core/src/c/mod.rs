//! The C front end: C11, with the GNU extensions that benchmarks use, for x86-64 Linux.
//!
//! ```text
//! text --lexer--> tokens --preprocess--> tokens --parse--> typed tree --lower--> module
//! ```
//!
//! Each file becomes a module of its own, and [`link`] joins them.

mod constant;
mod diagnostics;
mod headers;
mod language;
mod lexer;
mod link;
mod literals;
mod lower;
mod parse;
mod preprocess;
mod token;
mod tree;
mod types;

use std::borrow::Cow;

use elsa::FrozenVec;

use self::diagnostics::Diagnostics;
pub use self::language::Language;
use self::preprocess::{Among, Finder, folder_of, preprocess, tidy_path};
use self::token::Texts;
use crate::ir::{Complaint, Module, Span};
use crate::text::{self, Reading};

const ABOUT_CPP: &str = "this is C++, which Passwalk does not compile. Make IR of it with `clang++ -O0 -S -emit-llvm -o program.ll`, and bring that";

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub language: Language,
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: &'a [String],
    /// The span at which it begins.
    pub base: u32,
}

/// Makes one module of files in any language.
pub fn read_all(files: &[File]) -> Reading {
    let of = |language| files.iter().filter(move |file| file.language == language);
    if let Some(file) = of(Language::Cpp).next() {
        return Err(vec![about_cpp(file)]);
    }
    let ir: Vec<_> = of(Language::Ir)
        .map(|file| (file.text, file.base))
        .collect();
    let mut compiled: Vec<&File> = of(Language::C).collect();
    if compiled.is_empty() && ir.is_empty() {
        // A header that comes alone is meant to be compiled.
        compiled.extend(files.first());
    }
    if compiled.is_empty() {
        return text::read_all(&ir);
    }
    let is_one_of_several = compiled.len() + ir.len() > 1;
    let (mut modules, mut errors, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for file in compiled {
        let mut diagnostics = Diagnostics::default();
        modules.extend(compile(*file, files, is_one_of_several, &mut diagnostics));
        if !diagnostics.errors.is_empty() && language::looks_like_cpp(file.text) {
            return Err(vec![about_cpp(file)]);
        }
        errors.append(&mut diagnostics.errors);
        warnings.append(&mut diagnostics.warnings);
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    if !is_one_of_several && let Some(only) = modules.pop() {
        return Ok((only, warnings));
    }
    let end = files
        .last()
        .map_or(0, |last| last.base + last.text.len() as u32 + 1);
    let (module, more_warnings) = link::link(&modules, &ir, end)?;
    Ok((module, [warnings, more_warnings].concat()))
}

fn compile(
    file: File,
    files: &[File],
    is_one_of_several: bool,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let texts = Texts::default();
    let tokens = preprocess(file, &mut Among(files), &texts, diagnostics);
    let unit = parse::parse(tokens, &texts, diagnostics);
    let name = &file.name[folder_of(file.name).len()..];
    diagnostics
        .errors
        .is_empty()
        .then(|| lower::lower(&unit, name, is_one_of_several, diagnostics))
}

fn about_cpp(file: &File) -> Complaint {
    let first_line = file.text.lines().next().unwrap_or_default();
    Complaint::new(
        Span {
            start: file.base,
            end: file.base + first_line.len().max(1) as u32,
        },
        ABOUT_CPP,
    )
}

fn unfenced(text: &str) -> Cow<'_, str> {
    // A comment in C may well quote Markdown, or rule a line with tildes.
    let first = text.trim_start_matches('\u{feff}').trim_start();
    match first.starts_with("```") || text.trim_end().ends_with("```") {
        true => text::fenced_code(text, |language| language == "c"),
        false => text.into(),
    }
}

/// The name and text of each file that `files` include. `read` gives the text at a path.
pub fn included_files(
    files: &[File],
    folders: &[String],
    read: &mut dyn FnMut(&str) -> Option<String>,
) -> Vec<(String, String)> {
    let found = FrozenVec::new();
    for &file in files.iter().filter(|file| file.language == Language::C) {
        let (texts, mut ignored) = (Texts::default(), Diagnostics::default());
        preprocess(
            file,
            &mut OnDisk {
                folders,
                read,
                found: &found,
            },
            &texts,
            &mut ignored,
        );
    }
    found.into_vec().into_iter().map(|file| *file).collect()
}

/// Finds headers as a compiler does: beside the includer, and then in each folder.
struct OnDisk<'a, 'r> {
    folders: &'a [String],
    read: &'r mut dyn FnMut(&str) -> Option<String>,
    found: &'a FrozenVec<Box<(String, String)>>,
}

impl<'a> Finder<'a> for OnDisk<'a, '_> {
    fn find(&mut self, name: &str, includer: &str) -> Option<File<'a>> {
        let beside = format!(
            "{}{name}",
            if name.starts_with('/') {
                ""
            } else {
                folder_of(includer)
            }
        );
        let in_folders = self.folders.iter().map(|folder| format!("{folder}/{name}"));
        let (name, text) = [beside].into_iter().chain(in_folders).find_map(|path| {
            let path = tidy_path(&path);
            let known = self.found.iter().find(|(known, _)| *known == path);
            known.or_else(|| {
                (self.read)(&path).map(|text| self.found.push_get(Box::new((path, text))))
            })
        })?;
        Some(File {
            name,
            text,
            language: Language::CHeader,
            defines: &[],
            base: 0,
        })
    }
}
