//! `passwalk audit`, and the reading of `uselistorder`, with LLVM as the judge.

pub mod support;

use support::{Outcome, compile_to_ir, passwalk, tool};

const SAVED: &str = include_str!("reduce/saved.ll");

fn audit(saved: &str, now: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ll"), saved).unwrap();
    let command = passwalk().args(["audit", "a.ll", "-"]);
    command.in_folder(&folder).stdin(now).run()
}

/// The first line of each finding, for a file with these replacements.
fn findings(replacements: &[(&str, &str)]) -> Vec<String> {
    let mut now = SAVED.to_owned();
    for (old, new) in replacements {
        assert!(now.contains(old), "{old}");
        now = now.replace(old, new);
    }
    let ran = audit(SAVED, &now);
    let headings = ran.stdout.lines().filter(|line| line.contains(": in "));
    let headings = Vec::from_iter(headings.map(str::to_owned));
    assert_eq!(
        ran.status,
        Some(i32::from(!headings.is_empty())),
        "{}",
        ran.stderr
    );
    headings
}

fn opt(ir: &str, options: &[&str]) -> String {
    let command = tool("opt-22").args(["-S", "-preserve-ll-uselistorder"]);
    command.args(options).stdin(ir).output()
}

#[test]
fn what_means_nothing_is_no_difference() {
    let renumbered = [("%2", "%9"), ("%1", "%5"), ("!0", "!4"), ("#0", "#3")];
    assert_eq!(findings(&renumbered), [""; 0]);
    assert_eq!(
        findings(&[("\n", "\r\n"), ("@total =", "\u{feff}@total =")]),
        [""; 0]
    );
    assert!(
        audit(SAVED, SAVED)
            .stderr
            .contains("-preserve-ll-uselistorder")
    );
}

#[test]
fn each_fault_is_reported_once_under_its_own_facet() {
    let end = "  ret i32 %result\n";
    let with_order = format!("{end}  uselistorder i32 %1, {{ 1, 0, 2 }}\n");
    let faults: [(&[(&str, &str)], &str); 13] = [
        (&[("%0, 1", "%0, 2")], "text: in @f, the line of %1"),
        (
            &[("@note(i32 %2)", "@note(i32 %1)")],
            "text: in @f, the line of the call",
        ),
        (
            &[("nounwind", "cold")],
            "text: in @note, the header of @note",
        ),
        // It shifts every later number.
        (
            &[
                ("%2", "%3"),
                ("%1", "%2"),
                ("entry:\n", "entry:\n  %1 = add nsw i32 %limit, 1\n"),
            ],
            "text: in @f, an instruction that is left over",
        ),
        (
            &[("%result", "%result1")],
            "names: in @f, the name of %result",
        ),
        (
            &[("@note", "@note.1")],
            "names: in @note, the name of @note",
        ),
        (
            &[("add nsw", "add")],
            "flags and metadata: in @f, the flags of %1",
        ),
        (
            &[(", !tag !0", "")],
            "flags and metadata: in @f, the metadata of the store",
        ),
        (
            &[("i32 7", "i32 8")],
            "flags and metadata: in @f, the metadata of the store",
        ),
        (
            &[(
                "1, label %one\n    i32 2, label %two",
                "2, label %two\n    i32 1, label %one",
            )],
            "order of cases: in @f, the cases of the switch",
        ),
        (
            &[("[ 0, %entry ], [ %1, %one ]", "[ %1, %one ], [ 0, %entry ]")],
            "order of phi inputs: in @f, the inputs of %result",
        ),
        (
            &[(end, &with_order)],
            "use-list order: in @f, the users of %1",
        ),
        (
            &[("= %two, %one", "= %one, %two")],
            "use-list order: in @f, the `preds` comment of %join",
        ),
    ];
    for (replacements, expected) in faults {
        let found = findings(replacements);
        assert!(
            matches!(&found[..], [only] if only.starts_with(expected)),
            "{expected}: {found:?}"
        );
    }
}

