//! The open document as a draft: storing it, opening it again, and following other tabs.
//!
//! Each document that the user changes or brings is a draft of its own, so opening another never
//! overwrites one.

use std::rc::Rc;

use passwalk_core::playground::Move;

use super::engine::{Landing, Provenance};
use super::screen::Screen;
use super::{Document, Notice, Origin, Session, Snapshot, ViewState};
use crate::drafts::{Change, Checkout, Conflict, Draft, Event, Standing, Work, new_id};
use crate::{browser, examples};

/// The session's side of the draft store.
#[derive(Default)]
pub struct Desk {
    checkout: Checkout,
    /// The id of the draft that opens as soon as the database has answered.
    awaited: Option<String>,
}

impl Snapshot {
    /// The open document's draft, if it is one.
    pub fn draft(&self) -> Option<&Draft> {
        self.drafts.get(self.document.origin.draft_id()?)
    }

    /// The document as it would be stored now, all but its revision.
    fn as_draft(&self, id: &str) -> Draft {
        Draft {
            id: id.to_owned(),
            title: self.document.title.clone(),
            used_at: browser::now(),
            point: self.moment.point,
            view: Rc::new(Screen::with_view_states(self)),
            ..Draft::default()
        }
    }
}

impl Document {
    fn of_draft(draft: &Draft, work: Work) -> (Self, Option<Screen>) {
        let mut view = ViewState::clone(&draft.view);
        let screen = Screen::take_from(&mut view);
        let document = Self {
            origin: Origin::Draft(draft.id.clone()),
            title: draft.title.clone(),
            files: work.files,
            plan: work.plan,
            scratch: work.scratch,
            view: Rc::new(view),
        };
        (document, screen)
    }

    fn work(&self) -> Work {
        Work {
            files: self.files.clone(),
            plan: self.plan.clone(),
            scratch: self.scratch.clone(),
        }
    }
}

impl Session {
    pub(super) fn connect_drafts(&self) {
        self.0.store.connect(self.callback(Self::on_store_event));
        for name in ["beforeunload", "pagehide", "visibilitychange"] {
            let session = self.clone();
            browser::intercept(name, move |event| session.prepare_to_close(event)).forget();
        }
        let store = self.0.store.clone();
        browser::listen("pagehide", move |_: &web_sys::Event| store.close()).forget();
    }

    /// Opens a draft once it has been read, unless the user has turned to something else by then.
    pub fn open_draft(&self, id: &str) {
        self.finish_typing();
        self.0.desk.borrow_mut().awaited = Some(id.to_owned());
        match self.snapshot().drafts.get(id) {
            Some(draft) if self.0.store.has_at_hand(&draft.revision) => self.open_awaited(),
            _ => self.0.store.refresh(),
        }
    }

    /// Moves a draft to the bin.
    pub fn delete_draft(&self, id: &str) {
        let snapshot = self.snapshot();
        let Some(draft) = snapshot.drafts.get(id) else {
            return;
        };
        let was_open = snapshot.document.origin.draft_id() == Some(id);
        self.close_draft(id);
        let (id, at) = (id.to_owned(), browser::now());
        let change = Change::Delete { id: id.clone(), at };
        self.0.store.submit(change, None);
        let undo = self.on(move |session| {
            session.restore_draft(&id);
            if was_open {
                session.open_draft(&id);
            }
        });
        self.notify(Notice {
            is_about_document: false,
            ..Notice::undoable(format!("Moved “{}” to the bin.", draft.title), undo)
        });
    }

    pub fn rename_draft(&self, id: &str, title: String) {
        let id = id.to_owned();
        self.0.store.submit(Change::Rename { id, title }, None);
        // The database may be slow to confirm it, or refuse.
        if let Some(draft) = self.snapshot().draft() {
            self.take_name_of(draft);
        }
    }

    pub fn restore_draft(&self, id: &str) {
        let id = id.to_owned();
        self.0.store.submit(Change::Restore { id }, None);
    }

    /// Removes a draft from the bin for good.
    pub fn erase_draft(&self, id: &str) {
        self.close_draft(id);
        // It may be offering to bring this draft back.
        self.dismiss_notice();
        let id = id.to_owned();
        self.0.store.submit(Change::Erase { id }, None);
    }

    /// Tries again to store what the browser refused.
    pub fn retry_storing(&self) {
        self.0.store.catch_up();
    }

