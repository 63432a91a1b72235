//! What must hold for a change to be applied.
//!
//! A true history always meets these conditions, so nothing checks them there. A rollback that is
//! broken on purpose does not, and asks first.

use super::*;

impl Function {
    /// Why the change cannot be applied to the function as it is, if it cannot.
    pub(in crate::ir) fn obstacle(&self, change: BodyChange) -> Option<&'static str> {
        use BodyChange::*;
        let subject = change.subject(self);
        let should_be_there = !matches!(change, Attach { .. } | AttachBlock { .. });
        match (self.contains(subject), should_be_there) {
            (true, false) => return Some("it is already there"),
            (false, true) => return Some("it is not in the function"),
            _ => {}
        }
        match change {
            Attach {
                inst,
                block,
                before,
                ..
            } => self
                .place_obstacle(inst, block, before.expand())
                .or_else(|| self.relink_obstacle(inst)),
            Move {
                inst,
                block,
                before,
            } => self.place_obstacle(inst, block, before.expand()),
            SetOperand { operand, .. } | RemoveOperand { operand } if !self.is_linked(operand) => {
                Some("the instruction has no such operand")
            }
            InsertOperand { operand, .. } if self.is_linked(operand) => {
                Some("the operand is already there")
            }
            InsertOperand { operand, .. }
                if self.operand_index(operand) > self.operands(self.user(operand)).len() =>
            {
                Some("the operands before it are missing")
            }
            SetOperand {
                operand,
                value,
                before,
            }
            | InsertOperand {
                operand,
                value,
                before,
            } => {
                let fits = |next| {
                    next != operand && self.is_linked(next) && self.share_list(operand, value, next)
                };
                (!before.expand().is_none_or(fits)).then_some(LOST_PLACE)
            }
            AttachBlock { block, before, .. } => {
                let fits = |next| next != block && self.contains(next);
                (!before.expand().is_none_or(fits))
                    .then_some("the block that it stood before is gone")
            }
            _ => None,
        }
    }

    fn place_obstacle(
        &self,
        inst: Inst,
        block: Block,
        before: Option<Inst>,
    ) -> Option<&'static str> {
        let fits = |next| next != inst && self.contains(next) && self.block_of(next) == block;
        (!before.is_none_or(fits))
            .then_some("the instruction that it stood before is no longer in that block")
    }

    /// Operands are linked again in order, each before the use that it remembers.
    fn relink_obstacle(&self, inst: Inst) -> Option<&'static str> {
        let slots = self.operand_slots(inst);
        let has_place = |(index, &operand): (usize, &Use)| {
            let value = self.used_value(operand);
            let fits = |next| {
                (self.is_linked(next) || slots[..index].contains(&next))
                    && self.share_list(operand, value, next)
            };
            value.as_const().is_some() || self.use_links.next(operand).is_none_or(fits)
        };
        (!slots.iter().enumerate().all(has_place)).then_some(LOST_PLACE)
    }

    fn is_linked(&self, operand: Use) -> bool {
        let user = self.user(operand);
        self.contains(user)
            && self.operand_slots(user).get(self.operand_index(operand)) == Some(&operand)
    }

    /// Whether `other` is in the use list that `operand` joins by holding `value`.
    fn share_list(&self, operand: Use, value: Value, other: Use) -> bool {
        let is_weak = |operand| self.is_weak(operand, value);
        self.used_value(other) == value && is_weak(operand) == is_weak(other)
    }

    /// The change as a tracker would undo it that does not record the order of use lists: every
    /// use that comes back goes last.
    pub fn forgetting_use_order(&mut self, mut change: BodyChange) -> BodyChange {
        match &mut change {
            BodyChange::SetOperand { before, .. } | BodyChange::InsertOperand { before, .. } => {
                *before = None.into()
            }
            BodyChange::Attach { inst, .. } if !self.contains(*inst) => {
                for &operand in &self.insts[*inst].slots {
                    self.use_links.forget(operand);
                }
            }
            _ => {}
        }
        change
    }

    /// The change as a tracker would undo it that puts a removed case back by adding it anew.
    pub fn forgetting_case_order(&mut self, change: BodyChange) -> BodyChange {
        if let BodyChange::InsertOperand { operand, .. } = change
            && self.op(self.user(operand)) == Op::Switch
            && !self.is_linked(operand)
        {
            self.uses[operand].index = self.operands(self.user(operand)).len() as u32;
        }
        change
    }
}

const LOST_PLACE: &str = "its old place in a use list is gone";
