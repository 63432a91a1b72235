//! Loop nests whose iterations can be run in another order: what `loop-interchange` and `loop-tile` share.
//!
//! Such a nest is a *box*: each loop holds just the next, no trip count depends on another loop's
//! counter, and all the work is in the innermost body. Earlier passes hide that shape. They put
//! guards around inner loops, hoist code out of them, and keep memory in registers. This file finds
//! the box again, and [`rebuild`] makes new loops for it.

mod carried;
mod misses;
mod order;
mod rebuild;

use carried::{Cell, Counter, Reduction};
pub use misses::{Model, Sample};
pub use order::Constraints;
pub use rebuild::Sweep;
use rustc_hash::{FxHashMap, FxHashSet};

pub use super::obstacle::Obstacle;
use super::obstacle::obstacles;
use super::{Visit, simplify};
use crate::analysis::dependence::Reference;
use crate::analysis::evolution::{CountedExit, Evolution, Expr};
use crate::analysis::loops::{Loop, Loops};
use crate::analysis::{effects, loop_hints};
use crate::ir::*;
use crate::passes::scalar::memory::mem2reg;
use crate::trace::{Context, facts};
use crate::transform::{cloning, edges};

/// Of a deeper nest, only this many inner loops are reordered.
const DEEPEST: usize = 3;
const MOST_INSTRUCTIONS: usize = 400;
/// Each pair of them is tested.
const MOST_ACCESSES: usize = 48;
/// How many instructions back a guard's condition is followed.
const GUARD_DEPTH: u32 = 3;
/// The hint on a nest that is tiled, or that has been kept for when a run-time check fails.
const SETTLED: &str = "passwalk.loop.keep_order";

const LEAVE: &str = "leave the nest at {header}";

obstacles! {
    LEAVE;
    SIBLINGS "siblings" "count" "The loop at {header} holds {count} loops side by side. Only a nest in which each loop holds just the next is reordered."
    IS_SETTLED "settled" "" "It is tiled already, or it is the original that runs when a check before the new nest fails."
    TOO_LARGE "large-nest" "limit things" "It has more than {limit} {things}."
    IRREGULAR "irregular" "inner" "The loop at {inner} needs one way in, one way back, and one way out at its top or its bottom."
    UNCOUNTED "uncounted" "inner advice" "There is no formula for how often the loop at {inner} runs.{advice}"
    NOT_A_BOX "not-rectangular" "inner trips" "The loop at {inner} runs {trips} times, and that changes within the nest. Only a rectangular nest is reordered."
    BRANCHES "branch-between" "block" "The branch in {block} lies between two of its loops, and is no guard that stays the same throughout the nest."
    IMPERFECT "imperfect" "culprit" "{culprit} lies between two of its loops, and cannot move into the innermost."
    HAS_EFFECT "has-effect" "culprit" "{culprit} is neither plain arithmetic nor a plain load or store, so the order in which it runs may matter."
}

/// One loop of a nest.
pub struct Level<'a> {
    pub current: &'a Loop,
    preheader: Block,
    latch: Block,
    exit: CountedExit,
    /// How often its body runs.
    pub trips: Expr,
    /// The conditions on the way from its header to the next loop, and what each must be.
    guards: Vec<(Value, bool)>,
    counters: Vec<Counter>,
}

pub struct Nest<'a> {
    /// Of the outermost loop.
    visit: Visit<'a>,
    /// The outermost first.
    pub levels: Vec<Level<'a>>,
    /// For each block between the loops, the one before it when every guard lets the inner loop run.
    came_from: FxHashMap<Block, Block>,
    reductions: Vec<Reduction>,
    cells: Vec<Cell>,
    /// The accesses of the innermost body, and then one for each cell.
    references: Vec<Reference>,
    /// The loads between the loops that the body needs.
    hoisted_loads: Vec<Reference>,
}

