//! What only an assignment must hold to, and its students' copy.
//!
//! The copy is built up from the pieces that are known to be public. A mistake that could make a
//! secret look like one of those refuses the whole assignment.

use std::collections::BTreeSet;

use super::{Fault, Key, Lesson, Question, Requirement, Subject, Task, TaskKind, Test, pass_names};
use crate::playground::SourceFile;

/// A stretch of the teacher's text.
pub enum Piece {
    Public(String),
    /// The fence of the lesson's file with this index, and its line.
    File(usize, u32, String),
    /// Choices, an answer or an explanation on the page with this index.
    Answer(usize, String),
}

/// Refuses a block in which a secret would pass for text: an unclosed or misnamed fence, or one that
/// is inside a list.
pub fn guard(source: &str, first_line: u32, is_prose: bool) -> Result<(), Fault> {
    const SECRETS: [&str; 4] = ["test", "hidden", "answer", "solution"];
    for (text, line) in source.lines().zip(first_line..) {
        let text = text.trim_start_matches(|it: char| !it.is_alphabetic() && !"`~".contains(it));
        let is_fence = text.starts_with("```") || text.starts_with("~~~");
        let mut words = text.split(['`', '~', ' ', '\t']).map(str::to_lowercase);
        let is_secret = is_fence && words.any(|word| SECRETS.contains(&word.as_str()));
        if is_secret && (is_prose || line > first_line) {
            let cause = "students would see this fence; write its name in lower case, outside any list or quote, and close the fence before it";
            return Err(Fault::new(line, cause));
        }
        if is_prose && text.starts_with("points:") {
            let cause = "students would see this as text; `points` belongs in a `test` or an `answer` fence";
            return Err(Fault::new(line, cause));
        }
    }
    Ok(())
}

/// Refuses an assignment that cannot be graded. Gives the faults of one that can.
pub fn check(lesson: &Lesson, pieces: &[Piece], is_handout: bool) -> Result<Vec<Fault>, Fault> {
    let (mut titles, mut faults) = (BTreeSet::new(), Vec::new());
    for page in &lesson.pages {
        if !titles.insert(&page.title) {
            let cause = "two pages have this title, and hand-ins are matched to pages by title";
            return Err(Fault::new(page.lines.title, cause));
        }
        require_program(lesson, &page.scene.program, page.lines.program)?;
        if let Some(task) = &page.task {
            check_task(lesson, task, is_handout)?;
            faults.extend(foresee_cheat(task).filter(|_| !is_handout));
        }
    }
    let used = files_used(lesson, true);
    for piece in pieces {
        if let &Piece::File(index, line, _) = piece
            && !used.contains(&index)
        {
            faults.push(Fault::new(line, "no page and no test uses this file"));
        }
    }
    Ok(faults)
}

fn require_program(lesson: &Lesson, names: &[String], line: u32) -> Result<(), Fault> {
    let is_program = |name: &&String| lesson.file(name).is_some_and(|it| it.pass_name().is_none());
    match names.iter().find(|name| !is_program(name)) {
        Some(name) => Err(Fault::new(line, format!("there is no program `{name}`"))),
        None if names.is_empty() => Err(Fault::new(line.max(1), "there is no program")),
        None => Ok(()),
    }
}

fn check_task(lesson: &Lesson, task: &Task, is_handout: bool) -> Result<(), Fault> {
    let mut passes = Vec::new();
    for name in task.files() {
        let cause =
            format!("there is no starter `{name}`, which must be a file of rules or a script");
        let pass = lesson.file(name).and_then(SourceFile::pass_name);
        passes.push(pass.ok_or(Fault::new(task.line, cause))?);
    }
    if task.tests.is_empty() {
        return Err(Fault::new(task.line, "this task has no test"));
    }
    for test in task.tests.iter().filter(|it| !(is_handout && it.is_hidden)) {
        require_program(lesson, &test.program, test.line)?;
        if !passes.is_empty() && !pass_names(&test.passes).any(|name| passes.contains(&name)) {
            let cause = format!(
                "this test does not run `{}`; name it in `passes`",
                passes[0]
            );
            return Err(Fault::new(test.line, cause));
        }
    }
    Ok(())
}

