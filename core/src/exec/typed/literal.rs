//! Reads what the user types for one argument. Its meaning depends on the parameter's type.

use crate::ir::Type;

const DEEPEST_NESTING: usize = 16;

#[derive(Debug, PartialEq)]
pub enum Literal {
    /// A number, `true`, `null` or `@global`.
    Word(String),
    /// A character in single quotes.
    Character(u8),
    Text(Vec<u8>),
    /// `i64 [1, 2]`, or `[0; 8]` with the items repeated. Angle brackets and braces do as well.
    List {
        element: Option<Type>,
        items: Vec<Literal>,
        repeats: u64,
    },
}

pub fn parse(text: &str) -> Result<Literal, String> {
    let mut parser = Parser { rest: text };
    let literal = parser.literal(0)?;
    match parser.rest.trim() {
        "" => Ok(literal),
        rest => Err(format!("`{rest}` is left over")),
    }
}

fn element_type(word: &str) -> Option<Type> {
    Some(match word {
        "i8" | "char" => Type::I8,
        "i16" | "short" => Type::I16,
        "i32" | "int" => Type::I32,
        "i64" | "long" => Type::I64,
        "float" => Type::FLOAT,
        "double" => Type::DOUBLE,
        "ptr" => Type::PTR,
        _ => return None,
    })
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, any_of: &[char]) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(any_of)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let word;
        (word, self.rest) = text.split_at(
            text.find(|c: char| c.is_whitespace() || "[]<>{},;\"'".contains(c))
                .unwrap_or(text.len()),
        );
        word
    }

    // literal = string | character | word | [type] "[" literal, ... [";" count] "]"
    fn literal(&mut self, depth: usize) -> Result<Literal, String> {
        if self.eat(&['"']) {
            return self.quoted('"').map(Literal::Text);
        }
        if self.eat(&['\'']) {
            let &[character] = &self.quoted('\'')?[..] else {
                return Err("single quotes hold one character".into());
            };
            return Ok(Literal::Character(character));
        }
        let word = self.word();
        if !self.eat(&['[', '<', '{']) {
            return if word.is_empty() {
                Err("a value is missing".into())
            } else {
                Ok(Literal::Word(word.into()))
            };
        }
        let element = element_type(word);
        if element.is_none() && !word.is_empty() {
            return Err(format!(
                "`{word}` is not one of i8, i16, i32, i64, float, double and ptr"
            ));
        }
        self.list(element, depth)
    }

    fn list(&mut self, element: Option<Type>, depth: usize) -> Result<Literal, String> {
        if depth == DEEPEST_NESTING {
            return Err("the brackets nest too deeply".into());
        }
        let (mut items, mut repeats) = (Vec::new(), 1);
        while !self.eat(&[']', '>', '}']) {
            if self.rest.trim().is_empty() {
                return Err("a closing bracket is missing".into());
            }
            if self.eat(&[';']) {
                repeats = self.word().parse().map_err(|_| "a count must follow `;`")?;
            } else {
                items.push(self.literal(depth + 1)?);
                self.eat(&[',']);
            }
        }
        Ok(Literal::List {
            element,
            items,
            repeats,
        })
    }

    fn quoted(&mut self, quote: char) -> Result<Vec<u8>, String> {
        let (mut bytes, mut characters) = (Vec::new(), self.rest.chars());
        let unclosed = "a closing quote is missing";
        loop {
            let character = match characters.next().ok_or(unclosed)? {
                '\\' => match characters.next().ok_or(unclosed)? {
                    'n' => '\n',
                    't' => '\t',
                    'r' => '\r',
                    '0' => '\0',
                    other => other,
                },
                end if end == quote => break,
                other => other,
            };
            bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
        self.rest = characters.as_str();
        Ok(bytes)
    }
}
