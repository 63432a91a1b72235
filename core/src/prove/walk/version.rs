//! What can be read off one version of the function without any terms.

use rustc_hash::FxHashSet;

use crate::analysis::alias;
use crate::analysis::alias::any_use_escapes;
use crate::analysis::effects::{self, KnownCall};
use crate::analysis::loops::Loops;
use crate::ir::semantics::{Intrinsic, keeps_denormals};
use crate::ir::*;
use crate::prove::{Attempt, unsupported};

const DEEPEST_LOOP: u32 = 24;

pub struct Version<'a> {
    pub body: Body<'a>,
    pub dominators: Dominators,
    pub loops: Loops,
    /// Whether its floats behave as IEEE says.
    pub has_plain_floats: bool,
    /// Whether it has `undef` of its own, which any load may then give.
    pub makes_undef: bool,
    from_undef: FxHashSet<Inst>,
}

impl<'a> Version<'a> {
    pub fn new(body: Body<'a>) -> Self {
        let dominators = Dominators::new(&body);
        let makes_undef = body.all_insts().any(|it| is_source_of_undef(body, it));
        Self {
            body,
            loops: Loops::new(&body, &dominators),
            dominators,
            has_plain_floats: keeps_denormals(body.module, body.global())
                && !body.has_attr("strictfp"),
            from_undef: computed_from_undef(body, makes_undef),
            makes_undef,
        }
    }

    pub fn has_loops(&self) -> bool {
        !self.loops.all().is_empty()
    }

    pub fn size_unrolled(&self, iterations: u32) -> u64 {
        let copies = |block| u64::from(iterations).saturating_pow(self.loops.depth(block));
        let size = |block| copies(block).saturating_mul(self.body.insts(block).count() as u64);
        self.body.blocks().map(size).fold(0, u64::saturating_add)
    }

    pub fn comes_from_undef(&self, value: Value) -> bool {
        value
            .as_inst()
            .is_some_and(|inst| self.from_undef.contains(&inst))
    }

    pub fn require_supported(&self) -> Attempt<()> {
        let (body, layout) = (self.body, self.body.pool().layout());
        if layout.big_endian
            || layout.pointer_bits != layout.index_bits
            || !(16..=64).contains(&layout.index_bits)
        {
            return unsupported("this data layout");
        } else if let Some(key) = ["null_pointer_is_valid", "presplitcoroutine"]
            .iter()
            .find(|it| body.has_attr(it))
        {
            return unsupported(format!("a function with `{key}`"));
        } else if self.loops.all().iter().any(|it| it.depth > DEEPEST_LOOP) {
            return unsupported("loops that nest so deeply");
        }
        let saves_stack = |&inst: &Inst| {
            let intrinsic = body
                .callee(inst)
                .and_then(|it| Intrinsic::of(body.module, it));
            intrinsic == Some(Intrinsic::StackSave)
        };
        let entry = body.insts(self.dominators.reverse_postorder()[0]);
        if entry
            .skip_while(|it| !saves_stack(it))
            .any(|it| body.is_fixed_slot(it))
        {
            return unsupported("a stack slot that `llvm.stackrestore` may free");
        }
        let mut seen = FxHashSet::default();
        for &block in self.dominators.reverse_postorder() {
            seen.insert(block);
            let goes_back_astray =
                |target| seen.contains(&target) && !self.dominators.dominates(target, block);
            if body.successors(block).any(goes_back_astray) {
                return unsupported("a loop with two ways in");
            }
        }
        for inst in body.all_insts() {
            match body.op(inst) {
                op @ (Op::IndirectBr | Op::CallBr(_) | Op::CatchSwitch { .. } | Op::CleanupPad) => {
                    return unsupported(format!("`{}`", op.mnemonic()));
                }
                Op::Call(_) | Op::Invoke(_) if effects::returns_twice(body, inst) => {
                    return unsupported("a call that returns twice");
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The pointers that this one was derived from by steps and choices.
    pub fn bases(&self, pointer: Value) -> Vec<Value> {
        let (body, mut bases) = (self.body, Vec::new());
        let (mut seen, mut pending) = (FxHashSet::default(), vec![pointer]);
        while let Some(value) = pending.pop() {
            match value
                .as_inst()
                .map(|inst| (body.op(inst), body.function.operands(inst)))
            {
                _ if value.as_block().is_some() || !seen.insert(value) => {}
                Some((Op::Gep(_) | Op::Cast(CastOp::BitCast), operands)) => {
                    pending.push(operands[0])
                }
                Some((Op::Select, operands)) => pending.extend(&operands[1..]),
                Some((Op::Phi, operands)) => pending.extend(operands),
                _ => bases.push(value),
            }
        }
        bases
    }

    /// Whether a copy of the pointer may get to where no SSA value shows it.
    pub fn escapes(&self, pointer: Value) -> bool {
        let is_harmless =
            |operand| effects::is_memory_intrinsic(self.body, self.body.user(operand));
        any_use_escapes(self.body, self.body.uses(pointer).collect(), is_harmless)
    }

    /// The instructions that use a pointer, or one that was derived from it.
    pub fn users_through(&self, pointer: Inst) -> Vec<Inst> {
        let (mut users, mut seen) = (vec![pointer], FxHashSet::default());
        let mut done = 0;
        while let Some(&user) = users.get(done) {
            let derives = matches!(
                self.body.op(user),
                Op::Gep(_) | Op::Cast(CastOp::BitCast) | Op::Phi | Op::Select
            );
            if derives || done == 0 {
                users.extend(self.body.users(user).filter(|&it| seen.insert(it)));
            }
            done += 1;
        }
        users
    }

    /// Whether a stack slot is dead until a marker starts its life.
    pub fn is_marked(&self, slot: Inst) -> bool {
        let starts = |user| effects::known_call(self.body, user) == Some(KnownCall::LifetimeStart);
        self.users_through(slot).into_iter().any(starts)
    }
}

pub fn holds_undef(pool: &Pool, constant: Const) -> bool {
    let is_aggregate = matches!(pool.const_kind(constant), ConstKind::Aggregate(_));
    *pool.const_kind(constant) == ConstKind::Undef
        || is_aggregate
            && pool
                .const_operands(constant)
                .iter()
                .any(|&it| holds_undef(pool, it))
}

fn has_undef_operand(body: Body, inst: Inst) -> bool {
    let mut constants = body.operands(inst).iter().filter_map(|it| it.as_const());
    constants.any(|it| holds_undef(body.pool(), it))
}

fn is_source_of_undef(body: Body, inst: Inst) -> bool {
    let contents = |operand: &Value| {
        let (global, _) = semantics::base_and_offset(body.pool(), operand.as_const()?)?;
        body.module.fixed_contents(global)
    };
    matches!(body.op(inst), Op::Alloca(..))
        || alias::is_allocation(body, inst)
        || has_undef_operand(body, inst)
        || (body.operands(inst).iter().filter_map(contents)).any(|it| holds_undef(body.pool(), it))
}

fn computed_from_undef(body: Body, is_in_memory: bool) -> FxHashSet<Inst> {
    let is_load = |inst| matches!(body.op(inst), Op::Load(_) | Op::AtomicLoad(_));
    let is_start = |&inst: &Inst| has_undef_operand(body, inst) || is_in_memory && is_load(inst);
    let mut pending = Vec::from_iter(body.all_insts().filter(is_start));
    let mut found = FxHashSet::default();
    while let Some(inst) = pending.pop() {
        if body.op(inst) != Op::Freeze && found.insert(inst) {
            pending.extend(body.users(inst));
        }
    }
    found
}
