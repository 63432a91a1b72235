//! The buttons that collapse panes and start a presentation. They stand beside the step controls,
//! which no layout hides.

use yew::prelude::*;

use crate::session::{Session, use_session, use_snapshot};
use crate::view::Pane;
use crate::widgets::{Icon, IconButton};

#[component]
pub fn LayoutButtons() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let on_screen = snapshot.panes_on_screen();
    let toggle = |&pane: &Pane| {
        let (icon, label, shortcut) = match pane {
            Pane::History => (Icon::PANE_LEFT, "Show the history pane", "1"),
            Pane::Middle => (Icon::PANE_MIDDLE, "Show the middle pane", "2"),
            Pane::Right => (Icon::PANE_RIGHT, "Show the right pane", "3"),
        };
        html! {
            <IconButton class="pane-toggle" {icon} {label} {shortcut} pressed={on_screen.contains(&pane)}
                disabled={on_screen == [pane]} onclick={session.on(move |it| it.toggle_pane(pane))} />
        }
    };
    let panes = snapshot.all_panes();
    html! {
        <div class="layout-buttons" role="group" aria-label="Layout">
            if !snapshot.window.is_narrow && panes.len() > 1 { { Html::from_iter(panes.iter().map(toggle)) } }
            <IconButton icon={Icon::SCREEN} label="Presentation mode" shortcut="P"
                pressed={snapshot.layout.presents} onclick={session.on(Session::toggle_presenting)} />
        </div>
    }
}