/// A result that only gives the answers that the student has seen meets every bound, and has none of
/// the lines that it should not have.
fn foresee_cheat(task: &Task) -> Option<Fault> {
    let is_about_ir = |(_, requirement): &(u32, Requirement)| {
        use Requirement::*;
        matches!(requirement, Size(..) | Executed(_) | Lines(Subject::Ir, _))
    };
    let has_surprise = |test: &Test| {
        let alike = task.tests.iter().filter(|it| it.result() == test.result());
        let (hidden, seen): (Vec<_>, Vec<_>) = alike.partition(|it| it.is_hidden);
        let mut runs = hidden.iter().flat_map(|it| &it.runs);
        runs.any(|run| seen.iter().all(|it| !it.runs.contains(run)))
    };
    let has_proof = |test: &Test| {
        (test.requirements.iter()).any(|it| matches!(it.1, Requirement::Proof { .. }))
    };
    let mut visible = task
        .tests
        .iter()
        .filter(|it| !it.is_hidden && !has_proof(it));
    let test = visible.find(|it| it.requirements.iter().any(is_about_ir) && !has_surprise(it))?;
    let cause = "printing the known output would pass this test; add a hidden one with the same program and passes, and other input";
    (task.kind != TaskKind::Pipeline).then(|| Fault::new(test.line, cause))
}

/// The indices of the files that some page or test names.
fn files_used(lesson: &Lesson, with_secrets: bool) -> BTreeSet<usize> {
    let (mut files, mut passes) = (BTreeSet::new(), BTreeSet::new());
    for page in &lesson.pages {
        files.extend(&page.scene.program);
        passes.extend(pass_names(&page.scene.passes));
        if let Some(question) = &page.question
            && let Key::Analysis(analysis, _) = &question.key
            && (with_secrets || question.points.is_none())
        {
            passes.insert(analysis);
        }
    }
    for task in lesson.tasks() {
        files.extend(task.files());
        passes.extend(task.allowed.iter().flatten().map(String::as_str));
        for test in task.tests.iter().filter(|it| with_secrets || !it.is_hidden) {
            files.extend(&test.program);
            passes.extend(test.passes_named());
        }
    }
    let is_used = |file: &SourceFile| {
        files.contains(&file.name) || file.pass_name().is_some_and(|it| passes.contains(it))
    };
    let indices = 0..lesson.files.len();
    indices.filter(|&it| is_used(&lesson.files[it])).collect()
}

/// The names of the files that only the teacher's copy has.
pub fn secret_files(lesson: &Lesson) -> Vec<String> {
    let public = files_used(lesson, false);
    let secret = lesson
        .files
        .iter()
        .enumerate()
        .filter(|it| !public.contains(&it.0));
    secret.map(|it| it.1.name.clone()).collect()
}

pub fn write(lesson: &Lesson, pieces: &[Piece]) -> String {
    let public = files_used(lesson, false);
    let (mut blocks, mut answered) = (Vec::new(), BTreeSet::new());
    for piece in pieces {
        blocks.extend(match piece {
            Piece::Public(text) => Some(text.clone()),
            Piece::File(index, _, text) => public.contains(index).then(|| text.clone()),
            Piece::Answer(page, text) => {
                let question = lesson.pages[*page].question.as_ref();
                match question.and_then(blank_answer) {
                    Some(blank) => answered.insert(page).then_some(blank),
                    None => Some(text.clone()),
                }
            }
        });
    }
    let blocks = Vec::from_iter(blocks.iter().map(|block| block.trim_end()));
    blocks.join("\n\n") + "\n"
}

/// `None` if the question is not graded.
fn blank_answer(question: &Question) -> Option<String> {
    let choices = question.choices.iter();
    let choices: String = choices.map(|choice| format!("- [ ] {choice}\n")).collect();
    let (form, points) = (question.form, question.points?);
    let text = format!("{choices}\n```answer\nform: {form}\npoints: {points}\n```");
    Some(text.trim_start().to_owned())
}
