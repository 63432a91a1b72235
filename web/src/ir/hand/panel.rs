//! The panel that edits the picked line.

use passwalk_core::playground::{HandEdit, Line, Spot};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Hand, Progress};
use crate::selection::use_selection;
use crate::widgets::{Icon, plain_text, words};

/// The edits that need some text.
#[derive(Clone, Copy, PartialEq)]
enum Typed {
    Retype,
    InsertAbove,
    InsertBelow,
    Rename,
    ReplaceUses,
}

const TYPED: [(Typed, &str); 5] = [
    (Typed::Retype, "Retype"),
    (Typed::InsertAbove, "Insert above"),
    (Typed::InsertBelow, "Insert below"),
    (Typed::Rename, "Rename"),
    (Typed::ReplaceUses, "Replace uses"),
];

/// What the picked line offers to edit.
#[derive(Clone, PartialEq)]
struct Target {
    function: String,
    /// The instruction, if the line is one, and its text.
    instruction: Option<(Spot, String)>,
    /// The place just after the line.
    below: Option<Spot>,
    /// The name that was clicked, or else the one that the line defines.
    value: Option<String>,
}

impl Target {
    fn of(hand: &Hand, line: &Line, clicked: Option<String>) -> Self {
        let spot = hand.spot(line);
        let text = plain_text(&line.tokens).trim().to_owned();
        let mut below = spot.clone();
        if let (Some(below), Some(index)) = (&mut below, line.index) {
            below.index = index + 1;
        }
        let mut names = clicked.into_iter().chain(line.defines.clone());
        Self {
            function: hand.function.clone().unwrap_or_default(),
            instruction: spot.filter(|_| line.index.is_some()).map(|it| (it, text)),
            below,
            value: names.find(|name| name.starts_with('%')),
        }
    }

    /// The edit that this text would make, if this kind applies to the line.
    fn edit(&self, kind: Typed, text: String) -> Option<HandEdit> {
        let function = self.function.clone();
        let spot = self.instruction.clone().map(|(spot, _)| spot);
        let (below, value) = (self.below.clone(), self.value.clone());
        Some(match kind {
            Typed::Retype => HandEdit::Retype { at: spot?, text },
            Typed::InsertAbove => HandEdit::Insert {
                before: spot?,
                text,
            },
            Typed::InsertBelow => HandEdit::Insert {
                before: below?,
                text,
            },
            Typed::Rename => HandEdit::Rename {
                function,
                value: value?,
                name: text,
            },
            Typed::ReplaceUses => HandEdit::ReplaceUses {
                function,
                value: value?,
                with: text,
            },
        })
    }

    fn allows(&self, kind: Typed) -> bool {
        self.edit(kind, String::new()).is_some()
    }

    /// The text that the field starts with, and the one that it shows while empty.
    fn prompt(&self, kind: Typed) -> (String, String) {
        let value = self.value.as_deref().unwrap_or_default();
        let current = self.instruction.as_ref().filter(|_| kind == Typed::Retype);
        let hint = match kind {
            Typed::Rename => format!("A new name for {value}"),
            Typed::ReplaceUses => format!("A value or a constant to use instead of {value}"),
            _ => "An instruction, such as %twice = add i32 %n, %n".to_owned(),
        };
        (
            current.map(|(_, text)| text.clone()).unwrap_or_default(),
            hint,
        )
    }
}

#[derive(PartialEq, Properties)]
pub struct EditPanelProps {
    pub hand: Hand,
}

