//! `<stdlib.h>`, with `<assert.h>`, `<errno.h>` and `<setjmp.h>`.

use super::numbers::{Scanned, Scanner, Text};
use super::*;

/// No machine has this much, so a request for it fails, as the program may expect. A smaller
/// one that passes the run's limit is a fault instead, since natively it would have been granted.
const IMPOSSIBLE_SIZE: u64 = 1 << 40;

pub fn find(name: &str) -> Option<Body> {
    Some(match name {
        "malloc" => |call| give(call.allocate(call.unsigned(0)?, 16)?),
        "calloc" => allocate_zeros,
        "realloc" => |call| give(call.reallocate(call.unsigned(0)?, call.unsigned(1)?)?),
        "reallocarray" => |call| {
            give(call.reallocate(
                call.unsigned(0)?,
                call.unsigned(1)?.saturating_mul(call.unsigned(2)?),
            )?)
        },
        "aligned_alloc" | "memalign" => {
            |call| give(call.allocate(call.unsigned(1)?, call.unsigned(0)?)?)
        }
        "posix_memalign" => allocate_through_pointer,
        "free" => free,
        // C++'s `new` and `delete`.
        "_Znwm" | "_Znam" => |call| {
            give(
                call.memory
                    .allocate(call.unsigned(0)?, 16, Origin::Heap(call.place))?,
            )
        },
        "_ZdlPv" | "_ZdaPv" | "_ZdlPvm" | "_ZdaPvm" => free,

        "exit" => |call| {
            Ok(Reply::Exit {
                status: call.int(0)? as u8,
                runs_handlers: true,
            })
        },
        "_exit" | "_Exit" | "quick_exit" => |call| {
            Ok(Reply::Exit {
                status: call.int(0)? as u8,
                runs_handlers: false,
            })
        },
        "atexit" => |call| at_exit(call, 0),
        "__cxa_atexit" => |call| at_exit(call, call.unsigned(1)?),
        "abort" => |_| Err(FaultKind::Aborted.because("the program aborted")),
        "__assert_fail" | "_assert" => {
            |call| failed_assertion(call.text(0)?, call.text(1)?, call.int(2)?)
        }
        "__assert_rtn" => |call| failed_assertion(call.text(3)?, call.text(1)?, call.int(2)?),
        "_wassert" => |call| {
            let wide = |position| call.wide_string(call.unsigned(position)?, u64::MAX);
            failed_assertion(wide(0)?, wide(1)?, call.int(2)?)
        },
        "setjmp" | "_setjmp" | "sigsetjmp" | "__sigsetjmp" | "_setjmpex" => |call| {
            Ok(Reply::SetJump {
                buffer: call.unsigned(0)?,
            })
        },
        "longjmp" | "_longjmp" | "siglongjmp" => |call| {
            Ok(Reply::LongJump {
                buffer: call.unsigned(0)?,
                value: (call.int(1)? as u64).max(1),
            })
        },

        "qsort" => sort::sort,
        "bsearch" => sort::search,
        "abs" | "labs" | "llabs" | "imaxabs" => |call| give(call.signed(0)?.unsigned_abs()),
        "div" | "ldiv" | "lldiv" | "imaxdiv" => divide,

        "atoi" | "atol" | "atoll" => {
            |call| give_bits(number(call, None, |text| text.integer(10, true, 64))?)
        }
        "atof" => |call| give_bits(number(call, None, |text| text.float(FloatKind::Double))?),
        "strtol" => |call| to_integer(call, true, call.library.platform.long_bits),
        "strtoul" => |call| to_integer(call, false, call.library.platform.long_bits),
        "strtoll" | "strtoimax" => |call| to_integer(call, true, 64),
        "strtoull" | "strtoumax" => |call| to_integer(call, false, 64),
        "strtof" => |call| to_float(call, FloatKind::Float),
        "strtod" => |call| to_float(call, FloatKind::Double),
        "strtold" => |call| to_float(call, call.library.platform.long_double),

        "__errno_location" => |call| give(call.errno_address()?),
        _ => return None,
    })
}

