//! Looks for lines in a text, as LLVM's FileCheck does.

use std::collections::BTreeMap;
use std::ops::Range;

use regex_lite::{Regex, escape};

use crate::playground::lesson::Fault;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Plain,
    Next,
    Same,
    Not,
    /// With its neighbours of this kind, in any order.
    Dag,
    /// Cuts the text into sections, which the directives between two labels stay within.
    Label,
}

const KINDS: [(&str, Kind); 6] = [
    ("CHECK", Kind::Plain),
    ("CHECK-NEXT", Kind::Next),
    ("CHECK-SAME", Kind::Same),
    ("CHECK-NOT", Kind::Not),
    ("CHECK-DAG", Kind::Dag),
    ("CHECK-LABEL", Kind::Label),
];

const MOST_REPEATS: usize = 1000;

#[derive(Clone)]
enum Piece {
    /// A regular expression.
    Fixed(String),
    /// `[[NAME:expression]]`
    Definition(String, String),
    /// `[[NAME]]`
    Use(String),
}

#[derive(Clone)]
struct Directive {
    kind: Kind,
    pieces: Vec<Piece>,
    /// As it was written.
    text: String,
}

pub struct Script(Vec<Directive>);

type Variables = BTreeMap<String, String>;

/// A run of spaces and tabs counts as one space.
fn canonical(text: &str) -> String {
    let mut characters: Vec<char> = text.replace('\t', " ").chars().collect();
    characters.dedup_by(|next, last| *next == ' ' && *last == ' ');
    characters.into_iter().collect()
}

/// Splits at the first of two closing brackets that no third follows.
fn split_at_closing<'a>(text: &'a str, pair: &str) -> Result<(&'a str, &'a str), String> {
    let mut end = text.find(pair).ok_or(format!("a `{pair}` is missing"))?;
    let opening = if pair == "]]" { '[' } else { '{' };
    let is_open =
        |inside: &str| inside.matches(opening).count() > inside.matches(&pair[1..]).count();
    while is_open(&text[..end]) && text[end + 1..].starts_with(pair) {
        end += 1;
    }
    Ok((&text[..end], &text[end + 2..]))
}

fn pieces(mut pattern: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    while let Some(start) = ["{{", "[["].iter().filter_map(|it| pattern.find(it)).min() {
        pieces.push(Piece::Fixed(escape(&pattern[..start])));
        let is_variable = pattern[start..].starts_with("[[");
        let (inside, rest) =
            split_at_closing(&pattern[start + 2..], if is_variable { "]]" } else { "}}" })?;
        pieces.push(match inside.split_once(':') {
            _ if !is_variable => Piece::Fixed(format!("(?:{inside})")),
            Some((name, expression)) => Piece::Definition(name.into(), expression.into()),
            None => Piece::Use(inside.into()),
        });
        pattern = rest;
    }
    pieces.push(Piece::Fixed(escape(pattern)));
    Ok(pieces)
}

impl Directive {
    /// `defined` are the variables of the lines before. It gets this one's too.
    fn read(name: &str, pattern: &str, defined: &mut Variables) -> Result<Vec<Self>, String> {
        let repeats = name
            .strip_prefix("CHECK-COUNT-")
            .and_then(|it| it.parse().ok());
        let repeats = repeats.filter(|it| (1..=MOST_REPEATS).contains(it));
        let kind = KINDS.iter().find(|it| it.0 == name).map(|it| it.1);
        let kind = kind.or(repeats.map(|_| Kind::Plain)).ok_or_else(|| {
            let known = KINDS.map(|it| it.0).join(", ");
            format!("`{name}` is not one of {known} and CHECK-COUNT-N")
        })?;
        if pattern.is_empty() {
            return Err("there is nothing to look for".into());
        }
        let directive = Self {
            kind,
            pieces: pieces(&canonical(pattern))?,
            text: format!("`{name}: {pattern}`"),
        };
        let has_variable = directive
            .pieces
            .iter()
            .any(|it| !matches!(it, Piece::Fixed(_)));
        let defines = directive.definitions().next().is_some();
        if (kind == Kind::Label && has_variable) || (kind == Kind::Not && defines) {
            return Err(format!("{name} cannot have this variable"));
        }
        directive.compile(defined)?;
        defined.extend(
            directive
                .definitions()
                .map(|it| (it.clone(), String::new())),
        );
        Ok(vec![directive; repeats.unwrap_or(1)])
    }