/// Offers each innermost loop to `reorder`, with as many loops around it as make a box. After an
/// obstacle it is offered again with one loop less.
pub fn visit_each(
    cx: &mut Context,
    mut reorder: impl FnMut(&mut Context, &Nest) -> Result<(), Obstacle>,
) {
    simplify::run(cx);
    let (loops, dominators) = (cx.analysis::<Loops>(), cx.analysis::<Dominators>());
    let mut children = vec![0_u32; loops.all().len()];
    for parent in loops.all().iter().filter_map(|each| each.parent) {
        children[parent] += 1;
    }
    for innermost in loops.all().iter().filter(|each| each.height == 0) {
        let mut chain = vec![innermost];
        while let Some(parent) = chain[0].parent.filter(|_| chain.len() < DEEPEST) {
            let outer = &loops.all()[parent];
            if children[parent] > 1 {
                cx.missed(&SIBLINGS, facts![outer.header, children[parent]]);
                break;
            }
            chain.insert(0, outer);
        }
        let is_settled = |latch| loop_hints::hint(cx, latch, SETTLED).is_some();
        if chain.len() > 1 && innermost.latch(cx).is_some_and(is_settled) {
            cx.missed(&IS_SETTLED, facts![chain[0].header]);
            continue;
        }
        for first in 0..chain.len() - 1 {
            let visit = Visit {
                current: chain[first],
                loops: &loops,
                dominators: &dominators,
            };
            let nest = Nest::find(cx.body(), visit, &chain[first..]);
            match nest.and_then(|nest| reorder(cx, &nest)) {
                Ok(()) => break,
                Err(obstacle) => obstacle.report(cx, chain[first].header),
            }
        }
    }
}

impl<'a> Level<'a> {
    fn find(evolution: &Evolution, nest: &Loop, current: &'a Loop) -> Result<Self, Obstacle> {
        let (function, header) = (evolution.body(), current.header);
        let irregular = || Obstacle::new(&IRREGULAR, facts![header]);
        let ends = current.preheader(&function).zip(current.latch(&function));
        let (preheader, latch) = ends.ok_or_else(irregular)?;
        if current.exit_edges(&function).count() != 1 {
            return Err(irregular());
        }
        let exit = evolution.only_exit(current).ok_or_else(|| {
            let insts = function.insts(header).chain(function.insts(latch));
            Obstacle::new(&UNCOUNTED, facts![header, mem2reg::advice(function, insts)])
        })?;
        if ![header, latch].contains(&exit.block)
            || function.single_predecessor(exit.leave).is_none()
            || function.op(edges::terminator(&function, latch)) != Op::Br
            || exit.block != latch && function.jump_target(latch).is_none()
        {
            return Err(irregular());
        }
        let trips = exit.repeats.offset((exit.block == latch).into());
        if !evolution.is_invariant(&trips, nest) {
            let trips = function.pool().symbol(&evolution.show(&trips));
            return Err(Obstacle::new(&NOT_A_BOX, facts![header, trips]));
        }
        Ok(Self {
            current,
            preheader,
            latch,
            exit,
            trips,
            guards: Vec::new(),
            counters: Vec::new(),
        })
    }

    /// Then its header runs once more than its body, and the body may not run at all.
    fn is_tested_first(&self) -> bool {
        self.exit.block != self.latch
    }

    /// Where its test leads while the loop goes on.
    fn stay(&self, function: &Function) -> Block {
        let mut targets = function.successors(self.exit.block);
        let stay = targets.find(|&target| target != self.exit.leave);
        stay.expect("a counted test has two targets")
    }
}

