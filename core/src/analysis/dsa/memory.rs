//! What address arithmetic, copies and constants do to the nodes. Instructions, initializers and
//! library calls all come down to these.

use rustc_hash::FxHashMap;

use super::node::ENDLESS;
use super::{Cell, Heap, NodeFlags, Site};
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

pub fn pointer_size(pool: &Pool) -> i64 {
    i64::from(pool.layout().pointer_bits / 8).max(1)
}

/// The node of each global that has been mentioned.
pub type GlobalCells = FxHashMap<Global, Cell>;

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

    /// Says that an object of this type lies at the cell, which gives the view its names.
    pub(super) fn declare(&mut self, pool: &Pool, cell: Cell, mut ty: Type) {
        while let TypeKind::Array { element, .. } = *pool.kind(ty) {
            ty = element;
        }
        if let (TypeKind::Named(_), Some(size)) = (pool.kind(ty), size_of(pool, ty)) {
            self.lay_over(cell, ty, size);
        }
    }

    /// Follows a `getelementptr`. `member` says whether the base is known to be a struct's member.
    pub(super) fn follow(
        &mut self,
        pool: &Pool,
        base: Cell,
        stepped: Type,
        indices: &[Value],
        member: Option<Member>,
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
            match (constant, member, size_of(pool, ty)) {
                (None, Some(Member::Inner), Some(size)) if size > 0 => self.span(cell, size, ty),
                (None, Some(Member::Last), _) => self.span(cell, ENDLESS, ty),
                _ => cell = self.step(pool, cell, element, constant),
            }
            // `s.rows[0][i]` may run on into the next row.
            member = None;
            ty = element;
        }
        cell
    }

    /// An unknown index into an array member stays inside it, so only that member becomes one
    /// field, and the struct's other fields stay apart.
    fn span(&mut self, start: Cell, size: i64, array: Type) {
        self.touch(start, size, Some(array));
        self.mark(start, NodeFlags::INDEXED_MEMBER);
    }

    /// Moves over `count` elements, or over any number.
    fn step(&mut self, pool: &Pool, cell: Cell, element: Type, count: Option<i128>) -> Cell {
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

    fn moved(&mut self, cell: Cell, distance: Option<i64>) -> Cell {
        match distance {
            Some(distance @ 0..=LONGEST_STEP) => cell.plus(distance),
            Some(distance) if (-LONGEST_STEP..0).contains(&distance) => {
                self.mark(cell, NodeFlags::STEPPED_BACK);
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

/// Where in a struct a member lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Member {
    Inner,
    /// At the end, where programs allocate more than the type says.
    Last,
}

impl Member {
    pub fn at(pool: &Pool, fields: &[Type], position: usize) -> Self {
        // An array of bytes at the end may be padding that the compiler added.
        let may_be_padding = |&ty: &Type| {
            matches!(
                pool.kind(ty),
                TypeKind::Array {
                    element: Type::I8,
                    ..
                }
            )
        };
        match &fields[position + 1..] {
            [] => Self::Last,
            [last] if may_be_padding(last) => Self::Last,
            _ => Self::Inner,
        }
    }
}

/// Turns constants into cells.
pub struct Constants<'a> {
    pub module: &'a Module,
    pub heap: &'a mut Heap,
    pub globals: &'a mut GlobalCells,
}

impl Constants<'_> {
    pub fn global(&mut self, global: Global) -> Cell {
        *self.globals.entry(global).or_insert_with(|| {
            let cell = self.heap.add_object(Site::Global(global));
            if let GlobalKind::Variable { ty, .. } = self.module.header(global).kind {
                self.heap.declare(self.module.pool(), cell, ty);
            }
            cell
        })
    }

    /// Where a constant points, if anywhere. The reader bounds how deeply constants nest.
    pub fn cell(&mut self, constant: Const) -> Option<Cell> {
        let pool = self.module.pool();
        let operands = pool.const_operands(constant);
        match pool.const_kind(constant) {
            &ConstKind::Global(global) => Some(self.global(global)),
            ConstKind::Aggregate(_) if pool.is_aggregate(pool.const_type(constant)) => {
                let register = self.heap.add(NodeFlags::REGISTER);
                self.store(register, constant);
                Some(register)
            }
            ConstKind::Expr(ConstExpr {
                op: Op::Gep(stepped),
                ..
            }) => {
                let indices: Vec<Value> = operands[1..].iter().map(|&index| index.into()).collect();
                let base = self.cell(operands[0]).unwrap_or_else(|| forged(self.heap));
                Some(self.heap.follow(pool, base, *stepped, &indices, None))
            }
            ConstKind::Expr(ConstExpr {
                op: Op::Cast(CastOp::IntToPtr),
                ..
            }) => Some(self.cell(operands[0]).unwrap_or_else(|| forged(self.heap))),
            kind => {
                let cells: Vec<Cell> = operands
                    .iter()
                    .filter_map(|&operand| self.cell(operand))
                    .collect();
                let &first = cells.first()?;
                for &other in &cells[1..] {
                    self.heap.merge(first, other);
                }
                if matches!(
                    kind,
                    ConstKind::Expr(ConstExpr {
                        op: Op::Binary(_),
                        ..
                    })
                ) {
                    self.heap.collapse(first);
                }
                Some(first)
            }
        }
    }

    /// Lays a constant into memory.
    pub fn store(&mut self, address: Cell, constant: Const) {
        let pool = self.module.pool();
        let ty = pool.const_type(constant);
        if !pool.is_aggregate(ty) {
            if let Some(pointee) = self.cell(constant) {
                let link = self.heap.link_as(pool, address, ty);
                self.heap.merge(link, pointee);
            }
            return;
        }
        for (position, &element) in pool.const_operands(constant).iter().enumerate() {
            let offset = pool.element_offset(ty, position as u64);
            let place = self
                .heap
                .moved(address, offset.and_then(|offset| offset.try_into().ok()));
            self.store(place, element);
        }
    }
}

/// What a pointer points to that was made from a plain number.
pub fn forged(heap: &mut Heap) -> Cell {
    heap.add(NodeFlags::UNKNOWN | NodeFlags::EXTERNAL | NodeFlags::POINTED_TO)
}
