//! Macro expansion.
//!
//! A macro's body, with the arguments put in, is pushed back onto the input and read again. A
//! marker follows it, and until the marker is read the macro is switched off. A name that is met
//! while its macro is off is "painted", and stays a plain name for good. So recursion always ends.

use super::macros::Piece;
use super::*;
use crate::c::attributes::{self, Treatment};
use crate::c::token::join;

/// Arguments are expanded by recursion.
const DEEPEST_ARGUMENTS: u32 = 200;

/// The macros that have no body, because their value changes.
pub const COMPUTED_MACROS: [&str; 5] = [
    "__LINE__",
    "__FILE__",
    "__COUNTER__",
    "__has_attribute",
    "__has_c_attribute",
];

/// One use of a macro.
struct Invocation<'a, 'm> {
    definition: &'m Macro<'a>,
    /// The macro's name, with a span that takes in the arguments.
    name: Token<'a>,
    arguments: Vec<Vec<Token<'a>>>,
    /// Each argument with its macros expanded, once that has been needed.
    expanded: Vec<Option<Vec<Token<'a>>>>,
}

impl<'a> Preprocessor<'a, '_> {
    /// The next token that is not a macro.
    pub(super) fn next_expanded(&mut self) -> Parsed<Token<'a>> {
        // A macro that expands to nothing passes on the space before it.
        let mut follows_space = false;
        loop {
            let mut token = self.next_raw()?;
            follows_space |= token.follows_space;
            token.follows_space = follows_space;
            if token.kind != Kind::Word || token.is_painted {
                return Ok(token);
            }
            let Some(definition) = self.macros.get(token.text).cloned() else {
                return match token.text {
                    "__has_attribute" => self.has_attribute(token, false),
                    "__has_c_attribute" => self.has_attribute(token, true),
                    _ => Ok(self.computed(token).unwrap_or(token)),
                };
            };
            token.is_painted = definition.is_expanding.get();
            if token.is_painted || !self.expand(&definition, token)? {
                return Ok(token);
            }
        }
    }

    fn computed(&mut self, token: Token<'a>) -> Option<Token<'a>> {
        let file = self.open.last()?;
        let (kind, text) = match token.text {
            "__LINE__" => (
                Kind::Number,
                (i64::from(token.line) + file.line_shift).to_string(),
            ),
            // Without its folders, so that a link, which has none, gives the same program.
            "__FILE__" => (Kind::String, format!("\"{}\"", escaped(file.claimed_name))),
            "__COUNTER__" => {
                self.counter += 1;
                (Kind::Number, (self.counter - 1).to_string())
            }
            _ => return None,
        };
        Some(token.replaced_by(kind, self.texts.keep(text)))
    }

    /// `'(' (namespace '::')? name ')'`. A program that is told "no" leaves the attribute out.
    fn has_attribute(&mut self, operator: Token<'a>, is_c23: bool) -> Parsed<Token<'a>> {
        let next = self.next_raw()?;
        if next.text != "(" {
            self.pending.push(next);
            return Ok(operator);
        }
        let mut words = Vec::new();
        loop {
            match self.next_raw()? {
                token if token.kind == Kind::End => {
                    return Err(self.diagnostics.fatal(operator.span, "expected `)`"));
                }
                token if token.text == ")" => break,
                token if token.text == ":" => {}
                token => words.push(token.text),
            }
        }
        let (name, namespace) = (words.pop().unwrap_or_default(), words.pop());
        let is_accepted = !matches!(attributes::treatment(name), None | Some(Treatment::Refused))
            && (!is_c23 || attributes::is_in_namespace(namespace, name));
        Ok(operator.replaced_by(Kind::Number, if is_accepted { "1" } else { "0" }))
    }

    /// Expands these tokens alone, as if the input ended after them.
    pub(super) fn expand_all(
        &mut self,
        tokens: &[Token<'a>],
        span: Span,
    ) -> Parsed<Vec<Token<'a>>> {
        self.open_fence(tokens, span)?;
        let mut expanded = Vec::with_capacity(tokens.len());
        loop {
            match self.next_expanded()? {
                token if token.kind == Kind::End => break,
                token => expanded.push(token),
            }
        }
        self.nesting -= 1;
        Ok(expanded)
    }

    /// Makes these the next tokens, with an end after them.
    pub(super) fn open_fence(&mut self, tokens: &[Token<'a>], span: Span) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > DEEPEST_ARGUMENTS {
            let message = format!("macros are nested more than {DEEPEST_ARGUMENTS} deep");
            return Err(self.diagnostics.fatal(span, message));
        }
        self.pending.push(Token::new(Kind::End, "", span));
        self.pending.extend(tokens.iter().rev());
        self.spend(tokens.len(), span)
    }

    /// Tells whether it was a use of the macro: one with parameters needs a `(`.
    fn expand(&mut self, definition: &Macro<'a>, name: Token<'a>) -> Parsed<bool> {
        let mut invocation = Invocation {
            definition,
            name,
            arguments: Vec::new(),
            expanded: Vec::new(),
        };
        if let Some(count) = definition.parameters {
            let next = self.next_raw()?;
            if next.text != "(" {
                self.pending.push(next);
                return Ok(false);
            }
            self.collect_arguments(&mut invocation, count)?;
        }
        let mut tokens = self.substitute(&definition.body, &mut invocation)?;
        if let Some(first) = tokens.first_mut() {
            first.follows_space = name.follows_space;
        }
        definition.is_expanding.set(true);
        self.pending
            .push(name.replaced_by(Kind::MacroEnd, name.text));
        self.pending.extend(tokens.iter().rev());
        Ok(true)
    }

    fn collect_arguments(&mut self, call: &mut Invocation<'a, '_>, count: usize) -> Parsed<()> {
        let is_variadic = call.definition.is_variadic;
        let (mut argument, mut depth) = (Vec::new(), 0);
        let close = loop {
            let mut token = self.next_raw()?;
            let takes_commas = is_variadic && call.arguments.len() + 1 == count;
            match token.text {
                _ if token.kind == Kind::End => {
                    let name = quoted(call.name.text);
                    let message = format!("the arguments of the macro {name} have no `)`");
                    return Err(self.diagnostics.fatal(call.name.span, message));
                }
                ")" if depth == 0 => break token,
                "," if depth == 0 && !takes_commas => {
                    call.arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ if token.kind == Kind::Word => {
                    let found = self.macros.get(token.text);
                    token.is_painted |= found.is_some_and(|found| found.is_expanding.get());
                }
                _ => {}
            }
            argument.push(token);
        };
        call.name.span = join(call.name.span, close.span);
        call.name.line = close.line;
        if count > 0 || !argument.is_empty() || !call.arguments.is_empty() {
            call.arguments.push(argument);
        }
        let given = call.arguments.len();
        if given != count && !(is_variadic && given + 1 == count) {
            let (name, plural) = (quoted(call.name.text), if count == 1 { "" } else { "s" });
            let message = format!("the macro {name} takes {count} argument{plural}, not {given}");
            return Err(self.diagnostics.fatal(call.name.span, message));
        }
        call.arguments.resize(count, Vec::new());
        call.expanded.resize(count, None);
        Ok(())
    }

    /// The body, with the arguments put in and `#` and `##` applied.
    fn substitute(
        &mut self,
        mut body: &[Piece<'a>],
        call: &mut Invocation<'a, '_>,
    ) -> Parsed<Vec<Token<'a>>> {
        let mut output: Vec<Token> = Vec::with_capacity(body.len());
        // Where the operand before a `##` begins in the output. It may be empty.
        let mut left_start = 0;
        self.spend(body.len() + 1, call.name.span)?;
        while let Some(first) = body.first() {
            let is_pasted = first.token.text == "##" && body.len() > 1;
            if !is_pasted {
                left_start = output.len();
                self.operand(&mut body, false, call, &mut output)?;
                continue;
            }
            body = &body[1..];
            let is_rest = call.definition.is_variadic
                && body[0].parameter == call.arguments.len().checked_sub(1);
            let joint = output.len();
            self.operand(&mut body, true, call, &mut output)?;
            match (joint > left_start, joint < output.len()) {
                // GNU's `, ## __VA_ARGS__` drops the comma if no arguments follow.
                (true, has_rest) if is_rest && output[joint - 1].text == "," => {
                    output.truncate(output.len() - usize::from(!has_rest));
                }
                (true, true) => {
                    let right = output.remove(joint);
                    output[joint - 1] = self.paste(output[joint - 1], right, call.name.span)?;
                }
                _ => {}
            }
        }
        Ok(output)
    }

    /// Takes a token, a parameter, a `#` with its operand, or a `__VA_OPT__(...)` off the body.
    fn operand(
        &mut self,
        body: &mut &[Piece<'a>],
        is_pasted: bool,
        call: &mut Invocation<'a, '_>,
        output: &mut Vec<Token<'a>>,
    ) -> Parsed<()> {
        let Some((piece, rest)) = body.split_first() else {
            return Ok(());
        };
        *body = rest;
        let (start, span) = (output.len(), call.name.span);
        let here = Token {
            span,
            line: call.name.line,
            ..piece.token
        };
        match (piece.parameter, here.text) {
            (Some(index), _) => {
                if is_pasted || rest.first().is_some_and(|next| next.token.text == "##") {
                    output.extend(&call.arguments[index]);
                } else {
                    output.extend(self.expanded_argument(call, index)?);
                }
                self.spend(output.len() - start, span)?;
            }
            (None, "#") if call.definition.parameters.is_some() => {
                let mut operand = Vec::new();
                self.operand(body, true, call, &mut operand)?;
                output.push(self.stringize(&operand, here)?);
            }
            (None, "__VA_OPT__") if call.definition.is_variadic => {
                let inner = self.optional_part(body, span)?;
                let last = call.arguments.len() - 1;
                if !self.expanded_argument(call, last)?.is_empty() {
                    output.extend(self.substitute(inner, call)?);
                }
            }
            _ => output.push(here),
        }
        if let Some(first) = output.get_mut(start) {
            first.follows_space = here.follows_space || (is_pasted && first.follows_space);
        }
        Ok(())
    }

    fn expanded_argument<'c>(
        &mut self,
        call: &'c mut Invocation<'a, '_>,
        index: usize,
    ) -> Parsed<&'c [Token<'a>]> {
        if call.expanded[index].is_none() {
            call.expanded[index] = Some(self.expand_all(&call.arguments[index], call.name.span)?);
        }
        Ok(call.expanded[index].as_deref().unwrap_or_default())
    }

    /// Takes the parentheses after `__VA_OPT__` off the body, and gives what is in them.
    fn optional_part<'p>(
        &mut self,
        body: &mut &'p [Piece<'a>],
        span: Span,
    ) -> Parsed<&'p [Piece<'a>]> {
        let mut depth = 0;
        for (index, piece) in body.iter().enumerate() {
            match piece.token.text {
                "(" => depth += 1,
                ")" if depth == 1 => {
                    let inner = &body[1..index];
                    *body = &body[index + 1..];
                    return Ok(inner);
                }
                text if depth == 0 || text == "__VA_OPT__" => break,
                ")" => depth -= 1,
                _ => {}
            }
        }
        let message = "`__VA_OPT__` needs parentheses after it, and cannot be nested";
        Err(self.diagnostics.fatal(span, message))
    }

    fn stringize(&mut self, tokens: &[Token<'a>], place: Token<'a>) -> Parsed<Token<'a>> {
        let protect = |token: &Token<'a>| match token.kind {
            Kind::String | Kind::Character => {
                token.replaced_by(token.kind, self.texts.keep(escaped(token.text)))
            }
            _ => *token,
        };
        let length = tokens.iter().map(|token| token.text.len()).sum();
        let tokens: Vec<Token> = tokens.iter().map(protect).collect();
        self.spend(length, place.span)?;
        let text = self.texts.keep(format!("\"{}\"", spelled(&tokens)));
        Ok(place.replaced_by(Kind::String, text))
    }

    fn paste(&mut self, left: Token<'a>, right: Token<'a>, span: Span) -> Parsed<Token<'a>> {
        self.spend(left.text.len() + right.text.len(), span)?;
        let text = self.texts.keep([left.text, right.text].concat());
        match self.lex(text, Whereabouts::At(span))[..] {
            [pasted] => Ok(Token {
                follows_space: left.follows_space,
                starts_line: false,
                line: left.line,
                ..pasted
            }),
            _ => {
                let message = format!("`##` makes {}, which is not one token", quoted(text));
                Err(self.diagnostics.fatal(span, message))
            }
        }
    }
}

/// The text as it is written between double quotes.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}
