//! What `early-cse` and `gvn` share: telling that two instructions compute the same, remembering
//! things along a walk down the dominator tree, and putting one value in another's place.

use std::hash::Hash;
use std::rc::Rc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use crate::analysis::alias::{Aliases, Location};
use crate::analysis::effects;
use crate::ir::*;
use crate::passes::scalar::values::{dce, instcombine};
use crate::trace::{Context, Step, facts};
use crate::transform::sweep;

/// A computation, spelled so that `a + b` equals `b + a`, and `a < b` equals `b > a`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Expression {
    op: Op,
    ty: Type,
    operands: Operands,
}

impl Expression {
    /// `None` unless the same operands in the same memory always give the same result.
    pub fn of(function: Body, inst: Inst) -> Option<Self> {
        let InstData { op, ty, .. } = *function.inst(inst);
        let is_repeatable = match op {
            _ if matches!(ty, Type::VOID | Type::TOKEN) => false,
            Op::Alloca(..) | Op::Phi => false,
            Op::Call(_) => {
                let has = |key| effects::call_attr(function, inst, key).is_some();
                !effects::of(function, inst).writes()
                    && !has("convergent")
                    && !has("nomerge")
                    && !has("strictfp")
            }
            _ => effects::is_removable(function, inst),
        };
        is_repeatable.then(|| Self::new(op, ty, function.operands(inst)))
    }

    /// Two phis are the same if they are in one block, and have the same value on each edge.
    pub fn of_phi(function: &Function, phi: Inst) -> Self {
        let mut inputs: Vec<(Value, Block)> = function.incoming(phi).collect();
        inputs.sort_by_key(|&(_, block)| block.index());
        let inputs = inputs
            .into_iter()
            .flat_map(|(value, block)| [value, block.into()]);
        Self {
            op: Op::Phi,
            ty: function.type_of(phi),
            operands: inputs.chain([function.block_of(phi).into()]).collect(),
        }
    }

    /// The order of the operands comes from their handles, which is harmless: it only decides how
    /// a key is spelled, and never which instruction stays.
    pub fn new(mut op: Op, ty: Type, operands: &[Value]) -> Self {
        let mut operands = Operands::from_slice(operands);
        let mirrored = match op {
            Op::Binary(binary) if binary.is_commutative() => Some(op),
            Op::ICmp(predicate) => Some(Op::ICmp(predicate.swapped())),
            _ => None,
        };
        if let Some(mirrored) = mirrored
            && rank(operands[0]) > rank(operands[1])
        {
            operands.swap(0, 1);
            op = mirrored;
        }
        // The alignment of a load is a promise about its address, and not part of what it gives.
        if let Op::Load(align) = &mut op {
            *align = Align::BYTE;
        }
        Self { op, ty, operands }
    }
}

fn rank(value: Value) -> (u8, usize) {
    match value {
        Value::Inst(inst) => (0, inst.index()),
        Value::Arg(arg) => (1, arg.index()),
        Value::Block(block) => (2, block.index()),
        Value::Const(constant) => (3, constant.index()),
    }
}

/// A table for a walk in the dominator tree's preorder. An entry holds in the block that made it
/// and in those that it dominates. Once the walk has left these it never comes back.
pub struct Scoped<K, V> {
    dominators: Rc<Dominators>,
    newest: FxHashMap<K, Option<u32>>,
    entries: Vec<Binding<V>>,
}

struct Binding<V> {
    block: Block,
    value: V,
    /// The entry for the same key that this one hides.
    hidden: Option<u32>,
}

impl<K: Hash + Eq, V: Copy> Scoped<K, V> {
    pub fn new(dominators: &Rc<Dominators>) -> Self {
        Self {
            dominators: dominators.clone(),
            newest: FxHashMap::default(),
            entries: Vec::new(),
        }
    }

    pub fn get(&mut self, key: &K, here: Block) -> Option<V> {
        let newest = self.newest.get_mut(key)?;
        loop {
            let entry = &self.entries[(*newest)? as usize];
            if self.dominators.dominates(entry.block, here) {
                return Some(entry.value);
            }
            *newest = entry.hidden;
        }
    }

    pub fn insert(&mut self, key: K, block: Block, value: V) {
        let index = self.entries.len() as u32;
        let hidden = self.newest.entry(key).or_default().replace(index);
        self.entries.push(Binding {
            block,
            value,
            hidden,
        });
    }
}

/// Erases an instruction that is dead, or that simplifies to another value. Gives whether it did.
pub fn tidy(cx: &mut Context, inst: Inst) -> bool {
    if !cx.is_unused(inst) {
        return instcombine::simplify_in_step(cx, inst).is_some();
    }
    effects::is_removable(cx.body(), inst)
        && cx
            .step(&dce::UNUSED, facts![inst], |step| sweep::erase(step, inst))
            .is_some()
}

/// Replaces an instruction with an earlier one that computes the same.
pub fn merge(step: &mut Step, inst: Inst, leader: Inst) {
    keep_common_promises(step, leader, inst);
    sweep::replace(step, inst, leader);
}

/// The leader's result is about to be used where the other's was. If only the leader promised not
/// to overflow, say, those uses would get poison where they had a number.
pub fn keep_common_promises(step: &mut Step, leader: Inst, other: Inst) {
    let unshared = step.flags(leader) - step.flags(other) - Flags::TAIL_KINDS;
    step.set_flags(leader, step.flags(leader) - unshared);
    let (own, others) = (step.inst(leader).attachments, step.inst(other).attachments);
    if own != others {
        let pool = step.pool().clone();
        let mut common = pool.attachment_list(own).to_vec();
        common.retain(|entry| pool.attachment_list(others).contains(entry));
        step.set_attachments(leader, pool.attachments(&common));
    }
}

/// Words that advise `restrict`, to go before another cure. Empty if that would not help.
pub fn restrict_advice(
    cx: &Context,
    aliases: &Aliases,
    culprit: Inst,
    location: Option<&Location>,
) -> Symbol {
    let parameter = location.and_then(|it| aliases.parameter_to_restrict(cx.module(), culprit, it));
    // Naming it matters: `restrict` on a local pointer, or in an inlined callee, is not in the IR.
    let advice = parameter.map(|it| {
        let (parameter, function) = (cx.spell(it), cx.module().spell(cx.global()));
        format!("declare the parameter {parameter} of {function} restrict, or ")
    });
    cx.pool().symbol(&advice.unwrap_or_default())
}
