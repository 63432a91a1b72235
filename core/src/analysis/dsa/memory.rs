//! What address arithmetic, accesses and copies do to the nodes. Instructions, initializers and
//! library calls all come down to these.

use super::arrays::{Member, is_walked, step_back};
use super::heap::Heap;
use super::node::{Cell, NodeFlags};
use crate::analysis::address::fixed_size;
use crate::ir::*;

/// A longer step than this is not followed, so that sums of offsets cannot overflow.
const LONGEST_STEP: i64 = 1 << 32;

/// The longest copy that is followed word by word.
const LONGEST_COPY: u64 = 256;

/// The bytes that an access of this type covers, if that is a sensible number.
pub fn size_of(pool: &Pool, ty: Type) -> Option<i64> {
    let size = i64::try_from(fixed_size(pool, ty)?).ok()?;
    (size <= LONGEST_STEP).then_some(size)
}

/// The same, if it is one number or pointer.
pub fn scalar_size(pool: &Pool, ty: Type) -> Option<i64> {
    size_of(pool, ty).filter(|_| pool.scalar_type(ty) == ty && !pool.is_aggregate(ty))
}

pub fn pointer_size(pool: &Pool) -> i64 {
    i64::from(pool.layout().pointer_bits / 8).max(1)
}

impl Heap {
    /// What the bytes at `address` point to, when they are accessed as one number or pointer.
    pub(super) fn link_as(&mut self, pool: &Pool, address: Cell, ty: Type) -> Cell {
        self.access(pool, address, ty, true)
            .expect("a link is made on demand")
    }

    /// Records an access, a vector's lane by lane. If it `moves_pointer`, gives where that points.
    pub(super) fn access(
        &mut self,
        pool: &Pool,
        address: Cell,
        ty: Type,
        moves_pointer: bool,
    ) -> Option<Cell> {
        let lane = pool.scalar_type(ty);
        let (ty, size, count) = match (size_of(pool, ty), size_of(pool, lane)) {
            (Some(whole), Some(size)) if size > 0 && whole % size == 0 && whole / size <= 64 => {
                (lane, size, (whole / size).max(1))
            }
            (Some(whole), _) => (ty, whole, 1),
            (None, _) => {
                self.collapse(address);
                (ty, 1, 1)
            }
        };
        let mut pointee = None;
        for place in (0..count).map(|index| address.plus(index * size)) {
            if moves_pointer {
                let link = self.link(place, size, Some(ty));
                self.merge(*pointee.get_or_insert(link), link);
            } else {
                self.touch(place, size, Some(ty));
            }
        }
        pointee
    }

    /// A copy of bytes. A short one leaves the two objects apart, and merges only what they point to.
    pub(super) fn copy(&mut self, pool: &Pool, to: Cell, from: Cell, length: Option<u64>) {
        let Some(length) = length.filter(|&length| length <= LONGEST_COPY) else {
            if [to, from]
                .iter()
                .any(|&it| self.is_in_plain_array(pool, it))
            {
                return self.copy_numbers(pool, to, from);
            }
            return self.merge(to, from);
        };
        let (length, word) = (length as i64, pointer_size(pool));
        for offset in (0..length).step_by(word as usize) {
            let size = word.min(length - offset);
            let source = self.link(from.plus(offset), size, None);
            let destination = self.link(to.plus(offset), size, None);
            self.merge(destination, source);
        }
    }

    /// A copy that is not meant for pointers. If it has any, they count as taken apart and put together.
    pub(super) fn copy_numbers(&mut self, pool: &Pool, to: Cell, from: Cell) {
        self.expose_bytes(pool, from, None);
        self.compute_bytes(pool, to, None);
    }

    /// Says that some bytes are read as numbers, which exposes the pointers that they hold.
    pub(super) fn expose_bytes(&mut self, pool: &Pool, start: Cell, length: Option<u64>) {
        self.mark_pointees(pool, start, length, NodeFlags::BYTES_READ);
    }

    /// Says that some bytes are written with numbers that are no copies of pointers.
    pub(super) fn compute_bytes(&mut self, pool: &Pool, start: Cell, length: Option<u64>) {
        self.mark_pointees(pool, start, length, NodeFlags::BYTES_WRITTEN);
    }

