//! Sharing the current moment: as a link, as a file, or as a frame for another page.

mod contents;
mod embed;
mod excerpt;
mod hand_in;

use passwalk_core::playground::Link;
use web_sys::{HtmlInputElement, Url};
use yew::prelude::*;

pub use embed::OpenInFull;
pub use excerpt::RARE_QUERIES;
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
    let (left_out, is_excerpt) = (use_state(Vec::new), use_state(|| false));
    let setter = left_out.setter();
    let on_change = move |left_out| setter.set(left_out);
    let left_out: Vec<Extra> = left_out.to_vec();
    let base = base(&snapshot.preferences.public_base);
    let base_field = base_field(&session, &snapshot.preferences.public_base);

    // A lesson's questions are about its whole program.
    let function = snapshot
        .function
        .clone()
        .filter(|_| snapshot.lesson.is_none());
    let (checked, setter) = (*is_excerpt, is_excerpt.setter());
    let choice = function.as_ref().map(|function| {
        html! {
            <label class="share-only">
                <input type="checkbox" {checked} onchange={move |_| setter.set(!checked)} />
                <span class="clipped">{ "Share only this function, " }<code>{ function }</code></span>
            </label>
        }
    });
    let function = function.filter(|_| checked);
    html! {
        <>
            <contents::Contents left_out={left_out.clone()} {on_change} is_excerpt={function.is_some()} />
            { choice }
            if let Some(function) = function {
                <excerpt::Excerpt {function} {left_out} {base}>{ base_field }</excerpt::Excerpt>
            } else {
                <Whole {left_out} {base}>{ base_field }</Whole>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct WholeProps {
    left_out: Vec<Extra>,
    base: String,
    /// What stands between the link and the button that saves it.
    children: Html,
}

#[component]
fn Whole(props: &WholeProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let written = use_state(|| None);
    let (writer, setter) = (session.clone(), written.setter());
    use_effect_with(
        (snapshot.revision, props.left_out.clone()),
        move |(_, left_out)| {
            let left_out = left_out.clone();
            writer.spawn(async move |session| {
                let fragment = session.write_link(LinkForm::Fragment, &left_out).await;
                setter.set(Some((left_out, fragment)));
            });
        },
    );
    // A link that holds what has just been left out must not be there to copy.
    let fragment = written
        .as_ref()
        .filter(|it| it.0 == props.left_out)
        .map(|it| &it.1);
    let omitted = props.left_out.clone();
    let save = session.on(move |session| session.spawn(|it| save(it, omitted.clone())));
    let link = fragment.map_or_else(
        || html! { <p class="hint">{ "Making the link…" }</p> },
        |fragment| link_to(&props.base, fragment),
    );
    html! {
        <>
            { link }
            { props.children.clone() }
            { save_button(save) }
            { fragment.and_then(|fragment| embed_section(&props.base, fragment)) }
        </>
    }
}

/// The link to copy with any warnings about it, or else why there is none.
pub fn link_to(base: &str, fragment: &Result<String, String>) -> Html {
    let link = match fragment {
        Err(cause) => warning(&format!("There is no link: {cause}.")),
        Ok(fragment) if fragment.len() > LONGEST_ADDRESS => {
            warning("This is too much for a link. Save it as a file.")
        }
        Ok(fragment) => html! {
            <>
                { link_section(base, fragment) }
                if is_loopback(base) {
                    { warning("This address works only on this machine. Give Share a public one, or have \
                               the reader paste the link into their own copy of the page.") }
                }
            </>
        },
    };
    html! { <div class="share-link">{ link }</div> }
}

fn save_button(onclick: Callback<MouseEvent>) -> Html {
    html! {
        <div class="share-row">
            <button type="button" class="button" {onclick}>
                { Icon::DOWNLOAD.draw() }{ "Save as a file" }
            </button>
            <p class="hint">{ "For any length. Drop it on the page to open it." }</p>
        </div>
    }
}

fn embed_section(base: &str, fragment: &Result<String, String>) -> Option<Html> {
    let fragment = fragment.as_ref().ok();
    let fragment = fragment.filter(|it| it.len() <= LONGEST_ADDRESS)?;
    Some(html! { <embed::EmbedSection base={base.to_owned()} fragment={fragment.clone()} /> })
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
pub fn base(preferred: &str) -> String {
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
    match session.write_link(LinkForm::File, &left_out).await {
        Ok(text) => save_file(&session, &text),
        Err(cause) => session.notify(Notice::error(format!("Nothing was saved: {cause}."))),
    }
}

fn save_file(session: &Session, text: &str) {
    let name = format!("{}.passwalk", session.snapshot().document.title);
    browser::save_file(&name, "application/octet-stream", text);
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
