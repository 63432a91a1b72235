//! Checks a rule that is code: each of its examples runs in the interpreter, before and after the
//! rule, on every input.

use super::super::table::{Code, Shape};
use super::super::{Site, carry_out, dce};
use crate::exec::{Ending, ProgramInput, Run};
use crate::ir::Body;
use crate::ir::{Module, verify};
use crate::text;
use crate::trace::{State, Workbench};

/// What an example can refer to, and a caller that tries it on every input.
const SURROUNDINGS: &str = r#"
@text = constant [4 x i8] c"abc\00"
@line = constant [4 x i8] c"%s\0A\00"
@cell = global i16 1234
declare i8 @llvm.smax.i8(i8, i8)
declare i8 @llvm.smin.i8(i8, i8)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.abs.i32(i32, i1)
declare i8 @llvm.abs.i8(i8, i1)
declare i8 @llvm.expect.i8(i8, i8)
declare void @llvm.assume(i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i32 @abs(i32)
declare float @fminf(float, float)
declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @printf(ptr, ...)

define void @sweep(ptr %results, i1 %spoil.x, i1 %spoil.c) {
entry:
  br label %loop
loop:
  %input = phi i32 [0, %entry], [%next, %loop]
  %plain.x = trunc i32 %input to i8
  %plain.c = icmp uge i32 %input, 256
  %x = select i1 %spoil.x, i8 poison, i8 %plain.x
  %c = select i1 %spoil.c, i1 poison, i1 %plain.c
  %result = call i8 @f(i8 %x, i1 %c)
  %slot = getelementptr i8, ptr %results, i32 %input
  store i8 %result, ptr %slot
  %next = add i32 %input, 1
  %again = icmp ult i32 %next, 512
  br i1 %again, label %loop, label %done
done:
  ret void
}
"#;

pub fn check(code: &Code, example: &str) -> Result<(), String> {
    let source = format!("{SURROUNDINGS}define i8 @f(i8 %x, i1 %c) {{\n{example}\n}}");
    let (before, _) = text::read(&source).map_err(|error| format!("{error:?}"))?;
    let after = rewritten(code, &before).ok_or("never fired")?;
    if let Some(complaint) = verify::module(&after).first() {
        return Err(format!("{complaint:?}"));
    }
    for spoiled in [[false, false], [true, false], [false, true], [true, true]] {
        let old = match sweep(&before, spoiled) {
            Ok(old) => old,
            // Branching on poison is a fault, after which the rule may do anything.
            Err(_) if spoiled.contains(&true) => continue,
            Err(ending) => return Err(format!("ends with {ending} even before the rule")),
        };
        let new = sweep(&after, spoiled)?;
        let is_refined = |(old, new): (&String, &String)| old == new || old == "poison";
        if !old.results.iter().zip(&new.results).all(is_refined) || old.printed != new.printed {
            return Err(format!("gives {old:?} and then {new:?}"));
        }
    }
    Ok(())
}

/// The module after the rule has been applied wherever it first fits.
fn rewritten(code: &Code, module: &Module) -> Option<Module> {
    let global = module.find("f")?;
    let function = module.function(global);
    let mut fitting = function
        .all_insts()
        .filter(|&inst| (code.fits)(Shape::of_op(function.op(inst))));
    let (inst, rewrite) = fitting.find_map(|inst| {
        Some((
            inst,
            (code.find)(&Site::new(Body::of(module, global), inst, None))?,
        ))
    })?;
    let mut workbench = Workbench::new(State::new(module.clone()));
    let cx = &mut workbench.context(Some(global));
    carry_out(cx, inst, &(&dce::UNUSED).into(), rewrite)?;
    Some(cx.module().clone())
}

#[derive(Debug)]
struct Behaviour {
    results: Vec<String>,
    printed: Vec<u8>,
}

/// Runs `@f` on every input. An argument that is spoiled is poison throughout.
fn sweep(module: &Module, [spoil_x, spoil_c]: [bool; 2]) -> Result<Behaviour, String> {
    let number = |flag: bool| u8::from(flag).to_string();
    let input = ProgramInput {
        function: Some("sweep".to_owned()),
        arguments: vec!["i8 [0; 512]".to_owned(), number(spoil_x), number(spoil_c)],
        ..ProgramInput::default()
    };
    let mut run = Run::new(module.clone(), &input);
    let results: Vec<String> = match run.finish() {
        Ending::Returned(returned) => {
            let list = returned.arrays[0].1.trim_matches(['[', ']']);
            list.split(", ").map(str::to_owned).collect()
        }
        other => return Err(format!("{other:?}")),
    };
    assert_eq!(results.len(), 512);
    Ok(Behaviour {
        results,
        printed: run.stdout().to_vec(),
    })
}
