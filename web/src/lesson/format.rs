//! Reads a lesson from Markdown. `docs/teaching.md` describes the format.

use std::collections::BTreeMap;
use std::ops::Range;

use passwalk_core::playground::{ABOUT_BAD_BYTES, BAD_BYTES, SourceFile, Target};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use super::settings::{self, Settings};
use crate::view::ViewId;

const LARGEST_LESSON: usize = 1 << 20;

#[derive(Default)]
pub struct Lesson {
    pub title: String,
    pub files: Vec<SourceFile>,
    /// There is at least one.
    pub pages: Vec<Page>,
    /// Those that show without running anything.
    pub faults: Vec<Fault>,
}

/// A line that does not do what its author meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fault {
    pub line: u32,
    pub cause: String,
}

/// Where the lesson gives those settings of a page that only a run can check.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    pub passes: u32,
    pub at: u32,
    pub function: u32,
}

#[derive(Clone, Default)]
pub struct Page {
    pub title: String,
    pub scene: Scene,
    pub lines: Lines,
    /// In Markdown, as all the texts here.
    pub text: String,
    pub question: Option<Question>,
}

/// What the playground shows beside a page.
#[derive(Clone, Default, PartialEq)]
pub struct Scene {
    pub passes: String,
    pub target: Target,
    /// A path of rows in the history, with ` / ` between them.
    pub at: String,
    pub views: Vec<ViewId>,
    pub function: Option<String>,
    /// The state of views, as JSON under their keys.
    pub states: BTreeMap<String, String>,
}

#[derive(Clone, Default)]
pub struct Question {
    line: u32,
    pub text: String,
    /// Each with whether it is right.
    pub choices: Vec<(String, bool)>,
    /// What is shown once the student has answered.
    pub explanation: String,
}

/// Whether a text is meant as a lesson, even a faulty one.
pub fn is_meant_by(text: &str) -> bool {
    let mut lines = text.trim_start_matches('\u{feff}').trim_start().lines();
    lines.next().is_some_and(|first| first.trim() == "---")
        && lines.take(20).any(|line| line.starts_with("lesson:"))
}

/// The error begins with its line.
pub fn parse(text: &str) -> Result<Lesson, String> {
    if text.len() > LARGEST_LESSON {
        return Err(format!(
            "a lesson can have up to {} MB",
            LARGEST_LESSON >> 20
        ));
    }
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\u{a0}', " ");
    let body = text.trim_start();
    let blank_lines = text[..text.len() - body.len()].matches('\n').count();
    let mut reader = Reader::default();
    let (mut line, mut counted) = (blank_lines as u32 + 1, 0);
    for (tag, range) in blocks(body) {
        line += body[counted..range.start].matches('\n').count() as u32;
        counted = range.start;
        let read = reader.block(&tag, &body[range], line);
        read.map_err(|Fault { line, cause }| format!("line {line}: {cause}"))?;
    }
    let Reader {
        mut lesson,
        settings,
    } = reader;
    lesson.faults = settings.faults;
    let lacks_answer = |it: &&Question| it.choices.iter().all(|choice| !choice.1);
    let mut pages = lesson.pages.iter();
    match pages.find_map(|page| Some((page, page.question.as_ref().filter(lacks_answer)?))) {
        _ if !settings.has_version => {
            Err("line 1: a lesson begins with `---`, `lesson: 1` and `---`, each on a line".into())
        }
        _ if lesson.files.is_empty() => {
            Err("it has no program: put one in a fence such as ```c sum.c".into())
        }
        _ if lesson.pages.is_empty() => {
            Err("it has no page: each begins with `## ` and a title".into())
        }
        Some((page, question)) => Err(format!(
            "line {}: the question in “{}” needs a right choice, marked `- [x]`",
            question.line, page.title
        )),
        None => Ok(lesson),
    }
}

fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter()
}

