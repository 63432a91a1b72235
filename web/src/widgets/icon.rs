//! Line icons, and the button that shows one.

use yew::prelude::*;

/// An SVG path on a 16 by 16 grid, stroked in the colour of the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Icon(pub &'static str);

impl Icon {
    pub const ALERT: Self = Self("M8 2.2 14.3 13.3H1.7ZM8 6.5v3M8 11.4v.1");
    pub const BAN: Self = Self("M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2ZM3.8 3.8l8.4 8.4");
    pub const BRANCH: Self =
        Self("M4.5 2v8.5a1.7 1.7 0 1 0 .01 0M11.5 6.5a1.7 1.7 0 1 1 .01 0c0 2.5-3 3-7 3.5");
    pub const CHECK: Self = Self("m3 8.5 3.3 3.3L13 4.5");
    pub const CLOSE: Self = Self("m4.5 4.5 7 7m0-7-7 7");
    pub const COLUMNS: Self = Self("M2 3h12v10H2ZM8 3v10");
    pub const COPY: Self = Self("M5.5 5.5h8v8h-8ZM10.5 3.5v-1h-8v8h1");
    pub const DOWN: Self = Self("m4.5 6.5 3.5 3.5 3.5-3.5");
    pub const DOWNLOAD: Self = Self("M8 2.5v8M4.8 7.5 8 10.7l3.2-3.2M3 13.5h10");
    pub const END: Self = Self("m4 3.5 4.5 4.5L4 12.5M12 3.5v9");
    pub const EXPAND: Self = Self("M9.5 2.5h4v4M13.5 2.5 9.2 6.8M6.5 13.5h-4v-4M2.5 13.5l4.3-4.3");
    pub const FILE: Self = Self("M3.5 2h5.5l3.5 3.5V14h-9ZM9 2v3.5h3.5");
    pub const FIT: Self = Self("M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10");
    pub const FOLDER: Self = Self("M2 3.5h4l1.5 1.7H14V13H2Z");
    pub const GAUGE: Self = Self("M3 12.5a6 6 0 1 1 10 0M8 9.5l2.5-3.5");
    pub const HELP: Self = Self("M5.5 5.8a2.5 2.5 0 1 1 3.8 2.1C8.5 8.4 8 8.9 8 10M8 12.8v.1");
    pub const INFO: Self = Self("M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2ZM8 7.5V11M8 5.1v.1");
    pub const LEFT: Self = Self("M10 3.5 5.5 8l4.5 4.5");
    pub const LEFT_TWICE: Self = Self("M7.5 3.5 3 8l4.5 4.5m5-9L8 8l4.5 4.5");
    pub const LINK: Self = Self(
        "m6 10 4-4M7.2 4.3l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M8.8 11.7l-1 1a3.2 3.2 0 0 1-4.5-4.5l1-1",
    );
    pub const LOCK: Self = Self("M3.5 7.5h9v6h-9ZM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5");
    pub const MINUS: Self = Self("M3.5 8h9");
    pub const MOON: Self = Self("M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a5 5 0 0 0 7 7Z");
    pub const PANE_LEFT: Self = Self("M1.5 3h13v10h-13ZM3 3v10M4.2 3v10M5.4 3v10");
    pub const PANE_MIDDLE: Self = Self("M1.5 3h13v10h-13ZM6.8 3v10M8 3v10M9.2 3v10");
    pub const PANE_RIGHT: Self = Self("M1.5 3h13v10h-13ZM10.6 3v10M11.8 3v10M13 3v10");
    pub const PAUSE: Self = Self("M5.5 3.5v9m5-9v9");
    pub const PENCIL: Self = Self("m2.5 13.5.7-3.2 7.8-7.8 2.5 2.5-7.8 7.8ZM9.5 4 12 6.5");
    pub const PLAY: Self = Self("M5 3v10l8-5Z");
    pub const PLUS: Self = Self("M3.5 8h9M8 3.5v9");
    pub const RIGHT: Self = Self("M6 3.5 10.5 8 6 12.5");
    pub const RIGHT_TWICE: Self = Self("M3.5 3.5 8 8l-4.5 4.5m5-9L13 8l-4.5 4.5");
    pub const ROWS: Self = Self("M2 3h12v10H2ZM2 8h12");
    pub const SCREEN: Self = Self("M1.5 2.5h13M2.5 2.5v8h11v-8M8 10.5V12l-2.5 2M8 12l2.5 2");
    pub const SHRINK: Self = Self("M13.5 6.5h-4v-4M9.5 6.5 14 2M2.5 9.5h4v4M6.5 9.5 2 14");
    pub const START: Self = Self("M12 3.5 7.5 8l4.5 4.5M4 3.5v9");
    pub const SUN: Self = Self(
        "M8 5.3a2.7 2.7 0 1 0 .01 0M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1\
         M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
    );
    pub const TEXT: Self = Self("m2.5 4 4 4-4 4M8.5 12.5h5");
    pub const TRASH: Self = Self("M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9");
    pub const UNDO: Self = Self("m5.5 3-3 3 3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H6");

    pub fn draw(self) -> Html {
        html! {
            <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.0} /></svg>
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct IconButtonProps {
    pub icon: Icon,
    /// Its name for screen readers, and its tooltip.
    pub label: AttrValue,
    /// The key that does the same.
    #[prop_or_default]
    pub shortcut: Option<AttrValue>,
    pub onclick: Callback<MouseEvent>,
    #[prop_or_default]
    pub disabled: bool,
    /// For a button that switches something on and off.
    #[prop_or_default]
    pub pressed: Option<bool>,
    #[prop_or_default]
    pub class: Classes,
}

#[component]
pub fn IconButton(props: &IconButtonProps) -> Html {
    let tooltip = match &props.shortcut {
        Some(shortcut) => format!("{} ({shortcut})", props.label),
        None => props.label.to_string(),
    };
    html! {
        <button type="button" class={classes!("icon-button", props.class.clone())}
            title={tooltip} aria-label={&props.label}
            aria-pressed={props.pressed.map(|pressed| pressed.to_string())}
            disabled={props.disabled} onclick={&props.onclick}>
            { props.icon.draw() }
        </button>
    }
}
