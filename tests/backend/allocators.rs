//! The scheduler and each allocator give code that runs as LLVM's does, however few registers there are.

use super::*;

const ALLOCATORS: [&str; 3] = ["regalloc<coloring>", "regalloc<linear-scan>", "regalloc"];

fn compile(ir: &str, allocator: &str, registers: usize) -> Tool {
    let passes = format!("-passes=machine-scheduler,{allocator}");
    let limit = format!("-regalloc-registers={registers}");
    passwalk().args(["asm", &passes, &limit]).stdin(ir)
}

impl Workshop {
    fn file(&self, code: String) -> PathBuf {
        let file = self.0.join("ours.s");
        fs::write(&file, code).unwrap();
        file
    }

    /// With all registers, spill code has to borrow some.
    fn check_allocators(&self, ir: &str, target: &str, others: &[PathBuf]) {
        let with = |file| [&[file], others].concat();
        let expected = self.run(&with(self.llvms(ir)), b"");
        for allocator in ALLOCATORS {
            for registers in [3, 15] {
                let code = compile(ir, allocator, registers).args(["--target", target]);
                let printed = self.run(&with(self.file(code.output())), b"");
                assert!(printed == expected, "{allocator}, {registers}, {target}");
            }
        }
    }
}

#[test]
fn frames_varargs_and_setjmp() {
    let workshop = Workshop::new("allocated-control");
    let both_sides = format!("{O2} -DCALLER -DCALLEE");
    for ir in [
        compile_to_ir(O2, &input("control.c")),
        compile_to_ir(&both_sides, &input("convention.c")),
        compile_to_ir(&both_sides, &input("long_double.c")),
        fs::read_to_string(input("unusual.ll")).unwrap(),
        fs::read_to_string(input("phis.ll")).unwrap(),
    ] {
        workshop.check_allocators(&ir, best_target(), &[]);
    }
}

#[test]
fn a_sample_of_all_operations() {
    let workshop = Workshop::new("allocated-operations");
    let cases = [
        operations::integers(),
        operations::floats(),
        operations::long_doubles(),
        operations::vectors(),
    ];
    let sample = Vec::from_iter(cases.into_iter().flatten().step_by(7));
    for target in ["sse2", best_target()] {
        workshop.check_allocators(
            &operations::module(&sample),
            target,
            &[input("operations.c")],
        );
    }
}

/// So many values of each kind are live round a loop, whose phis rotate, and then across a jump table.
fn crowded(count: usize) -> String {
    let (mut phis, mut body, mut sums) = (String::new(), String::new(), String::new());
    for index in 0..count {
        let (next, last) = ((index + 1) % count, index + 1);
        phis += &format!(
            "%x{index} = phi i64 [ {index}, %entry ], [ %y{next}, %again ]
             %f{index} = phi <4 x i32> [ splat (i32 {index}), %entry ], [ %g{next}, %again ]\n"
        );
        body += &format!(
            "%odd{index} = or i64 %x{next}, 1
             %count{index} = and i64 %x{next}, 7
             %shifted{index} = shl i64 %x{index}, %count{index}
             %quotient{index} = udiv i64 %shifted{index}, %odd{index}
             %y{index} = xor i64 %quotient{index}, %x{next}
             %g{index} = sub <4 x i32> %f{index}, %f{next}\n"
        );
        sums += &format!(
            "%lane{index} = extractelement <4 x i32> %g{index}, i32 3
             %wide{index} = zext i32 %lane{index} to i64
             %both{index} = add i64 %wide{index}, %y{index}
             %scaled{index} = mul i64 %sum{index}, 31
             %sum{last} = add i64 %scaled{index}, %both{index}\n"
        );
    }
    format!(
        r#"@format = private constant [5 x i8] c"%ld\0A\00"
        declare i32 @printf(ptr, ...)
        define i32 @main() {{
        entry: br label %loop
        loop: %i = phi i64 [ 0, %entry ], [ %step, %again ]
        {phis}{body}
        switch i64 %i, label %exit [ i64 0, label %a i64 1, label %b i64 2, label %c i64 3, label %d i64 4, label %a ]
        a: %onward = add i64 %i, 1
        br label %again
        b: br label %again
        c: br label %again
        d: br label %again
        again: %step = phi i64 [ 3, %b ], [ 4, %c ], [ 2, %d ], [ %onward, %a ]
        br label %loop
        exit: %sum0 = add i64 %i, 0
        {sums}
        call i32 (ptr, ...) @printf(ptr @format, i64 %sum{count})
        ret i32 0 }}"#
    )
}

