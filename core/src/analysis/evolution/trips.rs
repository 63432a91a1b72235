//! Trip counts: how often a loop goes round before one of its tests ends it.

use super::playing::Player;
use super::{Evolution, Expr, Reading};
use crate::analysis::loops::Loop;
use crate::analysis::{effects, loop_hints};
use crate::ir::*;

/// How many of a loop's exits are counted.
const MOST_TESTS: usize = 8;

/// A test that every iteration makes, and that ends the loop if nothing else has.
#[derive(Clone, Debug)]
pub struct CountedExit {
    pub block: Block,
    pub leave: Block,
    /// How often the test stays in the loop: one less than how often it is made. It fits 64 bits.
    pub repeats: Expr,
}

/// One side of a comparison: `first + stride * k`.
struct Side {
    first: Expr,
    stride: i128,
    /// The formula holds only until the value wraps.
    may_wrap: bool,
}

impl Evolution<'_> {
    pub fn counted_exits(&self, current: &Loop) -> Vec<CountedExit> {
        if let Some(known) = self.exits.borrow().get(&current.header) {
            return known.clone();
        }
        self.exits.borrow_mut().insert(current.header, Vec::new());
        let known_before = self.formulas.borrow().len();
        let latches = current.latches(&self.body);
        let is_always_made = |&block: &Block| {
            current.is_exiting(&self.body, block)
                && (latches.iter()).all(|&latch| self.dominators.dominates(block, latch))
        };
        let tests = current.blocks.iter().copied().filter(is_always_made);
        let exits: Vec<CountedExit> = (tests.take(MOST_TESTS))
            .filter_map(|block| self.count(current, block))
            .collect();
        // What was worked out on the way had to do without the count.
        self.formulas.borrow_mut().truncate(known_before);
        (self.exits.borrow_mut()).insert(current.header, exits.clone());
        exits
    }

    /// The loop's exit, if it has only one and that is counted.
    pub fn only_exit(&self, current: &Loop) -> Option<CountedExit> {
        (current.exit_edges(&self.body).nth(1).is_none())
            .then(|| self.counted_exits(current).pop())?
    }

    /// Formulas that the number of finished iterations of the loop with this header never exceeds.
    pub fn most_repeats(&self, header: Block) -> Vec<Expr> {
        let current = self.loops_around(header).next();
        let exits = current.map(|current| self.counted_exits(current));
        exits.into_iter().flatten().map(|it| it.repeats).collect()
    }

    fn count(&self, current: &Loop, block: Block) -> Option<CountedExit> {
        let branch = Branch::ending(&self.body, block)?;
        let stays_when = current.contains(branch.if_true);
        if self.loops_around(block).next()?.header != current.header {
            return None;
        }
        let test = Test {
            evolution: self,
            current,
            block,
        };
        let by_formula = test.repeats(branch.condition, stays_when);
        let is_count = |it: &Expr| !it.is_unknown() && it.as_constant().is_none_or(|it| it >= 0);
        let repeats = by_formula.filter(is_count).or_else(|| {
            let played = Player::new(self.body, current)?.repeats(branch.condition, stays_when)?;
            Some(i128::from(played).into())
        })?;
        Some(CountedExit {
            block,
            leave: branch.target(!stays_when),
            repeats,
        })
    }
}

struct Test<'a, 'b> {
    evolution: &'a Evolution<'b>,
    current: &'a Loop,
    block: Block,
}

impl Test<'_, '_> {
    fn repeats(&self, condition: Value, stays_when: bool) -> Option<Expr> {
        use IntPredicate::*;
        let (function, comparison) = (self.evolution.body, condition.as_inst()?);
        let (Op::ICmp(predicate), &[left, right]) =
            (function.op(comparison), function.operands(comparison))
        else {
            return None;
        };
        let reading = Reading::new(self.evolution.bits(left)?, predicate.is_signed());
        match if stays_when {
            predicate
        } else {
            predicate.inverse()
        } {
            Ult | Slt => self.while_below(left, right, 0, reading),
            Ule | Sle => self.while_below(left, right, 1, reading),
            Ugt | Sgt => self.while_below(right, left, 0, reading),
            Uge | Sge => self.while_below(right, left, 1, reading),
            Ne => self.while_different(left, right, reading.bits),
            Eq => None,
        }
    }

    fn side(&self, value: Value, reading: Reading) -> Option<Side> {
        let (evolution, current) = (self.evolution, self.current);
        let exact = evolution.exact(value, reading.is_signed, self.block);
        if let Some(affine) = evolution.affine(&exact, current) {
            return Some(Side {
                stride: affine.step.as_constant()?,
                first: affine.start,
                may_wrap: false,
            });
        }
        let affine = evolution.affine(&evolution.modular(value, self.block), current)?;
        Some(Side {
            stride: affine.step.as_constant()?,
            first: evolution.unwrapped(&affine.start, reading, current.header),
            may_wrap: true,
        })
    }

