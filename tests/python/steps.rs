//! How a script's edits become steps, and what becomes of a script when one is vetoed or forced.

use passwalk_core::playground::console::{self, Timing};
use passwalk_core::playground::{Fork, Outcome};

use super::*;

/// Each counts on its steps being taken, in another way.
const TRUSTING: [&str; 5] = [
    // It goes on until nothing is dead.
    "changed = True\nwhile changed:\n  changed = False\n  for i in f.instructions:\n    \
     if not i.users and not i.has_side_effects:\n      with step('erase'):\n        i.erase()\n      changed = True",
    // It keeps notes of what it has moved.
    "moved = set()\nfor i in f.loops[0].instructions:\n  \
     if i.opcode in ('mul', 'add') and all(o in moved or o not in f.loops[0] for o in i.operands):\n    \
     moved.add(i)\n    with step('hoist'):\n      i.move_to(f.entry)",
    // It has no steps of its own, and uses what it makes.
    "for i in f.instructions:\n  if i.opcode == 'mul':\n    \
     new = i.insert_before(f'mul i32 {i.operands[1]}, {i.operands[0]}')\n    new.rename('swapped')\n    i.replace_with(new)",
    // One step makes what the next uses.
    "with step('make'):\n  new = named['mul1'].insert_before('shl i32 %n, 3')\n\
     with step('use'):\n  named['mul1'].replace_with(new)\nnamed['add'].erase()",
    "named['add'].erase()\nnamed['mul'].erase()\nnamed['inc'].rename('last')",
];

fn numbers_of_own_steps(playground: &mut Playground) -> Vec<u32> {
    let steps = reports::of_steps(playground.snapshot());
    steps
        .filter(|it| it.pass == "mine" && it.depth == 0)
        .map(|it| it.number)
        .collect()
}

fn fork_at(playground: &mut Playground, number: u32, fork: Fork) -> Result<(), Diagnostic> {
    playground.set_cursor(Move::ToStep(number));
    let (plan, _) = playground.fork(fork).unwrap();
    playground.set_plan(plan).unwrap();
    let result = playground.finish();
    playground.set_cursor(Move::End);
    result
}

#[test]
fn any_step_can_be_vetoed_or_be_the_last() {
    for body in TRUSTING {
        let numbers = numbers_of_own_steps(&mut run(&on_work(body)).0);
        assert!(numbers.len() >= 2, "{body}");
        for (index, &number) in numbers.iter().enumerate() {
            let (mut playground, result) = run(&on_work(body));
            assert_eq!(result, Ok(()), "{body}");
            assert_eq!(
                fork_at(&mut playground, number, Fork::Veto),
                Ok(()),
                "{body}"
            );
            assert!(
                steps_of(&mut playground)[index].starts_with("vetoed"),
                "{body}"
            );
            assert_eq!(verdict(&mut playground), Verdict::Same, "{body}");

            if index + 1 == numbers.len() {
                continue;
            }
            let mut playground = run(&on_work(body)).0;
            playground.set_cursor(Move::ToStep(number));
            let text = playground.text();
            assert_eq!(
                fork_at(&mut playground, number, Fork::RollBack),
                Ok(()),
                "{body}"
            );
            assert_eq!(playground.text(), text, "{body}");
        }
    }
}

#[test]
fn only_what_counts_on_a_vetoed_step_is_left_out() {
    let expected: [&[&str]; 5] = [
        &["vetoed: erase", "missed: stop early"],
        &["vetoed: hoist", "reverted: hoist"],
        &[
            "vetoed: insert at %mul",
            "missed: leave out an edit",
            "kept: insert at %mul1",
            "kept: replace %mul1",
            "kept: insert at %mul4",
            "kept: replace %mul4",
        ],
        &["vetoed: make", "reverted: use", "kept: erase %add"],
        &[
            "vetoed: erase %add",
            "missed: leave out an edit",
            "kept: rename %inc",
        ],
    ];
    for (body, expected) in TRUSTING.into_iter().zip(expected) {
        let mut playground = run(&on_work(body)).0;
        let first = numbers_of_own_steps(&mut playground)[0];
        fork_at(&mut playground, first, Fork::Veto).unwrap();
        assert_eq!(steps_of(&mut playground), expected, "{body}");
    }
}

