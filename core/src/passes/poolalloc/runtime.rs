//! Copies the allocator of `runtime.ll` into the module, a function at a time, as each is first
//! needed. The result links against the C library alone.
//!
//! The text is read into a module of its own, so every type, name and constant is translated on
//! the way. A name that the program has taken gets a suffix; what marks a function as the
//! runtime's is an attribute, which holds the name that it has in `runtime.ll`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::rules;
use crate::analysis::library::ALLOCATOR;
use crate::exec::watch::PoolCall;
use crate::ir::*;
use crate::text;
use crate::trace::{Step, facts};

const SOURCE: &str = include_str!("runtime.ll");
const MARK: &str = "passwalk-runtime";
const DESCRIPTOR: &str = "passwalk.pool";

/// The intrinsics that the runtime uses, and the functions that code generators turn them into.
const LOWERED: [(&str, &str); 2] = [("llvm.memset.", "memset"), ("llvm.memcpy.", "memcpy")];

/// The functions of the C library that the runtime calls.
pub fn imports() -> impl Iterator<Item = &'static str> {
    ALLOCATOR.into_iter().chain(LOWERED.map(|(_, name)| name))
}

/// The function's name in `runtime.ll`, if it is one of the runtime's.
pub fn runtime_name(module: &Module, function: Global) -> Option<&str> {
    let pool = module.pool();
    match pool.attr(module.function_attrs(function), MARK)? {
        AttrValue::Quoted(name) => Some(pool.text(name)),
        _ => None,
    }
}

/// What each of the module's runtime functions does, for a run that watches the heap.
pub fn pool_functions(module: &Module) -> FxHashMap<Global, PoolCall> {
    let describe = |(function, _)| {
        let call = match runtime_name(module, function)?.split('_').next()? {
            "poolalloc" => PoolCall::Allocate,
            "poolcalloc" => PoolCall::AllocateZeros,
            "poolrealloc" => PoolCall::Reallocate,
            "poolfree" => PoolCall::Free,
            _ => PoolCall::Other,
        };
        Some((function, call))
    };
    module.functions().filter_map(describe).collect()
}

pub struct Runtime {
    source: Module,
    /// What each of the source's functions has become.
    copies: FxHashMap<Global, Global>,
}

impl Runtime {
    pub fn read() -> Self {
        let (source, _) = text::read_all(&[(SOURCE, 0)]).expect("the runtime is valid IR");
        Self {
            source,
            copies: FxHashMap::default(),
        }
    }

    /// The type of a pool's descriptor.
    pub fn descriptor_type(&self, step: &mut Step) -> Type {
        let pool = self.source.pool();
        self.copy_type(step, pool.ty(TypeKind::Named(pool.name(DESCRIPTOR))))
    }

    /// The module's copy of a function of the runtime. Adds it, and all that it calls, if need be.
    pub fn function(&mut self, step: &mut Step, name: &str) -> Global {
        let wanted = self.source.find(name).expect("the runtime has it");
        if let Some(&copy) = self.copies.get(&wanted) {
            return copy;
        }
        let subject = step.pool().symbol(name);
        step.sub_step(&rules::RUNTIME, facts![subject], |step| {
            self.copy_function(step, wanted)
        })
    }

    /// This recurses, but only along the runtime's own calls.
    fn copy_function(&mut self, step: &mut Step, original: Global) -> Global {
        if let Some(&copy) = self.copies.get(&original) {
            return copy;
        }
        let (source, pool) = (self.source.clone(), step.pool().clone());
        let name = source.name_text(original);
        let signature = source.header(original).signature();
        let mut signature = self.copy_signature(step, signature.expect("it has only functions"));
        let Some(body) = source.body(original) else {
            make_way_for(step, name);
            return step.declare_function(name, pool.signature(signature));
        };
        let mark = AttrValue::Quoted(pool.symbol(name));
        signature.function_attrs = pool.with_attr(signature.function_attrs, MARK, mark);
        let kind = GlobalKind::Function {
            signature: pool.signature(signature),
            extras: Vec::new(),
        };
        let parameters: Vec<_> = body
            .args()
            .map(|arg| {
                let ty = self.copy_type(step, body.type_of(arg));
                (ty, copy_name(&pool, body, arg))
            })
            .collect();
        let copy = step.add_global(
            Header::new(pool.name(name), Linkage::Internal, kind),
            Some(Function::new(pool, parameters)),
        );
        self.copies.insert(original, copy);
        self.copy_body(step, body, copy);
        copy
    }

