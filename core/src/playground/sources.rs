//! The input files, and places in them.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Diagnostic, Language, Place, Severity, SourceFile, own_passes, recordings};
use crate::c;
use crate::ir::{Complaint, Module, Span};
use crate::passes::Registry;
use crate::text::line_ends;

/// All files together. Spans are 32 bits wide, and the page has to hold several times this.
const LARGEST_INPUT: usize = 256 << 20;

pub struct Sources {
    files: Rc<[SourceFile]>,
    /// The span at which each file begins.
    bases: Vec<u32>,
    /// For each file, found when a line of it is first asked for.
    line_starts: Vec<OnceCell<Vec<u32>>>,
}

fn for_reading(file: &SourceFile, base: u32) -> c::File<'_> {
    c::File {
        name: &file.name,
        text: &file.text,
        language: file.read_as(),
        defines: &file.defines,
        no_strict_aliasing: file.no_strict_aliasing,
        included_by: &file.included_by,
        base,
    }
}

/// The headers that the C among `files` includes, to be added to the input. They are looked for
/// beside their includer, and then in `folders`. `read` gives the text at a path, if there is any.
pub fn included_files(
    files: &[SourceFile],
    folders: &[String],
    mut read: impl FnMut(&str) -> Option<String>,
) -> Vec<SourceFile> {
    let files: Vec<c::File> = files.iter().map(|file| for_reading(file, 0)).collect();
    let as_header = |found: c::FoundHeader| SourceFile {
        language: Some(Language::CHeader),
        included_by: found.included_by.into_inner(),
        ..SourceFile::new(found.path, found.text)
    };
    c::included_files(&files, folders, &mut read)
        .into_iter()
        .map(as_header)
        .collect()
}

impl Sources {
    pub fn new(files: Rc<[SourceFile]>) -> Result<Self, Diagnostic> {
        if files.iter().map(|file| file.text.len() + 1).sum::<usize>() > LARGEST_INPUT {
            return Err(Diagnostic::error(format!(
                "the input is larger than the limit of {} MB",
                LARGEST_INPUT >> 20
            )));
        }
        let mut next_base = 0;
        let lay_out = |file: &SourceFile| {
            let base = next_base;
            next_base += file.text.len() as u32 + 1;
            base
        };
        Ok(Self {
            bases: files.iter().map(lay_out).collect(),
            line_starts: vec![OnceCell::new(); files.len()],
            files,
        })
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> + Clone {
        self.files.iter()
    }

    fn line_starts(&self, file: usize) -> &[u32] {
        self.line_starts[file].get_or_init(|| {
            let ends = line_ends(&self.files[file].text);
            std::iter::once(0)
                .chain(ends.map(|end| end as u32 + 1))
                .collect()
        })
    }

    /// The module, with the reader's warnings.
    pub fn read(&self) -> Result<(Module, Vec<Complaint>), Vec<Complaint>> {
        let all = (self.files().zip(&self.bases)).map(|(file, &base)| for_reading(file, base));
        let program: Vec<c::File> = all.filter(|it| !it.language.is_pass()).collect();
        if program.is_empty() && !self.files.is_empty() {
            let message =
                "these files are passes, and there is no program for them: add a file of C or IR";
            return Err(vec![Complaint::without_place(message)]);
        }
        c::read_all(&program).map_err(|errors| {
            match self
                .files()
                .find_map(|it| Some((recordings::misplaced(it)?, it)))
            {
                Some((hint, file)) if file.has_recorded_passes() => [errors, vec![hint]].concat(),
                Some((cause, _)) => vec![cause],
                None => errors,
            }
        })
    }

    /// The built-in passes and those that the files define, with warnings about the latter.
    pub fn registry(&self) -> Result<(Registry, Vec<Complaint>), Vec<Complaint>> {
        let mut registry = Registry::default();
        let mut warnings =
            recordings::add_passes(&mut registry, self.files()).map_err(|it| vec![it])?;
        for (file, &base) in self.files().zip(&self.bases) {
            let Some(pass) = own_passes::read(file, base, &mut warnings)? else {
                continue;
            };
            let start = Span {
                start: base,
                end: base + 1,
            };
            own_passes::add(&mut registry, file, pass)
                .map_err(|cause| vec![Complaint::new(start, cause)])?;
        }
        Ok((registry, warnings))
    }

    /// The file and the line on which a span begins.
    pub fn line(&self, span: Span) -> Option<(usize, u32)> {
        let file = (self.bases.iter())
            .rposition(|&base| base <= span.start)
            .filter(|_| span.is_known())?;
        let start = span.start - self.bases[file];
        let line = self
            .line_starts(file)
            .partition_point(|&line_start| line_start <= start);
        Some((file, line as u32))
    }

    /// The text of a span, if that lies in a file of C.
    pub fn c_text(&self, span: Span) -> Option<&str> {
        let place = self.place(span)?;
        let file = &self.files[place.file];
        let text = &file.text[place.start as usize..place.end as usize];
        (file.read_as().is_like_c() && !text.is_empty()).then_some(text)
    }

    pub fn place(&self, span: Span) -> Option<Place> {
        let (file, line) = self.line(span)?;
        let (text, base) = (&self.files[file].text, self.bases[file]);
        let offset =
            |position: u32| text.floor_char_boundary(position.saturating_sub(base) as usize) as u32;
        let (start, end) = (offset(span.start), offset(span.end.max(span.start)));
        let column = text[self.line_starts(file)[line as usize - 1] as usize..start as usize]
            .chars()
            .count()
            + 1;
        Some(Place {
            file,
            line,
            column: column as u32,
            start,
            end,
        })
    }

    pub fn diagnostic(&self, severity: Severity, complaint: &Complaint) -> Diagnostic {
        Diagnostic {
            severity,
            message: complaint.message.clone(),
            place: self.place(complaint.span),
        }
    }

    pub fn diagnostics(&self, severity: Severity, complaints: &[Complaint]) -> Vec<Diagnostic> {
        complaints
            .iter()
            .map(|complaint| self.diagnostic(severity, complaint))
            .collect()
    }
}
