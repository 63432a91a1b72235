//! A script's text: the places of its lines, and its failures in terms of those.

use std::ops::Range;

use passwalk_python_interface::{Failure, Frame};

use super::api;
use crate::ir::{Complaint, Span};
use crate::text::{ABOUT_BAD_BYTES, BAD_BYTES, line_ends};

pub struct ScriptText {
    pub file: String,
    pub source: String,
    /// The span at which the text begins.
    base: u32,
    /// Each without the space around it.
    lines: Vec<Range<usize>>,
}

impl ScriptText {
    pub fn new(file: &str, source: &str, base: u32) -> Self {
        let mut next = 0;
        let trimmed = |end: usize| {
            let start = std::mem::replace(&mut next, end + 1);
            let line = source[start..end].trim_end();
            start + line.len() - line.trim_start().len()..start + line.len()
        };
        Self {
            file: file.to_owned(),
            // Python ends a line at a CR that stands alone, but its tracebacks do not count those.
            source: Vec::from_iter(source.split("\r\n").map(|it| it.replace('\r', "\n")))
                .join("\r\n"),
            base,
            lines: line_ends(source)
                .chain([source.len()])
                .map(trimmed)
                .collect(),
        }
    }

    /// Lines count from 1.
    fn range_of(&self, line: u32) -> Option<Range<usize>> {
        self.lines.get((line as usize).checked_sub(1)?).cloned()
    }

    pub fn span_of(&self, line: u32) -> Span {
        (self.range_of(line).map(|range| self.span(range))).unwrap_or_default()
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span {
            start: self.base + range.start as u32,
            end: self.base + range.end.max(range.start + 1) as u32,
        }
    }

    /// Bytes that could not be decoded are harmless only in comments.
    pub fn require_decoded(&self) -> Result<(), Complaint> {
        let bad_bytes = self.lines.iter().find_map(|line| {
            let code = self.source[line.clone()].split('#').next()?;
            Some(line.start + code.find(BAD_BYTES)?)
        });
        bad_bytes.map_or(Ok(()), |start| {
            let span = self.span(start..start + BAD_BYTES.len_utf8());
            Err(Complaint::new(span, ABOUT_BAD_BYTES))
        })
    }

    /// The exception, at the innermost of the script's lines.
    pub fn complaint(&self, failure: &Failure) -> Complaint {
        let span = failure.frames.last().map(|frame| match frame.bytes {
            Some((start, end)) => self.span(start as usize..end as usize),
            None => self.span_of(frame.line),
        });
        Complaint::new(span.unwrap_or(self.span_of(1)), summary(failure))
    }

    /// As Python prints it, with the place of each line.
    pub fn traceback(&self, failure: &Failure) -> Vec<(Span, String)> {
        const MOST_FRAMES: usize = 20;
        let mut lines = vec![(
            Span::default(),
            "Traceback (most recent call last):\n".to_owned(),
        )];
        let mut frames = failure.frames.clone();
        frames.dedup();
        frames.drain(..frames.len().saturating_sub(MOST_FRAMES));
        if let left_out @ 1.. = failure.frames.len() - frames.len() {
            let text = format!("  ({left_out} repeated or outer calls are left out)\n");
            lines.push((Span::default(), text));
        }
        for Frame { line, function, .. } in frames {
            let code = &self.source[self.range_of(line).unwrap_or_default()];
            let (file, function) = (&self.file, function.as_deref().unwrap_or("<module>"));
            let text = format!("  File \"{file}\", line {line}, in {function}\n    {code}\n");
            lines.push((self.span_of(line), text));
        }
        lines.push((Span::default(), summary(failure) + "\n"));
        lines
    }
}

pub fn summary(failure: &Failure) -> String {
    const LONGEST: usize = 600;
    let message = &failure.message[..failure.message.floor_char_boundary(LONGEST)];
    match with_hint(message).as_deref().unwrap_or(message) {
        "" => failure.kind.clone(),
        message => format!("{}: {message}", failure.kind),
    }
}

/// Python's own message for a misspelled member of one of our classes says less than ours.
fn with_hint(message: &str) -> Option<String> {
    let quoted = message.strip_prefix('\'')?.strip_suffix('\'')?;
    let (class, name) = quoted.split_once("' object has no attribute '")?;
    let is_ours = (api::entries().iter()).any(|it| it.owner.as_deref() == Some(class));
    is_ours.then(|| api::no_such_attribute(class, name))
}
