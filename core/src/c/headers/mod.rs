//! The built-in headers. They declare the interpreter's C library, with glibc's types and symbols,
//! so that the IR also links natively.
//!
//! Each declaration is on one line, so that a name can be looked up without parsing its header.

use std::sync::LazyLock;

use super::diagnostics::{quoted, suggestion};

/// Read before every file.
pub const PREDEFINED: &str = include_str!("predefined.h");

macro_rules! headers {
    ($($name:literal)*) => {
        &[$(($name, include_str!($name))),*]
    };
}

const HEADERS: &[(&str, &str)] = headers! {
    "stddef.h" "stdbool.h" "stdarg.h" "stdint.h" "stdio.h" "stdlib.h" "string.h" "strings.h" "math.h" "ctype.h" "assert.h"
    "limits.h" "float.h" "errno.h" "time.h" "setjmp.h" "inttypes.h" "signal.h" "locale.h" "iso646.h" "stdalign.h"
    "stdnoreturn.h" "wchar.h" "uchar.h" "unistd.h" "endian.h" "sys/types.h" "sys/time.h" "sys/param.h"
    "wctype.h" "getopt.h" "fcntl.h" "sys/stat.h" "sys/times.h" "sys/resource.h" "sys/mman.h" "sys/wait.h" "sched.h"
    "byteswap.h"
};

/// Old names for part of another header.
const ALIASES: &[(&str, &str)] = &[
    ("malloc.h", "stdlib.h"),
    ("alloca.h", "stdlib.h"),
    ("memory.h", "string.h"),
];

const LACKING: &[(&str, &str)] = &[
    ("complex.h", "complex numbers are not supported"),
    (
        "tgmath.h",
        "complex numbers are not supported; use <math.h>",
    ),
    (
        "fenv.h",
        "rounding modes and floating-point exceptions are not supported",
    ),
    ("stdatomic.h", "atomics are not supported"),
    ("threads.h", "threads are not supported"),
    ("pthread.h", "threads are not supported"),
    ("omp.h", "threads are not supported"),
    (
        "intrin.h",
        "vector intrinsics are not supported; the vectorizer works on plain C",
    ),
    ("conio.h", "it is only for DOS and Windows"),
    ("windows.h", "it is only for Windows"),
];

/// The headers as they are included. A line with `REAL` stands for the function at each precision.
static EXPANDED: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    let expand = |line: &str| match line.contains("(REAL") || line.starts_with("REAL") {
        true => [("double", "("), ("float", "f("), ("long double", "l(")]
            .map(|(ty, suffix)| line.replace("REAL", ty).replacen('(', suffix, 1) + "\n")
            .concat(),
        false => format!("{line}\n"),
    };
    HEADERS
        .iter()
        .map(|&(name, text)| (name, text.lines().map(expand).collect()))
        .collect()
});

pub fn named(name: &str) -> Option<&'static str> {
    let name = ALIASES
        .iter()
        .find(|(alias, _)| *alias == name)
        .map_or(name, |(_, real)| real);
    EXPANDED
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, text)| text.as_str())
}

pub fn why_missing(name: &str) -> String {
    let hint = suggestion(name, HEADERS.iter().map(|&(known, _)| known));
    match LACKING.iter().find(|(lacking, _)| name.ends_with(lacking)) {
        Some((_, reason)) => format!("there is no header {}: {reason}", quoted(name)),
        None if hint.is_empty() => {
            format!(
                "there is no header {}: add the file to the input, or name its folder with -I",
                quoted(name)
            )
        }
        None => format!("there is no header {}{hint}", quoted(name)),
    }
}

/// The name that a line of a header defines or declares.
fn declared_by(line: &str) -> Option<&str> {
    let words = |text| {
        str::split(text, |letter: char| {
            !letter.is_alphanumeric() && letter != '_'
        })
        .filter(|word| !word.is_empty())
    };
    match line.strip_prefix("#define ") {
        Some(rest) => words(rest).next(),
        None if line.starts_with(char::is_alphabetic) && line.ends_with(';') => {
            words(line.rsplit('}').next()?.split(['(', '[']).next()?).next_back()
        }
        None => None,
    }
}

fn declaration(name: &str) -> Option<(&'static str, &'static str)> {
    EXPANDED
        .iter()
        .filter(|(_, text)| text.contains(name))
        .find_map(|(header, text)| {
            text.lines()
                .find(|line| declared_by(line) == Some(name))
                .map(|line| (*header, line))
        })
}

/// The header that has this name.
pub fn declaring(name: &str) -> Option<&'static str> {
    declaration(name).map(|(header, _)| header)
}

/// The declaration of a library function, in a form that needs no typedef.
pub fn prototype(name: &str) -> Option<String> {
    const PLAIN: [(&str, &str); 7] = [
        ("ssize_t", "long"),
        ("size_t", "unsigned long"),
        ("time_t", "long"),
        ("clock_t", "long"),
        ("off_t", "long"),
        ("mode_t", "unsigned"),
        ("FILE", "void"),
    ];
    let line = declaration(name)?.1;
    let plain = PLAIN
        .iter()
        .fold(line.to_owned(), |line, (typedef, plain)| {
            line.replace(typedef, plain)
        });
    let is_function =
        line.ends_with(");") && !line.starts_with('#') && !line.starts_with("typedef");
    (is_function
        && !["_t ", "_t,", "_t)", "_buf", "struct "]
            .iter()
            .any(|rest| plain.contains(rest)))
    .then_some(plain)
}
