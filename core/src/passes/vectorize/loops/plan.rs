//! What each instruction of a loop becomes, and in which order. It is the same for every width.
//!
//! The plan starts from what the loop is for: its accesses, its reductions and the values that are
//! used after it. So what only computes an address, or the loop's own test, is never widened.

use rustc_hash::{FxHashMap, FxHashSet};

use super::carried::Reduction;
use super::memory::{self, Group, Pattern};
use super::obstacles::{self, Obstacle};
use super::safety::Safety;
use crate::analysis::alias::Aliases;
use crate::analysis::effects::{self, KnownCall};
use crate::analysis::evolution::{Affine, CountedExit, Evolution};
use crate::analysis::loop_hints;
use crate::analysis::loops::{BlockSet, Loop};
use crate::ir::*;
use crate::passes::scalar::memory::mem2reg;
use crate::passes::vectorize::lanewise::{self, Lane};
use crate::target::Element;
use crate::trace::facts;
use crate::transform::edges;

const LARGEST_LOOP: usize = 300;

/// A value to which each iteration adds the same.
#[derive(Clone, PartialEq)]
pub struct Induction {
    pub formula: Affine,
    /// For a pointer, the one that it counts from.
    pub base: Option<Value>,
}

pub enum Node {
    Induction(Inst),
    /// By its place in [`Plan::reductions`].
    Reduction(usize),
    /// A phi of the header that is what this value was in the iteration before.
    Recurrence(Inst, Value),
    /// A phi where branches join.
    Blend(Inst),
    Lanewise(Inst, Lane),
    /// By its place in [`Plan::groups`].
    Access(usize),
}

pub struct Plan {
    pub exit: CountedExit,
    pub most_trips: u64,
    /// Each node comes after those that it needs.
    pub order: Vec<Node>,
    pub inductions: FxHashMap<Inst, Induction>,
    pub reductions: Vec<Reduction>,
    pub groups: Vec<Group>,
    /// The blocks that not every iteration runs.
    pub conditional: BlockSet,
    pub safety: Safety,
    /// The kinds of lane that the vector code has.
    pub elements: Vec<Element>,
}

impl Induction {
    pub fn of(evolution: &Evolution, formula: Affine) -> Self {
        let base = evolution.base(&formula.start);
        Self { formula, base }
    }
}

impl Plan {
    pub fn new(evolution: &Evolution, current: &Loop, aliases: &Aliases) -> Result<Self, Obstacle> {
        let exit = check_shape(evolution, current)?;
        let function = evolution.body();
        let is_conditional = |&block: &Block| !evolution.dominators().dominates(block, exit.block);
        let conditional: BlockSet = current
            .blocks
            .iter()
            .copied()
            .filter(is_conditional)
            .collect();
        let is_pointer = |inst| function.pool().is_pointer(function.type_of(inst));
        let induction = |inst| {
            let induction = Induction::of(evolution, evolution.induction(inst, current)?);
            (induction.base.is_some() == is_pointer(inst)).then_some((inst, induction))
        };
        let inductions: FxHashMap<Inst, Induction> =
            current.insts(&function).filter_map(induction).collect();
        let mut reductions = Vec::new();
        for phi in function
            .phis(current.header)
            .filter(|phi| !inductions.contains_key(phi))
        {
            reductions.extend(Reduction::find(evolution, current, &exit, phi)?);
        }
        let most_repeats = evolution
            .range(&exit.repeats)
            .high
            .clamp(0, i64::MAX.into());
        let mut plan = Self {
            exit,
            most_trips: most_repeats as u64 + 1,
            order: Vec::new(),
            inductions,
            reductions,
            groups: Vec::new(),
            conditional,
            safety: Safety::default(),
            elements: Vec::new(),
        };
        match plan.arrange(evolution, current, aliases, true) {
            // Doing several accesses as one moves them, which a dependence may forbid.
            Err(_) if plan.groups.iter().any(|group| group.members.len() > 1) => {
                plan.arrange(evolution, current, aliases, false)?;
            }
            arranged => arranged?,
        }
        Ok(plan)
    }

    /// Groups the accesses, puts the nodes in order, and checks that order against the dependences.
    fn arrange(
        &mut self,
        evolution: &Evolution,
        current: &Loop,
        aliases: &Aliases,
        may_join: bool,
    ) -> Planned {
        let assumptions;
        (self.groups, assumptions) =
            memory::group(evolution, current, &self.conditional, may_join)?;
        (self.order, self.elements) = Planner::new(evolution.body(), current, self).run()?;
        self.safety = Safety::new(evolution, current, aliases, self, assumptions)?;
        Ok(())
    }

