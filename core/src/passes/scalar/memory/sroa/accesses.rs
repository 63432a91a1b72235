//! Follows a slot's address to every instruction that touches it, and notes which bytes.

use std::ops::Range;

use super::Obstacle;
use crate::analysis::address::{Address, alloca_size, fixed_size};
use crate::analysis::effects::{self, KnownCall};
use crate::ir::*;
use crate::passes::scalar::memory::mem2reg::obstacles::{self, obstacles};
use crate::trace::Rule;

obstacles! {
    OUT_OF_BOUNDS "out-of-bounds"
    "{slot} is accessed outside its bounds, by {culprit}. That is undefined, and is left for a run to report."
    UNKNOWN_LENGTH "unknown-length"
    "How many bytes of {slot} are touched by {culprit} is known only at run time."
    COPY_WITHIN "copy-within"
    "One part of {slot} is copied to another, by {culprit}, and the two may overlap."
}

/// An aggregate with more scalars than this is loaded or stored as a whole.
const MOST_FIELDS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Load(Type),
    Store(Type),
    /// A `memset`, with its byte.
    Fill(Value),
    /// A `memcpy` or `memmove` into the slot.
    CopyIn,
    CopyOut,
}

pub struct Access {
    pub inst: Inst,
    pub kind: Kind,
    pub bytes: Range<u64>,
    /// A load or store of an aggregate counts as one access for each scalar in it, at this path.
    pub path: Vec<u32>,
}