    fn copy_body(&mut self, step: &mut Step, body: &Function, copy: Global) {
        let pool = step.pool().clone();
        let mut values = FxHashMap::<Value, Value>::default();
        let mut insts = Vec::new();
        step.focus_on(copy);
        values.extend(body.args().map(|arg| (Value::Arg(arg), Value::Arg(arg))));
        for block in body.blocks() {
            let new_block = step.add_block(copy_name(&pool, body, block), None);
            values.insert(block.into(), new_block.into());
            for inst in body.insts(block) {
                let op = self.copy_op(step, body.op(inst));
                let data = InstData {
                    name: copy_name(&pool, body, inst),
                    flags: body.flags(inst),
                    ..InstData::new(op, self.copy_type(step, body.type_of(inst)), &[])
                };
                let new_inst = step.insert(At::End(new_block), data);
                values.insert(inst.into(), new_inst.into());
                insts.push((inst, new_inst));
            }
        }
        // Operands come last, since a phi may name what is defined further down.
        for (inst, new_inst) in insts {
            for &operand in body.operands(inst) {
                let value = match operand {
                    Value::Const(constant) => self.copy_constant(step, constant).into(),
                    local => values[&local],
                };
                step.focus_on(copy);
                step.push_operand(new_inst, value);
            }
        }
    }

    fn copy_op(&self, step: &mut Step, op: Op) -> Op {
        match op {
            Op::Gep(stepped) => Op::Gep(self.copy_type(step, stepped)),
            Op::Call(signature) => {
                let signature = self.copy_signature(step, signature);
                Op::Call(step.pool().signature(signature))
            }
            plain => plain,
        }
    }

    fn copy_constant(&mut self, step: &mut Step, constant: Const) -> Const {
        let from = self.source.pool().clone();
        if let Some(function) = from.as_global(constant) {
            let copy = self.copy_function(step, function);
            return step.module().address(copy);
        }
        let ty = self.copy_type(step, from.const_type(constant));
        match from.as_signed(constant) {
            Some(number) => step.pool().int(ty, number),
            None => step.pool().zero(ty),
        }
    }

    /// The runtime's attributes are all plain words on whole functions.
    fn copy_signature(&self, step: &mut Step, signature: Signature) -> SignatureData {
        let from = self.source.pool();
        let data = from.signature_data(signature);
        let mut copy = SignatureData::plain(self.copy_type(step, data.ty));
        for attribute in from.attrs(data.function_attrs) {
            let key = from.text(attribute.key);
            copy.function_attrs = step
                .pool()
                .with_attr(copy.function_attrs, key, AttrValue::None);
        }
        copy
    }

    fn copy_type(&self, step: &mut Step, ty: Type) -> Type {
        let (from, pool) = (self.source.pool(), step.pool().clone());
        let mut copy_all = |types: &[Type]| -> Vec<Type> {
            types.iter().map(|&ty| self.copy_type(step, ty)).collect()
        };
        if let Some(function) = from.as_function_type(ty) {
            let result = copy_all(&[function.result])[0];
            return pool.function_type(result, &copy_all(function.params), false);
        }
        let &TypeKind::Named(name) = from.kind(ty) else {
            return pool.ty(from.kind(ty).clone());
        };
        let fields: Vec<Type> = (0..)
            .map_while(|index| from.element_type(ty, index))
            .collect();
        let body = pool.struct_type(&copy_all(&fields));
        named_struct(step, from.name_text(name), body)
    }
}

/// Renames the `static` function or variable, if any, that a call of the library would bind to.
fn make_way_for(step: &mut Step, callee: &str) {
    let lowered = LOWERED.iter().find(|(start, _)| callee.starts_with(start));
    let namesake = step.module().find(lowered.map_or(callee, |(_, name)| name));
    let Some(global) = namesake.filter(|&it| step.module().header(it).linkage.is_local()) else {
        return;
    };
    let old = step.module().header(global).name;
    let new = step.pool().derived_name(old, ".own");
    step.sub_step(&rules::RENAME, facts![global], |step| {
        step.edit_header(global, |header| header.name = new);
    });
}

fn copy_name(pool: &Rc<Pool>, body: &Function, value: impl Into<Value>) -> Name {
    match body.name(value) {
        Name::NONE => Name::NONE,
        name => pool.name(body.pool().name_text(name)),
    }
}

/// The module's struct with this body, under the first name that means nothing else.
fn named_struct(step: &mut Step, name: &str, body: Type) -> Type {
    let pool = step.pool().clone();
    let listed = &step.module().preamble().named_types;
    let suffixed = (1..).map(|suffix| format!("{name}.{suffix}"));
    let named = std::iter::once(name.to_owned())
        .chain(suffixed)
        .map(|name| pool.ty(TypeKind::Named(pool.name(&name))))
        .find(|named| match pool.struct_body(*named) {
            Some(defined) => defined == body,
            None => !listed.contains(named),
        })
        .expect("some suffix is free");
    if !listed.contains(&named) {
        pool.define_struct(named, body);
        step.edit_preamble(|preamble| preamble.named_types.push(named));
    }
    named
}
