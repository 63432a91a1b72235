//! The `printf` family.

use super::*;
use crate::exec::code::{Class, Passing};
use crate::exec::varargs::VaList;
use crate::ir::semantics::float;

/// No width or precision is larger.
const WIDEST_FIELD: usize = 1 << 26;

pub fn find(name: &str) -> Option<Body> {
    Some(match name {
        "printf" => |call| to_stream(call, call.stdout(), 0, false),
        "vprintf" => |call| to_stream(call, call.stdout(), 0, true),
        "fprintf" => |call| to_stream(call, call.unsigned(0)?, 1, false),
        "vfprintf" => |call| to_stream(call, call.unsigned(0)?, 1, true),
        "dprintf" => |call| match descriptors::stream_of(call)? {
            Some(stream) => to_stream(call, stream, 1, false),
            None => call.fail(Errno::BadDescriptor, -1),
        },
        "sprintf" => |call| to_buffer(call, u64::MAX, 1, false),
        "vsprintf" => |call| to_buffer(call, u64::MAX, 1, true),
        "snprintf" => |call| to_buffer(call, call.unsigned(1)?, 2, false),
        "vsnprintf" => |call| to_buffer(call, call.unsigned(1)?, 2, true),
        "asprintf" => |call| to_heap(call, false),
        "vasprintf" => |call| to_heap(call, true),
        _ => return None,
    })
}

fn to_stream(
    call: &mut Call,
    stream: u64,
    format_position: usize,
    has_list: bool,
) -> Attempt<Reply> {
    let text = format(call, format_position, has_list)?;
    give(call.put(stream, &text)?)
}

fn to_buffer(
    call: &mut Call,
    capacity: u64,
    format_position: usize,
    has_list: bool,
) -> Attempt<Reply> {
    let text = format(call, format_position, has_list)?;
    if capacity > 0 {
        call.memory.write_string(
            call.unsigned(0)?,
            &text[..(capacity - 1).min(text.len() as u64) as usize],
        )?;
    }
    give(text.len())
}

fn to_heap(call: &mut Call, has_list: bool) -> Attempt<Reply> {
    let text = format(call, 1, has_list)?;
    let address = call
        .memory
        .allocate_string(&text, Origin::Heap(call.place))?;
    call.memory
        .write_number(call.unsigned(0)?, 8, address.into())?;
    give(text.len())
}

/// The arguments after a format: the call's own, or those of a `va_list`.
pub enum Rest {
    Own { first: usize, next: usize },
    List(VaList),
}

impl Rest {
    pub fn after(call: &Call, format_position: usize, has_list: bool) -> Attempt<Self> {
        let first = format_position + 1;
        match has_list {
            true => Ok(Self::List(VaList::from_argument(
                call.library.platform.va_list,
                call.memory,
                call.unsigned(first)?,
            )?)),
            false => Ok(Self::Own { first, next: first }),
        }
    }

    /// Turns to the argument that `%3$d` numbers.
    fn turn_to(&mut self, number: usize) -> Attempt<()> {
        let Self::Own { first, next } = self else {
            return Err(Problem::unsupported("numbered arguments in a `va_list`"));
        };
        *next = *first + number - 1;
        Ok(())
    }

    /// An integer or a pointer, of which only the low `bits` matter.
    pub fn integer(&mut self, call: &Call, bits: u32) -> Attempt<u64> {
        let word = match self {
            Self::Own { next, .. } => {
                *next += 1;
                match call.passed.get(*next - 1) {
                    Some(Passed {
                        words,
                        format: Some(Format::Int(_)),
                        ..
                    }) => words[0],
                    _ => Word::known(call.unsigned(*next - 1)?),
                }
            }
            Self::List(list) => call.memory.load(
                list.advance(Passing {
                    class: Class::Integer,
                    size: 8,
                    align: 8,
                }),
                8,
            )?,
        };
        word.cut_to(bits as u8).require("an argument is")
    }

    fn float(&mut self, call: &Call, kind: FloatKind) -> Attempt<u128> {
        match self {
            Self::Own { next, .. } => {
                *next += 1;
                call.float(*next - 1)
                    .map(|(passed, bits)| float::convert(passed, kind, bits))
            }
            Self::List(list) => {
                let (size, stored) = (
                    if kind.bits() > 64 { 16 } else { 8 },
                    kind.bits() as usize / 8,
                );
                let class = if kind == FloatKind::X86Fp80 {
                    Class::Memory
                } else {
                    Class::Float
                };
                let address = list.advance(Passing {
                    class,
                    size,
                    align: size,
                });
                let high = if stored > 8 {
                    call.memory
                        .read_number(address.wrapping_add(8), stored - 8)?
                } else {
                    0
                };
                Ok(u128::from(high) << 64 | u128::from(call.memory.read_number(address, 8)?))
            }
        }
    }
}

/// A format, as it is read from left to right.
pub struct Directives<'a>(pub &'a [u8]);

