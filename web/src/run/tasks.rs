//! The three things that run the program: the user's own run, the counts, and the behaviour check.
//!
//! Each is a series of short requests, so the worker stays free for stepping, and each ends as soon
//! as what it was started for has changed.

use std::cell::Cell;
use std::rc::Rc;

use gloo_timers::future::sleep;
use passwalk_core::playground::check::{CheckReport, Verdict, WrongStep};
use passwalk_core::playground::{Move, Point};
use yew::prelude::*;

use super::monitor::{Monitor, Subject, UserRun};
use super::queries::{AdvanceCheck, AdvanceCounts, AdvanceRun, RunAnswer};
use crate::session::{Notice, Run, Session, Snapshot, use_session, use_snapshot, use_view_state};
use crate::worker::Failure;
use crate::{browser, source};

/// How long the cursor rests before anything runs in the background.
const REST: std::time::Duration = std::time::Duration::from_millis(120);

/// How often a long run shows how far it has got.
const PROGRESS_MS: f64 = 120.0;

#[derive(PartialEq, Properties)]
pub struct ProviderProps {
    pub children: Html,
}

/// Provides the [`Monitor`], and runs its tasks.
#[component]
pub fn Provider(props: &ProviderProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let redraw = use_force_update();
    let new_monitor = |_: &()| Monitor::new(Callback::from(move |()| redraw.force_update()));
    let monitor = use_memo((), new_monitor).refreshed();
    let (subject, results) = (Subject::of(&snapshot), monitor.results.clone());

    // The worker has caught up with a new plan once the cursor has landed in it.
    let landed = use_memo(snapshot.revision, |_| subject.clone());
    let has_ended = matches!(snapshot.run, Run::Finished | Run::Stopped | Run::Failed(_));
    let is_ready = has_ended && snapshot.has_result && *landed == subject;
    let arrival = use_memo((subject.clone(), is_ready), |_| snapshot.moment.point);
    let new_task = || Task {
        session: session.clone(),
        monitor: monitor.clone(),
        subject: subject.clone(),
        arrival: *arrival,
        is_cancelled: Rc::default(),
    };

    let is_safe = results.fatal.as_ref() != Some(&subject);
    let may_work = is_ready && is_safe && !results.is_running;
    let wishes = (results.shows_counts, results.skips_check);
    let task = new_task();
    use_effect_with((may_work, snapshot.revision, wishes), move |_| {
        task.start_if(may_work, Task::work_in_background)
    });
    let (task, must_run) = (new_task(), is_ready && results.is_running);
    use_effect_with(must_run, move |_| {
        task.start_if(must_run, Task::run_for_user)
    });
    let stop = monitor.on(|results| results.is_running = false);
    use_effect_with(snapshot.edition, move |_| stop.emit(()));
    let (wants_counts, store) = use_view_state::<bool>(super::counts::COUNTS_KEY);
    let follow = monitor.on(move |results| results.shows_counts = wants_counts == Some(true));
    use_effect_with(wants_counts, move |_| follow.emit(()));
    // A run's counts would hide those of a profile that has just been loaded.
    let profiles = snapshot.document.plan.data_files.len();
    let on_opening = *use_memo(snapshot.edition, |_| profiles);
    use_effect_with(profiles, move |&profiles| {
        if profiles > on_opening {
            store.emit(None);
        }
    });

    html! {
        <ContextProvider<Monitor> context={monitor}>{ props.children.clone() }</ContextProvider<Monitor>>
    }
}

struct Task {
    session: Session,
    monitor: Monitor,
    subject: Subject,
    /// Where the cursor was when the pipeline ended.
    arrival: Point,
    is_cancelled: Rc<Cell<bool>>,
}

