//! One entry of the journal, as every part of the view draws it.

use passwalk_core::playground::rollback::JournalEntry;
use passwalk_core::playground::{Move, Token};
use yew::prelude::*;

use crate::session::Session;
use crate::widgets::{Icon, hoverable_tokens, plain_text};

/// A button that goes to the entry.
pub fn link(session: &Session, entry: &JournalEntry, class: Classes) -> Html {
    let point = entry.point;
    let onclick = session.on(move |session| session.go(Move::To(point)));
    let class = classes!("entry", class, entry.kind.is_none().then_some("marker"));
    let undoes = entry.undoes.map(|_| html! { <span class="entry-undo" title="This undoes an earlier change">{ Icon::UNDO.draw() }</span> });
    html! {
        <button type="button" {class} title={in_words(entry)} {onclick}>
            <span class="entry-line">
                { undoes }<span class="entry-verb">{ &entry.verb }</span>{ code(entry, &entry.subject) }
            </span>
            <span class="entry-line entry-detail">
                <span class="entry-values">{ values(entry) }</span>
                <span class="entry-step">{ &entry.step }</span>
            </span>
        </button>
    }
}

pub fn code(entry: &JournalEntry, tokens: &[Token]) -> Html {
    html! { <code>{ hoverable_tokens(tokens, entry.function.as_deref()) }</code> }
}

fn values(entry: &JournalEntry) -> Html {
    let (old, new) = (code(entry, &entry.old), code(entry, &entry.new));
    match (entry.old.is_empty(), entry.new.is_empty()) {
        (true, true) => Html::default(),
        (false, true) => html! { <>{ "from " }{ old }</> },
        (true, false) => html! { <>{ "to " }{ new }</> },
        (false, false) => html! { <>{ old }{ " → " }{ new }</> },
    }
}

pub fn in_words(entry: &JournalEntry) -> String {
    let parts = [
        (" ", &entry.subject),
        (" from ", &entry.old),
        (" to ", &entry.new),
    ];
    let said = parts.iter().filter(|(_, tokens)| !tokens.is_empty());
    said.fold(entry.verb.clone(), |words, (joint, tokens)| {
        words + joint + &plain_text(tokens)
    })
}
