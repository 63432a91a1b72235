//! Static variables, strings, and the headers of functions.

use super::*;

/// Declarations and what the compiler adds come after the definitions.
const LAST: usize = usize::MAX;

impl Lowering<'_, '_> {
    /// Lowers all that other files can see, and all that that refers to.
    pub(super) fn definitions(&mut self) {
        for (id, object) in &self.unit.objects {
            let Attributes {
                is_used,
                constructor,
                destructor,
                ..
            } = object.attributes;
            let is_needed = object.storage == Storage::External
                || is_used
                || constructor.or(destructor).is_some();
            if is_needed
                && object.storage != Storage::Automatic
                && !matches!(object.definition, Definition::None)
            {
                self.global(id);
            }
        }
        while let Some(id) = self.waiting.pop_front() {
            match &self.unit.objects[id].definition {
                Definition::Function(body) => self.function_body(id, body),
                _ => self.variable(id),
            }
        }
        self.list_for_startup("llvm.global_ctors", |attributes| attributes.constructor);
        self.list_for_startup("llvm.global_dtors", |attributes| attributes.destructor);
    }

    pub(super) fn global(&mut self, id: ObjectId) -> Global {
        if let Some(&known) = self.globals.get(&id) {
            return known;
        }
        let object = &self.unit.objects[id];
        // With `asm("name")`, a second declaration can stand for something that has a name already.
        if let (Some(symbol), Definition::None) = (&object.attributes.symbol, &object.definition)
            && let Some(same) = self.module.find(symbol)
        {
            return same;
        }
        let global = self.editor().reserve_global();
        self.globals.insert(id, global);
        match (self.types.function(object.ty), &object.definition) {
            (Some(prototype), Definition::None) => self.function_header(id, prototype, None),
            (Some(prototype), Definition::Function(body)) => {
                self.function_header(id, prototype, Some(body));
                self.waiting.push_back(id);
            }
            _ => self.waiting.push_back(id),
        }
        global
    }

    pub(super) fn place_object(&mut self, id: ObjectId, kind: GlobalKind, body: Option<Function>) {
        let object = &self.unit.objects[id];
        let is_defined = !matches!(object.definition, Definition::None);
        let linkage = match (object.storage, &object.definition) {
            (_, Definition::None) if object.attributes.is_weak => Linkage::ExternWeak,
            (_, Definition::None) => Linkage::External,
            (Storage::Internal, _) => Linkage::Internal,
            (Storage::Inline, _) => Linkage::LinkonceOdr,
            _ if object.attributes.is_weak => Linkage::Weak,
            (_, Definition::Tentative) if self.is_one_of_several && !self.is_constant(id) => {
                Linkage::Common
            }
            _ => Linkage::External,
        };
        let name = match (&object.attributes.symbol, object.owner) {
            (Some(symbol), _) => symbol.clone(),
            (None, Some(owner)) => format!("{}.{}", self.unit.objects[owner].name, object.name),
            (None, None) => object.name.to_owned(),
        };
        let is_variable = matches!(kind, GlobalKind::Variable { .. });
        let words = [
            ("dso_local", is_defined && !linkage.is_local()),
            ("thread_local", object.attributes.is_thread_local),
        ];
        let header = Header {
            qualifiers: words
                .iter()
                .filter(|(_, holds)| *holds)
                .map(|(word, _)| self.pool.symbol(word))
                .collect(),
            align: if is_variable {
                Some(self.variable_align(id))
            } else {
                Align::new(object.attributes.least_align)
            },
            span: object.span,
            ..Header::new(self.pool.name(&escaped(&name)), linkage, kind)
        };
        let position = if is_defined { object.position } else { LAST };
        self.place(self.globals[&id], header, body, position);
    }

    /// Variables come before functions, and each in the order of `position`.
    fn place(&mut self, global: Global, header: Header, body: Option<Function>, position: usize) {
        let is_function = header.signature().is_some();
        let key = (
            position / 2 + if is_function { LAST / 2 + 1 } else { 0 },
            self.placed.len(),
        );
        let before = self.placed.range(key..).next().map(|(_, &next)| next);
        self.placed.insert(key, global);
        self.editor().place_global(global, header, body, before);
    }

