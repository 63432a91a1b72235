//! A button that opens a searchable list.

use web_sys::{HtmlInputElement, Node};
use yew::prelude::*;

use super::{Icon, IconButton};
use crate::browser;

/// More matches than this are counted, not drawn.
const MOST_SHOWN: usize = 150;

#[derive(PartialEq, Properties)]
pub struct MenuProps {
    /// What the button shows.
    pub face: Html,
    pub label: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    /// Drawn only while the menu is open.
    pub children: Html,
}

/// Lets what is inside a menu close it.
#[derive(Clone, PartialEq)]
struct CloseMenu(UseStateSetter<bool>);

#[component]
pub fn Menu(props: &MenuProps) -> Html {
    let open = use_state_eq(|| false);
    let (menu, button) = (use_node_ref(), use_node_ref());
    use_effect_with((open.setter(), menu.clone()), |(open, menu)| {
        let listeners = ["pointerdown", "focusin"].map(|name| {
            let (open, menu) = (open.clone(), menu.clone());
            browser::listen(name, move |event: &Event| {
                let target = event.target_dyn_into::<Node>();
                if !menu.get().is_some_and(|it| it.contains(target.as_ref())) {
                    open.set(false);
                }
            })
        });
        move || drop(listeners)
    });
    let onclick = {
        let open = open.clone();
        move |_| open.set(!*open)
    };
    // The focus may have left the menu, with a choice that was deleted.
    use_effect_with(
        (*open, open.setter(), button.clone()),
        |(is_open, open, button)| {
            let (open, button) = (open.clone(), button.clone());
            let close = move |event: &KeyboardEvent| {
                if event.key() == "Escape" {
                    event.prevent_default();
                    open.set(false);
                    browser::focus(&button);
                }
            };
            let listener = is_open.then(|| browser::intercept("keydown", close));
            move || drop(listener)
        },
    );
    html! {
        <div class={classes!("menu", props.class.clone())} ref={menu}>
            <button type="button" class="button" ref={button} {onclick} title={&props.label}
                aria-haspopup="dialog" aria-expanded={open.to_string()}>
                { props.face.clone() }
            </button>
            if *open {
                <div class="menu-panel" role="dialog" aria-label={&props.label}>
                    <ContextProvider<CloseMenu> context={CloseMenu(open.setter())}>
                        { props.children.clone() }
                    </ContextProvider<CloseMenu>>
                </div>
            }
        </div>
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Choice {
    /// Choices of one group stand together, under its name.
    pub group: String,
    pub title: String,
    pub detail: String,
    pub is_current: bool,
    pub pick: Callback<()>,
    pub rename: Option<Callback<()>>,
    pub delete: Option<Callback<()>>,
}

#[derive(PartialEq, Properties)]
pub struct PickerProps {
    pub placeholder: AttrValue,
    pub choices: Vec<Choice>,
}

/// The searchable list inside a [`Menu`].
#[component]
pub fn Picker(props: &PickerProps) -> Html {
    let menu = use_context::<CloseMenu>().expect("a picker is inside a menu");
    let search = use_state(String::new);
    let active = use_state_eq(|| 0);
    let (input, list) = (use_node_ref(), use_node_ref());
    use_effect_with(input.clone(), browser::focus);

    let mut matches = matching(&props.choices, &search);
    let hidden = matches.len().saturating_sub(MOST_SHOWN);
    matches.truncate(MOST_SHOWN);
    let picks: Vec<_> = matches.iter().map(|it| closing(&menu, &it.pick)).collect();

    let oninput = {
        let (search, active) = (search.setter(), active.setter());
        move |event: InputEvent| {
            search.set(event.target_unchecked_into::<HtmlInputElement>().value());
            active.set(0);
        }
    };
    let onkeydown = navigate(picks.clone(), active.clone(), list.clone());
    let options = matches.iter().enumerate().map(|(index, choice)| {
        let opens_group = index == 0 || matches[index - 1].group != choice.group;
        html! {
            <>
                if opens_group && !choice.group.is_empty() {
                    <div class="picker-group" role="presentation">{ &choice.group }</div>
                }
                { option(choice, index, &active, &picks[index]) }
            </>
        }
    });
    html! {
        <>
            <input class="field" type="search" ref={input} {oninput} {onkeydown}
                placeholder={&props.placeholder} aria-label={&props.placeholder}
                role="combobox" aria-expanded="true" aria-controls="choices"
                aria-activedescendant={format!("choice-{}", *active)}
                spellcheck="false" autocapitalize="off" />
            <div class="picker-list" id="choices" role="listbox" ref={list}>{ for options }</div>
            if matches.is_empty() {
                <p class="picker-note">{ "Nothing matches." }</p>
            }
            if hidden > 0 {
                <p class="picker-note">{ format!("{hidden} more. Type to narrow the list.") }</p>
            }
        </>
    }
}

fn closing(menu: &CloseMenu, pick: &Callback<()>) -> Callback<()> {
    let open = menu.0.clone();
    pick.reform(move |()| open.set(false))
}

/// The choices that hold the search text: first those whose title begins with it.
fn matching<'a>(choices: &'a [Choice], search: &str) -> Vec<&'a Choice> {
    let search = search.trim().to_lowercase();
    let rank = |choice: &Choice| match choice.title.to_lowercase().find(&search) {
        Some(0) => Some(0),
        Some(_) => Some(1),
        None => choice.detail.to_lowercase().contains(&search).then_some(2),
    };
    let mut found: Vec<_> = choices.iter().filter(|it| rank(it).is_some()).collect();
    found.sort_by_cached_key(|choice| rank(choice));
    found
}

fn navigate(
    picks: Vec<Callback<()>>,
    active: UseStateHandle<usize>,
    list: NodeRef,
) -> impl Fn(KeyboardEvent) {
    move |event| {
        let Some(pick) = picks.get(*active).or(picks.last()) else {
            return;
        };
        let next = match event.key().as_str() {
            "ArrowDown" => (*active + 1) % picks.len(),
            "ArrowUp" => (*active + picks.len() - 1) % picks.len(),
            "Enter" => {
                event.prevent_default();
                return pick.emit(());
            }
            _ => return,
        };
        event.prevent_default();
        active.set(next);
        browser::reveal(&list, &format!("#choice-{next}"));
    }
}

fn option(
    choice: &Choice,
    index: usize,
    active: &UseStateHandle<usize>,
    pick: &Callback<()>,
) -> Html {
    let activate = active.setter();
    let action = |icon, verb: &str, act: &Callback<()>| {
        let onclick = act.reform(|event: MouseEvent| event.stop_propagation());
        let label = format!("{verb} {}", choice.title);
        html! { <IconButton {icon} {label} {onclick} /> }
    };
    html! {
        <div class="choice" id={format!("choice-{index}")} role="option"
            aria-selected={(index == **active).to_string()}
            onclick={pick.reform(|_| ())} onmousemove={move |_| activate.set(index)}>
            <div class="choice-text">
                <span class="choice-title">{ &choice.title }</span>
                <span class="choice-detail">{ &choice.detail }</span>
            </div>
            if choice.is_current { { Icon::CHECK.draw() } }
            { choice.rename.as_ref().map(|it| action(Icon::PENCIL, "Rename", it)) }
            { choice.delete.as_ref().map(|it| action(Icon::TRASH, "Delete", it)) }
        </div>
    }
}
