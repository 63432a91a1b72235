//! The Overview view: passes against functions, with what each did to the size or the work.

use passwalk_core::playground::overview::{self, Column, Measure, NoOverview, Overview, PassRow};
use passwalk_core::playground::{Move, Point};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::run::numbers::short;
use crate::session::{Session, use_session, use_snapshot, use_view_state};
use crate::view::{StateFormat, View, ViewId};
use crate::widgets::Empty;
use crate::widgets::words::number;
use crate::worker::use_history_query;

pub const VIEW: View = View {
    id: ViewId::Overview,
    title: "Overview",
    states: &[MEASURE],
    render: || html! { <OverviewView /> },
};

const MEASURE: StateFormat = StateFormat::of::<Measure>("overview");
const MEASURES: [(Measure, &str); 2] = [(Measure::Size, "Size"), (Measure::Executed, "Executed")];
/// How many instructions the worker runs before it lets other requests in.
const SLICE: u64 = 500_000;

crate::queries! {
    OverviewOf => Result<Overview, NoOverview>, |snapshot, query| overview::of(snapshot, query.measure, SLICE);
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OverviewOf {
    measure: Measure,
    /// Makes the query a new one, for as long as the program is still running.
    round: u32,
}

#[component]
fn OverviewView() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let (measure, set_measure) = use_view_state::<Measure>(MEASURE.key);
    let (measure, round) = (measure.unwrap_or_default(), use_state(|| 0));
    let is_veiled = snapshot.horizon().is_some();
    let query = OverviewOf {
        measure,
        round: *round,
    };
    let answer = use_history_query(Some(query).filter(|_| snapshot.has_result && !is_veiled));
    let is_counting = matches!(answer.latest.as_deref(), Some(Err(NoOverview::Counting(_))));
    use_effect_with(
        (is_counting && answer.is_current, *round),
        move |&(goes_on, _)| {
            if goes_on {
                round.set(*round + 1);
            }
        },
    );
    let choice = |(choice, name): (Measure, &str)| {
        html! {
            <button type="button" aria-pressed={(choice == measure).to_string()}
                onclick={set_measure.reform(move |_| Some(choice))}>{ name.to_owned() }</button>
        }
    };
    let shown = answer
        .latest
        .as_deref()
        .filter(|_| answer.is_current || is_counting);
    let content = match shown {
        _ if is_veiled => {
            html! { <Empty title="The lesson shows this later" hint="It would give away the answer to the question." /> }
        }
        Some(Ok(overview)) if overview.passes.is_empty() => html! {
            <Empty title="No pass changes this" hint="Add passes to the pipeline, such as default<O2> or default<O3>." />
        },
        Some(Ok(overview)) => table(&session, overview),
        Some(Err(lack)) => excuse(&session, lack),
        None => Html::default(),
    };
    let totals = shown
        .and_then(|it| it.as_ref().ok())
        .map(|it| it.totals.map(number));
    html! {
        <>
            <div class="overview-tools">
                <div class="choices" role="group" aria-label="Measure">{ for MEASURES.map(choice) }</div>
                if let Some([first, last]) = totals {
                    <span class="clipped">{ format!("{first} → {last} instructions") }</span>
                }
            </div>
            { content }
        </>
    }
}

fn excuse(session: &Session, lack: &NoOverview) -> Html {
    let hint = match lack {
        NoOverview::Counting(passes) => {
            return html! { <Empty title="Running the program" hint={format!("It runs once after each pass, and has got to pass {passes}.")} /> };
        }
        NoOverview::NoCounts(Some(pass)) => {
            format!("After {pass} the program does not run to its end.")
        }
        _ => "The input does not run to its end.".to_owned(),
    };
    html! {
        <Empty title="Nothing can be counted" {hint}>
            <button type="button" class="button" onclick={session.on(|it| it.show(ViewId::Run))}>{ "See its run" }</button>
        </Empty>
    }
}

fn table(session: &Session, overview: &Overview) -> Html {
    let cells = overview.passes.iter().flat_map(|row| &row.cells);
    let painter = Painter {
        session,
        columns: &overview.functions,
        largest: cells
            .map(|cell| cell.0.unsigned_abs())
            .max()
            .unwrap_or(1)
            .max(1),
    };
    let heading = |column: &Column| html! { <th scope="col" title={column.name.clone()}><span>{ &column.name }</span></th> };
    let amounts = |label: &'static str, end: usize| {
        html! {
            <tr class="overview-amounts">
                <th scope="row">{ label }</th><td>{ short(overview.totals[end]) }</td>
                { for overview.functions.iter().map(|it| html! { <td>{ short(it.amounts[end]) }</td> }) }
            </tr>
        }
    };
    html! {
        <div class="overview-table" tabindex="0" role="group" aria-label="Passes against functions">
            <table>
                <thead><tr><td /><th scope="col"><span>{ "All" }</span></th>{ for overview.functions.iter().map(heading) }</tr></thead>
                <tbody>
                    { amounts("input", 0) }
                    { for overview.passes.iter().map(|row| painter.row(row)) }
                    { amounts("result", 1) }
                </tbody>
            </table>
            if overview.left_off > 0 {
                <p>{ format!("Functions that changed less are left out: {}.", overview.left_off) }</p>
            }
        </div>
    }
}

struct Painter<'a> {
    session: &'a Session,
    columns: &'a [Column],
    /// The largest change in a cell, which gets the strongest colour.
    largest: u64,
}

impl Painter<'_> {
    fn row(&self, row: &PassRow) -> Html {
        let is_current = self.session.snapshot().moment.point.pass == row.point.pass;
        let cell = |(&(growth, point), column): (&(i64, Point), &Column)| {
            self.cell(&row.pass, Some(&column.name), growth, point)
        };
        html! {
            <tr aria-current={is_current.then_some("step")}>
                <th scope="row" title={row.pass.clone()}>{ &row.pass }</th>
                { self.cell(&row.pass, None, row.growth, row.point) }
                { for row.cells.iter().zip(self.columns).map(cell) }
            </tr>
        }
    }

    fn cell(&self, pass: &str, function: Option<&String>, growth: i64, point: Point) -> Html {
        let (class, sign) = match growth {
            0 => return html! { <td /> },
            1.. => ("grew", '+'),
            _ => ("shrank", '−'),
        };
        let amount = growth.unsigned_abs();
        let strength = (amount as f64 / self.largest as f64).min(1.0).sqrt();
        let place = function.map_or("the module", String::as_str);
        let title = format!("{pass} in {place}: {sign}{}", number(amount));
        let function = function.cloned();
        let onclick = self.session.on(move |session| {
            if function.is_some() {
                session.look_at(function.clone());
            }
            session.go(Move::To(point));
        });
        html! {
            <td>
                <button type="button" {class} style={format!("--strength: {strength:.2}")} aria-label={title.clone()} {title} {onclick}>
                    { sign }{ short(amount) }
                </button>
            </td>
        }
    }
}