    fn definitions(&self) -> impl Iterator<Item = &String> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Definition(name, _) => Some(name),
            _ => None,
        })
    }

    fn compile(&self, variables: &Variables) -> Result<Regex, String> {
        let mut expression = "(?m)".to_owned();
        for piece in &self.pieces {
            expression += &match piece {
                Piece::Fixed(fixed) => fixed.clone(),
                Piece::Definition(name, inside) => format!("(?<{name}>{inside})"),
                Piece::Use(name) => {
                    let value = variables
                        .get(name)
                        .filter(|_| self.definitions().all(|it| it != name));
                    escape(value.ok_or(format!(
                        "only an earlier line can define `{name}` for this one"
                    ))?)
                }
            };
        }
        Regex::new(&expression).map_err(|error| format!("the pattern cannot be read: {error}"))
    }

    /// Its first match within a range of the text.
    fn find(
        &self,
        text: &str,
        within: Range<usize>,
        variables: &mut Variables,
    ) -> Option<Range<usize>> {
        let regex = self.compile(variables).ok()?;
        let found = regex.captures_at(&text[..within.end], within.start)?;
        for name in self.definitions() {
            variables.insert(name.clone(), found.name(name)?.as_str().to_owned());
        }
        Some(found.get(0)?.range())
    }
}

impl Script {
    /// From each directive's line, name and pattern.
    pub fn new(lines: &[(u32, String, String)]) -> Result<Self, Fault> {
        let (mut directives, mut defined) = (Vec::<Directive>::new(), Variables::new());
        for (line, name, pattern) in lines {
            let read = Directive::read(name, pattern, &mut defined);
            directives.extend(read.map_err(|cause| Fault::new(*line, cause))?);
            if matches!(directives[0].kind, Kind::Next | Kind::Same) {
                return Err(Fault::new(*line, format!("{name} needs a line before it")));
            }
        }
        Ok(Self(directives))
    }

    /// The error says which directive is not met.
    pub fn check(&self, text: &str) -> Result<(), String> {
        let mut search = Search {
            text: &canonical(text),
            variables: Variables::new(),
            position: 0,
        };
        for section in self.0.split_inclusive(|it| it.kind == Kind::Label) {
            let (label, end) = (
                section.last().filter(|it| it.kind == Kind::Label),
                search.text.len(),
            );
            let end = match label {
                Some(label) => search.find(label, search.position..end)?.end,
                None => end,
            };
            search.section(section, end)?;
        }
        Ok(())
    }
}

struct Search<'a> {
    text: &'a str,
    variables: Variables,
    /// The end of the last match.
    position: usize,
}

