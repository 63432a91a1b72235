//! The Pools view: the heap and the cache's misses, before `poolalloc` and after it.

mod map;
mod queries;
mod traffic;

use passwalk_core::playground::pools::{self, LINE_BYTES, PoolReport};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

pub use self::queries::{QUERIES, RARE_QUERIES};
use self::queries::{Study, use_study};
use crate::pipeline::{add_pass, use_stand_in};
use crate::session::{use_session, use_view_state};
use crate::view::{StateFormat, View, ViewId, read_strictly};
use crate::widgets::words::counted;
use crate::widgets::{Empty, words};

pub const VIEW: View = View {
    id: ViewId::Pools,
    title: "Pools",
    states: &[STATE],
    render: || html! { <PoolsView /> },
};

/// The caches on offer, in kibibytes and ways. The first is a usual first-level cache, and the
/// others let a small program outgrow its cache.
const CACHES: [(u32, u32); 3] = [(32, 8), (4, 4), (1, 2)];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Settings {
    /// An index of [`CACHES`].
    cache: usize,
    /// Whose path is drawn.
    function: Option<String>,
}

const STATE: StateFormat = StateFormat {
    key: "pools",
    check: |json| {
        let is_offered = read_strictly::<Settings>(json)?.cache < CACHES.len();
        let refusal = || format!("`cache` is a number from 0 to {}", CACHES.len() - 1);
        is_offered.then_some(()).ok_or_else(refusal)
    },
};

#[component]
fn PoolsView() -> Html {
    let session = use_session();
    let (settings, set_settings) = use_view_state::<Settings>(STATE.key);
    let settings = settings.unwrap_or_default();
    let (kibibytes, ways) = CACHES[settings.cache % CACHES.len()];
    let study = use_study((kibibytes << 10, ways), settings.function.clone());
    let absent = html! {
        <Empty title="Pool allocation is not in the pipeline" hint="It gives each structure on the heap a pool of its own. This view then runs the program with pools and without, and compares their cache misses.">
            <button type="button" class="button" onclick={session.on(|it| add_pass(it, pools::PASS, None))}>{ "Add poolalloc" }</button>
        </Empty>
    };
    if let Some(stand_in) = use_stand_in(pools::PASS, absent) {
        return stand_in;
    }
    let report = match study {
        Study::Absent => return Html::default(),
        Study::Running => {
            return html! { <Empty title="Running the program twice…" hint="Once on malloc and once with pools, with a model of the cache." /> };
        }
        Study::Done(report) => report,
    };
    if report.functions.is_empty() {
        let hint = match &report.interruption {
            Some(cause) => format!("It stopped short: {cause}. The Run view sets its input."),
            None => "Give it a list or a tree made with malloc, or open the example “Two lists, two pools”.".to_owned(),
        };
        return html! { <Empty title="The program did not use the heap" {hint} /> };
    }
    let choose_cache = set_settings.reform({
        let settings = settings.clone();
        move |cache| {
            Some(Settings {
                cache,
                ..settings.clone()
            })
        }
    });
    let cache = settings.cache % CACHES.len();
    let choose = set_settings.reform(move |name| {
        Some(Settings {
            cache,
            function: Some(name),
        })
    });
    html! {
        <div class="pools" tabindex="0" role="group" aria-label="Pools">
            <div class="pool-parts">
                <section class="pool-picture">
                    <h3>{ "The heap, as " }<code>{ &report.functions[report.shown].function }</code>{ " walks it" }</h3>
                    <map::Maps report={report.clone()} />
                    { legend(&report) }
                </section>
                <section class="pool-figures">
                    <h3>{ "Simulated cache" }{ cache_buttons(cache, &choose_cache) }</h3>
                    <traffic::Traffic report={report.clone()} {choose} />
                    if let Some(cause) = &report.interruption {
                        <p class="hint">{ "Not the whole run: " }{ words::message(cause) }{ "." }</p>
                    }
                    <p class="hint">{ format!("A model, not a measurement: {ways} ways, lines of {LINE_BYTES} bytes, no prefetching, and only the program's own accesses to the heap. Choose a function to see its path.") }</p>
                </section>
            </div>
        </div>
    }
}

fn cache_buttons(current: usize, choose: &Callback<usize>) -> Html {
    let button = |(index, (kibibytes, _)): (usize, &(u32, u32))| {
        let (pressed, onclick) = (
            (index == current).to_string(),
            choose.reform(move |_| index),
        );
        html! { <button type="button" aria-pressed={pressed} {onclick}>{ format!("{kibibytes} KiB") }</button> }
    };
    html! { <span class="cache-sizes" role="group" aria-label="Size of the cache">{ for CACHES.iter().enumerate().map(button) }</span> }
}

fn legend(report: &PoolReport) -> Html {
    let entry = |(structure, index): (&pools::PooledStructure, u32)| {
        let (class, letter) = map::look(report, index);
        let name = match &structure.pool {
            Some(pool) => html! { <code>{ pool }</code> },
            None => "left on malloc".into(),
        };
        let size = format!(
            "{}, {}",
            counted(structure.objects, "object"),
            counted(structure.bytes, "byte")
        );
        html! { <li><span class={classes!("swatch", class)}>{ letter }</span>{ name }<small>{ size }</small></li> }
    };
    let is_mapped = |&(_, index): &(_, u32)| {
        let mut pieces = report.maps.iter().flat_map(|map| &map.pieces);
        pieces.any(|piece| piece.structure == index)
    };
    let (mapped, others): (Vec<_>, Vec<_>) = report.structures.iter().zip(0..).partition(is_mapped);
    html! { <ul class="pool-legend" tabindex="0" aria-label="Structures">{ for mapped.into_iter().chain(others).map(entry) }</ul> }
}
