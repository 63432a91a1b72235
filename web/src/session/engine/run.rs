//! A run: read the input if it changed, give the plan, run it a slice at a time, and move the cursor.

use std::rc::Rc;

use passwalk_core::playground::{Diagnostic, Plan, Progress, Severity, SourceFile};

use super::{
    Answer, Chore, Engine, Held, Landing, Next, Page, Phase, Provenance, Request, SLICE_MS,
};
use crate::session::{Notice, Run, plans};
use crate::view::ViewId;
use crate::worker::Failure;
use crate::worker::queries::{Advance, Opened};

/// A run begins with this many slices of the least possible work, so that for a small input a
/// worker's death loses nothing but the work that killed it.
const SHORT_SLICES: u32 = 32;
/// A run that ends sooner than this shows only its result.
const QUIET_MS: f64 = 150.0;

pub enum Stage {
    /// These files, of this edition.
    Reading(Rc<[SourceFile]>, u64),
    /// The files cannot be read, so the worker is given an empty module.
    Emptying,
    LandingInNothing,
    Planning(Rc<Plan>),
    Advancing(Pace),
    /// The new input is shown while a long run goes on, with this progress.
    LandingMidway(Pace, Run),
    /// The run has ended in this way, and the cursor goes there.
    LandingAtEnd(Run, Option<Landing>),
}

pub struct Pace {
    began: f64,
    slices: u32,
    has_shown_input: bool,
}

fn ask(stage: Stage, request: Request) -> Next {
    Some((Phase::Run(stage), request))
}

fn advance(mut pace: Pace) -> Next {
    let is_short = pace.slices < SHORT_SLICES;
    pace.slices += 1;
    let advance = Advance {
        milliseconds: if is_short { 0.0 } else { SLICE_MS },
        until: None,
    };
    ask(Stage::Advancing(pace), Request::Advance(advance))
}

impl Engine {
    pub(super) fn begin_run(&mut self, page: &mut Page) -> Next {
        let (files, edition) = (page.snapshot.document.files.clone(), page.snapshot.edition);
        if (self.held.as_ref()).is_some_and(|held| Rc::ptr_eq(&held.files, &files)) {
            return self.give_plan(page);
        }
        page.set_run(Run::Reading);
        ask(Stage::Reading(files.clone(), edition), Request::Open(files))
    }

    pub(super) fn continue_run(
        &mut self,
        page: &mut Page,
        stage: Stage,
        answer: Result<Answer, Failure>,
    ) -> Next {
        let answer = match answer {
            Ok(answer) => answer,
            Err(failure) => {
                match stage {
                    Stage::Advancing(_) => page.set_run(Run::Stopped),
                    Stage::LandingAtEnd(_, landing) if failure == Failure::Lost => {
                        self.landing = self.landing.take().or(landing);
                    }
                    _ => {}
                }
                return self.fail(page, failure);
            }
        };
        match (stage, answer) {
            (Stage::Reading(files, edition), Answer::Opened(Ok(opened))) => {
                self.hold(page, files, edition, opened);
                self.give_plan(page)
            }
            (Stage::Reading(_, edition), Answer::Opened(Err(errors))) => {
                self.show_errors(page, edition, errors)
            }
            (Stage::Emptying, Answer::Opened(Ok(_))) => {
                ask(Stage::LandingInNothing, Request::Land(None))
            }
            (Stage::Emptying, Answer::Opened(Err(_))) => self.fail(page, Failure::Fatal),
            (Stage::LandingInNothing, Answer::Landed(landed)) => {
                self.land(page, *landed);
                page.edit().has_result = false;
                self.end(page, Run::Unreadable)
            }
            (Stage::Planning(plan), Answer::Planned(Ok(()))) => {
                if let Some(held) = &mut self.held {
                    (held.plan, held.reached) = (plan, None);
                }
                advance(Pace {
                    began: page.now,
                    slices: 0,
                    has_shown_input: false,
                })
            }
            (Stage::Planning(_), Answer::Planned(Err(refusal))) => {
                self.land_at_end(Run::Failed(refusal))
            }
            (Stage::Advancing(pace), Answer::Advanced(progress)) => {
                self.note_progress(page, pace, progress)
            }
            (Stage::LandingMidway(pace, run), Answer::Landed(landed)) => {
                self.land(page, *landed);
                page.set_run(run);
                advance(pace)
            }
            (Stage::LandingAtEnd(run, _), Answer::Landed(landed)) => {
                self.land(page, *landed);
                self.end(page, run)
            }
            _ => unreachable!("an answer is of its request's kind"),
        }
    }

