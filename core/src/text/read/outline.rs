//! Skims a file for its top-level items, jumping over all that is in brackets.

use crate::text::lexer::{Kind, Token, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// `target`, `source_filename` or `module asm`.
    Setting,
    Comdat,
    Type,
    Attributes,
    Node,
    NamedMetadata,
    /// A function, a variable or an alias.
    Global,
    /// `uselistorder` or `uselistorder_bb`.
    UseOrder,
    /// A summary for link-time optimization, which does not outlast a pass.
    Ignored,
    /// Whatever comes before the first item.
    Stray,
}

pub struct Item<'a> {
    pub kind: ItemKind,
    /// All up to the next item.
    text: &'a str,
    pub start: u32,
    /// The name of what it defines, or else its first token.
    pub name: Token<'a>,
}

impl<'a> Item<'a> {
    pub fn tokens(&self) -> Tokens<'a> {
        Tokens::new(self.text, self.start)
    }

    pub fn words(&self) -> impl Iterator<Item = Token<'a>> + use<'a> {
        let mut tokens = self.tokens();
        std::iter::repeat_with(move || tokens.significant())
            .take_while(|token| token.kind != Kind::End)
    }

    /// The string of a `target datalayout`.
    pub fn data_layout(&self) -> Option<Token<'a>> {
        let mut words = (self.kind == ItemKind::Setting).then(|| self.words())?;
        words.nth(1).filter(|word| word.is_word("datalayout"))?;
        words.nth(1).filter(|string| string.kind == Kind::String)
    }
}

pub fn outline(text: &str, base: u32) -> Vec<Item<'_>> {
    let mut tokens = Tokens::new(text, base);
    let mut items: Vec<Item> = Vec::new();
    let mut previous = tokens.clone().significant();
    let first = previous;
    loop {
        let token = tokens.significant();
        if let Some((kind, name)) = beginning(previous, token, &tokens) {
            items.push(Item {
                kind,
                text: "",
                start: name.start,
                name,
            });
        }
        match (token.kind, items.last_mut()) {
            (Kind::End, _) => break,
            (Kind::OpenBrace | Kind::OpenParen | Kind::OpenBracket, _) => {
                tokens.skip_bytes(group_length(tokens.rest()))
            }
            (Kind::Global, Some(item))
                if item.kind == ItemKind::Global && item.name.kind == Kind::Word =>
            {
                item.name = token;
            }
            _ => {}
        }
        previous = token;
    }
    if first.kind != Kind::End && items.first().is_none_or(|item| item.start > first.start) {
        items.insert(
            0,
            Item {
                kind: ItemKind::Stray,
                text: "",
                start: first.start,
                name: first,
            },
        );
    }
    let mut end = base + text.len() as u32;
    for item in items.iter_mut().rev() {
        item.text = tokens.between(item.start, end);
        end = item.start;
    }
    items
}

/// The item that these two tokens show to have begun, with its first token.
fn beginning<'a>(
    previous: Token<'a>,
    token: Token<'a>,
    rest: &Tokens,
) -> Option<(ItemKind, Token<'a>)> {
    Some(match (previous.kind, token.kind) {
        (Kind::Global, Kind::Equals) => (ItemKind::Global, previous),
        (Kind::Comdat, Kind::Equals) => (ItemKind::Comdat, previous),
        (Kind::MetaNumber, Kind::Equals) => (ItemKind::Node, previous),
        (Kind::MetaName, Kind::Equals) => (ItemKind::NamedMetadata, previous),
        (Kind::Summary, Kind::Equals) => (ItemKind::Ignored, previous),
        (Kind::Local, Kind::Equals) if rest.clone().significant().is_word("type") => {
            (ItemKind::Type, previous)
        }
        (_, Kind::Word) => match token.text {
            "define" | "declare" => (ItemKind::Global, token),
            "attributes" => (ItemKind::Attributes, token),
            "source_filename" | "module" => (ItemKind::Setting, token),
            "datalayout" | "triple" if previous.is_word("target") => (ItemKind::Setting, previous),
            "uselistorder" | "uselistorder_bb" => (ItemKind::UseOrder, token),
            _ => return None,
        },
        _ => return None,
    })
}

/// How many bytes there are up to the end of a bracket that was just opened. So that an unclosed
/// one does not swallow the file, it also ends before a line that can only be a new item.
fn group_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let find = |from: usize, is_wanted: fn(u8) -> bool| {
        let rest = bytes.get(from..)?;
        rest.iter()
            .position(|&byte| is_wanted(byte))
            .map(|offset| from + offset)
    };
    let (mut next, mut depth) = (0, 1_u32);
    while let Some(place) = find(next, |byte| IS_LANDMARK[usize::from(byte)]) {
        let after = place + 1;
        let resume = match bytes[place] {
            b'"' => find(after, |byte| byte == b'"').map(|quote| quote + 1),
            b';' => find(after, |byte| matches!(byte, b'\n' | b'\r')),
            b'/' if bytes.get(after) == Some(&b'*') => text[after + 1..]
                .find("*/")
                .map(|offset| after + offset + 3),
            b'\n' if begins_item(&text[after..]) => return after,
            b'}' | b')' | b']' if depth == 1 => return after,
            other => {
                depth += u32::from(matches!(other, b'{' | b'(' | b'['));
                depth -= u32::from(matches!(other, b'}' | b')' | b']'));
                Some(after)
            }
        };
        next = resume.unwrap_or(bytes.len());
    }
    bytes.len()
}

/// The bytes that [`group_length`] has to look at.
static IS_LANDMARK: [bool; 256] = {
    let landmarks = b"\"\n;/{}()[]";
    let (mut table, mut index) = ([false; 256], 0);
    while index < landmarks.len() {
        table[landmarks[index] as usize] = true;
        index += 1;
    }
    table
};

fn begins_item(line: &str) -> bool {
    match line.as_bytes().first() {
        Some(b'd' | b'a') => ["define ", "declare ", "attributes #"]
            .iter()
            .any(|word| line.starts_with(word)),
        Some(b'@' | b'!') => {
            let mut tokens = Tokens::new(line, 0);
            tokens.any();
            tokens.any().kind == Kind::Equals
        }
        _ => false,
    }
}