#[test]
fn more_values_than_registers_and_more_than_the_graph_takes() {
    let workshop = Workshop::new("allocated-crowd");
    for count in [2, 20, 150] {
        for target in ["sse2", best_target()] {
            workshop.check_allocators(&crowded(count), target, &[]);
        }
    }
}

#[test]
fn leaving_ssa_names_its_two_problems() {
    let explain = [
        "opt",
        "-passes=regalloc<coloring>",
        "--explain",
        "-disable-output",
    ];
    let said = passwalk().args(explain).arg(input("phis.ll")).run().stderr;
    assert_eq!(said.matches("the swap problem").count(), 1, "{said}");
    assert_eq!(said.matches("the lost-copy problem").count(), 1, "{said}");
}

#[test]
fn values_are_kept_in_no_more_registers_than_the_limit() {
    let ir = crowded(6);
    for allocator in ALLOCATORS {
        let uses_more = |registers| {
            let code = compile(&ir, allocator, registers).output();
            ["%r13", "%r14", "%r15", "%rbp"]
                .iter()
                .any(|it| code.contains(it))
        };
        assert!(uses_more(15) && !uses_more(3), "{allocator}");
    }
}

#[test]
fn a_bad_limit_and_two_allocators_at_once_are_refused() {
    let ir = fs::read_to_string(input("phis.ll")).unwrap();
    for allocator in ALLOCATORS {
        for registers in [2, 16] {
            let outcome = compile(&ir, allocator, registers).run();
            let cause =
                format!("-regalloc-registers takes a number from 3 to 15, not '{registers}'");
            assert!(!outcome.succeeded() && outcome.stderr.contains(&cause));
        }
    }
    let outcome = compile(&ir, "regalloc<coloring;linear-scan>", 3).run();
    assert!(!outcome.succeeded() && outcome.stderr.contains("not both"));
}

/// Compiles with a script as the allocator.
fn scripted(test: &str, script: &str, ir: &str) -> Outcome {
    let file = Workshop::new(test).0.join("homes.py");
    fs::write(&file, script).unwrap();
    compile(ir, "homes", 4).arg("-").arg(file).run()
}

#[test]
fn the_allocator_in_the_docs_gives_code_that_runs() {
    let doc = include_str!("../../docs/allocators.md");
    let script = doc.split("```python\n").nth(1).unwrap().split("```").next();
    let workshop = Workshop::new("script");
    for ir in [crowded(6), compile_to_ir(O2, &input("control.c"))] {
        let outcome = scripted("script", script.unwrap(), &ir);
        assert_eq!(outcome.stderr, "");
        let printed = workshop.run(&[workshop.file(outcome.stdout)], b"");
        assert_eq!(printed, workshop.run(&[workshop.llvms(&ir)], b""));
    }
}

#[test]
fn a_wrong_answer_of_a_script_is_named() {
    let ir = "declare void @g()
        define i64 @f(i64 %a, i64 %b) {
          %x = add i64 %a, 1
          %y = mul i64 %b, 77
          call void @g()
          %z = sub i64 %x, %y
          ret i64 %z
        }";
    let shared = "{it: 'rbx' if '%x' in it.name or '%y' in it.name else None for it in values}";
    for (answer, cause) in [
        (shared, "(%x) and v3 (%y) clash"),
        (
            "{it: 'rsi' if '%x' in it.name else None for it in values}",
            "(%x) is in rsi across a call, which destroys it",
        ),
        (
            "{it: 'r15' for it in values}",
            "has been given 'r15', and can have only",
        ),
        ("{it: 7 for it in values}", "something that is no string"),
        ("{}", "has no home"),
        ("{'v0': None}", "must be the values that it was given"),
        ("None", "allocate must return a dict"),
        ("function.entry.terminator.erase()", "cannot change it"),
    ] {
        let script = format!("def allocate(function, values):\n    return {answer}\n");
        let outcome = scripted("wrong-script", &script, ir);
        let said = outcome
            .stderr
            .replace("v3 (%y) and v2 (%x)", "(%x) and v3 (%y)");
        assert!(!outcome.succeeded() && said.contains(cause), "{said}");
    }
}
