//! The `static` variables that are only ever reached by name. No parameter and no loaded pointer can
//! point into one, since its address is never passed on or stored.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::alias::any_use_escapes;
use super::effects;
use crate::ir::*;

#[derive(Default)]
pub struct PrivateGlobals(FxHashSet<Global>);

impl PrivateGlobals {
    pub fn new(module: &Module) -> Self {
        let is_candidate = |&global: &Global| {
            let header = module.header(global);
            // The linker can give out the bounds of a section, and assembly can name anything.
            matches!(
                header.kind,
                GlobalKind::Variable {
                    is_constant: false,
                    ..
                }
            ) && header.linkage.is_local()
                && header.clauses.is_empty()
                && module.preamble().assembly.is_empty()
        };
        let mut private = Self(module.globals().filter(is_candidate).collect());
        let mut seen = FxHashSet::default();
        for global in module.globals() {
            if private.0.is_empty() {
                break;
            }
            for constant in module.header(global).constants() {
                private.give_away(module.pool(), constant, &mut seen);
            }
            if module.body(global).is_some() {
                private.read(Body::of(module, global), &mut seen);
            }
        }
        private
    }

    pub fn contains(&self, global: Global) -> bool {
        self.0.contains(&global)
    }

    fn read(&mut self, function: Body, seen: &mut FxHashSet<Const>) {
        let pool = function.pool();
        let mut uses = FxHashMap::<Global, Vec<Use>>::default();
        for inst in function.all_insts() {
            for (&operand, &slot) in function
                .operands(inst)
                .iter()
                .zip(function.operand_slots(inst))
            {
                let Some(constant) = operand.as_const() else {
                    continue;
                };
                match pointed_into(pool, constant) {
                    Some(global) if self.contains(global) => {
                        uses.entry(global).or_default().push(slot)
                    }
                    Some(_) => {}
                    None => self.give_away(pool, constant, seen),
                }
            }
        }
        // A callee that keeps no copy still has the address while it runs.
        let is_harmless_call =
            |operand| effects::is_memory_intrinsic(function, function.user(operand));
        for (global, uses) in uses {
            if any_use_escapes(function, uses, is_harmless_call) {
                self.0.remove(&global);
            }
        }
    }

    /// Strikes out each global that the constant mentions.
    fn give_away(&mut self, pool: &Pool, constant: Const, seen: &mut FxHashSet<Const>) {
        let mut pending = SmallVec::<[Const; 4]>::from_slice(&[constant]);
        while let Some(next) = pending.pop() {
            let operands = pool.const_operands(next);
            if let Some(global) = pool.as_global(next) {
                self.0.remove(&global);
            } else if !operands.is_empty() && seen.insert(next) {
                pending.extend_from_slice(operands);
            }
        }
    }
}

/// The global of `@g`, or of a constant `getelementptr` of that with plain numbers.
fn pointed_into(pool: &Pool, mut constant: Const) -> Option<Global> {
    while let ConstKind::Expr(expr) = pool.const_kind(constant) {
        let (&base, indices) = expr.operands.split_first()?;
        let is_plain =
            matches!(expr.op, Op::Gep(_)) && indices.iter().all(|&it| pool.as_int(it).is_some());
        constant = is_plain.then_some(base)?;
    }
    pool.as_global(constant)
}
