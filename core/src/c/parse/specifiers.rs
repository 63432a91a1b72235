//! The words that begin a declaration: `static const unsigned long`.

use super::*;
use crate::c::attributes::ALIGNABLE;

pub struct Specifiers {
    pub ty: Ty,
    /// `typedef`, `extern`, `static`, `auto` or `register`. Empty if there is none.
    pub class: &'static str,
    pub is_inline: bool,
    /// No type is named, so it is `int`.
    pub is_implicit: bool,
    /// `__auto_type`: the initializer gives the type.
    pub is_inferred: bool,
    pub attributes: Attributes,
}

const CLASSES: [&str; 5] = ["typedef", "extern", "static", "auto", "register"];
const BASIC_WORDS: [&str; 11] = [
    "signed", "unsigned", "short", "long", "void", "_Bool", "char", "int", "float", "double",
    "__int128",
];
const UNSUPPORTED: [&str; 9] = [
    "_Complex",
    "_Imaginary",
    "_Atomic",
    "_BitInt",
    "_Float16",
    "__float128",
    "_Decimal32",
    "_Decimal64",
    "_Decimal128",
];
const OTHER_TYPE_WORDS: [&str; 8] = [
    "struct",
    "union",
    "enum",
    "typeof",
    "__typeof_unqual__",
    "_Alignas",
    "__attribute__",
    "__declspec",
];

pub fn qualifier(word: &str) -> Option<u8> {
    match word {
        "const" => Some(CONST),
        "volatile" => Some(VOLATILE),
        "restrict" => Some(RESTRICT),
        _ => None,
    }
}

/// The type that these words name, in any order.
fn basic_type(words: &mut [&str]) -> Option<Ty> {
    words.sort_by_cached_key(|word| BASIC_WORDS.iter().position(|basic| basic == word));
    let (sign, rest) = match &*words {
        [sign @ ("signed" | "unsigned"), rest @ ..] => (*sign, rest),
        rest => ("", rest),
    };
    let (signed, unsigned) = match (sign, rest) {
        ("", ["void"]) => return Some(Ty::VOID),
        ("", ["_Bool"]) => return Some(Ty::BOOL),
        ("", ["char"]) => return Some(Ty::CHAR),
        ("", ["float"]) => return Some(Ty::FLOAT),
        ("", ["double"]) => return Some(Ty::DOUBLE),
        ("", ["long", "double"]) => return Some(Ty::LONG_DOUBLE),
        (_, ["char"]) => (Ty::SCHAR, Ty::UCHAR),
        (_, ["short"] | ["short", "int"]) => (Ty::SHORT, Ty::USHORT),
        (_, [] | ["int"]) => (Ty::INT, Ty::UINT),
        (_, ["long"] | ["long", "int"]) => (Ty::LONG, Ty::ULONG),
        (_, ["long", "long"] | ["long", "long", "int"]) => (Ty::LONG_LONG, Ty::ULONG_LONG),
        (_, ["__int128"]) => (Ty::INT128, Ty::UINT128),
        _ => return None,
    };
    Some(if sign == "unsigned" { unsigned } else { signed })
}

