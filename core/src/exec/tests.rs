//! What the facade does not show: counts, slices and shifted addresses.

use super::*;
use crate::text;

fn module(source: &str) -> Module {
    text::read_all(&[(source, 0)])
        .expect("the IR is well formed")
        .0
}

/// Three rounds of a loop, with a `switch` that names one target twice. The last round exits
/// from a callee.
const LOOP: &str = "
declare void @exit(i32)
define void @leave() {
  call void @exit(i32 5)
  ret void
}
define i32 @main() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  switch i32 %i, label %last [ i32 0, label %latch  i32 1, label %latch ]
last:
  call void @leave()
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
}";

#[test]
fn counts_are_exact_when_a_callee_exits() {
    let mut run = Run::new(module(LOOP), &ProgramInput::default());
    assert_eq!(run.finish(), &Ending::Exited(5));
    let counts = run.counts(run.module().find("main").unwrap());
    let table: Vec<_> = counts
        .blocks
        .into_iter()
        .map(|block| (block.count, block.edges))
        .collect();
    assert_eq!(
        table,
        [(1, vec![1]), (3, vec![1, 1, 1]), (1, vec![0]), (2, vec![2])]
    );
    assert_eq!(run.instructions(), 1 + 3 * 2 + 2 * 2 + 1 + 1);
}

#[test]
fn instructions_are_exact_across_longjmp() {
    let source = "
@buffer = global [200 x i8] zeroinitializer
declare i32 @_setjmp(ptr)
declare void @longjmp(ptr, i32)
define void @jump() {
  call void @longjmp(ptr @buffer, i32 4)
  unreachable
}
define i32 @main() {
  %got = call i32 @_setjmp(ptr @buffer)
  %is_first = icmp eq i32 %got, 0
  br i1 %is_first, label %first, label %second
first:
  call void @jump()
  ret i32 0
second:
  ret i32 %got
}";
    let mut run = Run::new(module(source), &ProgramInput::default());
    assert_eq!(run.finish(), &Ending::Exited(4));
    assert_eq!(run.instructions(), 3 + 1 + 1 + 2 + 1);
}

#[test]
fn slicing_changes_nothing_whatever_the_fuel() {
    for fuel in 0..20 {
        let input = ProgramInput {
            fuel: Some(fuel),
            ..ProgramInput::default()
        };
        let outcome = |slice| {
            let mut run = Run::new(module(LOOP), &input);
            while run.resume(slice).is_none() {}
            (
                run.ending().cloned(),
                run.instructions(),
                run.counts(run.module().find("main").unwrap()),
            )
        };
        assert_eq!(outcome(1), outcome(u64::MAX), "with fuel {fuel}");
        assert_eq!(
            outcome(3).0 == Some(Ending::FuelSpent),
            fuel < 15,
            "with fuel {fuel}"
        );
    }
}

#[test]
fn shifting_changes_addresses_and_their_order() {
    let source = "
@first = global i8 0
@second = global i8 0
define { i1, i8 } @f() {
  %order = icmp ult ptr @first, @second
  %low = ptrtoint ptr @first to i8
  %half = insertvalue { i1, i8 } poison, i1 %order, 0
  %both = insertvalue { i1, i8 } %half, i8 %low, 1
  ret { i1, i8 } %both
}";
    let input = ProgramInput {
        function: Some("f".into()),
        ..ProgramInput::default()
    };
    let [plain, shifted] = [None, Some(Leaning::Low)].map(|leaning| {
        let freedom = Freedom::Addresses;
        let options = RunOptions {
            variation: leaning.map(|leaning| Variation { freedom, leaning }),
            ..RunOptions::default()
        };
        match Run::with_options(module(source), &input, options).finish() {
            Ending::Returned(returned) => returned
                .value
                .split(',')
                .map(str::to_owned)
                .collect::<Vec<_>>(),
            other => panic!("{other:?}"),
        }
    });
    assert!(
        plain[0] != shifted[0] && plain[1] != shifted[1],
        "{plain:?} {shifted:?}"
    );
}

#[test]
fn invalid_ir_cannot_be_run() {
    let source =
        "define i32 @main() {\n  %a = add i32 %b, 1\n  %b = add i32 %a, 1\n  ret i32 %a\n}";
    let mut run = Run::new(module(source), &ProgramInput::default());
    assert!(
        matches!(run.finish(), Ending::CannotRun(fault) if fault.message.contains("not valid"))
    );
}
