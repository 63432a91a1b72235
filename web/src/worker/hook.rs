//! Hooks that keep a component supplied with the answer to a query.

use std::cell::RefCell;
use std::rc::Rc;

use passwalk_core::playground::Point;
use yew::prelude::*;

use super::{Failure, Query};
use crate::session::{Session, use_session, use_snapshot};

/// The latest answer to the query, asked again whenever it changes or the cursor moves.
///
/// The last answer stays until the next arrives, so nothing flickers. One request at most is under
/// way, so a slow query skips steps instead of falling behind. `None` asks nothing.
#[hook]
pub fn use_query<Q>(query: Option<Q>) -> Option<Rc<Q::Answer>>
where
    Q: Query + Clone + PartialEq,
{
    use_following_query(query, |_| {})
}

/// Like [`use_query`], but `follow` amends the first request after each move of the cursor. A list
/// uses that to scroll to the new step, and only then.
#[hook]
pub fn use_following_query<Q>(query: Option<Q>, follow: fn(&mut Q)) -> Option<Rc<Q::Answer>>
where
    Q: Query + Clone + PartialEq,
{
    let session = use_session();
    let revision = use_snapshot().revision;
    let answer = use_state(|| None);
    let asker = use_mut_ref(Asker::default);
    let deliver = answer.setter();
    use_effect_with((query, revision), move |(query, revision)| {
        asker.borrow_mut().wanted = query.clone().map(|query| (query, *revision));
        if !std::mem::replace(&mut asker.borrow_mut().busy, true) {
            yew::platform::spawn_local(ask_while_wanted(asker, session, follow, deliver));
        }
    });
    (*answer).clone()
}

pub struct HistoryAnswer<A> {
    pub latest: Option<Rc<A>>,
    /// It is the answer to this query, about the history as it is now.
    pub is_current: bool,
}

/// For a query about the whole history: it is asked when a run has ended, and not at each step.
#[hook]
pub fn use_history_query<Q>(query: Option<Q>) -> HistoryAnswer<Q::Answer>
where
    Q: Query + Clone + PartialEq,
{
    let (session, snapshot) = (use_session(), use_snapshot());
    let answered = use_state(|| None);
    let query = query.filter(|_| !snapshot.is_busy());
    let wanted = query.map(|query| (query, snapshot.history_revision));
    let deliver = answered.setter();
    use_effect_with(wanted.clone(), move |wanted| {
        if let Some(asked) = wanted.clone() {
            session.spawn(async move |session| {
                if let Ok(answer) = session.client().ask(&asked.0).await {
                    deliver.set(Some((asked, Rc::new(answer))));
                }
            });
        }
    });
    HistoryAnswer {
        latest: answered.as_ref().map(|(_, answer)| Rc::clone(answer)),
        is_current: wanted.is_some()
            && answered.as_ref().map(|(asked, _)| asked) == wanted.as_ref(),
    }
}

struct Asker<Q> {
    /// The query to ask next, and the revision that it was made for.
    wanted: Option<(Q, u64)>,
    busy: bool,
    answered_revision: Option<u64>,
    /// Where this query killed the worker. To ask there again would kill the next one too.
    fatal_at: Option<Point>,
}

impl<Q> Default for Asker<Q> {
    fn default() -> Self {
        Self {
            wanted: None,
            busy: false,
            answered_revision: None,
            fatal_at: None,
        }
    }
}

async fn ask_while_wanted<Q: Query>(
    asker: Rc<RefCell<Asker<Q>>>,
    session: Session,
    follow: fn(&mut Q),
    deliver: UseStateSetter<Option<Rc<Q::Answer>>>,
) {
    let next = || asker.borrow_mut().wanted.take();
    while let Some((mut query, revision)) = next() {
        let point = session.snapshot().moment.point;
        if asker.borrow().fatal_at == Some(point) {
            continue;
        }
        if asker.borrow().answered_revision != Some(revision) {
            follow(&mut query);
        }
        match session.client().ask(&query).await {
            Ok(answer) => {
                asker.borrow_mut().answered_revision = Some(revision);
                asker.borrow_mut().fatal_at = None;
                deliver.set(Some(Rc::new(answer)));
            }
            Err(Failure::Fatal | Failure::NotDownloaded) => {
                asker.borrow_mut().fatal_at = Some(point);
                deliver.set(None);
            }
            // A new revision follows once the worker has a program again.
            Err(Failure::NothingOpen | Failure::Lost) => {}
        }
    }
    asker.borrow_mut().busy = false;
}
