//! The CFG view: the control-flow graph of the function that is being looked at, with its counts.

use passwalk_core::playground::graphs::Overlays;
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::panel::{Panel, Toggle, Topic};
use crate::run::{CountsButton, use_counting};
use crate::session::use_view_state;
use crate::view::StateFormat;

/// Links and drafts store this.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Marks {
    critical: bool,
    spanning_tree: bool,
}

pub const STATE: StateFormat = StateFormat::of::<Marks>("cfg");

#[component]
pub fn CfgView() -> Html {
    let (marks, store) = use_view_state::<Marks>(STATE.key);
    let marks @ Marks {
        critical,
        spanning_tree,
    } = marks.unwrap_or_default();
    let mut overlays = Overlays::default();
    (overlays.critical_edges, overlays.spanning_tree) = (critical, spanning_tree);
    overlays.counts_from_run = use_counting().is_some();
    let set = |marks: Marks| store.reform(move |_| Some(marks));
    html! {
        <Panel topic={&Topic::CFG} {overlays}>
            <CountsButton />
            <Toggle label="Critical" is_on={critical} onclick={set(Marks { critical: !critical, ..marks })}
                hint="Mark the edges that lead from a branch to a join" />
            <Toggle label="Spanning tree" is_on={spanning_tree} onclick={set(Marks { spanning_tree: !spanning_tree, ..marks })}
                hint="Mark the edges that a profiler need not count" />
        </Panel>
    }
}
