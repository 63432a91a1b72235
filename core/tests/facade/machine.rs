//! Machine code in the history: it can be walked, vetoed and rolled back like the IR.

use passwalk_core::playground::check::Verdict;
use passwalk_core::playground::machine::*;
use passwalk_core::playground::rollback::{ChangeKind, Sabotage};
use passwalk_core::playground::*;

/// Two repeats, each in three functions.
fn source() -> String {
    let function = |number: u32| {
        let store = |index: u32| {
            let value = 1000 * (1 + number % 2) + index;
            format!(
                "  %p{index} = getelementptr i32, ptr %p, i64 {}\n  store volatile i32 {value}, ptr %p{index}\n",
                7 * index
            )
        };
        let stores: String = (0..4 + number % 2).map(store).collect();
        format!("define i32 @f{number}(ptr %p, i32) {{\n{stores}  ret i32 {number}\n}}\n")
    };
    (0..6).map(function).collect::<String>() + "define i32 @main() {\n  ret i32 0\n}\n"
}

fn after(passes: &str) -> Playground {
    let mut playground = Playground::open(&[SourceFile::new("f.ll", source())]).unwrap();
    playground
        .set_plan(Plan::of_passes(passes.split(',')))
        .unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
    playground
}

fn assembly(playground: &mut Playground) -> String {
    machine::assembly(playground.snapshot(), Syntax::Intel).unwrap()
}

fn listing(playground: &mut Playground, function: &str, stage: Option<Stage>) -> Assembly {
    let mut query = AssemblyQuery::default();
    (query.function, query.stage, query.count) = (Some(function.to_owned()), stage, 1000);
    machine::assembly_lines(playground.snapshot(), &query).unwrap()
}

#[test]
fn stepping_back_and_rolling_back_restore_the_code() {
    let plain = assembly(&mut after("codegen"));
    let mut playground = after("codegen,machine-outliner");
    let outlined = assembly(&mut playground);
    assert_ne!(outlined, plain);
    let first = machine::outlining(playground.snapshot(), None)
        .unwrap()
        .chosen[0]
        .point
        .unwrap();
    playground.go(Move::To(first));
    let lines = listing(&mut playground, "@f1", None).lines;
    assert!(
        lines
            .iter()
            .any(|line| line.change == LineChange::Removed && line.source.is_some())
    );
    playground.go(Move::Back(Stride::Step));
    assert_eq!(assembly(&mut playground), plain);
    playground.go(Move::End);
    assert_eq!(assembly(&mut playground), outlined);

    let mut rolled_back = after("codegen,checkpoint-save,machine-outliner,checkpoint-rollback");
    assert_eq!(assembly(&mut rolled_back), plain);
    let again = "codegen,checkpoint-save,machine-outliner,checkpoint-rollback,machine-outliner";
    assert_eq!(assembly(&mut after(again)), outlined);
}

#[test]
fn the_outliner_says_how_large_the_code_at_the_cursor_is() {
    let mut playground = after("codegen,machine-outliner");
    let whole = machine::outlining(playground.snapshot(), None).unwrap();
    assert_eq!(whole.bytes_here, Some(whole.bytes_after));
    let first = &whole.chosen[0];
    let mut bytes_at = |place| {
        playground.go(place);
        machine::outlining(playground.snapshot(), None)
            .unwrap()
            .bytes_here
    };
    let saved = u64::from(first.copy_bytes - first.call_bytes - first.body_bytes);
    assert_eq!(
        bytes_at(Move::To(first.point.unwrap())),
        Some(whole.bytes_before - saved)
    );
    assert_eq!(bytes_at(Move::Start), None);
}

#[test]
fn a_veto_leaves_its_copies_alone_in_every_round() {
    let mut playground = after("machine-outliner");
    let before = machine::outlining(playground.snapshot(), None).unwrap();
    playground.go(Move::To(before.chosen[0].point.unwrap()));
    let (plan, _) = playground.fork(Fork::Veto).unwrap();
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
    let (now, vetoed) = (
        machine::outlining(playground.snapshot(), None).unwrap(),
        &before.chosen[0],
    );
    let outcomes: Vec<Outcome> = now.chosen.iter().map(|row| row.outcome).collect();
    assert_eq!(outcomes, [Outcome::Vetoed, Outcome::Kept]);
    let lost = vetoed.copy_bytes - vetoed.call_bytes - vetoed.body_bytes;
    assert_eq!(now.bytes_after, before.bytes_after + u64::from(lost));
}

