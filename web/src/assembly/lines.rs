//! A line of machine code. It takes part in the selection as the IR that it came from.

use passwalk_core::playground::LineChange;
use passwalk_core::playground::machine::AssemblyLine;
use yew::prelude::*;

use crate::selection::{Entity, Pointing, SelectionHandle};
use crate::widgets::{hoverable_tokens, plain_text};

pub fn line(line: &AssemblyLine, selection: &SelectionHandle) -> Html {
    let (change, sign) = match line.change {
        LineChange::Added => (Some("added"), "+"),
        LineChange::Removed => (Some("removed"), "−"),
        _ => (None, ""),
    };
    let function = line.function.as_deref();
    let entity = line.value.as_ref().map(|name| Entity {
        source: line.source,
        ..Entity::new(function, name)
    });
    let is_lit = entity
        .as_ref()
        .is_some_and(|it| selection.is_hovered(it) || selection.is_selected(it))
        || line.source.is_some() && selection.hovered_line == line.source;
    let class = classes!(
        "line",
        "machine",
        change,
        line.is_instruction.then_some("instruction"),
        line.is_spill.then_some("spill"),
        is_lit.then_some("lit"),
        selection
            .is_of_lit_source(line.source)
            .then_some("of-source"),
    );
    let point_at = |entity: Option<Entity>, place| {
        let selection = selection.dispatcher();
        move |_: MouseEvent| {
            selection.dispatch(Pointing::Hover(entity.clone()));
            selection.dispatch(Pointing::HoverLine(place));
        }
    };
    let onclick = entity.clone().map(|entity| {
        let selection = selection.dispatcher();
        move |_: MouseEvent| selection.dispatch(Pointing::Toggle(entity.clone()))
    });
    let bytes: String = line
        .bytes
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let title = line
        .offset
        .map(|offset| format!("{} bytes, at offset {offset}", line.bytes.len()));
    html! {
        <div {class} data-sign={sign} {onclick}
            onmouseenter={point_at(entity, line.source)} onmouseleave={point_at(None, None)}>
            if line.is_instruction { <span class="bytes" {title}>{ bytes }</span> }
            <code class="code">{ hoverable_tokens(&line.tokens, function) }</code>
            if !plain_text(&line.comment).is_empty() {
                <code class="origin">{ hoverable_tokens(&line.comment, function) }</code>
            }
        </div>
    }
}
