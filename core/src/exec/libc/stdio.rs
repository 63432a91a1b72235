//! `<stdio.h>` apart from formatting.

use super::files::{Handle, Mode};
use super::*;

/// No position in a file is larger, on any host.
const FARTHEST_POSITION: i64 = i32::MAX as i64;

pub fn find(name: &str) -> Option<Body> {
    Some(match name {
        "fopen" => |call| open(call, None),
        "freopen" => |call| open(call, Some(call.unsigned(2)?)),
        "tmpfile" => |call| {
            open_named(
                call,
                None,
                Mode {
                    reads: true,
                    writes: true,
                    creates: true,
                    ..Mode::default()
                },
                None,
            )
        },
        "tmpnam" => temporary_name,
        "fclose" => |call| {
            call.library
                .files
                .close(call.memory, call.unsigned(0)?)
                .and_then(|()| give(0))
        },
        "remove" | "unlink" => |call| rename(call, None),
        "rename" => |call| rename(call, Some(file_name(call, 1)?)),
        "fflush" => |call| {
            call.library.files.flush();
            give(0)
        },
        "setbuf" | "setvbuf" | "setlinebuf" | "flockfile" | "funlockfile" | "isatty" => |_| give(0),
        "__acrt_iob_func" => |call| give(descriptors::stream_of(call)?.unwrap_or(0)),

        "getchar" => |call| get_character(call, call.stdin()),
        "fgetc" | "getc" => |call| get_character(call, call.unsigned(0)?),
        "ungetc" => unget_character,
        "fgets" => get_string,
        "gets" => get_line_unchecked,
        "getline" => |call| get_delimited(call, b'\n', call.unsigned(2)?),
        "getdelim" => |call| get_delimited(call, call.int(2)? as u8, call.unsigned(3)?),
        "fread" => read_items,

        "putchar" => |call| put_character(call, call.int(0)?, call.stdout()),
        "fputc" | "putc" => |call| put_character(call, call.int(0)?, call.unsigned(1)?),
        "__overflow" => |call| put_character(call, call.int(1)?, call.unsigned(0)?),
        "puts" => |call| give(call.put(call.stdout(), &[call.string(0)?, b"\n"].concat())?),
        "fputs" => |call| {
            let text = call.string(0)?.to_vec();
            give(if call.put(call.unsigned(1)?, &text)? == EOF {
                EOF
            } else {
                1
            })
        },
        "fwrite" => |call| {
            let (size, count) = (call.unsigned(1)?, call.unsigned(2)?);
            let written = write_bytes(
                call,
                call.unsigned(3)?,
                call.unsigned(0)?,
                size.saturating_mul(count),
            )?;
            give(if written > 0 { count } else { 0 })
        },
        "perror" => print_error,

        "feof" => |call| give(call.handle(call.unsigned(0)?)?.stream.is_at_end),
        "ferror" => |call| give(call.handle(call.unsigned(0)?)?.stream.has_error),
        "clearerr" => clear_errors,
        "ftell" | "ftello" => |call| match call.handle(call.unsigned(0)?)?.extent() {
            Some((position, _)) => give(position),
            None => call.fail(Errno::IllegalSeek, -1),
        },
        "fgetpos" => |call| match call.handle(call.unsigned(0)?)?.extent() {
            Some((position, _)) => call
                .write_optional(1, 8, position.into())
                .and_then(|()| give(0)),
            None => call.fail(Errno::IllegalSeek, -1),
        },
        "fseek" | "fseeko" => |call| seek(call, call.signed(1)?, call.int(2)?),
        "fsetpos" => |call| {
            seek(
                call,
                call.memory.read_number(call.unsigned(1)?, 8)? as i64,
                0,
            )
        },
        "rewind" => |call| seek(call, 0, 0).and_then(|_| clear_errors(call)),
        _ => return None,
    })
}

