//! Buttons that save a graph as a file.

use passwalk_core::playground::Playground;
use passwalk_core::playground::graphs::{GraphFormat, GraphQuery};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::browser::save_file;
use crate::session::use_session;
use crate::widgets::Icon;

/// Each format, with its name and its media type.
const FORMATS: [(GraphFormat, &str, &str); 2] = [
    (GraphFormat::Svg, "SVG", "image/svg+xml"),
    (GraphFormat::Dot, "DOT", "text/vnd.graphviz"),
];

/// Asks the worker for a graph as the text of a file.
#[derive(Serialize, Deserialize)]
pub struct Export {
    query: GraphQuery,
    format: GraphFormat,
}

impl Export {
    pub fn answer(&self, playground: &mut Playground) -> Option<String> {
        Some(playground.graph(&self.query).ok()?.export(self.format))
    }
}

#[derive(PartialEq, Properties)]
pub struct SaveProps {
    pub query: GraphQuery,
    /// The file's name, without its ending.
    pub stem: AttrValue,
}

#[component]
pub fn SaveButtons(props: &SaveProps) -> Html {
    let session = use_session();
    let button = |(format, name, media_type): (GraphFormat, &'static str, &'static str)| {
        let file = format!("{}.{}", props.stem, name.to_lowercase());
        let (session, query) = (session.clone(), props.query.clone());
        let onclick = move |_| {
            let (session, query, file) = (session.clone(), query.clone(), file.clone());
            yew::platform::spawn_local(async move {
                if let Ok(Some(text)) = session.client().ask(&Export { query, format }).await {
                    save_file(&file, media_type, &text);
                }
            });
        };
        let label = format!("Save as {name}");
        html! {
            <button type="button" class="graph-tool" title={label.clone()} aria-label={label} {onclick}>
                { Icon::DOWNLOAD.draw() }{ name }
            </button>
        }
    };
    FORMATS.into_iter().map(button).collect()
}
