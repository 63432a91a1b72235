//! Keeps plain local variables in registers.
//!
//! Most of what unoptimized code does is to load and store `alloca`s whose address goes nowhere
//! else. No access to one can fault, so it needs no memory. For `i = i + 1`, three IR instructions
//! become one:
//!
//! ```text
//! %old = load i32, ptr %i
//! %new = add nsw i32 %old, 1        =>     Add32 i, i, one
//! store i32 %new, ptr %i
//! ```

use super::*;
use crate::ir::semantics::Intrinsic;

#[derive(Default)]
pub struct Variables {
    registers: SecondaryMap<Inst, Option<Register>>,
    /// The instructions are numbered in the order of decoding.
    positions: SecondaryMap<Inst, u32>,
    /// For each variable's register, the positions of what writes it, in order.
    writes: FxHashMap<Register, Vec<u32>>,
}

impl Decoder<'_> {
    pub(super) fn find_variables(&mut self, blocks: &[Block]) {
        let function = self.function;
        for inst in function.insts(blocks[0]) {
            if let Some(width) = self.width_if_variable(inst) {
                self.variables.registers[inst] =
                    Some(self.register_holding(Word::UNDEFINED.cut_to(width)));
                self.code.variable_count += 1;
            }
        }
        for (inst, position) in blocks
            .iter()
            .flat_map(|&block| function.insts(block))
            .zip(0..)
        {
            self.variables.positions[inst] = position;
            if matches!(function.op(inst), Op::Store(_) | Op::Call(_))
                && let Some(variable) = function
                    .operands(inst)
                    .last()
                    .and_then(|&address| self.variable(address))
            {
                self.variables
                    .writes
                    .entry(variable)
                    .or_default()
                    .push(position);
            }
        }
    }

    fn width_if_variable(&self, alloca: Inst) -> Option<Width> {
        let function = self.function;
        let Op::Alloca(ty, _) = function.op(alloca) else {
            return None;
        };
        let is_plain_use = |operand: Use| {
            let user = function.user(operand);
            match function.op(user) {
                Op::Load(_) | Op::Store(_) => {
                    LoadOrStore::through(function, operand).is_some_and(|access| access.ty == ty)
                }
                Op::Call(_) => {
                    let intrinsic = function
                        .callee(user)
                        .and_then(|callee| Intrinsic::of(&self.image.module, callee));
                    matches!(
                        intrinsic,
                        Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)
                    ) && function.operand_index(operand) + 1 == function.operands(user).len()
                }
                _ => false,
            }
        };
        let is_one_scalar = self.pool.as_int(function.alloca_count(alloca)) == Some(1)
            && self.pool.element_count(ty).is_none();
        let width = self.pool.bit_size(ty);
        (is_one_scalar && (1..=64).contains(&width) && function.uses(alloca).all(is_plain_use))
            .then_some(width as Width)
    }

    /// The register of the variable that this address names, if it names one.
    pub(super) fn variable(&self, address: Value) -> Option<Register> {
        self.variables.registers[address.as_inst()?]
    }

    /// The variable that the very next instruction stores this one's result to, if that is its only use.
    pub(super) fn variable_receiving(&self, inst: Inst) -> Option<Register> {
        let function = self.function;
        let store = Store::of(function, function.next_inst(inst)?)?;
        let variable = self.variable(store.address)?;
        (store.value == inst.into() && function.has_one_use(inst)).then_some(variable)
    }

    /// Whether every user of `inst` will find in the register what it holds at `inst`.
    pub(super) fn stays_for_users(&self, register: Register, inst: Inst) -> bool {
        let (function, positions) = (self.function, &self.variables.positions);
        let Some(writes) = self.variables.writes.get(&register) else {
            return true;
        };
        let next_write = writes.get(writes.partition_point(|&write| write < positions[inst]));
        function.users(inst).all(|user| {
            function.block_of(user) == function.block_of(inst)
                && function.op(user) != Op::Phi
                && next_write.is_none_or(|&write| positions[user] <= write)
        })
    }
}
