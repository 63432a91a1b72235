//! The input files, and places in them.

use std::cell::OnceCell;

use super::{Diagnostic, Place, Severity, SourceFile};
use crate::ir::{Complaint, Module, Span};
use crate::text;

/// All files together. Spans are 32 bits wide, and the page has to hold several times this.
const LARGEST_INPUT: usize = 256 << 20;

pub struct Sources {
    files: Vec<Source>,
}

struct Source {
    text: String,
    /// The span at which the file begins.
    base: u32,
    line_starts: OnceCell<Vec<u32>>,
}

impl Sources {
    pub fn new(files: &[SourceFile]) -> Result<Self, Diagnostic> {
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
            Source {
                text: file.text.clone(),
                base,
                line_starts: OnceCell::new(),
            }
        };
        Ok(Self {
            files: files.iter().map(lay_out).collect(),
        })
    }

    /// The module, with the reader's warnings.
    pub fn read(&self) -> Result<(Module, Vec<Complaint>), Vec<Complaint>> {
        let files: Vec<(&str, u32)> = self
            .files
            .iter()
            .map(|file| (file.text.as_str(), file.base))
            .collect();
        text::read_all(&files)
    }

    pub fn place(&self, span: Span) -> Option<Place> {
        let file = self
            .files
            .iter()
            .rposition(|file| file.base <= span.start)
            .filter(|_| span.is_known())?;
        let Source {
            text,
            base,
            line_starts,
        } = &self.files[file];
        let offset = |position: u32| {
            text.floor_char_boundary(position.saturating_sub(*base) as usize) as u32
        };
        let (start, end) = (offset(span.start), offset(span.end.max(span.start)));
        let line_starts = line_starts.get_or_init(|| {
            std::iter::once(0)
                .chain(text.match_indices('\n').map(|(end, _)| end as u32 + 1))
                .collect()
        });
        let line = line_starts.partition_point(|&line_start| line_start <= start);
        let column = text[line_starts[line - 1] as usize..start as usize]
            .chars()
            .count()
            + 1;
        Some(Place {
            file,
            line: line as u32,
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
