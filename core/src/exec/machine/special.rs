//! The instructions that the main loop leaves to the machine.

use super::*;
use crate::exec::code::Special;
use crate::ir::semantics::narrow;

impl Machine {
    pub(super) fn special(&mut self, index: u32) -> Attempt<()> {
        let Self {
            frames,
            memory,
            image,
            platform,
            ..
        } = self;
        let Some(frame) = frames.last_mut() else {
            return Ok(());
        };
        let address = |register| frame.get(register).address();
        let (to, bits) = match frame.code.specials[index as usize] {
            Special::Copy { to, from, size } => {
                return match frame.get(size).require("the size of a copy depends on")? {
                    0 => Ok(()),
                    size => memory.copy(address(to)?, address(from)?, size),
                };
            }
            Special::Fill { to, byte, size } => {
                return match frame.get(size).require("the size of a fill depends on")? {
                    0 => Ok(()),
                    size => memory.fill(address(to)?, frame.get(byte), size),
                };
            }
            Special::Repeat {
                to,
                ref pattern,
                stride,
                count,
            } => {
                let count = frame.get(count).require("the size of a fill depends on")?;
                for index in (0..count).take_while(|_| stride > 0) {
                    let words = pattern
                        .iter()
                        .map(|&(piece, register)| (piece, frame.get(register)));
                    memory.store_pieces(address(to)?.wrapping_add(index * stride), words)?;
                }
                return Ok(());
            }
            Special::Lifetime {
                address,
                is_starting,
            } => {
                memory.mark_lifetime(frame.get(address).bits, is_starting);
                return Ok(());
            }
            Special::StackRestore { mark } => {
                memory.pop_locals((address(mark)? as usize).max(frame.stack_mark));
                return Ok(());
            }
            Special::VaStart { list } => {
                let no_arguments = || {
                    FaultKind::BadCall
                        .because("`va_start` in a call that has no variadic arguments")
                };
                return frame.variadic.as_ref().ok_or_else(no_arguments)?.write(
                    platform.va_list,
                    memory,
                    address(list)?,
                );
            }
            Special::VaCopy { to, from } => {
                return VaList::read(platform.va_list, memory, address(from)?)?.write(
                    platform.va_list,
                    memory,
                    address(to)?,
                );
            }
            Special::Assume { condition } if frame.get(condition) == Word::known(0) => {
                return Err(FaultKind::Unreachable
                    .because("an assumption is false, which is as bad as `unreachable`"));
            }
            Special::Touch {
                address,
                offset,
                size,
            } => {
                let address = frame.get(address).bits.wrapping_add_signed(offset.into());
                memory.note_access(frame.code.function, address, frame.get(size).bits);
                return Ok(());
            }
            Special::EnterPool { call, arguments } => {
                memory.note_pool_call(call, arguments.map(|register| frame.get(register).bits));
                return Ok(());
            }
            Special::LeavePool { result } => {
                memory.note_pool_return(frame.get(result).bits);
                return Ok(());
            }
            Special::Assume { .. } => return Ok(()),
            Special::Fail(ref problem) => return Err(problem.clone()),

            Special::StackSave { to } => (to, memory.stack_mark() as u64),
            Special::ObjectSize { to, address, width } => {
                let address = frame.get(address).bits;
                let end = memory.object(address).map(|it| it.base + it.size);
                let left = end.map_or(u64::MAX, |end| end.saturating_sub(address));
                (to, narrow::truncate(left, width.into()))
            }
            Special::VaArg { to, list, passing } => {
                let mut arguments = VaList::read(platform.va_list, memory, address(list)?)?;
                let found = arguments.advance(passing);
                arguments.write(platform.va_list, memory, address(list)?)?;
                (to, found)
            }
            Special::LoadRelative { to, table, offset } => {
                let entry =
                    address(table)?.wrapping_add_signed(narrow::signed(address(offset)?, 32));
                let distance = memory.load(entry, 4)?.address()?;
                (
                    to,
                    image.address_at_position(address(table)?.wrapping_add(distance) as u32),
                )
            }
        };
        frame.registers[to as usize] = Word::known(bits);
        Ok(())
    }
}
