//! Edits to instructions, operands and names. One that would change nothing records nothing.

use super::*;

impl<D: Door> Editor<D> {
    /// The block of a place, and the instruction or record that follows it.
    fn resolve(&self, at: At) -> (Block, Option<Inst>) {
        match at {
            At::Before(inst) => (self.block_of(inst), Some(inst)),
            At::After(inst) => (self.block_of(inst), self.next_inst_or_record(inst)),
            At::Start(block) => (block, self.insts_and_records(block).next()),
            At::AfterPhis(block) => {
                let is_pinned = |inst: Inst| self.op(inst) == Op::Phi || self.op(inst).is_pad();
                (
                    block,
                    self.insts_and_records(block).find(|&inst| !is_pinned(inst)),
                )
            }
            At::BeforeTerminator(block) => (block, self.terminator(block)),
            At::End(block) => (block, None),
        }
    }

    /// Adds an instruction. If its name is taken it gets a suffix, and if it has none, a number.
    pub fn insert(&mut self, at: At, mut data: InstData) -> Inst {
        let (block, before) = self.resolve(at);
        let (name, counter) = self.name_for(&data);
        data.name = name;
        let inst = self.function_arenas().allocate_inst(data);
        self.commit(BodyChange::Attach {
            inst,
            block,
            before: before.into(),
            counter,
        });
        inst
    }

    /// Takes an instruction out for good: only a rollback brings it back. A variable that it held
    /// becomes unavailable to a debugger. Its other uses are the caller's to replace or erase.
    pub fn erase(&mut self, inst: Inst) {
        while let Some(weak) = self.first_weak_use(inst.into()) {
            self.set_use(weak, self.pool().poison(self.type_of(inst)));
        }
        self.commit(BodyChange::Detach {
            inst,
            counter: self.counter(),
        });
    }

    /// Debug records stay where they are. After a move down, one of the instruction's
    /// [`weak_uses`](Function::weak_uses) may come before it: the verifier allows that, and a debugger
    /// then shows no value there.
    pub fn move_inst(&mut self, inst: Inst, to: At) {
        let (block, before) = self.resolve(to);
        let in_place = block == self.block_of(inst) && before == self.next_inst_or_record(inst);
        if before != Some(inst) && !in_place {
            self.commit(BodyChange::Move {
                inst,
                block,
                before: before.into(),
            });
        }
    }

    pub fn set_use(&mut self, operand: Use, value: impl Into<Value>) {
        let value = value.into();
        debug_assert!(self.contains(self.user(operand)));
        if self.used_value(operand) != value {
            self.commit(BodyChange::SetOperand {
                operand,
                value,
                before: None.into(),
            });
        }
    }

    /// Moves an operand to the end of its use list, as if it were the newest use.
    pub fn renew_use(&mut self, operand: Use) {
        self.commit(BodyChange::SetOperand {
            operand,
            value: self.used_value(operand),
            before: None.into(),
        });
    }

    pub fn set_operand(&mut self, inst: Inst, index: usize, value: impl Into<Value>) {
        self.set_use(self.operand_slots(inst)[index], value);
    }

    pub fn insert_operand(&mut self, inst: Inst, index: usize, value: impl Into<Value>) {
        debug_assert!(self.contains(inst));
        let operand = self.function_arenas().allocate_use(inst, index);
        self.commit(BodyChange::InsertOperand {
            operand,
            value: value.into(),
            before: None.into(),
        });
    }

    pub fn push_operand(&mut self, inst: Inst, value: impl Into<Value>) {
        self.insert_operand(inst, self.operands(inst).len(), value);
    }

    pub fn remove_operand(&mut self, inst: Inst, index: usize) {
        debug_assert!(self.contains(inst));
        self.commit(BodyChange::RemoveOperand {
            operand: self.operand_slots(inst)[index],
        });
    }

    /// Adds an input to a phi, or a case to a switch.
    pub fn push_pair(&mut self, inst: Inst, value: impl Into<Value>, block: Block) {
        self.push_operand(inst, value);
        self.push_operand(inst, block);
    }