impl Call<'_> {
    fn allocate(&mut self, size: u64, align: u64) -> Attempt<u64> {
        if size.max(align) >= IMPOSSIBLE_SIZE {
            return self.set_errno(Errno::NoMemory).map(|()| 0);
        }
        self.memory
            .allocate(size, align.next_power_of_two(), Origin::Heap(self.place))
    }

    pub(super) fn reallocate(&mut self, old: u64, size: u64) -> Attempt<u64> {
        match (old, size) {
            (0, _) | (_, IMPOSSIBLE_SIZE..) => self.allocate(size, 16),
            (_, 0) => self.memory.free(old, self.place).map(|()| 0),
            _ => self.memory.reallocate(old, size, self.place),
        }
    }
}

fn allocate_zeros(call: &mut Call) -> Attempt<Reply> {
    let size = call.unsigned(0)?.saturating_mul(call.unsigned(1)?);
    let address = call.allocate(size, 16)?;
    if address != 0 {
        call.memory.fill(address, Word::known(0), size)?;
    }
    give(address)
}

fn allocate_through_pointer(call: &mut Call) -> Attempt<Reply> {
    let align = call.unsigned(1)?;
    if !align.is_power_of_two() || align < 8 {
        return give(Errno::Invalid as i32);
    }
    match call.allocate(call.unsigned(2)?, align)? {
        0 => give(Errno::NoMemory as i32),
        address => call
            .memory
            .write_number(call.unsigned(0)?, 8, address.into())
            .and_then(|()| give(0)),
    }
}

fn free(call: &mut Call) -> Attempt<Reply> {
    let address = call.unsigned(0)?;
    if address != 0 {
        call.memory.free(address, call.place)?;
    }
    give(0)
}

fn at_exit(call: &mut Call, argument: u64) -> Attempt<Reply> {
    call.memory.charge(16)?;
    call.library
        .exit_handlers
        .push((call.unsigned(0)?, argument));
    give(0)
}

fn failed_assertion(condition: String, file: String, line: i32) -> Attempt<Reply> {
    Err(FaultKind::Aborted.because(format!(
        "the assertion `{condition}` failed at {file}:{line}"
    )))
}

/// The quotient and the remainder come back side by side, as a struct does in registers.
fn divide(call: &mut Call) -> Attempt<Reply> {
    let (dividend, divisor) = (call.signed(0)?, call.signed(1)?);
    if divisor == 0 {
        return Err(FaultKind::DivisionByZero.because("division by zero"));
    }
    let width = call.passed[0].first_width.into();
    let field = |value: i64| u128::from(narrow::truncate(value as u64, width));
    give_bits(
        field(dividend.wrapping_div(divisor)) | field(dividend.wrapping_rem(divisor)) << width,
    )
}

/// Reads a number from the first argument, and stores where it ends through the one at `end_position`.
fn number(
    call: &mut Call,
    end_position: Option<usize>,
    read: impl FnOnce(&mut Scanner) -> Attempt<Option<Scanned>>,
) -> Attempt<u128> {
    let start = call.unsigned(0)?;
    let mut scanner = Scanner::new(Text::String(call.memory, start));
    scanner.skip_space()?;
    let (scanned, length) = (read(&mut scanner)?, scanner.number_end);
    end_position.map_or(Ok(()), |position| {
        call.write_optional(position, 8, (start + length).into())
    })?;
    if scanned.as_ref().is_some_and(|scanned| scanned.overflows) {
        call.set_errno(Errno::Range)?;
    }
    Ok(scanned.map_or(0, |scanned| scanned.bits))
}

fn to_integer(call: &mut Call, is_signed: bool, width: u32) -> Attempt<Reply> {
    match call.int(2)? {
        base @ (0 | 2..=36) => give_bits(number(call, Some(1), |text| {
            text.integer(base as u32, is_signed, width)
        })?),
        _ => call.fail(Errno::Invalid, 0),
    }
}

fn to_float(call: &mut Call, kind: FloatKind) -> Attempt<Reply> {
    give_bits(number(call, Some(1), |text| text.float(kind))?)
}
