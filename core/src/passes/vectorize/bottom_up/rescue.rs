//! What can still be done for a pack whose lanes are no bundle, once the tree has stopped growing.

use super::{Tree, lanes_of, legality, reload};
use crate::ir::*;
use crate::passes::vectorize::lanes::{self, Emitter, Shuffle};
use crate::passes::vectorize::report::BundleVerdict;
use crate::trace::{Rule, Step};

/// With fewer lanes, packing costs no more than a shuffle.
const FEWEST_LANES: usize = 4;
/// As in the four channels of a pixel.
const MOST_INTERLEAVED: usize = 4;

super::bundle_rules! {
    RELOAD "reload" "count" "load {lanes..} as a vector" "The lanes {lanes..} lie within {count} neighbouring elements, so reading those from memory is cheaper than gathering the lanes."
    SPLIT "split" "how" "split {lanes..} in two" "The lanes {lanes..} are not alike, but {how} are. So each half becomes a vector, and a shuffle joins them."
}

impl Tree<'_> {
    /// Gives whether the pack is gone. See [`reload::plan`] for `most_vectors`.
    pub(super) fn reload(
        &mut self,
        step: &mut Step,
        pack: Inst,
        parent: Option<usize>,
        most_vectors: usize,
    ) -> bool {
        let Some(lanes) =
            lanes_of(step, pack).filter(|it| most_vectors == 1 || it.len() >= FEWEST_LANES)
        else {
            return false;
        };
        let Some(plan) = reload::plan(&step.context(), self.sandbox, &lanes, most_vectors) else {
            return false;
        };
        let decision = (&RELOAD, BundleVerdict::Widen, plan.span.into());
        self.decide(step, parent, &lanes, decision, |step| {
            plan.carry_out(step, pack);
            Vec::new()
        });
        true
    }

    /// Several packs may read all of an array's elements between them, as the even and the odd ones
    /// do. Those loads become one vector, and so each pack becomes one of unpacks.
    pub(super) fn widen_interleaved(&mut self, step: &mut Step, stuck: &[(Inst, Option<usize>)]) {
        let is_loaded = |lane: &Value| {
            lane.as_inst()
                .is_some_and(|it| Load::of(step, it).is_some())
        };
        let mut arrays: Vec<(Option<usize>, Vec<Vec<Value>>)> = Vec::new();
        for &(pack, parent) in stuck {
            let Some(lanes) = lanes_of(step, pack).filter(|it| it.iter().all(is_loaded)) else {
                continue;
            };
            match arrays
                .iter_mut()
                .find(|it| reload::share_an_array(step, it.1[0][0], lanes[0]))
            {
                Some((_, packs)) if packs.contains(&lanes) => {}
                Some((_, packs)) => packs.push(lanes),
                None => arrays.push((parent, vec![lanes])),
            }
        }
        for (parent, packs) in arrays {
            let all = packs.concat();
            let is_there = |lane: &Value| lane.as_inst().is_some_and(|it| step.contains(it));
            if (2..=MOST_INTERLEAVED).contains(&packs.len())
                && all.iter().all(is_there)
                && let Some(loads) = reload::in_memory_order(step, &all)
                && let Ok(plan) = legality::judge(&step.context(), self.sandbox, &loads)
            {
                self.widen(step, parent, &loads, &plan, None);
            }
        }
    }

    /// Makes `a0, b0, a1, b1` from `a0, a1` and `b0, b1`. Gives whether the pack is gone.
    pub(super) fn split(&mut self, step: &mut Step, pack: Inst, parent: Option<usize>) -> bool {
        let Some(lanes) = lanes_of(step, pack).filter(|_| self.has_room()) else {
            return false;
        };
        let way = |most_parts| self.way_to_split(step, &lanes, most_parts);
        let Some((how, order)) = [2, MOST_INTERLEAVED].into_iter().find_map(way) else {
            return false;
        };
        let decision = (&SPLIT, BundleVerdict::Shuffle, how.into());
        self.decide(step, parent, &lanes, decision, |step| {
            let mut emitter = Emitter::before(step, pack, pack);
            let packs = halves(&lanes, &order)
                .map(|half| emitter.pack(&half))
                .to_vec();
            let mask = (0..lanes.len()).filter_map(|lane| order.iter().position(|&it| it == lane));
            lanes::replace_by_shuffle(step, pack, &Shuffle::new(packs.clone(), mask));
            packs
        });
        true
    }

    /// An order of the lanes in which each half is a bundle, or can be split further into some.
    fn way_to_split(
        &mut self,
        step: &mut Step,
        lanes: &[Value],
        most_parts: usize,
    ) -> Option<(&'static str, Vec<usize>)> {
        let count = lanes.len();
        if most_parts < 2 || count < FEWEST_LANES || !count.is_power_of_two() {
            return None;
        }
        let alternating = (0..count).step_by(2).chain((1..count).step_by(2));
        let ways = [
            ("the first half and the second", (0..count).collect()),
            (
                "the even ones and the odd ones",
                alternating.collect::<Vec<_>>(),
            ),
        ];
        ways.into_iter().find(|(_, order)| {
            halves(lanes, order).iter().all(|half| {
                legality::judge(&step.context(), self.sandbox, half).is_ok()
                    || self.way_to_split(step, half, most_parts / 2).is_some()
            })
        })
    }
}

fn halves(lanes: &[Value], order: &[usize]) -> [Vec<Value>; 2] {
    let (first, second) = order.split_at(order.len() / 2);
    [first, second].map(|half| half.iter().map(|&it| lanes[it]).collect())
}
