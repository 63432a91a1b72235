//! What is known of the functions that a program gets from the system: the C library's, some of
//! POSIX's and C++'s, and LLVM's intrinsics. Analyses and passes ask here, and keep no lists of names.

mod description;
pub mod formats;
mod table;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use description::*;

use crate::ir::semantics::{self, Intrinsic};
use crate::ir::*;

/// The functions that the rest of the library allocates with.
pub const ALLOCATOR: [&str; 4] = ["malloc", "calloc", "realloc", "free"];

static BY_NAME: LazyLock<FxHashMap<String, &Description>> = LazyLock::new(|| entries().collect());

fn entries() -> impl Iterator<Item = (String, &'static Description)> {
    let plain = table::FUNCTIONS.iter().chain([&table::OPAQUE]);
    let math = (table::MATH.iter()).flat_map(|row| ["", "f", "l"].map(|suffix| (row, suffix)));
    let rows = plain.map(|row| (row, "")).chain(math);
    rows.flat_map(|(row, suffix)| {
        let names = row.names.split(' ');
        names.map(move |name| (format!("{name}{suffix}"), row))
    })
}

/// What the system's function of this name does, whatever a module makes of the name.
pub fn named(name: &str) -> Option<&'static Description> {
    use Intrinsic::*;
    // glibc's headers choose among the versions of `scanf` and `strtol` with a prefix.
    let unversioned = ["__isoc99_", "__isoc23_"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix));
    if let Some(&found) = BY_NAME.get(unversioned.unwrap_or(name)) {
        return Some(found);
    }
    Some(match Intrinsic::named(name) {
        Some(MemCpy | MemMove) => &table::COPY_INTRINSIC,
        Some(MemSet) => &table::FILL_INTRINSIC,
        Some(VaCopy) => &table::LIST_INTRINSIC,
        Some(Trap) => &table::TRAP_INTRINSIC,
        Some(
            MemSetPattern | MaskedLoad | MaskedStore | MaskedGather | MaskedScatter | LoadRelative,
        ) => &table::OPAQUE,
        Some(_) => &table::PLAIN_INTRINSIC,
        None if name.starts_with("llvm.dbg.") => &table::PLAIN_INTRINSIC,
        None if has_system_prefix(name) => &table::OPAQUE,
        None => return None,
    })
}

/// The description of a function that the module only declares.
pub fn describe(module: &Module, function: Global) -> Option<&'static Description> {
    module.header(function).signature()?;
    match module.body(function) {
        Some(_) => None,
        None => named(module.name_text(function)),
    }
}

/// The description of a call's callee, if the call fits it. One that does not may be meant for a
/// function of the same name in another file.
pub fn of_call(function: Body, call: Inst) -> Option<&'static Description> {
    let callee = function.callee(call)?;
    // The verifier checks the calls of intrinsics.
    let is_intrinsic = function.module.is_intrinsic(callee);
    describe(function.module, callee)
        .filter(|it| is_intrinsic || it.is_opaque() || fits(it, &function, call))
}

/// As [`of_call`], but an allocator may also be declared with integers for its pointers, as it is in old
/// C that includes no header.
pub fn of_old_call(function: Body, call: Inst) -> Option<&'static Description> {
    let as_allocator = || {
        let callee = function.callee(call)?;
        let has_arguments = !function.arguments(call).is_empty();
        describe(function.module, callee)
            .filter(|_| has_arguments && ALLOCATOR.contains(&function.module.name_text(callee)))
    };
    of_call(function, call).or_else(as_allocator)
}

/// As [`of_call`], if the optimizer may also rely on what the standard says of the function. That
/// is what `-fno-builtin` forbids.
pub fn builtin(function: Body, call: Inst) -> Option<&'static Description> {
    let description = of_call(function, call)?;
    let (module, pool, callee) = (function.module, function.pool(), function.callee(call)?);
    let own = Call::of(&function, call)?.signature.function_attrs;
    let has = |key| pool.has_attr(own, key) || module.has_attr(callee, key);
    let is_forbidden = has("nobuiltin") || has("strictfp");
    (!is_forbidden && allows_builtin(function, module.name_text(callee))).then_some(description)
}

/// Whether this function's calls of that name may be taken to mean the library's.
pub fn allows_builtin(caller: Body, name: &str) -> bool {
    let pool = caller.pool();
    let attributes = pool.attrs(caller.module.function_attrs(caller.global()));
    !attributes.iter().any(|attribute| {
        let key = pool.text(attribute.key);
        key == "no-builtins" || key.strip_prefix("no-builtin-") == Some(name)
    })
}

