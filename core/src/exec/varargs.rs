//! Variadic arguments. clang expands `va_arg` into code that walks the platform's `va_list`, so
//! the arguments must lie in memory just where that code will look.

use super::code::{Argument, Class, Passing};
use super::memory::Memory;
use super::platform::VaListKind;
use super::problem::{Attempt, Place};
use super::word::Word;

/// System V saves six integer registers of 8 bytes, and then eight float registers of 16.
const INTEGERS_END: u64 = 48;
const FLOATS_END: u64 = 176;

/// A `va_list`. Where there are no saved registers, they count as used up.
#[derive(Clone, Copy, Debug)]
pub struct VaList {
    integer_offset: u64,
    float_offset: u64,
    saved_registers: u64,
    on_stack: u64,
}

impl VaList {
    fn new(kind: VaListKind, saved_registers: u64, on_stack: u64) -> Self {
        let (integer_offset, float_offset) = match kind {
            VaListKind::SystemV => (0, INTEGERS_END),
            _ => (INTEGERS_END, FLOATS_END),
        };
        Self {
            integer_offset,
            float_offset,
            saved_registers,
            on_stack,
        }
    }

    /// Puts a call's arguments on the stack, and gives the list of those after the `named` ones.
    pub fn pass(
        kind: VaListKind,
        arguments: &[Argument],
        words: &[Word],
        named: usize,
        memory: &mut Memory,
        at: Place,
    ) -> Attempt<Self> {
        let (named, rest) = arguments.split_at(named.min(arguments.len()));
        let mut start = Self::new(kind, 0, 0);
        for argument in named {
            start.advance(argument.passing);
        }
        // A first walk, from address zero, finds how much room the rest need.
        start.on_stack = 0;
        let mut list = start;
        for argument in rest {
            list.advance(argument.passing);
        }
        start.saved_registers = memory.push_local(FLOATS_END, 16, at)?;
        start.on_stack = memory.push_local(list.on_stack, 64, at)?;
        list = start;
        for argument in rest {
            let (address, words) = (list.advance(argument.passing), &words[argument.start..]);
            if argument.is_byval {
                memory.copy(address, words[0].address()?, argument.passing.size)?;
                continue;
            }
            memory.store_pieces(
                address,
                argument.pieces.iter().copied().zip(words.iter().copied()),
            )?;
        }
        Ok(start)
    }

    /// Steps over the next argument, and gives its address.
    pub fn advance(&mut self, passing: Passing) -> u64 {
        let size = passing.size.saturating_add(7) & !7;
        let (offset, step, end) = match passing.class {
            Class::Integer => (&mut self.integer_offset, size, INTEGERS_END),
            Class::Float => (&mut self.float_offset, 16, FLOATS_END),
            Class::Memory => (&mut 0, 1, 0),
        };
        if *offset + step <= end {
            *offset += step;
            return self.saved_registers.wrapping_add(*offset - step);
        }
        let address = self.on_stack.wrapping_add(passing.align - 1) & !(passing.align - 1);
        self.on_stack = address.wrapping_add(size);
        address
    }

    pub fn read(kind: VaListKind, memory: &Memory, address: u64) -> Attempt<Self> {
        let field = |offset, size| {
            memory
                .load(address.wrapping_add(offset), size)?
                .require("a `va_list` holds")
        };
        if kind != VaListKind::SystemV {
            return Ok(Self::new(kind, 0, field(0, 8)?));
        }
        Ok(Self {
            integer_offset: field(0, 4)?,
            float_offset: field(4, 4)?,
            on_stack: field(8, 8)?,
            saved_registers: field(16, 8)?,
        })
    }

    /// From the argument that a function such as `vprintf` gets.
    pub fn from_argument(kind: VaListKind, memory: &Memory, argument: u64) -> Attempt<Self> {
        match kind {
            VaListKind::Pointer => Ok(Self::new(kind, 0, argument)),
            _ => Self::read(kind, memory, argument),
        }
    }

    pub fn write(self, kind: VaListKind, memory: &mut Memory, address: u64) -> Attempt<()> {
        let fields: &[u64] = match kind {
            VaListKind::SystemV => &[
                self.integer_offset | self.float_offset << 32,
                self.on_stack,
                self.saved_registers,
            ],
            VaListKind::Aapcs => &[self.on_stack, 0, 0, 0],
            VaListKind::Pointer => &[self.on_stack],
        };
        memory.write(
            address,
            &fields
                .iter()
                .flat_map(|field| field.to_le_bytes())
                .collect::<Vec<_>>(),
        )
    }
}
