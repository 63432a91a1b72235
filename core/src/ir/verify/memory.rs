//! The operations that touch memory. Each check gives the type that the result must have.

use super::operations::{Family, Operation, family};
use super::*;

impl Operation<'_> {
    pub fn memory_access(self) -> Result<Type, String> {
        match self.op {
            Op::Alloca(allocated, _) => {
                let [count] = self.exactly()?;
                self.has_size(allocated)?;
                require!(
                    self.pool.int_bits(count).is_some(),
                    "its count must be an integer, not {}",
                    self.show(count)
                );
                Ok(if self.pool.is_pointer(self.result) {
                    self.result
                } else {
                    Type::PTR
                })
            }
            Op::Store(_) | Op::AtomicStore(_) => {
                let [value, address] = self.exactly()?;
                self.access(address, value).map(|()| Type::VOID)
            }
            _ => {
                let [address] = self.exactly()?;
                self.access(address, self.result).map(|()| self.result)
            }
        }
    }

    fn access(self, address: Type, value: Type) -> Check {
        require!(
            self.pool.is_pointer(address),
            "its address has type {}, but must be a `ptr`",
            self.show(address)
        );
        self.has_size(value)
    }

    fn has_size(self, ty: Type) -> Check {
        require!(
            self.pool.is_sized(ty),
            "{} has no size, so it cannot be in memory",
            self.show(ty)
        );
        Ok(())
    }

    pub fn atomic(self) -> Result<Type, String> {
        use Ordering::*;
        match self.op {
            Op::AtomicLoad(atomic) => {
                forbid(atomic.ordering, &[Release, AcqRel])?;
                self.memory_access()
                    .and_then(|loaded| self.is_indivisible(loaded))?;
                Ok(self.result)
            }
            Op::AtomicStore(atomic) => {
                forbid(atomic.ordering, &[Acquire, AcqRel])?;
                self.memory_access()
                    .and_then(|_| self.is_indivisible(self.types[0]))?;
                Ok(Type::VOID)
            }
            Op::AtomicRmw(operation, atomic) => {
                forbid(atomic.ordering, &[Unordered])?;
                self.read_modify_write(operation)
            }
            Op::CmpXchg(on_failure, atomic) => {
                forbid(atomic.ordering, &[Unordered])
                    .and(forbid(on_failure, &[Unordered, Release, AcqRel]))?;
                self.compare_exchange()
            }
            Op::Fence(atomic) => {
                forbid(atomic.ordering, &[Unordered, Monotonic])?;
                self.exactly().map(|[]| Type::VOID)
            }
            _ => Ok(self.result),
        }
    }

    fn is_indivisible(self, ty: Type) -> Check {
        require!(
            family(self.pool, ty) != Family::Other,
            "{} cannot be accessed atomically",
            self.show(ty)
        );
        let bits = self.pool.bit_size(ty);
        require!(
            bits >= 8 && bits.is_power_of_two(),
            "an atomic access needs a power of two of bytes, not {bits} bits"
        );
        Ok(())
    }

    fn read_modify_write(self, operation: RmwOp) -> Result<Type, String> {
        use RmwOp::*;
        let [address, value] = self.exactly()?;
        self.access(address, value)?;
        let suits = match operation {
            Xchg => !self.pool.is_vector(value),
            Fadd | Fsub | Fmax | Fmin | Fmaximum | Fminimum => {
                family(self.pool, value) == Family::Float
            }
            _ => self.pool.int_bits(value).is_some(),
        };
        require!(
            suits,
            "`{}` does not work on {}",
            <&str>::from(operation),
            self.show(value)
        );
        self.is_indivisible(value).map(|()| value)
    }

    fn compare_exchange(self) -> Result<Type, String> {
        let [address, expected, new] = self.exactly()?;
        self.access(address, expected)?;
        self.same("the new value", new, expected)?;
        let suits = self.pool.int_bits(new).is_some() || self.pool.is_pointer(new);
        require!(
            suits,
            "it works on integers and pointers, not on {}",
            self.show(new)
        );
        self.is_indivisible(new)
            .map(|()| self.pool.struct_type(&[new, Type::I1]))
    }
}

impl BodyChecker<'_> {
    pub(super) fn slot(self, slot: Inst, alloca: Operation) -> Check {
        let (function, wanted) = (self.function, alloca.pool.slot_pointer());
        require!(
            alloca.result == wanted || self.module.architecture() != Some("amdgcn"),
            "on this target a slot must be a {}",
            alloca.show(wanted)
        );
        let is_plain_use = |user| {
            matches!(
                function.op(user),
                Op::Load(_) | Op::Store(_) | Op::Call(_) | Op::Invoke(_)
            )
        };
        require!(
            !alloca.flags.contains(Flags::SWIFTERROR) || function.users(slot).all(is_plain_use),
            "a `swifterror` slot can only be loaded, stored to or passed"
        );
        Ok(())
    }
}

fn forbid(ordering: Ordering, forbidden: &[Ordering]) -> Check {
    require!(
        !forbidden.contains(&ordering),
        "its ordering cannot be `{}`",
        <&str>::from(ordering)
    );
    Ok(())
}
