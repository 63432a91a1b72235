//! The IR view's buttons.

use yew::prelude::*;

use super::queries::ModuleText;
use crate::browser;
use crate::session::{Notice, Session, use_session, use_snapshot};
use crate::widgets::{Icon, IconButton};

pub fn toggle_side_by_side(session: &Session) {
    let is_on = session.snapshot().preferences.looks().side_by_side;
    session.prefer(|it| it.choose_looks(|looks| looks.side_by_side = !is_on));
}

#[component]
pub fn Tools() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let disabled = !snapshot.has_result;
    let looks = snapshot.preferences.looks();
    let costs = session.on(move |session| {
        session.prefer(|it| it.choose_looks(|it| it.shows_costs = !looks.shows_costs));
    });
    html! {
        <div class="view-tools">
            <IconButton icon={Icon::PENCIL} label="Edit by hand" shortcut="H" {disabled}
                pressed={snapshot.edits_by_hand}
                onclick={session.on(Session::toggle_editing_by_hand)} />
            <crate::run::CountsButton />
            <IconButton icon={Icon::COLUMNS} label="Before and after side by side" shortcut="D"
                pressed={looks.side_by_side}
                onclick={session.on(toggle_side_by_side)} />
            <PinButton />
            <IconButton icon={Icon::GAUGE} label="Show each instruction's cost"
                pressed={looks.shows_costs} onclick={costs} />
            <IconButton icon={Icon::COPY} label="Copy the IR at this step" {disabled}
                onclick={session.on(|session| session.spawn(copy))} />
            <IconButton icon={Icon::DOWNLOAD} label="Save the IR at this step" {disabled}
                onclick={session.on(|session| session.spawn(save))} />
        </div>
    }
}

#[component]
pub fn PinButton() -> Html {
    let (session, is_pinned) = (use_session(), use_snapshot().pins_source());
    let pin = session.on(move |session| {
        session.prefer(|it| it.choose_looks(|looks| looks.pin_source = Some(!is_pinned)));
    });
    html! {
        <IconButton icon={Icon::ROWS} label="Keep the source in view" pressed={is_pinned} onclick={pin} />
    }
}

async fn copy(session: Session) {
    if let Ok(text) = session.ask(&ModuleText).await {
        session.notify(match browser::copy_text(&text).await {
            true => Notice::plain("Copied the whole module, as it is at this step."),
            false => Notice::error("The browser would not copy the IR. Save it instead."),
        });
    }
}

async fn save(session: Session) {
    let snapshot = session.snapshot();
    let input = snapshot.document.files.first();
    let input = input.map_or("module", |file| &file.name);
    let stem = input.rsplit_once('.').map_or(input, |(stem, _)| stem);
    let name = format!("{stem}.step-{}.ll", snapshot.moment.step_number);
    if let Ok(text) = session.ask(&ModuleText).await {
        browser::save_file(&name, "application/octet-stream", &text);
    }
}
