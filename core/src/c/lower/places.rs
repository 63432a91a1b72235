//! Places in memory: finding them, reading them and writing them.
//!
//! A struct is never held in a register. An expression whose value is a struct gives the place
//! where that value lies.

use super::*;
use crate::c::constant::Base;
use crate::c::types::VOLATILE;

#[derive(Clone, Copy)]
pub struct Place {
    pub address: Value,
    pub ty: Ty,
    pub align: Align,
    pub bits: Option<Bits>,
    pub typing: Typing,
}

impl Place {
    fn flags(self) -> Flags {
        if self.ty.is(VOLATILE) {
            Flags::VOLATILE
        } else {
            Flags::empty()
        }
    }
}

impl Lowering<'_, '_> {
    pub(super) fn place_at(&self, address: Value, ty: Ty) -> Place {
        Place {
            address,
            ty,
            align: self.align(ty),
            bits: None,
            typing: Typing::Own,
        }
    }

    pub(super) fn temporary(&mut self, name: &str, ty: Ty) -> Place {
        let lowered = self.memory_type(ty);
        let address = self.alloca(name, lowered, self.align(ty));
        self.place_at(address, ty)
    }

    /// An automatic variable gets its `alloca` when it is first named.
    pub(super) fn object_place(&mut self, id: ObjectId) -> Place {
        let object = &self.unit.objects[id];
        let address = match self.frame.variables.get(&id) {
            Some(&known) => known,
            None if object.storage != Storage::Automatic => {
                self.base_address(Base::Object(id)).into()
            }
            None => {
                let ty = self.memory_type(object.ty);
                let address = self.at(object.span, |this| {
                    this.alloca(object.name, ty, this.variable_align(id))
                });
                self.frame.variables.insert(id, address);
                address
            }
        };
        self.place_at(address, object.ty)
    }

    pub(super) fn place_of(&mut self, expr: ExprId) -> Place {
        let ty = self.unit.ty(expr);
        self.at(self.unit.span(expr), |this| match *this.unit.kind(expr) {
            ExprKind::Object(object) => this.object_place(object),
            ExprKind::String(_) => {
                let address = this.string(expr).into();
                this.place_at(address, ty)
            }
            ExprKind::Literal(object) => {
                if this.unit.objects[object].storage == Storage::Automatic {
                    this.declare(object);
                }
                this.object_place(object)
            }
            ExprKind::Dereference(pointer) => {
                let place = this.pointed_place(pointer, ty);
                match this.pointed_typing(pointer) {
                    Typing::Own => place,
                    typing => Place { typing, ..place },
                }
            }
            ExprKind::Member(whole, index) => {
                let whole = this.place_of(whole);
                Place {
                    ty,
                    ..this.member_place(whole, index)
                }
            }
            ExprKind::Shared(value) => {
                let known = this.frame.shared.get(&value).copied();
                let place = known.unwrap_or_else(|| this.in_temporary(value));
                this.frame.shared.insert(value, place);
                place
            }
            ExprKind::Read(inner) => this.place_of(inner),
            ExprKind::Assign(target, value) => {
                let (target, value) = (this.place_of(target), this.place_of(value));
                this.copy(target, value);
                target
            }
            ExprKind::Comma(first, second) => {
                this.discard(first);
                this.place_of(second)
            }
            _ => this.in_temporary(expr),
        })
    }

    fn in_temporary(&mut self, expr: ExprId) -> Place {
        let temporary = self.temporary("tmp", self.unit.ty(expr));
        self.evaluate_into(temporary, expr);
        temporary
    }

    /// Where a struct's value can be read with plain loads. One that is volatile is copied first.
    pub(super) fn settled_place(&mut self, expr: ExprId) -> Place {
        let place = self.place_of(expr);
        if !self.types.holds_volatile(place.ty) {
            return place;
        }
        let copy = self.temporary("tmp", place.ty.plain());
        self.copy(copy, place);
        copy
    }