/// What a length modifier such as `ll` asks for.
#[derive(Clone, Copy)]
pub struct Length {
    pub bits: u32,
    /// `l`, which also means `double` to `scanf` and wide characters to both.
    pub is_long: bool,
    pub is_long_double: bool,
}

impl Directives<'_> {
    pub fn next(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.0
            .strip_prefix(text.as_bytes())
            .map(|rest| self.0 = rest)
            .is_some()
    }

    pub fn number(&mut self) -> Option<usize> {
        let digits;
        (digits, self.0) = self.0.split_at(
            self.0
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count(),
        );
        digits
            .iter()
            .map(|digit| usize::from(digit - b'0'))
            .reduce(|number, digit| (10 * number + digit).min(WIDEST_FIELD))
    }

    /// The `3$` of `%3$d`.
    fn argument_number(&mut self) -> Option<usize> {
        let mut ahead = Directives(self.0);
        let number = ahead
            .number()
            .filter(|&number| number > 0 && ahead.eat("$"))?;
        self.0 = ahead.0;
        Some(number)
    }

    pub fn length(&mut self, platform: Platform) -> Length {
        let modifiers = [
            ("hh", 8),
            ("h", 16),
            ("ll", 64),
            ("l", platform.long_bits),
            ("L", 64),
            ("q", 64),
            ("j", 64),
            ("z", 64),
            ("t", 64),
            ("I64", 64),
        ];
        let (modifier, bits) = modifiers
            .into_iter()
            .find(|(modifier, _)| self.eat(modifier))
            .unwrap_or(("", 32));
        Length {
            bits,
            is_long: modifier == "l",
            is_long_double: matches!(modifier, "L" | "ll"),
        }
    }
}

/// One `%` directive.
#[derive(Default)]
struct Field {
    is_left_aligned: bool,
    pads_with_zeros: bool,
    is_alternate: bool,
    /// What goes before a number that is not negative.
    positive_sign: &'static str,
    width: usize,
    precision: Option<usize>,
}

fn format(call: &mut Call, format_position: usize, has_list: bool) -> Attempt<Vec<u8>> {
    let text = call.string(format_position)?.to_vec();
    let mut printer = Printer {
        rest: Rest::after(call, format_position, has_list)?,
        call,
        out: Vec::with_capacity(64),
    };
    let mut directives = Directives(&text);
    while let Some(byte) = directives.next() {
        match byte {
            b'%' => printer.directive(&mut directives)?,
            _ => printer.out.push(byte),
        }
        if printer.out.len() > 4 * WIDEST_FIELD {
            return Err(
                FaultKind::OutOfMemory.because("out of memory: the formatted text is too long")
            );
        }
    }
    printer.call.memory.note_work(printer.out.len());
    Ok(printer.out)
}

struct Printer<'a, 'b> {
    call: &'a mut Call<'b>,
    rest: Rest,
    out: Vec<u8>,
}

