//! Reads attributes, in GNU's spelling and in C23's. `c/attributes.rs` says what each one means.

use super::*;
use crate::c::attributes::{self, Effect, Treatment};

const LARGEST_ALIGNMENT: i128 = 1 << 28;
const DEFAULT_PRIORITY: i128 = 65535;

impl Parser<'_, '_> {
    /// `('__attribute__' '(' '(' attribute,* ')' ')' | '[' '[' attribute,* ']' ']')*`
    ///
    /// The caller must give what it gets to [`Self::check_subject`].
    pub(super) fn attributes(&mut self, into: &mut Attributes) -> Parsed<()> {
        loop {
            if self.eat("__attribute__") {
                self.in_parentheses(|parser| {
                    parser.in_parentheses(|parser| parser.attribute_list(false, into))
                })?;
            } else if self.at("[") && self.ahead(1).text == "[" {
                self.position += 2;
                self.attribute_list(true, into)?;
                self.expect("]")?;
                self.expect("]")?;
            } else if self.at("__declspec") {
                return Err(self
                    .diagnostics
                    .unsupported(self.token().span, "`__declspec`"));
            } else {
                return Ok(());
            }
        }
    }

    /// Those of a label or an enumerator.
    pub(super) fn attributes_of_no_object(&mut self) -> Parsed<()> {
        let mut found = Attributes::default();
        self.attributes(&mut found)?;
        self.check_subject(&found, Subject::Other);
        Ok(())
    }

    /// Warns of each attribute that means nothing where it stands.
    pub(super) fn check_subject(&mut self, found: &Attributes, subject: Subject) {
        for written in &found.written {
            if !written.subjects.contains(&subject) {
                let message = format!(
                    "{} has no effect {}",
                    quoted(&written.name),
                    subject.place()
                );
                self.warn(written.span, message);
            }
        }
    }

    /// Answers a question about what follows the attributes here, and stays before them.
    pub(super) fn after_attributes<T>(&mut self, ask: impl FnOnce(&Self) -> T) -> T {
        let start = self.position;
        while (self.at("[") && self.ahead(1).text == "[") || self.eat("__attribute__") {
            self.skip_brackets();
        }
        let answer = ask(self);
        self.position = start;
        answer
    }

    fn attribute_list(&mut self, is_c23: bool, into: &mut Attributes) -> Parsed<()> {
        loop {
            if matches!(self.token().kind, Kind::Word | Kind::Keyword) {
                self.attribute(is_c23, into)?;
            }
            if !self.eat(",") {
                return Ok(());
            }
        }
    }

    /// `(namespace '::')? name ('(' argument,* ')')?`
    fn attribute(&mut self, is_c23: bool, into: &mut Attributes) -> Parsed<()> {
        let (mut namespace, mut name) = (None, self.advance());
        if is_c23 && self.eat(":") {
            self.expect(":")?;
            (namespace, name) = (Some(name.text), self.advance());
        }
        let (plain, span) = (name.text.trim_matches('_'), name.span);
        match attributes::treatment(plain) {
            Some(_) if is_c23 && !attributes::is_in_namespace(namespace, plain) => {
                self.warn(
                    span,
                    format!("this attribute is ignored; write `gnu::{plain}`"),
                );
            }
            Some(Treatment::TakesEffect(effect, subjects)) => {
                let name = plain.to_owned();
                into.written.push(WrittenAttribute {
                    name,
                    span,
                    subjects,
                });
                if self.at("(") && self.ahead(1).text == ")" {
                    self.skip_brackets();
                }
                return self.nested(|parser| parser.take_effect(effect, span, into));
            }
            Some(Treatment::Harmless) => {}
            Some(Treatment::Refused) => {
                let what = format!("the attribute `{plain}`");
                return Err(self.diagnostics.unsupported(span, &what));
            }
            None => {
                let (name, hint) = (
                    quoted(plain),
                    suggestion(plain, attributes::accepted_names()),
                );
                self.warn(
                    span,
                    format!("the attribute {name} is unknown, so it is ignored{hint}"),
                );
            }
        }
        if self.at("(") {
            self.skip_brackets();
        }
        Ok(())
    }