    /// Puts a value in a place that nothing else can see yet, so a call may write there directly.
    pub(super) fn evaluate_into(&mut self, target: Place, expr: ExprId) {
        if !self.types.is_aggregate(target.ty) {
            let value = self.scalar(expr);
            self.write(target, value);
            return;
        }
        self.at(self.unit.span(expr), |this| match *this.unit.kind(expr) {
            ExprKind::Call(callee, ref arguments) if target.align >= this.align(target.ty) => {
                this.call(callee, arguments, Some(target));
            }
            ExprKind::Conditional(condition, if_true, if_false) => {
                this.either(condition, [if_true, if_false], |this, arm| {
                    this.evaluate_into(target, arm)
                });
            }
            ExprKind::Statements(ref statements, Some(last)) => this.scoped(|this| {
                statements
                    .iter()
                    .for_each(|statement| this.statement(statement));
                this.evaluate_into(target, last);
            }),
            ExprKind::VaArg(list) => {
                let source = this.next_argument(list, target.ty);
                this.copy(target, source);
            }
            _ => {
                let source = this.place_of(expr);
                this.copy(target, source);
            }
        });
    }

    fn pointed_place(&mut self, pointer: ExprId, ty: Ty) -> Place {
        let ExprKind::Offset(Operator::Add, start, index) = *self.unit.kind(pointer) else {
            let address = self.scalar(pointer);
            return self.place_at(address, ty);
        };
        if let ExprKind::Decay(array) = *self.unit.kind(start)
            && !self.types.has_variable_size(self.unit.ty(array))
        {
            let (array, index) = (self.place_of(array), self.index("idxprom", index));
            return self.element_place("arrayidx", array, index);
        }
        let (start, index) = (self.scalar(start), self.index("idxprom", index));
        let address = self.stepped("arrayidx", start, index, ty);
        self.place_at(address, ty)
    }

    pub(super) fn element_place(&mut self, name: &str, array: Place, index: Value) -> Place {
        let (lowered, ty) = (self.memory_type(array.ty), self.unit.part_type(array.ty, 0));
        let address = self.element_address(
            name,
            lowered,
            array.address,
            &[self.int(Type::I64, 0), index],
        );
        Place {
            address,
            ty,
            align: array.align.min(self.align(ty)),
            bits: None,
            typing: self.element_typing(array),
        }
    }

    /// A pointer to `pointee`, moved on by `count` of them.
    pub(super) fn stepped(
        &mut self,
        name: &str,
        pointer: Value,
        mut count: Value,
        pointee: Ty,
    ) -> Value {
        if self.types.has_variable_size(pointee) {
            let (elements, _) = self.element_count(pointee);
            count = self.binary("", BinaryOp::Mul, count, elements);
        }
        let stepped = self.memory_type(pointee);
        self.element_address(name, stepped, pointer, &[count])
    }

    /// For an array of variable length, how many elements of constant size it has, and their type.
    pub(super) fn element_count(&mut self, mut ty: Ty) -> (Value, Ty) {
        let mut count = None;
        while let Some((element, length)) = self
            .types
            .array(ty)
            .filter(|_| self.types.has_variable_size(ty))
        {
            let factor = match length {
                Length::Variable(object) => {
                    let place = self.object_place(object);
                    self.read(place)
                }
                Length::Fixed(length) => self.int(Type::I64, length),
                Length::Unknown => self.int(Type::I64, 0),
            };
            count = Some(count.map_or(factor, |count| {
                self.binary("", BinaryOp::Mul, count, factor)
            }));
            ty = element;
        }
        (count.unwrap_or(self.int(Type::I64, 1)), ty)
    }

    pub(super) fn member_place(&mut self, whole: Place, index: usize) -> Place {
        let member = &self.types.members(whole.ty)[index];
        let (record, ty) = (self.record(whole.ty), self.memory_type(member.ty));
        let mut address = whole.address;
        if self
            .types
            .record(whole.ty)
            .is_some_and(|record| !record.is_union)
        {
            let element = record.element_at(member.offset, ty);
            let indices = [self.int(Type::I32, 0), self.int(Type::I32, element as u32)];
            address = self.element_address(&member.name, record.ty, address, &indices);
            address = self.byte_address(address, member.offset - record.elements[element].0);
        }
        let mut ty = member.ty;
        if self.types.array(ty).is_none() {
            ty.qualifiers |= whole.ty.qualifiers & VOLATILE;
        }
        Place {
            address,
            ty,
            align: whole.align.at_offset(member.offset),
            bits: member.bits,
            typing: self.member_typing(whole, member.offset),
        }
    }

