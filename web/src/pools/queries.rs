//! The worker's side of the Pools view, and the hook that keeps asking it until the runs are over.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use passwalk_core::playground::Snapshot;
use passwalk_core::playground::pools::{self, PoolReport, PoolStudy};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::browser;
use crate::session::{use_session, use_snapshot};

/// How long the worker runs the program before it lets other requests in.
const SLICE_MS: f64 = 25.0;
/// How many instructions run between two looks at the clock.
const STRIDE: u64 = 50_000;

/// Only the whole worker answers what it asks.
pub const QUERIES: &[crate::worker::Route] = &[];

crate::queries! {
    RARE_QUERIES through with_snapshot:
    AdvanceStudy => Study, advance_study;
}

thread_local! {
    /// The latest study. It stays after its end, so that another function's path can be shown.
    static STUDY: RefCell<Option<(Subject, PoolStudy)>> = const { RefCell::new(None) };
}

/// All that a study's runs depend on.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Subject {
    history_revision: u64,
    cache: (u32, u32),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AdvanceStudy {
    subject: Subject,
    function: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Study {
    /// The pass has not run.
    Absent,
    Running,
    Done(Rc<PoolReport>),
}

fn advance_study(snapshot: Snapshot, query: AdvanceStudy) -> Study {
    STUDY.with_borrow_mut(|kept| {
        if kept.as_ref().is_none_or(|(old, _)| *old != query.subject) {
            let (bytes, ways) = query.subject.cache;
            *kept = pools::study(snapshot, bytes, ways).map(|study| (query.subject, study));
        }
        let Some((_, study)) = kept else {
            return Study::Absent;
        };
        let deadline = browser::now() + SLICE_MS;
        while !study.resume(STRIDE) {
            if browser::now() >= deadline {
                return Study::Running;
            }
        }
        Study::Done(Rc::new(study.report(query.function.as_deref())))
    })
}

/// The study under a cache of so many bytes and ways, with this function's path.
#[hook]
pub fn use_study(cache: (u32, u32), function: Option<String>) -> Study {
    let (session, snapshot) = (use_session(), use_snapshot());
    let study = use_state_eq(|| Study::Running);
    let subject = Subject {
        history_revision: snapshot.history_revision,
        cache,
    };
    let query = (!snapshot.is_busy()).then_some(AdvanceStudy { subject, function });
    let deliver = study.setter();
    use_effect_with(query, move |query| {
        let is_wanted = Rc::new(Cell::new(true));
        let (query, still_wanted) = (query.clone(), is_wanted.clone());
        yew::platform::spawn_local(async move {
            while let Some(query) = &query
                && let Ok(answer) = session.client().ask(query).await
                && still_wanted.get()
            {
                let is_over = answer != Study::Running;
                deliver.set(answer);
                if is_over {
                    break;
                }
            }
        });
        move || is_wanted.set(false)
    });
    (*study).clone()
}
