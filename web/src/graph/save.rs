//! Buttons that save a graph as a file.

use passwalk_core::playground::graphs::{GraphFormat, GraphQuery};
use yew::prelude::*;

use super::queries::Export;
use crate::browser::save_file;
use crate::session::{Notice, Session, use_session};
use crate::widgets::Icon;

#[derive(Clone, PartialEq, Properties)]
pub struct SaveProps {
    pub query: GraphQuery,
    /// The file's name, without its ending.
    pub stem: AttrValue,
    pub formats: &'static [GraphFormat],
}

#[component]
pub fn SaveButtons(props: &SaveProps) -> Html {
    let session = use_session();
    let button = |&format: &GraphFormat| {
        let props = props.clone();
        let onclick = session.on(move |session| {
            let props = props.clone();
            session.spawn(move |session| save(session, props, format));
        });
        let (name, _) = name_and_media_type(format);
        let label = format!("Save as {name}");
        html! {
            <button type="button" class="graph-tool" title={label.clone()} aria-label={label} {onclick}>
                { name }
            </button>
        }
    };
    html! {
        <div class="graph-save">{ Icon::DOWNLOAD.draw() }{ for props.formats.iter().map(button) }</div>
    }
}

async fn save(session: Session, SaveProps { query, stem, .. }: SaveProps, format: GraphFormat) {
    let (name, media_type) = name_and_media_type(format);
    match session.ask(&Export { query, format }).await {
        Ok(Ok(text)) => save_file(
            &format!("{stem}.{}", name.to_lowercase()),
            media_type,
            &text,
        ),
        Ok(Err(cause)) => session.notify(Notice::error(format!("Nothing was saved: {cause}."))),
        Err(_) => session.notify(Notice::error("Nothing was saved: the compiler stopped.")),
    }
}

fn name_and_media_type(format: GraphFormat) -> (&'static str, &'static str) {
    match format {
        GraphFormat::Svg => ("SVG", "image/svg+xml"),
        GraphFormat::Dot => ("DOT", "text/vnd.graphviz"),
        _ => ("JSON", "application/json"),
    }
}
