//! The Vector view: the region that the cursor is in, and how each target judges the function.

mod region;
mod sub_passes;
mod targets;

use std::rc::Rc;

use passwalk_core::playground::vector::{self, TargetRow, VectorRegion};
use passwalk_core::playground::{Move, Point};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::pipeline::{add_pass, use_stand_in};
use crate::session::{use_session, use_snapshot};
use crate::view::{View, ViewId};
use crate::widgets::Empty;
use crate::worker::use_query;

pub const VIEW: View = View {
    id: ViewId::Vector,
    title: "Vector",
    states: &[],
    render: || html! { <VectorView /> },
};

crate::queries! {
    RegionHere => (Option<Rc<VectorRegion>>, Option<Point>), |snapshot, _| (vector::region(snapshot).map(Rc::new), vector::next_region(snapshot));
    VerdictsOf => Vec<TargetRow>, |snapshot, query| vector::verdicts_by_target(snapshot, &query.0);
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RegionHere;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VerdictsOf(String);

#[component]
fn VectorView() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let answer = use_query(Some(RegionHere));
    let button = |label: &'static str, onclick: Callback<MouseEvent>| html! { <button type="button" class="button" {onclick}>{ label }</button> };
    let absent = html! {
        <Empty title="The vectorizer is not in the pipeline" hint="It does like operations on adjacent memory as one, and keeps the result only if that is cheaper.">
            { button("Add sandbox-vectorizer", session.on(|session| add_pass(session, vector::PASS, None))) }
        </Empty>
    };
    let stand_in = use_stand_in(vector::PASS, absent);
    let has_run = stand_in.is_none();
    let here = stand_in.unwrap_or_else(|| match answer.as_deref() {
        None => Html::default(),
        Some((Some(region), _)) => html! { <region::Region region={region.clone()} /> },
        Some(&(None, Some(next))) => html! {
            <Empty title="This step is not one of the vectorizer's" hint="Each of its attempts is a step, with a tree of bundles and a bill.">
                { button("Go to its next attempt", session.on(move |session| session.go(Move::To(next)))) }
            </Empty>
        },
        Some((None, None)) => html! {
            <Empty title="The vectorizer found no seed" hint="It starts from stores to adjacent addresses, from long sums, and from like phis. Put default<O2> before it, to get those out of loops and stack slots." />
        },
    });
    // Faulty sub-passes stop the pass, and this field is where they are mended.
    let has_sub_passes = snapshot
        .document
        .plan
        .options
        .contains_key(vector::SUB_PASSES_OPTION.0);
    if !has_run && !has_sub_passes {
        return here;
    }
    html! {
        <div class="vector" tabindex="0" role="group" aria-label="Vectorizer">
            { here }
            if has_run { <targets::Targets /> }
            <sub_passes::SubPasses />
        </div>
    }
}
