//! Which block or instruction of the new version stands for which of the old.
//!
//! After a step, the journal has kept each handle, so most are their own partners. Functions that
//! were written apart are paired by name, and what is left by order. A poor pairing can only lose a proof.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Question;
use crate::ir::*;

/// How many operands deep the prover looks from a change, at first.
const NEAR: usize = 4;

#[derive(Default)]
pub struct Pairing {
    old_of: FxHashMap<Value, Value>,
    new_of: FxHashMap<Value, Value>,
    /// The old values that were paired only by their order.
    guessed: FxHashSet<Value>,
    /// The old instructions whose partner does the very same operation.
    twinned: FxHashSet<Inst>,
    /// The old instructions that were changed, moved or erased, in order.
    pub changed: Vec<Inst>,
    /// Those, and the ones that feed a change.
    near_changes: FxHashSet<Inst>,
}

impl Pairing {
    pub fn new(Question { old, new, .. }: Question) -> Self {
        let mut pairing = Self::default();
        let kind = |function: &Function, value: Value| {
            let op = value.as_inst().map(|inst| function.op(inst).mnemonic());
            (op, function.type_of(value))
        };
        pairing.pair([&old, &new], |_, value| {
            matches!(value, Value::Arg(_)).then_some(value)
        });
        if old.global() == new.global() {
            pairing.pair([&old, &new], |_, value| Some(value));
        } else {
            pairing.pair([&old, &new], |it, value| {
                Some((it.name(value), kind(it, value)))
            });
        }
        let unpaired = Vec::from_iter(old.locals().filter(|it| !pairing.new_of.contains_key(it)));
        pairing.guessed.extend(unpaired);
        pairing.pair([&old, &new], |it, value| Some(kind(it, value)));
        pairing.find_changes(&old, &new);
        pairing
    }

    /// Pairs the values that have no partner yet and have the same key, in order.
    fn pair<K: Eq + Hash>(
        &mut self,
        [old, new]: [&Function; 2],
        key: impl Fn(&Function, Value) -> Option<K>,
    ) {
        let mut waiting = FxHashMap::<K, VecDeque<Value>>::default();
        for value in old.locals().filter(|it| !self.new_of.contains_key(it)) {
            if let Some(key) = key(old, value) {
                waiting.entry(key).or_default().push_back(value);
            }
        }
        for value in new.locals() {
            if !self.old_of.contains_key(&value)
                && let Some(partner) =
                    key(new, value).and_then(|it| waiting.get_mut(&it)?.pop_front())
            {
                self.old_of.insert(value, partner);
                self.new_of.insert(partner, value);
            }
        }
    }

    fn find_changes(&mut self, old: &Function, new: &Function) {
        let (mut unchanged, mut frontier) = (FxHashSet::default(), Vec::new());
        for inst in new.all_insts() {
            let partner = self
                .old_inst(inst)
                .filter(|&it| do_the_same(old, it, new, inst));
            self.twinned.extend(partner);
            let operands = new.operands(inst).iter().map(|&it| self.old_value(it));
            let is_unchanged = |&partner: &Inst| {
                let home = self.new_of.get(&old.block_of(partner).into());
                operands
                    .clone()
                    .eq(old.operands(partner).iter().copied().map(Some))
                    && home.is_none_or(|&home| home == new.block_of(inst).into())
            };
            match partner.filter(is_unchanged) {
                Some(partner) => _ = unchanged.insert(partner),
                None => frontier.extend(operands.filter_map(|it| it?.as_inst())),
            }
        }
        self.changed = old
            .all_insts()
            .filter(|it| !unchanged.contains(it))
            .collect();
        frontier.extend(&self.changed);
        for _ in 0..NEAR {
            frontier.retain(|&inst| self.near_changes.insert(inst));
            let operands = frontier.iter().flat_map(|&inst| old.operands(inst));
            frontier = operands.filter_map(|it| it.as_inst()).collect();
        }
    }

    pub fn old_value(&self, new: Value) -> Option<Value> {
        new.as_const()
            .map(Value::Const)
            .or_else(|| self.old_of.get(&new).copied())
    }

    pub fn old_inst(&self, new: Inst) -> Option<Inst> {
        self.old_value(new.into())?.as_inst()
    }

    pub fn new_inst(&self, old: Inst) -> Option<Inst> {
        self.new_of.get(&old.into())?.as_inst()
    }

    pub fn is_guessed(&self, old: Inst) -> bool {
        self.guessed.contains(&old.into())
    }

    pub fn has_twin(&self, old: Inst) -> bool {
        self.twinned.contains(&old)
    }

    pub fn is_near_change(&self, old: Inst) -> bool {
        self.near_changes.contains(&old)
    }
}

pub fn have_same_types(old: &Function, first: Inst, new: &Function, second: Inst) -> bool {
    let old_types = old.operands(first).iter().map(|&it| old.type_of(it));
    let new_types = new.operands(second).iter().map(|&it| new.type_of(it));
    old.type_of(first) == new.type_of(second) && old_types.eq(new_types)
}

/// Whether two instructions are alike in all but the values of their operands.
fn do_the_same(old: &Function, first: Inst, new: &Function, second: Inst) -> bool {
    let what = |data: &InstData| (data.op, data.flags, data.attachments);
    what(old.inst(first)) == what(new.inst(second))
        && old.callee(first) == new.callee(second)
        && have_same_types(old, first, new, second)
}
