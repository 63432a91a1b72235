//! Where constants point, and what initializers put into memory.

use rustc_hash::FxHashMap;

use super::heap::Heap;
use super::memory::size_of;
use super::node::{Cell, NodeFlags};
use super::notes::Site;
use super::numbers::is_number;
use crate::ir::*;

/// The node of each global that has been mentioned.
pub type GlobalCells = FxHashMap<Global, Cell>;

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
        match pool.const_kind(constant) {
            _ if pool.is_zero(constant) => None,
            &ConstKind::Global(global) => Some(self.global(global)),
            ConstKind::Expr(expression) => self.expression(expression),
            ConstKind::Aggregate(_) | ConstKind::Bytes(_)
                if pool.is_aggregate(pool.const_type(constant)) =>
            {
                let register = self.heap.add(NodeFlags::REGISTER);
                self.store(register, constant);
                Some(register)
            }
            _ if is_plain_data(pool, constant) => Some(self.heap.add(NodeFlags::COMPUTED)),
            _ => self.merged(pool.const_operands(constant)),
        }
    }

    fn expression(&mut self, ConstExpr { op, operands, .. }: &ConstExpr) -> Option<Cell> {
        let pool = self.module.pool();
        let address = self.merged_addresses(operands.get(..1)?);
        match *op {
            Op::Gep(stepped) => {
                let base = address.unwrap_or_else(|| forged(self.heap));
                // An index that is an address, as in `(char *)0 + (long)&x`.
                if let Some(other) = self.merged_addresses(&operands[1..]) {
                    self.heap.merge(base, other);
                }
                let indices: Vec<Value> = operands[1..].iter().map(|&index| index.into()).collect();
                Some(
                    self.heap
                        .follow(pool, base, (stepped, &indices), None, false),
                )
            }
            Op::Cast(CastOp::IntToPtr) if is_sentinel(pool, operands[0].into()) => None,
            Op::Cast(CastOp::IntToPtr) => Some(address.unwrap_or_else(|| forged(self.heap))),
            Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) => {
                self.heap.mark(address?, NodeFlags::AS_INTEGER);
                address
            }
            Op::Cast(_) => address,
            _ => {
                let other = self.merged_addresses(&operands[1..]);
                let cell = address.or(other)?;
                self.heap.merge(cell, other.unwrap_or(cell));
                self.heap.collapse(cell);
                Some(cell)
            }
        }
    }

    fn merged_addresses(&mut self, constants: &[Const]) -> Option<Cell> {
        let mut addresses = constants.to_vec();
        addresses.retain(|&constant| !is_plain_data(self.module.pool(), constant));
        self.merged(&addresses)
    }

    fn merged(&mut self, constants: &[Const]) -> Option<Cell> {
        let cells: Vec<Cell> = constants.iter().filter_map(|&it| self.cell(it)).collect();
        for &other in cells.iter().skip(1) {
            self.heap.merge(cells[0], other);
        }
        cells.first().copied()
    }

    /// As `store`, for a whole variable. A string or a table of numbers needs no fields.
    pub fn initialize(&mut self, variable: Cell, constant: Const) {
        let pool = self.module.pool();
        if is_plain_data(pool, constant) && !pool.is_zero(constant) {
            self.heap.compute_bytes(pool, variable, None);
        } else {
            self.store(variable, constant);
        }
    }

    /// Lays a constant into memory.
    fn store(&mut self, address: Cell, constant: Const) {
        let pool = self.module.pool();
        let ty = pool.const_type(constant);
        if !pool.is_aggregate(ty) {
            if let Some(pointee) = self.cell(constant) {
                let link = self.heap.link_as(pool, address, ty);
                self.heap.merge(link, pointee);
            }
        } else if !is_plain_data(pool, constant) {
            for (position, &element) in pool.const_operands(constant).iter().enumerate() {
                let offset = pool.element_offset(ty, position as u64);
                let place = (self.heap).moved(address, offset.and_then(|it| it.try_into().ok()));
                self.store(place, element);
            }
        } else if !pool.is_zero(constant) {
            let link = self
                .heap
                .link(address, size_of(pool, ty).unwrap_or(1), None);
            self.heap.mark(link, NodeFlags::COMPUTED);
        }
    }
}

/// Whether it is a number, or an array or a vector of them, with no address in it.
pub fn is_plain_data(pool: &Pool, constant: Const) -> bool {
    let ty = pool.const_type(constant);
    match pool.const_kind(constant) {
        ConstKind::Int(_) | ConstKind::WideInt(_) | ConstKind::Float(_) | ConstKind::Bytes(_) => {
            true
        }
        ConstKind::Zero => {
            is_number(pool, ty)
                || matches!(*pool.kind(ty), TypeKind::Array { element, .. } if is_number(pool, element))
        }
        ConstKind::Splat(_) | ConstKind::Aggregate(_) => {
            let mut elements = pool.const_operands(constant).iter();
            !matches!(pool.shape(ty), TypeKind::Struct { .. })
                && elements.all(|&element| is_plain_data(pool, element))
        }
        _ => false,
    }
}

/// What a pointer points to that was made from a constant number, such as a device's address.
pub fn forged(heap: &mut Heap) -> Cell {
    heap.add(NodeFlags::UNKNOWN | NodeFlags::EXTERNAL | NodeFlags::POINTED_TO)
}

/// Whether the number is one such as 1 or -1, which programs make a pointer of to mean "no object".
pub fn is_sentinel(pool: &Pool, number: Value) -> bool {
    pool.as_signed(number)
        .is_some_and(|it| (-16..=16).contains(&it))
}
