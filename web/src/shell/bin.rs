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

/// What the user is being asked about erasing.
#[derive(Clone, PartialEq)]
enum Doomed {
    Nothing,
    Draft(String),
    Everything,
}

#[component]
pub fn Bin(props: &BinProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let doomed = use_state_eq(|| Doomed::Nothing);
    use_effect_with((*doomed).clone(), |_| {
        browser::focus_once_drawn(".bin .keep".into())
    });
    let row = |draft: &Draft| {
        let age = browser::now() - draft.deleted_at.unwrap_or_default();
        let (detail, actions) = match *doomed == Doomed::Draft(draft.id.clone()) {
            true => (
                "This cannot be undone.".to_owned(),
                question(&session, &[draft], &doomed),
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
    let doom_all = doomed.setter();
    let (hint, actions) = match *doomed {
        _ if deleted.is_empty() => ("The bin is empty.".to_owned(), Html::default()),
        Doomed::Everything => (
            "Erase all of these? That cannot be undone.".to_owned(),
            question(&session, &deleted, &doomed),
        ),
        _ => (
            format!("What is deleted stays here for {DAYS_IN_BIN} days."),
            html! { <button type="button" class="button" onclick={move |_| doom_all.set(Doomed::Everything)}>{ "Empty the bin" }</button> },
        ),
    };
    html! {
        <Dialog title="Bin" class="bin" on_close={&props.on_close}>
            <div class="bin-head"><p class="hint">{ hint }</p>{ actions }</div>
            <ul>{ for deleted.into_iter().map(row) }</ul>
        </Dialog>
    }
}

fn offers(
    session: &Session,
    draft: &Draft,
    doomed: &UseStateHandle<Doomed>,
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
                onclick={move |_| doomed.set(Doomed::Draft(id.clone()))} />
        </>
    }
}

fn question(session: &Session, drafts: &[&Draft], doomed: &UseStateHandle<Doomed>) -> Html {
    let ids = Vec::from_iter(drafts.iter().map(|draft| draft.id.clone()));
    let (answered, doomed) = (doomed.setter(), doomed.setter());
    let erase = session.on(move |session| {
        ids.iter().for_each(|id| session.erase_draft(id));
        answered.set(Doomed::Nothing);
    });
    html! {
        <>
            <button type="button" class="button" onclick={erase}>{ "Erase for good" }</button>
            <button type="button" class="button keep" onclick={move |_| doomed.set(Doomed::Nothing)}>{ "Keep" }</button>
        </>
    }
}
