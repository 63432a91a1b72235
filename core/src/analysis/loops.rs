//! Natural loops, and how they nest.
//!
//! An edge to a block that dominates its source is a back edge. Its target is the header of a
//! loop, and its source a latch. The loop is every block that reaches a latch without passing
//! the header. A cycle with two ways in has no such header, and is no loop here.

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Analyses, FunctionAnalysis};
use crate::ir::{Block, Dominators, Function, Global, Inst, Module, Use, Value};
use crate::journal::Stamp;

/// Blocks without repeats, in the order in which they were added.
pub type BlockSet = IndexSet<Block, FxBuildHasher>;

/// It holds only its blocks, and reads its edges from the function. So a pass can keep a copy
/// while it reshapes the edges.
#[derive(Clone)]
pub struct Loop {
    pub header: Block,
    /// In reverse postorder, so the header comes first. Those of inner loops are included.
    pub blocks: BlockSet,
    /// The place in [`Loops::all`] of the loop around it.
    pub parent: Option<usize>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// How many levels of loops it holds: 0 for an innermost loop.
    pub height: u32,
}

#[derive(Default)]
pub struct Loops {
    loops: Vec<Loop>,
    innermost: SecondaryMap<Block, Option<usize>>,
}

impl FunctionAnalysis for Loops {
    fn stamp(module: &Module, function: Global) -> Stamp {
        module.function(function).cfg_stamp()
    }

    fn compute(module: &Module, function: Global, analyses: &Analyses) -> Self {
        let dominators = analyses.of_function::<Dominators>(module, function);
        Self::new(module.function(function), &dominators)
    }
}

impl Loops {
    pub fn new(function: &Function, dominators: &Dominators) -> Self {
        let mut nest = Self::default();
        // An outer header comes before an inner one, so the innermost loop claims a block last.
        for &header in dominators.reverse_postorder() {
            let members = members(function, dominators, header);
            if members.is_empty() {
                continue;
            }
            let parent = nest.innermost[header];
            for block in members {
                nest.innermost[block] = Some(nest.loops.len());
            }
            nest.loops.push(Loop {
                header,
                blocks: BlockSet::default(),
                parent,
                depth: parent.map_or(1, |parent| nest.loops[parent].depth + 1),
                height: 0,
            });
        }
        for &block in dominators.reverse_postorder() {
            nest.add_to_each_loop_around(block);
        }
        nest
    }

    fn add_to_each_loop_around(&mut self, block: Block) {
        let mut next = self.innermost[block];
        let mut height = 0;
        while let Some(index) = next {
            let around = &mut self.loops[index];
            around.blocks.insert(block);
            around.height = around.height.max(height);
            height += 1;
            next = around.parent;
        }
    }

    /// Each loop comes before those inside it.
    pub fn all(&self) -> &[Loop] {
        &self.loops
    }

    /// The innermost loop that holds the block.
    pub fn around(&self, block: Block) -> Option<&Loop> {
        self.innermost[block].map(|index| &self.loops[index])
    }

    /// How many loops hold the block.
    pub fn depth(&self, block: Block) -> u32 {
        self.around(block).map_or(0, |around| around.depth)
    }

    /// Whether the edge leaves the innermost loop around its source.
    pub fn is_exit_edge(&self, from: Block, to: Block) -> bool {
        self.around(from).is_some_and(|around| !around.contains(to))
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.around(block)
            .is_some_and(|around| around.header == block)
    }
}

/// The blocks of the loop that has this header. There are none if no back edge leads to it.
fn members(function: &Function, dominators: &Dominators, header: Block) -> BlockSet {
    let is_inside =
        |block: &Block| dominators.is_reachable(*block) && dominators.dominates(header, *block);
    let mut pending: Vec<Block> = function.predecessors(header).filter(is_inside).collect();
    let mut members = BlockSet::default();
    if !pending.is_empty() {
        members.insert(header);
    }
    while let Some(block) = pending.pop() {
        if members.insert(block) {
            pending.extend(function.predecessors(block).filter(is_inside));
        }
    }
    members
}

impl Loop {
    pub fn contains(&self, block: Block) -> bool {
        self.blocks.contains(&block)
    }

