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

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::carriers::{Carriers, Flow, flow, is_pointer_like};
use super::events::{Action, Listener, Phase};
use super::library::{self, LibraryCall};
use super::memory::{Constants, GlobalCells, Member, forged, size_of};
use super::{Cell, Heap, NodeFlags, Site};
use crate::analysis::address::fixed_size;
use crate::analysis::effects::returns_twice;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;

/// A call node: a call whose effect is not in the Local graph.
#[derive(Clone, Debug)]
pub struct Call {
    pub inst: Inst,
    pub is_indirect: bool,
    /// The instruction calls a library function, which makes this call.
    pub is_callback: bool,
    /// Where the function pointer points.
    pub pointer: Option<Cell>,
    pub arguments: Vec<Option<Cell>>,
    pub result: Option<Cell>,
}

impl Call {
    /// The arguments, and then the result.
    pub fn roots(&self) -> Vec<Option<Cell>> {
        self.arguments
            .iter()
            .copied()
            .chain([self.result])
            .collect()
    }
}

/// Where the values of one function point. The nodes themselves are in a [`Heap`]; later phases
/// only merge those, so this serves them all.
#[derive(Clone, Debug)]
pub struct FunctionGraph {
    pub function: Global,
    /// In order of first mention.
    pub values: IndexMap<Value, Cell, FxBuildHasher>,
    pub parameters: Vec<Option<Cell>>,
    /// The memory that holds the arguments for `...`.
    pub varargs: Option<Cell>,
    pub result: Option<Cell>,
    pub calls: Vec<Call>,
    /// The arguments and result of each call, the library's too, unless it may return twice.
    pub passed: FxHashMap<Inst, Vec<Option<Cell>>>,
}

impl FunctionGraph {
    /// What callers see: the parameters, the arguments for `...`, and then the result.
    pub fn roots(&self) -> Vec<Option<Cell>> {
        self.parameters
            .iter()
            .copied()
            .chain([self.varargs, self.result])
            .collect()
    }

    /// Every cell that the function mentions.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let of_calls = self.calls.iter().flat_map(Call::roots);
        let others = self.roots().into_iter().chain(of_calls).flatten();
        self.values.values().copied().chain(others)
    }
}

pub(super) fn build(
    module: &Module,
    global: Global,
    heap: &mut Heap,
    globals: &mut GlobalCells,
    listener: &mut Listener,
) -> FunctionGraph {
    let function = module.function(global);
    let mut builder = Builder {
        module,
        pool: module.pool(),
        function,
        heap,
        globals,
        carriers: Carriers::new(module, function),
        graph: FunctionGraph {
            function: global,
            values: IndexMap::default(),
            parameters: Vec::new(),
            varargs: None,
            result: None,
            calls: Vec::new(),
            passed: FxHashMap::default(),
        },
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
    builder.graph
}

struct Builder<'a> {
    module: &'a Module,
    pool: &'a Pool,
    function: &'a Function,
    heap: &'a mut Heap,
    globals: &'a mut GlobalCells,
    carriers: Carriers<'a>,
    graph: FunctionGraph,
}

