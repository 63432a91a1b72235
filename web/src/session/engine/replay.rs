//! A replay: bring a new worker to exactly where the last one was.

use passwalk_core::playground::{Move, Progress};

use super::{Answer, Engine, Landing, Next, Page, Phase, Request, SLICE_MS};
use crate::session::Run;
use crate::worker::Failure;
use crate::worker::queries::Advance;

pub enum Stage {
    Reading,
    Planning,
    Advancing,
    Landing,
}

impl Engine {
    pub(super) fn begin_replay(&mut self, page: &mut Page) -> Next {
        let files = self.held.as_ref()?.files.clone();
        let run = page.snapshot.run.clone();
        page.set_run(Run::Starting);
        Some((Phase::Replay(Stage::Reading, run), Request::Open(files)))
    }

    pub(super) fn continue_replay(
        &mut self,
        page: &mut Page,
        stage: Stage,
        run: Run,
        answer: Result<Answer, Failure>,
    ) -> Next {
        let held = self.held.as_ref().expect("a replay is of what was held");
        let advance = Request::Advance(Advance {
            milliseconds: SLICE_MS,
            until: held.reached.clone(),
        });
        let is_short = |progress: &Progress| {
            matches!(progress, Progress::Running { .. }) && held.reached.as_ref() != Some(progress)
        };
        let (stage, request) = match (stage, answer) {
            (Stage::Reading, Ok(Answer::Opened(Ok(_)))) => {
                (Stage::Planning, Request::Plan(held.plan.clone()))
            }
            (Stage::Planning, Ok(Answer::Planned(Ok(())))) if held.reached.is_some() => {
                (Stage::Advancing, advance)
            }
            (Stage::Advancing, Ok(Answer::Advanced(progress))) if is_short(&progress) => {
                (Stage::Advancing, advance)
            }
            (Stage::Planning | Stage::Advancing, Ok(_)) => {
                let here = Landing::Move(Move::To(page.snapshot.moment.point));
                (Stage::Landing, Request::Land(Some(here)))
            }
            (Stage::Landing, Ok(Answer::Landed(landed))) => {
                // The page may have turned to another document, which the next run will show.
                if !self.is_superseded() {
                    self.land(page, *landed);
                }
                return self.end(page, run);
            }
            // Another death, which brings another try.
            (_, Err(Failure::Lost)) => return self.end(page, run),
            _ => return self.give_up(page, run),
        };
        Some((Phase::Replay(stage, run), request))
    }

    /// The replay itself cannot be done, so there is nothing to show.
    fn give_up(&mut self, page: &mut Page, run: Run) -> Next {
        self.held = None;
        page.edit().has_result = false;
        match run {
            Run::Unreadable => self.end(page, run),
            _ => self.end(page, Run::Stopped),
        }
    }
}
