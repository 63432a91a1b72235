//! Automatic variables: their memory, and their first value.

use super::*;

/// A constant is copied from a global, unless that would be mostly zeros: more bytes than this for
/// each value that is given.
const MOST_BYTES_FOR_A_VALUE: u64 = 64;

/// So many equal elements in a row are copied from the first, and not stored one by one.
const SHORTEST_COPIED_RUN: usize = 16;

impl Lowering<'_, '_> {
    pub(super) fn declare(&mut self, id: ObjectId) {
        let object = &self.unit.objects[id];
        if self.types.has_variable_size(object.ty) {
            return self.allocate_array(id);
        }
        let place = Place {
            align: self.variable_align(id),
            ..self.object_place(id)
        };
        let Definition::Value(init) = &object.definition else {
            return;
        };
        if self.types.is_aggregate(object.ty) && self.is_worth_copying(object.ty, init) {
            return self.copy_constant(place, init, object.name);
        }
        self.overwrite(place, init);
    }

    fn overwrite(&mut self, place: Place, init: &Init) {
        if self.types.is_aggregate(place.ty) && !self.sets_everything(place.ty, init) {
            self.clear(place);
        }
        self.initialize(place, init);
    }

    fn allocate_array(&mut self, id: ObjectId) {
        let saved = self.temporary("saved_stack", Ty::VOID_POINTER);
        let pointer = self.intrinsic("llvm.stacksave.p0", Type::PTR, &[]);
        self.write(saved, pointer);
        self.frame.saved_stacks.push(saved);
        let object = &self.unit.objects[id];
        let (count, element) = self.element_count(object.ty);
        let op = Op::Alloca(self.memory_type(element), self.variable_align(id));
        let address = self.emit(object.name, op, Flags::empty(), Type::PTR, &[count]);
        self.frame.variables.insert(id, address);
    }

    fn value_count(&self, init: &Init) -> u64 {
        match init {
            Init::Parts(parts) => parts.values().map(|part| self.value_count(part)).sum(),
            _ => self.unit.length_of(init).max(1),
        }
    }

    fn is_worth_copying(&self, ty: Ty, init: &Init) -> bool {
        self.size(ty) / MOST_BYTES_FOR_A_VALUE < self.value_count(init)
            && self.unit.varying_part(init).is_none()
    }

    fn copy_constant(&mut self, place: Place, init: &Init, name: &str) {
        let value = self.data(place.ty, init);
        if self.pool.is_zero(value) {
            return self.clear(place);
        }
        let global = self.private_constant(
            &format!("__const.{}.{name}", self.frame.name),
            value,
            place.align,
        );
        self.copy(
            place,
            Place {
                address: self.module.address(global).into(),
                ..place
            },
        );
    }

    fn sets_everything(&self, ty: Ty, init: &Init) -> bool {
        let Init::Parts(parts) = init else {
            return self.types.array(ty).is_none();
        };
        let count = match self.types.shape(ty) {
            Shape::Array(_, Length::Fixed(length)) => *length,
            Shape::Record(_)
                if self
                    .types
                    .members(ty)
                    .iter()
                    .all(|member| member.bits.is_none()) =>
            {
                self.types.members(ty).len() as u64
            }
            _ => return false,
        };
        let is_set = |(&index, part): (&u64, &Init)| {
            self.sets_everything(self.unit.part_type(ty, index), part)
        };
        parts.len() as u64 == count && parts.iter().all(is_set)
    }

    /// What the initializer leaves out must have been cleared.
    fn initialize(&mut self, place: Place, init: &Init) {
        match *init {
            Init::Value(string) if self.types.array(place.ty).is_some() => {
                let source = self.place_of(string);
                let shorter = if self.size(source.ty) < self.size(place.ty) {
                    source.ty
                } else {
                    place.ty
                };
                self.copy(
                    Place {
                        ty: shorter,
                        ..place
                    },
                    source,
                );
            }
            Init::Value(expr) => self.evaluate_into(place, expr),
            Init::Parts(_) if self.types.is_scalar(place.ty) => {
                let zero = self.pool.zero(self.value_type(place.ty));
                self.write(place, zero.into());
            }
            Init::Parts(ref parts) => {
                let is_array = self.types.array(place.ty).is_some();
                let parts: Vec<(&u64, &Init)> = parts.iter().collect();
                for run in parts.chunk_by(|a, b| is_array && a.0 + 1 == *b.0 && a.1 == b.1) {
                    self.initialize_run(place, run);
                }
            }
            Init::Amended(whole, ref changes) => {
                self.evaluate_into(place, whole);
                for (path, part) in changes {
                    let inner = path
                        .iter()
                        .fold(place, |outer, &index| self.part_place(outer, index));
                    self.overwrite(inner, part);
                }
            }
        }
    }

    /// Neighbouring parts with one initializer. Each copy doubles the elements that are done.
    fn initialize_run(&mut self, whole: Place, run: &[(&u64, &Init)]) {
        let (&start, init) = run[0];
        let (first, count) = (self.part_place(whole, start), run.len() as u64);
        self.initialize(first, init);
        let mut done = 1;
        while done < count {
            let next = self.part_place(whole, start + done);
            if run.len() < SHORTEST_COPIED_RUN {
                self.initialize(next, init);
                done += 1;
            } else {
                let copied = done.min(count - done);
                self.copy_bytes(next, first, copied * self.size(first.ty));
                done += copied;
            }
        }
    }

    fn part_place(&mut self, whole: Place, index: u64) -> Place {
        match self.types.array(whole.ty) {
            Some(_) => self.element_place("arrayinit.element", whole, self.int(Type::I64, index)),
            None => self.member_place(whole, index as usize),
        }
    }
}
