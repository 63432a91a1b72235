//! Text between quotes, where `\0A` is a byte and `\\` is a backslash.

use std::borrow::Cow;

fn is_plain(byte: u8) -> bool {
    matches!(byte, b' '..=b'~') && !matches!(byte, b'\\' | b'"')
}

/// The bytes that the text stands for. A backslash that begins no escape stands for itself.
pub fn unescape(mut text: &[u8]) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, length) = match *text {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (digit(high), digit(low)) => {
                ((high * 16 + low) as u8, 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[length..];
    }
}

pub fn push_escaped(out: &mut String, bytes: &[u8]) {
    let digit = |value: u8| char::from(b"0123456789ABCDEF"[usize::from(value)]);
    for &byte in bytes {
        match byte {
            b'\\' => out.push_str(r"\\"),
            _ if is_plain(byte) => out.push(byte.into()),
            _ => out.extend(['\\', digit(byte >> 4), digit(byte & 15)]),
        }
    }
}

/// Any text, as a name or a string of IR holds it.
pub fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_escaped(&mut out, text.as_bytes());
    out
}

/// The one spelling that LLVM gives to the same bytes, so that equal names are equal symbols.
pub fn canonical(text: &str) -> Cow<'_, str> {
    if text.bytes().all(is_plain) {
        return text.into();
    }
    let mut out = String::new();
    push_escaped(&mut out, &unescape(text.as_bytes()));
    out.into()
}
