//! `<string.h>` and `<strings.h>`.

use super::*;

const NO_LIMIT: u64 = u64::MAX;

pub fn find(name: &str) -> Option<Body> {
    Some(match name {
        "memcpy" | "memmove" => |call| copy_memory(call).and_then(|_| give(call.unsigned(0)?)),
        "mempcpy" => |call| give(copy_memory(call)?),
        "bcopy" => |call| {
            call.memory
                .copy(call.unsigned(1)?, call.unsigned(0)?, call.unsigned(2)?)
                .and_then(|()| give(0))
        },
        "memccpy" => copy_up_to,
        "memset" => |call| fill(call, call.int(1)? as u8, call.unsigned(2)?),
        "bzero" | "explicit_bzero" => |call| fill(call, 0, call.unsigned(1)?),
        "memset_pattern16" => fill_with_pattern,
        "memcmp" | "bcmp" | "__memcmpeq" => compare_memory,
        "memchr" => |call| find_byte(call, call.unsigned(2)?),
        "rawmemchr" => |call| find_byte(call, NO_LIMIT),
        "memrchr" => |call| {
            find_last(
                call,
                call.memory
                    .scan(call.unsigned(0)?, call.unsigned(2)?, |_| false)?,
            )
        },

        "strlen" => |call| give(call.string(0)?.len()),
        "strnlen" => |call| give(prefix(call, 0, call.unsigned(1)?)?.len()),
        "strcpy" => |call| copy_string(call, 0, NO_LIMIT).and_then(|_| give(call.unsigned(0)?)),
        "stpcpy" => |call| give(copy_string(call, 0, NO_LIMIT)?),
        "strcat" => |call| append(call, NO_LIMIT),
        "strncat" => |call| append(call, call.unsigned(2)?),
        "strncpy" => |call| copy_padded(call).and_then(|_| give(call.unsigned(0)?)),
        "stpncpy" => |call| give(copy_padded(call)?),
        "strlcpy" | "strxfrm" => |call| copy_within(call, 0),
        "strlcat" => |call| copy_within(call, prefix(call, 0, call.unsigned(2)?)?.len() as u64),
        "strdup" => |call| duplicate(call, NO_LIMIT),
        "strndup" => |call| duplicate(call, call.unsigned(1)?),

        "strcmp" | "strcoll" => |call| compare_strings(call, NO_LIMIT, |byte| byte),
        "strncmp" => |call| compare_strings(call, call.unsigned(2)?, |byte| byte),
        "strcasecmp" => |call| compare_strings(call, NO_LIMIT, |byte| byte.to_ascii_lowercase()),
        "strncasecmp" => {
            |call| compare_strings(call, call.unsigned(2)?, |byte| byte.to_ascii_lowercase())
        }

        "strchr" | "index" => |call| find_any(call, &[call.int(1)? as u8]),
        "strpbrk" => |call| find_any(call, call.string(1)?),
        "strchrnul" => |call| give(skip(call, call.unsigned(0)?, &[call.int(1)? as u8], false)?),
        "strrchr" | "rindex" => |call| find_last(call, &[call.string(0)?, &[0]].concat()),
        "strspn" => {
            |call| give(skip(call, call.unsigned(0)?, call.string(1)?, true)? - call.unsigned(0)?)
        }
        "strcspn" => {
            |call| give(skip(call, call.unsigned(0)?, call.string(1)?, false)? - call.unsigned(0)?)
        }
        "strstr" => |call| find_string(call, call.string(0)?, call.string(1)?),
        "strcasestr" => |call| {
            find_string(
                call,
                &call.string(0)?.to_ascii_lowercase(),
                &call.string(1)?.to_ascii_lowercase(),
            )
        },
        "memmem" => |call| {
            let bytes = |position| {
                call.memory.scan(
                    call.unsigned(position)?,
                    call.unsigned(position + 1)?,
                    |_| false,
                )
            };
            find_string(call, bytes(0)?, bytes(2)?)
        },
        "strtok" => |call| {
            let token;
            (token, call.library.token_rest) = next_token(call, call.library.token_rest)?;
            give(token)
        },
        "strtok_r" => next_token_reentrant,
        "strsep" => separate,

        "strerror" => errors::describe,
        "ffs" | "ffsl" | "ffsll" => |call| {
            give(call.unsigned(0).map(|bits| {
                if bits == 0 {
                    0
                } else {
                    bits.trailing_zeros() + 1
                }
            })?)
        },
        _ => return None,
    })
}

