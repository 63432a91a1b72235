//! GNU's attributes. Those that are not known here are skipped, unless that would change what the
//! program means.

use super::*;

/// Each with its spelling in IR.
const FOR_FUNCTIONS: &[(&str, &str)] = &[
    ("noinline", "noinline"),
    ("noipa", "noinline"),
    ("always_inline", "alwaysinline"),
    ("nooutline", "nooutline"),
    ("noreturn", "noreturn"),
    ("returns_twice", "returns_twice"),
    ("cold", "cold"),
];

const UNSUPPORTED: &[&str] = &[
    "vector_size",
    "ext_vector_type",
    "cleanup",
    "alias",
    "weakref",
    "ifunc",
    "transparent_union",
    "ms_abi",
    "ms_struct",
    "scalar_storage_order",
    "overloadable",
];

const LARGEST_ALIGNMENT: i128 = 1 << 28;
const DEFAULT_PRIORITY: i128 = 65535;

impl Parser<'_, '_> {
    /// `('__attribute__' '(' '(' attribute,* ')' ')' | '[' '[' ... ']' ']')*`
    pub(super) fn attributes(&mut self, into: &mut Attributes) -> Parsed<()> {
        loop {
            if self.eat("__attribute__") {
                self.in_parentheses(|parser| {
                    parser.in_parentheses(|parser| parser.attribute_list(into))
                })?;
            } else if self.at("[") && self.ahead(1).text == "[" {
                self.position += 2;
                self.attribute_list(into)?;
                self.expect("]")?;
                self.expect("]")?;
            } else {
                return Ok(());
            }
        }
    }

    pub(super) fn skip_attributes(&mut self) -> Parsed<()> {
        self.attributes(&mut Attributes::default())
    }

    fn attribute_list(&mut self, into: &mut Attributes) -> Parsed<()> {
        loop {
            if matches!(self.token().kind, Kind::Word | Kind::Keyword) {
                self.attribute(into)?;
            }
            // Colons follow a namespace, as in `gnu::cold`.
            if !self.eat(",") && !self.eat(":") {
                return Ok(());
            }
        }
    }

    /// `name ('(' argument,* ')')?`
    fn attribute(&mut self, into: &mut Attributes) -> Parsed<()> {
        let name = self.advance();
        let has_arguments = self.at("(") && self.ahead(1).text != ")";
        let priority = |parser: &mut Self| match has_arguments {
            true => parser.in_parentheses(Self::constant_integer).map(Some),
            false => Ok(Some(DEFAULT_PRIORITY)),
        };
        match name.text.trim_matches('_') {
            "aligned" if has_arguments => {
                into.least_align = into.least_align.max(self.in_parentheses(Self::alignment)?);
            }
            "aligned" => into.least_align = into.least_align.max(16),
            "packed" => into.is_packed = true,
            "weak" => into.is_weak = true,
            "used" => into.is_used = true,
            "constructor" => into.constructor = priority(self)?,
            "destructor" => into.destructor = priority(self)?,
            "mode" => into.integer_bytes = Some(self.in_parentheses(Self::mode)?),
            word if UNSUPPORTED.contains(&word) => {
                return Err(self
                    .diagnostics
                    .unsupported(name.span, &format!("the attribute `{word}`")));
            }
            word => {
                let found = FOR_FUNCTIONS.iter().find(|(known, _)| *known == word);
                into.for_function
                    .extend(found.map(|(_, spelling)| spelling));
            }
        }
        if self.at("(") {
            self.skip_parentheses()
        } else {
            Ok(())
        }
    }

    /// `type-name | constant`. Zero asks for nothing.
    pub(super) fn alignment(&mut self) -> Parsed<u64> {
        let start = self.token().span;
        if self.begins_type(self.token()) {
            return self.type_name().map(|ty| self.types().align(ty));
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
