//! The calls that a pool can take over.

use crate::analysis::library;
use crate::ir::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    Malloc,
    Calloc,
    Realloc,
    Free,
}

impl Routine {
    /// The routine that a plain call names. As in old C, a size may be a narrower integer, a pointer may be a
    /// `long`, the call
    /// may lack a prototype, and `free` may have a result that nothing uses.
    pub fn of(body: Body, inst: Inst) -> Option<Self> {
        let (Op::Call(signature), Some(callee)) = (body.op(inst), body.callee(inst)) else {
            return None;
        };
        let pool = body.pool();
        let is_size = |value| (pool.int_bits(body.type_of(value))).is_some_and(|bits| bits <= 64);
        let is_object = |value| [Type::PTR, Type::I64].contains(&body.type_of(value));
        let routine = match (body.module.name_text(callee), body.arguments(inst)) {
            ("malloc", &[size]) if is_size(size) => Self::Malloc,
            ("calloc", &[count, each]) if is_size(count) && is_size(each) => Self::Calloc,
            ("realloc", &[old, size]) if is_object(old) && is_size(size) => Self::Realloc,
            ("free", &[object]) if is_object(object) => Self::Free,
            _ => return None,
        };
        let has_its_result = match routine {
            Self::Free => body.is_unused(inst),
            _ => is_object(inst.into()),
        };
        let is_plain = library::describe(body.module, callee).is_some()
            && pool.signature_data(signature).bundles.is_empty()
            && !body.flags(inst).contains(Flags::MUSTTAIL);
        (has_its_result && is_plain).then_some(routine)
    }

    pub fn allocates(self) -> bool {
        self != Self::Free
    }

    /// `realloc` is taken to keep the number of objects as it is.
    pub fn creates(self) -> bool {
        matches!(self, Self::Malloc | Self::Calloc)
    }

    pub fn frees(self) -> bool {
        matches!(self, Self::Realloc | Self::Free)
    }
}
