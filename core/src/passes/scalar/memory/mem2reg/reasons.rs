//! What `mem2reg` says about each thing that it does.

use smallvec::{SmallVec, smallvec};

use super::nearest::Definition;
use super::variable::Variable;
use super::{NeededPhi, Ssa};
use crate::ir::*;
use crate::trace::{Fact, Rule, Step};

static NEVER_READ: Rule = Rule {
    name: "never-read",
    facts: "slot",
    title: "erase {slot}",
    why: "Nothing ever loads from {slot}, so the slot is not needed, and neither is any store to it.",
};

static NEVER_SET: Rule = Rule {
    name: "never-set",
    facts: "slot",
    title: "promote {slot}",
    why: "{slot} is read but never set, so its loads may give anything, and it needs no memory.",
};

static ONE_STORE: Rule = Rule {
    name: "promote-one-store",
    facts: "slot value",
    title: "promote {slot}",
    why: "{slot} is set just once, to {value}, and that comes before every load, so the loads can use {value} itself.",
};

static NO_PHIS: Rule = Rule {
    name: "promote-without-phis",
    facts: "slot",
    title: "promote {slot}",
    why: "{slot} is only loaded and stored, and no load can see two different stores, so it needs neither memory nor a phi.",
};

static WITH_PHIS: Rule = Rule {
    name: "promote",
    facts: "slot blocks",
    title: "promote {slot}",
    why: "{slot} is only loaded and stored, so it can live in registers, with a phi where its values meet: in {blocks..}.",
};

static PHI_FOR_STORE: Rule = Rule {
    name: "place-phi",
    facts: "block slot cause phi",
    title: "place a phi in {block}",
    why: "{cause} stores to {slot}, and {block} is in the dominance frontier of {cause}: here a path through that store meets a path around it, so {phi} must choose.",
};

static PHI_FOR_OWN_STORE: Rule = Rule {
    name: "place-loop-phi",
    facts: "block slot cause phi",
    title: "place a phi in {block}",
    why: "{block} stores to {slot}, and as the head of a loop it is in its own dominance frontier: {phi} must choose between that store and the value from before the loop.",
};

static PHI_FOR_PHI: Rule = Rule {
    name: "place-iterated-phi",
    facts: "block slot cause phi",
    title: "place a phi in {block}",
    why: "The phi in {cause} is a new definition of {slot}, and {block} is in the dominance frontier of {cause}, so it needs a phi too: {phi}.",
};

static PRUNED: Rule = Rule {
    name: "prune-phis",
    facts: "slot blocks",
    title: "place no phi in {blocks..}",
    why: "The iterated dominance frontier also holds {blocks..}, but the value that {slot} has there is never read.",
};

static LOAD_SEES_STORE: Rule = Rule {
    name: "load-sees-store",
    facts: "load value slot block",
    title: "replace {load} with {value}",
    why: "On every path to the load {load}, the last store to {slot} is the one in {block}, which stores {value}.",
};

static LOAD_SEES_PHI: Rule = Rule {
    name: "load-sees-phi",
    facts: "load phi slot block",
    title: "replace {load} with {phi}",
    why: "The nearest definition of {slot} that dominates the load {load} is the phi {phi}, in {block}.",
};

static LOAD_SEES_NOTHING: Rule = Rule {
    name: "load-sees-nothing",
    facts: "load value slot",
    title: "replace {load} with {value}",
    why: "No store to {slot} can come before the load {load}: the program reads a variable that it never set.",
};

pub static PHI_INPUT: Rule = Rule {
    name: "phi-input",
    facts: "phi value from block slot",
    title: "give {phi} the input {value}",
    why: "When control leaves {from} for {block}, the variable {slot} holds {value}.",
};

pub static ERASE_SLOT: Rule = Rule {
    name: "erase-slot",
    facts: "slot",
    title: "erase {slot} and its stores",
    why: "No load of {slot} is left, so nothing can see what is stored there.",
};

pub(super) fn reason_for_variable(
    function: &Function,
    variable: &Variable,
    ssa: &Ssa,
) -> (&'static Rule, SmallVec<[Fact; 4]>) {
    let mut facts = smallvec![variable.slot.into()];
    let all_see = |store| {
        ssa.loads
            .iter()
            .all(|&(_, seen)| seen == Definition::Store(store))
    };
    let rule = match variable.stores[..] {
        _ if ssa.loads.is_empty() => &NEVER_READ,
        [] => &NEVER_SET,
        [store] if all_see(store) => {
            facts.push(function.stored_value(store).into());
            &ONE_STORE
        }
        _ if ssa.phis.is_empty() => &NO_PHIS,
        _ => {
            facts.extend(ssa.phis.iter().map(|phi| Fact::from(phi.block)));
            &WITH_PHIS
        }
    };
    (rule, facts)
}

pub fn reason_for_load(seen: Definition) -> &'static Rule {
    match seen {
        Definition::Store(_) => &LOAD_SEES_STORE,
        Definition::Phi(_) => &LOAD_SEES_PHI,
        Definition::Unset => &LOAD_SEES_NOTHING,
    }
}

pub fn explain_pruning(step: &mut Step, slot: Inst, pruned: &[Block]) {
    if !pruned.is_empty() {
        let blocks = pruned.iter().map(|&block| block.into());
        let facts: Vec<Fact> = std::iter::once(slot.into()).chain(blocks).collect();
        step.sub_step(&PRUNED, &facts, |_| ());
    }
}

/// Why a phi is there: its block is in the dominance frontier of a definition.
pub struct Cause {
    /// The phi's place in the list.
    pub number: usize,
    pub rule: &'static Rule,
    pub defined_in: Block,
}

/// A cause for each phi, in the order in which they are best explained: first the phis that stores
/// cause, and then those that phis cause.
pub(super) fn causes(
    function: &Function,
    dominators: &Dominators,
    phis: &[NeededPhi],
) -> Vec<Cause> {
    let mut causes = Vec::new();
    let mut is_explained = vec![false; phis.len()];
    let mut caused_by_phi_in = rustc_hash::FxHashMap::<Block, Vec<usize>>::default();
    for (number, phi) in phis.iter().enumerate() {
        for &(input, _) in &phi.inputs {
            // An input's definition dominates the edge that it comes by. If it does not strictly
            // dominate the phi's block too, that block is in its frontier.
            let ends_here =
                |&block: &Block| block == phi.block || !dominators.dominates(block, phi.block);
            match (input, input.block(function).filter(ends_here)) {
                (Definition::Phi(_), Some(block)) => {
                    caused_by_phi_in.entry(block).or_default().push(number)
                }
                (_, Some(defined_in)) if !std::mem::replace(&mut is_explained[number], true) => {
                    let rule = if defined_in == phi.block {
                        &PHI_FOR_OWN_STORE
                    } else {
                        &PHI_FOR_STORE
                    };
                    causes.push(Cause {
                        number,
                        rule,
                        defined_in,
                    });
                }
                _ => {}
            }
        }
    }
    let mut done = 0;
    while let Some(defined_in) = causes.get(done).map(|cause| phis[cause.number].block) {
        done += 1;
        for number in caused_by_phi_in.remove(&defined_in).unwrap_or_default() {
            if !std::mem::replace(&mut is_explained[number], true) {
                causes.push(Cause {
                    number,
                    rule: &PHI_FOR_PHI,
                    defined_in,
                });
            }
        }
    }
    causes
}
