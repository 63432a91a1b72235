//! File tests for the reader, the verifier and the printer. A new test is a new file in `tests/text`:
//!
//! - `good`: LLVM accepts it, and reads the same module from what we print.
//! - `mended`: LLVM refuses it. We read it, and print what LLVM accepts.
//! - `bad`: we refuse it, as LLVM does.
//! - `link`: a folder whose files are linked.
//!
//! Our messages and our print of each are blessed: `INSTA_UPDATE=always cargo test --test text`.

pub mod support;

use std::path::{Path, PathBuf};

use passwalk_core::playground::{self, Diagnostic, Playground, SourceFile};
use support::{as_llvm_reads, files_in, llvm_verdict};

/// What the reader says, a line for each message, and the module if it could be read.
struct Reading {
    messages: String,
    printed: Option<String>,
}

fn read_texts(texts: &[&str]) -> Reading {
    let files: Vec<SourceFile> = texts
        .iter()
        .map(|&text| SourceFile::new("input.ll", text))
        .collect();
    let (diagnostics, printed) = match Playground::open(&files) {
        Ok(mut playground) => (playground.notes(), Some(playground.text())),
        Err(errors) => (errors, None),
    };
    let line = |Diagnostic {
                    severity,
                    place,
                    message,
                    ..
                }: &Diagnostic| {
        place.map(|place| {
            format!(
                "{severity:?} at {}:{}: {message}\n",
                place.line, place.column
            )
        })
    };
    Reading {
        messages: diagnostics.iter().filter_map(line).collect(),
        printed,
    }
}

fn text_of(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// Reads the files, and compares the outcome with the snapshot that lies beside `named_after`.
fn blessed(named_after: &Path, files: &[PathBuf]) -> Option<String> {
    let texts: Vec<String> = files.iter().map(|file| text_of(file)).collect();
    let Reading { messages, printed } =
        read_texts(&texts.iter().map(String::as_str).collect::<Vec<_>>());
    let (folder, name) = (
        named_after.parent().unwrap(),
        named_after.file_stem().unwrap().to_string_lossy(),
    );
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name.as_ref(), messages + printed.as_deref().unwrap_or_default());
    });
    printed
}

fn blessed_file(file: &PathBuf) -> Option<String> {
    blessed(file, std::slice::from_ref(file))
}

#[track_caller]
fn assert_llvm_accepts(ir: &str) {
    let verdict = llvm_verdict(ir);
    assert!(
        verdict.succeeded() && verdict.stderr.is_empty(),
        "{}\n{ir}",
        verdict.stderr
    );
}

#[test]
fn good_input_comes_through_whole() {
    for file in files_in("text/good", "ll") {
        let printed = blessed_file(&file).unwrap();
        assert_llvm_accepts(&printed);
        assert_eq!(
            as_llvm_reads(&printed),
            as_llvm_reads(&text_of(&file)),
            "{file:?}"
        );
        assert_eq!(
            read_texts(&[&printed]).printed,
            Some(printed),
            "{file:?} printed twice"
        );
    }
}

#[test]
fn rough_input_is_mended() {
    for file in files_in("text/mended", "ll") {
        assert!(
            !llvm_verdict(&text_of(&file)).succeeded(),
            "{file:?} needs no mending"
        );
        assert_llvm_accepts(&blessed_file(&file).unwrap());
    }
}

#[test]
fn bad_input_is_refused() {
    for file in files_in("text/bad", "ll") {
        assert_eq!(blessed_file(&file), None, "{file:?}");
        assert!(
            !llvm_verdict(&text_of(&file)).succeeded(),
            "LLVM accepts {file:?}"
        );
    }
}

#[test]
fn files_are_linked() {
    let linked = |folder: &str| {
        let files = files_in(folder, "ll");
        blessed(files[0].parent().unwrap(), &files)
    };
    assert_llvm_accepts(&linked("text/link/clashes").unwrap());
    assert_eq!(linked("text/link/double_definition"), None);
}