    /// The ABI aligns an array of 16 bytes or more to 16.
    pub(super) fn variable_align(&self, id: ObjectId) -> Align {
        let object = &self.unit.objects[id];
        let is_large = self
            .types
            .size(object.ty)
            .map_or(object.storage == Storage::Automatic, |size| size >= 16);
        let for_array = if is_large && self.types.array(object.ty).is_some() {
            16
        } else {
            1
        };
        alignment(
            self.types
                .align(object.ty)
                .max(object.attributes.least_align)
                .max(for_array),
        )
    }

    fn is_constant(&self, id: ObjectId) -> bool {
        use crate::c::types::{CONST, VOLATILE};
        self.types
            .innermost_element(self.unit.objects[id].ty)
            .qualifiers
            & (CONST | VOLATILE)
            == CONST
    }

    fn variable(&mut self, id: ObjectId) {
        let object = &self.unit.objects[id];
        let declared = self.memory_type(object.ty);
        let initializer = match &object.definition {
            Definition::Value(init) => Some(self.data(object.ty, init)),
            Definition::Tentative => Some(self.pool.zero(declared)),
            _ => None,
        };
        let ty = initializer.map_or(declared, |value| self.pool.const_type(value));
        let kind = GlobalKind::Variable {
            ty,
            is_constant: self.is_constant(id),
            initializer,
            attrs: AttrSet::EMPTY,
        };
        self.place_object(id, kind, None);
    }

    pub(super) fn private_constant(&mut self, name: &str, value: Const, align: Align) -> Global {
        let ty = self.pool.const_type(value);
        let kind = GlobalKind::Variable {
            ty,
            is_constant: true,
            initializer: Some(value),
            attrs: AttrSet::EMPTY,
        };
        let header = Header {
            qualifiers: vec![self.pool.symbol("unnamed_addr")],
            align: Some(align),
            span: self.span,
            ..Header::new(self.pool.name(&escaped(name)), Linkage::Private, kind)
        };
        let global = self.editor().reserve_global();
        self.place(global, header, None, LAST);
        global
    }

    /// Equal strings share a global.
    pub(super) fn string(&mut self, expr: ExprId) -> Const {
        let ty = self.unit.ty(expr);
        let value = self.data(ty, &Init::Value(expr));
        let global = self.strings.get(&value).copied().unwrap_or_else(|| {
            let name = match self.strings.len() {
                0 => ".str".to_owned(),
                earlier => format!(".str.{earlier}"),
            };
            self.at(self.unit.span(expr), |this| {
                this.private_constant(&name, value, this.align(ty))
            })
        });
        self.strings.insert(value, global);
        self.module.address(global)
    }

    fn list_for_startup(&mut self, name: &str, priority: impl Fn(&Attributes) -> Option<i128>) {
        let pool = self.pool;
        let entry_type = pool.struct_type(&[Type::I32, Type::PTR, Type::PTR]);
        let entry = |(id, object): (ObjectId, &Object)| {
            let priority = pool.int(Type::I32, priority(&object.attributes)?);
            let function = self.module.address(*self.globals.get(&id)?);
            Some(pool.aggregate(entry_type, &[priority, function, pool.zero(Type::PTR)]))
        };
        let entries: Vec<Const> = self.unit.objects.iter().filter_map(entry).collect();
        if !entries.is_empty() {
            let ty = pool.array_type(entry_type, entries.len() as u64);
            let initializer = Some(pool.aggregate(ty, &entries));
            let kind = GlobalKind::Variable {
                ty,
                is_constant: false,
                initializer,
                attrs: AttrSet::EMPTY,
            };
            let global = self.editor().reserve_global();
            self.place(
                global,
                Header::new(pool.name(name), Linkage::Appending, kind),
                None,
                LAST,
            );
        }
    }
}
