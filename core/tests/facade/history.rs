use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const WRAPPED: &[&str] = &[
    "checkpoint-save",
    "mem2reg",
    "instnamer",
    "simplifycfg",
    "checkpoint-rollback",
    "mem2reg",
    "instcombine",
    "dce",
];

/// The function's lines before the cursor's step, or after it.
fn side(playground: &mut Playground, own: [LineChange; 2]) -> Vec<String> {
    let lines = lines::of(playground.snapshot(), &whole_function()).lines;
    let shown = lines
        .iter()
        .filter(|line| line.change == LineChange::Same || own.contains(&line.change));
    shown.map(|line| joined(&line.tokens)).collect()
}

fn all_rows(playground: &mut Playground, filter: &str) -> Rows {
    let mut query = RowQuery::default();
    query.count = u32::MAX;
    query.filter.words = filter.to_owned();
    rows::of(playground.snapshot(), &query)
}

#[test]
fn each_view_starts_from_the_lines_that_the_one_before_left() {
    for stride in [Stride::Pass, Stride::Step, Stride::Change] {
        let mut playground = open(SUM, WRAPPED);
        let mut visited = vec![(Point::default(), playground.text())];
        loop {
            let left = side(&mut playground, [LineChange::Added, LineChange::New]);
            let point = playground.go(Move::Forward(stride)).point;
            if point == visited[visited.len() - 1].0 {
                break;
            }
            assert_eq!(
                side(&mut playground, [LineChange::Removed, LineChange::Old]),
                left,
                "{point:?}"
            );
            visited.push((point, playground.text()));
        }
        assert!(visited.len() > WRAPPED.len());
        playground.go(Move::End);
        assert_eq!(visited[visited.len() - 1].1, playground.text());
        playground.go(Move::To(visited.pop().unwrap().0));
        while let Some(expected) = visited.pop() {
            assert_eq!(
                (playground.go(Move::Back(stride)).point, playground.text()),
                expected
            );
        }
    }
}

