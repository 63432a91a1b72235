//! `#pragma` and `_Pragma`. Each takes effect, or cannot change what a program does, or is refused.
//! Any other gets a warning.

use std::collections::BTreeMap;

use super::*;
use crate::c::attributes::{NO_STRICT_ALIASING, option_with_meaning, visibility};
use crate::c::literals;
use crate::c::tree::LoopHint;

/// By their first words.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    // They ask for diagnostics, or silence them.
    "GCC diagnostic", "clang diagnostic", "warning", "GCC system_header", "clang system_header", "GCC poison",
    "GCC dependency", "clang deprecated", "clang final", "clang assume_nonnull",
    // They are for editors and other tools.
    "region", "endregion", "mark", "comment", "ident", "scop", "endscop",
    // They allow what a compiler need not do, or forbid what Passwalk never does.
    "STDC FP_CONTRACT", "STDC CX_LIMITED_RANGE", "STDC FENV_ACCESS OFF", "STDC FENV_ACCESS DEFAULT",
    "clang fp contract", "clang fp reassociate", "clang fp reciprocal", "GCC target", "GCC push_options",
    "GCC pop_options", "GCC reset_options",
];

/// They change layouts, symbols or arithmetic.
#[rustfmt::skip]
const REFUSED: &[&str] = &[
    "STDC FENV_ACCESS", "STDC FENV_ROUND", "STDC FLOAT_CONST_DECIMAL64", "float_control", "clang fp", "ms_struct",
    "scalar_storage_order", "options align", "align", "clang attribute", "clang section",
];

/// They steer an optimizer, and ours does not listen.
#[rustfmt::skip]
const ADVICE: &[&str] = &[
    "GCC optimize", "GCC ivdep", "GCC novector", "clang optimize", "unroll_and_jam", "nounroll_and_jam",
];

/// What the pragmas tell the parser. A position is that of the token after the pragma.
#[derive(Default)]
pub struct Pragmas<'a> {
    /// The limit that `pack` puts on alignments.
    pub packing: Setting<'a, u64>,
    pub visibility: Setting<'a, &'static str>,
    pub weak_names: FxHashSet<&'a str>,
    /// The names that `redefine_extname` gives for the linker.
    pub symbols: FxHashMap<&'a str, &'a str>,
    pub loop_hints: BTreeMap<usize, (Vec<LoopHint>, Span)>,
    pub no_strict_aliasing: bool,
}

/// A value that holds from one pragma to the next. `None` is the default.
#[derive(Default)]
pub struct Setting<'a, T> {
    changes: Vec<(usize, Option<T>)>,
    /// What `push` has put aside, perhaps under a label.
    saved: Vec<(Option<&'a str>, Option<T>)>,
}

impl<'a, T: Copy> Setting<'a, T> {
    pub fn at(&self, position: usize) -> Option<T> {
        let passed = self.changes.partition_point(|&(from, _)| from <= position);
        self.changes[..passed].last()?.1
    }

    fn set(&mut self, position: usize, value: Option<T>) {
        self.changes.push((position, value));
    }

    fn push(&mut self, position: usize, label: Option<&'a str>) {
        self.saved.push((label, self.at(position)));
    }

    /// Goes back to the last `push`, or to the last with this label.
    fn pop(&mut self, position: usize, label: Option<&str>) -> Obeyed {
        let is_meant = |&(own, _): &(Option<&str>, _)| label.is_none() || own == label;
        let index = self.saved.iter().rposition(is_meant);
        let index = index.ok_or("has no `push` before it")?;
        self.set(position, self.saved[index].1);
        self.saved.truncate(index);
        Ok(())
    }
}

/// The error says why a pragma is ignored.
type Obeyed = Result<(), &'static str>;

const NEEDS_NUMBER: &str = "needs a plain number";
const MALFORMED: &str = "is not written as it must be";
const NOT_FOLLOWED: &str = "is advice that Passwalk's optimizer does not take";