    /// Whether the value is computed outside the loop, and so is the same in every iteration.
    pub fn is_invariant(&self, function: &Function, value: Value) -> bool {
        value
            .as_inst()
            .is_none_or(|inst| !self.contains(function.block_of(inst)))
    }

    pub fn insts(&self, function: &Function) -> impl Iterator<Item = Inst> {
        self.blocks.iter().flat_map(|&block| function.insts(block))
    }

    /// The blocks that branch back to the header.
    pub fn latches(&self, function: &Function) -> BlockSet {
        let predecessors = function.predecessors(self.header);
        predecessors.filter(|&block| self.contains(block)).collect()
    }

    /// The source of the only back edge.
    pub fn latch(&self, function: &Function) -> Option<Block> {
        let predecessors = function.predecessors(self.header);
        only(predecessors.filter(|&block| self.contains(block)))
    }

    /// The blocks outside that branch to the header.
    pub fn entries(&self, function: &Function) -> BlockSet {
        let predecessors = function.predecessors(self.header);
        predecessors
            .filter(|&block| !self.contains(block))
            .collect()
    }

    /// The only block that enters the loop, if all that it does next is jump there.
    pub fn preheader(&self, function: &Function) -> Option<Block> {
        let entry = only(self.entries(function).into_iter())?;
        (function.jump_target(entry) == Some(self.header)).then_some(entry)
    }

    /// The operand slot of each edge that leaves the loop.
    pub fn exit_edges(&self, function: &Function) -> impl Iterator<Item = Use> {
        let edges = self
            .blocks
            .iter()
            .flat_map(|&block| function.outgoing_edges(block));
        edges.filter(|&edge| {
            let target = function.used_value(edge).as_block();
            target.is_some_and(|target| !self.contains(target))
        })
    }

    /// The blocks outside that the loop branches to.
    pub fn exits(&self, function: &Function) -> BlockSet {
        self.exit_edges(function)
            .filter_map(|edge| function.used_value(edge).as_block())
            .collect()
    }

    /// Whether every cycle in it passes the header. One that does not may be no loop, and never end.
    pub fn is_acyclic_inside(&self, function: &Function) -> bool {
        self.blocks.iter().enumerate().all(|(place, &block)| {
            let mut targets = function.successors(block);
            targets.all(|it| {
                self.blocks
                    .get_index_of(&it)
                    .is_none_or(|to| to == 0 || to > place)
            })
        })
    }

    /// Whether this block of the loop has an edge that leaves it.
    pub fn is_exiting(&self, function: &Function, block: Block) -> bool {
        function
            .successors(block)
            .any(|successor| !self.contains(successor))
    }
}

fn only(mut blocks: impl Iterator<Item = Block>) -> Option<Block> {
    blocks.next().filter(|_| blocks.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEST: &str = "
        define void @f(i1 %c) {
        entry:  br label %outer
        outer:  br i1 %c, label %inner, label %left
        inner:  br i1 %c, label %inner, label %latch
        latch:  br i1 %c, label %outer, label %left
        dead:   br label %latch
        left:   br i1 %c, label %one, label %other
        one:    br label %other
        other:  br label %one
        }";

    #[test]
    fn loops_nest_and_leave_out_dead_blocks_and_irreducible_cycles() {
        let (module, _) = crate::text::read(NEST).unwrap();
        let function = module.function(module.find("f").unwrap());
        let spell = |blocks: &BlockSet| -> Vec<String> {
            blocks.iter().map(|&block| function.spell(block)).collect()
        };
        let loops = Loops::new(function, &Dominators::new(function));
        let [outer, inner] = loops.all() else {
            panic!("found {} loops", loops.all().len());
        };
        assert_eq!(spell(&outer.blocks), ["%outer", "%inner", "%latch"]);
        assert_eq!(spell(&outer.latches(function)), ["%latch"]);
        assert_eq!(spell(&outer.exits(function)), ["%left"]);
        assert_eq!(outer.preheader(function), function.entry());
        assert_eq!((outer.parent, outer.depth, outer.height), (None, 1, 1));

        assert_eq!(spell(&inner.blocks), ["%inner"]);
        assert_eq!(inner.preheader(function), None);
        assert_eq!((inner.parent, inner.depth, inner.height), (Some(0), 2, 0));
    }
}
