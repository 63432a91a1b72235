//! A modal dialog, open for as long as it is drawn.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{Icon, IconButton};

#[derive(PartialEq, Properties)]
pub struct DialogProps {
    pub title: AttrValue,
    pub class: Classes,
    pub on_close: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Dialog(props: &DialogProps) -> Html {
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
        <dialog class={classes!("dialog", props.class.clone())} ref={dialog} aria-label={&props.title}
            onclose={props.on_close.reform(|_| ())} onmousedown={on_backdrop}>
            <div class="dialog-body" tabindex="-1" autofocus=true>
                <div class="dialog-head">
                    <h2>{ &props.title }</h2>
                    <IconButton icon={Icon::CLOSE} label="Close"
                        onclick={props.on_close.reform(|_| ())} />
                </div>
                { props.children.clone() }
            </div>
        </dialog>
    }
}