impl Builder<'_> {
    fn visit(&mut self, inst: Inst) {
        let (function, pool) = (self.function, self.pool);
        match (function.op(inst), function.operands(inst)) {
            (Op::Alloca(ty, _), _) => {
                let object = self.heap.add_object(Site::Stack(self.graph.function, inst));
                self.heap.declare(pool, object, ty);
                self.define(inst, object);
            }
            (Op::Gep(stepped), &[base, ref indices @ ..]) => {
                let (start, member) = (self.address(base), self.member(base));
                let cell = self.heap.follow(pool, start, stepped, indices, member);
                self.define(inst, cell);
            }
            (Op::Load(_) | Op::AtomicLoad(_), &[pointer]) => {
                let address = self.accessed(pointer, NodeFlags::READ);
                self.load(inst, address);
            }
            (Op::Store(_) | Op::AtomicStore(_), &[value, pointer]) => {
                let address = self.accessed(pointer, NodeFlags::MODIFIED);
                self.store(value, address);
            }
            (Op::AtomicRmw(op, _), &[pointer, value]) => {
                let address = self.accessed(pointer, NodeFlags::READ | NodeFlags::MODIFIED);
                self.store(value, address);
                self.load(inst, address);
                if op != RmwOp::Xchg {
                    let held = self.heap.link_as(pool, address, function.type_of(value));
                    self.heap.collapse(held);
                }
            }
            (Op::CmpXchg(..), &[pointer, _, value]) => {
                let address = self.accessed(pointer, NodeFlags::READ | NodeFlags::MODIFIED);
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
                let area = self.area_of(list);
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
            (op, _) => match flow(self.module, function, inst) {
                Flow::Other if op.signature().is_some() => self.call(inst),
                flow if self.carriers.contains(inst) => self.compute(inst, flow),
                _ => {}
            },
        }
    }

    /// What the value points to. One that is not defined yet gets an empty node for now.
    fn cell(&mut self, value: Value) -> Option<Cell> {
        if let Some(&cell) = self.graph.values.get(&value) {
            return Some(cell);
        }
        let cell = match value {
            Value::Const(constant) => {
                let (module, heap, globals) = (self.module, &mut *self.heap, &mut *self.globals);
                Constants {
                    module,
                    heap,
                    globals,
                }
                .cell(constant)?
            }
            Value::Inst(_) | Value::Arg(_) if self.carriers.contains(value) => {
                self.heap.add(self.flags_for(value))
            }
            _ => return None,
        };
        self.graph.values.insert(value, cell);
        Some(cell)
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
        } else if let Some(held) =
            self.heap
                .access(self.pool, address, ty, self.carriers.contains(inst))
        {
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

    /// Whether the pointer is plainly the address of a struct's member.
    fn member(&self, pointer: Value) -> Option<Member> {
        let inst = pointer.as_inst()?;
        let (Op::Gep(stepped), &[_, _, index]) =
            (self.function.op(inst), self.function.operands(inst))
        else {
            return None;
        };
        let TypeKind::Struct { fields, .. } = self.pool.shape(stepped) else {
            return None;
        };
        let position = self.pool.as_int(index)? as usize;
        // In a union, or after a cast, the array may be larger than the member that it lies on.
        let is_array = matches!(
            self.pool.kind(*fields.get(position)?),
            TypeKind::Array { .. }
        );
        is_array.then(|| Member::at(self.pool, fields, position))
    }

    fn compute(&mut self, inst: Inst, flow: Flow) {
        let (Flow::Copy(sources) | Flow::Arithmetic(sources) | Flow::Distance(sources)) = flow
        else {
            return;
        };
        let mut merged = None;
        for &source in sources {
            if let Some(cell) = self.cell(source) {
                self.heap.merge(*merged.get_or_insert(cell), cell);
            }
        }
        if self.function.op(inst) == Op::Cast(CastOp::IntToPtr) {
            let cell = *merged.get_or_insert_with(|| forged(self.heap));
            self.heap.mark(cell, NodeFlags::UNKNOWN);
        }
        match (flow, merged) {
            (Flow::Copy(_), Some(cell)) => self.define(inst, cell),
            (Flow::Arithmetic(_), Some(cell)) => {
                self.heap.collapse(cell);
                if self.pool.is_aggregate(self.function.type_of(inst)) {
                    let register = self.address(inst.into());
                    let held = self.area_of(register);
                    self.heap.merge(held, cell);
                } else {
                    self.define(inst, cell);
                }
            }
            _ => {}
        }
    }

    /// All that a `va_list` points to, whatever the target keeps in one.
    fn area_of(&mut self, list: Cell) -> Cell {
        self.heap.collapse(list);
        let area = self.heap.link(list, 1, None);
        self.heap.collapse(area);
        area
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
        if !returns_twice(module, function, inst) {
            self.graph.passed.insert(inst, call.roots());
        }
        let Some(callee) = callee else {
            call.pointer = self.cell(function.operand(inst, 0));
            return match call.pointer {
                Some(_) => self.graph.calls.push(call),
                None => library::apply_unknown(self.heap, &call),
            };
        };
        if module.body(callee).is_some() {
            self.graph.calls.push(call);
        } else if Intrinsic::of(module, callee) == Some(Intrinsic::VaStart) {
            if let Some(&Some(list)) = call.arguments.first() {
                let area = self.area_of(list);
                self.heap
                    .mark(area, NodeFlags::STACK | NodeFlags::POINTED_TO);
                self.heap
                    .merge(*self.graph.varargs.get_or_insert(area), area);
            }
        } else if let Some(effects) = library::effects(module, callee) {
            let (caller, call) = (self.graph.function, &call);
            let callbacks = LibraryCall {
                module,
                caller,
                call,
            }
            .apply(self.heap, effects);
            self.graph.calls.extend(callbacks);
        } else {
            library::apply_unknown(self.heap, &call);
        }
    }
}
