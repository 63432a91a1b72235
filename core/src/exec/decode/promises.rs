//! Puts a check wherever the IR promises something of a value.

use super::access::Address;
use super::*;
use crate::exec::FaultKind;
use crate::exec::promise::{Claim, Promise, Strictness, Subject};
use crate::ir::semantics::{Format, Intrinsic};

impl<'a> Decoder<'a> {
    fn is_checked(&self, claim: &Claim) -> bool {
        self.image.strictness.contains(claim.strictness())
    }

    fn promise(&mut self, promise: Promise) {
        self.emit(Instruction::Promise {
            index: self.code.promises.len() as u32,
        });
        self.code.promises.push(promise);
    }

    /// A claim about an address, which is one word.
    fn promise_of_address(&mut self, claim: Claim, subject: Subject, (address, offset): Address) {
        let zero = self.number(0);
        self.promise(Promise {
            is_binding: !matches!(claim, Claim::InBounds { .. }),
            claim,
            subject,
            format: Format::Int(64),
            value: [address, zero],
            offset,
        });
    }

    /// Checks claims about a value, and gives the registers that its users are to read instead.
    fn vouched(
        &mut self,
        (value, mut words): (Value, Registers),
        subject: Subject,
        mut claims: Vec<Claim>,
    ) -> Registers {
        // Poison that is `noundef` is a fault, and it reads better as the promise that made it.
        let is_noundef = claims.iter().any(|claim| matches!(claim, Claim::Defined));
        claims.retain(|claim| self.is_checked(claim));
        if !claims.iter().all(|claim| is_noundef || claim.is_binding()) {
            for word in &mut words {
                let own = self.fresh();
                self.copy(own, std::mem::replace(word, own));
            }
        }
        let lane_format = Format::of(self.pool, self.function.type_of(value));
        for claim in claims {
            let format = match (&claim, lane_format) {
                (Claim::Defined, _) if value.as_const().is_some() && self.are_known(&words) => {
                    continue;
                }
                (Claim::Defined, _) => Format::Int(64),
                (_, Some(format)) if format.bits() <= 128 => format,
                _ => continue,
            };
            for lane in words.chunks(format.bits().div_ceil(64) as usize) {
                let high = lane.get(1).copied().unwrap_or_else(|| self.number(0));
                self.promise(Promise {
                    claim: claim.clone(),
                    subject,
                    format,
                    value: [lane[0], high],
                    offset: 0,
                    is_binding: is_noundef || claim.is_binding(),
                });
            }
        }
        words
    }

    fn are_known(&self, constants: &[Register]) -> bool {
        let is_known = |&register: &Register| self.code.template[register as usize].shadow == 0;
        constants.iter().all(is_known)
    }

