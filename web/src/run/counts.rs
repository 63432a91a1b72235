//! Counts at the cursor, for the CFG and for the lines of IR.

use std::collections::HashMap;
use std::rc::Rc;

use passwalk_core::playground::{Line, LineChange};
use yew::prelude::*;

use super::monitor::{Subject, use_monitor};
use super::numbers;
use super::queries::WeightsNow;
use crate::session::{Notice, use_session, use_snapshot, use_view_state};
use crate::widgets::words;
use crate::widgets::{Icon, IconButton};
use crate::worker::use_query;

/// The view state that says whether counts are wanted.
pub const COUNTS_KEY: &str = "counts";

const FLAME: Icon = Icon(
    "M8.5 1.8c.4 2.7 4 4.2 4 7.9a4.5 4.5 0 0 1-9 0c0-1.5.7-2.5 1.6-3.4.2 1 .6 1.6 1.2 1.9C6 5.8 6.6 3.3 8.5 1.8Z",
);

/// `Some` while counts are to come from a run. The number grows as runs end in the background, so
/// a query that holds it is asked again.
#[hook]
pub fn use_counting() -> Option<u32> {
    let (snapshot, results) = (use_snapshot(), use_monitor().results);
    let is_safe = results.fatal != Some(Subject::of(&snapshot));
    (results.shows_counts && is_safe).then_some(results.runs_counted)
}

#[component]
pub fn CountsButton() -> Html {
    let monitor = use_monitor();
    let (is_on, store) = use_view_state::<bool>(COUNTS_KEY);
    let is_on = is_on.unwrap_or_default();
    let is_busy = is_on && monitor.results.is_counting;
    html! {
        <IconButton icon={FLAME} label="Counts, from a run of the IR at this step" pressed={is_on}
            class={classes!(is_busy.then_some("counting"))}
            onclick={store.reform(move |_| (!is_on).then_some(true))} />
    }
}

/// The count of each block, for a column beside the lines of IR.
#[derive(Default)]
pub struct LineCounts {
    is_shown: bool,
    blocks: HashMap<String, u64>,
    hottest: u64,
}

#[hook]
pub fn use_line_counts() -> Rc<LineCounts> {
    let (session, snapshot) = (use_session(), use_snapshot());
    let counting = use_counting();
    let is_asked_for = counting.is_some();
    let has_profile = !snapshot.document.plan.data_files.is_empty();
    let is_wanted = (is_asked_for || has_profile) && !snapshot.shows_module;
    let function = snapshot.function.clone().filter(|_| is_wanted);
    let query = function.map(|function| WeightsNow { function, counting });
    let weights = use_query(query).filter(|_| is_wanted);

    // An empty column would not say why it is empty. The Run view does.
    let failure = weights
        .as_ref()
        .filter(|it| is_asked_for && it.source.is_none());
    use_effect_with(failure.and_then(|it| it.note.clone()), move |note| {
        if let Some(note) = note
            && !session.snapshot().shows(&super::VIEW)
        {
            session.notify(Notice::plain(note));
        }
    });
    let Some(weights) = weights else {
        return Rc::default();
    };
    let blocks = weights.blocks.iter();
    Rc::new(LineCounts {
        is_shown: is_asked_for || weights.calls.is_some(),
        blocks: blocks
            .filter_map(|it| Some((it.name.clone(), it.count?)))
            .collect(),
        hottest: weights.hottest,
    })
}

impl LineCounts {
    /// The line's cell of the column. Its text is not text, so copying lines leaves it behind.
    pub fn gutter(&self, line: &Line) -> Option<Html> {
        if !self.is_shown {
            return None;
        }
        let is_gone = matches!(line.change, LineChange::Removed | LineChange::Old);
        let block = line
            .block
            .as_ref()
            .filter(|_| line.index.is_some() && !is_gone);
        let Some(&count) = block.and_then(|block| self.blocks.get(block)) else {
            return Some(html! { <span class="line-count" /> });
        };
        let heat = 100.0 * count as f64 / self.hottest.max(1) as f64;
        Some(html! {
            <span class="line-count" data-count={numbers::short(count)}
                style={format!("--heat: {heat:.0}%")}
                title={format!("Its block ran {}", words::counted(count, "time"))} />
        })
    }
}
