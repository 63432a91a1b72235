//! A menu whose choice is always the one that it is given.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct SelectProps {
    #[prop_or_default]
    pub id: Option<AttrValue>,
    /// Its name for screen readers, if no `<label>` gives one.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    /// The index of the option.
    pub chosen: usize,
    pub onchange: Callback<Event>,
    pub children: Html,
}

/// A browser stops obeying `selected` once the user has chosen, so this sets the choice itself.
#[component]
pub fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    let (menu, chosen) = (node.clone(), props.chosen as i32);
    use_effect(move || {
        let select = menu.cast::<HtmlSelectElement>();
        if let Some(select) = select.filter(|it| it.selected_index() != chosen) {
            select.set_selected_index(chosen);
        }
    });
    html! {
        <select class="field" id={&props.id} aria-label={&props.label} ref={node} onchange={&props.onchange}>
            { props.children.clone() }
        </select>
    }
}
