//! What an instruction may do besides giving a result: touch memory, unwind, or never finish.
//!
//! For a call that comes from the attributes on the call and on the callee, from what LLVM promises
//! of its intrinsics, and from the table of library functions. Of anything else the worst is assumed.

use super::address::{fixed_size, is_dereferenceable};
use super::library::{self, Beyond};
use crate::ir::semantics::Intrinsic;
use crate::ir::*;

pub use crate::ir::Access;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// To the memory that its pointer operands point into.
    pub operands: Access,
    /// To state that no pointer of the module can reach: a device, the allocator's books.
    pub hidden: Access,
    /// To any other memory.
    pub elsewhere: Access,
    /// Whether it may write `errno`, even where `elsewhere` says that it writes nothing.
    pub sets_errno: bool,
    pub may_unwind: bool,
    pub may_not_return: bool,
}

impl Effects {
    const NONE: Self = Self::on_operands(Access::empty());

    const ANY_MEMORY: Self = Self {
        hidden: Access::all(),
        elsewhere: Access::all(),
        ..Self::on_operands(Access::all())
    };

    const ANYTHING: Self = Self {
        may_unwind: true,
        may_not_return: true,
        ..Self::ANY_MEMORY
    };

    const fn on_operands(operands: Access) -> Self {
        Self {
            operands,
            hidden: Access::empty(),
            elsewhere: Access::empty(),
            sets_errno: false,
            may_unwind: false,
            may_not_return: false,
        }
    }

    pub fn reads(self) -> bool {
        (self.operands | self.hidden | self.elsewhere).contains(Access::READ)
    }

    pub fn writes(self) -> bool {
        (self.operands | self.hidden | self.elsewhere).contains(Access::WRITE) || self.sets_errno
    }

    /// Whether control surely goes on to what follows.
    pub fn always_continues(self) -> bool {
        !self.may_unwind && !self.may_not_return
    }

    pub fn has_side_effects(self) -> bool {
        self.writes() || !self.always_continues()
    }

    /// Takes in the promises of a function's attributes.
    fn limit_by(&mut self, pool: &Pool, attributes: AttrSet) {
        let allowed = MemoryUse::of(pool, attributes);
        self.operands &= allowed.operands;
        self.hidden &= allowed.hidden;
        self.elsewhere &= allowed.elsewhere;
        self.sets_errno &= allowed.elsewhere.contains(Access::WRITE);
        self.may_unwind &= !pool.has_attr(attributes, "nounwind");
        self.may_not_return &= !pool.has_attr(attributes, "willreturn");
    }
}

pub fn of(function: Body, inst: Inst) -> Effects {
    let accessing = |access: Access| {
        let mut effects = Effects::on_operands(access);
        if function.flags(inst).contains(Flags::VOLATILE) {
            effects.hidden = Access::all();
            effects.may_not_return = true;
        }
        effects
    };
    match function.op(inst) {
        Op::Load(_) => accessing(Access::READ),
        Op::Store(_) => accessing(Access::WRITE),
        Op::Call(signature) | Op::Invoke(signature) | Op::CallBr(signature) => {
            of_call(function, inst, signature)
        }
        // An atomic operation may make the writes of other threads visible.
        Op::AtomicLoad(_) | Op::AtomicStore(_) | Op::AtomicRmw(..) | Op::CmpXchg(..) => {
            Effects::ANY_MEMORY
        }
        Op::Fence(_) | Op::VaArg => Effects::ANY_MEMORY,
        Op::Resume | Op::CatchSwitch { .. } | Op::CatchPad | Op::CatchRet => Effects::ANYTHING,
        Op::CleanupPad | Op::CleanupRet => Effects::ANYTHING,
        _ => Effects::NONE,
    }
}

