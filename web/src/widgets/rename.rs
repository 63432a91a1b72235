//! A dialog that asks for a new name.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Dialog;
use crate::browser;

#[derive(PartialEq, Properties)]
pub struct RenameProps {
    /// What kind of thing is being renamed.
    pub noun: AttrValue,
    pub name: AttrValue,
    /// Gets a name that is neither blank nor the old one.
    pub on_rename: Callback<String>,
    pub on_close: Callback<()>,
}

#[component]
pub fn Rename(props: &RenameProps) -> Html {
    let (text, field) = (use_state(|| props.name.to_string()), use_node_ref());
    use_effect_with(field.clone(), |field| {
        browser::focus(field);
        field.cast::<HtmlInputElement>().inspect(|it| it.select());
    });
    let setter = text.setter();
    let oninput = move |event: InputEvent| {
        setter.set(event.target_unchecked_into::<HtmlInputElement>().value());
    };
    let name = text.trim().to_owned();
    let disabled = name.is_empty();
    let is_new = name != *props.name;
    let (on_rename, on_close) = (props.on_rename.clone(), props.on_close.clone());
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        if is_new {
            on_rename.emit(name.clone());
        }
        on_close.emit(());
    };
    html! {
        <Dialog title={format!("Rename the {}", props.noun)} class="rename" on_close={&props.on_close}>
            <form {onsubmit}>
                <input class="field" aria-label="New name" maxlength="200" ref={field} value={text.to_string()} {oninput} />
                <button type="submit" class="button primary" {disabled}>{ "Rename" }</button>
            </form>
        </Dialog>
    }
}