#[test]
fn the_users_of_a_global_are_compared_too() {
    let ran = audit(
        SAVED,
        &format!("{SAVED}uselistorder ptr @total, {{ 1, 0 }}\n"),
    );
    let now =
        "now:         the store to @total (line 9) in @f, the store to @total (line 20) in @f";
    assert!(ran.stdout.contains(now), "{}", ran.stdout);
}

#[test]
fn a_directive_that_llvm_refuses_is_never_ignored_silently() {
    let with = |directive: &str| {
        SAVED.replace(
            "  ret i32 %result\n",
            &format!("  ret i32 %result\n{directive}\n"),
        )
    };
    let stale = with("uselistorder i32 %1, { 1, 0 }");
    let cause = "this orders 2 uses, but `%1` has 3";
    assert!(
        audit(SAVED, &stale)
            .stderr
            .contains(&format!(":26:1: error: {cause}"))
    );
    let read = passwalk().arg("opt").stdin(stale).run();
    assert!(
        read.succeeded() && read.stderr.contains(cause),
        "{}",
        read.stderr
    );
    for (directive, cause) in [
        (
            "uselistorder i32 %1, { 1, 1, 0 }",
            "each number from 0 to 2 once",
        ),
        ("uselistorder i32 %none, { 1, 0 }", "`%none` is not defined"),
    ] {
        let read = passwalk().arg("opt").stdin(with(directive)).run();
        assert!(
            !read.succeeded() && read.stderr.contains(cause),
            "{}",
            read.stderr
        );
    }
    assert!(audit(SAVED, "").stderr.contains("nothing to audit"));
}

fn predecessors(ir: &str) -> Vec<&str> {
    Vec::from_iter(
        ir.lines()
            .filter_map(|line| Some(line.split_once("; preds = ")?.1)),
    )
}

#[test]
fn blocks_get_the_order_of_predecessors_that_llvm_gives_them() {
    let program = compile_to_ir(
        "clang-19 -O2 -Xclang -disable-llvm-passes",
        "tests/programs/vm.c".as_ref(),
    );
    let optimized = opt(&program, &["-O2"]);
    assert!(optimized.contains("uselistorder label"));
    let addressed = "@target = global ptr blockaddress(@f, %join)\n";
    let by_name = format!("{addressed}{SAVED}uselistorder_bb @f, %join, {{ 2, 3, 0, 1 }}\n");
    for ir in [optimized, by_name] {
        let ours = passwalk().arg("opt").stdin(&*ir).output();
        assert_eq!(predecessors(&ours), predecessors(&opt(&ir, &[])));
    }
}

/// `reg2mem` numbers its loads in the order of the use list, so it shows that list.
#[test]
fn uses_before_the_definition_get_the_order_that_llvm_gives_them() {
    let plain = "define void @f(i32 %n) {
entry:
  br label %later
early:
  %a = add i32 %x, 1
  %b = add i32 %x, 2
  %c = add i32 %x, 3
  br label %last
later:
  %x = add i32 %n, 0
  br label %early
last:
  %d = add i32 %x, 4
  %e = add i32 %x, 5
  ret void
}
";
    let shuffled = plain.replace("}\n", "  uselistorder i32 %x, { 3, 0, 4, 2, 1 }\n}\n");
    let by_llvm = |ir: &str| {
        let demoted = opt(ir, &["-passes=reg2mem"]);
        let user = |line: &str| {
            let (user, rest) = line.trim().split_once(" = add i32 %x.reload")?;
            let number: u32 = rest.split(',').next()?.parse().unwrap_or(0);
            Some((number, user.to_owned()))
        };
        let mut users = Vec::from_iter(demoted.lines().filter_map(user));
        users.sort();
        Vec::from_iter(users.into_iter().map(|(_, user)| user)).join(", ")
    };
    let expected = format!(
        "  at the save: {}\n  now:         {}\n",
        by_llvm(plain),
        by_llvm(&shuffled)
    );
    let report = audit(plain, &shuffled).stdout;
    assert!(report.contains(&expected), "{expected}\n{report}");
}
