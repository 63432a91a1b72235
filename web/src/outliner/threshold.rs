//! Bytes saved against instructions executed, as the threshold for hot code moves.

use std::rc::Rc;

use passwalk_core::playground::machine::{HOT_COUNT_OPTION, Outlining};
use passwalk_core::playground::{Action, PassLevel, Plan};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::TradeOffAt;
use crate::session::{Session, plans, use_session};
use crate::widgets::{Empty, words};
use crate::worker::use_query;

#[derive(PartialEq, Properties)]
pub struct ThresholdProps {
    pub outlining: Rc<Outlining>,
}

#[component]
pub fn Threshold(ThresholdProps { outlining }: &ThresholdProps) -> Html {
    let session = use_session();
    if outlining.thresholds.is_empty() {
        return html! {
            <Empty title="There is no profile" hint="A call and a return take time. With a profile, the outliner leaves hot code alone.">
                <button type="button" class="button" onclick={session.on(add_profile)}>{ "Add profile-run" }</button>
            </Empty>
        };
    }
    let (thresholds, present) = (outlining.thresholds.clone(), outlining.threshold);
    let position = thresholds.iter().position(|&it| it == present).unwrap_or(0);
    let rows = outlining.thresholds.iter().map(|&threshold| html! {
        <Row key={threshold} {threshold} bytes={outlining.bytes_before} is_current={threshold == present} />
    });
    let last = thresholds.len() - 1;
    let onchange = session.callback(move |session, event: Event| {
        let position = event
            .target_unchecked_into::<HtmlInputElement>()
            .value_as_number();
        thresholds
            .get(position as usize)
            .inspect(|&&it| set(session, it));
    });
    html! {
        <div class="threshold">
            <label for="hot-count">{ "Leave a block alone if it runs this often: " }<strong>{ present }</strong></label>
            <input id="hot-count" type="range" min="0" max={last.to_string()} value={position.to_string()}
                aria-valuetext={present.to_string()} {onchange} />
            <table>
                <thead><tr><th>{ "Threshold" }</th><th>{ "Bytes saved" }</th><th>{ "Instructions executed" }</th></tr></thead>
                <tbody>{ for rows }</tbody>
            </table>
            <p class="outliner-note">{ "The instructions are estimated from how often each block ran." }</p>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct RowProps {
    threshold: u64,
    /// Of the code before outlining.
    bytes: u64,
    is_current: bool,
}

/// Each row asks for itself, so a large program's table fills in one row at a time.
#[component]
fn Row(
    &RowProps {
        threshold,
        bytes,
        is_current,
    }: &RowProps,
) -> Html {
    let session = use_session();
    let found = use_query(Some(TradeOffAt(threshold))).and_then(|it| *it);
    let cell = |class: &'static str, text: String, percent: f64| {
        html! {
            <td {class}>{ text }<div class="meter" aria-hidden="true"><i style={format!("width: {}%", (2.0 * percent).min(100.0))} /></div></td>
        }
    };
    let cells = found.map(|it| {
        let saved = 100.0 * it.bytes_saved as f64 / bytes.max(1) as f64;
        let added = 100.0 * (it.executed_after - it.executed_before) as f64 / it.executed_before.max(1) as f64;
        html! {
            <>
                { cell("saved", format!("{} ({saved:.1}%)", words::number(it.bytes_saved as u32)), saved) }
                { cell("executed", format!("{} (+{added:.1}%)", it.executed_after), added) }
            </>
        }
    });
    html! {
        <tr class={classes!(is_current.then_some("current"))}>
            <th scope="row">
                <button type="button" class="link" aria-pressed={is_current.to_string()}
                    onclick={session.on(move |session| set(session, threshold))}>{ threshold }</button>
            </th>
            { cells }
        </tr>
    }
}

fn set(session: &Session, threshold: u64) {
    let mut plan = Plan::clone(&session.snapshot().document.plan);
    plan.options
        .insert(HOT_COUNT_OPTION.to_owned(), threshold.to_string());
    session.set_plan(plan, None);
}

/// The counts must be there for the first code that is made, whatever comes after that.
pub fn add_profile(session: &Session) {
    let snapshot = session.snapshot();
    let makes_code = |action: &Action| plans::level(&snapshot.passes, action) == PassLevel::Machine;
    let plan = plans::edited(&snapshot.document.plan, |actions| {
        let place = actions.iter().position(makes_code).unwrap_or(actions.len());
        actions.insert(place, Action::pass("profile-run"));
    });
    session.set_plan(plan, None);
}