impl<'a> Parser<'a, '_> {
    pub(super) fn begins_type(&self, token: Token) -> bool {
        let mut words = BASIC_WORDS
            .iter()
            .chain(&UNSUPPORTED)
            .chain(&OTHER_TYPE_WORDS);
        match token.kind {
            Kind::Keyword => {
                qualifier(token.text).is_some() || words.any(|&word| word == token.text)
            }
            _ => self.typedef(token).is_some(),
        }
    }

    pub(super) fn is_at_declaration(&self) -> bool {
        let token = self.token();
        let is_specifier = CLASSES.contains(&token.text)
            || matches!(
                token.text,
                "inline" | "_Noreturn" | "_Thread_local" | "_Static_assert" | "__auto_type"
            );
        let is_label = token.kind == Kind::Word && self.ahead(1).text == ":";
        !is_label && (is_specifier || self.begins_type(token) || self.is_at_unknown_type())
    }

    /// A name that means nothing, in a place where only a type makes sense: `node next;`.
    fn is_at_unknown_type(&self) -> bool {
        let (name, next) = (self.token(), self.ahead(1));
        let declares_pointer =
            next.text == "*" && (self.ahead(2).kind == Kind::Word || self.ahead(2).text == "*");
        name.kind == Kind::Word
            && ((next.kind == Kind::Word && next.line == name.line) || declares_pointer)
            && matches!(self.meaning(name.text), None | Some(Meaning::Unknown))
    }

    /// `(storage-class | qualifier | type | function-specifier | alignment | attributes)*`
    pub(super) fn specifiers(&mut self) -> Parsed<Specifiers> {
        let start = self.token().span;
        let mut result = Specifiers {
            ty: Ty::INT,
            class: "",
            is_inline: false,
            is_implicit: false,
            is_inferred: false,
            attributes: Attributes::default(),
        };
        let (mut words, mut named, mut qualifiers) = (Vec::new(), Vec::new(), 0);
        loop {
            self.attributes(&mut result.attributes)?;
            let token = self.token();
            let has_no_type = words.is_empty() && named.is_empty();
            if token.kind == Kind::Word && has_no_type && self.is_at_unknown_type() {
                return Err(self.unknown_type());
            }
            self.advance();
            match token.text {
                word if BASIC_WORDS.contains(&word) => words.push(word),
                word if let Some(bit) = qualifier(word) => qualifiers |= bit,
                word if let Some(class) = CLASSES.into_iter().find(|&class| class == word) => {
                    if !std::mem::replace(&mut result.class, class).is_empty() {
                        self.error(token.span, "a declaration can have only one storage class");
                    }
                }
                "inline" => result.is_inline = true,
                "__extension__" => {}
                "__auto_type" => result.is_inferred = true,
                "_Noreturn" => result.attributes.for_function.push("noreturn"),
                "_Thread_local" => result.attributes.is_thread_local = true,
                "_Alignas" => {
                    let bytes = self.nested(|parser| parser.in_parentheses(Self::alignment))?;
                    result.attributes.least_align = result.attributes.least_align.max(bytes);
                    result.attributes.written.push(WrittenAttribute {
                        name: token.text.to_owned(),
                        span: token.span,
                        subjects: ALIGNABLE,
                    });
                }
                "struct" | "union" => named.push(self.nested(|parser| parser.record(token))?),
                "enum" => named.push(self.nested(|parser| parser.enumeration(token))?),
                "typeof" => named.push(self.nested(Self::type_of)?),
                "__typeof_unqual__" => named.push(self.nested(Self::type_of)?.plain()),
                word if UNSUPPORTED.contains(&word) => {
                    return Err(self
                        .diagnostics
                        .unsupported(token.span, &format!("`{word}`")));
                }
                _ if has_no_type && let Some(ty) = self.typedef(token) => named.push(ty),
                _ => {
                    self.position -= usize::from(token.kind != Kind::End);
                    break;
                }
            }
        }
        result.is_implicit = words.is_empty() && named.is_empty() && !result.is_inferred;
        let ty = match named[..] {
            [] => basic_type(&mut words),
            [ty] if words.is_empty() => Some(ty),
            _ => None,
        };
        let Some(ty) = ty else {
            let hint = if named.is_empty() {
                ""
            } else {
                "; is a `;` missing after the `}`?"
            };
            return Err(self.error(
                self.span_from(start),
                format!("these words do not make one type{hint}"),
            ));
        };
        result.ty = self.unit.types.qualified(ty, qualifiers);
        Ok(result)
    }

    /// What was to be declared is marked as unknown too, so that its uses cause no more errors.
    fn unknown_type(&mut self) -> Reported {
        let name = self.advance();
        if self.meaning(name.text).is_none() {
            self.error(
                name.span,
                format!(
                    "{} is not a type{}",
                    quoted(name.text),
                    self.hint_for(name.text)
                ),
            );
        }
        while self.eat("*") {}
        for unknown in [name.text, self.token().text] {
            self.scope()
                .names
                .entry(unknown)
                .or_insert(Meaning::Unknown);
        }
        Reported
    }

    /// Those of a member, a parameter or a type name, which give only a type.
    pub(super) fn type_specifiers(&mut self) -> Parsed<Specifiers> {
        let (start, found) = (self.token().span, self.specifiers()?);
        let word = match found.class {
            _ if found.is_inferred => "__auto_type",
            _ if found.attributes.is_thread_local => "_Thread_local",
            "" | "register" => return Ok(found),
            class => class,
        };
        Err(self.error(
            self.span_from(start),
            format!("`{word}` cannot be used here"),
        ))
    }

    /// `'(' (type-name | expression) ')'`. An expression is evaluated only if its type has a
    /// variable length in it.
    fn type_of(&mut self) -> Parsed<Ty> {
        self.in_parentheses(|parser| {
            if parser.begins_type(parser.token()) {
                return parser.type_name();
            }
            let expr = parser.expression()?;
            if parser.types().is_variably_modified(parser.ty(expr)) {
                let value = parser.value(expr)?;
                parser.lengths.push(value);
            }
            Ok(parser.ty(expr))
        })
    }

    /// `type-name`, with what computes the lengths of its arrays.
    pub(super) fn type_with_lengths(&mut self) -> Parsed<(Ty, Vec<ExprId>)> {
        let outer = std::mem::take(&mut self.lengths);
        let ty = self.type_name();
        let lengths = std::mem::replace(&mut self.lengths, outer);
        Ok((ty?, lengths))
    }

    /// `type-name`, where the lengths of its arrays make no difference.
    pub(super) fn unevaluated_type(&mut self) -> Parsed<Ty> {
        Ok(self.type_with_lengths()?.0)
    }

    /// `specifiers abstract-declarator`
    fn type_name(&mut self) -> Parsed<Ty> {
        let start = self.position;
        let specifiers = self.type_specifiers()?;
        if self.position == start {
            return Err(self.expected("a type"));
        }
        let declared = self.declarator(&specifiers)?;
        self.check_subject(&declared.attributes, Subject::TypeName);
        match declared.name {
            Some(name) => Err(self.error(
                name.span,
                format!("expected `)` before {}", quoted(name.text)),
            )),
            None => Ok(declared.ty),
        }
    }
}
