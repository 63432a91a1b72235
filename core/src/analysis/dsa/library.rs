//! What a call of a function without a body does to the nodes. One that the library's table does
//! not describe may do anything: all that it is given or gives back becomes external.

use super::constants::is_plain_data;
use super::graph::{Call, HeapUse};
use super::heap::Heap;
use super::memory::{pointer_size, size_of};
use super::node::{Cell, NodeFlags};
use super::notes::Site;
use super::numbers::{is_number, is_pointer_like};
use crate::analysis::library::{self, Description, Dialect, Extent, Outcome, Parameter, formats};
use crate::ir::semantics::base_and_offset;
use crate::ir::*;

pub fn apply_unknown(heap: &mut Heap, call: &Call) {
    for cell in call.roots().into_iter().flatten() {
        heap.mark(
            cell,
            NodeFlags::EXTERNAL | NodeFlags::MODIFIED | NodeFlags::READ,
        );
    }
}

/// One call of a described function.
pub struct LibraryCall<'a> {
    module: &'a Module,
    pool: &'a Pool,
    caller: Global,
    call: &'a Call,
    heap: &'a mut Heap,
    /// The call that the library makes in turn.
    pub callback: Option<Call>,
    pub heap_uses: Vec<HeapUse>,
    /// It clears a new object. See `first_writes`.
    pub is_first_write: bool,
}

impl<'a> LibraryCall<'a> {
    pub fn new(module: &'a Module, caller: Global, call: &'a Call, heap: &'a mut Heap) -> Self {
        Self {
            module,
            pool: module.pool(),
            caller,
            call,
            heap,
            callback: None,
            heap_uses: Vec::new(),
            is_first_write: false,
        }
    }

    pub fn apply(&mut self, description: &Description) {
        if description.is_opaque() {
            return apply_unknown(self.heap, self.call);
        }
        let parameters = description.parameters;
        // An effect on an argument that is missing, or points nowhere, is no effect.
        for (position, &parameter) in parameters.iter().enumerate() {
            self.take(position, parameter);
        }
        for position in parameters.len()..self.call.arguments.len() {
            if self.has_type(self.value(position), is_number) {
                self.take(position, Parameter::Number);
            }
        }
        self.give(description.result);
    }

    fn take(&mut self, position: usize, parameter: Parameter) -> Option<()> {
        let (pool, cell) = (self.pool, self.argument(position)?);
        match parameter {
            Parameter::Handle | Parameter::Anything => {}
            Parameter::Number => self.heap.mark(cell, NodeFlags::EXPOSED),
            Parameter::Reads(_) if self.is_constant_data(position) => {
                self.heap.mark(cell, NodeFlags::READ);
            }
            Parameter::Reads(extent) => self.read(cell, extent),
            Parameter::Writes(extent) => self.write(cell, self.length(extent)),
            Parameter::Filled if !self.is_zero(position + 1) => {
                self.write(cell, self.number(position + 2));
            }
            Parameter::Filled | Parameter::Cleared if self.is_first_write => {
                self.heap.mark_just(cell, NodeFlags::MODIFIED);
            }
            Parameter::Filled | Parameter::Cleared => self.heap.mark(cell, NodeFlags::MODIFIED),
            Parameter::Copied => self.heap.mark(cell, NodeFlags::READ),
            Parameter::CopyOf { source, length } if self.is_constant_data(source) => {
                self.write(cell, self.number(length));
            }
            Parameter::CopyOf { source, length } => {
                self.heap.mark(cell, NodeFlags::MODIFIED);
                (self.heap).copy(pool, cell, self.argument(source)?, self.number(length));
            }
            Parameter::CopyOfList => self.heap.merge(cell, self.argument(position + 1)?),
            Parameter::Freed => {
                self.heap.mark(cell, NodeFlags::FREED);
                self.note_use(cell, false);
            }
            Parameter::Kept => {
                let flags = NodeFlags::EXTERNAL | NodeFlags::READ | NodeFlags::MODIFIED;
                self.heap.mark(cell, flags);
            }
            Parameter::Allocation => self.allocate_into(cell),
            Parameter::End if self.is_zero(position) => {}
            Parameter::End => {
                self.heap.index(self.argument(0)?, 1);
                self.store(cell, self.argument(0)?);
            }
            Parameter::Elements { size, is_written } => {
                let mut flags = NodeFlags::READ;
                flags.set(NodeFlags::MODIFIED, is_written);
                self.heap.mark(cell, flags);
                let element = self.number(size).map(|it| pool.array_type(Type::I8, it));
                (self.heap).index(cell, element.and_then(|it| size_of(pool, it)).unwrap_or(1));
            }
            Parameter::Callback(arguments) => {
                self.callback = Some(Call {
                    inst: self.call.inst,
                    is_indirect: true,
                    is_callback: true,
                    pointer: Some(cell),
                    arguments: arguments.iter().map(|&it| self.argument(it)).collect(),
                    result: None,
                });
            }
            Parameter::Format(dialect) => self.format(position, dialect),
            Parameter::ListFormat(dialect) => {
                self.take(position, Parameter::Reads(Extent::Item));
                let area = self.heap.area_of(self.argument(position + 1)?);
                let any_argument = self.heap.link(area, 1, None);
                self.convert_anyhow(any_argument, dialect);
            }
        }
        Some(())
    }

