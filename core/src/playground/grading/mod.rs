//! Grading: a student's [`Work`] against the tests and questions of an assignment.
//!
//! All that is run comes from the assignment, but for the files that a task has students write and
//! the branch that a task has them build. Results are always computed here: none is read from a
//! hand-in.
//!
//! A hand-in may loop, or take all memory. So the work is cut into [`Job`]s, which the command gives
//! to child processes and the page to a worker, and one that dies costs only its own points.

mod admission;
mod filecheck;
mod hand_in;
mod requirements;
mod sets;
pub mod sheet;
mod trial;

use serde::{Deserialize, Serialize};

pub use self::hand_in::{HandedFile, Work};
use self::trial::Trial;
use super::lesson::{self, Fault, Key, Lesson, Points, Question, Task, Test};
use super::{Link, SourceFile};

/// A test or a graded question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub page: usize,
    /// Among those of the page's task. `None` is the page's question.
    pub test: Option<usize>,
    pub name: String,
    pub points: Points,
    /// Students do not see its result before they hand in.
    pub is_hidden: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// With what was measured, if anything was.
    Passed(String),
    /// With the reason.
    Failed(String),
    /// The students' copy cannot grade it.
    Withheld,
}

/// One hand-in's result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grade {
    pub name: String,
    /// One for each of the lesson's items.
    pub marks: Vec<Mark>,
    /// What the teacher should know, such as what was ignored.
    pub notes: Vec<String>,
}

/// Something to do with the text of an assignment, that takes the compiler.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub lesson: String,
    pub order: Order,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// Finds the teacher's mistakes, which would cost everyone points. Gives the solution.
    Check,
    /// Gives the work in one hand-in.
    Read(Vec<HandedFile>),
    /// Gives the marks of one of the lesson's [parts](Lesson::parts).
    Grade(Work, Vec<usize>),
    /// Gives a link to the step at which this item's test fails, or else to its result.
    Show(Work, usize),
    /// Gives the members of the set that this page's question asks for.
    LookUp(usize),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Done {
    Work(Work),
    Marks(Vec<Mark>),
    Link(Box<Link>),
    Members(Vec<String>),
}

impl Done {
    /// For an order that gives work.
    pub fn into_work(self) -> Work {
        match self {
            Self::Work(work) => work,
            _ => unreachable!("the order gives work"),
        }
    }
}

impl Lesson {
    /// All that has points, in order.
    pub fn items(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for (index, page) in self.pages.iter().enumerate() {
            let tests = page.task.iter().flat_map(|task| &task.tests);
            items.extend(tests.enumerate().map(|(number, test)| Item {
                page: index,
                test: Some(number),
                name: test.name.clone(),
                points: test.points,
                is_hidden: test.is_hidden,
            }));
            let points = page.question.as_ref().and_then(|question| question.points);
            items.extend(points.map(|points| Item {
                page: index,
                test: None,
                name: "Question".into(),
                points,
                is_hidden: true,
            }));
        }
        items
    }

    /// The indices of the items that this copy can grade, in groups. The tests of a group run the
    /// same passes on the same program, and so look at one result.
    pub fn parts(&self) -> Vec<Vec<usize>> {
        let (items, mut parts) = (self.items(), Vec::<Vec<usize>>::new());
        let has_secrets = self
            .assignment
            .as_ref()
            .is_some_and(|it| it.handout.is_some());
        let result = |item: &Item| (item.page, self.test(item).map(|(_, test)| test.result()));
        for (index, item) in items.iter().enumerate() {
            let is_alike = |part: &&mut Vec<usize>| result(&items[part[0]]) == result(item);
            match parts.iter_mut().find(is_alike) {
                _ if item.is_hidden && !has_secrets => {}
                Some(part) => part.push(index),
                None => parts.push(vec![index]),
            }
        }
        parts
    }

    /// The parts of one page that the students' copy has.
    pub fn visible_parts(&self, page: usize) -> Vec<Vec<usize>> {
        let (items, mut parts) = (self.items(), self.parts());
        for part in &mut parts {
            part.retain(|&it| items[it].page == page && !items[it].is_hidden);
        }
        parts.retain(|part| !part.is_empty());
        parts.sort();
        parts
    }

    /// `None` for a question.
    pub fn test(&self, item: &Item) -> Option<(&Task, &Test)> {
        let task = self.pages[item.page].task.as_ref()?;
        Some((task, &task.tests[item.test?]))
    }
}

impl Grade {
    /// Nothing has been graded yet.
    pub fn new(lesson: &Lesson, name: String, notes: Vec<String>) -> Self {
        let marks = vec![Mark::Withheld; lesson.items().len()];
        Self { name, marks, notes }
    }

    /// For a hand-in in which no work could be found, for this reason.
    pub fn refused(lesson: &Lesson, name: String, cause: String) -> Self {
        let mut grade = Self::new(lesson, name, vec![format!("Nothing was graded: {cause}.")]);
        grade.record(&lesson.parts().concat(), Err(cause));
        grade
    }

