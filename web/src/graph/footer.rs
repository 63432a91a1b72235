//! What goes below a graph: the controls that step its analysis, its caption and its legend.

use std::rc::Rc;

use passwalk_core::playground::graphs::{Drawing, LegendEntry, Tag};
use yew::prelude::*;

use super::distant::view_box;
use super::shapes::{Lit, element};
use super::stepper::{Stop, equation, stepper};
use crate::selection::Entity;
use crate::widgets::tokens;

#[derive(PartialEq, Properties)]
pub struct FooterProps {
    pub drawing: Rc<Drawing>,
    /// About what is pointed at. It floats over the graph, so that pointing moves nothing.
    pub remark: Option<String>,
    pub on_stop: Callback<Stop>,
}

#[component]
pub fn Footer(props: &FooterProps) -> Html {
    let Drawing {
        caption,
        legend,
        stage,
        function,
        equations,
        ..
    } = &*props.drawing;
    let (asides, entries): (Vec<_>, Vec<_>) = legend.iter().partition(|entry| entry.is_aside);
    let class = classes!(
        "graph-caption",
        stage.map(|_| "staged"),
        (!equations.is_empty()).then_some("worked")
    );
    html! {
        <div class="graph-footer">
            <p class="graph-remark" role="status">{ props.remark.clone() }</p>
            { stage.map(|stage| stepper(stage, &props.on_stop)) }
            if !caption.is_empty() {
                <div {class} aria-live={stage.map(|_| "polite")} tabindex={stage.map(|_| "0")}>
                    <p>{ tokens(caption, |name| Entity::new(function.as_deref(), name)) }</p>
                    <ul class="graph-equations">{ for equations.iter().map(|it| equation(it, function.as_deref())) }</ul>
                </div>
            }
            if !legend.is_empty() {
                <div class="graph-key">
                    <ul class="graph-legend" aria-label="Legend">{ for entries.into_iter().map(legend_entry) }</ul>
                    if !asides.is_empty() {
                        <details class="graph-asides">
                            <summary>{ "Legend" }</summary>
                            <ul class="graph-legend">{ for asides.into_iter().map(legend_entry) }</ul>
                        </details>
                    }
                </div>
            }
        </div>
    }
}

pub fn legend_entry(entry: &LegendEntry) -> Html {
    let sample = entry.tag.map(|tag| {
        let shape = Html::from(element(tag.sample(), Classes::new(), &Lit::default()));
        html! { <svg viewBox={view_box(Tag::SAMPLE)} aria-hidden="true">{ shape }</svg> }
    });
    html! { <li>{ sample }{ &entry.text }</li> }
}