    fn give(&mut self, outcome: Outcome) -> Option<()> {
        let result = self.call.result?;
        let has_type = |test| self.has_type(Some(self.call.inst.into()), test);
        match outcome {
            Outcome::Value if has_type(is_pointer_like) => {}
            Outcome::Value if has_type(is_number) => self.heap.mark(result, NodeFlags::COMPUTED),
            Outcome::Value => self.heap.compute_bytes(self.pool, result, None),
            Outcome::Allocated => self.allocate(result),
            Outcome::Resized => {
                self.allocate(result);
                self.give(Outcome::Same(0));
            }
            Outcome::Duplicate => {
                self.allocate(result);
                self.heap.mark(result, NodeFlags::FOREIGN);
                self.heap.compute_bytes(self.pool, result, Some(1));
            }
            Outcome::SameOrDuplicate(position) => {
                self.give(Outcome::Duplicate);
                self.give(Outcome::Same(position));
            }
            Outcome::Same(position) => self.heap.merge(result, self.argument(position)?),
            Outcome::Within(position) => {
                self.heap.index(self.argument(position)?, 1);
                self.give(Outcome::Same(position));
            }
            Outcome::Own => (self.heap).mark(result, NodeFlags::FOREIGN | NodeFlags::EXTERNAL),
        }
        Some(())
    }

    fn format(&mut self, position: usize, dialect: Dialect) {
        self.take(position, Parameter::Reads(Extent::Item));
        let text = self.value(position);
        let text = text.and_then(|text| library::constant_string(self.module, text));
        let parameters = text.and_then(|text| formats::parameters(dialect, text));
        let positions = position + 1..self.call.arguments.len();
        match parameters {
            Some(parameters) => {
                for (position, parameter) in positions.zip(parameters) {
                    self.take(position, parameter);
                }
            }
            None => {
                for &cell in self.call.arguments[positions].iter().flatten() {
                    self.convert_anyhow(cell, dialect);
                }
            }
        }
    }

    /// Does to an argument all that some conversion of a format would do.
    fn convert_anyhow(&mut self, argument: Cell, dialect: Dialect) {
        match dialect {
            Dialect::Print => {
                self.heap.mark(argument, NodeFlags::EXPOSED);
                self.read(argument, Extent::Item);
                self.write(argument, Some(1));
            }
            Dialect::Scan => {
                self.allocate_into(argument);
                self.write(argument, None);
            }
        }
    }

    fn read(&mut self, cell: Cell, extent: Extent) {
        self.heap.mark(cell, NodeFlags::READ);
        self.heap.expose_bytes(self.pool, cell, self.length(extent));
    }

    fn write(&mut self, cell: Cell, length: Option<u64>) {
        self.heap.mark(cell, NodeFlags::MODIFIED);
        self.heap.compute_bytes(self.pool, cell, length);
    }

    fn store(&mut self, address: Cell, pointee: Cell) {
        self.heap.mark(address, NodeFlags::MODIFIED);
        let link = (self.heap).link(address, pointer_size(self.pool), Some(Type::PTR));
        self.heap.merge(link, pointee);
    }

    fn allocate(&mut self, object: Cell) {
        (self.heap).allocate_in(object, Site::Heap(self.caller, self.call.inst));
        self.note_use(object, true);
        // The library would get the memory from the program's own allocator.
        if library::has_own_allocator(self.module) {
            self.heap.mark(object, NodeFlags::EXTERNAL);
        }
    }

    /// `getline` also frees the object that was there before.
    fn allocate_into(&mut self, address: Cell) {
        let object = self.heap.add(NodeFlags::FOREIGN | NodeFlags::FREED);
        self.allocate(object);
        self.store(address, object);
    }

    fn note_use(&mut self, object: Cell, allocates: bool) {
        self.heap_uses.push(HeapUse {
            call: self.call.inst,
            object,
            allocates,
        });
    }

    fn argument(&self, position: usize) -> Option<Cell> {
        *self.call.arguments.get(position)?
    }

    /// A callback's arguments are not those of the instruction.
    fn value(&self, position: usize) -> Option<Value> {
        let arguments = self.module.function(self.caller).arguments(self.call.inst);
        let value = arguments.get(position).copied();
        value.filter(|_| !self.call.is_callback)
    }

    fn has_type(&self, value: Option<Value>, test: fn(&Pool, Type) -> bool) -> bool {
        let function = self.module.function(self.caller);
        value.is_some_and(|value| test(self.pool, function.type_of(value)))
    }

    fn is_zero(&self, position: usize) -> bool {
        self.value(position).is_some_and(|it| self.pool.is_zero(it))
    }

    fn number(&self, position: usize) -> Option<u64> {
        self.pool.as_int(self.value(position)?)?.try_into().ok()
    }

    /// An item overlaps a pointer only if its first byte does.
    fn length(&self, extent: Extent) -> Option<u64> {
        let times = |product: u64, &factor: &usize| product.checked_mul(self.number(factor)?);
        match extent {
            Extent::Item => Some(1),
            Extent::Bytes(factors) => factors.iter().try_fold(1, times),
            Extent::Whole => None,
        }
    }

    /// Whether the argument points into a constant that holds no pointer, such as a string.
    fn is_constant_data(&self, position: usize) -> bool {
        let constant = self.value(position).and_then(Value::as_const);
        let Some((global, _)) = constant.and_then(|it| base_and_offset(self.pool, it)) else {
            return false;
        };
        let contents = self.module.fixed_contents(global);
        contents.is_some_and(|data| self.pool.is_zero(data) || is_plain_data(self.pool, data))
    }
}

/// A function without a body that is called through a pointer.
pub fn call_library(module: &Module, heap: &mut Heap, caller: Global, call: &Call, callee: Global) {
    // The calls that it would make in turn are not in the call graph.
    match library::describe(module, callee).filter(|known| !known.calls_back()) {
        Some(description) => LibraryCall::new(module, caller, call, heap).apply(description),
        None => apply_unknown(heap, call),
    }
}
