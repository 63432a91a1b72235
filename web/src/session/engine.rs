//! Keeps the worker in step with the document.
//!
//! One task does all of it, in order: read the input if it changed, give the plan, run it a slice
//! at a time, and move the cursor. A newer wish interrupts that between any two slices.
//!
//! The engine remembers how far the worker got. When one dies, its successor replays the recipe
//! exactly that far, which is short of whatever killed it.

use std::rc::Rc;

use passwalk_core::playground::{self, Bookmark, Move, Plan, Progress, SourceFile};

use super::{Notice, Run, Session, plans};
use crate::lesson::places::FindPlace;
use crate::worker::queries::{Advance, ChooseFunction, Go, HasRunToEnd, Open, Opened};
use crate::worker::{Event, Failure};
use crate::{browser, source};

/// How long the worker runs passes before it lets other requests in.
const SLICE_MS: f64 = 30.0;
/// A run begins with this many slices of the least possible work, so that for a small input a
/// worker's death loses nothing but the work that killed it.
const SHORT_SLICES: u32 = 32;
/// A run that ends sooner than this shows only its result.
const QUIET_MS: f64 = 150.0;

#[derive(Default)]
pub struct Engine {
    held: Option<Held>,
    must_replay: bool,
    must_run: bool,
    must_stop: bool,
    is_busy: bool,
    /// Where the cursor goes after the run. `None` once the user has moved it meanwhile.
    landing: Option<Landing>,
    /// The edition that the user brought a moment ago, which no pipeline has been fitted to yet.
    new_input: Option<u64>,
    /// Files that came from another tab, which fits the pipeline to them if that is needed.
    followed_input: Option<Rc<[SourceFile]>>,
    /// The next landing leaves the views on their function.
    keeps_scope: bool,
}

#[derive(Clone)]
pub enum Landing {
    Move(Move),
    /// The moment that a link was made at.
    Bookmark(Bookmark),
    /// A step as a lesson names it.
    Place(String),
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

impl Session {
    /// Runs the document, or what is left of it. The cursor stays as near as it can.
    pub fn rerun(&self) {
        self.run_and_land(None);
    }

    pub(super) fn run_and_land(&self, landing: Option<Landing>) {
        let snapshot = self.snapshot();
        let here = Landing::Move(Move::To(snapshot.moment.point));
        let mut engine = self.0.engine.borrow_mut();
        engine.landing = landing.or(engine.landing.take()).or(Some(here));
        engine.must_run = true;
        engine.must_stop = false;
        drop(engine);
        match snapshot.run {
            Run::Unavailable => return,
            Run::Reading | Run::Unreadable => self.set_run(Run::Reading),
            _ => self.set_run(Run::Starting),
        }
        self.wake_engine();
    }

    /// Stops the run after its slice, or at once if the worker is stuck.
    pub fn stop(&self) {
        self.0.engine.borrow_mut().must_stop = true;
        if self.snapshot().stalled {
            self.client().restart();
        }
    }

    /// The user has moved the cursor, so a run that ends must not move it elsewhere. A move to a
    /// place that has not run yet is made again then.
    pub(super) fn replace_landing(&self, motion: Move) {
        let is_running = matches!(self.snapshot().run, Run::Running { .. });
        let has_goal = is_running && matches!(motion, Move::To(_) | Move::End);
        self.0.engine.borrow_mut().landing = has_goal.then_some(Landing::Move(motion));
    }

    pub(super) fn keep_scope_on_landing(&self) {
        self.0.engine.borrow_mut().keeps_scope = true;
    }

    pub(super) fn expect_new_input(&self) {
        self.0.engine.borrow_mut().new_input = Some(self.snapshot().edition);
    }

    pub(super) fn expect_followed_input(&self) {
        self.0.engine.borrow_mut().followed_input = Some(self.snapshot().document.files.clone());
    }

    pub(super) fn on_worker_event(&self, event: Event) {
        match event {
            Event::Stalled(stalled) => self.update(|snapshot| snapshot.stalled = stalled),
            Event::Unavailable => self.set_run(Run::Unavailable),
            Event::Replaced(cause) => {
                if let Some(cause) = cause {
                    self.notify(Notice::error(format!(
                        "The compiler crashed and was restarted. Your work is safe. ({cause})"
                    )));
                }
                self.0.engine.borrow_mut().must_replay = true;
                self.wake_engine();
            }
        }
    }

    fn wake_engine(&self) {
        if !std::mem::replace(&mut self.0.engine.borrow_mut().is_busy, true) {
            self.spawn(Self::work);
        }
    }

