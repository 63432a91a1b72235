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
    let mut substitution = Substitution::new(step.module(), pairs);
    for global in users {
        step.substitute(global, &mut substitution, |body, slot| {
            let user = body.user(slot);
            let is_direct_callee = body.callee(user).is_some() && body.operand_index(slot) == 0;
            !is_direct_callee && !body.op(user).is_debug()
        });
    }
}
