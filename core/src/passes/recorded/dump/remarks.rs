//! LLVM's own reasons, as `-fsave-optimization-record` and `-pass-remarks-output` write them.

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser};
use serde::{Deserialize, Serialize};

use super::Record;
use super::states::plain;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Remark {
    /// As a pipeline names it: `loop-vectorize`.
    pub pass: String,
    /// Without its `@`.
    pub function: String,
    pub words: String,
    /// It tells of something that was done, and not of something that was missed.
    pub is_done: bool,
}

/// The pass that comes last, and tells what passes that changed nothing have remarked.
const LEFT_OVER: &str = "Remarks";

#[rustfmt::skip]
const ON_MACHINE_CODE: [&str; 9] = [
    "asm-printer", "prologepilog", "regalloc", "sdagisel", "size-info", "stack-frame-layout", "machine-scheduler",
    "machine-outliner", "shrink-wrap",
];

/// Where a remark's name for a pass is not how the dump's begins.
const OTHER_NAMES: [(&str, &str); 4] = [
    ("inline", "AlwaysInlinerPass"),
    ("loop-unroll", "LoopFullUnrollPass"),
    ("loop-delete", "LoopDeletionPass"),
    ("argpromotion", "ArgumentPromotionPass"),
];

pub fn are_remarks(name: &str, text: &str) -> bool {
    name.ends_with(".yaml") || text.trim_start_matches('\u{feff}').starts_with("--- !")
}

impl Remark {
    pub(super) fn is_about_machine_code(&self) -> bool {
        ON_MACHINE_CODE.contains(&self.pass.as_str())
    }

    fn is_by(&self, pass: &str) -> bool {
        let stem = self.pass.replace('-', "").to_lowercase();
        pass.to_lowercase().starts_with(&stem) || OTHER_NAMES.contains(&(&self.pass, pass))
    }
}

/// Each document is a map. Its sentence is the values of the maps under `Args`, joined.
pub(super) fn read(yaml: &str) -> Result<Vec<Remark>, String> {
    let (mut remarks, mut remark, mut line) = (Vec::new(), Remark::default(), String::new());
    // For each map that is open, the key whose value comes next.
    let mut keys: Vec<Option<String>> = Vec::new();
    for event in Parser::new_from_str(yaml.trim_start_matches('\u{feff}')) {
        let (event, _) = event.map_err(|error| format!("the remarks cannot be read: {error}"))?;
        match event {
            Event::MappingStart(_, tag) => {
                remark.is_done |= tag.is_some_and(|tag| tag.suffix == "Passed");
                keys.push(None);
            }
            Event::MappingEnd => {
                keys.pop();
                // `Args` goes on until its list ends.
                let is_in_list = matches!(&keys[..], [Some(key)] if key == "Args");
                keys.last_mut().filter(|_| !is_in_list).map(Option::take);
            }
            Event::SequenceEnd => drop(keys.last_mut().map(Option::take)),
            Event::Scalar(text, ..) => {
                match &Vec::from_iter(keys.iter().map(Option::as_deref))[..] {
                    [Some("Pass")] => remark.pass = text.to_string(),
                    [Some("Function")] => remark.function = text.to_string(),
                    [Some("DebugLoc"), Some("Line")] if text != "0" => {
                        line = format!("line {text}: ")
                    }
                    [Some("Args"), Some(_)] => remark.words += &text,
                    _ => {}
                }
                if let Some(key) = keys.last_mut() {
                    *key = key.is_none().then(|| text.into_owned());
                }
            }
            Event::DocumentEnd => {
                let words = remark.words.trim().trim_end_matches(['.', ';']);
                remark.words = std::mem::take(&mut line) + &words.replace('\n', " ");
                if remark.pass.is_empty() {
                    return Err("this YAML holds no remarks of LLVM's: each has a `Pass`".into());
                }
                remarks.push(std::mem::take(&mut remark));
            }
            _ => {}
        }
    }
    Ok(remarks)
}

/// A remark does not say which run of its pass made it. But a function's remarks are in order, so
/// each goes to the first run that changed the function, from where the last one went.
pub(super) fn distribute(remarks: Vec<Remark>, records: &mut Vec<(String, Record)>) {
    if remarks.is_empty() {
        return;
    }
    let mut runs = FxHashMap::<String, Vec<(usize, String)>>::default();
    for (place, (pass, record)) in records.iter().enumerate() {
        for delta in &record.deltas {
            for edit in &delta.edits {
                let authors = delta.includes.iter().chain([pass]);
                let runs = runs.entry(plain(&edit.piece).to_owned()).or_default();
                runs.extend(authors.map(|author| (place, author.clone())));
            }
        }
    }
    let mut left_over = Record::default();
    for remark in remarks {
        let runs = runs.entry(remark.function.clone()).or_default();
        match runs.iter().position(|run| remark.is_by(&run.1)) {
            Some(found) => {
                let place = runs[found].0;
                // What was missed may have been missed by a run that has no dump.
                runs.drain(..if remark.is_done { found } else { 0 });
                records[place].1.remarks.push(remark);
            }
            None => left_over.remarks.push(remark),
        }
    }
    if !left_over.remarks.is_empty() {
        records.push((LEFT_OVER.to_owned(), left_over));
    }
}