#[test]
fn edits_form_steps() {
    let cases: [(&str, &[&str]); 6] = [
        (
            "x = named['add'].insert_before('add i32 1, 2')\nnamed['add'].set_operand(1, x)\nnamed['add'].erase()",
            &["kept: insert at %add", "kept: erase %add"],
        ),
        (
            "with step('outer {x} }'):\n  with step(f\"{{{named['add']}}}\"):\n    named['add'].erase()\n  missed('no more')",
            &["kept: outer {x} }", ">kept: {%add}", ">missed: no more"],
        ),
        (
            "with step('perhaps'):\n  missed('not here')",
            &["missed: not here"],
        ),
        (
            "with step('only a remark'):\n  pass",
            &["kept: only a remark"],
        ),
        (
            "save()\nnamed['add'].erase()\nrollback()",
            &[
                "kept: open checkpoint 1",
                "kept: erase %add",
                "kept: roll back to checkpoint 1",
            ],
        ),
        (
            "s = named['if.then'].instructions[0]\nwith step(f'keep {s}'):\n  s.set_flags('volatile')",
            &["kept: keep the store to %out"],
        ),
    ];
    for (body, expected) in cases {
        let (mut playground, result) = run(&on_work(body));
        assert_eq!(result, Ok(()), "{body}");
        assert_eq!(steps_of(&mut playground), expected, "{body}");
    }
}

#[test]
fn a_reverted_step_can_be_forced() {
    let body = "with step('try'):\n  save()\n  named['add'].erase()\n  rollback()";
    let mut playground = run(&on_work(body)).0;
    assert_eq!(steps_of(&mut playground), ["reverted: try"]);
    let number = numbers_of_own_steps(&mut playground)[0];
    fork_at(&mut playground, number, Fork::Force).unwrap();
    assert!(!playground.text().contains("%add = add nsw i32 %mul, 1"));
}

#[test]
fn a_step_that_breaks_the_ir_is_named_at_once() {
    for (edit, cause) in [
        ("named['add2'].move_to(f.entry)", "does not dominate"),
        ("named['mul'].move_to(f.entry)", "before that is defined"),
        (
            "named['i.0'].remove_incoming(f.entry)",
            "no value for the predecessor",
        ),
        ("named['if.then'].erase()", "has been erased"),
    ] {
        let body = format!("with step('bad'):\n  {edit}\nprint('too late')");
        let (mut playground, result) = run(&on_work(&body));
        let error = result.unwrap_err();
        assert!(
            error.message.contains("the step \"bad\" broke the IR"),
            "{error:?}"
        );
        assert!(error.message.contains(cause), "{error:?}");
        assert_eq!(error.place.unwrap().line, 5);
        assert!(!printed(&mut playground).contains("too late"));
    }
}

#[test]
fn the_steps_before_an_exception_keep_their_lines_and_what_they_printed() {
    let body = "def fail():\n  [][1]\nwith step('first'):\n  print('in', end=' ')\n  named['add'].erase()\n\
        print('first')\nnamed['mul'].erase()\nfail()";
    let (mut playground, result) = run(&on_work(body));
    assert_eq!(result.unwrap_err().place.unwrap().line, 6);
    let first = numbers_of_own_steps(&mut playground)[0];
    let sites = [first + 1, first].map(|number| playground.go(Move::ToStep(number)));
    assert_eq!(
        sites.map(|it| (it.outcome, it.site.unwrap().line)),
        [(Outcome::Kept, 11), (Outcome::Kept, 7)]
    );
    let lines = console::of(playground.snapshot()).lines;
    let seen = Vec::from_iter(
        lines
            .iter()
            .map(|it| (&*it.text, it.site.map(|it| it.line), it.timing)),
    );
    assert_eq!(seen[0], ("in first", Some(8), Timing::Now));
    assert_eq!(
        seen[2],
        (
            "  File \"mine.py\", line 12, in run",
            Some(12),
            Timing::Later
        )
    );
}
