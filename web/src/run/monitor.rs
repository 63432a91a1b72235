//! What is known of the program's runs, and the handle that the page shares to get at it.

use std::cell::RefCell;
use std::rc::Rc;

use passwalk_core::playground::check::CheckReport;
use passwalk_core::playground::{Plan, Point, SourceFile};
use yew::prelude::*;

use super::queries::RunAnswer;
use crate::session::{Snapshot, use_snapshot};

/// The source and the plan that a result belongs to, compared by identity.
#[derive(Clone)]
pub struct Subject {
    pub files: Rc<[SourceFile]>,
    pub plan: Rc<Plan>,
}

impl Subject {
    pub fn of(snapshot: &Snapshot) -> Self {
        Self {
            files: snapshot.document.files.clone(),
            plan: snapshot.document.plan.clone(),
        }
    }
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.files, &other.files) && Rc::ptr_eq(&self.plan, &other.plan)
    }
}

#[derive(Clone, Default)]
pub struct Results {
    /// The user has turned the behaviour check off.
    pub skips_check: bool,
    pub check: Option<(Subject, Rc<CheckReport>)>,
    /// The edition of the document that `check` is about.
    pub checked_edition: u64,
    /// Running this in the background killed the worker, so it is not tried again.
    pub fatal: Option<Subject>,

    /// The user wants counts wherever the cursor is.
    pub shows_counts: bool,
    /// A run for those is taking a while.
    pub is_counting: bool,
    /// How many of those runs have ended in the background.
    pub runs_counted: u32,

    /// The user has pressed Run, and the run has not ended.
    pub is_running: bool,
    pub run: Option<UserRun>,
}

/// A run that the user asked for.
#[derive(Clone)]
pub struct UserRun {
    pub subject: Subject,
    pub edition: u64,
    pub point: Point,
    pub step_number: u32,
    pub answer: Rc<RunAnswer>,
}

impl Results {
    /// The check's report, if it is about what the page shows now.
    pub fn report(&self, snapshot: &Snapshot) -> Option<Rc<CheckReport>> {
        let (subject, report) = self.check.as_ref()?;
        let applies = !self.skips_check && *subject == Subject::of(snapshot);
        applies.then(|| report.clone())
    }
}

/// A handle on the results. Each one also holds them as they were when it was drawn with, so that
/// a change makes it unequal to the one before.
#[derive(Clone, Default)]
pub struct Monitor {
    pub results: Rc<Results>,
    latest: Rc<RefCell<Rc<Results>>>,
    on_change: Callback<()>,
}

impl PartialEq for Monitor {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.results, &other.results)
    }
}

impl Monitor {
    pub fn new(on_change: Callback<()>) -> Self {
        Self {
            on_change,
            ..Self::default()
        }
    }

    pub fn latest(&self) -> Rc<Results> {
        self.latest.borrow().clone()
    }

    pub fn refreshed(&self) -> Self {
        Self {
            results: self.latest(),
            ..self.clone()
        }
    }

    pub fn update(&self, change: impl FnOnce(&mut Results)) {
        change(Rc::make_mut(&mut self.latest.borrow_mut()));
        self.on_change.emit(());
    }

    /// A callback that changes the results, and ignores its event.
    pub fn on<T>(&self, change: impl Fn(&mut Results) + 'static) -> Callback<T> {
        let monitor = self.clone();
        Callback::from(move |_| monitor.update(&change))
    }
}

#[hook]
pub fn use_monitor() -> Monitor {
    use_context().expect("the shell provides the monitor")
}

#[hook]
pub fn use_check() -> Option<Rc<CheckReport>> {
    use_monitor().results.report(&use_snapshot())
}
