//! Grading in the page: a student's visible tests, and a teacher's folder of hand-ins.
//!
//! Each has a worker of its own. So the views stay quick, and a hand-in that hangs or kills its
//! worker costs only its own points.

mod book;
mod folder;
mod runner;
mod sheet;

use std::cell::RefCell;
use std::rc::Rc;

use passwalk_core::playground::grading::{Done, Job, Mark, Order};
use passwalk_core::playground::lesson::Points;
use yew::prelude::*;

use self::book::Book;
pub use self::folder::Dropped;
use self::runner::Runner;
pub use self::sheet::{GradesButton, Sheet};
use crate::session::{Session, use_session};
use crate::widgets::Icon;

crate::queries! {
    RARE_QUERIES through with_host:
    Job => Result<Done, String>, |_, job| job.run();
}

/// A handle on all grading. Clones share it.
#[derive(Clone)]
pub struct Grading(Rc<Shared>);

struct Shared {
    session: Session,
    for_student: Runner,
    for_class: Runner,
    book: RefCell<Book>,
    /// Tells whoever draws the book that it has changed.
    on_change: RefCell<Callback<()>>,
}

impl PartialEq for Grading {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Grading {
    /// With the students' copy, whichever is open.
    pub async fn run_on_open_lesson(&self, order: Order) -> Result<Done, String> {
        let lesson = self.0.session.snapshot().lesson_text().unwrap_or_default();
        self.0.for_student.run(&Job { lesson, order }).await
    }
}

#[derive(PartialEq, Properties)]
pub struct ProviderProps {
    pub children: Html,
}

/// Grows whenever the book changes.
#[derive(Clone, Copy, PartialEq)]
struct Revision(u64);

#[component]
pub fn Provider(props: &ProviderProps) -> Html {
    let session = use_session();
    let grading = use_memo((), |()| {
        Grading(Rc::new(Shared {
            session,
            for_student: Runner::default(),
            for_class: Runner::default(),
            book: RefCell::default(),
            on_change: RefCell::default(),
        }))
    });
    let redraw = use_force_update();
    grading
        .0
        .on_change
        .replace(Callback::from(move |()| redraw.force_update()));
    let revision = Revision(grading.0.book.borrow().revision);
    html! {
        <ContextProvider<Grading> context={Grading::clone(&grading)}>
            <ContextProvider<Revision> context={revision}>{ props.children.clone() }</ContextProvider<Revision>>
        </ContextProvider<Grading>>
    }
}

#[hook]
pub fn use_grading() -> Grading {
    use_context().expect("the shell provides the grading")
}

pub struct Jobs {
    /// What came of each order. It stays until all that were given since are done.
    pub done: Rc<[Result<Done, String>]>,
    pub is_current: bool,
}

/// Does jobs on the open lesson, and again whenever they change. Those that are no longer wanted
/// are skipped.
#[hook]
pub fn use_jobs(orders: Vec<Order>) -> Jobs {
    let grading = use_grading();
    let finished = use_state(|| (Vec::new(), Rc::<[_]>::from([])));
    let deliver = finished.setter();
    use_effect_with(orders.clone(), move |orders| {
        // The task goes on for as long as the effect holds this.
        let interest = Rc::new(());
        let (orders, watch) = (orders.clone(), Rc::downgrade(&interest));
        yew::platform::spawn_local(async move {
            let mut done = Vec::new();
            for order in &orders {
                grading.0.for_student.until_idle().await;
                if watch.strong_count() == 0 {
                    return;
                }
                done.push(grading.run_on_open_lesson(order.clone()).await);
            }
            if watch.strong_count() > 0 && !orders.is_empty() {
                deliver.set((orders, done.into()));
            }
        });
        move || drop(interest)
    });
    Jobs {
        done: finished.1.clone(),
        is_current: finished.0 == orders,
    }
}

/// "1 point", "2.5 points".
pub fn points(points: Points) -> String {
    let ending = if points == Points::ONE { "" } else { "s" };
    format!("{points} point{ending}")
}

pub fn mark_icon(mark: &Mark) -> Html {
    let (class, label, icon) = match mark {
        Mark::Passed(_) => ("passed", "passes", Icon::CHECK),
        Mark::Failed(_) => ("failed", "fails", Icon::CLOSE),
        Mark::Withheld => ("unknown", "not known", Icon::MINUS),
    };
    html! { <span class={classes!("test-mark", class)} role="img" aria-label={label}>{ icon.draw() }</span> }
}
