//! Types, and the definitions of structs and aliases.

use super::cursor::{name_of, too_deep};
use super::*;
use crate::text::keywords;

const WIDEST_INTEGER: u32 = 1 << 23;

/// An alias is written out wherever it is used, so a chain of them could double at each step.
const MOST_PARTS_IN_AN_ALIAS: usize = 500;

/// Marks a struct whose fields are being measured. To meet it again is to have found a cycle.
const BEING_MEASURED: u32 = u32::MAX;

/// The types of C, for those who write them out of habit.
const C_TYPES: [(&str, &str); 6] = [
    ("int", "i32"),
    ("unsigned", "i32"),
    ("long", "i64"),
    ("short", "i16"),
    ("char", "i8"),
    ("bool", "i1"),
];

impl<'a> Reader<'a> {
    /// Reads a file's `type` lines. Gives whether its types are safe to use.
    pub(super) fn type_definitions(&mut self, items: &[Item<'a>]) -> bool {
        let errors_before = self.errors.len();
        let mut structs = Vec::new();
        self.type_depths = None;
        self.each(items, ItemKind::Type, |reader| {
            reader.type_definition(&mut structs)
        });
        self.type_depths = Some(SecondaryMap::new());
        if let Some(error) = structs
            .iter()
            .find_map(|&(ty, span)| self.measure(ty, 0, span).err())
        {
            self.errors.push(error);
        }
        self.errors.len() == errors_before
    }

    /// `name '=' 'type' ('opaque' | type)`
    fn type_definition(&mut self, structs: &mut Vec<(Type, Span)>) -> Parsed<()> {
        let span = self.token.span();
        let name = self.name(Kind::Local)?;
        self.expect(Kind::Equals)?;
        self.expect_word("type")?;
        let body = if self.eat_word("opaque") {
            None
        } else {
            Some(self.ty()?)
        };
        // Each struct is in scope already, so what is not is an alias.
        match (self.scope.types.get(&name), body) {
            (Some(&named), Some(body))
                if matches!(self.pool.kind(body), TypeKind::Struct { .. }) =>
            {
                self.pool.define_struct(named, body);
                structs.push((named, span));
            }
            (Some(_), Some(_)) => {
                return self.error_since(span.start, "a struct cannot be defined as this type");
            }
            (None, Some(aliased)) if self.is_too_large_for_an_alias(aliased) => {
                return Err(Complaint::new(
                    span,
                    "this alias is too large or too deeply nested: make it a struct",
                ));
            }
            (None, Some(aliased)) => drop(self.scope.types.insert(name, aliased)),
            (_, None) => {}
        }
        Ok(())
    }

    fn is_too_large_for_an_alias(&self, ty: Type) -> bool {
        let mut pending = vec![ty];
        let mut parts = std::iter::from_fn(|| {
            pending
                .pop()
                .map(|ty| pending.extend(self.pool.kind(ty).parts()))
        });
        parts.nth(MOST_PARTS_IN_AN_ALIAS).is_some()
    }

    /// How deeply a type nests, where it is itself `level` deep. Too deep is an error.
    fn measure(&mut self, ty: Type, level: u32, span: Span) -> Parsed<u32> {
        let Some(depths) = &mut self.type_depths else {
            return Ok(0);
        };
        let depth = match depths[ty] {
            BEING_MEASURED => {
                let shown = self.pool.show_type(ty);
                return Err(Complaint::new(
                    span,
                    format!("`{shown}` contains itself; it can only hold a `ptr` to itself"),
                ));
            }
            0 if level < DEEPEST_NESTING => {
                depths[ty] = BEING_MEASURED;
                let pool = self.pool.clone();
                let deepest = pool.shape(ty).parts().try_fold(0, |deepest, part| {
                    Ok::<_, Complaint>(self.measure(part, level + 1, span)?.max(deepest))
                });
                if let Some(depths) = &mut self.type_depths {
                    depths[ty] = deepest.as_ref().map_or(0, |deepest| deepest + 1);
                }
                deepest? + 1
            }
            depth => depth.max(1),
        };
        if level + depth > DEEPEST_NESTING {
            Err(too_deep(span))
        } else {
            Ok(depth)
        }
    }

    pub(super) fn starts_type(&self) -> bool {
        matches!(
            self.token.kind,
            Kind::Local | Kind::OpenBracket | Kind::OpenBrace | Kind::OpenAngle
        ) || keywords::is_type(self.word())
            || self.word() == "target"
    }

    /// `base ('*' | addrspace '*' | '(' parameters ')')*`
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let start = self.token.start;
        let mut ty = self.base_type()?;
        loop {
            ty = match self.token.kind {
                Kind::Star => self.typed_pointer(ty, start)?,
                Kind::Word if self.token.text == "addrspace" => self.typed_pointer(ty, start)?,
                Kind::OpenParen => self.nested(|reader| reader.function_type(ty, start))?,
                _ => return Ok(ty),
            };
        }
    }

