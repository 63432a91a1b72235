//! Edits to blocks and to the edges between them. These keep phis in step with their edges.

use smallvec::SmallVec;

use super::*;
use crate::ir::function::WIDE_PHI;

impl<D: Door> Editor<D> {
    /// A block that can already be branched to, but is not in the function until it is placed.
    pub fn reserve_block(&mut self) -> Block {
        self.function_arenas().allocate_block()
    }

    /// Puts a reserved block before another, or last.
    pub fn place_block(&mut self, block: Block, wanted: Name, span: Span, before: Option<Block>) {
        let (name, counter) = self.free_name(wanted);
        self.function_arenas().initialize_block(block, name, span);
        self.commit(BodyChange::AttachBlock {
            block,
            before: before.into(),
            counter,
        });
    }

    /// An empty block before another, or last.
    pub fn add_block(&mut self, name: Name, before: Option<Block>) -> Block {
        let block = self.reserve_block();
        self.place_block(block, name, Span::default(), before);
        block
    }

    /// Puts a block, with all that is in it, before another, or last.
    pub fn move_block(&mut self, block: Block, before: Option<Block>) {
        let counter = self.counter();
        self.commit(BodyChange::DetachBlock { block, counter });
        self.commit(BodyChange::AttachBlock {
            block,
            before: before.into(),
            counter,
        });
    }

    /// Erases a block and all that is in it. Its successors' phis forget it, and what still uses
    /// one of its values gets poison. Branches to it are the caller's to redirect or erase.
    pub fn erase_block(&mut self, block: Block) {
        for successor in self.successors(block).collect::<SmallVec<[Block; 4]>>() {
            self.remove_phi_inputs(successor, block);
        }
        for inst in self.insts_and_records(block).rev().collect::<Vec<_>>() {
            self.replace(inst, inst);
        }
        self.commit(BodyChange::DetachBlock {
            block,
            counter: self.counter(),
        });
    }

    /// Each phi of `block`, with the operand index of a value from `predecessor`.
    fn phi_inputs(&self, block: Block, predecessor: Block) -> SmallVec<[(Inst, usize); 4]> {
        let input = |phi| Some((phi, self.incoming_index(phi, predecessor)?));
        self.phis(block).filter_map(input).collect()
    }

    /// Tells the phis of `block` that one edge from `predecessor` is gone.
    pub fn remove_phi_inputs(&mut self, block: Block, predecessor: Block) {
        for (phi, index) in self.phi_inputs(block, predecessor) {
            self.remove_phi_input(phi, index);
        }
    }

    /// Removes the input whose value is the operand at `index`. In a wide phi the last input takes
    /// its place, so that the others need not move up.
    pub fn remove_phi_input(&mut self, phi: Inst, mut index: usize) {
        if let [.., value, block] = *self.operands(phi)
            && self.operands(phi).len() > WIDE_PHI
        {
            self.set_operand(phi, index, value);
            self.set_operand(phi, index + 1, block);
            index = self.operands(phi).len() - 2;
        }
        self.remove_pair(phi, index);
    }

    /// Tells the phis of `block` that one edge from `old` now comes from `new`.
    pub fn redirect_phi_inputs(&mut self, block: Block, old: Block, new: Block) {
        for (phi, index) in self.phi_inputs(block, old) {
            self.set_operand(phi, index + 1, new);
        }
    }

    /// Moves `first` and all after it into a new block, which the old one then jumps to.
    pub fn split_block(&mut self, first: Inst, name: Name) -> Block {
        let head = self.block_of(first);
        let origin = self.inst(first).origin;
        let tail = self.add_block(name, self.next_block(head));
        let mut next = Some(first);
        while let Some(inst) = next {
            next = self.next_inst_or_record(inst);
            self.move_inst(inst, At::End(tail));
        }
        for successor in self.successors(tail).collect::<Vec<_>>() {
            self.redirect_phi_inputs(successor, head, tail);
        }
        self.build(At::End(head)).origin(origin).jump(tail);
        tail
    }

    /// Puts a new block on one edge, given as its operand slot in the terminator. The edge must
    /// not be one that is taken by address or by an exception.
    pub fn split_edge(&mut self, edge: Use, name: Name) -> Block {
        let terminator = self.user(edge);
        let source = self.block_of(terminator);
        let target = self
            .used_value(edge)
            .as_block()
            .expect("an edge leads to a block");
        let middle = self.add_block(name, self.next_block(source));
        self.build(At::End(middle)).like(terminator).jump(target);
        self.set_use(edge, middle);
        self.redirect_phi_inputs(target, source, middle);
        middle
    }
}
