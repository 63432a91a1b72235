//! Edits, vetoes and pins stay on what they were made on when the source or the pipeline changes.

use super::*;

/// A function whose body is these statements, after its passes.
fn program(statements: &[&str], plan: Plan) -> (Playground, Result<(), Diagnostic>) {
    let source = format!(
        "int puts(const char *); void use(int);\nvoid sum(int n, int m, int *p) {{\n{}\n}}\n",
        statements.join("\n")
    );
    let mut playground = Playground::open(&[SourceFile::new("sum.c", source)]).unwrap();
    playground.set_plan(plan).unwrap();
    let result = playground.finish();
    playground.go(Move::End);
    (playground, result)
}

fn after(statements: &[&str], passes: &[&str]) -> Playground {
    program(statements, Plan::of_passes(passes.iter().copied())).0
}

/// The first line at the cursor that contains the text.
fn line_with(playground: &mut Playground, text: &str) -> Line {
    let lines = lines::of(playground.snapshot(), &whole_function()).lines;
    let is_present = |line: &Line| !matches!(line.change, LineChange::Removed | LineChange::Old);
    let mut present = lines.into_iter().filter(is_present);
    present
        .find(|line| joined(&line.tokens).contains(text))
        .expect(text)
}

fn spot_with(playground: &mut Playground, text: &str) -> Spot {
    let line = line_with(playground, text);
    spot(&line.block.unwrap(), line.index.unwrap())
}

/// Makes an edit on one program, and gives what it then changes in another.
fn replayed(
    before: &[&str],
    now: &[&str],
    make: impl FnOnce(&mut Playground) -> HandEdit,
) -> Result<Vec<String>, String> {
    let mut playground = after(before, &[]);
    let edit = make(&mut playground);
    let (mut playground, result) = program(now, playground.edit(edit).unwrap().0);
    result.map_err(|error| error.message)?;
    Ok(patch(&lines::of(playground.snapshot(), &whole_function())))
}

fn erase(text: &str) -> impl FnOnce(&mut Playground) -> HandEdit {
    |playground| HandEdit::Erase {
        at: spot_with(playground, text),
    }
}

fn go_to_step(playground: &mut Playground, title: &str) -> Moment {
    let mut steps = reports::of_steps(playground.snapshot());
    let step = steps.find(|it| it.depth == 0 && it.title.contains(title));
    let number = step.expect(title).number;
    drop(steps);
    playground.go(Move::ToStep(number))
}

fn vetoed(playground: &mut Playground) -> Vec<StepReport> {
    let steps = reports::of_steps(playground.snapshot());
    steps.filter(|it| it.outcome == Outcome::Vetoed).collect()
}

const A: &str = "int a = 1;";
const B: &str = "int b = 2;";
const DOUBLE: &str = "use(n * 2);";
const DOUBLE_M: &str = "use(m * 2);";

#[test]
fn every_kind_of_edit_follows_its_statement() {
    assert_eq!(
        replayed(&[A, B], &[B, A], erase("store i32 1")).unwrap(),
        ["- store i32 1, ptr %a, align 4"]
    );
    // The two statements read alike but for their loads, so their names change places.
    let swapped = |make: fn(&mut Playground) -> HandEdit| {
        replayed(&[DOUBLE, DOUBLE_M], &[DOUBLE_M, DOUBLE], make).unwrap()
    };
    let retyped = swapped(|it| HandEdit::Retype {
        at: spot_with(it, "%mul ="),
        text: "%mul = add i32 %0, %0".into(),
    });
    assert_eq!(
        retyped,
        ["< %mul1 = mul nsw i32 %1, 2", "> %mul1 = add i32 %1, %1"]
    );
    let inserted = swapped(|it| HandEdit::Insert {
        before: spot_with(it, "ret"),
        text: "%x = xor i32 %mul, %1".into(),
    });
    assert_eq!(inserted, ["+ %x = xor i32 %mul1, %0"]);
    let renamed = swapped(|_| HandEdit::Rename {
        function: "@sum".into(),
        value: "%0".into(),
        name: "x".into(),
    });
    assert_eq!(renamed[1], "> %x = load i32, ptr %n.addr, align 4");
    let replaced = swapped(|_| HandEdit::ReplaceUses {
        function: "@sum".into(),
        value: "%mul".into(),
        with: "%0".into(),
    });
    assert!(
        replaced[0].contains("%mul1)") && replaced[1].contains("%1)"),
        "{replaced:?}"
    );
    let moved = swapped(|it| HandEdit::Move {
        at: spot_with(it, "%mul)"),
        before: spot_with(it, "%mul1 ="),
    });
    assert!(
        moved.iter().all(|line| line.contains("%mul1)")),
        "{moved:?}"
    );

    let mut playground = after(&[A, B], &[]);
    let split = HandEdit::Split {
        at: spot_with(&mut playground, "store i32 1"),
    };
    let (mut playground, _) = program(&[B, A], playground.edit(split).unwrap().0);
    assert_eq!(
        spot_with(&mut playground, "store i32 1"),
        spot("%entry.split", 0)
    );
}

