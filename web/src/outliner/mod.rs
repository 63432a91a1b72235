//! The Outliner view: what the machine outliner found, took and refused.

mod candidates;
mod copies;
mod threshold;

use std::rc::Rc;

use passwalk_core::playground::graphs::Drawing;
use passwalk_core::playground::machine::*;
use passwalk_core::playground::{Action, Diagnostic, Move, PassLevel, machine};
use serde::{Deserialize, Serialize};
pub use threshold::add_profile;
use yew::prelude::*;

use crate::assembly::use_syntax;
use crate::graph::Canvas;
use crate::pipeline::use_stand_in;
use crate::session::{Session, plans, use_session, use_snapshot, use_view_state};
use crate::view::{StateFormat, View, ViewId};
use crate::widgets::{Empty, words};
use crate::worker::use_query;

pub const VIEW: View = View {
    id: ViewId::Outliner,
    title: "Outliner",
    states: &[STATE],
    render: || html! { <OutlinerView /> },
};

/// All that it asks needs the back end.
pub const QUERIES: &[crate::worker::Route] = &[];

crate::queries! {
    RARE_QUERIES through with_snapshot:
    OutliningFrom => Option<Rc<Outlining>>, |snapshot, query| machine::outlining(snapshot, query.0).map(Rc::new);
    OccurrencesOf => Result<Occurrences, Diagnostic>, |snapshot, query| machine::occurrences(snapshot, query.0, query.1);
    SourceRepeats => Vec<SourceRepeat>, |snapshot, _| machine::source_repeats(snapshot);
    SuffixTree => Option<Drawing>, |snapshot, query| machine::suffix_tree(snapshot, query.0);
    TradeOffAt => Option<TradeOff>, |snapshot, query| machine::outlining_trade_off(snapshot, query.0);
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OutliningFrom(Option<u32>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OccurrencesOf(CandidateKey, Syntax);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceRepeats;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SuffixTree(Syntax);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TradeOffAt(u64);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Part {
    #[default]
    Chosen,
    Rejected,
    Source,
    Tree,
    Profile,
}

const PARTS: [(Part, &str); 5] = [
    (Part::Chosen, "Chosen"),
    (Part::Rejected, "Rejected"),
    (Part::Source, "By line"),
    (Part::Tree, "Suffix tree"),
    (Part::Profile, "Profile"),
];

const STATE: StateFormat = StateFormat::of::<Part>("outliner");

#[component]
fn OutlinerView() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let (part, choose) = use_view_state::<Part>(STATE.key);
    let part = part.unwrap_or_default();
    // A page that the user turns to holds until the cursor moves.
    let (page, point) = (use_state(|| None), snapshot.moment.point);
    let first = page.filter(|&(at, _)| at == point).map(|(_, first)| first);
    let answer = use_query(Some(OutliningFrom(first)));
    let absent = html! {
        <Empty title="The outliner is not in the pipeline" hint="It finds machine instructions that repeat, and makes functions of them where that saves bytes.">
            <button type="button" class="button" onclick={session.on(add_outliner)}>{ "Add machine-outliner" }</button>
        </Empty>
    };
    let stand_in = use_stand_in(OUTLINER, absent);
    let (None, Some(Some(outlining))) = (&stand_in, answer.as_deref()) else {
        return stand_in.unwrap_or_default();
    };
    let outlining = outlining.clone();
    let buttons = PARTS.map(|(choice, name)| {
        let onclick = choose.reform(move |_| Some(choice));
        html! { <button type="button" aria-pressed={(part == choice).to_string()} {onclick}>{ name }</button> }
    });
    let (sizes, turn) = (
        sizes(&outlining),
        Callback::from(move |first| page.set(Some((point, first)))),
    );
    let content = match part {
        Part::Chosen => html! { <candidates::Chosen {outlining} {turn} /> },
        Part::Rejected => html! { <candidates::Rejected {outlining} /> },
        Part::Source => html! { <copies::Copies /> },
        Part::Tree => html! { <Tree /> },
        Part::Profile => html! { <threshold::Threshold {outlining} /> },
    };
    html! {
        <div class="outliner">
            { sizes }
            <div class="choices" key="choices" role="group" aria-label="What to show">{ for buttons }</div>
            <div class="outliner-part" key={part as usize} tabindex="0" role="group" aria-label="Outliner">{ content }</div>
        </div>
    }
}

fn sizes(outlining: &Outlining) -> Html {
    let before = outlining.bytes_before;
    let after = outlining.bytes_here.unwrap_or(outlining.bytes_after);
    let share = 100.0 * before.saturating_sub(after) as f64 / before.max(1) as f64;
    let [before, after] = [before, after].map(|bytes| words::number(bytes as u32));
    let verdict = match &outlining.undone_by {
        Some(action) => format!("nothing saved in the end: “{action}” undoes it"),
        None => format!("{share:.1}% saved"),
    };
    let saved_here = match outlining.bytes_here {
        Some(bytes) if bytes == outlining.bytes_after => "This is what Save gives.".to_owned(),
        Some(_) => format!(
            "This is what Save gives at this step. The whole pass leaves {} bytes.",
            words::number(outlining.bytes_after as u32)
        ),
        None => "This is after the whole pass. At this step Save gives other code.".to_owned(),
    };
    html! {
        <div class="outliner-sizes" key="sizes">
            <strong>{ format!("{before} → {after} bytes") }</strong>
            <span>{ verdict }</span>
            <div class="meter" aria-hidden="true"><i style={format!("width: {}%", 100.0 - share)} /></div>
            <small>{ saved_here }</small>
        </div>
    }
}

#[component]
fn Tree() -> Html {
    let (syntax, _) = use_syntax();
    let answer = use_query(Some(SuffixTree(syntax)));
    let drawing = use_memo(answer, |answer| {
        answer.as_deref().cloned().map(|it| it.map(Rc::new))
    });
    match (*drawing).clone() {
        None => Html::default(),
        Some(None) => {
            html! { <Empty title="The tree is too large to draw" hint="It is drawn for programs of a few hundred instructions." /> }
        }
        Some(Some(drawing)) => html! {
            <>
                <p class="outliner-note">{ "Each box is a repeat: the instructions on the path to it occur once for each leaf below it. Lone instructions are left out." }</p>
                <div class="graph-holder"><Canvas {drawing} /></div>
            </>
        },
    }
}

fn add_outliner(session: &Session) {
    let snapshot = session.snapshot();
    let plan = plans::edited(&snapshot.document.plan, |actions| {
        // The outliner would make the code itself, but without showing its progress.
        let levels = actions.iter().map(|it| plans::level(&snapshot.passes, it));
        if levels.rev().find(|&it| it != PassLevel::Any) != Some(PassLevel::Machine) {
            actions.push(Action::pass("codegen"));
        }
        actions.push(Action::pass(OUTLINER));
    });
    session.set_plan(plan, Some(Move::End));
}
