//! Structs of one name are one type if they have the same fields, or if one of them is opaque.
//! If not, the later is renamed.

use super::*;

/// What an import knows of the structs of the module that it goes into.
pub struct Structs {
    by_name: FxHashMap<Name, Type>,
    /// The opaque structs that may still get fields. The pool has no journal, so these are only
    /// ones that this import has brought. None is part of another, which could close a cycle.
    fillable: FxHashSet<Type>,
}

impl Structs {
    pub fn of(module: &Module) -> Self {
        let named = |&ty: &Type| Some((module.pool().struct_name(ty)?, ty));
        Self {
            by_name: (module.preamble().named_types.iter().filter_map(named)).collect(),
            fillable: FxHashSet::default(),
        }
    }
}

impl Translator<'_, '_> {
    /// Gives each of these structs its counterpart. New ones are listed in this order.
    pub fn adopt_structs(&mut self, originals: &[Type]) {
        let mut matches = FxHashMap::default();
        let originals: Vec<(Type, Option<Type>)> = (originals.iter())
            .filter(|original| !self.donor.types.contains_key(original))
            .map(|&original| (original, self.same_type(original, &mut matches)))
            .collect();
        let mut own_names = None;
        for &(original, same) in &originals {
            let ty = same.unwrap_or_else(|| self.new_struct(original, &mut own_names));
            self.donor.types.insert(original, ty);
        }
        for &(original, same) in &originals {
            if same.is_none() && self.from.struct_body(original).is_none() {
                (self.target.structs.fillable).insert(self.donor.types[&original]);
            }
        }
        for (original, _) in originals {
            let ty = self.donor.types[&original];
            if let (Some(body), None) = (self.from.struct_body(original), self.to.struct_body(ty)) {
                let body = self.ty(body);
                self.to.define_struct(ty, body);
                self.forbid_filling_parts_of(body);
            }
        }
    }

    /// The module's type that is the same as this one of the donor, if it has all the structs in it.
    fn same_type(&self, ty: Type, known: &mut FxHashMap<Type, Option<Type>>) -> Option<Type> {
        if let Some(&same) = self.donor.types.get(&ty) {
            return Some(same);
        } else if let Some(&same) = known.get(&ty) {
            return same;
        }
        let same = match self.from.struct_name(ty) {
            Some(name) => self.same_struct(ty, self.name(name), known),
            None => (self.plain_kind(ty))
                .try_map(|part| self.same_type(part, known))
                .map(|kind| self.to.ty(kind)),
        };
        known.insert(ty, same);
        same
    }

    fn same_struct(
        &self,
        original: Type,
        name: Name,
        known: &mut FxHashMap<Type, Option<Type>>,
    ) -> Option<Type> {
        let namesake = *self.target.structs.by_name.get(&name)?;
        let is_same = match (
            self.from.struct_body(original),
            self.to.struct_body(namesake),
        ) {
            (None, _) => true,
            (Some(_), None) => self.target.structs.fillable.contains(&namesake),
            (Some(fields), Some(earlier)) => self.same_type(fields, known) == Some(earlier),
        };
        is_same.then_some(namesake)
    }

    /// `own_names` are those of the donor's structs, which are found when they are first needed.
    fn new_struct(&mut self, original: Type, own_names: &mut Option<FxHashSet<Name>>) -> Type {
        let own_name = |&ty: &Type| Some(self.name(self.from.struct_name(ty)?));
        let mut name = own_name(&original).expect("it is a named struct");
        let taken = &self.target.structs.by_name;
        if taken.contains_key(&name) {
            let listed = self.donor.module.preamble().named_types.iter();
            let own = own_names.get_or_insert_with(|| listed.filter_map(own_name).collect());
            // LLVM wants numbered structs in order, so theirs go on from the highest.
            let next_number = |name: &Name| Some(name.as_number()? + 1);
            let numbers = taken.keys().chain(&*own).filter_map(next_number);
            let least = name.as_number().and_then(|_| numbers.max());
            name = (self.to.variants(name, least.unwrap_or(0)))
                .find(|name| !taken.contains_key(name) && !own.contains(name))
                .expect("some suffix is free");
        }
        let ty = self.to.new_struct(name);
        if let Some(source) = self.from.source_struct(original) {
            self.to.describe_struct(ty, SourceStruct::clone(&source));
        }
        self.target.structs.by_name.insert(name, ty);
        self.target.preamble.named_types.push(ty);
        ty
    }

    fn forbid_filling_parts_of(&mut self, body: Type) {
        let mut pending = vec![body];
        while let Some(ty) = pending.pop() {
            self.target.structs.fillable.remove(&ty);
            pending.extend(self.to.kind(ty).parts());
        }
    }
}