#[component]
pub fn EditPanel(EditPanelProps { hand }: &EditPanelProps) -> Html {
    let clicked = use_selection().selected.clone().map(|entity| entity.name);
    let hint = |text: &'static str| html! { <p class="hint">{ text }</p> };
    let content = match &hand.progress.picked {
        _ if hand.function.is_none() => hint("Choose a function, above, to edit it."),
        None => hint("Click an instruction, a label or a name to change it."),
        Some(_) if hand.progress.is_moving => hint("Click the line that it should go above."),
        Some(line) => {
            html! { <Form hand={hand.clone()} target={Target::of(hand, line, clicked)} /> }
        }
    };
    html! {
        <div class="hand-panel" role="group" aria-label="Edit the picked line">
            { content }
            if let Some(refusal) = &hand.progress.refusal {
                <p class="refusal" role="alert">{ Icon::ALERT.draw() }<span>{ words::message(refusal) }</span></p>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct FormProps {
    hand: Hand,
    target: Target,
}

#[component]
fn Form(FormProps { hand, target }: &FormProps) -> Html {
    let chosen = use_state_eq(|| Typed::Retype);
    let field = use_node_ref();
    let mut kinds = [*chosen, Typed::Rename, Typed::InsertBelow].into_iter();
    let kind = kinds.find(|&kind| target.allows(kind));
    let (text, placeholder) = kind.map(|it| target.prompt(it)).unwrap_or_default();
    // What was typed stays when another kind of edit is chosen for the same line.
    let prompted = use_mut_ref(|| None::<(Option<Spot>, String)>);
    let input = field.clone();
    use_effect_with((kind, target.clone()), move |(_, target)| {
        if let Some(input) = input.cast::<HtmlInputElement>() {
            let before = prompted.replace(Some((target.below.clone(), text.clone())));
            if before.is_none_or(|(line, prompt)| line != target.below || prompt == input.value()) {
                input.set_value(&text);
            }
            let _ = input.focus();
        }
    });

    let tab = |(other, label): (Typed, &'static str)| {
        let setter = chosen.setter();
        html! {
            <button type="button" aria-pressed={(kind == Some(other)).to_string()}
                disabled={!target.allows(other)} onclick={move |_| setter.set(other)}>{ label }</button>
        }
    };
    let (maker, subject, input) = (hand.clone(), target.clone(), field.clone());
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        let text = input.cast::<HtmlInputElement>().map(|input| input.value());
        if let Some(edit) = kind
            .zip(text)
            .and_then(|(kind, text)| subject.edit(kind, text))
        {
            maker.make(edit);
        }
    };
    let progress = hand.progress.setter();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            progress.set(Progress::default());
        }
    };
    html! {
        <>
            <div class="hand-actions">
                <div class="segments">{ for TYPED.map(tab) }</div>
                { untyped_buttons(hand, target) }
            </div>
            <form {onsubmit} {onkeydown}>
                <input class="field code" ref={field} aria-label="Text of the edit" {placeholder}
                    disabled={kind.is_none()} spellcheck="false" autocapitalize="off" autocomplete="off" />
                <button class="button primary" disabled={kind.is_none()}>{ "Apply" }</button>
            </form>
        </>
    }
}

fn untyped_buttons(hand: &Hand, target: &Target) -> Html {
    let spot = target.instruction.as_ref().map(|(spot, _)| spot);
    let button = |label: &'static str, title: &'static str, act: fn(&Hand, Spot)| {
        let onclick = spot.cloned().map(|spot| {
            let hand = hand.clone();
            move |_: MouseEvent| act(&hand, spot.clone())
        });
        html! {
            <button type="button" class="button" {title} disabled={spot.is_none()} {onclick}>{ label }</button>
        }
    };
    let start_moving = |hand: &Hand, _| {
        hand.progress.set(Progress {
            is_moving: true,
            refusal: None,
            picked: hand.progress.picked.clone(),
        });
    };
    html! {
        <div class="hand-actions">
            { button("Move", "Move this instruction above another", start_moving) }
            { button("Split", "Start a new block with this instruction", |hand, at| hand.make(HandEdit::Split { at })) }
            { button("Erase", "Erase this instruction", |hand, at| hand.make(HandEdit::Erase { at })) }
        </div>
    }
}
