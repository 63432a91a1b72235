//! Lines of IR with their changes: inline, or with before and after side by side.

use std::borrow::Cow;
use std::rc::Rc;

use passwalk_core::playground::trails::Topic;
use passwalk_core::playground::{Line, LineChange, Point, Scope, Spot, Token, TokenClass};
use yew::prelude::*;

use super::hand::Hand;
use super::queries::LinesInView;
use crate::run::{LineCounts, use_line_counts};
use crate::selection::{Entity, Pointing, SelectionHandle, use_selection};
use crate::session::use_snapshot;
use crate::widgets::{List, tokens};

const QUESTION: &str = "Why is this still here?";

/// An answer, compared by identity.
#[derive(Clone)]
pub struct Shared(pub Rc<LinesInView>);

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(PartialEq, Properties)]
pub struct ListingProps {
    pub answer: Shared,
    pub list: List,
    /// Overrides the user's preference.
    #[prop_or_default]
    pub side_by_side: Option<bool>,
    /// Lets a click pick a line for editing.
    #[prop_or_default]
    pub hand: Option<Hand>,
    /// Each instruction gets a button that asks why it is there.
    #[prop_or_default]
    pub takes_questions: bool,
}

/// One line on its own, for another view.
pub fn line(line: &Line, function: Option<&str>, selection: &SelectionHandle) -> Html {
    let painter = Painter {
        function,
        selection: selection.clone(),
        points_at_source: false,
        shows_costs: false,
        hand: None,
        asks_at: None,
        counts: Rc::default(),
    };
    painter.line(Some(line))
}

#[component]
pub fn Listing(props: &ListingProps) -> Html {
    let (answer, list) = (&props.answer.0, &props.list);
    let snapshot = use_snapshot();
    let looks = snapshot.preferences.looks();
    let painter = Painter {
        function: match &answer.scope {
            Scope::Function(name) => Some(name),
            _ => None,
        },
        selection: use_selection(),
        points_at_source: snapshot.pins_source(),
        shows_costs: looks.shows_costs,
        hand: props.hand.as_ref(),
        asks_at: props.takes_questions.then_some(snapshot.moment.point),
        counts: use_line_counts(),
    };
    let (lines, first, total) = (&answer.lines.lines, answer.lines.first, answer.lines.total);
    if !props.side_by_side.unwrap_or(looks.side_by_side) {
        let rows = lines.iter().map(|line| painter.line(Some(line)));
        return list.rows(total, first, rows.collect());
    }

    // The list is measured in lines, and an altered line's two versions share a row. So the rows
    // are placed by the first visible line, and those above it close up.
    let top = list.window().map_or(first, |window| window.top);
    let above = lines.iter().take(top.saturating_sub(first) as usize);
    let merged = above.filter(|line| line.change == LineChange::Old).count() as u32;
    let rows = pairs(lines).into_iter().map(|(before, after)| {
        html! { <div class="pair">{ painter.line(before) }{ painter.line(after) }</div> }
    });
    let style = format!(
        "--width: {}px; --shift: {}px; --longest: {}ch",
        list.viewport.width,
        list.viewport.left,
        lines.iter().map(length).max().unwrap_or(0)
    );
    html! {
        <div class="side-by-side" {style}>{ list.rows(total, first + merged, rows.collect()) }</div>
    }
}

/// The line without the gap that LLVM leaves before a label's comment, which a pane has no room for.
fn closed_up(line: &Line) -> Cow<'_, [Token]> {
    let mut tokens = Cow::from(&line.tokens);
    if tokens
        .first()
        .is_some_and(|it| it.class == TokenClass::Label)
    {
        for token in tokens
            .to_mut()
            .iter_mut()
            .filter(|it| it.text.ends_with("   "))
        {
            token.text = format!("{}  ", token.text.trim_end());
        }
    }
    tokens
}

fn length(line: &Line) -> usize {
    closed_up(line).iter().map(|token| token.text.len()).sum()
}

