//! The top bar: the document, its pipeline, help and the theme.

use yew::prelude::*;

use super::Popup;
use super::documents::{DocumentMenu, OpenButton};
use crate::browser;
use crate::pipeline::{PipelineBar, TargetMenu};
use crate::session::{Theme, use_session, use_snapshot};
use crate::widgets::{Icon, IconButton};

#[derive(PartialEq, Properties)]
pub struct HeaderProps {
    pub on_dialog: Callback<Popup>,
}

#[component]
pub fn Header(props: &HeaderProps) -> Html {
    html! {
        <header class="header">
            <h1><img src="icon.svg" alt="" /><span>{ "Passwalk" }</span></h1>
            <div class="header-document">
                <DocumentMenu />
                <OpenButton />
            </div>
            <PipelineBar />
            <div class="header-tools">
                <crate::grading::GradesButton />
                <TargetMenu />
                <button type="button" class="button share-button" onclick={props.on_dialog.reform(|_| Popup::Share)}>
                    { Icon::LINK.draw() }<span>{ "Share" }</span>
                </button>
                <IconButton icon={Icon::HELP} label="Keys and help" shortcut="?"
                    onclick={props.on_dialog.reform(|_| Popup::Help)} />
                <ThemeButton />
            </div>
        </header>
    }
}

#[component]
fn ThemeButton() -> Html {
    let session = use_session();
    let chosen = use_snapshot().preferences.theme;
    use_effect_with(chosen, |&chosen| apply(chosen));
    let (icon, label, other) = match chosen.unwrap_or_else(system_theme) {
        Theme::Light => (Icon::MOON, "Use the dark theme", Theme::Dark),
        Theme::Dark => (Icon::SUN, "Use the light theme", Theme::Light),
    };
    let onclick = session.on(move |session| session.prefer(|it| it.theme = Some(other)));
    html! { <IconButton {icon} {label} {onclick} /> }
}

fn system_theme() -> Theme {
    match browser::matches_media("(prefers-color-scheme: dark)") {
        true => Theme::Dark,
        false => Theme::Light,
    }
}

fn apply(theme: Option<Theme>) {
    let name = match theme {
        Some(Theme::Light) => "light",
        Some(Theme::Dark) => "dark",
        None => "system",
    };
    if let Some(root) = browser::document().document_element() {
        // It fails only for a malformed attribute name.
        let _ = root.set_attribute("data-theme", name);
    }
}
