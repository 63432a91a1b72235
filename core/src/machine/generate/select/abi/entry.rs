//! The callee's side of a call: receiving parameters, and returning.

use super::convention::{Passing, Registers, Used};
use super::*;

/// What the rest of the function needs to know of how it was entered.
#[derive(Default)]
pub struct FunctionEntry {
    result: Option<Registers>,
    /// Where the caller wants the result. It is returned as well.
    pub result_address: Option<VReg>,
    /// By the named parameters.
    pub used: Used,
    /// Where a variadic function has put its argument registers.
    pub saved_arguments: Option<Address>,
    pub calls_setjmp: bool,
}

pub fn own_signature(ir: Input) -> Signature {
    let signature = ir.module.header(ir.global).signature();
    signature.expect("what has a body is a function")
}

pub fn receive_parameters(cx: &mut Selector) {
    let (function, signature) = (cx.ir.function, own_signature(cx.ir));
    let (data, ty) = (
        cx.ir.pool.signature_data(signature),
        cx.ir.pool.signature_type(signature),
    );
    if cx.ir.pool.has_attr(data.function_attrs, "naked") {
        cx.refuse("naked functions are not supported");
    }
    let convention = convention::assign(cx, data, ty.result, ty.params);
    if cx.complaint.is_some() {
        return;
    }
    cx.emit.push_effect(Action::Parameters, []);
    if convention.result.is_none() {
        cx.entry.result_address = Some(received(&mut cx.emit, Register::RDI));
    }
    for (parameter, passing) in function.args().zip(&convention.arguments) {
        let (ty, attrs) = (
            function.type_of(parameter),
            data.param(parameter.position()),
        );
        let term = match *passing {
            Passing::Registers(ref registers) => {
                let parts: Parts = registers
                    .iter()
                    .map(|&it| received(&mut cx.emit, it))
                    .collect();
                if let (Shape::Integer(bits @ ..32), true) =
                    (cx.ir.shape(ty), cx.ir.pool.has_attr(attrs, "zeroext"))
                {
                    cx.emit
                        .note_bits(parts[0], bits, if bits == 1 { 1 } else { 4 });
                }
                cx.places.made(ty, parts)
            }
            Passing::Stack { offset } => {
                access::load(cx, ty, &Address::at(Base::Incoming).plus(offset))
            }
            Passing::Copied { offset, .. } => {
                address::define(
                    cx,
                    parameter.into(),
                    Address::at(Base::Incoming).plus(offset),
                );
                continue;
            }
        };
        cx.define(parameter.into(), term);
        if cx.ir.pool.has_attr(attrs, "sret") {
            cx.entry.result_address = Some(cx.register(term));
        }
    }
    cx.entry.calls_setjmp = function
        .all_insts()
        .any(|inst| calls::returns_twice(cx.ir, inst));
    (cx.entry.result, cx.entry.used) = (convention.result, convention.used);
    if ty.variadic {
        varargs::save_argument_registers(cx);
    }
}

/// What this register holds when the function is entered.
pub fn received(emit: &mut Emitter, register: Register) -> VReg {
    let value = emit.fresh(register.size() as Size);
    emit.out.blocks[0].insts[0]
        .operands
        .push(Gives(value, register));
    value
}

pub fn leave(cx: &mut Selector, value: Option<Term>) {
    let address = cx.entry.result_address;
    let mut operands: Vec<Operand> = Vec::new();
    match (value, cx.entry.result.clone(), address) {
        (Some(value), Some(registers), _) => {
            let value = convention::promoted(
                cx,
                value,
                cx.ir.pool.signature_data(own_signature(cx.ir)).result_attrs,
            );
            let parts = cx.parts(value);
            let long_doubles: Vec<Term> = (long_double::within(cx, value.ty).into_iter().rev())
                .map(|(ty, first)| cx.places.made(ty, parts[first..first + 2].iter().copied()))
                .collect();
            long_double::push(cx, &long_doubles);
            let taken = parts
                .into_iter()
                .zip(registers)
                .filter(|(_, at)| !at.is_st());
            operands.extend(taken.map(|(it, at)| Takes(it, at)));
        }
        (Some(value), None, Some(address)) => {
            access::store(cx, value, &Address::in_register(address))
        }
        _ => {}
    }
    if operands.is_empty() {
        operands.extend(address.map(|address| Takes(address, Register::RAX)));
    }
    cx.emit.push_effect(Action::Return, operands);
}
