//! The extra instructions of a run whose heap is watched.

use super::*;
use crate::exec::watch::PoolCall;
use crate::ir::semantics::Intrinsic;

impl Decoder<'_> {
    /// Decodes an instruction, between what tells the watch of it.
    pub(super) fn decode_watched(&mut self, inst: Inst) -> Attempt<()> {
        let (function, image) = (self.function, self.image);
        let callee = function.callee(inst);
        let pool_functions = image.watched_pool_functions.as_ref();
        if let Some(&call) = callee.and_then(|callee| pool_functions?.get(&callee))
            && matches!(function.op(inst), Op::Call(_))
        {
            return self.watch_pool_call(inst, call);
        }
        let intrinsic = callee.and_then(|callee| Intrinsic::of(&image.module, callee));
        match (function.op(inst), function.operands(inst), intrinsic) {
            (Op::Load(_), &[address], _) => self.watch_value(address, inst.into())?,
            (Op::Store(_), &[value, address], _) => self.watch_value(address, value)?,
            (_, &[_, to, from, size, ..], Some(Intrinsic::MemCpy | Intrinsic::MemMove)) => {
                let size = self.word(size)?;
                self.watch_bytes(from, size)?;
                self.watch_bytes(to, size)?;
            }
            (_, &[_, to, _, size, ..], Some(Intrinsic::MemSet)) => {
                let size = self.word(size)?;
                self.watch_bytes(to, size)?;
            }
            _ => {}
        }
        self.decode_instruction(inst)
    }

    fn watch_value(&mut self, address: Value, value: Value) -> Attempt<()> {
        let size = self.number(self.pool.store_size(self.function.type_of(value)));
        self.watch_bytes(address, size)
    }

    fn watch_bytes(&mut self, address: Value, size: Register) -> Attempt<()> {
        // A stack slot is not on the heap, and may have become a register with no address.
        let op = address.as_inst().map(|inst| self.function.op(inst));
        if !matches!(op, Some(Op::Alloca(..))) {
            let (address, offset) = self.address(address)?;
            self.special(Special::Touch {
                address,
                offset,
                size,
            });
        }
        Ok(())
    }

    fn watch_pool_call(&mut self, inst: Inst, call: PoolCall) -> Attempt<()> {
        let zero = self.number(0);
        let mut arguments = [zero; 3];
        for (register, &value) in arguments.iter_mut().zip(self.function.arguments(inst)) {
            *register = self.word(value)?;
        }
        self.special(Special::EnterPool { call, arguments });
        self.decode_instruction(inst)?;
        let result = self.read(inst.into())?.first().copied().unwrap_or(zero);
        self.special(Special::LeavePool { result });
        Ok(())
    }
}
