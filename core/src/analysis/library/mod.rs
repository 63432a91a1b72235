//! What is known of the C library's functions.

use crate::ir::*;

const RETURNING_TWICE: &[&str] = &[
    "setjmp",
    "_setjmp",
    "_setjmp3",
    "_setjmpex",
    "sigsetjmp",
    "__sigsetjmp",
    "__sigsetjmp_cancel",
    "savectx",
    "getcontext",
    "swapcontext",
    "vfork",
    "llvm.eh.sjlj.setjmp",
];

/// Whether a call of the function may return again later, as one of `setjmp` does. The name is
/// enough, because IR that is written or cut down by hand leaves the attribute out.
pub fn returns_twice(module: &Module, function: Global) -> bool {
    let attributes = module.function_attrs(function);
    module.pool().has_attr(attributes, "returns_twice")
        || RETURNING_TWICE.contains(&module.name_text(function))
}
