//! Which calls surely come back, and just once.
//!
//! What flows into a block flows out of it again, unless it calls something that exits, throws or
//! longjmps, or that returns twice as `setjmp` does. A function that only loops for ever does no
//! harm, since then no profile is written.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Analyses, ModuleAnalysis, effects};
use crate::ir::*;

/// C library functions that always return, and call none of the program's. Any other is suspect.
const HARMLESS: &str = "\
    abs atof atoi atol bcmp calloc ceil cos exp fabs fclose feof fflush fgetc fgets floor fmod fopen \
    fprintf fputc fputs fread free fwrite getc getchar isalnum isalpha isdigit islower isspace isupper \
    labs log malloc memchr memcmp memcpy memmove memset pow printf putc putchar puts rand realloc \
    sin snprintf sprintf sqrt srand strcat strchr strcmp strcpy strdup strlen strncmp strncpy strrchr \
    strstr strtod strtol strtoul tolower toupper __ctype_b_loc __errno_location __isoc99_scanf \
    __isoc99_sscanf __isoc23_scanf __isoc23_sscanf";

/// The intrinsics that need not return begin with one of these.
const SUSPECT_INTRINSICS: &[&str] = &[
    "llvm.trap",
    "llvm.debugtrap",
    "llvm.ubsantrap",
    "llvm.eh.",
    "llvm.coro.",
    "llvm.experimental.",
    "llvm.wasm.",
];

/// Once a signal has a handler, the program may exit or longjmp from any instruction.
const INSTALL_HANDLERS: &[&str] = &["signal", "sigaction", "sigset", "__sysv_signal"];

pub struct Returning {
    /// The functions with a body from which control may not come back.
    unreliable: FxHashSet<Global>,
    has_signal_handlers: bool,
}

enum Return {
    Sure,
    /// Sure if it is sure for each call in this function.
    AsFor(Global),
    Unsure,
}

impl ModuleAnalysis for Returning {
    fn compute(module: &Module, _: &Analyses) -> Self {
        let mut callers = FxHashMap::<Global, Vec<Global>>::default();
        let mut pending = Vec::new();
        for (caller, function) in module.functions() {
            for inst in function.all_insts() {
                match classify(module, function, inst) {
                    Return::Sure => {}
                    Return::AsFor(callee) => callers.entry(callee).or_default().push(caller),
                    Return::Unsure => pending.push(caller),
                }
            }
        }
        let mut unreliable = FxHashSet::default();
        while let Some(function) = pending.pop() {
            if unreliable.insert(function) {
                pending.extend(callers.remove(&function).unwrap_or_default());
            }
        }
        let is_declared = |name: &&str| module.find(name).is_some();
        Self {
            unreliable,
            has_signal_handlers: INSTALL_HANDLERS.iter().any(is_declared),
        }
    }
}

impl Returning {
    /// Whether the block may be entered more or less often than its end is reached.
    pub fn may_leak(&self, module: &Module, function: &Function, block: Block) -> bool {
        let leaks = |inst| match classify(module, function, inst) {
            Return::Sure => false,
            Return::AsFor(callee) => self.unreliable.contains(&callee),
            Return::Unsure => true,
        };
        self.has_signal_handlers || function.insts(block).any(leaks)
    }
}

fn classify(module: &Module, function: &Function, inst: Inst) -> Return {
    let op = function.op(inst);
    // Nothing may stand between a musttail call and its `ret`, so that end cannot be counted.
    if op == Op::Resume || function.flags(inst).contains(Flags::MUSTTAIL) {
        return Return::Unsure;
    }
    if op.signature().is_none() {
        return Return::Sure;
    }
    let Some(callee) = function.callee(inst) else {
        return Return::Unsure;
    };
    let has = |key| module.pool().has_attr(module.function_attrs(callee), key);
    if effects::returns_twice(module, function, inst) || module.is_replaceable(callee) {
        return Return::Unsure;
    }
    if module.body(callee).is_some() {
        return Return::AsFor(callee);
    }
    let is_declaration = module.header(callee).signature().is_some();
    let is_promised = has("willreturn") && has("nounwind");
    match is_declaration && (is_promised || is_harmless(module.name_text(callee))) {
        true => Return::Sure,
        false => Return::Unsure,
    }
}

fn is_harmless(name: &str) -> bool {
    match name.starts_with("llvm.") {
        true => !SUSPECT_INTRINSICS.iter().any(|bad| name.starts_with(bad)),
        false => HARMLESS.split(' ').any(|harmless| harmless == name),
    }
}
