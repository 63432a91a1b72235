//! One round of outlining: find the repeats, and take them in order of the bytes that they save.
//!
//! Taking one can only lower what the others save. So they wait in a heap under their last known
//! saving, and only the top one is priced again.
//!
//! A round is planned in full before any of it is done. A veto therefore leaves its instructions as
//! they are, and does not hand them to the next best candidate.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use fixedbitset::FixedBitSet;

use super::body::CALL_BYTES;
use super::candidate::Candidate;
use super::heat::Heat;
use super::legality::{Barrier, Obstacle};
use super::repeats::{self, Offer};
use super::suffix_tree::SuffixTree;
use super::text::Text;

/// How many of the rejected repeats a round remembers.
const MOST_REJECTED: usize = 60;

pub struct Round {
    pub symbols: usize,
    pub kinds: usize,
    pub repeats: usize,
    pub barriers: BTreeMap<Barrier, u32>,
    /// Best first.
    pub chosen: Vec<Candidate>,
    /// Each priced as if nothing stood in its way, and best first.
    pub rejected: Vec<(Candidate, Obstacle)>,
}

struct Chooser<'a> {
    text: &'a Text<'a>,
    hot: FixedBitSet,
    taken: FixedBitSet,
}

impl Round {
    pub fn plan(text: &Text, heat: &Heat) -> Self {
        let tree = SuffixTree::new(&text.exact);
        let mut offers = repeats::exact(text, &tree);
        offers.extend(repeats::similar(text, &SuffixTree::new(&text.shapes)));
        let mut chooser = Chooser {
            text,
            hot: FixedBitSet::with_capacity(text.slots.len()),
            taken: FixedBitSet::with_capacity(text.slots.len()),
        };
        for (index, slot) in text.slots.iter().enumerate() {
            chooser.hot.set(index, heat.is_hot(slot.at));
        }
        let (chosen, refusals) = chooser.choose(&offers);
        Self {
            symbols: text.slots.len(),
            kinds: text.kinds(),
            repeats: tree.repeats().len(),
            barriers: text.barriers.clone(),
            chosen,
            rejected: worth_telling(text, refusals),
        }
    }
}

impl Chooser<'_> {
    fn choose<'o>(
        &mut self,
        offers: &'o [Offer<'o>],
    ) -> (Vec<Candidate>, Vec<(&'o Offer<'o>, Obstacle)>) {
        let (mut chosen, mut refusals, mut heap) = (Vec::new(), Vec::new(), BinaryHeap::new());
        for (index, offer) in offers.iter().enumerate() {
            match self.price(offer) {
                Ok(candidate) => heap.push((candidate.saving(), Reverse(index))),
                Err(obstacle) => refusals.push((offer, obstacle)),
            }
        }
        while let Some((expected, Reverse(index))) = heap.pop() {
            let offer = &offers[index];
            match self.price(offer) {
                Ok(candidate) if candidate.saving() < expected => {
                    heap.push((candidate.saving(), Reverse(index)));
                }
                Ok(candidate) => {
                    for site in &candidate.sites {
                        self.taken.insert_range(offer.stretch(site.start));
                    }
                    chosen.push(candidate);
                }
                Err(_) => refusals.push((offer, Obstacle::Overlaps)),
            }
        }
        (chosen, refusals)
    }

    /// The candidate that is left of the offer, if it saves anything.
    fn price(&self, offer: &Offer) -> Result<Candidate, Obstacle> {
        offer.obstacle.map_or(Ok(()), Err)?;
        if offer.hole.is_none() && self.text.bytes(offer.stretch(offer.starts[0])) <= CALL_BYTES {
            return Err(Obstacle::DoesNotPay);
        }
        let is_free = |start| !self.taken.contains_any_in_range(offer.stretch(start));
        let is_hot = |start: u32| self.hot.contains(start as usize);
        let paying = |starts: Vec<u32>| {
            let candidate = Candidate::new(self.text, offer, &starts)?;
            (candidate.saving() > 0)
                .then_some(candidate)
                .ok_or(Obstacle::DoesNotPay)
        };
        paying(apart(offer, |start| is_free(start) && !is_hot(start))).map_err(|obstacle| {
            let has_hot_start = offer.starts.iter().any(|&start| is_hot(start));
            match has_hot_start && paying(apart(offer, is_free)).is_ok() {
                true => Obstacle::Hot,
                false => obstacle,
            }
        })
    }
}

/// As many of the allowed starts as can be had without overlap. All are equally long, so taking
/// each one that fits, from the left, is best.
fn apart(offer: &Offer, is_allowed: impl Fn(u32) -> bool) -> Vec<u32> {
    let mut starts: Vec<u32> =
        (offer.starts.iter().copied().filter(|&it| is_allowed(it))).collect();
    starts.sort_unstable();
    starts.dedup_by(|later, kept| *later < *kept + offer.length);
    starts
}

/// The largest of the refused repeats. Those that lost to a better one are many, and say little, so
/// they get no more than a third of the list.
fn worth_telling(text: &Text, refusals: Vec<(&Offer, Obstacle)>) -> Vec<(Candidate, Obstacle)> {
    let mut ranked = Vec::new();
    for (offer, obstacle) in refusals {
        let is_plain =
            offer.hole.is_none() || matches!(obstacle, Obstacle::NoFreeRegister | Obstacle::Hot);
        if is_plain && offer.length > 1 && offer.is_whole(text) {
            let starts = apart(offer, |_| true);
            let bytes = i64::from(text.bytes(offer.stretch(starts[0])));
            let at_best = starts.len() as i64 * (bytes - i64::from(CALL_BYTES)) - bytes;
            if starts.len() > 1 && (at_best > 0 || obstacle == Obstacle::DoesNotPay) {
                ranked.push((Reverse(at_best), starts, offer, obstacle));
            }
        }
    }
    ranked.sort_by_key(|entry| entry.0);
    let mut overlaps = 0;
    ranked.retain(|entry| {
        overlaps += usize::from(entry.3 == Obstacle::Overlaps);
        entry.3 != Obstacle::Overlaps || overlaps <= MOST_REJECTED / 3
    });
    let mut rejected: Vec<_> = (ranked.into_iter().take(MOST_REJECTED))
        .map(|(_, starts, offer, obstacle)| {
            let priced = Candidate::new(text, offer, &starts);
            (
                priced.unwrap_or_else(|_| Candidate::exact(text, offer, &starts)),
                obstacle,
            )
        })
        .collect();
    rejected.sort_by_key(|(candidate, _)| Reverse(candidate.saving()));
    rejected
}
