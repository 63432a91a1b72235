//! Carries out the plan for one variable: place its phis, rename its loads, erase its slot.

use smallvec::{SmallVec, smallvec};

use super::plan::{Definition, Phi, Plan};
use crate::ir::*;
use crate::passes::scalar::memory::debug::Declarations;
use crate::sorting::OrderByKey;
use crate::trace::{Context, Fact, Rule, Step, facts};

static NEVER_READ: Rule = Rule {
    name: "never-read",
    title: "erase {0}",
    why: "Nothing ever loads from {0}, so the slot is not needed, and neither is any store to it.",
};

static NEVER_SET: Rule = Rule {
    name: "never-set",
    title: "promote {0}",
    why: "{0} is read but never set, so its loads may give anything, and it needs no memory.",
};

static ONE_STORE: Rule = Rule {
    name: "promote-one-store",
    title: "promote {0}",
    why: "{0} is set just once, to {1}, and that comes before every load, so the loads can use {1} itself.",
};

static NO_PHIS: Rule = Rule {
    name: "promote-without-phis",
    title: "promote {0}",
    why: "{0} is only loaded and stored, and no load can see two different stores, so it needs neither memory nor a phi.",
};

static WITH_PHIS: Rule = Rule {
    name: "promote",
    title: "promote {0}",
    why: "{0} is only loaded and stored, so it can live in registers, with a phi where its values meet: in {1..}.",
};

static PHI_FOR_STORE: Rule = Rule {
    name: "place-phi",
    title: "place a phi in {0}",
    why: "{2} stores to {1}, and {0} is in the dominance frontier of {2}: here a path through that store meets a path around it, so {3} must choose.",
};

static PHI_FOR_OWN_STORE: Rule = Rule {
    name: "place-loop-phi",
    title: "place a phi in {0}",
    why: "{0} stores to {1}, and as the head of a loop it is in its own dominance frontier: {3} must choose between that store and the value from before the loop.",
};

static PHI_FOR_PHI: Rule = Rule {
    name: "place-iterated-phi",
    title: "place a phi in {0}",
    why: "The phi in {2} is a new definition of {1}, and {0} is in the dominance frontier of {2}, so it needs a phi too: {3}.",
};

static PRUNED: Rule = Rule {
    name: "prune-phis",
    title: "place no phi in {1..}",
    why: "The iterated dominance frontier also holds {1..}, but the value that {0} has there is never read.",
};

static LOAD_SEES_STORE: Rule = Rule {
    name: "load-sees-store",
    title: "replace {0} with {1}",
    why: "On every path to the load {0}, the last store to {2} is the one in {3}, which stores {1}.",
};

static LOAD_SEES_PHI: Rule = Rule {
    name: "load-sees-phi",
    title: "replace {0} with {1}",
    why: "The nearest definition of {2} that dominates the load {0} is the phi {1}, in {3}.",
};

static LOAD_SEES_NOTHING: Rule = Rule {
    name: "load-sees-nothing",
    title: "replace {0} with {1}",
    why: "No store to {2} can come before the load {0}: the program reads a variable that it never set.",
};

static PHI_INPUT: Rule = Rule {
    name: "phi-input",
    title: "give {0} the input {1}",
    why: "When control leaves {2} for {3}, the variable {4} holds {1}.",
};

static NEEDLESS_PHI: Rule = Rule {
    name: "needless-phi",
    title: "replace {0} with {1}",
    why: "The only value that ever reaches the phi {0} is {1}, so it has nothing to choose.",
};

static ERASE_SLOT: Rule = Rule {
    name: "erase-slot",
    title: "erase {0} and its stores",
    why: "No load of {0} is left, so nothing can see what is stored there.",
};

pub fn carry_out(cx: &mut Context, plan: &Plan) {
    let (rule, facts) = reason(cx, plan);
    cx.step(rule, &facts, |step| {
        let declarations = Declarations::of(step, plan.slot);
        let mut rewriter = Rewriter {
            plan,
            phis: Vec::new(),
        };
        if plan.loads.is_empty() {
            return rewriter.erase_slot(step, &declarations);
        }
        rewriter.place_phis(step, &declarations);
        rewriter.rename_loads(step);
        rewriter.fill_phis(step);
        step.sub_step(&ERASE_SLOT, facts![plan.slot], |step| {
            rewriter.erase_slot(step, &declarations);
        });
        remove_needless_phis(step, rewriter.phis);
    });
}

fn reason(function: &Function, plan: &Plan) -> (&'static Rule, SmallVec<[Fact; 4]>) {
    let mut facts = smallvec![plan.slot.into()];
    let all_see = |store| {
        plan.loads
            .iter()
            .all(|&(_, seen)| seen == Definition::Store(store))
    };
    let rule = match plan.stores[..] {
        _ if plan.loads.is_empty() => &NEVER_READ,
        [] => &NEVER_SET,
        [store] if all_see(store) => {
            facts.push(function.operand(store, 0).into());
            &ONE_STORE
        }
        _ if plan.phis.is_empty() => &NO_PHIS,
        _ => {
            facts.extend(plan.phis.iter().map(|phi| Fact::from(phi.block)));
            &WITH_PHIS
        }
    };
    (rule, facts)
}

