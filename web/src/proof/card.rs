//! One verdict in full, with its counterexample.

use passwalk_core::playground::proofs::{Counterexample, Course, CourseLine, Proof};
use yew::prelude::*;

use super::marks;
use crate::run::{self, sentence};
use crate::widgets::{Icon, words};

#[derive(PartialEq, Properties)]
pub struct CardProps {
    pub name: AttrValue,
    pub proof: Proof,
    /// Further buttons.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Card(props: &CardProps) -> Html {
    let (proof, run_alone) = (&props.proof, run::use_run_alone());
    let example = proof.counterexample.as_ref();
    // Two versions of one function are run in the same way.
    let is_pair = example.is_some_and(|it| it.courses[0].function != it.courses[1].function);
    let run_button = |course: &Course| {
        let input = (course.function.clone(), course.arguments.clone()?);
        let label = if is_pair {
            format!("Run @{}", course.function)
        } else {
            "Load into Run".to_owned()
        };
        Some(html! {
            <button type="button" class="button" onclick={run_alone.reform(move |_| input.clone())}>{ Icon::PLAY.draw() }{ label }</button>
        })
    };
    let runnable = example
        .iter()
        .flat_map(|it| &it.courses[usize::from(!is_pair)..]);
    html! {
        <section class={classes!("proof-card", proof.verdict.to_string())}>
            <h3>{ marks::word(proof.verdict) }<span>{ &props.name }</span></h3>
            <p class="proof-reason">{ words::message(&sentence(&proof.reason)) }</p>
            if let Some(example) = example {
                <div class="proof-actions">
                    { for runnable.filter_map(run_button) }
                    { props.children.clone() }
                    <span class="hint">{ source_of(example) }</span>
                </div>
                <div class="proof-courses">
                    { course("Before", &example.courses[0]) }
                    { course("After", &example.courses[1]) }
                </div>
            }
        </section>
    }
}

fn source_of(example: &Counterexample) -> &'static str {
    match example.is_confirmed {
        true => "Confirmed by the interpreter.",
        false => "The interpreter cannot check this input, so the values are the solver’s.",
    }
}

fn course(title: &str, course: &Course) -> Html {
    let line = |line: &CourseLine| {
        html! {
            <div class={classes!(line.differs.then_some("differs"))}>
                <span class="proof-inst" title={line.text.clone()}>{ &line.text }</span>
                <span class="proof-value">{ line.value.clone() }</span>
            </div>
        }
    };
    html! {
        <div class="proof-course">
            <p><b>{ title }</b>{ format!(" @{} ", course.function) }{ words::message(&course.ending) }</p>
            <div class="proof-lines">{ for course.lines.iter().map(line) }</div>
        </div>
    }
}
