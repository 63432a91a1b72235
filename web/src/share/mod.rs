//! Sharing the current moment: as a link, as a file, or as a frame for another page.

mod contents;
mod embed;
mod hand_in;

use passwalk_core::playground::Link;
use web_sys::{HtmlInputElement, Url};
use yew::prelude::*;

pub use embed::OpenInFull;
pub use hand_in::HandIn;

use crate::browser;
use crate::session::{Extra, Notice, Session, use_session, use_snapshot};
use crate::widgets::{Dialog, Icon, words};
use crate::worker::queries::LinkForm;

/// Browsers refuse addresses not much longer than this.
const LONGEST_ADDRESS: usize = 1_000_000;

#[derive(PartialEq, Properties)]
pub struct ShareProps {
    pub on_close: Callback<()>,
}

#[component]
pub fn Share(props: &ShareProps) -> Html {
    html! {
        <Dialog title="Share this moment" class="share" on_close={&props.on_close}>
            <Sharing />
        </Dialog>
    }
}

#[component]
fn Sharing() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let left_out = use_state(Vec::new);
    let written = use_state(|| None);
    let (writer, setter) = (session.clone(), written.setter());
    use_effect_with(
        (snapshot.revision, left_out.to_vec()),
        move |(_, left_out)| {
            let left_out = left_out.clone();
            writer.spawn(async move |session| {
                let fragment = session.write_link(LinkForm::Fragment, &left_out).await;
                setter.set(Some((left_out, fragment.map(AttrValue::from))));
            });
        },
    );
    // A link that holds what has just been left out must not be there to copy.
    let fragment = written
        .as_ref()
        .filter(|it| it.0 == *left_out)
        .map(|it| &it.1);
    let setter = left_out.setter();
    let on_change = move |left_out| setter.set(left_out);
    let omitted = left_out.to_vec();
    let save = session.on(move |session| session.spawn(|it| save(it, omitted.clone())));
    let base = base(&snapshot.preferences.public_base);
    let link = match fragment {
        None => html! { <p class="hint">{ "Making the link…" }</p> },
        Some(Err(cause)) => warning(&format!("There is no link: {cause}.")),
        Some(Ok(fragment)) if fragment.len() > LONGEST_ADDRESS => {
            warning("This is too much for a link. Save it as a file.")
        }
        Some(Ok(fragment)) => html! {
            <>
                { link_section(&base, fragment) }
                if is_loopback(&base) {
                    { warning("This address works only on this machine. Give a public one below, or have \
                               the reader paste the link into their own copy of the page.") }
                }
            </>
        },
    };
    let embed = fragment.and_then(|it| it.as_ref().ok());
    let embed = embed.filter(|fragment| fragment.len() <= LONGEST_ADDRESS);
    html! {
        <>
            <contents::Contents left_out={left_out.to_vec()} {on_change} />
            <div class="share-link">{ link }</div>
            { base_field(&session, &snapshot.preferences.public_base) }
            <div class="share-row">
                <button type="button" class="button" onclick={save}>
                    { Icon::DOWNLOAD.draw() }{ "Save as a file" }
                </button>
                <p class="hint">{ "For any length. Drop it on the page to open it." }</p>
            </div>
            if let Some(fragment) = embed { <embed::EmbedSection {base} {fragment} /> }
        </>
    }
}

fn link_section(base: &str, fragment: &str) -> Html {
    let address = format!("{base}#{fragment}");
    let length = words::counted(
        u32::try_from(address.len()).unwrap_or(u32::MAX),
        "character",
    );
    let is_long = address.len() > Link::LONGEST_FOR_MAIL;
    html! {
        <>
            <Copyable label="Link" text={address} />
            if is_long {
                { warning(&format!("Mail and chat may cut a link of {length}. Send the file instead.")) }
            }
        </>
    }
}

fn warning(text: &str) -> Html {
    html! { <div class="banner warning">{ Icon::ALERT.draw() }<p>{ text }</p></div> }
}

fn base_field(session: &Session, base: &str) -> Html {
    let oninput = session.callback(|session, event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlInputElement>().value();
        session.prefer(|preferences| preferences.public_base.clone_from(&text));
    });
    let is_invalid = !base.trim().is_empty() && web_address(base).is_none();
    html! {
        <label class="share-row">
            { "Public address of the page" }
            <input class="field" type="url" placeholder="https://…" value={base.to_owned()} {oninput}
                aria-invalid={is_invalid.to_string()} />
        </label>
    }
}

/// Where links point: the user's choice, or else the site's, or else this page.
fn base(preferred: &str) -> String {
    let configured = browser::document().query_selector("meta[name=passwalk-base]");
    let configured = configured
        .ok()
        .flatten()
        .and_then(|it| it.get_attribute("content"));
    let chosen = web_address(preferred).or_else(|| web_address(&configured?));
    chosen.unwrap_or_else(own_address)
}

fn own_address() -> String {
    let address = browser::window().location().href().unwrap_or_default();
    web_address(&address).unwrap_or_default()
}

/// An HTTP or HTTPS address, without its query and fragment.
fn web_address(text: &str) -> Option<String> {
    let url = Url::new(text.trim()).ok()?;
    matches!(url.protocol().as_str(), "http:" | "https:").then(|| url.origin() + &url.pathname())
}

fn is_loopback(address: &str) -> bool {
    let host = Url::new(address)
        .map(|url| url.hostname())
        .unwrap_or_default();
    let is_named = matches!(host.as_str(), "localhost" | "[::1]" | "0.0.0.0");
    is_named || host.starts_with("127.") || host.ends_with(".localhost")
}

async fn save(session: Session, left_out: Vec<Extra>) {
    let name = format!("{}.passwalk", session.snapshot().document.title);
    match session.write_link(LinkForm::File, &left_out).await {
        Ok(text) => browser::save_file(&name, "application/octet-stream", &text),
        Err(cause) => session.notify(Notice::error(format!("Nothing was saved: {cause}."))),
    }
}

#[derive(PartialEq, Properties)]
struct CopyableProps {
    label: AttrValue,
    text: AttrValue,
}

/// A text to take away. Where the browser allows no copying, the button selects it.
#[component]
fn Copyable(props: &CopyableProps) -> Html {
    let copied = use_state(|| None);
    let field = use_node_ref();
    let (text, setter, input) = (props.text.clone(), copied.setter(), field.clone());
    let onclick = move |_| {
        let (text, setter) = (text.clone(), setter.clone());
        if let Some(input) = input.cast::<HtmlInputElement>() {
            input.select();
        }
        yew::platform::spawn_local(async move {
            setter.set(browser::copy_text(&text).await.then_some(text));
        });
    };
    let (icon, word) = match copied.as_ref() == Some(&props.text) {
        true => (Icon::CHECK, "Copied"),
        false => (Icon::COPY, "Copy"),
    };
    html! {
        <div class="share-row">
            <input class="field code" readonly=true ref={field} aria-label={&props.label}
                value={&props.text} />
            <button type="button" class="button primary" {onclick}>{ icon.draw() }{ word }</button>
        </div>
    }
}
