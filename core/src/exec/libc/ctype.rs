//! `<ctype.h>` and `<wctype.h>`, and the tables that their macros index.

use super::*;

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A class of characters, with its bit in glibc's table and in that of macOS.
struct Class(fn(u8) -> bool, u16, u32);

const UPPER: Class = Class(|byte| byte.is_ascii_uppercase(), 0x100, 0x8000);
const LOWER: Class = Class(|byte| byte.is_ascii_lowercase(), 0x200, 0x1000);
const ALPHA: Class = Class(|byte| byte.is_ascii_alphabetic(), 0x400, 0x100);
const DIGIT: Class = Class(|byte| byte.is_ascii_digit(), 0x800, 0x400);
const XDIGIT: Class = Class(|byte| byte.is_ascii_hexdigit(), 0x1000, 0x10000);
const SPACE: Class = Class(is_space, 0x2000, 0x4000);
const PRINT: Class = Class(
    |byte| byte.is_ascii_graphic() || byte == b' ',
    0x4000,
    0x40000,
);
const GRAPH: Class = Class(|byte| byte.is_ascii_graphic(), 0x8000, 0x800);
const BLANK: Class = Class(|byte| matches!(byte, b' ' | b'\t'), 1, 0x20000);
const CNTRL: Class = Class(|byte| byte.is_ascii_control(), 2, 0x200);
const PUNCT: Class = Class(|byte| byte.is_ascii_punctuation(), 4, 0x2000);
const ALNUM: Class = Class(|byte| byte.is_ascii_alphanumeric(), 8, 0);

const CLASSES: [Class; 12] = [
    UPPER, LOWER, ALPHA, DIGIT, XDIGIT, SPACE, PRINT, GRAPH, BLANK, CNTRL, PUNCT, ALNUM,
];

pub fn find(name: &str) -> Option<Body> {
    Some(match name {
        "isupper" | "iswupper" => |call| test(call, UPPER),
        "islower" | "iswlower" => |call| test(call, LOWER),
        "isalpha" | "iswalpha" => |call| test(call, ALPHA),
        "isdigit" | "iswdigit" => |call| test(call, DIGIT),
        "isxdigit" | "iswxdigit" => |call| test(call, XDIGIT),
        "isspace" | "iswspace" => |call| test(call, SPACE),
        "isprint" | "iswprint" => |call| test(call, PRINT),
        "isgraph" | "iswgraph" => |call| test(call, GRAPH),
        "isblank" | "iswblank" => |call| test(call, BLANK),
        "iscntrl" | "iswcntrl" => |call| test(call, CNTRL),
        "ispunct" | "iswpunct" => |call| test(call, PUNCT),
        "isalnum" | "iswalnum" => |call| test(call, ALNUM),
        "isascii" => |call| give((0..128).contains(&call.int(0)?)),
        "toascii" => |call| give(call.int(0)? & 127),
        "toupper" | "towupper" => |call| give(recase(call.int(0)?, u8::to_ascii_uppercase)),
        "tolower" | "towlower" => |call| give(recase(call.int(0)?, u8::to_ascii_lowercase)),
        "__maskrune" => |call| give(u64::from(rune_bits(call.int(0)?)) & call.unsigned(1)?),
        "__ctype_b_loc" => |call| {
            table(call, "the pointer to the character classes", |character| {
                glibc_bits(character).to_le_bytes()
            })
        },
        "__ctype_toupper_loc" => |call| {
            table(call, "the pointer to the capitals", |character| {
                recase(character, u8::to_ascii_uppercase).to_le_bytes()
            })
        },
        "__ctype_tolower_loc" => |call| {
            table(call, "the pointer to the small letters", |character| {
                recase(character, u8::to_ascii_lowercase).to_le_bytes()
            })
        },
        _ => return None,
    })
}

fn classes_of(character: i32) -> impl Iterator<Item = Class> {
    CLASSES
        .into_iter()
        .filter(move |Class(holds, ..)| u8::try_from(character).is_ok_and(holds))
}

fn glibc_bits(character: i32) -> u16 {
    classes_of(character).map(|Class(_, bit, _)| bit).sum()
}

fn rune_bits(character: i32) -> u32 {
    classes_of(character).map(|Class(_, _, bit)| bit).sum()
}

fn test(call: &Call, Class(holds, bit, _): Class) -> Attempt<Reply> {
    give(if u8::try_from(call.int(0)?).is_ok_and(holds) {
        bit
    } else {
        0
    })
}

/// A negative `char` counts as the `unsigned char` with the same bits, unless it is `EOF`.
fn recase(character: i32, change: fn(&u8) -> u8) -> i32 {
    match character {
        -128..=-2 | 0..256 => change(&(character as u8)).into(),
        _ => character,
    }
}

/// Replies with the address of a pointer to the entry for 0, in a table that starts at -128.
fn table<const SIZE: usize>(
    call: &mut Call,
    description: &'static str,
    entry: fn(i32) -> [u8; SIZE],
) -> Attempt<Reply> {
    give(
        call.library
            .static_object(call.memory, description, |memory| {
                let entries: Vec<u8> = (-128..256).flat_map(entry).collect();
                let start =
                    memory.allocate_with(&entries, Origin::Library("a table of <ctype.h>"))?;
                Ok((start + 128 * SIZE as u64).to_le_bytes().to_vec())
            })?,
    )
}

/// The start of macOS's `_DefaultRuneLocale`: a header, and then the classes of each byte.
pub fn rune_locale() -> Vec<u8> {
    [0; 60]
        .into_iter()
        .chain((0..256).flat_map(|character| rune_bits(character).to_le_bytes()))
        .collect()
}
