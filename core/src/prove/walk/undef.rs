//! Each use of `undef` may see another value, and so may each use of what is computed from it.
//!
//! Such a lane is *vague*. It has one term for its bits all the same, which is enough until two
//! vague lanes meet in one instruction. A search leaves all this to the interpreter.

use super::*;

impl Walk<'_, '_> {
    /// Gives a vague lane a value of its own, if an earlier one may come from the same `undef`. It
    /// returns when any is vague.
    pub(super) fn tell_apart<'l>(&self, lanes: impl IntoIterator<Item = &'l mut Lane>) -> Term {
        let (t, mut earlier) = (self.t, Vec::<Lane>::new());
        let may_be_vague = |lane: &&mut Lane| lane.vague != Term::FALSE && !self.is_searching();
        for lane in lanes.into_iter().filter(may_be_vague) {
            let kin = earlier
                .iter()
                .filter(|it| t.may_be_linked(it.bits, lane.bits));
            let meets = t.and(t.any(kin.map(|it| it.vague)), lane.vague);
            earlier.push(*lane);
            self.choose_again(meets, lane);
        }
        t.any(earlier.iter().map(|it| it.vague))
    }

    fn choose_again(&self, condition: Term, lane: &mut Lane) {
        let t = self.t;
        if condition != Term::FALSE {
            lane.bits = t.choose(condition, t.unknown(t.width(lane.bits)), lane.bits);
            lane.poison = t.or(lane.poison, t.and(condition, t.unknown(1)));
        }
    }

    /// Memory and vectors are compared part by part. So two new uses of a vague lane could pass for
    /// the two halves of one old use.
    pub(super) fn tell_new_parts_apart(&self, inst: Inst, operands: &mut [Lanes]) {
        let makes_parts = match self.body.op(inst) {
            Op::Store(_) => self.partner_visit(inst).is_none_or(|it| {
                it.operands.last().map(|it| it[0].bits) != operands.last().map(|it| it[0].bits)
            }),
            _ => self.pool().element_count(self.body.type_of(inst)).is_some(),
        };
        if makes_parts && self.old.is_some() && !self.is_searching() {
            for lane in operands.iter_mut().flatten() {
                self.choose_again(lane.vague, lane);
            }
        }
    }

    /// For a value from memory that the walk does not look at.
    pub(super) fn is_vague_in_memory(&self) -> Term {
        match self.world.memories.may_hold_undef {
            true => self.t.unknown(1),
            false => Term::FALSE,
        }
    }

    pub(super) fn vague_if(&self, condition: Term, mut lanes: Lanes) -> Lanes {
        for lane in lanes.iter_mut().filter(|_| !self.is_searching()) {
            lane.vague = self.t.or(lane.vague, condition);
        }
        lanes
    }

    /// Where the condition holds, poison or any undefined bit in the lane is undefined behaviour.
    ///
    /// A vague lane may well have no such bit, as when a mask has taken them away. The terms cannot
    /// tell, so the new version may demand a vague lane only where the old one demands that very lane.
    pub(super) fn demand(&mut self, condition: Term, lane: Lane) -> Attempt<()> {
        let t = self.t;
        self.undefined_if(t.and(condition, lane.is_ill(t)))?;
        if lane.vague == Term::FALSE || self.is_searching() {
            return Ok(());
        }
        let Some(old) = self.old else {
            let when = self.record.demanded.entry(lane).or_insert(Term::FALSE);
            *when = t.or(*when, t.and(self.here.reach, condition));
            return Ok(());
        };
        let is_excused = old.demanded.get(&lane).copied().unwrap_or(Term::FALSE);
        self.undefined_if(t.all([condition, lane.vague, t.not(is_excused)]))
    }
}
