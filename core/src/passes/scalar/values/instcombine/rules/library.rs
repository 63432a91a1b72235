//! Calls of the C library, whose functions the standard defines as firmly as it does operators.

use std::cmp::Ordering;

use super::{Rewrite, Site};
use crate::analysis::library;
use crate::ir::*;
use crate::trace::facts;

super::define_rules! {
    "constant-string": "{r} is {result}", "{callee} reads only constant strings here, so its result is worked out now.",
    Simplify Call => constant_string(result, callee) {
        "%n = call i64 @strlen(ptr @line)   %r = trunc i64 %n to i8   ret i8 %r"
        "%n = call i32 @strcmp(ptr @line, ptr @text)   %less = icmp slt i32 %n, 0   %r = zext i1 %less to i8   ret i8 %r"
    }
    "simple-printf": "call {callee} for {r}", "The format only prints one {what}, and the count that printf returns is not used.",
    Rewrite Call => simple_printf(callee, what) {
        "call i32 (ptr, ...) @printf(ptr @line, ptr @text)   ret i8 0"
        "call i32 (ptr, ...) @printf(ptr getelementptr (i8, ptr @line, i64 2))   ret i8 0"
    }
}

/// The name of the callee, if the module leaves it to the library and does not forbid knowing it.
fn library_function<'a>(site: &'a Site) -> Option<&'a str> {
    library::builtin(site.body(), site.inst)?;
    let name = site.module.name_text(site.callee(site.inst)?);
    (!site.data().flags.contains(Flags::MUSTTAIL)).then_some(name)
}

fn constant_string(site: &Site) -> Option<Rewrite> {
    let (pool, data) = (site.pool(), site.data());
    let result = match (library_function(site)?, site.arguments(site.inst)) {
        ("strlen", &[text]) => library::constant_string(site.module, text)?.len() as i128,
        ("strcmp", &[left, right]) => match library::constant_string(site.module, left)?
            .cmp(library::constant_string(site.module, right)?)
        {
            Ordering::Less => -1,
            Ordering::Equal => 0,
            Ordering::Greater => 1,
        },
        _ => return None,
    };
    pool.int_bits(data.ty)?;
    site.replace_by(
        pool.int(data.ty, result),
        facts![site.called_value(site.inst)],
    )
}

fn simple_printf(site: &Site) -> Option<Rewrite> {
    let pool = site.pool();
    let (&format, arguments) = site.arguments(site.inst).split_first()?;
    let is_plain = site.data().ty == Type::I32 && site.data().operands.len() == arguments.len() + 2;
    if !is_plain || !site.is_unused(site.inst) || library_function(site)? != "printf" {
        return None;
    }
    let (name, what, argument) = match (library::constant_string(site.module, format)?, arguments) {
        (b"%s\n", &[text]) if site.type_of(text) == Type::PTR => ("puts", "line", text),
        (b"%c", &[code]) if site.type_of(code) == Type::I32 => ("putchar", "character", code),
        (&[byte], []) if byte != b'%' => (
            "putchar",
            "character",
            pool.int(Type::I32, byte.into()).into(),
        ),
        _ => return None,
    };
    let ty = pool.function_type(Type::I32, &[site.type_of(argument)], false);
    if !is_library_name(site, name, ty) {
        return None;
    }
    let signature = pool.signature(SignatureData::plain(ty));
    site.edit(facts![name, what], move |step, call| {
        let callee = step.declare_function(name, signature);
        let simpler = step.build(At::Before(call)).call(callee, &[argument]);
        step.supersede(call, simpler);
    })
}

/// Whether the name is free, or declared as the library has it. A program may define its own `puts`.
fn is_library_name(site: &Site, name: &str, ty: Type) -> bool {
    let (module, pool) = (site.module, site.pool());
    let is_declared_so = |global| {
        let signature = module.header(global).signature();
        module.body(global).is_none()
            && signature.is_some_and(|signature| pool.signature_data(signature).ty == ty)
    };
    library::allows_builtin(site.body(), name) && module.find(name).is_none_or(is_declared_so)
}