    /// Removes the phi input or switch case whose value is the operand at `index`.
    pub fn remove_pair(&mut self, inst: Inst, index: usize) {
        self.remove_operand(inst, index + 1);
        self.remove_operand(inst, index);
    }

    /// Changes the operation in place, and drops the flags that it cannot have. The type stays.
    pub fn set_op(&mut self, inst: Inst, op: Op) {
        // These two decide which use lists the operands are in.
        debug_assert_eq!(self.op(inst).is_debug(), op.is_debug());
        debug_assert_eq!(self.op(inst) == Op::Phi, op == Op::Phi);
        self.set_flags(inst, self.flags(inst) & op.allowed_flags());
        if self.op(inst) != op {
            self.commit(BodyChange::SetOp { inst, op });
        }
    }

    pub fn set_flags(&mut self, inst: Inst, flags: Flags) {
        if self.flags(inst) != flags {
            self.commit(BodyChange::SetFlags { inst, flags });
        }
    }

    pub fn set_attachments(&mut self, inst: Inst, attachments: Attachments) {
        if self.inst(inst).attachments != attachments {
            self.commit(BodyChange::SetAttachments { inst, attachments });
        }
    }

    /// Attaches metadata of one kind, or removes it.
    pub fn set_attachment(&mut self, inst: Inst, kind: &str, node: Option<MetaNode>) {
        if self.attachment(inst, kind) != node {
            self.set_attachments(
                inst,
                self.pool()
                    .with_attachment(self.inst(inst).attachments, kind, node),
            );
        }
    }

    /// Makes an instruction read as `new`, by changing only what differs. Its name and its type
    /// stay, and so does whether it is a phi or a debug record.
    pub fn alter(&mut self, inst: Inst, new: &InstData) {
        self.set_op(inst, new.op);
        self.set_flags(inst, new.flags);
        self.set_attachments(inst, new.attachments);
        let location = new.origin.location;
        if self.inst(inst).origin.location != location {
            self.commit(BodyChange::SetLocation { inst, location });
        }
        for index in (new.operands.len()..self.operands(inst).len()).rev() {
            self.remove_operand(inst, index);
        }
        for (index, &value) in new.operands.iter().enumerate() {
            if index < self.operands(inst).len() {
                self.set_operand(inst, index, value)
            } else {
                self.push_operand(inst, value)
            }
        }
    }

    /// Renames a parameter, a block, or an instruction that has a result.
    pub fn rename(&mut self, value: impl Into<Value>, wanted: Name) {
        let value = value.into();
        debug_assert!(self.contains(value));
        if self.name(value) != wanted && self.name(value) != Name::NONE {
            let (name, counter) = self.free_name(wanted);
            self.commit(BodyChange::SetName {
                value,
                name,
                counter,
            });
        }
    }

    fn first_weak_use(&self, value: Value) -> Option<Use> {
        self.weak_uses(value).next()
    }

    fn first_use_of_either_kind(&self, value: Value) -> Option<Use> {
        self.uses(value)
            .next()
            .or_else(|| self.first_weak_use(value))
    }

    /// Makes every use of `old`, those of debug records too, use `new`.
    pub fn replace_all_uses(&mut self, old: impl Into<Value>, new: impl Into<Value>) {
        let (old, new) = (old.into(), new.into());
        while let Some(operand) = self.first_use_of_either_kind(old).filter(|_| old != new) {
            self.set_use(operand, new);
        }
    }

    /// Replaces all uses of an instruction, and erases it. In code that cannot be reached an
    /// instruction may turn out to equal itself; then its uses get poison.
    pub fn replace(&mut self, inst: Inst, new: impl Into<Value>) {
        match new.into() {
            itself if itself == inst.into() => {
                self.replace_all_uses(inst, self.pool().poison(self.type_of(inst)))
            }
            new => self.replace_all_uses(inst, new),
        }
        self.erase(inst);
    }

    /// As [`Self::replace`], for an instruction just made to stand in for `old`: it takes over the name.
    pub fn supersede(&mut self, old: Inst, new: Inst) {
        let name = self.name(old);
        self.replace(old, new);
        if name.symbol().is_some() {
            self.rename(new, name);
        }
    }
}
