//! Skims text that LLVM or our own printer has written. Both put each item on a line of its own, so
//! this needs no parser, and is many times faster than one.

use std::fmt::Write;
use std::hash::Hasher;
use std::ops::Range;

use fnv::FnvHasher;

/// The text of a module, or of some functions, taken apart.
#[derive(Default)]
pub struct Parts<'a> {
    /// The lines of settings, comdats and named metadata.
    pub preamble: Vec<&'a str>,
    pub types: Vec<&'a str>,
    pub globals: Vec<GlobalText<'a>>,
    /// Each group's number, and what follows its `=`.
    pub groups: Vec<(u32, &'a str)>,
    /// Likewise.
    pub nodes: Vec<(u32, &'a str)>,
    /// It ends in the middle of a function.
    pub is_cut_short: bool,
}

pub struct GlobalText<'a> {
    /// With its `@`.
    pub name: &'a str,
    pub text: &'a str,
    /// What the comment `; Function Attrs:` above it lists.
    pub attributes: &'a str,
}

impl<'a> Parts<'a> {
    /// Lines that are no IR, such as clang's warnings, are passed over.
    pub fn of(mut rest: &'a str) -> Self {
        let mut parts = Self::default();
        let mut attributes = "";
        while !rest.is_empty() {
            let length = match rest.starts_with("define ") {
                true => rest.find("\n}").map(|end| end + 2),
                false => Some(rest.find('\n').unwrap_or(rest.len())),
            };
            let Some(length) = length else {
                parts.is_cut_short = true;
                break;
            };
            let text = &rest[..length];
            rest = rest.get(length + 1..).unwrap_or_default();
            let above = std::mem::take(&mut attributes);
            match text.strip_prefix("; Function Attrs: ") {
                Some(listed) => attributes = listed,
                None => parts.add(text, above),
            }
        }
        parts
    }

    fn add(&mut self, text: &'a str, attributes: &'a str) {
        let begins = |beginnings: &[&str]| beginnings.iter().any(|it| text.starts_with(it));
        let numbered = |prefix: &str| {
            let (number, contents) = text.strip_prefix(prefix)?.split_once(" = ")?;
            Some((number.parse().ok()?, contents))
        };
        if begins(&["define ", "declare "]) || (begins(&["@"]) && text.contains(" = ")) {
            let name = globals(text).next().map(|name| &text[name]);
            self.globals.extend(name.map(|name| GlobalText {
                name,
                text,
                attributes,
            }));
        } else if let Some(node) = numbered("!") {
            self.nodes.push(node);
        } else if let Some(group) = numbered("attributes #") {
            self.groups.push(group);
        } else if begins(&["%"]) && text.contains(" = type ") {
            self.types.push(text);
        } else if begins(&[
            "source_filename = ",
            "target datalayout",
            "target triple",
            "module asm ",
        ]) || (begins(&["$"]) && text.contains(" = comdat "))
            || (begins(&["!"]) && text.contains(" = !{"))
        {
            self.preamble.push(text);
        }
    }
}

/// The place after the string that opens at `quote`.
fn after_string(bytes: &[u8], quote: usize) -> usize {
    let length = bytes[quote + 1..].iter().position(|&byte| byte == b'"');
    length.map_or(bytes.len(), |length| quote + length + 2)
}

/// The place of the first byte from `start` on that is not `wanted`.
fn after_all(bytes: &[u8], start: usize, wanted: impl Fn(u8) -> bool) -> usize {
    start + bytes[start..].iter().take_while(|&&it| wanted(it)).count()
}

/// Where globals are named, each with its `@`.
pub fn globals(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut next) = (text.as_bytes(), 0);
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte);
    std::iter::from_fn(move || {
        loop {
            let start = after_all(bytes, next, |byte| byte != b'"' && byte != b'@');
            if *bytes.get(start)? == b'"' {
                next = after_string(bytes, start);
                continue;
            }
            next = match bytes.get(start + 1) {
                Some(b'"') => after_string(bytes, start + 1),
                _ => after_all(bytes, start + 1, is_in_name),
            };
            return Some(start..next);
        }
    })
}