#[test]
fn instructions_that_read_alike_are_told_apart() {
    let (one, two) = (r#"puts("one");"#, r#"puts("two");"#);
    let erased = replayed(&[one, two], &[two, one], erase("@puts")).unwrap();
    assert!(erased[0].contains("@.str.1"), "{erased:?}");

    let (if_n, if_m) = ("if (n) use(0);", "if (m) use(0);");
    let mut playground = after(&[if_n, if_m], &[]);
    let edit = erase("@use")(&mut playground);
    let (mut playground, _) = program(&[if_m, if_n], playground.edit(edit).unwrap().0);
    assert_eq!(
        line_with(&mut playground, "@use").block.unwrap(),
        "%if.then"
    );
}

#[test]
fn an_edit_whose_subject_is_gone_is_reported() {
    let lost = replayed(&[A, B], &[B], erase("store i32 1")).unwrap_err();
    assert!(
        lost.contains("no longer applies: `store i32 1, ptr %a"),
        "{lost}"
    );
    let lost = replayed(&[DOUBLE], &[DOUBLE_M], |it| HandEdit::Insert {
        before: spot_with(it, "ret"),
        text: "%x = xor i32 %mul, 1".into(),
    });
    assert!(lost.unwrap_err().contains("no longer applies: `%mul`"));
}

#[test]
fn an_edit_with_no_anchor_goes_by_its_place_as_before() {
    let stored = r#"{"branches": [{"actions": [{"edit": {"erase": {"at":
        {"function": "@sum", "block": "%entry", "index": 8, "expects": "store"}}}}]}]}"#;
    let (mut playground, _) = program(&[A, B], serde_json::from_str(stored).unwrap());
    let erased = patch(&lines::of(playground.snapshot(), &whole_function()));
    assert_eq!(erased, ["- store i32 1, ptr %a, align 4"]);
}

#[test]
fn a_veto_follows_its_step_or_is_reported_and_kept() {
    let mut playground = after(&[DOUBLE, DOUBLE_M], &["mem2reg", "instcombine"]);
    go_to_step(&mut playground, "%mul ");
    let (plan, _) = playground.fork(Fork::Veto).unwrap();

    let (mut swapped, _) = program(&[DOUBLE_M, DOUBLE], plan.clone());
    let text = swapped.text();
    assert!(
        text.contains("mul nsw i32 %n, 2") && text.contains("shl nsw i32 %m, 1"),
        "{text}"
    );
    assert_eq!(warnings::all(swapped.snapshot()), []);
    let number = vetoed(&mut swapped)[0].number;
    swapped.go(Move::ToStep(number));
    assert_eq!(swapped.fork(Fork::Force).unwrap().0.current, 0);

    let (mut gone, _) = program(&[DOUBLE_M], plan.clone());
    assert_eq!((vetoed(&mut gone), gone.plan()), (Vec::new(), &plan));
    assert!(
        warnings::all(gone.snapshot())[0]
            .message
            .contains("no longer applies")
    );
    let cleaned = warnings::without_lapsed_choices(gone.snapshot()).unwrap();
    assert_eq!(cleaned.branches[1].actions, plan.branches[0].actions);
}

#[test]
fn a_veto_stays_with_its_loop_variable() {
    let (up, down) = (
        "for (int i = 0; i < n; i++) use(i);",
        "for (int i = m; i; i--) use(i);",
    );
    let mut playground = after(&[up, down], &["mem2reg"]);
    let of_first = reports::of_steps(playground.snapshot()).find(|it| it.title == "promote %i");
    playground.go(Move::ToStep(of_first.unwrap().number));
    let (mut swapped, _) = program(&[down, up], playground.fork(Fork::Veto).unwrap().0);
    let titles = Vec::from_iter(vetoed(&mut swapped).into_iter().map(|it| it.title));
    assert!(
        matches!(&titles[..], [title] if title != "promote %i"),
        "{titles:?}"
    );
}

/// On an unchanged program, no step may be too hard to describe.
#[test]
fn every_step_can_be_vetoed_and_pinned() {
    let statements = [
        "int t[4] = {0};",
        "for (int i = 0; i < 4; i++) t[i] = n * 8 + i;",
        "for (int i = 0; i < m; i++) if (n > 2) use(t[i & 3] + n * m); else use(0);",
        "p[0] = p[4] + 1; p[1] = p[5] + 1;",
    ];
    let mut playground = after(
        &statements,
        &["default<O2>", "sandbox-vectorizer", "codegen"],
    );
    let plan = playground.plan().clone();
    for number in 1..=moment::of(playground.snapshot()).step_count {
        let moment = playground.go(Move::ToStep(number));
        let pin = Pin::new(0, moment.point);
        let mark = pin::mark(&mut playground, pin).unwrap();
        assert_eq!(
            pin::find(&mut playground, 0, &mark),
            Some(pin),
            "{}",
            joined(&moment.title)
        );
        if moment.forks.contains(&Fork::Veto) {
            let outcome = fork(&mut playground, Fork::Veto).outcome;
            assert_eq!(outcome, Outcome::Vetoed, "{}", joined(&moment.title));
            playground.set_plan(plan.clone()).unwrap();
        }
    }
}

#[test]
fn a_pin_stays_on_its_step_or_is_lost() {
    let mut playground = after(&[DOUBLE, DOUBLE_M], &["mem2reg", "instcombine"]);
    let point = go_to_step(&mut playground, "%mul ").point;
    let mark = pin::mark(&mut playground, Pin::new(0, point)).unwrap();
    let pinned = |statements: &[&str], passes: &[&str]| {
        let mut playground = after(statements, passes);
        let pin = pin::find(&mut playground, 0, &mark)?;
        playground.go(Move::To(pin.point));
        Some(patch(&lines::of(playground.snapshot(), &whole_function())).join("\n"))
    };
    for passes in [
        ["dce", "mem2reg", "instcombine"],
        ["mem2reg", "verify", "instcombine"],
    ] {
        for statements in [[DOUBLE, DOUBLE_M], [DOUBLE_M, DOUBLE]] {
            assert!(
                pinned(&statements, &passes)
                    .unwrap()
                    .contains("shl nsw i32 %n, 1")
            );
        }
    }
    assert_eq!(pinned(&[DOUBLE, DOUBLE_M], &["mem2reg", "dce"]), None);
    assert_eq!(pinned(&[DOUBLE_M], &["mem2reg", "instcombine"]), None);
}
