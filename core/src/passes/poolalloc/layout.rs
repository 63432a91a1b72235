//! How tightly a pool may pack its objects: their sizes, and how they are aligned.

use rustc_hash::FxHashSet;

use super::calls::Calls;
use super::flow::Flow;
use super::routine::Routine;
use crate::analysis::address::Address;
use crate::analysis::dsa::{Field, Node, NodeFlags};
use crate::ir::*;

/// The sizes that a pool's allocations ask for, if all are constants. A size that is a parameter,
/// as in a wrapper around `malloc`, is looked up at the calls that bring this pool.
pub fn sizes(
    module: &Module,
    calls: &Calls,
    flow: &Flow,
    needs: &[usize],
) -> Option<FxHashSet<u128>> {
    let pool = module.pool();
    // Each size is a value in a need's function, times a constant.
    let mut pending: Vec<(usize, Value, u128)> = Vec::new();
    for &need in needs {
        let body = module.function(flow.needs[need].function);
        for &(inst, routine) in &flow.needs[need].sites {
            match (routine, body.arguments(inst)) {
                (Routine::Free, _) => {}
                (Routine::Malloc, &[size]) => pending.push((need, size, 1)),
                (Routine::Calloc, &[count, each]) => {
                    match (pool.as_int(count), pool.as_int(each)) {
                        (Some(count), _) => pending.push((need, each, count)),
                        (_, Some(each)) => pending.push((need, count, each)),
                        (None, None) => return None,
                    }
                }
                _ => return None,
            }
        }
    }
    let in_pool: FxHashSet<usize> = needs.iter().copied().collect();
    let mut seen = FxHashSet::default();
    let mut sizes = FxHashSet::default();
    while let Some((need, value, factor)) = pending.pop() {
        if let Some(size) = pool.as_int(value) {
            sizes.insert(size.saturating_mul(factor));
            continue;
        }
        let body = module.function(flow.needs[need].function);
        // No link reaches the function in which the pool begins, so its parameters are not known.
        let (Value::Arg(parameter), Some(_)) = (value, flow.incoming(need).next()) else {
            return None;
        };
        if !seen.insert((need, parameter, factor)) {
            continue;
        }
        for link in flow
            .incoming(need)
            .filter(|it| in_pool.contains(&it.caller))
        {
            let call = &calls.all[link.call];
            let caller = module.function(call.caller);
            match caller.arguments(call.inst).get(parameter.position()) {
                Some(&size) if caller.type_of(size) == body.type_of(parameter) => {
                    pending.push((link.caller, size, factor));
                }
                _ => return None,
            }
        }
    }
    Some(sizes)
}

/// Whether the objects are arrays of numbers wider than a byte, which may fill a cache line.
/// `sizes` is empty if they are not known.
pub fn are_rows(node: &Node, sizes: &FxHashSet<u128>) -> bool {
    const LINE: u128 = 64;
    let is_number = |field: &Field| field.size > 1 && field.ty.is_some_and(|it| it != Type::PTR);
    node.flags.contains(NodeFlags::ARRAY)
        && matches!(&node.fields[..], [element] if is_number(element))
        && sizes.iter().all(|&size| size >= LINE)
}

/// `malloc` aligns to 16 bytes, which would pad a node of 24 to 32. A pool aligns to 8, unless the
/// program could tell: by the bits of an address, or by an access that counts on more. Rows get 16
/// as well, since vector code would be slower on them otherwise.
pub fn alignment(node: NodeFlags, wants_16: bool) -> u64 {
    match wants_16 || node.intersects(NodeFlags::EXPOSED | NodeFlags::MEASURED) {
        true => 16,
        false => 8,
    }
}

/// Whether any access that may be to the heap is aligned to more than 8 bytes.
pub fn counts_on_16(module: &Module) -> bool {
    let mut bodies = module.functions();
    bodies.any(|(_, body)| body.all_insts().any(|inst| is_wide_access(body, inst)))
}

fn is_wide_access(body: &Function, inst: Inst) -> bool {
    let pool = body.pool();
    let is_wide = |bytes: u64, pointer: Value| bytes > 8 && may_be_on_heap(body, pointer);
    match body.op(inst) {
        _ if let Some(access) = MemoryAccess::of(body, inst) => {
            is_wide(access.align.bytes(), access.address)
        }
        Op::Call(signature) | Op::Invoke(signature) => {
            let data = pool.signature_data(signature);
            let mut arguments = body.arguments(inst).iter().enumerate();
            let has_wide_argument = arguments.any(|(position, &argument)| {
                let align = pool.attr(data.param(position), "align");
                matches!(align, Some(AttrValue::Number(bytes)) if is_wide(bytes, argument))
            });
            // An optimizer that was told how `malloc` aligns may have used that already, and
            // an `llvm.assume` says it in a bundle.
            has_wide_argument
                || !data.bundles.is_empty()
                || pool.has_attr(data.result_attrs, "align")
        }
        _ => false,
    }
}

fn may_be_on_heap(body: &Function, pointer: Value) -> bool {
    match Address::of(body, pointer).base {
        Value::Const(_) => false,
        Value::Inst(base) => !matches!(body.op(base), Op::Alloca(..)),
        _ => true,
    }
}
