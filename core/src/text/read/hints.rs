//! Words for errors: what was expected, what was found, and what the writer may have meant.

use super::*;
use crate::ir::verify::attributes::attribute_names;

pub const BEFORE_LLVM_3_7: &str = "this is the syntax of LLVM before 3.7";

/// Characters that word processors put in place of those that were typed.
const LOOKALIKES: [(&str, &str); 4] = [("“”„", "\""), ("–—−‐‑", "-"), ("×", "x"), ("…", "...")];

/// How C, C++ and assembly files begin.
const C_BEGINNINGS: &[&str] = &[
    "#include", "#define", "#ifndef", "#pragma", "int", "void", "static", "struct", "typedef",
];
const ASSEMBLY_BEGINNINGS: &[&str] = &[
    ".text",
    ".file",
    ".section",
    ".globl",
    ".intel_syntax",
    ".build_version",
];

pub fn describe(kind: Kind) -> &'static str {
    match kind {
        Kind::Word => "a keyword",
        Kind::Label => "a label",
        Kind::Local => "a name such as `%x`",
        Kind::Global => "a name such as `@f`",
        Kind::Comdat => "a name such as `$f`",
        Kind::MetaName => "a name such as `!dbg`",
        Kind::MetaNumber => "a metadata node such as `!0`",
        Kind::Group => "a group such as `#0`",
        Kind::String => "a string",
        Kind::Integer => "an integer",
        Kind::Equals => "`=`",
        Kind::Comma => "`,`",
        Kind::Star => "`*`",
        Kind::Bang => "`!`",
        Kind::OpenParen => "`(`",
        Kind::CloseParen => "`)`",
        Kind::OpenBracket => "`[`",
        Kind::CloseBracket => "`]`",
        Kind::OpenBrace => "`{`",
        Kind::CloseBrace => "`}`",
        Kind::OpenAngle => "`<`",
        Kind::CloseAngle => "`>`",
        _ => "something else",
    }
}

/// The candidate that `word` may be a slip for.
pub fn nearest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let most_slips = match word.len() {
        2..=5 => 1,
        6..=100 => 2,
        _ => return None,
    };
    let close = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= most_slips);
    let (slips, best) = close
        .map(|candidate| (strsim::osa_distance(word, candidate), candidate))
        .min()?;
    (1..=most_slips).contains(&slips).then_some(best)
}

/// A question to end a message with, or nothing.
pub fn did_you_mean<'c>(
    sigil: &str,
    word: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> String {
    nearest(word, candidates).map_or_else(String::new, |best| {
        format!("; did you mean `{sigil}{best}`?")
    })
}

impl Reader<'_> {
    /// Records an error at the current token. A demangled name trips the grammar in many ways, and
    /// none of those errors would name the real cause.
    pub(super) fn refuse(&mut self, error: Complaint) {
        const DEMANGLED: &str = "the names here were demangled, and IR needs them mangled: in Compiler Explorer, turn off \"Demangle identifiers\"";
        if !self.follows_demangled_name() {
            return self.errors.push(error);
        }
        // Each gets the place of the first, so that they are merged into one.
        let first = self
            .errors
            .iter()
            .find(|earlier| earlier.message == DEMANGLED);
        let span = first.map_or(error.span, |first| first.span);
        self.errors.push(Complaint::new(span, DEMANGLED));
    }

    /// The current token is not what the grammar allows here.
    #[cold]
    pub(super) fn expected(&self, wanted: &str) -> Complaint {
        if let Some(cause) = self.foreign_text() {
            return Complaint::new(self.token.span(), cause);
        }
        // What is missing at the end of a line is missing there, and not on the next.
        if self.at(Kind::End) || self.starts_line() {
            return Complaint::new(self.previous, format!("expected {wanted} after this"));
        }
        Complaint::new(
            self.token.span(),
            format!("expected {wanted}, but found `{}`", cut(self.token.text)),
        )
    }

    pub(super) fn unexpected_at_top_level(&self) -> Complaint {
        let is_first = self.previous == self.token.span();
        let found = cut(self.token.text);
        let message = if let Some(cause) = self.other_language().filter(|_| is_first) {
            cause.into()
        } else if let Some(cause) = self.foreign_text() {
            cause
        } else if self.starts_statement() {
            "an instruction must be inside a function, as in `define i32 @f(i32 %x) { ... }`".into()
        } else if is_first || self.starts_line() {
            let hint = did_you_mean(
                "",
                self.word(),
                ["define", "declare", "attributes", "target"],
            );
            format!(
                "expected `define`, `declare` or a global such as `@g = ...`, but found `{found}`{hint}"
            )
        } else {
            format!(
                "`{found}` does not belong here{}",
                did_you_mean("", self.word(), attribute_names())
            )
        };
        Complaint::new(self.token.span(), message)
    }

    /// What to say if the file, which begins at the current token, is not IR at all.
    fn other_language(&self) -> Option<&'static str> {
        let end = self.token.span().end + self.tokens.rest().len() as u32;
        let text = self.tokens.between(self.token.start, end);
        let first_word = text.split([' ', '\t', '\n', '\r', '<']).next()?;
        if C_BEGINNINGS.contains(&first_word) || text.contains("\n#include") {
            return Some(
                "this looks like C, not LLVM IR: end its name in `.c`, or choose C above the editor",
            );
        }
        ASSEMBLY_BEGINNINGS.contains(&first_word).then_some(
            "this looks like assembly, not LLVM IR: give clang `-emit-llvm` as well as `-S`",
        )
    }

    /// Why the current token cannot be IR at all, if it is one of the usual reasons.
    pub(super) fn foreign_text(&self) -> Option<String> {
        let (text, rest) = (self.token.text, self.tokens.rest());
        if self.at(Kind::Ellipsis) && self.starts_line() {
            return Some(
                "`...` stands for lines that were left out, and the reader needs them".into(),
            );
        }
        if !self.at(Kind::Stray) {
            return None;
        }
        Some(match text {
            "\"" => "this string has no closing quote".into(),
            "\x1b" => "this is a terminal's colour code: write the IR without colours".into(),
            "/" if rest.starts_with('/') => "a comment in IR begins with `;`, not `//`".into(),
            _ if let Some((_, plain)) =
                LOOKALIKES.iter().find(|(fancy, _)| fancy.contains(text)) =>
            {
                format!("`{text}` is a word processor's form of `{plain}`: type the plain one")
            }
            _ => format!(
                "the character `{}` has no meaning here",
                text.escape_debug()
            ),
        })
    }

    /// Whether the line has something like `@std::max<int>(` or `@vtable for Shape`, which no
    /// compiler writes.
    fn follows_demangled_name(&self) -> bool {
        let before = self.tokens.before(self.token.start);
        let line = &before[before.rfind('\n').map_or(0, |newline| newline + 1)..];
        let rest_of_line = self.tokens.rest().lines().next().unwrap_or_default();
        let line = format!("{line}{}{rest_of_line}", self.token.text);
        let code = line.split(';').next().unwrap_or_default();
        let mut outside_strings = code.split('"').step_by(2);
        outside_strings.any(|code| code.split(['@', '$']).skip(1).any(is_demangled))
    }
}

fn is_demangled(after_sigil: &str) -> bool {
    let after_name = after_sigil
        .trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    let has_two_parameter_lists = after_name.starts_with('(')
        && (after_name.contains(")(") || after_name.contains(") const("));
    has_two_parameter_lists
        || (after_sigil.strip_prefix("operator") == Some(after_name)
            && !after_name.starts_with('('))
        || ["::", "<", " for ", " name for "]
            .iter()
            .any(|sign| after_name.starts_with(sign))
}
