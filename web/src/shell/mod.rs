//! The frame around the views: the header, the three panes, and the step controls.

mod bin;
mod clicks;
mod controls;
mod documents;
mod header;
mod help;
mod keys;
mod layout_buttons;
mod panes;
mod reason;
mod splitter;
mod status;
mod tabs;

use std::rc::Rc;

use yew::prelude::*;

use crate::browser;
use crate::selection::{Pointing, Selection, SelectionHandle};
use crate::session::{Session, Snapshot, use_snapshot};

pub fn start() {
    console_error_panic_hook::set_once();
    let root = browser::document().get_element_by_id("page");
    let root = root.expect("index.html has a place for the page");
    yew::Renderer::<Page>::with_root(root).render();
}

/// Provides what every view shares.
#[component]
fn Page() -> Html {
    let session = Session::clone(&use_memo((), |()| Session::default()));
    let redraw = use_force_update();
    use_effect_with(session.clone(), move |session| {
        session.start(Callback::from(move |()| redraw.force_update()));
    });
    use_memo((), |()| clicks::guard());
    let snapshot = session.snapshot();
    let selection = use_reducer_eq(Selection::default);

    // An element that vanishes from under the pointer never says that it was left.
    let pointer = selection.dispatcher();
    use_effect_with(snapshot.revision, move |_| {
        pointer.dispatch(Pointing::Hover(None));
    });
    let pointer = selection.dispatcher();
    use_effect_with(snapshot.edition, move |_| {
        pointer.dispatch(Pointing::Select(None));
    });

    html! {
        <ContextProvider<Session> context={session}>
            <ContextProvider<Rc<Snapshot>> context={snapshot}>
                <ContextProvider<SelectionHandle> context={selection}>
                    <crate::run::Provider>
                        <crate::proof::Provider>
                            <crate::grading::Provider><Frame /></crate::grading::Provider>
                        </crate::proof::Provider>
                    </crate::run::Provider>
                </ContextProvider<SelectionHandle>>
            </ContextProvider<Rc<Snapshot>>>
        </ContextProvider<Session>>
    }
}

/// The dialogs that a key can open, even while the header is hidden.
#[derive(Clone, Copy, PartialEq)]
enum Popup {
    Help,
    Share,
}

#[component]
fn Frame() -> Html {
    let snapshot = use_snapshot();
    let (is_embedded, layout) = (snapshot.embed.is_some(), snapshot.layout);
    let class = classes!(
        "frame",
        layout.presents.then_some("presenting"),
        layout.filled.map(|_| "filled")
    );
    let popup = use_state_eq(|| None);
    let on_dialog = use_callback(popup.setter(), |popup, setter| setter.set(Some(popup)));
    let on_close = use_callback(popup.setter(), |(), setter| setter.set(None));
    let dialog = popup.map(|popup| match popup {
        Popup::Help => html! { <help::Help {on_close} /> },
        Popup::Share => html! { <crate::share::Share {on_close} /> },
    });
    html! {
        <div {class}>
            if !is_embedded {
                <header::Header on_dialog={&on_dialog} />
                <documents::DropZone />
            }
            <status::Banners />
            <panes::Panes />
            <footer class="footer">
                <controls::Controls />
                <reason::Reason />
            </footer>
            <status::Toast />
            <keys::Keys {on_dialog} />
            <crate::grading::Sheet />
            { dialog }
        </div>
    }
}
