//! Lessons: pages of text, each tied to a step and to views, with questions that hide what comes
//! next. An assignment is a lesson whose pages have tasks. `docs/teaching.md` and
//! `docs/assignments.md` describe the format.
//!
//! Only [`places`] runs anything, so the page reads a lesson without linking the compiler.

mod fields;
mod handout;
pub mod places;
mod points;
mod progress;
mod question;
mod read;
mod settings;
mod task;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::points::Points;
pub use self::progress::{Progress, SavedPlans, keys};
pub use self::question::{Form, Key, Question, Reply, SetName};
pub(super) use self::question::{member_key, members};
pub use self::read::{is_meant_by, parse, parse_for};
pub use self::settings::Views;
pub use self::task::{Requirement, Subject, Task, TaskKind, Test};
use super::machine::REGISTERS_OPTION;
use super::{Action, Branch, Plan, ProgramInput, SourceFile, Target};

#[derive(Default)]
pub struct Lesson {
    pub title: String,
    /// Programs and passes. Of a pass that students write, this has the starter.
    pub files: Vec<SourceFile>,
    /// There is at least one.
    pub pages: Vec<Page>,
    /// Those that show without running anything.
    pub faults: Vec<Fault>,
    pub assignment: Option<Assignment>,
}

#[derive(Default)]
pub struct Assignment {
    /// Tells its hand-ins from those of other assignments.
    pub name: String,
    /// The teacher's versions of the files that students write.
    pub solutions: Vec<SourceFile>,
    /// The text of the students' copy. `None` if this is that copy.
    pub handout: Option<String>,
    /// The names of the files that the students' copy lacks.
    secret_files: Vec<String>,
}

/// A line that does not do what its author meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fault {
    pub line: u32,
    pub cause: String,
}

impl Fault {
    pub(super) fn new(line: u32, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { line, cause }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.cause)
    }
}

/// Where the lesson gives a page, and those of its settings that only a run can check.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    pub title: u32,
    pub program: u32,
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
    pub task: Option<Task>,
    pub question: Option<Question>,
}

/// What the playground shows beside a page.
#[derive(Clone, Default, PartialEq)]
pub struct Scene {
    /// In an assignment, the names of the files that are linked. Otherwise all are.
    pub program: Vec<String>,
    /// `None` leaves the reader's.
    pub input: Option<ProgramInput>,
    pub passes: String,
    pub target: Target,
    /// How many the allocator may use, if that is limited.
    pub registers: Option<usize>,
    /// A path of rows in the history, with ` / ` between them.
    pub at: String,
    pub views: Vec<String>,
    pub function: Option<String>,
    /// The state of views, as JSON under their keys.
    pub states: BTreeMap<String, String>,
}

/// The elements of a list of passes. Running them checks the names: to look one up here would link
/// every pass into the page.
pub(super) fn pass_names(list: &str) -> impl Iterator<Item = &str> + Clone {
    let mut depth = 0;
    let names = list.split(move |character| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        character == ',' && depth == 0
    });
    names.map(str::trim).filter(|name| !name.is_empty())
}

impl Scene {
    pub fn plan(&self) -> Plan {
        let option = |count: usize| (REGISTERS_OPTION.to_owned(), count.to_string());
        Plan {
            target: self.target,
            options: self.registers.map(option).into_iter().collect(),
            input: self.input.clone().unwrap_or_default(),
            ..Plan::of_passes(pass_names(&self.passes))
        }
    }
}

impl Page {
    /// The place in the history that it opens at. A task opens on its result.
    pub fn place(&self) -> &str {
        match self.scene.at.as_str() {
            "" if self.task.is_some() => "end",
            at => at,
        }
    }

    /// Whether the branch that the student leaves on this page is handed in.
    pub fn grades_branch(&self) -> bool {
        let task = self.task.as_ref();
        task.is_some_and(|task| !matches!(task.kind, TaskKind::Write(_)))
    }

    /// Whether the reader must answer before going on. A graded question can wait.
    pub fn is_gated(&self) -> bool {
        let question = self.question.as_ref();
        question.is_some_and(|question| question.points.is_none())
    }
}

impl Lesson {
    pub fn file(&self, name: &str) -> Option<&SourceFile> {
        self.files.iter().find(|file| file.name == name)
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.pages.iter().filter_map(|page| page.task.as_ref())
    }

    /// Whether some task has students write the file of this name.
    pub fn has_students_write(&self, name: &str) -> bool {
        let mut names = self.tasks().flat_map(Task::files);
        names.any(|written| written == name)
    }

