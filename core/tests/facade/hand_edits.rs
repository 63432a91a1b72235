use super::*;

fn text(words: &str) -> String {
    words.to_owned()
}

#[test]
fn each_edit_changes_what_it_says() {
    let function = || text("@sum");
    let cases = [
        (
            HandEdit::Insert {
                before: spot("%body", 1),
                text: text("%twice = shl i32 %1, 1"),
            },
            vec!["+ %twice = shl i32 %1, 1"],
        ),
        (
            HandEdit::Erase {
                at: spot("%body", 5),
            },
            vec!["- %unused = add i32 %n, 0"],
        ),
        (
            HandEdit::Retype {
                at: spot("%body", 1),
                text: text("%scaled = shl nuw i32 %1, 3"),
            },
            vec![
                "< %scaled = mul nsw i32 %1, 8",
                "> %scaled = shl nuw i32 %1, 3",
            ],
        ),
        (
            HandEdit::Retype {
                at: spot("%body", 5),
                text: text("%unused = zext i32 %n to i64"),
            },
            vec![
                "< %unused = add i32 %n, 0",
                "> %unused = zext i32 %n to i64",
            ],
        ),
        (
            HandEdit::Move {
                at: spot("%body", 5),
                before: spot("%entry", 4),
            },
            vec!["+ %unused = add i32 %n, 0", "- %unused = add i32 %n, 0"],
        ),
        (
            HandEdit::Rename {
                function: function(),
                value: text("%4"),
                name: text("result"),
            },
            vec![
                "< %4 = load i32, ptr %total, align 4",
                "> %result = load i32, ptr %total, align 4",
                "< ret i32 %4",
                "> ret i32 %result",
            ],
        ),
        (
            HandEdit::ReplaceUses {
                function: function(),
                value: text("%4"),
                with: text("7"),
            },
            vec!["< ret i32 %4", "> ret i32 7"],
        ),
    ];
    for (made, expected) in cases {
        let mut playground = open(SUM, &[]);
        assert_eq!(edit(&mut playground, made).complaints, []);
        assert_eq!(
            patch(&lines::of(playground.snapshot(), &whole_function())),
            expected
        );
    }
}

#[test]
fn splitting_a_block_keeps_the_phis_right() {
    let mut playground = open(SUM, &["mem2reg"]);
    playground.go(Move::End);
    assert_eq!(
        edit(
            &mut playground,
            HandEdit::Split {
                at: spot("%next", 1)
            }
        )
        .complaints,
        []
    );
    assert!(playground.text().contains("[ %inc, %next.split ]"));
    assert_eq!(
        playground.plan().branches.len(),
        1,
        "an edit at the end starts no branch"
    );
}

#[test]
fn passes_wait_until_a_broken_edit_is_rolled_back() {
    let mut playground = open(SUM, &[]);
    let input = playground.text();
    edit(&mut playground, HandEdit::Save);
    let broken = edit(
        &mut playground,
        HandEdit::Erase {
            at: spot("%cond", 0),
        },
    );
    assert!(
        broken.complaints[0].message.contains("%0"),
        "{:?}",
        broken.complaints
    );
    assert_eq!(broken.checkpoints, 1);

    let without_pass = playground.plan().clone();
    let mut with_pass = without_pass.clone();
    with_pass.branches[0].actions.push(Action::pass("mem2reg"));
    playground.set_plan(with_pass).unwrap();
    assert!(
        playground
            .finish()
            .unwrap_err()
            .message
            .contains("mem2reg waits")
    );

    playground.set_plan(without_pass).unwrap();
    assert_eq!(edit(&mut playground, HandEdit::Rollback).complaints, []);
    assert_eq!(playground.text(), input);
}

#[test]
fn an_edit_that_cannot_be_made_is_refused_with_the_cause() {
    let cases = [
        (
            HandEdit::Insert {
                before: spot("%body", 0),
                text: text("%x = add i32 %nope, 1"),
            },
            "%nope",
        ),
        (
            HandEdit::Insert {
                before: spot("%body", 0),
                text: text("%add = add i32 1, 1"),
            },
            "%add is taken",
        ),
        (
            HandEdit::Erase {
                at: spot("%body", 7),
            },
            "no instruction number 8",
        ),
        (
            HandEdit::Erase {
                at: spot("%add", 0),
            },
            "not a block",
        ),
        (
            HandEdit::Rename {
                function: text("@sum"),
                value: text("%add"),
                name: text("<b>"),
            },
            "a name is",
        ),
        (
            HandEdit::ReplaceUses {
                function: text("@other"),
                value: text("%add"),
                with: text("1"),
            },
            "no function @other",
        ),
        (HandEdit::Accept, "no checkpoint"),
    ];
    for (made, cause) in cases {
        let message = open(SUM, &[]).edit(made).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_edit_follows_its_instruction_when_the_source_changes() {
    let source = |body: &str| format!("define i32 @sum(i32 %n) {{\nentry:\n{body}\nret i32 %n\n}}");
    let erase = HandEdit::Erase {
        at: spot("%entry", 0),
    };
    let (plan, _) = open(&source("%a = mul i32 %n, 8"), &[])
        .edit(erase)
        .unwrap();
    let replay = |body: &str| {
        let mut playground = open(&source(body), &[]);
        playground.set_plan(plan.clone()).unwrap();
        playground.finish()?;
        playground.go(Move::End);
        Ok::<_, Diagnostic>(playground.text())
    };
    let moved = replay("%b = add i32 %n, 1\n%a = mul i32 %n, 8").unwrap();
    assert!(moved.contains("%b =") && !moved.contains("%a ="), "{moved}");
    let gone = replay("%b = add i32 %n, 8").unwrap_err().message;
    assert!(gone.contains("no longer applies: `%a = mul`"), "{gone}");
}