    /// Whether more of its accesses go down through memory than up. Then the lanes count down too,
    /// and those accesses need no shuffle.
    pub fn is_descending(&self) -> bool {
        let consecutive = self
            .groups
            .iter()
            .filter(|it| it.pattern == Pattern::Consecutive);
        consecutive
            .filter_map(Group::stride)
            .map(i128::signum)
            .sum::<i128>()
            < 0
    }

    pub fn reduction_with(&self, inst: Inst) -> Option<&Reduction> {
        self.reductions.iter().find(|it| it.chain.contains(&inst))
    }
}

/// Whether the loop is of a kind that can run in lanes at all.
fn check_shape(evolution: &Evolution, current: &Loop) -> Result<CountedExit, Obstacle> {
    let function = evolution.body();
    let refuse = |rule, facts: &[_]| Err(Obstacle::new(rule, facts));
    let Some(latch) = current
        .latch(&function)
        .filter(|&it| current.is_exiting(&function, it))
    else {
        return refuse(&obstacles::NOT_ROTATED, &[]);
    };
    let hint = |name: &str| loop_hints::hint(&function, latch, &format!("llvm.loop.{name}"));
    let (is_enabled, width) = (
        hint("vectorize.enable").flatten(),
        hint("vectorize.width").flatten(),
    );
    if hint("isvectorized").is_some() || is_enabled == Some(0) || width == Some(1) {
        return refuse(&obstacles::DISABLED, &[]);
    }
    if function.is_optimized_for_size() && is_enabled.is_none() {
        return refuse(&obstacles::FOR_SIZE, &[]);
    }
    if current.insts(&function).nth(LARGEST_LOOP).is_some() {
        return refuse(&obstacles::TOO_LARGE, facts![LARGEST_LOOP]);
    }
    if let Some(inst) = current
        .insts(&function)
        .find(|&inst| has_other_effect(function, inst))
    {
        let effect = match function.flags(inst).contains(Flags::VOLATILE) {
            true => "is volatile",
            false => "may do more than compute a value",
        };
        return refuse(&obstacles::EFFECT, facts![inst, effect]);
    }
    let leaves_early = |&&block: &&Block| block != latch && current.is_exiting(&function, block);
    if let Some(&block) = current.blocks.iter().find(leaves_early) {
        return refuse(&obstacles::EARLY_EXIT, facts![block]);
    }
    if !current.is_acyclic_inside(&function) {
        return refuse(&obstacles::TANGLED, &[]);
    }
    let exit = evolution
        .only_exit(current)
        .filter(|it| !it.repeats.offset(1).is_unknown());
    exit.ok_or_else(|| {
        let advice = mem2reg::advice(function, function.insts(latch));
        Obstacle::new(&obstacles::UNCOUNTED, facts![advice])
    })
}

/// Whether it does more than compute, branch, or plainly load or store.
fn has_other_effect(function: Body, inst: Inst) -> bool {
    match function.op(inst) {
        Op::Load(_) | Op::Store(_) => function.flags(inst).contains(Flags::VOLATILE),
        Op::Br | Op::Switch => false,
        _ if effects::known_call(function, inst) == Some(KnownCall::Hint) => false,
        _ => !effects::is_removable(function, inst) || effects::of(function, inst).reads(),
    }
}

struct Planner<'a> {
    function: Body<'a>,
    current: &'a Loop,
    plan: &'a Plan,
    order: Vec<Node>,
    elements: Vec<Element>,
    done: FxHashSet<Value>,
    /// The recurrences whose earlier value is being planned.
    waiting: Vec<Inst>,
}

type Planned = Result<(), Obstacle>;

impl<'a> Planner<'a> {
    fn new(function: Body<'a>, current: &'a Loop, plan: &'a Plan) -> Self {
        Self {
            function,
            current,
            plan,
            order: Vec::new(),
            elements: Vec::new(),
            done: FxHashSet::default(),
            waiting: Vec::new(),
        }
    }

    fn run(mut self) -> Result<(Vec<Node>, Vec<Element>), Obstacle> {
        let (function, current) = (self.function, self.current);
        for group in &self.plan.groups {
            self.need(group.members[0].inst.into())?;
        }
        let is_outside = |user| !current.contains(function.block_of(user));
        for inst in current
            .insts(&function)
            .filter(|it| !self.plan.inductions.contains_key(it))
        {
            let is_carried =
                function.op(inst) == Op::Phi && function.block_of(inst) == current.header;
            if is_carried || function.users(inst).any(is_outside) {
                self.need(inst.into())?;
            }
            if is_carried {
                self.need(edges::input(&function, inst, self.plan.exit.block))?;
            }
        }
        Ok((self.order, self.elements))
    }

