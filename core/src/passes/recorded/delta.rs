//! The difference between two states of a module's text. Links store it: see `docs/formats.md`.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::scan::{self, Parts, Sort};
use crate::text::{agreements, differences};

/// The piece that holds the settings, the comdats and the named metadata.
pub const PREAMBLE: &str = "preamble";
/// The piece that lists the globals in their order, one to a line.
pub const ORDER: &str = "order";

/// A module's text, in pieces that change one at a time: the two above, and each global under its
/// name. Structs, attribute groups and nodes are no pieces, since they never change.
#[derive(Clone, Default)]
pub struct Listing(FxHashMap<String, String>);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Delta {
    /// Only some functions were seen. The rest of the module is as it was last known.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_partial: bool,
    /// The lines for structs, attribute groups and nodes that are new.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<String>,
    pub edits: Vec<Edit>,
    /// Earlier passes whose work, if they did any, shows only now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub includes: Vec<String>,
}

/// Turns one piece into its next version.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Edit {
    pub piece: String,
    /// First, unnamed values are renumbered: from each of these numbers on, by this much.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shifts: Vec<(u32, i32)>,
    /// Then at each of these lines, so many are removed, and these are added.
    hunks: Vec<(usize, usize, Vec<String>)>,
}

impl Listing {
    pub fn of(parts: &Parts) -> Self {
        let names = Vec::from_iter(parts.globals.iter().map(|global| global.name));
        let globals = (parts.globals.iter()).map(|it| (it.name.to_owned(), it.text.to_owned()));
        let others = [(PREAMBLE, &parts.preamble), (ORDER, &names)];
        let others = others.map(|(piece, lines)| (piece.to_owned(), lines.join("\n")));
        Self(globals.chain(others).collect())
    }

    /// Empty if there is no such piece.
    pub fn text(&self, piece: &str) -> &str {
        self.0.get(piece).map_or("", String::as_str)
    }

    /// Each global's name and text, in order.
    pub fn globals(&self) -> impl Iterator<Item = (&str, &str)> {
        self.text(ORDER).lines().map(|name| (name, self.text(name)))
    }

    /// Gives a piece this text, and gives the edit that does the same, if that is a change.
    pub fn set(&mut self, piece: &str, text: String) -> Option<Edit> {
        let edit =
            (self.text(piece) != text).then(|| Edit::between(piece, self.text(piece), &text))?;
        self.store(piece, text);
        Some(edit)
    }

    /// `None` if the delta was not made for this text.
    pub fn apply(&mut self, delta: &Delta) -> Option<()> {
        for edit in &delta.edits {
            self.store(&edit.piece, edit.applied_to(self.text(&edit.piece))?);
        }
        Some(())
    }

    fn store(&mut self, piece: &str, text: String) {
        if piece == ORDER {
            let listed: FxHashSet<&str> = text.lines().chain([PREAMBLE]).collect();
            self.0.retain(|piece, _| listed.contains(piece.as_str()));
        }
        self.0.insert(piece.to_owned(), text);
    }
}

impl Edit {
    /// One new instruction renumbers all after it. The shifts keep that out of the hunks.
    fn between(piece: &str, old: &str, new: &str) -> Self {
        let (old_lines, new_lines) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
        let mut edit = Self {
            piece: piece.to_owned(),
            shifts: shifts(&old_lines, &new_lines),
            hunks: Vec::new(),
        };
        let shifted = edit.shifted(old);
        for (removed, added) in differences(&Vec::from_iter(shifted.lines()), &new_lines) {
            let lines = new_lines[added].iter().map(|&line| line.to_owned());
            (edit.hunks).push((removed.start, removed.len(), lines.collect()));
        }
        edit
    }

    fn shifted(&self, text: &str) -> String {
        let shift = |sort, number: u32| {
            let passed = &self.shifts[..self.shifts.partition_point(|it| it.0 <= number)];
            let amount = passed.last().filter(|_| sort == Sort::Local);
            Some(number.saturating_add_signed(amount.map_or(0, |it| it.1)))
        };
        scan::renumbered(text, shift).unwrap_or_default()
    }

    fn applied_to(&self, old: &str) -> Option<String> {
        let shifted = self.shifted(old);
        let old_lines = Vec::from_iter(shifted.lines());
        let (mut lines, mut done) = (Vec::new(), 0);
        for (start, removed, added) in &self.hunks {
            lines.extend_from_slice(old_lines.get(done..*start)?);
            lines.extend(added.iter().map(String::as_str));
            done = start.checked_add(*removed)?;
        }
        lines.extend_from_slice(old_lines.get(done..)?);
        Some(lines.join("\n"))
    }
}

/// How the numbers have moved, going by the lines that differ in nothing else.
fn shifts(old: &[&str], new: &[&str]) -> Vec<(u32, i32)> {
    let shape = |line: &&str| match scan::label(line).and(scan::defined_number(line)) {
        Some(_) => 0,
        None => scan::shape(line, |number| number.sort == Sort::Local),
    };
    let shapes = |lines: &[&str]| Vec::from_iter(lines.iter().map(shape));
    let mut shifts: Vec<(u32, i32)> = Vec::new();
    for (was, is) in agreements(&shapes(old), &shapes(new)) {
        if let (Some(was), Some(is)) = (
            scan::defined_number(old[was]),
            scan::defined_number(new[is]),
        ) && let amount = is.wrapping_sub(was) as i32
            && amount != shifts.last().map_or(0, |last| last.1)
        {
            shifts.push((was, amount));
        }
    }
    shifts
}
