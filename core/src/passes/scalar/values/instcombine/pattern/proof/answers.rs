//! What the questions of a rule may answer. Of a value that is no constant, the analysis may know
//! anything that is true. So what it knows is an unknown as well.

use passwalk_logic::Sign::{Signed, Unsigned};
use passwalk_logic::Term as Formula;

use super::super::questions::Question;
use super::case::Case;
use crate::ir::Type;
use crate::ir::semantics::Format;
use crate::prove::Obstacle;
use crate::prove::values::Lane;

/// Enough for any number that a question gives.
const ROOM: u32 = 64;

impl Case<'_> {
    /// A number gets the type that is wanted. `None` where the question makes no sense.
    pub fn answer(
        &mut self,
        question: Question,
        subjects: &[(Lane, Type)],
        is_constant: bool,
        wanted: Option<Type>,
    ) -> Option<(Lane, Type)> {
        use Question::*;
        let (t, (x, ty)) = (self.t, subjects[0]);
        let truth = |holds| Some((Lane::integer(holds), Type::I1));
        let width = match (question, self.pool.int_bits(ty)) {
            (Integer, width) => return truth(t.truth(width.is_some())),
            (Ieee, _) => return truth(Formula::TRUE),
            // "No" means only that it is not known to be.
            (Defined, _) => return truth(t.and(t.not(x.poison), self.unknown(Format::Int(1)))),
            (ExactInverse, None) => {
                self.obstacle = Some(Obstacle::Unsupported("`exact_inverse`".to_owned()));
                return None;
            }
            (_, width) => width?,
        };
        if matches!(question, Pow2 | Log2 | Subset) {
            self.needs
                .extend(subjects.iter().map(|it| t.not(it.0.poison)));
        }
        let [least, most] = self.bounds(x, is_constant);
        let (wide, sign) = (
            |it| t.extend(Unsigned, it, ROOM),
            t.power_of_two(width, width - 1),
        );
        let count = |it: u32| t.number(ROOM, it.into());
        let pool = self.pool;
        let other_width = || pool.int_bits(subjects[1].1);
        let number = match question {
            Pow2 => {
                return truth(t.and(
                    t.is_nonzero(x.bits),
                    t.is_zero(t.and(x.bits, t.sub(x.bits, t.number(width, 1)))),
                ));
            }
            Subset => {
                let (set, other) = (
                    wide(x.bits),
                    wide(other_width().map(|_| subjects[1].0.bits)?),
                );
                return truth(t.is_zero(t.and(set, t.not(other))));
            }
            Known => return truth(t.equal(least, most)),
            Nonneg => return truth(t.not(t.is_negative(most))),
            Nonzero => return truth(t.is_nonzero(least)),
            Ufits => return truth(t.at_most(Unsigned, wide(most), wide(t.ones(other_width()?)))),
            Sfits => {
                let needed = t.sub(count(width), self.sign_bits(x, is_constant));
                return truth(t.less(Unsigned, needed, count(other_width()?)));
            }
            Width => count(width),
            Mask => wide(t.ones(width)),
            Log2 => {
                self.needs.push(t.is_nonzero(x.bits));
                (0..width).fold(count(0), |lower, bit| {
                    t.choose(t.bit(x.bits, bit), count(bit), lower)
                })
            }
            Umin => wide(least),
            Umax => wide(most),
            Smin => wide(t.or(least, t.and(most, sign))),
            Smax => wide(t.and(most, t.or(least, t.not(sign)))),
            SignBits => self.sign_bits(x, is_constant),
            Integer | Ieee | Defined | ExactInverse => return None,
        };
        let bits = t.extract(number, 0, pool.int_bits(wanted?)?);
        self.needs.push(t.equal(wide(bits), number));
        Some((Lane::integer(bits), wanted?))
    }

    /// The bits that are known to be set, and those that may be. Of poison, anything may be known.
    fn bounds(&mut self, x: Lane, is_constant: bool) -> [Formula; 2] {
        let (t, format) = (self.t, Format::Int(self.t.width(x.bits)));
        let [any, set, clear] = [(); 3].map(|()| self.unknown(format));
        let bits = t.choose(x.poison, any, x.bits);
        let bounds = match is_constant {
            true => [x.bits; 2],
            false => [t.and(bits, set), t.or(bits, t.not(clear))],
        };
        // When the values are given, two variables may be one lane. That is then true of both.
        *self.known_bits.entry(x).or_insert(bounds)
    }

    /// How many of the highest bits are known to equal the sign.
    fn sign_bits(&mut self, x: Lane, is_constant: bool) -> Formula {
        let (t, width) = (self.t, self.t.width(x.bits));
        let known = t.extend(Unsigned, self.unknown(Format::Int(ROOM.ilog2() + 1)), ROOM);
        let has = |count| {
            let rest = t.extend(Unsigned, t.sub(t.number(ROOM, width.into()), count), width);
            let all_sign = t.extend(Signed, t.is_negative(x.bits), width);
            let is_within = t.at_most(Unsigned, count, t.number(ROOM, width.into()));
            t.and(
                is_within,
                t.or(
                    x.poison,
                    t.equal(t.shift_right(Signed, x.bits, rest), all_sign),
                ),
            )
        };
        let could_know_more = t.and(t.truth(is_constant), has(t.add(known, t.number(ROOM, 1))));
        self.needs
            .extend([t.is_nonzero(known), has(known), t.not(could_know_more)]);
        known
    }
}
