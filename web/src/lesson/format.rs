//! Reads a lesson from Markdown. `docs/teaching.md` describes the format.

use std::collections::BTreeMap;
use std::ops::Range;

use passwalk_core::playground::{ABOUT_BAD_BYTES, BAD_BYTES, SourceFile, Target};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::VIEWS;
use crate::view::{View, ViewId};

const VERSION: u32 = 1;
const LARGEST_LESSON: usize = 1 << 20;

#[derive(Default)]
pub struct Lesson {
    pub title: String,
    pub files: Vec<SourceFile>,
    /// There is at least one.
    pub pages: Vec<Page>,
}

#[derive(Clone, Default)]
pub struct Page {
    pub title: String,
    pub scene: Scene,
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
    let text = text.trim_start();
    let mut reader = Reader {
        text,
        lesson: Lesson::default(),
        scene: Scene::default(),
        has_version: false,
    };
    for (tag, range) in blocks(text) {
        reader
            .block(&tag, range.clone())
            .map_err(|(offset, cause)| {
                format!(
                    "line {}: {cause}",
                    text[..range.start + offset].matches('\n').count() + 1
                )
            })?;
    }
    let lesson = reader.lesson;
    let has_no_answer = |page: &&Page| {
        page.question
            .as_ref()
            .is_some_and(|it| it.choices.iter().all(|choice| !choice.1))
    };
    match lesson.pages.iter().find(has_no_answer) {
        _ if !reader.has_version => {
            Err("line 1: a lesson begins with `---`, `lesson: 1` and `---`, each on a line".into())
        }
        _ if lesson.files.is_empty() => {
            Err("it has no program: put one in a fence such as ```c sum.c".into())
        }
        _ if lesson.pages.is_empty() => {
            Err("it has no page: each begins with `## ` and a title".into())
        }
        Some(page) => Err(format!(
            "the question in “{}” needs a right choice, marked `- [x]`",
            page.title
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

/// Where in its block the fault is, and its cause.
type Fault = (usize, String);

struct Reader<'a> {
    text: &'a str,
    lesson: Lesson,
    /// What the next page starts from.
    scene: Scene,
    has_version: bool,
}

impl Reader<'_> {
    fn block(&mut self, tag: &Tag, range: Range<usize>) -> Result<(), Fault> {
        let source = &self.text[range];
        // A program's own reader judges those in its fence.
        if let (Some(offset), false) = (source.find(BAD_BYTES), matches!(tag, Tag::CodeBlock(_))) {
            return Err((offset, ABOUT_BAD_BYTES.into()));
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
            Tag::MetadataBlock(_) => self.settings(source)?,
            Tag::Heading {
                level: HeadingLevel::H1,
                ..
            } => self.lesson.title = heading(),
            Tag::Heading {
                level: HeadingLevel::H2,
                ..
            } => {
                // The pipeline, the place and the views carry over.
                (self.scene.function, self.scene.states) = Default::default();
                self.lesson.pages.push(Page {
                    title: heading(),
                    scene: self.scene.clone(),
                    ..Page::default()
                });
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) if &**info == "show" => {
                self.settings(source)?
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) if !has_pages => {
                let name = info.split_whitespace().nth(1).unwrap_or("program");
                self.lesson
                    .files
                    .push(SourceFile::new(name, fenced(source)));
            }
            _ => match (self.lesson.pages.last_mut(), tag) {
                (None, _) => {}
                (
                    Some(Page {
                        question: Some(_), ..
                    }),
                    Tag::Heading { .. },
                ) => {
                    return Err((
                        0,
                        "a page can have one question; begin another page with `## `".into(),
                    ));
                }
                (Some(page), Tag::Heading { .. }) => {
                    page.question = Some(Question {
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
            },
        }
        Ok(())
    }

    /// Lines of `key: value` between two fences.
    fn settings(&mut self, source: &str) -> Result<(), Fault> {
        let mut offset = 0;
        for line in source.split_inclusive('\n') {
            if !line.trim().trim_matches(['-', '`', '~']).is_empty() && offset > 0 {
                let (key, value) = line
                    .split_once(':')
                    .ok_or((offset, "a setting is `key: value`".to_owned()))?;
                self.set(key.trim(), value.trim())
                    .map_err(|cause| (offset, cause))?;
            }
            offset += line.len();
        }
        if let Some(page) = self.lesson.pages.last_mut() {
            page.scene = self.scene.clone();
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let scene = &mut self.scene;
        match key {
            "lesson" if value.parse().is_ok_and(|version: u32| version <= VERSION) => {
                self.has_version = true
            }
            "lesson" => {
                return Err(format!(
                    "this release reads lessons of format {VERSION}, and this has {value}"
                ));
            }
            "passes" => (scene.passes, scene.at) = (value.to_owned(), String::new()),
            "target" => {
                scene.target = value
                    .parse()
                    .map_err(|_| "the targets are sse2, avx and avx2")?
            }
            "at" => scene.at = value.to_owned(),
            "function" => scene.function = Some(format!("@{}", value.trim_start_matches('@'))),
            "views" => scene.views = value.split(',').map(view_title).collect::<Result<_, _>>()?,
            // A claim about the screen, which only tests read.
            "expect" => {}
            _ if let Some(view) = key.strip_prefix("set ") => {
                scene.states.insert(view.to_owned(), value.to_owned());
            }
            _ => {
                return Err(format!(
                    "`{key}` is no setting; they are passes, target, at, function, views, expect and set"
                ));
            }
        }
        Ok(())
    }
}

fn view_title(name: &str) -> Result<ViewId, String> {
    let titles = || VIEWS.iter().map(|view| view.id.name());
    View::named(name.trim()).map(|view| view.id).ok_or_else(|| {
        format!(
            "there is no view `{}`; they are {}",
            name.trim(),
            Vec::from_iter(titles()).join(", ")
        )
    })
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
