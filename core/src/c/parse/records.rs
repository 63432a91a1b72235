//! Structs, unions and enums.

use rustc_hash::FxHashSet;

use super::*;

impl<'a> Parser<'a, '_> {
    /// `attributes name?`: the type that the tag names, which is declared if it is new.
    fn tagged_type(&mut self, keyword: Token, attributes: &mut Attributes) -> Parsed<Ty> {
        self.attributes(attributes)?;
        let tag = if self.at("{") || self.at(":") {
            None
        } else {
            Some(self.expect_name()?)
        };
        let name = tag.map_or("", |tag| tag.text);
        let searched = if self.at("{") || self.at(";") {
            1
        } else {
            self.scopes.len()
        };
        let mut scopes = self.scopes.iter().rev().take(searched);
        if let Some(&known) = scopes.find_map(|scope| scope.tags.get(name)) {
            if self.types().record(known).map_or("enum", Record::keyword) != keyword.text {
                let message = format!("this was declared as {}", self.spell(known));
                return Err(self.error(self.span_from(keyword.span), message));
            }
            return Ok(known);
        }
        let types = &mut self.unit.types;
        let ty = if keyword.text == "enum" {
            types.enums.push(Enum {
                tag: name.to_owned(),
                base: Ty::UINT,
                is_complete: false,
                forced_align: 0,
                may_alias: false,
            });
            types.make(Shape::Enum(types.enums.len() - 1))
        } else {
            types
                .records
                .push(Record::incomplete(name, keyword.text == "union"));
            types.make(Shape::Record(types.records.len() - 1))
        };
        self.scope().tags.extend(tag.map(|tag| (tag.text, ty)));
        Ok(ty)
    }

    fn defined_twice(&mut self, ty: Ty, span: Span) -> Reported {
        self.error(span, format!("{} is defined twice", self.spell(ty)))
    }

    /// `('struct' | 'union') tag? ('{' member-declaration* '}')?`
    pub(super) fn record(&mut self, keyword: Token) -> Parsed<Ty> {
        let mut attributes = Attributes::default();
        let ty = self.tagged_type(keyword, &mut attributes)?;
        let span = self.span_from(keyword.span);
        let (&Shape::Record(index), true) = (self.unit.types.shape(ty), self.at("{")) else {
            self.check_subject(&attributes, Subject::Other);
            return Ok(ty);
        };
        self.advance();
        let mut fields = Vec::new();
        while !self.at("}") && !self.is_at_end() {
            let start = self.position;
            if self.member_declaration(&mut fields).is_err() {
                self.recover(start);
            }
        }
        let packing = self.pragmas.packing.at(self.position);
        self.expect("}")?;
        self.attributes(&mut attributes)?;
        self.check_subject(&attributes, Subject::Record);
        if self.types().is_complete(ty) {
            return Err(self.defined_twice(ty, span));
        }
        fields
            .iter_mut()
            .for_each(|field| field.is_packed |= attributes.is_packed);
        self.unit
            .types
            .lay_out(index, &fields, attributes.least_align, packing);
        self.unit.types.records[index].may_alias = attributes.may_alias;
        if self.types().depth(ty) > DEEPEST_NESTING {
            return Err(self.too_deep(span));
        }
        self.check_members(ty, span);
        Ok(ty)
    }

    fn check_members(&mut self, ty: Ty, span: Span) {
        let types = &self.unit.types;
        let mut seen = FxHashSet::default();
        let named = types.named_members(ty);
        if let Some((twice, _)) = named.iter().find(|(member, _)| !seen.insert(&member.name)) {
            self.diagnostics.error(
                span,
                format!("it has two members called {}", quoted(&twice.name)),
            );
        }
        let mut inner = types.members(ty).iter().rev().skip(1);
        if let Some(open) = inner.find(|member| types.size(member.ty).is_none()) {
            let message = format!(
                "the array {} has no length, so it must be the last member",
                quoted(&open.name)
            );
            self.diagnostics.error(span, message);
        }
        if types.size(ty) >= Some(LARGEST_OBJECT) {
            self.diagnostics.fatal(span, "this type is too large");
        }
    }

    /// `specifiers (declarator? (':' constant)?),* ';'`
    fn member_declaration(&mut self, fields: &mut Vec<Field<'a>>) -> Parsed<()> {
        if self.eat(";") {
            return Ok(());
        }
        if self.at("_Static_assert") {
            return self.static_assertion();
        }
        let (start, specifiers) = (self.token().span, self.type_specifiers()?);
        let field = |name, ty, width, attributes: &Attributes| Field {
            name,
            ty,
            width,
            is_packed: attributes.is_packed,
            least_align: attributes.least_align,
        };
        if self.eat(";") {
            if self
                .types()
                .record(specifiers.ty)
                .is_some_and(|inner| inner.tag.is_empty())
            {
                self.check_subject(&specifiers.attributes, Subject::Member);
                fields.push(field("", specifiers.ty, None, &specifiers.attributes));
            } else if !matches!(self.types().shape(specifiers.ty), Shape::Enum(_)) {
                self.warn(
                    self.span_from(start),
                    "this has no name, so it adds no member",
                );
            }
            return Ok(());
        }
        loop {
            let mut declared = self.declarator(&specifiers)?;
            let width = if self.eat(":") {
                Some(self.width(declared.ty, declared.name.is_some())?)
            } else {
                None
            };
            self.attributes(&mut declared.attributes)?;
            self.check_subject(&declared.attributes, Subject::Member);
            let ty = self.with_mode(declared.ty, &declared.attributes, start)?;
            if width.is_some() && self.types().size(ty) < self.types().size(declared.ty) {
                let what = "a `mode` that narrows a bit-field after its width";
                return Err(self.diagnostics.unsupported(self.span_from(start), what));
            }
            declared.ty = ty;
            match declared.name {
                Some(name) => self.check_member_type(name, declared.ty)?,
                None if width.is_none() => return Err(self.expected("a member's name")),
                None => {}
            }
            let name = declared.name.map_or("", |name| name.text);
            fields.push(field(name, declared.ty, width, &declared.attributes));
            if !self.eat(",") {
                return if self.at("}") {
                    Ok(())
                } else {
                    self.expect_semicolon()
                };
            }
        }
    }

    fn check_member_type(&mut self, name: Token, ty: Ty) -> Parsed<()> {
        let types = self.types();
        let message = match types.array(ty) {
            _ if types.has_variable_size(ty) => "a member's size must be a constant".to_owned(),
            Some((_, Length::Unknown)) => return Ok(()),
            _ if types.is_complete(ty) => return Ok(()),
            _ if types.function(ty).is_some() => {
                "a member cannot be a function, only a pointer to one".to_owned()
            }
            _ => format!(
                "{} has no size here, so a member can only point to it",
                self.spell(ty)
            ),
        };
        Err(self.error(name.span, message))
    }

    fn width(&mut self, ty: Ty, has_name: bool) -> Parsed<u32> {
        let start = self.token().span;
        let width = self.constant_integer()?;
        let message = match self
            .types()
            .integer(ty)
            .map(|integer| integer.width().min(64))
        {
            None => "a bit-field must have an integer type".to_owned(),
            Some(most) if (has_name.into()..=most.into()).contains(&width) => {
                return Ok(width as u32);
            }
            Some(most) => format!(
                "a bit-field of type {} has from 1 to {most} bits",
                self.spell(ty)
            ),
        };
        Err(self.error(self.span_from(start), message))
    }

    /// `'enum' tag? (':' type-name)? ('{' (name ('=' constant)?),* '}')?`
    pub(super) fn enumeration(&mut self, keyword: Token) -> Parsed<Ty> {
        let mut attributes = Attributes::default();
        let ty = self.tagged_type(keyword, &mut attributes)?;
        let span = self.span_from(keyword.span);
        let has_base = self.at(":") && self.begins_type(self.ahead(1)) && self.eat(":");
        let given_base = has_base.then(|| self.enum_base()).transpose()?;
        let &Shape::Enum(index) = self.unit.types.shape(ty) else {
            return Ok(ty);
        };
        if !self.at("{") {
            self.check_subject(&attributes, Subject::Other);
            let enumeration = &mut self.unit.types.enums[index];
            if let (Some(base), false) = (given_base, enumeration.is_complete) {
                enumeration.base = base;
            }
            return Ok(ty);
        }
        self.advance();
        let (mut next, mut lowest, mut highest) = (0i128, 0, 0);
        while !self.at("}") {
            let name = self.expect_name()?;
            self.attributes_of_no_object()?;
            let value = if self.eat("=") {
                self.constant_integer()?
            } else {
                next
            };
            let holding = [Ty::INT, Ty::UINT, Ty::LONG]
                .into_iter()
                .find(|&ty| self.unit.wrap(value, ty) == value);
            let own = given_base.or(holding).unwrap_or(Ty::ULONG);
            if given_base.is_some() && self.unit.wrap(value, own) != value {
                self.error(
                    name.span,
                    format!("this value does not fit {}", self.spell(own)),
                );
            }
            self.define(name, Meaning::Enumerator(value, own));
            (next, lowest, highest) =
                (value.wrapping_add(1), value.min(lowest), value.max(highest));
            if !self.eat(",") {
                break;
            }
        }
        self.expect("}")?;
        self.attributes(&mut attributes)?;
        let sizes: &[u64] = if attributes.is_packed {
            &[1, 2, 4]
        } else {
            &[4]
        };
        let mut candidates = sizes.iter().map(|&bytes| Ty::integer_of(bytes, lowest < 0));
        let holding = candidates.find(|&ty| {
            [lowest, highest]
                .iter()
                .all(|&end| self.unit.wrap(end, ty) == end)
        });
        self.check_subject(&attributes, Subject::Enum);
        let base = given_base
            .or(holding)
            .unwrap_or(Ty::integer_of(8, lowest < 0));
        let base = self.with_mode(base, &attributes, span)?;
        let enumeration = &mut self.unit.types.enums[index];
        if std::mem::replace(&mut enumeration.is_complete, true) {
            return Err(self.defined_twice(ty, span));
        }
        (enumeration.base, enumeration.forced_align) = (base, attributes.least_align);
        enumeration.may_alias = attributes.may_alias;
        Ok(ty)
    }

    /// `specifiers`, after an enum's `:`.
    fn enum_base(&mut self) -> Parsed<Ty> {
        let (start, base) = (self.token().span, self.type_specifiers()?);
        self.check_subject(&base.attributes, Subject::Other);
        match self.types().shape(base.ty) {
            Shape::Integer(_) => Ok(base.ty.plain()),
            _ => Err(self.error(
                self.span_from(start),
                "an enum must be held in an integer type",
            )),
        }
    }
}
