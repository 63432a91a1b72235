//! The dialog that lists the keys, and says how to bring a program.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::keys::{BINDINGS, Binding, Modifier};
use crate::widgets::{Icon, IconButton};

const CLANG_COMMAND: &str = "clang -S -emit-llvm -fno-discard-value-names program.c";

#[derive(PartialEq, Properties)]
pub struct HelpProps {
    pub on_close: Callback<()>,
}

#[component]
pub fn Help(props: &HelpProps) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| {
        if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
            // It fails only for a dialog that is open already.
            let _ = dialog.show_modal();
        }
    });
    let on_close = props.on_close.clone();
    let on_backdrop = move |event: MouseEvent| {
        if event.target_dyn_into::<HtmlDialogElement>().is_some() {
            on_close.emit(());
        }
    };
    html! {
        <dialog class="help" ref={dialog} aria-labelledby="help-title"
            onclose={props.on_close.reform(|_| ())} onclick={on_backdrop}>
            <div class="help-body" tabindex="-1" autofocus=true>
                <div class="help-head">
                    <h2 id="help-title">{ "Keys" }</h2>
                    <IconButton icon={Icon::CLOSE} label="Close"
                        onclick={props.on_close.reform(|_| ())} />
                </div>
                <dl>{ for BINDINGS.iter().map(line) }</dl>
                <h2>{ "Your own program" }</h2>
                <p>{ "Paste LLVM IR anywhere on the page, or drop a .ll file. This makes one:" }</p>
                <code>{ CLANG_COMMAND }</code>
                <p>{ "It stays in this browser. Nothing is sent anywhere." }</p>
            </div>
        </dialog>
    }
}

fn line(binding: &Binding) -> Html {
    let modifier = match binding.modifier {
        Modifier::None => None,
        Modifier::Shift => Some(html! { <><kbd>{ "Shift" }</kbd>{ "+" }</> }),
        Modifier::Alt => Some(html! { <><kbd>{ "Alt" }</kbd>{ "+" }</> }),
    };
    let keys = binding.keys.iter();
    let keys = keys.map(|(key, _)| html! { <kbd>{ key_cap(key) }</kbd> });
    html! { <><dt>{ modifier }{ for keys }</dt><dd>{ binding.meaning }</dd></> }
}

fn key_cap(key: &str) -> String {
    match key {
        "ArrowLeft" => "←".into(),
        "ArrowRight" => "→".into(),
        "ArrowUp" => "↑".into(),
        "ArrowDown" => "↓".into(),
        "Escape" => "Esc".into(),
        " " => "Space".into(),
        letter if letter.len() == 1 => letter.to_uppercase(),
        name => name.into(),
    }
}
