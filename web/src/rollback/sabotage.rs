//! The menus that choose which rollback is audited, and what its tracker forgets.

use passwalk_core::playground::rollback::{Audit, RollbackInfo, Sabotage};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::{Settings, entry};
use crate::widgets::Select;
use crate::widgets::words::{counted, number};

struct Choice<T> {
    group: &'static str,
    label: String,
    value: T,
}

pub fn rollback_menu(
    rollbacks: &[RollbackInfo],
    settings: Settings,
    on_change: &Callback<Settings>,
) -> Html {
    let choice = |(info, value): (&RollbackInfo, u32)| {
        let changes = counted(
            info.kinds.iter().map(|(_, count)| count).sum::<u32>(),
            "change",
        );
        Choice {
            group: "",
            label: format!("{} ({changes})", info.step),
            value,
        }
    };
    let choose = on_change.reform(move |rollback| Settings {
        rollback,
        sabotage: None,
        ..settings
    });
    menu(
        "Rollback",
        rollbacks.iter().zip(0..).map(choice).collect(),
        settings.rollback,
        choose,
    )
}

pub fn sabotage_menu(
    info: &RollbackInfo,
    audit: &Audit,
    settings: Settings,
    on_change: &Callback<Settings>,
) -> Html {
    let choice = |group, label: &str, sabotage| Choice {
        group,
        label: label.to_owned(),
        value: sabotage,
    };
    let mut choices = vec![choice("", "nothing: every change is tracked", None)];
    choices.extend(info.kinds.iter().map(|&(kind, count)| {
        let label = format!(
            "every “{}” ({})",
            kind.to_string().replace('-', " "),
            number(count)
        );
        choice("A kind of change", &label, Some(Sabotage::Kind(kind)))
    }));
    choices.extend([
        choice(
            "A detail",
            "the order of use lists",
            Some(Sabotage::UseOrder),
        ),
        choice(
            "A detail",
            "the order of switch cases",
            Some(Sabotage::CaseOrder),
        ),
        choice(
            "A detail",
            "that analyses were cached",
            Some(Sabotage::Analyses),
        ),
    ]);
    choices.extend(audit.changes.iter().zip(0..).map(|(change, index)| {
        choice(
            "One change",
            &format!("{}. {}", index + 1, entry::in_words(change)),
            Some(Sabotage::OneChange(index)),
        )
    }));
    menu(
        "Forget",
        choices,
        settings.sabotage,
        on_change.reform(move |sabotage| Settings {
            sabotage,
            ..settings
        }),
    )
}

fn menu<T: Copy + PartialEq + 'static>(
    label: &'static str,
    choices: Vec<Choice<T>>,
    chosen: T,
    choose: Callback<T>,
) -> Html {
    let option = |choice: &Choice<T>| html! { <option>{ &choice.label }</option> };
    let group = |members: &[Choice<T>]| match members[0].group {
        "" => members.iter().map(option).collect(),
        label => html! { <optgroup {label}>{ for members.iter().map(option) }</optgroup> },
    };
    let options: Html = choices
        .chunk_by(|a, b| a.group == b.group)
        .map(group)
        .collect();
    let chosen = choices
        .iter()
        .position(|choice| choice.value == chosen)
        .unwrap_or(0);
    let onchange = Callback::from(move |event: Event| {
        let index = event
            .target_unchecked_into::<HtmlSelectElement>()
            .selected_index();
        if let Some(choice) = usize::try_from(index)
            .ok()
            .and_then(|index| choices.get(index))
        {
            choose.emit(choice.value);
        }
    });
    html! { <label><span>{ label }</span><Select {chosen} {onchange}>{ options }</Select></label> }
}
