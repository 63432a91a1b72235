//! Variadic functions.
//!
//! On entry the argument registers are saved in one area, the six integers before the eight
//! vectors. A `va_list` walks through that, and then through the caller's stack:
//!
//! ```text
//! 0  offset of the next integer      8   address of the next argument on the stack
//! 4  offset of the next vector       16  address of the area
//! ```

use super::convention::{INTEGER_ARGUMENTS, VECTOR_ARGUMENTS};
use super::*;

const INTEGER_BYTES: u64 = 8 * INTEGER_ARGUMENTS.len() as u64;
const AREA_BYTES: u64 = INTEGER_BYTES + 16 * VECTOR_ARGUMENTS as u64;
pub const LIST_BYTES: i128 = 24;

impl Selector<'_> {
    pub(super) fn save_argument_registers(&mut self) {
        let (area, used) = (self.new_slot(AREA_BYTES, 16), self.entry.used);
        for (&register, index) in INTEGER_ARGUMENTS.iter().zip(0..).skip(used.integers) {
            let value = self.received(register);
            self.perform(Mov, [Memory(area.plus(8 * index), 8), Read(value, 8)]);
        }
        for index in used.vectors as u64..VECTOR_ARGUMENTS as u64 {
            let value = self.received(Register::XMM0 + index as u32);
            self.perform(
                Movaps,
                [
                    Memory(area.plus(INTEGER_BYTES + 16 * index), XMM),
                    Read(value, XMM),
                ],
            );
        }
        self.entry.saved_arguments = Some(area);
    }

    pub(super) fn start_variadic(&mut self, list: Term) {
        let Some(area) = self.entry.saved_arguments.clone() else {
            return self.refuse("the function is not variadic");
        };
        let (list, used) = (self.address_of(list), self.entry.used);
        let fields = [
            (0, self.int(Type::I32, 8 * used.integers as i128)),
            (
                4,
                self.int(
                    Type::I32,
                    i128::from(INTEGER_BYTES) + 16 * used.vectors as i128,
                ),
            ),
            (
                8,
                self.pointer_to(Address::at(Base::Incoming).plus(used.stack)),
            ),
            (16, self.pointer_to(area)),
        ];
        for (offset, value) in fields {
            self.store(value, &list.plus(offset));
        }
    }

    /// The `va_arg` instruction.
    pub(super) fn next_variadic(&mut self, list: Term, ty: Type) -> Term {
        let (field, step, end) = match self.shape(ty) {
            Shape::Integer(_) => (0, 8, INTEGER_BYTES),
            Shape::Float(_) => (4, 16, AREA_BYTES),
            _ => return self.unsupported(ty, "only integers, pointers and floats can be fetched"),
        };
        let list = self.address_of(list);
        let offset = self.load(Type::I32, &list.plus(field));
        let (on_stack, area) = (
            self.load(Type::I64, &list.plus(8)),
            self.load(Type::I64, &list.plus(16)),
        );
        let was_in_register = self.is(offset, IntPredicate::Ult, end.into());

        let next_offset = self.binary_with(BinaryOp::Add, offset, step);
        let next_offset = self.choose(was_in_register, next_offset, offset);
        self.store(next_offset, &list.plus(field));
        let next_on_stack = self.binary_with(BinaryOp::Add, on_stack, 8);
        let next_on_stack = self.choose(was_in_register, on_stack, next_on_stack);
        self.store(next_on_stack, &list.plus(8));

        let offset = self.resize(offset, Type::I64, false);
        let in_area = self.binary(BinaryOp::Add, area, offset);
        let place = self.choose(was_in_register, in_area, on_stack);
        let place = self.address_of(place);
        self.load(ty, &place)
    }
}