    /// Stores the document's work. An example or a link becomes a draft.
    pub(super) fn keep(&self) {
        // Before the first edition there is no document.
        if self.snapshot().embed.is_some() || self.snapshot().edition == 0 {
            return;
        }
        let id = match self.snapshot().document.origin.draft_id() {
            Some(id) => id.to_owned(),
            None if self.snapshot().lesson.is_some() => self.become_draft("in progress"),
            None => self.become_draft("edited"),
        };
        self.await_no_draft();
        let snapshot = self.snapshot();
        let draft = snapshot.as_draft(&id);
        let change = self.0.desk.borrow_mut().checkout.save(draft);
        self.0.store.submit(change, Some(snapshot.document.work()));
    }

    /// Stores the cursor and the views, if this edition is still open and is a draft.
    pub(super) fn keep_cursor(&self, edition: u64) {
        let snapshot = self.snapshot();
        let id = snapshot.document.origin.draft_id();
        let id = id.filter(|_| snapshot.edition == edition && !snapshot.is_busy());
        let visit = |id| {
            self.0
                .desk
                .borrow_mut()
                .checkout
                .visit(snapshot.as_draft(id))
        };
        if let Some(change) = id.and_then(visit) {
            self.0.store.submit(change, None);
        }
    }

    /// Stores the document as it is now as another draft, and gives that one's title.
    pub(super) fn keep_copy(&self, remark: &str) -> String {
        let title = self.unused_title(&format!("{} ({remark})", self.snapshot().document.title));
        self.store_copy(title.clone(), None);
        title
    }

    /// Puts the document as it is now in the bin, before a part of it is removed.
    pub(super) fn keep_copy_in_bin(&self, removed: &str) {
        let title = &self.snapshot().document.title;
        let title = format!("{title} (before removing {removed})");
        self.store_copy(title, Some(browser::now()));
    }

    fn store_copy(&self, title: String, deleted_at: Option<f64>) {
        let snapshot = self.snapshot();
        if snapshot.embed.is_none() {
            let change = Checkout::new(new_id(), None).save(Draft {
                title,
                deleted_at,
                ..snapshot.as_draft(&new_id())
            });
            self.0.store.submit(change, Some(snapshot.document.work()));
        }
    }

    /// From now on the document is a new draft, with the remark in its title. Gives its id.
    pub(super) fn become_draft(&self, remark: &str) -> String {
        let id = new_id();
        let title = self.unused_title(&format!("{} ({remark})", self.snapshot().document.title));
        self.check_out(None);
        self.update(|snapshot| {
            snapshot.document.origin = Origin::Draft(id.clone());
            snapshot.document.title = title;
        });
        self.record_origin();
        id
    }

    pub(super) fn unused_title(&self, wanted: &str) -> String {
        self.snapshot().drafts.unused_title(wanted)
    }

    /// Notes which stored draft the document begins from, if any.
    pub(super) fn check_out(&self, draft: Option<&Draft>) {
        self.0.desk.borrow_mut().checkout = Checkout::new(new_id(), draft);
    }

    pub(super) fn await_no_draft(&self) {
        self.0.desk.borrow_mut().awaited = None;
    }

    fn close_draft(&self, id: &str) {
        if self.snapshot().document.origin.draft_id() == Some(id) {
            self.open_example(examples::FIRST);
        }
    }

    fn prepare_to_close(&self, event: &web_sys::Event) {
        self.finish_typing();
        self.keep_cursor(self.snapshot().edition);
        if self.0.store.has_stranded_work() {
            // For `beforeunload`, this makes the browser ask first.
            event.prevent_default();
        }
    }

    fn on_store_event(&self, event: Event) {
        let (shelf, trouble) = (self.0.store.shelf(), self.0.store.trouble());
        let is_stuck = trouble.is_some() && self.0.desk.borrow().awaited.is_some();
        self.update(|snapshot| (snapshot.drafts, snapshot.storage) = (Rc::new(shelf), trouble));
        if is_stuck && self.snapshot().edition == 0 {
            // The address goes on naming the draft, which opens if the database answers after all.
            self.present(
                Document::of_example(examples::FIRST),
                Landing::Move(Move::Start),
            );
        }
        if let Event::Read(conflicts) = event {
            conflicts.iter().for_each(|it| self.announce(it));
            self.open_awaited();
            self.compare_with_shelf();
        }
    }

    fn announce(&self, Conflict { original, copy }: &Conflict) {
        let text = format!(
            "“{original}” was changed in two tabs. Both versions are kept: the later one is “{copy}”."
        );
        self.notify(Notice {
            is_about_document: false,
            ..Notice::error(text)
        });
    }

