//! How often each block of machine code runs, as far as a profile says. A call and a return cost
//! time, so code that runs often is left alone. Without a profile, that is taken to be the
//! innermost loops.

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::Candidate;
use crate::analysis::frequency::Frequencies;
use crate::analysis::loops::Loops;
use crate::machine::{Location, Owner};
use crate::trace::Context;

/// How often an innermost loop is taken to run, if no profile says.
const ASSUMED_RUNS: u64 = 1000;

#[derive(Clone)]
pub struct Heat {
    /// By function and block. It is empty if there is no profile.
    runs: FxHashMap<(Owner, u32), u64>,
    /// The blocks of innermost loops that have no count.
    looping: FxHashSet<(Owner, u32)>,
    /// A block that runs this often is hot.
    pub threshold: u64,
    /// How many instructions run in all, if each block runs to its end.
    pub executed: u64,
}

impl Heat {
    pub fn without_profile() -> Self {
        Self {
            runs: FxHashMap::default(),
            looping: FxHashSet::default(),
            threshold: u64::MAX,
            executed: 0,
        }
    }

    /// From a loaded profile, or else from `!prof` metadata.
    pub fn new(cx: &mut Context, threshold: u64) -> Self {
        let mut heat = Self {
            threshold,
            ..Self::without_profile()
        };
        let owners = cx.machine().functions(cx.module());
        let functions: Vec<_> = owners.filter_map(|(owner, _)| owner.global()).collect();
        for global in functions {
            cx.focus_on(global);
            let (owner, annotated) = (Owner::Ir(global), cx.analysis::<Frequencies>());
            let loops = cx.analysis::<Loops>();
            let loaded = (cx.profiles().fullest()).and_then(|it| it.of(cx.module(), global));
            let blocks = cx
                .machine()
                .code(owner)
                .into_iter()
                .flat_map(|it| &it.blocks);
            for (block, index) in blocks.zip(0..) {
                let origin = block.origin.or(cx.entry());
                let counted = origin.and_then(|it| loaded?.block_count(it));
                if let Some(runs) = counted.or_else(|| annotated.count(origin?)) {
                    heat.runs.insert((owner, index), runs);
                    let executed = runs.saturating_mul(block.insts.len() as u64);
                    heat.executed = heat.executed.saturating_add(executed);
                } else if let Some(around) = origin.and_then(|it| loops.around(it))
                    && around.height == 0
                {
                    heat.looping.insert((owner, index));
                }
            }
        }
        cx.set_focus(None);
        heat
    }

    pub fn runs(&self, at: Location) -> Option<u64> {
        self.runs.get(&(at.owner, at.block)).copied()
    }

    pub fn is_hot(&self, at: Location) -> bool {
        let assumed = || (self.looping.contains(&(at.owner, at.block))).then_some(ASSUMED_RUNS);
        (self.runs(at).or_else(assumed)).is_some_and(|runs| runs >= self.threshold)
    }

    /// The powers of ten up to one that no block reaches, and the present threshold. Without a
    /// profile there are none.
    pub fn thresholds_to_compare(&self) -> Vec<u64> {
        /// JavaScript's numbers are exact up to a little over this.
        const HIGHEST_POWER: u32 = 15;
        let Some(&most) = self.runs.values().max() else {
            return Vec::new();
        };
        let last = (most.max(1).ilog10() + 1).min(HIGHEST_POWER);
        let mut thresholds: Vec<u64> = (0..=last).map(|power| 10_u64.pow(power)).collect();
        if let Err(place) = thresholds.binary_search(&self.threshold) {
            thresholds.insert(place, self.threshold);
        }
        thresholds
    }

    /// Takes note that the candidate has become a function.
    pub fn add_outlined(&mut self, number: u32, candidate: &Candidate) {
        let counted = candidate.sites.iter().filter_map(|site| self.runs(site.at));
        if let Some(runs) = counted.reduce(u64::saturating_add) {
            self.runs.insert((Owner::Outlined(number), 0), runs);
            self.executed = (self.executed).saturating_add(runs.saturating_mul(candidate.detour()));
        }
    }
}