    fn base_type(&mut self) -> Parsed<Type> {
        let start = self.token.start;
        let kind = match self.token.kind {
            Kind::Word => return self.keyword_type(),
            Kind::Local => return self.named_type(),
            Kind::OpenBracket => self.nested(Self::array_type)?,
            Kind::OpenAngle if self.peek().kind != Kind::OpenBrace => {
                self.nested(Self::vector_type)?
            }
            Kind::OpenBrace | Kind::OpenAngle => self.nested(Self::struct_type)?,
            _ => return Err(self.expected("a type")),
        };
        self.compound_type(kind, start)
    }

    fn compound_type(&mut self, kind: TypeKind, start: u32) -> Parsed<Type> {
        let ty = self.pool.ty(kind);
        self.measure(
            ty,
            0,
            Span {
                start,
                end: start + 1,
            },
        )?;
        Ok(ty)
    }

    fn keyword_type(&mut self) -> Parsed<Type> {
        let word = self.take();
        Ok(match word.text {
            "i32" => Type::I32,
            "i64" => Type::I64,
            "i8" => Type::I8,
            "i1" => Type::I1,
            "void" => Type::VOID,
            "label" => Type::LABEL,
            "metadata" => Type::METADATA,
            "token" => Type::TOKEN,
            "ptr" => self
                .address_space()?
                .map_or(Type::PTR, |space| self.pool.ty(TypeKind::Pointer(space))),
            // LLVM 20 dropped this type, and its intrinsics take this one in its place.
            "x86_mmx" => self.pool.vector_type(Type::I64, 1),
            "x86_amx" => self.pool.ty(TypeKind::Foreign(self.pool.symbol(word.text))),
            "target" => {
                self.arguments_as_text()?;
                self.pool.ty(TypeKind::Foreign(self.text_since(word.start)))
            }
            other => self
                .pool
                .ty(number_type(other).map_err(|cause| Complaint::new(word.span(), cause))?),
        })
    }

    fn named_type(&mut self) -> Parsed<Type> {
        let token = self.take();
        match self.scope.types.get(&name_of(&self.pool, token)?) {
            Some(&ty) => Ok(ty),
            // What a typed pointer points to is forgotten anyway.
            None if self.at(Kind::Star) => Ok(Type::I8),
            None => {
                let name = cut(token.text);
                let message = if self.locals.knows(name_of(&self.pool, token)?) {
                    let known = self.locals.values.get(&name_of(&self.pool, token)?);
                    let ty = self.pool.show_type(known.map_or(Type::I32, |&(_, ty)| ty));
                    format!("expected a type before `{name}`, as in `{ty} {name}`")
                } else {
                    format!(
                        "expected a type, but no line such as `{name} = type {{ ... }}` defines `{name}`"
                    )
                };
                Err(Complaint::new(token.span(), message))
            }
        }
    }

    /// `('addrspace' '(' (number | string) ')')?`
    #[inline]
    pub(super) fn address_space(&mut self) -> Parsed<Option<u32>> {
        if self.eat_word("addrspace") {
            self.parenthesized(Self::address_space_number).map(Some)
        } else {
            Ok(None)
        }
    }

    fn address_space_number(&mut self) -> Parsed<u32> {
        let spaces = self.pool.layout().spaces;
        let named = [
            ("\"A\"", spaces.stack),
            ("\"G\"", spaces.variables),
            ("\"P\"", spaces.code),
        ];
        if let Some(&(_, space)) = named.iter().find(|&&(name, _)| name == self.token.text) {
            self.take();
            return Ok(space);
        }
        match self.number()? {
            space @ ..=0xff_ffff => Ok(space),
            _ => self.error_since(self.previous.start, "an address space must fit in 24 bits"),
        }
    }

    fn typed_pointer(&mut self, pointee: Type, start: u32) -> Parsed<Type> {
        let space = self.address_space()?.unwrap_or(0);
        self.expect(Kind::Star)?;
        if matches!(
            pointee,
            Type::VOID | Type::LABEL | Type::METADATA | Type::TOKEN
        ) {
            return self.error_since(start, "there is no such pointer type: write `ptr`");
        }
        Ok(self.pool.ty(TypeKind::Pointer(space)))
    }

