//! Turns a function into another version of itself, which some other program has made.
//!
//! ```text
//! %3 = load i32, ptr %p                                  erase %3
//! %4 = mul i32 %3, 8       and   %2 = shl i32 %x, 3  =>  set the operation and operands of %4
//! %5 = add i32 %4, 1             %3 = add i32 %2, 1      nothing for %5
//! ```
//!
//! The two versions share a pool and their globals, but nothing says which value is which: numbers
//! change with every edit. So `pairing` decides that from the structure, and `editing` records the
//! rest as ordinary changes. A poor pairing only makes more changes. The result is the same.

mod editing;
mod pairing;

use rustc_hash::FxHashMap;

pub use editing::Tally;

use crate::ir::*;

/// Which blocks and instructions of two versions of a function are the same.
#[derive(Default)]
pub struct Matching {
    old_of: FxHashMap<Value, Value>,
    new_of: FxHashMap<Value, Value>,
}

/// Whether edits can turn one body into the other. Parameters are fixed, and so is the list of the
/// blocks whose address is taken.
pub fn is_possible(old: &Function, new: &Function) -> bool {
    let params =
        |function: &Function| Vec::from_iter(function.args().map(|it| function.type_of(it)));
    params(old) == params(new)
        && old.address_taken().len() == new.address_taken().len()
        && old.address_taken().iter().all(|&block| old.contains(block))
}

impl Matching {
    /// What a value of the new version is in the old one.
    fn old(&self, new: impl Into<Value>) -> Option<Value> {
        match new.into() {
            shared @ (Value::Arg(_) | Value::Const(_)) => Some(shared),
            local => self.old_of.get(&local).copied(),
        }
    }

    fn join(&mut self, old: impl Into<Value>, new: impl Into<Value>) {
        let (old, new) = (old.into(), new.into());
        self.old_of.insert(new, old);
        self.new_of.insert(old, new);
    }

    /// Whether the versions differ in nothing but the numbers of their unnamed values.
    pub fn finds_no_change(&self, old: &Function, new: &Function) -> bool {
        let is_same = |(was, is): (Value, Value)| {
            self.old(is) == Some(was)
                && old.name(was).symbol() == new.name(is).symbol()
                && (was.as_inst().zip(is.as_inst()))
                    .is_none_or(|(was, is)| self.reads_alike(old.inst(was), new.inst(is)))
        };
        contents(old).count() == contents(new).count()
            && contents(old).zip(contents(new)).all(is_same)
    }

    fn reads_alike(&self, old: &InstData, new: &InstData) -> bool {
        let parts = |data: &InstData| (data.op, data.flags, data.attachments, data.origin.location);
        let operands = new.operands.iter().map(|&operand| self.old(operand));
        parts(old) == parts(new) && operands.eq(old.operands.iter().copied().map(Some))
    }
}

/// The parameters, and each block followed by its instructions and debug records.
fn contents(function: &Function) -> impl Iterator<Item = Value> {
    let with_insts = |block: Block| {
        let insts = function.insts_and_records(block).map(Value::Inst);
        std::iter::once(block.into()).chain(insts)
    };
    let args = function.args().map(Value::Arg);
    args.chain(function.blocks().flat_map(with_insts))
}
