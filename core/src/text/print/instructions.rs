//! Instructions and debug records. An operand that should be there and is not shows as `<missing>`.

use super::Writer;
use crate::ir::*;
use crate::text::keywords::FLAGS;

/// Begins the later lines of an `invoke` or a `landingpad`.
const CONTINUATION: &str = "\n          ";

/// Some or all of one instruction's operands.
#[derive(Clone, Copy)]
struct Run<'f> {
    function: &'f Function,
    values: &'f [Value],
}

impl Run<'_> {
    fn split_at(self, count: usize) -> (Self, Self) {
        let (first, rest) = self.values.split_at(count.min(self.values.len()));
        (
            Self {
                values: first,
                ..self
            },
            Self {
                values: rest,
                ..self
            },
        )
    }

    fn split_last(self, count: usize) -> (Self, Self) {
        self.split_at(self.values.len().saturating_sub(count))
    }
}

impl Writer<'_> {
    pub fn inst(&mut self, function: &Function, inst: Inst) {
        let data = function.inst(inst);
        let operands = Run {
            function,
            values: &data.operands,
        };
        if let Op::Debug { list, .. } = data.op {
            return self.debug_record(data, list, operands);
        }
        if data.name != Name::NONE {
            self.local_name("%", function, inst.into());
            self.put(" = ");
        }
        self.opcode(data.op, data.flags);
        match data.op.signature() {
            Some(signature) => self.call(
                data,
                signature,
                operands.split_at(1 + function.arguments(inst).len()),
            ),
            None => self.operands(data, operands),
        }
        self.target_or_path(data.op, data.ty);
        self.ordering_and_alignment(data);
        if let Some(location) = data.origin.location.expand() {
            self.attachment(", ", "dbg", location);
        }
        self.attachments(", ", data.attachments);
    }

    /// The opcode with its flags and its predicate.
    pub(super) fn opcode(&mut self, op: Op, flags: Flags) {
        let tail_kind = flags & Flags::TAIL_KINDS;
        if !tail_kind.is_empty()
            && let Some((word, _)) = FLAGS.iter().rfind(|(_, flag)| flag.intersects(tail_kind))
        {
            self.show(format_args!("{word} "));
        }
        self.put(op.mnemonic());
        let mut unwritten = flags - Flags::TAIL_KINDS - Flags::CLEANUP;
        if flags.contains(Flags::INBOUNDS) {
            unwritten -= Flags::NUSW;
        }
        while !unwritten.is_empty()
            && let Some(&(word, flag)) = FLAGS.iter().find(|(_, flag)| unwritten.contains(*flag))
        {
            self.word(word);
            unwritten -= flag;
        }
        match op {
            Op::ICmp(predicate) => self.word(predicate.into()),
            Op::FCmp(predicate) => self.word(predicate.into()),
            Op::AtomicRmw(operation, _) => self.word(operation.into()),
            _ => {}
        }
    }

    fn operands(&mut self, data: &InstData, all: Run) {
        let (first, rest) = all.split_at(1);
        match data.op {
            Op::Ret if all.values.is_empty() => self.put(" void"),
            Op::Unreachable | Op::Fence(_) => {}
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) => self.operands_of_one_type(first, rest),
            Op::Phi => self.phi(data.ty, all),
            Op::Switch => self.switch(all),
            Op::IndirectBr => {
                self.typed(" ", first);
                self.bracketed(", [", rest, "]");
            }
            Op::Alloca(ty, _) => {
                self.put(" ");
                self.ty(ty);
                if all.values != [self.pool.int(Type::I32, 1).into()] {
                    self.typed(", ", all);
                }
            }
            Op::Load(_) | Op::AtomicLoad(_) => self.type_and_operands(data.ty, all),
            Op::Gep(stepped) => self.type_and_operands(stepped, all),
            Op::LandingPad => self.landing_pad(data, all),
            Op::CatchSwitch { unwinds_to_caller } => {
                let (handlers, target) = rest.split_last(usize::from(!unwinds_to_caller));
                self.untyped(" within ", first);
                self.bracketed(" [", handlers, "]");
                self.unwind_target(target);
            }
            Op::CatchPad | Op::CleanupPad => {
                self.untyped(" within ", first);
                self.bracketed(" [", rest, "]");
            }
            Op::CatchRet => {
                self.untyped(" from ", first);
                self.typed(" to ", rest);
            }
            Op::CleanupRet => {
                self.untyped(" from ", first);
                self.unwind_target(rest);
            }
            _ => self.typed(" ", all),
        }
    }

    /// What follows the operands of a cast, a `va_arg`, an `extractvalue` or an `insertvalue`.
    pub(super) fn target_or_path(&mut self, op: Op, result: Type) {
        match op {
            Op::Cast(_) | Op::VaArg => {
                self.put(if op == Op::VaArg { ", " } else { " to " });
                self.ty(result);
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                self.pool
                    .path(path)
                    .iter()
                    .for_each(|index| self.show(format_args!(", {index}")));
            }
            _ => {}
        }
    }

    fn ordering_and_alignment(&mut self, data: &InstData) {
        let align = match data.op {
            Op::Alloca(_, align) | Op::Load(align) | Op::Store(align) => align,
            Op::AtomicLoad(atomic) | Op::AtomicStore(atomic) | Op::AtomicRmw(_, atomic) => {
                self.ordering(atomic);
                atomic.align
            }
            Op::CmpXchg(on_failure, atomic) => {
                self.ordering(atomic);
                self.word(on_failure.into());
                atomic.align
            }
            Op::Fence(atomic) => return self.ordering(atomic),
            _ => return,
        };
        self.put(", align ");
        self.number(align.bytes());
        if let (Op::Alloca(..), TypeKind::Pointer(space @ 1..)) = (data.op, self.pool.kind(data.ty))
        {
            self.show(format_args!(", addrspace({space})"));
        }
    }

    fn ordering(&mut self, atomic: Atomic) {
        if atomic.scope != Symbol::EMPTY {
            self.show(format_args!(
                " syncscope(\"{}\")",
                self.pool.text(atomic.scope)
            ));
        }
        self.word(atomic.ordering.into());
    }

    fn operands_of_one_type(&mut self, first: Run, rest: Run) {
        self.typed(" ", first);
        let type_of_first = |run: Run| run.values.first().map(|&value| run.function.type_of(value));
        // Where invalid IR has two types, hiding one would hide the mistake.
        if type_of_first(first) == type_of_first(rest) {
            self.untyped(", ", rest)
        } else {
            self.typed(", ", rest)
        }
    }

    fn type_and_operands(&mut self, ty: Type, operands: Run) {
        self.put(" ");
        self.ty(ty);
        self.typed(", ", operands);
    }

    fn phi(&mut self, ty: Type, operands: Run) {
        self.put(" ");
        self.ty(ty);
        self.list_after(" ", operands.values.chunks(2), |writer, values| {
            writer.untyped("[ ", Run { values, ..operands });
            writer.put(" ]");
        });
    }

    fn switch(&mut self, operands: Run) {
        let (head, cases) = operands.split_at(2);
        self.typed(" ", head);
        self.put(" [");
        for values in cases.values.chunks(2) {
            self.typed("\n    ", Run { values, ..cases });
        }
        self.put("\n  ]");
    }

    fn landing_pad(&mut self, data: &InstData, clauses: Run) {
        self.put(" ");
        self.ty(data.ty);
        if data.flags.contains(Flags::CLEANUP) {
            self.put(CONTINUATION);
            self.put("cleanup");
        }
        for &clause in clauses.values {
            let is_filter = matches!(
                self.pool.kind(clauses.function.type_of(clause)),
                TypeKind::Array { .. }
            );
            self.put(CONTINUATION);
            self.put(if is_filter { "filter " } else { "catch " });
            self.typed_value(clauses.function, clause);
        }
    }

    fn unwind_target(&mut self, target: Run) {
        if target.values.is_empty() {
            self.put(" unwind to caller")
        } else {
            self.typed(" unwind ", target)
        }
    }

    fn call(
        &mut self,
        data: &InstData,
        signature: Signature,
        (callee_and_arguments, rest): (Run, Run),
    ) {
        let (callee, arguments) = callee_and_arguments.split_at(1);
        let (ty, signature) = (
            self.pool.signature_type(signature),
            self.pool.signature_data(signature),
        );
        self.convention_and_result_attrs(signature);
        if let &[address] = callee.values
            && let TypeKind::Pointer(space) = *self.pool.kind(callee.function.type_of(address))
        {
            self.code_address_space(space);
        }
        self.put(" ");
        self.ty(if ty.variadic { signature.ty } else { ty.result });
        self.untyped(" ", callee);
        self.put("(");
        self.list(
            arguments.values.iter().enumerate(),
            |writer, (index, &argument)| {
                writer.ty(arguments.function.type_of(argument));
                writer.attributes(signature.param(index));
                writer.put(" ");
                writer.value(arguments.function, argument);
            },
        );
        // Such a call hands on the caller's own variable arguments.
        if ty.variadic && data.flags.contains(Flags::MUSTTAIL) {
            self.put(if arguments.values.is_empty() {
                "..."
            } else {
                ", ..."
            });
        }
        self.put(")");
        self.attribute_group(signature.function_attrs);
        let targets = self.bundles(signature, rest);
        self.call_targets(data.op, targets);
    }

    /// Gives the operands that follow the bundles.
    fn bundles<'f>(&mut self, signature: &SignatureData, mut rest: Run<'f>) -> Run<'f> {
        self.list_after(" [ ", &signature.bundles, |writer, &(tag, count)| {
            let bundled;
            (bundled, rest) = rest.split_at(count as usize);
            writer.quoted(tag);
            writer.bracketed("(", bundled, ")");
        });
        if !signature.bundles.is_empty() {
            self.put(" ]");
        }
        rest
    }

    fn call_targets(&mut self, op: Op, targets: Run) {
        if matches!(op, Op::Call(_)) {
            return;
        }
        let (normal, others) = targets.split_at(1);
        self.put(CONTINUATION);
        self.typed("to ", normal);
        if matches!(op, Op::Invoke(_)) {
            self.typed(" unwind ", others)
        } else {
            self.bracketed(" [", others, "]")
        }
    }

    fn debug_record(&mut self, data: &InstData, list: Option<u16>, operands: Run) {
        let argument =
            |writer: &mut Self, &value: &Value| writer.debug_argument(operands.function, value);
        let (listed, others) = operands.split_at(list.unwrap_or(0).into());
        self.show(format_args!("#{}(", data.op.mnemonic()));
        if list.is_some() {
            self.put("!DIArgList(");
            self.list(listed.values, argument);
            self.put("), ");
        }
        self.list(others.values, argument);
        self.put(", ");
        match data.origin.location.expand() {
            Some(location) => self.node(location),
            None => self.put("!{}"),
        }
        self.put(")");
    }

    fn debug_argument(&mut self, function: &Function, value: Value) {
        let ty = function.type_of(value);
        match value {
            _ if ty == Type::METADATA => self.value(function, value),
            Value::Const(constant) if self.mentions_erased_global(constant) => {
                self.typed_constant(self.pool.poison(ty))
            }
            _ => self.typed_value(function, value),
        }
    }

    /// One operand or more, each with its type.
    fn typed(&mut self, before: &str, run: Run) {
        self.bracketed(
            before,
            run,
            if run.values.is_empty() {
                "<missing>"
            } else {
                ""
            },
        );
    }

    /// One operand or more, without their types.
    fn untyped(&mut self, before: &str, run: Run) {
        self.put(before);
        self.list(run.values, |writer, &value| {
            writer.value(run.function, value)
        });
        if run.values.is_empty() {
            self.put("<missing>");
        }
    }

    fn bracketed(&mut self, open: &str, run: Run, close: &str) {
        self.put(open);
        self.list(run.values, |writer, &value| {
            writer.typed_value(run.function, value)
        });
        self.put(close);
    }

    /// A list, with `before` in front of it unless it is empty.
    fn list_after<T>(
        &mut self,
        before: &str,
        items: impl IntoIterator<Item = T>,
        write: impl FnMut(&mut Self, T),
    ) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.put(before);
        }
        self.list(items, write);
    }
}