    async fn work(self) {
        loop {
            if std::mem::take(&mut self.0.engine.borrow_mut().must_replay) {
                self.recover().await;
            } else if std::mem::take(&mut self.0.engine.borrow_mut().must_run) {
                self.run_document().await;
            } else {
                break;
            }
        }
        self.0.engine.borrow_mut().is_busy = false;
    }

    async fn run_document(&self) {
        match self.try_run_document().await {
            Ok(()) => {}
            Err(Failure::Lost) => self.0.engine.borrow_mut().must_run = true,
            Err(_) if self.is_superseded() => {}
            Err(_) if self.snapshot().run == Run::Reading => self.set_run(Run::Unreadable),
            Err(_) => self.set_run(Run::Stopped),
        }
    }

    async fn try_run_document(&self) -> Result<(), Failure> {
        if !self.read_if_changed().await? || self.is_superseded() {
            return Ok(());
        }
        let plan = self.snapshot().document.plan.clone();
        let ending = match self.client().ask(&*plan).await? {
            Ok(()) => {
                self.change_held(|held| (held.plan, held.reached) = (plan, None));
                self.run_plan().await?
            }
            Err(refusal) => Run::Failed(refusal.message),
        };
        if !self.is_superseded() {
            let landing = self.0.engine.borrow_mut().landing.take();
            self.land(landing).await?;
        }
        if !self.is_superseded() {
            self.set_run(ending);
        }
        Ok(())
    }

    fn is_superseded(&self) -> bool {
        self.0.engine.borrow().must_run
    }

    /// Whether the worker now holds the document's input.
    async fn read_if_changed(&self) -> Result<bool, Failure> {
        let snapshot = self.snapshot();
        let (files, edition) = (snapshot.document.files.clone(), snapshot.edition);
        let before = self.0.engine.borrow().held.clone();
        if before
            .as_ref()
            .is_some_and(|it| Rc::ptr_eq(&it.files, &files))
        {
            return Ok(true);
        }
        self.set_run(Run::Reading);
        let opened = match self.client().ask(&Open(files.clone())).await? {
            Ok(opened) => opened,
            Err(_) if self.is_superseded() => return Ok(false),
            Err(errors) => {
                self.update(|snapshot| snapshot.diagnostics = errors.into());
                if before.as_ref().is_none_or(|held| held.edition != edition) {
                    self.show(&source::VIEW);
                }
                if before.is_some_and(|held| held.edition != edition) {
                    self.clear_result().await?;
                }
                if !self.is_superseded() {
                    self.set_run(Run::Unreadable);
                }
                return Ok(false);
            }
        };
        self.0.engine.borrow_mut().held = Some(Held {
            files,
            edition,
            is_stamped_o0: opened.is_stamped_o0,
            suggested_pipeline: opened.suggested_pipeline.clone(),
            plan: Rc::default(),
            reached: None,
        });
        if self.snapshot().edition == edition {
            self.welcome(opened, before.filter(|held| held.edition == edition));
        }
        Ok(true)
    }

    /// Empties the views, so that one document is never shown beside another's history.
    async fn clear_result(&self) -> Result<(), Failure> {
        self.0.engine.borrow_mut().held = None;
        let nothing = Open(Rc::new([SourceFile::new("empty.ll", "")]));
        let opened = self.client().ask(&nothing).await?;
        opened.map_err(|_| Failure::Fatal)?;
        self.land(None).await?;
        self.update(|snapshot| snapshot.has_result = false);
        Ok(())
    }

    /// Acts on what the reader found. `before` is the same document's previous text, if any: what
    /// was already true of that has been dealt with, and the user may have undone it on purpose.
    fn welcome(&self, opened: Opened, before: Option<Held>) {
        let snapshot = self.snapshot();
        let is_new = self.0.engine.borrow_mut().new_input.take() == Some(snapshot.edition);
        let was_stamped = before.as_ref().map_or(!is_new, |held| held.is_stamped_o0);
        let followed = self.0.engine.borrow_mut().followed_input.take();
        if opened.is_stamped_o0
            && !was_stamped
            && followed.is_none_or(|files| !Rc::ptr_eq(&files, &snapshot.document.files))
            && let Some(plan) = plans::with_strip_o0(&snapshot.document.plan)
        {
            self.update(|snapshot| snapshot.document.plan = Rc::new(plan));
            self.keep();
            self.notify(Notice::plain(
                "Added strip-o0, since clang -O0 stamped every function optnone and noinline.",
            ));
        }
        self.update(|snapshot| {
            snapshot.diagnostics = opened.notes.into();
            let suggested = before.as_ref().map(|held| &held.suggested_pipeline);
            if suggested != Some(&opened.suggested_pipeline) {
                snapshot.offered_pipeline = opened.suggested_pipeline;
            }
        });
    }

