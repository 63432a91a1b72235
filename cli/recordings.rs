//! Input that is LLVM's dump, or two files as before and after.

use std::io::Read;
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use passwalk_core::playground::recordings::{self, DumpReader};
use passwalk_core::playground::{self, Diagnostic, SourceFile};

use crate::files;
use crate::report::Failure;

/// How much is read at a time.
const PIECE: u64 = 1 << 20;

/// A dump that is smaller than this needs no progress bar.
const LARGE: u64 = 32 << 20;

pub enum Input {
    Source(SourceFile),
    /// With its name. It may still get remarks.
    Dump(String, Box<DumpReader>),
}

/// A dump may be far larger than any other input, so it is never held whole.
pub fn read(path: &Path) -> Result<Input, Failure> {
    let (name, mut stream) = (files::name_of(path), files::open(path)?);
    let mut append = |piece: &mut Vec<u8>, most| {
        let read = stream.by_ref().take(most).read_to_end(piece);
        read.map_err(|error| files::unreadable(path, error))
    };
    let (mut piece, length) = (Vec::new(), path.metadata().map_or(0, |it| it.len()));
    append(&mut piece, PIECE)?;
    if !playground::decode(&piece).is_ok_and(|text| recordings::is_dump(&text)) {
        piece.reserve_exact(length.min(files::MOST_BYTES_READ).saturating_sub(PIECE) as usize);
        append(&mut piece, files::MOST_BYTES_READ)?;
        return files::as_source(name, &piece).map(Input::Source);
    }
    let bar = match length > LARGE {
        true => ProgressBar::new(length),
        false => ProgressBar::hidden(),
    };
    let style = ProgressStyle::with_template("{bar:30} reading the dump");
    bar.set_style(style.expect("the template is well formed"));
    let mut reader = DumpReader::default();
    while !piece.is_empty() {
        reader.feed(&piece).map_err(about(&name))?;
        bar.inc(piece.len() as u64);
        piece.clear();
        append(&mut piece, PIECE)?;
    }
    bar.finish_and_clear();
    Ok(Input::Dump(name, Box::new(reader)))
}

fn about(name: &str) -> impl Fn(Diagnostic) -> Failure {
    move |error| Failure::input(format!("{name}: {}", error.message))
}

/// The files, in which a dump has taken in the remarks.
pub fn as_files(inputs: Vec<Input>) -> Result<Vec<SourceFile>, Failure> {
    let (mut files, mut dumps) = (Vec::new(), Vec::new());
    for input in inputs {
        match input {
            Input::Source(file) => files.push(file),
            Input::Dump(name, reader) => dumps.push((name, reader)),
        }
    }
    for (name, mut reader) in dumps {
        for remarks in files.extract_if(.., |it| recordings::are_remarks(&it.name, &it.text)) {
            (reader.add_remarks(&remarks.text)).map_err(about(&remarks.name))?;
        }
        files.insert(0, reader.finish(&name).map_err(about(&name))?);
    }
    Ok(files)
}

/// Puts one file with a recorded pass in the place of the two programs.
pub fn as_before_and_after(files: &mut Vec<SourceFile>) -> Result<(), Failure> {
    let programs = Vec::from_iter(files.extract_if(.., |file| file.pass_name().is_none()));
    let two: [SourceFile; 2] = (programs.try_into())
        .map_err(|_| Failure::usage("--before-after takes two files of IR"))?;
    let file = recordings::before_and_after(&two);
    files.insert(
        0,
        file.map_err(|errors| Failure::diagnostics(&two, &errors))?,
    );
    Ok(())
}
