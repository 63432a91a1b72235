//! The operands that need no operator: names, literals, and what is in parentheses.

use super::*;
use crate::c::literals;

impl<'a> Parser<'a, '_> {
    /// `name | number | character | string+ | '(' (expression | block) ')' | generic-selection`
    pub(super) fn primary(&mut self) -> Parsed<ExprId> {
        let token = self.token();
        match (token.kind, token.text) {
            (Kind::Word, _) => self.name(),
            (Kind::Number, _) => self.number(),
            (Kind::Character, text) => {
                self.advance();
                let (ty, value) =
                    literals::character(text).map_err(|message| self.error(token.span, message))?;
                Ok(self.integer(value, ty, token.span))
            }
            (Kind::String, _) => {
                let (element, units) = self.strings()?;
                Ok(self.string_node(element, units, self.span_from(token.span)))
            }
            (_, "(") if self.ahead(1).text == "{" => {
                self.in_parentheses(Self::statement_expression)
            }
            (_, "(") => {
                let inner = self.in_parentheses(Self::expression)?;
                self.unit.exprs[inner].span = self.span_from(token.span);
                Ok(inner)
            }
            (_, "_Generic") => {
                self.advance();
                self.in_parentheses(Self::generic_selection)
            }
            _ => Err(self.expected("a value")),
        }
    }

    fn name(&mut self) -> Parsed<ExprId> {
        let name = self.advance();
        let object = match self.meaning(name.text) {
            Some(Meaning::Object(object)) => object,
            Some(Meaning::Enumerator(value, ty)) => return Ok(self.integer(value, ty, name.span)),
            Some(Meaning::Unknown) => return Err(Reported),
            Some(Meaning::Typedef(_)) => {
                return Err(self.error(
                    name.span,
                    format!("{} is a type, not a value", quoted(name.text)),
                ));
            }
            None if matches!(
                name.text,
                "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__"
            ) =>
            {
                let function = self.function()?.object;
                let units = self.unit.objects[function]
                    .name
                    .bytes()
                    .map(u32::from)
                    .collect();
                return Ok(self.string_node(Ty::CHAR, units, name.span));
            }
            None if self.at("(")
                && (name.text.starts_with("__builtin_") || name.text == "alloca") =>
            {
                return self.builtin(name);
            }
            None if ["__sync_", "__atomic_", "__c11_atomic_"]
                .iter()
                .any(|prefix| name.text.starts_with(prefix)) =>
            {
                let what = format!("the atomic operation {}", quoted(name.text));
                return Err(self.diagnostics.unsupported(name.span, &what));
            }
            None if self.at("(") => self.implicit_function(name)?,
            None => {
                let message = format!(
                    "{} is not declared{}",
                    quoted(name.text),
                    self.hint_for(name.text)
                );
                let outermost = usize::from(!self.is_at_file_scope());
                self.scopes[outermost]
                    .names
                    .insert(name.text, Meaning::Unknown);
                return Err(self.error(name.span, message));
            }
        };
        Ok(self.node(
            ExprKind::Object(object),
            self.unit.objects[object].ty,
            name.span,
        ))
    }

    fn number(&mut self) -> Parsed<ExprId> {
        let token = self.advance();
        let number =
            literals::number(token.text).map_err(|message| self.error(token.span, message))?;
        let kind = match self.types().float(number.ty) {
            _ if number.is_imaginary => {
                return Err(self.diagnostics.unsupported(token.span, "`_Complex`"));
            }
            Some(_) => ExprKind::Float(number.bits),
            None => ExprKind::Integer(number.bits as i128),
        };
        Ok(self.node(kind, number.ty, token.span))
    }

    /// `string+`: the type of the elements, and their values. If one string is wide, all are.
    fn strings(&mut self) -> Parsed<(Ty, Vec<u32>)> {
        let is_string = |token: &&Token| token.kind == Kind::String;
        let tokens: Vec<Token> = self.tokens[self.position..]
            .iter()
            .take_while(is_string)
            .copied()
            .collect();
        if tokens.is_empty() {
            return Err(self.expected("a string"));
        }
        self.position += tokens.len();
        let mut types = tokens
            .iter()
            .map(|token| literals::element_type(token.text));
        let element = types.find(|&ty| ty != Ty::CHAR).unwrap_or(Ty::CHAR);
        let mut units = Vec::new();
        for token in tokens {
            units.extend(
                literals::units(token.text, element)
                    .map_err(|message| self.error(token.span, message))?,
            );
        }
        Ok((element, units))
    }

    pub(super) fn string_text(&mut self) -> Parsed<String> {
        let bytes: Vec<u8> = self
            .strings()?
            .1
            .into_iter()
            .map(|unit| unit as u8)
            .collect();
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn string_node(&mut self, element: Ty, mut units: Vec<u32>, span: Span) -> ExprId {
        units.push(0);
        let ty = self.unit.types.array_of(element, units.len() as u64);
        self.node(ExprKind::String(units.into()), ty, span)
    }

    /// `block`, whose last expression gives the value.
    fn statement_expression(&mut self) -> Parsed<ExprId> {
        let (start, first_expr) = (self.token().span, self.unit.exprs.len());
        self.function()?;
        let outer_lengths = std::mem::take(&mut self.lengths);
        let mut statements = self.scoped(Self::block_items)?;
        self.lengths = outer_lengths;
        let last = match statements.last() {
            Some(&Stmt {
                kind: StmtKind::Expr(last),
                ..
            }) => statements.pop().map(|_| last),
            _ => None,
        };
        let tallest = self
            .unit
            .exprs
            .values()
            .skip(first_expr)
            .map(|inner| inner.depth)
            .max();
        let ty = last.map_or(Ty::VOID, |last| self.ty(last));
        let whole = self.node(
            ExprKind::Statements(statements, last),
            ty,
            self.span_from(start),
        );
        self.unit.exprs[whole].depth = tallest.unwrap_or(0) + 1;
        Ok(whole)
    }

    /// `assignment (',' (type-name | 'default') ':' assignment)+`
    fn generic_selection(&mut self) -> Parsed<ExprId> {
        let controlling = self.assignment_value()?;
        let ty = self.ty(controlling);
        let (mut chosen, mut default) = (None, None);
        while self.eat(",") {
            let candidate = if self.eat("default") {
                None
            } else {
                Some(self.unevaluated_type()?)
            };
            self.expect(":")?;
            let expr = self.assignment()?;
            match candidate {
                None => default = Some(expr),
                Some(candidate) if self.types().are_compatible(candidate, ty) => {
                    chosen = Some(expr)
                }
                Some(_) => {}
            }
        }
        let no_choice = format!("`_Generic` has no choice for {}", self.spell(ty));
        chosen
            .or(default)
            .ok_or_else(|| self.error(self.span(controlling), no_choice))
    }
}
