//! Spells the lines of both files alike, so that two lines are equal if they mean the same.
//!
//! ```text
//! now             %8 = call i32 @f(i32 %7) #2
//! as at the save  %6 = call i32 @f(i32 %5) nounwind
//! ```

use rustc_hash::FxHashMap;

use super::metadata::{self, Attached};
use super::pairing::Pairs;
use crate::ir::*;
use crate::text::{self, Class, view};

pub struct Spelling<'a> {
    modules: [&'a Module; 2],
    /// What each name of the second file is in the first.
    globals: FxHashMap<String, String>,
    locals: FxHashMap<String, String>,
    /// For each side, what each `#0` stands for.
    groups: [FxHashMap<String, String>; 2],
}

impl<'a> Spelling<'a> {
    pub fn new(modules: [&'a Module; 2], globals: &Pairs<Global>) -> Self {
        let group = |line: &String| {
            let (number, contents) = line.strip_prefix("attributes ")?.split_once(" = ")?;
            let contents = contents.trim_matches(['{', '}', ' ']);
            Some((number.to_owned(), contents.to_owned()))
        };
        Self {
            modules,
            globals: renaming(globals, |side, global| modules[side].spell(global)),
            locals: FxHashMap::default(),
            groups: modules.map(|module| view::trailer(module).iter().filter_map(group).collect()),
        }
    }

    pub fn enter_function(&mut self, bodies: [Body; 2], locals: &Pairs<Value>) {
        self.locals = renaming(locals, |side, value| bodies[side].spell(value));
    }

    pub fn leave_function(&mut self) {
        self.locals = FxHashMap::default();
    }

    /// Metadata is compared apart, so its numbers are left out.
    pub fn of(&self, side: usize, line: &str) -> String {
        respelled(self.modules[side].pool(), line, |class, piece| {
            let replacement = match class {
                Class::Local if side == 1 => self.locals.get(piece),
                Class::Global if side == 1 => self.globals.get(piece),
                Class::Metadata if is_node_number(piece) => return Some("!"),
                Class::Metadata => self.groups[side].get(piece),
                _ => None,
            };
            replacement.map(String::as_str)
        })
    }

    /// For showing a line: the same `#0` may stand for other attributes on the other side.
    pub fn with_attributes(&self, side: usize, line: &str) -> String {
        respelled(self.modules[side].pool(), line, |_, piece| {
            let own = self.groups[side].get(piece)?;
            (self.groups[1 - side].get(piece) != Some(own)).then_some(own.as_str())
        })
    }
}

/// A name with no counterpart gets a spelling that nothing in the first file can have.
fn renaming<T: Copy>(
    pairs: &Pairs<T>,
    spell: impl Fn(usize, T) -> String,
) -> FxHashMap<String, String> {
    let paired = pairs.in_each_order[0].iter();
    let paired = paired.map(|&[saved, now]| (spell(1, now), spell(0, saved)));
    let left_over = pairs.strays.iter().filter(|&&(side, _)| side == 1);
    let left_over = left_over.map(|&(_, it)| (spell(1, it), format!("new {}", spell(1, it))));
    paired.chain(left_over).collect()
}

fn is_node_number(piece: &str) -> bool {
    (piece.strip_prefix('!')).is_some_and(|digits| digits.parse::<u32>().is_ok())
}

fn respelled<'a>(
    pool: &Pool,
    line: &str,
    replacement: impl Fn(Class, &str) -> Option<&'a str>,
) -> String {
    let mut result = String::new();
    for (class, range) in text::highlight(pool, line) {
        let piece = &line[range];
        result += replacement(class, piece).unwrap_or(piece);
    }
    result
}

/// The line without all that a rollback may have renamed or renumbered.
pub fn without_names(pool: &Pool, line: &str) -> String {
    respelled(pool, line, |class, _| {
        matches!(class, Class::Local | Class::Global | Class::Metadata).then_some("")
    })
}

/// An instruction without its flags and its attachments.
pub fn bare(body: Body, inst: Inst) -> String {
    let line = view::inst(body.module, &body, inst);
    let line = without_attachments(&line, &metadata::of_inst(body, inst));
    let is_flag = |word: &str| {
        let flag = Flags::from_name(&word.to_uppercase());
        flag.is_some_and(|flag| body.flags(inst).contains(flag))
    };
    let mut words = Vec::from_iter(line.split_whitespace());
    // A constant expression has flags of its own, and those come after a type.
    let is_type = |word: &&str| {
        let pieces = text::highlight(body.pool(), word);
        pieces.iter().any(|(class, _)| *class == Class::Type)
    };
    let rest = words.split_off(words.iter().position(is_type).unwrap_or(words.len()));
    words.retain(|word| !is_flag(word));
    [words, rest].concat().join(" ")
}

/// Takes out each `!kind !0`.
pub fn without_attachments(line: &str, attached: &[Attached]) -> String {
    let mut line = line.to_owned();
    for Attached { text, .. } in attached {
        if let Some(start) = line.rfind(text) {
            let before = line[..start].trim_end_matches([',', ' ']).len();
            line.replace_range(before..start + text.len(), "");
        }
    }
    line
}
