//! The words for each value of `errno`, by Linux's numbers.

use super::*;

const HIGHEST: i32 = 111;

pub fn text(errno: i32) -> String {
    let text = match errno {
        0 => "Success",
        1 => "Operation not permitted",
        2 => "No such file or directory",
        3 => "No such process",
        4 => "Interrupted system call",
        5 => "Input/output error",
        6 => "No such device or address",
        7 => "Argument list too long",
        8 => "Exec format error",
        9 => "Bad file descriptor",
        10 => "No child processes",
        11 => "Resource temporarily unavailable",
        12 => "Cannot allocate memory",
        13 => "Permission denied",
        14 => "Bad address",
        15 => "Block device required",
        16 => "Device or resource busy",
        17 => "File exists",
        18 => "Invalid cross-device link",
        19 => "No such device",
        20 => "Not a directory",
        21 => "Is a directory",
        22 => "Invalid argument",
        23 => "Too many open files in system",
        24 => "Too many open files",
        25 => "Inappropriate ioctl for device",
        26 => "Text file busy",
        27 => "File too large",
        28 => "No space left on device",
        29 => "Illegal seek",
        30 => "Read-only file system",
        31 => "Too many links",
        32 => "Broken pipe",
        33 => "Numerical argument out of domain",
        34 => "Numerical result out of range",
        35 => "Resource deadlock avoided",
        36 => "File name too long",
        37 => "No locks available",
        38 => "Function not implemented",
        39 => "Directory not empty",
        40 => "Too many levels of symbolic links",
        75 => "Value too large for defined data type",
        84 => "Invalid or incomplete multibyte or wide character",
        95 => "Operation not supported",
        110 => "Connection timed out",
        HIGHEST => "Connection refused",
        _ => return format!("Unknown error {errno}"),
    };
    text.to_owned()
}

/// `strerror`. Each number has a string of its own, so that two can be printed in one call.
pub fn describe(call: &mut Call) -> Attempt<Reply> {
    const SLOT: u64 = 64;
    const SLOTS: u64 = HIGHEST as u64 + 2;
    let errno = call.int(0)?;
    let table = call.buffer("the strings of strerror", (SLOTS * SLOT) as usize)?;
    let address = table + SLOT * (errno as u64).min(SLOTS - 1);
    call.memory.write_string(address, text(errno).as_bytes())?;
    give(address)
}
