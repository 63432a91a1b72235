//! The part of the CFG that matters to one expression: the blocks that lead to its occurrences.
//!
//! In SSA form an expression is killed only where one of its operands is defined, and nothing above
//! that matters. Nor does anything above the block that dominates all occurrences and the loops in
//! which they are invariant. Solving only what is left keeps the pass linear.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::analysis::effects;
use crate::analysis::loops::Loops;
use crate::ir::*;
use crate::trace::Context;
use crate::transform::edges;

/// How many edges each occurrence pays for.
const EDGES_EACH: usize = 200;

/// What is known of the function as it was before the pass. Splitting edges leaves it true.
pub struct Survey {
    pub dominators: Rc<Dominators>,
    loops: Rc<Loops>,
    unreachable: FxHashSet<Block>,
    /// The blocks with a call that may not return, and the instructions that follow such a call.
    stopping: FxHashSet<Block>,
    behind_stop: FxHashSet<Inst>,
}

#[derive(Clone, Copy)]
pub enum Place {
    Block(Block),
    /// The book puts an empty block on each edge into a join. Here it is made only if it gets code.
    Edge {
        edge: Use,
        from: Block,
        to: Block,
    },
}

pub struct Node {
    pub place: Place,
    pub before: SmallVec<[usize; 2]>,
    pub after: SmallVec<[usize; 2]>,
    /// Control may go from here out of the region, or out of the function.
    pub may_leave: bool,
    /// Its first occurrence of the expression.
    pub computes: Option<Inst>,
    /// It defines an operand, or is the top of the region.
    pub kills: bool,
    /// The expression may trap, and before any occurrence here a call may not return.
    pub may_stop: bool,
}

#[derive(Default)]
pub struct Region {
    pub nodes: Vec<Node>,
    pub may_trap: bool,
    /// Each occurrence that is not the first of its block, with that first.
    pub repeats: Vec<(Inst, Inst)>,
    /// The blocks that lead into the region, but cannot be reached.
    pub never_run: Vec<Block>,
}

pub enum Unfit {
    /// It occurs once, and is invariant in no loop.
    Alone,
    TooFar,
    FixedEdge(Block),
}

impl Node {
    fn at(place: Place) -> Self {
        Self {
            place,
            before: SmallVec::new(),
            after: SmallVec::new(),
            may_leave: false,
            computes: None,
            kills: false,
            may_stop: false,
        }
    }

    /// The book's e_use: it computes the expression, and could do so at its very top.
    pub fn uses(&self) -> bool {
        self.computes.is_some() && !self.kills && !self.may_stop
    }
}

impl Survey {
    pub fn new(cx: &Context) -> Self {
        let dominators = cx.analysis::<Dominators>();
        let (mut stopping, mut behind_stop) = (FxHashSet::default(), FxHashSet::default());
        for block in cx.blocks() {
            let continues = |&inst: &Inst| effects::of(cx.body(), inst).always_continues();
            let mut rest = cx.insts(block).skip_while(continues);
            if rest.next().is_some() {
                stopping.insert(block);
                behind_stop.extend(rest);
            }
        }
        Self {
            unreachable: cx
                .blocks()
                .filter(|&it| !dominators.is_reachable(it))
                .collect(),
            loops: cx.analysis::<Loops>(),
            dominators,
            stopping,
            behind_stop,
        }
    }

    /// Whether it is invariant, and opens the body of a loop that tests at the top.
    pub fn is_behind_loop_test(&self, function: &Function, inst: Inst) -> bool {
        let block = function.block_of(inst);
        self.loops.around(block).is_some_and(|around| {
            function.single_predecessor(block) == Some(around.header)
                && function
                    .successors(around.header)
                    .any(|it| !around.contains(it))
                && function
                    .operands(inst)
                    .iter()
                    .all(|&it| around.is_invariant(function, it))
        })
    }

