//! Which calls surely come back, and just once.
//!
//! What flows into a block flows out of it again, unless it calls something that exits, throws or
//! longjmps, or that returns twice as `setjmp` does. A function that only loops for ever does no
//! harm, since then no profile is written.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::library::{self, Control};
use crate::analysis::{Analyses, ModuleAnalysis, effects};
use crate::ir::*;

pub struct Returning {
    /// The functions with a body from which control may not come back.
    unreliable: FxHashSet<Global>,
    /// Once a signal has a handler, the program may exit or longjmp from any instruction.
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
                match classify(Body::new(module, function), inst) {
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
        let installs_handler = |global| {
            let known = library::named(module.name_text(global));
            known.is_some_and(|known| known.control == Control::InstallsHandler)
        };
        Self {
            unreliable,
            has_signal_handlers: module.globals().any(installs_handler),
        }
    }
}

impl Returning {
    /// Whether the block may be entered more or less often than its end is reached.
    pub fn may_leak(&self, function: Body, block: Block) -> bool {
        let leaks = |inst| match classify(function, inst) {
            Return::Sure => false,
            Return::AsFor(callee) => self.unreliable.contains(&callee),
            Return::Unsure => true,
        };
        self.has_signal_handlers || function.insts(block).any(leaks)
    }
}

fn classify(function: Body, inst: Inst) -> Return {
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
    let has = |key| {
        function
            .pool()
            .has_attr(function.module.function_attrs(callee), key)
    };
    if effects::returns_twice(function, inst) || function.module.is_replaceable(callee) {
        return Return::Unsure;
    }
    if function.module.body(callee).is_some() {
        return Return::AsFor(callee);
    }
    let is_declaration = function.module.header(callee).signature().is_some();
    let is_promised = has("willreturn") && has("nounwind");
    let is_known = library::of_call(function, inst).is_some_and(|it| it.always_returns());
    match is_declaration && (is_promised || is_known) {
        true => Return::Sure,
        false => Return::Unsure,
    }
}
