use passwalk_core::playground::rollback::*;

use super::*;

fn rolled_back(passes: &[&str]) -> Playground {
    open(
        SUM,
        &[&["checkpoint-save"], passes, &["checkpoint-rollback"]].concat(),
    )
}

fn failing(audit: &Audit) -> Vec<Facet> {
    audit
        .verdicts
        .iter()
        .filter(|&&(_, count)| count > 0)
        .map(|&(facet, _)| facet)
        .collect()
}

#[test]
fn a_true_rollback_passes_the_audit() {
    let mut playground = rolled_back(FIRST_PASSES);
    assert_eq!(
        rollback::audit_all(playground.snapshot())
            .iter()
            .map(Audit::is_exact)
            .collect::<Vec<_>>(),
        [true]
    );
    assert!(
        rollback::audit(playground.snapshot(), 0, None)
            .unwrap()
            .is_exact()
    );
    assert_eq!(rollback::audit(playground.snapshot(), 1, None), None);
}

#[test]
fn erased_instructions_wait_until_they_are_restored() {
    let mut playground = rolled_back(&["dce"]);
    let rollback = rollback::rollbacks(playground.snapshot()).remove(0);
    assert_eq!(rollback.kinds, [(ChangeKind::EraseInstruction, 1)]);
    playground.go(Move::To(rollback.turn));
    let open = rollback::transaction(playground.snapshot());
    assert_eq!((open.checkpoints.len(), open.detached_count), (1, 1));
    assert_eq!(joined(&open.detached[0].subject), "%unused = add i32 %n, 0");

    playground.go(Move::Forward(Stride::Change));
    assert_eq!(
        rollback::transaction(playground.snapshot()).detached_count,
        0
    );
    let journal = rollback::journal(playground.snapshot(), 0, 10);
    let verbs: Vec<&str> = journal
        .entries
        .iter()
        .map(|entry| entry.verb.as_str())
        .collect();
    assert_eq!(
        verbs,
        [
            "save",
            "erase instruction",
            "insert instruction",
            "end of rollback"
        ]
    );
    assert_eq!(
        (journal.applied, journal.entries[2].undoes),
        (3, Some(journal.entries[1].point))
    );
}

#[test]
fn a_forgotten_change_is_left_over_and_named() {
    let mut playground = rolled_back(&["dce"]);
    playground.go(Move::End);
    let real = playground.text();
    let audit = rollback::audit(playground.snapshot(), 0, Some(Sabotage::OneChange(0))).unwrap();
    assert_eq!(
        patch(&audit.leftover.unwrap().1),
        ["- %unused = add i32 %n, 0"]
    );
    let cause = audit.findings[0].cause.as_ref().unwrap();
    assert_eq!(cause.kind, Some(ChangeKind::EraseInstruction));
    assert!(cause.step.contains("%unused"));
    assert_eq!(playground.text(), real);
}

#[test]
fn an_undo_whose_precondition_fails_is_reported() {
    let audit = rollback::audit(
        rolled_back(&["mem2reg"]).snapshot(),
        0,
        Some(Sabotage::Kind(ChangeKind::InsertInstruction)),
    )
    .unwrap();
    assert!(failing(&audit).contains(&Facet::Handles));
    let audit = rollback::audit(
        rolled_back(FIRST_PASSES).snapshot(),
        0,
        Some(Sabotage::Kind(ChangeKind::EraseInstruction)),
    )
    .unwrap();
    assert!(
        audit
            .not_undone
            .iter()
            .any(|(_, why)| why.contains("could not be applied"))
    );
}

#[test]
fn forgetting_use_order_shows_in_no_instruction() {
    let audit = rollback::audit(
        rolled_back(&["mem2reg"]).snapshot(),
        0,
        Some(Sabotage::UseOrder),
    )
    .unwrap();
    assert_eq!(failing(&audit), [Facet::UseOrder]);
}

#[test]
fn forgetting_the_cache_leaves_a_stale_dominator_tree() {
    let audit = rollback::audit(
        rolled_back(&["simplifycfg"]).snapshot(),
        0,
        Some(Sabotage::Analyses),
    )
    .unwrap();
    assert_eq!(failing(&audit), [Facet::Analyses]);
    assert!(audit.findings[0].what.contains("immediate dominator"));
}

#[test]
fn forgetting_case_order_reorders_the_switch() {
    let source = "define i32 @sum(i32 %n) {
        entry: switch i32 %n, label %other [ i32 1, label %other  i32 2, label %two  i32 5, label %five ]
        two: call void @f(i32 7)  ret i32 %n
        five: call void @g()  ret i32 9
        other: ret i32 0
    }
    declare void @f(i32)
    declare void @g()";
    let mut playground = open(
        source,
        &["checkpoint-save", "simplifycfg", "checkpoint-rollback"],
    );
    let audit = rollback::audit(playground.snapshot(), 0, Some(Sabotage::CaseOrder)).unwrap();
    assert_eq!(
        patch(&audit.leftover.unwrap().1),
        ["- i32 1, label %other", "+ i32 1, label %other"]
    );
}

/// The audit lists only a few findings, so a change is held guilty only of those that it shows.
#[test]
fn a_finding_is_blamed_on_a_change_that_leaves_it_when_forgotten_alone() {
    let programs = [
        SUM,
        include_str!("../../../static/examples/wrong_phi.c"),
        include_str!("../../../static/examples/wrong_division.c"),
        include_str!("../../../static/examples/wrong_nsw.c"),
    ];
    let pipelines: [&[&str]; 3] = [
        &["mem2reg", "instcombine"],
        &["simplifycfg", "gvn"],
        &["sroa", "inline", "loop-rotate", "licm"],
    ];
    let mut confirmed = 0;
    for (program, passes) in programs
        .iter()
        .flat_map(|it| pipelines.map(|passes| (it, passes)))
    {
        let mut playground = open(
            program,
            &[&["checkpoint-save"], passes, &["checkpoint-rollback"]].concat(),
        );
        let snapshot = playground.snapshot();
        let last = rollback::rollbacks(snapshot).len() as u32 - 1;
        let audit = |sabotage| rollback::audit(snapshot, last, Some(sabotage)).unwrap();
        for (kind, _) in rollback::rollbacks(snapshot).remove(last as usize).kinds {
            let whole = audit(Sabotage::Kind(kind));
            for finding in &whole.findings {
                let cause = finding.cause.as_ref().unwrap();
                assert_eq!(cause.kind, Some(kind));
                let Some(index) = whole.changes.iter().position(|it| it.point == cause.point)
                else {
                    continue;
                };
                let alone = audit(Sabotage::OneChange(index as u32));
                let is_cut_short = alone
                    .verdicts
                    .iter()
                    .any(|&(facet, count)| facet == finding.facet && count > 5);
                let is_shown = alone
                    .findings
                    .iter()
                    .any(|it| (it.facet, &it.what) == (finding.facet, &finding.what));
                assert!(
                    is_shown || is_cut_short || !finding.other_causes.is_empty(),
                    "{kind}: {finding:?}"
                );
                confirmed += u32::from(is_shown);
            }
        }
    }
    assert!(confirmed > 200, "{confirmed}");
}
