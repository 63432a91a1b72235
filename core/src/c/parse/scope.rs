//! What each name means where it stands.

use super::*;

#[derive(Default)]
pub struct Scope<'a> {
    pub names: FxHashMap<&'a str, Meaning>,
    /// Of structs, unions and enums.
    pub tags: FxHashMap<&'a str, Ty>,
    /// Those that `__label__` declares.
    pub labels: FxHashMap<&'a str, LabelId>,
    /// How many variable-length arrays it has declared so far.
    pub arrays: usize,
    /// The position of each of its declarations whose type has a variable length in it.
    pub variably_modified: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Object(ObjectId),
    Typedef(Ty),
    Enumerator(i128, Ty),
    /// It has been reported as wrong, and its later uses need not be.
    Unknown,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes
            .last_mut()
            .expect("the file's scope is never closed")
    }

    pub(super) fn is_at_file_scope(&self) -> bool {
        self.scopes.len() == 1
    }

    /// Parses inside `scope`, and gives it back.
    pub(super) fn within<T>(
        &mut self,
        scope: Scope<'a>,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<(T, Scope<'a>)> {
        self.scopes.push(scope);
        let result = parse(self);
        let scope = self.scopes.pop().unwrap_or_default();
        if let Some(function) = &mut self.function {
            let extents = scope
                .variably_modified
                .iter()
                .map(|&from| from..self.position);
            function.closed_to_jumps.extend(extents);
        }
        Ok((result?, scope))
    }

    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        Ok(self.within(Scope::default(), parse)?.0)
    }

    pub(super) fn meaning(&self, name: &str) -> Option<Meaning> {
        self.scopes
            .iter()
            .rev()
            .find_map(|scope| scope.names.get(name).copied())
    }

    pub(super) fn typedef(&self, token: Token) -> Option<Ty> {
        match (token.kind == Kind::Word).then(|| self.meaning(token.text))?? {
            Meaning::Typedef(ty) => Some(ty),
            _ => None,
        }
    }

    /// Gives a name that has no linkage its meaning in the innermost scope.
    pub(super) fn define(&mut self, name: Token<'a>, meaning: Meaning) {
        match (self.scope().names.insert(name.text, meaning), meaning) {
            (None | Some(Meaning::Unknown), _) => {}
            (Some(Meaning::Typedef(old)), Meaning::Typedef(new))
                if self.types().are_compatible(old, new) => {}
            _ => drop(self.error(
                name.span,
                format!("{} is already declared in this scope", quoted(name.text)),
            )),
        }
    }

    pub(super) fn new_object(
        &mut self,
        name: &'a str,
        span: Span,
        ty: Ty,
        storage: Storage,
    ) -> ObjectId {
        self.unit.objects.push(Object {
            name,
            ty,
            span,
            storage,
            attributes: Attributes::default(),
            definition: Definition::None,
            owner: self.function.as_ref().map(|function| function.object),
            position: self.position,
        })
    }

    /// The end of a message about an unknown name: the header that has it, or a name like it.
    pub(super) fn hint_for(&self, name: &str) -> String {
        if let Some(header) = crate::c::headers::declaring(name) {
            return format!("; add `#include <{header}>`");
        }
        let mut tags = self
            .scopes
            .iter()
            .rev()
            .filter_map(|scope| scope.tags.get(name));
        if let Some(&tagged) = tags.next() {
            return format!("; did you mean {}?", self.spell(tagged));
        }
        let known = self.scopes.iter().flat_map(|scope| &scope.names);
        let declared = known.filter(|(_, meaning)| !matches!(meaning, Meaning::Unknown));
        let keywords = [
            "return", "while", "int", "char", "float", "double", "void", "struct", "break", "else",
        ];
        suggestion(name, declared.map(|(&name, _)| name).chain(keywords))
    }

    pub(super) fn arrays_alive(&self) -> usize {
        self.scopes.iter().map(|scope| scope.arrays).sum()
    }
}