    pub(super) fn read(&mut self, place: Place) -> Value {
        let ty = self.value_type(place.ty);
        let Some(Bits {
            bytes,
            shift,
            width,
        }) = place.bits
        else {
            let stored = self.memory_type(place.ty);
            let value = self.emit(
                "",
                Op::Load(place.align),
                place.flags(),
                stored,
                &[place.address],
            );
            self.tag(value, place);
            return self.resize("loadedv", value, ty, false);
        };
        let unit = self.pool.int_type(bytes * 8);
        let mut value = self.emit(
            "bf.load",
            Op::Load(place.align),
            place.flags(),
            unit,
            &[place.address],
        );
        let is_signed = self.types.is_signed(place.ty);
        if is_signed {
            value = self.shifted("bf.shl", BinaryOp::Shl, value, bytes * 8 - shift - width);
            value = self.shifted("bf.ashr", BinaryOp::AShr, value, bytes * 8 - width);
        } else {
            value = self.shifted("bf.lshr", BinaryOp::LShr, value, shift);
            value = self.with_constant("bf.clear", BinaryOp::And, value, low_mask(width) as i128);
        }
        self.resize("bf.cast", value, ty, is_signed)
    }

    fn shifted(&mut self, name: &str, op: BinaryOp, value: Value, count: u32) -> Value {
        if count == 0 {
            value
        } else {
            self.with_constant(name, op, value, count)
        }
    }

    pub(super) fn write(&mut self, place: Place, mut value: Value) {
        if let Some(Bits {
            bytes,
            shift,
            width,
        }) = place.bits
        {
            let unit = self.pool.int_type(bytes * 8);
            value = self.resize("", value, unit, false);
            let old = self.emit(
                "bf.load",
                Op::Load(place.align),
                place.flags(),
                unit,
                &[place.address],
            );
            value = self.with_constant("bf.value", BinaryOp::And, value, low_mask(width) as i128);
            value = self.shifted("bf.shl", BinaryOp::Shl, value, shift);
            let others = self.with_constant(
                "bf.clear",
                BinaryOp::And,
                old,
                !(low_mask(width) << shift) as i128,
            );
            value = self.binary("bf.set", BinaryOp::Or, others, value);
        } else if place.ty.plain() == Ty::BOOL {
            value = self.resize("storedv", value, Type::I8, false);
        }
        let store = self.emit(
            "",
            Op::Store(place.align),
            place.flags(),
            Type::VOID,
            &[value, place.address],
        );
        self.tag(store, place);
    }

    /// What a place holds once `value` has been written to it: a bit-field cuts it short.
    pub(super) fn as_held(&mut self, place: Place, value: Value) -> Value {
        let (Some(bits), Some(integer)) = (place.bits, self.types.integer(place.ty)) else {
            return value;
        };
        let back = if integer.is_signed {
            BinaryOp::AShr
        } else {
            BinaryOp::LShr
        };
        let raised = self.shifted(
            "bf.result.shl",
            BinaryOp::Shl,
            value,
            integer.width() - bits.width,
        );
        self.shifted("bf.result", back, raised, integer.width() - bits.width)
    }

    pub(super) fn copy(&mut self, to: Place, from: Place) {
        self.copy_bytes(to, from, self.size(to.ty));
    }

    pub(super) fn copy_bytes(&mut self, to: Place, from: Place, size: u64) {
        self.on_bytes("llvm.memcpy.p0.p0.i64", from.address, size, &[to, from]);
    }

    pub(super) fn clear(&mut self, place: Place) {
        self.on_bytes(
            "llvm.memset.p0.i64",
            self.int(Type::I8, 0),
            self.size(place.ty),
            &[place],
        );
    }

    /// The first of the `accessed` places is written.
    fn on_bytes(&mut self, intrinsic: &str, second: Value, size: u64, accessed: &[Place]) {
        let is_volatile = self.pool.bool(
            accessed
                .iter()
                .any(|place| self.types.holds_volatile(place.ty)),
        );
        let aligned = |place: &Place| {
            self.pool.with_attr(
                AttrSet::EMPTY,
                "align",
                AttrValue::Number(place.align.bytes()),
            )
        };
        if size > 0 {
            let arguments = [
                accessed[0].address,
                second,
                self.int(Type::I64, size),
                is_volatile.into(),
            ];
            self.intrinsic_with(
                intrinsic,
                Type::VOID,
                &arguments,
                accessed.iter().map(aligned).collect(),
            );
        }
    }
}
