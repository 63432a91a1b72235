//! Calls, also of functions that were never declared.

use std::rc::Rc;

use super::*;
use crate::c::headers;
use crate::c::lexer::{self, Whereabouts};
use crate::c::token::keyword;

impl<'a> Parser<'a, '_> {
    /// `'(' assignment,* ')'`
    pub(super) fn arguments(&mut self) -> Parsed<Vec<ExprId>> {
        self.in_parentheses(|parser| {
            let mut arguments = Vec::new();
            while !parser.at(")") && (arguments.is_empty() || parser.eat(",")) {
                arguments.push(parser.assignment_value()?);
            }
            Ok(arguments)
        })
    }

    pub(super) fn call(&mut self, callee: ExprId) -> Parsed<ExprId> {
        let (written, pointer) = (self.ty(callee), self.value(callee)?);
        let pointee = self.types().pointee(self.ty(pointer));
        let Some(prototype) = pointee.and_then(|ty| self.types().function(ty)).cloned() else {
            return Err(self.error(
                self.span(callee),
                format!("this is {}, not a function", self.spell(written)),
            ));
        };
        let mut arguments = self.arguments()?;
        let span = self.span_from(self.span(callee));
        let name = self
            .unit
            .named_callee(pointer)
            .map(|object| self.unit.objects[object].name);
        let params = if prototype.is_old_style {
            &[][..]
        } else {
            &prototype.params
        };
        let takes_more = prototype.is_variadic || prototype.is_old_style;
        if arguments.len() < params.len() || (arguments.len() > params.len() && !takes_more) {
            let message = format!(
                "{} takes {}{} argument{}, not {}",
                name.map_or("the function".to_owned(), quoted),
                if takes_more { "at least " } else { "" },
                params.len(),
                if params.len() == 1 { "" } else { "s" },
                arguments.len(),
            );
            return Err(self.error(span, message));
        }
        for (index, argument) in arguments.iter_mut().enumerate() {
            let passed_as = self
                .types()
                .promoted_argument(self.promoted_type(*argument));
            let ty = params.get(index).copied().unwrap_or(passed_as);
            self.require_complete(ty, self.span(*argument))?;
            *argument = self.assigned(*argument, ty)?;
        }
        if !prototype.result.is_void() {
            self.require_complete(prototype.result, span)?;
        }
        if let (Some(name), true, Some(last)) =
            (name, prototype.is_variadic, params.len().checked_sub(1))
        {
            self.check_format(name, arguments[last], &arguments[last + 1..]);
        }
        Ok(self.node(ExprKind::Call(pointer, arguments), prototype.result, span))
    }

    /// A function that is called without being declared returns `int`, unless the library has it.
    pub(super) fn implicit_function(&mut self, name: Token<'a>) -> Parsed<ObjectId> {
        // Looking for a similar name takes long, so it is not done for a warning that would be dropped.
        if !self.linked.contains_key(name.text) && self.diagnostics.has_room_for_warning() {
            let message = format!(
                "the function {} is not declared{}",
                quoted(name.text),
                self.hint_for(name.text)
            );
            self.warn(name.span, message);
        }
        if let Some(object) = self.library_function(name)? {
            return Ok(object);
        }
        let unknown = Prototype {
            result: Ty::INT,
            params: Vec::new(),
            is_variadic: false,
            is_old_style: true,
        };
        let ty = self.unit.types.make(Shape::Function(Rc::new(unknown)));
        Ok(self.linked_object(name, ty, Storage::External))
    }

    /// Declares a function of the library as its header would, but puts the name in no scope.
    pub(super) fn library_function(&mut self, name: Token<'a>) -> Parsed<Option<ObjectId>> {
        let Some(text) = headers::prototype(name.text) else {
            return Ok(None);
        };
        let mut tokens = lexer::tokens(
            self.texts.keep(text),
            Whereabouts::At(name.span),
            self.texts,
            self.diagnostics,
        );
        for token in tokens
            .iter_mut()
            .filter(|token| keyword(token.text).is_some())
        {
            token.kind = Kind::Keyword;
        }
        tokens.push(Token::new(Kind::End, "", name.span));
        let outer = (
            std::mem::replace(&mut self.tokens, tokens),
            std::mem::take(&mut self.position),
        );
        let declared = self
            .specifiers()
            .and_then(|specifiers| self.declarator(&specifiers));
        (self.tokens, self.position) = outer;
        let declared = declared?;
        let object = self.linked_object(name, declared.ty, Storage::External);
        self.unit.objects[object]
            .attributes
            .add(&declared.attributes);
        Ok(Some(object))
    }
}
