//! Puts one global's address in the place of another's, also deep inside constants.

use rustc_hash::FxHashMap;

use super::*;

/// What each constant becomes. It grows as it is used, so that shared parts are rebuilt once.
pub struct Substitution(FxHashMap<Const, Const>);

impl Substitution {
    /// Each pair is an old global and a new one.
    pub fn new(module: &Module, pairs: impl IntoIterator<Item = (Global, Global)>) -> Self {
        let addresses = |(old, new)| (module.address(old), module.address(new));
        Self(pairs.into_iter().map(addresses).collect())
    }

    fn apply(&mut self, pool: &Pool, whole: Const) -> Const {
        let mut pending = vec![whole];
        while let Some(&constant) = pending.last() {
            let (parts, waiting) = (pool.const_operands(constant), pending.len());
            if self.0.contains_key(&constant) {
                pending.pop();
                continue;
            }
            pending.extend(parts.iter().filter(|part| !self.0.contains_key(part)));
            if pending.len() == waiting {
                self.0.insert(constant, self.with_new_parts(pool, constant));
            }
        }
        self.0[&whole]
    }

    fn with_new_parts(&self, pool: &Pool, constant: Const) -> Const {
        if (pool.const_operands(constant).iter()).all(|part| self.0[part] == *part) {
            return constant;
        }
        let mut kind = pool.const_kind(constant).clone();
        for part in kind.operands_mut() {
            *part = self.0[part];
        }
        pool.constant(pool.const_type(constant), kind)
    }
}

impl<D: Door> Editor<D> {
    /// Substitutes in a global's header, and in those operands of its body that `is_wanted` picks.
    /// Constants have no use lists, so the caller must know which globals to visit.
    pub fn substitute(
        &mut self,
        global: Global,
        substitution: &mut Substitution,
        is_wanted: impl Fn(&Function, Use) -> bool,
    ) {
        let pool = self.pool().clone();
        self.edit_header(global, |header| {
            for constant in header.kind.constants_mut() {
                *constant = substitution.apply(&pool, *constant);
            }
        });
        let Some(body) = self.module().body(global) else {
            return;
        };
        let slots = (body.all_insts_and_records()).flat_map(|inst| body.operand_slots(inst));
        let holding_constants: Vec<(Use, Const)> = slots
            .filter_map(|&slot| Some((slot, body.used_value(slot).as_const()?)))
            .filter(|&(slot, _)| is_wanted(body, slot))
            .collect();
        let focus = self.focus.replace(global);
        for (slot, constant) in holding_constants {
            self.set_use(slot, substitution.apply(&pool, constant));
        }
        self.focus = focus;
    }
}
