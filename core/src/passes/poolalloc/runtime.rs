//! Imports the allocator of `runtime.ll` into the module, a function at a time, as each is first
//! needed. The result links against the C library alone.
//!
//! A name that the program has taken gets a suffix. So what marks a function as the runtime's is an
//! attribute, which holds the name that it has in `runtime.ll`.

use rustc_hash::FxHashMap;

use super::rules;
use crate::analysis::library::ALLOCATOR;
use crate::exec::watch::PoolCall;
use crate::ir::*;
use crate::text;
use crate::trace::{Step, facts};

const SOURCE: &str = include_str!("runtime.ll");
const MARK: &str = "passwalk-runtime";
const DESCRIPTOR: &str = "passwalk.pool";

/// The intrinsics that the runtime uses, and the functions that code generators turn them into.
const LOWERED: [(&str, &str); 2] = [("llvm.memset.", "memset"), ("llvm.memcpy.", "memcpy")];

/// The functions of the C library that the runtime calls.
pub fn imports() -> impl Iterator<Item = &'static str> {
    ALLOCATOR.into_iter().chain(LOWERED.map(|(_, name)| name))
}

/// The function's name in `runtime.ll`, if it is one of the runtime's.
pub fn runtime_name(module: &Module, function: Global) -> Option<&str> {
    let pool = module.pool();
    match pool.attr(module.function_attrs(function), MARK)? {
        AttrValue::Quoted(name) => Some(pool.text(name)),
        _ => None,
    }
}

/// What each of the module's runtime functions does, for a run that watches the heap.
pub fn pool_functions(module: &Module) -> FxHashMap<Global, PoolCall> {
    let describe = |(function, _)| {
        let call = match runtime_name(module, function)?.split('_').next()? {
            "poolalloc" => PoolCall::Allocate,
            "poolcalloc" => PoolCall::AllocateZeros,
            "poolrealloc" => PoolCall::Reallocate,
            "poolfree" => PoolCall::Free,
            _ => PoolCall::Other,
        };
        Some((function, call))
    };
    module.functions().filter_map(describe).collect()
}

pub struct Runtime(Donor);

impl Runtime {
    pub fn read() -> Self {
        let (mut module, _) = text::read_all(&[(SOURCE, 0)]).expect("the runtime is valid IR");
        let pool = module.pool().clone();
        for function in module.functions().map(|it| it.0).collect::<Vec<_>>() {
            let mark = AttrValue::Quoted(pool.symbol(module.name_text(function)));
            let marked = pool.with_attr(module.function_attrs(function), MARK, mark);
            Editor::new(&mut module, None).set_function_attrs(function, marked);
        }
        Self(Donor::new(module).without_spans())
    }

    /// The type of a pool's descriptor.
    pub fn descriptor_type(&mut self, step: &mut Step) -> Type {
        let (pool, preamble) = (self.0.module().pool(), self.0.module().preamble());
        let is_descriptor = |ty: &&Type| pool.struct_name(**ty) == Some(pool.name(DESCRIPTOR));
        let descriptor = *(preamble.named_types.iter().find(is_descriptor)).expect("it has one");
        step.import_type(&mut self.0, descriptor)
    }

    /// The module's copy of a function of the runtime. Adds it, and all that it calls, if need be.
    pub fn function(&mut self, step: &mut Step, name: &str) -> Global {
        let wanted = self.0.module().find(name).expect("the runtime has it");
        if self.0.counterpart(wanted).is_none() {
            let subject = step.pool().symbol(name);
            step.sub_step(&rules::RUNTIME, facts![subject], |step| {
                self.import(step, wanted)
            });
        }
        self.0.counterpart(wanted).expect("it has been imported")
    }

    fn import(&mut self, step: &mut Step, wanted: Global) {
        for needed in self.0.needed_for(&[wanted]) {
            if self.0.module().body(needed).is_none() {
                make_way_for(step, self.0.module().name_text(needed));
            }
        }
        (step.import(&mut self.0, &[wanted])).expect("all that it defines is private");
    }
}

/// Renames the `static` function or variable, if any, that a call of the library would bind to.
fn make_way_for(step: &mut Step, callee: &str) {
    let lowered = LOWERED.iter().find(|(start, _)| callee.starts_with(start));
    let namesake = step.module().find(lowered.map_or(callee, |(_, name)| name));
    let Some(global) = namesake.filter(|&it| step.module().header(it).linkage.is_local()) else {
        return;
    };
    let old = step.module().header(global).name;
    let new = step.pool().derived_name(old, ".own");
    step.sub_step(&rules::RENAME, facts![global], |step| {
        step.edit_header(global, |header| header.name = new);
    });
}
