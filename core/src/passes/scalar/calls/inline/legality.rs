//! Whether a function's body means the same in its caller as on its own.

use rustc_hash::FxHashSet;

use crate::analysis::address::alloca_size;
use crate::analysis::{effects, library};
use crate::ir::*;
use crate::target::convention;
use crate::trace::Context;
use crate::transform::cloning::Template;

/// Intrinsics that speak of the function that they stand in, by the start of their names.
const BOUND_TO_FRAME: &[&str] = &[
    "llvm.localescape",
    "llvm.frameaddress",
    "llvm.returnaddress",
    "llvm.addressofreturnaddress",
    "llvm.sponentry",
    "llvm.eh.sjlj.",
    "llvm.eh.return",
    "llvm.eh.dwarf.cfa",
    "llvm.coro.",
    "llvm.gcroot",
    "llvm.icall.branch.funnel",
    "llvm.stackprotector",
    "llvm.experimental.deoptimize",
    "llvm.experimental.gc.statepoint",
    "llvm.experimental.patchpoint",
    "llvm.experimental.stackmap",
    "llvm.experimental.convergence.",
];

/// Attributes that change what a function's code means, or how it is built.
const MUST_MATCH: &[&str] = &[
    "strictfp",
    "null_pointer_is_valid",
    "denormal-fp-math",
    "denormal-fp-math-f32",
    "use-soft-float",
    "noprofile",
    "safestack",
    "shadowcallstack",
    "sanitize_address",
    "sanitize_hwaddress",
    "sanitize_memory",
    "sanitize_memtag",
    "sanitize_thread",
];

/// What is worked out once for all calls of a function.
pub struct Callee {
    pub global: Global,
    /// Its reachable blocks, the entry first.
    pub template: Template,
    /// The functions that it calls, each as often as it does.
    pub calls: Vec<Global>,
    /// The bytes of its stack slots.
    pub frame_size: u64,
    pub has_handlers: bool,
    obstacle: Option<&'static str>,
}

impl Callee {
    pub fn new(module: &Module, global: Global) -> Self {
        let body = Body::of(module, global);
        let reachable: FxHashSet<Block> = body.reverse_postorder().into_iter().collect();
        let blocks = || body.blocks().filter(|block| reachable.contains(block));
        let insts = || blocks().flat_map(|block| body.insts(block));
        let slots = insts().filter(|&inst| matches!(body.op(inst), Op::Alloca(..)));
        Self {
            global,
            template: Template::new(body, blocks()),
            calls: insts().filter_map(|inst| body.callee(inst)).collect(),
            frame_size: slots
                .filter_map(|slot| alloca_size(&body, slot))
                .fold(0, u64::saturating_add),
            has_handlers: insts().any(|inst| matches!(body.op(inst), Op::LandingPad | Op::Resume)),
            obstacle: obstacle_in_header(module, global)
                .or_else(|| insts().find_map(|inst| obstacle_in_body(module, global, inst))),
        }
    }
}

fn obstacle_in_header(module: &Module, global: Global) -> Option<&'static str> {
    let has = |key| module.has_attr(global, key);
    let passes = |key| module.has_param_attr(global, key);
    if module.is_replaceable(global) {
        Some("the linker may put another definition in its place")
    } else if has("naked") || has("presplitcoroutine") || library::returns_twice(module, global) {
        Some("it manages its own stack frame")
    } else if passes("inalloca") || passes("preallocated") || passes("swifterror") {
        Some("it takes an argument in a way that only a real call provides")
    } else if !module.function(global).address_taken().is_empty() {
        Some("the address of one of its blocks is taken")
    } else {
        None
    }
}

fn obstacle_in_body(module: &Module, global: Global, inst: Inst) -> Option<&'static str> {
    let body = Body::of(module, global);
    let has = |key| effects::call_attr(body, inst, key).is_some();
    let name = body
        .callee(inst)
        .map_or("", |callee| module.name_text(callee));
    match body.op(inst) {
        Op::Alloca(..) if !body.is_fixed_slot(inst) => {
            Some("it allocates stack as it runs, which only returning gives back")
        }
        Op::IndirectBr | Op::CallBr(_) => Some("it jumps to computed addresses"),
        Op::CatchSwitch { .. } | Op::CleanupPad => Some("it handles exceptions in funclets"),
        _ if body.callee(inst) == Some(global) => {
            Some("it calls itself; tailcallelim may turn that into a loop")
        }
        _ if name.starts_with("llvm.va_start") => Some("it reads a variable number of arguments"),
        _ if BOUND_TO_FRAME.iter().any(|start| name.starts_with(start)) => {
            Some("it looks at its own stack frame")
        }
        _ if effects::returns_twice(body, inst) => {
            Some("it calls a function that returns twice, as setjmp does")
        }
        _ if has("noduplicate") => Some("it makes a call that may not be copied"),
        _ if body.flags(inst).contains(Flags::MUSTTAIL) => {
            Some("it makes a call that must stay a tail call")
        }
        _ => None,
    }
}

