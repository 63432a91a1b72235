//! The C front end: C11, with the GNU extensions that benchmarks use, for x86-64 Linux.
//!
//! ```text
//! text --lexer--> tokens --preprocess--> tokens --parse--> typed tree --lower--> module
//! ```
//!
//! Each file becomes a module of its own, and [`text::read_and_link`] joins them.

mod attributes;
mod constant;
mod diagnostics;
mod finders;
mod headers;
mod language;
mod lexer;
mod literals;
mod lower;
mod parse;
mod preprocess;
mod token;
mod tree;
mod types;

use std::borrow::Cow;

use self::diagnostics::Diagnostics;
use self::finders::{Among, folder_of};
pub use self::finders::{FoundHeader, included_files};
pub use self::language::Language;
pub(crate) use self::language::extension;
use self::preprocess::preprocess;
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
    pub no_strict_aliasing: bool,
    /// For a header from disk, each includer's name with its request.
    pub included_by: &'a [(String, String)],
    /// The span at which it begins.
    pub base: u32,
}

/// Makes one module of files in any language.
pub fn read_all(files: &[File]) -> Reading {
    read_and_link(files).map_err(|errors| {
        let cause = files.iter().find_map(about_zero_byte);
        cause.map_or(errors, |cause| vec![cause])
    })
}

/// A zero byte in a file that cannot be read is nearly always UTF-16 with no byte order mark, and
/// the errors that it causes do not say so.
fn about_zero_byte(file: &File) -> Option<Complaint> {
    let start = file.base + file.text.find('\0')? as u32;
    let end = start + 1;
    let message = "this is a zero byte, which plain text does not have: save the file as UTF-8";
    Some(Complaint::new(Span { start, end }, message))
}

fn read_and_link(files: &[File]) -> Reading {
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
    let (module, more_warnings) = text::read_and_link(modules, &ir)?;
    Ok((module, [warnings, more_warnings].concat()))
}

fn compile(
    file: File,
    files: &[File],
    is_one_of_several: bool,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let texts = Texts::default();
    let preprocessed = preprocess(file, &mut Among(files), &texts, diagnostics);
    let mut unit = parse::parse(preprocessed, &texts, diagnostics);
    unit.no_strict_aliasing |= file.no_strict_aliasing;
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
