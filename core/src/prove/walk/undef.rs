//! Each use of `undef` may see another value, and so may each use of what is computed from it.
//!
//! Such a lane is *vague*. It has one term for its bits all the same, which is enough until two
//! vague lanes meet in one instruction. A search leaves all this to the interpreter.

use super::*;

impl Walk<'_, '_> {
    /// Gives each vague lane after the first a value of its own. It returns when any is vague.
    pub(super) fn tell_apart<'l>(&self, lanes: impl IntoIterator<Item = &'l mut Lane>) -> Term {
        let (t, mut is_any_vague) = (self.t, Term::FALSE);
        for lane in lanes.into_iter().filter(|_| !self.is_searching()) {
            let meets = t.and(is_any_vague, lane.vague);
            if meets != Term::FALSE {
                lane.bits = t.choose(meets, t.unknown(t.width(lane.bits)), lane.bits);
                lane.poison = t.or(lane.poison, t.and(meets, t.unknown(1)));
            }
            is_any_vague = t.or(is_any_vague, lane.vague);
        }
        is_any_vague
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