    /// `whole` is the flag that would say the same of all the node's bytes.
    fn mark_pointees(&mut self, pool: &Pool, start: Cell, length: Option<u64>, whole: NodeFlags) {
        let Some(length) = length.filter(|&length| length <= LONGEST_COPY) else {
            return self.mark(start, whole);
        };
        let (length, word) = (length as i64, pointer_size(pool));
        for offset in (0..length).step_by(word as usize) {
            let pointee = self.link(start.plus(offset), word.min(length - offset), None);
            self.mark(pointee, whole.passed_on());
        }
    }

    /// All that a `va_list` points to, whatever the target keeps in one.
    pub(super) fn area_of(&mut self, list: Cell) -> Cell {
        self.collapse(list);
        let area = self.link(list, 1, None);
        self.collapse(area);
        area
    }

    /// Says that an object of this type lies at the cell, which gives the view its names.
    pub(super) fn declare(&mut self, pool: &Pool, cell: Cell, mut ty: Type) {
        while let TypeKind::Array { element, .. } = *pool.kind(ty) {
            ty = element;
        }
        if let (TypeKind::Named(..), Some(size)) = (pool.kind(ty), size_of(pool, ty)) {
            self.lay_over(cell, ty, size);
        }
    }

    /// Follows a `getelementptr`. `member` says whether the base is known to be a struct's member,
    /// and `gets_away` whether the result is used for more than to load and store.
    pub(super) fn follow(
        &mut self,
        pool: &Pool,
        base: Cell,
        (stepped, indices): (Type, &[Value]),
        member: Option<Member>,
        gets_away: bool,
    ) -> Cell {
        let Some((&first, rest)) = indices.split_first() else {
            return base;
        };
        let mut cell = self.step(pool, base, stepped, pool.as_signed(first));
        self.declare(pool, cell, stepped);
        let mut member = member.filter(|_| pool.is_zero(first));
        let mut ty = stepped;
        for &index in rest {
            let constant = constant_index(pool, index);
            let position = constant.map_or(0, |position| position as u64);
            if let TypeKind::Struct { fields, .. } = pool.shape(ty) {
                let (Some(&field), Some(offset)) = (
                    fields.get(position as usize),
                    pool.element_offset(ty, position),
                ) else {
                    break;
                };
                cell = self.moved(cell, i64::try_from(offset).ok());
                member = Some(Member::at(pool, fields, position as usize));
                ty = field;
                continue;
            }
            let Some(element) = pool.element_type(ty, 0) else {
                break;
            };
            let is_declared = constant
                .is_some_and(|it| it < 0 || Some(it) < pool.element_count(ty).map(i128::from));
            cell = match member {
                Some(member) if !is_declared || gets_away && is_walked(pool, ty, member) => {
                    self.enter_array(pool, cell, ty, member)
                }
                _ => self.step(pool, cell, element, constant),
            };
            // `s.rows[0][i]` may run on into the next row.
            member = None;
            ty = element;
        }
        cell
    }

    /// Moves over `count` elements, or over any number.
    fn step(&mut self, pool: &Pool, cell: Cell, element: Type, count: Option<i128>) -> Cell {
        if count.is_some_and(|count| count < 0) {
            self.mark(cell, step_back(element, count));
        }
        let size = size_of(pool, element).map(|_| pool.alloc_size(element) as i64);
        match (size, count) {
            (_, Some(0)) => cell,
            (Some(size), None) => {
                self.index(cell, size);
                cell
            }
            _ => {
                let distance = size
                    .zip(count)
                    .and_then(|(size, count)| size.checked_mul(count.try_into().ok()?));
                self.moved(cell, distance)
            }
        }
    }

    pub(super) fn moved(&mut self, cell: Cell, distance: Option<i64>) -> Cell {
        match distance {
            Some(distance) if (-LONGEST_STEP..=LONGEST_STEP).contains(&distance) => {
                cell.plus(distance)
            }
            _ => {
                self.collapse(cell);
                cell
            }
        }
    }
}

fn constant_index(pool: &Pool, index: Value) -> Option<i128> {
    match pool.as_const_kind(index)? {
        ConstKind::Splat(lane) => pool.as_signed(*lane),
        ConstKind::Zero => Some(0),
        _ => pool.as_signed(index),
    }
}