/// At most `limit` bytes of a string argument.
fn prefix<'a>(call: &'a Call, position: usize, limit: u64) -> Attempt<&'a [u8]> {
    call.memory
        .scan(call.unsigned(position)?, limit, |byte| byte == 0)
}

/// Like the other copies, gives the address after the last byte.
fn copy_memory(call: &mut Call) -> Attempt<u64> {
    let (to, size) = (call.unsigned(0)?, call.unsigned(2)?);
    call.memory
        .copy(to, call.unsigned(1)?, size)
        .map(|()| to + size)
}

fn copy_up_to(call: &mut Call) -> Attempt<Reply> {
    let (to, from, last, limit) = (
        call.unsigned(0)?,
        call.unsigned(1)?,
        call.int(2)? as u8,
        call.unsigned(3)?,
    );
    let before = call.memory.scan(from, limit, |byte| byte == last)?.len() as u64;
    call.memory.copy(to, from, limit.min(before + 1))?;
    give(if before < limit { to + before + 1 } else { 0 })
}

fn fill(call: &mut Call, byte: u8, size: u64) -> Attempt<Reply> {
    let to = call.unsigned(0)?;
    call.memory.fill(to, Word::known(byte.into()), size)?;
    give(to)
}

fn fill_with_pattern(call: &mut Call) -> Attempt<Reply> {
    let (to, pattern, size) = (call.unsigned(0)?, call.unsigned(1)?, call.unsigned(2)?);
    for done in (0..size).step_by(16) {
        call.memory
            .copy(to.wrapping_add(done), pattern, (size - done).min(16))?;
    }
    give(0)
}

/// Copies at most `limit` bytes of the second argument to `offset` in the first, and ends the string.
fn copy_string(call: &mut Call, offset: u64, limit: u64) -> Attempt<u64> {
    let (to, text) = (call.unsigned(0)? + offset, prefix(call, 1, limit)?.to_vec());
    call.memory
        .write_string(to, &text)
        .map(|()| to + text.len() as u64)
}

fn append(call: &mut Call, limit: u64) -> Attempt<Reply> {
    copy_string(call, call.string(0)?.len() as u64, limit)?;
    give(call.unsigned(0)?)
}

fn copy_padded(call: &mut Call) -> Attempt<u64> {
    let (to, size) = (call.unsigned(0)?, call.unsigned(2)?);
    let text = prefix(call, 1, size)?.to_vec();
    call.memory.fill(to, Word::known(0), size)?;
    call.memory
        .write(to, &text)
        .map(|()| to + text.len() as u64)
}

fn copy_within(call: &mut Call, offset: u64) -> Attempt<Reply> {
    let length = call.string(1)?.len() as u64;
    if let Some(room) = call.unsigned(2)?.checked_sub(offset + 1) {
        copy_string(call, offset, room)?;
    }
    give(offset + length)
}

fn duplicate(call: &mut Call, limit: u64) -> Attempt<Reply> {
    let text = prefix(call, 0, limit)?.to_vec();
    give(
        call.memory
            .allocate_string(&text, Origin::Heap(call.place))?,
    )
}

/// What comes after the first difference need not be defined.
fn compare_memory(call: &mut Call) -> Attempt<Reply> {
    let (first, second, size) = (call.unsigned(0)?, call.unsigned(1)?, call.unsigned(2)?);
    let (first_bytes, first_shadow) = call.memory.read_with_shadow(first, size)?;
    let (second_bytes, second_shadow) = call.memory.read_with_shadow(second, size)?;
    let matters = |&index: &usize| {
        first_bytes[index] != second_bytes[index] || first_shadow[index] | second_shadow[index] != 0
    };
    let Some(index) = (0..size as usize).find(matters) else {
        return give(0);
    };
    let byte = |start: u64| {
        call.memory
            .read_number(start + index as u64, 1)
            .map(|byte| byte as i32)
    };
    give(call.library.choices.order(byte(first)? - byte(second)?))
}

