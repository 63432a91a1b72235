//! Writes that give a new object its first contents.
//!
//! ```text
//! struct value *v = malloc(sizeof *v);
//! v->kind = kind;                          nobody can have seen another `kind`
//! ```
//!
//! A tag that gets no other write has one value for all its object's life. See `variants`.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::tag_facts::place_of;
use crate::analysis::address::Address;
use crate::analysis::effects::{is_lifetime_marker, returns_twice};
use crate::analysis::library::{self, Outcome, Parameter};
use crate::ir::*;

/// How many instructions are searched between an allocation and a write, and how many wrappers around the allocation.
const MOST_SEARCHED: usize = 200;
pub const DEEPEST_CALL: u32 = 3;

/// Some bytes of the object that an SSA value points to.
struct Bytes {
    base: Value,
    range: Range<i64>,
}

/// Whether the bytes from `pointer` on are in an object that nothing has read or been told of before `write`, and no
/// store has written them.
pub fn is_first_write(function: Body, write: Inst, pointer: Value, size: i64) -> bool {
    place_of(&function, pointer).is_some_and(|(base, offset)| {
        let range = offset..offset.saturating_add(size);
        is_untouched(function, &Bytes { base, range }, write, DEEPEST_CALL)
    })
}

/// The pointer that a call such as `memset(p, 0, n);` clears from.
pub fn cleared_by(function: Body, call: Inst) -> Option<Value> {
    let (parameters, arguments) = (
        library::of_call(function, call)?.parameters,
        function.arguments(call),
    );
    let clears = match parameters {
        [Parameter::Filled] => function.pool().is_zero(*arguments.get(1)?),
        _ => parameters == [Parameter::Cleared],
    };
    let pointer = arguments.first().copied();
    pointer.filter(|_| clears && function.users(call).next().is_none())
}

/// The callee of a call, if its body is the one that will run.
pub fn exact_callee(function: Body<'_>, call: Inst) -> Option<Body<'_>> {
    let module = function.module;
    let callee = function.callee(call)?;
    (!module.is_replaceable(callee)).then_some(Body::new(module, module.body(callee)?))
}

/// The pointers other than null that a function returns, each with the last instruction on its way out.
pub fn returned(function: &Function) -> Vec<(Value, Inst)> {
    let mut ways = Vec::new();
    for last in function.blocks().filter_map(|it| function.terminator(it)) {
        let (Op::Ret, &[value]) = (function.op(last), function.operands(last)) else {
            continue;
        };
        let before = function.previous_inst(last);
        match before.filter(|&it| Value::from(it) == value && function.op(it) == Op::Phi) {
            Some(phi) => ways.extend(
                (function.incoming(phi))
                    .filter_map(|(value, from)| Some((value, function.terminator(from)?))),
            ),
            None => ways.push((value, last)),
        }
    }
    ways.retain(|&(value, _)| !function.pool().is_zero(value));
    ways
}

/// Searches back from `end` to the allocation, along every path.
fn is_untouched(function: Body, bytes: &Bytes, end: Inst, depth: u32) -> bool {
    let Some(birth) = bytes.base.as_inst() else {
        return false;
    };
    let (mut pending, mut seen) = (vec![end], FxHashSet::default());
    while let Some(later) = pending.pop() {
        let earlier = match function.previous_inst(later) {
            Some(previous) => vec![previous],
            None => (function.predecessors(function.block_of(later)))
                .filter_map(|it| function.terminator(it))
                .collect(),
        };
        for inst in earlier {
            if inst != birth && seen.insert(inst) {
                if seen.len() > MOST_SEARCHED || touches(function, bytes, inst) {
                    return false;
                }
                pending.push(inst);
            }
        }
    }
    is_born_untouched(function, birth, &bytes.range, depth)
}

fn is_born_untouched(function: Body, birth: Inst, range: &Range<i64>, depth: u32) -> bool {
    match (function.op(birth), exact_callee(function, birth)) {
        (Op::Alloca(..), _) => true,
        (_, Some(wrapper)) if depth > 0 => returned(&wrapper).into_iter().all(|(base, end)| {
            let range = range.clone();
            let bytes = Bytes { base, range };
            let is_passed_on = wrapper.op(end) != Op::Ret && touches(wrapper, &bytes, end);
            !is_passed_on && is_untouched(wrapper, &bytes, end, depth - 1)
        }),
        _ => library::of_call(function, birth).is_some_and(|it| it.result == Outcome::Allocated),
    }
}

/// Whether the instruction may write the bytes, read any of the object, or pass its address on.
fn touches(function: Body, bytes: &Bytes, inst: Inst) -> bool {
    let is_inside = |&value: &Value| Address::of(&function, value).base == bytes.base;
    if !function.operands(inst).iter().any(is_inside) {
        return function.op(inst).signature().is_some() && returns_twice(function, inst);
    }
    if let Some(store) = Store::of(&function, inst) {
        let size = function.pool().store_size(function.type_of(store.value)) as i64;
        let is_beside = |start: i64| {
            start >= bytes.range.end || start.saturating_add(size) <= bytes.range.start
        };
        let start = Address::of(&function, store.address).constant_offset();
        return is_inside(&store.value) || !start.is_some_and(is_beside);
    }
    match function.op(inst) {
        Op::Gep(_) => !is_inside(&inst.into()),
        Op::ICmp(_) => false,
        _ => !is_lifetime_marker(function, inst) && cleared_by(function, inst).is_none(),
    }
}