impl Task {
    /// Gives what cancels it.
    fn start_if<F: Future<Output = ()> + 'static>(
        self,
        is_wanted: bool,
        work: fn(Self) -> F,
    ) -> impl FnOnce() + use<F> {
        let is_cancelled = self.is_cancelled.clone();
        if is_wanted {
            yew::platform::spawn_local(work(self));
        }
        move || is_cancelled.set(true)
    }

    fn is_wanted(&self) -> bool {
        !self.is_cancelled.get() && Subject::of(&self.session.snapshot()) == self.subject
    }

    async fn work_in_background(self) {
        // The first look at a new plan does not wait, so that a small program's marks never blink.
        if self
            .monitor
            .latest()
            .report(&self.session.snapshot())
            .is_some()
        {
            sleep(REST).await;
        }
        let ending = match self.count().await {
            Ok(()) => self.check().await,
            failure => failure,
        };
        if ending == Err(Failure::Fatal) {
            self.monitor
                .update(|results| results.fatal = Some(self.subject.clone()));
        }
    }

    async fn count(&self) -> Result<(), Failure> {
        while self.is_wanted() && self.monitor.latest().shows_counts {
            let is_over = self.session.client().ask(&AdvanceCounts).await?;
            if is_over || !self.monitor.latest().is_counting {
                self.monitor.update(|results| {
                    results.is_counting = !is_over;
                    results.runs_counted += u32::from(is_over);
                });
            }
            if is_over {
                break;
            }
        }
        Ok(())
    }

    async fn check(&self) -> Result<(), Failure> {
        let mut pace = Pace::default();
        while self.is_wanted() && !self.monitor.latest().skips_check {
            let report = self.session.client().ask(&AdvanceCheck).await?;
            let is_over = report.verdict != Verdict::Checking;
            if self.is_wanted() && (is_over || pace.is_due()) {
                self.publish(report);
            }
            if is_over {
                break;
            }
        }
        Ok(())
    }

    fn publish(&self, report: CheckReport) {
        let earlier = self.monitor.latest().check.clone();
        if earlier
            .as_ref()
            .is_some_and(|(subject, old)| *subject == self.subject && **old == report)
        {
            return;
        }
        let is_same_document =
            self.monitor.latest().checked_edition == self.session.snapshot().edition;
        let known = earlier
            .filter(|_| is_same_document)
            .and_then(|(_, old)| old.wrong_step.clone());
        let report = Rc::new(report);
        self.monitor.update(|results| {
            results.check = Some((self.subject.clone(), report.clone()));
            results.checked_edition = self.session.snapshot().edition;
        });
        if let Some(step) = &report.wrong_step
            && known.as_ref() != Some(step)
        {
            self.announce(step, is_same_document);
        }
    }

    /// Jumps to a wrong step that has just been found, unless the user is busy somewhere else.
    fn announce(&self, step: &WrongStep, is_same_document: bool) {
        let snapshot = self.session.snapshot();
        let has_moved = snapshot.moment.point != self.arrival;
        // A link or a draft that opens in the middle was left there on purpose.
        let was_placed = !is_same_document && self.arrival != Point::default();
        let is_editing = snapshot.edits_by_hand || snapshot.shows(&source::VIEW);
        if has_moved || was_placed || is_editing || snapshot.playing {
            let text = format!(
                "{} changes the behaviour at step {}.",
                step.pass, step.number
            );
            self.session.notify(Notice::plain(text));
        } else {
            show_wrong_step(&self.session, step.point);
        }
    }

    async fn run_for_user(self) {
        let snapshot = self.session.snapshot();
        let mut request = AdvanceRun {
            start_on: Some(snapshot.document.plan.input.clone()),
        };
        let mut pace = Pace::default();
        let mut unshown = None;
        while self.is_wanted() {
            let Ok(Some(answer)) = self.session.client().ask(&request).await else {
                break;
            };
            request.start_on = None;
            let is_over = answer.ending.is_some();
            unshown = Some(answer);
            if is_over {
                break;
            } else if pace.is_due() {
                self.show_run(&snapshot, unshown.take());
            }
        }
        self.show_run(&snapshot, unshown);
        if !self.is_cancelled.get() {
            self.monitor.update(|results| results.is_running = false);
        }
    }

    fn show_run(&self, at_start: &Snapshot, answer: Option<RunAnswer>) {
        let Some(answer) = answer else {
            return;
        };
        self.monitor.update(|results| {
            results.run = Some(UserRun {
                subject: self.subject.clone(),
                edition: at_start.edition,
                point: at_start.moment.point,
                step_number: at_start.moment.step_number,
                answer: Rc::new(answer),
            });
        });
    }
}

/// Goes to the step, with both outputs beside it.
pub fn show_wrong_step(session: &Session, point: Point) {
    session.go(Move::To(point));
    session.show(&super::VIEW);
}

/// Keeps a long run from redrawing the page after every slice.
#[derive(Default)]
struct Pace {
    last_shown: f64,
}

impl Pace {
    fn is_due(&mut self) -> bool {
        let is_due = browser::now() - self.last_shown >= PROGRESS_MS;
        if is_due {
            self.last_shown = browser::now();
        }
        is_due
    }
}
