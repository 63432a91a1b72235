//! Words for errors: what was expected, what was found, and what the writer may have meant.

use std::borrow::Cow;

use super::*;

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

/// As much of the user's text as fits in a message.
pub fn cut(text: &str) -> Cow<'_, str> {
    const LONGEST: usize = 60;
    match text
        .char_indices()
        .enumerate()
        .find(|&(count, (_, letter))| count == LONGEST || letter.is_control())
    {
        Some((_, (end, _))) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// The candidate that `word` may be a slip for.
pub fn nearest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let most_slips = match word.len() {
        3..=5 => 1,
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
        let rest_of_line = self.tokens.rest().lines().next().unwrap_or_default();
        let line = self.tokens.between(
            self.token.start,
            self.token.span().end + rest_of_line.len() as u32,
        );
        let begins_with = |words: &[&str]| {
            line.split([' ', '\t', '<'])
                .next()
                .is_some_and(|word| words.contains(&word))
        };
        let message = if is_first
            && (begins_with(C_BEGINNINGS)
                || line.starts_with("//") && self.tokens.rest().contains("#include"))
        {
            "this looks like C, not LLVM IR: give the file a name that ends in `.c`".into()
        } else if is_first && begins_with(ASSEMBLY_BEGINNINGS) {
            "this looks like assembly, not LLVM IR: give clang `-emit-llvm` as well as `-S`".into()
        } else if let Some(cause) = self.foreign_text() {
            cause
        } else if self.starts_statement() {
            "an instruction must be inside a function, as in `define i32 @f(i32 %x) { ... }`".into()
        } else if is_first || self.starts_line() {
            let hint = did_you_mean(
                "",
                self.token.text,
                ["define", "declare", "attributes", "target"],
            );
            format!(
                "expected `define`, `declare` or a global such as `@g = ...`, but found `{}`{hint}",
                cut(self.token.text)
            )
        } else {
            format!("`{}` does not belong here", cut(self.token.text))
        };
        Complaint::new(self.token.span(), message)
    }

    /// Why the current token cannot be IR at all, if it is one of the usual reasons.
    pub(super) fn foreign_text(&self) -> Option<String> {
        let (text, rest) = (self.token.text, self.tokens.rest());
        if self.follows_demangled_name() {
            let cure =
                "IR needs them mangled, so in Compiler Explorer turn off \"Demangle identifiers\"";
            return Some(format!("the names here were demangled: {cure}"));
        }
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
        || after_sigil.starts_with("operator")
        || ["::", "<", " for ", " name for "]
            .iter()
            .any(|sign| after_name.starts_with(sign))
}
