//! Attributes, their groups, and calling conventions.

use super::*;
use crate::ir::verify::attributes::{Form, Place, attribute_names, attribute_rule};

/// The conventions whose names do not end in `cc`.
const CONVENTION_PREFIXES: [&str; 3] = ["amdgpu_", "ptx_", "spir_"];

impl<'a> Reader<'a> {
    pub(super) fn attribute_groups(&mut self, items: &[Item<'a>]) {
        self.each(items, ItemKind::Attributes, Self::attribute_group);
        let groups = &mut self.preamble.attribute_groups;
        groups.extend(
            self.scope
                .groups
                .iter()
                .map(|(&number, &set)| (number, set)),
        );
        groups.sort_by_key(|&(number, _)| number);
    }

    /// `'attributes' group '=' '{' attribute* '}'`
    fn attribute_group(&mut self) -> Parsed<()> {
        self.take();
        let number = self.serial_number(Kind::Group)?;
        self.expect(Kind::Equals)?;
        self.expect(Kind::OpenBrace)?;
        // LLVM adds a second definition of a group to the first.
        let mut list = self
            .scope
            .groups
            .get(&number)
            .map_or(Vec::new(), |&set| self.pool.attrs(set).to_vec());
        while matches!(self.token.kind, Kind::Word | Kind::String) {
            list.push(self.attribute(Place::FUNCTION)?);
        }
        self.expect(Kind::CloseBrace)?;
        let set = self.set_of(list)?;
        self.scope.groups.insert(number, set);
        Ok(())
    }

    /// `(group | attribute)*`, for a function, a call or a variable.
    pub(super) fn function_attributes(&mut self) -> Parsed<AttrSet> {
        let mut set = AttrSet::EMPTY;
        let mut more = Vec::new();
        loop {
            if self.at(Kind::Group) {
                let group = self.group()?;
                set = self.joined(set, group)?;
            } else if self.word() != "align" && self.starts_attribute() {
                more.push(self.attribute(Place::FUNCTION)?);
            } else {
                return self.joined(set, self.set_of(more)?);
            }
        }
    }

    pub(super) fn joined(&self, first: AttrSet, second: AttrSet) -> Parsed<AttrSet> {
        match (first, second) {
            (AttrSet::EMPTY, only) | (only, AttrSet::EMPTY) => Ok(only),
            _ => self.set_of([self.pool.attrs(first), self.pool.attrs(second)].concat()),
        }
    }

    fn group(&mut self) -> Parsed<AttrSet> {
        let number = self.serial_number(Kind::Group)?;
        let found = self.scope.groups.get(&number).copied();
        if found.is_none() {
            self.warn_once("groups", self.previous, || {
                format!("no line defines `attributes #{number}`; it and any other missing group are taken as empty")
            });
        }
        Ok(found.unwrap_or(AttrSet::EMPTY))
    }

    /// `attribute*`, for a parameter or a result.
    pub(super) fn attributes(&mut self, place: Place) -> Parsed<AttrSet> {
        let mut list = Vec::new();
        while self.starts_attribute() || self.looks_like_a_new_attribute() {
            list.push(self.attribute(place)?);
        }
        self.set_of(list)
    }

    fn starts_attribute(&self) -> bool {
        self.at(Kind::String) || (self.at(Kind::Word) && attribute_rule(self.token.text).is_some())
    }

    /// Each release of LLVM brings new attributes, and most are spelled like these.
    fn looks_like_a_new_attribute(&self) -> bool {
        let word = self.word();
        (word.starts_with("no") || word.contains('_'))
            && !self.starts_keyword_constant()
            && !self.starts_type()
            && !matches!(self.peek().kind, Kind::Comma | Kind::CloseParen)
    }

    /// Of two attributes with one key, the later counts.
    fn set_of(&self, mut list: Vec<Attribute>) -> Parsed<AttrSet> {
        if list.is_empty() {
            return Ok(AttrSet::EMPTY);
        }
        self.check_length(list.len())?;
        if list.len() > 1 {
            let mut seen = FxHashSet::default();
            list.reverse();
            list.retain(|attribute| {
                seen.insert((
                    attribute.key,
                    matches!(attribute.value, AttrValue::Quoted(_)),
                ))
            });
            list.reverse();
        }
        Ok(self.pool.attr_set(&list))
    }

    /// `string ('=' string)? | word ('(' ... ')' | '='? number)?`
    fn attribute(&mut self, place: Place) -> Parsed<Attribute> {
        if self.at(Kind::String) {
            let key = self.string()?;
            let value = if self.eat(Kind::Equals) {
                self.string()?
            } else {
                Symbol::EMPTY
            };
            return Ok(Attribute {
                key,
                value: AttrValue::Quoted(value),
            });
        }
        let word = self.take();
        let form = match attribute_rule(word.text) {
            Some(rule) if rule.places.contains(place) => rule.form,
            Some(_) => {
                return self.error_since(
                    word.start,
                    format!("`{}` is not an attribute of {place}", word.text),
                );
            }
            None => self.unknown_attribute(word)?,
        };
        let value = self.attribute_value(form)?;
        if let AttrValue::Arguments(text) = value
            && let Some(example) = if_malformed(word.text, self.pool.text(text))
        {
            return self.error_since(
                word.start,
                format!("this attribute is written like `{}({example})`", word.text),
            );
        }
        Ok(Attribute {
            key: self.pool.symbol(word.text),
            value,
        })
    }

    fn unknown_attribute(&mut self, word: Token) -> Parsed<Form> {
        let name = cut(word.text);
        if self.warnings.len() >= MOST_COMPLAINTS {
            return Ok(Form::Bare);
        }
        if let Some(known) = hints::nearest(word.text, attribute_names()) {
            return self.error_since(
                word.start,
                format!("there is no attribute `{name}`; did you mean `{known}`?"),
            );
        }
        let message =
            format!("the attribute `{name}` is not one of LLVM 22's; it is kept as it is");
        if self
            .warnings
            .iter()
            .all(|warning| warning.message != message)
        {
            self.warn(word.span(), message);
        }
        Ok(Form::Bare)
    }

    fn attribute_value(&mut self, form: Form) -> Parsed<AttrValue> {
        let has_parentheses = self.at(Kind::OpenParen);
        Ok(match form {
            Form::Type if !has_parentheses => {
                return self.error_since(
                    self.previous.start,
                    "since LLVM 12 this attribute needs a type, as in `byval(%T)`",
                );
            }
            Form::Type => AttrValue::Type(self.parenthesized(Self::ty)?),
            Form::Alignment if has_parentheses => {
                AttrValue::Number(self.parenthesized(Self::alignment)?.bytes())
            }
            Form::Alignment => {
                self.eat(Kind::Equals);
                AttrValue::Number(self.alignment()?.bytes())
            }
            Form::Arguments if self.eat(Kind::Equals) => {
                let bytes = self.alignment()?.bytes();
                AttrValue::Arguments(self.pool.symbol(&bytes.to_string()))
            }
            Form::Bare if !has_parentheses => AttrValue::None,
            Form::Bare | Form::Arguments => AttrValue::Arguments(self.arguments_as_text()?),
        })
    }

    /// Takes `(...)` whatever is in it, and gives that.
    pub(super) fn arguments_as_text(&mut self) -> Parsed<Symbol> {
        self.expect(Kind::OpenParen)?;
        let start = self.token.start;
        let mut depth = 0_u32;
        while depth > 0 || !self.at(Kind::CloseParen) {
            match self.token.kind {
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                Kind::End | Kind::Stray | Kind::Equals | Kind::Global => {
                    return Err(self.expected("`)`"));
                }
                _ => {}
            }
            self.take();
        }
        let text = self.text_since(start);
        self.take();
        Ok(text)
    }

    /// `('fastcc' | 'cc' number | ...)?`
    pub(super) fn convention(&mut self) -> Parsed<Symbol> {
        let (start, word) = (self.token.start, self.word());
        let is_numbered = word
            .strip_prefix("cc")
            .is_some_and(|number| number.parse::<u32>().is_ok());
        if !(word.ends_with("cc")
            || is_numbered
            || CONVENTION_PREFIXES
                .iter()
                .any(|prefix| word.starts_with(prefix)))
        {
            return Ok(Symbol::EMPTY);
        }
        self.take();
        if word == "cc" {
            self.number::<u32>()?;
        } else if self.at(Kind::OpenParen) {
            self.arguments_as_text()?;
        }
        Ok(if word == "ccc" {
            Symbol::EMPTY
        } else {
            self.text_since(start)
        })
    }
}

/// An example of an attribute's arguments, if these are not like it. The words that a later LLVM
/// may add to, such as the kinds of memory, are not checked.
fn if_malformed(key: &str, arguments: &str) -> Option<&'static str> {
    let is_number = |text: &str| text.trim().parse::<u64>().is_ok();
    let is_integer = |text: &str| {
        let digits = text.trim().trim_start_matches('-');
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_access = |effect: &str| {
        let access = effect.split_once(':').map_or(effect, |(_, access)| access);
        matches!(access.trim(), "none" | "read" | "write" | "readwrite")
    };
    let is_words = |text: &str| {
        text.trim_start()
            .starts_with(|first: char| first.is_ascii_lowercase())
    };
    let (is_valid, example) = match key {
        "dereferenceable" | "dereferenceable_or_null" => (is_number(arguments), "8"),
        "alignstack" => {
            let bytes = arguments.trim().parse().ok();
            (bytes.and_then(Align::new).is_some(), "8")
        }
        "allocsize" | "vscale_range" => (arguments.splitn(2, ',').all(is_number), "1, 2"),
        "memory" => (
            arguments.split(',').all(is_access),
            "read, argmem: readwrite",
        ),
        "captures" => (arguments.split(',').all(is_words), "none"),
        "nofpclass" => (
            is_number(arguments) || arguments.split(' ').all(is_words),
            "nan inf",
        ),
        "uwtable" => (matches!(arguments, "sync" | "async"), "sync"),
        "range" => {
            let bounds = arguments
                .split_once(' ')
                .and_then(|(_, bounds)| bounds.split_once(','));
            (
                bounds.is_some_and(|(low, high)| is_integer(low) && is_integer(high)),
                "i32 0, 10",
            )
        }
        _ => return None,
    };
    (!is_valid).then_some(example)
}
