//! Live ranges, as bars in the margin: a column for each register and stack slot.

use passwalk_core::playground::machine::{Assembly, LiveRange};
use yew::prelude::*;

use crate::selection::{Entity, Pointing, SelectionHandle};
use crate::widgets::List;

pub fn heading(assembly: &Assembly, list: &List) -> Option<Html> {
    let style = format!("translate: -{}px", list.viewport.left);
    let names = assembly
        .places
        .iter()
        .map(|name| html! { <span>{ name }</span> });
    (!assembly.places.is_empty()).then(|| html! {
        <div key="places" class="places" {style} title="What each register and stack slot holds">{ for names }</div>
    })
}

/// They are placed among the drawn rows, and cut to them.
pub fn bars(assembly: &Assembly, function: Option<&str>, selection: &SelectionHandle) -> Html {
    let drawn = assembly.first..assembly.first + assembly.lines.len() as u32;
    let bar = |range: &LiveRange| {
        let (start, end) = (
            range.lines.start.max(drawn.start),
            range.lines.end.min(drawn.end),
        );
        let (top, length) = (start - drawn.start, end.saturating_sub(start));
        let style = format!("--place: {}; --top: {top}; --length: {length}", range.place);
        let entity = (range.value.as_ref().filter(|_| function.is_some()))
            .map(|it| Entity::new(function, it));
        let lit = entity.as_ref().map(|it| selection.classes(it));
        let class = classes!("live-range", range.is_spilled.then_some("spilled"), lit);
        let value = range.value.as_ref().map(|it| format!(" ({it})"));
        let place = &assembly.places[range.place as usize];
        let title = format!("{}{} is in {place}", range.name, value.unwrap_or_default());
        let hover = |entity: Option<Entity>| {
            let selection = selection.dispatcher();
            move |_: MouseEvent| selection.dispatch(Pointing::Hover(entity.clone()))
        };
        html! { <i {class} {style} {title} onmouseenter={hover(entity)} onmouseleave={hover(None)} /> }
    };
    assembly.ranges.iter().map(bar).collect()
}
