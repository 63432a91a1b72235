//! Ready-made broken rollbacks. Each is a limit that a checkpointing scheme for LLVM has had.

use passwalk_core::playground::rollback::{ChangeKind, Sabotage};
use passwalk_core::playground::{Link, Plan, SourceFile};
use yew::prelude::*;

use super::show_audit_in;
use crate::session::{Session, use_session};
use crate::widgets::{Choice, Icon, Menu, Picker};

struct Case {
    title: &'static str,
    summary: &'static str,
    source: &'static str,
    pass: &'static str,
    sabotage: Sabotage,
}

const CASES: &[Case] = &[
    Case {
        title: "Users reordered",
        summary: "Every instruction comes back, and only a preds comment gives it away.",
        source: include_str!("cases/users.ll"),
        pass: "simplifycfg",
        sabotage: Sabotage::UseOrder,
    },
    Case {
        title: "Metadata left behind",
        summary: "The tracker knows instructions and operands, but not what is attached to them.",
        source: include_str!("cases/metadata.ll"),
        pass: "profile-run",
        sabotage: Sabotage::Kind(ChangeKind::SetMetadata),
    },
    Case {
        title: "Switch cases reordered",
        summary: "A case that was removed is put back by adding it again, at the end.",
        source: include_str!("cases/switch.ll"),
        pass: "simplifycfg",
        sabotage: Sabotage::CaseOrder,
    },
    Case {
        title: "A stale dominator tree",
        summary: "The IR is restored perfectly, and the cached analysis still describes the attempt.",
        source: include_str!("cases/dominators.ll"),
        pass: "simplifycfg",
        sabotage: Sabotage::Analyses,
    },
];

impl Case {
    fn plan(&self) -> Plan {
        Plan::of_passes(["checkpoint-save", self.pass, "checkpoint-rollback"])
    }

    fn open(&self, session: &Session) {
        let mut link = Link::default();
        link.recipe.files = vec![SourceFile::new("broken.ll", self.source)];
        link.recipe.plan = self.plan();
        show_audit_in(&mut link.view, 0, Some(self.sabotage));
        session.open_link(self.title, link);
    }
}

#[component]
pub fn CaseMenu() -> Html {
    let session = use_session();
    let choice = |case: &'static Case| Choice {
        title: case.title.to_owned(),
        detail: case.summary.to_owned(),
        pick: session.on(|session| case.open(session)),
        ..Choice::default()
    };
    let choices: Vec<Choice> = CASES.iter().map(choice).collect();
    let face = html! { <>{ "Ready-made faults" }{ Icon::DOWN.draw() }</> };
    html! {
        <Menu {face} label="Open a rollback that is broken on purpose" class="case-menu">
            <Picker placeholder="Find a fault" {choices} />
        </Menu>
    }
}

#[cfg(test)]
mod tests {
    use passwalk_core::playground::{Playground, rollback};

    use super::*;

    #[test]
    fn each_case_fails_in_the_way_that_it_says() {
        let expected = [
            ("text, use-list order", "; preds = "),
            ("text, flags and metadata", "!prof"),
            ("text, handles", "i32 0, label %other"),
            ("cached analyses", "%entry"),
        ];
        assert_eq!(CASES.len(), expected.len());
        for (case, (facets, shown)) in CASES.iter().zip(expected) {
            let mut playground =
                Playground::open(&[SourceFile::new("broken.ll", case.source)]).unwrap();
            playground.set_plan(case.plan()).unwrap();
            playground.finish().unwrap();
            assert!(
                rollback::audit(playground.snapshot(), 0, None)
                    .unwrap()
                    .is_exact()
            );
            let audit = rollback::audit(playground.snapshot(), 0, Some(case.sabotage)).unwrap();
            let failing = audit
                .verdicts
                .iter()
                .filter(|(_, count)| *count > 0)
                .map(|(facet, _)| facet.to_string());
            assert_eq!(
                failing.collect::<Vec<_>>().join(", "),
                facets,
                "{}",
                case.title
            );
            let first = &audit.findings[0];
            assert!(
                first.found.contains(shown) && first.cause.is_some(),
                "{first:?}"
            );
        }
    }
}
