//! Calls.

use super::abi::Passing;
use super::*;

/// The library functions that clang turns into intrinsics, so that passes understand them.
const MEMORY_FUNCTIONS: [(&str, &str); 3] = [
    ("memcpy", "llvm.memcpy.p0.p0.i64"),
    ("memmove", "llvm.memmove.p0.p0.i64"),
    ("memset", "llvm.memset.p0.i64"),
];
const FLOAT_FUNCTIONS: [&str; 7] = [
    "fabs", "floor", "ceil", "trunc", "round", "rint", "copysign",
];

impl Lowering<'_, '_> {
    /// A result that is a struct goes to `target`. Any other is returned.
    pub(super) fn call(
        &mut self,
        pointer: ExprId,
        arguments: &[ExprId],
        target: Option<Place>,
    ) -> Value {
        let named = self
            .unit
            .named_callee(pointer)
            .map(|callee| &self.unit.objects[callee]);
        let pointee = self.types.pointee(self.unit.ty(pointer));
        let prototype = pointee
            .and_then(|ty| self.types.function(ty))
            .expect("the parser has checked the callee");
        if let Some(Object {
            name,
            definition: Definition::None,
            attributes: Attributes { symbol: None, .. },
            ..
        }) = named
            && let Some(result) = self.as_intrinsic(name, prototype, arguments)
        {
            return result;
        }
        let types: Vec<Ty> = arguments
            .iter()
            .map(|&argument| self.unit.ty(argument))
            .collect();
        // With no prototype the callee might be variadic, unless its definition shows otherwise.
        let is_defined = named.is_some_and(|callee| {
            matches!(callee.definition, Definition::Function(_))
                && self
                    .types
                    .function(callee.ty)
                    .is_some_and(|defined| !defined.is_variadic)
        });
        let fixed = match prototype.is_old_style {
            true => (!is_defined).then_some(types.len()),
            false => prototype.is_variadic.then_some(prototype.params.len()),
        };
        let convention = self.convention(prototype.result, &types, fixed);
        let mut operands = vec![self.scalar(pointer)];
        if let Passing::Memory = convention.result {
            operands.extend(target.map(|target| target.address));
        }
        for (passing, &argument) in convention.params.iter().zip(arguments) {
            self.pass(passing, argument, &mut operands);
        }
        let has = |word| named.is_some_and(|callee| callee.attributes.for_function.contains(&word));
        let (op, ty) = (
            Op::Call(self.pool.signature(convention.signature)),
            self.result_type(&convention.result),
        );
        let result = self.emit("call", op, Flags::empty(), ty, &operands);
        if let (Passing::Words(words), Some(target)) = (&convention.result, target) {
            let values = if words.len() == 2 {
                vec![self.field(result, 0), self.field(result, 1)]
            } else {
                vec![result]
            };
            self.store_words(words, values, target);
        }
        if has("noreturn") {
            self.terminate(Op::Unreachable, &[]);
        }
        result
    }

    /// Nothing may come between a `musttail` call and its `ret`.
    pub(super) fn tail_call(&mut self, pointer: ExprId, arguments: &[ExprId]) {
        let result = self.call(pointer, arguments, None);
        // A callee that never returns has ended the block.
        let Some(block) = self.frame.block else {
            return;
        };
        let (module, function) = (&self.module, self.function());
        // What became an intrinsic is no call, and needs no frame.
        let is_real = |&call: &Inst| {
            let callee = function.callee(call);
            callee.is_none_or(|callee| semantics::Intrinsic::of(module, callee).is_none())
        };
        let call = function.insts(block).next_back().filter(is_real);
        if let Some(call) = call {
            self.editor().set_flags(call, Flags::MUSTTAIL);
        }
        match self.type_of(result) {
            Type::VOID => self.terminate(Op::Ret, &[]),
            _ => self.terminate(Op::Ret, &[result]),
        }
    }

    fn pass(&mut self, passing: &Passing, argument: ExprId, operands: &mut Vec<Value>) {
        match passing {
            Passing::Direct(_) => operands.push(self.scalar(argument)),
            Passing::Words(words) => {
                let place = self.settled_place(argument);
                operands.extend(self.load_words(words, place));
            }
            // `byval` promises an alignment of at least 8.
            Passing::Memory => {
                let ty = self.unit.ty(argument);
                let (mut place, needed) = (
                    self.settled_place(argument),
                    self.align(ty).max(alignment(8)),
                );
                if place.align < needed {
                    let lowered = self.memory_type(ty);
                    let aligned = Place {
                        address: self.alloca("byval-temp", lowered, needed),
                        align: needed,
                        ..place
                    };
                    self.copy(aligned, place);
                    place = aligned;
                }
                operands.push(place.address);
            }
        }
    }

    fn as_intrinsic(
        &mut self,
        name: &str,
        prototype: &Prototype,
        arguments: &[ExprId],
    ) -> Option<Value> {
        let memory = MEMORY_FUNCTIONS.iter().find(|(known, _)| *known == name);
        if let (Some(&(_, intrinsic)), &[Ty::VOID_POINTER, second, Ty::ULONG]) =
            (memory, &prototype.params[..])
            && let (&[to, from, size], Ty::VOID_POINTER) = (arguments, prototype.result)
            && !prototype.is_old_style
            && if name == "memset" {
                second == Ty::INT
            } else {
                self.types.is_pointer(second)
            }
        {
            let (to, mut from, size) = (self.scalar(to), self.scalar(from), self.scalar(size));
            if name == "memset" {
                from = self.resize("", from, Type::I8, false);
            }
            self.intrinsic(
                intrinsic,
                Type::VOID,
                &[to, from, size, self.pool.bool(false).into()],
            );
            return Some(to);
        }
        let (stem, suffix) = match prototype.result {
            Ty::DOUBLE => (name, "f64"),
            Ty::FLOAT => (name.strip_suffix('f')?, "f32"),
            _ => return None,
        };
        let suits = arguments.len() == 1 + usize::from(stem == "copysign")
            && arguments
                .iter()
                .all(|&argument| self.unit.ty(argument) == prototype.result);
        if !suits || !FLOAT_FUNCTIONS.contains(&stem) {
            return None;
        }
        let values: Vec<Value> = arguments
            .iter()
            .map(|&argument| self.scalar(argument))
            .collect();
        Some(self.intrinsic(
            &format!("llvm.{stem}.{suffix}"),
            self.type_of(values[0]),
            &values,
        ))
    }
}