fn of_call(function: Body, call: Inst, signature: Signature) -> Effects {
    let pool = function.pool();
    let signature = pool.signature_data(signature);
    let mut effects = match known_call(function, call) {
        Some(KnownCall::Arithmetic) => return Effects::NONE,
        Some(KnownCall::LifetimeStart | KnownCall::LifetimeEnd | KnownCall::Fill) => {
            return Effects::on_operands(Access::WRITE);
        }
        Some(KnownCall::ThreadLocalAddress) => Effects::NONE,
        Some(KnownCall::Copy) => return Effects::on_operands(Access::all()),
        Some(KnownCall::Hint) => {
            return Effects {
                hidden: Access::WRITE,
                ..Effects::NONE
            };
        }
        None if signature.bundles.is_empty() => {
            of_library_call(function, call).unwrap_or(Effects::ANYTHING)
        }
        None => Effects::ANYTHING,
    };
    // A bundle may do what the attributes deny.
    if signature.bundles.is_empty() {
        effects.limit_by(pool, signature.function_attrs);
        if let Some(callee) = function.callee(call) {
            effects.limit_by(pool, function.module.function_attrs(callee));
        }
    }
    if has_effects_beyond_attributes(function, call) {
        effects.hidden = Access::all();
    }
    // Even a call that touches no memory may depend on which thread makes it, and a coroutine can
    // be suspended on one thread and resumed on another.
    if !effects.hidden.contains(Access::READ) && function.has_attr("presplitcoroutine") {
        effects.hidden |= Access::READ;
    }
    let copies_argument = |&attributes: &AttrSet| pool.has_attr(attributes, "byval");
    if !effects.operands.contains(Access::READ) && signature.param_attrs.iter().any(copies_argument)
    {
        effects.operands |= Access::READ;
    }
    effects
}

fn of_library_call(function: Body, call: Inst) -> Option<Effects> {
    let known = library::builtin(function, call)?;
    let mut effects = Effects::on_operands(known.parameters.iter().map(|it| it.access()).collect());
    match known.beyond {
        Beyond::Nothing => {}
        Beyond::ReadsLocale => (effects.hidden, effects.elsewhere) = (Access::READ, Access::READ),
        Beyond::SetsErrno => effects.sets_errno = true,
        Beyond::Heap if !library::has_own_allocator(function.module) => {
            (effects.hidden, effects.sets_errno) = (Access::all(), true);
        }
        Beyond::Heap | Beyond::Anything => return None,
    }
    Some(effects)
}

/// Inline assembly and a volatile `memcpy` do more than their attributes can say.
fn has_effects_beyond_attributes(function: Body, call: Inst) -> bool {
    match function.pool().as_const_kind(function.called_value(call)) {
        Some(ConstKind::InlineAsm(_)) => true,
        Some(&ConstKind::Global(callee)) => matches!(
            Intrinsic::of(function.module, callee),
            Some(Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet)
        ),
        _ => false,
    }
}

/// The intrinsics whose effects are known without their attributes, which IR that is written by
/// hand leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KnownCall {
    /// It only computes a result.
    Arithmetic,
    /// It gives the address of the running thread's copy of a variable.
    ThreadLocalAddress,
    /// Its last argument is a stack slot, whose contents are undefined from here on.
    LifetimeStart,
    /// As `LifetimeStart`, and the slot may not be used until its lifetime starts again.
    LifetimeEnd,
    /// `memcpy` or `memmove`, not volatile: `[destination, source, length, false]`.
    Copy,
    /// `memset`, not volatile: `[destination, byte, length, false]`.
    Fill,
    /// It only tells the optimizer something, and must stay where it is.
    Hint,
}

pub fn known_call(function: Body, inst: Inst) -> Option<KnownCall> {
    if !matches!(function.op(inst), Op::Call(_)) {
        return None;
    }
    let intrinsic = Intrinsic::of(function.module, function.callee(inst)?)?;
    let arguments = function.arguments(inst);
    let is_plain = matches!(arguments, &[_, _, _, volatile] if function.pool().is_zero(volatile));
    Some(match intrinsic {
        Intrinsic::LifetimeStart if !arguments.is_empty() => KnownCall::LifetimeStart,
        Intrinsic::LifetimeEnd if !arguments.is_empty() => KnownCall::LifetimeEnd,
        Intrinsic::MemCpy | Intrinsic::MemMove if is_plain => KnownCall::Copy,
        Intrinsic::MemSet if is_plain => KnownCall::Fill,
        Intrinsic::Assume | Intrinsic::NoAliasScopeDecl => KnownCall::Hint,
        Intrinsic::ThreadLocalAddress => KnownCall::ThreadLocalAddress,
        _ if intrinsic.is_pure() => KnownCall::Arithmetic,
        _ => return None,
    })
}

pub fn is_lifetime_marker(function: Body, inst: Inst) -> bool {
    matches!(
        known_call(function, inst),
        Some(KnownCall::LifetimeStart | KnownCall::LifetimeEnd)
    )
}