    /// The files that are open beside a page: its program, and every pass that students have.
    pub fn files_for(&self, page: usize) -> Vec<SourceFile> {
        let program = &self.pages[page].scene.program;
        if program.is_empty() {
            return self.files.clone();
        }
        let program = program.iter().filter_map(|name| self.file(name));
        let secret = self.assignment.iter().flat_map(|it| &it.secret_files);
        let is_public = |file: &&SourceFile| secret.clone().all(|name| *name != file.name);
        let passes = self
            .files
            .iter()
            .filter(|it| it.pass_name().is_some())
            .filter(is_public);
        program.chain(passes).cloned().collect()
    }

    /// The plan for a page, made from the one that the student leaves on another. The lesson's
    /// branch comes first, and is the only one with no label. All that the student built follows.
    pub fn plan_for(&self, page: usize, earlier: &Plan, left_page: usize) -> Plan {
        let scene = &self.pages[page].scene;
        let mut plan = scene.plan();
        if scene.input.is_none() {
            plan.input = earlier.input.clone();
        }
        plan.data_files = earlier.data_files.clone();
        for branch in earlier.branches.iter().filter(|it| !self.has_set(it)) {
            let mut branch = branch.clone();
            if branch.label.is_empty() {
                branch.label = format!("changed on page {}", left_page + 1);
            }
            plan.branches.push(branch);
        }
        plan
    }

    /// Whether the branch being walked, if there is one, is as some page set it.
    pub fn has_set_branch_of(&self, plan: &Plan) -> bool {
        let branch = plan.branches.get(plan.current);
        branch.is_none_or(|branch| self.has_set(branch))
    }

    fn has_set(&self, branch: &Branch) -> bool {
        let mut pages = self.pages.iter();
        pages.any(|page| page.scene.plan().branches.contains(branch))
    }

    /// The places of the pages from this one to the first open question. All that lies past every
    /// one of them is hidden. `None` if no question about the pipeline on show is open.
    ///
    /// After a hand edit or a rollback, and in a task, the future is the student's own, and so is
    /// not hidden.
    pub fn horizon(&self, progress: &Progress, plan: &Plan) -> Option<Vec<String>> {
        let leaves_lesson = |it: &Action| it.as_pass().is_none_or(|run| run.stop_after.is_some());
        let branch = plan.branches.get(plan.current);
        if branch.is_some_and(|branch| branch.actions.iter().any(leaves_lesson)) {
            return None;
        }
        let shown = &self.pages.get(progress.page)?.scene;
        let mut places = Vec::new();
        for (index, page) in self.pages.iter().enumerate().skip(progress.page) {
            let scene = &page.scene;
            let is_same_history = (&scene.program, &scene.passes, scene.target, scene.registers)
                == (&shown.program, &shown.passes, shown.target, shown.registers);
            if !is_same_history || page.task.is_some() {
                break;
            }
            places.push(scene.at.clone());
            if page.is_gated() && progress.reply(index).is_none() {
                return Some(places);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::playground::HandEdit;

    const TWO_PIPELINES: &str = "---\nlesson: 1\npasses: mem2reg\n---\n```c\nint x;\n```\n\
        ## One\n## Two\n```show\npasses: dce\n```\n### Why?\n- [x] Because\n";

    fn edited(mut plan: Plan) -> Plan {
        plan.branches[0].actions.push(Action::Edit(HandEdit::Save));
        plan
    }

    #[test]
    fn turning_pages_keeps_what_the_student_built_and_adds_nothing_else() {
        let lesson = parse(TWO_PIPELINES).unwrap();
        let [one, two] = [0, 1].map(|page| lesson.pages[page].scene.plan());
        assert_eq!(lesson.plan_for(1, &one, 0), two);

        let mut own = edited(one.clone());
        own.input.arguments.push("-v".into());
        let there = lesson.plan_for(1, &own, 0);
        let back = lesson.plan_for(0, &there, 1);
        for (plan, set) in [(there, two), (back, one)] {
            let [lessons, students] = &plan.branches[..] else {
                panic!("{plan:?}");
            };
            assert_eq!((lessons, plan.current), (&set.branches[0], 0));
            assert_eq!(students.actions, own.branches[0].actions);
            assert_eq!(students.label, "changed on page 1");
            assert_eq!(plan.input, own.input);
        }
    }

    #[test]
    fn a_question_hides_nothing_on_a_branch_with_a_hand_edit() {
        let lesson = parse(TWO_PIPELINES).unwrap();
        let mut progress = Progress::default();
        progress.page = 1;
        let plan = lesson.pages[1].scene.plan();
        assert!(lesson.horizon(&progress, &plan).is_some());
        assert!(lesson.horizon(&progress, &edited(plan)).is_none());
    }
}
