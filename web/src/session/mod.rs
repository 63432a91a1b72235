//! The session: it owns the recipe, and keeps the worker in step with it.
//!
//! All that the page shows is either in the [`Snapshot`] or asked of the worker. Components read
//! the snapshot with [`use_snapshot`], and change it only through the methods of [`Session`],
//! which are spread over this folder by subject. The session knows views only by their ids.

mod address;
mod assignments;
mod cursor;
mod documents;
mod drafts;
mod driver;
mod editing;
mod engine;
mod filter;
mod layout;
mod lessons;
mod links;
mod losses;
mod own_passes;
pub mod plans;
mod preferences;
pub mod recordings;
mod screen;
mod snapshot;
mod typing;
mod view_state;

use std::cell::{RefCell, RefMut};
use std::rc::{Rc, Weak};

use yew::prelude::*;

pub use address::Embed;
pub use filter::FILTER;
pub use links::Extra;
pub use preferences::{Preferences, Theme};
pub use screen::screen_showing;
pub use snapshot::{Document, Notice, Origin, Run, Snapshot};
pub use typing::{Typist, use_typing};
pub use view_state::use_view_state;

use crate::drafts::Store;
pub use crate::drafts::ViewState;
use crate::view::ViewId;
use crate::worker::{Client, queries};

/// A handle on the one session. Clones share it.
#[derive(Clone, Default)]
pub struct Session(Rc<Shared>);

#[derive(Default)]
struct Shared {
    client: Client,
    snapshot: RefCell<Rc<Snapshot>>,
    on_change: RefCell<Callback<()>>,
    engine: RefCell<engine::Engine>,
    /// Those who wait until the engine is idle.
    waiters: RefCell<Vec<futures_channel::oneshot::Sender<()>>>,
    cursor: RefCell<cursor::Cursor>,
    store: Store,
    desk: RefCell<drafts::Desk>,
    typists: RefCell<Vec<Weak<dyn Typist>>>,
    address: RefCell<address::Address>,
}

impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Session {
    /// Starts the worker, and opens what was open last. `on_change` hears of each new snapshot.
    pub fn start(&self, on_change: Callback<()>) {
        self.0.on_change.replace(on_change);
        self.update(|snapshot| {
            snapshot.embed = Embed::from_address();
            if snapshot.embed.is_none() {
                snapshot.preferences = Preferences::load();
            }
        });
        self.follow_window();
        self.client().connect(self.callback(Self::on_worker_event));
        self.spawn(Self::load_passes);
        if self.snapshot().embed.is_none() {
            self.connect_drafts();
        }
        self.follow_address();
    }

    pub fn client(&self) -> &Client {
        &self.0.client
    }

    pub fn snapshot(&self) -> Rc<Snapshot> {
        self.0.snapshot.borrow().clone()
    }

    /// A callback that acts on the session with what it is given.
    pub fn callback<T>(&self, act: impl Fn(&Self, T) + 'static) -> Callback<T> {
        let session = self.clone();
        Callback::from(move |input| act(&session, input))
    }

    /// A callback that acts on the session, and ignores its event.
    pub fn on<T>(&self, act: impl Fn(&Self) + 'static) -> Callback<T> {
        self.callback(move |session, _| act(session))
    }

    pub fn spawn<F: Future + 'static>(&self, task: impl FnOnce(Self) -> F) {
        let task = task(self.clone());
        yew::platform::spawn_local(async move {
            task.await;
        });
    }

    pub fn prefer(&self, change: impl Fn(&mut Preferences)) {
        self.update(|snapshot| change(&mut snapshot.preferences));
        if self.snapshot().embed.is_none() {
            // Another tab may have stored other preferences since this one read them.
            let mut stored = Preferences::load();
            change(&mut stored);
            stored.store();
        }
    }

    pub fn toggle_editing_by_hand(&self) {
        let is_shown = self.snapshot().shows(ViewId::Ir);
        self.update(|snapshot| snapshot.edits_by_hand = !(snapshot.edits_by_hand && is_shown));
        self.show(ViewId::Ir);
    }

    /// Puts another of the document's files in the editor.
    pub fn show_file(&self, file: usize) {
        self.finish_typing();
        self.update(|snapshot| snapshot.file = file);
    }

    pub fn want_place(&self, place: Option<passwalk_core::playground::Place>) {
        self.update(|snapshot| snapshot.wanted_place = place);
    }

    pub fn notify(&self, notice: Notice) {
        self.update(|snapshot| snapshot.notice = Some(Rc::new(notice)));
    }

    pub fn dismiss_notice(&self) {
        self.update(|snapshot| snapshot.notice = None);
    }

    fn update(&self, change: impl FnOnce(&mut Snapshot)) {
        change(Rc::make_mut(&mut self.0.snapshot.borrow_mut()));
        self.redraw();
    }

    fn redraw(&self) {
        let on_change = self.0.on_change.borrow().clone();
        on_change.emit(());
    }

    fn engine(&self) -> RefMut<'_, engine::Engine> {
        self.0.engine.borrow_mut()
    }

    async fn load_passes(self) {
        if let Ok(passes) = self.client().ask(&queries::Passes).await {
            self.update(|snapshot| snapshot.passes = passes.into());
        }
    }
}

#[hook]
pub fn use_session() -> Session {
    use_context().expect("the shell provides the session")
}

/// The current snapshot. The component is drawn again when it changes.
#[hook]
pub fn use_snapshot() -> Rc<Snapshot> {
    use_context().expect("the shell provides the snapshot")
}
