//! Reads what LLVM prints for `-print-changed`, `-print-after-all` and `-print-before-all`, a piece
//! at a time, and keeps only the first state and the differences.
//!
//! | File | Job |
//! | --- | --- |
//! | `heading` | The lines that begin with `*** IR` |
//! | `states` | Which state each dump shows, and whose work that is |
//! | `splice` | Puts the dump of a loop into its function |
//! | `remarks` | LLVM's own reasons, from `-fsave-optimization-record` |
//! | `file` | The format in which the result is stored |

mod file;
mod heading;
mod remarks;
mod splice;
mod states;

use std::borrow::Cow;

pub use file::{File, Record, is_stored};
pub use heading::is_dump;
pub use remarks::{Remark, are_remarks};

use self::heading::{Heading, Moment};
use self::states::States;
use super::scan::Parts;

/// How a whole module begins.
const MODULE: &str = "; ModuleID = ";

pub struct DumpReader {
    decoder: encoding_rs::Decoder,
    /// The beginning of a line whose end has not come yet.
    partial_line: String,
    /// The dump that is being read.
    section: Option<(Heading, String)>,
    /// Whether functions are printed without their module decides how all dumps are read. These
    /// came before any that tells.
    waiting: Vec<(Heading, String)>,
    states: Option<States>,
    remarks: Vec<Remark>,
    notes: Vec<String>,
}

impl Default for DumpReader {
    fn default() -> Self {
        Self {
            decoder: encoding_rs::UTF_8.new_decoder(),
            partial_line: String::new(),
            section: None,
            waiting: Vec::new(),
            states: None,
            remarks: Vec::new(),
            notes: Vec::new(),
        }
    }
}

/// The stored form of a history with one pass, from two modules as our printer writes them.
pub fn before_and_after(before: &str, after: &str) -> Result<String, String> {
    let mut states = States::new(false);
    states.take_module(&Parts::of(before), "before")?;
    states.take_module(&Parts::of(after), "after")?;
    states.finish(Vec::new(), Vec::new())
}

impl DumpReader {
    /// Takes the next bytes. They may end anywhere.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), String> {
        let mut text = std::mem::take(&mut self.partial_line);
        text.reserve(
            self.decoder
                .max_utf8_buffer_length(bytes.len())
                .unwrap_or(0),
        );
        let _ = self.decoder.decode_to_string(bytes, &mut text, false);
        let end = text.rfind('\n').map_or(0, |end| end + 1);
        self.partial_line = text[end..].to_owned();
        self.take_lines(&as_plain_text(&text[..end]))
    }

    pub fn add_remarks(&mut self, yaml: &str) -> Result<(), String> {
        self.remarks.extend(remarks::read(yaml)?);
        Ok(())
    }

    /// Gives the stored form.
    pub fn finish(mut self) -> Result<String, String> {
        let last = std::mem::take(&mut self.partial_line);
        // Pasted text may lack the end of its last line. Any other such line was cut short.
        if last.trim_end().ends_with(['}', ')', '*']) {
            self.take_lines(&as_plain_text(&(last + "\n")))?;
        }
        self.end_section()?;
        self.decide(false)?;
        if self.remarks.iter().any(Remark::is_about_machine_code) {
            self.remarks.retain(|it| !it.is_about_machine_code());
            self.note("Remarks about machine code are skipped.");
        }
        let states = self.states.expect("it has been decided");
        states.finish(self.remarks, self.notes)
    }

    /// Most of a dump is copied as it is. Only lines with stars are looked at.
    fn take_lines(&mut self, mut text: &str) -> Result<(), String> {
        while let Some(stars) = text.find("*** IR ") {
            let start = text[..stars].rfind('\n').map_or(0, |end| end + 1);
            let end = text[stars..]
                .find('\n')
                .map_or(text.len(), |it| stars + it + 1);
            match Heading::of(&text[start..end]) {
                Some(heading) => {
                    self.extend_section(&text[..start]);
                    self.end_section()?;
                    self.section = Some((heading, String::new()));
                }
                None => self.extend_section(&text[..end]),
            }
            text = &text[end..];
        }
        self.extend_section(text);
        Ok(())
    }

    fn extend_section(&mut self, lines: &str) {
        if let Some((_, body)) = &mut self.section {
            body.push_str(lines);
        }
    }

    fn end_section(&mut self) -> Result<(), String> {
        let Some((heading, mut body)) = self.section.take() else {
            return Ok(());
        };
        if body.trim_start().starts_with("# Machine code") {
            self.note("The dumps of machine code are skipped.");
            return Ok(());
        }
        // With `2>&1`, the tool's own output follows the last dump.
        let own_start = match heading.moment {
            Moment::NoChange | Moment::Unseen => 0,
            _ => body.len() - body.trim_start().len() + 1,
        };
        let later = body.get(own_start..).and_then(|rest| rest.find(MODULE));
        let output = later.map(|start| body.split_off(own_start + start));
        self.take_section(heading, body)?;
        output.map_or(Ok(()), |it| self.take_section(Heading::of_output(), it))
    }

    fn take_section(&mut self, heading: Heading, body: String) -> Result<(), String> {
        if let Some(states) = &mut self.states {
            return states.take(&heading, &body);
        }
        let is_whole = is_module(&body);
        let has_code = matches!(heading.moment, Moment::Before | Moment::After);
        let tells = has_code && !(is_whole && (heading.functions.is_empty() || heading.is_gone));
        self.waiting.push((heading, body));
        if tells {
            self.decide(!is_whole)?;
        }
        Ok(())
    }

    fn decide(&mut self, is_bare: bool) -> Result<(), String> {
        let states = self.states.get_or_insert_with(|| States::new(is_bare));
        (self.waiting.drain(..)).try_for_each(|(heading, body)| states.take(&heading, &body))
    }

    fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|it| it == note) {
            self.notes.push(note.to_owned());
        }
    }
}

fn is_module(body: &str) -> bool {
    let beginnings = [MODULE, "source_filename = ", "target datalayout = "];
    beginnings
        .iter()
        .any(|it| body.trim_start().starts_with(it))
}

/// Without carriage returns, and without a terminal's colour codes.
fn as_plain_text(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') && !text.contains('\x1b') {
        return text.into();
    }
    let mut pieces = text.split("\x1b[");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|it| it.split_once(char::is_alphabetic).map_or(it, |it| it.1));
    let plain = String::from_iter([first].into_iter().chain(rest));
    plain.replace('\r', "").into()
}