struct Rewriter<'a> {
    plan: &'a Plan,
    /// The instruction for each of the plan's phis.
    phis: Vec<Inst>,
}

impl Rewriter<'_> {
    fn unset(&self, function: &Function) -> Value {
        let ty = function.type_of(self.plan.loads[0].0);
        function.pool().undef(ty).into()
    }

    /// A stored value is read as late as this, since it may be a load that has just been replaced.
    fn value(&self, function: &Function, definition: Definition) -> Value {
        match definition {
            Definition::Store(store) => function.operand(store, 0),
            Definition::Phi(index) => self.phis[index].into(),
            Definition::Unset => self.unset(function),
        }
    }

    fn block_of(&self, function: &Function, definition: Definition) -> Block {
        match definition {
            Definition::Store(store) => function.block_of(store),
            Definition::Phi(index) => self.plan.phis[index].block,
            Definition::Unset => function.block_of(self.plan.slot),
        }
    }

    fn place_phis(&mut self, step: &mut Step, declarations: &Declarations) {
        let slot = self.plan.slot;
        let mut placed = Vec::with_capacity(self.plan.phis.len());
        for &(index, cause) in &self.plan.causes {
            let (block, cause_block) = (self.plan.phis[index].block, self.block_of(step, cause));
            let rule = match cause {
                Definition::Phi(_) => &PHI_FOR_PHI,
                _ if block == cause_block => &PHI_FOR_OWN_STORE,
                _ => &PHI_FOR_STORE,
            };
            step.sub_step(rule, facts![block, slot, cause_block], |step| {
                let phi = self.place_phi(step, index);
                step.note(phi);
                declarations.record_phi(step, phi);
                placed.push((index, phi));
            });
        }
        placed.order_by_key(|&(index, _)| index);
        self.phis = placed.into_iter().map(|(_, phi)| phi).collect();
        if !self.plan.pruned.is_empty() {
            let blocks = self.plan.pruned.iter().map(|&block| block.into());
            let facts: Vec<Fact> = std::iter::once(slot.into()).chain(blocks).collect();
            step.sub_step(&PRUNED, &facts, |_| ());
        }
    }

    /// Its inputs are all undefined until renaming fills them in.
    fn place_phi(&self, step: &mut Step, index: usize) -> Inst {
        let Phi { block, inputs } = &self.plan.phis[index];
        let variable = step.name(self.plan.slot);
        let name = step.pool().derived_name(variable, &format!(".{index}"));
        let unset = self.unset(step);
        let ty = step.type_of(unset);
        let inputs = inputs.iter().map(|&(_, from)| (unset, from));
        step.build(At::Start(*block)).name(name).phi(ty, inputs)
    }

    fn rename_loads(&self, step: &mut Step) {
        for &(load, definition) in &self.plan.loads {
            let rule = match definition {
                Definition::Store(_) => &LOAD_SEES_STORE,
                Definition::Phi(_) => &LOAD_SEES_PHI,
                Definition::Unset => &LOAD_SEES_NOTHING,
            };
            let (value, block) = (
                self.value(step, definition),
                self.block_of(step, definition),
            );
            let facts = facts![load, value, self.plan.slot, block];
            step.sub_step(rule, facts, |step| step.replace(load, value));
        }
    }

    fn fill_phis(&self, step: &mut Step) {
        for (planned, &phi) in self.plan.phis.iter().zip(&self.phis) {
            for (input, &(definition, from)) in planned.inputs.iter().enumerate() {
                if definition != Definition::Unset {
                    let value = self.value(step, definition);
                    let facts = facts![phi, value, from, planned.block, self.plan.slot];
                    step.sub_step(&PHI_INPUT, facts, |step| {
                        step.set_operand(phi, 2 * input, value);
                    });
                }
            }
        }
    }

    fn erase_slot(&self, step: &mut Step, declarations: &Declarations) {
        for &store in &self.plan.stores {
            declarations.record_value(step, step.operand(store, 0), At::Before(store));
            step.erase(store);
        }
        for &other in &self.plan.others {
            if !matches!(step.op(other), Op::Load(_)) {
                for marker in step.users(other).collect::<Vec<_>>() {
                    step.erase(marker);
                }
            }
            // What an unreachable load gives can never matter.
            step.replace(other, other);
        }
        declarations.erase(step);
        step.erase(self.plan.slot);
    }
}

/// Different stores may store the same value. Removing one phi can make another needless.
pub fn remove_needless_phis(step: &mut Step, mut pending: Vec<Inst>) {
    pending.reverse();
    while let Some(phi) = pending.pop() {
        if step.contains(phi)
            && let Some(value) = only_input(step, phi)
        {
            pending.extend(step.users(phi).filter(|&user| step.op(user) == Op::Phi));
            step.sub_step(&NEEDLESS_PHI, facts![phi, value], |step| {
                step.replace(phi, value);
            });
        }
    }
}

/// The one value that a phi has on all its edges, apart from itself.
fn only_input(function: &Function, phi: Inst) -> Option<Value> {
    let inputs = function.incoming(phi).map(|(value, _)| value);
    let mut others = inputs.filter(|&value| value != phi.into());
    let first = others.next()?;
    others.all(|value| value == first).then_some(first)
}
