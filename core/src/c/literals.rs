//! The values of number, character and string tokens. An error is a message.

use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};
use rustc_apfloat::{Float, Round};

use super::diagnostics::quoted;
use super::types::Ty;

pub struct Number {
    pub ty: Ty,
    /// An integer's value, or a float's bits.
    pub bits: u128,
    /// It has GNU's suffix `i`.
    pub is_imaginary: bool,
}

pub fn number(token: &str) -> Result<Number, String> {
    let mut text = token.to_ascii_lowercase();
    let is_imaginary = text.contains(['i', 'j']);
    if is_imaginary {
        text = text.replacen(['i', 'j'], "", 1);
    }
    let is_hexadecimal = text.starts_with("0x");
    let is_float = text.contains(['.', if is_hexadecimal { 'p' } else { 'e' }]);
    let (ty, bits) = if is_float {
        float(&text).ok_or_else(|| format!("{} is not a valid number", quoted(token)))?
    } else {
        integer(&text).map_err(|problem| format!("{} {problem}", quoted(token)))?
    };
    Ok(Number {
        ty,
        bits,
        is_imaginary,
    })
}

fn integer(text: &str) -> Result<(Ty, u128), &'static str> {
    let digits = text.trim_end_matches(['u', 'l']);
    let suffix = &text[digits.len()..];
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x', ..] => (16, &digits[2..]),
        [b'0', b'b', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    // The type is the first of these that holds the value.
    let candidates: &[Ty] = match suffix {
        "" if radix == 10 => &[Ty::INT, Ty::LONG, Ty::ULONG],
        "" => &[Ty::INT, Ty::UINT, Ty::LONG, Ty::ULONG],
        "u" => &[Ty::UINT, Ty::ULONG],
        "l" => &[Ty::LONG, Ty::ULONG],
        "ul" | "lu" => &[Ty::ULONG],
        "ll" => &[Ty::LONG_LONG, Ty::ULONG_LONG],
        "ull" | "llu" => &[Ty::ULONG_LONG],
        _ => return Err("has a suffix that no integer can have"),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        let is_decimal = digits.bytes().all(|digit| digit.is_ascii_digit());
        return Err(match radix == 8 && is_decimal {
            true => "begins with 0, so it is octal and cannot have an 8 or a 9",
            false => "is not a valid number",
        });
    }
    let value = u64::from_str_radix(digits, radix).map_err(|_| "is too large for any integer")?;
    let holds = |ty: &&Ty| match **ty {
        Ty::INT => value <= i32::MAX as u64,
        Ty::UINT => value <= u32::MAX.into(),
        Ty::LONG | Ty::LONG_LONG => value <= i64::MAX as u64,
        _ => true,
    };
    let ty = candidates.iter().find(holds).unwrap_or(&Ty::ULONG);
    Ok((*ty, value.into()))
}

fn float(text: &str) -> Option<(Ty, u128)> {
    /// No format has so many digits that matter, and converting them takes quadratic time.
    const MOST_DIGITS: usize = 20_000;
    fn exactly<Format: Float>(digits: &str) -> Option<u128> {
        let parsed = Format::from_str_r(digits, Round::NearestTiesToEven).ok()?;
        Some(parsed.value.to_bits())
    }
    let (digits, suffix) = text.split_at_checked(text.len() - 1)?;
    match suffix {
        _ if text.len() > MOST_DIGITS => None,
        "f" => Some((Ty::FLOAT, exactly::<Single>(digits)?)),
        "l" => Some((Ty::LONG_DOUBLE, exactly::<X87DoubleExtended>(digits)?)),
        _ => match text.parse::<f64>() {
            Ok(value) => Some((Ty::DOUBLE, value.to_bits().into())),
            Err(_) => Some((Ty::DOUBLE, exactly::<Double>(text)?)),
        },
    }
}

/// The type of the elements of a string, which its prefix tells.
pub fn element_type(token: &str) -> Ty {
    match token.as_bytes() {
        [b'L', ..] => Ty::INT,
        [b'U', ..] => Ty::UINT,
        [b'u', b'"' | b'\'', ..] => Ty::USHORT,
        _ => Ty::CHAR,
    }
}

pub fn character(token: &str) -> Result<(Ty, i128), String> {
    let element = element_type(token);
    match (element, units(token, element)?.as_slice()) {
        (_, []) => Err("a character constant cannot be empty; the null character is '\\0'".into()),
        (Ty::CHAR, &[byte]) => Ok((Ty::INT, (byte as i8).into())),
        (Ty::CHAR, bytes) => {
            let packed = bytes.iter().fold(0, |packed, byte| packed << 8 | byte);
            Ok((Ty::INT, (packed as i32).into()))
        }
        (Ty::INT, &[.., unit]) => Ok((element, (unit as i32).into())),
        (_, &[.., unit]) => Ok((element, unit.into())),
    }
}

/// What is between a token's quotes, in UTF-8, UTF-16 or UTF-32 as `element` is wide.
pub fn units(token: &str, element: Ty) -> Result<Vec<u32>, String> {
    let opening = token.find(['"', '\'']).unwrap_or_default();
    let mut rest = &token[opening + 1..token.len() - 1];
    let largest = match element {
        Ty::CHAR => u8::MAX.into(),
        Ty::USHORT => u16::MAX.into(),
        _ => u32::MAX,
    };
    let mut units = Vec::with_capacity(rest.len());
    while let Some(letter) = take_letter(&mut rest) {
        let piece = match letter {
            '\\' => escape(&mut rest)?,
            _ => Piece::Letter(letter),
        };
        match (piece, element) {
            (Piece::Unit(unit), _) if unit <= largest => units.push(unit),
            (Piece::Unit(_), _) => return Err("an escape is too large for a character".into()),
            (Piece::Letter(letter), Ty::CHAR) => {
                units.extend(letter.encode_utf8(&mut [0; 4]).bytes().map(u32::from));
            }
            (Piece::Letter(letter), Ty::USHORT) => {
                let mut buffer = [0; 2];
                let encoded = letter.encode_utf16(&mut buffer).iter();
                units.extend(encoded.map(|&unit| u32::from(unit)));
            }
            (Piece::Letter(letter), _) => units.push(letter.into()),
        }
    }
    Ok(units)
}

enum Piece {
    /// It is encoded, perhaps as several units.
    Letter(char),
    Unit(u32),
}

fn take_letter(rest: &mut &str) -> Option<char> {
    let letter = rest.chars().next()?;
    *rest = &rest[letter.len_utf8()..];
    Some(letter)
}

fn take_digits(rest: &mut &str, radix: u32, most: usize) -> Result<u32, String> {
    let digits = rest.chars().take(most);
    let length = digits.take_while(|digit| digit.is_digit(radix)).count();
    let (digits, after) = rest.split_at(length);
    *rest = after;
    u32::from_str_radix(digits, radix).map_err(|_| "an escape has no digits, or too many".into())
}

/// What follows a backslash.
fn escape(rest: &mut &str) -> Result<Piece, String> {
    if rest.starts_with(|digit: char| digit.is_digit(8)) {
        return take_digits(rest, 8, 3).map(Piece::Unit);
    }
    Ok(Piece::Letter(match take_letter(rest).unwrap_or('\\') {
        'x' => return take_digits(rest, 16, usize::MAX).map(Piece::Unit),
        size @ ('u' | 'U') => {
            let code = take_digits(rest, 16, if size == 'u' { 4 } else { 8 })?;
            char::from_u32(code).ok_or("an escape names no Unicode character")?
        }
        'a' => '\x07',
        'b' => '\x08',
        'e' | 'E' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        other => other,
    }))
}