    /// Reads an attribute's arguments, and notes what it asks for.
    fn take_effect(&mut self, effect: Effect, span: Span, into: &mut Attributes) -> Parsed<()> {
        match effect {
            Effect::InIr(words) => into.for_function.extend(words),
            Effect::Aligned if self.at("(") => {
                into.least_align = into.least_align.max(self.in_parentheses(Self::alignment)?);
            }
            Effect::Aligned => into.least_align = into.least_align.max(16),
            Effect::Packed => into.is_packed = true,
            Effect::MayAlias => into.may_alias = true,
            Effect::Mode => into.integer_bytes = Some(self.in_parentheses(Self::mode)?),
            Effect::Weak => into.is_weak = true,
            Effect::Common => into.is_common = true,
            Effect::Used => into.is_used = true,
            Effect::GnuInline => into.is_gnu_inline = true,
            Effect::MustTail => into.is_tail_call = true,
            Effect::Section => into.section = Some(self.in_parentheses(Self::string_text)?),
            Effect::Visibility => into.visibility = Some(self.in_parentheses(Self::visibility)?),
            Effect::Constructor => into.constructor = Some(self.priority()?),
            Effect::Destructor => into.destructor = Some(self.priority()?),
            Effect::Optimize => {
                let start = self.position;
                self.skip_brackets();
                let mut arguments = self.tokens[start..self.position].iter();
                self.unit.no_strict_aliasing |=
                    (arguments.clone()).any(|it| it.text.contains(attributes::NO_STRICT_ALIASING));
                if let Some(option) =
                    arguments.find_map(|it| attributes::option_with_meaning(it.text))
                {
                    let what = format!("the attribute `optimize` with `{option}`");
                    return Err(self.diagnostics.unsupported(span, &what));
                }
            }
        }
        Ok(())
    }

    /// `('(' constant ')')?`
    fn priority(&mut self) -> Parsed<i128> {
        if !self.at("(") {
            return Ok(DEFAULT_PRIORITY);
        }
        let start = self.token().span;
        match self.in_parentheses(Self::constant_integer)? {
            priority @ 0..=DEFAULT_PRIORITY => Ok(priority),
            _ => Err(self.error(self.span_from(start), "a priority is from 0 to 65535")),
        }
    }

    fn visibility(&mut self) -> Parsed<&'static str> {
        let (span, name) = (self.token().span, self.string_text()?);
        let message = "a visibility is `default`, `hidden`, `internal` or `protected`";
        attributes::visibility(&name).ok_or_else(|| self.error(span, message))
    }

    /// The type that `mode` makes of a declared type.
    pub(super) fn with_mode(&mut self, ty: Ty, found: &Attributes, span: Span) -> Parsed<Ty> {
        match (found.integer_bytes, self.types().integer(ty)) {
            (None, _) => Ok(ty),
            (Some(bytes), Some(integer)) => {
                let resized = Ty::integer_of(bytes, integer.is_signed);
                Ok(self.unit.types.qualified(resized, ty.qualifiers))
            }
            (Some(8), None) if self.types().is_pointer(ty) => Ok(ty),
            (Some(_), None) => {
                let what = format!("the attribute `mode` on {}", self.spell(ty));
                Err(self.diagnostics.unsupported(span, &what))
            }
        }
    }

    /// `type-name | constant`. Zero asks for nothing.
    pub(super) fn alignment(&mut self) -> Parsed<u64> {
        let start = self.token().span;
        if self.begins_type(self.token()) {
            return self.unevaluated_type().map(|ty| self.types().align(ty));
        }
        match self.constant_integer()? {
            bytes @ 0..=LARGEST_ALIGNMENT if bytes.count_ones() <= 1 => Ok(bytes as u64),
            _ => Err(self.error(
                self.span_from(start),
                "an alignment must be a power of two, up to 2^28",
            )),
        }
    }

    fn mode(&mut self) -> Parsed<u64> {
        let name = self.expect_name()?;
        Ok(match name.text.trim_matches('_') {
            "QI" | "byte" => 1,
            "HI" => 2,
            "SI" => 4,
            "DI" | "word" | "pointer" => 8,
            "TI" => 16,
            _ => {
                return Err(self
                    .diagnostics
                    .unsupported(name.span, "a mode that is not an integer's"));
            }
        })
    }
}
