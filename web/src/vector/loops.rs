//! One step of the loop vectorizer: the widths that it tries, the dependence in its way, how it
//! divides the iterations, what each instruction becomes, and the bill.

use std::rc::Rc;

use passwalk_core::playground::vector::loops::{
    Attempt, Hindrance, LaneRow, LoopWork, Phase, VectorLoop,
};
use passwalk_core::playground::{Move, Outcome, Point, Token};
use yew::prelude::*;

use super::{bill, lane_class};
use crate::graph::{figure, show_current};
use crate::session::{Session, use_session, use_snapshot};
use crate::widgets::{hoverable_tokens, plain_text, words};

/// A round of more iterations than this has no room for their numbers.
const MOST_NUMBERED: usize = 64;

#[derive(PartialEq, Properties)]
pub struct LoopProps {
    pub step: Rc<VectorLoop>,
}

#[component]
pub fn Loop(LoopProps { step }: &LoopProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let painter = Painter {
        session: &session,
        function: step.row.function.as_deref(),
        here: snapshot.moment.point,
    };
    let holder = use_node_ref();
    use_effect_with((holder.clone(), painter.here), |(holder, _)| {
        show_current(holder)
    });
    // An open question of a lesson hides the later steps.
    let is_shown =
        |it: &&Attempt| snapshot.horizon().is_none() || it.point.step <= step.row.point.step;
    let attempts: Vec<&Attempt> = step.attempts.iter().filter(is_shown).collect();
    html! {
        <div class="vector-loop" ref={holder}>
            <section>
                <h3><span>{ painter.words(&step.row.title) }</span>{ words::outcome(step.row.outcome) }</h3>
                if step.work.is_none() { <p>{ painter.words(&step.why) }</p> }
                { painter.attempts(&attempts, step.row.point) }
            </section>
            { step.hindrance.as_ref().map(|it| painter.hindrance(it, step.work.is_some())) }
            { step.work.as_ref().map(|work| painter.work(work)) }
        </div>
    }
}

struct Painter<'a> {
    session: &'a Session,
    function: Option<&'a str>,
    here: Point,
}

impl Painter<'_> {
    fn words(&self, tokens: &[Token]) -> Html {
        hoverable_tokens(tokens, self.function)
    }

    fn code(&self, tokens: &[Token]) -> Html {
        html! { <code class="clipped" title={plain_text(tokens)}>{ self.words(tokens) }</code> }
    }

    fn go(&self, point: Point) -> Callback<MouseEvent> {
        self.session.on(move |session| session.go(Move::To(point)))
    }

    fn current(&self, point: Point) -> Option<&'static str> {
        (self.here.step == point.step).then_some("current")
    }

    /// A bar for the scalar loop's cost, and one for each attempt's.
    fn attempts(&self, attempts: &[&Attempt], shown: Point) -> Option<Html> {
        let totals = || attempts.iter().filter_map(|it| it.totals);
        let (scalar, _) = totals().next()?;
        let greatest = totals().map(|it| it.1).fold(scalar, u64::max).max(1);
        let bar = |label: String, total: Option<u64>, outcome: &str| {
            let style = format!("width: {}%", total.unwrap_or(0) * 100 / greatest);
            html! {
                <>
                    <span>{ label }</span><span class="cost-bar"><i {style} /></span>
                    <span class="total">{ total.map(words::number) }</span><span class="fate">{ outcome }</span>
                </>
            }
        };
        let attempt = |it: &&Attempt| {
            let label = match it.copies {
                1 => format!("{} lanes", it.width),
                copies => format!("{} lanes × {copies}", it.width),
            };
            let class = classes!("attempt", (it.outcome == Outcome::Kept).then_some("kept"));
            html! {
                <button type="button" {class} aria-pressed={(it.point == shown).to_string()} onclick={self.go(it.point)}>
                    { bar(label, it.totals.map(|it| it.1), &it.outcome.to_string()) }
                </button>
            }
        };
        Some(html! {
            <div class="attempts">
                <div class="attempt">{ bar("scalar".to_owned(), Some(scalar), "") }</div>
                { for attempts.iter().map(attempt) }
            </div>
        })
    }

    fn hindrance(&self, hindrance: &Hindrance, allows_some: bool) -> Html {
        let heading = match allows_some {
            true => "The dependence that limits the width",
            false => "The dependence that forbids it",
        };
        let Hindrance {
            accesses, picture, ..
        } = hindrance;
        html! {
            <section class="hindrance">
                <h3>{ heading }</h3>
                <p>{ "First, in every lane: " }{ self.code(&accesses[0]) }</p>
                { figure::picture(picture) }
                <p>{ "Then, in every lane: " }{ self.code(&accesses[1]) }</p>
                { figure::legend(picture) }
                <p class="hint">{ "A column is an iteration. " }{ self.words(&picture.caption) }</p>
            </section>
        }
    }

    fn work(&self, work: &LoopWork) -> Html {
        let round = format!("One round of {}", work.iterations_in_round);
        html! {
            <>
                <section>
                    <h3>{ "Where the iterations go" }</h3>
                    { for work.phases.iter().map(|phase| self.phase(phase)) }
                </section>
                <section>
                    <h3>{ "What each instruction becomes" }</h3>
                    { for work.rows.iter().map(|row| self.row(row)) }
                </section>
                <section>
                    <h3>{ "The bill" }</h3>
                    { bill::columns(&work.bill, ["One scalar iteration", &round]) }
                    <p class="hint">{ &work.estimate }</p>
                </section>
            </>
        }
    }

    fn phase(&self, phase: &Phase) -> Html {
        let is_numbered = phase.vectors.iter().map(Vec::len).sum::<usize>() <= MOST_NUMBERED;
        let lane = |(lane, iteration): (usize, &u32)| {
            html! { <code class={lane_class(lane)}>{ is_numbered.then_some(*iteration) }</code> }
        };
        let vector = |lanes: &Vec<u32>| html! { <span class="iterations">{ for lanes.iter().enumerate().map(lane) }</span> };
        let check =
            |check: &Vec<Token>| html! { <span class="condition">{ self.words(check) }</span> };
        html! {
            <button type="button" class={classes!("phase", self.current(phase.point))} onclick={self.go(phase.point)}>
                <span>{ &phase.title }</span>
                { for phase.checks.iter().map(check) }
                <span class="round">{ for phase.vectors.iter().map(vector) }</span>
            </button>
        }
    }

    fn row(&self, row: &LaneRow) -> Html {
        let lines =
            |lines: &[Vec<Token>]| lines.iter().map(|line| self.code(line)).collect::<Html>();
        let lane = |(lane, label): (usize, &String)| html! { <code class={lane_class(lane)}>{ label }</code> };
        let class = classes!(
            "widened",
            self.current(row.point),
            row.ahead.then_some("ahead")
        );
        html! {
            <button type="button" {class} title={row.why.clone()} onclick={self.go(row.point)}>
                <span class="treatment">{ &row.treatment }</span>
                <span class="scalar">{ lines(&row.scalar) }</span>
                <span class="hint">{ &row.unit }</span>
                <span class="lanes">{ for row.lanes.iter().enumerate().map(lane) }</span>
                if !row.vector.is_empty() {
                    <span class="hint">{ "becomes" }</span>
                    <span class="made">{ lines(&row.vector) }</span>
                }
            </button>
        }
    }
}