    /// Takes what came of [`Order::Grade`] for a part. The error says why the job died.
    pub fn record(&mut self, part: &[usize], done: Result<Done, String>) {
        let marks = match done {
            Ok(Done::Marks(marks)) => marks,
            Ok(_) => unreachable!("grading gives marks"),
            Err(cause) => vec![Mark::Failed(cause); part.len()],
        };
        for (&item, mark) in part.iter().zip(marks) {
            self.marks[item] = mark;
        }
    }

    pub fn points(&self, items: &[Item]) -> Points {
        let marked = items.iter().zip(&self.marks);
        marked.filter_map(|(item, mark)| mark.points(item)).sum()
    }
}

impl Mark {
    /// `None` if it was not graded.
    pub fn points(&self, item: &Item) -> Option<Points> {
        match self {
            Self::Passed(_) => Some(item.points),
            Self::Failed(_) => Some(Points::default()),
            Self::Withheld => None,
        }
    }

    pub fn remark(&self) -> &str {
        match self {
            Self::Passed(remark) | Self::Failed(remark) => remark,
            Self::Withheld => "not graded: the students' copy does not have it",
        }
    }

    /// A student's text may be of any length.
    fn failed(mut reason: String) -> Self {
        const LONGEST: usize = 1500;
        if reason.len() > LONGEST {
            reason.truncate(reason.floor_char_boundary(LONGEST));
            reason.push('…');
        }
        Self::Failed(reason)
    }
}

impl Job {
    /// The error is about the hand-in for [`Order::Read`], and else about the assignment.
    pub fn run(&self) -> Result<Done, String> {
        let lesson = &lesson::parse(&self.lesson)?;
        let items = lesson.items();
        Ok(match &self.order {
            Order::Check => Done::Work(check(lesson).map_err(|fault| fault.to_string())?),
            Order::Read(files) => Done::Work(hand_in::read(lesson, files)?),
            Order::Grade(work, part) => {
                let part = Vec::from_iter(part.iter().map(|&index| &items[index]));
                Done::Marks(grade(lesson, work, &part).map_err(|fault| fault.to_string())?)
            }
            Order::Show(work, index) => {
                let is_own = |part: &Vec<usize>| part.contains(index);
                let part = lesson.parts().into_iter().find(is_own).unwrap_or_default();
                let tests = part.iter().filter_map(|&it| lesson.test(&items[it]));
                let tests = Vec::from_iter(tests.map(|(_, test)| test));
                let (_, test) = lesson
                    .test(&items[*index])
                    .ok_or("a question has no step")?;
                let trial = Trial::new(lesson, work, items[*index].page, test);
                Done::Link(Box::new(trial.show(&tests).map_err(|it| it.to_string())?))
            }
            Order::LookUp(page) => match key(lesson, *page).map_err(|fault| fault.to_string())? {
                Key::Members(members) => Done::Members(members),
                _ => return Err("this question asks for no set".into()),
            },
        })
    }
}

fn grade(lesson: &Lesson, work: &Work, part: &[&Item]) -> Result<Vec<Mark>, Fault> {
    let page = part[0].page;
    let tests = part.iter().filter_map(|item| lesson.test(item));
    let tests = Vec::from_iter(tests.map(|(_, test)| test));
    if let Some(test) = tests.first() {
        return Trial::new(lesson, work, page, test).marks(&tests);
    }
    let form = question(lesson, page).form;
    Ok(vec![match work.reply(page) {
        Some(reply) if key(lesson, page)?.accepts(form, reply) => Mark::Passed(String::new()),
        Some(lesson::Reply::Text(text)) => Mark::failed(format!("“{text}” is not right")),
        Some(_) => Mark::failed("the choice is not right".into()),
        None => Mark::failed("there is no answer".into()),
    }])
}

fn question(lesson: &Lesson, page: usize) -> &Question {
    let question = lesson.pages[page].question.as_ref();
    question.expect("the page has a question")
}

/// The key of a page's question, with an analysis's set looked up.
fn key(lesson: &Lesson, page: usize) -> Result<Key, Fault> {
    let question = question(lesson, page);
    match &question.key {
        Key::Analysis(analysis, name) => sets::at_page(lesson, page, analysis, name)
            .map(Key::Members)
            .map_err(|cause| Fault::new(question.line, cause)),
        key => Ok(key.clone()),
    }
}

fn check(lesson: &Lesson) -> Result<Work, Fault> {
    let mut solution = Work::default();
    for (index, page) in lesson.pages.iter().enumerate() {
        if let Some(question) = &page.question {
            let reply = key(lesson, index)?.reply(question.form);
            solution.replies.extend(reply.map(|reply| (index, reply)));
        }
        if let Some(task) = &page.task {
            let branch = hand_in::solution(page, task);
            let branch = branch.map_err(|cause| Fault::new(task.line, cause))?;
            solution.branches.extend(branch.map(|it| (index, it)));
        }
    }
    let items = lesson.items();
    for item in lesson.parts().concat().into_iter().map(|it| &items[it]) {
        if let Some((_, test)) = lesson.test(item) {
            Trial::new(lesson, &Work::default(), item.page, test).check()?;
        }
    }
    solution.files = solutions(lesson).to_vec();
    Ok(solution)
}

fn solutions(lesson: &Lesson) -> &[SourceFile] {
    lesson.assignment.as_ref().map_or(&[], |it| &it.solutions)
}
