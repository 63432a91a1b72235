//! Editing the IR by hand: a click picks a line, and the panel under the IR changes it.

mod checkpoints;
mod panel;

use passwalk_core::playground::{HandEdit, Line, LineChange, Scope, Spot};
use yew::prelude::*;

pub use checkpoints::{CheckpointBar, Complaints};
pub use panel::EditPanel;

use crate::browser;
use crate::selection::{Pointing, Selection, use_selection};
use crate::session::{Session, use_session, use_snapshot};

/// How far the user has got with one edit.
#[derive(Clone, Default, PartialEq)]
struct Progress {
    picked: Option<Line>,
    /// The next click says where the picked instruction goes.
    is_moving: bool,
    /// Why the last try was refused.
    refusal: Option<String>,
}

/// The edit under way, shared by the lines and the panel.
#[derive(Clone, PartialEq)]
pub struct Hand {
    session: Session,
    selection: UseReducerDispatcher<Selection>,
    /// `None` in the module's outline, which cannot be edited.
    function: Option<String>,
    progress: UseStateHandle<Progress>,
}

/// `None` unless the user is editing by hand.
#[hook]
pub fn use_hand() -> Option<Hand> {
    let (session, snapshot) = (use_session(), use_snapshot());
    let selection = use_selection().dispatcher();
    let progress = use_state_eq(Progress::default);
    // A line's place holds only in the state in which it was picked.
    let setter = progress.setter();
    use_effect_with(snapshot.revision, move |_| setter.set(Progress::default()));
    let function = match snapshot.scope() {
        Scope::Function(name) => Some(name),
        _ => None,
    };
    (snapshot.edits_by_hand && snapshot.has_result).then_some(Hand {
        session,
        selection,
        function,
        progress,
    })
}

impl Hand {
    pub fn holds(&self, line: &Line) -> bool {
        self.progress.picked.as_ref() == Some(line)
    }

    /// What a click on the line does, if it is part of the function as that now is.
    pub fn picker(&self, line: &Line) -> Option<Callback<MouseEvent>> {
        let is_gone = matches!(line.change, LineChange::Removed | LineChange::Old);
        let has_subject = line.index.is_some() || line.defines.is_some();
        if is_gone || !has_subject || self.function.is_none() {
            return None;
        }
        let (hand, line) = (self.clone(), line.clone());
        Some(Callback::from(move |event: MouseEvent| {
            if !browser::happened_in(&event, ".name") {
                hand.selection.dispatch(Pointing::Select(None));
            }
            hand.pick(&line);
        }))
    }

    fn pick(&self, line: &Line) {
        let moved = self
            .progress
            .picked
            .as_ref()
            .filter(|_| self.progress.is_moving);
        match (moved.and_then(|it| self.spot(it)), self.spot(line)) {
            (Some(at), Some(before)) if at != before => self.make(HandEdit::Move { at, before }),
            _ => self.progress.set(Progress {
                picked: Some(line.clone()),
                ..Progress::default()
            }),
        }
    }

    /// An instruction's place, or for a label the start of its block.
    fn spot(&self, line: &Line) -> Option<Spot> {
        let (function, block) = (self.function.as_ref()?, line.block.as_ref()?);
        Some(Spot::new(function, block, line.index.unwrap_or(0)))
    }

    fn make(&self, edit: HandEdit) {
        if !self.session.snapshot().can_branch() {
            return;
        }
        let hand = self.clone();
        self.session.spawn(
            async move |session| match session.edit_by_hand(&edit).await {
                Ok(()) => hand.selection.dispatch(Pointing::Select(None)),
                Err(refusal) => hand.progress.set(Progress {
                    refusal: Some(refusal),
                    ..(*hand.progress).clone()
                }),
            },
        );
    }
}
