//! What goes below a graph: the controls that step its analysis, its caption and its legend.

use std::rc::Rc;

use passwalk_core::playground::graphs::{Drawing, LegendEntry, Stage};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::shapes::tag_classes;
use crate::selection::Entity;
use crate::widgets::{Icon, IconButton, tokens};

#[derive(PartialEq, Properties)]
pub struct FooterProps {
    pub drawing: Rc<Drawing>,
    /// What one stage is called.
    pub unit: &'static str,
    /// About what is pointed at. It floats over the graph, so that pointing moves nothing.
    pub remark: Option<String>,
    /// `None` is the last stage, whichever that is at later steps.
    pub on_stage: Callback<Option<u32>>,
}

#[component]
pub fn Footer(props: &FooterProps) -> Html {
    let Drawing {
        caption,
        legend,
        stage,
        function,
        ..
    } = &*props.drawing;
    let class = classes!("graph-caption", stage.map(|_| "staged"));
    html! {
        <div class="graph-footer">
            <p class="graph-remark" role="status">{ props.remark.clone() }</p>
            { stage.map(|stage| stepper(stage, props.unit, &props.on_stage)) }
            if !caption.is_empty() {
                <p {class} aria-live={stage.map(|_| "polite")}>
                    { tokens(caption, |name| Entity::new(function.as_deref(), name)) }
                </p>
            }
            if !legend.is_empty() {
                <ul class="graph-legend" aria-label="Legend">{ for legend.iter().map(legend_entry) }</ul>
            }
        </div>
    }
}

fn stepper(Stage { at, count, .. }: Stage, unit: &str, on_stage: &Callback<Option<u32>>) -> Html {
    let go = on_stage.reform(move |to: u32| (to < count).then_some(to));
    let oninput = go.reform(|event: InputEvent| {
        event
            .target_unchecked_into::<HtmlInputElement>()
            .value_as_number() as u32
    });
    // After the last stage comes the first, so that one button is enough to start a walk.
    let (next, next_icon, next_label) = match at == count {
        true => (0, Icon::UNDO, "Start the analysis again".to_owned()),
        false => (at + 1, Icon::RIGHT, format!("Next {unit}")),
    };
    html! {
        <div class="graph-stepper repeats">
            <IconButton icon={Icon::LEFT} label={format!("Previous {unit}")} disabled={at == 0}
                onclick={go.reform(move |_| at.saturating_sub(1))} />
            <IconButton icon={next_icon} label={next_label} onclick={go.reform(move |_| next)} />
            <input type="range" min="0" max={count.to_string()} value={at.to_string()}
                aria-label={format!("The analysis's {unit}")} {oninput} />
            <span class="graph-stage">{ format!("{unit} {at} of {count}") }</span>
        </div>
    }
}

pub fn legend_entry(entry: &LegendEntry) -> Html {
    let sample = entry.tag.map(|tag| {
        let shape = match tag.is_for_edges() {
            true => html! { <path class="graph-wire" d="M1 7h18" /> },
            false => html! { <rect class="graph-sample" x="1" y="1" width="18" height="12" rx="3" /> },
        };
        html! { <svg class={tag_classes(&[tag])} viewBox="0 0 20 14" aria-hidden="true">{ shape }</svg> }
    });
    html! { <li>{ sample }{ &entry.text }</li> }
}
