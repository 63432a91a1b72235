//! Carries out what the [`Engine`] decides: it asks the worker, and shows the new snapshot.

use std::rc::Rc;

use futures_channel::oneshot;
use passwalk_core::playground::{Arrival, Move};

use super::engine::{Answer, Chore, Engine, Landed, Landing, Page, Request};
use super::{Notice, Run, Session};
use crate::browser;
use crate::lesson::FindPlace;
use crate::worker::queries::{ChooseFunction, Go, HasRunToEnd, Open};
use crate::worker::{Event, Failure, Query};

impl Session {
    /// Runs the document, or what is left of it. The cursor stays as near as it can.
    pub fn rerun(&self) {
        self.run_and_land(None);
    }

    pub(super) fn run_and_land(&self, landing: Option<Landing>) {
        self.step(|engine, page| engine.wish_run(page, landing));
        if self.snapshot().run != Run::Unavailable {
            self.wake_engine();
        }
    }

    /// For what the user asks once, such as a file to save. If the worker is replaced meanwhile, as
    /// when this very query needs the whole one, its successor is asked once it has caught up.
    pub async fn ask<Q: Query>(&self, query: &Q) -> Result<Q::Answer, Failure> {
        match self.client().ask(query).await {
            Err(Failure::Lost) => self.until_idle().await,
            answer => return answer,
        }
        self.client().ask(query).await
    }

    async fn until_idle(&self) {
        if !self.engine().is_idle() {
            let (waiter, idle) = oneshot::channel();
            self.0.waiters.borrow_mut().push(waiter);
            // The sender is dropped, and sends nothing.
            let _ = idle.await;
        }
    }

    /// Stops the run after its slice, or at once if the worker is stuck.
    pub fn stop(&self) {
        self.engine().wish_stop();
        if self.snapshot().stalled {
            self.client().restart();
        }
    }

    pub(super) fn on_worker_event(&self, event: Event) {
        match event {
            Event::Stalled(stalled) => self.update(|snapshot| snapshot.stalled = stalled),
            Event::Unavailable => self.update(|snapshot| snapshot.run = Run::Unavailable),
            Event::NotDownloaded => self.notify(Notice::error(
                "This needs a part of the compiler that could not be downloaded. Check the connection, and try again.",
            )),
            Event::Replaced(cause) => {
                if let Some(cause) = cause {
                    self.notify(Notice::error(format!(
                        "The compiler crashed and was restarted. Your work is safe. ({cause})"
                    )));
                }
                if self.snapshot().passes.is_empty() {
                    self.spawn(Self::load_passes);
                }
                self.engine().wish_replay();
                self.wake_engine();
            }
        }
    }

    /// Sends the moves that are waiting, as soon as the engine lets them go.
    pub(super) fn release_moves(&self) {
        if self.engine().wake_moves() {
            self.spawn(Self::send_moves);
        }
    }

    fn wake_engine(&self) {
        if self.engine().wake() {
            self.spawn(Self::work);
        }
    }

    async fn work(self) {
        let mut next = self.step(Engine::begin);
        while let Some(request) = next {
            let answer = self.send(request).await;
            next = self.step(|engine, page| engine.receive(page, answer));
        }
        self.0.waiters.take();
    }

    fn step<T>(&self, act: impl FnOnce(&mut Engine, &mut Page) -> T) -> T {
        let mut page = Page {
            snapshot: self.snapshot(),
            now: browser::now(),
            chores: Vec::new(),
        };
        let result = act(&mut self.engine(), &mut page);
        if !Rc::ptr_eq(&page.snapshot, &self.snapshot()) {
            self.0.snapshot.replace(page.snapshot);
            self.redraw();
        }
        for chore in page.chores {
            match chore {
                Chore::KeepDocument => self.keep(),
                Chore::KeepCursorAtRest => self.keep_cursor_at_rest(),
            }
        }
        self.release_moves();
        result
    }

    async fn send(&self, request: Request) -> Result<Answer, Failure> {
        let client = self.client();
        Ok(match request {
            Request::Open(files) => Answer::Opened(client.ask(&Open(files)).await?),
            Request::Plan(plan) => Answer::Planned(client.ask(&*plan).await?),
            Request::Advance(advance) => Answer::Advanced(client.ask(&advance).await?),
            Request::Land(landing) => Answer::Landed(Box::new(self.land(landing).await?)),
        })
    }

    async fn land(&self, landing: Option<Landing>) -> Result<Landed, Failure> {
        let mut moves = Vec::new();
        match landing {
            Some(Landing::Move(motion)) => moves.push(motion),
            Some(Landing::Bookmark(bookmark)) => {
                let arrival = self.client().ask(&bookmark).await?;
                if arrival != Arrival::Exact {
                    self.notify(Notice::error(arrival.to_string()));
                }
            }
            Some(Landing::Place(path)) => {
                let found = self.client().ask(&FindPlace(path.clone())).await?;
                if found.is_none() {
                    let text = format!(
                        "The lesson names the step “{path}”, which this history does not have."
                    );
                    self.notify(Notice {
                        is_about_plan: true,
                        ..Notice::error(text)
                    });
                }
            }
            None => {}
        }
        let reached = self.client().ask(&self.going(moves));
        let function = ChooseFunction(self.snapshot().function.clone());
        let function = self.client().ask(&function);
        let has_run_to_end = self.client().ask(&HasRunToEnd).await?;
        Ok(Landed {
            reached: reached.await?,
            function: function.await?,
            has_run_to_end,
        })
    }

    async fn send_moves(self) {
        let next = || self.engine().take_moves(&self.snapshot());
        while let Some(moves) = next() {
            match self.client().ask(&self.going(moves)).await {
                Ok(reached) => {
                    self.update(|snapshot| snapshot.arrive(reached));
                    self.keep_cursor_at_rest();
                }
                Err(_) => self.pause(),
            }
        }
    }

    fn going(&self, moves: Vec<Move>) -> Go {
        let snapshot = self.snapshot();
        Go {
            moves,
            scope: snapshot.scope(),
            horizon: snapshot.horizon(),
            filter: snapshot.filter(),
        }
    }
}
