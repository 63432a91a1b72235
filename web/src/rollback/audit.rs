//! The audit of one rollback, which the user can break on purpose.

use passwalk_core::playground::rollback::{Audit, Facet, Finding};
use passwalk_core::playground::{Line, LineChange, Scope};
use yew::prelude::*;

use super::queries::{AuditOf, Rollbacks, use_branch_query};
use super::{Settings, cases, entry, sabotage, wrap_in_checkpoint};
use crate::ir;
use crate::reduce::{Failure, ReduceButton};
use crate::selection::{SelectionHandle, use_selection};
use crate::session::{Session, use_session};
use crate::view::ViewId;
use crate::widgets::words::{counted, number};
use crate::widgets::{Empty, Icon};

#[derive(PartialEq, Properties)]
pub struct AuditProps {
    /// The switch between the view's parts.
    pub parts: Html,
    pub settings: Settings,
    pub on_change: Callback<Settings>,
}

#[component]
pub fn AuditPanel(props: &AuditProps) -> Html {
    let (session, selection) = (use_session(), use_selection());
    let rollbacks = use_branch_query(Rollbacks);
    let last = rollbacks
        .as_ref()
        .map_or(u32::MAX, |all| (all.len() as u32).saturating_sub(1));
    let settings = Settings {
        rollback: props.settings.rollback.min(last),
        ..props.settings
    };
    let audit = use_branch_query(AuditOf {
        rollback: settings.rollback,
        sabotage: settings.sabotage,
    });

    let all = rollbacks.as_deref().map(Vec::as_slice);
    let body = match (
        all.map(|all| (all, all.get(settings.rollback as usize))),
        audit.as_deref(),
    ) {
        (Some((_, None)), _) => html! {
            <Empty title="Nothing is rolled back on this branch" hint="The audit compares the whole state after a rollback with the state at its save.">
                <button type="button" class="button" onclick={session.on(wrap_in_checkpoint)}>{ "Wrap the pipeline in a checkpoint" }</button>
            </Empty>
        },
        (Some((all, Some(info))), Some(Some(audit))) => html! {
            <>
                <div class="audit-menus">
                    if all.len() > 1 { { sabotage::rollback_menu(all, settings, &props.on_change) } }
                    { sabotage::sabotage_menu(info, audit, settings, &props.on_change) }
                </div>
                { verdict(audit, settings) }
                { leftover(audit, &selection) }
                { findings(&session, &audit.findings, &audit.verdicts) }
                { not_undone(&session, audit) }
            </>
        },
        _ => Html::default(),
    };
    html! {
        <>
            <div class="rollback-bar">{ props.parts.clone() }<cases::CaseMenu /></div>
            <div class="audit" tabindex="0" role="group" aria-label="Audit">{ body }</div>
        </>
    }
}

fn verdict(audit: &Audit, settings: Settings) -> Html {
    let (class, headline) = match audit.is_exact() {
        true => ("exact", "The rollback is exact."),
        false => ("inexact", "The rollback is not exact."),
    };
    let remark = match (audit.is_exact(), settings.sabotage.is_some()) {
        (true, false) => "To see it fail, make the tracker forget something.",
        (true, true) => "Nothing in it depends on what was forgotten.",
        (false, true) => "This is a copy, and your history is unharmed.",
        (false, false) => "That is a fault in Passwalk itself.",
    };
    let failure = Failure::Audit {
        rollback: settings.rollback,
        sabotage: settings.sabotage,
    };
    html! {
        <section class="verdict">
            <div class="verdict-head">
                <p role="status"><b {class}>{ headline }</b>{ " " }{ remark }</p>
                if !audit.is_exact() { <ReduceButton {failure} view={ViewId::Rollback} /> }
            </div>
            { facets(&audit.verdicts) }
        </section>
    }
}

pub fn facets(verdicts: &[(Facet, u32)]) -> Html {
    let facet = |&(facet, differences): &(Facet, u32)| {
        let (class, icon, said) = match differences {
            0 => ("exact", Icon::CHECK, "the same as at the save".to_owned()),
            count => ("inexact", Icon::CLOSE, counted(count, "difference")),
        };
        html! { <li {class} aria-label={format!("{facet}: {said}")} title={said}>{ icon.draw() }{ facet.to_string() }</li> }
    };
    html! { <ul>{ for verdicts.iter().map(facet) }</ul> }
}

/// The lines that differ, each with its neighbours.
fn leftover(audit: &Audit, selection: &SelectionHandle) -> Option<Html> {
    const NEIGHBOURS: usize = 2;
    let (scope, lines) = audit.leftover.as_ref()?;
    let function = match scope {
        Scope::Function(name) => Some(name.as_str()),
        _ => None,
    };
    let lines = &lines.lines;
    let is_near_change = |index: &usize| {
        let near: &[Line] =
            &lines[index.saturating_sub(NEIGHBOURS)..lines.len().min(index + NEIGHBOURS + 1)];
        near.iter().any(|line| line.change != LineChange::Same)
    };
    let shown: Vec<usize> = (0..lines.len()).filter(is_near_change).collect();
    let stretch = |indices: &[usize]| {
        html! { <div>{ for indices.iter().map(|&index| ir::line(&lines[index], function, selection)) }</div> }
    };
    Some(html! {
        <section>
            <h3>{ format!("Left over in {}", function.unwrap_or("the module")) }<span>{ "− at the save, + now" }</span></h3>
            <div class="leftover">{ for shown.chunk_by(|a, b| a + 1 == *b).map(stretch) }</div>
        </section>
    })
}

pub fn findings(session: &Session, listed: &[Finding], verdicts: &[(Facet, u32)]) -> Option<Html> {
    let finding = |finding: &Finding| {
        let function = finding
            .function
            .as_ref()
            .filter(|it| !finding.what.contains(*it));
        let place = function.map(|function| format!(", in {function}"));
        let first = finding.cause.iter().map(|cause| ("cause", cause));
        let others = finding.other_causes.iter().map(|cause| ("and", cause));
        let causes = first.chain(others).map(|(label, cause)| {
            html! { <><dt>{ label }</dt><dd>{ entry::link(session, cause, Classes::new()) }</dd></> }
        });
        html! {
            <li>
                <p><span class="badge vetoed">{ finding.facet.to_string() }</span>{ &finding.what }{ place }</p>
                <dl>
                    <dt>{ "at the save" }</dt><dd><code>{ &finding.expected }</code></dd>
                    <dt>{ "now" }</dt><dd><code>{ &finding.found }</code></dd>
                    { for causes }
                </dl>
            </li>
        }
    };
    let all: u32 = verdicts.iter().map(|(_, count)| count).sum();
    let share =
        (all as usize > listed.len()).then(|| format!("{} of {}", listed.len(), number(all)));
    (!listed.is_empty()).then(|| html! {
        <section><h3>{ "Findings" }<span>{ share }</span></h3><ol class="findings">{ for listed.iter().map(finding) }</ol></section>
    })
}

fn not_undone(session: &Session, audit: &Audit) -> Option<Html> {
    let changes = audit.not_undone.iter().map(|(change, why)| {
        html! { <li>{ entry::link(session, change, Classes::new()) }<p>{ why }</p></li> }
    });
    (!audit.not_undone.is_empty()).then(|| {
        html! {
            <section><h3>{ "Not undone" }</h3><ol class="not-undone">{ for changes }</ol></section>
        }
    })
}