/// What a number stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// `%7`, or the label `7:`.
    Local,
    /// `!7`
    Node,
    /// `#7`
    Group,
}

pub struct Number {
    pub sort: Sort,
    pub value: u32,
    pub digits: Range<usize>,
}

pub fn numbers(text: &str) -> impl Iterator<Item = Number> {
    let (bytes, mut next) = (text.as_bytes(), 0);
    let is_plain = |byte| !matches!(byte, b'"' | b'%' | b'!' | b'#' | b'\n');
    std::iter::from_fn(move || {
        loop {
            let start = after_all(bytes, next, is_plain);
            let sort = match *bytes.get(start)? {
                b'"' => {
                    next = after_string(bytes, start);
                    continue;
                }
                b'!' => Sort::Node,
                b'#' => Sort::Group,
                _ => Sort::Local,
            };
            next = after_all(bytes, start + 1, |byte| byte.is_ascii_digit());
            let digits = start + 1..next;
            if let Ok(value) = text[digits.clone()].parse() {
                return Some(Number {
                    sort,
                    value,
                    digits,
                });
            }
        }
    })
}

/// The text with other numbers. `None` if `new` has none for one of them.
pub fn renumbered(text: &str, mut new: impl FnMut(Sort, u32) -> Option<u32>) -> Option<String> {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for number in numbers(text) {
        let value = new(number.sort, number.value)?;
        if value != number.value {
            let _ = write!(result, "{}{value}", &text[done..number.digits.start]);
            done = number.digits.end;
        }
    }
    Some(result + &text[done..])
}

/// A digest of the text without the numbers that are `ignored`.
pub fn shape(text: &str, mut ignored: impl FnMut(&Number) -> bool) -> u64 {
    let (mut hasher, mut done) = (FnvHasher::default(), 0);
    for number in numbers(text).filter(|it| ignored(it)) {
        hasher.write(&text.as_bytes()[done..number.digits.start]);
        done = number.digits.end;
    }
    hasher.write(&text.as_bytes()[done..]);
    hasher.finish()
}

/// The label that a line of a function is, without its colon and its comment.
pub fn label(line: &str) -> Option<&str> {
    let end = match line.as_bytes().first()? {
        b'"' => after_string(line.as_bytes(), 0),
        _ => line.find([':', ' '])?,
    };
    (end > 0 && line[end..].starts_with(':')).then(|| &line[..end])
}

/// The number of the unnamed block or value that a line of a function defines.
pub fn defined_number(line: &str) -> Option<u32> {
    match line.strip_prefix("  %") {
        Some(rest) => rest.split(' ').next()?.parse().ok(),
        None => label(line)?.parse().ok(),
    }
}

/// A global's text without the comments after its labels, which change with every use list.
pub fn without_comments(text: &str) -> String {
    let lines = text.lines().map(|line| match label(line) {
        Some(label) => &line[..=label.len()],
        None => line,
    });
    Vec::from_iter(lines).join("\n")
}

/// A global's text without its metadata, its debug records, and the attribute groups of its calls.
pub fn bare(text: &str) -> String {
    Vec::from_iter(without_comments(text).lines().filter_map(bare_line)).join("\n")
}

/// `None` if the line means nothing without its metadata.
fn bare_line(line: &str) -> Option<String> {
    let is_in_body = line.starts_with(' ');
    if line.trim_start().starts_with("#dbg_") {
        return None;
    }
    let (mut result, mut done) = (String::new(), 0);
    for number in numbers(line) {
        let before = line[done..number.digits.start - 1].trim_end();
        let kept = match (number.sort, before.rsplit_once(' ')) {
            (Sort::Group, _) if is_in_body => before,
            (Sort::Node, Some((kept, kind))) if kind.starts_with('!') => kept.trim_end_matches(','),
            (Sort::Node, _) => return None,
            _ => continue,
        };
        result += kept;
        done = number.digits.end;
    }
    Some(result + &line[done..])
}
