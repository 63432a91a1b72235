//! Reading operands by their meaning: edges, phi inputs, switch cases, call arguments.
//!
//! These cope with invalid IR, by skipping what is malformed.

use super::*;

/// A phi with more operands than this is never searched or shifted if that can be avoided.
pub(in crate::ir) const WIDE_PHI: usize = 64;

impl Function {
    /// The block's last instruction, if that is a terminator.
    #[inline]
    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self.insts_and_records(block)
            .next_back()
            .filter(|&last| self.op(last).is_terminator())
    }

    /// The target of each edge that leaves the block, in order. A target may come twice.
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        let operands = self
            .terminator(block)
            .map_or(&[][..], |terminator| self.operands(terminator));
        operands.iter().filter_map(|operand| operand.as_block())
    }

    /// The operand slot of each edge that leaves the block, in the order of [`Self::successors`].
    pub fn outgoing_edges(&self, block: Block) -> impl DoubleEndedIterator<Item = Use> + Clone {
        let slots = self
            .terminator(block)
            .map_or(&[][..], |terminator| self.operand_slots(terminator));
        slots
            .iter()
            .copied()
            .filter(|&slot| self.used_value(slot).as_block().is_some())
    }

    /// The operand slot of each edge that enters the block.
    pub fn incoming_edges(&self, block: Block) -> impl DoubleEndedIterator<Item = Use> + Clone {
        self.uses(block)
            .filter(|&slot| self.op(self.user(slot)).is_terminator())
    }

    /// The source of each edge that enters the block. A source may come twice.
    pub fn predecessors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        self.incoming_edges(block)
            .map(|edge| self.block_of(self.user(edge)))
    }

    /// The source of the only edge that enters the block.
    pub fn single_predecessor(&self, block: Block) -> Option<Block> {
        let mut predecessors = self.predecessors(block);
        predecessors
            .next()
            .filter(|_| predecessors.next().is_none())
    }

    /// Whether every edge leaves by a terminator and leads to a block other than the entry. Only
    /// then is there a CFG to analyse, which in the middle of a step there may not be.
    pub fn has_sound_edges(&self) -> bool {
        let is_sound = |block: Block| {
            let ends_a_block = |edge| {
                let source = self.block_of(self.user(edge));
                self.contains(source) && self.terminator(source) == Some(self.user(edge))
            };
            self.incoming_edges(block).all(ends_a_block)
                && self.successors(block).all(|it| self.contains(it))
        };
        let entry_is_sound = |entry| self.predecessors(entry).next().is_none();
        self.entry().is_some_and(entry_is_sound) && self.blocks().all(is_sound)
    }

    /// For two instructions of one block. It takes as long as they are apart.
    pub fn comes_before(&self, first: Inst, second: Inst) -> bool {
        let mut earlier =
            std::iter::successors(self.previous_inst(second), |&it| self.previous_inst(it));
        earlier.any(|inst| inst == first)
    }

    /// Where the block goes, if it ends in an unconditional branch.
    pub fn jump_target(&self, block: Block) -> Option<Block> {
        let terminator = self.terminator(block)?;
        match (self.op(terminator), self.operands(terminator)) {
            (Op::Br, &[Value::Block(target)]) => Some(target),
            _ => None,
        }
    }

    pub fn ends_in_unreachable(&self, block: Block) -> bool {
        self.terminator(block)
            .is_some_and(|last| self.op(last) == Op::Unreachable)
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        self.insts(block)
            .take_while(|&inst| self.op(inst) == Op::Phi)
    }

    pub fn first_non_phi(&self, block: Block) -> Option<Inst> {
        self.insts(block).find(|&inst| self.op(inst) != Op::Phi)
    }

    /// Whether it is an `alloca` whose slot is made once for each call, and lasts until the return.
    pub fn is_fixed_slot(&self, inst: Inst) -> bool {
        matches!(self.op(inst), Op::Alloca(..))
            && self.operand(inst, 0).as_const().is_some()
            && !self.flags(inst).contains(Flags::INALLOCA)
            && self.contains(inst)
            && Some(self.block_of(inst)) == self.entry()
    }

    /// Whether the block receives exceptions. An edge into such a block cannot be split.
    pub fn is_pad(&self, block: Block) -> bool {
        self.first_non_phi(block)
            .is_some_and(|first| self.op(first).is_pad())
    }

    /// Each value of a phi, with the block that it comes from.
    pub fn incoming(&self, phi: Inst) -> impl DoubleEndedIterator<Item = (Value, Block)> + Clone {
        value_block_pairs(self.operands(phi))
    }

    pub fn incoming_from(&self, phi: Inst, predecessor: Block) -> Option<Value> {
        Some(self.operand(phi, self.incoming_index(phi, predecessor)?))
    }

    /// Which of a phi's operands is a value that comes from `predecessor`.
    pub fn incoming_index(&self, phi: Inst, predecessor: Block) -> Option<usize> {
        // Then a search of the block's uses is likely to be shorter.
        if self.operands(phi).len() > WIDE_PHI
            && self.contains(phi)
            && self.weak_uses(predecessor).nth(WIDE_PHI).is_none()
        {
            let slot = self
                .weak_uses(predecessor)
                .find(|&it| self.user(it) == phi)?;
            return Some(self.operand_index(slot) & !1);
        }
        let mut pairs = self.operands(phi).chunks_exact(2);
        Some(2 * pairs.position(|pair| pair[1] == predecessor.into())?)
    }

    /// The block in which an operand is read: for a phi, the end of the predecessor.
    pub fn block_of_use(&self, operand: Use) -> Block {
        let user = self.user(operand);
        let paired = self.operands(user).get(self.operand_index(operand) | 1);
        match paired {
            Some(&Value::Block(predecessor)) if self.op(user) == Op::Phi => predecessor,
            _ => self.block_of(user),
        }
    }

    /// Each case of a switch with its target, without the default.
    pub fn cases(&self, switch: Inst) -> impl DoubleEndedIterator<Item = (Value, Block)> + Clone {
        value_block_pairs(self.operands(switch).get(2..).unwrap_or_default())
    }

    /// The global that a `call`, `invoke` or `callbr` names directly.
    pub fn callee(&self, inst: Inst) -> Option<Global> {
        self.op(inst).signature()?;
        self.pool.as_global(*self.operands(inst).first()?)
    }

    /// The arguments of a `call`, `invoke` or `callbr`. Any other instruction has none.
    pub fn arguments(&self, inst: Inst) -> &[Value] {
        let Some(signature) = self.op(inst).signature() else {
            return &[];
        };
        let operands = self.operands(inst);
        let targets = operands
            .iter()
            .rev()
            .take_while(|operand| operand.as_block().is_some())
            .count();
        let bundled: u32 = self
            .pool
            .signature_data(signature)
            .bundles
            .iter()
            .map(|&(_, count)| count)
            .sum();
        operands
            .get(1..(operands.len() - targets).saturating_sub(bundled as usize))
            .unwrap_or_default()
    }

    /// For each lane of a `shufflevector`, which of its sources' lanes it takes. `None` is poison.
    pub fn shuffle_mask(&self, inst: Inst) -> Option<Vec<Option<u32>>> {
        /// The text `splat (i32 0)` can stand for any number of lanes.
        const MOST_LANES: u32 = 4096;
        let (Op::ShuffleVector, &[_, _, Value::Const(mask)]) = (self.op(inst), self.operands(inst))
        else {
            return None;
        };
        let lanes = self
            .pool
            .lanes(self.type_of(mask))
            .filter(|&lanes| lanes <= MOST_LANES)?;
        let source = |lane: u32| {
            u32::try_from(self.pool.as_int(self.pool.element(mask, lane.into())?)?).ok()
        };
        Some((0..lanes).map(source).collect())
    }

    pub fn attachment(&self, inst: Inst, kind: &str) -> Option<MetaNode> {
        self.pool.attachment(self.inst(inst).attachments, kind)
    }
}

fn value_block_pairs(
    operands: &[Value],
) -> impl DoubleEndedIterator<Item = (Value, Block)> + Clone {
    operands
        .chunks_exact(2)
        .filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
}
