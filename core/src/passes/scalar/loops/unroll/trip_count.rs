//! How many times a loop makes its test, where constants decide that.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::loops::Loop;
use crate::ir::*;
use crate::transform::edges;

/// Up to this many iterations are simply played through, whatever the arithmetic.
const MOST_PLAYED: u64 = 130;
/// The most instructions that a test may depend on.
const LONGEST_SLICE: usize = 24;
/// How many of a loop's exits are tried.
const MOST_TESTS: usize = 8;

/// A test that every iteration makes, and that ends the loop if nothing else has.
#[derive(Clone, Copy)]
pub struct CountedExit {
    pub block: Block,
    pub leave: Block,
    /// It leaves the last of this many times.
    pub tests: u64,
}

pub struct Counter<'a> {
    pub function: Body<'a>,
    pub current: &'a Loop,
    pub preheader: Block,
    pub latch: Block,
}

impl Counter<'_> {
    /// The one that ends the loop soonest.
    pub fn counted_exit(&self, dominators: &Dominators) -> Option<CountedExit> {
        let is_always_made = |&block: &Block| {
            self.current.is_exiting(&self.function, block)
                && dominators.dominates(block, self.latch)
        };
        let blocks = self.current.blocks.iter().copied().filter(is_always_made);
        let counted = blocks
            .take(MOST_TESTS)
            .filter_map(|block| self.count(block));
        counted.min_by_key(|exit| exit.tests)
    }

    fn count(&self, block: Block) -> Option<CountedExit> {
        let branch = Branch::ending(&self.function, block)?;
        let stays_when = self.current.contains(branch.if_true);
        let tests = self
            .by_formula(branch.condition, stays_when)
            .or_else(|| self.by_playing(branch.condition, stays_when))?;
        Some(CountedExit {
            block,
            leave: branch.target(!stays_when),
            tests,
        })
    }

    /// For a counter with a constant start and stride, compared with a constant that it meets
    /// without wrapping around.
    fn by_formula(&self, condition: Value, stays_when: bool) -> Option<u64> {
        use IntPredicate::*;
        let (function, comparison) = (self.function, condition.as_inst()?);
        let (Op::ICmp(predicate), &[counter, bound]) =
            (function.op(comparison), function.operands(comparison))
        else {
            return None;
        };
        let predicate = if stays_when {
            predicate
        } else {
            predicate.inverse()
        };
        let bits = function
            .pool()
            .int_bits(function.type_of(bound))
            .filter(|&bits| bits <= 64)?;
        let read = |raw: i128| match predicate.is_signed() {
            true => sign_extend(raw as u128, bits),
            false => (raw as u128 & low_mask(bits)) as i128,
        };
        let (first, stride) = self.progression(counter)?;
        let (first, bound) = (read(first), read(function.pool().as_signed(bound)?));
        let distance = match (predicate, stride.signum()) {
            (Ult | Slt, 1) => bound - first,
            (Ule | Sle, 1) => bound - first + 1,
            (Ugt | Sgt, -1) => first - bound,
            (Uge | Sge, -1) => first - bound + 1,
            (Ne, sign @ (1 | -1)) if (bound - first) % stride == 0 => (bound - first) * sign,
            _ => return None,
        };
        let stays = u128::try_from(distance)
            .ok()?
            .div_ceil(stride.unsigned_abs());
        let last = first + stays as i128 * stride;
        u64::try_from(stays + 1).ok().filter(|_| read(last) == last)
    }

    /// What a counter is in the first iteration, and what each adds.
    fn progression(&self, counter: Value) -> Option<(i128, i128)> {
        let (phi, offset) = self.plus_constant(counter)?;
        if !self.is_header_phi(phi) {
            return None;
        }
        let (same, stride) = self.plus_constant(edges::input(&self.function, phi, self.latch))?;
        let start =
            self.function
                .pool()
                .as_signed(edges::input(&self.function, phi, self.preheader))?;
        (same == phi).then_some((start + offset, stride))
    }

    fn plus_constant(&self, value: Value) -> Option<(Inst, i128)> {
        let (inst, pool) = (value.as_inst()?, self.function.pool());
        match (self.function.op(inst), self.function.operands(inst)) {
            (Op::Binary(BinaryOp::Add), &[base, added]) => {
                Some((base.as_inst()?, pool.as_signed(added)?))
            }
            (Op::Binary(BinaryOp::Sub), &[base, taken]) => {
                Some((base.as_inst()?, -pool.as_signed(taken)?))
            }
            _ => Some((inst, 0)),
        }
    }

    fn is_header_phi(&self, inst: Inst) -> bool {
        self.function.op(inst) == Op::Phi && self.function.block_of(inst) == self.current.header
    }

    /// Runs just the instructions that the test depends on, with the constant folder.
    fn by_playing(&self, condition: Value, stays_when: bool) -> Option<u64> {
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
        for tests in 1..=MOST_PLAYED {
            let from = if tests == 1 {
                self.preheader
            } else {
                self.latch
            };
            let arriving =
                |&phi: &Inst| Some((phi, value_of(&values, edges::input(&function, phi, from))?));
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
                return Some(tests);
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
