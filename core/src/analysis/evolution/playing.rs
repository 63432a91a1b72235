//! Counts the trips of a short loop that has no formula, such as one that halves a constant, by
//! running its test.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::loops::Loop;
use crate::ir::*;

/// Up to this many iterations are simply played through, whatever the arithmetic.
const MOST_PLAYED: u64 = 130;
/// The most instructions that a test may depend on.
const LONGEST_SLICE: usize = 24;

pub struct Player<'a> {
    function: Body<'a>,
    current: &'a Loop,
    preheader: Block,
    latch: Block,
}

impl<'a> Player<'a> {
    pub fn new(function: Body<'a>, current: &'a Loop) -> Option<Self> {
        Some(Self {
            function,
            current,
            preheader: current.preheader(&function)?,
            latch: current.latch(&function)?,
        })
    }

    fn is_header_phi(&self, inst: Inst) -> bool {
        self.function.op(inst) == Op::Phi && self.function.block_of(inst) == self.current.header
    }

    /// Runs just the instructions that the test depends on, with the constant folder.
    pub fn repeats(&self, condition: Value, stays_when: bool) -> Option<u64> {
        let function = self.function;
        let slice = self.slice(condition)?;
        let (phis, others): (Vec<Inst>, Vec<Inst>) =
            slice.iter().partition(|&&inst| self.is_header_phi(inst));
        let mut values = FxHashMap::<Inst, Const>::default();
        let value_of = |values: &FxHashMap<Inst, Const>, value: Value| {
            value
                .as_const()
                .or_else(|| values.get(&value.as_inst()?).copied())
        };
        for repeats in 0..MOST_PLAYED {
            let from = if repeats == 0 {
                self.preheader
            } else {
                self.latch
            };
            let arriving =
                |&phi: &Inst| Some((phi, value_of(&values, function.incoming_from(phi, from)?)?));
            values = phis.iter().map(arriving).collect::<Option<_>>()?;
            for &inst in &others {
                let InstData {
                    op,
                    flags,
                    ty,
                    operands,
                    ..
                } = function.inst(inst);
                let operands = operands.iter().map(|&operand| value_of(&values, operand));
                let operands: Vec<Const> = operands.collect::<Option<_>>()?;
                values.insert(
                    inst,
                    semantics::fold_in(
                        self.function.module,
                        function.global(),
                        *op,
                        *flags,
                        *ty,
                        &operands,
                    )?,
                );
            }
            if function.pool().as_int(value_of(&values, condition)?)? != u128::from(stays_when) {
                return Some(repeats);
            }
        }
        None
    }

    /// What the test depends on, in this iteration or earlier ones, in the order in which it runs.
    fn slice(&self, condition: Value) -> Option<Vec<Inst>> {
        let mut needed = FxHashSet::default();
        let mut pending = vec![condition];
        while let Some(value) = pending.pop() {
            if value.as_const().is_some() {
                // The folder may read `undef` as one number, and the program as another.
                if self.function.pool().is_undef_or_poison(value) {
                    return None;
                }
            } else if self.current.is_invariant(&self.function, value) && value.as_block().is_none()
            {
                return None;
            } else if let Value::Inst(inst) = value
                && needed.insert(inst)
            {
                pending.extend(self.function.operands(inst));
            }
            if needed.len() > LONGEST_SLICE {
                return None;
            }
        }
        let insts = self.current.insts(&self.function);
        Some(insts.filter(|inst| needed.contains(inst)).collect())
    }
}
