//! The only code that writes to a function: allocation, and the primitive changes.

use std::mem::replace;

use super::*;
use crate::journal::Ticket;

/// Allocation is not a change: what it makes is no part of the function until it is attached.
impl Function {
    /// A body with no blocks yet. A parameter with no name gets a number.
    pub fn new(pool: Rc<Pool>, params: impl IntoIterator<Item = (Type, Name)>) -> Self {
        let mut function = Self {
            pool,
            global: None.into(),
            args: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            insts: PrimaryMap::new(),
            uses: PrimaryMap::new(),
            block_order: List::default(),
            block_links: Links::default(),
            inst_links: Links::default(),
            use_links: Links::default(),
            address_taken: Vec::new(),
            names: FxHashMap::default(),
            counter: 0,
            size: 0,
            cfg_stamp: Stamp::default(),
            body_stamp: Stamp::default(),
        };
        function.push_params(params);
        function
    }

    /// A copy with further parameters, to be the body of a new function. Handles mean the same in both.
    pub fn with_more_params(&self, params: impl IntoIterator<Item = (Type, Name)>) -> Self {
        let mut copy = self.clone();
        copy.push_params(params);
        copy
    }

    /// A copy that has no places in the input, for a body that was read from other text.
    pub fn without_spans(&self) -> Self {
        let mut copy = self.clone();
        for slot in copy.insts.values_mut() {
            slot.data.origin.span = Span::default();
        }
        for slot in copy.blocks.values_mut() {
            slot.span = Span::default();
        }
        copy
    }

    fn push_params(&mut self, params: impl IntoIterator<Item = (Type, Name)>) {
        for (ty, wanted) in params {
            let (name, counter) = self.free_name(wanted);
            self.counter = counter;
            let arg = self.args.push(ArgSlot {
                ty,
                name,
                uses: UseLists::default(),
            });
            self.claim_name(arg.into());
        }
    }

    /// A name like `wanted` that nothing has, and what the counter becomes once it is taken.
    pub(in crate::ir) fn free_name(&self, wanted: Name) -> (Name, u32) {
        /// Small suffixes read best. Past these the counter is used, so that the search stays short.
        const SMALL_SUFFIXES: u32 = 9;
        let base = match wanted.kind() {
            NameKind::Number(number) if number >= self.counter => return (wanted, number + 1),
            NameKind::Number(_) | NameKind::None => {
                return (Name::number(self.counter), self.counter + 1);
            }
            NameKind::Text(symbol) if !self.names.contains_key(&symbol) => {
                return (wanted, self.counter);
            }
            NameKind::Text(symbol) => self.pool.text(symbol),
        };
        let separator = if base.ends_with(|last: char| last.is_ascii_digit()) {
            "."
        } else {
            ""
        };
        let with_suffix = |suffix: u32| {
            let symbol = self.pool.symbol(&format!("{base}{separator}{suffix}"));
            (!self.names.contains_key(&symbol)).then_some(Name::text(symbol))
        };
        if let Some(name) = (1..=SMALL_SUFFIXES).find_map(with_suffix) {
            return (name, self.counter);
        }
        let mut large = self.counter.max(SMALL_SUFFIXES + 1)..;
        large
            .find_map(|suffix| Some((with_suffix(suffix)?, suffix + 1)))
            .expect("some suffix is free")
    }

    /// As [`Self::free_name`], for an instruction. One with no result has no name.
    pub(in crate::ir) fn name_for(&self, data: &InstData) -> (Name, u32) {
        match data.ty {
            Type::VOID => (Name::NONE, self.counter),
            _ => self.free_name(data.name),
        }
    }

    pub(in crate::ir) fn allocate_inst(&mut self, data: InstData) -> Inst {
        let user = self.insts.next_key();
        let slots = (0..data.operands.len())
            .map(|index| self.allocate_use(user, index))
            .collect();
        self.insts.push(InstSlot {
            data,
            slots,
            block: None.into(),
            uses: UseLists::default(),
        })
    }

    pub(in crate::ir) fn allocate_use(&mut self, user: Inst, index: usize) -> Use {
        self.uses.push(UseSlot {
            user,
            index: index as u32,
        })
    }

