//! The bin: deleted drafts, and versions from before a file, a branch or an edit was removed.

use yew::prelude::*;

use crate::browser;
use crate::drafts::{DAYS_IN_BIN, Draft};
use crate::session::{Session, use_session, use_snapshot};
use crate::widgets::{Dialog, Icon, IconButton, words};

#[derive(PartialEq, Properties)]
pub struct BinProps {
    pub on_close: Callback<()>,
}

#[component]
pub fn Bin(props: &BinProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    // The id of the draft that the user is being asked about.
    let doomed = use_state_eq(|| None::<String>);
    use_effect_with((*doomed).clone(), |_| {
        browser::focus_once_drawn(".bin .keep".into())
    });
    let row = |draft: &Draft| {
        let age = browser::now() - draft.deleted_at.unwrap_or_default();
        let (detail, actions) = match doomed.as_ref() == Some(&draft.id) {
            true => (
                "This cannot be undone.".to_owned(),
                question(&session, draft, &doomed),
            ),
            false => (
                format!("Deleted {}.", words::ago(age)),
                offers(&session, draft, &doomed, &props.on_close),
            ),
        };
        html! {
            <li key={draft.id.clone()}>
                <div class="choice-text">
                    <span class="choice-title" title={draft.title.clone()}>{ &draft.title }</span>
                    <span class="choice-detail">{ detail }</span>
                </div>
                { actions }
            </li>
        }
    };
    let deleted = snapshot.drafts.deleted();
    let hint = match deleted.is_empty() {
        true => "The bin is empty.".to_owned(),
        false => format!("What is deleted stays here for {DAYS_IN_BIN} days."),
    };
    html! {
        <Dialog title="Bin" class="bin" on_close={&props.on_close}>
            <p class="hint">{ hint }</p>
            <ul>{ for deleted.into_iter().map(row) }</ul>
        </Dialog>
    }
}

fn offers(
    session: &Session,
    draft: &Draft,
    doomed: &UseStateHandle<Option<String>>,
    on_close: &Callback<()>,
) -> Html {
    let (id, on_close) = (draft.id.clone(), on_close.clone());
    let restore = session.on(move |session| {
        session.restore_draft(&id);
        session.open_draft(&id);
        on_close.emit(());
    });
    let (id, doomed) = (draft.id.clone(), doomed.setter());
    html! {
        <>
            <button type="button" class="button" aria-label={format!("Restore {}", draft.title)} onclick={restore}>
                { Icon::UNDO.draw() }{ "Restore" }
            </button>
            <IconButton icon={Icon::TRASH} label={format!("Erase {}", draft.title)}
                onclick={move |_| doomed.set(Some(id.clone()))} />
        </>
    }
}

fn question(session: &Session, draft: &Draft, doomed: &UseStateHandle<Option<String>>) -> Html {
    let (id, doomed) = (draft.id.clone(), doomed.setter());
    let erase = session.on(move |session| session.erase_draft(&id));
    html! {
        <>
            <button type="button" class="button" onclick={erase}>{ "Erase for good" }</button>
            <button type="button" class="button keep" onclick={move |_| doomed.set(None)}>{ "Keep" }</button>
        </>
    }
}