/// The elements that are in no other.
fn blocks(text: &str) -> Vec<(Tag<'_>, Range<usize>)> {
    let (mut found, mut depth) = (Vec::new(), 0);
    for (event, range) in events(text) {
        match event {
            Event::Start(tag) => {
                found.extend((depth == 0).then_some((tag, range)));
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    found
}

/// What is between a code block's fences.
fn fenced(block: &str) -> String {
    let inside = events(block).take_while(|(event, _)| *event != Event::End(TagEnd::CodeBlock));
    let text = |(event, _)| match event {
        Event::Text(text) => Some(text.into_string()),
        _ => None,
    };
    inside.filter_map(text).collect()
}

#[derive(Default)]
struct Reader {
    lesson: Lesson,
    settings: Settings,
}

impl Reader {
    /// `line` is the block's first. An error refuses the whole lesson.
    fn block(&mut self, tag: &Tag, source: &str, line: u32) -> Result<(), Fault> {
        // A program's own reader judges those in its fence.
        let mut lines = source.lines().zip(line..);
        let damaged = lines.find(|(text, _)| text.contains(BAD_BYTES));
        if let (Some((_, line)), false) = (damaged, matches!(tag, Tag::CodeBlock(_))) {
            let cause = ABOUT_BAD_BYTES.into();
            return Err(Fault { line, cause });
        }
        let heading = || {
            source
                .lines()
                .next()
                .unwrap_or_default()
                .trim_matches(['#', ' '])
                .to_owned()
        };
        let has_pages = !self.lesson.pages.is_empty();
        match tag {
            Tag::MetadataBlock(_) => self.read_settings(source, line)?,
            Tag::Heading {
                level: HeadingLevel::H1,
                ..
            } => {
                if has_pages {
                    let cause = "`# ` names the whole lesson; a page begins with `## `";
                    self.settings.fault(line, cause);
                }
                self.lesson.title = heading();
            }
            Tag::Heading {
                level: HeadingLevel::H2,
                ..
            } => {
                self.settings.begin_page(!has_pages);
                self.lesson.pages.push(Page {
                    title: heading(),
                    ..Page::default()
                });
                self.set_scene();
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) if &**info == "show" => {
                self.read_settings(source, line)?
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) if !has_pages => {
                let name = info.split_whitespace().nth(1).unwrap_or("program");
                self.lesson
                    .files
                    .push(SourceFile::new(name, fenced(source)));
            }
            _ => {
                self.find_stray_settings(tag, source, line);
                match (self.lesson.pages.last_mut(), tag) {
                    (None, Tag::Heading { .. }) => {
                        let cause = "a question before the first page is never asked";
                        self.settings.fault(line, cause);
                    }
                    (None, _) => {}
                    (
                        Some(Page {
                            question: Some(_), ..
                        }),
                        Tag::Heading { .. },
                    ) => {
                        let cause =
                            "a page can have one question; begin another page with `## `".into();
                        return Err(Fault { line, cause });
                    }
                    (Some(page), Tag::Heading { .. }) => {
                        page.question = Some(Question {
                            line,
                            text: heading(),
                            ..Question::default()
                        })
                    }
                    (
                        Some(Page {
                            question: Some(question),
                            ..
                        }),
                        _,
                    ) => add_to_question(question, source),
                    (Some(page), _) => page.text += &format!("{source}\n\n"),
                }
            }
        }
        Ok(())
    }

    /// Lines of `key: value` between two fences.
    fn read_settings(&mut self, source: &str, first_line: u32) -> Result<(), Fault> {
        for (text, line) in source.lines().zip(first_line..).skip(1) {
            if !text.trim().trim_matches(['-', '`', '~']).is_empty() {
                let read = self.settings.read(line, text);
                read.map_err(|cause| Fault { line, cause })?;
            }
        }
        self.set_scene();
        Ok(())
    }

    fn set_scene(&mut self) {
        if let Some(page) = self.lesson.pages.last_mut() {
            (page.scene, page.lines) = (self.settings.scene.clone(), self.settings.lines);
        }
    }

    /// Such as those of a fence that is misnamed, or that is inside a list.
    fn find_stray_settings(&mut self, tag: &Tag, source: &str, first_line: u32) {
        let mut lines = source.lines().zip(first_line..);
        let stray =
            lines.find(|(text, _)| settings::is_setting(text.trim_start_matches(['>', ' '])));
        // A listing of a program may well have such a label.
        let is_listing = matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(info))
            if ["c", "llvm", "ll", "asm", "text"].contains(&&**info));
        if let Some((_, line)) = stray.filter(|_| !is_listing) {
            let cause = "this setting has no effect here; put it in a `show` fence, outside any list or quote";
            self.settings.fault(line, cause);
        }
    }
}

fn add_to_question(question: &mut Question, source: &str) {
    let choice = |line: &str| {
        let (mark, text) = line
            .strip_prefix(['-', '*'])?
            .trim_start()
            .strip_prefix('[')?
            .split_once(']')?;
        Some((text.trim().to_owned(), mark.eq_ignore_ascii_case("x")))
    };
    if !question.choices.is_empty() {
        question.explanation += &format!("{source}\n\n");
    } else if choice(source).is_none() {
        question.text += &format!("\n\n{source}");
    } else {
        for line in source.lines() {
            match (choice(line), question.choices.last_mut()) {
                (Some(next), _) => question.choices.push(next),
                (None, Some((text, _))) => *text += &format!(" {}", line.trim()),
                (None, None) => {}
            }
        }
    }
}
