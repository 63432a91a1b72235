//! Errors and warnings, as the terminal shows them.

use std::io::IsTerminal;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use passwalk_core::playground::{Diagnostic, PassReport, Place, Severity, SourceFile};

/// Why a command stopped.
pub struct Failure {
    pub status: u8,
    /// Ready to print.
    text: String,
}

impl Failure {
    /// Bad input, or a check that failed.
    pub fn input(message: impl AsRef<str>) -> Self {
        Self {
            status: 1,
            text: finish(Group::with_title(
                Level::ERROR.primary_title(message.as_ref()),
            )),
        }
    }

    /// The command line is wrong.
    pub fn usage(message: impl AsRef<str>) -> Self {
        Self {
            status: 2,
            ..Self::input(message)
        }
    }

    pub fn diagnostics(files: &[SourceFile], diagnostics: &[Diagnostic]) -> Self {
        Self {
            status: 1,
            text: render_all(files, diagnostics),
        }
    }

    pub fn report(self) -> ExitCode {
        eprint!("{}", self.text);
        ExitCode::from(self.status)
    }
}

/// What the passes have printed, those before one that failed too.
pub fn printed(passes: &[PassReport]) {
    for report in passes {
        eprint!("{}", report.output);
    }
}

pub fn render_all(files: &[SourceFile], diagnostics: &[Diagnostic]) -> String {
    const MOST_SHOWN: usize = 10;
    let mut text: String = diagnostics
        .iter()
        .take(MOST_SHOWN)
        .map(|diagnostic| render(files, diagnostic))
        .collect();
    if diagnostics.len() > MOST_SHOWN {
        text += &format!("... and {} more\n", diagnostics.len() - MOST_SHOWN);
    }
    text
}

fn render(files: &[SourceFile], diagnostic: &Diagnostic) -> String {
    const LONGEST_MESSAGE: usize = 800;
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let message = &diagnostic.message[..diagnostic.message.floor_char_boundary(LONGEST_MESSAGE)];
    let Some((place, file)) = diagnostic
        .place
        .and_then(|place| Some((place, files.get(place.file)?)))
    else {
        return finish(Group::with_title(level.primary_title(message)));
    };
    let (line, mark) = excerpt(&file.text, place);
    let snippet = Snippet::source(line)
        .line_start(place.line as usize)
        .annotation(AnnotationKind::Primary.span(mark));
    // The place comes first on the line, where editors look for it.
    let report = finish(level.primary_title(message).element(snippet));
    format!("{}:{}:{}: {report}", file.name, place.line, place.column)
}

/// The part of the place's line that is near it, and the place within that.
fn excerpt(text: &str, place: Place) -> (&str, std::ops::Range<usize>) {
    const REACH: usize = 100;
    let start = place.start as usize;
    let line_start = text[..start].rfind(['\r', '\n']).map_or(0, |end| end + 1);
    let line_end = text[start..]
        .find(['\r', '\n'])
        .map_or(text.len(), |length| start + length);
    let from = text.ceil_char_boundary(line_start.max(start.saturating_sub(REACH)));
    let to = text.floor_char_boundary(line_end.min(start + REACH));
    (
        &text[from..to],
        start - from..to.min(place.end as usize) - from,
    )
}

fn finish(group: Group<'_>) -> String {
    let is_coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let renderer = if is_coloured {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&[group]) + "\n"
}