    pub(in crate::ir) fn allocate_block(&mut self) -> Block {
        self.blocks.push(BlockSlot {
            name: Name::NONE,
            span: Span::default(),
            attached: false,
            insts: List::default(),
            uses: UseLists::default(),
        })
    }

    /// Names a block that has never been attached.
    pub(in crate::ir) fn initialize_block(&mut self, block: Block, name: Name, span: Span) {
        debug_assert_eq!(self.blocks[block].name, Name::NONE);
        self.blocks[block].name = name;
        self.blocks[block].span = span;
    }

    pub(in crate::ir) fn initialize_address_taken(&mut self, blocks: Vec<Block>) {
        self.address_taken = blocks;
    }
}

impl Function {
    pub(in crate::ir) fn apply(&mut self, change: BodyChange, ticket: Ticket) -> BodyChange {
        let inverse = self.perform(change);
        self.body_stamp.toggle(ticket);
        if self.shapes_cfg(change) || self.shapes_cfg(inverse) {
            self.cfg_stamp.toggle(ticket);
        }
        inverse
    }

    /// A change alters the CFG if this holds for it or for its inverse.
    pub fn shapes_cfg(&self, change: BodyChange) -> bool {
        use BodyChange::*;
        match change {
            // Whatever is put after a terminator makes it none.
            Attach { inst, before, .. } | Move { inst, before, .. } => {
                before.is_none() || self.op(inst).is_terminator()
            }
            SetOp { op, .. } => op.is_terminator(),
            SetOperand { operand, value, .. } | InsertOperand { operand, value, .. } => {
                value.as_block().is_some() && self.op(self.user(operand)) != Op::Phi
            }
            AttachBlock { .. } => true,
            _ => false,
        }
    }

    fn perform(&mut self, change: BodyChange) -> BodyChange {
        use BodyChange::*;
        match change {
            Attach {
                inst,
                block,
                before,
                counter,
            } => {
                self.place(inst, block, before);
                self.link_operands(inst);
                self.claim_name(inst.into());
                self.size += u32::from(!self.op(inst).is_debug());
                Detach {
                    inst,
                    counter: replace(&mut self.counter, counter),
                }
            }
            Detach { inst, counter } => {
                let (block, before) = self.unplace(inst);
                self.unlink_operands(inst);
                self.release_name(inst.into());
                self.size -= u32::from(!self.op(inst).is_debug());
                Attach {
                    inst,
                    block,
                    before,
                    counter: replace(&mut self.counter, counter),
                }
            }
            Move {
                inst,
                block,
                before,
            } => {
                let (old_block, old_before) = self.unplace(inst);
                self.place(inst, block, before);
                Move {
                    inst,
                    block: old_block,
                    before: old_before,
                }
            }
            SetOperand {
                operand,
                value,
                before,
            } => {
                let UseSlot { user, index } = self.uses[operand];
                let old_before = self.unlink(operand);
                let old = replace(&mut self.insts[user].data.operands[index as usize], value);
                self.link(operand, before.expand());
                SetOperand {
                    operand,
                    value: old,
                    before: old_before.into(),
                }
            }
            InsertOperand {
                operand,
                value,
                before,
            } => {
                let UseSlot { user, index } = self.uses[operand];
                self.insts[user].data.operands.insert(index as usize, value);
                self.insts[user].slots.insert(index as usize, operand);
                self.renumber_operands(user, index);
                self.link(operand, before.expand());
                RemoveOperand { operand }
            }
            RemoveOperand { operand } => {
                let UseSlot { user, index } = self.uses[operand];
                let before = self.unlink(operand).into();
                let value = self.insts[user].data.operands.remove(index as usize);
                self.insts[user].slots.remove(index as usize);
                self.renumber_operands(user, index);
                InsertOperand {
                    operand,
                    value,
                    before,
                }
            }
            SetOp { inst, op } => SetOp {
                inst,
                op: replace(&mut self.insts[inst].data.op, op),
            },
            SetFlags { inst, flags } => SetFlags {
                inst,
                flags: replace(&mut self.insts[inst].data.flags, flags),
            },
            SetAttachments { inst, attachments } => SetAttachments {
                inst,
                attachments: replace(&mut self.insts[inst].data.attachments, attachments),
            },
            SetLocation { inst, location } => SetLocation {
                inst,
                location: replace(&mut self.insts[inst].data.origin.location, location),
            },
            SetName {
                value,
                name,
                counter,
            } => {
                self.release_name(value);
                let name = replace(self.name_mut(value), name);
                self.claim_name(value);
                SetName {
                    value,
                    name,
                    counter: replace(&mut self.counter, counter),
                }
            }
            AttachBlock {
                block,
                before,
                counter,
            } => {
                self.block_links
                    .insert(&mut self.block_order, block, before.expand());
                self.blocks[block].attached = true;
                self.claim_name(block.into());
                DetachBlock {
                    block,
                    counter: replace(&mut self.counter, counter),
                }
            }
            DetachBlock { block, counter } => {
                let before = self.block_links.remove(&mut self.block_order, block).into();
                self.blocks[block].attached = false;
                self.release_name(block.into());
                AttachBlock {
                    block,
                    before,
                    counter: replace(&mut self.counter, counter),
                }
            }
        }
    }

