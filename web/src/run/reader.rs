//! A dialog that shows one of the Run view's files.

use std::fmt::Write;

use passwalk_core::playground::Bytes;
use yew::prelude::*;

use crate::widgets::Dialog;
use crate::widgets::words::counted;

/// To lay out much more than this would freeze the page.
const MOST_TEXT_BYTES: usize = 200_000;
const MOST_BINARY_BYTES: usize = 16_384;
const BYTES_PER_ROW: usize = 16;

/// The start of a file, in a form that can be read.
#[derive(Clone, PartialEq)]
pub struct Excerpt {
    name: String,
    text: AttrValue,
    /// How many bytes the text stands for, and how many the file has.
    shown: usize,
    size: usize,
}

impl Excerpt {
    pub fn of(name: &str, Bytes(content): &Bytes) -> Self {
        let (text, shown) = match str::from_utf8(content) {
            Ok(text) if !text.contains('\0') => {
                let end = text.floor_char_boundary(MOST_TEXT_BYTES);
                (text[..end].to_owned(), end)
            }
            _ => {
                let end = content.len().min(MOST_BINARY_BYTES);
                (hexadecimal(&content[..end]), end)
            }
        };
        Self {
            name: name.to_owned(),
            text: text.into(),
            shown,
            size: content.len(),
        }
    }
}

/// Rows of an offset, the bytes there, and those of them that are ASCII.
fn hexadecimal(bytes: &[u8]) -> String {
    let mut text = String::new();
    for (index, row) in bytes.chunks(BYTES_PER_ROW).enumerate() {
        let digits = Vec::from_iter(row.iter().map(|byte| format!("{byte:02x}"))).join(" ");
        let letters = String::from_iter(row.iter().map(|&byte| match byte {
            b' '..=b'~' => char::from(byte),
            _ => '.',
        }));
        let (offset, width) = (index * BYTES_PER_ROW, 3 * BYTES_PER_ROW);
        writeln!(text, "{offset:04x}  {digits:width$} {letters}").expect("a string takes any text");
    }
    text
}

#[derive(PartialEq, Properties)]
pub struct ReaderProps {
    pub excerpt: Excerpt,
    pub on_close: Callback<()>,
}

#[component]
pub fn Reader(ReaderProps { excerpt, on_close }: &ReaderProps) -> Html {
    let [shown, size] = [excerpt.shown, excerpt.size].map(|it| counted(it as u64, "byte"));
    html! {
        <Dialog title={excerpt.name.clone()} class="file-reader" {on_close}>
            if excerpt.size == 0 {
                <p class="hint">{ "This file is empty." }</p>
            } else {
                <pre class="run-output" tabindex="0" role="group" aria-label="Contents">{ &excerpt.text }</pre>
            }
            if excerpt.shown < excerpt.size {
                <p class="hint">{ format!("These are the first {shown} of {size}. Download the file for the rest.") }</p>
            }
        </Dialog>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_text_is_shown_in_hexadecimal() {
        let excerpt = Excerpt::of("data", &Bytes(b"ab\0\xff".to_vec()));
        let words = Vec::from_iter(excerpt.text.split_whitespace());
        assert_eq!(words, ["0000", "61", "62", "00", "ff", "ab.."]);
    }

    #[test]
    fn a_long_text_is_cut_between_characters() {
        let excerpt = Excerpt::of("long", &Bytes("€".repeat(MOST_TEXT_BYTES).into()));
        assert_eq!(excerpt.shown, MOST_TEXT_BYTES / 3 * 3);
        assert_eq!(excerpt.text.len(), excerpt.shown);
    }
}
