//! The worker's side: it holds the playground, and routes each request to its answer.

use std::collections::VecDeque;

use js_sys::Array;
use passwalk_core::playground::proofs::Rules;
use passwalk_core::playground::recordings::DumpReader;
use passwalk_core::playground::{self, Playground, Snapshot, own_passes};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::{Query, Reply, Route, python};

#[derive(Default)]
pub struct Host {
    /// The last input that could be read.
    pub playground: Option<Playground>,
    /// The dump that is being read.
    pub dump: Option<DumpReader>,
    /// In the prover's worker: for each file, its rules if it has any.
    pub rules: Vec<Option<Rules>>,
    /// The queries that only the whole worker has. In the first worker there are none.
    rare_queries: &'static [&'static [Route]],
}

impl Host {
    pub fn with_host<Q: Query>(
        &mut self,
        body: JsValue,
        serve: fn(&mut Self, Q) -> Q::Answer,
    ) -> Reply {
        answer(body, |query| serve(self, query))
    }

    pub fn with_playground<Q: Query>(
        &mut self,
        body: JsValue,
        serve: fn(&mut Playground, Q) -> Q::Answer,
    ) -> Reply {
        match &mut self.playground {
            Some(playground) => answer(body, |query| serve(playground, query)),
            None => Reply::NothingOpen,
        }
    }

    pub fn with_snapshot<Q: Query>(
        &mut self,
        body: JsValue,
        serve: fn(Snapshot, Q) -> Q::Answer,
    ) -> Reply {
        match &mut self.playground {
            Some(playground) => answer(body, |query| serve(playground.snapshot(), query)),
            None => Reply::NothingOpen,
        }
    }

    /// A request that turns out to need Python is served again later, so it must have changed nothing.
    fn serve(&mut self, waiting: &mut VecDeque<Array>) {
        while let Some(request) = waiting.front().filter(|_| !python::is_wanted()) {
            let reply = self.receive(request);
            if python::is_wanted() {
                return send(&Reply::NeedsPython);
            }
            waiting.pop_front();
            send(&reply);
        }
    }

    fn receive(&mut self, request: &Array) -> Reply {
        let name = request.get(0).as_string().unwrap_or_default();
        let mut routes = common_routes().chain(self.rare_queries.iter().copied().flatten());
        let route = routes.find(|route| route.name == name);
        match route.map(|route| (route.serve)(self, request.get(1))) {
            Some(_) if playground::missed_rare_code() => Reply::NeedsWhole,
            Some(reply) => reply,
            None if self.rare_queries.is_empty() => Reply::NeedsWhole,
            None => Reply::Dying(format!("the worker does not know the query {name}")),
        }
    }
}

fn common_routes() -> impl Iterator<Item = &'static Route> {
    const SHELL_QUERIES: &[&[Route]] = &[
        super::queries::HOST_QUERIES,
        super::queries::QUERIES,
        crate::history::QUERIES,
        crate::lesson::QUERIES,
        crate::pipeline::QUERIES,
    ];
    let tables = SHELL_QUERIES.iter().chain(crate::VIEW_QUERIES);
    tables.copied().flatten()
}

fn answer<Q: Query>(body: JsValue, serve: impl FnOnce(Q) -> Q::Answer) -> Reply {
    serde_wasm_bindgen::from_value(body)
        .and_then(|query| serde_wasm_bindgen::to_value(&serve(query)))
        .map_or_else(|error| Reply::Dying(error.to_string()), Reply::Answer)
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(reply: &Reply) {
    if let Ok(message) = serde_wasm_bindgen::to_value(reply) {
        // Posting fails only for what cannot be cloned, and a reply is plain data.
        let _ = scope().post_message(&message);
    }
}

pub fn start() {
    listen(Host::default());
}

/// The linker leaves out of the first worker all that only this refers to.
pub fn start_whole() {
    playground::link_rare_code();
    listen(Host {
        playground: None,
        dump: None,
        rules: Vec::new(),
        rare_queries: &[
            crate::graph::analyses::RARE_QUERIES,
            crate::graph::heap::RARE_QUERIES,
            crate::pools::RARE_QUERIES,
            crate::vector::RARE_QUERIES,
            crate::worker::queries::RARE_QUERIES,
            crate::assembly::RARE_QUERIES,
            crate::back_end::RARE_QUERIES,
            crate::outliner::RARE_QUERIES,
            crate::grading::RARE_QUERIES,
            crate::session::recordings::RARE_QUERIES,
            crate::reduce::RARE_QUERIES,
            crate::rollback::RARE_QUERIES,
            crate::share::RARE_QUERIES,
        ],
    });
}

/// Serves requests until the page ends the worker.
fn listen(mut host: Host) {
    std::panic::set_hook(Box::new(|panic| send(&Reply::Dying(panic.to_string()))));
    own_passes::set_python(python::start);
    let mut waiting = VecDeque::new();
    gloo_events::EventListener::new(&scope(), "message", move |event| {
        match event.unchecked_ref::<MessageEvent>().data().dyn_into() {
            Ok(request) => {
                waiting.push_back(request);
                host.serve(&mut waiting);
            }
            Err(download) => python::receive(download.unchecked_ref(), || host.serve(&mut waiting)),
        }
    })
    .forget();
    send(&Reply::Ready);
}
