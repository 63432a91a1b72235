//! Promotion of memory to registers: keep a local variable in SSA values, not in a stack slot.
//!
//! ```text
//! entry:
//!   %x = alloca i32
//!   store i32 0, ptr %x                  entry:
//!   br i1 %c, label %then, label %end      br i1 %c, label %then, label %end
//! then:                              =>  then:
//!   store i32 1, ptr %x                    br label %end
//!   br label %end                        end:
//! end:                                     %x.0 = phi i32 [ 0, %entry ], [ 1, %then ]
//!   %v = load i32, ptr %x                  ret i32 %x.0
//!   ret i32 %v
//! ```
//!
//! This is the construction of Cytron and others, one variable at a time:
//!
//! 1. Two definitions can first meet only in the iterated dominance frontier of the blocks that
//!    store. Each block there may need a phi, which is one more definition.
//! 2. A load sees the nearest definition that dominates it, and so does the end of each edge.
//! 3. Only the phis that a load sees, directly or through other phis, are made: pruned SSA.
//!
//! Needs a slot that is only loaded and stored whole. Leaves the CFG as it is.

mod nearest;
pub(super) mod obstacles;
mod reasons;
mod variable;

use std::collections::BTreeMap;

use nearest::{Definition, NearestDefinition};
pub use obstacles::is_promotable;
use reasons::*;
use rustc_hash::FxHashMap;
use variable::{AccessOrder, Variable};

use super::debug::Declarations;
use crate::analysis::frontier::Frontiers;
use crate::ir::*;
use crate::trace::{Context, Step, facts};
use crate::transform::ssa_repair;

pub fn run(cx: &mut Context) {
    let mut promoter = Promoter::default();
    let mut slots = allocas(cx);
    // Promoting a slot that held another's address may free that other one, so go round again.
    while promoter.promote_all(cx, &mut slots) {}
    for slot in slots {
        if let Some(obstacle) = obstacles::obstacle(cx.body(), slot) {
            // Advising sroa is of no use if something is in its way too.
            let deeper = obstacles::is_for_sroa(obstacle).then(|| super::sroa::obstacle(cx, slot));
            obstacles::report(cx, slot, deeper.flatten().unwrap_or(obstacle));
        }
    }
}

/// The end of another pass's reason: it advises this pass if that would remove one of `insts`.
pub fn advice(function: Body, insts: impl IntoIterator<Item = Inst>) -> &'static str {
    const MOST_TRIED: usize = 32;
    let slot_of = |inst| LoadOrStore::of(&function, inst)?.address.as_inst();
    let mut slots = insts.into_iter().filter_map(slot_of).take(MOST_TRIED);
    match slots.any(|slot| is_promotable(function, slot)) {
        true => " Local variables are still in memory here: run mem2reg first.",
        false => "",
    }
}

/// What one variable looks like in SSA form.
struct Ssa {
    /// What each load sees.
    loads: Vec<(Inst, Definition)>,
    /// In the order of a walk down the dominator tree.
    phis: Vec<NeededPhi>,
    /// The blocks of the iterated frontier where the variable is dead.
    pruned: Vec<Block>,
}

struct NeededPhi {
    block: Block,
    /// What comes by each edge, and from where.
    inputs: Vec<(Definition, Block)>,
}

fn construct_ssa(cx: &Context, variable: &Variable, dominators: &Dominators) -> Ssa {
    // 1. Where definitions may meet.
    let mut joins = Vec::new();
    if !variable.needs_no_phis(cx, dominators) {
        joins = cx
            .analysis::<Frontiers>()
            .iterated(&variable.storing_blocks(cx));
        joins.sort_by_key(|&block| dominators.preorder_index(block));
    }

    // 2. What each load sees.
    let nearest = NearestDefinition::new(cx, dominators, variable, &joins);
    let seen_by = |&(load, store_before): &(Inst, Option<Inst>)| match store_before {
        Some(store) => (load, Definition::Store(store)),
        None => (load, nearest.at_start(cx.block_of(load))),
    };
    let loads: Vec<(Inst, Definition)> = variable.loads.iter().map(seen_by).collect();

    // 3. The phis that are seen, and those that they see in turn.
    let mut phis = BTreeMap::new();
    let mut seen: Vec<Definition> = loads.iter().map(|&(_, definition)| definition).collect();
    while let Some(definition) = seen.pop() {
        if let Definition::Phi(block) = definition {
            phis.entry(dominators.preorder_index(block))
                .or_insert_with(|| {
                    let inputs: Vec<_> = cx
                        .predecessors(block)
                        .map(|from| (nearest.at_end(from), from))
                        .collect();
                    seen.extend(inputs.iter().map(|&(input, _)| input));
                    NeededPhi { block, inputs }
                });
        }
    }
    joins.retain(|&block| !phis.contains_key(&dominators.preorder_index(block)));
    Ssa {
        loads,
        phis: phis.into_values().collect(),
        pruned: joins,
    }
}

