//! The `scanf` family.

use super::directives::{Directives, Length, Rest};
use super::numbers::{Scanner, Text};
use super::*;

pub fn find(name: &str) -> Option<Body> {
    Some(match name {
        "scanf" => |call| scan(call, Some(call.stdin()), 0, false),
        "vscanf" => |call| scan(call, Some(call.stdin()), 0, true),
        "fscanf" => |call| scan(call, Some(call.unsigned(0)?), 1, false),
        "vfscanf" => |call| scan(call, Some(call.unsigned(0)?), 1, true),
        "sscanf" => |call| scan(call, None, 1, false),
        "vsscanf" => |call| scan(call, None, 1, true),
        _ => return None,
    })
}

/// What a conversion stores through its pointer.
struct Item {
    bytes: Vec<u8>,
    /// `%n` is not counted in the result.
    is_counted: bool,
    /// `%ms` stores the address of a copy on the heap.
    is_allocated: bool,
    /// The `2` of `%2$d`.
    number: Option<usize>,
}

#[derive(PartialEq)]
enum Outcome {
    Matched,
    Mismatched,
    InputEnded,
}

/// With no stream, it reads the string that is the first argument.
fn scan(
    call: &mut Call,
    stream: Option<u64>,
    format_position: usize,
    has_list: bool,
) -> Attempt<Reply> {
    let (format, platform) = (
        call.string(format_position)?.to_vec(),
        call.library.platform,
    );
    if let Some(stream) = stream {
        call.note_reading(stream)?;
    }
    let text = match stream {
        Some(stream) => Text::Stream(call.library.files.handle(call.memory, stream)?),
        None => Text::String(call.memory, call.unsigned(0)?),
    };
    let mut matcher = Matcher {
        scanner: Scanner::new(text),
        directives: Directives(&format),
        platform,
        items: Vec::new(),
    };
    matcher.scanner.reads_ahead = false;
    let (outcome, items) = (matcher.run()?, matcher.items);

    let mut rest = Rest::after(call, format_position, has_list)?;
    for item in &items {
        if let Some(number) = item.number {
            rest.turn_to(number);
        }
        let address = rest.integer(call, 64)?;
        if item.is_allocated {
            let copy = call
                .memory
                .allocate_with(&item.bytes, Origin::Heap(call.place))?;
            call.memory.write_number(address, 8, copy.into())?;
        } else {
            call.memory.write(address, &item.bytes)?;
        }
    }
    match items.iter().filter(|item| item.is_counted).count() {
        0 if outcome == Outcome::InputEnded => give(EOF),
        count => give(count),
    }
}

struct Matcher<'a> {
    scanner: Scanner<'a>,
    directives: Directives<'a>,
    platform: Platform,
    items: Vec<Item>,
}

