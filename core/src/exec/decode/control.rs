//! Decodes terminators and phis. A phi becomes a move on each edge that leads to it.

use rustc_hash::FxHashSet;

use super::*;
use crate::exec::FaultKind;

/// Something that is to hold the index of a block's first instruction.
pub enum Link {
    Edge(u32),
    Goto(usize),
}

impl Decoder<'_> {
    /// Finds what an edge needs to know of its target.
    pub(super) fn survey(&mut self, blocks: &[Block]) {
        let function = self.function;
        for &block in blocks {
            self.costs[block] = function.insts(block).count() as u32;
            for phi in function.phis(block) {
                for (value, source) in function.incoming(phi) {
                    let inputs = self.phi_inputs.entry((source, block)).or_default();
                    if inputs.last().is_none_or(|&(last, _)| last != phi) {
                        inputs.push((phi, value));
                    }
                }
            }
        }
    }

    pub(super) fn link(&mut self) {
        for (link, block) in self.links.drain(..) {
            let target = self.block_starts[block];
            match link {
                Link::Edge(edge) => self.code.edges[edge as usize].target = target,
                Link::Goto(index) => self.code.instructions[index] = Instruction::Goto { target },
            }
        }
    }

    pub(super) fn terminator(&mut self, inst: Inst) -> Attempt<()> {
        match (self.function.op(inst), self.function.operands(inst)) {
            (Op::Ret, operands) => {
                self.require_right_to_return()?;
                let start = self.code.returned.len() as u32;
                if let Some(&value) = operands.first() {
                    let registers = self.vouched_return(value)?;
                    self.code.returned.extend(registers);
                }
                self.emit(Instruction::Return {
                    start,
                    end: self.code.returned.len() as u32,
                });
                Ok(())
            }
            (Op::Br, [_]) => self.jump_to_first_successor(inst),
            (Op::Br, &[condition, ..]) => self.branch(inst, condition),
            (Op::Switch, &[value, ..]) => self.switch(inst, value),
            (Op::IndirectBr, &[address, ..]) => self.indirect_branch(inst, address),
            _ => Err(FaultKind::Unreachable.because("the program reached `unreachable`")),
        }
    }

    /// Makes the edges that leave this terminator's block. The first has an even index.
    fn make_edges(&mut self, terminator: Inst) -> u32 {
        let block = self.function.block_of(terminator);
        let first = self.code.edges.len().next_multiple_of(2);
        self.code.edges.resize_with(first, Edge::default);
        let edges = self.function.successors(block).map(|target| Edge {
            cost: self.costs[target],
            ..Edge::default()
        });
        self.code.edges.extend(edges);
        self.code.first_edges.push((block, first as u32));
        first as u32
    }

    /// The moves that the phis of `target` need on the way from `source`, as `(to, from)`.
    fn phi_moves(&mut self, source: Block, target: Block) -> Attempt<Vec<(Register, Register)>> {
        let mut moves = Vec::new();
        for (phi, value) in self
            .phi_inputs
            .get(&(source, target))
            .cloned()
            .unwrap_or_default()
        {
            moves.extend(self.read(phi.into())?.into_iter().zip(self.read(value)?));
        }
        // The phis of a block act at once, so what an earlier move would overwrite is saved first.
        let (mut written, mut saves) = (FxHashSet::default(), Vec::new());
        moves.retain(|(to, from)| to != from);
        for (to, from) in &mut moves {
            if written.contains(from) {
                let saved = self.fresh();
                saves.push((saved, std::mem::replace(from, saved)));
            }
            written.insert(*to);
        }
        Ok([saves, moves].concat())
    }

    pub(super) fn jump_to_first_successor(&mut self, terminator: Inst) -> Attempt<()> {
        let source = self.function.block_of(terminator);
        let target = self
            .function
            .successors(source)
            .next()
            .ok_or_else(|| Problem::unsupported("a jump to nowhere"))?;
        for (to, from) in self.phi_moves(source, target)? {
            self.copy(to, from);
        }
        let edge = self.make_edges(terminator);
        self.links.push((Link::Edge(edge), target));
        self.emit(Instruction::Jump { edge });
        Ok(())
    }

    /// Ends a block that has a choice of edges. `choose` gets the index of the first.
    fn fork(&mut self, terminator: Inst, choose: impl FnOnce(&mut Self, u32)) -> Attempt<()> {
        let (function, source) = (self.function, self.function.block_of(terminator));
        let moves = function
            .successors(source)
            .map(|target| self.phi_moves(source, target))
            .collect::<Attempt<Vec<_>>>()?;
        let first = self.make_edges(terminator);
        choose(self, first);
        for ((target, moves), edge) in function.successors(source).zip(moves).zip(first..) {
            if moves.is_empty() {
                self.links.push((Link::Edge(edge), target));
                continue;
            }
            self.code.edges[edge as usize].target = self.code.instructions.len() as u32;
            for (to, from) in moves {
                self.copy(to, from);
            }
            self.links
                .push((Link::Goto(self.code.instructions.len()), target));
            self.emit(Instruction::Goto { target: 0 });
        }
        Ok(())
    }

    fn branch(&mut self, inst: Inst, condition: Value) -> Attempt<()> {
        let function = self.function;
        let comparison = function
            .previous_inst(inst)
            .filter(|&previous| matches!(function.op(previous), Op::ICmp(_)));
        let is_fresh_and_private =
            comparison.map(Value::Inst) == Some(condition) && function.has_one_use(condition);
        let condition = self.word(condition)?;
        self.fork(inst, |this, edges| {
            if is_fresh_and_private {
                this.fuse_with_comparison(condition, edges);
            }
            this.emit(Instruction::Branch { condition, edges });
        })
    }

    /// If the last instruction is the comparison, puts one before it that compares and branches.
    fn fuse_with_comparison(&mut self, condition: Register, edges: u32) {
        use IntPredicate::*;
        let Some(&Instruction::Compare(at, promises, width, predicate)) =
            self.code.instructions.last()
        else {
            return;
        };
        let last = self.code.instructions.len() - 1;
        let block_start = self.block_starts[self.function.block_of(self.source.inst)];
        if at.to != condition || !promises.flags().is_empty() || last < block_start as usize {
            return;
        }
        let (left, right) = if matches!(predicate, Ugt | Ule | Sgt | Sle) {
            (at.right, at.left)
        } else {
            (at.left, at.right)
        };
        let is_inverted = matches!(predicate, Ne | Uge | Ule | Sge | Sle);
        let test = Test {
            left,
            right,
            edges: edges ^ u32::from(is_inverted),
        };
        let fused = match predicate {
            Eq | Ne => Instruction::BranchIfEqual(test),
            Ugt | Uge | Ult | Ule => Instruction::BranchIfBelow(test),
            Sgt | Sge | Slt | Sle => Instruction::BranchIfLess(test, width),
        };
        self.code.instructions.insert(last, fused);
        self.code.sources.insert(last, self.source);
    }

    fn switch(&mut self, inst: Inst, value: Value) -> Attempt<()> {
        let cases: Vec<u128> = self
            .function
            .cases(inst)
            .filter_map(|(case, _)| self.pool.as_int(case))
            .collect();
        let (value, keys) = match *self.read(value)? {
            [value] => (value, cases.iter().map(|&case| case as u64).collect()),
            [low, high] => (
                self.number_of_case([low, high], &cases),
                (1..=cases.len() as u64).collect::<Vec<_>>(),
            ),
            _ => return Err(Problem::unsupported("a switch on more than 128 bits")),
        };
        self.fork(inst, |this, first| {
            this.emit_switch(value, keys.into_iter().zip(first + 1..).collect(), first)
        })
    }

    /// For a value of two words: which case it equals, counted from 1, or else 0.
    fn number_of_case(&mut self, value: [Register; 2], cases: &[u128]) -> Register {
        let mut found = self.number(0);
        for (&case, number) in cases.iter().zip(1..) {
            let case = Word::pair(case).map(|word| self.constant(word));
            let (is_equal, number) = (self.words_equal(&value, &case), self.number(number));
            found = self.choose(is_equal, number, found, 64);
        }
        found
    }

    fn indirect_branch(&mut self, inst: Inst, address: Value) -> Attempt<()> {
        let (function, address) = (self.function, self.word(address)?);
        let address_of =
            |(&block, index)| (block, self.image.block_address(self.code.function, index));
        let mut addresses: FxHashMap<Block, u64> = function
            .address_taken()
            .iter()
            .zip(0..)
            .map(address_of)
            .collect();
        self.fork(inst, |this, first| {
            let targets = function.successors(function.block_of(inst)).zip(first..);
            let cases = targets
                .filter_map(|(target, edge)| Some((addresses.remove(&target)?, edge)))
                .collect();
            // Any other address takes an edge of no block, to the fault that follows.
            this.emit_switch(address, cases, this.code.edges.len() as u32);
            this.code.edges.push(Edge {
                target: this.code.instructions.len() as u32,
                ..Edge::default()
            });
            this.special(Special::Fail(
                FaultKind::BadCall.because("`indirectbr` to an address that it does not list"),
            ));
        })
    }

    fn emit_switch(&mut self, value: Register, mut cases: Vec<(u64, u32)>, default: u32) {
        cases.sort_unstable();
        let lowest = cases.first().map_or(0, |&(case, _)| case);
        let span = cases.last().map_or(0, |&(case, _)| case - lowest);
        let mut dense = Vec::new();
        if span < 8 * cases.len() as u64 + 128 {
            dense = vec![default; span as usize + 1];
            cases
                .drain(..)
                .for_each(|(case, edge)| dense[(case - lowest) as usize] = edge);
        }
        self.emit(Instruction::Switch {
            value,
            table: self.code.switches.len() as u32,
        });
        self.code.switches.push(SwitchTable {
            lowest,
            dense,
            sparse: cases,
            default,
        });
    }
}
