//! The shape of a function: blocks and their terminators, phis against predecessors, use lists,
//! and the rule of SSA that a definition dominates its uses.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::*;

impl Verifier<'_> {
    /// Gives whether the function has a control-flow graph that the other checks can rely on.
    pub(super) fn blocks_are_well_formed(&mut self, body: BodyChecker) -> bool {
        let function = body.function;
        let Some(entry) = function.entry() else {
            let cause = "a function with a body needs at least one instruction, such as `ret`";
            return self.report(Err(cause.into()), || about_global(body.module, body.global));
        };
        let (mut is_well_formed, mut local_operands) = (true, 0);
        for block in function.blocks() {
            is_well_formed &= self.report(body.ends_properly(block), || body.about_block(block));
            let mut previous = None;
            for inst in function.insts_and_records(block) {
                let check = body
                    .is_in_place(inst, previous)
                    .and_then(|()| body.has_live_operands(inst));
                is_well_formed &= self.report(check, || body.about_inst(inst));
                previous = Some(function.op(inst));
                let operands = function.operands(inst).iter();
                local_operands += operands.filter(|it| it.as_const().is_none()).count();
            }
        }
        if let Some(edge) = function.incoming_edges(entry).next() {
            let cause = format!(
                "{} is the entry block, and nothing may branch to it: put a new block before it",
                body.spell(entry)
            );
            is_well_formed &= self.report(Err(cause), || body.about_inst(function.user(edge)));
        }
        is_well_formed
            && self.report(body.use_lists_agree(local_operands), || {
                about_global(body.module, body.global)
            })
    }

    pub(super) fn data_flow(&mut self, body: BodyChecker) {
        let function = body.function;
        let mut dominance = Dominance::new(function);
        for block in function.blocks() {
            let mut edges = None;
            for inst in function.insts(block) {
                let mut check = dominance.operands_are_available(body, inst);
                dominance.passed.insert(inst);
                if function.op(inst) == Op::Phi {
                    check = body
                        .matches_edges(
                            inst,
                            edges.get_or_insert_with(|| edge_counts(function, block)),
                        )
                        .and(check);
                }
                self.report(check, || body.about_inst(inst));
            }
        }
    }
}

impl BodyChecker<'_> {
    fn ends_properly(self, block: Block) -> Check {
        require!(
            self.function.terminator(block).is_some(),
            "it does not end in a terminator such as `br` or `ret` (a block never falls through to the next)"
        );
        Ok(())
    }

    /// `previous` is what comes before the instruction in its block.
    pub(super) fn is_in_place(self, inst: Inst, previous: Option<Op>) -> Check {
        let op = self.function.op(inst);
        let Some(previous) = previous.filter(|&previous| previous != Op::Phi) else {
            return Ok(());
        };
        require!(
            !previous.is_terminator(),
            "it comes after the block's terminator"
        );
        require!(op != Op::Phi, "phis must come first in their block");
        let follows_phis = || {
            self.function
                .previous_inst(inst)
                .is_none_or(|before| self.function.op(before) == Op::Phi)
        };
        require!(
            !op.is_pad() || follows_phis(),
            "only phis may come before an exception pad"
        );
        Ok(())
    }

    pub(super) fn has_live_operands(self, inst: Inst) -> Check {
        for &operand in self.function.operands(inst) {
            require!(
                self.function.contains(operand),
                "it uses {}, which has been erased",
                self.spell(operand)
            );
        }
        Ok(())
    }

    /// Each listed use holds the value, and there are as many as there are operands, so none is missing.
    fn use_lists_agree(self, local_operands: usize) -> Check {
        let (function, mut unlisted) = (self.function, local_operands);
        for value in function.locals() {
            for slot in function.uses(value).chain(function.weak_uses(value)) {
                let user = function.user(slot);
                let is_held = function.contains(user)
                    && function.operands(user).get(function.operand_index(slot)) == Some(&value);
                require!(
                    is_held && unlisted > 0,
                    "the use list of {} names a use that does not exist",
                    self.spell(value)
                );
                unlisted -= 1;
            }
        }
        require!(
            unlisted == 0,
            "an operand is missing from the use list of its value"
        );
        Ok(())
    }

    /// A phi has one input for each edge into its block, and inputs from one block are equal.
    pub(super) fn matches_edges(self, phi: Inst, edges: &FxHashMap<Block, u32>) -> Check {
        let mut inputs: FxHashMap<Block, (Value, u32)> = FxHashMap::default();
        for (value, source) in self.function.incoming(phi) {
            require!(
                edges.contains_key(&source),
                "it has a value for {}, which does not branch to this block",
                self.spell(source)
            );
            let (first, count) = inputs.entry(source).or_insert((value, 0));
            require!(
                *first == value,
                "it has two different values for {}",
                self.spell(source)
            );
            *count += 1;
        }
        for source in self.function.predecessors(self.function.block_of(phi)) {
            let (given, needed) = (
                inputs.get(&source).map_or(0, |&(_, count)| count),
                edges[&source],
            );
            require!(
                given > 0,
                "it has no value for the predecessor {}",
                self.spell(source)
            );
            require!(
                given == needed,
                "it needs one input for each edge from {}: {needed}, not {given}",
                self.spell(source)
            );
        }
        Ok(())
    }
}

