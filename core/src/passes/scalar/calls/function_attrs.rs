//! Works out what each function cannot do, and says so in its attributes.
//!
//! ```text
//! define i32 @first(ptr %p) {        define i32 @first(ptr %p) memory(argmem: read) nounwind willreturn {
//!   %v = load i32, ptr %p      =>      ...
//!   ret i32 %v
//! ```
//!
//! Other passes look at one function at a time, and assume the worst of a call. With these
//! attributes they can hoist it, reuse its result, or erase it. Callees go first, and functions
//! that call each other share one verdict.
//!
//! Needs nothing. Leaves a function alone if the linker may choose another copy of it.

use rustc_hash::FxHashSet;

use crate::analysis::address::Address;
use crate::analysis::call_graph::CallGraph;
use crate::analysis::effects::{self, Effects};
use crate::analysis::loop_hints;
use crate::ir::*;
use crate::trace::{Context, Fact, Rule, facts};

static INFER: Rule = Rule {
    name: "infer",
    facts: "function attributes meanings",
    title: "mark {function} as {attributes}",
    why: "Going by its own code and the attributes of what it calls, {function} {meanings..}.",
};

/// An attribute that has been proved, with what it means.
struct Finding {
    key: &'static str,
    arguments: Option<&'static str>,
    meaning: &'static str,
}

pub fn run(cx: &mut Context) -> Result<(), Complaint> {
    let graph = cx.analyses().of_module::<CallGraph>(cx.module());
    for component in graph.components() {
        if component
            .iter()
            .all(|&member| is_final(cx.module(), member))
        {
            let effects = effects_of(cx.module(), component, graph.is_recursive(component[0]));
            for &member in component {
                add_findings(cx, member, effects);
            }
        }
    }
    Ok(())
}

/// Whether this pass would find that a function only reads memory, and always returns.
pub fn would_prove_harmless(module: &Module, function: Global) -> bool {
    is_final(module, function) && {
        let body = Body::of(module, function);
        let is_recursive = body
            .all_insts()
            .any(|inst| body.callee(inst) == Some(function));
        let effects = effects_of(module, &[function], is_recursive);
        !effects.writes() && effects.always_continues()
    }
}

/// Whether the body that we see is the one that will run. Another module's copy of an `inline`
/// function does the same, but may still make an access that was optimized away here.
fn is_final(module: &Module, function: Global) -> bool {
    let linkage = module.header(function).linkage;
    let has = |key| module.has_attr(function, key);
    module.body(function).is_some()
        && (linkage == Linkage::External || linkage.is_local())
        && !module.is_replaceable(function)
        && !has("naked")
        && !has("presplitcoroutine")
}

fn effects_of(module: &Module, component: &[Global], is_recursive: bool) -> Effects {
    let members: FxHashSet<Global> = component.iter().copied().collect();
    let mut total = Effects {
        operands: Access::empty(),
        hidden: Access::empty(),
        elsewhere: Access::empty(),
        sets_errno: false,
        may_unwind: false,
        may_not_return: is_recursive,
    };
    for &member in component {
        let body = Body::of(module, member);
        let stays_among_members = |call: Inst| {
            body.callee(call)
                .is_some_and(|callee| members.contains(&callee))
                && effects::signatures(body, call).all(|data| data.bundles.is_empty())
        };
        for inst in body.all_insts().filter(|&inst| !stays_among_members(inst)) {
            add_effects(&mut total, body, inst);
        }
        // The call itself uses up an argument that is passed in these ways.
        if ["inalloca", "preallocated"]
            .iter()
            .any(|key| module.has_param_attr(member, key))
        {
            total.operands = Access::all();
        }
    }
    // What one member reaches through a parameter may be any memory of the member that called it.
    if is_recursive {
        total.elsewhere |= total.operands;
    }
    total.may_not_return = total.may_not_return || may_loop_for_ever(module, component[0], total);
    total
}

