//! The dialog that lists the keys, and says how to bring a program.

use yew::prelude::*;

use super::keys::{BINDINGS, Binding, Modifier};
use crate::widgets::Dialog;

const CLANG_COMMAND: &str = "clang -S -emit-llvm -fno-discard-value-names program.c";

#[derive(PartialEq, Properties)]
pub struct HelpProps {
    pub on_close: Callback<()>,
}

#[component]
pub fn Help(props: &HelpProps) -> Html {
    html! {
        <Dialog title="Keys" class="help" on_close={&props.on_close}>
            <dl>{ for BINDINGS.iter().map(line) }</dl>
            <h2>{ "Your own program" }</h2>
            <p>{ "Paste C or LLVM IR anywhere on the page, or drop .c, .h and .ll files. This makes IR with clang:" }</p>
            <code>{ CLANG_COMMAND }</code>
            <p>{ "It stays in this browser. Nothing is sent anywhere." }</p>
        </Dialog>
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
