//! Addresses: globals, stack slots, and as much of a `getelementptr` as fits in one operand.

use super::*;
use crate::ir::semantics::base_and_offset;
use crate::machine::Access;
use crate::machine::generate::frame::STACK_ALIGN;

/// A frame's size and a displacement both stay below this, so that their sum fits in 32 bits.
pub const LARGEST_OFFSET: u64 = 1 << 29;

/// The linker promises that a symbol is within reach, and not what lies far beyond it.
const LARGEST_SYMBOL_OFFSET: u64 = 1 << 24;

impl Selector<'_> {
    pub(super) fn address_of(&mut self, pointer: Term) -> Address {
        if let Some(address) = pointer.constant().and_then(|it| self.constant_address(it)) {
            return address;
        }
        // Taking an index into another block would keep two registers alive in place of one.
        let is_near = |inst| self.function.block_of(inst) == self.block;
        match pointer.value().and_then(|it| self.addresses.get(&it)) {
            Some(address) if address.index.is_none() || pointer.inst().is_some_and(is_near) => {
                address.clone()
            }
            _ => Address::in_register(self.register(pointer)),
        }
    }

    pub(super) fn load_address(&mut self, address: Address) -> VReg {
        match address {
            Address {
                base: Base::Register(base),
                index: None,
                displacement: 0,
            } => base,
            _ => self.compute(Lea, 8, [Memory(address, 8)]),
        }
    }

    pub(super) fn pointer_to(&mut self, address: Address) -> Term {
        let register = self.load_address(address);
        self.made(Type::PTR, [register])
    }

    pub(super) fn define_address(&mut self, value: Value, address: Address) {
        if address.registers().next().is_some() {
            let pointer = self.pointer_to(address.clone());
            self.define(value, pointer);
        }
        self.addresses.insert(value, address);
    }

    /// Whether the global is sure to end up in the same executable or library as this code.
    pub(super) fn is_near(&self, global: Global) -> bool {
        let header = self.module.header(global);
        let is_defined = match header.kind {
            GlobalKind::Variable { initializer, .. } => initializer.is_some(),
            GlobalKind::Function { .. } => self.module.body(global).is_some(),
            GlobalKind::Alias { .. } => true,
            GlobalKind::IFunc { .. } => false,
        };
        let is_bound =
            |&word: &Symbol| matches!(self.pool.text(word), "dso_local" | "hidden" | "protected");
        is_defined
            && header.linkage != Linkage::AvailableExternally
            && (header.linkage.is_local() || header.qualifiers.iter().any(is_bound))
    }

    pub(super) fn constant_address(&mut self, constant: Const) -> Option<Address> {
        if let ConstKind::BlockAddress(owner, index) = *self.pool.const_kind(constant) {
            let address = Address::at(Base::Symbol(Reference::Block(Label(index))));
            return (owner == self.global).then_some(address);
        }
        let (global, offset) = base_and_offset(self.pool, constant)
            .filter(|_| self.pool.is_pointer(self.pool.const_type(constant)))?;
        let through = |access| {
            Address::at(Base::Symbol(Reference::Global {
                global,
                offset: 0,
                access,
            }))
        };
        let mut words = self.module.header(global).qualifiers.iter();
        let address = if words.any(|&word| self.pool.text(word).starts_with("thread_local")) {
            let thread = self.compute(Mov, 8, [Memory(Address::at(Base::Thread), 8)]);
            Address::in_register(self.update(
                Add,
                8,
                thread,
                [Memory(through(Access::ThreadGot), 8)],
            ))
        } else if self.is_near(global) {
            through(Access::Direct)
        } else {
            Address::in_register(self.compute(Mov, 8, [Memory(through(Access::Got), 8)]))
        };
        Some(self.displaced(address, offset))
    }

    fn displaced(&mut self, address: Address, offset: i64) -> Address {
        let sum = offset.wrapping_add(address.displacement.into());
        let limit = match address.base {
            Base::Symbol(Reference::Global { .. }) => LARGEST_SYMBOL_OFFSET,
            Base::Symbol(_) => 0,
            _ => LARGEST_OFFSET,
        };
        if sum.unsigned_abs() <= limit {
            return Address {
                displacement: sum as i32,
                ..address
            };
        }
        let index = self.number(offset as u64);
        self.indexed(address, index, 1)
    }

    pub(super) fn indexed(
        &mut self,
        mut address: Address,
        mut index: VReg,
        stride: u64,
    ) -> Address {
        let scale = 1 << stride.trailing_zeros().min(3);
        let (scale, factor) = match stride / scale {
            factor @ (1 | 3 | 5 | 9) => (scale, factor),
            _ => (1, stride),
        };
        index = self.multiply_by(index, factor as i64, 8);
        if let Base::Symbol(symbol) = &address.base {
            address.base = Base::Register(self.symbol_address(symbol));
        } else if address.index.is_some() {
            address = Address::in_register(self.load_address(address));
        }
        address.index = Some((index, scale as u8));
        address
    }

    fn symbol_address(&mut self, symbol: &Reference) -> VReg {
        if let Some(&loaded) = self.symbols.get(symbol) {
            return loaded;
        }
        let loaded = self.load_address(Address::at(Base::Symbol(symbol.clone())));
        self.symbols.insert(symbol.clone(), loaded);
        loaded
    }

    pub(super) fn element_address(&mut self, stepped: Type, terms: &[Term]) -> Address {
        let mut address = self.address_of(terms[0]);
        let (mut ty, mut offset) = (stepped, 0u64);
        for (position, &index) in terms[1..].iter().enumerate() {
            let number = self.as_number(index).map(|it| it as u64);
            if position > 0 {
                let whole = ty;
                ty = self
                    .pool
                    .element_type(whole, number.unwrap_or(0))
                    .unwrap_or(ty);
                if let TypeKind::Struct { .. } = self.pool.shape(whole) {
                    let field = self.pool.element_offset(whole, number.unwrap_or(0));
                    offset = offset.wrapping_add(field.unwrap_or(0));
                    continue;
                }
            }
            let stride = self.pool.alloc_size(ty);
            let constant = match number {
                Some(number) => number,
                None if stride == 0 => 0,
                None => {
                    let (index, shift, constant) = self.split_index(index);
                    address = self.indexed(address, index, stride << shift);
                    constant
                }
            };
            offset = offset.wrapping_add(constant.wrapping_mul(stride));
        }
        self.displaced(address, offset as i64)
    }

    /// As `(register << shift) + constant`.
    fn split_index(&mut self, mut index: Term) -> (VReg, u64, u64) {
        let (mut shift, mut constant) = (0, 0);
        if index.ty == Type::I64 {
            if let Some((rest, addend)) = self.sole_sum(index)
                && let Some(addend @ -0xffff..=0xffff) = self.as_number(addend)
            {
                (index, constant) = (rest, addend as u64);
            }
            if let Some((rest, count)) = self.sole_use_of(BinaryOp::Shl, index)
                && let Some(count @ ..=3) = self.as_unsigned(count)
            {
                (index, shift) = (rest, count);
            }
        }
        (self.extended(index, true, 8), shift, constant)
    }

    fn sole_sum(&self, term: Term) -> Option<(Term, Term)> {
        let is_disjoint = self.function.flags(term.inst()?).contains(Flags::DISJOINT);
        self.sole_use_of(
            if is_disjoint {
                BinaryOp::Or
            } else {
                BinaryOp::Add
            },
            term,
        )
    }

    pub(super) fn is_static_alloca(&self, inst: Inst) -> bool {
        Some(self.function.block_of(inst)) == self.function.entry()
            && self.as_unsigned(self.operand(inst, 0)).is_some()
    }

    pub(super) fn place_allocas(&mut self) {
        let function = self.function;
        let allocas = function
            .all_insts()
            .filter_map(|inst| match function.op(inst) {
                Op::Alloca(ty, align) => Some((inst, ty, align)),
                _ => None,
            });
        let (fixed, dynamic): (Vec<_>, Vec<_>) =
            allocas.partition(|it| self.is_static_alloca(it.0));
        self.out.stack.is_dynamic = !dynamic.is_empty();
        for (inst, ty, align) in fixed {
            self.inst = Some(inst);
            let count = self.as_unsigned(self.operand(inst, 0)).unwrap_or(1);
            let address = self.new_slot(
                self.pool.alloc_size(ty).saturating_mul(count),
                align.bytes(),
            );
            self.define_address(inst.into(), address);
        }
    }

    pub(super) fn new_slot(&mut self, size: u64, align: u64) -> Address {
        self.frame_bytes = self
            .frame_bytes
            .saturating_add(size)
            .saturating_add(2 * align);
        if self.frame_bytes > LARGEST_OFFSET {
            self.refuse("the stack frame is larger than 512 MiB");
            return Address::at(Base::Outgoing);
        }
        // RBP, from which a moving frame is reached, is only as aligned as the caller left it.
        if self.out.stack.is_dynamic && align > STACK_ALIGN.into() {
            let roomy = self.new_slot(size + align, 1);
            return Address::in_register(self.rounded_up(roomy, align));
        }
        let slots = &mut self.out.stack.slots;
        slots.push(Slot {
            size: size.max(1) as u32,
            align: align as u32,
        });
        Address::at(Base::Slot(slots.len() as u32 - 1))
    }

    /// Room for a value that must pass through memory.
    pub(super) fn temporary(&mut self, ty: Type) -> Address {
        self.new_slot(self.pool.alloc_size(ty), 8)
    }

    fn rounded_up(&mut self, address: Address, align: u64) -> VReg {
        let beyond = self.load_address(address.plus(align - 1));
        self.update(And, 8, beyond, [Immediate(-(align as i64))])
    }

    pub(super) fn dynamic_alloca(&mut self, ty: Type, align: Align, count: Term) -> Term {
        let (align, step) = (align.bytes(), u64::from(STACK_ALIGN));
        if align > LARGEST_OFFSET {
            return self.unsupported(Type::PTR, "the alignment is larger than 512 MiB");
        }
        let count = self.extended(count, false, 8);
        let size = self.multiply_by(count, self.pool.alloc_size(ty) as i64, 8);
        let size = self.rounded_up(
            Address::in_register(size).plus(align.saturating_sub(step)),
            step,
        );
        self.perform(Sub, [Physical(Register::RSP), Read(size, 8)]);
        let start = Address::at(Base::AboveOutgoing);
        let start = if align > step {
            self.rounded_up(start, align)
        } else {
            self.load_address(start)
        };
        self.made(Type::PTR, [start])
    }
}
