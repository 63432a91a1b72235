//! Gives SSA form to a value that has several definitions: because its block was copied, or because
//! it was memory until now.
//!
//! This is Aycock and Horspool's method. Walk back from the uses to the definitions, and suppose a
//! phi in every block on the way. Then strike out each phi that can only be one thing. Only those
//! that survive are ever made. No dominator tree is needed, so the CFG may have just changed.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::*;
use crate::trace::{Rule, Step, facts};

static NEEDLESS_PHI: Rule = Rule {
    name: "needless-phi",
    facts: "phi value",
    title: "replace {phi} with {value}",
    why: "The only value that ever reaches the phi {phi} is {value}, so it has nothing to choose.",
};

/// Where the variable's value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reaching {
    Value(Value),
    /// Whatever it is at the start of the block with this place in `Variable::live`.
    StartOf(usize),
}

/// The last phi that each block has been given. Variables that are repaired one after another share
/// this, since finding the end of a block's phis anew for each would take quadratic time.
#[derive(Default)]
pub struct LastPhis(FxHashMap<Block, Inst>);

impl LastPhis {
    pub fn erase(&mut self, step: &mut Step, phi: Inst) {
        self.0.remove(&step.block_of(phi));
        step.erase(phi);
    }

    pub fn append(&mut self, step: &mut Step, block: Block, name: Name, ty: Type) -> Inst {
        let last = self
            .0
            .get(&block)
            .copied()
            .or_else(|| step.phis(block).last());
        let phi = step
            .build(last.map_or(At::Start(block), At::After))
            .name(name)
            .phi(ty, []);
        self.0.insert(block, phi);
        phi
    }
}

/// One variable, with its definitions.
pub struct Variable {
    ty: Type,
    name: Name,
    /// A reason for each phi, whose facts are its block and this value.
    reason: Option<(&'static Rule, Value)>,
    at_end: FxHashMap<Block, Value>,
    /// The blocks at whose start the value is needed.
    live: IndexSet<Block, FxBuildHasher>,
    /// For each of those. A block that is its own source needs a phi.
    sources: Vec<Reaching>,
}

impl Variable {
    /// Its phis get this name.
    pub fn new(ty: Type, name: Name) -> Self {
        Self {
            ty,
            name,
            reason: None,
            at_end: FxHashMap::default(),
            live: IndexSet::default(),
            sources: Vec::new(),
        }
    }

    /// Makes each phi in a sub-step of its own.
    pub fn explained_by(self, rule: &'static Rule, subject: Value) -> Self {
        Self {
            reason: Some((rule, subject)),
            ..self
        }
    }

    /// Says what the variable is at the end of a block.
    pub fn define(&mut self, block: Block, value: Value) {
        self.at_end.insert(block, value);
    }

    /// Makes the phis that are needed to know the value at the start of each of these blocks, and
    /// gives them. Call it once, after all definitions.
    pub fn place_phis(
        &mut self,
        step: &mut Step,
        last_phis: &mut LastPhis,
        wanted: impl IntoIterator<Item = Block>,
    ) -> Vec<Inst> {
        self.live.extend(wanted);
        self.walk_back(step);
        while self.strike_out_trivial_phis(step) {}
        let mut phis = Vec::new();
        for index in 0..self.live.len() {
            if self.sources[index] == Reaching::StartOf(index) {
                let block = self.live[index];
                let mut append =
                    |step: &mut Step| last_phis.append(step, block, self.name, self.ty);
                let phi = match self.reason {
                    Some((rule, subject)) => step.sub_step(rule, facts![block, subject], append),
                    None => append(step),
                };
                self.sources[index] = Reaching::Value(phi.into());
                phis.push(phi);
            }
        }
        for &phi in &phis {
            for from in step.predecessors(step.block_of(phi)).collect::<Vec<_>>() {
                let value = self.at_end(from).expect("the walk has been there");
                step.push_pair(phi, value, from);
            }
        }
        phis
    }

    /// The value at the start of a block that [`Self::place_phis`] has dealt with.
    pub fn at_start(&mut self, block: Block) -> Option<Value> {
        match self.resolve(Reaching::StartOf(self.live.get_index_of(&block)?)) {
            Reaching::Value(value) => Some(value),
            Reaching::StartOf(_) => None,
        }
    }