/// Why this call must stay, in words that follow a colon.
pub fn obstacle(cx: &Context, call: Inst, callee: &Callee) -> Option<&'static str> {
    let (module, pool) = (cx.module(), cx.pool());
    let used = pool.signature_data(cx.op(call).signature()?);
    let declared = pool.signature_data(module.header(callee.global).signature()?);
    let personalities = [cx.global(), callee.global].map(|global| personality(module, global));
    if effects::call_attr(cx.body(), call, "noinline").is_some() {
        match pool.has_attr(declared.function_attrs, "optnone") {
            true => {
                Some("it is marked noinline; if that is clang's stamp for -O0, run strip-o0 first")
            }
            false => Some("it is marked noinline"),
        }
    } else if callee.obstacle.is_some() {
        callee.obstacle
    } else if callee.global == cx.global() {
        Some("it calls itself")
    } else if (used.ty, used.convention) != (declared.ty, declared.convention) {
        Some("the call does not match its type or calling convention")
    } else if !used.bundles.is_empty()
        || cx.flags(call).contains(Flags::MUSTTAIL)
        || matches!(cx.op(call), Op::CallBr(_))
    {
        Some("the call carries demands that a copy of the body would not meet")
    } else if callee.has_handlers
        && matches!(personalities, [Some(own), Some(other)] if own != other)
    {
        Some("it handles exceptions in another way than its caller")
    } else if let (Op::Invoke(_), Some(&Value::Block(handler))) =
        (cx.op(call), cx.operands(call).last())
        && cx
            .first_non_phi(handler)
            .is_none_or(|pad| cx.op(pad) != Op::LandingPad)
    {
        Some("the caller handles exceptions in funclets")
    } else if copies_into_other_space(cx, call) {
        Some("an argument would have to be copied into another address space")
    } else if !is_built_alike(module, cx.global(), callee.global) {
        Some("it is built for another processor or with other options than its caller")
    } else {
        None
    }
}

/// The entry block, if it makes a call that may not leave it, and so cannot be split.
pub fn unsplittable_entry(cx: &Context) -> Option<Block> {
    let must_stay = |inst| {
        cx.callee(inst)
            .is_some_and(|callee| cx.module().belongs_in_entry(callee))
    };
    cx.entry().filter(|&entry| cx.insts(entry).any(must_stay))
}

fn copies_into_other_space(cx: &Context, call: Inst) -> bool {
    let pool = cx.pool();
    let mut arguments = cx.arguments(call).iter().enumerate();
    arguments.any(|(position, &argument)| {
        cx.type_of(argument) != pool.slot_pointer()
            && effects::signatures(cx.body(), call)
                .any(|data| pool.has_attr(data.param(position), "byval"))
    })
}

/// The routine that the unwinder asks about the function's handlers.
pub fn personality(module: &Module, function: Global) -> Option<Const> {
    let GlobalKind::Function { extras, .. } = &module.header(function).kind else {
        return None;
    };
    let found = extras
        .iter()
        .find(|&&(key, _)| module.pool().text(key) == "personality");
    found.map(|&(_, routine)| routine)
}

fn is_built_alike(module: &Module, caller: Global, callee: Global) -> bool {
    let pool = module.pool();
    let attr = |function, key| pool.attr(module.function_attrs(function), key);
    let features = |function| convention::features(module, function);
    let collector = |function| {
        let mut clauses = module.header(function).clauses.iter();
        clauses.find(|&&(key, _)| pool.text(key) == "gc").copied()
    };
    let is_available =
        |wanted: &str| wanted.is_empty() || features(caller).split(',').any(|own| own == wanted);
    // The callee may be the very `memcpy` that the caller would be allowed to call instead.
    let is_obeyed = |attribute: &Attribute| {
        let key = pool.text(attribute.key);
        !key.starts_with("no-builtin")
            || module.has_attr(caller, key)
            || module.has_attr(caller, "no-builtins")
    };
    let can_take_more_features = || {
        features(callee).split(',').all(is_available)
            && !convention::calls_with_wide_vectors(Body::of(module, callee))
    };
    MUST_MATCH
        .iter()
        .all(|key| attr(caller, key) == attr(callee, key))
        && (features(caller) == features(callee) || can_take_more_features())
        && collector(caller) == collector(callee)
        && pool
            .attrs(module.function_attrs(callee))
            .iter()
            .all(is_obeyed)
}
