//! The CFG view: the control-flow graph of the function that is being looked at, with its counts.

use passwalk_core::playground::graphs::Overlays;
use yew::prelude::*;

use super::panel::{Panel, Toggle, Topic};
use crate::run::{CountsButton, use_counting};

#[component]
pub fn CfgView() -> Html {
    let (critical, tree) = (use_state(|| false), use_state(|| false));
    let mut overlays = Overlays::default();
    (overlays.critical_edges, overlays.spanning_tree) = (*critical, *tree);
    overlays.counts_from_run = use_counting().is_some();
    let flip = |state: &UseStateHandle<bool>| {
        let state = state.clone();
        move |_| state.set(!*state)
    };
    html! {
        <Panel topic={&Topic::CFG} {overlays}>
            <CountsButton />
            <Toggle label="Critical" is_on={*critical} onclick={flip(&critical)}
                hint="Mark the edges that lead from a branch to a join" />
            <Toggle label="Spanning tree" is_on={*tree} onclick={flip(&tree)}
                hint="Mark the edges that a profiler need not count" />
        </Panel>
    }
}
