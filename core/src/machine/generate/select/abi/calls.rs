//! The caller's side of a call: passing arguments, and taking results.

use super::convention::{Convention, Passing};
use super::*;
use crate::analysis::effects;
use crate::machine::generate::frame::STACK_ALIGN;
use crate::machine::{Access, Call};

pub fn returns_twice(ir: Input, inst: Inst) -> bool {
    effects::returns_twice(ir.body(), inst)
}

fn call_parts<'a>(ir: Input<'a>, inst: Inst) -> (&'a SignatureData, Vec<Term>) {
    let signature = ir.function.op(inst).signature().expect("it is a call");
    let arguments = ir.function.arguments(inst).iter();
    (
        ir.pool.signature_data(signature),
        arguments.map(|&it| ir.term(it)).collect(),
    )
}

fn intrinsic_name<'a>(ir: Input<'a>, inst: Inst) -> Option<&'a str> {
    ir.module
        .name_text(ir.function.callee(inst)?)
        .strip_prefix("llvm.")
}

fn inline_assembly<'a>(ir: Input<'a>, inst: Inst) -> Option<&'a str> {
    match *ir.pool.as_const_kind(ir.function.called_value(inst))? {
        ConstKind::InlineAsm(text) => Some(ir.pool.text(text)),
        _ => None,
    }
}

pub fn call_inst(cx: &mut Selector, inst: Inst) -> Option<Term> {
    let (ty, (signature, arguments)) = (cx.ir.function.type_of(inst), call_parts(cx.ir, inst));
    if let Some(name) = intrinsic_name(cx.ir, inst) {
        return intrinsics::lower(cx, name, ty, &arguments);
    }
    if inline_assembly(cx.ir, inst).is_some() {
        return compiler_barrier(cx, inst, ty);
    }
    if cx.ir.function.flags(inst).contains(Flags::MUSTTAIL) {
        cx.refuse("a musttail call must have all its arguments in registers");
    }
    let call = Call {
        returns_twice: returns_twice(cx.ir, inst),
        ..Call::default()
    };
    Some(emit_call(
        cx,
        callee_of(cx.ir, inst),
        signature,
        ty,
        &arguments,
        call,
    ))
}

/// Assembly with no text only keeps the optimizer from seeing through it.
fn compiler_barrier(cx: &mut Selector, inst: Inst, ty: Type) -> Option<Term> {
    let Some(assembly) = EmptyAssembly::of(cx.ir.function, inst) else {
        return Some(cx.unsupported(ty, "inline assembly is not supported"));
    };
    for (value, pointer) in assembly.stores {
        let address = address::of(cx, cx.ir.term(pointer));
        access::store(cx, cx.ir.term(value), &address);
    }
    // No load from before it may be folded into an instruction after it.
    cx.emit.forget_loads();
    let results: Vec<Term> = assembly.results.iter().map(|&it| cx.ir.term(it)).collect();
    (ty != Type::VOID).then(|| aggregate::joined(cx, ty, &results))
}

fn callee_of(ir: Input, inst: Inst) -> Result<Reference, Term> {
    let global = ir
        .function
        .callee(inst)
        .ok_or(ir.term(ir.function.called_value(inst)))?;
    let access = if address::is_near(ir, global) {
        Access::Direct
    } else {
        Access::Plt
    };
    Ok(Reference::Global {
        global,
        offset: 0,
        access,
    })
}

pub fn library(cx: &mut Selector, name: &'static str, result: Type, arguments: &[Term]) -> Term {
    let types: Vec<Type> = arguments.iter().map(|it| it.ty).collect();
    let signature = SignatureData::plain(cx.ir.pool.function_type(result, &types, false));
    emit_call(
        cx,
        Ok(Reference::Library(name)),
        &signature,
        result,
        arguments,
        Call::default(),
    )
}

fn emit_call(
    cx: &mut Selector,
    callee: Result<Reference, Term>,
    signature: &SignatureData,
    ty: Type,
    arguments: &[Term],
    mut call: Call,
) -> Term {
    let types: Vec<Type> = arguments.iter().map(|it| it.ty).collect();
    let convention = convention::assign(cx, signature, ty, &types);
    if cx.emit.out.stack.is_dynamic && convention.stack_align > STACK_ALIGN.into() {
        cx.refuse("an argument needs more alignment than a frame of variable size has");
    }
    if cx.complaint.is_some() {
        return cx.undefined(ty);
    }
    let outgoing = &mut cx.emit.out.stack.outgoing;
    outgoing.size = outgoing.size.max(convention.used.stack as u32);
    outgoing.align = outgoing.align.max(convention.stack_align as u32);
    call.has_stack_arguments = convention.used.stack > 0;
    let mut operands = pass(cx, signature, arguments, &convention);
    operands.push(match callee {
        Ok(reference) => Callee(reference),
        Err(pointer) => integer::register_or_memory(cx, pointer, 8),
    });
    let Some(registers) = convention.result else {
        let slot = stack::temporary(cx, ty);
        operands.push(Takes(
            address::in_register(&mut cx.emit, slot.clone()),
            Register::RDI,
        ));
        cx.emit.push_effect(Action::Call(call), operands);
        return access::load(cx, ty, &slot);
    };
    let mut parts = cx.fresh_parts(ty);
    let given = parts.iter().zip(registers).filter(|(_, at)| !at.is_st());
    operands.extend(given.map(|(&it, at)| Gives(it, at)));
    cx.emit.push_effect(Action::Call(call), operands);
    for (field, first) in long_double::within(cx, ty) {
        let popped = long_double::pop(cx, field);
        parts[first..first + 2].copy_from_slice(&cx.parts(popped));
    }
    cx.places.made(ty, parts)
}

