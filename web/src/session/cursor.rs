//! Moving through the history: stepping, playing, and starting and changing branches.

use std::rc::Rc;

use gloo_timers::callback::{Interval, Timeout};
use passwalk_core::playground::{Fork, HandEdit, Moment, Move, Plan, Point, Scope, Stride};

use super::{Notice, Run, Session, Snapshot, plans};
use crate::worker::queries::{Go, Reached};
use crate::{compare, ir, source};

/// Long enough to read a step's title.
const PLAY_INTERVAL_MS: u32 = 1100;
/// How long the cursor rests before its place is stored with the draft.
const REST_MS: u32 = 400;

#[derive(Default)]
pub struct Cursor {
    /// Moves that wait for the worker to finish the ones before.
    queued: Vec<Move>,
    is_moving: bool,
    player: Option<Interval>,
    resting: Option<Timeout>,
}

impl Session {
    /// A move that the user asked for.
    pub fn go(&self, motion: Move) {
        self.pause();
        self.enqueue(motion);
    }

    pub fn toggle_play(&self) {
        if self.snapshot().playing {
            return self.pause();
        }
        let first_move = match is_at_last_step(&self.snapshot().moment) {
            true => Move::Start,
            false => Move::Forward(Stride::Step),
        };
        self.enqueue(first_move);
        let session = self.clone();
        let player = Interval::new(PLAY_INTERVAL_MS, move || session.play_one_step());
        self.0.cursor.borrow_mut().player = Some(player);
        self.update(|snapshot| snapshot.playing = true);
    }

    /// Looks at a function, or with `None` at the module's outline.
    pub fn look_at(&self, function: Option<String>) {
        self.update(|snapshot| {
            snapshot.turn_to(function.map_or(Scope::Module, Scope::Function));
            snapshot.revision += 1;
        });
        self.keep_cursor(self.snapshot().edition);
    }

    /// Starts a new branch at the cursor.
    pub fn fork(&self, fork: Fork) {
        self.pause();
        self.spawn(async move |session| {
            let asked = session.snapshot();
            match session.client().ask(&fork).await {
                Ok(Ok((plan, point))) => drop(session.take_branches(&asked, plan, point)),
                Ok(Err(refusal)) => session.notify(Notice::error(refusal.message)),
                // The worker's death has its own notice.
                Err(_) => {}
            }
        });
    }

    /// Makes an edit at the cursor. The error says why it was refused.
    pub async fn edit_by_hand(&self, edit: &HandEdit) -> Result<(), String> {
        self.pause();
        let asked = self.snapshot();
        let answer = self.client().ask(edit).await;
        let answer = answer.map_err(|_| "the compiler stopped before it could make the edit")?;
        let (plan, point) = answer.map_err(|refusal| refusal.message)?;
        match self.take_branches(&asked, plan, point) {
            true => Ok(()),
            false => Err("the branch changed before the edit could be made".into()),
        }
    }

    /// Takes the branches that the worker made from those of an earlier snapshot, unless the
    /// document's own have changed since. Says whether it did.
    fn take_branches(&self, asked: &Snapshot, made: Plan, point: Point) -> bool {
        let now = self.snapshot();
        let mut plan = Plan::clone(&now.document.plan);
        let applies = now.edition == asked.edition && plan.branches == asked.document.plan.branches;
        if applies {
            (plan.branches, plan.current) = (made.branches, made.current);
            self.set_plan(plan, Some(Move::To(point)));
        }
        applies
    }

    pub fn switch_branch(&self, branch: usize) {
        let mut plan = Plan::clone(&self.snapshot().document.plan);
        plan.current = branch;
        self.set_plan(plan, None);
    }

    pub fn delete_branch(&self, branch: usize) {
        let snapshot = self.snapshot();
        let plan = snapshot.document.plan.clone();
        let text = format!("Deleted the branch “{}”.", plans::label(&plan, branch));
        self.renumber_branches(|it| (it != branch).then(|| it - usize::from(it > branch)));
        self.set_plan(plans::without_branch(&plan, branch), None);
        let undo = self.on(move |session| {
            session.renumber_branches(|it| it.checked_add(usize::from(it >= branch)));
            let now = &session.snapshot().document.plan;
            session.set_plan(plans::with_branch_restored(now, &plan, branch), None);
        });
        self.notify(Notice::undoable(text, undo));
    }

    fn renumber_branches(&self, renumber: impl FnOnce(usize) -> Option<usize>) {
        self.update(|snapshot| {
            compare::move_pin(Rc::make_mut(&mut snapshot.document.view), renumber)
        });
    }

    pub(super) fn pause(&self) {
        if self.0.cursor.borrow_mut().player.take().is_some() {
            self.update(|snapshot| snapshot.playing = false);
        }
    }

    /// Takes note of where the cursor now is. The views follow it to its function.
    pub(super) fn arrive(&self, Reached { moment, scope }: Reached) {
        self.update(|snapshot| {
            if let Some(scope) = scope {
                snapshot.turn_to(scope);
            }
            snapshot.moment = moment;
            snapshot.revision += 1;
        });
        let (session, edition) = (self.clone(), self.snapshot().edition);
        let resting = Timeout::new(REST_MS, move || session.keep_cursor(edition));
        self.0.cursor.borrow_mut().resting = Some(resting);
    }

    fn play_one_step(&self) {
        match is_at_last_step(&self.snapshot().moment) || self.snapshot().horizon().is_some() {
            true => self.pause(),
            false => self.enqueue(Move::Forward(Stride::Step)),
        }
    }

    fn enqueue(&self, motion: Move) {
        // A step shows nothing in the source.
        if self.snapshot().tabs.shows(&source::VIEW) && self.snapshot().has_result {
            self.update(|snapshot| snapshot.tabs.middle = ir::VIEW.id);
        }
        let mut cursor = self.0.cursor.borrow_mut();
        // Only the last of a slider's many positions matters.
        if !matches!(motion, Move::Forward(_) | Move::Back(_)) {
            cursor.queued.clear();
        }
        cursor.queued.push(motion);
        drop(cursor);
        self.release_moves();
    }

    /// Sends the moves that are waiting, unless the history is about to change under them.
    pub(super) fn release_moves(&self) {
        let mut cursor = self.0.cursor.borrow_mut();
        if !cursor.queued.is_empty() && !std::mem::replace(&mut cursor.is_moving, true) {
            self.spawn(Self::make_queued_moves);
        }
    }

    pub(super) fn forget_moves(&self) {
        self.pause();
        self.0.cursor.borrow_mut().queued.clear();
    }

    async fn make_queued_moves(self) {
        while !matches!(self.snapshot().run, Run::Reading | Run::Starting) {
            let moves = std::mem::take(&mut self.0.cursor.borrow_mut().queued);
            let Some(&last) = moves.last() else {
                break;
            };
            self.replace_landing(last);
            let (scope, horizon) = (self.snapshot().scope(), self.snapshot().horizon());
            match self
                .client()
                .ask(&Go {
                    moves,
                    scope,
                    horizon,
                })
                .await
            {
                Ok(arrival) => self.arrive(arrival),
                Err(_) => self.pause(),
            }
        }
        self.0.cursor.borrow_mut().is_moving = false;
    }
}

fn is_at_last_step(moment: &Moment) -> bool {
    moment.step_number == moment.step_count
}
