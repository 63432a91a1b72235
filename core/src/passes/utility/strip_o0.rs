//! Removes the stamp that plain `clang -O0` puts on every function.
//!
//! ```text
//! define i32 @f() noinline optnone   =>   define i32 @f()
//! ```
//!
//! The stamp is why `opt` does nothing to a beginner's first file. Our passes ignore `optnone`
//! anyway, but they obey `noinline`. If only some functions carry the two, the author meant them.
//!
//! With `-Xclang -disable-O0-optnone` the stamp is `noinline` alone. That one is known by the
//! `"frame-pointer"` that comes with it.

use crate::ir::{Complaint, Global, Module};
use crate::trace::{Context, Rule, facts};

const STAMP: [&str; 2] = ["optnone", "noinline"];

static STRIP: Rule = Rule {
    name: "strip",
    facts: "",
    title: "drop optnone and noinline",
    why: "Every function is marked alike, so that is clang's stamp for -O0 and not the author's wish.",
};

static DELIBERATE: Rule = Rule {
    name: "deliberate",
    facts: "marked plain",
    title: "keep optnone on {marked}",
    why: "{marked} is marked optnone but {plain} is not, so the mark looks deliberate.",
};

pub fn run(cx: &mut Context) -> Result<(), Complaint> {
    match sort_by_stamp(cx.module()) {
        (stamped, None) if !stamped.is_empty() => {
            cx.step(&STRIP, &[], |step| {
                for function in stamped {
                    let attrs = step
                        .pool()
                        .without_attrs(step.module().function_attrs(function), &STAMP);
                    step.set_function_attrs(function, attrs);
                }
            });
        }
        (stamped, Some(plain)) if let Some(marked) = first_optnone(cx.module(), &stamped) => {
            cx.missed(&DELIBERATE, facts![marked, plain])
        }
        _ => {}
    }
    Ok(())
}

fn first_optnone(module: &Module, functions: &[Global]) -> Option<Global> {
    functions.iter().copied().find(|&function| {
        module
            .pool()
            .has_attr(module.function_attrs(function), "optnone")
    })
}

/// Whether the module has the whole stamp.
pub fn is_stamped(module: &Module) -> bool {
    matches!(sort_by_stamp(module), (stamped, None) if first_optnone(module, &stamped).is_some())
}

/// The functions that carry the stamp, and the first that lacks it although clang would have given it one.
fn sort_by_stamp(module: &Module) -> (Vec<Global>, Option<Global>) {
    let has = |function, key| module.pool().has_attr(module.function_attrs(function), key);
    let functions = module.functions().map(|(global, _)| global);
    let (stamped, others): (Vec<_>, Vec<_>) = functions.partition(|&function| {
        has(function, "noinline") && (has(function, "optnone") || has(function, "frame-pointer"))
    });
    // clang leaves optnone off what must be inlined or kept small, and off the helpers that it
    // writes for C++, which it marks just noinline.
    let is_exempt = |&function: &Global| {
        ["alwaysinline", "minsize", "noinline"]
            .iter()
            .any(|key| has(function, key))
    };
    (
        stamped,
        others.into_iter().find(|function| !is_exempt(function)),
    )
}
