//! A pass that pipes the IR through a command.
//!
//! The core runs no command: it asks a runner that only the `passwalk` command sets. Each result is
//! kept as a delta, under a digest of the IR that the command was given. The pass's file holds
//! those and not the command, so a link replays with no runner.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::delta::Delta;
use super::digest;
use super::scan::Parts;
use super::steps::{self, Account};
use super::tracker::{Tracker, Unusable};
use super::update::Source;
use crate::ir::{Complaint, cut};
use crate::passes::{About, Pass, Scope};
use crate::text::{self, Vocabulary};
use crate::trace::Context;

/// The first line of the file. Each further one is a digest, a space and a delta.
pub const FIRST_LINE: &str = "; passwalk-external 1";

/// Given a pass's name and IR, it gives what that pass's command prints, or why it failed. `None`
/// if it has no command of that name.
pub type Runner = Box<dyn Fn(&str, &str) -> Option<Result<String, String>> + Send + Sync>;

static RUNNER: OnceLock<Runner> = OnceLock::new();

/// Only the first counts.
pub fn set_runner(runner: Runner) {
    RUNNER.get_or_init(|| runner);
}

pub struct External {
    name: String,
    /// Each delta as JSON, by the digest of its input.
    results: RefCell<BTreeMap<String, String>>,
}

impl External {
    pub fn read(name: &str, file: &str) -> Result<Self, String> {
        let mut lines = file.lines();
        if lines.next().map(str::trim) != Some(FIRST_LINE) {
            return Err(format!(
                "the results of the external pass {name} are damaged, or come from a newer release"
            ));
        }
        let results = lines.filter_map(|line| line.split_once(' '));
        let results = results.map(|(digest, delta)| (digest.to_owned(), delta.to_owned()));
        Ok(Self {
            name: name.to_owned(),
            results: RefCell::new(results.collect()),
        })
    }

    fn pipe(&self, cx: &mut Context) -> Result<(), String> {
        let (input, mut vocabulary) = Vocabulary::of_print(cx.module());
        let least_node = cx.module().preamble().node_numbers;
        let (mut tracker, _) =
            Tracker::begin(&Parts::of(&input), false, least_node).map_err(why)?;
        let (mut listing, key) = (tracker.listing.clone(), digest(&input));
        if !self.results.borrow().contains_key(&key) {
            let output = self.run_command(&input)?;
            let delta = tracker.module(&Parts::of(&output)).map_err(why)?;
            let json = serde_json::to_string(&delta).expect("a delta is plain data");
            self.results.borrow_mut().insert(key.clone(), json);
        }
        let delta: Option<Delta> = serde_json::from_str(&self.results.borrow()[&key]).ok();
        let delta = delta.filter(|delta| listing.apply(delta).is_some());
        let source = Source {
            listing: &listing,
            delta: &delta.ok_or("its stored result is damaged")?,
            vocabulary: &mut vocabulary,
            outdated: &[],
        };
        let update = source.update(cx.module())?;
        let account = Account {
            author: &self.name,
            includes: &[],
            remarks: &mut Vec::new(),
        };
        steps::make(cx, update, account);
        Ok(())
    }

    /// The command's result, as our printer writes it. So it may be laid out in any way.
    fn run_command(&self, input: &str) -> Result<String, String> {
        let output = RUNNER.get().and_then(|run| run(&self.name, input));
        let output = output.ok_or(
            "this pass is a command that ran elsewhere. Its result is known only for the IR that it was given there, and this IR is different",
        )??;
        if output.trim().is_empty() {
            return Err(
                "the command printed no IR; it must write the module to standard output".into(),
            );
        }
        let (module, _) = text::read_all(&[(&output, 0)]).map_err(|errors| {
            let before = &output[..output.floor_char_boundary(errors[0].span.start as usize)];
            let number = before.matches('\n').count();
            let line = cut(output.lines().nth(number).unwrap_or_default().trim());
            let (number, cause) = (number + 1, &errors[0].message);
            format!("line {number} of what the command printed, `{line}`, cannot be read: {cause}")
        })?;
        Ok(text::print(&module))
    }
}

fn why(unusable: Unusable) -> String {
    match unusable {
        Unusable::CutShort => "the IR uses metadata that it does not define".to_owned(),
        Unusable::Unsupported(cause) => cause,
    }
}

impl Pass for External {
    fn about(&self) -> About<'_> {
        About::new(
            &self.name,
            "Pipes the IR through a command, or does again what that did",
            Scope::Module,
        )
    }

    fn run(&self, cx: &mut Context) -> Result<(), Complaint> {
        match cx.is_stopped() {
            true => Ok(()),
            false => self.pipe(cx).map_err(Complaint::without_place),
        }
    }

    fn text_of_file(&self) -> Option<String> {
        let results = self.results.borrow();
        let lines = results
            .iter()
            .map(|(key, delta)| format!("{key} {delta}\n"));
        Some(format!("{FIRST_LINE}\n{}", String::from_iter(lines)))
    }
}
