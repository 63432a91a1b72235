//! A task's visible tests, which run again whenever the student's work changes.

use passwalk_core::playground::grading::{Done, Grade, Item, Mark, Order, Work, sheet};
use passwalk_core::playground::lesson::{Points, Task, TaskKind};
use yew::prelude::*;

use crate::grading::{Grading, mark_icon, points, use_grading, use_jobs};
use crate::session::{Notice, Session, use_session, use_snapshot};
use crate::widgets::words;

#[derive(PartialEq, Properties)]
pub struct TestsProps {
    pub page: usize,
}

#[component]
pub fn Tests(&TestsProps { page }: &TestsProps) -> Html {
    let (session, snapshot, grading) = (use_session(), use_snapshot(), use_grading());
    let lesson = snapshot.lesson.clone().unwrap_or_default();
    let (items, document) = (lesson.items(), &snapshot.document);
    let task = lesson.pages.get(page).and_then(|page| page.task.as_ref());
    let work = task.map(|_| Work::on_page(&lesson, page, &document.files, &document.plan));
    let work = work.unwrap_or_default();
    let parts = lesson.visible_parts(page);
    let orders = parts
        .iter()
        .map(|part| Order::Grade(work.clone(), part.clone()));
    let jobs = use_jobs(orders.collect());
    let Some(task) = task else {
        return Html::default();
    };
    let mut grade = Grade::new(&lesson, String::new(), Vec::new());
    for (part, done) in parts.iter().zip(jobs.done.iter()) {
        grade.record(part, done.clone());
    }
    let own = (0..items.len()).filter(|&it| items[it].page == page && items[it].test.is_some());
    let (hidden, visible): (Vec<_>, Vec<_>) = own.partition(|&it| items[it].is_hidden);
    let worth = |some: &[usize]| sheet::total(some.iter().map(|&it| &items[it]));
    // There is room for one reason. The others are in the tooltips.
    let first_failure = visible
        .iter()
        .find(|&&it| matches!(grade.marks[it], Mark::Failed(_)));
    let row = |&index: &usize| {
        let (grading, order) = (grading.clone(), Order::Show(work.clone(), index));
        let show = session.on(move |session| {
            let (grading, order) = (grading.clone(), order.clone());
            session.spawn(|session| show(session, grading, order));
        });
        let mark = &grade.marks[index];
        let is_told = first_failure == Some(&index) || matches!(mark, Mark::Passed(_));
        test_row(&items[index], mark, is_told, show)
    };
    html! {
        <div class="tests" role="group" aria-label="Tests" tabindex="0" aria-busy={(!jobs.is_current).to_string()}>
            <p class="tests-head">
                <b>{ "Tests" }</b>
                <span role="status">{ match jobs.is_current {
                    true => format!("{} of {}", grade.points(&items), points(worth(&visible))),
                    false => "running…".to_owned(),
                } }</span>
            </p>
            <ul>{ for visible.iter().map(row) }</ul>
            if !hidden.is_empty() {
                <p class="hint">{ about_hidden(hidden.len(), worth(&hidden)) }</p>
            }
            { for rules(task).into_iter().chain(work.notes.clone()).map(|it| html! { <p class="hint">{ it }</p> }) }
        </div>
    }
}

fn test_row(item: &Item, mark: &Mark, is_told: bool, onclick: Callback<MouseEvent>) -> Html {
    let remark = Some(mark.remark()).filter(|it| !it.is_empty() && *mark != Mark::Withheld);
    let title = format!("{}\nClick to open this test.", remark.unwrap_or(&item.name));
    html! {
        <li class="test">
            <button type="button" {title} {onclick}>
                { mark_icon(mark) }<span>{ &item.name }</span><span class="hint">{ item.points.to_string() }</span>
            </button>
            if let Some(remark) = remark.filter(|_| is_told) { <p class="test-remark">{ words::message(remark) }</p> }
        </li>
    }
}

fn about_hidden(count: usize, worth: Points) -> String {
    let tests = words::counted(count as u32, "hidden test");
    match worth == Points::default() {
        true => format!("And {tests}, on which these points may depend."),
        false => format!("And {tests}, for {}.", points(worth)),
    }
}

/// What the student may put on the branch.
fn rules(task: &Task) -> Option<String> {
    let passes = match (&task.kind, task.allowed.as_deref()) {
        (TaskKind::Write(_), _) | (_, Some([])) => return None,
        (_, Some(names)) => names.join(", "),
        (_, None) => "any built-in pass".to_owned(),
    };
    let most = task
        .most_passes
        .map(|most| format!(", up to {most} in all"));
    Some(format!("You may add {passes}{}.", most.unwrap_or_default()))
}

async fn show(session: Session, grading: Grading, order: Order) {
    let asked = session.snapshot();
    let done = grading.run_on_open_lesson(order).await;
    let now = session.snapshot();
    match done {
        _ if (now.edition, now.lesson_progress().page)
            != (asked.edition, asked.lesson_progress().page) => {}
        Ok(Done::Link(link)) => session.show_test(*link),
        Ok(_) => {}
        Err(cause) => session.notify(Notice::error(format!(
            "The test cannot be opened: {cause}."
        ))),
    }
}
