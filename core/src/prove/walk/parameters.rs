//! The arguments that both versions are given.

use passwalk_logic::Sign;

use super::*;
use crate::exec::{Claim, claims};
use crate::prove::values::Sort;
use crate::prove::values::objects::{Kind, Provenance, Region, is_of_kind};

/// The size of each array that a runnable input has.
pub const ARRAY_BYTES: u64 = 256;
/// The interpreter aligns its arrays so.
const ARRAY_ALIGN: u64 = 64;

impl Walk<'_, '_> {
    pub(super) fn bind_parameters(&mut self) -> Attempt<()> {
        let (t, pool) = (self.t, self.pool());
        let signature_of = |body| pool.signature_data(contract::signature_of(body));
        let (own, old) = (
            signature_of(self.body),
            signature_of(self.world.prover.question.old),
        );
        if self.is_searching() && contract::has_unchecked_promise(pool, own) {
            self.doubt(Term::TRUE);
        }
        for parameter in self.body.args() {
            let (position, attributes) = (parameter.position(), own.param(parameter.position()));
            if self.old.is_none() {
                let argument = self.argument(parameter, attributes)?;
                self.world.arguments.push(argument);
            }
            let argument = self.world.arguments[position].clone();
            let value = match self.old {
                Some(theirs) if old.param(position) == attributes => {
                    theirs.parameters[position].clone()
                }
                _ => {
                    // As in LLVM, what a parameter says can be read stays so until the function returns.
                    let keeps_alive = |claim| matches!(claim, Claim::Dereferenceable { .. });
                    if claims::of_attributes(pool, attributes).any(keeps_alive)
                        && let Some(object) = argument[0].object()
                    {
                        match self.old {
                            None => self.world.lasting.push(object.id),
                            Some(_) if self.is_searching() => {}
                            Some(_) => {
                                let lasts = t.or(
                                    is_of_kind(t, object.id, Kind::STABLE),
                                    self.is_lasting(object),
                                );
                                self.require(lasts, Duty::Promise)?;
                            }
                        }
                    }
                    self.vouch(argument, claims::of_attributes(pool, attributes))?
                }
            };
            self.values.insert(parameter.into(), value.clone());
            self.record.parameters.push(value);
        }
        Ok(())
    }

    fn argument(&mut self, parameter: Arg, attributes: AttrSet) -> Attempt<Lanes> {
        let (t, pool, ty) = (self.t, self.pool(), self.body.type_of(parameter));
        let mut lanes = self.unknown(ty, Provenance::Parameter)?;
        let objects = &self.world.memories.objects;
        let pointer = match pool.attr(attributes, "byval") {
            _ if self.world.strategy.aim == Aim::RunnableInput => {
                // Only a parameter that is a pointer itself can be given an array.
                for lane in lanes.iter_mut().filter(|it| it.object().is_some()) {
                    *lane = objects.null().spoilt_if(t, lane.poison);
                }
                pool.is_pointer(ty)
                    .then(|| self.array_for(parameter))
                    .transpose()?
            }
            Some(AttrValue::Type(copied)) => {
                let align = match pool.attr(attributes, "align") {
                    Some(AttrValue::Number(bytes)) => bytes,
                    _ => pool.abi_align(copied).bytes(),
                };
                lanes[0].poison = Term::FALSE;
                Some(objects.start_of(self.declare(
                    Kind::LOCAL,
                    Some(pool.alloc_size(copied)),
                    align,
                )?))
            }
            // Whatever is written through it is reached through nothing else, so it may as well be
            // an object of its own.
            _ if pool.is_pointer(ty) && pool.has_attr(attributes, "noalias") => {
                let mut kind = Kind::LOCAL;
                kind.set(Kind::NAMED, !self.version.escapes(parameter.into()));
                let own = Sort::Pointer(objects.declare(Region::Visible, kind, None, 1)?);
                let [own, wild] =
                    [own, objects.null().sort].map(|sort| Lane::new(lanes[0].bits, sort));
                Some(Lane::choose(t, t.unknown(1), wild, own))
            }
            _ => None,
        };
        Ok(pointer.map_or(lanes.clone(), |it| {
            [it.spoilt_if(t, lanes[0].poison)].into()
        }))
    }

    /// An array of its own, a place in the array of an earlier parameter, or null.
    fn array_for(&mut self, parameter: Arg) -> Attempt<Lane> {
        let (t, question) = (self.t, self.world.prover.question);
        let object = self.declare(Kind::empty(), Some(ARRAY_BYTES), ARRAY_ALIGN)?;
        let objects = &self.world.memories.objects;
        let mut pointer = Lane::choose(t, t.unknown(1), objects.null(), objects.start_of(object));
        let may_overlap = !question.knows_callers && contract::allows_overlap(self.body);
        for &(earlier, array) in self.world.arrays.iter().filter(|_| may_overlap) {
            let is_used = |it: Lane| {
                it.object()
                    .map_or(Term::FALSE, |it| t.equal(it.id, array.id))
            };
            let earlier = self.world.arguments[earlier.position()][0];
            let offset = t.extend(
                Sign::Unsigned,
                t.unknown(ARRAY_ALIGN.ilog2()),
                objects.width,
            );
            let overlaps = t.all([t.unknown(1), is_used(earlier), t.not(earlier.poison)]);
            pointer = Lane::choose(
                t,
                overlaps,
                Lane::new(offset, Sort::Pointer(array)),
                pointer,
            );
        }
        self.world.arrays.push((parameter, object));
        Ok(pointer)
    }
}