/// Puts arguments on the stack, and gives those that go in registers.
fn pass(
    cx: &mut Selector,
    signature: &SignatureData,
    arguments: &[Term],
    convention: &Convention,
) -> Vec<Operand> {
    let mut operands = Vec::new();
    for (index, (&argument, passing)) in arguments.iter().zip(&convention.arguments).enumerate() {
        let argument = convention::promoted(cx, argument, signature.param(index));
        match *passing {
            Passing::Registers(ref registers) => {
                operands.extend(
                    cx.parts(argument)
                        .into_iter()
                        .zip(registers)
                        .map(|(it, &at)| Takes(it, at)),
                );
            }
            Passing::Stack { offset } => {
                access::store(cx, argument, &Address::at(Base::Outgoing).plus(offset))
            }
            Passing::Copied { offset, size } => {
                let (to, from) = (
                    Address::at(Base::Outgoing).plus(offset),
                    address::of(cx, argument),
                );
                access::copy_memory(cx, "memcpy", to, from, cx.ir.int(Type::I64, size.into()));
            }
        }
    }
    if cx
        .ir
        .pool
        .as_function_type(signature.ty)
        .is_some_and(|it| it.variadic)
    {
        operands.push(Takes(
            cx.emit.number(convention.used.vectors as u64),
            Register::RAX,
        ));
    }
    operands
}

/// `tail` promises that the callee does not need this frame. All else is checked here.
pub fn is_tail_call(cx: &mut Selector, inst: Inst) -> bool {
    let flags = cx.ir.function.flags(inst);
    if !flags.intersects(Flags::TAIL | Flags::MUSTTAIL)
        || !is_followed_by_return(cx, inst)
        || intrinsic_name(cx.ir, inst)
            .or(inline_assembly(cx.ir, inst))
            .is_some()
    {
        return false;
    }
    let (own, (signature, arguments)) = (
        cx.ir.pool.signature_data(entry::own_signature(cx.ir)),
        call_parts(cx.ir, inst),
    );
    let types: Vec<Type> = arguments.iter().map(|it| it.ty).collect();
    let convention = convention::assign(cx, signature, cx.ir.function.type_of(inst), &types);
    let is_promised = |word| {
        !cx.ir.pool.has_attr(own.result_attrs, word)
            || cx.ir.pool.has_attr(signature.result_attrs, word)
    };
    let leaves_result = cx.entry.result_address.is_none() || flags.contains(Flags::MUSTTAIL);
    // A result that is not passed on must still be taken off the x87's stack.
    let ty = cx.ir.function.type_of(inst);
    let own_type = cx
        .ir
        .pool
        .signature_type(entry::own_signature(cx.ir))
        .result;
    let leaves_x87_right = ty == own_type || long_double::within(cx, ty).is_empty();
    convention.used.stack == 0
        && leaves_x87_right
        && convention.result.is_some()
        && ["zeroext", "signext"].into_iter().all(is_promised)
        && leaves_result
        && !cx.entry.calls_setjmp
}

/// At once, or in a block that does nothing else.
fn is_followed_by_return(cx: &Selector, call: Inst) -> bool {
    let function = cx.ir.function;
    let mut next = function.next_inst(call);
    let mut target = None;
    if let Some(jump) = next
        && let (Op::Br, &[Value::Block(block)]) = (function.op(jump), function.operands(jump))
    {
        (next, target) = (function.first_non_phi(block), Some(block));
    }
    let is_result = |&value: &Value| match value {
        Value::Inst(phi) if Some(function.block_of(phi)) == target => {
            function.incoming_from(phi, cx.emit.block) == Some(call.into())
        }
        _ => value == call.into(),
    };
    next.is_some_and(|it| function.op(it) == Op::Ret && function.operands(it).iter().all(is_result))
}

pub fn tail_call(cx: &mut Selector, inst: Inst) {
    let (signature, arguments) = call_parts(cx.ir, inst);
    let types: Vec<Type> = arguments.iter().map(|it| it.ty).collect();
    let convention = convention::assign(cx, signature, cx.ir.function.type_of(inst), &types);
    if cx.entry.saved_arguments.is_some() && cx.ir.function.flags(inst).contains(Flags::MUSTTAIL) {
        cx.refuse("variadic arguments cannot be passed on");
    }
    let mut operands = pass(cx, signature, &arguments, &convention);
    match callee_of(cx.ir, inst) {
        Ok(reference) => operands.push(Callee(reference)),
        // The epilogue leaves R11 alone, and no argument goes there.
        Err(pointer) => operands.extend([
            Physical(Register::R11),
            Takes(cx.register(pointer), Register::R11),
        ]),
    }
    cx.emit.push_effect(Action::TailCall, operands);
}
