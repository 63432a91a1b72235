//! The mechanics of inlining one call.
//!
//! ```text
//! before                    before
//! %r = call @f(%a)    =>    the blocks of @f, with %a for its parameter and a jump for each return
//! after                     %r = phi of what they returned
//!                           after
//! ```

use super::debug_info::Relocator;
use super::legality::{Callee, personality};
use super::unwinding;
use crate::ir::*;
use crate::trace::{Rule, Step, facts};
use crate::transform::cloning::ValueMap;
use crate::transform::edges;

/// Promises about all of a function's code. The caller keeps each only if the callee makes it too.
const SHARED_PROMISES: &[&str] = &[
    "mustprogress",
    "approx-func-fp-math",
    "less-precise-fpmad",
    "no-infs-fp-math",
    "no-nans-fp-math",
    "no-signed-zeros-fp-math",
    "unsafe-fp-math",
];

/// Demands on how code is built. They follow the callee's code into the caller.
const INHERITED_DEMANDS: &[&str] = &[
    "no-jump-tables",
    "noimplicitfloat",
    "probe-stack",
    "speculative_load_hardening",
];

/// The levels of stack protection, from the strongest down.
const PROTECTORS: [&str; 3] = ["sspreq", "sspstrong", "ssp"];

/// The widest vector, in bits, that a function passes or wants kept whole. Without it, any is.
const VECTOR_WIDTH: &str = "min-legal-vector-width";

static COPY_ARGUMENT: Rule = Rule {
    name: "copy-argument",
    facts: "argument",
    title: "copy the argument {argument}",
    why: "It is passed byval, so the callee works on a copy that the call used to make.",
};

static COPY_BODY: Rule = Rule {
    name: "copy-body",
    facts: "callee",
    title: "copy the body of {callee}",
    why: "In the copy each parameter is the call's argument. Its stack slots go to the caller's entry, so that a loop does not make them again and again.",
};

static CONNECT: Rule = Rule {
    name: "connect",
    facts: "call onward",
    title: "run the copy instead of {call}",
    why: "Control jumps into the copy, and each of its returns becomes a jump to {onward}, where the caller goes on.",
};

/// Gives the call's block, the copied ones, and the one in which the caller goes on.
pub fn splice(step: &mut Step, call: Inst, callee: &Callee) -> Vec<Block> {
    let head = step.block_of(call);
    let onward = make_onward_block(step, call, callee.global);
    let mut map = ValueMap::default();
    let copies_argument = bind_parameters(step, call, callee.global, &mut map);
    // A tail call promises not to touch its caller's frame, and the frame is now another.
    let keeps_tail_marks = step.flags(call).contains(Flags::TAIL) && !copies_argument;
    let mut copies = step.sub_step(&COPY_BODY, facts![callee.global], |step| {
        copy_body(step, call, callee, &mut map, onward, keeps_tail_marks)
    });
    step.sub_step(&CONNECT, facts![call, onward], |step| {
        // This comes first, because the result may be a call that is about to become an invoke.
        if let Some(result) = redirect_returns(step, call, &copies, onward) {
            step.replace_all_uses(call, result);
        }
        if matches!(step.op(call), Op::Invoke(_)) {
            unwinding::lead_to_handler(step, call, &mut copies);
        }
        step.build(At::Before(call)).jump(copies[0]);
        if let Some(jump) = step.next_inst(call) {
            step.erase(jump);
        }
        step.replace(call, call);
        adjust_caller(step, callee);
    });
    [&[head], &copies[..], &[onward]].concat()
}

/// Splits a block, and keeps the entry's stack slots in the entry.
pub fn split_before(step: &mut Step, first: Inst, name: Name) -> Block {
    let head = step.block_of(first);
    let tail = step.split_block(first, name);
    if step.entry() == Some(head) {
        move_slots_to_entry(step, tail);
    }
    tail
}

fn move_slots_to_entry(step: &mut Step, block: Block) {
    let is_fixed_slot = |&inst: &Inst| {
        matches!(step.op(inst), Op::Alloca(..))
            && step.operand(inst, 0).as_const().is_some()
            && !step.flags(inst).contains(Flags::INALLOCA)
    };
    for slot in step
        .insts(block)
        .rev()
        .filter(is_fixed_slot)
        .collect::<Vec<_>>()
    {
        step.move_inst(slot, entry_start(step));
    }
}

fn entry_start(function: &Function) -> At {
    At::Start(function.entry().expect("a function has an entry"))
}

fn make_onward_block(step: &mut Step, call: Inst, callee: Global) -> Block {
    let has_names = step.name(step.block_of(call)).symbol().is_some();
    let name = match has_names {
        true => step
            .pool()
            .derived_name(step.module().header(callee).name, ".exit"),
        false => Name::NONE,
    };
    match step.next_inst(call) {
        Some(next) => split_before(step, step.next_inst_or_record(call).unwrap_or(next), name),
        None => {
            let normal_edge = step.outgoing_edges(step.block_of(call)).next();
            step.split_edge(normal_edge.expect("an invoke has a normal edge"), name)
        }
    }
}

