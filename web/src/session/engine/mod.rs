//! The state machine that keeps the worker in step with the document.
//!
//! It has at most one request under way. Given the answer, it changes the snapshot and names the
//! next request. It has no worker, clock or storage of its own: `driver.rs` supplies those.
//!
//! ```text
//! a run:     Open (if the files changed) -> Plan -> Advance ... -> Land
//! a replay:  Open                        -> Plan -> Advance ... -> Land, as far as before
//! ```
//!
//! A newer wish ends a run between any two requests. The engine remembers how far the worker got.
//! When one dies, its successor replays exactly that far, which is short of whatever killed it.

mod moves;
mod replay;
mod run;
#[cfg(test)]
mod tests;

use std::mem;
use std::rc::Rc;

use passwalk_core::playground::{Bookmark, Diagnostic, Move, Plan, Progress, SourceFile};

use super::{Run, Snapshot};
use crate::worker::Failure;
use crate::worker::queries::{Advance, Opened, Reached};

/// How long the worker runs passes before it lets other requests in.
const SLICE_MS: f64 = 30.0;

#[derive(Default)]
pub struct Engine {
    phase: Phase,
    wishes: Wishes,
    held: Option<Held>,
    /// Where the cursor goes after the run. `None` once the user has moved it meanwhile.
    landing: Option<Landing>,
    /// The next landing leaves the views on their function.
    keeps_scope: bool,
    /// Where the files that are read next come from, if not from this tab's editor or drafts.
    provenance: Option<Provenance>,
    moves: moves::Queue,
}

/// What the request under way is for.
#[derive(Default)]
enum Phase {
    #[default]
    Idle,
    /// The driver is about to ask for the first request.
    Waking,
    Run(run::Stage),
    /// With the state to show again afterwards.
    Replay(replay::Stage, Run),
}

/// What has been asked for, and not yet begun. A replay goes before a run.
#[derive(Default)]
struct Wishes {
    replay: bool,
    run: bool,
    stop: bool,
}

#[derive(Clone)]
pub enum Landing {
    Move(Move),
    /// The moment that a link was made at.
    Bookmark(Bookmark),
    /// A step as a lesson names it.
    Place(String),
}

pub enum Provenance {
    /// The user brought this edition a moment ago, and no pipeline has been fitted to it yet.
    Brought(u64),
    /// These came from another tab, which fits the pipeline to them itself.
    Followed(Rc<[SourceFile]>),
}

/// What the worker holds.
#[derive(Clone)]
struct Held {
    files: Rc<[SourceFile]>,
    edition: u64,
    is_stamped_o0: bool,
    suggested_pipeline: Option<Vec<String>>,
    plan: Rc<Plan>,
    reached: Option<Progress>,
}

pub enum Request {
    Open(Rc<[SourceFile]>),
    Plan(Rc<Plan>),
    Advance(Advance),
    /// Moves the cursor, if a place is given, and finds out where it is.
    Land(Option<Landing>),
}

/// One for each kind of request.
pub enum Answer {
    Opened(Result<Opened, Vec<Diagnostic>>),
    Planned(Result<(), Diagnostic>),
    Advanced(Progress),
    Landed(Box<Landed>),
}

pub struct Landed {
    pub reached: Reached,
    pub function: Option<String>,
    pub has_run_to_end: bool,
}

/// What the driver must do, besides sending the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chore {
    KeepDocument,
    KeepCursorAtRest,
}

/// What one step of the engine reads and changes.
pub struct Page {
    /// It stays the same `Rc` unless it is changed, so that nothing is drawn again without need.
    pub snapshot: Rc<Snapshot>,
    /// In milliseconds.
    pub now: f64,
    pub chores: Vec<Chore>,
}

/// A request with its purpose, or `None` at the end of a run or a replay.
type Next = Option<(Phase, Request)>;

impl Page {
    fn edit(&mut self) -> &mut Snapshot {
        Rc::make_mut(&mut self.snapshot)
    }

    fn set_run(&mut self, run: Run) {
        if self.snapshot.run != run {
            self.edit().run = run;
        }
    }
}

impl Engine {
    /// Wishes for a run of the document. Without a landing, the cursor stays as near as it can.
    pub fn wish_run(&mut self, page: &mut Page, landing: Option<Landing>) {
        let here = Landing::Move(Move::To(page.snapshot.moment.point));
        self.landing = landing.or(self.landing.take()).or(Some(here));
        (self.wishes.run, self.wishes.stop) = (true, false);
        match page.snapshot.run {
            Run::Unavailable => {}
            Run::Reading | Run::Unreadable => page.set_run(Run::Reading),
            _ => page.set_run(Run::Starting),
        }
    }

    /// The run ends after its slice.
    pub fn wish_stop(&mut self) {
        self.wishes.stop = true;
    }

    /// An empty worker has taken the place of the last.
    pub fn wish_replay(&mut self) {
        self.wishes.replay = true;
    }

    pub fn keep_scope_on_landing(&mut self) {
        self.keeps_scope = true;
    }

    pub fn expect(&mut self, provenance: Provenance) {
        self.provenance = Some(provenance);
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.phase, Phase::Idle)
    }

    /// Whether the driver must start. It then calls [`Self::begin`], and goes on until no request is left.
    pub fn wake(&mut self) -> bool {
        let was_idle = self.is_idle();
        if was_idle {
            self.phase = Phase::Waking;
        }
        was_idle
    }

    /// The first request of the next wish.
    pub fn begin(&mut self, page: &mut Page) -> Option<Request> {
        self.go_on(page, None)
    }

    /// Takes the answer to the last request, and gives the next.
    pub fn receive(&mut self, page: &mut Page, answer: Result<Answer, Failure>) -> Option<Request> {
        let next = match mem::take(&mut self.phase) {
            Phase::Run(stage) => self.continue_run(page, stage, answer),
            Phase::Replay(stage, run) => self.continue_replay(page, stage, run, answer),
            Phase::Idle | Phase::Waking => unreachable!("no request is under way"),
        };
        self.go_on(page, next)
    }

    fn go_on(&mut self, page: &mut Page, mut next: Next) -> Option<Request> {
        if next.is_none() && mem::take(&mut self.wishes.replay) {
            next = self.begin_replay(page);
        }
        if next.is_none() && mem::take(&mut self.wishes.run) {
            next = self.begin_run(page);
        }
        let (phase, request) = next.unzip();
        self.phase = phase.unwrap_or(Phase::Idle);
        request
    }

    fn is_superseded(&self) -> bool {
        self.wishes.run
    }

    /// Ends a run or a replay. If another run is to follow, the page stays busy.
    fn end(&self, page: &mut Page, run: Run) -> Next {
        if !self.is_superseded() {
            page.set_run(run);
        }
        None
    }

    fn land(&mut self, page: &mut Page, mut landed: Landed) {
        // A link says for itself which function it was showing.
        if mem::take(&mut self.keeps_scope) {
            landed.reached.scope = None;
        }
        let snapshot = page.edit();
        snapshot.function = landed.function;
        snapshot.has_result = true;
        snapshot.has_run_to_end = landed.has_run_to_end;
        snapshot.history_revision += 1;
        snapshot.arrive(landed.reached);
        page.chores.push(Chore::KeepCursorAtRest);
    }
}
