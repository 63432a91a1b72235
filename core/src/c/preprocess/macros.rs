//! `#define`: what a macro is.

use std::cell::Cell;

use super::*;

pub struct Macro<'a> {
    /// How many parameters it has, with the variadic one. `None` if it has no list of them.
    pub parameters: Option<usize>,
    pub is_variadic: bool,
    pub body: Vec<Piece<'a>>,
    /// A macro is not expanded again inside its own expansion.
    pub is_expanding: Cell<bool>,
    is_built_in: bool,
}

/// A token of a macro's body.
pub struct Piece<'a> {
    pub token: Token<'a>,
    /// Which parameter it names, if any.
    pub parameter: Option<usize>,
}

impl Macro<'_> {
    fn is_same_as(&self, other: &Self) -> bool {
        let texts = self.body.iter().map(|piece| piece.token.text);
        self.parameters == other.parameters
            && texts.eq(other.body.iter().map(|piece| piece.token.text))
    }
}

impl<'a> Preprocessor<'a, '_> {
    /// `'#define' name ('(' parameters ')')? token*`
    pub(super) fn define(&mut self, name: Token<'a>, mut rest: &[Token<'a>]) -> Parsed<()> {
        let mut names = FxHashMap::default();
        let mut is_variadic = false;
        let has_list = matches!(rest, [open, ..] if open.text == "(" && !open.follows_space);
        if has_list {
            let Some(close) = rest.iter().position(|token| token.text == ")") else {
                let message = "the macro's parameters are not closed with `)`";
                return Err(self.diagnostics.error(rest[0].span, message));
            };
            is_variadic = self.parameters(&rest[1..close], &mut names, name.span)?;
            rest = &rest[close + 1..];
        }
        let as_piece = |&token: &Token<'a>| Piece {
            token,
            parameter: names.get(token.text).copied(),
        };
        let new = Macro {
            parameters: has_list.then_some(names.len()),
            is_variadic,
            body: rest.iter().map(as_piece).collect(),
            is_expanding: Cell::new(false),
            is_built_in: self.file().name.starts_with("<built-in"),
        };
        self.check_operators(&new)?;
        if let Some(old) = self.macros.get(name.text)
            && !(old.is_built_in || new.is_built_in || old.is_same_as(&new))
        {
            let message = format!("the macro {} is redefined", quoted(name.text));
            self.diagnostics.warn(name.span, message);
        }
        self.macros.insert(name.text, Rc::new(new));
        Ok(())
    }

    /// Numbers the parameters, and tells whether the last is variadic.
    fn parameters(
        &mut self,
        list: &[Token<'a>],
        names: &mut FxHashMap<&'a str, usize>,
        span: Span,
    ) -> Parsed<bool> {
        let mut is_variadic = false;
        for parameter in list.split(|token| token.text == ",") {
            let follows_variadic = is_variadic;
            is_variadic = parameter.last().is_some_and(|last| last.text == "...");
            let name = match parameter {
                [] if list.is_empty() => break,
                [_] if is_variadic => Some("__VA_ARGS__"),
                [name] if name.kind == Kind::Word => Some(name.text),
                [name, _] if name.kind == Kind::Word && is_variadic => Some(name.text),
                _ => None,
            };
            let Some(name) = name.filter(|name| !follows_variadic && !names.contains_key(name))
            else {
                let span = parameter.first().map_or(span, |first| first.span);
                let message = "a macro's parameters are different names, with commas between";
                return Err(self.diagnostics.error(span, message));
            };
            names.insert(name, names.len());
        }
        Ok(is_variadic)
    }

    fn check_operators(&mut self, new: &Macro) -> Parsed<()> {
        for (index, Piece { token, .. }) in new.body.iter().enumerate() {
            let next = new.body.get(index + 1);
            let is_operand =
                |next: &Piece| next.parameter.is_some() || next.token.text == "__VA_OPT__";
            let message = match token.text {
                "##" if index == 0 || next.is_none() => "`##` needs a token on each side",
                "#" if new.parameters.is_some() && !next.is_some_and(is_operand) => {
                    "`#` must be followed by a parameter of the macro"
                }
                _ => continue,
            };
            return Err(self.diagnostics.error(token.span, message));
        }
        Ok(())
    }
}
