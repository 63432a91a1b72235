//! Statements. A label counts as a statement of its own, which does nothing.

use super::functions::{Jump, OpenSwitch};
use super::*;

impl<'a> Parser<'a, '_> {
    /// `'{' (declaration | statement)* '}'`, in the scope that is open.
    pub(super) fn block_items(&mut self) -> Parsed<Vec<Stmt>> {
        let opening = self.token().span;
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.eat("}") {
            if self.is_at_end() {
                return Err(self.diagnostics.fatal(opening, "this `{` is never closed"));
            }
            let start = self.position;
            if self.block_item(&mut statements).is_err() {
                self.recover(start);
            }
        }
        Ok(statements)
    }

    fn block_item(&mut self, statements: &mut Vec<Stmt>) -> Parsed<()> {
        self.labels(statements)?;
        while self.eat("__extension__") {}
        if self.eat("__label__") {
            while !self.eat(";") {
                let name = self.expect_name()?;
                let label = self.new_label(name.text, name.span)?;
                self.scope().labels.insert(name.text, label);
                self.eat(",");
            }
        } else if self.after_attributes(Self::is_at_declaration) {
            self.declaration(statements)?;
        } else if !self.at("}") {
            statements.push(self.statement()?);
        }
        Ok(())
    }

    /// `(name ':' | 'case' constant ('...' constant)? ':' | 'default' ':')*`
    fn labels(&mut self, statements: &mut Vec<Stmt>) -> Parsed<()> {
        // Cases in a row share a label.
        let mut shared = None;
        loop {
            if self.after_attributes(Self::is_at_label) {
                self.attributes_of_no_object()?;
            }
            let first = self.token();
            let label = match first.text {
                "case" | "default" => match shared {
                    Some(label) => {
                        self.case(label)?;
                        continue;
                    }
                    None => {
                        let label = self.new_label(
                            if self.at("case") {
                                "sw.bb"
                            } else {
                                "sw.default"
                            },
                            first.span,
                        )?;
                        self.case(label)?;
                        *shared.insert(label)
                    }
                },
                _ if self.is_at_label() => {
                    shared = None;
                    self.named_label()?
                }
                _ => return Ok(()),
            };
            statements.push(Stmt {
                kind: StmtKind::Label(label),
                span: self.span_from(first.span),
            });
        }
    }

    fn is_at_label(&self) -> bool {
        let is_named = self.token().kind == Kind::Word && self.ahead(1).text == ":";
        is_named || self.at("case") || self.at("default")
    }

    fn named_label(&mut self) -> Parsed<LabelId> {
        let (name, id, arrays_alive) = (self.token(), self.label()?, self.arrays_alive());
        let label = &mut self.unit.labels[id];
        if label.is_defined {
            return Err(self.error(
                name.span,
                format!("the label {} is defined twice", quoted(name.text)),
            ));
        }
        (label.is_defined, label.span, label.arrays_alive) = (true, name.span, arrays_alive);
        label.position = self.position;
        self.advance();
        // Those in C23's spelling belong to what follows, and so does a `musttail`.
        if self.at("__attribute__") && !self.after_attributes(|parser| parser.at("return")) {
            self.attributes_of_no_object()?;
        }
        Ok(id)
    }

    fn case(&mut self, label: LabelId) -> Parsed<()> {
        let keyword = self.advance();
        let Some(&OpenSwitch { ty, position, .. }) = self.function()?.switches.last() else {
            return Err(self.error(
                keyword.span,
                format!("`{}` must be inside a `switch`", keyword.text),
            ));
        };
        let mut range = None;
        if keyword.text == "case" {
            let low = self.constant_integer()?;
            let high = if self.eat("...") {
                self.constant_integer()?
            } else {
                low
            };
            range = Some((self.unit.wrap(low, ty), self.unit.wrap(high, ty)));
        }
        let span = self.span_from(keyword.span);
        let function = self.function()?;
        function.jumps.push(Jump {
            from: position,
            to: label,
            span,
        });
        let cases = &mut function.switches.last_mut().ok_or(Reported)?.cases;
        let is_repeated = match range {
            Some((low, high)) => !cases.add(low, high, label),
            None => cases.default.replace(label).is_some(),
        };
        if is_repeated {
            self.error(span, "the `switch` has this case already");
        }
        self.expect(":")
    }

    fn statement(&mut self) -> Parsed<Stmt> {
        self.nested(|parser| {
            let first = parser.token();
            let mut labelled = Vec::new();
            parser.labels(&mut labelled)?;
            let is_tail_call = parser.statement_attributes()?;
            let mut statement = parser.plain_statement()?;
            if is_tail_call {
                statement.kind = parser.tail_call(&statement)?;
            }
            if labelled.is_empty() {
                return Ok(statement);
            }
            labelled.push(statement);
            Ok(Stmt {
                kind: StmtKind::Block(labelled),
                span: first.span,
            })
        })
    }

    /// Tells whether they ask for a tail call.
    fn statement_attributes(&mut self) -> Parsed<bool> {
        let mut found = Attributes::default();
        self.attributes(&mut found)?;
        let is_return = self.at("return");
        self.check_subject(
            &found,
            if is_return {
                Subject::Return
            } else {
                Subject::Other
            },
        );
        Ok(is_return && found.is_tail_call)
    }

    /// A `return` with `musttail`.
    fn tail_call(&mut self, statement: &Stmt) -> Parsed<StmtKind> {
        let caller = self.function()?.object;
        let (own, types) = (self.unit.objects[caller].ty, self.types());
        let is_plain = |ty: Ty| {
            types.function(ty).is_some_and(|it| {
                let mut passed = it.params.iter().chain([&it.result]);
                !it.is_variadic && !passed.any(|&ty| types.is_aggregate(ty))
            })
        };
        if let StmtKind::Return(Some(value)) = statement.kind
            && let ExprKind::Call(callee, arguments) = self.unit.kind(value)
            && let (Some(called), Some(prototype)) =
                (types.pointee(self.ty(*callee)), types.function(own))
            && types.are_compatible(called, own)
            && is_plain(own)
            && arguments
                .iter()
                .map(|&it| self.ty(it))
                .eq(prototype.params.iter().copied())
        {
            return Ok(StmtKind::TailCall(*callee, arguments.clone()));
        }
        let message = "`musttail` needs a call of a function with the caller's own type, and no structs or `...` in that";
        Err(self.error(statement.span, message))
    }

    fn plain_statement(&mut self) -> Parsed<Stmt> {
        let first = self.token();
        let kind = match first.text {
            "{" => StmtKind::Block(self.scoped(Self::block_items)?),
            "if" => self.scoped(Self::if_chain)?,
            "while" => self.scoped(Self::while_loop)?,
            "do" => self.scoped(Self::do_loop)?,
            "for" => self.scoped(Self::for_loop)?,
            "switch" => self.scoped(Self::switch)?,
            "asm" => self.assembly()?,
            "else" => return Err(self.error(first.span, "this `else` has no `if` before it")),
            _ => {
                let kind = self.simple_statement()?;
                let span = self.span_from(first.span);
                self.expect_semicolon()?;
                return Ok(Stmt { kind, span });
            }
        };
        Ok(Stmt {
            kind,
            span: first.span,
        })
    }

    /// One that a `;` ends, without that.
    fn simple_statement(&mut self) -> Parsed<StmtKind> {
        let first = self.token();
        let function = self.function()?;
        let (is_in_loop, is_in_switch) = (function.loops > 0, !function.switches.is_empty());
        Ok(match first.text {
            ";" => StmtKind::Block(Vec::new()),
            "break" if !is_in_loop && !is_in_switch => {
                return Err(self.error(first.span, "`break` must be inside a loop or a `switch`"));
            }
            "continue" if !is_in_loop => {
                return Err(self.error(first.span, "`continue` must be inside a loop"));
            }
            _ if self.eat("break") => StmtKind::Break,
            _ if self.eat("continue") => StmtKind::Continue,
            _ if self.eat("return") => self.return_value(first.span)?,
            _ if self.eat("goto") => match self.eat("*") {
                true => {
                    let address = self.expression()?;
                    let code = self.unit.types.qualified(Ty::VOID, CONST);
                    let pointer = self.unit.types.pointer_to(code);
                    StmtKind::GotoAddress(self.assigned(address, pointer)?)
                }
                false => {
                    let (from, to) = (self.position, self.label()?);
                    let span = self.span_from(first.span);
                    self.function()?.jumps.push(Jump { from, to, span });
                    StmtKind::Goto(to)
                }
            },
            _ => {
                let expr = self.expression()?;
                if matches!(self.unit.kind(expr), ExprKind::Binary(Operator::Equal, ..))
                    && !self.ahead(1).text.eq("}")
                {
                    self.warn(
                        self.span(expr),
                        "the result of this comparison is not used; did you mean `=`?",
                    );
                }
                StmtKind::Expr(self.value(expr)?)
            }
        })
    }

    /// `expression?`
    fn return_value(&mut self, keyword: Span) -> Parsed<StmtKind> {
        let function = self.function()?;
        function.return_count += 1;
        let result = function.result;
        if self.at(";") {
            if !result.is_void() {
                self.warn(
                    keyword,
                    format!("this function should return {}", self.spell(result)),
                );
            }
            return Ok(StmtKind::Return(None));
        }
        let written = self.expression()?;
        let value = self.value(written)?;
        if result.is_void() {
            if !self.ty(value).is_void() {
                self.warn(
                    self.span(value),
                    "this function is `void`, so the value is dropped",
                );
            }
            return Ok(StmtKind::Return(Some(value)));
        }
        if let ExprKind::AddressOf(place) | ExprKind::Decay(place) = *self.unit.kind(value)
            && let ExprKind::Object(object) = *self.unit.kind(place)
            && self.unit.objects[object].storage == Storage::Automatic
        {
            self.warn(
                self.span(value),
                "this is the address of a local variable, which ends with the function",
            );
        }
        Ok(StmtKind::Return(Some(self.assigned(value, result)?)))
    }

    fn condition(&mut self) -> Parsed<ExprId> {
        let is_enclosed = self.at("(");
        let expr = self.expression()?;
        if !is_enclosed && matches!(self.unit.kind(expr), ExprKind::Assign(..)) {
            self.warn(self.span(expr), "this assigns; to compare, write `==`");
        }
        self.scalar_operand(expr, "a condition")
    }

    /// `'if' '(' condition ')' statement ('else' (if-chain | statement))?`
    fn if_chain(&mut self) -> Parsed<StmtKind> {
        let mut arms = Vec::new();
        while self.eat("if") {
            let condition = self.in_parentheses(Self::condition)?;
            if self.at(";") && self.ahead(1).text == "{" {
                self.warn(
                    self.token().span,
                    "this `;` ends the `if`, so the block after it always runs",
                );
            }
            arms.push((condition, self.statement()?));
            if !self.eat("else") {
                return Ok(StmtKind::If(arms, None));
            }
        }
        Ok(StmtKind::If(arms, Some(Box::new(self.statement()?))))
    }

    /// Takes a loop's keyword, and gives what a pragma before it asks for.
    fn loop_keyword(&mut self) -> Vec<LoopHint> {
        let asked = self.pragmas.loop_hints.remove(&self.position);
        self.advance();
        asked.map(|(hints, _)| hints).unwrap_or_default()
    }

    fn loop_body(&mut self) -> Parsed<Stmt> {
        self.function()?.loops += 1;
        let body = self.statement();
        self.function()?.loops -= 1;
        body
    }

    /// `'while' '(' condition ')' statement`
    fn while_loop(&mut self) -> Parsed<StmtKind> {
        let hints = self.loop_keyword();
        let form = LoopForm::While(self.in_parentheses(Self::condition)?);
        let body = self.loop_body()?;
        Ok(StmtKind::Loop(Box::new(Loop { form, body, hints })))
    }

    /// `'do' statement 'while' '(' condition ')' ';'`
    fn do_loop(&mut self) -> Parsed<StmtKind> {
        let (hints, body) = (self.loop_keyword(), self.loop_body()?);
        self.expect("while")?;
        let form = LoopForm::DoWhile(self.in_parentheses(Self::condition)?);
        self.expect_semicolon()?;
        Ok(StmtKind::Loop(Box::new(Loop { form, body, hints })))
    }

    /// `'for' '(' (declaration | expression? ';') condition? ';' expression? ')' statement`
    fn for_loop(&mut self) -> Parsed<StmtKind> {
        let (keyword, hints) = (self.token(), self.loop_keyword());
        self.expect("(")?;
        let mut statements = Vec::new();
        if self.after_attributes(Self::is_at_declaration) {
            self.declaration(&mut statements)?;
        } else if let Some(first) = self.expression_before(";")? {
            statements.push(Stmt {
                kind: StmtKind::Expr(first),
                span: self.span(first),
            });
        }
        let condition = if self.at(";") {
            None
        } else {
            Some(self.condition()?)
        };
        self.expect(";")?;
        let step = self.expression_before(")")?;
        let (form, body) = (LoopForm::For { condition, step }, self.loop_body()?);
        let kind = StmtKind::Loop(Box::new(Loop { form, body, hints }));
        statements.push(Stmt {
            kind,
            span: keyword.span,
        });
        Ok(StmtKind::Block(statements))
    }

    /// `expression? closer`
    fn expression_before(&mut self, closer: &str) -> Parsed<Option<ExprId>> {
        let expr = if self.at(closer) {
            None
        } else {
            Some(self.expression()?)
        };
        self.expect(closer)?;
        expr.map(|expr| self.value(expr)).transpose()
    }

    /// `'switch' '(' expression ')' statement`
    fn switch(&mut self) -> Parsed<StmtKind> {
        self.advance();
        let written = self.in_parentheses(Self::expression)?;
        let value = self.integer_operand(written, "the value of a `switch`")?;
        let (ty, position, cases) = (self.ty(value), self.position, Cases::default());
        self.function()?.switches.push(OpenSwitch {
            ty,
            position,
            cases,
        });
        let body = self.statement();
        let cases = self.function()?.switches.pop().ok_or(Reported)?.cases;
        Ok(StmtKind::Switch(value, cases, Box::new(body?)))
    }
}
