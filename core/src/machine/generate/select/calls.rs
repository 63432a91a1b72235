//! Both sides of a call: passing arguments and taking results, receiving parameters and returning.

use super::convention::{Convention, Passing, Registers, Used};
use super::*;
use crate::analysis::effects;
use crate::machine::generate::frame::STACK_ALIGN;
use crate::machine::{Access, Call};

/// What the rest of the function needs to know of how it was entered.
#[derive(Default)]
pub struct Entry {
    result: Option<Registers>,
    /// Where the caller wants the result. It is returned as well.
    result_address: Option<VReg>,
    /// By the named parameters.
    pub used: Used,
    /// Where a variadic function has put its argument registers.
    pub saved_arguments: Option<Address>,
    calls_setjmp: bool,
}

impl<'a> Selector<'a> {
    fn own_signature(&self) -> Signature {
        let signature = self.module.header(self.global).signature();
        signature.expect("what has a body is a function")
    }

    pub(super) fn receive_parameters(&mut self) {
        let (function, signature) = (self.function, self.own_signature());
        let (data, ty) = (
            self.pool.signature_data(signature),
            self.pool.signature_type(signature),
        );
        if self.pool.has_attr(data.function_attrs, "naked") {
            self.refuse("naked functions are not supported");
        }
        let convention = self.convention(data, ty.result, ty.params);
        if self.complaint.is_some() {
            return;
        }
        self.push_effect(Action::Parameters, []);
        if convention.result.is_none() {
            self.entry.result_address = Some(self.received(Register::RDI));
        }
        for (parameter, passing) in function.args().zip(&convention.arguments) {
            let (ty, attrs) = (
                function.type_of(parameter),
                data.param(parameter.position()),
            );
            let term = match *passing {
                Passing::Registers(ref registers) => {
                    let parts: Parts = registers.iter().map(|&it| self.received(it)).collect();
                    if let (Shape::Integer(bits @ ..32), true) =
                        (self.shape(ty), self.pool.has_attr(attrs, "zeroext"))
                    {
                        self.note_bits(parts[0], bits, if bits == 1 { 1 } else { 4 });
                    }
                    self.made(ty, parts)
                }
                Passing::Stack { offset } => {
                    self.load(ty, &Address::at(Base::Incoming).plus(offset))
                }
                Passing::Copied { offset, .. } => {
                    self.define_address(parameter.into(), Address::at(Base::Incoming).plus(offset));
                    continue;
                }
            };
            self.define(parameter.into(), term);
            if self.pool.has_attr(attrs, "sret") {
                self.entry.result_address = Some(self.register(term));
            }
        }
        self.entry.calls_setjmp = function.all_insts().any(|inst| self.returns_twice(inst));
        (self.entry.result, self.entry.used) = (convention.result, convention.used);
        if ty.variadic {
            self.save_argument_registers();
        }
    }

    /// What this register holds when the function is entered.
    pub(super) fn received(&mut self, register: Register) -> VReg {
        let value = self.fresh(register.size() as Size);
        self.out.blocks[0].insts[0]
            .operands
            .push(Gives(value, register));
        value
    }

    pub(super) fn leave(&mut self, value: Option<Term>) {
        let address = self.entry.result_address;
        let mut operands: Vec<Operand> = Vec::new();
        match (value, self.entry.result.clone(), address) {
            (Some(value), Some(registers), _) => {
                let value = self.promoted(
                    value,
                    self.pool.signature_data(self.own_signature()).result_attrs,
                );
                operands.extend(
                    self.parts(value)
                        .into_iter()
                        .zip(registers)
                        .map(|(it, at)| Takes(it, at)),
                );
            }
            (Some(value), None, Some(address)) => self.store(value, &Address::in_register(address)),
            _ => {}
        }
        if operands.is_empty() {
            operands.extend(address.map(|address| Takes(address, Register::RAX)));
        }
        self.push_effect(Action::Return, operands);
    }

    fn returns_twice(&self, inst: Inst) -> bool {
        effects::returns_twice(Body::new(self.module, self.function), inst)
    }

