//! Turns instructions and initializers into constraints.
//!
//! C can carry a pointer in an integer. If every number had a set, a sum of two lists' values would
//! mix the lists. So DSA is asked which numbers may be pointers, and which pointers may be made from
//! numbers. Most programs have neither, and then nothing else of DSA's shows in the result.

use super::calls::IndirectCall;
use super::constraints::*;
use crate::analysis::address::Address;
use crate::analysis::dsa::{Dsa, Flow, NodeFlags, Site, flow, is_pointer_like, is_sentinel};
use crate::ir::*;

/// Unreachable code may hold an endless chain of `getelementptr`s.
const LONGEST_CHAIN: usize = 64;

pub struct Generator<'a> {
    pub module: &'a Module,
    dsa: &'a Dsa,
    pub system: System,
    pub indirect_calls: Vec<IndirectCall>,
    pub outside: Var,
    /// Where the next constraints come from.
    pub origin: Option<(Global, Option<Inst>)>,
}

impl<'a> Generator<'a> {
    pub fn new(module: &'a Module, dsa: &'a Dsa) -> Self {
        let mut system = System::default();
        let outside = system.var(Place::Outside);
        let mut generator = Self {
            module,
            dsa,
            system,
            indirect_calls: Vec::new(),
            outside,
            origin: None,
        };
        for global in module.globals() {
            generator.global(global);
        }
        for (function, body) in module.functions() {
            for inst in body.all_insts() {
                generator.origin = Some((function, Some(inst)));
                generator.instruction(Body::new(module, body), inst);
            }
        }
        generator.surroundings();
        generator
    }

    fn instruction(&mut self, body: Body, inst: Inst) {
        let function = body.global();
        let result = self.pointer(function, inst.into());
        let operands = Vec::from_iter(
            body.operands(inst)
                .iter()
                .map(|&it| self.pointer(function, it)),
        );
        if let Some(access) = MemoryAccess::of(&body, inst) {
            // An alias query looks through constant expressions too.
            self.pointer(function, Address::of(&body, access.address).base);
        }
        match (body.op(inst), &operands[..]) {
            (Op::Load(_) | Op::AtomicLoad(_), &[address]) => self.load(result, address),
            (Op::Store(_) | Op::AtomicStore(_), &[value, address]) => self.store(address, value),
            (Op::AtomicRmw(..) | Op::CmpXchg(..), &[address, .., value]) => {
                self.load(result, address);
                self.store(address, value);
            }
            (Op::VaArg, &[list]) => {
                let area = self.loaded(list);
                self.load(result, area);
            }
            (Op::Ret, &[value]) => {
                let returned = self.system.var(Place::Result(function));
                self.copy(Some(Pointer::In(returned)), value);
            }
            (Op::Gep(_), &[base, ..]) => self.copy(result, base),
            (Op::ExtractValue(_) | Op::InsertValue(_), _) => {
                operands.iter().for_each(|&it| self.copy(result, it))
            }
            (op, _) if op.is_pad() || op == Op::Resume => self.call_unknown(&operands, result),
            (op, _) => match flow(body, inst) {
                Flow::Copy(sources) => {
                    for &source in sources {
                        let source = self.pointer(function, source);
                        self.copy(result, source);
                    }
                }
                Flow::Masked(source) => {
                    let source = self.pointer(function, source);
                    self.copy(result, source);
                }
                Flow::Other if op.signature().is_some() => self.call(body, inst),
                _ => {}
            },
        }
        // A coroutine goes on using its values in later calls, which are not given them.
        if body.has_attr("presplitcoroutine") {
            self.call_unknown(&operands, None);
        }
    }

    fn global(&mut self, global: Global) {
        self.origin = Some((global, None));
        let object = Some(Pointer::To(self.object(Site::Global(global))));
        match self.module.header(global).kind {
            GlobalKind::Variable {
                initializer: Some(initializer),
                ..
            } => {
                for target in self.objects_in(initializer) {
                    self.store(object, Some(Pointer::To(target)));
                }
            }
            GlobalKind::Alias { .. } => {}
            // A personality function, or the resolver of an `ifunc`.
            _ => {
                for constant in self.module.header(global).constants() {
                    for target in self.objects_in(constant) {
                        self.escape(Some(Pointer::To(target)));
                    }
                }
            }
        }
    }