impl Matcher<'_> {
    fn run(&mut self) -> Attempt<Outcome> {
        while let Some(byte) = self.directives.next() {
            let outcome = match byte {
                b'%' => self.conversion()?,
                _ if ctype::is_space(byte) => {
                    self.scanner.skip_space().map(|()| Outcome::Matched)?
                }
                _ => self.literal(byte)?,
            };
            if outcome != Outcome::Matched {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Matched)
    }

    fn literal(&mut self, wanted: u8) -> Attempt<Outcome> {
        Ok(match self.scanner.next_if(|byte| byte == wanted)? {
            Some(_) => Outcome::Matched,
            None if self.scanner.peek()?.is_none() => Outcome::InputEnded,
            None => Outcome::Mismatched,
        })
    }

    // conversion = "%" [number "$"] ("*" | "'")* [width] ["m"] [length] letter
    fn conversion(&mut self) -> Attempt<Outcome> {
        let number = self.directives.argument_number();
        let is_skipped = self.directives.flags(b"*'").contains(&b'*');
        let width = self.directives.number().filter(|&width| width > 0);
        let is_allocated = self.directives.eat("m");
        let length = self.directives.length(self.platform);
        let Some(letter) = self.directives.next() else {
            return Ok(Outcome::Mismatched);
        };
        if !matches!(letter, b'c' | b'C' | b'[' | b'n') {
            self.scanner.skip_space()?;
        }
        if letter == b'%' {
            return self.literal(letter);
        }
        if letter != b'n' && self.scanner.peek()?.is_none() {
            return Ok(Outcome::InputEnded);
        }
        let width = width.or(matches!(letter, b'c' | b'C').then_some(1));
        self.scanner.limit = width.map_or(u64::MAX, |width| self.scanner.consumed + width as u64);
        let bytes = self.value(letter, length)?;
        self.scanner.limit = u64::MAX;
        let Some(bytes) = bytes else {
            return Ok(Outcome::Mismatched);
        };
        if !is_skipped {
            self.items.push(Item {
                bytes,
                is_counted: letter != b'n',
                is_allocated,
                number,
            });
        }
        Ok(Outcome::Matched)
    }

    fn value(&mut self, letter: u8, length: Length) -> Attempt<Option<Vec<u8>>> {
        let low_bytes = |bits: u128, width: u32| bits.to_le_bytes()[..width as usize / 8].to_vec();
        let (base, width) = match letter {
            b'd' | b'u' => (10, length.bits),
            b'i' => (0, length.bits),
            b'o' => (8, length.bits),
            b'x' | b'X' => (16, length.bits),
            b'p' if self.scanner.peek()? == Some(b'(') => {
                return Ok(self.scanner.eat("(nil)")?.then(|| low_bytes(0, 64)));
            }
            b'p' => (16, 64),
            b'n' => return Ok(Some(low_bytes(self.scanner.consumed.into(), length.bits))),
            b'c' | b's' | b'[' => return self.text(letter, length.is_long),
            b'C' | b'S' => return self.text(letter.to_ascii_lowercase(), true),
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                let plain = if length.is_long {
                    FloatKind::Double
                } else {
                    FloatKind::Float
                };
                let kind = if length.is_long_double {
                    self.platform.long_double
                } else {
                    plain
                };
                return Ok(self
                    .scanner
                    .float(kind)?
                    .map(|scanned| low_bytes(scanned.bits, kind.bits())));
            }
            _ => return Ok(None),
        };
        let scanned = self
            .scanner
            .integer(base, matches!(letter, b'd' | b'i'), 64)?;
        Ok(scanned.map(|scanned| low_bytes(scanned.bits, width)))
    }

    fn text(&mut self, letter: u8, is_wide: bool) -> Attempt<Option<Vec<u8>>> {
        let mut text = match letter {
            b'c' => self.scanner.take_while(|_| true)?,
            b's' => self.scanner.take_while(|byte| !ctype::is_space(byte))?,
            _ if let Some(set) = self.set() => {
                self.scanner.take_while(|byte| set[usize::from(byte)])?
            }
            _ => Vec::new(),
        };
        // In the "C" locale only ASCII has wide characters.
        if text.is_empty() || (is_wide && !text.is_ascii()) {
            return Ok(None);
        }
        text.extend((letter != b'c').then_some(0));
        let size = if is_wide {
            self.platform.wide_char_size
        } else {
            1
        };
        let unit = |byte: u8| u64::from(byte).to_le_bytes().into_iter().take(size);
        Ok(Some(text.into_iter().flat_map(unit).collect()))
    }

    /// The rest of `%[^a-z]`: whether each byte belongs.
    fn set(&mut self) -> Option<[bool; 256]> {
        let is_negated = self.directives.eat("^");
        let text = self.directives.0;
        // A bracket that comes first is a member.
        let end = 1 + text.iter().skip(1).position(|&byte| byte == b']')?;
        let (members, mut set) = (&text[..end], [is_negated; 256]);
        self.directives.0 = &text[end + 1..];
        for (index, &member) in members.iter().enumerate() {
            let range = match (members[..index].last(), member, members.get(index + 1)) {
                (Some(&low), b'-', Some(&high)) if low <= high => low..=high,
                _ => member..=member,
            };
            range.for_each(|byte| set[usize::from(byte)] = !is_negated);
        }
        Some(set)
    }
}