#[test]
fn an_altered_line_marks_the_operand() {
    let mut playground = open(SUM, &["mem2reg"]);
    playground.go(Move::End);
    let lines = lines::of(playground.snapshot(), &whole_function()).lines;
    let marked = |change| {
        let line = lines
            .iter()
            .find(|line| line.change == change && line.defines.as_deref() == Some("%more"))
            .unwrap();
        line.tokens
            .iter()
            .filter(|token| token.marked)
            .map(|token| token.text.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(marked(LineChange::Old), ["%0"]);
    assert_eq!(marked(LineChange::New), ["%i.0"]);
}

#[test]
fn unnamed_values_keep_their_numbers_in_the_view_but_not_in_the_text() {
    let mut playground = open(
        "define i32 @sum(i32) {\n  %2 = add i32 1, 1\n  %3 = add i32 %0, 1\n  ret i32 %3\n}",
        &["dce"],
    );
    playground.go(Move::End);
    assert!(
        side(&mut playground, [LineChange::Added, LineChange::New])
            .contains(&"  ret i32 %3".to_owned())
    );
    assert!(playground.text().contains("ret i32 %2"));
}

#[test]
fn rows_open_the_step_at_the_cursor_and_can_be_filtered() {
    let mut playground = open(SUM, FIRST_PASSES);
    let steps = moment::of(playground.snapshot()).step_count;
    assert_eq!(
        all_rows(&mut playground, "").total,
        1 + FIRST_PASSES.len() as u32 + steps
    );
    playground.go(Move::ToStep(1));
    let point = playground.go(Move::Forward(Stride::SubStep)).point;
    let rows = all_rows(&mut playground, "");
    let current = &rows.rows[rows.current.unwrap() as usize];
    assert_eq!(
        (current.point, current.depth, current.ahead),
        (point, 2, false)
    );
    assert!(rows.rows.last().unwrap().ahead);

    playground.go(Move::Start);
    let found: Vec<Row> = all_rows(&mut playground, "%TOTAL")
        .rows
        .into_iter()
        .filter(|row| row.depth == 1)
        .collect();
    assert!(
        found
            .iter()
            .any(|row| joined(&row.title).contains("%total"))
            && found.len() < steps as usize
    );
}

#[test]
fn a_value_knows_the_step_that_erased_it() {
    let mut playground = open(SUM, FIRST_PASSES);
    let rows = trails::of(
        playground.snapshot(),
        &trails::Topic::Value("@sum".into(), "%total".into()),
    )
    .steps;
    assert_eq!(rows.len(), 1);
    playground.go(Move::To(rows[0].point));
    assert!(
        patch(&lines::of(playground.snapshot(), &whole_function()))
            .iter()
            .any(|line| line.starts_with("- %total = alloca"))
    );
}

#[test]
fn rolling_back_keeps_the_old_future_as_a_branch() {
    let mut playground = open(SUM, FIRST_PASSES);
    playground.go(Move::End);
    let old_future = playground.text();
    assert!(playground.fork(Fork::RollBack).is_err());
    playground.go(Move::ToStep(1));
    let here = playground.text();
    assert_eq!(fork(&mut playground, Fork::RollBack).step_count, 1);
    playground.go(Move::End);
    assert_eq!(playground.text(), here);
    assert_eq!(all_rows(&mut playground, "").rows[1].forks, [0]);

    let mut plan = playground.plan().clone();
    plan.current = 0;
    playground.set_plan(plan).unwrap();
    assert_eq!(
        playground.advance(),
        Progress::Finished,
        "nothing is run again"
    );
    playground.go(Move::End);
    assert_eq!(playground.text(), old_future);
}

#[test]
fn a_veto_holds_and_compare_finds_it() {
    let mut playground = open(SUM, FIRST_PASSES);
    let original = Pin::new(0, playground.go(Move::End).point);
    playground.go(Move::ToStep(2));
    assert_eq!(fork(&mut playground, Fork::Veto).outcome, Outcome::Vetoed);
    playground.go(Move::End);
    assert_eq!(playground.text().matches("alloca").count(), 1);

    let divergence = compare::with_pin(&mut playground, original).unwrap();
    let [pinned, here] = &divergence.sides;
    assert!(pinned.size < here.size && pinned.cost < here.cost);
    assert_eq!(divergence.shared_steps, 1);
    assert_eq!(
        divergence.sides.map(|side| side.parting.unwrap().1.outcome),
        [Outcome::Kept, Outcome::Vetoed]
    );
    let mut base = compare::copy_at(&mut playground, original).unwrap();
    assert!(!base.text().contains("alloca"));
    let changes = patch(&compare::lines(
        playground.snapshot(),
        base.snapshot(),
        &whole_function(),
    ));
    assert!(
        changes
            .iter()
            .any(|line| line.starts_with('+') && line.contains("alloca"))
    );

    playground.go(Move::ToStep(2));
    assert_eq!(
        playground.fork(Fork::Force).unwrap().0.current,
        0,
        "allowing it again leads back"
    );
}

#[test]
fn checkpoints_must_be_matched() {
    for (passes, cause) in [
        (["checkpoint-save", "dce"], "left open"),
        (["dce", "checkpoint-accept"], "no checkpoint is open"),
    ] {
        let mut playground = open(SUM, &[]);
        playground.set_plan(Plan::of_passes(passes)).unwrap();
        assert!(playground.finish().unwrap_err().message.contains(cause));
    }
}

#[test]
fn steps_and_changes_can_be_limited() {
    let mut playground = open(SUM, &[]);
    let mut plan = Plan::of_passes(WRAPPED.iter().copied());
    plan.step_limit = Some(1);
    playground.set_plan(plan.clone()).unwrap();
    playground.finish().unwrap();
    let rules: Vec<String> = reports::of_steps(playground.snapshot())
        .filter(|step| step.depth == 0)
        .map(|step| step.pass)
        .collect();
    assert_eq!(rules, ["checkpoint-save", "mem2reg", "checkpoint-rollback"]);

    (plan.step_limit, plan.change_limit) = (None, Some(10));
    playground.set_plan(plan).unwrap();
    assert!(
        playground
            .finish()
            .unwrap_err()
            .message
            .contains("limit of 10 changes")
    );
}

#[derive(Clone, Debug)]
enum Walk {
    Go(Move),
    Fork(Fork),
    Edit(HandEdit),
    AddPass(&'static str),
    Switch(usize),
}

fn any_walk() -> impl Strategy<Value = Walk> {
    let stride = || {
        prop::sample::select(vec![
            Stride::Pass,
            Stride::Step,
            Stride::SubStep,
            Stride::Change,
        ])
    };
    let edits = vec![
        HandEdit::Save,
        HandEdit::Rollback,
        HandEdit::Accept,
        HandEdit::Split {
            at: spot("%body", 1),
        },
        HandEdit::Erase {
            at: spot("%cond", 1),
        },
        HandEdit::Insert {
            before: spot("%entry", 0),
            text: "add i32 %n, 5".to_owned(),
        },
    ];
    prop_oneof![
        4 => stride().prop_map(|stride| Walk::Go(Move::Forward(stride))),
        4 => stride().prop_map(|stride| Walk::Go(Move::Back(stride))),
        4 => (0..14_u32).prop_map(|number| Walk::Go(Move::ToStep(number))),
        3 => prop::sample::select(vec![Fork::RollBack, Fork::Veto, Fork::Force]).prop_map(Walk::Fork),
        2 => prop::sample::select(edits).prop_map(Walk::Edit),
        1 => prop::sample::select(FIRST_PASSES).prop_map(Walk::AddPass),
        3 => (0..8_usize).prop_map(Walk::Switch),
    ]
}

/// Some plans fail on the way, by design: a pass after a bad edit, or a checkpoint left open.
fn turn_to(playground: &mut Playground, plan: Plan, point: Point) {
    playground.set_plan(plan).unwrap();
    let _ = playground.finish();
    playground.go(Move::To(point));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_random_walk_always_finds_the_state_first_seen(walk in prop::collection::vec(any_walk(), 60)) {
        let mut playground = open(SUM, WRAPPED);
        let state = |playground: &mut Playground| (playground.text(), lines::of(playground.snapshot(), &whole_function()), moment::of(playground.snapshot()).checkpoints);
        let mut seen = HashMap::new();
        let mut order = Vec::new();
        for action in walk {
            let (mut plan, point) = (playground.plan().clone(), moment::of(playground.snapshot()).point);
            let turn = match action {
                Walk::Go(movement) => Some((plan, playground.go(movement).point)),
                Walk::Fork(fork) => playground.fork(fork).ok(),
                Walk::Edit(edit) => playground.edit(edit).ok(),
                Walk::AddPass(pass) => {
                    plan.branches[plan.current].actions.push(Action::pass(pass));
                    Some((plan, point))
                }
                Walk::Switch(branch) => {
                    plan.current = branch % plan.branches.len();
                    Some((plan, point))
                }
            };
            if let Some((plan, point)) = turn {
                turn_to(&mut playground, plan, point);
            }
            let place = (playground.plan().current, moment::of(playground.snapshot()).point);
            let now = state(&mut playground);
            prop_assert_eq!(&now, seen.entry(place).or_insert_with(|| now.clone()));
            order.push(place);
        }
        // And so do the same playground and one that only ever gets the final recipe.
        let plan = playground.plan().clone();
        for mut walker in [playground, open(SUM, &[])] {
            for &(current, point) in order.iter().rev() {
                let mut plan = plan.clone();
                plan.current = current;
                turn_to(&mut walker, plan, point);
                prop_assert_eq!(&state(&mut walker), &seen[&(current, point)]);
            }
        }
    }
}

#[test]
fn long_jumps_find_the_same_states_and_the_history_can_still_grow() {
    let function = |index: usize| SUM.replace("@sum", &format!("@f{index}"));
    let source: String = (0..700).map(function).collect();
    let mut playground = open(&source, &["mem2reg", "dce"]);
    let count = moment::of(playground.snapshot()).step_count;
    let stops = [1, count / 3, count / 2, count];
    let mut text_at = |number| {
        playground.set_cursor(Move::ToStep(number));
        playground.text()
    };
    let expected = stops.map(&mut text_at);
    for passes in [&["mem2reg", "dce"][..], &["mem2reg", "dce", "simplifycfg"]] {
        follow(
            &mut playground,
            (Plan::of_passes(passes.iter().copied()), Point::default()),
        );
        for index in [3, 0, 2, 0, 3, 1] {
            playground.go(Move::ToStep(stops[index]));
            assert!(
                playground.text() == expected[index],
                "step {}",
                stops[index]
            );
        }
    }
    playground.go(Move::End);
    assert!(!playground.text().contains("switch"));
}