    /// Unseen code may read and write all that it can reach, and call any function among that.
    fn surroundings(&mut self) {
        for global in self.dsa.named_outside() {
            self.origin = Some((global, None));
            for object in self.objects_in(self.module.address(global)) {
                self.escape(Some(Pointer::To(object)));
            }
        }
        self.origin = None;
        let (outside, heap) = (Some(Pointer::In(self.outside)), self.dsa.top_down().heap);
        self.add(Relation::Address, self.outside, self.outside);
        self.load(outside, outside);
        self.store(outside, outside);
        self.indirect_calls
            .push(IndirectCall::from_outside(self.outside));

        let blurred = self.system.var(Place::Blurred);
        for site in heap.sites_with(NodeFlags::BLURRED) {
            let object = self.object(site);
            self.add(Relation::Address, blurred, object);
        }
        for (function, _) in self.module.functions() {
            let area = self.dsa.graph(function).varargs;
            if area.is_some_and(|it| heap.node(it.node).flags.contains(NodeFlags::BLURRED)) {
                let area = self.system.var(Place::Varargs(function));
                self.add(Relation::Address, blurred, area);
            }
        }
        if [NodeFlags::EXTERNAL, NodeFlags::INCOMPLETE]
            .iter()
            .any(|&it| heap.has_any(it | NodeFlags::BLURRED))
        {
            self.call_unknown(&[Some(Pointer::In(blurred))], Some(Pointer::In(blurred)));
        }
    }

    pub fn object(&mut self, site: Site) -> Var {
        self.system.var(Place::Object(site))
    }

    /// `None` for a value that holds no pointer.
    pub fn pointer(&mut self, function: Global, value: Value) -> Option<Pointer> {
        if let Some(&known) = self.system.pointers.get(&(function, value)) {
            return known;
        }
        let (body, pool) = (self.module.function(function), self.module.pool());
        let graphs = self.dsa.top_down();
        let flags = graphs
            .node_of(function, value)
            .map(|it| graphs.flags(it))
            .unwrap_or_default();
        let ty = body.type_of(value);
        let is_pointer = is_pointer_like(pool, ty);
        let is_blurred = is_pointer && flags.contains(NodeFlags::BLURRED);
        // Fields are not told apart, so an address in an object is as good as that of the object.
        let step = |value: &Value| {
            value
                .as_inst()
                .filter(|&it| matches!(body.op(it), Op::Gep(_)))
                .map(|it| body.operand(it, 0))
        };
        let base = std::iter::successors(Some(value), step)
            .take(LONGEST_CHAIN)
            .last()?;
        let is_made_of_numbers = is_blurred && flags.contains(NodeFlags::UNKNOWN);
        let pointer = match base {
            _ if base != value && step(&base).is_none() && !is_made_of_numbers => {
                self.pointer(function, base)
            }
            Value::Const(constant) if base == value => self.constant(constant),
            Value::Inst(slot) if base == value && matches!(body.op(slot), Op::Alloca(..)) => {
                Some(Pointer::To(self.object(Site::Stack(function, slot))))
            }
            _ if is_pointer
                || pool.is_aggregate(ty)
                || flags.intersects(
                    NodeFlags::POINTED_TO | NodeFlags::BLURRED | NodeFlags::ANYTHING,
                ) =>
            {
                let var = self.system.var(Place::Value(function, value));
                if is_blurred {
                    let blurred = self.system.var(Place::Blurred);
                    self.add(Relation::Copy, var, blurred);
                }
                let is_forged = is_pointer
                    && flags.contains(NodeFlags::UNKNOWN)
                    && flags.intersects(NodeFlags::ESCAPED);
                if is_forged {
                    self.add(Relation::Copy, var, self.outside);
                }
                Some(Pointer::In(var))
            }
            _ => None,
        };
        self.system.pointers.insert((function, value), pointer);
        pointer
    }

