//! One attempt: its tree of bundles, what blocked it, and its bill.

use std::rc::Rc;

use passwalk_core::playground::vector::{Bill, BundleRow, VectorRegion};
use passwalk_core::playground::{Move, Outcome, Token};
use yew::prelude::*;

use super::lane_class;
use crate::graph::Canvas;
use crate::session::{Session, use_session, use_snapshot};
use crate::widgets::{hoverable_tokens, plain_text, words};

#[derive(PartialEq, Properties)]
pub struct RegionProps {
    pub region: Rc<VectorRegion>,
}

#[component]
pub fn Region(RegionProps { region }: &RegionProps) -> Html {
    let (session, here) = (use_session(), use_snapshot().moment.point);
    let function = region.row.function.as_deref();
    let cycle = use_memo(region.cycle.clone(), |cycle| cycle.clone().map(Rc::new));
    let bundles = region
        .bundles
        .iter()
        .map(|row| bundle(&session, row, function, here.step == row.point.step));
    html! {
        <>
            <section>
                <h3>{ hoverable_tokens(&region.row.title, function) }{ words::outcome(region.row.outcome) }</h3>
                if region.bundles.is_empty() { <p>{ hoverable_tokens(&region.why, function) }</p> }
                <ol class="bundles">{ for bundles }</ol>
            </section>
            if let Some(drawing) = (*cycle).clone() {
                <section>
                    <h3>{ "What blocks the schedule" }</h3>
                    <div class="graph-holder cycle"><Canvas {drawing} /></div>
                </section>
            }
            { region.bill.as_ref().filter(|_| region.row.outcome != Outcome::Missed).map(|it| bill(it, region.row.outcome)) }
        </>
    }
}

fn bundle(session: &Session, row: &BundleRow, function: Option<&str>, is_current: bool) -> Html {
    let point = row.point;
    let lane = |(index, token): (usize, &Token)| {
        let class = lane_class(index);
        html! { <code {class} title={format!("lane {index}")}>{ hoverable_tokens(std::slice::from_ref(token), function) }</code> }
    };
    let verdict = row.verdict.to_string();
    let why = plain_text(&row.why);
    let class = classes!(
        "bundle",
        is_current.then_some("current"),
        row.ahead.then_some("ahead")
    );
    html! {
        <li style={format!("--depth: {}", row.depth.min(8))}>
            <button type="button" {class} title={why} onclick={session.on(move |session| session.go(Move::To(point)))}>
                <span class={classes!("bundle-verdict", verdict.clone())}>{ verdict }</span>
                <span class="lanes">{ for row.lanes.iter().enumerate().map(lane) }</span>
                if let Some(cause) = &row.obstacle { <span class="bundle-cause">{ cause }</span> }
            </button>
        </li>
    }
}

fn bill(bill: &Bill, outcome: Outcome) -> Html {
    let (scalar, vector) = bill.totals();
    let decision = if outcome == Outcome::Kept {
        "accept"
    } else {
        "revert"
    };
    html! {
        <section>
            <h3>{ "The bill" }<span class={classes!("decision", decision)}>{ format!("{scalar} → {vector}: {decision}") }</span></h3>
            { super::bill::columns(bill, ["Scalar", "Vector"]) }
        </section>
    }
}
