//! Finds the student's work in a hand-in, and leaves all else behind.

use serde::{Deserialize, Serialize};

use super::Item;
use crate::c::extension;
use crate::playground::lesson::{
    self, Lesson, Page, Progress, Reply, SavedPlans, Task, keys, pass_names,
};
use crate::playground::{Action, Bytes, Link, Plan, SourceFile, decode};

/// One of the files that a student hands in: a link, or a pass.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct HandedFile {
    pub name: String,
    pub content: Bytes,
}

impl HandedFile {
    /// Refuses a hand-in whose files have too many bytes together.
    pub fn check_size(bytes: u64) -> Result<(), String> {
        const LARGEST: u64 = 16 << 20;
        let refusal = || format!("it is larger than {} MiB", LARGEST >> 20);
        (bytes <= LARGEST).then_some(()).ok_or_else(refusal)
    }

    /// Whether a file or a folder of this name is what a system or a tool leaves lying about.
    pub fn is_litter(name: &str) -> bool {
        name.starts_with('.') || ["__MACOSX", "__pycache__", "Thumbs.db"].contains(&name)
    }
}

/// All that a student has a say in.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// Those that a task has students write. One that is missing counts as its starter.
    pub(super) files: Vec<SourceFile>,
    /// Each with its page.
    pub(super) branches: Vec<(usize, Vec<Action>)>,
    pub(super) replies: Vec<(usize, Reply)>,
    /// What the hand-in had that does not count.
    pub notes: Vec<String>,
}

impl Work {
    /// That which is open on one page of the lesson.
    pub fn on_page(lesson: &Lesson, page: usize, files: &[SourceFile], plan: &Plan) -> Self {
        let mut work = Self::default();
        work.take_files(lesson, files);
        work.take_plan(&lesson.pages[page], page, plan);
        work
    }

    pub(super) fn reply(&self, page: usize) -> Option<&Reply> {
        Some(&self.replies.iter().find(|it| it.0 == page)?.1)
    }

    pub(super) fn branch(&self, page: usize) -> Option<&[Action]> {
        Some(&self.branches.iter().find(|it| it.0 == page)?.1)
    }

