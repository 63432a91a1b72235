//! The fields that say what is run and on what, and the button that runs it.

use passwalk_core::playground::check::Parameter;
use passwalk_core::playground::{Bytes, ProgramInput};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::monitor::use_monitor;
use super::queries::{Callable, Callables};
use super::{arguments, edit_plan};
use crate::browser;
use crate::session::{Run, Session, use_session, use_snapshot, use_typing};
use crate::widgets::{Icon, Select};
use crate::worker::use_query;

const STOP: Icon = Icon("M4 4h8v8H4Z");

#[component]
pub fn InputForm() -> Html {
    let (session, snapshot, monitor) = (use_session(), use_snapshot(), use_monitor());
    let input = &snapshot.document.plan.input;
    let callables = use_query(Some(Callable(input.function.clone()))).unwrap_or_default();
    let (icon, label) = match monitor.results.is_running {
        true => (STOP, "Stop"),
        false => (Icon::PLAY, "Run"),
    };
    let disabled = snapshot.run == Run::Unreadable && !monitor.results.is_running;
    let toggle = monitor.on(|results| results.is_running = !results.is_running);
    let onsubmit = toggle.reform(|event: SubmitEvent| event.prevent_default());
    // Leaving a field stores it, which may move the button from under a pointer that is half way
    // through its click. So the field is left only once the click is complete.
    let button = use_node_ref();
    let onmousedown = |event: MouseEvent| event.prevent_default();
    let clicked = button.clone();
    let onclick = move |_| browser::focus(&clicked);
    let fields = match input.function {
        Some(_) => parameter_fields(&session, input, &callables.parameters),
        None => arguments_field(&session, input),
    };
    html! {
        <form class="run-form" {onsubmit}>
            <label for="run-entry">{ "Start at" }</label>
            <div class="run-entry">
                { entry_menu(&session, input, &callables) }
                <button type="submit" class="button run-button" ref={button}
                    {disabled} {onmousedown} {onclick}>
                    { icon.draw() }{ label }
                </button>
            </div>
            { fields }
            { stdin_field(&session, input) }
        </form>
    }
}

fn entry_menu(session: &Session, input: &ProgramInput, callables: &Callables) -> Html {
    let chosen = input.function.as_deref();
    let mut names: Vec<&str> = callables.functions.iter().map(|name| bare(name)).collect();
    let program = match names.contains(&"main") {
        true => "main, as a program",
        false => "choose a function: there is no main",
    };
    // A pass may have removed the function that was chosen.
    names.extend(chosen.filter(|chosen| !names.contains(chosen)));
    let option = |name: &str| {
        html! {
            <option key={name} value={name.to_owned()}>{ format!("@{name} alone") }</option>
        }
    };
    let onchange = session.callback(|session, event: Event| {
        let name = event.target_unchecked_into::<HtmlSelectElement>().value();
        start_at(session, name, None);
    });
    let index = names.iter().position(|&name| chosen == Some(name));
    html! {
        <Select id="run-entry" chosen={index.map_or(0, |index| index + 1)} {onchange}>
            <option value="">{ program }</option>
            { for names.into_iter().map(option) }
        </Select>
    }
}

/// Runs a function on some arguments, in the Run view.
#[hook]
pub fn use_run_alone() -> Callback<(String, Vec<String>)> {
    let monitor = use_monitor();
    use_session().callback(move |session, (name, arguments): (String, _)| {
        start_at(session, bare(&name).to_owned(), Some(arguments));
        session.show(&super::VIEW);
        monitor.update(|results| results.is_running = true);
    })
}

/// Chooses a function, or with no name the program. Unless it is given any, each has the arguments
/// that it had last.
fn start_at(session: &Session, name: String, given: Option<Vec<String>>) {
    let left = &session.snapshot().document.plan.input;
    let mut arguments = None;
    session.edit_scratch(|scratch| {
        if !left.arguments.is_empty() {
            let function = left.function.clone().unwrap_or_default();
            scratch.arguments.insert(function, left.arguments.clone());
        }
        arguments = scratch.arguments.remove(&name);
    });
    edit_plan(session, |plan| {
        plan.input.function = Some(name).filter(|name| !name.is_empty());
        plan.input.arguments = given.or(arguments).unwrap_or_default();
    });
}

/// A function's name without its `@` and its quotes.
fn bare(name: &str) -> &str {
    name.trim_start_matches('@').trim_matches('"')
}

fn arguments_field(session: &Session, input: &ProgramInput) -> Html {
    let on_commit = session.callback(|session, line: String| {
        edit_plan(session, |plan| {
            plan.input.arguments = arguments::split(&line)
        });
    });
    html! {
        <Field id="run-arguments" label="Arguments" placeholder="none"
            value={arguments::join(&input.arguments)} {on_commit} />
    }
}

fn parameter_fields(session: &Session, input: &ProgramInput, parameters: &[Parameter]) -> Html {
    let count = parameters.len();
    let field = |(index, parameter): (usize, &Parameter)| {
        let on_commit = session.callback(move |session, argument| {
            edit_plan(session, |plan| {
                plan.input.arguments.resize(count, String::new());
                plan.input.arguments[index] = argument;
            });
        });
        let value = input.arguments.get(index).cloned().unwrap_or_default();
        html! {
            <Field id={format!("run-argument-{index}")} label={parameter.text.clone()} is_code=true
                placeholder={parameter.suggestion.clone()} {value} {on_commit} />
        }
    };
    parameters.iter().enumerate().map(field).collect()
}

fn stdin_field(session: &Session, input: &ProgramInput) -> Html {
    let on_commit = session.callback(|session, text: String| {
        edit_plan(session, |plan| plan.input.stdin = Bytes(text.into_bytes()));
    });
    html! {
        <Field id="run-stdin" label="Input" placeholder="standard input" is_multiline=true
            value={String::from_utf8_lossy(&input.stdin.0).into_owned()} {on_commit} />
    }
}

#[derive(PartialEq, Properties)]
struct FieldProps {
    id: AttrValue,
    label: AttrValue,
    placeholder: AttrValue,
    value: AttrValue,
    #[prop_or_default]
    is_code: bool,
    #[prop_or_default]
    is_multiline: bool,
    on_commit: Callback<String>,
}

#[component]
fn Field(props: &FieldProps) -> Html {
    let typing = use_typing(props.on_commit.clone());
    let value = typing.text().unwrap_or(props.value.clone());
    // Enter gives a change, and so does leaving the field unless its text is as it was on entering.
    let (oninput, onchange, onblur) = (typing.on_input(), typing.on_finish(), typing.on_finish());
    html! {
        <>
            <label for={&props.id} class={classes!("clipped", props.is_code.then_some("code"))}>{ &props.label }</label>
            if props.is_multiline {
                <textarea id={&props.id} class="field" rows="1" spellcheck="false"
                    placeholder={&props.placeholder} {value} {oninput} {onchange} {onblur} />
            } else {
                <input id={&props.id} class="field" spellcheck="false" autocomplete="off"
                    placeholder={&props.placeholder} {value} {oninput} {onchange} {onblur} />
            }
        </>
    }
}
