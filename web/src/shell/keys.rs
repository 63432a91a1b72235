//! The page's keys, as one table that both acts on them and lists them.

use std::cell::Cell;
use std::rc::Rc;

use passwalk_core::playground::{Move, Stride};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Popup;
use crate::selection::{Pointing, Selection, use_selection};
use crate::session::{Session, use_session};
use crate::view::Pane;
use crate::{browser, source};

/// Where keys are the element's own.
pub const TYPING: &str = ".cm-editor, input:not([type=range]), textarea, dialog[open], .menu-panel";

#[derive(Clone, Copy, PartialEq)]
pub enum Modifier {
    None,
    Shift,
    Alt,
}

#[derive(Clone, Copy)]
pub enum Command {
    Go(Move),
    Do(fn(&Session)),
    Retreat,
    Open(Popup),
}

/// One line of the list of keys.
pub struct Binding {
    pub modifier: Modifier,
    /// Each key as `KeyboardEvent.key` names it.
    pub keys: &'static [(&'static str, Command)],
    pub meaning: &'static str,
}

const fn back_and_forth(
    back: &'static str,
    forth: &'static str,
    stride: Stride,
) -> [(&'static str, Command); 2] {
    [
        (back, Command::Go(Move::Back(stride))),
        (forth, Command::Go(Move::Forward(stride))),
    ]
}

pub const BINDINGS: &[Binding] = &[
    Binding {
        modifier: Modifier::None,
        keys: &back_and_forth("ArrowLeft", "ArrowRight", Stride::Step),
        meaning: "Back or forward by a step",
    },
    Binding {
        modifier: Modifier::Shift,
        keys: &back_and_forth("ArrowLeft", "ArrowRight", Stride::Pass),
        meaning: "By a whole pass",
    },
    Binding {
        modifier: Modifier::None,
        keys: &back_and_forth("ArrowUp", "ArrowDown", Stride::SubStep),
        meaning: "By a sub-step, such as placing one phi",
    },
    Binding {
        modifier: Modifier::Alt,
        keys: &back_and_forth("ArrowLeft", "ArrowRight", Stride::Change),
        meaning: "By a single change to the IR",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[
            ("Home", Command::Go(Move::Start)),
            ("End", Command::Go(Move::End)),
        ],
        meaning: "To the input, or to the result",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[(" ", Command::Do(Session::toggle_play))],
        meaning: "Play or pause",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[("l", Command::Do(Session::toggle_lock))],
        meaning: "Lock onto this function, and step only through it",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[("e", Command::Do(source::edit))],
        meaning: "Edit the source",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[("h", Command::Do(Session::toggle_editing_by_hand))],
        meaning: "Edit the IR by hand, at this step",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[("d", Command::Do(crate::ir::toggle_side_by_side))],
        meaning: "Show changes inline or side by side",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[("f", Command::Do(Session::toggle_filling))],
        meaning: "Give the whole window to the view that you used last",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[("p", Command::Do(Session::toggle_presenting))],
        meaning: "Presentation mode: large text, and fewer buttons",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[
            ("1", Command::Do(|it| it.toggle_pane(Pane::History))),
            ("2", Command::Do(|it| it.toggle_pane(Pane::Middle))),
            ("3", Command::Do(|it| it.toggle_pane(Pane::Right))),
        ],
        meaning: "Collapse or open the history, the middle pane or the right pane",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[("s", Command::Open(Popup::Share))],
        meaning: "Share this moment",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[("Escape", Command::Retreat)],
        meaning: "Leave the editor, the selection, the whole window or the presentation",
    },
    Binding {
        modifier: Modifier::None,
        keys: &[("?", Command::Open(Popup::Help))],
        meaning: "Show this list",
    },
];

fn command_for(event: &KeyboardEvent) -> Option<Command> {
    let key = event.key();
    // Space presses the button that the keyboard has reached.
    let is_buttons = key == " " && browser::happened_in(event, "button");
    // A closed menu keeps Up and Down, and lets the keys that step go by.
    let is_menus = matches!(key.as_str(), " " | "ArrowUp" | "ArrowDown")
        && browser::happened_in(event, "select");
    let is_browsers = event.ctrl_key() || event.meta_key();
    // Only the slider among the step controls moves through the history.
    let is_sliders = (key.starts_with("Arrow") || matches!(key.as_str(), "Home" | "End"))
        && browser::happened_in(
            event,
            "input[type=range]:not(.controls *), input[type=radio]",
        );
    if event.default_prevented() || is_buttons || is_menus || is_sliders || is_browsers {
        return None;
    }
    // The focus can fall out of a dialog, when the button that had it goes.
    let has_dialog = matches!(
        browser::document().query_selector("dialog[open]"),
        Ok(Some(_))
    );
    if has_dialog || browser::happened_in(event, TYPING) {
        return None;
    }
    // Some keyboards need Shift to type a character at all.
    let modifier = match (event.alt_key(), event.shift_key()) {
        (true, _) => Modifier::Alt,
        (_, true) if key.len() > 1 => Modifier::Shift,
        _ => Modifier::None,
    };
    let bindings = BINDINGS.iter().filter(|it| it.modifier == modifier);
    let mut keys = bindings.flat_map(|binding| binding.keys);
    let found = keys.find(|(name, _)| name.eq_ignore_ascii_case(&key));
    found.map(|&(_, command)| command)
}

#[derive(PartialEq, Properties)]
pub struct KeysProps {
    pub on_dialog: Callback<Popup>,
}

/// Listens for the keys, and draws nothing.
#[component]
pub fn Keys(props: &KeysProps) -> Html {
    let selection = use_selection();
    let has_selection = use_memo((), |()| Cell::new(false));
    has_selection.set(selection.selected.is_some());
    let targets = Targets {
        session: use_session(),
        selection: selection.dispatcher(),
        has_selection,
        on_dialog: props.on_dialog.clone(),
    };
    use_effect_with((), move |()| {
        let listeners = [
            browser::listen("keydown", move |event| targets.press(event)),
            browser::listen("click", release_clicked_button),
        ];
        move || drop(listeners)
    });
    Html::default()
}

struct Targets {
    session: Session,
    selection: UseReducerDispatcher<Selection>,
    has_selection: Rc<Cell<bool>>,
    on_dialog: Callback<Popup>,
}

impl Targets {
    fn press(&self, event: &KeyboardEvent) {
        let Some(command) = command_for(event) else {
            return;
        };
        event.prevent_default();
        match command {
            Command::Go(motion) => self.session.go(motion),
            Command::Do(act) => act(&self.session),
            Command::Retreat => self.retreat(),
            Command::Open(popup) => self.on_dialog.emit(popup),
        }
    }

    /// Leaves one thing for each press, the innermost first.
    fn retreat(&self) {
        let layout = self.session.snapshot().layout;
        self.selection.dispatch(Pointing::Select(None));
        match self.has_selection.get() {
            false if layout.filled.is_some() => self.session.toggle_filling(),
            false if layout.presents => self.session.toggle_presenting(),
            _ => {}
        }
    }
}

/// A button that kept the focus after a click would take Space, which should play.
fn release_clicked_button(event: &MouseEvent) {
    let is_from_pointer = event.detail() > 0 && !browser::happened_in(event, "dialog");
    let focused = browser::document().active_element();
    let button = focused.filter(|it| is_from_pointer && it.tag_name() == "BUTTON");
    if let Some(button) = button {
        let _ = button.unchecked_into::<HtmlElement>().blur();
    }
}