/// Gives whether any argument had to be copied.
fn bind_parameters(step: &mut Step, call: Inst, callee: Global, map: &mut ValueMap) -> bool {
    let pool = step.pool().clone();
    let signatures = [
        step.op(call).signature(),
        step.module().header(callee).signature(),
    ];
    let parameters = step.module().function(callee).args();
    let mut copies_any = false;
    for (parameter, mut argument) in parameters.zip(step.arguments(call).to_vec()) {
        let attr = |key| {
            let mut both = signatures.into_iter().flatten();
            both.find_map(|signature| {
                pool.attr(
                    pool.signature_data(signature).param(parameter.position()),
                    key,
                )
            })
        };
        if let Some(AttrValue::Type(ty)) = attr("byval") {
            let promised = match attr("align") {
                Some(AttrValue::Number(bytes)) => Align::new(bytes),
                _ => None,
            };
            let align = pool.preferred_align(ty).max(promised.unwrap_or_default());
            argument = step.sub_step(&COPY_ARGUMENT, facts![argument], |step| {
                copy_argument(step, call, argument, ty, align)
            });
            copies_any = true;
        }
        map.set(parameter, argument);
    }
    copies_any
}

fn copy_argument(step: &mut Step, call: Inst, original: Value, ty: Type, align: Align) -> Value {
    let pool = step.pool().clone();
    let name = pool.derived_name(step.name(original), ".copy");
    let slot = step.build(entry_start(step)).name(name).alloca(ty, align);
    let (pointer, space) = (pool.slot_pointer(), pool.layout().spaces.stack);
    let memcpy_type =
        pool.function_type(Type::VOID, &[pointer, pointer, Type::I64, Type::I1], false);
    let signature = pool.signature(SignatureData::plain(memcpy_type));
    let memcpy = step.declare_function(&format!("llvm.memcpy.p{space}.p{space}.i64"), signature);
    let length = pool.int(Type::I64, pool.alloc_size(ty).into());
    let arguments = [
        slot.into(),
        original,
        length.into(),
        pool.bool(false).into(),
    ];
    step.build(At::Before(call)).call(memcpy, &arguments);
    slot.into()
}

fn copy_body(
    step: &mut Step,
    call: Inst,
    callee: &Callee,
    map: &mut ValueMap,
    before: Block,
    keeps_tail_marks: bool,
) -> Vec<Block> {
    let mut relocator = Relocator::new(step, call, callee.global);
    let adjust = |data: &mut InstData| {
        if !keeps_tail_marks {
            data.flags -= Flags::TAIL;
        }
        relocator.adjust(data)
    };
    let copies = callee.template.copy(step, map, ".i", Some(before), adjust);
    move_slots_to_entry(step, copies[0]);
    copies
}

/// Gives the call's result, if it has one and the callee ever returns.
fn redirect_returns(step: &mut Step, call: Inst, copies: &[Block], onward: Block) -> Option<Value> {
    let mut results = Vec::new();
    for &block in copies {
        let last = edges::terminator(step, block);
        if step.op(last) == Op::Ret {
            results.extend(step.operands(last).first().map(|&value| (value, block)));
            step.build(At::Before(last)).jump(onward);
            step.erase(last);
        }
    }
    if results.len() < 2 {
        return results.first().map(|&(value, _)| value);
    }
    let (ty, name) = (
        step.type_of(call),
        step.pool().derived_name(step.name(call), ".i"),
    );
    let builder = step.build(At::Start(onward)).like(call).name(name);
    Some(builder.phi(ty, results).into())
}

/// The caller's header now has to speak for the callee's code as well.
fn adjust_caller(step: &mut Step, callee: &Callee) {
    let (caller, pool) = (step.global(), step.pool().clone());
    let [own, other] =
        [caller, callee.global].map(|function| step.module().function_attrs(function));
    step.set_function_attrs(caller, merged_attributes(&pool, own, other));
    if callee.has_handlers
        && personality(step.module(), caller).is_none()
        && let Some(routine) = personality(step.module(), callee.global)
    {
        step.edit_header(caller, |header| {
            if let GlobalKind::Function { extras, .. } = &mut header.kind {
                extras.push((pool.symbol("personality"), routine));
            }
        });
    }
}

fn merged_attributes(pool: &Pool, caller: AttrSet, callee: AttrSet) -> AttrSet {
    let mut merged = caller;
    for key in SHARED_PROMISES {
        if pool.attr(caller, key) != pool.attr(callee, key) {
            merged = pool.without_attrs(merged, &[key]);
        }
    }
    for key in INHERITED_DEMANDS {
        if let (None, Some(value)) = (pool.attr(caller, key), pool.attr(callee, key)) {
            merged = pool.with_attr(merged, key, value);
        }
    }
    // A caller with no protection may be the code that sets the guard value up.
    let level = |set| PROTECTORS.iter().position(|key| pool.has_attr(set, key));
    if let (Some(own), Some(other)) = (level(caller), level(callee))
        && other < own
    {
        merged = pool.with_attr(
            pool.without_attrs(merged, &PROTECTORS),
            PROTECTORS[other],
            AttrValue::None,
        );
    }
    let width = |set| match pool.attr(set, VECTOR_WIDTH)? {
        value @ AttrValue::Quoted(bits) => Some((pool.text(bits).parse::<u32>().ok()?, value)),
        _ => None,
    };
    match (width(caller), width(callee)) {
        (Some(_), None) => pool.without_attrs(merged, &[VECTOR_WIDTH]),
        (Some((own, _)), Some((other, value))) if other > own => {
            pool.with_attr(merged, VECTOR_WIDTH, value)
        }
        _ => merged,
    }
}