impl Call<'_> {
    pub(super) fn stdin(&self) -> u64 {
        self.library.files.standard[0]
    }

    pub(super) fn stdout(&self) -> u64 {
        self.library.files.standard[1]
    }

    pub(super) fn handle(&mut self, stream: u64) -> Attempt<Handle<'_>> {
        self.library.files.handle(self.memory, stream)
    }

    /// Writes to a stream. Gives how many bytes that was, or `EOF`.
    pub(super) fn put(&mut self, stream: u64, bytes: &[u8]) -> Attempt<i64> {
        if self
            .library
            .files
            .handle(self.memory, stream)?
            .write(self.memory, bytes)?
        {
            return Ok(bytes.len() as i64);
        }
        self.set_errno(Errno::BadDescriptor).map(|()| EOF)
    }

    /// Reads from a stream, but not so much that it could not be stored anywhere.
    pub(super) fn take(
        &mut self,
        stream: u64,
        limit: u64,
        delimiter: Option<u8>,
    ) -> Attempt<Vec<u8>> {
        self.note_reading(stream)?;
        Ok(self
            .handle(stream)?
            .read(limit.min(FARTHEST_POSITION as u64), delimiter))
    }

    /// Says whether the stream can be read, and sets `errno` if not.
    pub(super) fn note_reading(&mut self, stream: u64) -> Attempt<bool> {
        let reads = self.handle(stream)?.stream.mode.reads;
        if !reads {
            self.set_errno(Errno::BadDescriptor)?;
        }
        Ok(reads)
    }
}

pub(super) fn file_name(call: &Call, position: usize) -> Attempt<String> {
    Ok(call.text(position)?.trim_start_matches("./").to_owned())
}

fn open(call: &mut Call, reused: Option<u64>) -> Attempt<Reply> {
    if let (Some(stream), 0) = (reused, call.unsigned(0)?) {
        return give(stream);
    }
    let (name, letters) = (file_name(call, 0)?, call.string(1)?);
    let (updates, must_be_new) = (letters.contains(&b'+'), letters.contains(&b'x'));
    let writing = Mode {
        reads: updates,
        writes: true,
        creates: true,
        must_be_new,
        ..Mode::default()
    };
    let mode = match letters.first() {
        Some(b'r') => Mode {
            reads: true,
            writes: updates,
            ..Mode::default()
        },
        Some(b'w') => Mode {
            truncates: true,
            ..writing
        },
        Some(b'a') => Mode {
            appends: true,
            ..writing
        },
        _ => return call.fail(Errno::Invalid, 0),
    };
    open_named(call, Some(&name), mode, reused)
}

fn open_named(
    call: &mut Call,
    name: Option<&str>,
    mode: Mode,
    reused: Option<u64>,
) -> Attempt<Reply> {
    match (call.library.files.open(call.memory, name, mode)?, reused) {
        (Err(errno), _) => call.fail(errno, 0),
        (Ok(stream), None) => give(call.library.files.add_stream(call.memory, stream)?),
        (Ok(stream), Some(address)) => {
            *call.handle(address)?.stream = stream;
            give(address)
        }
    }
}

fn temporary_name(call: &mut Call) -> Attempt<Reply> {
    /// `L_tmpnam`.
    const ROOM: usize = 20;
    let buffer = match call.unsigned(0)? {
        0 => call.buffer("the result of tmpnam", ROOM)?,
        given => given,
    };
    call.library.temporary_names += 1;
    let name = format!("/tmp/file{:06}", call.library.temporary_names);
    call.memory.write_string(buffer, name.as_bytes())?;
    give(buffer)
}

fn rename(call: &mut Call, to: Option<String>) -> Attempt<Reply> {
    let from = file_name(call, 0)?;
    match call
        .library
        .files
        .rename(call.memory, &from, to.as_deref())?
    {
        Ok(()) => give(0),
        Err(errno) => call.fail(errno, -1),
    }
}

fn get_character(call: &mut Call, stream: u64) -> Attempt<Reply> {
    match call.handle(stream)?.read_byte() {
        Some(byte) => give(byte),
        None => call.note_reading(stream).and_then(|_| give(EOF)),
    }
}

fn unget_character(call: &mut Call) -> Attempt<Reply> {
    let character = call.int(0)?;
    let stream = call.handle(call.unsigned(1)?)?.stream;
    if i64::from(character) == EOF || stream.pushed_back.len() >= 1 << 16 {
        return give(EOF);
    }
    stream.pushed_back.push(character as u8);
    stream.is_at_end = false;
    give(character as u8)
}