#[test]
fn the_way_that_a_file_was_saved_does_not_matter() {
    let clean =
        "; résumé\n@s = constant [1 x i8] c\"x\"\n\ndefine void @f() {\n  ret void ; done\n}\n";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let latin1 = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{clean}");
    let spellings = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean
            .replace("\n  ", "\n\u{a0}\u{2003}\u{200b}")
            .into_bytes(),
        format!("```\r\n{clean}```").into_bytes(),
        format!("{clean}```\n").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        latin1(clean),
        marked.into_bytes(),
    ];
    let read_bytes = |bytes: &[u8]| {
        read_texts(&[&playground::decode(bytes).unwrap()])
            .printed
            .unwrap()
    };
    for spelling in spellings {
        assert_eq!(
            read_bytes(&spelling),
            read_bytes(clean.as_bytes()),
            "{spelling:?}"
        );
    }
    let messages = |bytes: &[u8]| read_texts(&[&playground::decode(bytes).unwrap()]).messages;
    for (refused, place) in [
        (latin1("; é\n@s = constant [1 x i8] c\"é\""), "2:26"),
        (latin1("; é\r@\"é\" = global i8 0"), "2:3"),
        (latin1("@é = global i8 0"), "1:2"),
        (utf16(clean, u16::to_le_bytes), "1:2"),
    ] {
        let said = messages(&refused);
        assert!(said.starts_with(&format!("Error at {place}:")), "{said}");
        assert!(said.contains("save the file as UTF-8"), "{said}");
    }
    assert_eq!(
        messages("@s = constant [3 x i8] c\"\u{fffd}\"".as_bytes()),
        ""
    );
    assert!(
        playground::decode(b"BC\xc0\xde\x35\x14")
            .unwrap_err()
            .message
            .contains("llvm-dis")
    );
}

#[test]
fn colours_from_a_terminal_are_named() {
    let reading = read_texts(&["\x1b[32mdeclare\x1b[0m void @f()"]);
    assert!(reading.messages.contains("colour code"));
}

#[test]
fn nesting_is_bounded() {
    const DEEP: usize = 5_000;
    let around = |open: &str, core: &str, close: &str| {
        format!("{}{core}{}", open.repeat(DEEP), close.repeat(DEEP))
    };
    let chain = |first: &str, link: fn(usize, usize) -> String| {
        (0..DEEP).fold(format!("{first}\n"), |text, index| {
            text + &link(index + 1, index) + "\n"
        })
    };
    let inputs = [
        format!("@g = external global {}", around("[1 x ", "i8", "]")),
        format!("@g = external global {}", around("void (", "", ")*")),
        format!("@g = global i64 {}", around("add (i64 1, i64 ", "1", ")")),
        format!("!0 = {}", around("!{", "", "}")),
        format!("!0 = {}", around("!DILocation(inlinedAt: ", "null", ")")),
        chain("%t0 = type {}", |new, old| {
            format!("%t{new} = type {{ %t{old} }}")
        }),
        chain(&format!("%t{DEEP} = type {{}}"), |new, old| {
            format!("%t{old} = type {{ %t{new} }}")
        }),
        chain("%t0 = type i8", |new, old| {
            format!("%t{new} = type [1 x {{ %t{old}, %t{old} }}]")
        }),
        chain("@a0 = global i8 0", |new, old| {
            format!("@a{new} = alias i8, ptr @a{old}")
        }),
    ];
    for input in inputs {
        let Reading { messages, printed } = read_texts(&[&input]);
        assert!(
            printed.is_none() && messages.contains("deep"),
            "{input:.60}: {messages}"
        );
    }
}

#[test]
fn what_is_large_but_not_deep_is_read() {
    let doubling = (0..200).map(|old| format!("%t{} = type {{ %t{old}, %t{old} }}\n", old + 1));
    let nodes = (0..20_000).map(|node| format!("!{node} = !{{!{}}}\n", (node + 1) % 20_000));
    let text: String = doubling.chain(nodes).collect();
    let text = format!("%t0 = type {{ i8 }}\n{text}@g = global %t200 zeroinitializer, !note !0\n");
    assert!(
        read_texts(&[&text])
            .printed
            .unwrap()
            .contains("!19999 = !{!0}")
    );
}

/// Swaps words about. Whatever is then accepted must print as something that reads the same.
#[test]
fn damaged_input_never_panics() {
    const TRIES_FOR_EACH_FILE: usize = 300;
    let mut state = 1_usize;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
        (state >> 8) % bound
    };
    let mut accepted = 0;
    for file in files_in("text/good", "ll") {
        let text = text_of(&file);
        let words: Vec<&str> = text.split_inclusive([' ', ',', '(', ')', '\n']).collect();
        for _ in 0..TRIES_FOR_EACH_FILE {
            let mut damaged = words.clone();
            damaged[below(words.len())] = words[below(words.len())];
            if let Some(printed) = read_texts(&[&damaged.concat()]).printed {
                assert_eq!(read_texts(&[&printed]).printed.as_ref(), Some(&printed));
                accepted += 1;
            }
        }
    }
    assert!(accepted > 0);
}
