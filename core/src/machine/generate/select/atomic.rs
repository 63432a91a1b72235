//! Atomic accesses. On x86 every load acquires and every store releases, so only a sequentially
//! consistent store, and what both reads and writes, need an instruction of their own.

use super::*;

impl Selector<'_> {
    pub(super) fn atomic(&mut self, inst: Inst, terms: &[Term]) -> Option<Term> {
        let (op, ty) = (self.function.op(inst), self.function.type_of(inst));
        let (pointer, accessed) = match op {
            Op::Fence(fence) => {
                self.fresh_loads.clear();
                if fence.ordering == Ordering::SeqCst {
                    self.perform(Mfence, []);
                }
                return None;
            }
            Op::AtomicLoad(_) => (terms[0], ty),
            Op::AtomicStore(_) => (terms[1], terms[0].ty),
            _ => (terms[0], terms[1].ty),
        };
        let Some(size) = self.exact_size(self.integer_like(accessed)) else {
            return Some(self.unsupported(ty, "an atomic access must be of 1, 2, 4 or 8 bytes"));
        };
        let address = self.address_of(pointer);
        match op {
            Op::AtomicStore(store) if store.ordering != Ordering::SeqCst => {
                self.store(terms[0], &address)
            }
            Op::AtomicStore(_) => drop(self.exchange(Action::Plain(Xchg), address, terms[0], size)),
            Op::AtomicRmw(op, _) => {
                return Some(self.read_modify_write(op, address, terms[1], size));
            }
            Op::CmpXchg(..) => {
                let (expected, new) = (self.register(terms[1]), self.register(terms[2]));
                let found = self.compare_exchange(address, expected, new, size);
                let succeeded = self.bit_if(Condition::Equal);
                return Some(self.made(ty, [found, succeeded]));
            }
            _ => {
                let start = self.here().insts.len();
                let loaded = self.load(ty, &address);
                self.keep_from(start);
                return Some(loaded);
            }
        }
        None
    }

    fn exchange(&mut self, action: Action, address: Address, value: Term, size: Size) -> Term {
        let bits = self.bit_cast(value, self.integer_like(value.ty));
        let (new, old) = (self.register(bits), self.fresh(size));
        self.push_effect(action, [Memory(address, size), Update(new, old, size)]);
        let old = self.made(bits.ty, [old]);
        self.bit_cast(old, value.ty)
    }

    fn compare_exchange(
        &mut self,
        address: Address,
        expected: VReg,
        new: VReg,
        size: Size,
    ) -> VReg {
        let found = self.fresh(8);
        let operands = [
            Memory(address, size),
            Read(new, size),
            Takes(expected, Register::RAX),
            Gives(found, Register::RAX),
        ];
        self.push_effect(Action::Locked(Cmpxchg), operands);
        found
    }

    fn read_modify_write(&mut self, op: RmwOp, address: Address, value: Term, size: Size) -> Term {
        match op {
            RmwOp::Xchg => return self.exchange(Action::Plain(Xchg), address, value, size),
            RmwOp::Add => return self.exchange(Action::Locked(Xadd), address, value, size),
            _ => {}
        }
        // Compute from what was seen, and try again if memory holds something else by then.
        let (integer, heat) = (self.integer_like(value.ty), self.here().heat);
        let [attempt, again, done] = [(); 3].map(|()| self.new_block(heat));
        let first = self.load(integer, &address);
        let first = self.register(first);
        self.fresh_loads.clear();
        self.jump(attempt, vec![first]);
        self.start(attempt);
        let seen = self.fresh(8);
        self.here().parameters = vec![seen];
        let old = self.made(integer, [seen]);
        let old = self.bit_cast(old, value.ty);
        let new = self.modified(op, old, value);
        let new = self.bit_cast(new, integer);
        let new = self.register(new);
        let found = self.compare_exchange(address, seen, new, size);
        self.end_with(Action::Branch(Condition::NotEqual), [], &[again, done]);
        self.start(again);
        self.jump(attempt, vec![found]);
        self.start(done);
        old
    }

    fn modified(&mut self, op: RmwOp, old: Term, value: Term) -> Term {
        match op {
            RmwOp::Sub => self.binary(BinaryOp::Sub, old, value),
            RmwOp::And => self.binary(BinaryOp::And, old, value),
            RmwOp::Or => self.binary(BinaryOp::Or, old, value),
            RmwOp::Xor => self.binary(BinaryOp::Xor, old, value),
            RmwOp::Fadd => self.binary(BinaryOp::FAdd, old, value),
            RmwOp::Fsub => self.binary(BinaryOp::FSub, old, value),
            RmwOp::Max => self.extreme(IntPredicate::Sgt, old, value),
            RmwOp::Min => self.extreme(IntPredicate::Slt, old, value),
            RmwOp::Umax => self.extreme(IntPredicate::Ugt, old, value),
            RmwOp::Umin => self.extreme(IntPredicate::Ult, old, value),
            RmwOp::Nand => {
                let both = self.binary(BinaryOp::And, old, value);
                self.binary_with(BinaryOp::Xor, both, -1)
            }
            _ => self.unsupported(old.ty, "this atomic operation is not supported"),
        }
    }
}