/// How many edges come from each predecessor.
pub(super) fn edge_counts(function: &Function, block: Block) -> FxHashMap<Block, u32> {
    let mut counts = FxHashMap::default();
    function
        .predecessors(block)
        .for_each(|source| *counts.entry(source).or_default() += 1);
    counts
}

struct Dominance {
    tree: Dominators,
    /// The instructions that have been checked. Each block is checked from top to bottom.
    passed: EntitySet<Inst>,
    /// For each `invoke` whose normal edge is the only way into its target, that target.
    continuations: FxHashMap<Inst, Block>,
}

impl Dominance {
    fn new(function: &Function) -> Self {
        let mut dominance = Self {
            tree: Dominators::new(function),
            passed: EntitySet::new(),
            continuations: FxHashMap::default(),
        };
        for inst in function.blocks().filter_map(|it| function.terminator(it)) {
            if let Some(target) = normal_target(function, inst) {
                let mut entries = function
                    .predecessors(target)
                    .filter(|&source| !dominance.tree.dominates(target, source));
                if entries.next() == Some(function.block_of(inst)) && entries.next().is_none() {
                    dominance.continuations.insert(inst, target);
                }
            }
        }
        dominance
    }

    fn operands_are_available(&self, body: BodyChecker, user: Inst) -> Check {
        let function = body.function;
        for (&operand, &slot) in function
            .operands(user)
            .iter()
            .zip(function.operand_slots(user))
        {
            let Value::Inst(definition) = operand else {
                continue;
            };
            if !self.is_available(function, definition, slot) {
                return Err(why_unavailable(body, definition, slot));
            }
        }
        Ok(())
    }

    /// Code that cannot be reached may use anything, even its own result.
    fn is_available(&self, function: &Function, definition: Inst, slot: Use) -> bool {
        let (user, used_in, defined_in) = (
            function.user(slot),
            function.block_of_use(slot),
            function.block_of(definition),
        );
        let is_phi = function.op(user) == Op::Phi;
        if !self.tree.is_reachable(used_in) {
            return true;
        }
        // An `invoke` has a result only if it returns.
        if let Some(target) = normal_target(function, definition) {
            let is_on_the_edge =
                is_phi && used_in == defined_in && function.block_of(user) == target;
            return is_on_the_edge
                || (self.continuations.contains_key(&definition)
                    && self.tree.dominates(target, used_in));
        }
        if used_in == defined_in {
            return is_phi || self.passed.contains(definition);
        }
        self.tree.dominates(defined_in, used_in)
    }
}

fn normal_target(function: &Function, inst: Inst) -> Option<Block> {
    matches!(function.op(inst), Op::Invoke(_))
        .then(|| function.successors(function.block_of(inst)).next())?
}

fn why_unavailable(body: BodyChecker, definition: Inst, slot: Use) -> String {
    let function = body.function;
    let (name, defined_in, used_in) = (
        body.spell(definition),
        function.block_of(definition),
        function.block_of_use(slot),
    );
    if matches!(function.op(definition), Op::Invoke(_)) {
        format!("it uses {name} where that `invoke` may not have returned")
    } else if definition == function.user(slot) && used_in == defined_in {
        "it uses its own result, which only a phi can do".into()
    } else if used_in == defined_in {
        format!("it uses {name} before that is defined")
    } else {
        let (defined_in, used_in) = (body.spell(defined_in), body.spell(used_in));
        format!(
            "the definition of {name} does not dominate this use: some path reaches {used_in} without passing through {defined_in}"
        )
    }
}