/// Old C declares these functions with other integer types, or not at all. So this asks only that
/// pointers and numbers are not confused.
fn fits(description: &Description, function: &Function, call: Inst) -> bool {
    let (pool, arguments) = (function.pool(), function.arguments(call));
    let is_pointer = |value: Value| pool.is_pointer(function.type_of(value));
    let parameters = description.parameters;
    let count = match parameters.last() {
        Some(Parameter::Format(_)) => parameters.len(),
        _ => parameters.len().max(arguments.len()),
    };
    let argument_fits = |position| match (parameters.get(position), arguments.get(position)) {
        (Some(Parameter::Number) | None, argument) => argument.is_none_or(|&it| !is_pointer(it)),
        (Some(_), argument) => argument.is_some_and(|&it| is_pointer(it) || pool.is_zero(it)),
    };
    let gives_pointer = description.result != Outcome::Value;
    (0..count).all(argument_fits)
        && (function.is_unused(call) || is_pointer(call.into()) == gives_pointer)
}

/// Whether a call of the function may return again later, as one of `setjmp` does. The name is
/// enough, because IR that is written or cut down by hand leaves the attribute out.
pub fn returns_twice(module: &Module, function: Global) -> bool {
    let attributes = module.function_attrs(function);
    module.pool().has_attr(attributes, "returns_twice")
        || (BY_NAME.get(module.name_text(function)))
            .is_some_and(|known| known.control == Control::ReturnsTwice)
}

/// Whether the library itself uses the variable of this name.
pub fn uses_variable(name: &str) -> bool {
    table::VARIABLES.split(' ').any(|known| known == name)
}

/// Whether the name is of a kind that only the system defines.
pub fn has_system_prefix(name: &str) -> bool {
    // C++'s run-time type information for a built-in type or a pointer to one, such as `_ZTIi`.
    let is_basic_type = |ty: &str| ty.len() <= 3 && ty.bytes().all(|it| it.is_ascii_alphabetic());
    (table::SYSTEM_PREFIXES.split(' ')).any(|prefix| name.starts_with(prefix))
        || name.strip_prefix("_ZTI").is_some_and(is_basic_type)
}

/// Whether the module exports something of its own under this name, which the linker then prefers
/// to the library's.
pub fn is_replaced(module: &Module, name: &str) -> bool {
    module.find(name).is_some_and(|global| {
        let linkage = module.header(global).linkage;
        describe(module, global).is_none()
            && !linkage.is_local()
            && linkage != Linkage::AvailableExternally
    })
}

/// Whether the program has an allocator of its own, which the library then calls.
pub fn has_own_allocator(module: &Module) -> bool {
    ALLOCATOR.iter().any(|name| is_replaced(module, name))
}

/// The bytes before the terminating zero of a string that can never change.
pub fn constant_string(module: &Module, pointer: Value) -> Option<&[u8]> {
    let pool = module.pool();
    let (global, offset) = semantics::base_and_offset(pool, pointer.as_const()?)?;
    let GlobalKind::Variable { ty, .. } = module.header(global).kind else {
        return None;
    };
    pool.element_count(ty)?;
    let contents = semantics::load(module, module.address(global), ty)?;
    let rest = match pool.const_kind(contents) {
        ConstKind::Bytes(bytes) => bytes.get(usize::try_from(offset).ok()?..)?,
        ConstKind::Zero if offset == 0 => &[0],
        _ => return None,
    };
    Some(&rest[..rest.iter().position(|&byte| byte == 0)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_is_in_two_rows() {
        assert_eq!(entries().count(), BY_NAME.len());
        assert!(!BY_NAME.contains_key(""));
    }

    #[test]
    fn a_call_must_not_confuse_pointers_and_numbers() {
        let text = "
            declare ptr @malloc(i32)
            declare i32 @free(...)
            declare i32 @read(ptr)
            declare i32 @strdup(...)
            define i32 @f() {
              %narrow = call ptr @malloc(i32 8)
              %unprototyped = call i32 (...) @free(ptr %narrow)
              %namesake = call i32 @read(ptr %narrow)
              %truncated = call i32 (...) @strdup(ptr %narrow)
              ret i32 %truncated
            }";
        let (module, _) = crate::text::read(text).unwrap();
        let body = Body::of(&module, module.find("f").unwrap());
        let is_known = |call| of_call(body, call).is_some();
        let known: Vec<bool> = body.all_insts().take(4).map(is_known).collect();
        assert_eq!(known, [true, true, false, false]);
    }
}
