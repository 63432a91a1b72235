//! Constants. The type is always read first, and says how to take what follows.

use super::cursor::unquoted;
use super::*;
use crate::text::escape::unescape;
use crate::text::{float, keywords};

impl Reader<'_> {
    pub(super) fn typed_constant(&mut self) -> Parsed<Const> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Parsed<Const> {
        match self.token.kind {
            _ if matches!(ty, Type::LABEL | Type::METADATA) => Err(self.expected_value(ty)),
            Kind::Integer => self.integer(ty),
            Kind::Float => self.float(ty),
            Kind::Global => self.global_address(ty),
            Kind::OpenBracket | Kind::OpenBrace | Kind::OpenAngle => {
                self.nested(|reader| reader.aggregate(ty))
            }
            Kind::Word => self.keyword_constant(ty),
            Kind::Local => self.error_here(format!(
                "expected a constant, and `{}` is not one",
                cut(self.token.text)
            )),
            _ => Err(self.expected_value(ty)),
        }
    }

    fn expected_value(&self, ty: Type) -> Complaint {
        self.expected(&format!("a value of type `{}`", self.shown(ty)))
    }

    /// What was just read is `what`, which no value of type `ty` is.
    fn mismatch<T>(&self, start: u32, what: &str, ty: Type) -> Parsed<T> {
        self.error_since(
            start,
            format!("this is {what}, but the type here is `{}`", self.shown(ty)),
        )
    }

    fn integer(&mut self, ty: Type) -> Parsed<Const> {
        let token = self.take();
        let Some(bits) = self.pool.int_bits(ty) else {
            let cure = match self.pool.kind(ty) {
                TypeKind::Float(_) => {
                    format!("an integer (a float is written `{}.0`)", cut(token.text))
                }
                TypeKind::Pointer(_) if token.text == "0" => {
                    "an integer (the zero pointer is `null`)".into()
                }
                _ => "an integer".into(),
            };
            return self.mismatch(token.start, &cure, ty);
        };
        let (value, is_exact) = integer_value(token.text);
        if bits > 128 && !is_exact {
            return Ok(self
                .pool
                .constant(ty, ConstKind::WideInt(self.pool.symbol(token.text))));
        }
        let fits = bits >= 128 || (is_exact && (value >> bits == 0 || value >> (bits - 1) == -1));
        if !fits {
            let kept = sign_extend(value as u128, bits);
            self.warn(
                token.span(),
                format!(
                    "{} does not fit in `i{bits}`, and becomes {kept}",
                    cut(token.text)
                ),
            );
        }
        Ok(self.pool.int(ty, value))
    }

    fn float(&mut self, ty: Type) -> Parsed<Const> {
        let token = self.take();
        let Some(kind) = self.pool.float_kind(ty) else {
            let what = if token.text.starts_with("0x") {
                "a float (a hex integer begins `u0x`)"
            } else {
                "a float"
            };
            return self.mismatch(token.start, what, ty);
        };
        let bits =
            float::parse(token.text, kind).map_err(|cause| Complaint::new(token.span(), cause))?;
        Ok(self.pool.float(ty, bits))
    }

    /// The verifier checks that the global is in the address space that `ty` says.
    pub(super) fn global_address(&mut self, ty: Type) -> Parsed<Const> {
        let global = self.global_name()?;
        if !self.pool.is_pointer(ty) {
            return self.mismatch(
                self.previous.start,
                "the address of a global, and so a `ptr`",
                ty,
            );
        }
        Ok(self.pool.constant(ty, ConstKind::Global(global)))
    }

    pub(super) fn global_name(&mut self) -> Parsed<Global> {
        let name = self.name(Kind::Global)?;
        Ok(self
            .scope
            .globals
            .get(&name)
            .copied()
            .unwrap_or_else(|| self.undeclared_global(name)))
    }

    pub(super) fn starts_keyword_constant(&self) -> bool {
        let word = self.word();
        matches!(
            word,
            "true"
                | "false"
                | "null"
                | "none"
                | "undef"
                | "poison"
                | "zeroinitializer"
                | "c"
                | "splat"
        ) || matches!(
            word,
            "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth"
        ) || keywords::is_opcode(word)
    }

    fn keyword_constant(&mut self, ty: Type) -> Parsed<Const> {
        let (start, word) = (self.token.start, self.word());
        let simple = match word {
            "true" | "false" => Some(self.pool.bool(word == "true")),
            "null" => Some(self.pool.zero(if self.pool.is_pointer(ty) {
                ty
            } else {
                Type::PTR
            })),
            "none" => Some(self.pool.zero(Type::TOKEN)),
            "undef" => Some(self.pool.undef(ty)),
            "poison" => Some(self.pool.poison(ty)),
            "zeroinitializer" => Some(self.pool.zero(ty)),
            _ => None,
        };
        let constant = match simple {
            Some(constant) => {
                self.take();
                constant
            }
            None => self.nested(|reader| reader.compound_constant(ty))?,
        };
        match self.pool.const_type(constant) {
            found if found == ty => Ok(constant),
            found => self.mismatch(start, &format!("of type `{}`", self.shown(found)), ty),
        }
    }

    fn compound_constant(&mut self, ty: Type) -> Parsed<Const> {
        let word = self.word();
        let opens_bracket = || self.peek().kind == Kind::OpenParen || !self.starts_line();
        match word {
            "c" if self.peek().kind == Kind::String => self.string_constant(ty),
            "c" if self.peek().kind == Kind::Stray => {
                self.take();
                Err(self.expected("a string"))
            }
            "splat" => self.splat(ty),
            "blockaddress" => self.block_address(ty),
            "dso_local_equivalent" | "no_cfi" | "ptrauth" => self.special(ty),
            _ if keywords::is_opcode(word) && opens_bracket() => self.expression(),
            _ if self.locals.knows(self.pool.name(word)) => self.error_here(format!(
                "the name of a value begins with `%`: write `%{}`",
                cut(word)
            )),
            _ => Err(self.expected_value(ty)),
        }
    }

    /// `'c' string`
    fn string_constant(&mut self, ty: Type) -> Parsed<Const> {
        let start = self.take().start;
        let text = unquoted(self.take().text);
        let bytes = unescape(text.as_bytes());
        if self.pool.element_count(ty) != Some(bytes.len() as u64) {
            let hint = if text.contains("\\n") {
                " (a newline is written `\\0A`)"
            } else if !text.is_ascii() {
                " (in UTF-8, a letter outside ASCII takes several)"
            } else {
                ""
            };
            return self.mismatch(
                start,
                &format!("a string of {} bytes{hint}", bytes.len()),
                ty,
            );
        }
        Ok(self.pool.bytes(&bytes))
    }

    /// `'splat' '(' type constant ')'`
    fn splat(&mut self, ty: Type) -> Parsed<Const> {
        let start = self.take().start;
        let element = self.parenthesized(Self::typed_constant)?;
        if !self.pool.is_vector(ty) || self.pool.scalar_type(ty) != self.pool.const_type(element) {
            return self.mismatch(
                start,
                &format!(
                    "a vector of `{}`",
                    self.shown(self.pool.const_type(element))
                ),
                ty,
            );
        }
        Ok(self.pool.splat(ty, element))
    }

    /// `'blockaddress' '(' global ',' local ')'`
    fn block_address(&mut self, ty: Type) -> Parsed<Const> {
        let start = self.take().start;
        let (function, block) = self.parenthesized(|reader| {
            let function = reader.global_name()?;
            reader.expect(Kind::Comma)?;
            Ok((function, reader.name(Kind::Local)?))
        })?;
        if !self.pool.is_pointer(ty) {
            return self.mismatch(start, "the address of a block", ty);
        }
        let span = self.since(start);
        let entry = self
            .addressed_blocks
            .entry(function)
            .or_default()
            .entry(block);
        let index = entry.index() as u32;
        entry.or_insert(span);
        Ok(self
            .pool
            .constant(ty, ConstKind::BlockAddress(function, index)))
    }

    /// `('dso_local_equivalent' | 'no_cfi') global | 'ptrauth' '(' constants ')'`
    fn special(&mut self, ty: Type) -> Parsed<Const> {
        let keyword = self.take().text;
        let operands = if keyword == "ptrauth" {
            self.expect(Kind::OpenParen)?;
            self.collect(Kind::CloseParen, Self::typed_constant)?
        } else {
            vec![self.global_address(ty)?]
        };
        Ok(self.pool.constant(
            ty,
            ConstKind::Special(self.pool.symbol(keyword), operands.into()),
        ))
    }

    /// `'[' elements ']' | '<' elements '>' | '{' elements '}' | '<' '{' elements '}' '>'`
    fn aggregate(&mut self, ty: Type) -> Parsed<Const> {
        let open = self.take();
        let is_packed = open.kind == Kind::OpenAngle && self.eat(Kind::OpenBrace);
        let shape = self.pool.shape(ty);
        let (close, what, is_right) = match open.kind {
            Kind::OpenBracket => (
                Kind::CloseBracket,
                "an array",
                matches!(shape, TypeKind::Array { .. }),
            ),
            Kind::OpenBrace => (
                Kind::CloseBrace,
                "a struct",
                matches!(shape, TypeKind::Struct { packed: false, .. }),
            ),
            _ if is_packed => (
                Kind::CloseBrace,
                "a packed struct",
                matches!(shape, TypeKind::Struct { packed: true, .. }),
            ),
            _ => (Kind::CloseAngle, "a vector", self.pool.lanes(ty).is_some()),
        };
        if !is_right {
            return self.mismatch(open.start, what, ty);
        }
        let mut elements = Vec::new();
        self.list(close, |reader| {
            reader
                .element(ty, elements.len())
                .map(|element| elements.push(element))
        })?;
        if is_packed {
            self.expect(Kind::CloseAngle)?;
        }
        if self.pool.element_count(ty) != Some(elements.len() as u64) {
            return self.mismatch(
                open.start,
                &format!("{what} of {} elements", elements.len()),
                ty,
            );
        }
        // LLVM reads `[]` so.
        if open.kind == Kind::OpenBracket && elements.is_empty() {
            return Ok(self.pool.poison(ty));
        }
        Ok(self.pool.aggregate(ty, &elements))
    }

    fn element(&mut self, whole: Type, index: usize) -> Parsed<Const> {
        let start = self.token.start;
        let ty = self.value_type()?;
        match self.pool.element_type(whole, index as u64) {
            Some(wanted) if wanted != ty => {
                let (whole, wanted) = (self.shown(whole), self.shown(wanted));
                self.error_since(
                    start,
                    format!("element {index} of `{whole}` must have type `{wanted}`"),
                )
            }
            _ => self.constant(ty),
        }
    }

    /// `opcode flags predicate? inrange? '(' (type ',')? constants ('to' type | indices) ')'`
    pub(super) fn expression(&mut self) -> Parsed<Const> {
        let opcode = self.take();
        let flags = self.flags();
        let mut op = self.expression_op(opcode)?;
        self.check_flags(op, flags, opcode.start)?;
        let in_range = if self.eat_word("inrange") {
            Some(self.parenthesized(Self::range)?)
        } else {
            None
        };
        if !self.eat(Kind::OpenParen) {
            let message = format!(
                "an instruction cannot be an operand: give the `{}` a line of its own",
                opcode.text
            );
            return Err(Complaint::new(opcode.span(), message));
        }
        if let Op::Gep(stepped) = &mut op {
            *stepped = self.leading_type(opcode.text)?;
        }
        let mut operands = vec![self.typed_constant()?];
        while self.at(Kind::Comma) && self.peek().kind != Kind::Integer {
            self.take();
            // Before LLVM 19 this marked an index. It is only a hint, and LLVM too drops it.
            self.eat_word("inrange");
            operands.push(self.typed_constant()?);
        }
        let types: Vec<Type> = operands
            .iter()
            .map(|&operand| self.pool.const_type(operand))
            .collect();
        let ty = self.result_type(&mut op, &types, opcode.start)?;
        self.expect(Kind::CloseParen)?;
        Ok(self.simplified(
            ConstExpr {
                op,
                flags,
                operands: operands.into(),
                in_range,
            },
            ty,
        ))
    }

    fn expression_op(&mut self, opcode: Token) -> Parsed<Op> {
        match self.pure_op(opcode.text)? {
            Some(Op::Freeze) | None => {
                let message = format!(
                    "`{}` cannot be an operand: give it a line of its own",
                    opcode.text
                );
                Err(Complaint::new(opcode.span(), message))
            }
            Some(op) => Ok(op),
        }
    }

    fn range(&mut self) -> Parsed<(i64, i64)> {
        let start = self.number()?;
        self.expect(Kind::Comma)?;
        Ok((start, self.number()?))
    }
}

/// The low 128 bits of a literal, and whether they are all of it.
fn integer_value(text: &str) -> (i128, bool) {
    if let Ok(small) = text.parse::<i64>() {
        return (small.into(), true);
    }
    let (digits, radix) = match text.split_once('x') {
        Some((_, digits)) => (digits, 16),
        None => (text.trim_start_matches('-'), 10),
    };
    let step = |value: u128, digit: char| {
        value
            .wrapping_mul(radix.into())
            .wrapping_add(digit.to_digit(radix).unwrap_or(0).into())
    };
    let magnitude = digits.chars().fold(0, step);
    let value = match text.as_bytes()[0] {
        b'-' => (magnitude as i128).wrapping_neg(),
        // The highest bit that is set counts as the sign.
        b's' => sign_extend(magnitude, 128 - magnitude.leading_zeros()),
        _ => magnitude as i128,
    };
    (value, i128::from_str_radix(digits, radix).is_ok())
}
