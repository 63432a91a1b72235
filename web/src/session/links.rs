//! Making links, and opening them.

use std::rc::Rc;

use passwalk_core::playground::lesson::keys;
use passwalk_core::playground::{Link, Move, Plan, SourceFile};

use super::engine::Landing;
use super::screen::Screen;
use super::{Document, Notice, Origin, Run, Session};
use crate::worker::queries::{LinkForm, ParseLink, WriteLink};
use crate::{browser, drafts};

/// A part of the document that a link can do without, and that may be private.
#[derive(Clone, PartialEq)]
pub enum Extra {
    /// With the function that they are for.
    Arguments,
    StandardInput,
    ProgramFile(String),
    Profile(String),
    /// To a lesson's questions.
    Answers,
}

/// The title that the sender saw, or else the name of the first file.
fn title_of(link: &Link) -> String {
    let sent = Screen::stored_in(&link.view).map(|screen| screen.title);
    let file = link.recipe.files.first().map(|file| file.name.clone());
    let title = sent.into_iter().chain(file).find(|it| !it.is_empty());
    title.unwrap_or_else(|| "Shared link".into())
}

impl Session {
    /// A link to this very moment: a URL's fragment, or the text of a file.
    pub async fn write_link(&self, form: LinkForm, left_out: &[Extra]) -> Result<String, String> {
        self.finish_typing();
        let snapshot = self.snapshot();
        let mut plan = Plan::clone(&snapshot.document.plan);
        let mut view = Screen::with_view_states(&snapshot);
        view.remove(keys::TEACHERS_TEXT);
        for extra in left_out {
            match extra {
                Extra::Arguments => {
                    (plan.input.function, plan.input.arguments) = Default::default()
                }
                Extra::StandardInput => plan.input.stdin = Default::default(),
                Extra::ProgramFile(name) => drop(plan.input.files.remove(name)),
                Extra::Profile(name) => drop(plan.data_files.remove(name)),
                Extra::Answers => {
                    let progress = snapshot.lesson_progress().without_replies();
                    view.insert(keys::PROGRESS.into(), browser::to_json(&progress));
                }
            }
        }
        let query = WriteLink {
            files: snapshot.document.files.clone(),
            lacks_input: plan != *snapshot.document.plan,
            plan: Rc::new(plan),
            view,
            has_cursor: !matches!(snapshot.run, Run::Reading | Run::Unreadable),
            form,
        };
        let written = self.ask(&query).await;
        let written = written.map_err(|_| "the compiler stopped before the link was made")?;
        written.map_err(|error| error.message)
    }

    /// Opens a link, which becomes a draft only when it is changed. One without a bookmark opens at
    /// the end of its history.
    pub fn open_link(&self, title: &str, link: Link) {
        self.open_link_as(Origin::Link, title.to_owned(), link);
    }

    /// Opens the link in the page's address, and says whether it could.
    pub(super) async fn open_fragment(&self, fragment: String) -> bool {
        let link = self.parse_link(fragment).await;
        link.map(|link| self.open_link(&title_of(&link), link))
            .is_some()
    }

    /// Opens a link that was pasted or dropped. A reload could not find it again, so it is kept.
    pub(super) async fn open_brought_link(self, text: String) {
        if let Some(link) = self.parse_link(text).await {
            self.open_as_draft(&title_of(&link), link);
        }
    }

    pub fn open_as_draft(&self, title: &str, link: Link) {
        let title = self.unused_title(title);
        self.open_link_as(Origin::Draft(drafts::new_id()), title, link);
        self.keep();
    }

    async fn parse_link(&self, text: String) -> Option<Link> {
        let cause = match self.ask(&ParseLink(text)).await {
            Ok(Ok(link)) => return Some(link),
            Ok(Err(error)) => error.message,
            Err(_) => "the compiler stopped while reading it".into(),
        };
        self.notify(Notice::error(format!("Nothing was opened: {cause}.")));
        None
    }

    fn open_link_as(&self, origin: Origin, title: String, mut link: Link) {
        let screen = Screen::take_from(&mut link.view);
        // A student's link must not make the page grade by a text of theirs.
        link.view.remove(keys::TEACHERS_TEXT);
        if link.recipe.files.is_empty() {
            link.recipe.files.push(SourceFile::new("untitled.ll", ""));
        }
        let landing = match link.bookmark.digest.is_empty() {
            true => Landing::Move(Move::End),
            false => Landing::Bookmark(link.bookmark),
        };
        let document = Document {
            origin,
            title,
            files: link.recipe.files.into(),
            plan: Rc::new(link.recipe.plan),
            scratch: Rc::default(),
            view: Rc::new(link.view),
        };
        self.open(document, landing);
        if let Some(screen) = screen {
            self.update(|snapshot| screen.restore(snapshot));
            self.engine().keep_scope_on_landing();
        }
        if self.snapshot().lesson.is_some() {
            self.update(|snapshot| snapshot.layout.show_history());
        }
    }
}