impl Printer<'_, '_> {
    // directive = "%" [number "$"] flag* [width] ["." precision] [length] conversion
    fn directive(&mut self, directives: &mut Directives) -> Attempt<()> {
        let start = directives.0;
        let number = directives.argument_number();
        let field = self.field(directives)?;
        let length = directives.length(self.call.library.platform);
        number.map_or(Ok(()), |number| self.rest.turn_to(number))?;
        match directives.next() {
            Some(conversion @ (b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'b' | b'B')) => {
                let bits = self.rest.integer(self.call, length.bits)?;
                self.integer(field, conversion, bits, length.bits);
            }
            Some(conversion @ (b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A')) => {
                self.float(field, conversion, length)?
            }
            Some(b'c') => {
                let character = self.rest.integer(self.call, 8)? as u8;
                self.text(field, &[character]);
            }
            Some(b's') => {
                let text = self.string(field.precision, length)?;
                self.text(field, &text);
            }
            Some(b'p') => match self.rest.integer(self.call, 64)? {
                0 => self.text(field, b"(nil)"),
                address => self.integer(field, b'p', address, 64),
            },
            Some(b'n') => {
                let address = self.rest.integer(self.call, 64)?;
                self.call.memory.write_number(
                    address,
                    length.bits as usize / 8,
                    self.out.len() as u128,
                )?;
            }
            Some(b'%') => self.out.push(b'%'),
            _ => self
                .out
                .extend([b"%", &start[..start.len() - directives.0.len()]].concat()),
        }
        Ok(())
    }

    fn field(&mut self, directives: &mut Directives) -> Attempt<Field> {
        let mut field = Field::default();
        while let Some(&flag) = directives.0.first().filter(|flag| b"-+ #0'".contains(flag)) {
            directives.next();
            match flag {
                b'-' => field.is_left_aligned = true,
                b'+' => field.positive_sign = "+",
                b' ' if field.positive_sign.is_empty() => field.positive_sign = " ",
                b'#' => field.is_alternate = true,
                b'0' => field.pads_with_zeros = true,
                _ => {}
            }
        }
        let width = self.amount(directives)?;
        field.is_left_aligned |= width < 0;
        field.width = (width.unsigned_abs() as usize).min(WIDEST_FIELD);
        if directives.eat(".") {
            field.precision = usize::try_from(self.amount(directives)?)
                .ok()
                .map(|precision| precision.min(WIDEST_FIELD));
        }
        Ok(field)
    }

    /// A width or a precision: digits, or `*` for an argument.
    fn amount(&mut self, directives: &mut Directives) -> Attempt<i32> {
        if !directives.eat("*") {
            return Ok(directives.number().unwrap_or(0) as i32);
        }
        directives
            .argument_number()
            .map_or(Ok(()), |number| self.rest.turn_to(number))?;
        Ok(self.rest.integer(self.call, 32)? as i32)
    }

    fn pad(&mut self, field: Field, prefix: &str, body: &[u8]) {
        let padding = field.width.saturating_sub(prefix.len() + body.len());
        let (before, zeros, after) = match field {
            Field {
                is_left_aligned: true,
                ..
            } => (0, 0, padding),
            Field {
                pads_with_zeros: true,
                ..
            } => (0, padding, 0),
            _ => (padding, 0, 0),
        };
        self.out.extend(std::iter::repeat_n(b' ', before));
        self.out
            .extend(prefix.bytes().chain(std::iter::repeat_n(b'0', zeros)));
        self.out.extend(body);
        self.out.extend(std::iter::repeat_n(b' ', after));
    }

    fn text(&mut self, field: Field, text: &[u8]) {
        self.pad(
            Field {
                pads_with_zeros: false,
                ..field
            },
            "",
            text,
        );
    }

    fn string(&mut self, precision: Option<usize>, length: Length) -> Attempt<Vec<u8>> {
        let (address, limit) = (
            self.rest.integer(self.call, 64)?,
            precision.map_or(u64::MAX, |precision| precision as u64),
        );
        Ok(match address {
            0 if limit < 6 => Vec::new(),
            0 => b"(null)".to_vec(),
            _ if length.is_long => self.call.wide_string(address, limit)?.into_bytes(),
            _ => self
                .call
                .memory
                .scan(address, limit, |byte| byte == 0)?
                .to_vec(),
        })
    }

    fn integer(&mut self, mut field: Field, conversion: u8, bits: u64, width: u32) {
        let signed = narrow::signed(bits, width);
        let base_prefix = |prefix| {
            if field.is_alternate && bits != 0 {
                prefix
            } else {
                ""
            }
        };
        let (prefix, mut digits) = match conversion {
            b'd' | b'i' => (
                if signed < 0 { "-" } else { field.positive_sign },
                signed.unsigned_abs().to_string(),
            ),
            b'u' => ("", bits.to_string()),
            b'p' => (
                match field.positive_sign {
                    "+" => "+0x",
                    " " => " 0x",
                    _ => "0x",
                },
                format!("{bits:x}"),
            ),
            b'o' => ("", format!("{bits:o}")),
            b'x' => (base_prefix("0x"), format!("{bits:x}")),
            b'X' => (base_prefix("0X"), format!("{bits:X}")),
            b'b' => (base_prefix("0b"), format!("{bits:b}")),
            _ => (base_prefix("0B"), format!("{bits:b}")),
        };
        if let Some(precision) = field.precision {
            let significant = digits.trim_start_matches('0');
            digits = "0".repeat(precision.saturating_sub(significant.len())) + significant;
            field.pads_with_zeros = false;
        }
        if conversion == b'o' && field.is_alternate && !digits.starts_with('0') {
            digits.insert(0, '0');
        }
        self.pad(field, prefix, digits.as_bytes());
    }

    fn float(&mut self, mut field: Field, conversion: u8, length: Length) -> Attempt<()> {
        let kind = if length.is_long_double {
            self.call.library.platform.long_double
        } else {
            FloatKind::Double
        };
        let bits = self.rest.float(self.call, kind)?;
        let mut prefix = if bits & float::sign_bit(kind) != 0 {
            "-"
        } else {
            field.positive_sign
        }
        .to_owned();
        let mut body = match conversion.to_ascii_lowercase() {
            _ if float::is_nan(kind, bits) || float::is_infinite(kind, bits) => {
                field.pads_with_zeros = false;
                if float::is_nan(kind, bits) {
                    "nan"
                } else {
                    "inf"
                }
                .to_owned()
            }
            b'a' => {
                prefix += "0x";
                float_text::hexadecimal(kind, bits, field.precision, field.is_alternate)
            }
            style => float_text::decimal(
                kind,
                bits,
                style,
                field.precision.unwrap_or(6) as i64,
                field.is_alternate,
            ),
        };
        if conversion.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            body.make_ascii_uppercase();
        }
        self.pad(field, &prefix, body.as_bytes());
        Ok(())
    }
}