    fn place(&mut self, inst: Inst, block: Block, before: PackedOption<Inst>) {
        self.inst_links
            .insert(&mut self.blocks[block].insts, inst, before.expand());
        self.insts[inst].block = block.into();
    }

    fn unplace(&mut self, inst: Inst) -> (Block, PackedOption<Inst>) {
        let block = self.block_of(inst);
        self.insts[inst].block = None.into();
        (
            block,
            self.inst_links
                .remove(&mut self.blocks[block].insts, inst)
                .into(),
        )
    }

    /// A use that is unlinked remembers which one followed it, as in Knuth's dancing links. An
    /// erased instruction comes back only by undoing its erasure, when the lists are again as it
    /// left them, so each use finds its old place. A new use is followed by none, and goes last.
    fn link_operands(&mut self, inst: Inst) {
        for index in 0..self.insts[inst].slots.len() {
            let operand = self.insts[inst].slots[index];
            self.link(operand, self.use_links.next(operand));
        }
    }

    fn unlink_operands(&mut self, inst: Inst) {
        for index in (0..self.insts[inst].slots.len()).rev() {
            self.unlink(self.insts[inst].slots[index]);
        }
    }

    fn link(&mut self, operand: Use, before: Option<Use>) {
        if let Some((links, list)) = self.use_list_of(operand) {
            links.insert(list, operand, before);
        }
    }

    fn unlink(&mut self, operand: Use) -> Option<Use> {
        let (links, list) = self.use_list_of(operand)?;
        links.remove(list, operand)
    }

    /// The list that this operand belongs in, unless it holds a constant.
    fn use_list_of(&mut self, operand: Use) -> Option<(&mut Links<Use>, &mut List<Use>)> {
        let is_weak = self.is_weak(operand, self.used_value(operand));
        let lists = match self.used_value(operand) {
            Value::Inst(inst) => &mut self.insts[inst].uses,
            Value::Arg(arg) => &mut self.args[arg].uses,
            Value::Block(block) => &mut self.blocks[block].uses,
            Value::Const(_) => return None,
        };
        Some((
            &mut self.use_links,
            if is_weak {
                &mut lists.weak
            } else {
                &mut lists.real
            },
        ))
    }

    fn renumber_operands(&mut self, inst: Inst, from: u32) {
        for (&operand, index) in self.insts[inst].slots[from as usize..].iter().zip(from..) {
            self.uses[operand].index = index;
        }
    }

    fn name_mut(&mut self, value: Value) -> &mut Name {
        match value {
            Value::Inst(inst) => &mut self.insts[inst].data.name,
            Value::Arg(arg) => &mut self.args[arg].name,
            Value::Block(block) => &mut self.blocks[block].name,
            Value::Const(_) => unreachable!("a constant has no name"),
        }
    }

    fn claim_name(&mut self, value: Value) {
        if let Some(symbol) = self.name(value).symbol() {
            self.names.insert(symbol, value);
        }
    }

    fn release_name(&mut self, value: Value) {
        if let Some(symbol) = self.name(value).symbol() {
            self.names.remove(&symbol);
        }
    }
}