    /// Sees to it that the value is there as a vector.
    fn need(&mut self, value: Value) -> Planned {
        let function = self.function;
        let Some(inst) = value
            .as_inst()
            .filter(|_| !self.current.is_invariant(&function, value))
        else {
            return Ok(());
        };
        if self.done.contains(&value) {
            return Ok(());
        }
        if self.waiting.contains(&inst) {
            return Err(Obstacle::new(&obstacles::CARRIED, facts![inst]));
        }
        let ty =
            LoadOrStore::of(&function, inst).map_or(function.type_of(inst), |access| access.ty);
        if !lanewise::fits_a_lane(function.pool(), ty) {
            return Err(Obstacle::new(&obstacles::NO_LANE, facts![inst, ty]));
        }
        self.elements.extend(Element::of(function.pool(), ty));
        let node = self.node(inst)?;
        self.order.push(node);
        self.done.insert(value);
        Ok(())
    }

    fn node(&mut self, inst: Inst) -> Result<Node, Obstacle> {
        let (function, plan) = (self.function, self.plan);
        let block = function.block_of(inst);
        if plan.inductions.contains_key(&inst) {
            return Ok(Node::Induction(inst));
        }
        if let Some(place) = plan.reductions.iter().position(|it| it.phi == inst) {
            return Ok(Node::Reduction(place));
        }
        if let Some(place) = plan.groups.iter().position(|it| it.contains(inst)) {
            self.need_for_access(&plan.groups[place])?;
            return Ok(Node::Access(place));
        }
        // A choice of the last value widens a stamp in the place of that value.
        let stamped = plan.reduction_with(inst).and_then(Reduction::chosen_value);
        match Phi::of(&function, inst) {
            Some(_) if block == self.current.header => {
                let earlier = edges::input(&function, inst, plan.exit.block);
                self.waiting.push(inst);
                self.need(earlier)?;
                self.waiting.pop();
                Ok(Node::Recurrence(inst, earlier))
            }
            Some(phi) => {
                self.need_edges_into(block)?;
                let mut values = phi.values().filter(|&it| Some(it) != stamped);
                values.try_for_each(|value| self.need(value))?;
                Ok(Node::Blend(inst))
            }
            None => {
                let lane = lanewise::lane_of(function, inst)
                    .ok_or_else(|| Obstacle::new(&obstacles::NO_VECTOR_FORM, facts![inst]))?;
                if may_trap(function, inst) {
                    self.need_mask(block)?;
                }
                let mut operands = lane.operands.iter().filter(|&&it| Some(it) != stamped);
                operands.try_for_each(|&operand| self.need(operand))?;
                Ok(Node::Lanewise(inst, lane))
            }
        }
    }

    fn need_for_access(&mut self, group: &Group) -> Planned {
        for member in &group.members {
            if group.is_masked || group.is_blended() {
                self.need_mask(member.block)?;
            }
            if member.is_store {
                self.need(self.function.stored_value(member.inst))?;
            }
            if group.stream.is_none() {
                self.need_for_address(self.function.address(member.inst), member.inst)?;
            }
        }
        self.done
            .extend(group.members.iter().map(|it| Value::Inst(it.inst)));
        Ok(())
    }

    /// An address without a formula is computed again for each lane, from that lane's indices.
    fn need_for_address(&mut self, value: Value, access: Inst) -> Planned {
        let function = self.function;
        match value.as_inst() {
            _ if self.current.is_invariant(&function, value) => Ok(()),
            Some(inst) if memory::is_address_step(&function, inst) => {
                (function.operands(inst).iter())
                    .try_for_each(|&it| self.need_for_address(it, access))
            }
            _ if function.pool().is_pointer(function.type_of(value)) => {
                Err(Obstacle::new(&obstacles::STRANGE_ADDRESS, facts![access]))
            }
            _ => self.need(value),
        }
    }

    fn need_mask(&mut self, block: Block) -> Planned {
        match self.plan.conditional.contains(&block) {
            true => self.need_edges_into(block),
            false => Ok(()),
        }
    }

    fn need_edges_into(&mut self, block: Block) -> Planned {
        let function = self.function;
        if !self.done.contains(&block.into()) {
            for from in function
                .predecessors(block)
                .filter(|&it| self.current.contains(it))
            {
                self.need_mask(from)?;
                let tested = function.tested_value(edges::terminator(&function, from));
                tested.map_or(Ok(()), |tested| self.need_test(tested, from))?;
            }
            self.done.insert(block.into());
        }
        Ok(())
    }

    fn need_test(&mut self, tested: Value, block: Block) -> Planned {
        let (function, ty) = (self.function, self.function.type_of(tested));
        match lanewise::fits_a_lane(function.pool(), ty) {
            true => self.need(tested),
            false => Err(Obstacle::new(
                &obstacles::NO_LANE,
                facts![edges::terminator(&function, block), ty],
            )),
        }
    }
}

/// Whether it is a division that must not see the operands of a lane that has not got to it.
pub fn may_trap(function: Body, inst: Inst) -> bool {
    matches!(function.op(inst), Op::Binary(_)) && !effects::can_speculate(function, inst)
}
