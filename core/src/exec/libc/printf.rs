//! The `printf` family.

use super::directives::{Directives, Length, Rest, WIDEST_FIELD};
use super::*;
use crate::exec::Freedom;
use crate::ir::semantics::float;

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
    let mut rest = Rest::after(call, format_position, has_list)?;
    if let Rest::List { floats, .. } = &mut rest {
        floats.extend(numbered_floats(&text, call.library.platform));
    }
    let mut printer = Printer {
        rest,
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

fn float_kind(length: Length, platform: Platform) -> FloatKind {
    match length.is_long_double {
        true => platform.long_double,
        false => FloatKind::Double,
    }
}

/// Each directive such as `%2$f`, as its number and its format.
fn numbered_floats(format: &[u8], platform: Platform) -> impl Iterator<Item = (usize, FloatKind)> {
    format
        .split(|&byte| byte == b'%')
        .skip(1)
        .filter_map(move |text| {
            let mut directive = Directives(text);
            let number = directive.argument_number()?;
            directive.flags(b"-+ #'0123456789.*$");
            let kind = float_kind(directive.length(platform), platform);
            b"fFeEgGaA"
                .contains(&directive.next()?)
                .then_some((number, kind))
        })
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
        if let Some(number) = number {
            self.rest.turn_to(number);
        }
        match directives.next() {
            Some(conversion @ (b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'b' | b'B')) => {
                let bits = self.rest.integer(self.call, length.bits)?;
                self.integer(field, conversion, bits, length.bits);
            }
            Some(conversion @ (b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A')) => {
                self.float(field, conversion, length)?
            }
            Some(b'c' | b'C') => {
                let character = self.rest.integer(self.call, 8)? as u8;
                self.text(field, &[character]);
            }
            Some(conversion @ (b's' | b'S')) => {
                let text = self.string(field.precision, length.is_long || conversion == b'S')?;
                self.text(field, &text);
            }
            Some(b'm') => {
                let mut text = errors::text(self.call.errno()?);
                text.truncate(field.precision.unwrap_or(usize::MAX));
                self.text(field, text.as_bytes());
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
        for flag in directives.flags(b"-+ #0'") {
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
        if let Some(number) = directives.argument_number() {
            self.rest.turn_to(number);
        }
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

    fn string(&mut self, precision: Option<usize>, is_wide: bool) -> Attempt<Vec<u8>> {
        let (address, limit) = (
            self.rest.integer(self.call, 64)?,
            precision.map_or(u64::MAX, |precision| precision as u64),
        );
        Ok(match address {
            0 if self
                .call
                .library
                .choices
                .meet(Freedom::NullString)
                .is_some() =>
            {
                self.call.memory.string(address)?.to_vec()
            }
            0 if limit < 6 => Vec::new(),
            0 => b"(null)".to_vec(),
            _ if is_wide => self.call.wide_string(address, limit)?.into_bytes(),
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
        let kind = float_kind(length, self.call.library.platform);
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
