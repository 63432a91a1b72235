//! Moving through the history: stepping, playing, and starting and changing branches.

use gloo_timers::callback::{Interval, Timeout};
use passwalk_core::playground::{Fork, HandEdit, Move, Plan, Point, Scope, Stride};

use super::{Notice, Session, Snapshot, ViewState, plans};
use crate::view::ViewId;

/// Long enough to read a step's title.
const PLAY_INTERVAL_MS: u32 = 1100;
/// How long the cursor rests before its place is stored with the draft.
const REST_MS: u32 = 400;

#[derive(Default)]
pub struct Cursor {
    player: Option<Interval>,
    resting: Option<Timeout>,
}

/// Changes the views' states that name a branch, given each branch's new number, if it has one.
pub type Renumber = fn(&mut ViewState, &dyn Fn(usize) -> Option<usize>);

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
        let first_move = match is_at_last_step(&self.snapshot()) {
            true => Move::Start,
            false => Move::Forward(Stride::Step),
        };
        self.enqueue(first_move);
        let session = self.clone();
        let player = Interval::new(PLAY_INTERVAL_MS, move || session.play_one_step());
        self.0.cursor.borrow_mut().player = Some(player);
        self.update(|snapshot| snapshot.playing = true);
    }

    /// Looks at a function, or with `None` at the module's outline. A lock moves along.
    pub fn look_at(&self, function: Option<String>) {
        if function.is_some() && self.snapshot().filter().function.is_some() {
            self.edit_filter(|filter| filter.function.clone_from(&function));
        }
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

    pub fn delete_branch(&self, branch: usize, renumber: Renumber) {
        let plan = self.snapshot().document.plan.clone();
        let text = format!("Deleted the branch “{}”.", plans::label(&plan, branch));
        self.set_plan(plans::without_branch(&plan, branch), None);
        let after = |it| (it != branch).then(|| it - usize::from(it > branch));
        self.edit_views(|views| renumber(views, &after));
        let undo = self.on(move |session| {
            let before = |it: usize| it.checked_add(usize::from(it >= branch));
            let now = &session.snapshot().document.plan;
            session.set_plan(plans::with_branch_restored(now, &plan, branch), None);
            session.edit_views(|views| renumber(views, &before));
        });
        self.notify(Notice::undoable(text, undo));
    }

    pub(super) fn pause(&self) {
        if self.0.cursor.borrow_mut().player.take().is_some() {
            self.update(|snapshot| snapshot.playing = false);
        }
    }

    pub(super) fn keep_cursor_at_rest(&self) {
        let (session, edition) = (self.clone(), self.snapshot().edition);
        let resting = Timeout::new(REST_MS, move || session.keep_cursor(edition));
        self.0.cursor.borrow_mut().resting = Some(resting);
    }

    fn play_one_step(&self) {
        match is_at_last_step(&self.snapshot()) || self.snapshot().horizon().is_some() {
            true => self.pause(),
            false => self.enqueue(Move::Forward(Stride::Step)),
        }
    }

    fn enqueue(&self, motion: Move) {
        // A step shows nothing in the source.
        if self.snapshot().shows(ViewId::Source) && self.snapshot().has_result {
            self.update(|snapshot| snapshot.layout.leave_source());
        }
        self.engine().wish_move(motion);
        self.release_moves();
    }

    pub(super) fn forget_moves(&self) {
        self.pause();
        self.engine().forget_moves();
    }
}

fn is_at_last_step(snapshot: &Snapshot) -> bool {
    snapshot.shown_steps.reached == snapshot.shown_steps.total
}