    fn call_parts(&self, inst: Inst) -> (&'a SignatureData, Vec<Term>) {
        let signature = self.function.op(inst).signature().expect("it is a call");
        let arguments = self.function.arguments(inst).iter();
        (
            self.pool.signature_data(signature),
            arguments.map(|&it| self.term(it)).collect(),
        )
    }

    fn intrinsic_name(&self, inst: Inst) -> Option<&'a str> {
        self.module
            .name_text(self.function.callee(inst)?)
            .strip_prefix("llvm.")
    }

    fn inline_assembly(&self, inst: Inst) -> Option<&'a str> {
        match *self.pool.as_const_kind(self.function.operand(inst, 0))? {
            ConstKind::InlineAsm(text) => Some(self.pool.text(text)),
            _ => None,
        }
    }

    pub(super) fn call_inst(&mut self, inst: Inst) -> Option<Term> {
        let (ty, (signature, arguments)) = (self.function.type_of(inst), self.call_parts(inst));
        if let Some(name) = self.intrinsic_name(inst) {
            return self.intrinsic(name, ty, &arguments);
        }
        if self.inline_assembly(inst).is_some() {
            return self.compiler_barrier(inst, ty);
        }
        if self.function.flags(inst).contains(Flags::MUSTTAIL) {
            self.refuse("a musttail call must have all its arguments in registers");
        }
        let call = Call {
            returns_twice: self.returns_twice(inst),
            ..Call::default()
        };
        Some(self.call(self.callee(inst), signature, ty, &arguments, call))
    }

    /// Assembly with no text only keeps the optimizer from seeing through it.
    fn compiler_barrier(&mut self, inst: Inst, ty: Type) -> Option<Term> {
        let Some(assembly) = EmptyAssembly::of(self.function, inst) else {
            return Some(self.unsupported(ty, "inline assembly is not supported"));
        };
        for (value, pointer) in assembly.stores {
            let address = self.address_of(self.term(pointer));
            self.store(self.term(value), &address);
        }
        // No load from before it may be folded into an instruction after it.
        self.fresh_loads.clear();
        let results: Vec<Term> = assembly.results.iter().map(|&it| self.term(it)).collect();
        (ty != Type::VOID).then(|| self.joined(ty, &results))
    }

    fn callee(&self, inst: Inst) -> Result<Reference, Term> {
        let global = self.function.callee(inst).ok_or(self.operand(inst, 0))?;
        let access = if self.is_near(global) {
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

    pub(super) fn library(&mut self, name: &'static str, result: Type, arguments: &[Term]) -> Term {
        let types: Vec<Type> = arguments.iter().map(|it| it.ty).collect();
        let signature = SignatureData::plain(self.pool.function_type(result, &types, false));
        self.call(
            Ok(Reference::Library(name)),
            &signature,
            result,
            arguments,
            Call::default(),
        )
    }

    fn call(
        &mut self,
        callee: Result<Reference, Term>,
        signature: &SignatureData,
        ty: Type,
        arguments: &[Term],
        mut call: Call,
    ) -> Term {
        let types: Vec<Type> = arguments.iter().map(|it| it.ty).collect();
        let convention = self.convention(signature, ty, &types);
        if self.out.stack.is_dynamic && convention.stack_align > STACK_ALIGN.into() {
            self.refuse("an argument needs more alignment than a frame of variable size has");
        }
        if self.complaint.is_some() {
            return self.undefined(ty);
        }
        let outgoing = &mut self.out.stack.outgoing;
        outgoing.size = outgoing.size.max(convention.used.stack as u32);
        outgoing.align = outgoing.align.max(convention.stack_align as u32);
        call.has_stack_arguments = convention.used.stack > 0;
        let mut operands = self.pass(signature, arguments, &convention);
        operands.push(match callee {
            Ok(reference) => Callee(reference),
            Err(pointer) => self.register_or_memory(pointer, 8),
        });
        let Some(registers) = convention.result else {
            let slot = self.temporary(ty);
            operands.push(Takes(self.load_address(slot.clone()), Register::RDI));
            self.push_effect(Action::Call(call), operands);
            return self.load(ty, &slot);
        };
        let parts = self.fresh_parts(ty);
        operands.extend(parts.iter().zip(registers).map(|(&it, at)| Gives(it, at)));
        self.push_effect(Action::Call(call), operands);
        self.made(ty, parts)
    }

    /// Puts arguments on the stack, and gives those that go in registers.
    fn pass(
        &mut self,
        signature: &SignatureData,
        arguments: &[Term],
        convention: &Convention,
    ) -> Vec<Operand> {
        let mut operands = Vec::new();
        for (index, (&argument, passing)) in arguments.iter().zip(&convention.arguments).enumerate()
        {
            let argument = self.promoted(argument, signature.param(index));
            match *passing {
                Passing::Registers(ref registers) => {
                    operands.extend(
                        self.parts(argument)
                            .into_iter()
                            .zip(registers)
                            .map(|(it, &at)| Takes(it, at)),
                    );
                }
                Passing::Stack { offset } => {
                    self.store(argument, &Address::at(Base::Outgoing).plus(offset))
                }
                Passing::Copied { offset, size } => {
                    let (to, from) = (
                        Address::at(Base::Outgoing).plus(offset),
                        self.address_of(argument),
                    );
                    self.copy_memory("memcpy", to, from, self.int(Type::I64, size.into()));
                }
            }
        }
        if self
            .pool
            .as_function_type(signature.ty)
            .is_some_and(|it| it.variadic)
        {
            operands.push(Takes(
                self.number(convention.used.vectors as u64),
                Register::RAX,
            ));
        }
        operands
    }

    /// `tail` promises that the callee does not need this frame. All else is checked here.
    pub(super) fn is_tail_call(&mut self, inst: Inst) -> bool {
        let flags = self.function.flags(inst);
        if !flags.intersects(Flags::TAIL | Flags::MUSTTAIL)
            || !self.is_followed_by_return(inst)
            || self
                .intrinsic_name(inst)
                .or(self.inline_assembly(inst))
                .is_some()
        {
            return false;
        }
        let (own, (signature, arguments)) = (
            self.pool.signature_data(self.own_signature()),
            self.call_parts(inst),
        );
        let types: Vec<Type> = arguments.iter().map(|it| it.ty).collect();
        let convention = self.convention(signature, self.function.type_of(inst), &types);
        let is_promised = |word| {
            !self.pool.has_attr(own.result_attrs, word)
                || self.pool.has_attr(signature.result_attrs, word)
        };
        let leaves_result = self.entry.result_address.is_none() || flags.contains(Flags::MUSTTAIL);
        convention.used.stack == 0
            && convention.result.is_some()
            && ["zeroext", "signext"].into_iter().all(is_promised)
            && leaves_result
            && !self.entry.calls_setjmp
    }

    /// At once, or in a block that does nothing else.
    fn is_followed_by_return(&self, call: Inst) -> bool {
        let function = self.function;
        let mut next = function.next_inst(call);
        let mut target = None;
        if let Some(jump) = next
            && let (Op::Br, &[Value::Block(block)]) = (function.op(jump), function.operands(jump))
        {
            (next, target) = (function.first_non_phi(block), Some(block));
        }
        let is_result = |&value: &Value| match value {
            Value::Inst(phi) if Some(function.block_of(phi)) == target => {
                function.incoming_from(phi, self.block) == Some(call.into())
            }
            _ => value == call.into(),
        };
        next.is_some_and(|it| {
            function.op(it) == Op::Ret && function.operands(it).iter().all(is_result)
        })
    }

    pub(super) fn tail_call(&mut self, inst: Inst) {
        let (signature, arguments) = self.call_parts(inst);
        let types: Vec<Type> = arguments.iter().map(|it| it.ty).collect();
        let convention = self.convention(signature, self.function.type_of(inst), &types);
        if self.entry.saved_arguments.is_some()
            && self.function.flags(inst).contains(Flags::MUSTTAIL)
        {
            self.refuse("variadic arguments cannot be passed on");
        }
        let mut operands = self.pass(signature, &arguments, &convention);
        match self.callee(inst) {
            Ok(reference) => operands.push(Callee(reference)),
            // The epilogue leaves R11 alone, and no argument goes there.
            Err(pointer) => operands.extend([
                Physical(Register::R11),
                Takes(self.register(pointer), Register::R11),
            ]),
        }
        self.push_effect(Action::TailCall, operands);
    }
}