fn compare_strings(call: &Call, limit: u64, fold: impl Fn(u8) -> u8) -> Attempt<Reply> {
    let (first, second) = (call.unsigned(0)?, call.unsigned(1)?);
    for index in 0..limit {
        let byte = |start: u64| {
            call.memory
                .read_number(start.wrapping_add(index), 1)
                .map(|byte| fold(byte as u8))
        };
        let (left, right) = (byte(first)?, byte(second)?);
        if left != right || left == 0 {
            call.memory.note_work(index as usize);
            return give(
                call.library
                    .choices
                    .order(i32::from(left) - i32::from(right)),
            );
        }
    }
    call.memory.note_work(limit as usize);
    give(0)
}

fn find_byte(call: &Call, limit: u64) -> Attempt<Reply> {
    let (start, wanted) = (call.unsigned(0)?, call.int(1)? as u8);
    let before = call.memory.scan(start, limit, |byte| byte == wanted)?.len() as u64;
    give(if before < limit { start + before } else { 0 })
}

fn find_last(call: &Call, bytes: &[u8]) -> Attempt<Reply> {
    let (start, wanted) = (call.unsigned(0)?, call.int(1)? as u8);
    give(
        bytes
            .iter()
            .rposition(|&byte| byte == wanted)
            .map_or(0, |index| start + index as u64),
    )
}

/// The address after the bytes of a string that are all in the set, or all outside it.
fn skip(call: &Call, start: u64, set: &[u8], inside: bool) -> Attempt<u64> {
    Ok(start
        + call
            .memory
            .scan(start, NO_LIMIT, |byte| {
                byte == 0 || set.contains(&byte) != inside
            })?
            .len() as u64)
}

fn find_any(call: &Call, set: &[u8]) -> Attempt<Reply> {
    let found = skip(call, call.unsigned(0)?, set, false)?;
    give(
        if set.contains(&(call.memory.read_number(found, 1)? as u8)) {
            found
        } else {
            0
        },
    )
}

fn find_string(call: &Call, text: &[u8], wanted: &[u8]) -> Attempt<Reply> {
    let (start, found) = (
        call.unsigned(0)?,
        (0..=text.len()).find(|&index| text[index..].starts_with(wanted)),
    );
    give(found.map_or(0, |index| start + index as u64))
}

/// Ends the field at `start` where a delimiter is. Gives what follows that, if there was one.
fn cut_field(call: &mut Call, start: u64) -> Attempt<Result<u64, u64>> {
    let end = skip(call, start, call.string(1)?, false)?;
    if call.memory.read_number(end, 1)? == 0 {
        return Ok(Err(end));
    }
    call.memory.write(end, &[0]).map(|()| Ok(end + 1))
}

/// The next token or null, and where to go on.
fn next_token(call: &mut Call, rest: u64) -> Attempt<(u64, u64)> {
    let from = Some(call.unsigned(0)?)
        .filter(|&text| text != 0)
        .unwrap_or(rest);
    let start = skip(call, from, call.string(1)?, true)?;
    Ok(match cut_field(call, start)? {
        Err(end) if end == start => (0, end),
        Ok(rest) | Err(rest) => (start, rest),
    })
}

fn next_token_reentrant(call: &mut Call) -> Attempt<Reply> {
    let rest = if call.unsigned(0)? == 0 {
        call.memory.read_number(call.unsigned(2)?, 8)?
    } else {
        0
    };
    let (token, rest) = next_token(call, rest)?;
    call.write_optional(2, 8, rest.into())?;
    give(token)
}

fn separate(call: &mut Call) -> Attempt<Reply> {
    let start = call.memory.read_number(call.unsigned(0)?, 8)?;
    if start != 0 {
        let rest = cut_field(call, start)?.unwrap_or(0);
        call.write_optional(0, 8, rest.into())?;
    }
    give(start)
}