/// Places the phis, renames the loads, and erases the slot.
fn rewrite(step: &mut Step, variable: &Variable, ssa: &Ssa, dominators: &Dominators) {
    let (slot, declarations) = (variable.slot, Declarations::of(step, variable.slot));
    let Some(&(first_load, _)) = ssa.loads.first() else {
        return variable.erase(step, &declarations);
    };
    let ty = step.type_of(first_load);
    let unset = Value::from(step.pool().undef(ty));

    let mut phi_in = FxHashMap::<Block, Inst>::default();
    for Cause {
        number,
        rule,
        defined_in,
    } in causes(step, dominators, &ssa.phis)
    {
        let NeededPhi { block, ref inputs } = ssa.phis[number];
        step.sub_step(rule, facts![block, slot, defined_in], |step| {
            let name = step
                .pool()
                .derived_name(step.name(slot), &format!(".{number}"));
            let unknown_yet = inputs.iter().map(|&(_, from)| (unset, from));
            let phi = step.build(At::Start(block)).name(name).phi(ty, unknown_yet);
            step.note(phi);
            declarations.record_phi(step, phi);
            phi_in.insert(block, phi);
        });
    }
    explain_pruning(step, slot, &ssa.pruned);

    // A stored value is read as late as this, since it may be a load that has just been replaced.
    let value_of = |function: &Function, definition| match definition {
        Definition::Store(store) => function.stored_value(store),
        Definition::Phi(block) => phi_in[&block].into(),
        Definition::Unset => unset,
    };
    for &(load, definition) in &ssa.loads {
        let value = value_of(step, definition);
        let facts = facts![
            load,
            value,
            slot,
            definition.block(step).unwrap_or(step.block_of(slot))
        ];
        step.sub_step(reason_for_load(definition), facts, |step| {
            step.replace(load, value)
        });
    }
    for NeededPhi { block, inputs } in &ssa.phis {
        for (input, &(definition, from)) in inputs.iter().enumerate() {
            if definition != Definition::Unset {
                let (phi, value) = (phi_in[block], value_of(step, definition));
                let facts = facts![phi, value, from, *block, slot];
                step.sub_step(&PHI_INPUT, facts, |step| {
                    step.set_phi_value(phi, input, value)
                });
            }
        }
    }

    step.sub_step(&ERASE_SLOT, facts![slot], |step| {
        variable.erase(step, &declarations)
    });
    // Different stores may have stored the same value.
    ssa_repair::remove_needless_phis(
        step,
        ssa.phis.iter().map(|phi| phi_in[&phi.block]).collect(),
    );
}

pub(super) fn allocas(function: &Function) -> Vec<Inst> {
    let is_alloca = |&inst: &Inst| matches!(function.op(inst), Op::Alloca(..));
    function.all_insts().filter(is_alloca).collect()
}

/// Promotes slots of one function. Between two promotions no load or store may move.
#[derive(Default)]
pub struct Promoter(AccessOrder);

impl Promoter {
    /// Takes the promotable slots off the list, with a step for each. Gives whether there was any.
    pub fn promote_all(&mut self, cx: &mut Context, slots: &mut Vec<Inst>) -> bool {
        let count = slots.len();
        slots.retain(|&slot| {
            let stays = !is_promotable(cx.body(), slot);
            if !stays {
                self.promote(cx, slot);
            }
            stays
        });
        slots.len() < count
    }

    fn promote(&mut self, cx: &mut Context, slot: Inst) {
        let dominators = cx.analysis::<Dominators>();
        let variable = Variable::of(cx, &dominators, slot, &mut self.0);
        let ssa = construct_ssa(cx, &variable, &dominators);
        let (rule, facts) = reason_for_variable(cx, &variable, &ssa);
        cx.step(rule, &facts, |step| {
            rewrite(step, &variable, &ssa, &dominators)
        });
    }
}
