//! Declarators: the `*name[3]` of a declaration.
//!
//! They read from the inside out, so they are first parsed into a list of layers, which are then
//! wrapped one by one around the type of the specifiers.

use std::rc::Rc;

use super::specifiers::{Specifiers, qualifier};
use super::*;

pub struct Declared<'a> {
    pub name: Option<Token<'a>>,
    pub ty: Ty,
    pub attributes: Attributes,
    /// If it declares a function, for the definition that may follow.
    pub params: Option<Params<'a>>,
    /// Those of `a[restrict]`, for the pointer that a parameter becomes.
    array_qualifiers: u8,
}

#[derive(Default)]
pub struct Params<'a> {
    pub objects: Vec<ObjectId>,
    /// A K&R definition has only these at first.
    pub names: Vec<Token<'a>>,
    pub scope: Scope<'a>,
    /// Computes the lengths of the arrays among them.
    pub lengths: Vec<ExprId>,
    is_variadic: bool,
    pub is_old_style: bool,
}

enum Layer<'a> {
    Pointer(u8),
    Array(Length, u8),
    Function(Box<Params<'a>>),
}

impl<'a> Parser<'a, '_> {
    /// It need not have a name.
    pub(super) fn declarator(&mut self, specifiers: &Specifiers) -> Parsed<Declared<'a>> {
        let start = self.token().span;
        let mut declared = Declared {
            name: None,
            ty: specifiers.ty,
            attributes: specifiers.attributes.clone(),
            params: None,
            array_qualifiers: 0,
        };
        let layers = self.nested(|parser| parser.layers(&mut declared))?;
        let span = declared.name.map_or(start, |name| name.span);
        for layer in layers {
            declared.ty = self.wrapped(declared.ty, &layer, span)?;
            if self.types().depth(declared.ty) > DEEPEST_NESTING {
                return Err(self.too_deep(span));
            }
            (declared.params, declared.array_qualifiers) = match layer {
                Layer::Function(params) => (Some(*params), 0),
                Layer::Array(_, qualifiers) => (None, qualifiers),
                Layer::Pointer(_) => (None, 0),
            };
        }
        declared.ty = self.with_mode(declared.ty, &declared.attributes, span)?;
        Ok(declared)
    }

    fn wrapped(&mut self, inner: Ty, layer: &Layer, span: Span) -> Parsed<Ty> {
        let types = &mut self.unit.types;
        let problem = match *layer {
            Layer::Pointer(qualifiers) => {
                let pointer = types.pointer_to(inner);
                return Ok(types.qualified(pointer, qualifiers));
            }
            Layer::Array(..) if !types.is_complete(inner) => {
                format!(
                    "an array cannot hold {}, which has no size here",
                    self.spell(inner)
                )
            }
            Layer::Array(length, _) => match types.make(Shape::Array(inner, length)) {
                array if types.size(array) < Some(LARGEST_OBJECT) => return Ok(array),
                _ => "this array is too large".to_owned(),
            },
            Layer::Function(_)
                if types.array(inner).is_some() || types.function(inner).is_some() =>
            {
                format!(
                    "a function cannot return {}, only a pointer to it",
                    self.spell(inner)
                )
            }
            Layer::Function(ref params) => {
                let prototype = Prototype {
                    result: inner.plain(),
                    params: params
                        .objects
                        .iter()
                        .map(|&param| self.unit.objects[param].ty.plain())
                        .collect(),
                    is_variadic: params.is_variadic,
                    is_old_style: params.is_old_style,
                };
                return Ok(types.make(Shape::Function(Rc::new(prototype))));
            }
        };
        Err(self.error(span, problem))
    }

    /// `('*' qualifier*)* (name | '(' declarator ')')? ('[' length ']' | '(' parameters ')')*`
    fn layers(&mut self, declared: &mut Declared<'a>) -> Parsed<Vec<Layer<'a>>> {
        let (mut layers, mut inner, mut suffixes) = (Vec::new(), Vec::new(), Vec::new());
        self.attributes(&mut declared.attributes)?;
        while self.eat("*") {
            layers.push(Layer::Pointer(self.qualifiers(&mut declared.attributes)?));
        }
        if self.token().kind == Kind::Word {
            declared.name = Some(self.advance());
        } else if self.is_at_inner_declarator() {
            inner =
                self.nested(|parser| parser.in_parentheses(|parser| parser.layers(declared)))?;
        }
        loop {
            self.attributes(&mut declared.attributes)?;
            suffixes.push(match self.token().text {
                "[" => self.array_suffix()?,
                "(" => Layer::Function(Box::new(self.in_parentheses(Self::parameters)?)),
                _ => break,
            });
        }
        layers.extend(suffixes.into_iter().rev().chain(inner));
        Ok(layers)
    }

    /// Whether a `(` here encloses a declarator, rather than the parameters of a nameless one.
    fn is_at_inner_declarator(&mut self) -> bool {
        if !self.eat("(") {
            return false;
        }
        let is_inner = self.after_attributes(|parser| {
            !parser.at(")") && !parser.at("...") && !parser.is_at_declaration()
        });
        self.position -= 1;
        is_inner
    }

    fn qualifiers(&mut self, attributes: &mut Attributes) -> Parsed<u8> {
        let mut qualifiers = 0;
        loop {
            self.attributes(attributes)?;
            match qualifier(self.token().text) {
                Some(bit) => qualifiers |= bit,
                None if self.at("static") => {}
                None => return Ok(qualifiers),
            }
            self.advance();
        }
    }

    /// `'[' ('static' | qualifier)* ('*' | assignment)? ']'`
    fn array_suffix(&mut self) -> Parsed<Layer<'a>> {
        self.advance();
        let mut attributes = Attributes::default();
        let qualifiers = self.qualifiers(&mut attributes)?;
        self.check_subject(&attributes, Subject::Other);
        let length = if self.at("]") {
            Length::Unknown
        } else if self.at("*") && self.ahead(1).text == "]" {
            let star = self.advance();
            Length::Variable(self.new_object(
                "vla.length",
                star.span,
                Ty::ULONG,
                Storage::Automatic,
            ))
        } else {
            self.array_length()?
        };
        self.expect("]")?;
        Ok(Layer::Array(length, qualifiers))
    }

    fn array_length(&mut self) -> Parsed<Length> {
        let written = self.assignment()?;
        let (length, span) = (
            self.integer_operand(written, "an array's length")?,
            self.span(written),
        );
        match self.unit.evaluate_integer(length).map(u64::try_from) {
            Some(Ok(length)) => return Ok(Length::Fixed(length)),
            Some(Err(_)) => return Err(self.error(span, "an array's length cannot be negative")),
            None if self.is_at_file_scope() => {
                return Err(self.error(
                    span,
                    "outside a function, an array's length must be a constant",
                ));
            }
            None => {}
        }
        let variable = self.new_object("vla.length", span, Ty::ULONG, Storage::Automatic);
        let place = self.node(ExprKind::Object(variable), Ty::ULONG, span);
        let length = self.convert(length, Ty::ULONG);
        let assignment = self.node(ExprKind::Assign(place, length), Ty::ULONG, span);
        self.lengths.push(assignment);
        Ok(Length::Variable(variable))
    }

    /// `'void' | name,* | parameter,* (',' '...')?`
    fn parameters(&mut self) -> Parsed<Params<'a>> {
        let mut params = Params::default();
        let is_at_name = self.token().kind == Kind::Word && !self.is_at_declaration();
        if self.at(")") || is_at_name {
            params.is_old_style = true;
            while !self.at(")") && (params.names.is_empty() || self.eat(",")) {
                params.names.push(self.expect_name()?);
            }
            return Ok(params);
        }
        let earlier_lengths = self.lengths.len();
        let list = |parser: &mut Self| {
            while !parser.eat("...") {
                params
                    .objects
                    .extend(parser.parameter(params.objects.is_empty())?);
                if !parser.eat(",") {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        (params.is_variadic, params.scope) = self.within(Scope::default(), list)?;
        params.lengths = self
            .lengths
            .split_off(earlier_lengths.min(self.lengths.len()));
        Ok(params)
    }

    /// `specifiers declarator`. A lone `void` is no parameter.
    fn parameter(&mut self, is_first: bool) -> Parsed<Option<ObjectId>> {
        let start = self.token();
        if !self.is_at_declaration() && start.text != "[" {
            return Err(self.expected("a parameter's type"));
        }
        let specifiers = self.type_specifiers()?;
        let declared = self.declarator(&specifiers)?;
        match declared.ty.is_void() {
            true if is_first && declared.name.is_none() && self.at(")") => Ok(None),
            true => Err(self.error(self.span_from(start.span), "a parameter cannot be `void`")),
            false => Ok(Some(self.declare_parameter(&declared))),
        }
    }

    /// A parameter that is written as an array or a function is a pointer.
    pub(super) fn declare_parameter(&mut self, declared: &Declared<'a>) -> ObjectId {
        let types = &mut self.unit.types;
        let ty = match *types.shape(declared.ty) {
            Shape::Array(element, _) => types.pointer_to(element),
            Shape::Function(_) => types.pointer_to(declared.ty),
            _ => declared.ty,
        };
        let ty = types.qualified(ty, declared.array_qualifiers);
        let (name, span) = declared
            .name
            .map_or(("", self.previous_span()), |name| (name.text, name.span));
        let object = self.new_object(name, span, ty, Storage::Automatic);
        self.check_subject(&declared.attributes, Subject::LocalVariable);
        self.unit.objects[object].attributes.least_align = declared.attributes.least_align;
        if let Some(name) = declared.name {
            self.define(name, Meaning::Object(object));
        }
        object
    }
}
