//! A second worker, for work that has no need of the session's history, and must not hold it up.

use std::rc::Rc;

use yew::prelude::*;

use super::{Client, Event, Failure, Query};

pub struct Aside(Client);

impl Aside {
    fn start() -> Self {
        let client = Client::default();
        let ender = client.clone();
        client.connect(Callback::from(move |event| {
            if matches!(event, Event::Unavailable) {
                ender.end();
            }
        }));
        Self(client)
    }

    /// The error is a phrase for the user.
    pub async fn ask<Q: Query>(&self, query: &Q) -> Result<Q::Answer, String> {
        let mut answer = self.0.ask(query).await;
        if matches!(answer, Err(Failure::Lost)) {
            // The first worker has made way for the whole one.
            answer = self.0.ask(query).await;
        }
        answer.map_err(|failure| match failure {
            Failure::Fatal => "the compiler crashed".to_owned(),
            _ => "the compiler could not be downloaded; check the connection".to_owned(),
        })
    }

    /// Ends the worker, whatever it is doing.
    pub fn end(&self) {
        self.0.end();
    }
}

/// A worker that lasts as long as the component.
#[hook]
pub fn use_aside() -> Rc<Aside> {
    let aside = use_memo((), |()| Aside::start());
    let ender = aside.clone();
    use_effect_with((), move |()| move || ender.end());
    aside
}