impl Access {
    /// The type of a load or a store.
    pub fn ty(&self) -> Option<Type> {
        match self.kind {
            Kind::Load(ty) | Kind::Store(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn reads(&self) -> bool {
        matches!(self.kind, Kind::Load(_) | Kind::CopyOut)
    }
}

#[derive(Default)]
pub struct Uses {
    /// Those of one instruction are next to each other.
    pub accesses: Vec<Access>,
    /// Address arithmetic and lifetime markers, each after the address that it uses.
    pub scaffolding: Vec<Inst>,
}

impl Uses {
    pub fn of(function: Body, slot: Inst) -> Result<Self, Obstacle> {
        obstacles::check_placement(&function, slot)?;
        let size = alloca_size(&function, slot).ok_or((&obstacles::SEVERAL_ELEMENTS, slot))?;
        let mut uses = Self::default();
        let mut pointers = vec![(slot, 0_i64)];
        while let Some((pointer, offset)) = pointers.pop() {
            for operand in function.uses(pointer) {
                let user = function.user(operand);
                let touch = classify(function, operand).map_err(|rule| (rule, user))?;
                match touch {
                    Touch::Derive(added) => {
                        pointers.push((user, offset.wrapping_add(added)));
                        uses.scaffolding.push(user);
                    }
                    Touch::Mark => uses.scaffolding.push(user),
                    Touch::Access(kind, length) => {
                        let start = offset as u64;
                        if start.checked_add(length).is_none_or(|end| end > size) {
                            return Err((&OUT_OF_BOUNDS, user));
                        }
                        uses.add(&function, user, kind, start..start + length);
                    }
                }
            }
        }
        uses.copy_within()
            .map_or(Ok(uses), |copy| Err((&COPY_WITHIN, copy)))
    }

    fn add(&mut self, function: &Function, inst: Inst, kind: Kind, bytes: Range<u64>) {
        let pool = function.pool();
        let whole = Access {
            inst,
            kind,
            bytes,
            path: Vec::new(),
        };
        let fields = whole
            .ty()
            .filter(|&ty| pool.is_aggregate(ty) && !function.flags(inst).contains(Flags::VOLATILE))
            .and_then(|ty| scalar_fields(pool, ty))
            .filter(|fields| !fields.is_empty());
        let Some(fields) = fields else {
            return self.accesses.push(whole);
        };
        for Field { ty, offset, path } in fields {
            let start = whole.bytes.start + offset;
            self.accesses.push(Access {
                inst,
                kind: if whole.reads() {
                    Kind::Load(ty)
                } else {
                    Kind::Store(ty)
                },
                bytes: start..start + pool.store_size(ty),
                path,
            });
        }
    }

    fn copies(&self, kind: Kind) -> impl Iterator<Item = Inst> {
        let of_kind = self
            .accesses
            .iter()
            .filter(move |access| access.kind == kind);
        of_kind.map(|access| access.inst)
    }

    fn copy_within(&self) -> Option<Inst> {
        let inward: rustc_hash::FxHashSet<Inst> = self.copies(Kind::CopyIn).collect();
        self.copies(Kind::CopyOut)
            .find(|copy| inward.contains(copy))
    }

    /// The slots that this one is copied from or to.
    pub fn copy_partners(&self, function: &Function) -> Vec<Inst> {
        let sources = self
            .copies(Kind::CopyIn)
            .map(|copy| Transfer::of(function, copy).from);
        let targets = self
            .copies(Kind::CopyOut)
            .map(|copy| Transfer::of(function, copy).to);
        sources
            .chain(targets)
            .filter_map(|pointer| Address::of(function, pointer).base.as_inst())
            .filter(|&base| matches!(function.op(base), Op::Alloca(..)))
            .collect()
    }
}

/// What one use does with a pointer into the slot.
enum Touch {
    /// It gives a pointer this many bytes further on.
    Derive(i64),
    Mark,
    /// With how many bytes.
    Access(Kind, u64),
}

fn classify(function: Body, operand: Use) -> Result<Touch, &'static Rule> {
    let (pool, user) = (function.pool(), function.user(operand));
    let typed = |kind: fn(Type) -> Kind, ty: Type| {
        let size = fixed_size(pool, ty).filter(|&size| size > 0);
        Ok(Touch::Access(kind(ty), size.ok_or(&UNKNOWN_LENGTH)?))
    };
    let transfer = |kind: Kind| {
        let length = pool
            .as_int(Transfer::of(&function, user).length)
            .ok_or(&UNKNOWN_LENGTH)?;
        Ok(Touch::Access(kind, length.try_into().unwrap_or(u64::MAX)))
    };
    let gives_pointer = pool.is_pointer(function.type_of(user));
    match (function.op(user), LoadOrStore::through(&function, operand)) {
        (Op::Load(_), Some(load)) => typed(Kind::Load, load.ty),
        (Op::Store(_), Some(store)) => typed(Kind::Store, store.ty),
        (Op::Store(_), None) => Err(&obstacles::ADDRESS_STORED),
        (Op::Cast(CastOp::BitCast), _) if gives_pointer => Ok(Touch::Derive(0)),
        (Op::Gep(stepped), _) if gives_pointer => {
            let address = Address::of_gep(pool, stepped, function.operands(user));
            let added = address.and_then(|address| address.constant_offset());
            added.map(Touch::Derive).ok_or(&obstacles::INDEXED)
        }
        (Op::Call(_) | Op::Invoke(_), _) => {
            let position = Call::of(&function, user).and_then(|call| call.position_of(operand));
            match (effects::known_call(function, user), position) {
                (Some(KnownCall::LifetimeStart | KnownCall::LifetimeEnd), _) => Ok(Touch::Mark),
                (Some(KnownCall::Fill), Some(Transfer::TO)) => {
                    transfer(Kind::Fill(Transfer::of(&function, user).from))
                }
                (Some(KnownCall::Copy), Some(Transfer::TO)) => transfer(Kind::CopyIn),
                (Some(KnownCall::Copy), Some(Transfer::FROM)) => transfer(Kind::CopyOut),
                _ => Err(&obstacles::ADDRESS_PASSED),
            }
        }
        _ => Err(&obstacles::ADDRESS_USED),
    }
}

struct Field {
    ty: Type,
    offset: u64,
    path: Vec<u32>,
}

/// The scalars in an aggregate, in order, unless there are too many.
fn scalar_fields(pool: &Pool, ty: Type) -> Option<Vec<Field>> {
    let mut fields = Vec::new();
    let (offset, path) = (0, Vec::new());
    let mut pending = vec![Field { ty, offset, path }];
    while let Some(field) = pending.pop() {
        if !pool.is_aggregate(field.ty) {
            fixed_size(pool, field.ty)?;
            fields.push(field);
            continue;
        }
        let count = pool.element_count(field.ty)?;
        if count.saturating_add((fields.len() + pending.len()) as u64) > MOST_FIELDS as u64 {
            return None;
        }
        for index in (0..count).rev().filter(|_| pool.store_size(field.ty) > 0) {
            pending.push(Field {
                ty: pool.element_type(field.ty, index)?,
                offset: field.offset + pool.element_offset(field.ty, index)?,
                path: [&field.path[..], &[index as u32]].concat(),
            });
        }
    }
    Some(fields)
}
