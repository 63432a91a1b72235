//! Collects errors and warnings, so that one run reports several.

use crate::ir::{Complaint, Span};

/// Past this many of a kind, more only bury the first.
const MOST_COMPLAINTS: usize = 20;

/// Says that an error has been reported, and that the construct cannot be finished.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Parsed<T> = Result<T, Reported>;

#[derive(Default)]
pub struct Diagnostics {
    pub errors: Vec<Complaint>,
    pub warnings: Vec<Complaint>,
    has_given_up: bool,
}

impl Diagnostics {
    /// A second error at one place is only an echo of the first.
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        if !self.has_given_up && self.errors.iter().all(|error| error.span != span) {
            self.errors.push(Complaint::new(span, message));
            self.has_given_up = self.errors.len() >= MOST_COMPLAINTS;
        }
        Reported
    }

    /// An error after which nothing more can be trusted.
    pub fn fatal(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.error(span, message);
        self.has_given_up = true;
        Reported
    }

    pub fn unsupported(&mut self, span: Span, what: &str) -> Reported {
        self.error(span, format!("{what} is not supported"))
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>) {
        let warning = Complaint::new(span, message);
        if self.has_room_for_warning() && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn has_room_for_warning(&self) -> bool {
        self.warnings.len() < MOST_COMPLAINTS
    }

    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }
}

/// A piece of the user's text in backquotes, cut to a length that a message can hold.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.floor_char_boundary(LONGEST) {
        end if end < text.len() => format!("`{}...`", &text[..end]),
        _ => format!("`{text}`"),
    }
}

/// The end of a message that suggests the candidate nearest to a misspelled name, if one is near.
pub fn suggestion<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    const LONGEST_COMPARED: usize = 64;
    let nearest = candidates
        .filter(|other| name.len() <= LONGEST_COMPARED && other.len().abs_diff(name.len()) <= 2)
        .map(|other| (strsim::osa_distance(name, other), other))
        .filter(|&(distance, _)| distance > 0 && distance <= name.len() / 3)
        .min();
    nearest.map_or(String::new(), |(_, other)| {
        format!("; did you mean `{other}`?")
    })
}
