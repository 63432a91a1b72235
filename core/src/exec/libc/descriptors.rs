//! `<fcntl.h>` and `<unistd.h>`: files by number. A descriptor is a stream under another name.

use super::files::Mode;
use super::stdio::{file_name, seek_to, write_bytes};
use super::*;

pub fn find(name: &str) -> Option<Body> {
    Some(match name {
        "open" | "open64" => |call| open(call, mode_of(call)?),
        "creat" => |call| open(call, Mode::REWRITE),
        "close" => |call| {
            with_stream(call, |call, stream| {
                call.library.files.close(call.memory, stream)?;
                give(0)
            })
        },
        "read" => |call| {
            with_stream(call, |call, stream| {
                if !call.note_reading(stream)? {
                    return give(-1);
                }
                // A descriptor does not remember that it has met the end.
                call.handle(stream)?.stream.is_at_end = false;
                let bytes = call.take(stream, call.unsigned(2)?, None)?;
                call.memory.write(call.unsigned(1)?, &bytes)?;
                give(bytes.len())
            })
        },
        "write" => |call| {
            with_stream(call, |call, stream| {
                let (from, size) = (call.unsigned(1)?, call.unsigned(2)?);
                give(write_bytes(call, stream, from, size)?)
            })
        },
        "lseek" | "lseek64" => |call| {
            with_stream(call, |call, stream| {
                match seek_to(call, stream, call.signed(1)?, call.int(2)?)? {
                    Ok(position) => give(position),
                    Err(errno) => call.fail(errno, -1),
                }
            })
        },
        "fdopen" => |call| match stream_of(call)? {
            Some(stream) => give(stream),
            None => call.fail(Errno::BadDescriptor, 0),
        },
        "fileno" => |call| match call.library.files.descriptor_of(call.unsigned(0)?) {
            Some(descriptor) => give(descriptor),
            None => call.fail(Errno::BadDescriptor, -1),
        },
        _ => return None,
    })
}

/// The stream that the first argument numbers.
pub(super) fn stream_of(call: &Call) -> Attempt<Option<u64>> {
    Ok(call.library.files.stream_of(call.int(0)? as usize))
}

fn with_stream(call: &mut Call, act: fn(&mut Call, u64) -> Attempt<Reply>) -> Attempt<Reply> {
    match stream_of(call)? {
        Some(stream) => act(call, stream),
        None => call.fail(Errno::BadDescriptor, -1),
    }
}

fn mode_of(call: &Call) -> Attempt<Mode> {
    let (flags, bits) = (call.int(1)?, call.library.platform.open_flags);
    // Everywhere, the two lowest bits are 0 to read, 1 to write and 2 for both.
    Ok(Mode {
        reads: flags & 3 != 1,
        writes: flags & 3 != 0,
        appends: flags & bits.append != 0,
        creates: flags & bits.create != 0,
        truncates: flags & bits.truncate != 0,
        must_be_new: flags & bits.exclusive != 0,
    })
}

fn open(call: &mut Call, mode: Mode) -> Attempt<Reply> {
    let name = file_name(call, 0)?;
    let files = &mut call.library.files;
    match files.open(call.memory, Some(&name), mode)? {
        Ok(stream) => {
            let stream = files.add_stream(call.memory, stream)?;
            give(files.descriptor_of(stream).expect("it was just added"))
        }
        Err(errno) => call.fail(errno, -1),
    }
}
