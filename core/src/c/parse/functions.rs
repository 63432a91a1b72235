//! Function definitions, and their labels.

use std::ops::Range;
use std::rc::Rc;

use super::declarators::{Declared, Params};
use super::specifiers::Specifiers;
use super::*;

/// The function whose body is being parsed.
pub struct OpenFunction<'a> {
    pub object: ObjectId,
    pub result: Ty,
    labels: FxHashMap<&'a str, LabelId>,
    /// The labels that a `goto` or an address has named.
    used_labels: Vec<LabelId>,
    pub addressed: Vec<LabelId>,
    pub return_count: u32,
    /// How many loops enclose this point.
    pub loops: u32,
    /// The switches that enclose this point.
    pub switches: Vec<OpenSwitch>,
    pub jumps: Vec<Jump>,
    /// The scopes of declarations with a variable length. A jump into one would skip that length.
    pub closed_to_jumps: Vec<Range<usize>>,
}

pub struct OpenSwitch {
    /// Of its value.
    pub ty: Ty,
    pub position: usize,
    pub cases: Cases,
}

/// A `goto`, or the way from a `switch` to one of its cases.
pub struct Jump {
    /// The position of a token.
    pub from: usize,
    pub to: LabelId,
    pub span: Span,
}

impl<'a> Parser<'a, '_> {
    /// `specifiers declarator declaration* block`, from after the declarator.
    pub(super) fn function_definition(
        &mut self,
        specifiers: &Specifiers,
        mut declared: Declared<'a>,
        name: Token<'a>,
    ) -> Parsed<()> {
        if !self.is_at_file_scope() {
            let message =
                "a function cannot be defined inside another; is a `}` missing before this?";
            return Err(self.diagnostics.fatal(name.span, message));
        }
        let mut params = declared.params.take().unwrap_or_default();
        if !params.names.is_empty() {
            let scope = std::mem::take(&mut params.scope);
            (declared.ty, params.scope) = self.within(scope, |parser| {
                parser.old_style_parameters(&mut params, declared.ty)
            })?;
        }
        let id = self.declare_linked(specifiers, &declared, name)?;
        let result = self.check_definition(id, &params, name)?;
        self.function = Some(OpenFunction {
            object: id,
            result,
            labels: FxHashMap::default(),
            used_labels: Vec::new(),
            addressed: Vec::new(),
            return_count: 0,
            loops: 0,
            switches: Vec::new(),
            jumps: Vec::new(),
            closed_to_jumps: Vec::new(),
        });
        self.lengths = params.lengths;
        let mut statements = self.take_lengths();
        let parsed = self.within(params.scope, Self::block_items);
        let function = self.function.take().expect("it was just opened");
        statements.extend(parsed?.0);
        self.check_jumps(&function);
        let end = self.previous_span();
        let object = &mut self.unit.objects[id];
        (object.span, object.position) = (name.span, self.position);
        object.definition = Definition::Function(Body {
            params: params.objects,
            statements,
            addressed: function.addressed,
            return_count: function.return_count,
            end,
        });
        Ok(())
    }

    fn check_jumps(&mut self, function: &OpenFunction) {
        for &label in &function.used_labels {
            let Label {
                name,
                span,
                is_defined,
                ..
            } = self.unit.labels[label];
            if !is_defined {
                self.error(span, format!("this function has no label {}", quoted(name)));
            }
        }
        for jump in &function.jumps {
            let target = self.unit.labels[jump.to].position;
            let enters =
                |scope: &Range<usize>| scope.contains(&target) && !scope.contains(&jump.from);
            if function.closed_to_jumps.iter().any(enters) {
                let message =
                    "this jump skips a declaration that has a variable length, into its scope";
                self.error(jump.span, message);
            }
        }
    }

    /// Gives the type of the result.
    fn check_definition(&mut self, id: ObjectId, params: &Params, name: Token) -> Parsed<Ty> {
        let object = &self.unit.objects[id];
        let prototype = self.types().function(object.ty).ok_or(Reported)?.clone();
        if !matches!(object.definition, Definition::None) {
            return Err(self.error(name.span, format!("{} is defined twice", quoted(name.text))));
        }
        let agrees = |(&declared, &param): (&Ty, &ObjectId)| {
            let written = self.unit.objects[param].ty;
            declared == written.plain()
                || (self.types().is_scalar(declared) && self.types().is_scalar(written))
        };
        if prototype.params.len() != params.objects.len()
            || !prototype.params.iter().zip(&params.objects).all(agrees)
        {
            let message = format!(
                "{} was declared as {} before",
                quoted(name.text),
                self.spell(object.ty)
            );
            return Err(self.error(name.span, message));
        }
        for &param in &params.objects {
            self.require_complete(self.unit.objects[param].ty, self.unit.objects[param].span)?;
        }
        if !prototype.result.is_void() {
            self.require_complete(prototype.result, name.span)?;
        }
        Ok(prototype.result)
    }

    /// The declarations between a K&R definition's `)` and its `{`. Gives the function's type.
    fn old_style_parameters(&mut self, params: &mut Params<'a>, ty: Ty) -> Parsed<Ty> {
        self.warn(
            params.names[0].span,
            "this is an old-style definition, so calls to it are not checked",
        );
        while !self.at("{") {
            let specifiers = self.type_specifiers()?;
            loop {
                let declared = self.declarator(&specifiers)?;
                match declared.name {
                    Some(name) if params.names.iter().any(|listed| listed.text == name.text) => {}
                    Some(name) => {
                        return Err(self.error(
                            name.span,
                            format!("{} is not a parameter", quoted(name.text)),
                        ));
                    }
                    None => return Err(self.expected("`{`")),
                }
                self.declare_parameter(&declared);
                if !self.eat(",") {
                    break;
                }
            }
            self.expect_semicolon()?;
        }
        params.lengths = std::mem::take(&mut self.lengths);
        for &name in &params.names {
            params
                .objects
                .push(match self.scope().names.get(name.text) {
                    Some(&Meaning::Object(declared)) => declared,
                    _ => {
                        let implicit =
                            self.new_object(name.text, name.span, Ty::INT, Storage::Automatic);
                        self.define(name, Meaning::Object(implicit));
                        implicit
                    }
                });
        }
        let passed_as =
            |&param: &ObjectId| self.types().promoted_argument(self.unit.objects[param].ty);
        let prototype = Prototype {
            params: params.objects.iter().map(passed_as).collect(),
            ..Prototype::clone(self.types().function(ty).ok_or(Reported)?)
        };
        Ok(self.unit.types.make(Shape::Function(Rc::new(prototype))))
    }

    pub(super) fn function(&mut self) -> Parsed<&mut OpenFunction<'a>> {
        let span = self.previous_span();
        self.function.as_mut().ok_or_else(|| {
            self.diagnostics
                .error(span, "this must be inside a function")
        })
    }

    pub(super) fn new_label(&mut self, name: &'a str, span: Span) -> Parsed<LabelId> {
        let (function, arrays_alive) = (self.function()?.object, self.arrays_alive());
        Ok(self.unit.labels.push(Label {
            name,
            function,
            span,
            is_defined: false,
            arrays_alive,
            position: self.position,
            address_number: None,
        }))
    }

    /// `name`: the label, which need not be defined yet.
    pub(super) fn label(&mut self) -> Parsed<LabelId> {
        let name = self.expect_name()?;
        let local = self
            .scopes
            .iter()
            .rev()
            .find_map(|scope| scope.labels.get(name.text).copied());
        let label = match local.or(self.function()?.labels.get(name.text).copied()) {
            Some(known) => known,
            None => {
                let label = self.new_label(name.text, name.span)?;
                self.function()?.labels.insert(name.text, label);
                label
            }
        };
        self.function()?.used_labels.push(label);
        Ok(label)
    }
}