    pub fn at_end(&mut self, block: Block) -> Option<Value> {
        let defined = self.at_end.get(&block).copied();
        defined.or_else(|| self.at_start(block))
    }

    pub fn is_defined_in(&self, block: Block) -> bool {
        self.at_end.contains_key(&block)
    }

    fn walk_back(&mut self, function: &Function) {
        while let Some(&block) = self.live.get_index(self.sources.len()) {
            self.sources.push(Reaching::StartOf(self.sources.len()));
            let undefined = |from: &Block| !self.at_end.contains_key(from);
            self.live
                .extend(function.predecessors(block).filter(undefined));
        }
    }

    /// One round, from the definitions toward the uses. Gives whether it struck out any.
    fn strike_out_trivial_phis(&mut self, function: &Function) -> bool {
        let mut changed = false;
        for index in (0..self.live.len()).rev() {
            if self.sources[index] == Reaching::StartOf(index)
                && let Some(only) = self.only_input(function, index)
            {
                self.sources[index] = only;
                changed = true;
            }
        }
        changed
    }

    /// The one input of a supposed phi, apart from itself. With none, no definition reaches it.
    fn only_input(&mut self, function: &Function, index: usize) -> Option<Reaching> {
        let mut only = None;
        for from in function.predecessors(self.live[index]) {
            let input = match self.at_end.get(&from) {
                Some(&value) => Reaching::Value(value),
                None => self.resolve(Reaching::StartOf(self.live.get_index_of(&from)?)),
            };
            if input != Reaching::StartOf(index) && *only.get_or_insert(input) != input {
                return None;
            }
        }
        only.or_else(|| Some(Reaching::Value(function.pool().poison(self.ty).into())))
    }

    /// Follows struck-out phis to what stands for them, and shortens the way for next time.
    fn resolve(&mut self, start: Reaching) -> Reaching {
        let mut end = start;
        while let Reaching::StartOf(index) = end
            && self.sources[index] != end
        {
            end = self.sources[index];
        }
        let mut next = start;
        while let Reaching::StartOf(index) = next
            && next != end
        {
            next = std::mem::replace(&mut self.sources[index], end);
        }
        end
    }
}

/// A use that must be led to the right definition, with the block at whose start to look: its
/// own, or one that dominates it with no definition in between.
pub struct StrayUse {
    pub operand: Use,
    pub look_at: Block,
}

/// Leads each use to the definition that reaches it, and gives the phis that this took. A use in
/// a block that has a definition is taken to follow it.
pub fn repair(
    step: &mut Step,
    last_phis: &mut LastPhis,
    variable: &mut Variable,
    uses: &[StrayUse],
) -> Vec<Inst> {
    let wanted = uses.iter().map(|stray| stray.look_at);
    let wanted: Vec<Block> = wanted
        .filter(|&block| !variable.is_defined_in(block))
        .collect();
    let phis = variable.place_phis(step, last_phis, wanted);
    for stray in uses {
        let value = variable
            .at_end(stray.look_at)
            .expect("the walk has been there");
        step.set_use(stray.operand, value);
    }
    phis
}

/// Does the same for debug records, which may not cause a phi: without one, the value is lost.
pub fn repair_records(step: &mut Step, variable: &mut Variable, uses: &[StrayUse]) {
    let lost = step.pool().poison(variable.ty).into();
    for stray in uses {
        step.set_use(
            stray.operand,
            variable.at_end(stray.look_at).unwrap_or(lost),
        );
    }
}

/// Removes those of the phis that have only one value. Removing one can make another needless.
pub fn remove_needless_phis(step: &mut Step, mut pending: Vec<Inst>) {
    pending.reverse();
    while let Some(phi) = pending.pop() {
        if step.contains(phi)
            && let Some(value) = Phi::of(step, phi).and_then(Phi::only_value)
        {
            pending.extend(step.users(phi).filter(|&user| step.op(user) == Op::Phi));
            step.sub_step(&NEEDLESS_PHI, facts![phi, value], |step| {
                step.replace(phi, value)
            });
        }
    }
}