impl<'a> Nest<'a> {
    fn find(function: Body, visit: Visit<'a>, chain: &[&'a Loop]) -> Result<Self, Obstacle> {
        let (evolution, whole) = (visit.evolution(function), visit.current);
        if whole.insts(&function).nth(MOST_INSTRUCTIONS).is_some() {
            let facts = facts![MOST_INSTRUCTIONS, "instructions"];
            return Err(Obstacle::new(&TOO_LARGE, facts));
        }
        let levels = chain.iter().map(|it| Level::find(&evolution, whole, it));
        let mut nest = Self {
            levels: levels.collect::<Result<_, _>>()?,
            visit,
            came_from: FxHashMap::default(),
            reductions: Vec::new(),
            cells: Vec::new(),
            references: Vec::new(),
            hoisted_loads: Vec::new(),
        };
        for level in 1..chain.len() {
            nest.walk_around(function, level)?;
        }
        nest.check_branches(&function)?;
        nest.read_body(&evolution)?;
        nest.classify_phis(&evolution)?;
        nest.check_between(&evolution)?;
        nest.check_results(&function)?;
        Ok(nest)
    }

    pub fn header(&self) -> Block {
        self.visit.current.header
    }

    fn innermost(&self) -> &Level<'a> {
        &self.levels[self.levels.len() - 1]
    }

    fn is_invariant(&self, function: &Function, value: Value) -> bool {
        self.visit.current.is_invariant(function, value)
    }

    /// The blocks that are not in the innermost loop.
    fn blocks_between(&self) -> impl Iterator<Item = Block> {
        let blocks = self.visit.current.blocks.iter().copied();
        blocks.filter(|&block| !self.innermost().current.contains(block))
    }

    fn insts_between(&self, function: &Function) -> impl Iterator<Item = Inst> {
        (self.blocks_between()).flat_map(|block| function.insts(block))
    }

    /// Follows one iteration of the loop around `level`, from its header to its latch.
    fn walk_around(&mut self, function: Body, level: usize) -> Result<(), Obstacle> {
        let (outer, inner) = (&self.levels[level - 1], &self.levels[level]);
        let (mut block, mut guards) = (outer.current.header, Vec::new());
        while block != outer.latch {
            let (from, next) = match function.jump_target(block) {
                _ if block == inner.preheader => (inner.exit.block, inner.exit.leave),
                _ if block == outer.exit.block => (block, outer.stay(&function)),
                Some(next) => (block, next),
                None => {
                    let guard = self.guard(function, block, inner.current);
                    let (branch, holds) = guard.ok_or(Obstacle::new(&BRANCHES, facts![block]))?;
                    guards.push((branch.condition, holds));
                    (block, branch.target(holds))
                }
            };
            self.came_from.insert(next, from);
            block = next;
        }
        self.levels[level - 1].guards = guards;
        Ok(())
    }

    /// The branch of a block, if it decides once and for all whether the inner loop runs.
    fn guard(&self, function: Body, block: Block, inner: &Loop) -> Option<(Branch, bool)> {
        let branch = Branch::ending(&function, block)?;
        let leads_there = |&holds: &bool| {
            let target = branch.target(holds);
            function.single_predecessor(target).is_some()
                && self.visit.dominators.dominates(target, inner.header)
        };
        let holds = [true, false].into_iter().find(leads_there)?;
        (self.is_fixed(function, branch.condition, GUARD_DEPTH)).then_some((branch, holds))
    }

    /// Whether the value could be computed before the nest.
    fn is_fixed(&self, function: Body, value: Value, depth: u32) -> bool {
        let can_hoist = |inst: Inst| {
            let mut operands = function.operands(inst).iter();
            !matches!(function.op(inst), Op::Load(_) | Op::Freeze)
                && effects::can_speculate(function, inst)
                && operands.all(|&operand| self.is_fixed(function, operand, depth - 1))
        };
        self.is_invariant(&function, value) || depth > 0 && value.as_inst().is_some_and(can_hoist)
    }

    /// What goes round a guarded loop must go straight on, and the body must come to its end.
    fn check_branches(&self, function: &Function) -> Result<(), Obstacle> {
        let branches = |&block: &Block| function.jump_target(block).is_none();
        let innermost = self.innermost().current;
        match (self.blocks_between()).find(|it| !self.is_on_path(*it) && branches(it)) {
            Some(block) => Err(Obstacle::new(&BRANCHES, facts![block])),
            None if innermost.is_acyclic_inside(function) => Ok(()),
            None => Err(Obstacle::new(&IRREGULAR, facts![innermost.header])),
        }
    }

    fn is_on_path(&self, block: Block) -> bool {
        self.came_from.contains_key(&block) || self.visit.loops.is_header(block)
    }

    /// What a value is when every guard lets the inner loop run.
    fn resolve(&self, function: &Function, mut value: Value) -> Value {
        while let Some(phi) = value.as_inst().filter(|&it| function.op(it) == Op::Phi)
            && let Some(&from) = self.came_from.get(&function.block_of(phi))
        {
            value = edges::input(function, phi, from);
        }
        value
    }

    fn read_body(&mut self, evolution: &Evolution) -> Result<(), Obstacle> {
        let (function, innermost) = (evolution.body(), self.innermost());
        let mut references = Vec::new();
        for inst in innermost.current.insts(&function) {
            let is_extra =
                innermost.is_tested_first() && function.block_of(inst) == innermost.exit.block;
            match Reference::of(evolution, inst) {
                Some(reference) if !(reference.is_store && is_extra) => references.push(reference),
                None if is_arithmetic(function, inst) || is_branch(&function, inst) => {}
                _ => return Err(Obstacle::new(&HAS_EFFECT, facts![inst])),
            }
        }
        let mut blocks = self.visit.current.blocks.iter();
        if let Some(inst) = blocks.find_map(|&block| cloning::unique_instruction(function, block)) {
            return Err(Obstacle::new(&HAS_EFFECT, facts![inst]));
        }
        if references.len() > MOST_ACCESSES {
            let facts = facts![MOST_ACCESSES, "loads and stores"];
            return Err(Obstacle::new(&TOO_LARGE, facts));
        }
        self.references = references;
        Ok(())
    }

    /// The code between the loops must have no effect, and what the body needs of it must be free to move.
    fn check_between(&mut self, evolution: &Evolution) -> Result<(), Obstacle> {
        let function = evolution.body();
        let is_harmless = |inst: Inst| {
            effects::is_removable(function, inst)
                || is_branch(&function, inst)
                || self.cells.iter().any(|cell| cell.store == inst)
        };
        if let Some(inst) = self.insts_between(&function).find(|&it| !is_harmless(it)) {
            return Err(Obstacle::new(&IMPERFECT, facts![inst]));
        }
        let (mut pending, mut seen) = (self.needs(&function), FxHashSet::default());
        while let Some(value) = pending.pop() {
            let inst = match self.resolve(&function, value) {
                Value::Inst(inst) if !self.is_invariant(&function, inst.into()) => inst,
                _ => continue,
            };
            if !seen.insert(inst) || self.counter(inst).is_some() {
                continue;
            }
            let is_between = !self.innermost().current.contains(function.block_of(inst));
            // A `freeze` that runs more often may give more than one answer.
            let may_repeat = !matches!(function.op(inst), Op::Phi | Op::Freeze);
            match Reference::of(evolution, inst) {
                Some(load) if is_between => self.hoisted_loads.push(load),
                None if is_between && may_repeat && is_arithmetic(function, inst) => {}
                _ => return Err(Obstacle::new(&IMPERFECT, facts![inst])),
            }
            pending.extend(function.operands(inst));
        }
        Ok(())
    }

    /// The values from outside the innermost loop that an iteration is computed from.
    fn needs(&self, function: &Function) -> Vec<Value> {
        let innermost = self.innermost().current;
        let is_carried = |&inst: &Inst| {
            function.op(inst) == Op::Phi && function.block_of(inst) == innermost.header
        };
        let insts = innermost.insts(function).filter(|it| !is_carried(it));
        let operands = insts.flat_map(|inst| function.operands(inst)).copied();
        let mut needs: Vec<Value> = operands
            .filter(|&it| it.as_inst().is_some() && innermost.is_invariant(function, it))
            .collect();
        let counters = self.levels.iter().flat_map(|level| &level.counters);
        needs.extend(counters.map(|counter| counter.start));
        for cell in &self.cells {
            needs.push(function.address(cell.store));
            needs.extend(cell.start);
        }
        needs
    }

    fn counter(&self, phi: Inst) -> Option<&Counter> {
        let mut counters = self.levels.iter().flat_map(|level| &level.counters);
        counters.find(|counter| counter.phi == phi)
    }

    /// The headers of the loops, in some order, as a fact for a step.
    pub fn words(&self, function: &Function, order: &[usize]) -> Symbol {
        let name = |&level: &usize| function.spell(self.levels[level].current.header);
        let names: Vec<String> = order.iter().map(name).collect();
        function.pool().symbol(&names.join(", "))
    }
}

fn is_branch(function: &Function, inst: Inst) -> bool {
    matches!(function.op(inst), Op::Br | Op::Switch)
}

fn is_arithmetic(function: Body, inst: Inst) -> bool {
    effects::is_removable(function, inst)
        && !effects::of(function, inst).reads()
        && !matches!(function.op(inst), Op::Alloca(..))
}
