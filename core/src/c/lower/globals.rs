//! Static variables, strings, and the headers of functions.

use super::*;
use crate::c::diagnostics::quoted;

/// Declarations and what the compiler adds come after the definitions.
const LAST: usize = usize::MAX;

impl Lowering<'_, '_> {
    /// Lowers all that other files can see, and all that that refers to.
    pub(super) fn definitions(&mut self) {
        self.find_twins();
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
        self.list_used();
    }

    /// Of the objects that have one symbol, the definition stands for all, or else the first.
    fn find_twins(&mut self) {
        let objects = &self.unit.objects;
        let is_defined = |id: ObjectId| !matches!(objects[id].definition, Definition::None);
        let mut bearers = FxHashMap::<&str, ObjectId>::default();
        for defines in [true, false] {
            for (id, object) in objects.iter().filter(|&(id, _)| is_defined(id) == defines) {
                let Some(symbol) = object.symbol() else {
                    continue;
                };
                match *bearers.entry(symbol).or_insert(id) {
                    bearer if bearer == id => {}
                    _ if defines => {
                        let message = format!("the symbol {} is defined twice", quoted(symbol));
                        self.diagnostics.error(object.span, message);
                    }
                    bearer => _ = self.twins.insert(id, bearer),
                }
            }
        }
    }

    pub(super) fn global(&mut self, id: ObjectId) -> Global {
        let id = self.twins.get(&id).copied().unwrap_or(id);
        if let Some(&known) = self.globals.get(&id) {
            return known;
        }
        let object = &self.unit.objects[id];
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
        let (attributes, linkage) = (&object.attributes, self.linkage(object));
        let name = match (object.symbol(), object.owner) {
            (Some(symbol), _) => self.pool.name(&escaped(symbol)),
            (None, Some(owner)) => self.numbered(&format!(
                "{}.{}",
                self.unit.objects[owner].name, object.name
            )),
            (None, None) => self.numbered(object.name),
        };
        let is_variable = matches!(kind, GlobalKind::Variable { .. });
        let is_exported = is_defined && !linkage.is_local();
        // A visibility implies `dso_local`. On a declaration it would be only a promise.
        let visibility = attributes.visibility.filter(|&word| word != "default");
        let words = [
            is_exported.then_some(visibility.unwrap_or("dso_local")),
            attributes.is_thread_local.then_some("thread_local"),
        ];
        let header = Header {
            qualifiers: words
                .iter()
                .flatten()
                .map(|word| self.pool.symbol(word))
                .collect(),
            clauses: attributes
                .section
                .iter()
                .map(|name| self.section(name))
                .collect(),
            align: if is_variable {
                Some(self.variable_align(id))
            } else {
                Align::new(object.attributes.least_align)
            },
            span: object.span,
            ..Header::new(name, linkage, kind)
        };
        let position = if is_defined { object.position } else { LAST };
        self.place(self.globals[&id], header, body, position);
    }

    fn linkage(&self, object: &Object) -> Linkage {
        let attributes = &object.attributes;
        let may_be_common = (self.is_one_of_several || attributes.is_common)
            && attributes.section.is_none()
            && !self.types.is_unchanging(object.ty);
        match (object.storage, &object.definition) {
            (_, Definition::None) if attributes.is_weak => Linkage::ExternWeak,
            (_, Definition::None) => Linkage::External,
            (Storage::Internal, _) => Linkage::Internal,
            _ if attributes.is_weak => Linkage::Weak,
            (Storage::Inline, _) => Linkage::LinkonceOdr,
            (_, Definition::Tentative) if may_be_common => Linkage::Common,
            _ => Linkage::External,
        }
    }

    fn section(&self, name: &str) -> (Symbol, Option<Symbol>) {
        (
            self.pool.symbol("section"),
            Some(self.pool.symbol(&escaped(name))),
        )
    }

    /// `name`, then `name.1`, and so on. Searching the module for a free one would be quadratic.
    fn numbered(&mut self, name: &str) -> Name {
        let count = self.name_counts.entry(name.to_owned()).or_default();
        *count += 1;
        match *count - 1 {
            0 => self.pool.name(&escaped(name)),
            earlier => self.pool.name(&format!("{}.{earlier}", escaped(name))),
        }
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
            is_constant: self.types.is_unchanging(object.ty),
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
            ..Header::new(self.numbered(name), Linkage::Private, kind)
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
            self.at(self.unit.span(expr), |this| {
                this.private_constant(".str", value, this.align(ty))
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
            matches!(object.definition, Definition::Function(_)).then_some(())?;
            let function = self.module.address(*self.globals.get(&id)?);
            Some(pool.aggregate(entry_type, &[priority, function, pool.zero(Type::PTR)]))
        };
        let entries: Vec<Const> = self.unit.objects.iter().filter_map(entry).collect();
        self.append_list(name, entry_type, &entries, Vec::new());
    }

    /// Keeps passes from removing or changing what is marked `used`.
    fn list_used(&mut self) {
        let is_used = |object: &Object| {
            object.attributes.is_used && !matches!(object.definition, Definition::None)
        };
        let used = self
            .unit
            .objects
            .iter()
            .filter(|(_, object)| is_used(object));
        let globals = used.filter_map(|(id, _)| self.globals.get(&id));
        let entries: Vec<Const> = globals.map(|&global| self.module.address(global)).collect();
        let clauses = vec![self.section("llvm.metadata")];
        self.append_list("llvm.compiler.used", Type::PTR, &entries, clauses);
    }

    /// One of the arrays that mean something to LLVM, and that its linker joins.
    fn append_list(
        &mut self,
        name: &str,
        element: Type,
        entries: &[Const],
        clauses: Vec<(Symbol, Option<Symbol>)>,
    ) {
        if entries.is_empty() {
            return;
        }
        let ty = self.pool.array_type(element, entries.len() as u64);
        let kind = GlobalKind::Variable {
            ty,
            is_constant: false,
            initializer: Some(self.pool.aggregate(ty, entries)),
            attrs: AttrSet::EMPTY,
        };
        let header = Header {
            clauses,
            ..Header::new(self.pool.name(name), Linkage::Appending, kind)
        };
        let global = self.editor().reserve_global();
        self.place(global, header, None, LAST);
    }
}