fn add_effects(total: &mut Effects, body: Body, inst: Inst) {
    let own = effects::of(body, inst);
    total.may_unwind |= own.may_unwind;
    total.may_not_return |= own.may_not_return;
    total.elsewhere |= own.elsewhere | own.hidden;
    if own.sets_errno {
        total.elsewhere |= Access::WRITE;
    }
    if own.operands.is_empty() {
        return;
    }
    let pointers = match body.op(inst) {
        Op::Load(_) | Op::Store(_) => &[body.address(inst)],
        Op::Call(_) | Op::Invoke(_) => body.arguments(inst),
        _ => body.operands(inst),
    };
    let pool = body.pool();
    let is_pointer = |&&value: &&Value| pool.is_pointer(pool.scalar_type(body.type_of(value)));
    for &pointer in pointers.iter().filter(is_pointer) {
        match Address::of(&body, pointer).base {
            // No caller can tell what happened in a frame that is gone.
            Value::Inst(slot) if matches!(body.op(slot), Op::Alloca(..)) => {}
            Value::Arg(_) => total.operands |= own.operands,
            _ => total.elsewhere |= own.operands,
        }
    }
}

/// C and C++ promise that a loop without side effects ends, and mark those loops `mustprogress`.
fn may_loop_for_ever(module: &Module, function: Global, effects: Effects) -> bool {
    let body = Body::of(module, function);
    let mut passed = FxHashSet::default();
    body.reverse_postorder().into_iter().any(|block| {
        passed.insert(block);
        let back_edges = body
            .successors(block)
            .filter(|to| passed.contains(to))
            .count();
        let is_promised = || loop_hints::must_progress_at(body, block, back_edges == 1);
        back_edges > 0 && (effects.writes() || !is_promised())
    })
}

fn findings(effects: Effects) -> impl Iterator<Item = Finding> {
    let (nothing, read) = (Access::empty(), Access::READ);
    let memory = match (effects.elsewhere, effects.operands) {
        both if both == (nothing, nothing) => Some(("none", "touches no memory but its own stack")),
        both if both == (nothing, read) => {
            Some(("argmem: read", "only reads what its arguments point to"))
        }
        _ if !effects.writes() => Some(("read", "only reads memory")),
        (elsewhere, _) if elsewhere == nothing => Some((
            "argmem: readwrite",
            "touches only what its arguments point to",
        )),
        (elsewhere, _) if elsewhere == read => Some((
            "read, argmem: readwrite",
            "writes only what its arguments point to",
        )),
        _ => None,
    };
    let finding = |key, arguments, meaning| Finding {
        key,
        arguments,
        meaning,
    };
    let all = [
        memory.map(|(arguments, meaning)| finding("memory", Some(arguments), meaning)),
        (!effects.may_unwind).then(|| finding("nounwind", None, "never throws")),
        (!effects.may_not_return).then(|| finding("willreturn", None, "always returns")),
    ];
    all.into_iter().flatten()
}

fn add_findings(cx: &mut Context, function: Global, effects: Effects) {
    let pool = cx.pool().clone();
    let mut attrs = cx.module().function_attrs(function);
    let has = |key: &&str| pool.has_attr(attrs, key);
    let is_news = |finding: &Finding| match finding.key {
        "memory" => !MemoryUse::ATTRIBUTES.iter().any(has),
        "willreturn" => !["willreturn", "noreturn"].iter().any(has),
        key => !has(&key),
    };
    let news: Vec<Finding> = findings(effects).filter(is_news).collect();
    if news.is_empty() {
        return;
    }
    let mut spellings = Vec::new();
    for Finding { key, arguments, .. } in &news {
        let value = arguments.map_or(AttrValue::None, |list| {
            AttrValue::Arguments(pool.symbol(list))
        });
        attrs = pool.with_attr(attrs, key, value);
        spellings.push(arguments.map_or(key.to_string(), |list| format!("{key}({list})")));
    }
    let mut facts = facts![function, pool.symbol(&spellings.join(" "))].to_vec();
    facts.extend(news.iter().map(|finding| Fact::from(finding.meaning)));
    cx.step(&INFER, &facts, |step| {
        step.set_function_attrs(function, attrs);
        // `writable` lets an optimizer add stores, which would break the new promise.
        if !MemoryUse::of(&pool, attrs).operands.contains(Access::WRITE) {
            step.edit_signature(function, |signature| {
                for set in &mut signature.param_attrs {
                    *set = pool.without_attrs(*set, &["writable"]);
                }
            });
        }
    });
}