    fn top(
        &self,
        function: &Function,
        occurrences: &[Inst],
        budget: &mut usize,
    ) -> Result<Block, Unfit> {
        let mut top = function.block_of(occurrences[0]);
        let mut above = |block| {
            spend(budget)?;
            Ok(self.dominators.parent(block).unwrap_or(block))
        };
        for &inst in occurrences {
            while !self.dominators.dominates(top, function.block_of(inst)) {
                top = above(top)?;
            }
        }
        let operands = function.operands(occurrences[0]);
        while let Some(around) = self.loops.around(top)
            && operands.iter().all(|&it| around.is_invariant(function, it))
        {
            top = above(around.header)?;
        }
        Ok(top)
    }
}

fn spend(budget: &mut usize) -> Result<(), Unfit> {
    *budget = budget.checked_sub(1).ok_or(Unfit::TooFar)?;
    Ok(())
}

impl Region {
    /// The occurrences are in reverse postorder.
    pub fn around(function: Body, survey: &Survey, occurrences: &[Inst]) -> Result<Self, Unfit> {
        let mut budget = EDGES_EACH * occurrences.len();
        let first = occurrences[0];
        let top = survey.top(&function, occurrences, &mut budget)?;
        if occurrences.len() == 1 && top == function.block_of(first) {
            return Err(Unfit::Alone);
        }
        let defined = function
            .operands(first)
            .iter()
            .filter_map(|it| it.as_inst());
        let mut walk = Walk {
            function: &function,
            survey,
            killers: defined
                .map(|it| function.block_of(it))
                .chain([top])
                .collect(),
            index_of: FxHashMap::default(),
            region: Self {
                may_trap: !effects::can_speculate(function, first),
                ..Self::default()
            },
        };
        for &inst in occurrences {
            walk.add_occurrence(inst);
        }
        let mut done = 0;
        while let Some(node) = walk.region.nodes.get(done) {
            if let (Place::Block(block), false) = (node.place, node.kills) {
                walk.add_edges_into(block, &mut budget)?;
            }
            done += 1;
        }
        for node in &mut walk.region.nodes {
            if let Place::Block(block) = node.place {
                let has_more = function.successors(block).nth(node.after.len()).is_some();
                node.may_leave = has_more || node.after.is_empty();
            }
        }
        Ok(walk.region)
    }

    fn link(&mut self, from: usize, to: usize) {
        self.nodes[from].after.push(to);
        self.nodes[to].before.push(from);
    }
}

/// Goes back from the occurrences to the blocks that kill.
struct Walk<'a> {
    function: &'a Function,
    survey: &'a Survey,
    killers: SmallVec<[Block; 4]>,
    index_of: FxHashMap<Block, usize>,
    region: Region,
}

impl Walk<'_> {
    fn node_of(&mut self, block: Block) -> usize {
        *self.index_of.entry(block).or_insert_with(|| {
            self.region.nodes.push(Node {
                kills: self.killers.contains(&block),
                may_stop: self.region.may_trap && self.survey.stopping.contains(&block),
                ..Node::at(Place::Block(block))
            });
            self.region.nodes.len() - 1
        })
    }

    fn add_occurrence(&mut self, inst: Inst) {
        let index = self.node_of(self.function.block_of(inst));
        let node = &mut self.region.nodes[index];
        match node.computes {
            Some(first) => self.region.repeats.push((inst, first)),
            None => {
                node.computes = Some(inst);
                node.may_stop &= self.survey.behind_stop.contains(&inst);
            }
        }
    }

    fn add_edges_into(&mut self, to: Block, budget: &mut usize) -> Result<(), Unfit> {
        let (function, target) = (self.function, self.node_of(to));
        let is_join = function.single_predecessor(to).is_none();
        for edge in function.incoming_edges(to) {
            spend(budget)?;
            let from = function.block_of(function.user(edge));
            if self.survey.unreachable.contains(&from) {
                self.region.never_run.push(from);
                continue;
            }
            let mut source = self.node_of(from);
            if is_join {
                if !edges::can_redirect(function, edge) {
                    return Err(Unfit::FixedEdge(to));
                }
                let middle = self.region.nodes.len();
                self.region
                    .nodes
                    .push(Node::at(Place::Edge { edge, from, to }));
                self.region.link(source, middle);
                source = middle;
            }
            self.region.link(source, target);
        }
        Ok(())
    }
}