#[test]
fn a_change_to_the_ir_drops_the_code_and_a_rollback_brings_it_back() {
    let has_outlined = |passes| assembly(&mut after(passes)).contains("OUTLINED");
    assert!(has_outlined("machine-outliner,dce"));
    assert!(!has_outlined("machine-outliner,instnamer"));
    assert!(has_outlined(
        "machine-outliner,checkpoint-save,instnamer,checkpoint-rollback"
    ));
}

#[test]
fn outlining_that_a_later_pass_undoes_is_reported() {
    for (passes, undone_by, warnings) in [
        ("machine-outliner,dce", None, 0),
        ("machine-outliner,instnamer,codegen", Some("instnamer"), 1),
        ("machine-outliner,instnamer,machine-outliner", None, 0),
        (
            "machine-outliner,checkpoint-save,instnamer,checkpoint-rollback",
            None,
            0,
        ),
        (
            "checkpoint-save,machine-outliner,checkpoint-rollback",
            Some("checkpoint-rollback"),
            0,
        ),
    ] {
        let mut playground = after(passes);
        let outlining = machine::outlining(playground.snapshot(), None).unwrap();
        assert_eq!(
            (
                outlining.undone_by.as_deref(),
                warnings::all(playground.snapshot()).len()
            ),
            (undone_by, warnings),
            "{passes}"
        );
    }
}

#[test]
fn the_listing_follows_the_passes_and_previews_the_rest() {
    let mut playground = after("x86-isel");
    let reached = listing(&mut playground, "@f0", None);
    assert_eq!(
        (reached.stage, reached.is_preview),
        (Stage::Selected, false)
    );
    let allocated = listing(&mut playground, "@f0", Some(Stage::Allocated));
    assert!(allocated.is_preview && allocated.places.contains(&"rdi".to_owned()));
    assert!(
        allocated
            .ranges
            .iter()
            .any(|range| range.value.as_deref() == Some("%p"))
    );
}

#[test]
fn machine_code_is_marked_as_not_checked() {
    let mut playground = after("instnamer,machine-outliner");
    while check::advance(playground.snapshot(), 1_000_000).verdict == Verdict::Checking {}
    let verdicts: Vec<Verdict> = check::advance(playground.snapshot(), 0)
        .passes
        .iter()
        .map(|it| it.verdict)
        .collect();
    assert_eq!(verdicts, [Verdict::Same, Verdict::NotChecked]);
}

#[test]
fn repeats_are_listed_by_their_lines() {
    let repeats = machine::source_repeats(after("machine-outliner").snapshot());
    let lines: Vec<_> = repeats[0]
        .places
        .iter()
        .map(|(first, last)| (first.line, *last))
        .collect();
    assert_eq!(lines, [(14, 23), (38, 47), (62, 71)]);
}

#[test]
fn the_audit_sees_machine_code() {
    let mut playground = after("codegen,checkpoint-save,machine-outliner,checkpoint-rollback");
    assert!(
        rollback::audit(playground.snapshot(), 0, None)
            .unwrap()
            .is_exact()
    );
    let kinds = [
        ChangeKind::SetMachineCode,
        ChangeKind::ReplaceMachineInstructions,
    ];
    for sabotage in kinds
        .map(Sabotage::Kind)
        .into_iter()
        .chain((0..8).map(Sabotage::OneChange))
    {
        assert!(
            !rollback::audit(playground.snapshot(), 0, Some(sabotage))
                .unwrap()
                .is_exact(),
            "{sabotage:?}"
        );
    }
}

#[test]
fn the_listing_says_where_the_block_that_is_scheduled_lies() {
    let source = "int f(int *p, int a, int b) { if (a > b) { int x = a * b * b * a; return x + p[0] + p[1] * p[2]; } return 0; }";
    let mut playground = super::open(source, &["mem2reg", "x86-isel", "machine-scheduler"]);
    playground.go(Move::End);
    while !playground
        .go(Move::Back(Stride::Step))
        .title
        .iter()
        .any(|it| it.text == "%if.then")
    {
        assert!(playground.snapshot().point().pass == Some(2));
    }
    let found = listing(&mut playground, "@f", None);
    let lines = found.changed.unwrap();
    assert_eq!(
        found.lines[lines.start as usize].value.as_deref(),
        Some("%if.then")
    );
    assert!(lines.len() > 5);
}
