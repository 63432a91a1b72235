//! Declarations of variables, typedefs and functions, in a file or in a block.

use super::declarators::Declared;
use super::specifiers::Specifiers;
use super::*;

impl<'a> Parser<'a, '_> {
    /// `declaration | function-definition | ';'`
    pub(super) fn external_declaration(&mut self) -> Parsed<()> {
        let first = self.token();
        match first.text {
            ";" => drop(self.advance()),
            "asm" => self.file_assembly()?,
            "}" => return Err(self.error(first.span, "this `}` closes nothing")),
            "if" | "else" | "for" | "while" | "do" | "switch" | "return" => {
                return Err(self.error(first.span, "a statement must be inside a function"));
            }
            _ => self.declaration(&mut Vec::new())?,
        }
        Ok(())
    }

    /// `specifiers (declarator ('=' initializer)?),* ';'`. What must happen at run time is added to
    /// `statements`.
    pub(super) fn declaration(&mut self, statements: &mut Vec<Stmt>) -> Parsed<()> {
        if self.at("_Static_assert") {
            return self.static_assertion();
        }
        let specifiers = self.specifiers()?;
        if self.eat(";") {
            self.check_subject(&specifiers.attributes, Subject::Other);
            statements.extend(self.take_lengths());
            return Ok(());
        }
        let mut is_first = true;
        loop {
            let mut declared = self.declarator(&specifiers)?;
            let Some(name) = declared.name else {
                return Err(self.expected(if specifiers.is_implicit {
                    "a declaration"
                } else {
                    "a name"
                }));
            };
            if self.eat("asm") {
                declared.attributes.symbol = Some(self.in_parentheses(Self::string_text)?);
                self.attributes(&mut declared.attributes)?;
                declared.ty = self.with_mode(declared.ty, &declared.attributes, name.span)?;
            }
            if specifiers.is_implicit {
                let message = format!(
                    "{} has no type, so it is taken to be `int`",
                    quoted(name.text)
                );
                self.warn(name.span, message);
            }
            self.check_specifiers(&specifiers, &declared, name)?;
            if is_first && self.is_at_body(&declared) {
                return self.function_definition(&specifiers, declared, name);
            }
            statements.extend(self.take_lengths());
            if self.types().is_variably_modified(declared.ty) {
                let position = self.position;
                self.scope().variably_modified.push(position);
            }
            self.declare(&specifiers, declared, name, statements)?;
            is_first = false;
            if !self.eat(",") {
                break;
            }
        }
        self.expect_semicolon()
    }

    /// Whether each keyword and attribute means something for what is declared.
    fn check_specifiers(
        &mut self,
        specifiers: &Specifiers,
        declared: &Declared,
        name: Token,
    ) -> Parsed<()> {
        let attributes = &declared.attributes;
        let subject = match specifiers.class {
            "typedef" => Subject::Typedef,
            _ if self.types().function(declared.ty).is_some() => Subject::Function,
            "static" | "extern" => Subject::StaticVariable,
            _ if self.is_at_file_scope() => Subject::StaticVariable,
            _ => Subject::LocalVariable,
        };
        self.check_subject(attributes, subject);
        let is_labelled = attributes.symbol.is_some();
        let problem = match (subject, specifiers.class) {
            _ if attributes.is_thread_local && subject != Subject::StaticVariable => {
                "can be `_Thread_local` only if it is a global or `static` variable"
            }
            _ if specifiers.is_inferred && !self.at("=") => {
                "is `__auto_type`, so it needs an initializer"
            }
            (_, "static") if attributes.is_weak => "is `static`, so it cannot be `weak`",
            (Subject::StaticVariable, "register") => {
                "is a global `register` variable, which is not supported"
            }
            (Subject::LocalVariable, "" | "auto") | (Subject::Typedef, _) if is_labelled => {
                self.warn(
                    name.span,
                    "this has no symbol, so its `asm` label is ignored",
                );
                return Ok(());
            }
            _ => return Ok(()),
        };
        Err(self.error(name.span, format!("{} {problem}", quoted(name.text))))
    }

    fn is_at_body(&self, declared: &Declared) -> bool {
        let declares_params =
            |params: &declarators::Params| !params.names.is_empty() && self.is_at_declaration();
        declared
            .params
            .as_ref()
            .is_some_and(|params| self.at("{") || declares_params(params))
    }

    pub(super) fn take_lengths(&mut self) -> Vec<Stmt> {
        let as_statement = |length| Stmt {
            kind: StmtKind::Expr(length),
            span: self.unit.span(length),
        };
        self.lengths.drain(..).map(as_statement).collect()
    }

    fn declare(
        &mut self,
        specifiers: &Specifiers,
        mut declared: Declared<'a>,
        name: Token<'a>,
        statements: &mut Vec<Stmt>,
    ) -> Parsed<()> {
        if specifiers.class == "typedef" {
            return self.declare_typedef(name, &declared);
        }
        let inferred = if specifiers.is_inferred && self.eat("=") {
            Some(self.assignment_value()?)
        } else {
            None
        };
        if let Some(value) = inferred {
            declared.ty = (self.unit.types).qualified(self.unit.ty(value), declared.ty.qualifiers);
        }
        let is_function = self.types().function(declared.ty).is_some();
        let has_linkage = is_function || self.is_at_file_scope() || specifiers.class == "extern";
        let object = if has_linkage {
            self.declare_linked(specifiers, &declared, name)?
        } else {
            self.declare_local(specifiers, &declared, name)
        };
        let is_automatic = self.unit.objects[object].storage == Storage::Automatic;
        let has_variable_size = self.types().has_variable_size(declared.ty);
        if let Some(value) = inferred {
            self.require_complete(declared.ty, name.span)?;
            let init = self.whole_value(declared.ty, value)?;
            self.define_value(object, init)?;
        } else if self.eat("=") {
            self.initialize(object, name)?;
        } else if !is_function && specifiers.class != "extern" {
            let definition = &mut self.unit.objects[object].definition;
            if matches!(definition, Definition::None) {
                *definition = Definition::Tentative;
            }
        }
        if has_variable_size && !is_automatic {
            return Err(self.error(name.span, "a static array's length must be a constant"));
        }
        if !has_linkage {
            self.require_complete(self.unit.objects[object].ty, name.span)?;
        }
        if is_automatic {
            self.scope().arrays += usize::from(has_variable_size);
            statements.push(Stmt {
                kind: StmtKind::Declare(object),
                span: self.span_from(name.span),
            });
        }
        Ok(())
    }

    fn declare_typedef(&mut self, name: Token<'a>, declared: &Declared) -> Parsed<()> {
        let mut ty = declared.ty;
        ty.may_alias |= declared.attributes.may_alias;
        match u16::try_from(declared.attributes.least_align) {
            Ok(0) => {}
            Ok(align) => ty.forced_align = align,
            Err(_) => {
                let what = "a typedef that is `aligned` to more than 32768 bytes";
                return Err(self.diagnostics.unsupported(name.span, what));
            }
        }
        if let Shape::Record(index) = *self.types().shape(ty)
            && self.unit.types.records[index].tag.is_empty()
        {
            self.unit.types.records[index].tag = name.text.to_owned();
        }
        self.define(name, Meaning::Typedef(ty));
        Ok(())
    }

    fn declare_local(
        &mut self,
        specifiers: &Specifiers,
        declared: &Declared,
        name: Token<'a>,
    ) -> ObjectId {
        let storage = if specifiers.class == "static" {
            Storage::Internal
        } else {
            Storage::Automatic
        };
        let object = self.new_object(name.text, name.span, declared.ty, storage);
        self.unit.objects[object].attributes = declared.attributes.clone();
        self.define(name, Meaning::Object(object));
        object
    }

    /// Declares something with linkage. All its declarations together make one object.
    pub(super) fn declare_linked(
        &mut self,
        specifiers: &Specifiers,
        declared: &Declared,
        name: Token<'a>,
    ) -> Parsed<ObjectId> {
        let storage = match specifiers.class {
            "static" => Storage::Internal,
            "" if specifiers.is_inline => Storage::Inline,
            _ => Storage::External,
        };
        let id = self.linked_object(name, declared.ty, storage);
        let earlier = self.unit.objects[id].ty;
        let ty = if self.types().are_compatible(earlier, declared.ty) {
            self.types().composite(earlier, declared.ty)
        } else {
            self.conflict(name, id, declared.ty)?
        };
        self.require_same_symbol(id, &declared.attributes, name)?;
        let is_at_file_scope = self.is_at_file_scope();
        let object = &mut self.unit.objects[id];
        object.ty = ty;
        object.attributes.add(&declared.attributes);
        let by_pragma = self.pragmas.visibility.at(self.position - 1);
        object.attributes.visibility = object.attributes.visibility.or(by_pragma);
        if object.attributes.is_gnu_inline
            && object.storage != Storage::Internal
            && storage != Storage::Internal
        {
            if specifiers.is_inline {
                let is_extern = specifiers.class == "extern";
                object.storage = if is_extern {
                    Storage::Inline
                } else {
                    Storage::External
                };
            }
        } else if storage == Storage::Internal
            || (object.storage == Storage::Inline && is_at_file_scope)
        {
            object.storage = storage;
        }
        if !matches!(self.scope().names.get(name.text), Some(&Meaning::Object(same)) if same == id)
        {
            self.define(name, Meaning::Object(id));
        }
        Ok(id)
    }

    fn require_same_symbol(&mut self, id: ObjectId, later: &Attributes, name: Token) -> Parsed<()> {
        let earlier = &self.unit.objects[id].attributes;
        let differ = |first: &Option<String>, second: &Option<String>| {
            first.is_some() && second.is_some() && first != second
        };
        let what = if differ(&earlier.symbol, &later.symbol) {
            "`asm` label"
        } else if differ(&earlier.section, &later.section) {
            "`section`"
        } else {
            return Ok(());
        };
        Err(self.error(
            name.span,
            format!("{} had another {what} before", quoted(name.text)),
        ))
    }

    pub(super) fn linked_object(&mut self, name: Token<'a>, ty: Ty, storage: Storage) -> ObjectId {
        self.linked.get(name.text).copied().unwrap_or_else(|| {
            let id = self.new_object(name.text, name.span, ty, storage);
            let object = &mut self.unit.objects[id];
            object.owner = None;
            if storage != Storage::Internal {
                let symbol = self.pragmas.symbols.get(name.text);
                object.attributes.symbol = symbol.map(|&symbol| symbol.to_owned());
                object.attributes.is_weak = self.pragmas.weak_names.contains(name.text);
            }
            self.linked.insert(name.text, id);
            id
        })
    }

    /// Old programs declare library functions in their own way, such as `char *malloc();`, and call
    /// functions before they declare them. So among functions the later type wins, with a warning.
    fn conflict(&mut self, name: Token, id: ObjectId, later: Ty) -> Parsed<Ty> {
        let object = &self.unit.objects[id];
        let message = format!(
            "{} was declared as {} before",
            quoted(name.text),
            self.spell(object.ty)
        );
        let is_library = crate::c::headers::prototype(name.text).is_some();
        let is_harmless = match (
            self.types().function(object.ty),
            self.types().function(later),
        ) {
            (Some(old), Some(_)) => {
                matches!(object.definition, Definition::None) && (old.is_old_style || is_library)
            }
            _ => false,
        };
        if !is_harmless {
            return Err(self.error(name.span, message));
        }
        self.warn(name.span, message);
        Ok(later)
    }

    fn initialize(&mut self, id: ObjectId, name: Token) -> Parsed<()> {
        let object = &self.unit.objects[id];
        let problem = match object.definition {
            Definition::Value(_) => "is defined twice",
            _ if self.types().function(object.ty).is_some() => {
                "is a function, so it cannot have an initializer"
            }
            _ if self.types().has_variable_size(object.ty) => {
                "has a variable length, so it cannot have an initializer"
            }
            _ => {
                self.unit.objects[id].span = name.span;
                return self.initializer_of(id);
            }
        };
        Err(self.error(name.span, format!("{} {problem}", quoted(name.text))))
    }

    pub(super) fn require_complete(&mut self, ty: Ty, span: Span) -> Parsed<()> {
        let why = match self.types().shape(ty) {
            _ if self.types().is_complete(ty) => return Ok(()),
            Shape::Array(..) => "has no length",
            Shape::Record(_) => "is not defined here",
            _ => "has no size",
        };
        Err(self.error(span, format!("the type {} {why}", self.spell(ty))))
    }

    /// A variable with no initializer may have an incomplete type until the file ends.
    pub(super) fn complete_tentative_definitions(&mut self) {
        for id in self.unit.objects.keys() {
            let Object {
                ty,
                span,
                owner: None,
                definition: Definition::Tentative,
                ..
            } = self.unit.objects[id]
            else {
                continue;
            };
            if let Some((element, Length::Unknown)) = self.types().array(ty) {
                self.warn(
                    span,
                    "this array has no length, so it is taken to have one element",
                );
                self.unit.objects[id].ty = self.unit.types.array_of(element, 1);
            } else {
                self.require_complete(ty, span).ok();
            }
        }
    }

    /// `'_Static_assert' '(' constant (',' string)? ')' ';'`
    pub(super) fn static_assertion(&mut self) -> Parsed<()> {
        let keyword = self.advance();
        self.expect("(")?;
        let holds = self.constant_integer()? != 0;
        let reason = if self.eat(",") {
            format!(": {}", self.string_text()?)
        } else {
            String::new()
        };
        self.expect(")")?;
        if !holds {
            self.error(
                self.span_from(keyword.span),
                format!("this assertion does not hold{reason}"),
            );
        }
        self.expect_semicolon()
    }
}
