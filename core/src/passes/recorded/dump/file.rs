//! The stored form of a dump. It is valid IR: the first state, with the passes in comments after it.
//!
//! ```text
//! ; passwalk-dump 1 DIGEST
//! ; note: The dumps of machine code are skipped.
//! define i32 @f(i32 %0) { ... }
//! ;; SROAPass {"deltas":[...]}
//! ```

use serde::{Deserialize, Serialize};

use super::super::delta::Delta;
use super::super::digest;
use super::Remark;

const MARK: &str = "; passwalk-dump ";
const VERSION: &str = "1";
const NOTE: &str = "; note: ";
const RECORD: &str = "\n;; ";

/// What one pass did.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub deltas: Vec<Delta>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
}

pub struct File<'a> {
    pub notes: Vec<&'a str>,
    pub start: String,
    /// Each pass's name, and its record as JSON.
    pub records: Vec<(&'a str, &'a str)>,
}

pub fn is_stored(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').starts_with(MARK)
}

impl<'a> File<'a> {
    pub(super) fn write(notes: &[String], start: &str, records: &[(String, Record)]) -> String {
        let notes = String::from_iter(notes.iter().map(|note| format!("{NOTE}{note}\n")));
        let start = format!("{notes}\n{start}");
        let mut text = format!("{MARK}{VERSION} {}\n{start}", digest(&start));
        for (pass, record) in records {
            let json = serde_json::to_string(record).expect("a record is plain data");
            text += &format!("{RECORD}{pass} {json}");
        }
        text + "\n"
    }

    /// The text must be [stored](is_stored).
    pub fn read(text: &'a str) -> Result<Self, String> {
        let (first_line, rest) = text.split_once('\n').unwrap_or((text, ""));
        let mut pieces = rest.split(RECORD);
        let start = pieces.next().unwrap_or_default();
        let mut words = first_line.split_whitespace().skip(2);
        if words.next() != Some(VERSION) {
            return Err("this dump was stored by a newer release; open it there".into());
        }
        if words.next() != Some(&digest(start)) {
            return Err("the IR of this dump has been edited, so its passes no longer fit it. Undo that, or delete the first line to go on without them".into());
        }
        Ok(Self {
            notes: start
                .lines()
                .map_while(|it| it.strip_prefix(NOTE))
                .collect(),
            start: start.replace('\r', ""),
            records: pieces
                .map(|it| it.split_once(' ').unwrap_or((it, "")))
                .collect(),
        })
    }
}