/// Each row's line before the step and after it.
fn pairs(lines: &[Line]) -> Vec<(Option<&Line>, Option<&Line>)> {
    let mut rows: Vec<(Option<&Line>, Option<&Line>)> = Vec::new();
    for line in lines {
        match (line.change, rows.last_mut()) {
            (LineChange::Removed | LineChange::Old, _) => rows.push((Some(line), None)),
            (LineChange::New, Some((_, after @ None))) => *after = Some(line),
            (LineChange::Added | LineChange::New, _) => rows.push((None, Some(line))),
            _ => rows.push((Some(line), Some(line))),
        }
    }
    rows
}

struct Painter<'a> {
    function: Option<&'a str>,
    selection: SelectionHandle,
    /// The source is in view, so a line under the pointer lights up there.
    points_at_source: bool,
    shows_costs: bool,
    hand: Option<&'a Hand>,
    /// The point at which the user can ask about an instruction.
    asks_at: Option<Point>,
    counts: Rc<LineCounts>,
}

impl Painter<'_> {
    fn line(&self, line: Option<&Line>) -> Html {
        let Some(line) = line else {
            return html! { <div class="line absent" /> };
        };
        let (kind, sign) = match line.change {
            LineChange::Added => (Some("added"), "+"),
            LineChange::Removed => (Some("removed"), "−"),
            LineChange::Old => (Some("old"), "−"),
            LineChange::New => (Some("new"), "+"),
            _ => (None, ""),
        };
        let subject = line.subject.then_some("subject");
        let class = classes!(
            "line",
            kind,
            subject,
            self.is_in_lit_block(line).then_some("lit"),
            self.selection
                .is_of_lit_source(line.source)
                .then_some("of-source"),
        );
        let onclick = self.hand.and_then(|hand| hand.picker(line));
        let is_picked = onclick.is_some() && self.hand.is_some_and(|hand| hand.holds(line));
        let class = classes!(
            class,
            onclick.is_some().then_some("pickable"),
            is_picked.then_some("picked")
        );
        let class = classes!(class, line.lane.map(|lane| format!("lane-{}", lane % 8)));
        let cost = line.cost.filter(|_| self.shows_costs);
        let point_at = |place| {
            let selection = self.selection.dispatcher();
            let point = move |_: MouseEvent| selection.dispatch(Pointing::HoverLine(place));
            self.points_at_source.then_some(point)
        };
        html! {
            <div {class} data-sign={sign} {onclick} title={line.debug_line.clone()}
                onmouseenter={point_at(line.source)} onmouseleave={point_at(None)}>
                if let Some(cost) = cost { <span class="cost" title="Its cost on the target">{ cost }</span> }
                { self.question_mark(line) }
                { self.counts.gutter(line) }
                <code>{ tokens(&closed_up(line), |name| self.entity(line, name)) }</code>
            </div>
        }
    }

    fn question_mark(&self, line: &Line) -> Option<Html> {
        let is_gone = matches!(line.change, LineChange::Removed | LineChange::Old);
        let spot = Spot::new(
            self.function?,
            line.block.as_ref()?,
            line.index.filter(|_| !is_gone)?,
        );
        let (topic, selection) = (
            Topic::Instruction(self.asks_at?, spot),
            self.selection.dispatcher(),
        );
        let onclick = move |_| selection.dispatch(Pointing::Ask(topic.clone()));
        Some(
            html! { <button type="button" class="ask" tabindex="-1" title={QUESTION} aria-label={QUESTION} {onclick} /> },
        )
    }

    fn entity(&self, line: &Line, name: &str) -> Entity {
        let is_definition = line.defines.as_deref() == Some(name);
        Entity {
            source: line.source.filter(|_| is_definition),
            ..Entity::new(self.function, name)
        }
    }

    fn is_in_lit_block(&self, line: &Line) -> bool {
        let block = line.block.as_ref().map(|it| Entity::new(self.function, it));
        block.is_some_and(|it| self.selection.is_hovered(&it) || self.selection.is_selected(&it))
    }
}
