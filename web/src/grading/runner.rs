//! A worker for grading, which starts with its first job and is replaced if a job takes too long.

use std::cell::Cell;

use gloo_timers::callback::Timeout;
use gloo_timers::future::TimeoutFuture;
use passwalk_core::playground::grading::{Done, Job};
use yew::Callback;

use crate::worker::{Client, Failure};

const MOST_SECONDS: u32 = 30;

/// How often a job that waits looks whether it is its turn.
const POLL_MS: u32 = 20;

#[derive(Default)]
pub struct Runner {
    client: Client,
    is_connected: Cell<bool>,
    is_busy: Cell<bool>,
}

impl Runner {
    pub async fn until_idle(&self) {
        while self.is_busy.get() {
            TimeoutFuture::new(POLL_MS).await;
        }
    }

    /// Jobs take turns, so that one which kills the worker takes no other with it.
    pub async fn run(&self, job: &Job) -> Result<Done, String> {
        self.until_idle().await;
        self.is_busy.set(true);
        if !self.is_connected.replace(true) {
            self.client.connect(Callback::noop());
        }
        let client = self.client.clone();
        let limit = Timeout::new(MOST_SECONDS * 1000, move || client.restart());
        let mut done = self.client.ask(job).await;
        if matches!(done, Err(Failure::Lost)) {
            // The first worker has made way for the whole one.
            done = self.client.ask(job).await;
        }
        drop(limit);
        self.is_busy.set(false);
        done.unwrap_or_else(|failure| {
            Err(match failure {
                Failure::NotDownloaded => {
                    "the grader could not be downloaded; check the connection".to_owned()
                }
                _ => format!(
                    "it took more than {MOST_SECONDS} s or all memory, or made the compiler crash"
                ),
            })
        })
    }
}
