//! `va_arg`.
//!
//! On entry a variadic function saves the six integer and eight vector argument registers in an
//! area of its frame. A `va_list` holds how much of each kind has been fetched from there, and a
//! pointer to the arguments that came on the stack.

use super::abi::Passing;
use super::*;

/// One kind of register in the save area.
#[derive(Clone, Copy)]
struct Bank {
    /// Of the member of the `va_list` that holds the next offset.
    member: usize,
    name: &'static str,
    slot_size: u32,
    end: u32,
}

const INTEGERS: Bank = Bank {
    member: 0,
    name: "gp_offset",
    slot_size: 8,
    end: 48,
};
const VECTORS: Bank = Bank {
    member: 1,
    name: "fp_offset",
    slot_size: 16,
    end: 176,
};
const STACK_MEMBER: usize = 2;
const SAVE_AREA_MEMBER: usize = 3;

impl Lowering<'_, '_> {
    /// Moves a `va_list` past its next argument, and gives the place of that.
    pub(super) fn next_argument(&mut self, pointer: ExprId, ty: Ty) -> Place {
        let address = self.scalar(pointer);
        let list = self.place_at(
            address,
            self.types
                .pointee(self.unit.ty(pointer))
                .expect("it points to a list"),
        );
        let passing = self.classify(ty, false);
        let (integers, vectors) = self.registers(&passing);
        let needs: Vec<_> = [(INTEGERS, integers), (VECTORS, vectors)]
            .into_iter()
            .filter(|need| need.1 > 0)
            .collect();
        if needs.is_empty() {
            let address = self.fetch_from_stack(list, ty);
            return Place {
                typing: Typing::Any,
                ..self.place_at(address, ty)
            };
        }
        let (in_registers, in_memory, end) = (self.new_block(), self.new_block(), self.new_block());
        let mut fits = None;
        for (bank, count) in needs {
            let member = self.member_place(list, bank.member);
            let offset = self.load(bank.name, Type::I32, member.address, member.align);
            let last_fitting = self.int(Type::I32, bank.end - count * bank.slot_size);
            let fits_here = self.compare("fits", IntPredicate::Ule, offset, last_fitting);
            fits = Some(fits.map_or(fits_here, |fits| {
                self.binary("", BinaryOp::And, fits, fits_here)
            }));
        }
        self.branch(
            fits.expect("it needs some register"),
            in_registers,
            in_memory,
        );
        self.begin(in_registers, "vaarg.in_reg");
        let saved = self.fetch_from_registers(list, &passing, ty);
        self.jump(end);
        self.begin(in_memory, "vaarg.in_mem");
        let stacked = self.fetch_from_stack(list, ty);
        self.begin(end, "vaarg.end");
        let address = self.phi(
            "vaarg.addr",
            Type::PTR,
            &[(saved, in_registers), (stacked, in_memory)],
        );
        Place {
            align: self.align(ty).min(alignment(8)),
            typing: Typing::Any,
            ..self.place_at(address, ty)
        }
    }

    /// The words of a struct need not lie side by side in the save area, so they are gathered.
    fn fetch_from_registers(&mut self, list: Place, passing: &Passing, ty: Ty) -> Value {
        let Passing::Words(words) = passing else {
            let lowered = self.value_type(ty);
            return self.next_slot(list, lowered);
        };
        let gathered = self.temporary("vaarg.tmp", ty);
        for &word in words {
            let slot = self.next_slot(list, word.1);
            let value = self.load("", word.1, slot, alignment(8));
            self.store_words(&[word], [value], gathered);
        }
        gathered.address
    }

    fn next_slot(&mut self, list: Place, ty: Type) -> Value {
        let bank = if self.is_in_vector_register(ty) {
            VECTORS
        } else {
            INTEGERS
        };
        let (area, next) = (
            self.member_place(list, SAVE_AREA_MEMBER),
            self.member_place(list, bank.member),
        );
        let (area, offset) = (self.read(area), self.read(next));
        let size = bank.slot_size.max(self.pool.alloc_size(ty) as u32);
        let moved = self.with_constant("", BinaryOp::Add, offset, size);
        self.write(next, moved);
        self.element_address("", Type::I8, area, &[offset])
    }

    fn fetch_from_stack(&mut self, list: Place, ty: Ty) -> Value {
        let next = self.member_place(list, STACK_MEMBER);
        let (mut address, align) = (self.read(next), self.types.align(ty));
        if align > 8 {
            let past = self.emit(
                "",
                Op::Gep(Type::I8),
                Flags::empty(),
                Type::PTR,
                &[address, self.int(Type::I64, align - 1)],
            );
            address = self.intrinsic(
                "llvm.ptrmask.p0.i64",
                Type::PTR,
                &[past, self.int(Type::I64, -i128::from(align))],
            );
        }
        let moved = self.byte_address(address, self.size(ty).next_multiple_of(8));
        self.write(next, moved);
        address
    }
}
