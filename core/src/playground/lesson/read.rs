//! Reads a lesson from Markdown, one block at a time.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::handout::{self, Piece};
use super::question::Unfinished;
use super::settings::{AnyViews, Settings, Views};
use super::task::TestFence;
use super::{Assignment, Fault, Lesson, Page, Task, fields};
use crate::playground::{ABOUT_BAD_BYTES, BAD_BYTES, SourceFile};

const LARGEST_LESSON: usize = 1 << 20;

/// The languages of fences that are listings, whatever their lines look like.
const LISTINGS: [&str; 7] = ["c", "llvm", "ll", "asm", "text", "python", "rules"];

/// Whether a text is meant as a lesson, even a faulty one.
pub fn is_meant_by(text: &str) -> bool {
    let mut lines = text.trim_start_matches('\u{feff}').trim_start().lines();
    lines.next().is_some_and(|first| first.trim() == "---")
        && lines.take(20).any(|line| line.starts_with("lesson:"))
}

/// For a reader that shows no views. The error begins with its line.
pub fn parse(text: &str) -> Result<Lesson, String> {
    parse_for(&AnyViews, text)
}

/// Also checks what the lesson says about these views.
pub fn parse_for(views: &dyn Views, text: &str) -> Result<Lesson, String> {
    if text.len() > LARGEST_LESSON {
        return Err(format!(
            "a lesson can have up to {} MB",
            LARGEST_LESSON >> 20
        ));
    }
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{a0}', " ");
    let body = text.trim_start();
    let blank_lines = text[..text.len() - body.len()].matches('\n').count();
    let mut reader = Reader::new(views);
    let (mut line, mut counted) = (blank_lines as u32 + 1, 0);
    for (tag, range) in blocks(body) {
        line += body[counted..range.start].matches('\n').count() as u32;
        counted = range.start;
        let read = reader.block(&tag, &body[range], line);
        read.map_err(|fault| fault.to_string())?;
    }
    if reader.settings.version.is_none() {
        Err("line 1: a lesson begins with `---`, `lesson: 1` and `---`, each on a line".into())
    } else if reader.lesson.files.is_empty() {
        Err("it has no program: put one in a fence such as ```c sum.c".into())
    } else if reader.lesson.pages.is_empty() {
        Err("it has no page: each begins with `## ` and a title".into())
    } else {
        reader.finish().map_err(|fault| fault.to_string())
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

fn heading(source: &str) -> String {
    let first = source.lines().next().unwrap_or_default();
    first.trim_matches(['#', ' ']).to_owned()
}

struct Reader<'a> {
    lesson: Lesson,
    settings: Settings<'a>,
    /// Those of the page that is being read.
    question: Option<Unfinished>,
    tests: Vec<TestFence>,
    /// Each with its line.
    solutions: Vec<(u32, SourceFile)>,
    /// What a students' copy would be made of.
    pieces: Vec<Piece>,
}

impl<'a> Reader<'a> {
    fn new(views: &'a dyn Views) -> Self {
        Self {
            lesson: Lesson::default(),
            settings: Settings::new(views),
            question: None,
            tests: Vec::new(),
            solutions: Vec::new(),
            pieces: Vec::new(),
        }
    }

    /// `line` is the block's first. An error refuses the whole lesson.
    fn block(&mut self, tag: &Tag, source: &str, line: u32) -> Result<(), Fault> {
        // A program's own reader judges those in its fence.
        let mut lines = source.lines().zip(line..);
        let damaged = lines.find(|(text, _)| text.contains(BAD_BYTES));
        if let (Some((_, line)), false) = (damaged, matches!(tag, Tag::CodeBlock(_))) {
            return Err(Fault::new(line, ABOUT_BAD_BYTES));
        }
        if self.is_assignment() {
            handout::guard(source, line, false)?;
        }
        let piece = match tag {
            Tag::MetadataBlock(_) => {
                self.read_settings(source, line)?;
                let (opening, rest) = source.split_once('\n').unwrap_or((source, ""));
                Some(Piece::Public(format!("{opening}\ncopy: students\n{rest}")))
            }
            Tag::Heading { level, .. } => {
                self.heading(*level, source, line)?;
                Some(Piece::Public(source.to_owned()))
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => self.fence(info, source, line)?,
            _ => self.prose(source, line, false)?,
        };
        self.pieces.extend(piece);
        Ok(())
    }

    fn is_assignment(&self) -> bool {
        self.settings.assignment.is_some()
    }

    fn heading(&mut self, level: HeadingLevel, source: &str, line: u32) -> Result<(), Fault> {
        let has_pages = !self.lesson.pages.is_empty();
        match level {
            HeadingLevel::H1 => {
                if has_pages {
                    let cause = "`# ` names the whole lesson; a page begins with `## `";
                    self.settings.fault(line, cause);
                }
                self.lesson.title = heading(source);
            }
            HeadingLevel::H2 => {
                self.finish_page()?;
                self.settings.begin_page(line, &self.lesson);
                self.lesson.pages.push(Page {
                    title: heading(source),
                    ..Page::default()
                });
            }
            _ if !has_pages => {
                let cause = "a question before the first page is never asked";
                self.settings.fault(line, cause);
            }
            _ if self.question.is_some() => {
                let cause = "a page can have one question; begin another page with `## `";
                return Err(Fault::new(line, cause));
            }
            _ => self.question = Some(Unfinished::new(line, heading(source))),
        }
        Ok(())
    }

    fn fence(&mut self, info: &str, source: &str, line: u32) -> Result<Option<Piece>, Fault> {
        let words = Vec::from_iter(info.split_whitespace());
        let is_new_format = self.settings.version > Some(1);
        match words[..] {
            ["show"] => self.read_settings(source, line)?,
            ["answer"] if is_new_format => {
                let question = self.question.as_mut();
                let cause = "an answer follows its question, which begins with `### `";
                (question.ok_or(Fault::new(line, cause))?).read_answer(source, line)?;
                return Ok(Some(self.part_of_answer(source)));
            }
            ["task" | "test" | "solution", ..] | [_, _, "solution"] if is_new_format => {
                return Ok(self.part_of_task(&words, source, line)?.map(Piece::Public));
            }
            _ if self.lesson.pages.is_empty() => return self.file(&words, source, line).map(Some),
            _ => return self.prose(source, line, LISTINGS.contains(&info)),
        }
        Ok(Some(Piece::Public(source.to_owned())))
    }

    fn file(&mut self, words: &[&str], source: &str, line: u32) -> Result<Piece, Fault> {
        let name = words.get(1).copied().unwrap_or("program");
        if self.is_assignment() && (words.len() != 2 || self.lesson.file(name).is_some()) {
            let cause = "a file's fence has its language and a name of its own, and then perhaps `solution`";
            return Err(Fault::new(line, cause));
        }
        let index = self.lesson.files.len();
        (self.lesson.files).push(SourceFile::new(name, fenced(source)));
        Ok(Piece::File(index, line, source.to_owned()))
    }

    fn part_of_answer(&self, source: &str) -> Piece {
        Piece::Answer(self.lesson.pages.len() - 1, source.to_owned())
    }

    /// Gives what the students' copy has in the fence's place.
    fn part_of_task(
        &mut self,
        words: &[&str],
        source: &str,
        line: u32,
    ) -> Result<Option<String>, Fault> {
        let refuse = |cause| Err(Fault::new(line, cause));
        if !self.is_assignment() {
            return refuse(
                "this belongs in an assignment; add `assignment: NAME` below `lesson: 2`",
            );
        }
        let task = self.lesson.pages.last_mut().map(|page| &mut page.task);
        match (words, task) {
            ([_, name, "solution"], _) => {
                let file = SourceFile::new(*name, fenced(source));
                self.solutions.push((line, file));
                Ok(None)
            }
            (["task", rest @ ..], Some(task @ None)) => {
                *task = Some(Task::read(rest, source, line)?);
                Ok(Some(source.to_owned()))
            }
            (["task", ..], _) => {
                refuse("each task needs a page of its own, which begins with `## `")
            }
            (["test", rest @ ..], Some(Some(_))) => {
                let test = TestFence::read(rest, source, line)?;
                let shown = test.stub().unwrap_or(source.to_owned());
                self.tests.push(test);
                Ok(Some(shown))
            }
            (["solution"], Some(Some(task))) if task.files().is_empty() => {
                let once = fields::set_once(&mut task.solution, "solution", fenced(source));
                once.map(|()| None).map_err(|cause| Fault::new(line, cause))
            }
            (_, Some(Some(_))) => {
                refuse("a file's solution has a fence such as ```python mine.py solution")
            }
            _ => refuse("this must follow a `task` fence on its page"),
        }
    }

    fn prose(&mut self, source: &str, line: u32, is_listing: bool) -> Result<Option<Piece>, Fault> {
        // A listing of a program may well have a label that looks like a setting.
        if !is_listing {
            if self.is_assignment() {
                handout::guard(source, line, true)?;
            }
            self.settings.find_strays(source, line);
        }
        let is_public = match (self.lesson.pages.last_mut(), &mut self.question) {
            // The paragraph after the title sums the lesson up. Others here are the teacher's notes.
            (None, _) => {
                matches!(self.pieces.last(), Some(Piece::Public(it)) if it.starts_with("# "))
            }
            (Some(page), None) => {
                page.text += &format!("{source}\n\n");
                true
            }
            (Some(_), Some(question)) => match question.add(source) {
                true => return Ok(Some(self.part_of_answer(source))),
                false => true,
            },
        };
        Ok(is_public.then(|| Piece::Public(source.to_owned())))
    }

    fn read_settings(&mut self, source: &str, first_line: u32) -> Result<(), Fault> {
        let read = |line, key: &str, value: &str| self.settings.read(line, key, value);
        fields::each(source, first_line, read)
    }

    fn finish_page(&mut self) -> Result<(), Fault> {
        let (settings, is_assignment) = (&self.settings, self.is_assignment());
        let Some(page) = self.lesson.pages.last_mut() else {
            return Ok(());
        };
        (page.scene, page.lines) = (settings.scene.clone(), settings.lines);
        if let Some(question) = self.question.take() {
            let version = settings.version.unwrap_or(1);
            let question = question.finish(&page.title, version, settings.is_handout)?;
            if question.points.is_some() && !is_assignment {
                let cause =
                    "only an assignment has points; add `assignment: NAME` below `lesson: 2`";
                return Err(Fault::new(question.line, cause));
            }
            page.question = Some(question);
        }
        if let Some(task) = &mut page.task {
            for (test, number) in self.tests.drain(..).zip(1..) {
                let test = test.finish(number, task, &page.scene)?;
                task.tests.push(test);
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Lesson, Fault> {
        self.finish_page()?;
        let (mut lesson, is_handout) = (self.lesson, self.settings.is_handout);
        lesson.faults = self.settings.faults;
        let Some(name) = self.settings.assignment else {
            return Ok(lesson);
        };
        let mut solutions = self.solutions.iter();
        if let Some((line, file)) = solutions.find(|it| !lesson.has_students_write(&it.1.name)) {
            let cause = format!("no task has students write `{}`", file.name);
            return Err(Fault::new(*line, cause));
        }
        let faults = handout::check(&lesson, &self.pieces, is_handout)?;
        lesson.faults.extend(faults);
        lesson.assignment = Some(Assignment {
            name,
            secret_files: handout::secret_files(&lesson),
            solutions: self.solutions.into_iter().map(|it| it.1).collect(),
            handout: (!is_handout).then(|| handout::write(&lesson, &self.pieces)),
        });
        Ok(lesson)
    }
}
