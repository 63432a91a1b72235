//! What a program can ask about its process. It is alone, has an empty environment and the "C"
//! locale, gets no signal, and uses no processor time.

use super::*;

/// The size of `struct rusage`, and of `struct tms`.
const USAGE_SIZE: u64 = 144;
const TIMES_SIZE: u64 = 32;

/// Linux's numbers for what `sysconf` can be asked.
const TICKS_PER_SECOND: i32 = 2;
const PAGE_SIZE: i32 = 30;

pub fn find(name: &str) -> Option<Body> {
    Some(match name {
        "setlocale" => |call| give(call.constant_string("C")?),
        "localeconv" => conventions,
        "getenv" | "sched_yield" | "signal" | "__sysv_signal" => |_| give(0),
        "getpid" => |_| give(1000),
        // A null command asks whether there is a shell.
        "system" => |call| give(if call.unsigned(0)? == 0 { 0 } else { -1 }),
        "getrusage" => |call| clear(call, 1, USAGE_SIZE),
        "times" => |call| clear(call, 0, TIMES_SIZE),
        "sysconf" => |call| match call.int(0)? {
            TICKS_PER_SECOND => give(100),
            PAGE_SIZE => give(4096),
            _ => call.fail(Errno::Invalid, -1),
        },
        _ => return None,
    })
}

fn clear(call: &mut Call, position: usize, size: u64) -> Attempt<Reply> {
    let address = call.unsigned(position)?;
    if address != 0 {
        call.memory.fill(address, Word::known(0), size)?;
    }
    give(0)
}

/// A `struct lconv` is ten strings and then fourteen `char`s. Only the decimal point has a value.
fn conventions(call: &mut Call) -> Attempt<Reply> {
    const NOT_GIVEN: u8 = i8::MAX as u8;
    let point = call.constant_string(".")?;
    let mut bytes = point.to_le_bytes().to_vec();
    // The point's own end serves as the empty string.
    bytes.extend((point + 1).to_le_bytes().repeat(9));
    bytes.resize(96, NOT_GIVEN);
    let description = "the result of localeconv";
    give(
        call.library
            .static_object(call.memory, description, |_| Ok(bytes))?,
    )
}
