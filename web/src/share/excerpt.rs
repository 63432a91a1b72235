//! "Share only this function". The passes must run again on what is left, in a worker of their own.

use passwalk_core::playground::{Link, reduce};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::{link_to, save_button};
use crate::run::sentence;
use crate::session::{Extra, use_session, use_snapshot};
use crate::worker::queries::LinkForm;
use crate::worker::use_aside;

crate::queries! {
    RARE_QUERIES through with_host:
    OnlyFunction => Result<Written, String>, |_, query| only_function(&query);
}

#[derive(Serialize, Deserialize)]
pub struct OnlyFunction {
    /// The text of a file that holds the link to the whole.
    whole: String,
    function: String,
}

#[derive(Serialize, Deserialize)]
pub struct Written {
    fragment: Result<String, String>,
    file: String,
    notes: Vec<String>,
}

fn only_function(query: &OnlyFunction) -> Result<Written, String> {
    let excerpt = Link::parse(&query.whole)
        .and_then(|it| reduce::only_function(&it, &query.function, reduce::Landing::SameStep));
    let reduce::Excerpt { link, notes, .. } = excerpt.map_err(|error| error.message)?;
    Ok(Written {
        fragment: link.to_fragment().map_err(|error| error.message),
        file: link.to_file(),
        notes,
    })
}

#[derive(PartialEq, Properties)]
pub struct ExcerptProps {
    pub function: String,
    pub left_out: Vec<Extra>,
    pub base: String,
    /// What stands between the link and the button that saves it.
    pub children: Html,
}

#[component]
pub fn Excerpt(props: &ExcerptProps) -> Html {
    let (session, snapshot, aside) = (use_session(), use_snapshot(), use_aside());
    let wanted = (
        props.function.clone(),
        props.left_out.clone(),
        snapshot.revision,
    );
    let answered = use_state(|| None);
    let (writer, deliver) = (session.clone(), answered.setter());
    use_effect_with(wanted.clone(), move |wanted| {
        let wanted = wanted.clone();
        writer.spawn(async move |session| {
            let written = async {
                let whole = session.write_link(LinkForm::File, &wanted.1).await?;
                let function = wanted.0.clone();
                aside.ask(&OnlyFunction { whole, function }).await?
            };
            let written: Result<Written, String> = written.await;
            deliver.set(Some((wanted, written)));
        });
    });
    // A link that holds what has just been left out must not be there to copy.
    let answer = answered.as_ref().filter(|(asked, _)| *asked == wanted);
    match answer.map(|(_, written)| written) {
        None => html! { <p class="hint">{ "Making the link…" }</p> },
        Some(Err(cause)) => link_to(&props.base, &Err(cause.clone())),
        Some(Ok(written)) => {
            let file = written.file.clone();
            let save = session.on(move |session| super::save_file(session, &file));
            html! {
                <>
                    for note in &written.notes { <p class="hint share-note">{ sentence(note) }</p> }
                    { link_to(&props.base, &written.fragment) }
                    { props.children.clone() }
                    { save_button(save) }
                    { super::embed_section(&props.base, &written.fragment) }
                </>
            }
        }
    }
}
