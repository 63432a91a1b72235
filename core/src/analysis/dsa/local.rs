//! The Local phase: a graph for one function, from its own instructions alone.
//!
//! ```text
//! %n = call ptr @malloc(i64 16)           %n ──> [ Heap    ]
//! %f = getelementptr i8, ptr %n, i64 8           [ 8: ptr  ] ──> [   ] <── %list
//! store ptr %list, ptr %f
//! ```
//!
//! An allocation makes a node. Address arithmetic moves along one. A load or a store makes a field
//! and merges the value with what the field points to, and a phi merges its inputs. The order of
//! the instructions makes no difference. Calls of other functions are only written down.

use super::arrays::step_back;
use super::bumping;
use super::constants::{Constants, GlobalCells, forged, is_sentinel};
use super::events::{Action, Phase};
use super::first_writes::{cleared_by, is_first_write};
use super::graph::{Call, FunctionGraph};
use super::heap::Heap;
use super::library::{LibraryCall, apply_unknown};
use super::listener::Listener;
use super::members;
use super::memory::{scalar_size, size_of};
use super::node::{Cell, ENDLESS, FieldFlags, NodeFlags};
use super::notes::Site;
use super::numbers::{Flow, flow, is_number, is_pointer_like};
use super::tags::Tags;
use crate::analysis::address::{Address, fixed_size};
use crate::analysis::effects::returns_twice;
use crate::analysis::library;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;

pub(super) fn build(
    module: &Module,
    global: Global,
    tags: &Tags,
    heap: &mut Heap,
    globals: &mut GlobalCells,
    listener: &mut Listener,
) -> FunctionGraph {
    let function = module.function(global);
    let mut builder = Builder {
        module,
        pool: module.pool(),
        function,
        tags,
        heap,
        globals,
        graph: FunctionGraph::new(global),
    };
    listener.begin(builder.heap, global, Action::Start);
    builder.graph.parameters = function
        .args()
        .map(|arg| builder.cell(arg.into()))
        .collect();
    listener.end(Phase::Local, builder.heap, &builder.graph, &[]);
    for inst in function.all_insts() {
        listener.begin(builder.heap, global, Action::Instruction(inst));
        builder.visit(inst);
        listener.end(Phase::Local, builder.heap, &builder.graph, &[]);
    }
    // A coroutine goes on using its values in later calls, which are not given them.
    if module.has_attr(global, "presplitcoroutine") {
        for cell in builder.graph.cells() {
            builder.heap.mark(cell, NodeFlags::EXTERNAL);
        }
    }
    builder.graph
}

struct Builder<'a> {
    module: &'a Module,
    pool: &'a Pool,
    function: &'a Function,
    tags: &'a Tags,
    heap: &'a mut Heap,
    globals: &'a mut GlobalCells,
    graph: FunctionGraph,
}