/// Whether it is an intrinsic that gives no pointer back, and keeps none.
pub fn is_memory_intrinsic(function: Body, inst: Inst) -> bool {
    known_call(function, inst).is_some_and(|known| {
        !matches!(known, KnownCall::Arithmetic | KnownCall::ThreadLocalAddress)
    })
}

/// Whether it is a call like `setjmp`, to which any later call may come back.
pub fn returns_twice(function: Body, inst: Inst) -> bool {
    call_attr(function, inst, "returns_twice").is_some()
        || function
            .callee(inst)
            .is_some_and(|callee| library::returns_twice(function.module, callee))
}

/// The value of an attribute that a call or its callee has as a whole.
pub fn call_attr(function: Body, call: Inst, key: &str) -> Option<AttrValue> {
    let pool = function.pool();
    let own = pool.signature_data(function.op(call).signature()?);
    pool.attr(own.function_attrs, key)
        .or_else(|| pool.attr(function.module.function_attrs(function.callee(call)?), key))
}

/// Whether the instruction may be erased once nothing uses its result.
pub fn is_removable(function: Body, inst: Inst) -> bool {
    let op = function.op(inst);
    let is_structural = op.is_terminator() || op.is_pad() || op.is_debug();
    !is_structural && !of(function, inst).has_side_effects()
}

/// Whether nothing uses the instruction, and it may be erased.
pub fn is_dead(function: Body, inst: Inst) -> bool {
    function.is_unused(inst) && is_removable(function, inst)
}

/// Whether it is harmless to run the instruction where the program would not have: it has no side
/// effect and cannot fault. Its result may be poison, so metadata such as `!noundef` must go. A load
/// that moves must also still see the same memory, which is for the alias analysis to say.
pub fn can_speculate(function: Body, inst: Inst) -> bool {
    let pool = function.pool();
    match function.op(inst) {
        Op::Binary(op) if op.is_division() => division_cannot_trap(&function, inst, op),
        Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) => true,
        Op::Select | Op::Freeze | Op::Gep(_) | Op::ExtractValue(_) | Op::InsertValue(_) => true,
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => true,
        Op::Load(align) if !function.flags(inst).contains(Flags::VOLATILE) => {
            /// These would report a load that the program never made.
            const SANITIZERS: [&str; 4] = [
                "sanitize_address",
                "sanitize_hwaddress",
                "sanitize_memtag",
                "sanitize_thread",
            ];
            fixed_size(pool, function.type_of(inst)).is_some_and(|size| {
                is_dereferenceable(function, function.address(inst), size, align)
            }) && !SANITIZERS.iter().any(|key| function.has_attr(key))
        }
        Op::Call(_) => can_speculate_call(function, inst),
        _ => false,
    }
}

fn can_speculate_call(function: Body, call: Inst) -> bool {
    /// To break one of these is undefined behaviour, and not just poison.
    const PROMISES: [&str; 3] = ["noundef", "dereferenceable", "dereferenceable_or_null"];
    let has = |key| call_attr(function, call, key).is_some();
    let cannot_trap = has("speculatable")
        || matches!(
            known_call(function, call),
            Some(KnownCall::Arithmetic | KnownCall::ThreadLocalAddress)
        );
    let mut attribute_sets = signatures(function, call)
        .flat_map(|data| data.param_attrs.iter().chain([&data.result_attrs]));
    cannot_trap
        && of(function, call) == Effects::NONE
        && !has("convergent")
        && !attribute_sets.any(|&set| {
            PROMISES
                .iter()
                .any(|key| function.pool().has_attr(set, key))
        })
}

/// What a call says of itself, and what its callee says.
pub fn signatures<'a>(function: Body<'a>, call: Inst) -> impl Iterator<Item = &'a SignatureData> {
    let declared = function
        .callee(call)
        .and_then(|callee| function.module.header(callee).signature());
    let both = function.op(call).signature().into_iter().chain(declared);
    both.map(|signature| function.module.pool().signature_data(signature))
}

/// A division traps if the divisor is 0, and a signed one also for the least number over -1.
fn division_cannot_trap(function: &Function, inst: Inst, op: BinaryOp) -> bool {
    let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
    let divisor = function.pool().as_signed(function.operand(inst, 1));
    divisor.is_some_and(|divisor| divisor != 0 && !(is_signed && divisor == -1))
}