    /// Whether it has anything for this item.
    pub fn solves(&self, lesson: &Lesson, item: &Item) -> bool {
        let is_written = |name: &String| self.files.iter().any(|file| file.name == *name);
        match lesson.test(item) {
            Some((task, _)) => {
                task.files().iter().any(is_written) || self.branch(item.page).is_some()
            }
            None => self.reply(item.page).is_some(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.branches.is_empty() && self.replies.is_empty()
    }

    /// Puts an external command in the place of the pass of this name that students write.
    pub fn set_external(&mut self, lesson: &Lesson, pass: &str) -> Result<(), String> {
        let mut written = lesson
            .files
            .iter()
            .filter(|it| lesson.has_students_write(&it.name));
        let file = (written.find(|file| file.pass_name() == Some(pass)))
            .ok_or_else(|| format!("no task has students write a pass called {pass}"))?;
        self.notes.retain(|note| !note.starts_with(&file.name));
        self.files.retain(|own| own.name != file.name);
        self.files.push(SourceFile {
            name: file.name.clone(),
            ..SourceFile::external(pass)
        });
        Ok(())
    }

    fn note(&mut self, note: String) {
        const MOST: usize = 20;
        const LONGEST: usize = 300;
        let note = &note[..note.floor_char_boundary(LONGEST)];
        if self.notes.len() < MOST && self.notes.iter().all(|it| it != note) {
            self.notes.push(note.to_owned());
        }
    }

    fn take_files(&mut self, lesson: &Lesson, files: &[SourceFile]) {
        for file in files {
            let name = last_part(&file.name);
            match lesson.file(name) {
                _ if lesson.has_students_write(name) => self.take_text(name, &file.text),
                Some(own) if own.text == file.text => {}
                Some(_) => self.note(format!("{name} was changed; the assignment's was used.")),
                None => self.note(format!(
                    "{name} is no part of the assignment, and was ignored."
                )),
            }
        }
    }

    fn take_text(&mut self, name: &str, text: &str) {
        match self.files.iter().find(|file| file.name == name) {
            Some(first) if first.text == text => {}
            Some(_) => self.note(format!(
                "There are two versions of {name}; the first was used."
            )),
            None => self.files.push(SourceFile::new(name, text)),
        }
    }

    fn take_plan(&mut self, page: &Page, index: usize, plan: &Plan) {
        if !page.grades_branch() {
            return;
        }
        if plan.options != page.scene.plan().options
            || plan.target != page.scene.target
            || plan.step_limit.is_some()
        {
            let title = &page.title;
            self.note(format!(
                "“{title}” was graded with the assignment's target and options."
            ));
        }
        self.branches.push((index, actions(plan)));
    }

    fn take_link(&mut self, lesson: &Lesson, link: &Link) -> Result<(), String> {
        let Some(text) = link.view.get(keys::TEXT) else {
            self.take_plain_link(lesson, link);
            return Ok(());
        };
        let text: String = serde_json::from_str(text).map_err(|_| "its lesson is damaged")?;
        // It tells only which assignment this is, and which page each number means.
        let theirs =
            lesson::parse(&text).map_err(|it| format!("its lesson cannot be read: {it}"))?;
        match [&theirs, lesson].map(|it| it.assignment.as_ref().map(|it| &it.name)) {
            [Some(one), Some(other)] if one == other => {}
            [Some(one), _] => return Err(format!("it is for another assignment, `{one:.60}`")),
            [None, _] => return Err("it is for a lesson that is no assignment".into()),
        }
        let progress = link
            .view
            .get(keys::PROGRESS)
            .map(|it| serde_json::from_str(it));
        let progress: Progress = (progress.transpose())
            .map_err(|_| "its answers are damaged")?
            .unwrap_or_default();
        let mut plans = SavedPlans::stored_in(&link.view)?.pages;
        plans.insert(progress.page, link.recipe.plan.clone());
        self.take_files(lesson, &link.recipe.files);
        for (index, page) in lesson.pages.iter().enumerate() {
            let Some(their_index) = counterpart(lesson, index, &theirs) else {
                self.note(format!(
                    "Its copy of the assignment has no page “{}”.",
                    page.title
                ));
                continue;
            };
            let reply = progress.reply(their_index);
            self.replies.extend(reply.map(|reply| (index, reply)));
            if let Some(plan) = plans.get(&their_index) {
                self.take_plan(page, index, plan);
            }
        }
        Ok(())
    }

    /// One that was made without the assignment, as by `passwalk share`.
    fn take_plain_link(&mut self, lesson: &Lesson, link: &Link) {
        self.take_files(lesson, &link.recipe.files);
        let pages = lesson.pages.iter().enumerate();
        if let [(index, page)] = Vec::from_iter(pages.filter(|it| it.1.grades_branch()))[..] {
            self.take_plan(page, index, &link.recipe.plan);
        }
        self.note("The link was not made from the assignment.".into());
    }
}

/// A teacher may have added a page since the copy was made, or mended a title.
fn counterpart(lesson: &Lesson, page: usize, copy: &Lesson) -> Option<usize> {
    let has = |lesson: &Lesson, title| lesson.pages.iter().position(|it| it.title == title);
    let is_renamed = copy.pages.len() == lesson.pages.len()
        && has(lesson, copy.pages[page].title.as_str()).is_none();
    has(copy, &lesson.pages[page].title).or(is_renamed.then_some(page))
}

fn actions(plan: &Plan) -> Vec<Action> {
    let branch = plan.branches.get(plan.current);
    branch.map(|it| it.actions.clone()).unwrap_or_default()
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The file to write that a loose file stands for. Course sites put the student's name before it.
fn written_as<'a>(lesson: &'a Lesson, name: &str) -> Option<&'a str> {
    let written = lesson.tasks().flat_map(Task::files).map(String::as_str);
    let mut alike = Vec::from_iter(written.filter(|it| extension(it) == extension(name)));
    alike.sort_by_key(|it| (std::cmp::Reverse(it.len()), *it));
    alike.dedup();
    match alike[..] {
        [only] => Some(only),
        _ => alike.into_iter().find(|it| name.ends_with(it)),
    }
}

/// The error says why nothing can be graded.
pub fn read(lesson: &Lesson, files: &[HandedFile]) -> Result<Work, String> {
    let (mut work, mut links) = (Work::default(), Vec::new());
    // A file that has the very name is the one that was meant.
    let mut files = Vec::from_iter(files);
    files.sort_by_key(|file| !lesson.has_students_write(last_part(&file.name)));
    for file in files {
        let name = last_part(&file.name);
        let text = decode(&file.content.0).unwrap_or_default();
        match (written_as(lesson, name), Link::find_in(&text)) {
            (Some(written), _) => work.take_text(written, &text),
            (None, Some(link)) => links.push((name, Link::parse(link))),
            (None, None) => work.note(format!("{name} is no link and no pass, and was ignored.")),
        }
    }
    for (name, _) in links.iter().skip(1) {
        work.note(format!("{name} is a second link, and was ignored."));
    }
    match links.into_iter().next() {
        Some((_, link)) => work.take_link(lesson, &link.map_err(|error| error.message)?)?,
        None if work.is_empty() => {
            return Err("it has no link, and no file that a task asks for".into());
        }
        None => {}
    }
    for name in lesson.tasks().flat_map(Task::files) {
        if work.files.iter().all(|file| file.name != *name) {
            work.note(format!("{name} is missing; the starter was used."));
        }
    }
    Ok(work)
}

/// The teacher's branch for a task.
pub fn solution(page: &Page, task: &Task) -> Result<Option<Vec<Action>>, String> {
    let Some(text) = &task.solution else {
        return Ok(None);
    };
    Ok(Some(match Link::find_in(text) {
        Some(link) => actions(&Link::parse(link).map_err(|it| it.message)?.recipe.plan),
        None => {
            let names = pass_names(&page.scene.passes).chain(text.lines().flat_map(pass_names));
            names.map(Action::pass).collect()
        }
    }))
}