impl<'a> Builder<'a> {
    fn body(&self) -> Body<'a> {
        Body::new(self.module, self.function)
    }

    fn visit(&mut self, inst: Inst) {
        let (function, pool) = (self.function, self.pool);
        match (function.op(inst), function.operands(inst)) {
            (Op::Alloca(ty, _), count) => {
                self.expose(count);
                let object = self.heap.add_object(Site::Stack(self.graph.function, inst));
                self.heap.declare(pool, object, ty);
                self.define(inst, object);
            }
            (Op::Gep(stepped), &[base, ref indices @ ..]) => {
                let (start, member) = (
                    self.address(base),
                    members::array_at(self.body(), base, stepped),
                );
                if indices
                    .iter()
                    .any(|&index| members::is_negated(function, index))
                {
                    self.heap.mark(start, step_back(stepped, None));
                }
                let gets_away = members::gets_away(function, inst);
                let cell = self
                    .heap
                    .follow(pool, start, (stepped, indices), member, gets_away);
                self.define(inst, cell);
                self.expose(indices);
                self.note_offset(inst, cell, stepped, base, indices);
            }
            (Op::Load(_) | Op::AtomicLoad(_), &[pointer]) => {
                let address = self.accessed(pointer, NodeFlags::READ);
                match self.member_link(inst, address, function.type_of(inst)) {
                    Some(held) => self.define(inst, held),
                    None => self.load(inst, address),
                }
            }
            (Op::Store(_) | Op::AtomicStore(_), &[value, pointer]) => {
                let address = self.stored_to(inst, pointer, function.type_of(value));
                match self.member_link(inst, address, function.type_of(value)) {
                    Some(held) => {
                        let cell = self.cell(value);
                        self.heap.merge(held, cell.unwrap_or(held));
                    }
                    None => self.store(value, address),
                }
            }
            (Op::AtomicRmw(op, _), &[pointer, value]) => {
                let address = self.accessed(pointer, NodeFlags::READ | NodeFlags::MODIFIED);
                self.load(inst, address);
                if op == RmwOp::Xchg {
                    self.store(value, address);
                } else {
                    self.expose(&[value]);
                    let held = self.heap.link_as(pool, address, function.type_of(value));
                    (self.heap).mark(held, NodeFlags::DISGUISED | NodeFlags::MOVED);
                }
            }
            (Op::CmpXchg(..), &[pointer, expected, value]) => {
                let address = self.accessed(pointer, NodeFlags::READ | NodeFlags::MODIFIED);
                self.expose(&[expected]);
                self.store(value, address);
                let pair = self.address(inst.into());
                self.heap.copy(
                    pool,
                    pair,
                    address,
                    fixed_size(pool, function.type_of(value)),
                );
            }
            (Op::ExtractValue(path), &[whole]) => {
                let register = self.address(whole);
                let part = self.part(register, whole, path);
                self.load(inst, part);
            }
            (Op::InsertValue(path), &[whole, value]) => {
                let register = self.address(whole);
                let part = self.part(register, whole, path);
                self.store(value, part);
                self.define(inst, register);
            }
            (Op::VaArg, &[list]) => {
                let list = self.accessed(list, NodeFlags::READ | NodeFlags::MODIFIED);
                let area = self.heap.area_of(list);
                self.load(inst, area);
            }
            (Op::Ret, &[value]) => {
                if let Some(cell) = self.cell(value) {
                    self.heap
                        .merge(*self.graph.result.get_or_insert(cell), cell);
                }
            }
            (op, operands) if op.is_pad() || op == Op::Resume => {
                for &value in operands.iter().chain(&[inst.into()]) {
                    if let Some(cell) = self.cell(value) {
                        self.heap.mark(cell, NodeFlags::EXTERNAL);
                    }
                }
            }
            (op, _) => match flow(self.body(), inst) {
                Flow::Other if op.signature().is_some() => self.call(inst),
                flow => self.compute(inst, flow),
            },
        }
    }

    /// What the value points to. One that is not defined yet gets an empty node for now.
    ///
    /// A computed number gets a new node each time, so the places that hold it are not merged.
    fn cell(&mut self, value: Value) -> Option<Cell> {
        if let Some(&cell) = self.graph.values.get(&value) {
            return Some(cell);
        }
        let cell = match value {
            Value::Const(constant) => {
                let (module, heap, globals) = (self.module, &mut *self.heap, &mut *self.globals);
                let cell = Constants {
                    module,
                    heap,
                    globals,
                }
                .cell(constant)?;
                if !self
                    .heap
                    .node(cell.node)
                    .flags
                    .contains(NodeFlags::POINTED_TO)
                {
                    return Some(cell);
                }
                cell
            }
            _ if let Some(flags) = self.flags_if_computed(value) => {
                return Some(self.heap.add(flags));
            }
            Value::Inst(_) | Value::Arg(_) if self.function.type_of(value) != Type::VOID => {
                self.heap.add(self.flags_for(value))
            }
            _ => return None,
        };
        self.graph.values.insert(value, cell);
        Some(cell)
    }

    fn flags_if_computed(&self, value: Value) -> Option<NodeFlags> {
        let is_number = |&inst: &Inst| is_number(self.pool, self.function.type_of(inst));
        match flow(self.body(), value.as_inst().filter(is_number)?) {
            Flow::Arithmetic { may_move: false } => Some(NodeFlags::COMPUTED),
            Flow::Arithmetic { may_move: true } | Flow::Distance(_) => {
                Some(NodeFlags::COMPUTED | NodeFlags::MOVED)
            }
            _ => None,
        }
    }

    /// What a number points to, if it may be the copy of a pointer.
    fn copied_number(&mut self, value: Value) -> Option<Cell> {
        let may_be_copy = match value {
            Value::Inst(_) | Value::Arg(_) => self.flags_if_computed(value).is_none(),
            Value::Const(constant) => !self.pool.const_operands(constant).is_empty(),
            _ => false,
        };
        (may_be_copy && is_number(self.pool, self.function.type_of(value)))
            .then(|| self.cell(value))?
    }

    /// Says that the numbers among these values are looked at.
    fn expose(&mut self, values: &[Value]) {
        for &value in values {
            if let Some(cell) = self.copied_number(value) {
                self.heap.mark(cell, NodeFlags::EXPOSED);
            }
        }
    }

    /// `(char *)0 + n` is an old way to write `(char *)n`. If the base is null only at run time,
    /// it shows later in that `n` is an address.
    fn note_offset(
        &mut self,
        inst: Inst,
        result: Cell,
        stepped: Type,
        base: Value,
        indices: &[Value],
    ) {
        let is_constant = |&index: &Value| self.pool.as_int(index).is_some();
        if base.as_const().is_some()
            && self.cell(base).is_none()
            && !indices.iter().all(is_constant)
        {
            (self.heap).mark(result, NodeFlags::COMPUTED | NodeFlags::UNKNOWN);
        } else if let (Type::I8, &[index]) = (stepped, indices)
            && let Some(number) = self.copied_number(index)
        {
            self.graph.offsets.push((inst, result, number));
        }
    }

    /// As `cell`, with a node of its own for `null`.
    fn address(&mut self, value: Value) -> Cell {
        self.cell(value)
            .unwrap_or_else(|| self.heap.add(self.flags_for(value)))
    }

    fn accessed(&mut self, pointer: Value, flags: NodeFlags) -> Cell {
        let address = self.address(pointer);
        self.heap.mark(address, flags);
        address
    }

    /// As `accessed`. Where there are tags, it notes the bytes that the store may change under a reader.
    fn stored_to(&mut self, store: Inst, pointer: Value, ty: Type) -> Cell {
        let Some(size) = scalar_size(self.pool, ty).filter(|_| self.tags.are_used()) else {
            return self.accessed(pointer, NodeFlags::MODIFIED);
        };
        let address = self.address(pointer);
        if !is_first_write(self.body(), store, pointer, size) {
            (self.heap).field_at(address, size, Some(ty), FieldFlags::REWRITTEN);
        }
        self.heap.mark_just(address, NodeFlags::MODIFIED);
        address
    }

    fn flags_for(&self, value: Value) -> NodeFlags {
        match self.function.type_of(value) {
            ty if is_pointer_like(self.pool, ty) => NodeFlags::POINTED_TO,
            ty if self.pool.is_aggregate(ty) => NodeFlags::REGISTER,
            _ => NodeFlags::empty(),
        }
    }

    fn define(&mut self, inst: Inst, cell: Cell) {
        let known = *self.graph.values.entry(inst.into()).or_insert(cell);
        self.heap.merge(known, cell);
        self.heap.mark(cell, self.flags_for(inst.into()));
    }

    fn load(&mut self, inst: Inst, address: Cell) {
        let ty = self.function.type_of(inst);
        if self.pool.is_aggregate(ty) {
            let register = self.address(inst.into());
            self.heap
                .copy(self.pool, register, address, fixed_size(self.pool, ty));
        } else {
            let held = self.heap.link_as(self.pool, address, ty);
            self.define(inst, held);
        }
    }

    fn store(&mut self, value: Value, address: Cell) {
        let (ty, cell) = (self.function.type_of(value), self.cell(value));
        if self.pool.is_aggregate(ty) {
            if let Some(register) = cell {
                self.heap
                    .copy(self.pool, address, register, fixed_size(self.pool, ty));
            }
        } else if let Some((held, cell)) = self
            .heap
            .access(self.pool, address, ty, cell.is_some())
            .zip(cell)
        {
            self.heap.merge(held, cell);
        }
    }

    /// The place of a member in the node that stands for a struct value.
    fn part(&mut self, register: Cell, whole: Value, path: Indices) -> Cell {
        let (mut cell, mut ty) = (register, self.function.type_of(whole));
        if size_of(self.pool, ty).is_none() {
            self.heap.collapse(register);
            return register;
        }
        for index in self.pool.path(path).iter().map(|&index| u64::from(index)) {
            cell = cell.plus(self.pool.element_offset(ty, index).unwrap_or(0) as i64);
            ty = self.pool.element_type(ty, index).unwrap_or(ty);
        }
        cell
    }

    /// What an access to a member points to, if more is known of that than of any access.
    fn member_link(&mut self, access: Inst, address: Cell, ty: Type) -> Option<Cell> {
        let is_union = self.tags.are_used()
            && LoadOrStore::of(self.function, access)
                .is_some_and(|it| members::is_in_union(self.function, it.address));
        let ways = match is_union {
            true => [Self::variant_link, Self::struct_member_link],
            false => [Self::struct_member_link, Self::variant_link],
        };
        ways.iter().find_map(|way| way(self, access, address, ty))
    }

    fn variant_link(&mut self, access: Inst, address: Cell, ty: Type) -> Option<Cell> {
        let (tag, values) = self.tags.at(self.body(), access)?;
        let size = scalar_size(self.pool, ty)?;
        Some(self.heap.variant_link(address, (size, ty), tag, values))
    }

    fn struct_member_link(&mut self, access: Inst, address: Cell, ty: Type) -> Option<Cell> {
        let (pool, size) = (self.pool, size_of(self.pool, ty)?);
        let is_tagged = members::is_tagged(self.function, access, ty);
        if ty == Type::PTR {
            return is_tagged.then(|| {
                self.heap
                    .link_with(address, size, Some(ty), FieldFlags::empty())
            });
        }
        let declared = members::number_among_pointers(self.function, self.function.address(access));
        let (struct_size, flags) = match declared {
            Some((declared, _)) if declared != ty || pool.scalar_type(ty) != ty => {
                // It is used as something else, as when a short `memcpy` has become a store.
                self.heap.link(address, size_of(pool, declared)?, None);
                return None;
            }
            Some((_, struct_size)) if is_tagged => (struct_size, FieldFlags::empty()),
            Some((_, struct_size)) => (struct_size, FieldFlags::UNTAGGED_NUMBER),
            None if is_tagged => (size, FieldFlags::empty()),
            None => return None,
        };
        Some(
            self.heap
                .member_link(address, (size, ty), struct_size, flags),
        )
    }

    fn compute(&mut self, inst: Inst, flow: Flow) {
        let operands = self.function.operands(inst);
        match flow {
            Flow::Copy(sources) => {
                if sources.len() < operands.len() {
                    let others = operands.iter().filter(|it| !sources.contains(it));
                    self.expose(&others.copied().collect::<Vec<_>>());
                }
                self.copy(inst, sources);
            }
            Flow::Masked(pointer) => {
                let cell = self.accessed(pointer, NodeFlags::EXPOSED);
                self.heap.collapse(cell);
                self.define(inst, cell);
            }
            Flow::Distance(ends) => {
                if let Some(cell) = self.merged(ends) {
                    self.heap.mark(cell, NodeFlags::MEASURED);
                }
            }
            Flow::Arithmetic { .. } if self.pool.is_aggregate(self.function.type_of(inst)) => {
                self.expose(operands);
                let register = self.address(inst.into());
                let held = self.heap.area_of(register);
                self.heap.mark(held, NodeFlags::COMPUTED | NodeFlags::MOVED);
            }
            Flow::Arithmetic { .. } | Flow::Other => self.expose(operands),
        }
    }

    fn merged(&mut self, values: &[Value]) -> Option<Cell> {
        let mut merged = None;
        for &value in values {
            if let Some(cell) = self.cell(value) {
                self.heap.merge(*merged.get_or_insert(cell), cell);
            }
        }
        merged
    }

    fn copy(&mut self, inst: Inst, sources: &[Value]) {
        let (op, ty) = (self.function.op(inst), self.function.type_of(inst));
        let is_forged = op == Op::Cast(CastOp::IntToPtr) && self.pool.as_int(sources[0]).is_some();
        if is_forged && is_sentinel(self.pool, sources[0]) {
            return;
        }
        let Some(cell) = (is_forged.then(|| forged(self.heap))).or_else(|| self.merged(sources))
        else {
            return;
        };
        let flags = match op {
            Op::Cast(CastOp::IntToPtr) => NodeFlags::UNKNOWN,
            Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) => NodeFlags::AS_INTEGER,
            // C widens bytes to compute with them.
            Op::Cast(CastOp::Trunc)
                if ty == Type::I8 && self.flags_if_computed(sources[0]).is_some() =>
            {
                NodeFlags::MOVED
            }
            _ => NodeFlags::empty(),
        };
        self.heap.mark(cell, flags);
        self.define(inst, cell);
    }

    /// Points a `va_list` at the arguments for `...`.
    fn start_list(&mut self, list: Value) {
        let cell = self.address(list);
        let area = match self.pointers_in_list(list) {
            None => self.heap.area_of(cell),
            Some(offsets) => {
                let area = self.heap.add(NodeFlags::empty());
                self.heap.collapse(area);
                for offset in offsets {
                    let link = self.heap.link_as(self.pool, cell.plus(offset), Type::PTR);
                    self.heap.merge(link, area);
                }
                area
            }
        };
        (self.heap).mark(area, NodeFlags::STACK | NodeFlags::POINTED_TO);
        (self.heap).merge(*self.graph.varargs.get_or_insert(area), area);
    }

    /// Where a `va_list` holds pointers, if its variable's type shows that. Its counters then stay
    /// apart from them, and do not look like pointers that are computed.
    fn pointers_in_list(&self, list: Value) -> Option<Vec<i64>> {
        let (pool, address) = (self.pool, Address::of(self.function, list));
        let Op::Alloca(mut ty, _) = self.function.op(address.base.as_inst()?) else {
            return None;
        };
        if let TypeKind::Array { element, .. } = *pool.kind(ty) {
            ty = element;
        }
        let TypeKind::Struct { fields, .. } = pool.shape(ty) else {
            return None;
        };
        let is_plain = |&field: &Type| field == Type::I32 || field == Type::PTR;
        let is_list = fields.iter().all(is_plain) && fields.contains(&Type::I32);
        let pointers = (0..fields.len()).filter(|&position| fields[position] == Type::PTR);
        let offsets =
            pointers.map(|position| Some(pool.element_offset(ty, position as u64)? as i64));
        (is_list && fields.contains(&Type::PTR) && address.constant_offset() == Some(0))
            .then(|| offsets.collect())?
    }

    fn call(&mut self, inst: Inst) {
        let (module, function) = (self.module, self.function);
        let callee = function
            .callee(inst)
            .filter(|&callee| module.header(callee).signature().is_some());
        let argument = |&value: &Value| match self.flags_for(value) {
            NodeFlags::POINTED_TO => Some(self.address(value)),
            _ => self.cell(value),
        };
        let mut call = Call {
            inst,
            is_indirect: callee.is_none(),
            is_callback: false,
            pointer: None,
            arguments: function.arguments(inst).iter().map(argument).collect(),
            result: self.cell(inst.into()),
        };
        if !returns_twice(Body::new(module, function), inst) {
            self.graph.passed.insert(inst, call.roots());
        }
        let Some(callee) = callee else {
            call.pointer = self.cell(function.called_value(inst));
            return match call.pointer {
                Some(_) => self.graph.calls.push(call),
                None => apply_unknown(self.heap, &call),
            };
        };
        if let Some(body) = module.body(callee) {
            if let Some(object) = call
                .result
                .filter(|_| bumping::is_allocation(function, inst, body))
            {
                self.heap.mark(object, NodeFlags::CARVED);
            }
            self.graph.calls.push(call);
        } else if Intrinsic::of(module, callee) == Some(Intrinsic::VaStart) {
            if let Some(&list) = function.arguments(inst).first() {
                self.start_list(list);
            }
        } else if let Some(description) = library::of_old_call(self.body(), inst) {
            let (body, has_tags) = (self.body(), self.tags.are_used());
            let mut known = LibraryCall::new(module, self.graph.function, &call, self.heap);
            known.is_first_write = has_tags
                && cleared_by(body, inst).is_some_and(|it| is_first_write(body, inst, it, ENDLESS));
            known.apply(description);
            self.graph.calls.extend(known.callback);
            self.graph.heap_uses.extend(known.heap_uses);
        } else {
            apply_unknown(self.heap, &call);
        }
    }
}
