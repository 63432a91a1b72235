//! Keeps this tab's picture of the shelf in step with the database, and with other tabs.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::mem;
use std::pin::Pin;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use super::outbox::{Outbox, Parcel};
use super::{
    Change, Conflict, Revision, Shelf, Work, database, leftovers, new_id, records, version1,
};
use crate::browser;

/// After this long without an answer, the page says so, and goes on without the database.
const PATIENCE_MS: u32 = 3000;

/// Why changes are, for now, only in this tab's memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    Stalled,
    /// With the browser's reason.
    Refused(String),
}

pub enum Event {
    /// The shelf or the trouble may have changed.
    Changed,
    /// The shelf has just been read from the database. Doing so made these copies.
    Read(Vec<Conflict>),
}

/// A handle on the drafts. Clones share it.
#[derive(Clone, Default)]
pub struct Store(Rc<RefCell<State>>);

type Posting = Pin<Box<dyn Future<Output = Result<(), String>>>>;

#[derive(Default)]
struct State {
    tab: String,
    /// As it was last read.
    stored: Shelf,
    outbox: Outbox,
    /// The parcels that are being posted, by their numbers.
    postings: VecDeque<(u64, Posting)>,
    must_import: bool,
    must_settle: bool,
    is_busy: bool,
    /// How many requests the database has kept waiting for too long.
    overdue: u32,
    /// Why the shelf could not be read or settled.
    failure: Option<String>,
    events: Callback<Event>,
}

impl Store {
    /// Reads the shelf, now and whenever it may have changed.
    pub fn connect(&self, events: Callback<Event>) {
        let mut state = self.0.borrow_mut();
        (state.tab, state.events) = (new_id(), events);
        drop(state);
        let store = self.clone();
        records::watch(move || store.refresh());
        // A tab that has closed, or one of version 1, tells nobody of its changes.
        for name in ["focus", "visibilitychange", "pageshow"] {
            let store = self.clone();
            let catch_up = move |_: &web_sys::Event| {
                if !browser::document().hidden() {
                    store.catch_up();
                }
            };
            browser::listen(name, catch_up).forget();
        }
        self.catch_up();
    }

    /// The drafts, with every change that was submitted.
    pub fn shelf(&self) -> Shelf {
        let state = self.0.borrow();
        state.outbox.applied_to(&state.stored)
    }

    pub fn trouble(&self) -> Option<Trouble> {
        let state = self.0.borrow();
        let cause = state.outbox.refusal().or(state.failure.as_deref());
        let refused = cause.map(|cause| Trouble::Refused(cause.to_owned()));
        refused.or((state.overdue > 0).then_some(Trouble::Stalled))
    }

    /// Whether work might be lost with this page.
    pub fn has_stranded_work(&self) -> bool {
        self.trouble().is_some() && self.0.borrow().outbox.has_unposted_work()
    }

    /// The page is going. Any work that the database has not taken is left for the next tab.
    pub fn close(&self) {
        let state = self.0.borrow();
        if state.outbox.has_unposted_work() {
            let leftover = |it: &Parcel| (it.change.clone(), it.work.as_deref().cloned());
            leftovers::leave(
                &state.tab,
                &Vec::from_iter(state.outbox.unposted().map(leftover)),
            );
        }
    }

    /// Makes a change, which for a save comes with its work. The write begins at once.
    pub fn submit(&self, change: Change, work: Option<Work>) {
        let parcel = self.0.borrow_mut().outbox.add(change, work.map(Rc::new));
        self.post(parcel);
        self.refresh();
        self.emit(Event::Changed);
    }

    /// Whether [`Self::work`] can answer without the database.
    pub fn has_at_hand(&self, revision: &Revision) -> bool {
        self.0.borrow().outbox.work(revision).is_some()
    }

    /// `None` if the revision has been replaced meanwhile, or cannot be read.
    pub async fn work(&self, revision: &Revision) -> Result<Option<Work>, String> {
        let unsettled = self.0.borrow().outbox.work(revision);
        match unsettled {
            Some(work) => Ok(Some(Work::clone(&work))),
            None => self.patiently(database::read_work(revision)).await,
        }
    }

    /// Reads the shelf again, which ends in an [`Event::Read`] if the database answers.
    pub fn refresh(&self) {
        let mut state = self.0.borrow_mut();
        state.must_settle = true;
        if !mem::replace(&mut state.is_busy, true) {
            spawn_local(self.clone().settle_while_needed());
        }
    }

    /// Like [`Self::refresh`], but also tries again what was refused, and imports.
    pub fn catch_up(&self) {
        self.0.borrow_mut().must_import = true;
        self.retry();
        self.refresh();
    }

    fn retry(&self) {
        let refused = self.0.borrow_mut().outbox.retry();
        refused.into_iter().for_each(|parcel| self.post(parcel));
    }

    fn post(&self, parcel: Parcel) {
        let (mut state, number) = (self.0.borrow_mut(), parcel.number);
        let posting = Box::pin(database::post(&state.tab, parcel));
        state.postings.push_back((number, posting));
        state.must_settle = true;
    }

    async fn settle_while_needed(self) {
        while mem::take(&mut self.0.borrow_mut().must_settle) {
            let settled = self.patiently(self.settle()).await;
            self.0.borrow_mut().failure = settled.as_ref().err().cloned();
            self.emit(settled.map_or(Event::Changed, Event::Read));
        }
        self.0.borrow_mut().is_busy = false;
    }

    async fn settle(&self) -> Result<Vec<Conflict>, String> {
        for (change, work) in leftovers::take() {
            self.submit(change, work);
        }
        let imported = self.import().await;
        let next_posting = || self.0.borrow_mut().postings.pop_front();
        while let Some((number, posting)) = next_posting() {
            let ending = posting.await;
            self.0.borrow_mut().outbox.posted(number, ending);
        }
        imported?;
        let unposted = self.0.borrow().outbox.refused_without_work();
        let settled = database::settle(unposted, browser::now()).await?;
        if settled.has_news {
            records::tell_other_tabs();
        }
        let mut state = self.0.borrow_mut();
        let has_made_room = settled.shelf.0.len() < state.stored.0.len();
        state.stored = settled.shelf;
        state.outbox.settled();
        drop(state);
        if has_made_room {
            self.retry();
        }
        Ok(settled.conflicts)
    }

    async fn import(&self) -> Result<(), String> {
        if mem::take(&mut self.0.borrow_mut().must_import) {
            let saves = version1::changed().await;
            for (change, work) in saves.inspect_err(|_| self.0.borrow_mut().must_import = true)? {
                self.submit(change, Some(work));
            }
        }
        Ok(())
    }

    /// Waits for however long it takes, and meanwhile reports a stall.
    async fn patiently<T>(&self, request: impl Future<Output = T>) -> T {
        let is_overdue = Rc::new(Cell::new(false));
        let (store, noted) = (self.clone(), is_overdue.clone());
        let _watchdog = Timeout::new(PATIENCE_MS, move || {
            noted.set(true);
            store.0.borrow_mut().overdue += 1;
            store.emit(Event::Changed);
        });
        let answer = request.await;
        if is_overdue.get() {
            self.0.borrow_mut().overdue -= 1;
            self.emit(Event::Changed);
        }
        answer
    }

    fn emit(&self, event: Event) {
        let events = self.0.borrow().events.clone();
        events.emit(event);
    }
}