    fn signature_of(&self, global: Global) -> Option<&'a SignatureData> {
        let signature = self.image.module.header(global).signature()?;
        Some(self.pool.signature_data(signature))
    }

    /// The call's own signature. A callee with no body cannot check its header, so that too.
    fn signatures_at(&self, call: Inst) -> impl Iterator<Item = &'a SignatureData> + use<'a> {
        let own = self.function.op(call).signature();
        let own = own.map(|signature| self.pool.signature_data(signature));
        let callee = self.function.callee(call);
        let declared = callee
            .filter(|&callee| self.image.module.body(callee).is_none())
            .and_then(|callee| self.signature_of(callee))
            .filter(|declared| own.is_some_and(|own| own.ty == declared.ty));
        own.into_iter().chain(declared)
    }

    fn claims_of_argument(&self, call: Inst, position: usize) -> Vec<Claim> {
        let claims = |it: &SignatureData| claims::of_attributes(self.pool, it.param(position));
        self.signatures_at(call).flat_map(claims).collect()
    }

    pub(super) fn vouch_for_parameters(&mut self) {
        let Some(signature) = self.signature_of(self.code.function) else {
            return;
        };
        for arg in self.function.args() {
            let position = arg.position();
            let claims = claims::of_attributes(self.pool, signature.param(position)).collect();
            let words = std::mem::take(&mut self.parameters[position]);
            self.parameters[position] =
                self.vouched((arg.into(), words), Subject::Parameter(position), claims);
        }
    }

    /// The registers to pass.
    pub(super) fn vouched_argument(&mut self, call: Inst, position: usize) -> Attempt<Registers> {
        let value = self.function.arguments(call)[position];
        let (words, claims) = (self.read(value)?, self.claims_of_argument(call, position));
        Ok(self.vouched((value, words), Subject::Argument(position), claims))
    }

    /// The registers to return.
    pub(super) fn vouched_return(&mut self, value: Value) -> Attempt<Registers> {
        let signature = self.signature_of(self.code.function);
        let attributes = signature.map_or(AttrSet::EMPTY, |it| it.result_attrs);
        let claims = claims::of_attributes(self.pool, attributes).collect();
        let words = self.read(value)?;
        Ok(self.vouched((value, words), Subject::Result, claims))
    }

    pub(super) fn require_right_to_return(&self) -> Attempt<()> {
        let attributes = self.image.module.function_attrs(self.code.function);
        match self.pool.has_attr(attributes, "noreturn") {
            true => Err(broken_noreturn()),
            false => Ok(()),
        }
    }

    /// After a load or a call.
    pub(super) fn vouch_for_result(&mut self, inst: Inst) {
        let (pool, data) = (self.pool, self.function.inst(inst));
        let mut claims: Vec<Claim> = claims::of_metadata(pool, data.attachments).collect();
        let mut subject = Subject::Loaded;
        for signature in self.signatures_at(inst) {
            subject = Subject::Result;
            claims.extend(claims::of_attributes(pool, signature.result_attrs));
            if pool.has_attr(signature.function_attrs, "noreturn") {
                return self.special(Special::Fail(broken_noreturn()));
            }
        }
        if let Some(words) = self.values[inst].take() {
            self.values[inst] = Some(self.vouched((inst.into(), words), subject, claims));
        }
    }

    /// Before any instruction.
    pub(super) fn vouch_for_alignment(&mut self, inst: Inst) -> Attempt<()> {
        let Some(MemoryAccess { address, align }) = MemoryAccess::of(self.function, inst) else {
            return Ok(());
        };
        let claim = Claim::AlignedAccess(align.bytes());
        let source = address.as_inst().map(|source| self.function.op(source));
        let is_certain = align.bytes() == 1
            || self.variable(address).is_some()
            || matches!(source, Some(Op::Alloca(_, given)) if given >= align);
        if self.is_checked(&claim) && !is_certain {
            let address = self.address(address)?;
            self.promise_of_address(claim, Subject::Address, address);
        }
        Ok(())
    }

    /// Before an intrinsic, which reads its arguments as they are.
    pub(super) fn vouch_for_intrinsic(&mut self, call: Inst, intrinsic: Intrinsic) -> Attempt<()> {
        use Intrinsic::{Assume, MemCpy, MemMove, MemSet};
        let arguments = self.function.arguments(call);
        let size = match (intrinsic, arguments) {
            (Assume, _) => return self.vouch_for_assumption(call),
            (MemCpy | MemMove | MemSet, &[_, _, size, ..]) => Some(size),
            _ => None,
        };
        for (position, &value) in arguments.iter().enumerate() {
            let subject = Subject::Argument(position);
            let mut claims = self.claims_of_argument(call, position);
            let is_aligned = |claim: &mut Claim| matches!(claim, Claim::Aligned(_));
            if let Some(size) = size
                && let Some(Claim::Aligned(align)) = claims.extract_if(.., is_aligned).last()
                && self.image.strictness.contains(Strictness::ALIGNED)
            {
                // With no bytes to touch, any address will do.
                let (condition, address) = (self.word(size)?, (self.word(value)?, 0));
                self.emit(Instruction::SkipUnless {
                    condition,
                    count: 1,
                });
                self.promise_of_address(Claim::AlignedAccess(align), subject, address);
            }
            // A variable in a register has no address to check.
            if claims.iter().any(Claim::is_binding) && self.variable(value).is_none() {
                let words = self.read(value)?;
                self.vouched((value, words), subject, claims);
            }
        }
        Ok(())
    }

    /// The condition must be defined, and each operand bundle is a claim: `"align"(ptr %p, i64 8)`.
    fn vouch_for_assumption(&mut self, call: Inst) -> Attempt<()> {
        let (function, pool) = (self.function, self.pool);
        let assumption = crate::ir::Call::of(function, call).expect("it is a call");
        for &condition in assumption.arguments {
            let words = self.read(condition)?;
            self.vouched(
                (condition, words),
                Subject::Argument(0),
                vec![Claim::Defined],
            );
        }
        let mut rest = assumption.rest;
        for &(tag, count) in self.signatures_at(call).flat_map(|it| &it.bundles) {
            let operands;
            (operands, rest) = rest.split_at(count as usize);
            let claim = match *operands {
                [_] => claims::bare(pool.text(tag)),
                [_, number] => (pool.as_int(number))
                    .and_then(|number| claims::with_number(pool.text(tag), number as u64)),
                _ => None,
            };
            if let Some(claim) = claim.filter(|claim| self.is_checked(claim)) {
                let address = (self.word(operands[0])?, 0);
                self.promise_of_address(claim, Subject::Address, address);
            }
        }
        Ok(())
    }

    pub(super) fn must_stay_in_bounds(&self, gep: Inst) -> bool {
        self.image.strictness.contains(Strictness::IN_BOUNDS)
            && self.function.flags(gep).contains(Flags::INBOUNDS)
    }

    /// `addresses` must be registers that nothing else reads.
    pub(super) fn vouch_for_bounds(&mut self, bases: &[Register], addresses: &[Register]) {
        for (&base, &address) in bases.iter().cycle().zip(addresses) {
            self.promise_of_address(Claim::InBounds { base }, Subject::Address, (address, 0));
        }
    }
}

fn broken_noreturn() -> Box<Problem> {
    FaultKind::BrokenPromise.because("broken promise: a `noreturn` function returns")
}
