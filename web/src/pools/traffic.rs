//! The table of each function's cache lines and misses, with `malloc` and with pools.

use std::rc::Rc;

use passwalk_core::playground::pools::{HeapTraffic, PoolReport};
use yew::prelude::*;

use crate::widgets::words::number;

/// The functions with fewer misses count only in the total.
const MOST_LISTED: usize = 12;

#[derive(PartialEq, Properties)]
pub struct TrafficProps {
    pub report: Rc<PoolReport>,
    /// Is given the function whose path is wanted.
    pub choose: Callback<String>,
}

#[component]
pub fn Traffic(props: &TrafficProps) -> Html {
    let functions = &props.report.functions;
    let cell = |count: u64| html! { <td>{ number(count) }</td> };
    let row = |(index, traffic): (usize, &HeapTraffic)| {
        let name = traffic.function.clone();
        let onclick = props.choose.reform(move |_| name.clone());
        let pressed = (index == props.report.shown).to_string();
        html! {
            <tr>
                <th scope="row"><button type="button" aria-pressed={pressed} title="Show its path" {onclick}>{ &traffic.function }</button></th>
                { for traffic.lines.map(cell) }
                { for traffic.misses.map(cell) }
                { change(traffic.misses) }
            </tr>
        }
    };
    let total = [0, 1].map(|side| functions.iter().map(|it| it.misses[side]).sum());
    let sides = || ["malloc", "pools"].map(|side| html! { <th scope="col">{ side }</th> });
    html! {
        <table class="traffic">
            <thead>
                <tr><td /><th colspan="2" scope="colgroup">{ "Lines touched" }</th><th colspan="2" scope="colgroup">{ "Misses" }</th><td /></tr>
                <tr><td />{ for sides() }{ for sides() }<th scope="col">{ "change" }</th></tr>
            </thead>
            <tbody>{ for functions.iter().enumerate().take(MOST_LISTED).map(row) }</tbody>
            <tfoot><tr><th scope="row">{ "All" }</th><td /><td />{ for total.map(cell) }{ change(total) }</tr></tfoot>
        </table>
    }
}

fn change([before, after]: [u64; 2]) -> Html {
    let percent = (100 * before.abs_diff(after)).checked_div(before);
    match percent {
        None | Some(0) => html! { <td /> },
        Some(percent) if after < before => {
            html! { <td class="fewer">{ format!("−{percent}%") }</td> }
        }
        Some(percent) => html! { <td class="more">{ format!("+{percent}%") }</td> },
    }
}
