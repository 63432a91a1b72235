//! The top-level lines: settings, comdats, variables, aliases and function headers.

use cranelift_entity::EntityRef;

use super::*;
use crate::ir::verify::attributes::Place;

const COMDAT_SELECTIONS: [&str; 5] = ["any", "exactmatch", "largest", "nodeduplicate", "samesize"];

/// The words between a global's linkage and its type. At most one of each row, in this order.
const QUALIFIERS: [&[&str]; 6] = [
    &["dso_local", "dso_preemptable"],
    &["default", "hidden", "protected"],
    &["dllimport", "dllexport"],
    &["thread_local"],
    &["unnamed_addr", "local_unnamed_addr"],
    &["externally_initialized"],
];

const VARIABLE_FLAGS: [&str; 4] = [
    "no_sanitize_address",
    "no_sanitize_hwaddress",
    "sanitize_address_dyninit",
    "sanitize_memtag",
];

struct Parameter {
    ty: Type,
    attrs: AttrSet,
    name: Name,
    span: Span,
}

impl Reader<'_> {
    /// `'source_filename' '=' string | 'target' word '=' string | 'module' 'asm' string`
    pub(super) fn setting(&mut self) -> Parsed<()> {
        let mut keyword = self.take().text;
        if keyword == "module" {
            self.expect_word("asm")?;
            let line = self.string()?;
            self.preamble.assembly.push(line);
            return Ok(());
        }
        if keyword == "target" {
            keyword = self.take().text;
        }
        self.expect(Kind::Equals)?;
        let text = self.string()?;
        let setting = match keyword {
            "datalayout" => &mut self.preamble.data_layout,
            "triple" => &mut self.preamble.triple,
            _ => &mut self.preamble.source_filename,
        };
        let first = *setting.get_or_insert(text);
        if first != text && keyword != "source_filename" {
            let first = cut(self.pool.text(first)).into_owned();
            self.warn(
                self.previous,
                format!("this `target {keyword}` is ignored, since \"{first}\" came first"),
            );
        }
        Ok(())
    }

    /// `name '=' 'comdat' selection`
    pub(super) fn comdat_definition(&mut self) -> Parsed<()> {
        let name = self.name(Kind::Comdat)?.symbol().unwrap_or(Symbol::EMPTY);
        self.expect(Kind::Equals)?;
        self.expect_word("comdat")?;
        if !COMDAT_SELECTIONS.contains(&self.word()) {
            return Err(self.expected("a selection kind such as `any`"));
        }
        let selection = self.take().text;
        self.preamble
            .comdats
            .push((name, self.pool.symbol(selection)));
        Ok(())
    }

    pub(super) fn global(&mut self) -> Parsed<()> {
        if self.at(Kind::Global) {
            self.variable_or_alias()
        } else {
            self.function()
        }
    }

    /// Takes the name of the global that is being defined.
    fn own_name(&mut self, header: &mut Header, start: u32) -> Parsed<Global> {
        let name = self.name(Kind::Global)?;
        header.span = self.since(start);
        let Some(&global) = self.scope.globals.get(&name) else {
            return self.error_since(self.previous.start, "a global needs a name or a number");
        };
        header.name = name;
        Ok(global)
    }

    fn qualifiers(&mut self, header: &mut Header, rows: &[&[&str]]) -> Parsed<()> {
        for row in rows {
            if row.contains(&self.word()) {
                let word = self.take();
                if word.text == "thread_local" && self.at(Kind::OpenParen) {
                    self.parenthesized(Self::thread_local_model)?;
                }
                header.qualifiers.push(self.text_since(word.start));
            }
        }
        Ok(())
    }

    fn thread_local_model(&mut self) -> Parsed<()> {
        let is_known = ["localdynamic", "initialexec", "localexec"]
            .into_iter()
            .any(|model| self.eat_word(model));
        if is_known {
            Ok(())
        } else {
            Err(self.expected("`localdynamic`, `initialexec` or `localexec`"))
        }
    }

    /// `name '=' linkage? qualifiers (variable | alias) (',' clause)* attributes`
    fn variable_or_alias(&mut self) -> Parsed<()> {
        let mut header = Header::blank();
        let global = self.own_name(&mut header, self.token.start)?;
        self.expect(Kind::Equals)?;
        let linkage = self.eat_keyword();
        header.linkage = linkage.unwrap_or(Linkage::External);
        self.qualifiers(&mut header, &QUALIFIERS[..5])?;
        header.address_space = self.address_space()?.unwrap_or(0);
        self.qualifiers(&mut header, &QUALIFIERS[5..])?;
        header.kind = match self.word() {
            "global" | "constant" => self.variable(matches!(
                linkage,
                Some(Linkage::External | Linkage::ExternWeak)
            ))?,
            "alias" | "ifunc" => self.alias(&mut header)?,
            _ => return Err(self.expected("`global` or `constant`")),
        };
        while self.eat(Kind::Comma) {
            if !self.clause(&mut header)? {
                return Err(self.expected("a property such as `align 4`"));
            }
        }
        if let GlobalKind::Variable { attrs, .. } = &mut header.kind {
            *attrs = self.function_attributes()?;
        }
        self.editor(None).place_global(global, header, None, None);
        Ok(())
    }

    /// `('global' | 'constant') type constant?`
    fn variable(&mut self, is_declaration: bool) -> Parsed<GlobalKind> {
        let is_constant = self.take().text == "constant";
        let ty = self.value_type()?;
        let has_ended = matches!(self.token.kind, Kind::End | Kind::Comma);
        if has_ended && !is_declaration {
            let message = "a global needs an initial value, such as `zeroinitializer`, unless it is `external`";
            return self.error_since(self.previous.start, message);
        }
        let initializer = if is_declaration {
            None
        } else {
            Some(self.constant(ty)?)
        };
        Ok(GlobalKind::Variable {
            ty,
            is_constant,
            initializer,
            attrs: AttrSet::EMPTY,
        })
    }

    /// `('alias' | 'ifunc') type ',' (type constant | expression)`
    fn alias(&mut self, header: &mut Header) -> Parsed<GlobalKind> {
        let is_alias = self.take().text == "alias";
        let ty = self.ty()?;
        self.expect(Kind::Comma)?;
        let is_untyped = matches!(
            self.word(),
            "getelementptr" | "bitcast" | "addrspacecast" | "inttoptr"
        );
        let target = if is_untyped {
            self.expression()?
        } else {
            self.typed_constant()?
        };
        if let TypeKind::Pointer(space) = *self.pool.kind(self.pool.const_type(target)) {
            header.address_space = space;
        }
        Ok(if is_alias {
            GlobalKind::Alias { ty, target }
        } else {
            GlobalKind::IFunc {
                ty,
                resolver: target,
            }
        })
    }

    /// One of the things that may end a header. Gives whether there was one.
    fn clause(&mut self, header: &mut Header) -> Parsed<bool> {
        let is_function = header.signature().is_some();
        match self.word() {
            "align" => {
                self.take();
                header.align = Some(self.alignment()?);
            }
            "comdat" => header.comdat = Some(self.comdat_use(header.name)?),
            word if matches!(
                (word, is_function),
                ("section" | "partition", _) | ("gc", true) | ("code_model", false)
            ) =>
            {
                self.take();
                header
                    .clauses
                    .push((self.pool.symbol(word), Some(self.string()?)));
            }
            word if VARIABLE_FLAGS.contains(&word) && !is_function => {
                self.take();
                header.clauses.push((self.pool.symbol(word), None));
            }
            _ if self.at(Kind::MetaName) => self.header_attachment(header)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `'comdat' ('(' name ')')?`
    fn comdat_use(&mut self, own: Name) -> Parsed<Symbol> {
        let start = self.take().start;
        let name = if self.at(Kind::OpenParen) {
            self.parenthesized(|reader| reader.name(Kind::Comdat))?
        } else {
            own
        };
        name.symbol()
            .map_or_else(|| self.error_since(start, "a comdat needs a name"), Ok)
    }

    fn header_attachment(&mut self, header: &mut Header) -> Parsed<()> {
        let mut list = self.pool.attachment_list(header.attachments).to_vec();
        list.extend(self.attachment()?);
        self.check_length(list.len())?;
        header.attachments = self.pool.attachments(&list);
        Ok(())
    }

    /// `'declare' attachment* header | 'define' header attachment* body`
    fn function(&mut self) -> Parsed<()> {
        let keyword = self.take();
        let mut header = Header::blank();
        while self.at(Kind::MetaName) {
            self.header_attachment(&mut header)?;
        }
        let (global, parameters) = self.function_header(&mut header, keyword.start)?;
        if keyword.text == "declare" {
            if self.at(Kind::OpenBrace) {
                return self
                    .error_here("a function with a body begins with `define`, not `declare`");
            }
            // Calls of these become debug records, so nothing will refer to them.
            if calls::debug_intrinsic(self.pool.name_text(header.name)).is_none() {
                self.editor(None).place_global(global, header, None, None);
            }
            return Ok(());
        }
        self.locals.clear();
        let mut params = Vec::new();
        for (position, parameter) in parameters.iter().enumerate() {
            let name = self.claim_name(parameter.name, parameter.span)?;
            self.locals
                .add(name, Arg::new(position).into(), parameter.ty);
            params.push((parameter.ty, name));
        }
        let body = Function::new(self.pool.clone(), params);
        self.editor(None)
            .place_global(global, header, Some(body), None);
        self.body(global)
    }

    /// `linkage? qualifiers convention attributes type name '(' parameters ')' attributes clause*`
    fn function_header(
        &mut self,
        header: &mut Header,
        start: u32,
    ) -> Parsed<(Global, Vec<Parameter>)> {
        header.linkage = self.eat_keyword().unwrap_or(Linkage::External);
        self.qualifiers(header, &QUALIFIERS[..3])?;
        let convention = self.convention()?;
        let result_attrs = self.attributes(Place::RESULT)?;
        let result_start = self.token.start;
        let result = self.ty()?;
        self.check_result_type(result, result_start)?;
        let global = self.own_name(header, start)?;
        let mut parameters = Vec::new();
        let variadic = self.parameter_list(|reader| {
            reader
                .parameter()
                .map(|parameter| parameters.push(parameter))
        })?;
        self.qualifiers(header, &QUALIFIERS[4..5])?;
        header.address_space = self
            .address_space()?
            .unwrap_or(self.pool.layout().spaces.code);

        let types: Vec<Type> = parameters.iter().map(|parameter| parameter.ty).collect();
        let param_attrs = parameters.iter().map(|parameter| parameter.attrs).collect();
        let plain = SignatureData::plain(self.pool.function_type(result, &types, variadic));
        self.function_clauses(
            header,
            SignatureData {
                convention,
                result_attrs,
                param_attrs,
                ..plain
            },
        )?;
        Ok((global, parameters))
    }

    /// `type attributes name?`
    fn parameter(&mut self) -> Parsed<Parameter> {
        let ty = self.value_type()?;
        let attrs = self.attributes(Place::PARAMETER)?;
        if self.at(Kind::Word) && self.foreign_text().is_none() {
            return self.error_here(format!(
                "the name of a parameter begins with `%`: write `%{}`",
                cut(self.word())
            ));
        }
        let name = if self.at(Kind::Local) {
            self.name(Kind::Local)?
        } else {
            Name::NONE
        };
        Ok(Parameter {
            ty,
            attrs,
            name,
            span: self.previous,
        })
    }

    fn function_clauses(&mut self, header: &mut Header, mut data: SignatureData) -> Parsed<()> {
        let mut extras = Vec::new();
        header.kind = GlobalKind::Function {
            signature: self.pool.signature(data.clone()),
            extras: Vec::new(),
        };
        loop {
            // An `align` may stand among the attributes.
            let more = self.function_attributes()?;
            data.function_attrs = self.joined(data.function_attrs, more)?;
            if matches!(self.word(), "prefix" | "prologue" | "personality") {
                let keyword = self.take().text;
                extras.push((self.pool.symbol(keyword), self.typed_constant()?));
            } else if !self.clause(header)? {
                break;
            }
        }
        extras.sort_by_key(|&(keyword, _)| {
            (
                self.pool.text(keyword) == "personality",
                self.pool.text(keyword),
            )
        });
        header.kind = GlobalKind::Function {
            signature: self.pool.signature(data),
            extras,
        };
        Ok(())
    }
}