    /// `'[' number 'x' type ']'`
    fn array_type(&mut self) -> Parsed<TypeKind> {
        self.take();
        let length = self.number()?;
        self.expect_word("x")?;
        let element = self.element_type("an array")?;
        self.expect(Kind::CloseBracket)?;
        Ok(TypeKind::Array { element, length })
    }

    /// `'<' ('vscale' 'x')? number 'x' type '>'`
    fn vector_type(&mut self) -> Parsed<TypeKind> {
        let start = self.take().start;
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let lanes = self.number()?;
        self.expect_word("x")?;
        let element = self.ty()?;
        self.expect(Kind::CloseAngle)?;
        match self.pool.kind(element) {
            _ if lanes == 0 => self.error_since(start, "a vector needs at least one lane"),
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer(_) => Ok(TypeKind::Vector {
                element,
                lanes,
                scalable,
            }),
            _ => self.error_since(start, "a vector can only hold integers, floats or pointers"),
        }
    }

    /// `'{' types '}' | '<' '{' types '}' '>'`
    fn struct_type(&mut self) -> Parsed<TypeKind> {
        let packed = self.eat(Kind::OpenAngle);
        self.take();
        let fields = self
            .collect(Kind::CloseBrace, |reader| reader.element_type("a struct"))?
            .into();
        if packed {
            self.expect(Kind::CloseAngle)?;
        }
        Ok(TypeKind::Struct { fields, packed })
    }

    fn element_type(&mut self, container: &str) -> Parsed<Type> {
        let start = self.token.start;
        let ty = self.ty()?;
        match self.pool.kind(ty) {
            TypeKind::Void
            | TypeKind::Label
            | TypeKind::Metadata
            | TypeKind::Token
            | TypeKind::Function { .. } => self.error_since(
                start,
                format!("{container} cannot hold a `{}`", self.shown(ty)),
            ),
            _ => Ok(ty),
        }
    }

    /// The type of something that can be passed around.
    pub(super) fn value_type(&mut self) -> Parsed<Type> {
        let start = self.token.start;
        let ty = self.ty()?;
        match self.pool.kind(ty) {
            TypeKind::Void => {
                self.error_since(start, "`void` is only for a function that returns nothing")
            }
            TypeKind::Function { .. } => {
                self.error_since(start, "no value has a function type: write `ptr`")
            }
            _ => Ok(ty),
        }
    }

    /// `'(' (type ',')* (type | '...')? ')'`
    fn function_type(&mut self, result: Type, start: u32) -> Parsed<Type> {
        self.check_result_type(result, start)?;
        let mut params = Vec::new();
        let variadic =
            self.parameter_list(|reader| reader.value_type().map(|ty| params.push(ty)))?;
        self.compound_type(
            TypeKind::Function {
                result,
                params: params.into(),
                variadic,
            },
            start,
        )
    }

    /// Gives whether the list ends in `...`.
    pub(super) fn parameter_list(
        &mut self,
        mut parameter: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<bool> {
        let mut variadic = false;
        self.expect(Kind::OpenParen)?;
        self.list(Kind::CloseParen, |reader| {
            if variadic {
                return reader.error_here("nothing can follow `...`");
            }
            variadic = reader.eat(Kind::Ellipsis);
            if variadic { Ok(()) } else { parameter(reader) }
        })?;
        Ok(variadic)
    }

    pub(super) fn check_result_type(&self, result: Type, start: u32) -> Parsed<()> {
        match self.pool.kind(result) {
            TypeKind::Label | TypeKind::Metadata | TypeKind::Function { .. } => self.error_since(
                start,
                format!("a function cannot return a `{}`", self.shown(result)),
            ),
            _ => Ok(()),
        }
    }

    /// A type, for a message.
    pub(super) fn shown(&self, ty: Type) -> String {
        cut(&self.pool.show_type(ty).to_string()).into_owned()
    }
}

fn number_type(word: &str) -> Result<TypeKind, String> {
    if let Some(digits) = keywords::integer_width(word) {
        let bits = digits
            .parse()
            .ok()
            .filter(|bits| (1..=WIDEST_INTEGER).contains(bits));
        return bits
            .map(TypeKind::Int)
            .ok_or_else(|| format!("an integer has from 1 to {WIDEST_INTEGER} bits"));
    }
    word.parse().map(TypeKind::Float).map_err(|_| {
        match C_TYPES.iter().find(|(in_c, _)| *in_c == word) {
            Some((_, in_ir)) => format!("`{word}` is a type of C; in IR write `{in_ir}`"),
            None => {
                let hint = hints::did_you_mean(
                    "",
                    word,
                    ["void", "ptr", "float", "double", "label", "i32", "i64"],
                );
                format!("expected a type, but found `{}`{hint}", cut(word))
            }
        }
    })
}