    fn open_awaited(&self) {
        let Some(id) = self.0.desk.borrow().awaited.clone() else {
            return;
        };
        let Some(draft) = self.snapshot().drafts.get(&id).cloned() else {
            return self.give_up_awaited("That draft is no longer in this browser.");
        };
        self.spawn(async move |session| {
            let work = session.0.store.work(&draft.revision).await;
            session.finish_typing();
            if session.0.desk.borrow().awaited != Some(id) {
                return;
            }
            match work {
                Ok(Some(work)) => session.open_stored(&draft, work),
                Ok(None) => session.give_up_awaited(&format!("“{}” cannot be read.", draft.title)),
                Err(cause) => {
                    session.give_up_awaited(&format!("“{}” cannot be read: {cause}", draft.title))
                }
            }
        });
    }

    fn give_up_awaited(&self, cause: &str) {
        self.await_no_draft();
        if self.snapshot().edition == 0 {
            self.present(
                Document::of_example(examples::FIRST),
                Landing::Move(Move::Start),
            );
        }
        self.replace_origin();
        self.notify(Notice::error(cause));
    }

    fn open_stored(&self, draft: &Draft, work: Work) {
        let (document, screen) = Document::of_draft(draft, work);
        self.open(document, Landing::Move(Move::To(draft.point)));
        self.check_out(Some(draft));
        if let Some(screen) = screen {
            self.update(|snapshot| screen.restore_views(snapshot));
            self.engine().keep_scope_on_landing();
            self.leave_source();
        }
        self.finish_pipeline_text();
        // Another tab may have changed it while it was being read.
        self.compare_with_shelf();
    }

    fn compare_with_shelf(&self) {
        let snapshot = self.snapshot();
        let Some(id) = snapshot.document.origin.draft_id() else {
            return;
        };
        let standing = self.0.desk.borrow().checkout.standing(id, &snapshot.drafts);
        match standing {
            Standing::Current(draft) => self.take_name_of(draft),
            Standing::Behind(draft) => {
                let draft = draft.clone();
                self.spawn(move |session| session.follow(draft));
            }
            Standing::Gone => {
                self.keep();
                self.notify(Notice::plain(
                    "This draft was erased elsewhere. It is open here, so it has been stored again.",
                ));
            }
        }
    }

    /// A draft gets another id and title when it becomes a copy.
    fn take_name_of(&self, draft: &Draft) {
        let (document, origin) = (&self.snapshot().document, Origin::Draft(draft.id.clone()));
        // Whichever tab applied the change has heard of the conflict, and that may not be this one.
        if document.origin != origin {
            self.announce(&Conflict {
                original: document.title.clone(),
                copy: draft.title.clone(),
            });
        }
        if document.origin != origin || document.title != draft.title {
            self.update(|snapshot| {
                (snapshot.document.origin, snapshot.document.title) = (origin, draft.title.clone());
            });
            self.replace_origin();
        }
    }

    /// Takes over what another tab has made of the open draft. The cursor and the tabs stay.
    async fn follow(self, draft: Draft) {
        // If the work is gone, a later revision has replaced it, and word of that is on its way.
        let Ok(Some(work)) = self.0.store.work(&draft.revision).await else {
            return;
        };
        let is_wanted = || {
            let (snapshot, desk) = (self.snapshot(), self.0.desk.borrow());
            let id = snapshot.document.origin.draft_id();
            let standing = id.map(|id| desk.checkout.standing(id, &snapshot.drafts));
            matches!(standing, Some(Standing::Behind(it)) if it.revision == draft.revision)
        };
        if is_wanted() {
            // Keys that were typed here meanwhile are saved first, and so become a copy.
            self.finish_typing();
        }
        if is_wanted() {
            self.check_out(Some(&draft));
            self.adopt(Document::of_draft(&draft, work).0);
        }
    }

    fn adopt(&self, mut document: Document) {
        let before = self.snapshot();
        // The worker reads the files again only if they are other ones.
        if document.files == before.document.files {
            document.files = before.document.files.clone();
        }
        self.update(|snapshot| {
            snapshot.file = snapshot.file.min(document.files.len().saturating_sub(1));
            snapshot.lesson = super::lessons::lesson_of(&document);
            snapshot.document = document;
            snapshot.notice.take_if(|notice| notice.is_about_document);
        });
        let files = self.snapshot().document.files.clone();
        self.engine().expect(Provenance::Followed(files));
        let (now, old_page) = (self.snapshot(), before.lesson_progress().page);
        let page = Some(now.lesson_progress().page).filter(|&page| page != old_page);
        let page = now
            .lesson
            .as_ref()
            .zip(page)
            .map(|(it, page)| &it.pages[page]);
        self.run_and_land(page.map(|page| Landing::Place(page.place().into())));
    }
}