    async fn run_plan(&self) -> Result<Run, Failure> {
        let began = browser::now();
        let mut has_shown_input = false;
        for slice in 0.. {
            let milliseconds = if slice < SHORT_SLICES { 0.0 } else { SLICE_MS };
            let until = None;
            let progress = self
                .client()
                .ask(&Advance {
                    milliseconds,
                    until,
                })
                .await;
            let progress = progress.inspect_err(|_| self.set_run(Run::Stopped))?;
            self.change_held(|held| held.reached = Some(progress.clone()));
            let (pass, percent) = match progress {
                Progress::Running { pass, percent } => (pass, percent),
                Progress::Failed(failure) => return Ok(Run::Failed(failure.message)),
                _ => return Ok(Run::Finished),
            };
            if self.is_superseded() || self.0.engine.borrow().must_stop {
                break;
            }
            if browser::now() - began > QUIET_MS {
                if !std::mem::replace(&mut has_shown_input, true) {
                    self.show_partial_result().await?;
                }
                self.set_run(Run::Running { pass, percent });
            }
        }
        Ok(Run::Stopped)
    }

    /// Shows the new input while a long run goes on. The cursor keeps its destination.
    async fn show_partial_result(&self) -> Result<(), Failure> {
        let landing = self.0.engine.borrow().landing.clone();
        // A bookmark can be judged only against the whole history.
        self.land(landing.filter(|it| matches!(it, Landing::Move(_))))
            .await
    }

    async fn land(&self, landing: Option<Landing>) -> Result<(), Failure> {
        let moves = match landing {
            Some(Landing::Move(motion)) => vec![motion],
            Some(Landing::Bookmark(bookmark)) => {
                let arrival = self.client().ask(&bookmark).await?;
                if arrival != playground::Arrival::Exact {
                    self.notify(Notice::error(arrival.to_string()));
                }
                Vec::new()
            }
            Some(Landing::Place(path)) => {
                if self.client().ask(&FindPlace(path.clone())).await?.is_none() {
                    self.notify(Notice::error(format!(
                        "The lesson names the step “{path}”, which this history does not have."
                    )));
                }
                Vec::new()
            }
            None => Vec::new(),
        };
        let snapshot = self.snapshot();
        let scope = snapshot.scope();
        let arrival = self.client().ask(&Go {
            moves,
            scope,
            horizon: snapshot.horizon(),
        });
        let function = self
            .client()
            .ask(&ChooseFunction(snapshot.function.clone()));
        let has_run_to_end = self.client().ask(&HasRunToEnd).await?;
        let (mut arrival, function) = (arrival.await?, function.await?);
        self.update(|snapshot| {
            snapshot.function = function;
            snapshot.has_result = true;
            snapshot.has_run_to_end = has_run_to_end;
            snapshot.history_revision += 1;
        });
        // A link says for itself which function it was showing.
        if std::mem::take(&mut self.0.engine.borrow_mut().keeps_scope) {
            arrival.scope = None;
        }
        self.arrive(arrival);
        Ok(())
    }

    async fn recover(&self) {
        if self.snapshot().passes.is_empty() {
            self.spawn(Self::load_passes);
        }
        let mut run = self.snapshot().run.clone();
        self.set_run(Run::Starting);
        // `Lost` means another death, and so another try.
        if let Err(Failure::Fatal | Failure::NothingOpen) = self.replay().await {
            self.0.engine.borrow_mut().held = None;
            self.update(|snapshot| snapshot.has_result = false);
            if run != Run::Unreadable {
                run = Run::Stopped;
            }
        }
        if !self.is_superseded() {
            self.set_run(run);
        }
    }

    async fn replay(&self) -> Result<(), Failure> {
        let Some(held) = self.0.engine.borrow().held.clone() else {
            return Ok(());
        };
        let opened = self.client().ask(&Open(held.files)).await?;
        opened.map_err(|_| Failure::Fatal)?;
        let is_planned = self.client().ask(&*held.plan).await?.is_ok();
        let advance = Advance {
            milliseconds: SLICE_MS,
            until: held.reached,
        };
        while is_planned && advance.until.is_some() {
            let progress = self.client().ask(&advance).await?;
            let is_over = !matches!(progress, Progress::Running { .. });
            if is_over || advance.until == Some(progress) {
                break;
            }
        }
        let here = Move::To(self.snapshot().moment.point);
        self.land(Some(Landing::Move(here))).await
    }

    fn change_held(&self, change: impl FnOnce(&mut Held)) {
        if let Some(held) = &mut self.0.engine.borrow_mut().held {
            change(held);
        }
    }

    fn set_run(&self, run: Run) {
        if self.snapshot().run != run {
            self.update(|snapshot| snapshot.run = run);
            self.release_moves();
        }
    }
}