    fn constant(&mut self, constant: Const) -> Option<Pointer> {
        match self.objects_in(constant)[..] {
            [] => None,
            [object] if object != self.outside => Some(Pointer::To(object)),
            ref objects => {
                let var = self.system.temporary();
                for &object in objects {
                    let relation = if object == self.outside {
                        Relation::Copy
                    } else {
                        Relation::Address
                    };
                    self.add(relation, var, object);
                }
                Some(Pointer::In(var))
            }
        }
    }

    /// The objects whose addresses a constant holds.
    fn objects_in(&mut self, constant: Const) -> Vec<Var> {
        let pool = self.module.pool();
        let (mut objects, mut parts, mut done) =
            (Vec::new(), indexmap::IndexSet::from([constant]), 0);
        while let Some(&part) = parts.get_index(done) {
            done += 1;
            let is_number =
                |&it: &Const| pool.as_int(it).is_some() && !is_sentinel(pool, it.into());
            match pool.const_kind(part) {
                &ConstKind::Global(global) => match self.module.header(global).kind {
                    GlobalKind::Alias { target, .. } => parts.extend([target]),
                    GlobalKind::IFunc { .. } => objects.push(self.outside),
                    _ => objects.push(self.object(Site::Global(global))),
                },
                ConstKind::Expr(it)
                    if it.op == Op::Cast(CastOp::IntToPtr) && it.operands.iter().all(is_number) =>
                {
                    objects.push(self.outside)
                }
                _ => parts.extend(pool.const_operands(part)),
            }
        }
        objects
    }

    fn add(&mut self, relation: Relation, left: Var, right: Var) {
        let origin = self.origin;
        self.system.constraints.push(Constraint {
            relation,
            left,
            right,
            origin,
        });
    }

    /// `left = right`
    pub fn copy(&mut self, left: Option<Pointer>, right: Option<Pointer>) {
        match left.zip(right) {
            Some((Pointer::In(left), Pointer::To(object))) => {
                self.add(Relation::Address, left, object)
            }
            Some((Pointer::In(left), Pointer::In(right))) if left != right => {
                self.add(Relation::Copy, left, right)
            }
            _ => {}
        }
    }

    /// `left = *address`
    pub fn load(&mut self, left: Option<Pointer>, address: Option<Pointer>) {
        match left.zip(address) {
            Some((_, Pointer::To(object))) => self.copy(left, Some(Pointer::In(object))),
            Some((Pointer::In(left), Pointer::In(address))) => {
                self.add(Relation::Load, left, address)
            }
            _ => {}
        }
    }

    /// `*address`
    pub fn loaded(&mut self, address: Option<Pointer>) -> Option<Pointer> {
        if let Pointer::To(object) = address? {
            return Some(Pointer::In(object));
        }
        let contents = Some(Pointer::In(self.system.temporary()));
        self.load(contents, address);
        contents
    }

    /// `*address = right`
    pub fn store(&mut self, address: Option<Pointer>, right: Option<Pointer>) {
        match address.zip(right) {
            Some((Pointer::To(object), _)) => self.copy(Some(Pointer::In(object)), right),
            Some((Pointer::In(address), Pointer::In(right))) => {
                self.add(Relation::Store, address, right)
            }
            Some((Pointer::In(address), Pointer::To(object))) => {
                let holder = self.system.temporary();
                self.add(Relation::Address, holder, object);
                self.add(Relation::Store, address, holder);
            }
            None => {}
        }
    }

    pub fn escape(&mut self, pointer: Option<Pointer>) {
        self.copy(Some(Pointer::In(self.outside)), pointer);
    }

    pub fn call_unknown(&mut self, arguments: &[Option<Pointer>], result: Option<Pointer>) {
        for &argument in arguments {
            self.escape(argument);
        }
        self.copy(result, Some(Pointer::In(self.outside)));
    }
}