/// The row that these words begin with.
fn row_of(table: &[&'static str], words: &[&str]) -> Option<&'static str> {
    let begins = |row: &&str| {
        row.split(' ')
            .zip(0..)
            .all(|(word, at)| words.get(at) == Some(&word))
    };
    table.iter().copied().find(begins)
}

fn number(text: &str) -> Option<u32> {
    literals::number(text).ok()?.bits.try_into().ok()
}

impl<'a> Preprocessor<'a, '_> {
    /// `'_Pragma' '(' string ')'`
    pub(super) fn pragma_operator(&mut self, name: Token<'a>, position: usize) -> Parsed<()> {
        let open = self.next_expanded()?;
        let (string, close) = (self.next_expanded()?, self.next_expanded()?);
        if (open.text, string.kind, close.text) != ("(", Kind::String, ")") {
            let message = "`_Pragma` needs a string in parentheses";
            return Err(self.diagnostics.fatal(name.span, message));
        }
        let opening = string.text.find('"').unwrap_or_default();
        let inner = &string.text[opening + 1..string.text.len() - 1];
        let text = format!("pragma {}", inner.replace("\\\"", "\""));
        self.pragma(self.texts.keep(text), name.span, position)
    }

    /// `line` begins with the word `pragma`.
    pub(super) fn pragma(&mut self, line: &'a str, span: Span, position: usize) -> Parsed<()> {
        let tokens = self.lex(line, Whereabouts::At(span));
        let words: Vec<&str> = tokens[1..].iter().map(|token| token.text).collect();
        let mut outcome = Ok(());
        match words[..] {
            [] => {}
            ["once"] => (self.included_once).extend(self.open.last().map(|file| file.name)),
            ["push_macro", "(", name, ")"] => self.push_macro(name.trim_matches('"')),
            ["pop_macro", "(", name, ")"] => outcome = self.pop_macro(name.trim_matches('"')),
            ["pack", ..] => {
                let arguments = self.expanded_words(&tokens[2..], span)?;
                outcome = self.pack(&arguments, position);
            }
            ["GCC", "visibility", ref rest @ ..] => outcome = self.visibility(rest, position),
            ["weak", name] => _ = self.pragmas.weak_names.insert(name),
            ["weak", _, "=", ..] => self.refuse_pragma("weak name = other", span),
            ["redefine_extname", name, symbol] => _ = self.pragmas.symbols.insert(name, symbol),
            ["unroll" | "nounroll", ..] | ["GCC", "unroll", ..] | ["clang", "loop", ..] => {
                let words = self.expanded_words(&tokens[1..], span)?;
                outcome = self.loop_pragma(&words, span, position);
            }
            ["GCC", "optimize", ..] if let Some(option) = option_with_meaning(line) => {
                self.refuse_pragma(&format!("GCC optimize (\"{option}\")"), span);
            }
            ["GCC", "optimize", ..] if line.contains(NO_STRICT_ALIASING) => {
                self.pragmas.no_strict_aliasing = true;
            }
            ["GCC", "error", ..] => _ = self.diagnostics.error(span, format!("#{line}")),
            ["GCC", "warning", ..] | ["message", ..] => {
                self.diagnostics.warn(span, format!("#{line}"))
            }
            ["omp" | "acc", ..] => outcome = Err("needs threads, which are not supported"),
            _ if row_of(HARMLESS, &words).is_some() => {}
            _ if let Some(row) = row_of(REFUSED, &words) => self.refuse_pragma(row, span),
            _ if row_of(ADVICE, &words).is_some() => outcome = Err(NOT_FOLLOWED),
            _ => outcome = Err("is unknown"),
        }
        if let Err(why) = outcome {
            let message = format!("{} {why}, so it is ignored", quoted(&format!("#{line}")));
            self.diagnostics.warn(span, message);
        }
        Ok(())
    }

    fn refuse_pragma(&mut self, name: &str, span: Span) {
        self.diagnostics
            .unsupported(span, &format!("`#pragma {name}`"));
    }

    /// With macros expanded, and without the parentheses and commas around arguments.
    fn expanded_words(&mut self, tokens: &[Token<'a>], span: Span) -> Parsed<Vec<&'a str>> {
        let words = self
            .expand_all(tokens, span)?
            .into_iter()
            .map(|token| token.text);
        Ok(words
            .filter(|&word| !matches!(word, "(" | ")" | ","))
            .collect())
    }

    fn push_macro(&mut self, name: &'a str) {
        let saved = self.macros.get(name).cloned();
        self.pushed_macros.entry(name).or_default().push(saved);
    }

    fn pop_macro(&mut self, name: &'a str) -> Obeyed {
        let saved = self.pushed_macros.get_mut(name).and_then(Vec::pop);
        match saved.ok_or("has no `push_macro` before it")? {
            Some(saved) => self.macros.insert(name, saved),
            None => self.macros.remove(name),
        };
        Ok(())
    }

    /// `(('push' | 'pop') label?)? number?`
    fn pack(&mut self, arguments: &[&'a str], position: usize) -> Obeyed {
        let (limit, words) = match arguments {
            [before @ .., last] if let Some(limit) = number(last) => (Some(limit), before),
            _ => (None, arguments),
        };
        if limit.is_some_and(|limit| limit.count_ones() > 1 || limit > 16) {
            return Err("needs 1, 2, 4, 8 or 16");
        }
        let (packing, label) = (&mut self.pragmas.packing, words.get(1).copied());
        match words {
            [] => {}
            ["push"] | ["push", _] => packing.push(position, label),
            ["pop"] | ["pop", _] => packing.pop(position, label)?,
            _ => return Err(MALFORMED),
        }
        if limit.is_some() || words.is_empty() {
            packing.set(position, limit.filter(|&limit| limit > 0).map(u64::from));
        }
        Ok(())
    }

    /// `'push' '(' name ')' | 'pop'`
    fn visibility(&mut self, words: &[&str], position: usize) -> Obeyed {
        let setting = &mut self.pragmas.visibility;
        match *words {
            ["push", "(", name, ")"] if let Some(chosen) = visibility(name) => {
                setting.push(position, None);
                setting.set(position, Some(chosen));
                Ok(())
            }
            ["pop"] => setting.pop(position, None),
            _ => Err(MALFORMED),
        }
    }

    fn loop_pragma(&mut self, words: &[&str], span: Span, position: usize) -> Obeyed {
        let hints = match *words {
            ["nounroll"] => vec![loop_hint(&["unroll", "disable"])?],
            ["unroll"] => vec![loop_hint(&["unroll", "enable"])?],
            ["unroll", count] | ["GCC", "unroll", count] => {
                vec![loop_hint(&["unroll_count", count])?]
            }
            ["clang", "loop", ref clauses @ ..] => {
                clauses.chunks(2).map(loop_hint).collect::<Result<_, _>>()?
            }
            _ => return Err(NEEDS_NUMBER),
        };
        let asked = self.pragmas.loop_hints.entry(position);
        asked.or_insert((Vec::new(), span)).0.extend(hints);
        Ok(())
    }
}

/// From one clause of `#pragma clang loop`.
fn loop_hint(clause: &[&str]) -> Result<LoopHint, &'static str> {
    let count = |word| number(word).ok_or(NEEDS_NUMBER);
    Ok(match *clause {
        ["unroll", "disable"] => LoopHint("unroll.disable", None),
        ["unroll", "enable"] => LoopHint("unroll.enable", None),
        ["unroll", "full"] => LoopHint("unroll.full", None),
        ["unroll_count", word] => match count(word)? {
            0 | 1 => LoopHint("unroll.disable", None),
            count => LoopHint("unroll.count", Some(count)),
        },
        ["vectorize", "enable"] => LoopHint("vectorize.enable", Some(1)),
        ["vectorize", "disable"] => LoopHint("vectorize.width", Some(1)),
        ["vectorize_width", word] => LoopHint("vectorize.width", Some(count(word)?)),
        ["interleave", "disable"] => LoopHint("interleave.count", Some(1)),
        ["interleave_count", word] => LoopHint("interleave.count", Some(count(word)?)),
        _ => return Err(NOT_FOLLOWED),
    })
}
