//! The page's side: it sends requests, matches replies to them, and replaces a worker that dies.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use futures_channel::oneshot;
use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ErrorEvent, MessageEvent, Worker};
use yew::Callback;

use super::{Query, Reply};

#[wasm_bindgen(js_namespace = passwalkGlue)]
extern "C" {
    #[wasm_bindgen(js_name = startWorker)]
    fn start_worker() -> js_sys::Promise;
    #[wasm_bindgen(js_name = downloadPython)]
    fn download_python() -> js_sys::Promise;
    #[wasm_bindgen(js_name = downloadWholeWorker)]
    fn download_whole_worker() -> js_sys::Promise;
}

/// After this long on one request, the user is offered a way out.
const PATIENCE_MS: u32 = 2000;

/// Why a query got no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    NothingOpen,
    /// The worker died of this query, so it must not be asked again.
    Fatal,
    /// The worker died of something else, or has made way for the whole one.
    Lost,
    /// It needs the whole worker, which could not be downloaded.
    NotDownloaded,
}

pub enum Event {
    /// Whether one request has been keeping the worker busy for a long time.
    Stalled(bool),
    /// An empty worker has taken the place of one that died of this cause, or that was ended.
    Replaced(Option<String>),
    /// The whole worker is needed, and could not be downloaded.
    NotDownloaded,
    /// No worker could be started.
    Unavailable,
}

#[derive(Clone, Default)]
pub struct Client(Rc<RefCell<Connection>>);

#[derive(Default)]
struct Connection {
    worker: Option<(Worker, [EventListener; 2])>,
    ready: bool,
    /// Unanswered requests, oldest first: the worker is busy with the one in front.
    waiting: VecDeque<Request>,
    watchdog: Option<Timeout>,
    stalled: bool,
    /// No worker is started again, and no query is answered.
    is_ended: bool,
    events: Callback<Event>,
}

struct Request {
    message: Array,
    reply: oneshot::Sender<Result<JsValue, Failure>>,
}

impl Connection {
    fn post(&self, request: &Request) {
        if let Some((worker, _)) = self.worker.as_ref().filter(|_| self.ready) {
            // Posting fails only for what cannot be cloned, and a query is plain data.
            let _ = worker.post_message(&request.message);
        }
    }
}

impl Client {
    pub fn connect(&self, events: Callback<Event>) {
        self.0.borrow_mut().events = events;
        self.spawn();
    }

    /// Sends the query at once, so that queries are answered in the order of these calls.
    pub fn ask<Q: Query>(
        &self,
        query: &Q,
    ) -> impl Future<Output = Result<Q::Answer, Failure>> + use<Q> {
        let body = serde_wasm_bindgen::to_value(query).unwrap_or_default();
        let reply = self.send(Array::of2(&Q::NAME.into(), &body));
        async move {
            let answer = reply.await.map_err(|_| Failure::Lost)??;
            serde_wasm_bindgen::from_value(answer).map_err(|_| Failure::Fatal)
        }
    }

    /// Ends the worker, whatever it is doing, and starts another.
    pub fn restart(&self) {
        self.replace(None);
    }

    /// Ends the worker for good.
    pub fn end(&self) {
        let ended = Connection {
            is_ended: true,
            ..Connection::default()
        };
        if let Some((worker, _)) = self.0.replace(ended).worker {
            worker.terminate();
        }
    }

    fn send(&self, message: Array) -> oneshot::Receiver<Result<JsValue, Failure>> {
        let (reply, receiver) = oneshot::channel();
        let request = Request { message, reply };
        let mut connection = self.0.borrow_mut();
        if connection.is_ended {
            return receiver;
        }
        connection.post(&request);
        connection.waiting.push_back(request);
        let is_first = connection.waiting.len() == 1;
        drop(connection);
        if is_first {
            self.reset_watchdog();
        }
        receiver
    }

    fn spawn(&self) {
        let client = self.clone();
        spawn_local(async move {
            match JsFuture::from(start_worker()).await {
                Ok(worker) => client.adopt(worker.unchecked_into()),
                Err(_) => client.emit(Event::Unavailable),
            }
        });
    }

