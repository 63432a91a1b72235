//! The IR before and after passes, as `opt -print-after-all` and `-print-changed` write it.

use rustc_hash::FxHashMap;

use super::{LineChange, Snapshot, diff};

use crate::ir::Module;
use crate::passes::Scope;
use crate::text;

/// Which states to write.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DumpQuery {
    pub before: Passes,
    pub after: Passes,
    pub changed: Option<Changes>,
    /// Only these functions, named without the `@`. With none, all.
    pub functions: Vec<String>,
    /// The whole module each time, even for a pass that works on one function after another.
    pub whole_module: bool,
}

/// A choice among the passes of a pipeline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Passes {
    #[default]
    None,
    All,
    Named(Vec<String>),
}

/// How to write what each pass changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Changes {
    /// The input, and then each new version, with a line for each that stayed the same.
    Verbose,
    /// Only the new versions.
    Quiet,
    /// These two mark the lines that came and went.
    Diff,
    DiffQuiet,
}

/// A function or the module: what a heading calls it, and its text.
type Unit = (String, String);

/// Gives `write` the text piece by piece, since all of it may be very long.
pub fn write(snapshot: Snapshot, query: &DumpQuery, mut write: impl FnMut(&str)) {
    let mut cursor = snapshot.history.recorder().copy_at(Default::default());
    if query.changed.is_some_and(Changes::is_verbose) {
        write("*** IR Dump At Start ***\n");
        query
            .units(&cursor.state().module, true)
            .iter()
            .for_each(|(_, text)| write(text));
    }
    for run in snapshot.history.runs() {
        let pass = run.action.title();
        let invocation = snapshot.history.invocation(&run.action);
        let works_on_functions =
            invocation.is_some_and(|it| it.pass.about().scope == Scope::EachFunction);
        let mut units_at = |position| {
            cursor.seek(snapshot.history.journal(), position);
            query.units(
                &cursor.state().module,
                query.whole_module || !works_on_functions,
            )
        };
        let wanted = |passes: &Passes| passes.holds(&pass) || query.changed.is_some();
        let before = if wanted(&query.before) {
            units_at(run.start)
        } else {
            Vec::new()
        };
        let after = if wanted(&query.after) {
            units_at(run.end)
        } else {
            Vec::new()
        };
        for (when, passes, units) in [
            ("Before", &query.before, &before),
            ("After", &query.after, &after),
        ] {
            for (name, text) in units.iter().filter(|_| passes.holds(&pass)) {
                write(&format!(
                    "; *** IR Dump {when} {pass} on {name} ***\n{text}"
                ));
            }
        }
        if let Some(changes) = query.changed {
            changes.write(&pass, &before, &after, &mut write);
        }
    }
}

impl DumpQuery {
    fn units(&self, module: &Module, is_whole: bool) -> Vec<Unit> {
        if self.whole_module || is_whole && self.functions.is_empty() {
            return vec![("[module]".to_owned(), text::print(module))];
        }
        let named = |(global, text)| (module.spell(global)[1..].to_owned(), text);
        let is_wanted =
            |(name, _): &Unit| self.functions.is_empty() || self.functions.contains(name);
        text::print_functions(module)
            .into_iter()
            .map(named)
            .filter(is_wanted)
            .collect()
    }
}

impl Passes {
    fn holds(&self, pass: &str) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::Named(names) => names
                .iter()
                .any(|name| name == pass || pass.split('<').next() == Some(name)),
        }
    }
}

impl Changes {
    fn is_verbose(self) -> bool {
        matches!(self, Self::Verbose | Self::Diff)
    }

    fn write(self, pass: &str, before: &[Unit], after: &[Unit], write: &mut impl FnMut(&str)) {
        let mut earlier: FxHashMap<&str, &str> = before
            .iter()
            .map(|(name, text)| (&name[..], &text[..]))
            .collect();
        for (name, text) in after {
            let heading = format!("*** IR Dump After {pass} on {name}");
            let old = earlier.remove(&name[..]).unwrap_or_default();
            match self {
                _ if old == text && self.is_verbose() => {
                    write(&format!("{heading} omitted because no change ***\n"))
                }
                _ if old == text => {}
                Self::Verbose | Self::Quiet => write(&format!("{heading} ***\n{text}")),
                Self::Diff | Self::DiffQuiet => {
                    write(&format!("{heading} ***\n{}", marked(old, text)))
                }
            }
        }
        for (name, _) in before
            .iter()
            .filter(|(name, _)| earlier.contains_key(&name[..]))
        {
            write(&format!("*** IR Deleted After {pass} on {name} ***\n"));
        }
    }
}

/// The lines of both versions, each after `-`, `+` or a space.
fn marked(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let line = |(change, line): (LineChange, &&str)| match change {
        LineChange::Removed | LineChange::Old => format!("-{line}\n"),
        LineChange::Added | LineChange::New => format!("+{line}\n"),
        LineChange::Same => format!(" {line}\n"),
    };
    diff::merge(&old, &new, |line| *line, |line| line.to_string())
        .into_iter()
        .map(line)
        .collect()
}
