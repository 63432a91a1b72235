//! Reads a file of rules. Each line is a pattern, and perhaps a title and a reason:
//!
//! ```text
//! (mul x 8) => (shl x 3)  "make {r} a shift" "8 is 2 to the third."  # A comment.
//! ```

use std::ops::Range;

use super::super::pattern::trial::{self, Verdict};
use super::super::pattern::{self, Author, Mistake, Pattern};
use super::super::table;
use super::{OwnRule, OwnRules};
use crate::ir::{Complaint, Span};
use crate::text::{ABOUT_BAD_BYTES, BAD_BYTES, line_ends};
use crate::trace::Rule;

const MOST_RULES: usize = 1000;
const LONGEST_LINE: usize = 2000;
/// Past this many, more complaints only bury the first.
const MOST_COMPLAINTS: usize = 20;
/// A word processor turns the first into the others.
const QUOTES: [char; 3] = ['"', '“', '”'];

impl OwnRules {
    /// A pass with this name that has no rules yet.
    pub fn named(name: &str, file: &str) -> Self {
        Self {
            name: name.to_owned(),
            summary: format!("Applies the rules of {file}"),
            rules: Vec::new(),
        }
    }

    /// Adds the rules of a text whose spans begin at `base`. The error has each line's first mistake.
    pub fn read(&mut self, text: &str, base: u32) -> Result<(), Vec<Complaint>> {
        let mut errors = Vec::new();
        let mut start = text.len() - text.trim_start_matches('\u{feff}').len();
        for (end, line) in line_ends(text).chain([text.len()]).zip(1..) {
            let offset = base + start as u32;
            let span = |range: Range<usize>| Span {
                start: offset + range.start as u32,
                end: offset + range.end as u32,
            };
            match read_line(&text[start..end], line) {
                Ok(None) => {}
                Ok(Some((rule, patterns, range))) => self.rules.push(OwnRule {
                    rule: rule.into(),
                    patterns,
                    line,
                    span: span(range),
                }),
                Err(Mistake { range, message }) => {
                    errors.push(Complaint::new(span(range), message))
                }
            }
            if let Some(surplus) = self.rules.get(MOST_RULES) {
                let message = format!("a file can have at most {MOST_RULES} rules");
                return Err(vec![Complaint::new(surplus.span, message)]);
            } else if errors.len() == MOST_COMPLAINTS {
                break;
            }
            start = end + 1;
        }
        errors.is_empty().then_some(()).ok_or(errors)
    }

    /// Tries each rule on small inputs, and has a warning for each that is wrong or cannot be tried.
    pub fn doubts(&self) -> Vec<Complaint> {
        // Ours are tried by the tests, and a copy of them all would take seconds.
        let is_ours = |text: &str| table::entries().any(|entry| entry.lines.contains(&text));
        let doubt = |own: &OwnRule| {
            let message = match trial::of(&own.patterns) {
                Verdict::Right => return None,
                Verdict::Wrong(example) => format!("this rule is wrong: {example}"),
                Verdict::NeverApplied => "this rule applied to none of the numbers that it was tried on, so it is not checked. Do its types and conditions fit together?".to_owned(),
                Verdict::TooLarge => "this rule has too many cases to try them all. Those that were tried are right".to_owned(),
            };
            Some(Complaint::new(own.span, message))
        };
        let new = self.rules.iter().filter(|own| !is_ours(own.rule.name()));
        new.filter_map(doubt).take(MOST_COMPLAINTS).collect()
    }
}

/// A rule, with the place of its pattern in the line.
type ReadRule = (Rule<String>, Vec<Pattern>, Range<usize>);

fn read_line(line: &str, number: usize) -> Result<Option<ReadRule>, Mistake> {
    let end = line
        .find(|it| it == '#' || QUOTES.contains(&it))
        .unwrap_or(line.len());
    let (written, sentences) = (&line[..end], sentences(line, end)?);
    let range = end - written.trim_start().len()..written.trim_end().len();
    let meant = sentences.last().map_or(end, |last| last.end);
    if let Some(start) = line[..meant].find(BAD_BYTES) {
        return Err(mistake(
            start..start + BAD_BYTES.len_utf8(),
            ABOUT_BAD_BYTES,
        ));
    } else if meant > LONGEST_LINE {
        return Err(mistake(
            0..1,
            format!("a rule can be at most {LONGEST_LINE} bytes long"),
        ));
    } else if range.is_empty() {
        let stray = |it: &Range<usize>| {
            mistake(
                it.clone(),
                "a title and a reason must be on the line of their rule",
            )
        };
        return sentences.first().map(stray).map_or(Ok(None), Err);
    }
    let patterns = pattern::parse(written, Author::User)?;
    let names = &patterns[0].names;
    if patterns.iter().any(|pattern| pattern.names != *names) {
        return Err(mistake(
            range,
            "each alternative must match the same variables",
        ));
    }
    for sentence in &sentences {
        check_placeholders(line, sentence.clone(), names)?;
    }
    // Links store the name, so it must not depend on the number of the line.
    let name = Vec::from_iter(written.split_whitespace()).join(" ");
    let given = |index: usize| Some(line[sentences.get(index)?.clone()].to_owned());
    let verb = if patterns[0].right.is_some() {
        "rewrite"
    } else {
        "leave"
    };
    let rule = Rule {
        facts: names.join(" "),
        title: given(0).unwrap_or(format!("{verb} {{{}}}", names[0])),
        why: given(1).unwrap_or_else(|| plain_reason(&name, number, names)),
        name,
    };
    Ok(Some((rule, patterns, range)))
}

/// The insides of the strings from `start` on.
fn sentences(line: &str, mut start: usize) -> Result<Vec<Range<usize>>, Mistake> {
    let mut found = Vec::new();
    loop {
        let rest = line[start..].trim_start();
        let here = line.len() - rest.len();
        let inside = match rest.strip_prefix(QUOTES) {
            _ if rest.is_empty() || rest.starts_with('#') => return Ok(found),
            Some(inside) if found.len() < 2 => inside,
            _ => {
                return Err(mistake(
                    here..line.len(),
                    "a rule ends after its title and its reason, each in quotes",
                ));
            }
        };
        let Some((sentence, after)) = inside.split_once(QUOTES) else {
            return Err(mistake(here..line.len(), "this quote is never closed"));
        };
        let first = line.len() - inside.len();
        found.push(first..first + sentence.len());
        start = line.len() - after.len();
    }
}

fn check_placeholders(line: &str, sentence: Range<usize>, names: &[String]) -> Result<(), Mistake> {
    let text = &line[sentence.clone()];
    for (start, _) in text.match_indices('{') {
        let name = text[start + 1..].split_once('}').map(|it| it.0);
        if !name.is_some_and(|name| names.iter().any(|known| known == name)) {
            let start = sentence.start + start;
            let known = Vec::from_iter(names.iter().map(|name| format!("{{{name}}}")));
            let range = start..start + name.map_or(1, |it| it.len() + 2);
            return Err(mistake(
                range,
                format!(
                    "this rule's sentences can mention only {}",
                    known.join(", ")
                ),
            ));
        }
    }
    Ok(())
}

fn plain_reason(rule: &str, line: usize, names: &[String]) -> String {
    let meaning = |name: &String| format!(", and {name} is {{{name}}}");
    let meanings: String = names[1..].iter().map(meaning).collect();
    format!("{{{}}} matches {rule} of line {line}{meanings}.", names[0])
}

fn mistake(range: Range<usize>, message: impl Into<String>) -> Mistake {
    Mistake {
        range,
        message: message.into(),
    }
}
