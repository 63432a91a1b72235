//! The journal, one change to a row, and playing a rollback through it.

use gloo_timers::callback::Timeout;
use passwalk_core::playground::rollback::RollbackInfo;
use passwalk_core::playground::{Move, Point, Stride};
use yew::prelude::*;

use super::queries::{Rollbacks, VisibleEntries, use_branch_query};
use super::transaction::TransactionPanel;
use super::{entry, wrap_in_checkpoint};
use crate::session::{use_session, use_snapshot};
use crate::widgets::{Empty, Icon, use_list, use_scroll};
use crate::worker::use_following_query;

const ROW_HEIGHT: u32 = 42;
/// Long enough to see each change come undone.
const PLAY_INTERVAL_MS: u32 = 650;

#[derive(PartialEq, Properties)]
pub struct JournalProps {
    /// The switch between the view's parts.
    pub parts: Html,
}

#[component]
pub fn JournalPanel(props: &JournalProps) -> Html {
    let session = use_session();
    let hides_future = use_snapshot().horizon().is_some();
    let list = use_list(ROW_HEIGHT);
    let query = list.window().map(|window| VisibleEntries {
        window,
        follow: false,
        hides_future,
    });
    let answer = use_following_query(query, |query| query.follow = true);
    use_scroll(&list, answer.as_ref().map(|answer| &answer.scroll_to));

    let rows = answer.as_ref().map(|answer| &answer.journal).map(|journal| {
        let row = |(index, entry): (u32, _)| {
            let place = classes!((index + 1 == journal.applied).then_some("current"), (index >= journal.applied).then_some("ahead"));
            entry::link(&session, entry, place)
        };
        let total = if hides_future { journal.applied } else { journal.total };
        match total {
            0 if hides_future => html! { <Empty title="Nothing has changed yet" hint="While the lesson has an open question, the journal ends at this step." /> },
            0 => html! { <Empty title="The journal is empty" hint="Every change that a pass or a hand edit makes is listed here. Add a pass to the pipeline." /> },
            total => list.rows(total, journal.first, (journal.first..total).zip(&journal.entries).map(row).collect()),
        }
    });
    html! {
        <>
            <div class="rollback-bar">{ props.parts.clone() }<Player /></div>
            <div class="list journal" ref={&list.node} tabindex="0" role="group" aria-label="Journal">{ rows }</div>
            <TransactionPanel />
        </>
    }
}

/// Plays the next rollback one change at a time, or offers to make one.
#[component]
fn Player() -> Html {
    let (session, here) = (use_session(), use_snapshot().moment.point);
    let rollbacks = use_branch_query(Rollbacks);
    let playing = use_state_eq(|| None::<(Point, Point)>);
    use_effect_with((*playing, here), {
        let (session, playing) = (session.clone(), playing.setter());
        move |&(stretch, here)| {
            let next = stretch.map(|(turn, end)| {
                Timeout::new(PLAY_INTERVAL_MS, move || {
                    match here == turn || is_undoing(here, turn, end) {
                        true => session.go(Move::Forward(Stride::Change)),
                        false => playing.set(None),
                    }
                })
            });
            move || drop(next)
        }
    });

    let button = |icon: Icon, label: &'static str, onclick: Callback<MouseEvent>| {
        html! { <button type="button" class="button" {onclick}>{ icon.draw() }{ label }</button> }
    };
    let Some(rollbacks) = rollbacks else {
        return Html::default();
    };
    let Some(&RollbackInfo { turn, end, .. }) = next_rollback(&rollbacks, here) else {
        return button(
            Icon::UNDO,
            "Wrap the pipeline in a checkpoint",
            session.on(wrap_in_checkpoint),
        );
    };
    if playing.is_some() {
        return button(
            Icon::PAUSE,
            "Pause",
            Callback::from(move |_| playing.set(None)),
        );
    }
    let play = session.on(move |session| {
        if !is_undoing(here, turn, end) {
            session.go(Move::To(turn));
        }
        playing.set(Some((turn, end)));
    });
    button(Icon::PLAY, "Play the rollback", play)
}

/// Whether the cursor is at one of the changes that undo.
fn is_undoing(here: Point, turn: Point, end: Point) -> bool {
    let is_past_turn = (turn.pass, turn.step) != (end.pass, end.step) || here.change > turn.change;
    (here.pass, here.step) == (end.pass, end.step)
        && here.change.is_some()
        && here.change < end.change
        && is_past_turn
}

/// The first rollback that is not behind the cursor, or else the last.
fn next_rollback(rollbacks: &[RollbackInfo], here: Point) -> Option<&RollbackInfo> {
    let is_ahead =
        |rollback: &&RollbackInfo| (rollback.end.pass, rollback.end.step) >= (here.pass, here.step);
    rollbacks.iter().find(is_ahead).or(rollbacks.last())
}
