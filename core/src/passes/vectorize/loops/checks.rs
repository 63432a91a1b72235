//! The tests that are made before a vector loop. If one fails, the scalar loop does all the work.

use crate::analysis::evolution::{Affine, CountedExit, Evolution, Expr};
use crate::ir::*;
use crate::trace::{Piece, Step};
use crate::transform::expand::Expander;

/// The bytes that an access covers in all iterations: from `low + below` up to `high + above`.
/// The numbers stand apart so that neighbours such as `a[i]` and `a[i + 1]` can share a check.
#[derive(Clone)]
pub struct Extent {
    start: Expr,
    stride: Option<i128>,
    size: i128,
    low: Expr,
    high: Expr,
    below: i128,
    above: i128,
}

pub enum Check {
    /// Two accesses move at the same pace, so only their distance counts. It is `distance` plus a
    /// number. Each pair that shares the check has a window: the distances at which the accesses meet,
    /// and whether they must not do so within one iteration either.
    Distance {
        distance: Expr,
        stride: i128,
        window: (i128, i128),
        covers_same_iteration: bool,
    },
    Disjoint(Box<[Extent; 2]>),
    /// An index would wrap if the loop repeated more often than this.
    NoWrap(Expr),
}

impl Extent {
    pub fn new(
        evolution: &Evolution,
        address: Affine,
        size: i128,
        exit: &CountedExit,
    ) -> Option<Self> {
        let (first, last) = (address.start.clone(), address.at(&exit.repeats));
        let is_at_most = |low: &Expr, high: &Expr| evolution.is_at_most(low, high, exit.block);
        let (low, high) = match () {
            _ if last.is_unknown() => return None,
            _ if is_at_most(&0.into(), &address.step) => (first, last),
            _ if is_at_most(&address.step, &0.into()) => (last, first),
            _ => return None,
        };
        Some(Self {
            stride: address.step.as_constant(),
            start: address.start,
            size,
            below: low.constant_part(),
            above: high.constant_part() + size,
            low: low.varying_part(),
            high: high.varying_part(),
        })
    }

    fn is_like(&self, other: &Self) -> bool {
        self.low == other.low && self.high == other.high
    }

    fn widen_to(&mut self, other: &Self) {
        (self.below, self.above) = (self.below.min(other.below), self.above.max(other.above));
    }
}

impl Check {
    /// `early` stands before `late` in the vector code. If `is_reordered`, it stands after it in the scalar code.
    pub fn between(early: Extent, late: Extent, is_reordered: bool) -> Option<Self> {
        let Some(stride) = early
            .stride
            .filter(|&it| it != 0 && late.stride == Some(it))
        else {
            return Some(Self::Disjoint(Box::new([early, late])));
        };
        let distance = late.start.minus(&early.start);
        let number = distance.constant_part();
        (!distance.is_unknown()).then(|| Self::Distance {
            distance: distance.varying_part(),
            stride,
            window: (1 - late.size - number, early.size - 1 - number),
            covers_same_iteration: is_reordered,
        })
    }

    /// Grows to do the work of the other too, if the two are alike.
    pub fn absorb(&mut self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Distance {
                    distance,
                    stride,
                    window,
                    covers_same_iteration,
                },
                Self::Distance {
                    distance: its_distance,
                    stride: its_stride,
                    window: its_window,
                    covers_same_iteration: its_own,
                },
            ) if distance == its_distance && stride == its_stride => {
                *window = (window.0.min(its_window.0), window.1.max(its_window.1));
                *covers_same_iteration |= its_own;
                true
            }
            (Self::Disjoint(own), Self::Disjoint(its)) => {
                let fits =
                    |order: &[usize; 2]| (0..2).all(|side| own[side].is_like(&its[order[side]]));
                let order = [[0, 1], [1, 0]].into_iter().find(fits);
                order
                    .inspect(|order| (0..2).for_each(|side| own[side].widen_to(&its[order[side]])))
                    .is_some()
            }
            _ => false,
        }
    }

    /// What holds if it passes.
    pub fn describe(&self, evolution: &Evolution) -> Vec<Piece> {
        let code = |expr: &Expr| Piece::Code(evolution.show(expr));
        let words = |words: &str| Piece::Prose(words.to_owned());
        match self {
            Self::Distance { distance, .. } => {
                vec![
                    words("the distance "),
                    code(distance),
                    words(" keeps the lanes apart"),
                ]
            }
            Self::Disjoint(both) => vec![
                words("the bytes accessed from "),
                code(&both[0].start),
                words(" and from "),
                code(&both[1].start),
                words(" do not overlap"),
            ],
            Self::NoWrap(limit) => {
                vec![
                    words("no index wraps: it repeats at most "),
                    code(limit),
                    words(" times"),
                ]
            }
        }
    }

    /// Makes the code for whether it fails. `repeats` is the loop's count.
    pub fn emit(
        &self,
        step: &mut Step,
        expander: &mut Expander,
        at: At,
        repeats: &Expr,
        width: u32,
    ) -> Value {
        let mut is_below = |step: &mut Step, name: &str, left: &Expr, right: &Expr| {
            let [left, right] = [left, right].map(|side| expander.integer(step, side, Type::I64));
            Value::from(
                step.build(at)
                    .named(name)
                    .icmp(IntPredicate::Ult, left, right),
            )
        };
        match self {
            &Self::Distance {
                ref distance,
                stride,
                window,
                covers_same_iteration,
            } => {
                // The early access of an iteration this much later must not meet the late one.
                let shifts = [i128::from(!covers_same_iteration), i128::from(width) - 1]
                    .map(|it| it * stride);
                let (low, high) = (
                    window.0 + shifts[0].min(shifts[1]),
                    window.1 + shifts[0].max(shifts[1]),
                );
                is_below(
                    step,
                    "too.close",
                    &distance.offset(-low),
                    &(high - low + 1).into(),
                )
            }
            Self::Disjoint(both) => {
                let [one, other] = [[0, 1], [1, 0]].map(|[first, second]| {
                    let (start, end) = (
                        both[first].low.offset(both[first].below),
                        both[second].high.offset(both[second].above),
                    );
                    is_below(step, "starts.before", &start, &end)
                });
                step.build(at)
                    .named("overlap")
                    .binary(BinaryOp::And, one, other)
                    .into()
            }
            Self::NoWrap(limit) => is_below(step, "wraps", limit, repeats),
        }
    }
}