    fn adopt(&self, worker: Worker) {
        if self.0.borrow().is_ended {
            return worker.terminate();
        }
        let client = self.clone();
        let messages = EventListener::new(&worker, "message", move |event| {
            let reply = event.unchecked_ref::<MessageEvent>().data();
            let reply = serde_wasm_bindgen::from_value(reply);
            client.receive(reply.unwrap_or_else(|error| Reply::Dying(error.to_string())));
        });
        let client = self.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let errors = EventListener::new_with_options(&worker, "error", options, move |event| {
            // It is dealt with here, so it is no error of the page's.
            event.prevent_default();
            let cause = event.dyn_ref().map(ErrorEvent::message);
            client.receive(Reply::Dying(cause.unwrap_or_default()));
        });
        self.0.borrow_mut().worker = Some((worker, [messages, errors]));
    }

    fn receive(&self, reply: Reply) {
        let ready = self.0.borrow().ready;
        match reply {
            Reply::Ready => {
                let mut connection = self.0.borrow_mut();
                connection.ready = true;
                for request in &connection.waiting {
                    connection.post(request);
                }
            }
            Reply::Answer(answer) => self.settle(Ok(answer)),
            Reply::NothingOpen => self.settle(Err(Failure::NothingOpen)),
            Reply::NeedsPython => return self.send_python(),
            Reply::NeedsWhole => self.make_whole(),
            Reply::Dying(cause) if ready => self.replace(Some(cause)),
            Reply::Dying(_) => self.emit(Event::Unavailable),
        }
        self.reset_watchdog();
    }

    /// Until the whole worker is here, the first goes on with the other requests.
    fn make_whole(&self) {
        let (client, asker) = (self.clone(), self.worker());
        let request = self.0.borrow_mut().waiting.pop_front();
        spawn_local(async move {
            let download = JsFuture::from(download_whole_worker()).await;
            if !download.is_ok_and(|it| it.is_truthy()) {
                // Whoever asked may have lost interest.
                let _ = request.map(|it| it.reply.send(Err(Failure::NotDownloaded)));
                client.emit(Event::NotDownloaded);
            } else if client.worker() == asker {
                client.start_another(None);
            }
        });
    }

    fn worker(&self) -> Option<Worker> {
        self.0.borrow().worker.as_ref().map(|it| it.0.clone())
    }

    fn send_python(&self) {
        // A slow download is no sign that the worker hangs.
        self.0.borrow_mut().watchdog = None;
        let worker = self.worker();
        spawn_local(async move {
            if let Some((worker, download)) =
                worker.zip(JsFuture::from(download_python()).await.ok())
            {
                // Posting fails only for what cannot be cloned.
                let _ = worker.post_message(&download);
            }
        });
    }

    fn settle(&self, result: Result<JsValue, Failure>) {
        let request = self.0.borrow_mut().waiting.pop_front();
        if let Some(request) = request {
            // Whoever asked may have lost interest.
            let _ = request.reply.send(result);
        }
    }

    fn replace(&self, cause: Option<String>) {
        self.settle(Err(Failure::Fatal));
        self.start_another(cause);
    }

    fn start_another(&self, cause: Option<String>) {
        let mut connection = self.0.borrow_mut();
        connection.waiting.clear();
        connection.ready = false;
        if let Some((worker, _)) = connection.worker.take() {
            worker.terminate();
        }
        drop(connection);
        self.reset_watchdog();
        self.spawn();
        self.emit(Event::Replaced(cause));
    }

    fn reset_watchdog(&self) {
        self.set_stalled(false);
        let mut connection = self.0.borrow_mut();
        let busy = connection.ready && !connection.waiting.is_empty();
        let client = self.clone();
        connection.watchdog =
            busy.then(|| Timeout::new(PATIENCE_MS, move || client.set_stalled(true)));
    }

    fn set_stalled(&self, stalled: bool) {
        let before = std::mem::replace(&mut self.0.borrow_mut().stalled, stalled);
        if before != stalled {
            self.emit(Event::Stalled(stalled));
        }
    }

    fn emit(&self, event: Event) {
        let events = self.0.borrow().events.clone();
        events.emit(event);
    }
}