    fn fail(&mut self, page: &mut Page, failure: Failure) -> Next {
        // The worker died of something else, so its successor gets the same run.
        self.wishes.run |= failure == Failure::Lost;
        match page.snapshot.run {
            Run::Reading => self.end(page, Run::Unreadable),
            _ => self.end(page, Run::Stopped),
        }
    }

    fn give_plan(&self, page: &Page) -> Next {
        let plan = page.snapshot.document.plan.clone();
        ask(Stage::Planning(plan.clone()), Request::Plan(plan)).filter(|_| !self.is_superseded())
    }

    fn note_progress(&mut self, page: &mut Page, mut pace: Pace, progress: Progress) -> Next {
        if let Some(held) = &mut self.held {
            held.reached = Some(progress.clone());
        }
        let run = match progress {
            Progress::Running { pass, percent } => Run::Running { pass, percent },
            Progress::Failed(failure) => return self.land_at_end(Run::Failed(failure)),
            _ => return self.land_at_end(Run::Finished),
        };
        if self.is_superseded() || self.wishes.stop {
            return self.land_at_end(Run::Stopped);
        }
        if page.now - pace.began > QUIET_MS {
            if !std::mem::replace(&mut pace.has_shown_input, true) {
                // The cursor keeps its destination. A bookmark can be judged only at the end.
                let landing = (self.landing.clone()).filter(|it| matches!(it, Landing::Move(_)));
                return ask(Stage::LandingMidway(pace, run), Request::Land(landing));
            }
            page.set_run(run);
        }
        advance(pace)
    }

    fn land_at_end(&mut self, run: Run) -> Next {
        if self.is_superseded() {
            return None;
        }
        let landing = self.landing.take();
        ask(
            Stage::LandingAtEnd(run, landing.clone()),
            Request::Land(landing),
        )
    }

    fn show_errors(&mut self, page: &mut Page, edition: u64, errors: Vec<Diagnostic>) -> Next {
        if self.is_superseded() {
            return None;
        }
        page.edit().diagnostics = errors.into();
        // While a text is being typed, the views keep the last one that could be read.
        if self.held.as_ref().is_some_and(|it| it.edition == edition) {
            return self.end(page, Run::Unreadable);
        }
        page.edit().layout.show(ViewId::Source);
        // One document is never shown beside another's history.
        match self.held.take() {
            Some(_) => {
                let nothing = Rc::new([SourceFile::new("empty.ll", "")]);
                ask(Stage::Emptying, Request::Open(nothing))
            }
            None => self.end(page, Run::Unreadable),
        }
    }

    fn hold(&mut self, page: &mut Page, files: Rc<[SourceFile]>, edition: u64, opened: Opened) {
        let before = self.held.replace(Held {
            files,
            edition,
            is_stamped_o0: opened.is_stamped_o0,
            suggested_pipeline: opened.suggested_pipeline.clone(),
            plan: Rc::default(),
            reached: None,
        });
        if page.snapshot.edition == edition {
            self.welcome(page, opened, before.filter(|held| held.edition == edition));
        }
    }

    /// Acts on what the reader found. `before` is the same document's previous text, if any: what
    /// was already true of that has been dealt with, and the user may have undone it on purpose.
    fn welcome(&mut self, page: &mut Page, opened: Opened, before: Option<Held>) {
        let now = &page.snapshot;
        let must_fit = match (self.provenance.take(), &before) {
            (Some(Provenance::Followed(files)), _) if Rc::ptr_eq(&files, &now.document.files) => {
                false
            }
            (_, Some(before)) => !before.is_stamped_o0,
            (Some(Provenance::Brought(edition)), None) => edition == now.edition,
            _ => false,
        };
        if opened.is_stamped_o0
            && must_fit
            && let Some(plan) = plans::with_strip_o0(&now.document.plan)
        {
            page.edit().document.plan = Rc::new(plan);
            page.edit().notice = Some(Rc::new(Notice::plain(
                "Added strip-o0, since clang -O0 stamped every function optnone and noinline.",
            )));
            page.chores.push(Chore::KeepDocument);
        }
        // A dump opens with the editor closed, where its notes would not be seen.
        let is_dump = (page.snapshot.document.files.iter()).any(SourceFile::has_recorded_passes);
        let notes = opened
            .notes
            .iter()
            .filter(|note| note.severity == Severity::Warning);
        let notes = Vec::from_iter(notes.map(|note| note.message.as_str()));
        if is_dump && must_fit && before.is_none() && !notes.is_empty() {
            page.edit().notice = Some(Rc::new(Notice::plain(notes.join(" "))));
        }
        page.edit().diagnostics = opened.notes.into();
        page.edit().passes = opened.passes.into();
        if before.is_none_or(|held| held.suggested_pipeline != opened.suggested_pipeline) {
            page.edit().offered_pipeline = opened.suggested_pipeline;
        }
    }
}
