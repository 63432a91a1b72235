//! What a view shows when it has nothing to show.

use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct EmptyProps {
    pub title: AttrValue,
    /// What would fill the view.
    pub hint: AttrValue,
    /// The buttons that do that.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Empty(props: &EmptyProps) -> Html {
    html! {
        <div class="empty">
            <h3>{ &props.title }</h3>
            <p>{ &props.hint }</p>
            <div class="empty-actions">{ props.children.clone() }</div>
        </div>
    }
}
