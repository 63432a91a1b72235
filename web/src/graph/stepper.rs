//! The controls that step an analysis, and the equations that it has just applied.

use passwalk_core::playground::Token;
use passwalk_core::playground::graphs::{Equation, Stage};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::selection::Entity;
use crate::widgets::{Icon, IconButton, tokens};

/// How far to run an analysis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stop {
    /// `None` is the last stage, whichever that is at later steps.
    pub stage: Option<u32>,
    /// How many blocks that stage has visited. `None` is all, as one move.
    pub visited: Option<u32>,
}

impl Stop {
    fn after(stage: Stage, number: u32) -> Stop {
        Stop {
            stage: (number < stage.count).then_some(number),
            visited: None,
        }
    }

    pub fn at_visit(round: u32, visited: u32) -> Stop {
        Stop {
            stage: Some(round),
            visited: (round > 0).then_some(visited),
        }
    }

    /// After the last visit comes the first.
    fn next_visit(stage: Stage) -> Stop {
        match stage.visited {
            Some(visited) if visited < stage.visits => Stop::at_visit(stage.at, visited + 1),
            Some(_) if stage.at == stage.count => Stop::default(),
            _ => Stop::at_visit(stage.at % stage.count + 1, 1),
        }
    }

    fn previous_visit(stage: Stage) -> Stop {
        match stage.visited {
            None => Stop::at_visit(stage.at, stage.visits),
            Some(..=1) => Stop::at_visit(stage.at.saturating_sub(1), stage.visits),
            Some(visited) => Stop::at_visit(stage.at, visited - 1),
        }
    }
}

pub fn stepper(stage: Stage, on_stop: &Callback<Stop>) -> Html {
    let Stage {
        at, count, unit, ..
    } = stage;
    let go = |stop: Stop| on_stop.reform(move |_| stop);
    let oninput = on_stop.reform(move |event: InputEvent| {
        let slider = event.target_unchecked_into::<HtmlInputElement>();
        Stop::after(stage, slider.value_as_number() as u32)
    });
    let has_visits = stage.visits > 0;
    let (back, forward) = match has_visits {
        true => (Icon::LEFT_TWICE, Icon::RIGHT_TWICE),
        false => (Icon::LEFT, Icon::RIGHT),
    };
    // After the last stage comes the first, so that one button is enough to start a walk.
    let (next, next_icon, next_label) = match stage.visited {
        Some(_) => (at, forward, format!("Finish the {unit}")),
        None if at == count => (0, Icon::UNDO, "Start the analysis again".to_owned()),
        None => (at + 1, forward, format!("Next {unit}")),
    };
    html! {
        <div class="graph-stepper repeats">
            <IconButton icon={back} label={format!("Previous {unit}")} disabled={at == 0}
                onclick={go(Stop::after(stage, at.saturating_sub(1)))} />
            if has_visits {
                <IconButton icon={Icon::LEFT} label="Previous block" disabled={at == 0} onclick={go(Stop::previous_visit(stage))} />
                <IconButton icon={Icon::RIGHT} label="Next block" onclick={go(Stop::next_visit(stage))} />
            }
            <IconButton icon={next_icon} label={next_label} onclick={go(Stop::after(stage, next))} />
            <input type="range" min="0" max={count.to_string()} value={at.to_string()}
                aria-label={format!("The analysis's {unit}")} {oninput} />
            <span class="graph-stage">{ stage.to_string() }</span>
        </div>
    }
}

pub fn equation(equation: &Equation, function: Option<&str>) -> Html {
    let draw = |part: &[Token]| tokens(part, |name| Entity::new(function, name));
    let side = |class: Classes, part: &[Token]| {
        (!part.is_empty()).then(|| html! { <>{ " = " }<span {class}>{ draw(part) }</span></> })
    };
    html! {
        <li>
            { draw(&equation.left) }
            { side(classes!(), &equation.formula) }
            { side(classes!(), &equation.values) }
            { side(classes!("graph-result", equation.has_changed.then_some("changed")), &equation.result) }
        </li>
    }
}
