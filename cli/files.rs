//! Reading and writing files, where `-` or none means standard input or output.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use passwalk_core::playground::{self, SourceFile};

use crate::recordings;
use crate::report::Failure;

/// Past the core's own limit, so that an endless stream gets the core's message.
pub const MOST_BYTES_READ: u64 = 520 << 20;

pub fn open(path: &Path) -> Result<Box<dyn Read>, Failure> {
    Ok(match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(fs::File::open(path).map_err(|error| unreadable(path, error))?),
    })
}

pub fn unreadable(path: &Path, error: io::Error) -> Failure {
    Failure::input(format!("cannot read {}: {error}", path.display()))
}

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let result = open(path)?.take(MOST_BYTES_READ).read_to_end(&mut bytes);
    result.map_err(|error| unreadable(path, error))?;
    Ok(bytes)
}

pub fn name_of(path: &Path) -> String {
    match path.to_str() {
        Some("-") => "<stdin>".to_owned(),
        _ => path.display().to_string(),
    }
}

pub fn as_source(name: String, bytes: &[u8]) -> Result<SourceFile, Failure> {
    let text = playground::decode(bytes)
        .map_err(|error| Failure::input(format!("{name}: {}", error.message)))?;
    Ok(SourceFile::new(name, text))
}

pub fn read_source(path: &Path) -> Result<SourceFile, Failure> {
    as_source(name_of(path), &read(path)?)
}

/// The files, and after them the headers that the C among them includes.
pub fn read_input(
    paths: &[PathBuf],
    folders: &[String],
    defines: &[String],
) -> Result<Vec<SourceFile>, Failure> {
    let inputs = paths.iter().map(|path| recordings::read(path));
    let mut files = recordings::as_files(inputs.collect::<Result<_, _>>()?)?;
    for file in files.iter_mut().filter(|file| file.read_as().is_like_c()) {
        file.defines = defines.to_vec();
    }
    let mut unreadable = None;
    let read_header = |path: &str| {
        let path = Some(Path::new(path)).filter(|path| path.is_file())?;
        let header = read_source(path).map_err(|failure| _ = unreadable.get_or_insert(failure));
        Some(header.ok()?.text)
    };
    files.extend(playground::included_files(&files, folders, read_header));
    unreadable.map_or(Ok(files), Err)
}

/// Where the files lie on this machine is nobody else's business. So a name keeps only as many
/// folders as tell it from the others.
pub fn without_folders(mut files: Vec<SourceFile>) -> Vec<SourceFile> {
    let paths: Vec<String> = files.iter().map(|file| file.name.clone()).collect();
    let shorten = |path: &mut String| {
        let separators = path.rmatch_indices(std::path::is_separator);
        let mut endings = separators.map(|(separator, _)| &path[separator + 1..]);
        let is_telling = |ending: &&str| {
            let mut others = paths.iter().filter(|&other| other != path);
            !others.any(|other| Path::new(other).ends_with(ending))
        };
        if let Some(ending) = endings.find(is_telling) {
            *path = ending.to_owned();
        }
    };
    for file in &mut files {
        shorten(&mut file.name);
        for (includer, _) in &mut file.included_by {
            shorten(includer);
        }
    }
    files
}

pub fn write(path: Option<&Path>, content: &[u8]) -> Result<(), Failure> {
    match path.filter(|&path| path != Path::new("-")) {
        Some(path) => replace(path, content)
            .map_err(|error| Failure::input(format!("cannot write {}: {error}", path.display()))),
        None => match io::stdout()
            .write_all(content)
            .and_then(|()| io::stdout().flush())
        {
            // A reader such as `head` has simply seen enough.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::input(format!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        },
    }
}

/// An existing plain file is replaced only once its successor is whole.
fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let existing = fs::symlink_metadata(path)
        .ok()
        .filter(fs::Metadata::is_file);
    let folder = std::path::absolute(path)?
        .parent()
        .map(Path::to_owned)
        .unwrap_or_default();
    match existing
        .and_then(|existing| Some((existing, tempfile::NamedTempFile::new_in(folder).ok()?)))
    {
        None => fs::write(path, content),
        Some((existing, mut successor)) => {
            successor.write_all(content)?;
            successor
                .as_file()
                .set_permissions(existing.permissions())?;
            successor
                .persist(path)
                .map(drop)
                .map_err(|error| error.error)
        }
    }
}