fn get_string(call: &mut Call) -> Attempt<Reply> {
    let (buffer, Ok(limit)) = (
        call.unsigned(0)?,
        u64::try_from(i64::from(call.int(1)?) - 1),
    ) else {
        return give(0);
    };
    let line = call.take(call.unsigned(2)?, limit, Some(b'\n'))?;
    if line.is_empty() && limit > 0 {
        return give(0);
    }
    call.memory.write_string(buffer, &line)?;
    give(buffer)
}

fn get_line_unchecked(call: &mut Call) -> Attempt<Reply> {
    let (buffer, line) = (
        call.unsigned(0)?,
        call.take(call.stdin(), u64::MAX, Some(b'\n'))?,
    );
    if line.is_empty() {
        return give(0);
    }
    call.memory
        .write_string(buffer, line.strip_suffix(b"\n").unwrap_or(&line))?;
    give(buffer)
}

fn get_delimited(call: &mut Call, delimiter: u8, stream: u64) -> Attempt<Reply> {
    let line = call.take(stream, u64::MAX, Some(delimiter))?;
    let mut buffer = call.memory.read_number(call.unsigned(0)?, 8)?;
    let capacity = if buffer == 0 {
        0
    } else {
        call.memory.read_number(call.unsigned(1)?, 8)?
    };
    if capacity <= line.len() as u64 {
        let capacity = (line.len() as u64 + 1).max(2 * capacity).max(120);
        buffer = call.reallocate(buffer, capacity)?;
        call.write_optional(0, 8, buffer.into())?;
        call.write_optional(1, 8, capacity.into())?;
    }
    if line.is_empty() {
        return give(EOF);
    }
    call.memory.write_string(buffer, &line)?;
    give(line.len())
}

fn read_items(call: &mut Call) -> Attempt<Reply> {
    let size = call.unsigned(1)?;
    let bytes = call.take(
        call.unsigned(3)?,
        size.saturating_mul(call.unsigned(2)?),
        None,
    )?;
    call.memory.write(call.unsigned(0)?, &bytes)?;
    give((bytes.len() as u64).checked_div(size).unwrap_or(0))
}

fn put_character(call: &mut Call, character: i32, stream: u64) -> Attempt<Reply> {
    give(if call.put(stream, &[character as u8])? == EOF {
        EOF
    } else {
        (character as u8).into()
    })
}

/// Structs are written whole, padding and all, so uninitialized bytes pass, as zeros.
pub(super) fn write_bytes(call: &mut Call, stream: u64, from: u64, size: u64) -> Attempt<i64> {
    let (bytes, shadow) = call.memory.read_with_shadow(from, size)?;
    let settle = |(&byte, &shadow): (&u8, &u8)| match shadow {
        0 => byte,
        _ => byte & !shadow | call.library.choices.undefined_bits() as u8 & shadow,
    };
    let defined: Vec<u8> = bytes.iter().zip(shadow).map(settle).collect();
    call.put(stream, &defined)
}

fn print_error(call: &mut Call) -> Attempt<Reply> {
    let prefix = if call.unsigned(0)? == 0 {
        String::new()
    } else {
        call.text(0)?
    };
    let cause = errors::text(call.errno()?);
    let separator = if prefix.is_empty() { "" } else { ": " };
    give(call.put(
        call.library.files.standard[2],
        format!("{prefix}{separator}{cause}\n").as_bytes(),
    )?)
}

fn clear_errors(call: &mut Call) -> Attempt<Reply> {
    let stream = call.handle(call.unsigned(0)?)?.stream;
    (stream.is_at_end, stream.has_error) = (false, false);
    give(0)
}

fn seek(call: &mut Call, offset: i64, whence: i32) -> Attempt<Reply> {
    match seek_to(call, call.unsigned(0)?, offset, whence)? {
        Ok(_) => give(0),
        Err(errno) => call.fail(errno, -1),
    }
}

/// Gives the new position.
pub(super) fn seek_to(
    call: &mut Call,
    stream: u64,
    offset: i64,
    whence: i32,
) -> Attempt<Result<i64, Errno>> {
    let mut handle = call.handle(stream)?;
    let Some((position, length)) = handle.extent() else {
        return Ok(Err(Errno::IllegalSeek));
    };
    let target = [0, position, length]
        .get(whence as usize)
        .map(|&start| offset.saturating_add(start as i64));
    let Some(target @ 0..=FARTHEST_POSITION) = target else {
        return Ok(Err(Errno::Invalid));
    };
    handle.seek(target as u64);
    Ok(Ok(target))
}
