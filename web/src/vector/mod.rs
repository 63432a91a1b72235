//! The Vector view: the region or the loop that the cursor is in, and how each target judges the function.

mod bill;
mod loops;
mod region;
mod sub_passes;
mod targets;

use std::rc::Rc;

use passwalk_core::playground::vector::loops::VectorLoop;
use passwalk_core::playground::vector::{self, TargetRow, VectorRegion};
use passwalk_core::playground::{Move, Point, Snapshot, Standing, catalog};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::pipeline::{add_pass, use_stand_in};
use crate::session::{Session, use_session, use_snapshot};
use crate::view::{View, ViewId};
use crate::widgets::Empty;
use crate::worker::use_query;

pub const VIEW: View = View {
    id: ViewId::Vector,
    title: "Vector",
    states: &[],
    render: || html! { <VectorView /> },
};

/// Only the whole worker answers what it asks.
pub const QUERIES: &[crate::worker::Route] = &[];

crate::queries! {
    RARE_QUERIES through with_snapshot:
    VectorizersHere => Here, here;
    VerdictsOf => Vec<TargetRow>, verdicts;
}

/// The stylesheet has this many colours for lanes.
const LANE_COLOURS: usize = 8;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Vectorizer {
    Loops,
    Slp,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VectorizersHere;

#[derive(Serialize, Deserialize)]
pub struct Here {
    region: Option<Rc<VectorRegion>>,
    of_loop: Option<Rc<VectorLoop>>,
    next: Option<Point>,
    /// The vectorizers that have run on this branch.
    finished: Vec<Vectorizer>,
}

/// It names the cursor's pass so that it is asked again for another pass, but not for each step.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VerdictsOf(Vectorizer, String, Option<u32>);

impl Vectorizer {
    fn pass(self) -> &'static str {
        match self {
            Self::Loops => vector::loops::PASS,
            Self::Slp => vector::PASS,
        }
    }
}

fn here(snapshot: Snapshot, _: VectorizersHere) -> Here {
    let has_run = |it: &Vectorizer| catalog::standing_of(snapshot, it.pass()) == Standing::Ran;
    Here {
        region: vector::region(snapshot).map(Rc::new),
        of_loop: vector::loops::current(snapshot).map(Rc::new),
        next: vector::next_region(snapshot),
        finished: [Vectorizer::Loops, Vectorizer::Slp]
            .into_iter()
            .filter(has_run)
            .collect(),
    }
}

fn verdicts(snapshot: Snapshot, VerdictsOf(vectorizer, function, _): VerdictsOf) -> Vec<TargetRow> {
    match vectorizer {
        Vectorizer::Loops => vector::loops::verdicts_by_target(snapshot, &function),
        Vectorizer::Slp => vector::verdicts_by_target(snapshot, &function),
    }
}

#[component]
fn VectorView() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let answer = use_query(Some(VectorizersHere));
    let without_loops = use_stand_in(vector::loops::PASS, absent(&session));
    let has_loops = without_loops.is_none();
    let stand_in = use_stand_in(vector::PASS, without_loops.unwrap_or_default());
    // Faulty sub-passes stop the pass, and this field is where they are mended.
    let options = &snapshot.document.plan.options;
    let has_sub_passes = options.contains_key(vector::SUB_PASSES_OPTION.0);
    let targets = |&vectorizer: &Vectorizer| html! { <targets::Targets key={vectorizer.pass()} {vectorizer} /> };
    let sub_passes = html! { <sub_passes::SubPasses /> };
    let (step, tables, field) = match (stand_in, answer.as_deref()) {
        (Some(stand_in), _) if !has_loops && !has_sub_passes => return stand_in,
        (Some(stand_in), _) if !has_loops => (stand_in, Html::default(), Some(sub_passes)),
        (_, None) => return Html::default(),
        (
            _,
            Some(Here {
                of_loop: Some(step),
                ..
            }),
        ) => (
            html! { <loops::Loop step={step.clone()} /> },
            html! { <targets::Targets vectorizer={Vectorizer::Loops} block={step.header.clone()} /> },
            None,
        ),
        (
            _,
            Some(Here {
                region: Some(region),
                ..
            }),
        ) => (
            html! { <region::Region region={region.clone()} /> },
            targets(&Vectorizer::Slp),
            Some(sub_passes),
        ),
        (_, Some(here)) => (
            elsewhere(&session, here),
            here.finished.iter().map(targets).collect(),
            (has_sub_passes || here.finished.contains(&Vectorizer::Slp)).then_some(sub_passes),
        ),
    };
    html! {
        <div class="vector" tabindex="0" role="group" aria-label="Vectorizer">{ step }{ tables }{ field }</div>
    }
}

fn button(label: String, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="button" {onclick}>{ label }</button> }
}

fn absent(session: &Session) -> Html {
    let add = |pass: &'static str| {
        button(
            format!("Add {pass}"),
            session.on(move |session| add_pass(session, pass, None)),
        )
    };
    let hint = "loop-vectorize does several iterations at once, and sandbox-vectorizer several like statements. default<O3> has both, and prepares the code for them.";
    html! {
        <Empty title="No vectorizer is in the pipeline" {hint}>
            { for ["default<O3>", vector::loops::PASS, vector::PASS].map(add) }
        </Empty>
    }
}

/// For a cursor that is in no attempt.
fn elsewhere(session: &Session, here: &Here) -> Html {
    let Some(next) = here.next else {
        let hint = "loop-vectorize needs a loop. sandbox-vectorizer starts from stores to adjacent addresses, from long sums, and from like phis. default<O3> has both, and first gets the values out of their stack slots.";
        return html! { <Empty title="There is nothing to vectorize" {hint} /> };
    };
    html! {
        <Empty title="This step is not a vectorizer's" hint="Each attempt is a step, with its lanes and its bill.">
            { button("Go to its next attempt".to_owned(), session.on(move |session| session.go(Move::To(next)))) }
        </Empty>
    }
}

fn lane_class(lane: usize) -> Classes {
    classes!("lane", format!("lane-{}", lane % LANE_COLOURS))
}
