//! The step controls, the slider, and the counts beside them.

use passwalk_core::playground::filter::Count;
use passwalk_core::playground::{Moment, Move, Stride};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::layout_buttons::LayoutButtons;
use super::status::Activity;
use crate::session::{Session, use_session, use_snapshot};
use crate::widgets::{Icon, IconButton, words};

/// A button's icon, name, key and move.
type Control = (Icon, &'static str, &'static str, Move);

const BACKWARD: [Control; 3] = [
    (Icon::START, "To the input", "Home", Move::Start),
    (
        Icon::LEFT_TWICE,
        "Previous pass",
        "Shift+←",
        Move::Back(Stride::Pass),
    ),
    (Icon::LEFT, "Previous step", "←", Move::Back(Stride::Step)),
];

const FORWARD: [Control; 3] = [
    (Icon::RIGHT, "Next step", "→", Move::Forward(Stride::Step)),
    (
        Icon::RIGHT_TWICE,
        "Next pass",
        "Shift+→",
        Move::Forward(Stride::Pass),
    ),
    (Icon::END, "To the result", "End", Move::End),
];

#[component]
pub fn Controls() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let moment = &snapshot.moment;
    let disabled = !snapshot.has_result;
    let control = |(icon, label, shortcut, motion): Control| {
        let onclick = session.on(move |session| session.go(motion));
        html! { <IconButton class="repeats" {icon} {label} {shortcut} {onclick} {disabled} /> }
    };
    let (play_icon, play_label) = match snapshot.playing {
        true => (Icon::PAUSE, "Pause"),
        false => (Icon::PLAY, "Play"),
    };
    html! {
        <div class="controls" aria-busy={snapshot.is_busy().to_string()}>
            <div class="transport" role="group" aria-label="Steps">
                { for BACKWARD.map(control) }
                <IconButton class="play" icon={play_icon} label={play_label} shortcut="Space"
                    onclick={session.on(Session::toggle_play)} {disabled} />
                { for FORWARD.map(control) }
            </div>
            { slider(&session, snapshot.shown_steps) }
            <Activity />
            if snapshot.has_result { { counts(moment, snapshot.shown_steps) } }
            <LayoutButtons />
        </div>
    }
}

fn slider(session: &Session, Count { reached, total, .. }: Count) -> Html {
    let oninput = session.callback(|session, event: InputEvent| {
        let slider: HtmlInputElement = event.target_unchecked_into();
        session.go(Move::ToStep(slider.value_as_number() as u32));
    });
    let walked = f64::from(reached) / f64::from(total.max(1));
    html! {
        <input class="slider" type="range" aria-label="Step" style={format!("--walked: {walked}")}
            min="0" max={total.to_string()} value={reached.to_string()}
            disabled={total == 0} {oninput} />
    }
}

fn counts(moment: &Moment, shown: Count) -> Html {
    let total = match shown.total == moment.step_count {
        true => words::number(shown.total),
        false => format!("{} shown", words::number(shown.total)),
    };
    // Room for the widest numbers keeps the slider's length, and so its thumb, still.
    let figure = |value: u32, widest: u32| {
        let room = format!("min-width: {}ch", words::number(widest).len());
        html! { <b style={room}>{ words::number(value) }</b> }
    };
    html! {
        <div class="counts">
            <span class="count-steps">
                { "step " }{ figure(shown.reached, shown.total) }{ " of " }{ total }
            </span>
            <span class="count-size" title="The module's instructions: in the input, and now">
                { "instructions " }{ words::number(moment.size_at_start) }{ " → " }
                { figure(moment.size, moment.size_at_start) }
            </span>
        </div>
    }
}