    /// The loop stays while `low < high + slack`.
    fn while_below(&self, low: Value, high: Value, slack: i128, reading: Reading) -> Option<Expr> {
        let (low, high) = (self.side(low, reading)?, self.side(high, reading)?);
        let closing = low.stride.checked_sub(high.stride).filter(|&it| it > 0)?;
        // A counter must not be able to step over the end of its type while it is short of its bound.
        let overshoot = closing - 1 + slack;
        let stops_in_time = match (low.stride, high.stride) {
            _ if !low.may_wrap && !high.may_wrap => true,
            (0, _) | (_, 0) if overshoot == 0 || self.must_end_here(closing) => true,
            (_, 0) => self.fits(&high.first.offset(overshoot), reading),
            (0, _) => self.fits(&low.first.offset(-overshoot), reading),
            _ => false,
        };
        let gap = self.gap(&low.first, &high.first, slack, reading)?;
        (stops_in_time && self.is_at_most(&gap, u64::MAX.into()))
            .then(|| self.rounded_up(gap, closing, reading.bits))
    }

    /// `high + slack - low`, or 0 if that is negative.
    fn gap(&self, low: &Expr, high: &Expr, slack: i128, reading: Reading) -> Option<Expr> {
        let (raised, lowered) = (high.offset(slack), low.offset(-slack));
        let (low, high, reading) = match () {
            _ if self.evolution.is_at_most(low, &raised, self.current.header) => {
                return Some(raised.minus(low));
            }
            _ if slack == 0 || self.fits(&raised, reading) => (low, &raised, reading),
            _ if self.fits(&lowered, reading) => (&lowered, high, reading),
            _ if reading.bits < 63 => (low, &raised, Reading::new(64, true)),
            _ => return None,
        };
        Some(high.clone().max(low.clone(), reading).minus(low))
    }

    fn rounded_up(&self, gap: Expr, divisor: i128, bits: u32) -> Expr {
        let padded = gap.offset(divisor - 1);
        let has_room = |&bits: &u32| self.is_at_most(&padded, low_mask(bits) as i128);
        match [bits, 64].into_iter().find(has_room) {
            Some(bits) => padded.quotient(divisor, bits),
            None => {
                let beyond_one = gap
                    .clone()
                    .max(1.into(), Reading::new(64, false))
                    .offset(-1);
                gap.minus(&beyond_one)
                    .plus(&beyond_one.quotient(divisor, 64))
            }
        }
    }

    fn while_different(&self, left: Value, right: Value, bits: u32) -> Option<Expr> {
        let evolution = self.evolution;
        // The distance that is left, and by how much each iteration shortens it.
        let distance = |read: &dyn Fn(Value) -> Expr| {
            let affine = evolution.affine(&read(left).minus(&read(right)), self.current)?;
            let step = affine.step.as_constant().filter(|&step| step != 0)?;
            Some((affine.start.scaled(-step.signum()), step.checked_abs()?))
        };
        // If sides that cannot wrap missed each other, the test would come to branch on poison.
        let exact = |is_signed| distance(&|value| evolution.exact(value, is_signed, self.block));
        if let Some((gap, closing)) = exact(true).or_else(|| exact(false))
            && self.is_only_way_out()
        {
            return Some(gap.quotient(closing, bits));
        }
        let (modular, closing) = distance(&|value| evolution.modular(value, self.block))?;
        let unwrapped = |expr: &Expr, bits: u32| {
            evolution.unwrapped(expr, Reading::new(bits, false), self.current.header)
        };
        let gap = unwrapped(&modular, bits);
        let lost_bits = closing.trailing_zeros();
        match modular.divided_exactly(closing) {
            _ if lost_bits >= bits => None,
            _ if gap.divided_exactly(closing).is_some() || self.must_end_here(closing) => {
                Some(gap.quotient(closing, bits))
            }
            Some(steps) if closing == 1 << lost_bits => Some(unwrapped(&steps, bits - lost_bits)),
            _ => None,
        }
    }

    /// A counter whose stride is a power of two repeats its values once it has wrapped. So if
    /// this test has not ended the loop by then it never will, and C does not allow that.
    fn must_end_here(&self, stride: i128) -> bool {
        let function = self.evolution.body;
        let is_silent = |inst| {
            matches!(function.op(inst), Op::Load(_) | Op::Store(_))
                || !effects::of(function, inst).writes()
        };
        stride.count_ones() == 1
            && loop_hints::must_progress(function, self.current)
            && self.is_only_way_out()
            && self.current.insts(&function).all(is_silent)
    }

    fn is_only_way_out(&self) -> bool {
        let (function, current) = (self.evolution.body, self.current);
        current.height == 0
            && current.exit_edges(&function).nth(1).is_none()
            && current.is_acyclic_inside(&function)
            && (current.insts(&function)).all(|it| effects::of(function, it).always_continues())
    }

    fn fits(&self, expr: &Expr, reading: Reading) -> bool {
        self.evolution.fits(expr, reading, self.current.header)
    }

    fn is_at_most(&self, expr: &Expr, limit: i128) -> bool {
        (self.evolution).is_at_most(expr, &limit.into(), self.current.header)
    }
}
