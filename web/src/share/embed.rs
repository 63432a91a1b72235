//! The page as a compact frame in a course page or a slide.

use yew::prelude::*;

use super::{Copyable, own_address};
use crate::browser;
use crate::session::{Embed, use_snapshot};
use crate::view::Pane;

#[derive(PartialEq, Properties)]
pub struct EmbedProps {
    pub base: AttrValue,
    pub fragment: AttrValue,
}

#[component]
pub fn EmbedSection(props: &EmbedProps) -> Html {
    // A lesson's text is in the history's pane.
    let history = use_snapshot().lesson.is_some().then_some(Pane::History);
    let embed = use_state(|| Embed {
        panes: history
            .into_iter()
            .chain([Pane::Middle, Pane::Right])
            .collect(),
    });
    let checkbox = |(name, pane): (&'static str, Pane)| {
        let checked = embed.panes.contains(&pane);
        let disabled = checked && embed.panes.len() == 1;
        let embed = embed.clone();
        let onchange = move |_| {
            let is_kept = |it: &Pane| embed.panes.contains(it) != (*it == pane);
            let panes = Pane::ALL.into_iter().filter(is_kept).collect();
            embed.set(Embed { panes });
        };
        html! { <label><input type="checkbox" {checked} {disabled} {onchange} />{ name }</label> }
    };
    // A URL's path and our fragment have no quotes or angle brackets, but a path may have this.
    let base = props.base.replace('&', "&amp;");
    let text = format!(
        r#"<iframe src="{base}{}#{}" width="100%" height="520" title="Passwalk"></iframe>"#,
        embed.to_query(),
        props.fragment
    );
    html! {
        <>
            <h2>{ "Embed it in a page or a slide" }</h2>
            <div class="share-panes">{ for Embed::PANES.map(checkbox) }</div>
            <Copyable label="HTML to embed" {text} />
        </>
    }
}

/// Leads from a frame to the whole page.
#[component]
pub fn OpenInFull() -> Html {
    let fragment = browser::window().location().hash().unwrap_or_default();
    html! {
        <a class="button" target="_blank" rel="noopener" href={own_address() + &fragment}>
            { "Open in Passwalk" }
        </a>
    }
}
