//! Repeats by the lines of the source: where it may have been copied and pasted.

use passwalk_core::playground::Place;
use passwalk_core::playground::machine::SourceRepeat;
use yew::prelude::*;

use super::SourceRepeats;
use crate::selection::{Pointing, use_selection};
use crate::session::use_snapshot;
use crate::widgets::{Empty, words};
use crate::worker::use_query;

const MOST_PLACES: usize = 8;
const LONGEST_EXCERPT: usize = 120;

#[component]
pub fn Copies() -> Html {
    let (snapshot, selection) = (use_snapshot(), use_selection());
    let Some(repeats) = use_query(Some(SourceRepeats)) else {
        return Html::default();
    };
    if repeats.is_empty() {
        return html! { <Empty title="No lines repeat" hint="Different lines that compile to the same instructions are listed here." /> };
    }
    let files = &snapshot.document.files;
    let place = |&(place, last): &(Place, u32)| {
        let file = files.get(place.file);
        let name = file
            .filter(|_| files.len() > 1)
            .map(|it| format!("{}:", it.name));
        let end = (last > place.line).then(|| format!("–{last}"));
        let lines = format!(
            "{}{}{}",
            name.unwrap_or_default(),
            place.line,
            end.unwrap_or_default()
        );
        let point_at = |place| {
            let selection = selection.dispatcher();
            move |_: MouseEvent| selection.dispatch(Pointing::HoverLine(place))
        };
        html! {
            <li onmouseenter={point_at(Some(place))} onmouseleave={point_at(None)}>
                <span>{ lines }</span>
                <code class="clipped">{ file.and_then(|it| line_at(&it.text, place)) }</code>
            </li>
        }
    };
    let repeat = |repeat: &SourceRepeat| {
        let alike = if repeat.is_similar {
            ", but for one constant"
        } else {
            ""
        };
        let length = words::counted(repeat.instructions, "instruction");
        let heading = format!(
            "{} places, the same {length} ({} bytes){alike}",
            repeat.places.len(),
            repeat.bytes
        );
        html! {
            <section class="source-repeat">
                <h4>{ heading }</h4>
                <ul>{ for repeat.places.iter().take(MOST_PLACES).map(place) }</ul>
            </section>
        }
    };
    repeats.iter().map(repeat).collect()
}

/// The text may have been edited since the place was worked out.
fn line_at(text: &str, place: Place) -> Option<String> {
    let start = text
        .get(..place.start as usize)?
        .rfind('\n')
        .map_or(0, |end| end + 1);
    let line = text[start..].lines().next()?.trim_start();
    Some(line.chars().take(LONGEST_EXCERPT).collect())
}
