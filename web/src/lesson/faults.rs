//! Shows the lines of a lesson that do not do what their author meant.

use std::collections::BTreeSet;

use passwalk_core::playground::lesson::{Fault, Lesson, Lines, places};
use passwalk_core::playground::{Move, Plan, Playground, catalog, moment, reports};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::session::{Run, plans, use_snapshot};
use crate::widgets::words;
use crate::worker::use_history_query;

/// Finds the faults that only the compiler can see.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckLesson {
    /// Each pipeline, after its line.
    pipelines: Vec<(u32, Plan)>,
    page: Option<PageOnShow>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct PageOnShow {
    plan: Plan,
    at: String,
    function: Option<String>,
    lines: Lines,
}

impl CheckLesson {
    /// A page's step and function are looked for when it is on show, since that takes its run.
    pub fn new(lesson: &Lesson, on_show: Option<usize>) -> Self {
        let pages = lesson.pages.iter();
        let mut pipelines = Vec::from_iter(pages.map(|it| (it.lines.passes, it.scene.plan())));
        pipelines.dedup_by_key(|it| it.0);
        let page = on_show
            .map(|index| &lesson.pages[index])
            .map(|page| PageOnShow {
                plan: page.scene.plan(),
                at: page.scene.at.clone(),
                function: page.scene.function.clone(),
                lines: page.lines,
            });
        Self { pipelines, page }
    }

    pub fn run(&self, playground: &mut Playground) -> Vec<Fault> {
        let snapshot = playground.snapshot();
        let unknown_pass = |(line, plan): &(u32, Plan)| {
            Some(Fault {
                line: *line,
                cause: catalog::check_passes(snapshot, plan).err()?.message,
            })
        };
        let mut faults = Vec::from_iter(self.pipelines.iter().filter_map(unknown_pass));
        let here = moment::of(playground.snapshot()).point;
        faults.extend(self.page.as_ref().and_then(|page| page.fault(playground)));
        playground.set_cursor(Move::To(here));
        faults
    }
}

impl PageOnShow {
    fn fault(&self, playground: &mut Playground) -> Option<Fault> {
        let (shown, meant) = (playground.plan(), &self.plan);
        // What the student's own changes take away is no fault of the lesson's.
        if (plans::actions(shown), shown.target) != (plans::actions(meant), meant.target) {
            return None;
        }
        if places::find(playground, &self.at).is_none() {
            let cause = format!("this page's history has no step “{}”", self.at);
            return Some(Fault {
                line: self.lines.at,
                cause,
            });
        }
        let names = Vec::from_iter(
            reports::functions(playground.snapshot())
                .into_iter()
                .map(|it| it.name),
        );
        let function = self.function.as_ref().filter(|it| !names.contains(it))?;
        let cause = format!("there is no function `{function}` at this page's step");
        Some(Fault {
            line: self.lines.function,
            cause,
        })
    }
}

#[component]
pub fn Faults() -> Html {
    let snapshot = use_snapshot();
    let query = snapshot.lesson.as_ref().map(|lesson| {
        let page = snapshot.lesson_progress().page;
        let is_own_program = *lesson.files_for(page) == *snapshot.document.files;
        let page =
            (is_own_program && snapshot.has_result && snapshot.run != Run::Stopped).then_some(page);
        CheckLesson::new(lesson, page)
    });
    let found = use_history_query(query);
    let found = found
        .latest
        .filter(|_| found.is_current)
        .unwrap_or_default();
    let read = snapshot.lesson.iter().flat_map(|lesson| &lesson.faults);
    let faults = BTreeSet::from_iter(read.chain(found.iter()));
    let draw = |Fault { line, cause }: &Fault| html! { <li><b>{ format!("line {line}: ") }</b>{ words::message(cause) }</li> };
    html! {
        if !faults.is_empty() {
            <details class="lesson-faults" open=true>
                <summary>{ format!("This lesson has {}", words::counted(faults.len() as u32, "fault")) }</summary>
                <ul tabindex="0" aria-label="Faults of the lesson">{ for faults.into_iter().map(draw) }</ul>
            </details>
        }
    }
}
