//! From a file's bytes to its text.

use std::borrow::Cow;

use crate::ir::Complaint;

/// Stands in a decoded text for bytes that are no character. Only a language's reader knows whether
/// they are in a comment, so the text carries them there, also through an editor or a link.
/// Unicode reserves this code for a program's own use, so U+FFFD stays free for users to write.
pub const BAD_BYTES: char = '\u{fdd0}';

pub const ABOUT_BAD_BYTES: &str = "a byte here is not UTF-8: save the file as UTF-8";

/// How files begin that people mistake for IR, and what to tell them.
const BINARY_FORMATS: [(&[&[u8]], &str); 6] = [
    (
        &[b"BC\xc0\xde", b"\xde\xc0\x17\x0b"],
        "this is LLVM bitcode, not IR text: convert it with `llvm-dis`, or give clang `-S -emit-llvm`",
    ),
    (
        &[
            b"\x7fELF",
            b"\xcf\xfa\xed\xfe",
            b"\xca\xfe\xba\xbe",
            b"MZ\x90\0",
            b"MZx\0",
            b"\0asm",
            b"!<arch>",
        ],
        "this is compiled machine code, not IR text: make IR with `clang -S -emit-llvm`",
    ),
    (
        &[b"PK\x03\x04"],
        "this is a zip archive or an office document: save the code as plain text",
    ),
    (
        &[b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"],
        "this file is compressed: unpack it first",
    ),
    (
        &[b"%PDF-"],
        "this is a PDF: copy the code into a plain text file",
    ),
    (&[b"{\\rtf"], "this is rich text: save it as plain text"),
];

/// Reads UTF-8, or the UTF-16 that a byte order mark announces.
pub fn decode(bytes: &[u8]) -> Result<String, Complaint> {
    let is_format = |beginnings: &[&[u8]]| {
        beginnings
            .iter()
            .any(|beginning| bytes.starts_with(beginning))
    };
    if let Some((_, message)) = BINARY_FORMATS
        .iter()
        .find(|(beginnings, _)| is_format(beginnings))
    {
        return Err(Complaint::without_place(*message));
    }
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
    Ok(match has_bad_bytes {
        true => text.replace(char::REPLACEMENT_CHARACTER, &BAD_BYTES.to_string()),
        false => text.into_owned(),
    })
}

/// The offset of the last byte of each line's end, which is LF, CR LF, or CR alone.
pub fn line_ends(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    (0..bytes.len()).filter(move |&at| match bytes[at] {
        b'\r' => bytes.get(at + 1) != Some(&b'\n'),
        byte => byte == b'\n',
    })
}

/// If the text is Markdown, blanks out all but its fenced code. If some fences name a language that
/// `is_wanted`, only those count. Everything keeps its place.
pub fn fenced_code(text: &str, is_wanted: fn(&str) -> bool) -> Cow<'_, str> {
    let language = |line: &str| {
        let line = line.trim_start_matches('\u{feff}').trim();
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        is_fence.then(|| {
            line.trim_start_matches(['`', '~'])
                .trim()
                .to_ascii_lowercase()
        })
    };
    // Looking for one letter is many times faster than looking for three.
    let has_fence = |letter: char, fence: &str| {
        text.match_indices(letter)
            .any(|(start, _)| text[start..].starts_with(fence))
    };
    if !(has_fence('`', "```") || has_fence('~', "~~~")) {
        return text.into();
    }
    let fences: Vec<String> = text.lines().filter_map(language).collect();
    let is_any_wanted = fences.iter().any(|language| is_wanted(language));
    // A lone fence is what is left of a selection that missed the other one.
    let is_lone = fences.len() < 2;
    let (mut inside, mut keep) = (false, is_lone);
    let mut code = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let fence = language(line);
        if let Some(language) = &fence {
            inside = !inside;
            keep = is_lone || (inside && (is_wanted(language) || !is_any_wanted));
        }
        if keep && fence.is_none() {
            code.push_str(line);
        } else {
            code.extend(
                line.bytes()
                    .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
            );
        }
    }
    code.into()
}
