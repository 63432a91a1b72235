//! The row above a pane: tabs for some views, and a menu of all the views.

use yew::prelude::*;

use crate::ir::FunctionMenu;
use crate::session::{Session, Snapshot, use_session, use_snapshot};
use crate::view::{Layout, Pane, Side, ViewId};
use crate::widgets::{Choice, Icon, IconButton, Menu, Picker};

#[derive(PartialEq, Properties)]
pub struct PaneHeadProps {
    pub side: Side,
}

#[component]
pub fn PaneHead(&PaneHeadProps { side }: &PaneHeadProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let shown = snapshot.layout.view_on(side);
    let tabs = side.tabs(shown).map(|view| {
        let show = arranging(&session, move |layout| layout.show_on(side, view));
        tab(view.view().title, view == shown, show)
    });
    let fill = arranging(&session, move |layout| layout.toggle_filling(side));
    html! {
        <div class="pane-head view-head">
            <Tabs>{ for tabs }</Tabs>
            { views_menu(Some(side)) }
            if side_with_function_menu(&snapshot) == Some(side) { <FunctionMenu /> }
            { fill_button(&snapshot, fill) }
        </div>
    }
}

/// Has a tab for each pane, where only one pane fits.
#[component]
pub fn NarrowHead() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let on_screen = snapshot.panes_on_screen();
    let tabs = snapshot.all_panes().iter().map(|&pane| {
        let title = match pane.side() {
            Some(side) => snapshot.layout.view_on(side).view().title,
            None if snapshot.lesson.is_some() => "Lesson",
            None => "History",
        };
        let show = arranging(&session, move |layout| match pane.side() {
            Some(side) => layout.show_on(side, layout.view_on(side)),
            None => layout.show_history(),
        });
        tab(title, on_screen.contains(&pane), show)
    });
    html! {
        <nav class="pane-head view-head front" aria-label="Views">
            <Tabs>{ for tabs }</Tabs>
            if snapshot.all_panes() != [Pane::History] {
                { views_menu(None) }
                if side_with_function_menu(&snapshot).is_some() { <FunctionMenu /> }
                { fill_button(&snapshot, session.on(Session::toggle_filling)) }
            }
        </nav>
    }
}

/// The choice of a function holds for both sides, so only the first offers it.
fn side_with_function_menu(snapshot: &Snapshot) -> Option<Side> {
    let mut sides = snapshot.sides_on_screen();
    sides.find(|&side| snapshot.layout.view_on(side) != ViewId::Source)
}

fn arranging<T>(session: &Session, change: impl Fn(&mut Layout) + 'static) -> Callback<T> {
    session.on(move |session| session.arrange(&change))
}

#[derive(PartialEq, Properties)]
struct TabsProps {
    children: Html,
}

/// Tabs that scroll if they must, and keep the selected one in sight.
#[component]
fn Tabs(props: &TabsProps) -> Html {
    let (strip, layout) = (use_node_ref(), use_snapshot().layout);
    use_effect_with((strip.clone(), layout), |(strip, _)| {
        crate::browser::reveal(strip, "[aria-selected=true]");
    });
    html! { <div class="tabs" role="tablist" ref={strip}>{ props.children.clone() }</div> }
}

fn tab(title: &'static str, is_shown: bool, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" class="tab" role="tab" aria-selected={is_shown.to_string()} {onclick}>
            { title }
        </button>
    }
}

fn fill_button(snapshot: &Snapshot, onclick: Callback<MouseEvent>) -> Html {
    let (icon, label) = match snapshot.layout.filled {
        Some(_) => (Icon::SHRINK, "Show the other panes again"),
        None => (Icon::EXPAND, "Give this view the whole window"),
    };
    html! { <IconButton class="fill-button" {icon} {label} shortcut="F" {onclick} /> }
}

fn views_menu(side: Option<Side>) -> Html {
    let face = html! { <><span class="views-word">{ "More" }</span>{ Icon::DOWN.draw() }</> };
    html! { <Menu {face} label="All the views" class="views-menu"><AllViews {side} /></Menu> }
}

#[derive(PartialEq, Properties)]
struct AllViewsProps {
    /// Where the view is to go. On a narrow screen each goes to its home.
    side: Option<Side>,
}

#[component]
fn AllViews(&AllViewsProps { side }: &AllViewsProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let front = side.or(snapshot.sides_on_screen().next());
    let choice = |view: ViewId| {
        let home = snapshot.layout.side_of(view).unwrap_or(view.home());
        let home = Some(home).filter(|home| snapshot.all_panes().contains(&home.pane()));
        let side = side.or(home).or(front).unwrap_or(view.home());
        Choice {
            group: view.row().group.title().into(),
            title: view.view().title.into(),
            detail: view.row().summary.into(),
            is_current: front.is_some_and(|side| snapshot.layout.view_on(side) == view),
            pick: arranging(&session, move |layout| layout.show_on(side, view)),
            ..Choice::default()
        }
    };
    let choices = Vec::from_iter(ViewId::all().map(choice));
    html! {
        <>
            <Picker placeholder="Find a view" {choices} />
            { front.map(|side| following_switch(&session, &snapshot.layout, side)) }
        </>
    }
}

fn following_switch(session: &Session, layout: &Layout, side: Side) -> Html {
    let checked = layout.follows_pass(side);
    let onchange = session.on(move |session| {
        let snapshot = session.snapshot();
        session.arrange(|layout| {
            layout.set_following(side, !checked);
            layout.follow(&snapshot.moment.pass);
        });
    });
    html! {
        <label class="following">
            <input type="checkbox" {checked} {onchange} />
            { "Show here the view that suits the step's pass" }
        </label>
    }
}
