//! Replaces some functions' addresses with their clones', wherever the module holds them.
//!
//! Constants have no use lists, so this scans the globals that name them. A direct call keeps its callee, since
//! its arguments are those of the original.

use rustc_hash::FxHashMap;

use crate::analysis::call_graph::{GlobalSet, references};
use crate::ir::*;
use crate::trace::Step;

/// For each global, those whose headers or bodies name it.
pub fn find_users(module: &Module) -> FxHashMap<Global, Vec<Global>> {
    let mut users = FxHashMap::<Global, Vec<Global>>::default();
    for user in module.globals() {
        for used in references(module, user) {
            users.entry(used).or_default().push(user);
        }
    }
    users
}

pub fn replace(step: &mut Step, pairs: impl Iterator<Item = (Global, Global)>, users: GlobalSet) {
    let (module, pool) = (step.module(), step.pool().clone());
    let mut replaced: FxHashMap<Const, Const> = pairs
        .map(|(old, new)| (module.address(old), module.address(new)))
        .collect();
    for global in users {
        step.edit_header(global, |header| {
            if let GlobalKind::Variable {
                initializer: Some(constant),
                ..
            }
            | GlobalKind::Alias {
                target: constant, ..
            } = &mut header.kind
            {
                *constant = rebuild(&pool, &mut replaced, *constant);
            }
        });
        let Some(body) = step.module().body(global) else {
            continue;
        };
        let mut edits = Vec::new();
        for inst in body.all_insts() {
            let slots = body.operand_slots(inst).iter();
            for &slot in slots.skip(body.callee(inst).is_some().into()) {
                if let Value::Const(old) = body.used_value(slot) {
                    let new = rebuild(&pool, &mut replaced, old);
                    edits.extend((new != old).then_some((slot, new)));
                }
            }
        }
        step.focus_on(global);
        for (slot, new) in edits {
            step.set_use(slot, new);
        }
    }
}

/// The constant with its parts replaced. `replaced` remembers each result.
fn rebuild(pool: &Pool, replaced: &mut FxHashMap<Const, Const>, whole: Const) -> Const {
    let mut pending = vec![whole];
    while let Some(&constant) = pending.last() {
        let (parts, waiting) = (pool.const_operands(constant), pending.len());
        if replaced.contains_key(&constant) {
            pending.pop();
            continue;
        }
        pending.extend(parts.iter().filter(|part| !replaced.contains_key(part)));
        if pending.len() > waiting {
            continue;
        }
        let new_parts: Box<[Const]> = parts.iter().map(|part| replaced[part]).collect();
        let new = match *new_parts == *parts {
            true => constant,
            false => with_parts(pool, constant, new_parts),
        };
        replaced.insert(constant, new);
    }
    replaced[&whole]
}

fn with_parts(pool: &Pool, constant: Const, parts: Box<[Const]>) -> Const {
    let kind = match pool.const_kind(constant) {
        ConstKind::Splat(_) => ConstKind::Splat(parts[0]),
        ConstKind::Special(keyword, _) => ConstKind::Special(*keyword, parts),
        ConstKind::Expr(expression) => ConstKind::Expr(ConstExpr {
            operands: parts,
            ..expression.clone()
        }),
        _ => ConstKind::Aggregate(parts),
    };
    pool.constant(pool.const_type(constant), kind)
}