impl Search<'_> {
    fn section(&mut self, directives: &[Directive], end: usize) -> Result<(), String> {
        let mut forbidden = Vec::new();
        for group in
            directives.chunk_by(|one, next| one.kind == Kind::Dag && next.kind == Kind::Dag)
        {
            if group[0].kind == Kind::Not {
                forbidden.push(&group[0]);
                continue;
            }
            let found = self.group(group, end)?;
            let breaks = self.text[self.position..found.start].matches('\n').count();
            let misplaced = match group[0].kind {
                Kind::Next => breaks != 1,
                Kind::Same => breaks != 0,
                _ => false,
            };
            if misplaced {
                let (directive, line) = (&group[0].text, self.line_at(self.position));
                return Err(format!("{directive} is not in its place after `{line}`"));
            }
            self.forbid(&std::mem::take(&mut forbidden), found.start)?;
            self.position = found.end;
        }
        self.forbid(&forbidden, end)
    }

    /// From the first of the group's matches to the last. No two overlap.
    fn group(&mut self, group: &[Directive], end: usize) -> Result<Range<usize>, String> {
        let mut taken = Vec::<Range<usize>>::new();
        for directive in group {
            let mut found = self.find(directive, self.position..end)?;
            while let Some(other) = taken
                .iter()
                .find(|it| it.start < found.end && found.start < it.end)
            {
                found = self.find(directive, other.end..end)?;
            }
            taken.push(found);
        }
        let hull = |one: Range<usize>, other: Range<usize>| {
            one.start.min(other.start)..one.end.max(other.end)
        };
        Ok(taken
            .into_iter()
            .reduce(hull)
            .expect("a group has a directive"))
    }

    fn find(
        &mut self,
        directive: &Directive,
        within: Range<usize>,
    ) -> Result<Range<usize>, String> {
        let found = directive.find(self.text, within, &mut self.variables);
        found.ok_or_else(|| match self.position {
            0 => format!("{} is not found", directive.text),
            position => format!(
                "{} is not found after `{}`",
                directive.text,
                self.line_at(position)
            ),
        })
    }

    fn forbid(&mut self, directives: &[&Directive], end: usize) -> Result<(), String> {
        for directive in directives {
            if let Some(found) = directive.find(self.text, self.position..end, &mut self.variables)
            {
                return Err(format!(
                    "{} finds `{}`",
                    directive.text,
                    self.line_at(found.start)
                ));
            }
        }
        Ok(())
    }

    fn line_at(&self, position: usize) -> &str {
        let start = self.text[..position].rfind('\n').map_or(0, |it| it + 1);
        self.text[start..].lines().next().unwrap_or_default().trim()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "define @f {\n  %a = add  i32 %x, 1\n  %b = mul i32 %a, %a\n  ret %b\n}\n\
        define @g {\n  %c = shl i32 %y, 3\n  %d = shl i32 %c, 33\n}\n";

    fn check(script: &str) -> Result<(), String> {
        let line = |(text, line): (&str, u32)| {
            let (name, pattern) = text.split_once(':').unwrap();
            (line, format!("CHECK{name}"), pattern.trim().to_owned())
        };
        let lines = Vec::from_iter(script.split('|').zip(1..).map(line));
        Script::new(&lines)
            .map_err(|fault| fault.to_string())?
            .check(TEXT)
    }

    #[test]
    fn lines_that_hold() {
        for script in [
            ": add i32   %x|-NEXT: mul|-SAME: %a, %a",
            ": [[A:%[a-z]]] = add|: mul i32 [[A]], [[A]]",
            "-LABEL: @f|-NOT: shl|-LABEL: @g|-NOT: mul|-COUNT-2: shl",
            "-DAG: mul|-DAG: add|: ret",
            "-DAG: shl|-DAG: shl|-NOT: shl",
            ": %y, 3{{$}}|: {{3{2}}}",
        ] {
            assert_eq!(check(script), Ok(()), "{script}");
        }
    }

    #[test]
    fn lines_that_do_not() {
        for (script, reason) in [
            (
                ": mul|: add",
                "`CHECK: add` is not found after `%b = mul i32 %a, %a`",
            ),
            (": add|-NEXT: ret", "`CHECK-NEXT: ret` is not in its place"),
            (": add|-SAME: mul", "`CHECK-SAME: mul` is not in its place"),
            (": add|-NOT: mul|: ret", "`CHECK-NOT: mul` finds `%b = mul"),
            ("-NOT: shl", "`CHECK-NOT: shl` finds"),
            ("-LABEL: @f|: shl|-LABEL: @g", "`CHECK: shl` is not found"),
            ("-COUNT-3: shl", "`CHECK-COUNT-3: shl` is not found"),
            ("-DAG: add|-DAG: add", "`CHECK-DAG: add` is not found"),
            (
                ": [[A:%.]] = add|: ret [[A]]",
                "`CHECK: ret [[A]]` is not found",
            ),
            (
                ": add|: [[B]]",
                "line 2: only an earlier line can define `B`",
            ),
            (": {{(}}", "line 1: the pattern cannot be read"),
            ("-NXT: add", "line 1: `CHECK-NXT` is not one of"),
            ("-NEXT: add", "line 1: CHECK-NEXT needs a line before it"),
        ] {
            let error = check(script).unwrap_err();
            assert!(error.starts_with(reason), "{script}: {error}");
        }
    }
}
