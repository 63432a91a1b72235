//! Judges the program at one position of the history against the input.

use std::rc::Rc;

use strum::IntoEnumIterator;

use super::difference::Allowed;
use super::{Behaviour, Difference, Manner, Observation, Session, Unfinished};
use crate::exec::{Ending, Fault, Freedom, Leaning, Strictness, Variation};
use crate::journal::Position;
use crate::passes::profile::run::DEFAULT_FUEL;

/// A program that has not ended in this many times the input's instructions never will, we say.
const FAR_LONGER: u64 = 10;

/// A profiler, say, adds work in proportion to the size of the module, however short the run.
const SLACK_PER_INSTRUCTION: u64 = 100;

/// How many instructions a module of this size may run, where the input ran so many.
pub fn patience(executed_at_start: u64, size: u32) -> u64 {
    FAR_LONGER * executed_at_start + SLACK_PER_INSTRUCTION * u64::from(size)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    Same,
    /// It does what the input does with another choice in this.
    SameBut(Freedom),
    /// It differs only in what depends on this.
    DependsOn(Freedom),
    Differs(Difference),
    /// The run met a limit, or its IR is invalid.
    Inconclusive,
}

pub struct Judge {
    /// The run of the input.
    pub original: Rc<Observation>,
    /// The promises that the input keeps, and so the passes must.
    strictness: Strictness,
    /// How the input breaks one that it works in spite of.
    pub excused: Option<Fault>,
}

impl Judge {
    pub fn new(session: &mut Session) -> Result<Self, Unfinished> {
        let (mut strictness, mut excused) = (Strictness::all(), None);
        loop {
            let manner = Manner {
                strictness,
                ..Manner::default()
            };
            let original = session.observe(Position::default(), manner)?;
            match &original.behaviour.ending {
                Ending::Fault(fault) if !original.broken_promises.is_empty() => {
                    strictness -= original.broken_promises;
                    excused.get_or_insert_with(|| fault.clone());
                }
                _ => {
                    return Ok(Self {
                        original,
                        strictness,
                        excused,
                    });
                }
            }
        }
    }

    /// What the program does at a position, and what that comes to. The input must run to its end.
    pub fn at(
        &self,
        session: &mut Session,
        position: Position,
    ) -> Result<(Rc<Observation>, Judgement), Unfinished> {
        let after = self.observe_patiently(session, position)?;
        let judgement = match after.judgement.get() {
            Some(known) => known,
            None => {
                let judgement = self.judge(session, &after)?;
                after.judgement.get_or_init(|| judgement)
            }
        };
        Ok((after.clone(), judgement.clone()))
    }

    /// Unless the user has set the fuel, a run gets as much as it takes to call it endless.
    fn observe_patiently(
        &self,
        session: &mut Session,
        position: Position,
    ) -> Result<Rc<Observation>, Unfinished> {
        let mut manner = Manner {
            strictness: self.strictness,
            ..Manner::default()
        };
        let after = session.observe(position, manner)?;
        let may_have_more = session.input().fuel.is_none();
        if may_have_more && after.behaviour.ending == Ending::FuelSpent && !self.is_endless(&after)
        {
            manner.fuel = Some(self.patience(&after) + DEFAULT_FUEL);
            return session.observe(position, manner);
        }
        Ok(after)
    }

    fn patience(&self, after: &Observation) -> u64 {
        patience(self.original.instructions, after.size)
    }

    /// An endless recursion runs out of stack first, and an endless loop perhaps out of memory.
    fn is_endless(&self, after: &Observation) -> bool {
        let is_cut_short = match &after.behaviour.ending {
            Ending::Fault(fault) => fault.kind.is_limit(),
            ending => *ending == Ending::FuelSpent,
        };
        is_cut_short && after.instructions > self.patience(after)
    }

    fn judge(&self, session: &mut Session, after: &Observation) -> Result<Judgement, Unfinished> {
        let (usual, found) = (&*self.original.behaviour, &*after.behaviour);
        let difference = |allowed: Allowed| {
            let is_endless = self.is_endless(after) && allowed.always_finishes();
            (allowed.difference(found)).or(is_endless.then_some(Difference::Endless))
        };
        let Some(plain) = difference(Allowed::exactly(usual)) else {
            return Ok(match found.is_finished() {
                true => Judgement::Same,
                false => Judgement::Inconclusive,
            });
        };
        let variants = self.variants(session)?;
        let Some(&(first_freedom, _)) = variants.first() else {
            return Ok(Judgement::Differs(plain));
        };
        let is_matched = |(_, variant): &&(Freedom, Rc<Behaviour>)| {
            variant.is_finished()
                && found.is_finished()
                && Allowed::exactly(variant).difference(found).is_none()
        };
        if let Some(&(freedom, _)) = variants.iter().find(is_matched) {
            // Two programs have addresses in common only by luck, so that would not be repeatable.
            return Ok(match freedom {
                Freedom::Addresses => Judgement::DependsOn(freedom),
                _ => Judgement::SameBut(freedom),
            });
        }
        let difference_but_for = |freedom: Option<Freedom>| {
            let chosen = variants
                .iter()
                .filter(|(own, _)| freedom.is_none_or(|it| it == *own));
            let variants: &Vec<&Behaviour> = &chosen.map(|(_, variant)| &**variant).collect();
            difference(Allowed { usual, variants })
        };
        Ok(match difference_but_for(None) {
            Some(sure) => Judgement::Differs(sure),
            None => {
                let mut freedoms = variants.iter().map(|&(freedom, _)| freedom);
                let enough = freedoms.find(|&freedom| difference_but_for(Some(freedom)).is_none());
                Judgement::DependsOn(enough.unwrap_or(first_freedom))
            }
        })
    }

    /// What else the input does when it chooses otherwise. Most checks never need to know.
    fn variants(&self, session: &mut Session) -> Result<Vec<(Freedom, Rc<Behaviour>)>, Unfinished> {
        let mut variants = Vec::new();
        for &freedom in &self.original.freedoms_met {
            for leaning in Leaning::iter() {
                let manner = Manner {
                    strictness: self.strictness,
                    variation: Some(Variation { freedom, leaning }),
                    fuel: None,
                };
                let variant = session.observe(Position::default(), manner)?;
                if variant.behaviour != self.original.behaviour {
                    variants.push((freedom, variant.behaviour.clone()));
                }
            }
        }
        Ok(variants)
    }
}
