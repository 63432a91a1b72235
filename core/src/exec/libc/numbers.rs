//! Reads numbers from text, for `scanf` and for `strtol` and its kin.

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, Round, Status};

use super::files::Handle;
use super::*;
use crate::ir::semantics::float;

pub enum Text<'a> {
    Stream(Handle<'a>),
    /// A C string at this address.
    String(&'a Memory, u64),
    Bytes(&'a [u8]),
}

/// Reads text with one byte of lookahead, as `scanf` must.
pub struct Scanner<'a> {
    text: Text<'a>,
    pub consumed: u64,
    /// How far it may read.
    pub limit: u64,
    /// How far the last number went. That may be short of what was consumed, as in `1e+`.
    pub number_end: u64,
    /// Whether it is harmless to consume more than the number.
    pub reads_ahead: bool,
}

/// A number, and whether it was out of range.
pub struct Scanned {
    pub bits: u128,
    pub overflows: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: Text<'a>) -> Self {
        Self {
            text,
            consumed: 0,
            limit: u64::MAX,
            number_end: 0,
            reads_ahead: true,
        }
    }

    pub fn peek(&mut self) -> Attempt<Option<u8>> {
        Ok(match &mut self.text {
            _ if self.consumed >= self.limit => None,
            Text::Stream(handle) => handle.peek(),
            Text::String(memory, address) => {
                memory.note_work(1);
                Some(memory.read_number(address.wrapping_add(self.consumed), 1)? as u8)
                    .filter(|&byte| byte != 0)
            }
            Text::Bytes(bytes) => bytes.get(self.consumed as usize).copied(),
        })
    }

    pub fn next_if(&mut self, accepts: impl FnOnce(u8) -> bool) -> Attempt<Option<u8>> {
        let byte = self.peek()?.filter(|&byte| accepts(byte));
        if byte.is_some() {
            self.consumed += 1;
            if let Text::Stream(handle) = &mut self.text {
                handle.skip();
            }
        }
        Ok(byte)
    }

    pub fn take_while(&mut self, accepts: impl Fn(u8) -> bool) -> Attempt<Vec<u8>> {
        std::iter::from_fn(|| self.next_if(&accepts).transpose()).collect()
    }

    pub fn skip_space(&mut self) -> Attempt<()> {
        while self.next_if(ctype::is_space)?.is_some() {}
        Ok(())
    }

    /// Takes as much of a word as is there, in either case. Says whether that was all of it.
    pub fn eat(&mut self, word: &str) -> Attempt<bool> {
        for wanted in word.bytes() {
            if self
                .next_if(|byte| byte.eq_ignore_ascii_case(&wanted))?
                .is_none()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes a sign, and says whether it is a minus.
    fn sign(&mut self) -> Attempt<bool> {
        Ok(self.next_if(|byte| matches!(byte, b'+' | b'-'))? == Some(b'-'))
    }

    /// Takes a word that makes the text so far a whole number.
    fn eat_to_end(&mut self, word: &str) -> Attempt<bool> {
        let is_there = self.eat(word)?;
        if is_there {
            self.number_end = self.consumed;
        }
        Ok(is_there)
    }

    fn digits(&mut self, base: u32) -> Attempt<String> {
        let digits = self.take_while(|byte| char::from(byte).is_digit(base))?;
        if !digits.is_empty() {
            self.number_end = self.consumed;
        }
        Ok(digits.into_iter().map(char::from).collect())
    }

    /// An integer that is clamped to `width` bits. A base of 0 lets its prefix choose.
    pub fn integer(&mut self, base: u32, is_signed: bool, width: u32) -> Attempt<Option<Scanned>> {
        let is_negative = self.sign()?;
        let has_zero = self.eat_to_end("0")?;
        let base = match base {
            0 | 16 if has_zero && self.eat("x")? => 16,
            0 if has_zero => 8,
            0 => 10,
            base => base,
        };
        let digits = self.digits(base)?;
        let values = digits.chars().filter_map(|digit| digit.to_digit(base));
        let magnitude = values.fold(0u128, |sum, digit| {
            sum.saturating_mul(base.into()).saturating_add(digit.into())
        });
        let largest = if is_signed {
            (1 << (width - 1)) - u128::from(!is_negative)
        } else {
            (1 << width) - 1
        };
        let overflows = magnitude > largest;
        let clamped = magnitude.min(largest);
        let bits = if is_negative && (is_signed || !overflows) {
            clamped.wrapping_neg()
        } else {
            clamped
        };
        Ok((has_zero || !digits.is_empty()).then_some(Scanned { bits, overflows }))
    }

    pub fn float(&mut self, kind: FloatKind) -> Attempt<Option<Scanned>> {
        let sign = if self.sign()? {
            float::sign_bit(kind)
        } else {
            0
        };
        let special = |value: Quad| Scanned {
            bits: float::round_to(kind, value),
            overflows: false,
        };
        let magnitude = match self.peek()?.map(|byte| byte.to_ascii_lowercase()) {
            Some(b'i') if self.eat_to_end("inf")? => self
                .eat_to_end("inity")
                .map(|_| Some(special(Quad::INFINITY)))?,
            Some(b'n') if self.eat_to_end("nan")? => Some(special(Quad::qnan(self.payload(kind)?))),
            Some(b'i' | b'n') => None,
            _ => self.finite_float()?.and_then(|text| convert(&text, kind)),
        };
        Ok(magnitude.map(|scanned| Scanned {
            bits: scanned.bits | sign,
            ..scanned
        }))
    }

    /// The `(123)` that may follow `nan`, as the bits of an `fp128` that rounds to such a NaN.
    fn payload(&mut self, kind: FloatKind) -> Attempt<Option<u128>> {
        // `scanf` could not put back what turned out to be no part of the number.
        if !self.reads_ahead || !self.eat("(")? {
            return Ok(None);
        }
        let name = self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_')?;
        let mut inside = Scanner::new(Text::Bytes(&name));
        let number = inside.integer(0, false, 64)?;
        let counts = self.eat_to_end(")")? && inside.number_end == name.len() as u64;
        let spare_bits = Quad::PRECISION as u32 - float::precision(kind);
        Ok(number.filter(|_| counts).map(|it| it.bits << spare_bits))
    }

    /// The number in a regular spelling, with digits on both sides of a point, and an exponent.
    fn finite_float(&mut self) -> Attempt<Option<String>> {
        let has_zero = self.eat_to_end("0")?;
        let (prefix, base, marker) = if has_zero && self.eat("x")? {
            ("0x", 16, "p")
        } else {
            ("", 10, "e")
        };
        let whole = self.digits(base)?;
        let is_number = self.number_end == self.consumed && (has_zero || !whole.is_empty());
        let has_point = if is_number {
            self.eat_to_end(".")?
        } else {
            self.eat(".")?
        };
        let fraction = if has_point {
            self.digits(base)?
        } else {
            String::new()
        };
        if !is_number && fraction.is_empty() {
            return Ok(has_zero.then(|| "0".to_owned()));
        }
        let mut exponent = 0;
        if self.eat(marker)? {
            let sign = if self.sign()? { -1 } else { 1 };
            exponent = sign
                * self.digits(10)?.bytes().fold(0, |sum, digit| {
                    (10 * sum + i32::from(digit - b'0')).min(30_000)
                });
        }
        Ok(Some(format!(
            "{prefix}0{whole}.{fraction}0{marker}{exponent}"
        )))
    }
}

fn convert(text: &str, kind: FloatKind) -> Option<Scanned> {
    fn in_software<Soft: Float>(text: &str) -> Option<Scanned> {
        let parsed = Soft::from_str_r(text, Round::NearestTiesToEven).ok()?;
        Some(Scanned {
            bits: parsed.value.to_bits(),
            overflows: parsed
                .status
                .intersects(Status::OVERFLOW | Status::UNDERFLOW),
        })
    }
    let ordinary = |bits| {
        Some(Scanned {
            bits,
            overflows: false,
        })
    };
    match kind {
        FloatKind::Float
            if let Some(value) = text.parse().ok().filter(|value: &f32| value.is_normal()) =>
        {
            ordinary(value.to_bits().into())
        }
        FloatKind::Double
            if let Some(value) = text.parse().ok().filter(|value: &f64| value.is_normal()) =>
        {
            ordinary(value.to_bits().into())
        }
        FloatKind::Float => in_software::<Single>(text),
        FloatKind::Double => in_software::<Double>(text),
        FloatKind::X86Fp80 => in_software::<X87DoubleExtended>(text),
        _ => in_software::<Quad>(text).map(|wide| Scanned {
            bits: float::convert(FloatKind::Fp128, kind, wide.bits),
            ..wide
        }),
    }
}

/// The whole of a text as a float.
pub fn parse_float(text: &str, kind: FloatKind) -> Option<u128> {
    let mut scanner = Scanner::new(Text::Bytes(text.as_bytes()));
    let scanned = scanner.float(kind).ok()??;
    (scanner.number_end == text.len() as u64).then_some(scanned.bits)
}
