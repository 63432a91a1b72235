//! The primitive changes. Nothing else alters the IR, and applying one gives its inverse.

use std::rc::Rc;

use cranelift_entity::packed_option::PackedOption;

use super::*;

/// Throughout, `before` is the neighbour in front of which a thing goes; with none, it goes last.
#[derive(Clone, Debug)]
pub enum Change {
    Body(Global, BodyChange),
    AttachGlobal {
        global: Global,
        before: PackedOption<Global>,
    },
    DetachGlobal(Global),
    SetHeader(Global, Rc<Header>),
    SetPreamble(Rc<Preamble>),
}

/// A change within one function.
///
/// `counter` is what the function's counter for numbers and name suffixes becomes. It travels with
/// the changes that can use one up, so that an attempt that is rolled back uses none.
#[derive(Clone, Copy, Debug)]
pub enum BodyChange {
    /// Puts an instruction into a block, and its operands into their use lists.
    Attach {
        inst: Inst,
        block: Block,
        before: PackedOption<Inst>,
        counter: u32,
    },
    Detach {
        inst: Inst,
        counter: u32,
    },
    Move {
        inst: Inst,
        block: Block,
        before: PackedOption<Inst>,
    },
    /// Here `before` is a place in the new value's use list.
    SetOperand {
        operand: Use,
        value: Value,
        before: PackedOption<Use>,
    },
    InsertOperand {
        operand: Use,
        value: Value,
        before: PackedOption<Use>,
    },
    RemoveOperand {
        operand: Use,
    },
    SetOp {
        inst: Inst,
        op: Op,
    },
    SetFlags {
        inst: Inst,
        flags: Flags,
    },
    SetAttachments {
        inst: Inst,
        attachments: Attachments,
    },
    /// Its `!dbg` node.
    SetLocation {
        inst: Inst,
        location: PackedOption<MetaNode>,
    },
    SetName {
        value: Value,
        name: Name,
        counter: u32,
    },
    AttachBlock {
        block: Block,
        before: PackedOption<Block>,
        counter: u32,
    },
    DetachBlock {
        block: Block,
        counter: u32,
    },
}

const _: () = assert!(size_of::<Change>() <= 24);

impl Change {
    /// The global that is changed, or whose body is.
    pub fn global(&self) -> Option<Global> {
        match *self {
            Self::Body(global, _) | Self::SetHeader(global, _) => Some(global),
            Self::AttachGlobal { global, .. } | Self::DetachGlobal(global) => Some(global),
            Self::SetPreamble(_) => None,
        }
    }
}

impl BodyChange {
    /// The instruction, block or parameter that is changed.
    pub fn subject(self, function: &Function) -> Value {
        use BodyChange::*;
        match self {
            Attach { inst, .. } | Detach { inst, .. } | Move { inst, .. } => inst.into(),
            SetOp { inst, .. } | SetFlags { inst, .. } => inst.into(),
            SetAttachments { inst, .. } | SetLocation { inst, .. } => inst.into(),
            SetOperand { operand, .. }
            | InsertOperand { operand, .. }
            | RemoveOperand { operand } => function.user(operand).into(),
            SetName { value, .. } => value,
            AttachBlock { block, .. } | DetachBlock { block, .. } => block.into(),
        }
    }
}
