//! Branches and phis.
//!
//! Each edge out of a branch gets a block of its own, which jumps on with the phis' values. So the
//! allocator always has a place for its moves. Those that stay empty are dropped afterwards.

use super::*;

/// How many `and`s and `or`s deep a condition is taken apart into branches.
const DEEPEST_CONDITION: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Destination {
    Ir(Block),
    /// A further part of the present IR block's code.
    Local(Label),
}

impl Selector<'_> {
    pub(super) fn label_of(&mut self, block: Block) -> Label {
        if let Some(label) = self.labels[block] {
            return label;
        }
        let label = self.new_block(self.estimate.blocks[block]);
        let (user, mut parameters) = (self.inst, Vec::new());
        for phi in self.function.phis(block) {
            self.inst = Some(phi);
            let incoming = self.function.incoming(phi);
            (self.incoming).extend(incoming.map(|(value, from)| ((phi, from), value)));
            let ty = self.function.type_of(phi);
            let parts = self.fresh_parts(ty);
            parameters.extend(&parts);
            let term = self.made(ty, parts);
            self.define(phi.into(), term);
        }
        self.inst = user;
        let made = &mut self.out.blocks[label.0 as usize];
        (made.origin, made.parameters) = (Some(block), parameters);
        self.labels[block] = Some(label);
        label
    }

    pub(super) fn end_with<const N: usize>(
        &mut self,
        action: Action,
        operands: [Operand; N],
        successors: &[Label],
    ) {
        // Unlike other effects, it changes no memory: a load may still be folded after it.
        self.push(action, operands);
        let block = self.here();
        block.successors = successors.to_vec();
        if let Some(last) = block.insts.last_mut() {
            last.has_effect = true;
        }
    }

    pub(super) fn jump(&mut self, target: Label, arguments: Vec<VReg>) {
        self.here().arguments = arguments;
        self.end_with(Action::Jump, [], &[target]);
    }

    pub(super) fn go_to(&mut self, destination: Destination) {
        let block = match destination {
            Destination::Local(label) => return self.jump(label, Vec::new()),
            Destination::Ir(block) => block,
        };
        let (function, label, mut arguments) = (self.function, self.label_of(block), Vec::new());
        if self.complaint.is_none() {
            for phi in function.phis(block) {
                let value = self.incoming[&(phi, self.block)];
                arguments.extend(self.parts(self.term(value)));
            }
        }
        self.jump(label, arguments);
    }

    /// A block for the rest of a decision, which about half of the runs reach.
    pub(super) fn continuation(&mut self) -> Label {
        let heat = self.here().heat;
        self.new_block(Heat {
            frequency: heat.frequency / 2.0,
            ..heat
        })
    }

    /// Ends the block with an edge to each destination, and gives the edges' blocks.
    pub(super) fn fork<const N: usize>(
        &mut self,
        action: Action,
        operands: [Operand; N],
        destinations: &[Destination],
    ) -> Vec<Label> {
        let most = self.here().heat.frequency;
        let mut edges = Vec::new();
        for &destination in destinations {
            let heat = match destination {
                Destination::Ir(block) => self.estimate.edges[&(self.block, block)],
                Destination::Local(label) => self.out.blocks[label.0 as usize].heat,
            };
            edges.push(self.new_block(Heat {
                frequency: heat.frequency.min(most),
                ..heat
            }));
        }
        self.end_with(action, operands, &edges);
        for (&edge, &destination) in edges.iter().zip(destinations) {
            self.start(edge);
            // A loop's exit lies outside it, where the allocator counts a move as cheap.
            if let Destination::Ir(block) = destination
                && self.estimate.loops.is_exit_edge(self.block, block)
                && let Some((place, _)) = self.started.last_mut()
            {
                *place = (2 * self.estimate.position[block]).max(*place);
            }
            self.go_to(destination);
        }
        edges
    }

    pub(super) fn branch_on(&mut self, condition: Condition, yes: Destination, no: Destination) {
        self.fork(Action::Branch(condition), [], &[yes, no]);
    }

    /// Leaves if the condition holds, and otherwise goes on in a new block.
    pub(super) fn leave_if(&mut self, condition: Condition, destination: Destination) {
        let rest = self.continuation();
        self.branch_on(condition, destination, Destination::Local(rest));
        self.start(rest);
    }

    pub(super) fn branch_inst(&mut self, inst: Inst) {
        let targets = self.function.successors(self.block).map(Destination::Ir);
        match targets.collect::<SmallVec<[_; 2]>>()[..] {
            [yes, no] => self.branch(self.operand(inst, 0), yes, no, DEEPEST_CONDITION),
            ref only => self.go_to(only[0]),
        }
    }

    fn branch(&mut self, bit: Term, yes: Destination, no: Destination, depth: u32) {
        if depth > 0 {
            if let Some((inner, mask)) = self.sole_use_of(BinaryOp::Xor, bit)
                && self.as_number(mask) == Some(-1)
            {
                return self.branch(inner, no, yes, depth - 1);
            }
            if let Some((op, first, second)) = self.as_logic(bit) {
                let rest = self.continuation();
                match op {
                    BinaryOp::And => self.branch(first, Destination::Local(rest), no, depth - 1),
                    _ => self.branch(first, yes, Destination::Local(rest), depth - 1),
                }
                self.start(rest);
                return self.branch(second, yes, no, depth - 1);
            }
        }
        let condition = self.flags(self.question(bit));
        self.branch_on(condition, yes, no);
    }

    /// An `and` or an `or` of conditions, in either of its spellings.
    fn as_logic(&self, bit: Term) -> Option<(BinaryOp, Term, Term)> {
        let inst = bit.inst().filter(|&inst| self.is_for_one_user_here(inst))?;
        let operand = |index| self.operand(inst, index);
        match self.function.op(inst) {
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)) => Some((op, operand(0), operand(1))),
            Op::Select if self.as_number(operand(2)) == Some(0) => {
                Some((BinaryOp::And, operand(0), operand(1)))
            }
            Op::Select if self.as_number(operand(1)) == Some(-1) => {
                Some((BinaryOp::Or, operand(0), operand(2)))
            }
            _ => None,
        }
    }

    /// A `blockaddress` is that of the edge's block, so that the edge's moves are made. A second
    /// `indirectbr` to the same block has other moves, and so compares addresses instead.
    pub(super) fn indirect_branch(&mut self, address: Term) {
        let mut is_target = SecondaryMap::<Block, bool>::new();
        for block in self.function.successors(self.block) {
            is_target[block] = true;
        }
        let taken = self.function.address_taken().iter().copied().enumerate();
        let (numbers, destinations): (Vec<usize>, Vec<Destination>) = taken
            .filter(|&(_, block)| is_target[block])
            .map(|(number, block)| (number, Destination::Ir(block)))
            .unzip();
        let is_first = numbers
            .iter()
            .all(|&it| self.out.address_taken[it].is_none());
        if is_first && !numbers.is_empty() {
            let address = self.register_or_memory(address, 8);
            let edges = self.fork(Action::IndirectJump, [address], &destinations);
            for (number, edge) in numbers.into_iter().zip(edges) {
                self.out.address_taken[number] = Some(edge);
            }
            return;
        }
        for (number, destination) in numbers.into_iter().zip(destinations) {
            let candidate = self.pointer_to(Address::at(Base::Symbol(Reference::Block(Label(
                number as u32,
            )))));
            let condition = self.flags(Question::Integers(IntPredicate::Eq, address, candidate));
            self.leave_if(condition, destination);
        }
        self.push_effect(Action::Trap, []);
    }
}
